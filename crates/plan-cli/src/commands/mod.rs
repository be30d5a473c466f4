//! One file per command: its flags, its help, and its result as text.

pub(crate) mod batch;
pub(crate) mod build;
pub(crate) mod bulk_update;
pub(crate) mod claim;
pub(crate) mod completions;
pub(crate) mod context;
pub(crate) mod create;
pub(crate) mod delete;
mod diagnostic;
pub(crate) mod draft;
pub(crate) mod drift;
pub(crate) mod edit;
pub(crate) mod graph;
pub(crate) mod history;
pub(crate) mod import;
pub(crate) mod init;
pub(crate) mod list;
pub(crate) mod lsp;
pub(crate) mod mcp;
pub(crate) mod merge_driver;
pub(crate) mod migrate;
pub(crate) mod next;
pub(crate) mod next_id;
mod readiness;
pub(crate) mod release;
pub(crate) mod render;
pub(crate) mod renumber;
pub(crate) mod report;
pub(crate) mod research;
pub(crate) mod review;
pub(crate) mod search;
pub(crate) mod serve;
pub(crate) mod show;
pub(crate) mod status;
pub(crate) mod supersede;
pub(crate) mod sync;
pub(crate) mod trace;
mod unread;
pub(crate) mod update;
pub(crate) mod validate;
pub(crate) mod verify;
pub(crate) mod watch;

use crate::style::{self, paint};

/// The line that names the items which an edit has freed, if there are any.
fn unblocked(ids: &[String]) -> String {
    if ids.is_empty() {
        return String::new();
    }
    format!("{} {}\n", paint(style::GOOD, "unblocked:"), ids.join(", "))
}

/// The diff of a dry run in colour, or nothing if there is none.
fn diff(diff: Option<&str>) -> String {
    let mut text = String::new();
    for line in diff.unwrap_or_default().lines() {
        let names_file = ["--- a/", "+++ b/", "--- /dev/null", "+++ /dev/null"];
        text += &match line.as_bytes().first() {
            _ if names_file.iter().any(|start| line.starts_with(start)) => {
                paint(style::HEADING, line)
            }
            Some(b'@') => paint(style::ID, line),
            Some(b'+') => paint(style::GOOD, line),
            Some(b'-') => paint(style::REMOVED, line),
            _ => line.to_owned(),
        };
        text.push('\n');
    }
    text
}

/// What every command that writes says last.
fn afterword(warnings: &[String], dry_run: bool) -> String {
    let warnings =
        warnings.iter().map(|warning| format!("{} {warning}\n", paint(style::WARNING, "warning:")));
    warnings.chain(dry_run.then(|| paint(style::DIM, "Dry run: nothing was written."))).collect()
}
