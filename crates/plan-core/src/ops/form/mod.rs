//! `form`: what the viewer's forms may offer, so that its pages need not know the formats.
//!
//! It is no public operation. Its only caller has these shapes in `crates/plan-viewer/app/types.d.ts`.

#[cfg(test)]
mod tests;

use serde::{Deserialize, Serialize};

use crate::edit::{Batch, Editor};
use crate::format::{Content, Intent, Standing};
use crate::graph::Workspace;
use crate::model::Entity;
use crate::ops::UnreadableFile;
use crate::ops::table::Query;
use crate::schema::{EntityType, FieldKind, Relation, SectionRole, TypeSchema};
use crate::syntax::inline::heading_text;
use crate::syntax::review;
use crate::text::{Span, lines};
use crate::{Error, Result};

/// How many sections are offered. Each is tried out, which costs a pass over the file.
const MOST_SECTIONS: usize = 100;

/// Asks what can be changed in an entity, or given to a new one.
#[derive(Debug, Clone, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub(super) struct FormInput {
    /// The entity. Without it, the form is for a new one.
    pub id: Option<String>,
    /// The type of the new one. The default is the first of `types`.
    #[serde(rename = "type")]
    pub type_name: Option<String>,
}

/// What its format can store. An edit may still be refused for its values.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct FormOutput {
    /// For a new entity: the types that `create` can make, with the usual one for work first.
    pub types: Vec<String>,
    /// The inputs that it takes besides its fields. For an entity they are among `title`, `setSection` for a
    /// new section, `addCriterion`, `reword`, `blockedBy`, `resolve` and `delete`. For a new one they are among
    /// `title`, `id`, `body`, `criteria`, `steps` and `blockedBy`.
    pub takes: Vec<String>,
    /// The attributes that can be set, its status among them.
    pub fields: Vec<FormField>,
    /// The prose that can be replaced. Criteria, dependencies and a review are not among it.
    pub sections: Vec<FormSection>,
    /// The headings that several sections share. No edit can tell those apart, so they are not among `sections`.
    pub repeated_sections: Vec<String>,
    /// The heading that holds its title, if one does. `title` takes plain text, so change markup with `replace`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub heading: Option<FormHeading>,
    /// The files that could not be read, which this may be missing something from.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub unreadable: Vec<UnreadableFile>,
}

/// The line of a title, as the file has it.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub(super) struct FormHeading {
    /// What stands before the title, such as `# Plan: `.
    pub prefix: String,
    /// The rest, with its markup.
    pub text: String,
}

/// An attribute that can be set.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub(super) struct FormField {
    /// Its name in the file, which `attrs` takes.
    pub name: String,
    /// What it holds: `text`, `date`, `list`, `ids`, `parent`, `milestone` or `requirements`.
    pub kind: String,
    /// The values that it may have, if there is a fixed list.
    pub choices: Vec<String>,
    /// Its value as the file has it. It is empty if there is none.
    pub value: String,
}

/// A stretch of prose.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct FormSection {
    /// Its heading. It is empty for the text under the title.
    pub name: String,
    /// Its Markdown.
    pub text: String,
    /// Whether to change it with `replace`, since `setSection` would not reach it, or would escape a part of it.
    pub needs_replace: bool,
}

impl Query for FormInput {
    type Output = FormOutput;

    fn run(&self, plan: &Workspace) -> Result<FormOutput> {
        let mut form = FormOutput { unreadable: plan.unreadable_files(), ..Default::default() };
        match (&self.id, &self.type_name) {
            (Some(_), Some(_)) => return Err(Error::invalid("give `id` or `type`, and not both")),
            (Some(id), None) => form.fill(plan, &plan.entity_graph()[plan.find(id)?]),
            (None, type_name) => form.fill_for_new(plan, type_name.as_deref())?,
        }
        Ok(form)
    }
}

impl FormOutput {
    fn offer(&mut self, input: &str, is_taken: bool) {
        if is_taken {
            self.takes.push(input.to_owned());
        }
    }

    /// Each edit is put to the entity's format, so this cannot fall behind what the formats do.
    fn fill(&mut self, plan: &Workspace, entity: &Entity) {
        let batch = Batch::new(plan);
        if let Ok(files) = batch.content_files(entity) {
            if let Ok(editor) = batch.content_editor(entity, &files.prose) {
                self.add_prose(&editor, files.has_title);
            }
            if let Some(Ok(editor)) = files.criteria.map(|path| batch.content_editor(entity, &path))
            {
                let can_add = can_say(&editor, Content::AddCriterion("Text"));
                self.offer("addCriterion", can_add && entity.kind != EntityType::Plan);
                self.offer("rewordCriterion", !entity.criteria.is_empty());
            }
        }
        if let Ok(editor) = batch.editor(entity) {
            self.add_state(&editor, entity);
        }
        self.offer("delete", entity.owner().is_none());
    }

    fn add_prose(&mut self, editor: &Editor, has_title: bool) {
        let entity = editor.entity();
        // The title of a task in a list is its words, cut short if they are many. Where that has
        // lost something, the words themselves are offered instead.
        let words = entity.text(entity.title_span.clone()).trim();
        let is_abridged = entity.is_part_of_file() && words != entity.label();
        self.offer("title", has_title && !is_abridged && can_say(editor, Content::Title("Title")));
        self.heading = heading(entity).filter(|_| has_title);
        let with_section = |old, name, text: &str| {
            editor.text_after(&Intent::Content(Content::SetSection {
                old,
                name,
                text,
                keeps_boxes: true,
            }))
        };
        self.offer("setSection", with_section(None, "Context", "Text").is_some());

        let end = entity.sections.first().map_or(entity.body.end, |first| first.span.start);
        let start = if is_abridged { entity.title_span.start } else { entity.title_span.end };
        let start = start.max(entity.body.start).min(end);
        let has_criteria = |span: &Span| {
            entity.criteria.iter().any(|criterion| span.contains(&criterion.mark.start))
        };
        let opening = prose(entity.text(start..end));
        if !opening.is_empty() && !has_criteria(&(start..end)) {
            self.sections.push(FormSection {
                name: String::new(),
                text: opening,
                needs_replace: true,
            });
        }
        let review = review::within(&entity.source.text, &entity.body).unwrap_or_default();
        for section in entity.sections.iter().take(MOST_SECTIONS) {
            let name = &section.title;
            let is_same = |other: &String| other.eq_ignore_ascii_case(name);
            let is_repeated = entity.sections.iter().filter(|one| is_same(&one.title)).count() > 1;
            if is_repeated && !self.repeated_sections.iter().any(is_same) {
                self.repeated_sections.push(name.clone());
            }
            let is_left_out = has_criteria(&section.span)
                || matches!(section.role, Some(SectionRole::BlockedBy | SectionRole::Blocks))
                || review.start < section.span.end && section.span.start < review.end
                || is_repeated;
            let text = prose(entity.section_text(section));
            if !is_left_out
                && !name.is_empty()
                && let Some(file) = with_section(Some(section), name, &text)
            {
                let needs_replace = !lines::normalise(&file).contains(&text);
                self.sections.push(FormSection { name: name.clone(), text, needs_replace });
            }
        }
    }

    fn add_state(&mut self, editor: &Editor, entity: &Entity) {
        let schema = &entity.schema;
        for mut field in fields(schema) {
            let name = field.name.as_str();
            let can_be = |value| editor.can(&Intent::SetField { name, value: Some(value) });
            let sample = if field.kind == "date" { "2026-01-31" } else { "1" };
            if can_be(sample) || field.choices.iter().any(|choice| can_be(choice)) {
                let written = entity.attribute(name).map(|attribute| attribute.value.clone());
                field.value = written.unwrap_or_default();
                self.fields.push(field);
            }
        }
        let can_wait = schema.field_for(Relation::BlockedBy).is_some()
            || editor.can(&Intent::AddBlocker { id: entity.own_id() });
        self.offer("blockedBy", entity.kind.is_task() && can_wait);
        let resolution = Intent::Append { role: SectionRole::Resolution, text: "Text" };
        self.offer("resolve", !schema.has_only_marks && editor.can(&resolution));
    }

    fn fill_for_new(&mut self, plan: &Workspace, type_name: Option<&str>) -> Result<()> {
        self.types = creatable_types(plan);
        let name = type_name.or(self.types.first().map(String::as_str)).unwrap_or("work");
        let (format, schema) = plan.type_to_create(name)?;
        format.check_creatable(&schema)?;
        let is_task = schema.like.is_task();
        let is_plan = schema.like == EntityType::Plan;
        self.offer("title", true);
        self.offer("id", schema.like == EntityType::Milestone && schema.prefix.is_none());
        self.offer("body", true);
        self.offer("criteria", is_task && format.lists().is_none());
        self.offer("steps", is_plan);
        self.offer("blockedBy", is_task && !schema.is_checklist);
        if !schema.is_checklist {
            self.fields = fields(&schema);
        }
        Ok(())
    }
}

/// Parts the heading where the title starts. If no end of it is the title, all its words count as that.
fn heading(entity: &Entity) -> Option<FormHeading> {
    let title = entity.title.as_ref()?;
    if entity.is_part_of_file() || !entity.body.contains(&entity.title_span.start) {
        return None;
    }
    let line = entity.text(entity.title_span.clone()).lines().next()?.trim();
    let words = line.trim_start_matches('#').trim_start();
    let later_ends = words.match_indices(' ').map(|(at, _)| words[at..].trim_start());
    let is_title = |end: &&str| heading_text(&format!("# {end}")) == *title;
    let text = [words].into_iter().chain(later_ends).find(is_title).unwrap_or(words);
    Some(FormHeading { prefix: line.strip_suffix(text)?.to_owned(), text: text.to_owned() })
}

/// A rule at the end only sets the text off from the next section, and no edit replaces it.
fn prose(text: &str) -> String {
    let text = lines::normalise(text);
    let text = text.trim();
    text.strip_suffix("---")
        .filter(|rest| rest.is_empty() || rest.ends_with("\n\n"))
        .unwrap_or(text)
        .trim()
        .to_owned()
}

fn can_say(editor: &Editor, content: Content) -> bool {
    editor.can(&Intent::Content(content))
}

/// Where another tool holds the work, no type is offered that would start a plan folder beside it.
fn creatable_types(plan: &Workspace) -> Vec<String> {
    let mut names: Vec<String> = Vec::new();
    let mut has_work = false;
    for is_reserve in [false, true] {
        if is_reserve && has_work {
            break;
        }
        let sources = plan.config().sources().iter();
        for source in sources.filter(|one| (one.standing == Standing::Reserve) == is_reserve) {
            for schema in source.format.types() {
                let is_task = schema.like.is_task();
                let is_creatable = source.format.check_creatable(&schema).is_ok()
                    && (is_task || source.format.lists().is_none())
                    && schema.like != EntityType::Research;
                if is_creatable && !names.contains(&schema.name) {
                    let place = if is_task && !has_work { 0 } else { names.len() };
                    names.insert(place, schema.name.clone());
                    has_work |= is_task;
                }
            }
        }
    }
    names
}

/// The fields that a person sets. Dependencies have inputs of their own.
fn fields(schema: &TypeSchema) -> Vec<FormField> {
    let mut fields = Vec::new();
    for name in schema.settable_fields() {
        let kind = match schema.field(name).map(|field| &field.kind) {
            Some(FieldKind::LastChange | FieldKind::Ids(Relation::BlockedBy)) => continue,
            Some(FieldKind::Id(Relation::Milestone)) => "milestone",
            Some(FieldKind::Ids(Relation::Covers)) => "requirements",
            Some(FieldKind::Id(Relation::Parent)) => "parent",
            Some(FieldKind::Id(_) | FieldKind::Ids(_)) => "ids",
            Some(FieldKind::Date) => "date",
            Some(FieldKind::List | FieldKind::PullRequests) => "list",
            _ => "text",
        };
        let choices = schema.choices(name).unwrap_or_default();
        fields.push(FormField {
            name: name.to_owned(),
            kind: kind.to_owned(),
            choices: choices.into_iter().map(str::to_owned).collect(),
            value: String::new(),
        });
    }
    fields
}
