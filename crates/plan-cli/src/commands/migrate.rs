use plan_core::Result;
use plan_core::ops::{MigrateInput, MigrateOutput, Migrated, Migration, PassedOver};

use crate::flags::word;
use crate::host::Host;
use crate::style::{self, count, paint};
use crate::table::{section, table};

/// Bring an older plan up to today's conventions
#[derive(clap::Args)]
#[command(after_help = "\
Migrations:
  filenames      Make each file's name start with its id
  dependencies   Retitle `## Dependencies` as `## Blocked by`, and list lines that sound reversed
  pr-attrs       Fill in `pr` on finished items, from GitHub's merge and squash commits

Examples:
  plan migrate filenames
  plan migrate filenames --apply --git")]
pub(crate) struct Args {
    /// filenames, dependencies or pr-attrs
    #[arg(value_name = "MIGRATION", value_parser = word::<Migration>)]
    subcommand: Migration,
    /// Make the changes, all or none
    #[arg(long)]
    apply: bool,
    /// Only show them, which is the default
    #[arg(long, conflicts_with = "apply")]
    dry_run: bool,
    /// With --apply: stage the changed files
    #[arg(long)]
    git: bool,
}

impl Args {
    pub(crate) fn run(self, host: &Host) -> Result<u8> {
        let project = host.project()?;
        let stages = self.apply && self.git;
        if stages {
            // Fails without a repository, while nothing has changed.
            project.stage([])?;
        }
        let mut input = MigrateInput::new(self.subcommand);
        input.apply = self.apply;
        let edited = project.run_edit(&input)?;
        if stages {
            project.stage(edited.changes.iter().map(|change| change.path()))?;
        }
        host.print(&edited.output, |report| text(report, self.apply))?;
        Ok(edited.output.exit_code)
    }
}

fn text(report: &MigrateOutput, applied: bool) -> String {
    let left = |heading, files: &[PassedOver]| {
        section(
            heading,
            &table("  ", files.iter().map(|file| [file.file.clone(), file.reason.clone()])),
        )
    };
    let (rows, noun, notes): (Vec<[String; 2]>, _, _) = match &report.migrated {
        Migrated::Filenames(files) => (
            files
                .planned
                .iter()
                .map(|file| [file.from.clone(), format!("→ {}", file.to)])
                .collect(),
            "file",
            String::new(),
        ),
        Migrated::Dependencies(found) => {
            let flag = |flag: &plan_core::ops::ReverseFlag| {
                format!("  {}:{}: {}\n    {}\n", flag.file, flag.line, flag.reason, flag.text)
            };
            let flags: String = found.reverse_flags.iter().map(flag).collect();
            let rows =
                found.renamed.iter().map(|at| [format!("{}:{}", at.file, at.line), String::new()]);
            (rows.collect(), "heading", section("These may belong under Blocks", &flags))
        }
        Migrated::PrAttrs(found) => {
            let rows =
                found.resolved.iter().map(|item| [paint(style::ID, &item.id), item.pr.clone()]);
            (
                rows.collect(),
                "item",
                left("Not found", &found.unresolved) + &left("Skipped", &found.skipped),
            )
        }
        _ => (Vec::new(), "change", String::new()),
    };
    let total = count(rows.len(), noun);
    let (heading, summary) = match (applied, rows.is_empty()) {
        (_, true) => ("", "Nothing to change.".to_owned()),
        (true, _) => ("Changed", format!("{total} changed.")),
        (false, _) => ("Would change", format!("{total} would change; --apply does it.")),
    };
    let problems = left("Errors", &report.errors) + &super::afterword(&report.warnings, false);
    section(heading, &table("  ", rows)) + &notes + &problems + &summary
}
