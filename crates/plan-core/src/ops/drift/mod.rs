//! `drift`: where the plan and the repository have parted.
//!
//! The host gives git's facts, and each kind has a file that finds its [`Sign`]s in them. This is in
//! no table of the core, since a host without git has no use for it.
//!
//! Only the signs that were right about nine times in ten in real repositories are looked for, unless
//! the input asks for `all`.

mod accepted;
mod blocks;
mod citation_changed;
mod departed;
mod facts;
mod finished;
mod gist;
mod glance;
mod history;
mod inquiry;
mod named_files;
mod never_made;
mod overtaken;
mod path_gone;
mod path_moved;
mod restated;
mod sign;
mod source_changed;
mod spec_file;
mod types;
mod unknown_id;
mod wording;

pub use accepted::{ACCEPTED_ATTRIBUTES, ACCEPTED_FILE, Accepted};
pub use facts::{Content, FileChange, GitFacts, Landing, Repository};
pub use glance::{files_counted_on, warnings_of};
pub use types::{
    ChangedPassage, DriftFinding, DriftGap, DriftInput, DriftKind, DriftOutput, DriftPlace,
};

use self::history::History;
use self::inquiry::Inquiry;
use self::sign::{Sign, findings};
use crate::edit::Edited;
use crate::graph::{Workspace, unreadable_notice};
use crate::{Error, ErrorCode, Result, limits};

/// Finds the drift, and computes what `fix` and `accept` change.
pub fn judge(
    input: &DriftInput,
    plan: &Workspace,
    facts: &GitFacts,
    repository: &dyn Repository,
    accepted: &Accepted,
) -> Result<Edited<DriftOutput>> {
    limits::check(input.accept.len(), "ids to accept", limits::REQUEST_NAMES)?;
    let mut not_checked = facts.not_checked.clone();
    let mut signs = Vec::new();
    if !facts.landings.is_empty() {
        let history = History::new(facts, plan.config());
        let inquiry = Inquiry::new(plan, history, repository, accepted, input.all);
        signs = find_signs(&inquiry, &mut not_checked);
        not_checked.extend(inquiry.not_checked());
    }
    if let Some(notice) = unreadable_notice(&plan.unreadable_files()) {
        not_checked.push(DriftGap::new(DriftKind::ALL, notice, "`validate` says what is wrong"));
    }
    signs.retain(|sign| !accepted.has(sign.kind, sign.holder(), &sign.state));

    let names = input.accept.iter().map(|typed| name_to_accept(plan, &signs, typed));
    let names = names.collect::<Result<Vec<_>>>()?;
    let fixed: Vec<_> = signs.extract_if(.., |sign| input.fix && sign.repair.is_some()).collect();
    let is_named = |sign: &mut Sign| names.iter().any(|name| sign.answers_to(name));
    let looked_at: Vec<_> = signs.extract_if(.., is_named).collect();
    let mut changes = Vec::new();
    if !fixed.is_empty() {
        changes.extend(path_moved::fix(plan, &fixed)?);
    }
    if !looked_at.is_empty() {
        changes.extend(accepted.add(&looked_at)?);
    }

    let is_clear = signs.is_empty() && not_checked.is_empty();
    let output = DriftOutput {
        findings: findings(signs),
        not_checked,
        fixed: findings(fixed),
        accepted: findings(looked_at),
        exit_code: u8::from(input.strict && !is_clear),
        unreadable: plan.unreadable_files(),
    };
    Ok(Edited::new(output, changes))
}

fn find_signs(inquiry: &Inquiry, not_checked: &mut Vec<DriftGap>) -> Vec<Sign> {
    let mut signs = source_changed::find(inquiry);
    for mention in departed::mentions(inquiry) {
        signs.push(match mention.departure.to {
            Some(to) => path_moved::sign(inquiry, &mention, to),
            None => path_gone::sign(inquiry, &mention),
        });
    }
    if inquiry.wants_all {
        signs.extend(citation_changed::find(inquiry));
        signs.extend(never_made::find(inquiry));
        match unknown_id::find(inquiry) {
            Ok(found) => signs.extend(found),
            Err(gap) => not_checked.push(gap),
        }
    }
    signs
}

/// The id or the target that `typed` stands for. It is refused unless some sign has it.
fn name_to_accept<'a>(plan: &'a Workspace, signs: &[Sign], typed: &'a str) -> Result<&'a str> {
    let is_found = |name: &&str| signs.iter().any(|sign| sign.answers_to(name));
    [typed, plan.full_id(typed)].into_iter().find(is_found).ok_or_else(|| {
        Error::new(ErrorCode::NotFound, format!("there is no drift to accept for {typed}"))
            .with_hint("give an id or a path that `drift` reports; if it takes `all` to see it, give that too")
    })
}
