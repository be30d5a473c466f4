//! A folder for each feature, which holds a spec with numbered requirements and a `tasks.md` in which
//! every numbered box is an entity. Spec Kit and Kiro both work so, and a [`Tool`] has what differs.

mod add;
mod content;
mod dependencies;
mod detail;
mod folder;
pub(in crate::format) mod line;
mod link;
mod list;
mod marks;
pub(in crate::format) mod names;
mod order;
mod read;
pub(in crate::format) mod remarks;
mod superseded;
#[cfg(test)]
pub(in crate::format) mod testing;
mod types;

use std::collections::{BTreeMap, HashSet};
use std::fmt::Debug;
use std::sync::Arc;

pub(in crate::format) use self::list::{Item, Label, TaskList};
pub(in crate::format) use self::read::{Definition, TaskData, short_title};
use self::types::Types;
use crate::format::{
    ContentFiles, Document, FilePart, Format, Intent, Linked, Lists, NewEntity, NewText,
    ParsedFile, Record, Removal, Retirement,
};
use crate::model::{Entity, Excerpt};
use crate::schema::{Relation, TypeSchema};
use crate::syntax::Outline;
use crate::text::{Source, Span, Splice, path};
use crate::{Error, Result};

const TASKS_FILE: &str = "tasks.md";

/// The names and the abilities that a tool's files have.
#[derive(Debug)]
pub(in crate::format) struct Layout {
    /// The name of its row.
    pub format: &'static str,
    /// Its name in messages.
    pub tool: &'static str,
    /// What it calls a feature.
    pub feature_type: &'static str,
    /// What stands before a feature's title in the heading of its spec.
    pub title_label: &'static str,
    /// The names that a feature's spec can have, with the usual one first.
    pub spec_files: &'static [&'static str],
    /// The file that says how a feature is to be built.
    pub design_file: &'static str,
    /// Whether it has subtasks, optional tasks, and marks for what is queued and in progress.
    pub has_subtasks: bool,
    /// A task as it writes one.
    pub sample_task: &'static str,
    /// A requirement as it writes one.
    pub sample_requirement: &'static str,
    /// What stands before and after the tasks that another waits for.
    pub dependency: [&'static str; 2],
}

/// What one tool writes in its own way.
pub(in crate::format) trait Tool: Debug + Send + Sync {
    fn layout(&self) -> &'static Layout;

    /// A shorter name for the feature in this folder.
    fn short_name<'a>(&self, _feature: &'a str) -> Option<&'a str> {
        None
    }

    /// The feature that is being worked on, if the tool records that.
    fn current_feature(&self) -> Option<&str> {
        None
    }

    /// The title of a feature whose spec has this first heading, if that gives one.
    fn title<'a>(&self, heading: &'a str) -> Option<&'a str>;

    /// The stories and requirements of a spec, in order.
    fn definitions(&self, text: &str, outline: &Outline) -> Vec<Definition>;

    /// Reads the number of a task from what follows its box.
    fn label(&self, rest: &str) -> Option<Label>;

    /// Finds what each task refers to, and whose turn it is.
    fn arrange(&self, list: &mut TaskList);

    /// What to make of a cited name that the spec does not define. `defined` has those that it does.
    fn judge(&self, name: &str, defined: &Defined) -> Verdict;

    /// The stories that a task list introduces itself, which its spec need not have.
    fn stories_in_list(&self, _text: &str) -> Vec<String> {
        Vec::new()
    }

    /// What `context` brings with a task. `design` is its feature's design file.
    fn excerpts(&self, task: &Entity, design: Option<&Arc<Source>>) -> Vec<Excerpt>;

    /// The entries for the task `name` in any schedule that the list `text` has.
    fn scheduled(&self, _text: &str, _name: &str) -> Vec<Span> {
        Vec::new()
    }

    /// The name for a new task, given those that its feature has or had.
    fn next_name(&self, parent_task: Option<&str>, taken: &[&str]) -> Option<String>;
}

/// The requirements of one feature.
#[derive(Default)]
pub(in crate::format) struct Defined {
    /// Their names, as [`crate::schema::id::loosely`] spells them.
    names: HashSet<String>,
    /// How those names start, such as `us`, `fr-` or `r2.`.
    starts: HashSet<String>,
}

pub(in crate::format) enum Verdict {
    /// It names a part of this requirement.
    Means(String),
    /// The spec defines nothing of its kind in a form that is read, so it cannot be checked.
    Unknown,
    Missing,
}

#[derive(Debug)]
pub(in crate::format) struct Features {
    /// From the project root.
    dir: String,
    tool: Box<dyn Tool>,
    types: Types,
}

impl Features {
    pub(in crate::format) fn open(dir: &str, tool: Box<dyn Tool>) -> Arc<dyn Format> {
        Arc::new(Self { dir: dir.to_owned(), types: Types::new(tool.layout()), tool })
    }

    fn layout(&self) -> &'static Layout {
        self.tool.layout()
    }

    fn is_design(&self, path: &str) -> bool {
        folder::is_called(path, &[self.layout().design_file])
    }
}

/// An excerpt that gives only the path of a file or a folder.
pub(in crate::format) fn path_only(title: &str, path: &str) -> Excerpt {
    Excerpt::whole(title, &Arc::new(Source::decode(path.to_owned(), Vec::new())))
}

impl Format for Features {
    fn types(&self) -> Vec<Arc<TypeSchema>> {
        vec![self.types.task.clone(), self.types.feature.clone()]
    }

    fn merged_files(&self) -> &'static str {
        "**/tasks.md"
    }

    fn read(&self, source: &Arc<Source>) -> ParsedFile {
        read::file(self, source)
    }

    fn id_in_name(&self, _name: &str) -> Option<String> {
        None
    }

    fn link(&self, files: &[&Document], linked: &mut Linked) {
        link::features(self, files, linked);
    }

    fn excerpts(&self, entity: &Entity, files: &BTreeMap<String, Document>) -> Vec<Excerpt> {
        let design_file = self.layout().design_file;
        if entity.kind.is_task() {
            let design = files.get(&folder::beside(entity.path(), design_file));
            return self.tool.excerpts(entity, design.map(|file| &file.source));
        }
        let mut excerpts = entity.attachments.clone();
        for excerpt in &mut excerpts {
            if !folder::is_called(&excerpt.source.path, &[design_file, TASKS_FILE]) {
                excerpt.span = 0..0;
            }
        }
        excerpts
    }

    fn content_files(&self, entity: &Entity) -> Result<ContentFiles> {
        let spec_files = self.layout().spec_files;
        if entity.kind.is_task() {
            return Ok(ContentFiles::only(entity.path()));
        }
        if folder::is_called(entity.path(), spec_files) {
            let attached = entity.attachments.iter().map(|file| file.source.path.clone());
            let others = attached.filter(|path| self.is_design(path)).collect();
            return Ok(ContentFiles { others, ..ContentFiles::only(entity.path()) });
        }
        let hint = format!("write {} first", folder::beside(entity.path(), spec_files[0]));
        Err(Error::invalid(format!("{} has no spec to edit", entity.id)).with_hint(hint))
    }

    fn as_entity(&self, document: Document) -> Document {
        if !self.is_design(document.path())
            || !document.entities().is_empty()
            || document.doubt().is_some()
        {
            return document;
        }
        Document { parsed: Arc::new(ParsedFile::of_plain_markdown(&document.source)), ..document }
    }

    fn check_editable(&self, entity: &Entity) -> Result<()> {
        if entity.kind.is_task() {
            return Ok(());
        }
        let message = format!(
            "{} is a {} of {}, whose status follows from its tasks",
            entity.id,
            entity.schema.name,
            self.layout().tool
        );
        let hint = "update one of its tasks, or change its text with `edit`";
        Err(Error::invalid(message).with_hint(hint))
    }

    fn splices(
        &self,
        document: &Document,
        entity: &Entity,
        intent: &Intent,
    ) -> Result<Vec<Splice>> {
        if let Intent::Content(change) = intent {
            return content::splices(self.layout(), document, entity, change);
        }
        marks::splices(self.layout(), document, entity, intent)
    }

    fn implied_status(&self, document: &Document, changed: &Entity) -> Option<(usize, &str)> {
        marks::of_parent(document, changed)
    }

    fn retirement(&self, entity: &Entity) -> Result<Retirement> {
        if entity.kind.is_task() {
            return superseded::retirement(entity);
        }
        Retirement::by_status(entity)
    }

    fn succession(
        &self,
        _document: &Document,
        entity: &Entity,
        relation: Relation,
        others: &[&Entity],
    ) -> Result<Vec<Record>> {
        superseded::succession(entity, relation, others)
    }

    fn removal(&self, entity: &Entity, _files: &BTreeMap<String, Document>) -> Result<Removal> {
        if !entity.kind.is_task() {
            let folder = Some(path::parent(entity.path()).to_owned());
            return Ok(Removal { folder, ..Removal::of_files(entity) });
        }
        let part = FilePart {
            path: entity.path().to_owned(),
            lines: entity.body.clone(),
            entries: self.tool.scheduled(&entity.source.text, path::file_name(&entity.id)),
        };
        Ok(Removal { part: Some(part), ..Removal::default() })
    }

    fn escape_note(&self, text: &str) -> String {
        text.to_owned()
    }

    fn new_file(&self, _new: &NewEntity) -> Result<NewText> {
        Err(self.no_new_file())
    }

    fn lists(&self) -> Option<&dyn Lists> {
        Some(self)
    }
}
