//! Adding and removing the references that block.

use super::draft::Meaning;
use super::{Draft, Splice};
use crate::Result;
use crate::model::{Entity, Known, Relation};
use crate::syntax::{Item, Outline};
use crate::text::{Span, lines};

impl Draft<'_> {
    /// Lists `id` under Blocked by.
    pub(crate) fn add_blocker(&mut self, id: &str) -> Result<()> {
        let entity = self.entity();
        let (text, reference) = (&entity.source.text, entity.format.reference(id));
        let declare = |meaning: &mut Meaning| {
            meaning.dependencies.insert((Relation::BlockedBy, id.to_owned()));
        };
        let outline = Outline::of(text);
        let section = entity.sections_of(Known::BlockedBy).next_back();
        let is_bullet = |item: &&Item| {
            section.is_some_and(|section| section.span.contains(&item.span.start))
                && lines::start(text, item.span.start) == item.span.start
                && text[item.span.clone()].starts_with(['-', '*', '+'])
        };
        match outline.items.iter().rfind(is_bullet) {
            Some(last) => {
                let end =
                    lines::trim(text, last.span.start..last.span.end.min(entity.body.end)).end;
                let line = format!("\n{} {reference}", &text[last.span.start..=last.span.start]);
                self.splice(
                    vec![Splice::insert(lines::end(text, end).min(entity.body.end), line)],
                    declare,
                )
            }
            None => self.append(Known::BlockedBy, &format!("- {reference}"), declare),
        }
    }

    /// Removes every reference to `id` that has this relation, and a section that is then empty.
    pub(crate) fn remove_dependency(&mut self, relation: Relation, id: &str) -> Result<()> {
        let entity = self.entity();
        let outline = Outline::of(&entity.source.text);
        let doomed = entity.references.iter().filter(|r| r.relation == relation && r.target == id);
        let splices = doomed.map(|r| removal(entity, &outline, r.span.clone(), id)).collect();
        self.splice(splices, |meaning| {
            meaning.dependencies.remove(&(relation, id.to_owned()));
        })?;

        let entity = self.entity();
        let known = if relation == Relation::Blocks { Known::Blocks } else { Known::BlockedBy };
        let empty = entity.sections.iter().enumerate().find(|(_, section)| {
            section.known == Some(known) && entity.text(section.content()).trim().is_empty()
        });
        match empty {
            Some((index, section)) => {
                self.splice(vec![Splice::delete(section.span.clone())], |meaning| {
                    meaning.sections.remove(index);
                })
            }
            None => Ok(()),
        }
    }
}

/// Takes out the list item if it is about this reference alone, and otherwise as little as it can.
fn removal(entity: &Entity, outline: &Outline, tag: Span, id: &str) -> Splice {
    let text = &entity.source.text;
    let is_only_reference = |item: &Item| {
        let before = |at: usize| entity.references.partition_point(|r| r.span.start < at);
        before(item.span.end) - before(item.span.start) == 1
    };
    let items = &outline.items[..outline.items.partition_point(|i| i.span.start < tag.start)];
    let item = items.last().filter(|item| item.lead.start == tag.start);
    if let Some(item) =
        item.filter(|item| is_only_reference(item) && item.lead.end <= entity.body.end)
        && text[item.lead.end..item.span.end].trim().is_empty()
    {
        return Splice::delete(
            lines::start(text, item.span.start)..lines::next(text, item.lead.end),
        );
    }
    if lines::is_first(text, tag.start) && lines::is_last(text, tag.end) {
        return Splice::delete(lines::start(text, tag.start)..lines::next(text, tag.end));
    }
    match (text[..tag.start].ends_with("%}, "), text[tag.end..].starts_with(", {%")) {
        (true, _) => Splice::delete(tag.start - 2..tag.end),
        (_, true) => Splice::delete(tag.start..tag.end + 2),
        // In a sentence the bare id keeps the sense, and blocks nothing.
        _ => Splice::replace(tag, id),
    }
}
