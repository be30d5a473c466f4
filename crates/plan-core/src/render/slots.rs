//! The parts of an entity that are not Markdown's to draw: references, boxes and other tags.
//!
//! Each is swapped for a marker, which passes through the renderer as text and is filled in afterwards.
//! A marker is a number between control characters. The source has those replaced, and the renderer
//! decodes no character reference to one, so no text can pose as a marker.

use super::html::printable;
use crate::model::{Entity, Reference};
use crate::syntax::Outline;
use crate::syntax::tag::Tag;
use crate::text::{Span, lines};
use crate::{EntityType, sort};

pub(super) const OPEN: char = '\u{1}';
pub(super) const CLOSE: char = '\u{2}';

#[derive(Clone)]
pub(super) enum Slot<'a> {
    /// By its index in the entity.
    Criterion(usize),
    Reference {
        target: &'a str,
        label: Option<String>,
    },
    /// A tag that means nothing here, shown as it is written.
    Tag(&'a str),
}

pub(super) struct Slots<'a> {
    text: &'a str,
    slots: Vec<Slot<'a>>,
    /// What to put in place of each span, in the order of the text.
    swaps: Vec<(Span, String)>,
}

impl<'a> Slots<'a> {
    pub(super) fn of(entity: &'a Entity, outline: &Outline) -> Self {
        let text = &entity.source.text;
        let mut all = Self { text, slots: Vec::new(), swaps: Vec::new() };
        for (index, criterion) in entity.criteria.iter().enumerate() {
            let (marker, mark) = (all.marker(Slot::Criterion(index)), &criterion.mark);
            all.swaps.push(match criterion.boxed {
                true => (mark.start - 1..mark.end + 1, marker),
                false => (mark.clone(), marker + " "),
            });
        }
        for tag in outline.tags(text).iter().filter(|tag| tag.fault.is_none()) {
            all.add_tag(entity, tag);
        }
        if entity.kind == EntityType::Research {
            all.add_research(entity);
        }
        // The title is in the header, and a comment is for those who edit.
        let in_body = |at: usize| entity.body.contains(&at);
        let title =
            outline.headings.iter().find(|h| h.level == 1 && !h.nested && in_body(h.span.start));
        let hidden = outline.comments(text).chain(title.map(|heading| heading.span.clone()));
        all.swaps.extend(hidden.map(|span| (span, String::new())));
        // A link's definition may be in another section, which the renderer will not see.
        for link in outline.links.iter().filter(|link| text[link.span.clone()].ends_with(']')) {
            let label = text[link.span.clone()].rfind("][").map(|at| link.span.start + at + 1);
            let destination = link.destination.replace('<', "%3C").replace('>', "%3E");
            let destination: String = destination.chars().map(printable).collect();
            all.swaps.push((
                label.unwrap_or(link.span.end)..link.span.end,
                format!("(<{destination}>)"),
            ));
        }
        sort::by_key(&mut all.swaps, |(span, _)| (span.start, span.end));
        all
    }

    /// A brief cites an id as code, and has its attributes as bold lines, which the header shows already.
    fn add_research(&mut self, entity: &'a Entity) {
        for Reference { target, span, .. } in &entity.references {
            let code = span.start.saturating_sub(1)..span.end + 1;
            if self.text.get(code.clone()) == Some(&format!("`{target}`")) {
                let marker = self.marker(Slot::Reference { target, label: None });
                self.swaps.push((code, marker));
            }
        }
        let top = entity.sections.first().map_or(entity.body.end, |first| first.span.start);
        for line in lines::spans(self.text, entity.body.start..top) {
            let label =
                self.text[line.clone()].strip_prefix("**").and_then(|l| l.split_once("**:"));
            if label
                .is_some_and(|(name, value)| entity.get(&name.to_lowercase()) == Some(value.trim()))
            {
                self.swaps.push((line, String::new()));
            }
        }
    }

    fn add_tag(&mut self, entity: &'a Entity, tag: &Tag) {
        let (text, span) = (self.text, tag.span.clone());
        let found = entity.references.binary_search_by_key(&span.start, |r| r.span.start);
        let marker = match found {
            Ok(index) => {
                let arguments = tag.arguments(text).unwrap_or_default().into_iter();
                let label = arguments.filter(|a| a.name == Some("label")).map(|a| a.value).next();
                self.marker(Slot::Reference { target: &entity.references[index].target, label })
            }
            Err(_) => self.marker(Slot::Tag(&text[span.clone()])),
        };
        // At the margin and alone on its line, a tag is no part of the paragraph or item above it.
        let is_block = found.is_err()
            && (span.start == 0 || text[..span.start].ends_with(lines::BREAK))
            && lines::is_last(text, span.end);
        self.swaps.push((span, if is_block { format!("\n{marker}\n") } else { marker }));
    }

    fn marker(&mut self, slot: Slot<'a>) -> String {
        self.slots.push(slot);
        format!("{OPEN}{}{CLOSE}", self.slots.len() - 1)
    }

    /// The slot that the inside of a marker names.
    pub(super) fn get(&self, number: &str) -> Option<Slot<'a>> {
        self.slots.get(number.parse::<usize>().ok()?).cloned()
    }

    /// The Markdown of `span`, with markers, and with `\n` for every line ending.
    pub(super) fn source(&self, span: Span) -> String {
        let (mut source, mut done) = (String::with_capacity(span.len()), span.start);
        let first = self.swaps.partition_point(|(swap, _)| swap.start < span.start);
        for (swap, new) in self.swaps[first..].iter().take_while(|(swap, _)| swap.start <= span.end)
        {
            if swap.start >= done && swap.end <= span.end {
                source.extend(self.text[done..swap.start].chars().map(printable));
                source.push_str(new);
                done = swap.end;
            }
        }
        source.extend(self.text[done..span.end].chars().map(printable));
        source.replace("\r\n", "\n").replace('\r', "\n")
    }
}
