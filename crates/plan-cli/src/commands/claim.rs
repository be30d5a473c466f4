use plan_core::Result;
use plan_core::ops::{ClaimedItem, FinishedItem};
use plan_store::ops::{ClaimInput, ClaimOutput};

use super::afterword;
use crate::flags::ContextFlags;
use crate::host::Host;
use crate::style::{self, paint};
use crate::table::table;

/// Take an item, so that no other agent does, and print its context
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  plan claim WORK-012 --as ada
  plan claim WORK-012 --as ada --takeover --ttl 4h
  plan next --claim --as ada

Every worktree of the clone sees the claim at once, and after `plan init --shared` no other clone \
can take the item either. Each update from this one renews it.")]
pub(crate) struct Args {
    /// The id [default: the first that `plan next` would give]
    id: Option<String>,
    /// The name to hold it under
    #[arg(long = "as", value_name = "NAME")]
    holder: String,
    /// Take it although it is held, in progress, or finished on another branch
    #[arg(long, requires = "id")]
    takeover: bool,
    #[command(flatten)]
    flags: ClaimFlags,
}

/// What `claim` and `next --claim` share.
#[derive(clap::Args)]
// clap fills no group for a struct that flattens another.
#[group(requires = "holder", multiple = true)]
#[group(args = ["ttl", "local", "include", "depth", "max_bytes", "markdown", "dry_run"])]
pub(super) struct ClaimFlags {
    /// How long the claim lasts after the last update, such as 30m or 2h [default: 1h]
    #[arg(long, value_name = "DURATION")]
    ttl: Option<String>,
    /// If the shared remote cannot be reached, claim in this clone alone
    #[arg(long)]
    local: bool,
    #[command(flatten)]
    context: ContextFlags,
    /// Show what would be claimed, and claim nothing
    #[arg(long)]
    dry_run: bool,
}

impl Args {
    pub(crate) fn run(self, host: &Host) -> Result<u8> {
        let mut input = ClaimInput::new(self.holder);
        input.id = self.id;
        input.takeover = self.takeover;
        self.flags.run(host, input)
    }
}

impl ClaimFlags {
    pub(super) fn run(self, host: &Host, mut input: ClaimInput) -> Result<u8> {
        input.ttl = self.ttl;
        input.local = self.local;
        input.include = self.context.include;
        input.depth = self.context.depth;
        input.max_bytes = self.context.max_bytes;
        input.markdown = self.context.markdown;
        input.dry_run = self.dry_run;
        let claimed = host.project()?.claim(&input)?;
        host.print(&claimed, text)?;
        Ok(u8::from(claimed.claim.is_none()))
    }
}

fn text(claimed: &ClaimOutput) -> String {
    match claimed.claim {
        Some(_) => claimed.to_markdown() + &afterword(&[], claimed.dry_run),
        None => {
            let waiting = super::next::waiting(&claimed.next);
            format!("{}\n{}", waiting.trim_end(), afterword(&claimed.warnings, false))
        }
    }
}

/// A branch's name, or the start of a commit's.
fn short(branch: &str) -> String {
    let is_commit = branch.len() >= 40 && branch.bytes().all(|byte| byte.is_ascii_hexdigit());
    if is_commit { &branch[..12] } else { branch }.to_owned()
}

/// Who holds what, as `status` lists it.
pub(super) fn claims(items: &[ClaimedItem]) -> String {
    let row = |item: &ClaimedItem| {
        let claim = &item.claim;
        let until = if item.expired {
            paint(style::WARNING, format!("expired {}", claim.expires))
        } else {
            format!("until {}", claim.expires)
        };
        let place = paint(style::DIM, claim.place());
        let branch = short(claim.branch.as_deref().unwrap_or_default());
        [paint(style::ID, &item.id), claim.holder.clone(), until, branch, place]
    };
    table("  ", items.iter().map(row))
}

/// What waits to be merged, as `status` lists it.
pub(super) fn finished(items: &[FinishedItem]) -> String {
    let row = |FinishedItem { id, title, finish, .. }: &FinishedItem| {
        let note = match &finish.stash {
            Some(stash) => format!("in {stash}"),
            None if finish.committed => String::new(),
            None if finish.other_clone => "in another clone, not fetched".to_owned(),
            None => format!("uncommitted in {}", finish.worktree),
        };
        let note = (!note.is_empty()).then(|| paint(style::WARNING, note));
        [
            paint(style::ID, id),
            finish.status.clone(),
            short(&finish.branch),
            title.clone(),
            note.unwrap_or_default(),
        ]
    };
    table("  ", items.iter().map(row))
}
