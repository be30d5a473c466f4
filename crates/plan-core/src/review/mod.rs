//! Review after planning: the roles of a team, their prompts, and the form of their reports.
//!
//! Nothing here starts an agent. Ask [`Workspace::review_decide`](crate::Workspace::review_decide)
//! who should run, and give the prompts to agents of your own, or let `plan-research` do it.

pub(crate) mod hints;
mod report;
pub(crate) mod reviewer;

pub use report::{Finding, Fix, Report, Severity};
pub use reviewer::Reviewer;
