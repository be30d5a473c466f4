use std::env;
use std::io;
use std::path::PathBuf;
use std::process::{Command, Stdio};

use plan_core::Result;
use plan_research::{DraftInput, Output, Research};
use plan_store::internal::shown_path;

use crate::host::Host;
use crate::output;
use crate::style::{self, paint};
use crate::team::{self, Preview, ResearchFlags, TeamFlags, Terminal};

/// Write an implementation plan, with a research brief if the objective is complex
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  plan draft 'Add WebSocket notifications across frontend, backend and database' --budget-usd 4
  plan draft 'Add a React dashboard' --research --dry-run     the team and its prompts, for nothing
  plan draft 'Migrate sessions to Redis' --review             research, plan and review
  plan draft 'Fix the date format' --runner none              an outline, with no agent

Of the flags that ask for research or skip it, the last wins. If the team fails, the plan is still written.")]
pub(crate) struct Args {
    /// What the plan is to achieve
    objective: String,
    #[command(flatten)]
    flags: ResearchFlags,
    /// Write the plan without waiting for the team, which adds its brief when it is ready
    #[arg(long, overrides_with_all = ["research", "no_research", "quick"])]
    research_bg: bool,
    /// Have the review team look at the new plan; `plan review apply` then makes its edits
    #[arg(long)]
    review: bool,
    /// The task that this serves; the agents are given its context
    #[arg(long, value_name = "ID")]
    task: Option<String>,
    #[command(flatten)]
    team: TeamFlags,
}

impl Args {
    pub(crate) fn run(self, host: &Host) -> Result<u8> {
        let mut input = DraftInput::new(&self.objective);
        input.task.clone_from(&self.task);
        input.dry_run = self.team.dry_run;
        input.review = self.review;
        input.no_clarify = self.flags.no_clarify || self.flags.quick;
        input.research = match self.flags.last() {
            _ if self.research_bg => Research::Later,
            Some("--research") => Research::Always,
            Some(_) => Research::Never,
            None => Research::IfComplex,
        };
        let mut options = self.team.options();
        options.runner = self.team.runner().unwrap_or_else(|error| {
            output::note(&format!("{} {error}", paint(style::WARNING, "warning:")));
            None
        });
        let done =
            plan_research::draft(host.project_or_new()?, &input, &options, &Terminal::new()?)?;

        if let Some(plan) = done.plan.as_ref().filter(|_| self.research_bg && !done.dry_run)
            && options.runner.is_some()
            && !done.interrupted
        {
            output::note(&match self.research_in_background(host, &plan.id, &done) {
                Ok((id, log)) => {
                    format!("Research: goes on as process {id}, and logs to {}", shown_path(&log))
                }
                Err(error) => {
                    format!("{} research did not start: {error}", paint(style::WARNING, "warning:"))
                }
            });
        }
        host.print(&done, |done| {
            if done.dry_run { Preview::from(done).text(&options) } else { text(done) }
        })?;
        let mut members = done.members.clone();
        members.extend(done.review.iter().flat_map(|review| review.members.clone()));
        Ok(team::finish(&members, done.interrupted, 0))
    }

    /// Starts `plan research run --plan`, to outlive this process. Gives its id and its log.
    fn research_in_background(
        &self,
        host: &Host,
        plan: &str,
        done: &Output,
    ) -> io::Result<(u32, PathBuf)> {
        let log = tempfile::Builder::new().prefix("plan-research-").suffix(".log").tempfile()?;
        let (log, path) = log.keep()?;
        let mut command = Command::new(env::current_exe()?);
        command.args(["research", "run", &format!("--plan={plan}")]);
        if let Some(dir) = host.named_dir() {
            command.arg("--dir").arg(dir);
        }
        command.args(self.task.as_ref().map(|task| format!("--task={task}")));
        let with_lead = done.roles.len() + 1;
        self.team.pass_on(&mut command, done.share_usd.map(|share| share * with_lead as f64));
        command
            .args(["--", &self.objective])
            .stdin(Stdio::null())
            .stdout(log.try_clone()?)
            .stderr(log);
        // Out of reach of the terminal's Ctrl-C.
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(&mut command, 0);
        #[cfg(windows)]
        std::os::windows::process::CommandExt::creation_flags(
            &mut command,
            plan_store::internal::HIDDEN_CONSOLE,
        );
        Ok((command.spawn()?.id(), path))
    }
}

fn text(done: &Output) -> String {
    let brief = done.research.as_ref().map(|brief| brief.message.clone());
    let is_outline =
        !done.members.iter().any(|member| member.role == "planner" && member.error.is_none());
    let verb = if is_outline { "Outlined" } else { "Drafted" };
    let plan = done.plan.as_ref().map(|plan| format!("{verb} {}.", plan.path));
    let review =
        done.review.as_ref().and_then(|review| Some(review.recorded.as_ref()?.message.clone()));
    plan.into_iter().chain(brief).chain(review).collect::<Vec<_>>().join(" ")
}
