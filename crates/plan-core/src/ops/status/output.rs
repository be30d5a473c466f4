//! The answer of `status`.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::Serialize;

use crate::format::SourceFolder;
use crate::ops::{
    ClaimedItem, Classification, FinishedItem, Progress, SharedStatus, UnreadableFile,
};
use crate::schema::{EntityType, Stage};

/// How the plan stands.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct StatusOutput {
    /// The milestone asked for, or the first active one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub milestone: Option<MilestoneProgress>,
    /// Every active milestone.
    pub milestones: Vec<MilestoneProgress>,
    /// How many entities have each status. A type counts under the built-in one that it is like.
    pub counts: Counts,
    /// How many entities of each type are in each stage, by the name of the type.
    pub stages: BTreeMap<String, BTreeMap<Stage, usize>>,
    /// The open items that have children, with how far along those are.
    pub parents: Vec<ParentProgress>,
    /// The implementation plans that are not completed.
    pub plans: Vec<PlanProgress>,
    /// What is being worked on.
    pub in_progress: Vec<InProgressItem>,
    /// Who holds what, in any worktree of the clone, and in the clones that share its claims.
    pub claims: Vec<ClaimedItem>,
    /// What is open here, but finished on a branch that is not merged.
    pub finished: Vec<FinishedItem>,
    /// Items with the status `blocked`, and those that would be ready but for their blockers.
    pub blocked: Vec<BlockedItem>,
    /// The first five that `next` would give.
    pub ready: Vec<ReadyItem>,
    /// How many are ready in all.
    pub ready_total: usize,
    /// The ten finished items with the newest resolutions.
    pub done: Vec<DoneItem>,
    /// Each spec that items name as their source.
    pub spec_rollups: Vec<SpecRollup>,
    /// Files that cannot be read with confidence, broken references, and items without a milestone.
    pub warnings: Vec<StatusWarning>,
    /// How many Markdown files in the sources gave no entity.
    pub unrecognised_count: usize,
    /// The folders of other tools that are there, but are not read. `init` adds them.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub other_sources: Vec<SourceFolder>,
    /// How old the claims of other clones are, if the project shares them.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub shared: Option<SharedStatus>,
    /// The files that could not be read, which this may be missing something from.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub unreadable: Vec<UnreadableFile>,
}

/// How far a milestone is.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct MilestoneProgress {
    /// Its name, which is its id.
    pub name: String,
    /// Its status.
    pub status: String,
    /// Its target date.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub target: Option<String>,
    /// How many of its items are finished.
    pub done: usize,
    /// How many items it has, without the retired ones.
    pub total: usize,
}

/// The number of entities, by type.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Counts {
    /// Specs.
    pub specs: TypeCount,
    /// Work items.
    pub work: TypeCount,
    /// Bugs.
    pub bugs: TypeCount,
    /// Decisions.
    pub decisions: TypeCount,
}

/// The number of entities of one type.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct TypeCount {
    /// In all.
    pub total: usize,
    /// For each status in use.
    pub by_status: BTreeMap<String, usize>,
}

/// How far along an implementation plan is.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct PlanProgress {
    /// Its id.
    pub id: String,
    /// Its title, or else its id.
    pub title: String,
    /// Its status.
    pub status: String,
    /// How many of its steps are ticked.
    pub steps: Progress,
}

/// How far along the entities under a parent are.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct ParentProgress {
    /// Its id.
    pub id: String,
    /// Its title, or else its id.
    pub title: String,
    /// Its status.
    pub status: String,
    /// How many of the entities under it, at any depth, are achieved. Retired ones do not count.
    pub child_progress: Progress,
}

/// An item being worked on.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct InProgressItem {
    /// Its id.
    pub id: String,
    /// Its title, or else its id.
    pub title: String,
    /// What it is.
    #[serde(rename = "type")]
    pub kind: EntityType,
    /// Its own type, its stage, its format and its parent.
    #[serde(flatten)]
    pub classification: Classification,
    /// Its assignee.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub assignee: Option<String>,
    /// The name that it is claimed under.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub holder: Option<String>,
    /// How many of its criteria are ticked.
    pub progress: Progress,
}

/// An item that cannot start.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct BlockedItem {
    /// Its id.
    pub id: String,
    /// Its title, or else its id.
    pub title: String,
    /// The ids that it still waits for.
    pub blocked_by: Vec<String>,
}

/// An item that can start.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct ReadyItem {
    /// Its id.
    pub id: String,
    /// Its title, or else its id.
    pub title: String,
    /// What it is.
    #[serde(rename = "type")]
    pub kind: EntityType,
    /// Its own type, its stage, its format and its parent.
    #[serde(flatten)]
    pub classification: Classification,
    /// Its priority. A bug's severity stands in.
    pub priority: String,
    /// Its complexity.
    pub complexity: String,
}

/// A finished item.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct DoneItem {
    /// Its id.
    pub id: String,
    /// Its title, or else its id.
    pub title: String,
    /// The `Completed:` date of its resolution, or else its last change, if its format records that.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub date: Option<String>,
    /// Its pull request.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub pr: Option<String>,
}

/// A spec, and the items that implement it.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct SpecRollup {
    /// Its id.
    pub id: String,
    /// Its title, or else its id.
    pub title: String,
    /// Its status.
    pub status: String,
    /// The work and bugs whose `source` names it.
    pub implemented_by: Vec<String>,
    /// Their pull requests.
    pub prs: Vec<String>,
    /// Whether it is still `accepted`, although those items are finished.
    pub suggest_implemented: bool,
}

/// A finding of `validate` that `status` repeats.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct StatusWarning {
    /// The rule.
    #[serde(rename = "type")]
    pub rule: String,
    /// The entity at fault, or else the path of the file.
    pub source: String,
    /// The id that it refers to.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub target: Option<String>,
    /// What is wrong.
    pub message: String,
}
