//! The one entity that every format is read into, and the words it may use.

mod entity;
pub(crate) mod id;
mod plan;
mod problem;
mod section;
pub(crate) mod vocabulary;

pub(crate) use entity::{Attribute, Criterion, Entity, Reference, Relation};
pub use plan::Badge;
pub(crate) use plan::{FileLink, PlannedFile, Step};
pub(crate) use problem::{Problem, ProblemKind};
pub(crate) use section::{Known, Section};
pub use vocabulary::EntityType;
