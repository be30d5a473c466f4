//! What the [research](crate::research) team and the [review](crate::review) team have in common.
//!
//! A team is data: its members, the stages in which they work, their prompts and the type of their
//! answer. A lead ends each team with a [`Synthesis`] of the members' findings.

pub(crate) mod escape;
pub(crate) mod lead;
pub(crate) mod roster;
pub(crate) mod signals;
mod synthesis;

pub use synthesis::{Challenge, Conclusion, LeadOutcome, Synthesis, Verdict};

pub(crate) use roster::{Joins, Seat, Team};

/// `text` between fences that no line of it can close.
pub(crate) fn fenced(language: &str, text: &str) -> String {
    let longest_run = text.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest_run.max(2) + 1);
    format!("{fence}{language}\n{}\n{fence}\n", text.trim_end())
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_fence_is_longer_than_any_in_its_text() {
        assert_eq!(super::fenced("md", "a\n"), "```md\na\n```\n");
        assert_eq!(super::fenced("", "````\na"), "`````\n````\na\n`````\n");
    }
}
