//! `status`.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{ClaimedItem, FinishedItem, Progress, UnreadableFile};
use crate::graph::{EdgeKind, Graph, Node, Readiness};
use crate::model::{Entity, Known, vocabulary};
use crate::{ClaimState, EntityType, Need, Query, Result, Workspace, rules, sort};

const READY_SHOWN: usize = 5;
const DONE_SHOWN: usize = 10;

/// Asks how the plan stands.
#[derive(Debug, Clone, Default, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[non_exhaustive]
pub struct StatusInput {
    /// The milestone to report in `milestone`. The default is the first active one.
    pub milestone: Option<String>,
}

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
    /// How many entities have each status.
    pub counts: Counts,
    /// The implementation plans that are not completed.
    pub plans: Vec<PlanProgress>,
    /// What is being worked on.
    pub in_progress: Vec<InProgressItem>,
    /// Who holds what, in any worktree of the clone.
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

impl PlanProgress {
    fn of(entity: &Entity) -> Option<Self> {
        let done = entity.steps.iter().filter(|step| step.done).count();
        (entity.kind == EntityType::Plan && !entity.is_achieved()).then(|| Self {
            id: entity.id.clone(),
            title: entity.label().to_owned(),
            status: entity.status().to_owned(),
            steps: Progress { done, total: entity.steps.len() },
        })
    }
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
    /// The `Completed:` date of its resolution.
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

impl Query for StatusInput {
    type Output = StatusOutput;

    fn needs(&self, _plan: &Workspace) -> Vec<Need> {
        vec![Need::Claims]
    }

    fn run(&self, plan: &Workspace) -> Result<StatusOutput> {
        let graph = plan.linked();
        let of_type = |kind| graph.entities().filter(move |(_, entity)| entity.kind == kind);
        let all: Vec<_> =
            of_type(EntityType::Milestone).map(|(node, _)| milestone(graph, node)).collect();
        let is_active = |milestone: &&MilestoneProgress| milestone.status == "active";
        let chosen = match &self.milestone {
            Some(name) => all.iter().find(|milestone| milestone.name == *name),
            None => all.iter().find(is_active),
        };
        let count = |kind| {
            let mut by_status = BTreeMap::new();
            of_type(kind).for_each(|(_, entity)| {
                *by_status.entry(entity.status().to_owned()).or_default() += 1
            });
            TypeCount { total: by_status.values().sum(), by_status }
        };
        let ready: Vec<_> =
            plan.queue().into_iter().filter(|(_, state)| *state == Readiness::Ready).collect();
        Ok(StatusOutput {
            milestone: chosen.cloned(),
            milestones: all.iter().filter(is_active).cloned().collect(),
            counts: Counts {
                specs: count(EntityType::Spec),
                work: count(EntityType::Work),
                bugs: count(EntityType::Bug),
                decisions: count(EntityType::Decision),
            },
            plans: graph.entities().filter_map(|(_, entity)| PlanProgress::of(entity)).collect(),
            in_progress: graph
                .entities()
                .filter_map(|(_, entity)| in_progress(plan, entity))
                .collect(),
            claims: graph.entities().filter_map(|(_, e)| ClaimedItem::of(plan, e)).collect(),
            finished: graph.entities().filter_map(|(_, e)| FinishedItem::of(plan, e)).collect(),
            blocked: graph.entities().filter_map(|(node, _)| blocked(plan, node)).collect(),
            ready: ready
                .iter()
                .take(READY_SHOWN)
                .map(|(node, _)| ready_item(&graph[*node]))
                .collect(),
            ready_total: ready.len(),
            done: done(graph),
            spec_rollups: of_type(EntityType::Spec)
                .filter_map(|(node, _)| rollup(graph, node))
                .collect(),
            warnings: warnings(plan),
            unreadable: plan.unreadable_files(),
        })
    }
}

impl Workspace {
    /// Progress, and what is ready, in progress and blocked.
    pub fn status(&self, input: &StatusInput) -> Result<StatusOutput> {
        input.run(self)
    }
}

/// The work and bugs that refer to `node` in this way, without the retired ones.
fn items(graph: &Graph, node: Node, kind: EdgeKind) -> Vec<&Entity> {
    let referrers = graph.referrers(node, kind).map(|item| &graph[item]);
    referrers.filter(|item| item.kind.is_task() && !item.is_retired()).collect()
}

fn milestone(graph: &Graph, node: Node) -> MilestoneProgress {
    let (entity, items) = (&graph[node], items(graph, node, EdgeKind::Milestone));
    MilestoneProgress {
        name: entity.id.clone(),
        status: entity.status().to_owned(),
        target: entity.get("target").map(str::to_owned),
        done: items.iter().filter(|item| item.is_achieved()).count(),
        total: items.len(),
    }
}

fn in_progress(plan: &Workspace, entity: &Entity) -> Option<InProgressItem> {
    let holder = match plan.claim_state(entity) {
        Some(ClaimState::Held(claim)) if entity.status() != "blocked" => Some(claim.holder.clone()),
        None if entity.status() == "in-progress" => None,
        _ => return None,
    };
    Some(InProgressItem {
        holder,
        id: entity.id.clone(),
        title: entity.label().to_owned(),
        kind: entity.kind,
        assignee: entity.get("assignee").map(str::to_owned),
        progress: Progress::of(entity),
    })
}

fn blocked(plan: &Workspace, node: Node) -> Option<BlockedItem> {
    let entity = &plan.linked()[node];
    let blockers = match plan.readiness(node) {
        Readiness::Waiting(blockers) => blockers,
        _ if entity.kind.is_task() && entity.status() == "blocked" => plan.linked().blockers(node),
        _ => return None,
    };
    let blocked_by = blockers.into_iter().map(|blocker| blocker.id).collect();
    Some(BlockedItem { id: entity.id.clone(), title: entity.label().to_owned(), blocked_by })
}

fn ready_item(entity: &Entity) -> ReadyItem {
    ReadyItem {
        id: entity.id.clone(),
        title: entity.label().to_owned(),
        kind: entity.kind,
        priority: entity.priority().to_owned(),
        complexity: entity.complexity().to_owned(),
    }
}

fn done(graph: &Graph) -> Vec<DoneItem> {
    let resolved =
        graph.entities().filter(|(_, e)| e.is_achieved() && e.has_section(Known::Resolution));
    let mut dated: Vec<_> = resolved
        .map(|(_, entity)| {
            (entity.resolution_field("Completed:").map(|date| entity.text(date)), entity)
        })
        .collect();
    sort::by_key(&mut dated, |&(date, _)| Reverse(date));
    let item = |(date, entity): (Option<&str>, &Entity)| DoneItem {
        id: entity.id.clone(),
        title: entity.label().to_owned(),
        date: date.map(str::to_owned),
        pr: entity.pull_requests().map(str::to_owned),
    };
    dated.into_iter().take(DONE_SHOWN).map(item).collect()
}

fn rollup(graph: &Graph, node: Node) -> Option<SpecRollup> {
    let (spec, items) = (&graph[node], items(graph, node, EdgeKind::Source));
    let lists = items.iter().filter_map(|item| item.pull_requests());
    let prs = sort::distinct(lists.flat_map(vocabulary::entries));
    (!items.is_empty()).then(|| SpecRollup {
        id: spec.id.clone(),
        title: spec.label().to_owned(),
        status: spec.status().to_owned(),
        implemented_by: items.iter().map(|item| item.id.clone()).collect(),
        prs: prs.into_iter().map(str::to_owned).collect(),
        suggest_implemented: spec.status() == "accepted"
            && items.iter().all(|item| item.is_achieved()),
    })
}

fn warnings(plan: &Workspace) -> Vec<StatusWarning> {
    let findings = rules::IN_STATUS
        .iter()
        .flat_map(|rule| rule.findings(plan).into_iter().map(move |f| (rule, f)));
    findings
        .map(|(rule, finding)| StatusWarning {
            rule: rule.name().to_owned(),
            message: match finding.entity.as_ref().filter(|&id| finding.message.contains(id)) {
                Some(_) => finding.message,
                None => format!("{}: {}", finding.source.path, finding.message),
            },
            source: finding.entity.unwrap_or_else(|| finding.source.path.clone()),
            target: finding.target,
        })
        .collect()
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use crate::testing::*;

    #[test]
    fn a_file_that_is_in_doubt_is_named() {
        let conflicted = item("WORK-001", "", "<<<<<<< a\nb\n=======\nc\n>>>>>>> d");
        let mut plan = workspace(&[conflicted.clone(), ("plan/b.md".into(), "{% work %}".into())]);
        let warnings = &call(&mut plan, "status", json!({}))["warnings"];
        assert!(column(warnings, "type").starts_with("conflict-markers missing-id"));
        assert!(warnings[0]["message"].as_str().unwrap().starts_with(&conflicted.0));
        assert_eq!(warnings[1]["source"], "plan/b.md");
    }

    #[test]
    fn agrees_with_next_and_leaves_retired_items_out() {
        let resolved = "## Resolution\n\nCompleted: 2026-01-05\nPR: a/b#4";
        let mut plan = workspace(&[
            item("v1", "status='active'", ""),
            item("v2", "status='active'", ""),
            item("SPEC-001", "status='accepted'", ""),
            item("WORK-001", "status='done' milestone='v1' source='SPEC-001'", resolved),
            item("WORK-002", "status='cancelled' milestone='v1' source='SPEC-001'", ""),
            item("WORK-003", "status='ready' milestone='v1'", "{% ref 'WORK-005' /%}"),
            item("WORK-004", "status='ready' no-milestone-ok='true'", &needs(&["WORK-003"])),
            item("WORK-005", "status='in-progress'", ""),
        ]);
        let status = call(&mut plan, "status", json!({}));
        assert_eq!(
            status["milestone"],
            json!({ "name": "v1", "status": "active", "done": 1, "total": 2 })
        );
        assert_eq!(column(&status["milestones"], "name"), "v1 v2");
        assert_eq!(column(&status["ready"], "id"), "WORK-003");
        assert_eq!(status["blocked"][0]["blockedBy"], json!(["WORK-003"]));
        assert_eq!(column(&status["inProgress"], "id"), "WORK-005");
        assert_eq!(column(&status["warnings"], "source"), "WORK-005");
        assert_eq!(
            (&status["done"][0]["date"], &status["done"][0]["pr"]),
            (&json!("2026-01-05"), &json!("a/b#4"))
        );
        assert_eq!(status["specRollups"][0]["suggestImplemented"], true);
    }
}
