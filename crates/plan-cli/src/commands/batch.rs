use std::path::PathBuf;

use plan_core::Result;
use plan_core::internal::parse_input;
use plan_core::ops::{BatchInput, BatchOutput};

use super::update::change;
use super::{afterword, diff, unblocked};
use crate::host::{Host, read_text};
use crate::style::{self, paint};

/// Make several changes in one write: all of them, or none
#[derive(clap::Args)]
#[command(after_help = r#"Examples:
  plan batch --from replan.json --dry-run
  plan batch --from - < replan.json

Each step has an `op` (create, update, edit, supersede or delete) and that operation's fields.
@key stands for the id of an entity that the batch creates:
  {"steps": [{"op": "create", "key": "a", "type": "work", "title": "Add the endpoint"},
             {"op": "supersede", "id": "WORK-004", "by": ["@a"]},
             {"op": "delete", "id": "WORK-007", "unlink": true}]}"#)]
pub(crate) struct Args {
    /// The JSON file with the steps; `-` is stdin
    #[arg(long, value_name = "FILE")]
    from: PathBuf,
    /// Report what would change, and write nothing
    #[arg(long)]
    dry_run: bool,
}

impl Args {
    pub(crate) fn run(self, host: &Host) -> Result<u8> {
        let project = host.project_or_new()?;
        let mut input: BatchInput = parse_input(&read_text(project, &self.from)?)?;
        input.dry_run |= self.dry_run;
        host.print(&project.batch(&input)?, text)?;
        Ok(0)
    }
}

fn text(batch: &BatchOutput) -> String {
    let mut text = String::new();
    for step in &batch.steps {
        let key = step.key.as_ref().map(|key| format!(" @{key}")).unwrap_or_default();
        let id = paint(style::ID, &step.id);
        text += &format!("{} {id}{key}  {}\n", step.op, paint(style::DIM, &step.path));
        text.extend(step.changes.iter().map(|one| format!("  {}\n", change(one))));
    }
    text += &diff(batch.diff.as_deref());
    text + &unblocked(&batch.unblocked) + &afterword(&batch.warnings, batch.dry_run)
}
