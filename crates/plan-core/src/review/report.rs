//! What a reviewer hands in.

use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// One reviewer's report.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(rename = "ReviewReport")]
#[non_exhaustive]
pub struct Report {
    /// Whether the text can be built on, from this role's side, in one or two sentences.
    pub summary: String,
    /// What is wrong, the worst first.
    pub findings: Vec<Finding>,
}

/// One thing that is wrong with a plan or a spec.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(rename = "ReviewFinding")]
#[non_exhaustive]
pub struct Finding {
    /// Its kind in a word, such as `rollback` or `tests`.
    pub category: String,
    /// How much it matters.
    pub severity: Severity,
    /// Where it is, such as `Step 3`.
    pub target: String,
    /// What is wrong, and what would come of it.
    pub problem: String,
    /// An edit that mends it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub fix: Option<Fix>,
}

/// An edit that a reviewer proposes.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(rename = "ReviewFix")]
#[non_exhaustive]
pub struct Fix {
    /// Words that stand exactly once in the text, with their Markdown.
    pub old: String,
    /// What is to stand in their place.
    pub new: String,
}

/// How much a finding matters. `high` and `critical` are the serious ones.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "lowercase")]
#[schemars(rename = "ReviewSeverity")]
#[non_exhaustive]
#[expect(missing_docs, reason = "documented variants turn the schema's plain enum into a union")]
pub enum Severity {
    #[default]
    Low,
    Medium,
    High,
    Critical,
}

impl Severity {
    /// The worst first.
    pub(crate) const ALL: [Self; 4] = [Self::Critical, Self::High, Self::Medium, Self::Low];

    /// The name used in JSON.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Low => "low",
            Self::Medium => "medium",
            Self::High => "high",
            Self::Critical => "critical",
        }
    }

    /// Whether it is high or critical.
    #[doc(hidden)]
    pub fn is_serious(self) -> bool {
        self >= Self::High
    }
}

impl fmt::Display for Severity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.as_str())
    }
}
