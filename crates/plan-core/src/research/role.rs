//! The members of a research team, and the prompt that briefs each.

use std::fmt;
use std::marker::PhantomData;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Report;
use crate::team::{Joins, Seat, Team};

const OBJECTIVE: &str = "<OBJECTIVE>";
const CODEBASE_CONTEXT: &str = "<CODEBASE_CONTEXT>";

/// The research team, in the order of [`Role`].
pub static TEAM: Team<Report> = Team {
    name: "Research",
    members_are: "researchers",
    members: &[
        Seat::new("codebase-analyst", include_str!("prompts/codebase-analyst.md")),
        Seat {
            tools: &["Read", "Glob", "Grep", "Bash", "WebSearch", "WebFetch"],
            ..Seat::new("dependency-researcher", include_str!("prompts/dependency-researcher.md"))
        },
        Seat {
            tools: &["Read", "WebSearch", "WebFetch"],
            ..Seat::new("prior-art-researcher", include_str!("prompts/prior-art-researcher.md"))
        },
        Seat::new("test-strategist", include_str!("prompts/test-strategist.md")),
        Seat {
            joins: Joins::ForUi,
            tools: &["Read", "Glob", "Grep", "WebSearch", "WebFetch"],
            ..Seat::new("ux-researcher", include_str!("prompts/ux-researcher.md"))
        },
        Seat {
            joins: Joins::ForUiOrComplexity,
            stage: 1,
            ..Seat::new("devils-advocate", include_str!("prompts/devils-advocate.md"))
        },
    ],
    has_mailbox: true,
    shared_prompt: include_str!("prompts/shared.md"),
    lead_prompt: include_str!("prompts/lead.md"),
    answer: PhantomData,
};

/// A member of a research team. Roles sort in the order a brief lists them.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Role {
    /// Maps the code that the change touches.
    CodebaseAnalyst,
    /// Checks libraries, APIs and services.
    DependencyResearcher,
    /// Finds how others solved the problem.
    PriorArtResearcher,
    /// Works out how to verify the change.
    TestStrategist,
    /// Covers interaction and accessibility. Joins when the objective concerns a user interface.
    UxResearcher,
    /// Challenges the other reports. Joins when the objective is complex or concerns a user interface.
    DevilsAdvocate,
}

impl Role {
    /// Every role, in order.
    pub const ALL: &[Role] = &[
        Role::CodebaseAnalyst,
        Role::DependencyResearcher,
        Role::PriorArtResearcher,
        Role::TestStrategist,
        Role::UxResearcher,
        Role::DevilsAdvocate,
    ];

    /// Its seat on the team.
    #[doc(hidden)]
    pub fn member(self) -> &'static Seat {
        &TEAM.members[self as usize]
    }

    /// The name used in JSON, briefs and messages, such as `codebase-analyst`.
    pub fn as_str(self) -> &'static str {
        self.member().name
    }

    /// Whether the role is on every team.
    pub fn is_core(self) -> bool {
        self.member().joins == Joins::Always
    }

    /// The tools that the role needs, by their names in Claude Code. A host that cannot keep
    /// `Bash` read-only should leave it out.
    pub fn tools(self) -> &'static [&'static str] {
        self.member().tools
    }

    /// The role's prompt, with `<OBJECTIVE>` and `<CODEBASE_CONTEXT>` still to fill in. It does not
    /// say how to send a message or hand in the report: that is for the host to add.
    pub fn template(self) -> String {
        TEAM.template(self.member())
    }

    /// The role's [template](Role::template), filled in. A placeholder inside either value stays text.
    pub fn prompt(self, objective: &str, context: &str) -> String {
        let template = self.template();
        let parts = template.split(OBJECTIVE).map(|part| part.replace(CODEBASE_CONTEXT, context));
        parts.collect::<Vec<_>>().join(objective)
    }
}

impl fmt::Display for Role {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.as_str())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_name_is_the_same_in_json_and_in_the_prompt() {
        assert_eq!(Role::ALL.len(), TEAM.members.len());
        for role in Role::ALL {
            assert_eq!(serde_json::to_value(role).unwrap(), role.as_str());
            assert!(role.template().starts_with(&format!("You are the {role} ")));
        }
    }

    #[test]
    fn a_placeholder_inside_a_value_stays_text() {
        for role in Role::ALL {
            let prompt = role.prompt("a <CODEBASE_CONTEXT> b", "c <OBJECTIVE> d");
            assert_eq!(prompt.matches("\na <CODEBASE_CONTEXT> b\n").count(), 1);
            assert_eq!(prompt.matches("\nc <OBJECTIVE> d\n").count(), 1);
        }
    }

    #[test]
    fn the_example_in_the_prompt_is_a_report() {
        let template = Role::CodebaseAnalyst.template();
        let example = template.split("```").nth(1).unwrap().trim_start_matches("json");
        assert_eq!(serde_json::from_str::<Report>(example).unwrap().findings.len(), 1);
    }
}
