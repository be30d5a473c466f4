use std::path::PathBuf;

use plan_core::Result;
use plan_core::ops::{FieldChange, UnmatchedReason, UpdateInput, UpdateOutput};

use super::{afterword, unblocked};
use crate::flags::{AttributeFlags, paragraphs};
use crate::host::{Host, read_text};
use crate::style::{self, paint};

/// Change one entity: attributes, criteria, notes and dependencies, in one write
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  plan update WORK-012 --status in-progress --assignee sam
  plan update WORK-012 --check 'signed out' --check Tests --status done --resolve 'Added the timer.'
  plan update WORK-012 --blocked-by WORK-009 --note 'Needs the new clock first.'
  plan update WORK-012 --parent WORK-003 --attr due=2027-01-15
  plan update expire-idle-logins --step 1 --step 2 --status in-progress

If a text names no single criterion, the others are ticked, --status and --resolve are withheld, and \
the exit code is 1. An unknown id exits with 2.

To change a title, prose or the wording of criteria, use `plan edit`.")]
pub(crate) struct Args {
    /// The id
    id: String,
    /// Tick a criterion, by its whole text or a part that only one open criterion has
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    check: Vec<String>,
    /// Clear a criterion
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    uncheck: Vec<String>,
    /// Tick a criterion by its place, counted from 1
    #[arg(long, value_name = "N", value_delimiter = ',')]
    check_at: Vec<usize>,
    /// Clear a criterion by its place
    #[arg(long, value_name = "N", value_delimiter = ',')]
    uncheck_at: Vec<usize>,
    /// Tick a plan's step, counted from 1 through the whole plan
    #[arg(long, value_name = "N", value_delimiter = ',')]
    step: Vec<usize>,
    /// Clear a plan's step
    #[arg(long, value_name = "N", value_delimiter = ',')]
    undo_step: Vec<usize>,
    /// Add Markdown to its Notes
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    note: Vec<String>,
    /// Add Markdown to its Resolution, under today's date
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    resolve: Vec<String>,
    /// The same from a file, or from stdin for `-`
    #[arg(long, value_name = "PATH")]
    resolve_file: Vec<PathBuf>,
    /// Make it wait for this id
    #[arg(long, value_name = "ID", value_delimiter = ',')]
    blocked_by: Vec<String>,
    /// Make it wait for this id no longer
    #[arg(long, value_name = "ID", value_delimiter = ',')]
    unblock: Vec<String>,
    /// Remove an attribute
    #[arg(long, value_name = "ATTR")]
    unset: Vec<String>,
    /// Refuse unless the file still has this revision, as `show` gave it
    #[arg(long, value_name = "REVISION")]
    if_revision: Option<String>,
    /// Report what would change, and write nothing
    #[arg(long)]
    dry_run: bool,
    #[command(flatten)]
    set: AttributeFlags,
}

impl Args {
    pub(crate) fn run(self, host: &Host) -> Result<u8> {
        let project = host.project()?;
        let mut input = UpdateInput::new(self.id);
        input.set = self.set.into();
        input.unset = self.unset;
        input.check = self.check;
        input.uncheck = self.uncheck;
        input.check_at = self.check_at;
        input.uncheck_at = self.uncheck_at;
        input.step = self.step;
        input.undo_step = self.undo_step;
        input.note = paragraphs(&self.note);
        let from_files: Vec<_> =
            self.resolve_file.iter().map(|path| read_text(project, path)).collect::<Result<_>>()?;
        input.resolve = paragraphs(&from_files).or(paragraphs(&self.resolve));
        input.blocked_by = self.blocked_by;
        input.unblock = self.unblock;
        input.if_revision = self.if_revision;
        input.dry_run = self.dry_run;
        let mut updated = project.update(&input)?;
        if !from_files.is_empty() && !self.resolve.is_empty() {
            let warning = "--resolve was left out, because --resolve-file is given too; \
                to add its text, run the update again with --resolve alone";
            updated.warnings.push(warning.into());
        }
        host.print(&updated, text)?;
        Ok(u8::from(!updated.unmatched.is_empty()))
    }
}

fn text(updated: &UpdateOutput) -> String {
    let mut text =
        format!("{}  {}\n", paint(style::ID, &updated.id), paint(style::DIM, &updated.path));
    text.extend(updated.changes.iter().map(|one| format!("  {}\n", change(one))));
    if updated.changes.is_empty() {
        text += "  no change\n";
    }
    for unmatched in &updated.unmatched {
        let why = match unmatched.reason {
            UnmatchedReason::Ambiguous => "matches several criteria:",
            _ if unmatched.candidates.is_empty() => "matches no criterion",
            _ => "matches no criterion; the closest:",
        };
        text += &format!("{} \"{}\" {why}\n", paint(style::ERROR, "unmatched:"), unmatched.text);
        text.extend(unmatched.candidates.iter().map(|candidate| format!("  - {candidate}\n")));
    }
    if !updated.withheld.is_empty() {
        let withheld = updated.withheld.join(" and --");
        text += &format!(
            "{} --{withheld}, until every text matches\n",
            paint(style::WARNING, "withheld:")
        );
    }
    text + &unblocked(&updated.unblocked) + &afterword(&updated.warnings, updated.dry_run)
}

pub(super) fn change(change: &FieldChange) -> String {
    match &change.id {
        Some(id) => format!("{} {}", paint(style::ID, id), field_change(change)),
        None => field_change(change),
    }
}

fn field_change(FieldChange { field, old, new, .. }: &FieldChange) -> String {
    match field.as_str() {
        "criterion" | "step" if old.get(3..) == new.get(3..) => paint(style::GOOD, new),
        "criterion" | "step" | "text" if !old.is_empty() => {
            format!("{field}: {} → {}", one_line(old), one_line(new))
        }
        "criterion" | "step" => format!("{field}: {}", one_line(new)),
        "resolution" | "note" => format!("{field} {new}"),
        _ if old.is_empty() || old == new => format!("{field}: {new}"),
        _ => format!("{field}: {old} → {new}"),
    }
}

/// The start of a text that may be long.
fn one_line(text: &str) -> String {
    const BYTES: usize = 100;
    let line = text.split_whitespace().collect::<Vec<_>>().join(" ");
    if line.len() <= BYTES {
        line
    } else {
        format!("{}…", &line[..line.floor_char_boundary(BYTES)])
    }
}
