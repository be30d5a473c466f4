//! Carries an edit out in a batch.
//!
//! All that the call names is looked up first. The changes then follow in an order in which none
//! moves what a later one has found.

use super::{EditInput, effects, parts, replace, sections};
use crate::edit::{Batch, Editor};
use crate::format::{Content, Intent};
use crate::graph::Workspace;
use crate::model::Entity;
use crate::ops::FieldChange;
use crate::ops::consequences::Staged;
use crate::schema::EntityType;
use crate::text::Span;
use crate::text::words::squeeze;
use crate::{Error, Result};

/// The index of the editor that has the title and the sections, and a plan's steps and files.
pub(super) const PROSE: usize = 0;

/// One entity being edited, in all its files.
pub(super) struct Work<'a> {
    pub editors: Vec<Editor<'a>>,
    /// The index of the editor that has the criteria.
    pub criteria: usize,
    pub staged: Staged,
    /// Whether its replacements are a reviewer's. Those may add or remove steps, criteria and sections, and
    /// must match whole words, and code to the letter.
    pub is_rewrite: bool,
    /// The stretches that the call changes, each with its editor and a name for messages.
    reserved: Vec<(usize, Span, String)>,
}

impl EditInput {
    pub(in crate::ops) fn stage(&self, batch: &mut Batch) -> Result<Staged> {
        self.stage_with(batch, false)
    }

    /// Stages an edit whose replacements may also add or remove open steps, open criteria and sections.
    pub(in crate::ops) fn stage_rewrite(&self, batch: &mut Batch) -> Result<Staged> {
        self.stage_with(batch, true)
    }

    fn stage_with(&self, batch: &mut Batch, is_rewrite: bool) -> Result<Staged> {
        let plan = batch.plan();
        let node = plan.find(&self.id)?;
        let entity = &plan.entity_graph()[node];
        batch.check_revision(entity, self.if_revision.as_deref())?;
        self.check()?;
        let mut work = Work { is_rewrite, ..self.open(batch, entity)? };

        let title = self.title.as_deref().map(|title| plain_title(entity, title));
        if title.is_some() {
            check_title_is_no_name(plan, entity)?;
            let span = work.entity(PROSE).title_span.clone();
            work.reserve(PROSE, span, "the title".to_owned())?;
        }
        let replacements = replace::find(&mut work, &self.replace)?;
        let named = parts::find(&mut work, self)?;
        let sections = sections::find(&mut work, self)?;

        replace::apply(&mut work, replacements)?;
        if let Some(title) = title {
            retitle(&mut work, &title)?;
        }
        parts::change(&mut work, self, named)?;
        sections::apply(&mut work, sections)?;
        parts::add(&mut work, self)?;

        let Work { editors, mut staged, .. } = work;
        for editor in editors {
            batch.keep_content(&entity.id, editor)?;
        }
        staged.warnings.extend(plan.claim_warning(node));
        Ok(staged)
    }

    fn open<'a>(&self, batch: &Batch<'a>, entity: &Entity) -> Result<Work<'a>> {
        let id = &entity.id;
        let files = batch.content_files(entity)?;
        if entity.kind != EntityType::Plan && self.changes_to_steps() + self.changes_to_files() > 0
        {
            let message =
                format!("only a plan has steps and files, and {id} is a {}", entity.schema.name);
            return Err(
                Error::invalid(message).with_hint("give it a criterion or a section instead")
            );
        }
        if files.criteria.is_none() && self.changes_to_criteria() > 0 {
            let message =
                format!("{id} has its criteria in several files, or in one of its own schema");
            return Err(Error::invalid(message)
                .with_hint(format!("change them by hand, as in {}", entity.path())));
        }
        let mut paths = vec![files.prose];
        paths.extend(files.criteria.filter(|path| *path != paths[PROSE]));
        let criteria = paths.len() - 1;
        for other in files.others {
            if !self.replace.is_empty() && !paths.contains(&other) {
                paths.push(other);
            }
        }
        let mut editors = Vec::new();
        for path in &paths {
            editors.push(batch.content_editor(entity, path)?);
        }
        if self.title.is_some() && !files.has_title {
            let message = format!("the title of {id} is in a record that only grows");
            return Err(Error::invalid(message).with_hint("record it anew, under the new title"));
        }
        Ok(Work {
            editors,
            criteria,
            staged: Staged::new(entity),
            is_rewrite: false,
            reserved: Vec::new(),
        })
    }
}

impl Work<'_> {
    pub(super) fn entity(&self, editor: usize) -> &Entity {
        self.editors[editor].entity()
    }

    /// Refuses a second change to the same words, since one of the two would be lost.
    pub(super) fn reserve(&mut self, editor: usize, span: Span, what: String) -> Result<()> {
        let overlaps = |(other_editor, other, _): &&(usize, Span, String)| {
            *other_editor == editor && other.start < span.end && span.start < other.end
        };
        if let Some((_, _, other)) = self.reserved.iter().find(overlaps) {
            let message = format!("two changes are to the same text: {other}, and {what}");
            return Err(Error::invalid(message).with_hint("make them one change"));
        }
        self.reserved.push((editor, span, what));
        Ok(())
    }

    /// Carries one change out. If that alters the file, it is reported as `said` and by its effects.
    pub(super) fn apply(
        &mut self,
        editor: usize,
        content: Content,
        said: Option<FieldChange>,
    ) -> Result<()> {
        let editor = &mut self.editors[editor];
        let before = editor.clone();
        let intent = Intent::Content(content);
        editor.apply(&intent)?;
        if let Intent::Content(content) = &intent {
            effects::settle(&before, content, editor, said, &mut self.staged)?;
        }
        Ok(())
    }
}

/// The title on one line. A heading keeps its type's label, such as `Plan:`, anyway.
fn plain_title(entity: &Entity, title: &str) -> String {
    let bare = title.trim().strip_prefix(entity.schema.title_label);
    squeeze(bare.filter(|bare| !bare.trim().is_empty()).unwrap_or(title))
}

fn retitle(work: &mut Work, title: &str) -> Result<()> {
    let old = work.entity(PROSE).title.clone().unwrap_or_default();
    if old == title {
        return Ok(());
    }
    work.apply(PROSE, Content::Title(title), None)
}

/// Refuses to retitle an entity that others refer to by its title.
fn check_title_is_no_name(plan: &Workspace, entity: &Entity) -> Result<()> {
    let Some(title) = entity.title.as_ref().filter(|title| entity.aliases.contains(title)) else {
        return Ok(());
    };
    let mut others = plan.entity_graph().entities().map(|(_, other)| other);
    let by_title = others.find(|other| {
        let mut references = other.references.iter().filter(|r| r.target == entity.id);
        references.any(|r| r.alias.as_ref().is_some_and(|alias| alias.eq_ignore_ascii_case(title)))
    });
    let Some(other) = by_title else { return Ok(()) };
    let message = format!("{} refers to {} by its title, and would lose it", other.id, entity.id);
    Err(Error::invalid(message).with_hint(format!("`update` it to name {} first", entity.id)))
}
