//! What a check reports.

use std::sync::Arc;

use schemars::JsonSchema;
use serde::Serialize;

use super::{Entity, Reference};
use crate::text::{Source, Span};

/// How much a problem matters. Only an error fails `validate`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Severity {
    /// The plan cannot be trusted here.
    Error,
    /// Probably a mistake.
    Warning,
    /// Worth knowing.
    Info,
}

impl Severity {
    /// The name used in `plan.toml` and JSON.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Error => "error",
            Self::Warning => "warning",
            Self::Info => "info",
        }
    }
}

/// One thing that a rule has found. Make one with [`Node::finding`](crate::graph::Node::finding) or
/// [`Edge::finding`](crate::graph::Edge::finding), which give it its place.
#[derive(Debug, Clone)]
pub struct Finding {
    pub(crate) source: Arc<Source>,
    pub(crate) span: Span,
    /// The id of the entity at fault, if the file gave one.
    pub(crate) entity: Option<String>,
    pub(crate) target: Option<String>,
    pub(crate) message: String,
    pub(crate) hint: String,
    /// Whether it rests on a part that earlier releases passed over, and so is no error by default.
    pub(crate) is_lenient: bool,
    /// Whether it is about an entity that is put away, and so is only a remark.
    pub(crate) is_shelved: bool,
}

impl Finding {
    /// Says what to do about it.
    #[must_use]
    pub fn with_hint(self, hint: impl Into<String>) -> Self {
        Self { hint: hint.into(), ..self }
    }

    /// `says` continues a sentence that starts with the entity's id.
    pub(crate) fn new(entity: &Entity, span: Span, says: &str, hint: impl Into<String>) -> Self {
        Self {
            source: entity.source.clone(),
            is_lenient: entity.is_lenient(span.start),
            is_shelved: entity.is_shelved,
            span,
            entity: Some(entity.id.clone()),
            target: None,
            message: format!("{} {says}", entity.id),
            hint: hint.into(),
        }
    }

    /// A finding about a whole file or folder, which has no message yet.
    pub(crate) fn about_file(source: Arc<Source>) -> Self {
        Self {
            source,
            span: 0..0,
            entity: None,
            target: None,
            message: String::new(),
            hint: String::new(),
            is_lenient: false,
            is_shelved: false,
        }
    }

    /// A finding that points at one of the entity's references, and has that one's target.
    pub(crate) fn at_reference(
        entity: &Entity,
        reference: &Reference,
        says: &str,
        hint: impl Into<String>,
    ) -> Self {
        let finding = Self::new(entity, reference.span.clone(), says, hint);
        Self { source: reference.source.clone(), ..finding.target(&reference.target) }
    }

    /// A finding that points at an attribute, or at the opening of the entity if it has no such attribute.
    pub(crate) fn at(
        entity: &Entity,
        attribute: &str,
        says: &str,
        hint: impl Into<String>,
    ) -> Self {
        Self::new(entity, entity.span_of(attribute), says, hint)
    }

    pub(crate) fn target(self, target: &str) -> Self {
        Self { target: Some(target.to_owned()), ..self }
    }
}
