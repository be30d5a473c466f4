//! The members of a review team, and the prompt that briefs each.

use std::fmt;
use std::marker::PhantomData;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Report;
use crate::team::{Joins, Seat, Team};

/// The review team, in the order of [`Reviewer`].
pub static TEAM: Team<Report> = Team {
    name: "Review",
    members_are: "reviewers",
    members: &[
        Seat::new("architecture-reviewer", include_str!("prompts/architecture.md")),
        Seat::new("completeness-reviewer", include_str!("prompts/completeness.md")),
        Seat::new("testability-reviewer", include_str!("prompts/testability.md")),
        Seat::new("risk-reviewer", include_str!("prompts/risk.md")),
        Seat::new("conventions-reviewer", include_str!("prompts/conventions.md")),
        Seat { joins: Joins::ForUi, ..Seat::new("ux-reviewer", include_str!("prompts/ux.md")) },
        Seat {
            joins: Joins::ForUi,
            ..Seat::new("accessibility-reviewer", include_str!("prompts/accessibility.md"))
        },
    ],
    // That two reviewers agree means something only if neither has heard the other.
    has_mailbox: false,
    shared_prompt: include_str!("prompts/shared.md"),
    lead_prompt: include_str!("prompts/lead.md"),
    answer: PhantomData,
};

/// A member of a review team. Reviewers sort in the order a review lists them.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema,
)]
#[non_exhaustive]
pub enum Reviewer {
    /// Asks whether the design fits the code as it is.
    #[serde(rename = "architecture-reviewer")]
    Architecture,
    /// Looks for what is missing or left open.
    #[serde(rename = "completeness-reviewer")]
    Completeness,
    /// Asks whether the checks could fail.
    #[serde(rename = "testability-reviewer")]
    Testability,
    /// Looks for what can go wrong, and whether it can be undone.
    #[serde(rename = "risk-reviewer")]
    Risk,
    /// Holds the text to the project's own rules and habits.
    #[serde(rename = "conventions-reviewer")]
    Conventions,
    /// Follows the user through the change. Joins when it concerns a user interface.
    #[serde(rename = "ux-reviewer")]
    Ux,
    /// Asks who could not use it. Joins when it concerns a user interface.
    #[serde(rename = "accessibility-reviewer")]
    Accessibility,
}

impl Reviewer {
    /// Every reviewer, in order.
    pub const ALL: &[Reviewer] = &[
        Reviewer::Architecture,
        Reviewer::Completeness,
        Reviewer::Testability,
        Reviewer::Risk,
        Reviewer::Conventions,
        Reviewer::Ux,
        Reviewer::Accessibility,
    ];

    /// Its seat on the team.
    #[doc(hidden)]
    pub fn member(self) -> &'static Seat {
        &TEAM.members[self as usize]
    }

    /// The name used in JSON, reviews and messages, such as `risk-reviewer`.
    pub fn as_str(self) -> &'static str {
        self.member().name
    }

    /// Whether the reviewer is on every team.
    pub fn is_core(self) -> bool {
        self.member().joins == Joins::Always
    }

    /// The tools that the reviewer needs, by their names in Claude Code. A host that cannot keep
    /// `Bash` read-only should leave it out.
    pub fn tools(self) -> &'static [&'static str] {
        self.member().tools
    }

    /// The reviewer's prompt, around the `assignment` that `review_decide` gives. It does not say how
    /// to hand in the report: that is for the host to add.
    pub fn prompt(self, assignment: &str) -> String {
        TEAM.template(self.member()).replace("<ASSIGNMENT>", assignment.trim_end())
    }
}

impl fmt::Display for Reviewer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.as_str())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::team::Synthesis;

    fn example(prompt: &str) -> &str {
        prompt.rsplit("```json").next().unwrap().split("```").next().unwrap()
    }

    #[test]
    fn the_name_is_the_same_in_json_and_in_the_prompt() {
        assert_eq!(Reviewer::ALL.len(), TEAM.members.len());
        for role in Reviewer::ALL {
            assert_eq!(serde_json::to_value(role).unwrap(), role.as_str());
            assert!(role.prompt("").starts_with(&format!("You are the {role} ")));
        }
    }

    #[test]
    fn the_examples_in_the_prompts_are_answers() {
        let report: Report = serde_json::from_str(example(&Reviewer::Risk.prompt(""))).unwrap();
        assert!(report.findings[0].fix.is_some());
        let lead: Synthesis =
            serde_json::from_str(example(include_str!("../team/lead.md"))).unwrap();
        assert_eq!(lead.challenges.len(), 1);
    }
}
