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
//! [`Workspace::call`]. Lines and columns count from 1, and columns count Unicode scalar values.
//!
//! What this reference shows keeps working in later versions, apart from the implementations of
//! `schemars` traits: take a schema from its [`Signature`]. What it hides may change at any time.

mod claim;
mod config;
mod document;
mod edit;
mod env;
mod error;
mod format;
mod graph;
mod input;
#[doc(hidden)]
pub mod internal;
pub mod limits;
mod merge;
mod model;
pub mod ops;
mod render;
pub mod research;
mod rules;
mod snapshot;
mod sort;
mod syntax;
mod table;
#[cfg(test)]
mod testing;
mod text;
mod unreadable;
mod workspace;

pub use edit::{Change, Edited};
pub use error::{Error, ErrorCode, Result};
pub(crate) use internal::*;
pub use merge::{MergedFile, merge_file};
pub use model::EntityType;
pub(crate) use ops::{Claim, Finish};
pub use rules::{Rule, Severity, rules};
pub use table::{Signature, signatures};
pub use text::revision;
pub use workspace::Workspace;
