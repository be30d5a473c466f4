//! How `next` and `status` report claims, and what a host needs to grant one.

use schemars::JsonSchema;
use serde::Serialize;
use serde_json::json;

use super::NextItem;
use crate::graph::{NodeId, Readiness, Workspace};
use crate::model::{Claim, ClaimState, Entity, Finish};
use crate::{Error, ErrorCode, Result};

/// An item that someone has taken.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct ClaimedItem {
    /// Its id.
    pub id: String,
    /// Its title, or else its id.
    pub title: String,
    /// Who took it.
    #[serde(flatten)]
    pub claim: Claim,
    /// Whether the claim has run out, so that anyone may take the item.
    pub expired: bool,
}

/// An item that is open here, but finished on a branch that is not merged.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct FinishedItem {
    /// Its id.
    pub id: String,
    /// Its title, or else its id.
    pub title: String,
    /// Where it was finished.
    #[serde(flatten)]
    pub finish: Finish,
}

impl ClaimedItem {
    pub(super) fn of(plan: &Workspace, entity: &Entity) -> Option<Self> {
        let (claim, expired) = match plan.claim_state(entity)? {
            ClaimState::Held(claim) => (claim.clone(), false),
            ClaimState::Expired(claim) => (claim.clone(), true),
            _ => return None,
        };
        Some(Self { id: entity.id.clone(), title: entity.label().to_owned(), claim, expired })
    }
}

impl FinishedItem {
    pub(super) fn of(plan: &Workspace, entity: &Entity) -> Option<Self> {
        let ClaimState::Finished(finish) = plan.claim_state(entity)? else { return None };
        let title = entity.label().to_owned();
        Some(Self { id: entity.id.clone(), title, finish: finish.clone() })
    }
}

impl Workspace {
    /// This item as `next` would give it, or an error that says why it cannot be started now.
    #[doc(hidden)]
    pub fn offer(&self, id: &str) -> Result<NextItem> {
        let node = self.find(id)?;
        let entity = &self.entity_graph()[node];
        let id = &entity.id;
        let not_ready = |why: String| Error::new(ErrorCode::NotReady, format!("{id} {why}"));
        Err(match self.readiness(node) {
            Readiness::Ready | Readiness::Later(_) | Readiness::Optional => {
                return Ok(NextItem::of(self, node));
            }
            Readiness::Waiting(blockers) => {
                let ids: Vec<_> = blockers.iter().map(|blocker| blocker.id.as_str()).collect();
                not_ready(format!("waits for {}", ids.join(", ")))
                    .with_hint("finish that first, or merge the branch that did")
                    .with_details(json!({ "waitsFor": blockers }))
            }
            Readiness::NotOffered => self.refusal(node).unwrap_or_else(|| match entity.task() {
                None => not_ready(format!("is a {}, not work or a bug", entity.schema.name)),
                Some(task) if entity.schema.is_checklist => {
                    not_ready(format!("has the status {}", task.status)).with_hint(
                        "only one that has open tasks, and is not archived, can be taken",
                    )
                }
                Some(task) if task.is_under_way() => {
                    not_ready("is in progress without a claim".to_owned())
                        .with_hint("if nobody else is on it, claim it with `takeover`")
                }
                Some(task) => not_ready(format!("has the status {}", task.status))
                    .with_hint(format!("set it to {} first", task.ready_status)),
            }),
        })
    }

    /// The error for an item that is held, or finished elsewhere.
    pub(super) fn refusal(&self, node: NodeId) -> Option<Error> {
        let entity = &self.entity_graph()[node];
        let taken = |why: String| Error::new(ErrorCode::Claimed, format!("{} is {why}", entity.id));
        Some(match self.claim_state(entity)? {
            ClaimState::Held(claim) => taken(claim.to_string())
                .with_hint("take another item, or claim this one with `takeover`")
                .with_details(json!({ "claim": claim })),
            ClaimState::Finished(finish) => taken(finish.to_string())
                .with_hint("merge that branch, or claim it with `takeover` to do it again")
                .with_details(json!({ "finished": finish })),
            _ => return None,
        })
    }

    /// What whoever changes this item should know, unless the claim is their own.
    pub(super) fn claim_warning(&self, node: NodeId) -> Option<String> {
        match self.claim_state(&self.entity_graph()[node])? {
            ClaimState::Held(claim) if claim.here => None,
            _ => self.refusal(node).map(|error| error.message),
        }
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::testing::*;

    /// WORK-001 to WORK-004 have this status and each one state. WORK-005 waits for WORK-004.
    fn plan(status: &str) -> Workspace {
        let ids = ["WORK-001", "WORK-002", "WORK-003", "WORK-004"];
        let mut files = ids.map(|id| item(id, &format!("status='{status}'"), "")).to_vec();
        files.push(item("WORK-005", "status='ready'", &needs(&["WORK-004"])));
        let claim = Claim { holder: "ada".into(), worktree: "/a".into(), ..Claim::default() };
        let states = [
            ClaimState::Held(claim.clone()),
            ClaimState::Expired(claim),
            ClaimState::Released,
            ClaimState::Finished(Finish { branch: "timer".into(), ..Finish::default() }),
        ];
        let mut plan = workspace(&files);
        plan.env_mut().claims.extend(ids.map(str::to_owned).into_iter().zip(states));
        plan
    }

    #[test]
    fn claims_decide_whether_or_not_the_file_has_seen_them() {
        for status in ["ready", "in-progress"] {
            let mut plan = plan(status);
            let next = call(&mut plan, "next", json!({ "count": 9 }));
            assert_eq!(column(&next["items"], "id"), "WORK-002 WORK-003");
            let status = call(&mut plan, "status", json!({}));
            assert_eq!(column(&status["ready"], "id"), "WORK-002 WORK-003");
            assert_eq!(column(&status["inProgress"], "holder"), "ada");
            assert_eq!(column(&status["claims"], "expired"), "false true");
            assert_eq!(column(&status["finished"], "branch"), "timer");
            assert_eq!(column(&status["blocked"], "id"), "WORK-005");
        }
    }

    #[test]
    fn a_claim_means_nothing_once_the_item_is_finished_here() {
        for status in ["done", "review", "cancelled"] {
            let status = call(&mut plan(status), "status", json!({}));
            assert_eq!((&status["claims"], &status["finished"]), (&json!([]), &json!([])));
        }
    }

    #[test]
    fn a_refused_offer_says_why() {
        let code = |status, id| plan(status).offer(id).err().map(|error| error.code);
        assert_eq!(code("ready", "WORK-001"), Some(ErrorCode::Claimed));
        assert_eq!(code("in-progress", "WORK-002"), None);
        assert_eq!(code("draft", "WORK-002"), Some(ErrorCode::NotReady));
        assert_eq!(code("ready", "WORK-004"), Some(ErrorCode::Claimed));
        assert_eq!(
            plan("ready").offer("WORK-005").unwrap_err().message,
            "WORK-005 waits for WORK-004"
        );
    }

    #[test]
    fn changing_what_another_holds_warns() {
        let update = call(&mut plan("ready"), "update", json!({ "id": "WORK-001", "note": "a" }));
        assert!(
            update["warnings"][0].as_str().unwrap().starts_with("WORK-001 is claimed by ada in /a")
        );
    }
}
