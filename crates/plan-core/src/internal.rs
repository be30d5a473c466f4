//! What plangraph's own crates share, and nobody else should use: any release may change it.
//!
//! The same goes for each method marked `#[doc(hidden)]`. Our crates pin each other's exact version.

pub use crate::claim::{ClaimState, Task};
pub use crate::config::Config;
pub use crate::document::Document;
pub use crate::env::{Env, HostFile, Need, PastCommit};
pub use crate::input::{OneOrMany, one_or_many, parse as parse_input};
pub use crate::merge::merge_file_with_marker_size;
pub use crate::ops::migrate::PullRequests;
pub use crate::snapshot::Snapshot;
pub use crate::table::{Edit, Query, Request};
pub use crate::text::decode;
pub use crate::unreadable::unreadable_notice;

/// An agent's words as one line of Markdown that is only text, as a brief holds them.
///
/// It starts no block and has no HTML, link, emphasis or tag. Simple code spans stay.
pub fn escape(text: &str) -> String {
    crate::ops::research_record::escape::text(text)
}
