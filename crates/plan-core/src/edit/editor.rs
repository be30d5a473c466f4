//! One entity being edited.

use std::collections::HashMap;
use std::sync::Arc;

use super::{expected, expected_content};
use crate::format::{Config, Content, Document, Format, Intent, Record};
use crate::model::{Entity, Meaning, ProblemKind, RecordedRun};
use crate::schema::{Relation, SectionRole};
use crate::text::Splice;
use crate::{Error, ErrorCode, Result};

/// An entity with the edits made so far. After each one the file is parsed again, so no span goes stale.
///
/// The entity is as its file alone has it, so its references are not linked.
#[derive(Clone)]
pub(crate) struct Editor<'a> {
    pub(super) config: &'a Config,
    pub(super) format: &'a dyn Format,
    pub(super) document: Document,
    /// Which of the file's entities it is.
    pub(super) index: usize,
    /// What a field for the time of the last change is set to.
    pub(super) now: Option<&'a str>,
}

/// A status that was set because it followed from another.
pub(crate) struct StatusChange {
    pub id: String,
    pub new: String,
}

impl Editor<'_> {
    pub(crate) fn entity(&self) -> &Entity {
        &self.document.entities()[self.index]
    }

    /// The status of an entity of the same file.
    pub(crate) fn status_of(&self, id: &str) -> Option<&str> {
        self.document.entities().iter().find(|other| other.id == id).map(|other| other.status())
    }

    /// The ids of the requirements that its file states.
    pub(crate) fn requirement_ids(&self) -> Vec<&str> {
        self.document.requirements().iter().map(|requirement| requirement.id.as_str()).collect()
    }

    /// The id of a requirement of `before` whose words now stand under another id, if there is one.
    pub(crate) fn shifted_requirement<'e>(&self, before: &'e Editor) -> Option<&'e str> {
        let words = |one: &Entity| {
            one.text(one.head.end.clamp(one.body.start, one.body.end)..one.body.end)
                .trim()
                .to_owned()
        };
        let mut now: HashMap<String, Vec<&str>> = HashMap::new();
        for one in self.document.requirements() {
            now.entry(words(one)).or_default().push(&one.id);
        }
        let has_moved = |old: &&Arc<Entity>| {
            let words = words(old);
            !words.is_empty() && now.get(&words).is_some_and(|ids| !ids.contains(&old.id.as_str()))
        };
        before.document.requirements().iter().find(has_moved).map(|old| old.id.as_str())
    }

    /// Carries `intent` out, provided that the file then says just what it should.
    pub(crate) fn apply(&mut self, intent: &Intent) -> Result<()> {
        let before = self.document.clone();
        self.splice(intent)?;
        let schema = self.entity().schema.clone();
        if let (Some(field), Some(now)) = (schema.last_change(), self.now)
            && self.document != before
            && self.entity().get(&field.name) != Some(now)
            && !matches!(intent, Intent::SetField { name, .. } if *name == field.name)
        {
            self.splice(&Intent::SetField { name: &field.name, value: Some(now) })?;
        }
        Ok(())
    }

    /// Whether the format has a way to write `intent`.
    pub(crate) fn can(&self, intent: &Intent) -> bool {
        self.format.splices(&self.document, self.entity(), intent).is_ok()
    }

    /// The file as the format would write `intent`, if it has a way to. It is not read back.
    pub(crate) fn text_after(&self, intent: &Intent) -> Option<String> {
        let splices = self.format.splices(&self.document, self.entity(), intent).ok()?;
        Some(Splice::apply(self.document.text(), splices))
    }

    /// Sets a field, or removes it for `None`.
    pub(crate) fn set(&mut self, name: &str, value: Option<&str>) -> Result<()> {
        self.apply(&Intent::SetField { name: self.entity().schema.stored_name(name), value })
    }

    /// Sets each status in the file that follows from this entity's, as a parent's may from its last child's.
    pub(crate) fn set_implied_statuses(&mut self) -> Result<Vec<StatusChange>> {
        let mut changes = Vec::new();
        let mut other = Editor { document: self.document.clone(), ..*self };
        while let Some((index, new)) = self.format.implied_status(&other.document, other.entity()) {
            other.index = index;
            other.set("status", Some(new))?;
            changes.push(StatusChange { id: other.entity().id.clone(), new: new.to_owned() });
        }
        self.document = other.document;
        Ok(changes)
    }

    /// A caller's text as it can be appended to a section.
    pub(crate) fn escape_note(&self, text: &str) -> String {
        self.format.escape_note(text)
    }

    /// Notes a run: below a task that is an item of a list, and otherwise in the Notes.
    pub(crate) fn record_run(&mut self, run: &RecordedRun) -> Result<()> {
        let line = run.line();
        match self.format.lists() {
            Some(lists) => self.apply(&Intent::Reword(lists.detail(self.entity(), &line)))?,
            None => self.apply(&Intent::Append { role: SectionRole::Notes, text: &line })?,
        }
        if !self.entity().runs().contains(run) {
            return Err(self.refusal("the note of the run would not read back"));
        }
        Ok(())
    }

    /// Makes the entity wait for `id`, in a field or in its prose as its type has it.
    pub(crate) fn add_blocker(&mut self, id: &str) -> Result<()> {
        let entity = self.entity();
        let Some(field) = entity.schema.field_for(Relation::BlockedBy) else {
            return self.apply(&Intent::AddBlocker { id });
        };
        let ids: Vec<_> = entity.entries(&field.name).chain([id]).collect();
        self.set(&field.name.clone(), Some(&ids.join(", ")))
    }

    /// Removes every dependency with this relation that is written as `id`, and a section that is then empty.
    pub(crate) fn remove_dependency(&mut self, relation: Relation, id: &str) -> Result<()> {
        let entity = self.entity();
        if let Some(field) = entity.schema.field_for(relation) {
            let others: Vec<_> = entity.entries(&field.name).filter(|other| *other != id).collect();
            let value = (!others.is_empty()).then(|| others.join(", "));
            return self.set(&field.name.clone(), value.as_deref());
        }
        self.apply(&Intent::RemoveDependency { relation, id })?;

        let entity = self.entity();
        let role =
            if relation == Relation::Blocks { SectionRole::Blocks } else { SectionRole::BlockedBy };
        let empty = entity.sections.iter().position(|section| {
            section.role == Some(role) && entity.text(section.content()).trim().is_empty()
        });
        empty.map_or(Ok(()), |index| self.apply(&Intent::RemoveSection { index }))
    }

    /// Records that the entity supersedes the `others`, or is superseded by them. Returns whether
    /// anything was written.
    pub(crate) fn record_succession(
        &mut self,
        relation: Relation,
        others: &[&Entity],
    ) -> Result<bool> {
        let records = self.format.succession(&self.document, self.entity(), relation, others)?;
        let is_written = !records.is_empty();
        for record in records {
            match record {
                Record::Field { name, value } => self.set(name, Some(&value))?,
                Record::Paragraph { role, text } => {
                    self.apply(&Intent::Append { role, text: &text })?;
                }
                Record::Words(splice) => self.apply(&Intent::Reword(splice))?,
            }
        }
        Ok(is_written)
    }

    /// Puts the numbers of its steps in sequence again, if they were so `before`. Returns whether any changed.
    pub(crate) fn renumber_steps(&mut self, before: &Entity) -> Result<bool> {
        let Some((span, text)) = self.format.step_renumbering(before, self.entity()) else {
            return Ok(false);
        };
        self.apply(&Intent::Content(Content::Replace { span, text: &text }))?;
        Ok(true)
    }

    /// Mends the file's problem of this kind, in the way that its reader gave.
    pub(crate) fn repair(&mut self, kind: ProblemKind) -> Result<()> {
        let mut problems = self.document.problems().iter().filter(|problem| problem.kind == kind);
        let repair = problems.find_map(|problem| problem.repair.clone());
        self.apply(&Intent::Reword(repair.ok_or_else(|| self.refusal("it has no sure repair"))?))
    }

    fn splice(&mut self, intent: &Intent) -> Result<()> {
        let splices = self.format.splices(&self.document, self.entity(), intent)?;
        let result = self.document.spliced(self.document.path(), splices, self.config);
        let result = self.format.as_entity(result);
        if let Some(doubt) = result.doubt() {
            return Err(Error { code: result.refusal_code(), ..self.refusal(&doubt.message) });
        }
        if let Intent::Content(content) = intent {
            self.check_content(content, &result)?;
        }
        let before = self.document.entities();
        let after = result.entities();
        if before.len() != after.len() {
            return Err(self.refusal(&format!("{} would not be found in it", self.entity().id)));
        }
        let is_as_meant = |(index, (old, new)): (usize, (&Arc<Entity>, &Arc<Entity>))| {
            let expected = if index == self.index {
                expected::meaning(old, intent, new)
            } else {
                Meaning::of(old)
            };
            Meaning::of(new) == expected
        };
        if !before.iter().zip(after).enumerate().all(is_as_meant) {
            return Err(
                self.refusal("its sections, criteria or dependencies would not read back as meant")
            );
        }
        self.document = result;
        Ok(())
    }

    /// New text can go wrong in more ways than new state, so this says in which.
    fn check_content(&self, content: &Content, result: &Document) -> Result<()> {
        let count = |document: &Document, kind: ProblemKind| {
            document.problems().iter().filter(|problem| problem.kind == kind).count()
        };
        let mut seen = Vec::new();
        for problem in result.problems().iter().rev() {
            if seen.contains(&problem.kind) {
                continue;
            }
            if count(result, problem.kind) > count(&self.document, problem.kind) {
                return Err(self.refusal(&problem.message).with_hint(&problem.hint));
            }
            seen.push(problem.kind);
        }
        let fault = if result.entities().len() == self.document.entities().len() {
            expected_content::fault(self.entity(), content, &result.entities()[self.index])
        } else {
            Some("the entities in it")
        };
        let Some(what) = fault else { return Ok(()) };
        let refusal = self.refusal(&format!("{what} would not read back as meant"));
        Err(match content {
            Content::RemoveStep(_) | Content::MoveStep { .. } => refusal.with_hint(
                "a heading such as \"Task 2\" is a step itself once its last step goes; \
                 remove that section, or edit the file by hand",
            ),
            Content::AddFile(_) | Content::RewordFile { .. } | Content::RemoveFile(_) => refusal,
            _ => refusal.with_hint(
                "new text may add no heading, box or label, so put those in backticks; \
                 for a status or a tick, use `update`",
            ),
        })
    }

    fn refusal(&self, why: &str) -> Error {
        Error::new(
            ErrorCode::UnsafeEdit,
            format!("{} was not changed: {why}", self.document.path()),
        )
        .with_hint("reword the text, or edit the file by hand")
    }
}
