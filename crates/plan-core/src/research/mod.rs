//! Research before planning: the roles of a team, their prompts, and the form of their reports.
//!
//! Nothing here starts an agent. Ask [`Workspace::research_decide`](crate::Workspace::research_decide)
//! who should run, and give the prompts to agents of your own, or let `plan-research` do it.

pub(crate) mod protocol;
mod report;
mod role;
pub(crate) mod signals;

pub use protocol::Handoff;
pub use report::{Confidence, Finding, Report};
pub use role::Role;

/// An agent's words as one line of Markdown that is only text, as a brief holds them.
///
/// It starts no block and has no HTML, link, emphasis or tag. Simple code spans stay.
pub fn escape(text: &str) -> String {
    crate::ops::research_record::escape::text(text)
}
