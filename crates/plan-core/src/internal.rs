//! What plangraph's own crates share, and nobody else should use: any release may change it.
//!
//! The same goes for each method marked `#[doc(hidden)]`. Our crates pin each other's exact version.

pub use crate::edit::DeletedEntity;
pub use crate::format::{Config, Document, Root, SharedRef};
pub use crate::graph::env::{Env, HostFile, Need, PastCommit, PullRequests};
pub use crate::graph::evidence::{LoggedCommit, Mentions, Repository};
pub use crate::graph::unreadable::unreadable_notice;
pub use crate::merge::merge_file_in;
pub use crate::model::{ClaimState, Task};
pub use crate::ops::changes::FileSummary;
pub use crate::ops::edit::edit_field_for;
pub use crate::ops::event::Sighting;
pub use crate::ops::import::{ImportInput, ImportOutput};
pub use crate::ops::report::{Period, Remote, ReportFacts};
pub use crate::ops::research::decide::{task_context_input, task_section};
pub use crate::ops::table::{Edit, Query, Request};
pub use crate::ops::types::OrTypeName;
pub use crate::ops::verify::Verification;
pub use crate::ops::workspace::file_path;
pub use crate::rules::HtmlPage;
use crate::syntax::Outline;
pub use crate::text::decode;
pub use crate::text::input::{OneOrMany, one_or_many, parse as parse_input};
pub use crate::text::path::{is_portable_name, without_case};

/// An agent's words as one line of Markdown that is only text, as a brief holds them.
///
/// It starts no block and has no HTML, link, emphasis or tag. Simple code spans stay.
pub fn escape(text: &str) -> String {
    crate::team::escape::text(text)
}

/// `text` between fences that no line of it can close, as a prompt quotes it.
pub fn fenced(language: &str, text: &str) -> String {
    crate::team::fenced(language, text)
}

/// `value` as front matter holds it, in quotes if it needs them.
pub fn yaml_scalar(value: &str) -> String {
    crate::format::yaml_scalar(value)
}

/// Outlines `text` with the skimmer or with the full parser, and counts its list items. A benchmark
/// compares the two.
pub fn count_items(text: &str, skims: bool) -> usize {
    let outline = if skims { Outline::skim(text) } else { Outline::of(text) };
    outline.items.len()
}

/// What a host with git needs to run `drift`.
pub mod drift {
    pub use crate::ops::drift::{
        ACCEPTED_ATTRIBUTES, ACCEPTED_FILE, Accepted, Content, FileChange, GitFacts, Landing,
        Repository, files_counted_on, judge, warnings_of,
    };
}

/// What a host needs to run a team.
pub mod team {
    pub use crate::research::role::TEAM as RESEARCH;
    pub use crate::review::reviewer::TEAM as REVIEW;
    pub use crate::team::roster::{Joins, Seat, Team};
}
