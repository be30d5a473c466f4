//! How `list`, `search` and `show` tell whether an item can be started.

use schemars::JsonSchema;
use serde::Serialize;

use super::Summary;
use crate::graph::{self, NodeId, Workspace};
use crate::model::ClaimState;
use crate::schema::Stage;

/// Whether `next` offers an open item, or else why not.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Readiness {
    /// `next` offers it.
    Ready,
    /// Its status would let it start, but it has blockers.
    Waiting,
    /// Its status says that it is blocked.
    Blocked,
    /// Its list of tasks has another that goes first, which is in `blockers`. It can be claimed.
    Later,
    /// It need not be done. It can be claimed.
    Optional,
    /// Someone holds it.
    Claimed,
    /// It is finished on a branch that is not merged here.
    Unmerged,
    /// It is under way or in review, and nobody holds it.
    Active,
    /// Its status does not let it start yet, as that of a draft does not.
    Upcoming,
    /// The claims could not be read. `next` says why.
    Unknown,
}

impl Summary {
    /// Fills in what depends on the claims. The operation must have asked the host for those.
    pub(super) fn add_readiness(&mut self, plan: &Workspace, node: NodeId) {
        let entity = &plan.entity_graph()[node];
        if !entity.is_open_task() {
            return;
        }
        self.blockers = plan.entity_graph().blockers(node);
        let claim = plan.claim_state(entity);
        if let Some(ClaimState::Held(claim)) = claim {
            self.holder = Some(claim.holder.clone());
        }
        self.readiness = Some(match plan.readiness(node) {
            _ if plan.env().are_claims_unreadable => Readiness::Unknown,
            graph::Readiness::Ready => Readiness::Ready,
            graph::Readiness::Waiting(_) => Readiness::Waiting,
            graph::Readiness::Optional => Readiness::Optional,
            graph::Readiness::Later(earlier) => {
                self.blockers.push(earlier);
                Readiness::Later
            }
            graph::Readiness::NotOffered => match (claim, entity.stage()) {
                (Some(ClaimState::Finished(_)), _) => Readiness::Unmerged,
                (_, Stage::Blocked) => Readiness::Blocked,
                (Some(ClaimState::Held(_)), _) => Readiness::Claimed,
                (_, Stage::Active) => Readiness::Active,
                _ => Readiness::Upcoming,
            },
        });
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use crate::Workspace;
    use crate::model::{Claim, ClaimState, Finish};
    use crate::testing::*;

    fn plan() -> Workspace {
        let mut plan = workspace(&[
            item("SPEC-001", "", ""),
            item("WORK-001", "status='ready' priority='low'", ""),
            item("WORK-002", "status='ready'", &needs(&["WORK-001"])),
            item("WORK-003", "status='blocked'", ""),
            item("WORK-004", "status='ready'", ""),
            item("WORK-005", "status='ready'", ""),
            item("WORK-006", "status='in-progress'", ""),
            item("WORK-007", "status='in-progress'", ""),
            item("WORK-008", "", &needs(&["WORK-001"])),
            item("WORK-009", "status='done'", &needs(&["WORK-001"])),
        ]);
        let claim = Claim { holder: "ada".into(), ..Claim::default() };
        plan.env_mut().claims.extend([
            ("WORK-004".into(), ClaimState::Held(claim.clone())),
            ("WORK-005".into(), ClaimState::Finished(Finish::default())),
            ("WORK-006".into(), ClaimState::Expired(claim)),
        ]);
        plan
    }

    #[test]
    fn each_open_item_says_why_it_is_not_offered() {
        let mut plan = plan();
        let items = &call(&mut plan, "list", json!({}))["items"];
        assert_eq!(
            column(items, "readiness"),
            "null ready waiting blocked claimed unmerged ready active upcoming null"
        );
        assert_eq!(column(items, "holder"), "null null null null ada null null null null null");
        assert_eq!(column(&items[2]["blockers"], "id"), "WORK-001");
        assert_eq!(items[8]["blockers"], items[2]["blockers"]);
        assert_eq!(call(&mut plan, "show", json!({ "id": "WORK-004" }))["holder"], "ada");
        let hits = call(&mut plan, "search", json!({ "text": "about", "blocked": true }));
        assert_eq!(column(&hits["items"], "readiness"), "waiting blocked");
    }

    #[test]
    fn the_filters_agree_with_next_and_status() {
        let mut plan = plan();
        let mut ids = |operation, key, input| column(&call(&mut plan, operation, input)[key], "id");
        assert_eq!(ids("list", "items", json!({ "ready": true })), "WORK-006 WORK-001");
        assert_eq!(ids("next", "items", json!({ "count": 9 })), "WORK-006 WORK-001");
        assert_eq!(
            ids("list", "items", json!({ "blocked": true })),
            ids("status", "blocked", json!({}))
        );
        assert!(try_call(&mut plan, "list", json!({ "ready": true, "blocked": true })).is_err());
    }

    #[test]
    fn a_task_whose_turn_has_not_come_is_neither_ready_nor_blocked() {
        let mut plan = workspace(&login_spec());
        let tasks = &call(&mut plan, "list", json!({ "type": "work" }))["items"];
        assert_eq!(column(tasks, "readiness"), "ready later");
        assert_eq!(tasks[1]["blockers"][0]["id"], tasks[0]["id"]);
        assert_eq!(call(&mut plan, "list", json!({ "blocked": true }))["total"], 0);
    }
}
