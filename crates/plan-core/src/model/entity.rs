//! An entity: what was read, and where each part stands in its file.

use std::collections::{BTreeMap, HashSet};
use std::sync::Arc;

use super::vocabulary::{self, ACHIEVED, RETIRED};
use super::{EntityType, FileLink, Known, PlannedFile, Section, Step};
use crate::format::Format;
use crate::sort;
use crate::text::words::count;
use crate::text::{Source, Span, covers, lines};

#[derive(Debug, Clone)]
pub(crate) struct Entity {
    pub source: Arc<Source>,
    /// Only edits look at this; they ask it how to write.
    pub format: &'static dyn Format,
    pub kind: EntityType,
    pub id: String,
    pub title: Option<String>,
    pub attributes: Vec<Attribute>,
    /// What declares the entity, such as its opening tag.
    pub head: Span,
    /// Its prose.
    pub body: Span,
    pub sections: Vec<Section>,
    pub criteria: Vec<Criterion>,
    pub references: Vec<Reference>,
    /// The graph adds those that lead to an entity to `references`.
    pub links: Vec<FileLink>,
    pub steps: Vec<Step>,
    pub files: Vec<PlannedFile>,
    /// The code fences and comments of its file, in order.
    pub hidden: Vec<Span>,
    /// The parts that earlier releases passed over, in order. A plan that passed `validate` must
    /// still pass, so what would be an error is only a warning there.
    pub lenient: Vec<Span>,
}

#[derive(Debug, Clone)]
pub(crate) struct Attribute {
    pub name: String,
    /// As meant: `Ready` reads as `ready`.
    pub value: String,
    pub span: Span,
    /// Inside any quotes.
    pub value_span: Span,
}

#[derive(Debug, Clone)]
pub(crate) struct Criterion {
    /// The Markdown source, with wrapped lines joined by one space.
    pub text: String,
    pub checked: bool,
    /// What stands between the brackets, or where a box would go.
    pub mark: Span,
    /// A plan's criterion may be a plain bullet.
    pub boxed: bool,
}

#[derive(Debug, Clone)]
pub(crate) struct Reference {
    pub relation: Relation,
    pub target: String,
    /// The whole tag or link, or the id within an attribute.
    pub span: Span,
}

/// What a reference says about its target.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Relation {
    Mention,
    BlockedBy,
    Blocks,
    Source,
    Supersedes,
    Milestone,
    Research,
    /// Research names a task that it serves, or an entity among its sources.
    Cites,
}

impl Relation {
    /// Whether it is written in the prose and not in an attribute.
    pub(crate) fn is_in_body(self) -> bool {
        matches!(self, Self::Mention | Self::BlockedBy | Self::Blocks)
    }

    pub(crate) fn is_dependency(self) -> bool {
        matches!(self, Self::BlockedBy | Self::Blocks)
    }
}

impl Entity {
    /// An entity of which nothing but its place has been read yet.
    pub(crate) fn new(
        source: &Arc<Source>,
        format: &'static dyn Format,
        kind: EntityType,
        id: String,
        head: Span,
        body: Span,
    ) -> Self {
        Self {
            source: source.clone(),
            format,
            kind,
            id,
            title: None,
            attributes: Vec::new(),
            head,
            body,
            sections: Vec::new(),
            criteria: Vec::new(),
            references: Vec::new(),
            links: Vec::new(),
            steps: Vec::new(),
            files: Vec::new(),
            hidden: Vec::new(),
            lenient: Vec::new(),
        }
    }

    pub(crate) fn path(&self) -> &str {
        &self.source.path
    }

    pub(crate) fn text(&self, span: Span) -> &str {
        &self.source.text[span]
    }

    pub(crate) fn body_text(&self) -> &str {
        self.text(self.body.clone()).trim()
    }

    /// Its title, or else its id.
    pub(crate) fn label(&self) -> &str {
        self.title.as_deref().unwrap_or(&self.id)
    }

    pub(crate) fn attribute(&self, name: &str) -> Option<&Attribute> {
        self.attributes.iter().find(|attribute| attribute.name == name)
    }

    /// An attribute's value. An empty one counts as absent.
    pub(crate) fn get(&self, name: &str) -> Option<&str> {
        self.attribute(name)
            .map(|attribute| attribute.value.trim())
            .filter(|value| !value.is_empty())
    }

    /// The entries of a comma-separated attribute.
    pub(crate) fn entries(&self, name: &str) -> impl Iterator<Item = &str> {
        vocabulary::entries(self.get(name).unwrap_or_default())
    }

    pub(crate) fn attribute_map(&self) -> BTreeMap<String, String> {
        // Reversed, so that the first of a repeated attribute wins here as it does in `get`.
        sort::map(self.attributes.iter().rev().map(|a| (a.name.clone(), a.value.clone())))
    }

    /// Where to point when the trouble is with this attribute, or with its absence.
    pub(crate) fn span_of(&self, name: &str) -> Span {
        self.attribute(name).map_or(self.head.clone(), |attribute| attribute.span.clone())
    }

    pub(crate) fn status(&self) -> &str {
        self.get("status").unwrap_or(self.kind.statuses()[0])
    }

    pub(crate) fn is_achieved(&self) -> bool {
        ACHIEVED.contains(&self.status())
    }

    pub(crate) fn is_retired(&self) -> bool {
        RETIRED.contains(&self.status())
    }

    /// Work or a bug that still has to be done.
    pub(crate) fn is_open_task(&self) -> bool {
        self.kind.is_task() && !self.is_achieved() && !self.is_retired()
    }

    pub(crate) fn open_criteria(&self) -> usize {
        self.criteria.iter().filter(|criterion| !criterion.checked).count()
    }

    /// "1 open step and 2 open criteria", or `None` if all are ticked.
    pub(crate) fn still_open(&self) -> Option<String> {
        let steps = self.steps.iter().filter(|step| !step.done).count();
        let counts = [
            (steps, "open step", "open steps"),
            (self.open_criteria(), "open criterion", "open criteria"),
        ];
        let open: Vec<_> = counts
            .iter()
            .filter(|(n, ..)| *n > 0)
            .map(|(n, one, many)| count(*n, one, many))
            .collect();
        (!open.is_empty()).then(|| open.join(" and "))
    }

    /// A part of a list item as Markdown that stands alone: on one line, unless it has blocks.
    pub(crate) fn item_part(&self, span: Span) -> String {
        lines::unwrap(&lines::dedent(&self.source.text, span))
    }

    pub(crate) fn sections_of(&self, known: Known) -> impl DoubleEndedIterator<Item = &Section> {
        self.sections.iter().filter(move |section| section.known == Some(known))
    }

    pub(crate) fn has_section(&self, known: Known) -> bool {
        self.sections_of(known).next().is_some()
    }

    pub(crate) fn section_at(&self, at: usize) -> Option<&Section> {
        let index = self.sections.partition_point(|section| section.span.end <= at);
        self.sections.get(index).filter(|section| section.span.start <= at)
    }

    pub(crate) fn is_hidden(&self, at: usize) -> bool {
        covers(&self.hidden, at)
    }

    pub(crate) fn is_lenient(&self, at: usize) -> bool {
        covers(&self.lenient, at)
    }

    /// The value of the last line of its resolution that starts with `label`, such as `Completed:`.
    pub(crate) fn resolution_field(&self, label: &str) -> Option<Span> {
        let text = &self.source.text;
        let last_in = |content: Span| {
            let found = memchr::memmem::find_iter(text[content.clone()].as_bytes(), label);
            let starts = found.map(|at| content.start + at);
            let at = starts
                .filter(|&at| text[..at].ends_with(lines::BREAK) && !self.is_hidden(at))
                .last()?;
            Some(lines::trim(text, at + label.len()..lines::end(text, at).min(content.end)))
        };
        let mut sections = self.sections_of(Known::Resolution).rev();
        sections.find_map(|section| last_in(section.content())).filter(|value| !value.is_empty())
    }

    /// Its pull requests, separated by commas: from `pr`, or else from its resolution's `PR:` line.
    pub(crate) fn pull_requests(&self) -> Option<&str> {
        self.get("pr").or_else(|| Some(self.text(self.resolution_field("PR:")?)))
    }

    /// The distinct targets of the references in its prose, in order.
    pub(crate) fn refs(&self) -> Vec<String> {
        let mut seen = HashSet::new();
        let in_body = self.references.iter().filter(|r| r.relation.is_in_body());
        in_body.filter(|r| seen.insert(&r.target)).map(|r| r.target.clone()).collect()
    }

    /// The distinct dependencies that it declares itself, in order.
    pub(crate) fn dependencies(&self) -> impl Iterator<Item = &Reference> {
        let mut seen = HashSet::new();
        let declared = self.references.iter().filter(|r| r.relation.is_dependency());
        declared.filter(move |r| seen.insert((r.relation, &r.target)))
    }
}
