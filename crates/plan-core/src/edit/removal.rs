//! The edits of whole files that deleting and archiving need.

use std::sync::Arc;

use super::{Batch, DeletedEntity};
use crate::format::{Document, FilePart};
use crate::model::{Entity, Meaning};
use crate::text::{Splice, cut};
use crate::{Error, ErrorCode, Result};

impl Batch<'_> {
    /// Hides an entity, and all in the `files` that go with it, from the later steps. Nothing is removed yet.
    pub(crate) fn mark_deleted(&mut self, entity: &Entity, files: &[String]) {
        self.deleted_ids.insert(entity.id.clone());
        self.deleted_files.extend(files.iter().cloned());
    }

    pub(crate) fn is_deleted(&self, entity: &Entity) -> bool {
        self.deleted_ids.contains(&entity.id) || self.deleted_files.contains(entity.path())
    }

    /// Has the change of the file at `path` tell its host that an entity is gone.
    pub(crate) fn report_deleted(&mut self, path: &str, deleted: DeletedEntity) {
        self.reports.entry(path.to_owned()).or_default().push(deleted);
    }

    pub(crate) fn remove_file(&mut self, path: &str) -> Result<()> {
        self.intact(path)?;
        self.staged.insert(path.to_owned(), None);
        Ok(())
    }

    /// Gives the file of an entity another path. Later steps still find the entity.
    pub(crate) fn move_file(&mut self, entity: &Entity, to: &str) -> Result<()> {
        let from = self.latest(entity)?.path().to_owned();
        if self.current(to).is_some() {
            return Err(Error::new(ErrorCode::FileExists, format!("{to} is already there"))
                .with_hint("rename that file first"));
        }
        let moved = self.intact(&from)?.spliced(to, Vec::new(), self.before().config());
        self.staged.insert(from, None);
        self.put(moved);
        self.moved.insert(entity.path().to_owned(), to.to_owned());
        Ok(())
    }

    /// Changes words anywhere in a file, provided that no entity's state or structure changes.
    pub(crate) fn reword_file(&mut self, path: &str, splices: Vec<Splice>) -> Result<()> {
        let old = self.intact(path)?;
        let new = old.spliced(path, splices, self.before().config());
        let kept: Vec<_> = old.entities().iter().collect();
        check_kept(old, &kept, &new, &|before, after| {
            let is_ticked = |entity: &Entity| -> Vec<_> {
                let criteria = entity.criteria.iter().map(|criterion| criterion.checked);
                criteria.chain(entity.steps.iter().map(|step| step.done)).collect()
            };
            before.status() == after.status()
                && before.sections.len() == after.sections.len()
                && is_ticked(before) == is_ticked(after)
        })?;
        self.put(new);
        Ok(())
    }

    /// Takes parts out of a file, provided that each other entity in it keeps its text and its place.
    pub(crate) fn remove_parts(&mut self, path: &str, parts: &[&FilePart]) -> Result<()> {
        let old = self.intact(path)?;
        let lines = parts.iter().map(|part| part.lines.clone());
        let mut splices = cut::whole_lines(old.text(), lines.collect());
        let entries = parts.iter().flat_map(|part| part.entries.clone());
        splices.extend(cut::entries(old.text(), entries.collect()));
        let new = old.spliced(path, splices, self.before().config());

        let mut starts: Vec<_> = parts.iter().map(|part| part.lines.start).collect();
        starts.sort();
        let stays = |entity: &&Arc<Entity>| starts.binary_search(&entity.body.start).is_err();
        let kept: Vec<_> = old.entities().iter().filter(stays).collect();
        check_kept(old, &kept, &new, &|before, after| before.body_text() == after.body_text())?;
        self.put(new);
        Ok(())
    }

    /// Takes over what a batch on this one's [`Batch::preview`] has staged.
    pub(crate) fn absorb(&mut self, other: Batch) {
        self.staged.extend(other.staged);
    }

    /// A file that was read with confidence, and whose bytes can all be written back.
    fn intact(&self, path: &str) -> Result<&Document> {
        let unread = || Error::new(ErrorCode::Internal, format!("{path} is not in the workspace"));
        let document = self.current(path).ok_or_else(unread)?;
        document.doubt().map_or(Ok(()), Err)?;
        let Some(at) = document.source.undecodable_at else { return Ok(document) };
        let message = format!("{}: the file is not UTF-8", document.source.place(at));
        Err(Error::new(ErrorCode::UnreadableFile, message).with_hint("save it as UTF-8"))
    }
}

/// Refuses unless `new` has just the `kept` entities of `old`, with their ids, parents and dependencies.
fn check_kept(
    old: &Document,
    kept: &[&Arc<Entity>],
    new: &Document,
    is_alike: &dyn Fn(&Entity, &Entity) -> bool,
) -> Result<()> {
    let is_kept = |(before, after): (&&Arc<Entity>, &Arc<Entity>)| {
        before.id == after.id
            && before.parent() == after.parent()
            && Meaning::of(before).dependencies == Meaning::of(after).dependencies
            && is_alike(before, after)
    };
    let is_sound = new.doubt().is_none()
        && new.problems().len() <= old.problems().len()
        && kept.len() == new.entities().len()
        && kept.iter().zip(new.entities()).all(is_kept);
    if is_sound {
        return Ok(());
    }
    let message = format!("{} was not changed: the rest would not read back as it is", old.path());
    Err(Error::new(ErrorCode::UnsafeEdit, message).with_hint("edit the file by hand"))
}
