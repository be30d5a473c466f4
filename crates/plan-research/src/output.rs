//! What a run reports. It holds no findings: those are in the brief.

use std::collections::BTreeMap;

use plan_core::ops::{CreatedItem, ResearchRecordOutput, UnreadableFile};
use plan_core::research::Role;
use schemars::JsonSchema;
use serde::Serialize;

use crate::review::ReviewOutput;
use crate::runner::Outcome;

/// The result of [`run`](crate::run()) or [`draft`](crate::draft()).
#[derive(Clone, Debug, Default, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Output {
    /// The plan that `draft` wrote. In JSON its fields stand at the top.
    #[serde(flatten)]
    pub plan: Option<CreatedItem>,
    /// The brief, if researchers ran. Its violations include RSCH-001 if the working tree changed.
    pub research: Option<ResearchRecordOutput>,
    /// The review, if `draft` was asked for one and had a plan with steps.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub review: Option<ReviewOutput>,
    /// Why the team runs, or does not.
    pub reasons: Vec<String>,
    /// The researchers chosen, after any that the budget ruled out.
    pub roles: Vec<Role>,
    /// Each member's share of the budget, in US dollars.
    pub share_usd: Option<f64>,
    /// What became of each member that was started, the lead and the planner included.
    pub members: Vec<Member>,
    /// In a dry run, what each member would be told.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub prompts: BTreeMap<String, String>,
    /// Every warning that the host was given.
    pub warnings: Vec<String>,
    /// Whether the host cancelled it.
    pub interrupted: bool,
    /// Whether it was only shown.
    pub dry_run: bool,
    /// The files that could not be read, which this may be missing something from.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub unreadable: Vec<UnreadableFile>,
}

/// What became of one member of the team.
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Member {
    /// A role's name, `lead` or `planner`.
    pub role: String,
    /// Why it handed in nothing, if it did not.
    pub error: Option<String>,
    /// What it cost in US dollars, if the runner tells.
    pub cost_usd: Option<f64>,
    /// How long it took.
    pub seconds: f64,
}

impl Member {
    pub(crate) fn new<T>(role: &str, outcome: &Outcome<T>) -> Self {
        Member {
            role: role.to_owned(),
            error: outcome.answer.as_ref().err().map(ToString::to_string),
            cost_usd: outcome.cost_usd,
            seconds: outcome.duration.as_millis() as f64 / 1000.0,
        }
    }
}
