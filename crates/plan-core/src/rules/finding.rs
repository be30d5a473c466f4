//! What a check reports.

use std::sync::Arc;

use crate::model::Entity;
use crate::text::{Source, Span};

#[derive(Debug, Clone)]
pub(crate) struct Finding {
    pub source: Arc<Source>,
    pub span: Span,
    /// The id of the entity at fault, if the file gave one.
    pub entity: Option<String>,
    pub target: Option<String>,
    pub message: String,
    pub hint: String,
    /// Whether it rests on a part that earlier releases passed over, and so is no error by default.
    pub is_lenient: bool,
}

impl Finding {
    /// `says` continues a sentence that starts with the entity's id.
    pub(crate) fn new(entity: &Entity, span: Span, says: &str, hint: impl Into<String>) -> Self {
        Self {
            source: entity.source.clone(),
            is_lenient: entity.is_lenient(span.start),
            span,
            entity: Some(entity.id.clone()),
            target: None,
            message: format!("{} {says}", entity.id),
            hint: hint.into(),
        }
    }

    /// The same, pointing at an attribute, or at the opening of the entity if it has no such attribute.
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
