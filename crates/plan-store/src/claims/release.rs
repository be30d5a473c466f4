//! `release`.

use plan_core::internal::ClaimState;
use plan_core::ops::ShowInput;
use plan_core::ops::{Claim, UnreadableFile};
use plan_core::{Error, ErrorCode, Result};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::Turn;
use super::mark::Items;
use crate::Project;
use crate::remote::Purpose;

/// Asks to give an item back.
#[derive(Debug, Clone, Default, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[non_exhaustive]
pub struct ReleaseInput {
    /// Its id.
    pub id: String,
    /// Refuse if it is held under another name, even in this worktree.
    #[serde(rename = "as")]
    pub holder: Option<String>,
    /// Release it although another holds it, or has finished it elsewhere.
    #[serde(default)]
    pub force: bool,
    /// Report what would change, and change nothing.
    #[serde(default)]
    pub dry_run: bool,
}

/// What was given back.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct ReleaseOutput {
    /// Its id.
    pub id: String,
    /// Whether there was anything to release. If not, nothing changed.
    pub released: bool,
    /// The claim that ended.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub claim: Option<Claim>,
    /// The status that its file here now has.
    pub status: String,
    /// What other clones have not been told, and where they have clashed with this one.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub warnings: Vec<String>,
    /// Whether it was only shown.
    pub dry_run: bool,
    /// The files that could not be read, which this may be missing something from.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub unreadable: Vec<UnreadableFile>,
}

impl Project {
    /// Ends a claim, and makes the item ready again if it was in progress.
    pub fn release(&self, input: &ReleaseInput) -> Result<ReleaseOutput> {
        self.take_turn(Purpose::Release, input.dry_run, |turn| input.run(turn))
    }
}

impl ReleaseInput {
    /// Asks to give this item back.
    pub fn new(id: impl Into<String>) -> Self {
        Self { id: id.into(), ..Self::default() }
    }

    fn run(&self, turn: &mut Turn) -> Result<ReleaseOutput> {
        let id = turn.plan.full_id(&self.id).to_owned();
        let items = Items::of(&turn.plan);
        let twins = &items.with_id(&id);
        let is_meant = |path: &str| !turn.plan.env().unclaimed_twins.contains(path);
        // Of several with one id, none can be edited. The claim must still end, for `renumber`.
        let (mut status, ready) = match twins.iter().find(|item| is_meant(item.path)) {
            Some(item) if twins.len() > 1 => (item.task.status.to_owned(), None),
            item => (
                turn.plan.show(&ShowInput::new(&id))?.summary.status,
                item.filter(|item| item.task.is_under_way())
                    .filter(|item| item.task.status != item.task.ready_status)
                    .map(|item| item.task.ready_status.to_owned()),
            ),
        };
        let state = turn.plan.env().claims.get(&id).cloned();
        self.check(&id, state.as_ref())?;
        // After a release from elsewhere, this copy of the file may still have to be set back.
        if let Some(ready) = ready.filter(|_| state.is_some()) {
            turn.set_status(&id, &ready)?;
            status = ready;
        }
        let released =
            !turn.changes.is_empty() || !matches!(state, None | Some(ClaimState::Released));
        if released {
            turn.ledger.release(&id, turn.caller.now);
        }
        let claim = match state {
            Some(ClaimState::Held(claim) | ClaimState::Expired(claim)) => Some(claim),
            _ => None,
        };
        Ok(ReleaseOutput {
            id,
            released,
            claim,
            status,
            warnings: turn.plan.env().warnings.clone(),
            dry_run: self.dry_run,
            unreadable: turn.plan.unreadable_files(),
        })
    }

    /// An agent that was taken over must not free the item under the one that now holds it.
    fn check(&self, id: &str, state: Option<&ClaimState>) -> Result<()> {
        let is_ours = |claim: &Claim| {
            claim.here && self.holder.as_ref().is_none_or(|name| name.trim() == claim.holder)
        };
        let (why, details) = match state.filter(|_| !self.force) {
            Some(ClaimState::Held(claim)) if !is_ours(claim) => {
                (claim.to_string(), json!({ "claim": claim }))
            }
            Some(ClaimState::Finished(finish)) => {
                (finish.to_string(), json!({ "finished": finish }))
            }
            _ => return Ok(()),
        };
        Err(Error::new(ErrorCode::Claimed, format!("{id} is {why}"))
            .with_hint("if that work is given up, release it with `force`")
            .with_details(details))
    }
}
