//! Tests that drive the built product as a user would. One binary keeps linking quick.

mod adr;
mod backlog;
mod briefs;
mod build;
mod ci;
mod claims;
#[cfg(unix)]
mod clones;
mod conformance;
mod corpus;
mod dialects;
mod drift;
mod edit;
mod embedding;
mod endings;
mod flags;
mod git;
mod history;
mod honesty;
mod ids;
mod import;
mod init;
mod layers;
mod live;
mod manual;
mod merging;
mod migrate;
mod openspec;
mod output;
mod petgraph;
mod plans;
mod portable;
mod reading;
mod rendering;
mod report;
mod serve;
mod soak;
mod sources;
mod stored;
mod task_lists;
#[cfg(unix)]
mod team;
mod trace;
mod unreadable;
#[cfg(unix)]
mod verify;
mod vocabulary;
mod writing;
