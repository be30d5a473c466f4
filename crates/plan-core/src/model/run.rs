//! The line that records a command which passed.

use schemars::JsonSchema;
use serde::Serialize;

use super::Entity;
use crate::text::date::is_date;
use crate::text::lines;

const START: &str = "Verified on ";
const AT_COMMIT: &str = " at commit ";
const UNCOMMITTED: &str = " with uncommitted changes";

/// A command that passed, as `verify` notes it in an item.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct RecordedRun {
    /// The command, as it can be pasted into a POSIX shell in the project root.
    pub command: String,
    /// The day, as `YYYY-MM-DD`.
    pub date: String,
    /// The start of the commit that was checked out, if there was one.
    pub commit: Option<String>,
    /// Whether files other than the plan's differed from that commit.
    pub uncommitted: bool,
}

impl RecordedRun {
    /// The run as one line of Markdown.
    pub(crate) fn line(&self) -> String {
        let mut line = format!("{START}{}", self.date);
        if let Some(commit) = &self.commit {
            line.extend([AT_COMMIT, commit]);
        }
        if self.uncommitted {
            line += UNCOMMITTED;
        }
        let ticks = self.command.split(|c| c != '`').map(str::len).max().unwrap_or(0);
        let fence = "`".repeat(ticks + 1);
        format!("{line}: {fence}{}{fence}", self.command)
    }

    /// Reads such a line, which may be an item of a list.
    pub(crate) fn read(line: &str) -> Option<Self> {
        let rest = line.trim_start_matches([' ', '\t', '-', '*', '+']).strip_prefix(START)?;
        let (facts, code) = rest.trim_end().split_once(": ")?;
        let (date, facts) = facts.split_at_checked("YYYY-MM-DD".len())?;
        let place = facts.strip_suffix(UNCOMMITTED).unwrap_or(facts);
        let commit = place.strip_prefix(AT_COMMIT);
        let fence = &code[..code.len() - code.trim_start_matches('`').len()];
        let command = code[fence.len()..].strip_suffix(fence)?;
        let is_run = is_date(date) && (place.is_empty() || commit.is_some()) && !fence.is_empty();
        is_run.then(|| Self {
            command: command.to_owned(),
            date: date.to_owned(),
            commit: commit.map(str::to_owned),
            uncommitted: place.len() < facts.len(),
        })
    }
}

impl Entity {
    /// The runs that its text records outside code and comments, in the order written.
    pub(crate) fn runs(&self) -> Vec<RecordedRun> {
        let mut runs = Vec::new();
        if !self.body_text().contains(START) {
            return runs;
        }
        let text = &self.source.text;
        for line in lines::spans(text, self.body.clone()) {
            let line = lines::trim(text, line);
            if !self.is_hidden(line.start) {
                runs.extend(RecordedRun::read(&text[line]));
            }
        }
        runs
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_line_reads_back_and_prose_that_starts_alike_does_not() {
        let run = RecordedRun {
            command: "sh -c 'a: `b` ``c'".to_owned(),
            date: "2026-03-02".to_owned(),
            commit: Some("0123abc".to_owned()),
            uncommitted: true,
        };
        assert_eq!(RecordedRun::read(&format!("  * {} ", run.line())), Some(run));
        for prose in [
            "Verified on 2026-03-02: it works",
            "Verified on 2026-03-02 by hand: `ls`",
            "Verified on a real phone: `ls`",
            "Verified on 2026-03-02: `",
            "Verified on 2026-03-0é: `ls`",
        ] {
            assert_eq!(RecordedRun::read(prose), None, "{prose}");
        }
    }
}
