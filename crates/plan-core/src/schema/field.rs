//! The fields that a type has. A file writes them as attributes, or as keys of its front matter.

use super::value::{entries, is_pull_request, is_version};
use crate::text::date::{is_date, is_moment};
use crate::text::words::suggest;

#[derive(Debug, Clone)]
pub(crate) struct Field {
    /// Its name in the file.
    pub name: String,
    pub kind: FieldKind,
    pub origin: FieldOrigin,
    /// What `create` gives it unless it is told otherwise.
    pub initial: Initial,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) enum FieldKind {
    Text,
    /// A day, which a time may follow.
    Date,
    /// When the entity was last changed. Every edit sets it, and a merge keeps the later one.
    LastChange,
    Number,
    Choice(Vec<String>),
    /// Texts separated by commas.
    List,
    /// A list of entries such as `org/repo#12`.
    PullRequests,
    /// A release such as `v1.2.0`.
    Version,
    /// The id of one entity.
    Id(Relation),
    /// A list of ids.
    Ids(Relation),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum FieldOrigin {
    /// The type comes with it.
    BuiltIn,
    /// It is understood where a file has it, but no edit adds it.
    Tolerated,
    /// `plan.toml` declares it.
    Declared,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Initial {
    Absent,
    Value(&'static str),
    Today,
}

/// What a reference says about its target.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Relation {
    Mention,
    BlockedBy,
    Blocks,
    Source,
    Supersedes,
    SupersededBy,
    /// It changes a part of the target, which stays in force.
    Amends,
    AmendedBy,
    Milestone,
    Research,
    Parent,
    /// A field that the project has declared to hold ids names it.
    Related,
    /// Research names a task that it serves, or an entity among its sources.
    Cites,
    /// The target is a requirement that it meets or changes.
    Covers,
    /// It is a requirement, and the target is the spec or the story that holds it.
    PartOf,
}

impl Relation {
    /// Whether prose can say it.
    pub(crate) fn fits_prose(self) -> bool {
        matches!(self, Self::Mention | Self::BlockedBy | Self::Blocks | Self::SupersededBy)
    }

    /// The name of the rule that reports such a reference when it leads nowhere.
    pub(crate) const fn rule_name(self) -> &'static str {
        match self {
            Self::Mention | Self::BlockedBy | Self::Blocks | Self::Related => "broken-ref",
            Self::Covers | Self::PartOf => "broken-ref",
            Self::SupersededBy | Self::Amends | Self::AmendedBy => "broken-ref",
            Self::Source => "broken-source",
            Self::Research => "broken-research",
            Self::Cites => "broken-citation",
            Self::Supersedes => "broken-supersedes",
            Self::Milestone => "unknown-milestone",
            Self::Parent => "broken-parent",
        }
    }

    /// Whether its edge leads from the target to the entity that holds the reference.
    pub(crate) fn is_reversed(self) -> bool {
        matches!(self, Self::Blocks | Self::PartOf | Self::SupersededBy | Self::AmendedBy)
    }

    pub(crate) fn is_dependency(self) -> bool {
        matches!(self, Self::BlockedBy | Self::Blocks)
    }
}

impl Field {
    pub(crate) fn new(name: &str, kind: FieldKind) -> Self {
        Self { name: name.to_owned(), kind, origin: FieldOrigin::BuiltIn, initial: Initial::Absent }
    }

    pub(crate) fn choice(name: &str, choices: &[&str]) -> Self {
        Self::new(
            name,
            FieldKind::Choice(choices.iter().map(|&choice| choice.to_owned()).collect()),
        )
    }

    pub(crate) fn initially(self, initial: Initial) -> Self {
        Self { initial, ..self }
    }

    pub(crate) fn is_list(&self) -> bool {
        matches!(self.kind, FieldKind::List | FieldKind::PullRequests | FieldKind::Ids(_))
    }

    /// What the ids in it say about their targets, if it holds ids.
    pub(crate) fn relation(&self) -> Option<Relation> {
        match self.kind {
            FieldKind::Id(relation) | FieldKind::Ids(relation) => Some(relation),
            _ => None,
        }
    }

    /// The part of `value` that does not fit the field's kind, and how to mend it.
    pub(crate) fn objection<'v>(&self, value: &'v str) -> Option<(&'v str, String)> {
        let hint = match &self.kind {
            FieldKind::Date if !is_date(value) && !is_moment(value) => "write it as YYYY-MM-DD",
            FieldKind::Number if !value.parse().is_ok_and(f64::is_finite) => {
                "write a number, such as 3 or 0.5"
            }
            FieldKind::Version if !is_version(value) => "write it as v1.2.3",
            FieldKind::PullRequests => {
                let entry = entries(value).find(|entry| !is_pull_request(entry))?;
                return Some((entry, "write it as org/repo#12".to_owned()));
            }
            FieldKind::Choice(choices)
                if !choices.iter().any(|choice| choice.eq_ignore_ascii_case(value.trim())) =>
            {
                let choices: Vec<_> = choices.iter().map(String::as_str).collect();
                return Some((value, suggest(value, &choices)));
            }
            _ => return None,
        };
        Some((value, hint.to_owned()))
    }
}
