//! All that is known about one type of entity.

use super::{EntityType, Field, FieldKind, FieldOrigin, Relation, SectionRole, Stage};
use crate::text::words::trimmed;

/// The priorities, with the most urgent first.
pub(crate) const PRIORITIES: &[&str] = &["critical", "high", "medium", "low"];

#[derive(Debug, Clone)]
pub(crate) struct TypeSchema {
    pub name: String,
    pub like: EntityType,
    /// The name of the format that its entities are written in.
    pub format: &'static str,
    /// What its numbered ids start with.
    pub prefix: Option<String>,
    /// How many digits a new id has at least.
    pub digits: usize,
    /// What stands before the title in its heading.
    pub title_label: &'static str,
    /// The first is the default.
    pub statuses: Vec<Status>,
    /// Statuses that files may have and the project has given a meaning, but that no edit can set.
    pub unlisted_statuses: Vec<Status>,
    /// Its fields, apart from the id and the status.
    pub fields: Vec<Field>,
    /// Pairs of our name for a field and the name that its files use, such as `tags` and `labels`.
    pub stored_names: &'static [(&'static str, &'static str)],
    /// The priorities that order its entities, with the most urgent first.
    pub priorities: Vec<String>,
    /// The sections that mean something in it.
    pub sections: &'static [SectionRole],
    /// Whether an edit can change only the marks in its boxes, so that it has no place for a resolution.
    pub has_only_marks: bool,
    /// The sections that it needs once it is under way.
    pub required_sections: &'static [SectionRole],
    /// The references that `context` follows unless it is told otherwise.
    pub context: &'static [Relation],
    /// Whether it is a numbered list of tasks, whose ticks alone give its status. It is then offered
    /// for as long as one is open, and no claim changes it.
    pub is_checklist: bool,
    /// What to do where it names a requirement that is missing and is near no other, if not the usual.
    pub missing_requirement_hint: Option<&'static str>,
    /// Whether such a requirement is only written down once it is built, and so needs no work.
    pub says_what_is_built: bool,
    pub conventions: Conventions,
}

#[derive(Debug, Clone)]
pub(crate) struct Status {
    pub name: String,
    pub stage: Stage,
}

/// How far the manual's rules for writing a file hold for a type.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Conventions {
    /// A status that the type does not have is an error, and means nothing.
    Required,
    /// Other tools write such files too, so an unknown status gets a warning and is read as meant.
    Advised,
    /// Another tool sets the rules. Only references and the format's own checks apply.
    Foreign,
}

impl TypeSchema {
    /// A type that has no field, section or status yet.
    pub(crate) fn new(name: &str, like: EntityType, format: &'static str) -> Self {
        Self {
            name: name.to_owned(),
            like,
            format,
            prefix: None,
            digits: 1,
            title_label: "",
            statuses: Vec::new(),
            unlisted_statuses: Vec::new(),
            fields: Vec::new(),
            stored_names: &[],
            priorities: PRIORITIES.iter().map(|&priority| priority.to_owned()).collect(),
            sections: &[],
            has_only_marks: false,
            required_sections: &[],
            context: &[Relation::Source, Relation::Parent, Relation::BlockedBy],
            is_checklist: false,
            missing_requirement_hint: None,
            says_what_is_built: false,
            conventions: Conventions::Foreign,
        }
    }

    /// The type of a format's requirements, stories included.
    pub(crate) fn requirement(format: &'static str) -> Self {
        Self {
            statuses: vec![Status { name: "stated".to_owned(), stage: Stage::Upcoming }],
            context: &[Relation::Covers],
            ..Self::new("requirement", EntityType::Spec, format)
        }
    }

    pub(crate) fn is_same_as(&self, other: &Self) -> bool {
        self.name == other.name && self.format == other.format
    }

    pub(crate) fn default_status(&self) -> &str {
        self.statuses.first().map_or("", |status| &status.name)
    }

    /// The status that `word` means, whatever its case.
    pub(crate) fn status(&self, word: &str) -> Option<&Status> {
        let word = trimmed(word);
        self.statuses.iter().find(|status| status.name.eq_ignore_ascii_case(word))
    }

    pub(crate) fn first_status_in(&self, stage: Stage) -> Option<&str> {
        self.statuses.iter().find(|status| status.stage == stage).map(|status| &*status.name)
    }

    /// The listed or unlisted status that gives `word` its stage.
    pub(crate) fn meaning_of(&self, word: &str) -> Option<&Status> {
        let unlisted =
            || self.unlisted_statuses.iter().rfind(|status| status.name.eq_ignore_ascii_case(word));
        self.status(word).or_else(unlisted)
    }

    pub(crate) fn stage_of(&self, word: &str) -> Stage {
        match self.meaning_of(word) {
            Some(status) => status.stage,
            None if self.conventions == Conventions::Required => Stage::Upcoming,
            None => Stage::of(word),
        }
    }

    /// Adds a status, or gives one that the type has another stage.
    pub(crate) fn declare_status(&mut self, declared: &Status) {
        let is_same = |status: &&mut Status| status.name.eq_ignore_ascii_case(&declared.name);
        match self.statuses.iter_mut().find(is_same) {
            Some(status) => status.stage = declared.stage,
            None => self.statuses.push(declared.clone()),
        }
    }

    /// The name under which its files have the field that we call `name`.
    pub(crate) fn stored_name<'n>(&self, name: &'n str) -> &'n str {
        self.stored_names.iter().find(|(ours, _)| *ours == name).map_or(name, |(_, stored)| stored)
    }

    pub(crate) fn field(&self, name: &str) -> Option<&Field> {
        let name = self.stored_name(name);
        self.fields.iter().find(|field| field.name == name)
    }

    pub(crate) fn is_list(&self, name: &str) -> bool {
        self.field(name).is_some_and(Field::is_list)
    }

    /// The field that holds its references of this kind, unless they stand in its prose.
    pub(crate) fn field_for(&self, relation: Relation) -> Option<&Field> {
        self.fields.iter().find(|field| field.relation() == Some(relation))
    }

    /// The field that holds when an entity was last changed.
    pub(crate) fn last_change(&self) -> Option<&Field> {
        self.fields.iter().find(|field| field.kind == FieldKind::LastChange)
    }

    /// The names of the fields that an edit may add.
    pub(crate) fn settable_fields(&self) -> impl Iterator<Item = &str> {
        let offered = self.fields.iter().filter(|field| field.origin != FieldOrigin::Tolerated);
        ["status"].into_iter().chain(offered.map(|field| field.name.as_str()))
    }

    /// The values that a field may have, if there is a fixed list.
    pub(crate) fn choices(&self, name: &str) -> Option<Vec<&str>> {
        if name == "status" {
            return Some(self.statuses.iter().map(|status| status.name.as_str()).collect());
        }
        match &self.field(name)?.kind {
            FieldKind::Choice(choices) => Some(choices.iter().map(String::as_str).collect()),
            _ => None,
        }
    }

    /// The listed value that `value` means, whatever its case and surrounding space.
    pub(crate) fn choice(&self, name: &str, value: &str) -> Option<&str> {
        if name == "status" {
            return Some(&self.status(value)?.name);
        }
        let FieldKind::Choice(choices) = &self.field(name)?.kind else { return None };
        let value = trimmed(value);
        choices.iter().map(String::as_str).find(|choice| choice.eq_ignore_ascii_case(value))
    }

    /// What a heading with this title means.
    pub(crate) fn section_role(&self, title: &str) -> Option<SectionRole> {
        self.sections.iter().copied().find(|role| role.is_called(title))
    }

    /// The id that has this number, unless its ids are names.
    pub(crate) fn numbered_id(&self, number: u64) -> Option<String> {
        Some(format!("{}-{number:0digits$}", self.prefix.as_ref()?, digits = self.digits))
    }
}
