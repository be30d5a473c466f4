//! Markdown plans as a typed graph.
//!
//! Specs, work items, bugs, decisions and milestones live in Markdown files. This crate reads their
//! text, checks every reference, answers questions, and computes edits that change only the bytes
//! meant. It has no IO, clock or threads: you hand it files and save what it hands back. For a folder
//! on disk, with locking and crash recovery, use `plan-store`.
//!
//! ```
//! use plan_core::Workspace;
//! use plan_core::ops::{ContextInput, NextInput, UpdateInput};
//!
//! let spec = r#"{% spec id="SPEC-001" status="accepted" %}
//! ## Idle logins expire
//! {% /spec %}"#;
//! let work = r#"{% work id="WORK-001" status="ready" source="SPEC-001" %}
//! ## Add the idle timer
//! - [ ] An idle user is signed out
//! {% /work %}"#;
//! let mut plan = Workspace::from_files([("plan/spec.md", spec), ("plan/work.md", work)])?;
//!
//! // Start in one call...
//! let id = plan.next(&NextInput::default())?.items.remove(0).id;
//! let context = plan.context(&ContextInput::new(&id))?;
//! assert_eq!(context.related[0].id, "SPEC-001");
//!
//! // ...and finish in one.
//! let mut finish = UpdateInput::new(&id);
//! finish.check.push("signed out".into());
//! finish.set.status = Some("done".into());
//! for change in plan.update(&finish)?.changes {
//!     assert_eq!(change.path(), "plan/work.md");
//!     assert_eq!(change.text().unwrap(), work.replace("[ ]", "[x]").replace("ready", "done"));
//! }
//! # Ok::<(), plan_core::Error>(())
//! ```
//!
//! The inputs and outputs of the operations are in [`ops`]. To run one by name with JSON, use
//! [`Workspace::call`]. To walk the graph yourself, or to add a rule, see [`graph`].
//! Lines and columns count from 1, and columns count Unicode scalar values unless an input asks
//! for another [unit](ops::ColumnUnit).
//!
//! What this reference shows keeps working in later versions, apart from the implementations of
//! `schemars` traits: take a schema from its [`Signature`]. What it hides may change at any time.

// The layers, from the bottom up. Each imports only from those above it in this list.
mod error;
pub mod limits;

mod text;

mod syntax;

mod schema;

mod model;

mod format;

pub mod graph;

mod edit;

mod rules;

mod merge;
mod render;

pub mod team;

pub mod research;

pub mod review;

pub mod ops;

#[doc(hidden)]
pub mod internal;
#[cfg(test)]
mod testing;

pub use edit::{Change, Edited};
pub use error::{Error, ErrorCode, Result};
pub use graph::workspace::Workspace;
pub use merge::{MergedFile, merge_file};
pub use model::Severity;
pub use ops::table::{Signature, signatures};
pub use rules::{Rule, rules};
pub use schema::EntityType;
pub use text::revision;
