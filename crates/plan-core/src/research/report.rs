//! What a researcher hands in.

use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// One researcher's report.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[non_exhaustive]
pub struct Report {
    /// What the planner most needs to know, in two or three sentences.
    pub summary: String,
    /// What was found, the most important first.
    pub findings: Vec<Finding>,
    /// What the plan must respect.
    #[serde(default)]
    pub constraints: Vec<String>,
    /// What to do, and why.
    #[serde(default)]
    pub recommendations: Vec<String>,
    /// What only a person can decide.
    #[serde(default)]
    pub open_questions: Vec<String>,
}

/// A claim and its evidence.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Finding {
    /// One fact that stands alone.
    pub claim: String,
    /// How sure the researcher is.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub confidence: Option<Confidence>,
    /// Each a path with optional lines (`src/auth.rs:40-52`), a URL or an entity id.
    #[serde(default)]
    pub sources: Vec<String>,
}

/// How sure a researcher is of a claim: `high` if seen, `medium` if inferred, otherwise `low`.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
#[expect(missing_docs, reason = "documented variants turn the schema's plain enum into a union")]
pub enum Confidence {
    Low,
    Medium,
    High,
}

impl fmt::Display for Confidence {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Confidence::Low => "low",
            Confidence::Medium => "medium",
            Confidence::High => "high",
        })
    }
}
