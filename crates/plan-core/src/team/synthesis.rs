//! What a team's lead hands in.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// What came of asking the lead.
#[derive(Debug, Clone, Default, PartialEq, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[non_exhaustive]
pub struct LeadOutcome {
    /// What it handed in, if anything.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub report: Option<Synthesis>,
    /// Why it handed in nothing.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub error: Option<String>,
    /// What it cost, in US dollars.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cost_usd: Option<f64>,
    /// How long it took.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub seconds: Option<f64>,
}

impl LeadOutcome {
    /// A lead that handed in its synthesis.
    pub fn new(report: Synthesis) -> Self {
        Self { report: Some(report), ..Self::default() }
    }

    /// A lead that handed in nothing, and why.
    pub fn failed(error: impl Into<String>) -> Self {
        Self { error: Some(error.into()), ..Self::default() }
    }
}

/// What the members' findings come to. It names them by the numbers that the lead's prompt gives.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Synthesis {
    /// The one course to take.
    pub recommendation: Conclusion,
    /// Each says once what several findings say in other words. The best of them comes first.
    #[serde(default)]
    pub agreements: Vec<Conclusion>,
    /// Each names findings that cannot all hold, and says which to follow. That one comes first.
    #[serde(default)]
    pub conflicts: Vec<Conclusion>,
    /// What came of testing the serious findings.
    #[serde(default)]
    pub challenges: Vec<Challenge>,
}

/// Something that the lead says, with what it rests on.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Conclusion {
    /// Plain text, which names no source that the members did not.
    pub text: String,
    /// The numbers of the findings behind it.
    pub findings: Vec<usize>,
}

/// The lead's test of one finding.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Challenge {
    /// Its number.
    pub finding: usize,
    /// Whether it stands.
    pub verdict: Verdict,
    /// What the lead saw.
    pub text: String,
}

/// Whether a finding stood the test: `upheld`, `refuted`, or `unsure` if that could not be told.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
#[expect(missing_docs, reason = "documented variants turn the schema's plain enum into a union")]
pub enum Verdict {
    Upheld,
    #[default]
    Unsure,
    Refuted,
}
