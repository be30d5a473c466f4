//! The parts of an entity, as answers give them.

use schemars::JsonSchema;
use serde::Serialize;

use crate::model::{self, Badge};
use crate::schema::SectionRole;
use crate::syntax::Outline;
use crate::text::lines;

/// A file, or part of one, that belongs to an entity or explains it.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Excerpt {
    /// What it is, such as "Design".
    pub title: String,
    /// Its file, from the project root.
    pub path: String,
    /// The line that it starts on.
    pub line: usize,
    /// Its source text. It is empty where the file is only pointed to.
    pub body: String,
}

/// A task item.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Criterion {
    /// Its Markdown source, with wrapped lines joined by one space.
    pub text: String,
    /// Whether it is ticked.
    pub checked: bool,
    /// The heading of the section that it is in.
    pub section: Option<String>,
    /// Its line in the file.
    pub line: usize,
}

/// A step of a plan. Its texts are Markdown, with wrapped lines joined by one space.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Step {
    /// Its place in the whole plan, from 1, which `update` takes as `step`.
    pub number: usize,
    /// What to do.
    pub text: String,
    /// The headings that it stands under, such as its phase and its task, with the outermost first.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub groups: Vec<String>,
    /// Its own status, where the plan has one for each step: pending, in_progress, completed or cancelled.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub status: Option<String>,
    /// Why.
    pub why: Option<String>,
    /// How to tell that it worked.
    pub verify: Option<String>,
    /// Whether it is ticked.
    pub done: bool,
    /// Its line in the file.
    pub line: usize,
}

/// A file that a plan touches.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct PlannedFile {
    /// From the project root, as the plan gives it.
    pub path: String,
    /// What happens to it.
    pub badge: Option<Badge>,
    /// What for, as Markdown.
    pub note: Option<String>,
}

impl Excerpt {
    pub(crate) fn of(excerpt: &model::Excerpt) -> Self {
        Self {
            title: excerpt.title.clone(),
            path: excerpt.source.path.clone(),
            line: excerpt.source.position(excerpt.span.start).line,
            body: excerpt.text().to_owned(),
        }
    }
}

impl Criterion {
    pub(crate) fn all(entity: &model::Entity) -> Vec<Self> {
        let view = |criterion: &model::Criterion| Self {
            text: criterion.text.clone(),
            checked: criterion.checked,
            section: entity.section_at(criterion.mark.start).map(|section| section.title.clone()),
            line: criterion.source.position(criterion.mark.start).line,
        };
        entity.criteria.iter().map(view).collect()
    }
}

impl Step {
    pub(super) fn all(entity: &model::Entity) -> Vec<Self> {
        let view = |(step, number): (&model::Step, usize)| Self {
            number,
            text: step.text(),
            groups: step.groups.clone(),
            status: step.status().map(str::to_owned),
            why: step.why.clone().map(|span| entity.item_part(span)),
            verify: step.verify.clone().map(|span| entity.item_part(span)),
            done: step.done,
            line: step.source.position(step.span.start).line,
        };
        entity.steps.iter().zip(1..).map(view).collect()
    }
}

pub(super) fn checks(entity: &model::Entity) -> Vec<String> {
    let mut checks = Vec::new();
    for section in entity.sections_of(SectionRole::Verification) {
        let text = entity.section_text(section);
        let mut end = 0;
        for item in Outline::of(text).items {
            if item.span.start >= end {
                end = item.span.end;
                let content = lines::trim(text, item.lead.start..end);
                checks.push(lines::unwrap(&lines::dedent(text, content)));
            }
        }
        if end == 0 && !text.is_empty() {
            checks.push(text.to_owned());
        }
    }
    checks
}

impl PlannedFile {
    pub(super) fn all(entity: &model::Entity) -> Vec<Self> {
        let view = |file: &model::PlannedFile| Self {
            path: file.path.clone(),
            badge: file.badge,
            note: Some(entity.item_part(file.note.clone())).filter(|note| !note.is_empty()),
        };
        entity
            .files
            .iter()
            .filter(|file| !file.is_group || file.badge.is_some())
            .map(view)
            .collect()
    }
}
