//! An entity: what was read, and where each part stands in its file.

use std::collections::{BTreeMap, HashSet};
use std::sync::Arc;

use super::{
    Attribute, Criterion, Excerpt, FileLink, FormatData, PlannedFile, Reference, Section, Step,
};
use crate::schema::{Conventions, EntityType, Relation, SectionRole, Stage, TypeSchema, id, value};
use crate::syntax::review;
use crate::text::words::{count, trimmed};
use crate::text::{Source, Span, covers, lines};

#[derive(Debug, Clone)]
pub(crate) struct Entity {
    /// The file that declares it, which may hold other entities too.
    pub source: Arc<Source>,
    pub schema: Arc<TypeSchema>,
    /// The built-in type that its own is like.
    pub kind: EntityType,
    pub id: String,
    /// How many bytes at the start of `id` only tell it from an entity of another source.
    pub qualifier_bytes: usize,
    /// Other names that lead to it, such as a bare number. Case and leading zeros mean nothing in them.
    pub aliases: Vec<String>,
    pub title: Option<String>,
    /// The heading or the field that gives the title.
    pub title_span: Span,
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
    /// The code fences and comments of its file, and any review, in order.
    pub hidden: Vec<Span>,
    /// Each stretch of its body from a line that opens a section's text to one that closes it, in order.
    pub enclosures: Vec<Span>,
    /// The parts that earlier releases passed over, in order. A plan that passed `validate` must
    /// still pass, so what would be an error is only a warning there.
    pub lenient: Vec<Span>,
    /// The status that its format derives for it, where the file gives none.
    pub derived_status: Option<&'static str>,
    /// The stage that its place gives it whatever its status, as an archive folder does.
    pub fixed_stage: Option<Stage>,
    /// Whether it is put away, as in an archive. What is wrong with it is then only remarked.
    pub is_shelved: bool,
    /// Its place in an order that people set by hand. A lower one goes first.
    pub order: Option<i64>,
    /// The open item whose turn comes before its own, where its format implies an order. That holds
    /// it back from `next`, but refuses no claim or edit and gives no finding.
    pub comes_after: Option<String>,
    /// Whether it need not be done. It can be claimed, but is not offered and holds no progress back.
    pub is_optional: bool,
    /// The further files that it is written in.
    pub attachments: Vec<Excerpt>,
    pub format_data: Option<FormatData>,
}

impl Entity {
    /// An entity of which nothing but its place has been read yet.
    pub(crate) fn new(
        source: &Arc<Source>,
        schema: &Arc<TypeSchema>,
        id: String,
        head: Span,
        body: Span,
    ) -> Self {
        Self {
            source: source.clone(),
            schema: schema.clone(),
            kind: schema.like,
            id,
            qualifier_bytes: 0,
            aliases: Vec::new(),
            title: None,
            title_span: head.clone(),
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
            enclosures: Vec::new(),
            lenient: Vec::new(),
            derived_status: None,
            fixed_stage: None,
            is_shelved: false,
            order: None,
            comes_after: None,
            is_optional: false,
            attachments: Vec::new(),
            format_data: None,
        }
    }

    /// A requirement that `owner` holds, which is the id of a spec or of another requirement.
    ///
    /// It is read and referred to like an entity, but no list has it and no edit changes it.
    pub(crate) fn requirement(
        source: &Arc<Source>,
        schema: &Arc<TypeSchema>,
        id: String,
        owner: &str,
        head: Span,
        body: Span,
    ) -> Self {
        let references = vec![Reference::new(Relation::PartOf, owner, source, head.clone())];
        Self { references, ..Self::new(source, schema, id, head, body) }
    }

    /// The id of the spec or the story that holds it, if it is a requirement.
    pub(crate) fn owner(&self) -> Option<&str> {
        let first = self.references.first().filter(|first| first.relation == Relation::PartOf)?;
        Some(&first.target)
    }

    /// Its id as its own source writes it.
    pub(crate) fn own_id(&self) -> &str {
        self.id.get(self.qualifier_bytes..).unwrap_or(&self.id)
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

    /// Whether it is one of the things that a file lists, as a task or a requirement may be.
    pub(crate) fn is_part_of_file(&self) -> bool {
        if self.schema.conventions != Conventions::Foreign {
            return false;
        }
        let is_listed_task =
            self.kind.is_task() && self.parent().is_some() && self.body.start == self.head.start;
        self.owner().is_some() || is_listed_task
    }

    /// The line that it starts on, if it is only a part of its file.
    pub(crate) fn line_in_file(&self) -> Option<usize> {
        self.is_part_of_file().then(|| self.source.position(self.head.start).line)
    }

    /// Its file, with its line if it is only a part of that.
    pub(crate) fn place(&self) -> String {
        let line = self.line_in_file().map(|line| format!(":{line}")).unwrap_or_default();
        format!("{}{line}", self.path())
    }

    /// What its id starts with, if that is a numbered one.
    pub(crate) fn id_prefix(&self) -> Option<&str> {
        self.schema.prefix.as_ref()?;
        Some(id::split(self.own_id())?.0)
    }

    /// Whether its title comes from a field, and not from a heading.
    pub(crate) fn has_title_field(&self) -> bool {
        self.attribute("title").is_some_and(|field| field.span == self.title_span)
    }

    /// Its title, or else its id.
    pub(crate) fn label(&self) -> &str {
        self.title.as_deref().unwrap_or(&self.id)
    }

    /// An attribute, by its name in the file or by our name for it.
    pub(crate) fn attribute(&self, name: &str) -> Option<&Attribute> {
        let name = self.schema.stored_name(name);
        self.attributes.iter().find(|attribute| attribute.name == name)
    }

    /// An attribute's value. An empty one counts as absent.
    pub(crate) fn get(&self, name: &str) -> Option<&str> {
        self.attribute(name)
            .map(|attribute| trimmed(&attribute.value))
            .filter(|value| !value.is_empty())
    }

    /// The entries of a comma-separated attribute.
    pub(crate) fn entries(&self, name: &str) -> impl Iterator<Item = &str> {
        value::entries(self.get(name).unwrap_or_default())
    }

    pub(crate) fn attribute_map(&self) -> BTreeMap<String, String> {
        // Reversed, so that the first of a repeated attribute wins here as it does in `get`.
        let mut map = BTreeMap::new();
        map.extend(self.attributes.iter().rev().map(|a| (a.name.clone(), a.value.clone())));
        map
    }

    /// Where to point when the trouble is with this attribute, or with its absence.
    pub(crate) fn span_of(&self, name: &str) -> Span {
        self.attribute(name).map_or(self.head.clone(), |attribute| attribute.span.clone())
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

    pub(crate) fn sections_of(
        &self,
        role: SectionRole,
    ) -> impl DoubleEndedIterator<Item = &Section> {
        self.sections.iter().filter(move |section| section.role == Some(role))
    }

    /// What a section says, without its heading or a pair of marker lines around all of it.
    pub(crate) fn section_text(&self, section: &Section) -> &str {
        let text = &self.source.text;
        let content = lines::trim(text, section.content());
        if self
            .enclosures
            .binary_search_by_key(&(content.start, content.end), |e| (e.start, e.end))
            .is_err()
        {
            return self.text(content);
        }
        self.text(lines::end(text, content.start)..lines::start(text, content.end)).trim()
    }

    pub(crate) fn has_section(&self, role: SectionRole) -> bool {
        self.sections_of(role).next().is_some()
    }

    pub(crate) fn section_at(&self, at: usize) -> Option<&Section> {
        let index = self.sections.partition_point(|section| section.span.end <= at);
        self.sections.get(index).filter(|section| section.span.start <= at)
    }

    /// Where the review team's text stands in its file, if it has been reviewed.
    pub(crate) fn review(&self) -> Option<Span> {
        let mut sections = self.sections.iter().filter(|section| section.title == review::TITLE);
        sections.find_map(|section| review::under(&self.source.text, &section.heading))
    }

    pub(crate) fn is_hidden(&self, at: usize) -> bool {
        covers(&self.hidden, at)
    }

    pub(crate) fn is_lenient(&self, at: usize) -> bool {
        covers(&self.lenient, at)
    }

    /// The value of the last line of its resolution that starts with `label`, such as `Completed:`.
    ///
    /// Failing that, a line such as `- **PR:** a/b#9` counts, if its value has a digit.
    pub(crate) fn resolution_field(&self, label: &str) -> Option<Span> {
        let text = &self.source.text;
        let name = label.trim_end_matches(':');
        let last_in = |content: Span| {
            let mut plain = None;
            let mut marked = None;
            let initials =
                memchr::memchr_iter(*name.as_bytes().first()?, text[content.clone()].as_bytes());
            for at in initials.map(|at| content.start + at) {
                let Some(rest) = text[at..content.end].strip_prefix(name) else { continue };
                let Some(rest) = rest.trim_start_matches('*').strip_prefix(':') else { continue };
                let before = text[..at].trim_end_matches(['-', '*', '+', ' ']);
                if !before.ends_with(lines::BREAK) || self.is_hidden(at) {
                    continue;
                }
                let start = content.end - rest.trim_start_matches('*').len();
                let value = lines::trim(text, start..lines::end(text, at).min(content.end));
                if before.len() == at {
                    plain = Some(value);
                } else if text[value.clone()].contains(|c: char| c.is_ascii_digit()) {
                    marked = Some(value);
                }
            }
            plain.or(marked)
        };
        let mut sections = self.sections_of(SectionRole::Resolution).rev();
        sections.find_map(|section| last_in(section.content())).filter(|value| !value.is_empty())
    }

    /// Its pull requests, separated by commas: from `pr`, or else from its resolution's `PR:` line.
    pub(crate) fn pull_requests(&self) -> Option<String> {
        if let Some(list) = self.get("pr") {
            return Some(list.to_owned());
        }
        // An entry without a number, such as "none", names no pull request.
        let numbered: Vec<_> = value::entries(self.text(self.resolution_field("PR:")?))
            .filter(|entry| entry.contains(|c: char| c.is_ascii_digit()))
            .map(|entry| entry.trim_matches(['`', '*', '.']))
            .collect();
        (!numbered.is_empty()).then(|| numbered.join(", "))
    }

    /// The distinct targets of the references in its prose, in order.
    pub(crate) fn refs(&self) -> Vec<String> {
        let mut seen = HashSet::new();
        let first_mentions = self.prose_references().filter(|r| seen.insert(&r.target));
        first_mentions.map(|reference| reference.target.clone()).collect()
    }

    pub(crate) fn prose_references(&self) -> impl Iterator<Item = &Reference> {
        let is_in_prose =
            |r: &&Reference| r.relation.fits_prose() && r.span.start >= self.body.start;
        self.references.iter().filter(is_in_prose)
    }

    /// The ids that it names with this relation.
    pub(crate) fn targets(&self, relation: Relation) -> impl Iterator<Item = &str> {
        let references = self.references.iter().filter(move |r| r.relation == relation);
        references.map(|reference| reference.target.as_str())
    }

    pub(crate) fn parent(&self) -> Option<&str> {
        self.targets(Relation::Parent).next()
    }

    /// The id of its milestone. A type without such a field may still have the attribute.
    pub(crate) fn milestone(&self) -> Option<&str> {
        self.targets(Relation::Milestone).next().or_else(|| self.get("milestone"))
    }

    /// The value of a field that holds one, or each entry of a list.
    pub(crate) fn values(&self, name: &str) -> Vec<&str> {
        if self.schema.is_list(name) {
            self.entries(name).collect()
        } else {
            Vec::from_iter(self.get(name))
        }
    }

    /// The distinct dependencies that it declares itself, in order.
    pub(crate) fn dependencies(&self) -> impl Iterator<Item = &Reference> {
        let mut seen = HashSet::new();
        let declared = self.references.iter().filter(|r| r.relation.is_dependency());
        declared.filter(move |r| seen.insert((r.relation, &r.target)))
    }
}
