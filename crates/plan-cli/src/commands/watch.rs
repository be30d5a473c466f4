use plan_core::Result;
use plan_store::internal::shown_path;

use crate::host::Host;
use crate::output;

/// Print each change to the plan as a line of JSON, until stopped
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  plan watch
  plan watch | jq --unbuffered -r '.becameReady[].id'

A line says which entities changed, which became ready, and which issues came and went.")]
pub(crate) struct Args {}

impl Args {
    pub(crate) fn run(self, host: &Host) -> Result<u8> {
        let project = host.project()?;
        let watcher = project.watch();
        output::note(&format!("Watching {}", shown_path(project.root())));
        for event in watcher {
            if !output::json_line(&event)? {
                break;
            }
        }
        Ok(0)
    }
}
