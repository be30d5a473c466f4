//! `review_apply`.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::rewrite::{self, Rewritten};
use super::stored::{RecordedEditState, StoredReview};
use super::subject::Subject;
use crate::edit::{Batch, Edited, unified_diff};
use crate::graph::Workspace;
use crate::ops::UnreadableFile;
use crate::ops::table::Edit;
use crate::text::input::{OneOrMany, one_or_many};
use crate::text::sorted_set;
use crate::text::words::argument;
use crate::{Error, Result, limits};

/// Asks for edits that a review proposes to be made. Each is made or fails by itself.
#[derive(Debug, Clone, Default, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[non_exhaustive]
pub struct ReviewApplyInput {
    /// The id of the plan or the spec.
    pub id: String,
    /// The numbers of the edits to make.
    #[serde(default, deserialize_with = "one_or_many")]
    #[schemars(with = "OneOrMany<usize>")]
    pub edits: Vec<usize>,
    /// Make every edit that is proposed, and none that is set aside.
    #[serde(default)]
    pub all: bool,
    /// Refuse unless the file still has this revision, which `review_show` gives.
    pub if_revision: Option<String>,
    /// Report what would change, and change nothing.
    #[serde(default)]
    pub dry_run: bool,
}

/// What became of the edits.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct ReviewApplyOutput {
    /// The id of the plan or the spec.
    pub id: String,
    /// The file that has the review, from the project root.
    pub path: String,
    /// The numbers of the edits that were made.
    pub applied: Vec<usize>,
    /// Those that were asked for, and could not be made.
    pub failed: Vec<FailedEdit>,
    /// What was done, or passed over, and may need a look.
    pub warnings: Vec<String>,
    /// Whether it was only shown.
    pub dry_run: bool,
    /// In a dry run, the changes as a unified diff.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub diff: Option<String>,
    /// The files that could not be read, which this may be missing something from.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub unreadable: Vec<UnreadableFile>,
}

/// An edit that could not be made.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct FailedEdit {
    /// Its number.
    pub number: usize,
    /// Why, such as that its old text is gone.
    pub reason: String,
}

impl ReviewApplyInput {
    /// Asks for no edit yet of the plan or the spec with this id.
    pub fn new(id: impl Into<String>) -> Self {
        Self { id: id.into(), ..Self::default() }
    }

    /// The numbers of the edits to make, in order. Those that are passed over get a warning.
    fn chosen(
        &self,
        id: &str,
        review: &StoredReview,
        warnings: &mut Vec<String>,
    ) -> Result<Vec<usize>> {
        if self.edits.is_empty() && !self.all {
            return Err(Error::invalid("no edit is named").with_hint("give `edits`, or `all`"));
        }
        let edit = |number| review.edits.iter().find(|edit| edit.number == number);
        limits::check(self.edits.len(), "edits", limits::REQUEST_NAMES)?;
        let mut chosen = Vec::new();
        for &number in &self.edits {
            match edit(number) {
                Some(edit) if edit.state == RecordedEditState::Applied => {
                    warnings.push(format!("edit {number} was applied before"));
                }
                None if !review.damaged_edits.contains(&number) => {
                    return Err(Error::invalid(format!("the review of {id} has no edit {number}"))
                        .with_hint(format!("`plan review show {}` lists them", argument(id))));
                }
                _ => chosen.push(number),
            }
        }
        if self.all {
            chosen.extend(&review.damaged_edits);
            for edit in review.edits.iter().filter(|edit| !self.edits.contains(&edit.number)) {
                match &edit.reason {
                    Some(reason) => {
                        warnings.push(format!("edit {} is set aside: {reason}", edit.number))
                    }
                    None if edit.state == RecordedEditState::Proposed => chosen.push(edit.number),
                    None => {}
                }
            }
        }
        let chosen = sorted_set(chosen);
        limits::check(chosen.len(), "edits", limits::REQUEST_NAMES)?;
        Ok(chosen)
    }
}

impl Edit for ReviewApplyInput {
    type Output = ReviewApplyOutput;

    fn is_dry_run(&self) -> bool {
        self.dry_run
    }

    fn run(&self, plan: &Workspace) -> Result<Edited<ReviewApplyOutput>> {
        let subject = Subject::find(plan, &self.id)?;
        let id = &subject.entity.id;
        Batch::new(plan).check_revision(subject.prose(), self.if_revision.as_deref())?;
        let review = StoredReview::read(subject.prose(), subject.review()?);
        let mut warnings = Vec::new();
        let chosen = self.chosen(id, &review, &mut warnings)?;
        let Rewritten { applied, failed, changes, warnings: own } =
            rewrite::all_that_fit(plan, &subject, &review, &chosen)?;
        warnings.extend(own);
        let output = ReviewApplyOutput {
            id: id.clone(),
            path: subject.prose().path().to_owned(),
            applied,
            failed,
            warnings,
            dry_run: self.dry_run,
            diff: self.dry_run.then(|| unified_diff(plan, &changes)),
            unreadable: plan.unreadable_files(),
        };
        Ok(Edited::new(output, changes))
    }
}

impl Workspace {
    /// Makes edits that a review proposes. Look at `failed` in the output: an edit that no longer fits is no error.
    pub fn review_apply(&mut self, input: &ReviewApplyInput) -> Result<Edited<ReviewApplyOutput>> {
        self.run_edit(input)
    }
}
