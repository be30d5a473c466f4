//! Backlog.md's format, held to that tool's own plan and to the tool itself.

mod corpus;
mod peer;
