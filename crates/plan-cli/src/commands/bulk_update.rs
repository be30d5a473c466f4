use plan_core::Result;
use plan_core::ops::{BulkUpdateInput, BulkUpdateOutput, Selection};

use super::{afterword, unblocked, update};
use crate::flags::{AttributeFlags, word};
use crate::host::Host;
use crate::style::{self, count, paint};
use crate::table::table;

/// Set attributes on many entities, all or none
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  plan bulk-update WORK-012 WORK-013 --priority high
  plan bulk-update --where no-milestone --milestone v1.0 --dry-run")]
pub(crate) struct Args {
    /// The ids
    #[arg(value_name = "ID")]
    ids: Vec<String>,
    /// In place of ids, `no-milestone`: the items that this rule warns about
    #[arg(long = "where", value_name = "CONDITION", value_parser = word::<Selection>)]
    selection: Option<Selection>,
    /// Remove an attribute
    #[arg(long, value_name = "ATTR")]
    unset: Vec<String>,
    /// Report what would change, and write nothing
    #[arg(long)]
    dry_run: bool,
    #[command(flatten)]
    set: AttributeFlags,
}

impl Args {
    pub(crate) fn run(self, host: &Host) -> Result<u8> {
        let mut input = BulkUpdateInput::default();
        input.ids = self.ids;
        input.selection = self.selection;
        input.set = self.set.into();
        input.unset = self.unset;
        input.dry_run = self.dry_run;
        host.print(&host.project()?.bulk_update(&input)?, text)?;
        Ok(0)
    }
}

fn text(updated: &BulkUpdateOutput) -> String {
    let rows = updated.results.iter().map(|result| {
        let changes: Vec<_> = result.changes.iter().map(update::change).collect();
        [paint(style::ID, &result.id), changes.join(", ")]
    });
    let total = count(updated.results.len(), "item");
    format!("{}{total}\n", table("", rows))
        + &unblocked(&updated.unblocked)
        + &afterword(&updated.warnings, updated.dry_run)
}
