//! Research before planning: the roles of a team, their prompts, and the form of their reports.
//!
//! Nothing here starts an agent. Ask [`Workspace::research_decide`](crate::Workspace::research_decide)
//! who should run, and give the prompts to agents of your own, or let `plan-research` do it.

pub(crate) mod protocol;
mod report;
pub(crate) mod role;

pub use protocol::Handoff;
pub use report::{Confidence, Finding, Report};
pub use role::Role;
