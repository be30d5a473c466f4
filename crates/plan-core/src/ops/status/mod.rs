//! `status`.

mod output;

use std::cmp::Reverse;
use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::Deserialize;

pub use self::output::{
    BlockedItem, Counts, DoneItem, InProgressItem, MilestoneProgress, ParentProgress, PlanProgress,
    ReadyItem, SpecRollup, StatusOutput, StatusWarning, TypeCount,
};
use super::{ClaimedItem, FinishedItem, Progress};
use crate::graph::{EdgeKind, Graph, Need, NodeId, Readiness, Workspace};
use crate::model::{ClaimState, Entity};
use crate::ops::Classification;
use crate::ops::table::Query;
use crate::schema::{EntityType, Relation, SectionRole, Stage, value};
use crate::text::sorted_set;
use crate::{Result, rules};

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

impl Query for StatusInput {
    type Output = StatusOutput;

    fn needs(&self, _plan: &Workspace) -> Vec<Need> {
        vec![Need::Claims]
    }

    fn run(&self, plan: &Workspace) -> Result<StatusOutput> {
        let graph = plan.entity_graph();
        let of_type = |kind| graph.entities().filter(move |(_, entity)| entity.kind == kind);
        let milestones = || of_type(EntityType::Milestone);
        let active = || milestones().filter(|(_, entity)| entity.stage() == Stage::Active);
        let chosen = match self.milestone.as_deref() {
            Some(name) => {
                let id = graph.full_id(name, Some(Relation::Milestone));
                milestones().find(|(_, entity)| entity.id == id)
            }
            None => active().next(),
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
        let mut status = StatusOutput {
            milestone: chosen.map(|(node, _)| milestone(graph, node)),
            milestones: active().map(|(node, _)| milestone(graph, node)).collect(),
            counts: Counts {
                specs: count(EntityType::Spec),
                work: count(EntityType::Work),
                bugs: count(EntityType::Bug),
                decisions: count(EntityType::Decision),
            },
            plans: Vec::new(),
            in_progress: Vec::new(),
            claims: Vec::new(),
            finished: Vec::new(),
            blocked: Vec::new(),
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
            stages: stages(graph),
            parents: Vec::new(),
            unrecognised_count: plan.unrecognised_files().count(),
            other_sources: plan.config().other_sources().to_vec(),
            shared: plan.env().shared.clone(),
            unreadable: plan.unreadable_files(),
        };
        for (node, entity) in graph.entities() {
            status.plans.extend(PlanProgress::of(entity));
            status.in_progress.extend(in_progress(plan, entity));
            status.claims.extend(ClaimedItem::of(plan, entity));
            status.finished.extend(FinishedItem::of(plan, entity));
            status.blocked.extend(blocked(plan, node));
            status.parents.extend(parent_progress(graph, node));
        }
        Ok(status)
    }
}

impl Workspace {
    /// Progress, and what is ready, in progress and blocked.
    pub fn status(&self, input: &StatusInput) -> Result<StatusOutput> {
        input.run(self)
    }
}

/// The work and bugs that refer to `node` in this way, without the retired ones.
fn items(graph: &Graph, node: NodeId, kind: EdgeKind) -> Vec<&Entity> {
    let referrers = graph.referrers(node, kind).map(|item| &graph[item]);
    referrers.filter(|item| item.kind.is_task() && !item.is_retired()).collect()
}

fn milestone(graph: &Graph, node: NodeId) -> MilestoneProgress {
    let entity = &graph[node];
    let items = items(graph, node, EdgeKind::Milestone);
    MilestoneProgress {
        name: entity.id.clone(),
        status: entity.status().to_owned(),
        target: entity.get("target").map(str::to_owned),
        done: items.iter().filter(|item| item.is_achieved()).count(),
        total: items.len(),
    }
}

impl PlanProgress {
    fn of(entity: &Entity) -> Option<Self> {
        (entity.kind == EntityType::Plan && !entity.is_achieved()).then(|| Self {
            id: entity.id.clone(),
            title: entity.label().to_owned(),
            status: entity.status().to_owned(),
            steps: Progress::of_steps(entity),
        })
    }
}

fn stages(graph: &Graph) -> BTreeMap<String, BTreeMap<Stage, usize>> {
    let mut counts: BTreeMap<String, BTreeMap<Stage, usize>> = BTreeMap::new();
    for (_, entity) in graph.entities() {
        let of_type = counts.entry(entity.schema.name.clone()).or_default();
        *of_type.entry(entity.stage()).or_default() += 1;
    }
    counts
}

fn parent_progress(graph: &Graph, node: NodeId) -> Option<ParentProgress> {
    let entity = &graph[node];
    // A task with subtasks in a list counts towards its spec, which is the one to name.
    if entity.is_achieved() || entity.is_retired() || entity.is_part_of_file() {
        return None;
    }
    let child_progress = Progress::of_children(graph, node)?;
    Some(ParentProgress {
        id: entity.id.clone(),
        title: entity.label().to_owned(),
        status: entity.status().to_owned(),
        child_progress,
    })
}

fn in_progress(plan: &Workspace, entity: &Entity) -> Option<InProgressItem> {
    let holder = match plan.claim_state(entity) {
        Some(ClaimState::Held(claim)) if entity.stage() != Stage::Blocked => {
            Some(claim.holder.clone())
        }
        None if entity.is_under_way() => None,
        _ => return None,
    };
    Some(InProgressItem {
        holder,
        id: entity.id.clone(),
        title: entity.label().to_owned(),
        kind: entity.kind,
        classification: Classification::of(entity),
        assignee: entity.get("assignee").map(str::to_owned),
        progress: Progress::of(entity),
    })
}

fn blocked(plan: &Workspace, node: NodeId) -> Option<BlockedItem> {
    let entity = &plan.entity_graph()[node];
    if !plan.is_blocked(node) {
        return None;
    }
    let blockers = plan.entity_graph().blockers(node);
    let blocked_by = blockers.into_iter().map(|blocker| blocker.id).collect();
    Some(BlockedItem { id: entity.id.clone(), title: entity.label().to_owned(), blocked_by })
}

fn ready_item(entity: &Entity) -> ReadyItem {
    ReadyItem {
        id: entity.id.clone(),
        title: entity.label().to_owned(),
        kind: entity.kind,
        classification: Classification::of(entity),
        priority: entity.priority().to_owned(),
        complexity: entity.complexity().to_owned(),
    }
}

fn done(graph: &Graph) -> Vec<DoneItem> {
    let mut dated = Vec::new();
    for (_, entity) in graph.entities().filter(|(_, entity)| entity.is_achieved()) {
        let completed = entity.resolution_field("Completed:").map(|date| entity.text(date));
        // A format that records the last change seldom has the day of the finish.
        let last_change = entity.schema.last_change().and_then(|field| entity.get(&field.name));
        if entity.has_section(SectionRole::Resolution) || last_change.is_some() {
            dated.push((completed.or(last_change), entity));
        }
    }
    dated.sort_by_cached_key(|&(date, _)| Reverse(date));
    let item = |(date, entity): (Option<&str>, &Entity)| DoneItem {
        id: entity.id.clone(),
        title: entity.label().to_owned(),
        date: date.map(str::to_owned),
        pr: entity.pull_requests(),
    };
    dated.into_iter().take(DONE_SHOWN).map(item).collect()
}

fn rollup(graph: &Graph, node: NodeId) -> Option<SpecRollup> {
    let spec = &graph[node];
    let items = items(graph, node, EdgeKind::Source);
    let lists: Vec<_> = items.iter().filter_map(|item| item.pull_requests()).collect();
    let all = lists.join(",");
    let prs = sorted_set(value::entries(&all));
    (!items.is_empty()).then(|| SpecRollup {
        id: spec.id.clone(),
        title: spec.label().to_owned(),
        status: spec.status().to_owned(),
        implemented_by: items.iter().map(|item| item.id.clone()).collect(),
        prs: prs.into_iter().map(str::to_owned).collect(),
        suggest_implemented: spec.status() == "accepted"
            && spec.schema.status("implemented").is_some()
            && items.iter().all(|item| item.is_achieved()),
    })
}

fn warnings(plan: &Workspace) -> Vec<StatusWarning> {
    let mut warnings = Vec::new();
    for rule in rules::IN_STATUS {
        for finding in rule.findings(plan) {
            if finding.is_shelved {
                continue;
            }
            warnings.push(StatusWarning {
                rule: rule.name().to_owned(),
                message: match finding.entity.as_ref().filter(|&id| finding.message.contains(id)) {
                    Some(_) => finding.message,
                    None => format!("{}: {}", finding.source.path, finding.message),
                },
                source: finding.entity.unwrap_or_else(|| finding.source.path.clone()),
                target: finding.target,
            });
        }
    }
    warnings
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
