//! `sync`.

use std::cell::Cell;

use plan_core::Result;
use plan_core::internal::Need;
use plan_core::ops::UnreadableFile;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::contact::Contact;
use super::memory::Memory;
use super::{Remote, wish};
use crate::claims::{self, Ledger};
use crate::layout::Layout;
use crate::overlay::Overlays;
use crate::shared::Shared;
use crate::write::{ClaimEffect, Effects};
use crate::{Project, env};

/// Asks for a contact with the remote that holds the claims and ids of all clones.
#[derive(Debug, Clone, Default, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields, default)]
#[non_exhaustive]
pub struct SyncInput {
    /// Report what waits to be pushed, and make no contact.
    pub dry_run: bool,
}

/// What a contact did. `status` then shows what it fetched.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct SyncOutput {
    /// The name of the remote.
    pub remote: String,
    /// The full name of the ref there.
    #[serde(rename = "ref")]
    pub ref_name: String,
    /// The items of which other clones were told.
    pub pushed: Vec<String>,
    /// Where two clones have taken, finished or made the same item, since the last `sync`.
    pub clashes: Vec<SyncClash>,
    /// Whether it was only shown.
    pub dry_run: bool,
    /// The files that could not be read, which this may be missing something from.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub unreadable: Vec<UnreadableFile>,
}

/// Something that two clones have both done.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct SyncClash {
    /// What happened, and what to do about it.
    pub message: String,
    /// The id, if both clones gave it to a new item.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub duplicate_id: Option<String>,
}

impl Project {
    /// Fetches the claims, finishes and ids of other clones, and pushes those that they do not know yet.
    pub fn sync(&self, input: &SyncInput) -> Result<SyncOutput> {
        let layout = self.layout_with(Overlays::default())?;
        let remote = Remote::of(&layout)?;
        // Whatever runs between a fetch and its push gives other clones the time to be faster.
        let mut plan = self.scan(&layout)?;
        let searched = env::supply(&Shared::of(&layout, &plan), &[Need::ReservedIds], &mut plan)?;
        let rehearse = || {
            self.rehearse(&layout, |shared, plan| {
                Ok(Effects { searched: searched.clone(), ..wish::no_effects(shared, plan)? })
            })
        };
        let (pushed, clashes) = if input.dry_run {
            let memory = Memory::read(&remote)?;
            (memory.untold(&rehearse()?, &layout.config), memory.clashes)
        } else {
            let mut contact = Contact::open(self, &layout)?;
            let is_first_round = Cell::new(true);
            let agreed = contact.agree(|| {
                if is_first_round.replace(false) {
                    self.release_reopened(&layout)?;
                }
                rehearse()
            });
            let clashes = if agreed.is_ok() {
                std::mem::take(&mut contact.memory.clashes)
            } else {
                Vec::new()
            };
            contact.save()?;
            agreed?;
            (contact.pushed, clashes)
        };
        Ok(SyncOutput {
            remote: remote.name,
            ref_name: remote.reference,
            pushed: pushed.into_iter().collect(),
            clashes: clashes
                .into_iter()
                .map(|clash| SyncClash { message: clash.message, duplicate_id: clash.shared_id })
                .collect(),
            dry_run: input.dry_run,
            unreadable: self.last_unreadable_files(),
        })
    }

    fn release_reopened(&self, layout: &Layout) -> Result<()> {
        self.write_to_disk(layout, None, |shared, plan| {
            let before = Ledger::read(shared, plan)?;
            let mut after = before.clone();
            claims::release_reopened(shared, plan, &mut after)?;
            let claims = ClaimEffect::replace(before, after);
            Ok(((), Effects { claims, ..Effects::default() }))
        })
    }
}
