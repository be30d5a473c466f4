//! Puts the new id and the new file name into one file.

use std::collections::HashSet;

use super::meant::Verdict;
use super::{Place, RenumberOutput, Undecided};
use crate::edit;
use crate::format::{Config, Document};
use crate::graph::{Target, Workspace};
use crate::model::{Entity, Reference};
use crate::syntax::Outline;
use crate::text::sorted_set;
use crate::text::{Span, Splice, path};
use crate::{Error, ErrorCode, Result};

pub(super) struct Rename<'a> {
    entity: &'a Entity,
    pub new: String,
    pub new_path: String,
    /// Whether no other entity has the old id.
    is_alone: bool,
}

impl<'a> Rename<'a> {
    pub(super) fn new(plan: &Workspace, entity: &'a Entity, new: String) -> Result<Self> {
        let name = path::file_name(entity.path());
        let folder = &entity.path()[..entity.path().len() - name.len()];
        let new_path = match entity.schema.prefix {
            Some(_) => match plan.config().schema.leading_id(name) {
                Some(leading) => format!("{folder}{new}{}", &name[leading.len()..]),
                None => entity.path().to_owned(),
            },
            None if path::stem(name) == entity.id => {
                format!("{folder}{new}{}", &name[entity.id.len()..])
            }
            None => entity.path().to_owned(),
        };
        if new_path != entity.path() && plan.document(&new_path).is_some() {
            return Err(Error::new(ErrorCode::FileExists, format!("{new_path} is already there")));
        }
        let is_alone = matches!(plan.entity_graph().lookup(&entity.id), Target::Resolved(_));
        Ok(Self { entity, new, new_path, is_alone })
    }

    pub(super) fn concerns(&self, plan: &Workspace, document: &Document) -> bool {
        let holds = |text: &str| document.text().contains(text);
        let refers = |entity: &Entity| entity.references.iter().any(|r| r.target == self.entity.id);
        plan.config().reads(document.path())
            && (holds(&self.entity.id)
                || holds(path::file_name(self.entity.path()))
                || document.path() == self.entity.path()
                || document.entities().iter().any(|entity| refers(entity)))
    }

    /// Gives the file as it will be, and adds its lines to `output`.
    pub(super) fn apply(
        &self,
        config: &Config,
        document: &Document,
        verdicts: Vec<(&Reference, Verdict)>,
        output: &mut RenumberOutput,
    ) -> Result<Document> {
        let source = &document.source;
        let old = &self.entity.id;
        let is_own = document.path() == self.entity.path();
        let links = self.links(document);
        let tasks = self.places_without_entity(config, document);
        let moved: Vec<_> = verdicts
            .iter()
            .filter(|(_, verdict)| *verdict == Verdict::This)
            .map(|(r, _)| *r)
            .collect();
        let ids: Vec<_> = document
            .entities()
            .iter()
            .filter(|entity| entity.id == *old)
            .filter_map(|entity| {
                Some(
                    entity
                        .attribute(entity.kind.id_attribute())
                        .or(entity.attribute("id"))?
                        .value_span
                        .clone(),
                )
            })
            .collect();

        // A tag's first argument is its target. Any later one, such as a label, is prose.
        let target = |span: &Span| words(&source.text, span.clone(), old).next();
        let mut renamed: Vec<_> = moved.iter().map(|reference| &reference.span).collect();
        if is_own {
            renamed.extend(&ids);
        }
        renamed.extend(&tasks);
        let mut splices = Vec::new();
        for span in renamed {
            splices.extend(target(span).map(|span| Splice::replace(span, &self.new)));
        }
        let new_name = path::file_name(&self.new_path);
        for span in &links {
            splices.push(Splice::replace(span.clone(), new_name));
        }
        let mut after = document.clone();
        if !splices.is_empty() || !moved.is_empty() || is_own {
            let path = if is_own { &self.new_path } else { document.path() };
            let names = [old, &self.new, path::file_name(self.entity.path()), new_name];
            after = edit::rename(config, document, path, splices, &names)?;
            self.confirm(document, &after, &moved)?;
        }

        // No splice adds or removes a line.
        let line = |span: &Span| source.position(span.start).line;
        let place = Place::finder(&after.source);
        let mut changed: Vec<_> = links.iter().chain(&tasks).map(line).collect();
        for (reference, verdict) in &verdicts {
            let at = line(&reference.span);
            match *verdict {
                Verdict::This => changed.push(at),
                Verdict::Other => output.kept.push(place(at)),
                Verdict::Undecided(reason) => {
                    output.undecided.push(Undecided { place: place(at), reason })
                }
            }
        }
        output.changed.extend(sorted_set(changed).into_iter().map(&place));
        let mut known: Vec<_> = verdicts.iter().map(|(reference, _)| &reference.span).collect();
        for spans in [&ids, &links, &tasks] {
            known.extend(spans);
        }
        let known: HashSet<_> =
            known.into_iter().filter_map(|span| Some(target(span)?.start)).collect();
        let plain = words(&source.text, 0..source.text.len(), old)
            .filter(|span| !known.contains(&span.start));
        output.mentions.extend(sorted_set(plain.map(|span| line(&span))).into_iter().map(&place));
        Ok(after.clone())
    }

    /// Where a file such as the research manifest names the old id. One that two entities have is left alone.
    fn places_without_entity(&self, config: &Config, document: &Document) -> Vec<Span> {
        // Bytes that were not decoded could not be written back.
        let is_safe = self.is_alone && document.source.undecodable_at.is_none();
        let format = config.format_of(document.path()).filter(|_| is_safe);
        format.map(|format| format.places_naming(document, &self.entity.id)).unwrap_or_default()
    }

    /// Where the destination of a Markdown link ends in the old file's name, and leads to that file.
    fn links(&self, document: &Document) -> Vec<Span> {
        let text = document.text();
        let old_path = self.entity.path();
        let name = path::file_name(old_path);
        if self.new_path == old_path || !text.contains(name) {
            return Vec::new();
        }
        let outline = Outline::of(text);
        let folder =
            &document.path()[..document.path().len() - path::file_name(document.path()).len()];
        let is_link = |span: &Span| {
            let near =
                &text[text.ceil_char_boundary(span.start.saturating_sub(PATH_BYTES))..span.start];
            let lead = near.trim_end_matches(|c: char| !c.is_whitespace() && !"(<".contains(c));
            let destination = &text[span.start - (near.len() - lead.len())..span.end];
            let lead = lead.trim_end_matches(['<', ' ']);
            let from_root = destination
                .strip_prefix('/')
                .map_or(format!("{folder}{destination}"), str::to_owned);
            (lead.ends_with("](") || lead.ends_with("]:"))
                && !outline.is_inert(span.start)
                && path::normalize(&from_root).is_ok_and(|found| found == old_path)
        };
        words(text, 0..text.len(), name).filter(is_link).collect()
    }

    /// Exactly the ids that were meant to change must have changed.
    fn confirm(&self, before: &Document, after: &Document, moved: &[&Reference]) -> Result<()> {
        let moved: HashSet<_> = moved.iter().map(|reference| reference.span.start).collect();
        let is_as_meant = |old: &Entity, new: &Entity| {
            let id = if old.path() == self.entity.path() { &self.new } else { &old.id };
            let meant = old.references.iter().map(|r| {
                if !moved.contains(&r.span.start) {
                    return (r.relation, r.target.clone());
                }
                let label = r.target.strip_prefix(&self.entity.id).unwrap_or_default();
                (r.relation, [&self.new, label].concat())
            });
            new.id == *id && new.references.iter().map(|r| (r.relation, r.target.clone())).eq(meant)
        };
        let old = before.entities();
        let new = after.entities();
        if old.iter().zip(new).all(|(old, new)| is_as_meant(old, new)) {
            return Ok(());
        }
        let message =
            format!("nothing was changed: {} would not read back as meant", before.path());
        Err(Error::new(ErrorCode::UnsafeEdit, message)
            .with_hint(format!("write {} there without escapes, then try again", self.entity.id)))
    }
}

/// The longest folder that is looked for before a file's name.
const PATH_BYTES: usize = 1024;

/// Where `word` stands within `span` without being part of a longer word or number.
fn words<'t>(text: &'t str, span: Span, word: &'t str) -> impl Iterator<Item = Span> + 't {
    let found = text[span.clone()].match_indices(word);
    found.map(move |(at, _)| span.start + at..span.start + at + word.len()).filter(|found| {
        !text[..found.start].ends_with(char::is_alphanumeric)
            && !text[found.end..].starts_with(char::is_alphanumeric)
    })
}
