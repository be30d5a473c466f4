//! `claim`.

use jiff::{Span, SpanRelativeTo};
use plan_core::internal::{ClaimState, OneOrMany, OrTypeName, Query, one_or_many};
use plan_core::ops::{
    Blocker, Claim, ContextInput, ContextOutput, Include, NextInput, NextOutput, NextType,
};
use plan_core::{Error, ErrorCode, Result, Workspace};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Turn;
use super::ledger::Hold;
use super::mark::Items;
use crate::remote::Purpose;
use crate::shared::Shared;
use crate::{Project, env};

const DEFAULT_TTL: &str = "1h";
const LONGEST_TTL: i128 = 365 * 24 * 60 * 60 * 1000;
const NAME_BYTES: usize = 100;
/// How many items of each kind the document names when none was ready. The JSON lists all.
const NAMED_ITEMS: usize = 10;

/// Asks to take the next ready item, or a named one.
#[derive(Debug, Clone, Default, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[non_exhaustive]
pub struct ClaimInput {
    /// The name to hold it under.
    #[serde(rename = "as")]
    pub holder: String,
    /// The id to take. Without it, the first that `next` gives for the filters.
    pub id: Option<String>,
    /// How long it lasts after the last update, such as `30m`. The default is `1h`.
    pub ttl: Option<String>,
    /// With `id`: take it although it is held, in progress, or finished elsewhere.
    #[serde(default)]
    pub takeover: bool,
    /// Claim in this clone alone if the shared remote cannot be reached.
    #[serde(default)]
    pub local: bool,
    /// Only items in this milestone.
    pub milestone: Option<String>,
    /// Only items with this tag.
    pub tag: Option<String>,
    /// Only items with this assignee.
    pub assignee: Option<String>,
    /// Only the children of this entity.
    pub parent: Option<String>,
    /// Only work, or only bugs. `type_name` wins over it.
    #[serde(skip)]
    pub kind: NextType,
    /// Only items of this type.
    #[serde(default, rename = "type")]
    #[schemars(with = "OrTypeName<NextType>", skip_serializing_if = "Option::is_none")]
    pub type_name: Option<String>,
    /// What to bring along, as in `context`.
    #[serde(default, deserialize_with = "one_or_many")]
    #[schemars(with = "OneOrMany<Include>")]
    pub include: Vec<Include>,
    /// How many steps to follow. The default is 1.
    pub depth: Option<usize>,
    /// Cut the context, as `context` does, until the Markdown fits in this many bytes.
    pub max_bytes: Option<usize>,
    /// Also give it all as one Markdown document, in `markdown`.
    #[serde(default)]
    pub markdown: bool,
    /// Report what would be taken, and take nothing.
    #[serde(default)]
    pub dry_run: bool,
}

/// What was taken. That nothing was ready is no error: `claim` is then absent.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct ClaimOutput {
    /// The item as `next` offered it, or else why there is none.
    #[serde(flatten)]
    pub next: NextOutput,
    /// The new claim.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub claim: Option<Claim>,
    /// The claim that it replaces, expired or taken over. Unmerged work may be left there.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub previous: Option<Claim>,
    /// The item, now in progress, with all that is needed to start on it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub context: Option<ContextOutput>,
    /// It all as one document, if that was asked for.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub markdown: Option<String>,
    /// What other clones have not been told, and where they have clashed with this one.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub warnings: Vec<String>,
    /// Whether it was only shown.
    pub dry_run: bool,
}

impl Project {
    /// Takes an item for one holder among all worktrees, sets it in progress and gives its context.
    pub fn claim(&self, input: &ClaimInput) -> Result<ClaimOutput> {
        let ttl = input.check()?;
        let purpose = if input.local { Purpose::LocalClaim } else { Purpose::Claim };
        let mut output = self.take_turn(purpose, input.dry_run, |turn| input.run(turn, ttl))?;
        output.markdown = input.markdown.then(|| output.to_markdown());
        Ok(output)
    }
}

impl ClaimInput {
    /// Asks for the next ready item, under this name.
    pub fn new(holder: impl Into<String>) -> Self {
        Self { holder: holder.into(), ..Self::default() }
    }

    fn filters(&self) -> NextInput {
        let mut next = NextInput::default();
        next.milestone = self.milestone.clone();
        next.tag = self.tag.clone();
        next.assignee = self.assignee.clone();
        next.parent = self.parent.clone();
        next.kind = self.kind;
        if let Some(name) = &self.type_name {
            next.set_type(name);
        }
        next
    }

    /// Gives the time to live.
    fn check(&self) -> Result<i64> {
        let invalid = |message: &str| Err(Error::new(ErrorCode::InvalidInput, message));
        let name = self.holder.trim();
        if name.is_empty() || name.len() > NAME_BYTES || name.contains(char::is_control) {
            return invalid(&format!(
                "`as` must be a name of 1 to {NAME_BYTES} bytes, on one line"
            ));
        }
        match self.id {
            None if self.takeover => invalid("`takeover` needs the id of an item"),
            Some(_) if self.filters() != NextInput::default() => {
                invalid("give either an id or filters, not both")
            }
            _ => milliseconds(self.ttl.as_deref().unwrap_or(DEFAULT_TTL)),
        }
    }

    /// The first ready item. One that shares its id with another cannot be edited, so it comes last.
    fn next(&self, plan: &Workspace) -> Result<NextOutput> {
        let items = Items::of(plan);
        let mut input = self.filters();
        input.count = Some(items.twin_count() + 1);
        let mut next = plan.next(&input)?;
        next.items.sort_by_key(|item| items.with_id(&item.id).len() > 1);
        next.items.truncate(1);
        Ok(next)
    }

    fn run(&self, turn: &mut Turn, ttl: i64) -> Result<ClaimOutput> {
        let known = |turn: &Turn, id: &str| turn.plan.env().claims.get(id).cloned();
        let named = self.id.as_deref().map(|id| turn.plan.full_id(id).to_owned());
        let mut replaced = None;
        if let Some(id) = named.as_ref().filter(|_| self.takeover) {
            replaced = turn.plan.env_mut().claims.insert(id.clone(), ClaimState::Released);
        }
        let mut next = self.next(&turn.plan)?;
        if let Some(id) = &named {
            next.items = vec![turn.plan.offer(id)?];
        }
        let id = next.items.first().map(|item| item.id.clone());
        let dry_run = self.dry_run;
        let mut output = ClaimOutput {
            next,
            claim: None,
            previous: None,
            context: None,
            markdown: None,
            warnings: turn.plan.env().warnings.clone(),
            dry_run,
        };
        let Some(id) = id else { return Ok(output) };

        let caller = &turn.caller;
        let hold = Hold {
            holder: self.holder.trim().to_owned(),
            worktree: caller.worktree.clone(),
            branch: caller.branch.clone(),
            since: caller.now,
            renewed: caller.now,
            ttl,
            token: caller.token.clone(),
        };
        output.claim = Some(hold.claim(caller));
        if let Some(ClaimState::Held(claim) | ClaimState::Expired(claim)) =
            replaced.or_else(|| known(turn, &id))
        {
            output.previous = Some(claim);
        }
        turn.ledger.grant(&id, hold);
        turn.ledger.mark(&turn.plan, &id, turn.caller.now);
        let item = Items::of(&turn.plan).with_id(&id).first().copied();
        let item = item.filter(|item| item.task.status != item.task.started_status);
        if let Some(started) = item.map(|item| item.task.started_status.to_owned()) {
            turn.set_status(&id, &started)?;
        }
        if turn.is_rehearsal {
            return Ok(output);
        }

        let mut context = ContextInput::new(id);
        (context.include, context.depth) = (self.include.clone(), self.depth);
        context.max_bytes = self.max_bytes.map(|most| most.saturating_sub(output.lead().len()));
        let needs = context.needs(&turn.plan);
        env::supply(&Shared::of(&turn.layout, &turn.plan), &needs, &mut turn.plan)?;
        output.context = Some(turn.plan.context(&context)?);
        Ok(output)
    }
}

impl ClaimOutput {
    /// The claim and the context as one Markdown document, or else why nothing was taken.
    pub fn to_markdown(&self) -> String {
        self.lead() + &self.context.as_ref().map(ContextOutput::to_markdown).unwrap_or_default()
    }

    fn lead(&self) -> String {
        let (Some(item), Some(claim)) = (self.next.items.first(), &self.claim) else {
            return self.reasons();
        };
        let verb = if self.dry_run { "would be" } else { "is" };
        let mut lead = format!("{} {verb} {claim}. Each update renews the claim.\n", item.id);
        if let Some(previous) = &self.previous {
            let place = if previous.other_clone { previous.place() } else { &previous.worktree };
            lead += &format!(
                "{} held it before, and may have left work in {place}.\n",
                previous.holder
            );
        }
        lead + &self.warning_lines() + "\n"
    }

    fn warning_lines(&self) -> String {
        self.warnings.iter().map(|warning| format!("\n**Warning:** {warning}\n")).collect()
    }

    fn reasons(&self) -> String {
        let NextOutput { claims, finished, waiting, .. } = &self.next;
        let waits = waiting.iter().map(|item| {
            let ids: Vec<_> = item.waits_for.iter().map(blocker_name).collect();
            format!("- {} waits for {}\n", item.id, ids.join(", "))
        });
        let lists: [Vec<_>; 3] = [
            claims.iter().map(|item| format!("- {} is {}\n", item.id, item.claim)).collect(),
            finished.iter().map(|item| format!("- {} is {}\n", item.id, item.finish)).collect(),
            waits.collect(),
        ];
        let mut text = "Nothing is ready, so nothing was claimed.\n".to_owned();
        for lines in lists.iter().filter(|lines| !lines.is_empty()) {
            text += "\n";
            text.extend(lines.iter().take(NAMED_ITEMS).map(String::as_str));
            if lines.len() > NAMED_ITEMS {
                text +=
                    &format!("- and {} more, which `status` lists\n", lines.len() - NAMED_ITEMS);
            }
        }
        if let Some(notice) = plan_core::internal::unreadable_notice(&self.next.unreadable) {
            text += &format!("\n**Warning:** {notice}\n");
        }
        text + &self.warning_lines()
    }
}

fn blocker_name(blocker: &Blocker) -> String {
    if blocker.superseded_by.is_empty() {
        return blocker.id.clone();
    }
    format!("{} (replaced by {})", blocker.id, blocker.superseded_by.join(", "))
}

fn milliseconds(ttl: &str) -> Result<i64> {
    let span = ttl.trim().parse::<Span>();
    let duration = span.and_then(|span| span.to_duration(SpanRelativeTo::days_are_24_hours()));
    let length = duration.ok().map(|duration| duration.as_millis());
    length
        .filter(|length| (1..=LONGEST_TTL).contains(length))
        .map(|length| length as i64)
        .ok_or_else(|| {
            Error::new(
                ErrorCode::InvalidInput,
                format!("`{ttl}` is not a time that a claim can last"),
            )
            .with_hint("write it as 90s, 30m, 2h or 1d, and keep within a year")
        })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_time_to_live_has_a_unit_and_is_positive() {
        let good = ["250ms", "90s", "1h30m", "2 hours", "1d"].map(|ttl| milliseconds(ttl).unwrap());
        assert_eq!(good, [250, 90_000, 5_400_000, 7_200_000, 86_400_000]);
        for bad in ["", "30", "0s", "-1h", "soon", "1mo", "400d"] {
            assert!(milliseconds(bad).is_err(), "{bad}");
        }
    }
}
