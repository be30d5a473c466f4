use plan_core::Result;
use plan_core::ops::{ResearchDecideInput, ResearchDecideOutput};

use crate::flags::paragraphs;
use crate::host::Host;
use crate::team::{ResearchFlags, lineup};

/// Say whether an objective calls for a research team, and who would be on it
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  plan research decide 'Migrate sessions to Redis'
  plan research decide 'Compare search indexes' --task WORK-012
  plan research decide 'Rename parse_token' --explore
  plan research decide 'Add a React dashboard' --research --format json     with each role's prompt")]
pub(crate) struct Args {
    /// What the plan is to achieve
    objective: String,
    /// The task that it serves; the prompts get its context
    #[arg(long, value_name = "ID")]
    task: Option<String>,
    #[command(flatten)]
    flags: ResearchFlags,
    /// A source file that the objective names
    #[arg(long = "path", alias = "paths", value_name = "FILE")]
    paths: Vec<String>,
    /// What is known about the repository, for the prompts
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    context: Vec<String>,
    /// Scan the repository for the paths and the context, as `plan draft` does
    #[arg(long, conflicts_with = "context")]
    explore: bool,
    /// Mark it as a research task, whatever its words
    #[arg(long, value_parser = ["research"])]
    protocol: Option<String>,
}

impl Args {
    pub(crate) fn run(self, host: &Host) -> Result<u8> {
        let project = host.project_or_new()?;
        let mut input = ResearchDecideInput::new(self.objective);
        input.task = self.task;
        input.paths = self.paths;
        input.context = paragraphs(&self.context);
        input.protocol = self.protocol;
        input.flags.extend(self.flags.last().map(str::to_owned));
        if self.explore {
            let found = plan_research::internal::explore(project.root(), &input.objective);
            input.context = Some(found.summary());
            input.paths.extend(found.tied.into_keys());
        }
        host.print(&project.research_decide(&input)?, text)?;
        Ok(0)
    }
}

fn text(decision: &ResearchDecideOutput) -> String {
    let protocol =
        if decision.protocol { "This is a research task: the protocol applies.\n" } else { "" };
    lineup(&decision.roles, &decision.reasons) + protocol
}
