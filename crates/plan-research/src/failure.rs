//! Why one member of the team gave no answer.

use std::io;
use std::process::ExitStatus;
use std::time::Duration;

/// The message is shown in progress lines and kept in the brief.
#[derive(Debug, thiserror::Error)]
pub(crate) enum Failure {
    #[error("could not be run: {0}")]
    Io(#[from] io::Error),
    #[error("timed out after {} s", .0.as_secs_f64())]
    TimedOut(Duration),
    #[error("was interrupted")]
    Interrupted,
    #[error("wrote more than {} KiB of output", .0 / 1024)]
    TooMuchOutput(usize),
    #[error("crashed ({status}){}", quote(.stderr))]
    Crashed { status: ExitStatus, stderr: String },
    /// The service's own message is left out: it can quote the key, and briefs are committed.
    #[error("authentication failed: sign in with `{0}`, or check the API key")]
    Authentication(&'static str),
    #[error("was not started: `codex mcp list --json` did not name the servers to keep from it")]
    UnknownServers,
    #[error("used up its share of the budget")]
    OverBudget,
    #[error("stopped{}", quote(.0))]
    Stopped(String),
    #[error("ended without a report")]
    NoAnswer,
    #[error("gave no steps")]
    NoSteps,
    #[error("answered in prose instead of JSON")]
    Prose,
    #[error("gave a malformed report{}", quote(&.0.to_string()))]
    Malformed(serde_json::Error),
}

fn quote(text: &str) -> String {
    match one_line(text, 300) {
        line if line.is_empty() => line,
        line => format!(": {line}"),
    }
}

/// Another program's words, made fit for a terminal: one line of at most `max` characters.
pub(crate) fn one_line(text: &str, max: usize) -> String {
    let words = text.split(|c: char| c.is_whitespace() || c.is_control());
    let line = words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ");
    match line.char_indices().nth(max) {
        Some((cut, _)) => format!("{}…", line[..cut].trim_end()),
        None => line,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn quoted_text_is_short_and_has_no_control_characters() {
        assert_eq!(one_line("a\r\n\u{1b}[2J b\u{9b}", 20), "a [2J b");
        assert_eq!(one_line("ééééé", 3), "ééé…");
    }
}
