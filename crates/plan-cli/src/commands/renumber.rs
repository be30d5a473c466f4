use plan_core::Result;
use plan_core::ops::{Place, RenumberInput, RenumberOutput, Undecided, UndecidedReason};

use super::afterword;
use crate::host::Host;
use crate::style::{self, paint};
use crate::table::{section, table};

/// Change an id, its file's name and every reference to it
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  plan renumber WORK-012 WORK-200
  plan renumber WORK-513 --file plan/work/WORK-513-search.md

When two files have one id, --file says which to change, and git's history tells which references \
meant it. Those that it cannot decide are listed and left as they are.")]
pub(crate) struct Args {
    /// The exact id
    old: String,
    /// The id that it is to have [default: the next free one]
    new: Option<String>,
    /// Its file, from the project root, when several have the id
    #[arg(long, value_name = "PATH")]
    file: Option<String>,
    /// Show what would change, and write nothing
    #[arg(long)]
    dry_run: bool,
}

impl Args {
    pub(crate) fn run(self, host: &Host) -> Result<u8> {
        let mut input = RenumberInput::new(self.old);
        input.new = self.new;
        input.file = self.file;
        input.dry_run = self.dry_run;
        host.print(&host.project()?.renumber(&input)?, text)?;
        Ok(0)
    }
}

fn text(output: &RenumberOutput) -> String {
    let old = paint(style::ID, &output.old);
    let new = paint(style::ID, &output.new);
    let at = |place: &Place| format!("{}:{}", place.path, place.line);
    let places = |places: &[Place]| table("  ", places.iter().map(|place| [at(place)]));
    let undecided = |Undecided { place, reason, .. }: &Undecided| {
        let why = match reason {
            UndecidedReason::BothSides => "both sides wrote it",
            _ => "history does not tell",
        };
        [at(place), paint(style::WARNING, why), place.text.clone()]
    };
    let parts = [
        format!("{old} → {new}  {}\n\n", output.path),
        section("Changed", &places(&output.changed)),
        section(&format!("Kept, since they meant the other {}", output.old), &places(&output.kept)),
        section(
            &format!("Undecided: still {}, so check each", output.old),
            &table("  ", output.undecided.iter().map(undecided)),
        ),
        section("Plain text or code, not changed", &places(&output.mentions)),
        afterword(&output.warnings, output.dry_run),
    ];
    parts.concat().trim_end().to_owned()
}
