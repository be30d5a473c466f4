//! Text that looks like a dependency, a criterion, a status or an attribute, but is not read as one.
//!
//! Reading it as it was probably meant would be a guess, and a wrong guess could close a cycle or
//! break a reference. So these rules name it, and say how to write it. They look at the text only
//! when `validate` runs, which keeps loading a plan fast.

mod attribute;
mod claim;
mod criterion;
mod dependency;
mod line;
mod mention;
mod phrase;
mod status;

pub(super) use attribute::RULE as ATTRIBUTE;
pub(super) use criterion::RULE as CRITERION;
pub(super) use dependency::RULE as DEPENDENCY;
pub(super) use status::RULE as STATUS;

use crate::model::Entity;
use crate::schema::Conventions;

/// How many findings one rule gives for one entity. Unlike list items, lines have no limit of their own.
const MOST_FINDINGS: usize = 100;

/// Whether its criteria and dependencies still decide anything.
fn is_unfinished(entity: &Entity) -> bool {
    entity.schema.conventions != Conventions::Foreign && !entity.is_achieved()
}
