//! The vocabulary as data: types with their statuses, fields and sections.
//!
//! Seven types are built in, `plan.toml` adds to them, and a format may bring its own. Code above
//! this layer asks for a stage or a field, and does not name a status.

mod builtin;
mod condition;
mod declared;
mod entity_type;
mod field;
pub(crate) mod id;
pub(crate) mod pull_request;
mod section;
mod stage;
#[cfg(test)]
mod tests;
mod type_schema;
pub(crate) mod value;

use std::sync::{Arc, LazyLock};

pub(crate) use builtin::{COMPLEXITIES, SEVERITIES};
pub(crate) use condition::Condition;
pub(crate) use declared::{Declaration, Table, wrong_at};
pub use entity_type::EntityType;
pub(crate) use field::{Field, FieldKind, FieldOrigin, Initial, Relation};
pub(crate) use section::SectionRole;
pub use stage::Stage;
pub(crate) use type_schema::{Conventions, PRIORITIES, Status, TypeSchema};

/// The built-in types, and those that the project has declared.
#[derive(Debug)]
pub(crate) struct Schema {
    /// The built-in ones come first, in the order of [`EntityType::ALL`].
    types: Vec<Arc<TypeSchema>>,
    /// Each status that `plan.toml` declares, with the name of its type.
    declared_statuses: Vec<(String, Status)>,
}

impl Schema {
    /// The vocabulary of a project that declares nothing.
    pub(crate) fn built_in() -> &'static Arc<Self> {
        static BUILT_IN: LazyLock<Arc<Schema>> = LazyLock::new(|| {
            let types = EntityType::ALL.iter().map(|&kind| Arc::new(builtin::of(kind))).collect();
            Arc::new(Schema { types, declared_statuses: Vec::new() })
        });
        &BUILT_IN
    }

    pub(crate) fn types(&self) -> &[Arc<TypeSchema>] {
        &self.types
    }

    /// A built-in type, with what the project has added to it.
    pub(crate) fn of(&self, kind: EntityType) -> &Arc<TypeSchema> {
        &self.types[kind as usize]
    }

    /// Tells a format's own type what the project has declared for the type that it is like. A status
    /// that the format does not list gains a meaning, but no edit can set it.
    pub(crate) fn add_declared_statuses(&self, own: &mut TypeSchema) {
        for (name, status) in &self.declared_statuses {
            if name != own.like.as_str() {
                continue;
            }
            if own.status(&status.name).is_some() {
                own.declare_status(status);
            } else {
                own.unlisted_statuses.push(status.clone());
            }
        }
    }

    pub(crate) fn prefixes(&self) -> impl Iterator<Item = &str> {
        self.types.iter().filter_map(|schema| schema.prefix.as_deref())
    }

    /// The id that `text` starts with, if one of the types has its prefix.
    pub(crate) fn leading_id<'t>(&self, text: &'t str) -> Option<&'t str> {
        self.prefixes().find_map(|prefix| id::leading(text, prefix))
    }

    /// The first id anywhere in `text`.
    pub(crate) fn first_id<'t>(&self, text: &'t str) -> Option<&'t str> {
        text.char_indices().find_map(|(at, _)| self.leading_id(&text[at..]))
    }
}
