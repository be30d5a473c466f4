//! `review_stats`.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::record::SeverityCounts;
use super::stored::StoredReview;
use crate::Result;
use crate::graph::Workspace;
use crate::ops::UnreadableFile;
use crate::ops::table::Query;
use crate::review::Reviewer;
use crate::schema::EntityType;

/// Asks what reviews found in plans that had a research brief, and in plans that had none.
#[derive(Debug, Clone, Default, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct ReviewStatsInput {}

/// The latest review of each plan, by whether the plan had a brief when it was reviewed.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct ReviewStatsOutput {
    /// The plans that had one.
    pub with_brief: ReviewTally,
    /// The plans that had none.
    pub without_brief: ReviewTally,
    /// The ids of the plans that have no review.
    pub unreviewed: Vec<String>,
    /// The files that could not be read, which this may be missing something from.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub unreadable: Vec<UnreadableFile>,
}

/// What the reviews of some plans found. A fault that two reviewers saw counts for each.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct ReviewTally {
    /// The ids of the plans.
    pub plans: Vec<String>,
    /// The findings that stand.
    pub counts: SeverityCounts,
    /// How many more a lead refuted.
    pub refuted: usize,
    /// The same for each reviewer, in order.
    pub roles: Vec<ReviewerTally>,
}

/// What one reviewer found in some plans.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct ReviewerTally {
    /// The reviewer.
    pub role: Reviewer,
    /// The ids of those plans on which it reported.
    pub plans: Vec<String>,
    /// Its findings that stand.
    pub counts: SeverityCounts,
}

impl ReviewTally {
    fn new() -> Self {
        let empty =
            |&role| ReviewerTally { role, plans: Vec::new(), counts: SeverityCounts::default() };
        Self { roles: Reviewer::ALL.iter().map(empty).collect(), ..Self::default() }
    }

    fn add(&mut self, id: &str, review: &StoredReview) {
        self.plans.push(id.to_owned());
        for own in &mut self.roles {
            if review.roles.contains(&own.role) {
                own.plans.push(id.to_owned());
            }
        }
        for finding in &review.findings {
            if finding.refuted {
                self.refuted += 1;
                continue;
            }
            self.counts.add(finding.severity);
            self.roles[finding.role as usize].counts.add(finding.severity);
        }
    }
}

impl Query for ReviewStatsInput {
    type Output = ReviewStatsOutput;

    fn run(&self, plan: &Workspace) -> Result<ReviewStatsOutput> {
        let mut stats = ReviewStatsOutput {
            with_brief: ReviewTally::new(),
            without_brief: ReviewTally::new(),
            unreviewed: Vec::new(),
            unreadable: plan.unreadable_files(),
        };
        for (_, entity) in
            plan.entity_graph().entities().filter(|(_, it)| it.kind == EntityType::Plan)
        {
            let Some(span) = entity.review() else {
                stats.unreviewed.push(entity.id.clone());
                continue;
            };
            let review = StoredReview::read(entity, span);
            let tally =
                if review.had_brief { &mut stats.with_brief } else { &mut stats.without_brief };
            tally.add(&entity.id, &review);
        }
        Ok(stats)
    }
}

impl Workspace {
    /// Compares what reviews found in plans with a research brief and in plans without one.
    pub fn review_stats(&self, input: &ReviewStatsInput) -> Result<ReviewStatsOutput> {
        input.run(self)
    }
}
