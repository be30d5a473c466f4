//! The one entity that every format is read into, and what can be said about it.

mod claim;
mod entity;
mod extent;
mod finding;
mod format_data;
mod meaning;
mod new_plan;
mod parts;
mod plan;
mod problem;
mod run;
mod state;

pub use claim::{Claim, ClaimState, Finish, SharedStatus, Task};
pub(crate) use entity::Entity;
pub use finding::{Finding, Severity};
pub(crate) use format_data::FormatData;
pub(crate) use meaning::Meaning;
pub use new_plan::{NewFile, NewStep, PlanSections};
pub(crate) use parts::{Attribute, Criterion, Excerpt, Reference, Section};
pub use plan::Badge;
pub(crate) use plan::{FileLink, PlannedFile, Step, StepForm};
pub(crate) use problem::{Problem, ProblemKind};
pub use run::RecordedRun;
pub(crate) use state::Urgency;
