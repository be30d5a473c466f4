//! `review_show`.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::stored::StoredReview;
pub use super::stored::{RecordedEdit, RecordedEditState, RecordedFinding};
use super::subject::Subject;
use crate::Result;
use crate::graph::Workspace;
use crate::ops::UnreadableFile;
use crate::ops::table::Query;
use crate::review::Reviewer;

/// Asks for the review of a plan or a spec.
#[derive(Debug, Clone, Default, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct ReviewShowInput {
    /// The id of the plan or the spec.
    pub id: String,
}

/// A review, as its file has it now.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct ReviewShowOutput {
    /// The id of the plan or the spec.
    pub id: String,
    /// The file that has the review, from the project root.
    pub path: String,
    /// The revision of that file.
    pub revision: String,
    /// When it was recorded, if that is known.
    pub date: Option<String>,
    /// What the lead advises, as plain text, if there was one.
    pub recommendation: Option<String>,
    /// The roles that reported.
    pub roles: Vec<Reviewer>,
    /// What they found, by role.
    pub findings: Vec<RecordedFinding>,
    /// The edits that they proposed.
    pub edits: Vec<RecordedEdit>,
    /// The files that could not be read, which this may be missing something from.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub unreadable: Vec<UnreadableFile>,
}

impl ReviewShowInput {
    /// Asks about the plan or the spec with this id.
    pub fn new(id: impl Into<String>) -> Self {
        Self { id: id.into() }
    }
}

impl Query for ReviewShowInput {
    type Output = ReviewShowOutput;

    fn run(&self, plan: &Workspace) -> Result<ReviewShowOutput> {
        let subject = Subject::find(plan, &self.id)?;
        let prose = subject.prose();
        let StoredReview { date, recommendation, roles, findings, edits, .. } =
            StoredReview::read(prose, subject.review()?);
        Ok(ReviewShowOutput {
            id: subject.entity.id.clone(),
            path: prose.path().to_owned(),
            revision: prose.source.revision().to_owned(),
            date,
            recommendation,
            roles,
            findings,
            edits,
            unreadable: plan.unreadable_files(),
        })
    }
}

impl Workspace {
    /// The review of a plan or a spec, with its findings and its edits.
    pub fn review_show(&self, input: &ReviewShowInput) -> Result<ReviewShowOutput> {
        input.run(self)
    }
}
