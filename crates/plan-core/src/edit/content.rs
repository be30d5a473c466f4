//! Opens the files of an entity for an edit of what it says.

use super::{Batch, Editor};
use crate::format::{ContentFiles, Document};
use crate::model::Entity;
use crate::{Error, Result};

impl<'a> Batch<'a> {
    /// The files that hold what an entity of [`Batch::plan`] says.
    pub(crate) fn content_files(&self, entity: &Entity) -> Result<ContentFiles> {
        if let Some(owner) = entity.owner() {
            let message = format!(
                "{} is a requirement of {owner}, and is edited as a part of that",
                entity.id
            );
            return Err(Error::invalid(message).with_hint(self.how_to_reword(entity)));
        }
        self.latest(entity)?;
        self.before().config().known_format(entity.path())?.content_files(entity)
    }

    /// The hint for a caller who wants to change a requirement.
    pub(super) fn how_to_reword(&self, requirement: &Entity) -> String {
        let graph = self.plan().entity_graph();
        let holder = graph.entities().find(|(_, entity)| entity.path() == requirement.path());
        let id = holder.map_or("", |(_, entity)| &entity.id);
        format!("change its text with `replace`, in an `edit` of {id}")
    }

    /// An editor for one of the [`Batch::content_files`], which starts empty if it is not there.
    pub(crate) fn content_editor(&self, entity: &Entity, path: &str) -> Result<Editor<'a>> {
        let config = self.before().config();
        let format = self.before().config().known_format(path)?;
        let original = self.plan().document(path).filter(|_| path == entity.path());
        let mut document = self.current(path).cloned();
        let mut index = 0;
        if original.is_some_and(|file| !file.entities().is_empty()) {
            let (latest, place) = self.locate(entity)?;
            document = Some(latest.clone());
            index = place;
        }
        let document = document.unwrap_or_else(|| Document::parse(path, "", config));
        let document = format.as_entity(document);
        document.doubt().map_or(Ok(()), Err)?;
        if document.entities().is_empty() {
            return Err(Error::invalid(format!("{path} is in no form that can be edited")));
        }
        Ok(Editor { config, format, document, index, now: self.before().env().moment() })
    }

    /// Stages what such an editor has done to the entity `id`, if anything.
    pub(crate) fn keep_content(&mut self, id: &str, editor: Editor) -> Result<()> {
        let document = &editor.document;
        let path = document.path();
        let old = self.current(path);
        if old.map_or(document.text().is_empty(), |old| old == document) {
            return Ok(());
        }
        if let Some(old) = old.and_then(|old| old.entities().get(editor.index)).cloned() {
            self.note_references(id, &old, editor.entity())?;
            self.put(editor.document);
            return Ok(());
        }
        // The editor may have had an entity that the file does not give by itself.
        self.has_unlinked_change = true;
        self.put(document.spliced(path, Vec::new(), editor.config));
        Ok(())
    }

    pub(crate) fn has_new_file(&self) -> bool {
        self.staged.keys().any(|path| self.before().document(path).is_none())
    }
}
