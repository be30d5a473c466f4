//! The flags that say whether a team runs, and how.

use std::path::PathBuf;
use std::process::Command;
use std::time::Duration;

use plan_core::{Error, ErrorCode, Result};
use plan_research::{Options, Runner};
use plan_store::internal::shown_path;

#[derive(clap::Args)]
pub(crate) struct ResearchFlags {
    /// Run the research team, whatever the objective
    #[arg(long, overrides_with_all = ["no_research", "quick"])]
    research: bool,
    /// Skip the research team
    #[arg(long)]
    no_research: bool,
    /// Skip the research team and the questions
    #[arg(long)]
    pub quick: bool,
    /// Ask nothing; open questions go into the plan
    #[arg(long)]
    pub no_clarify: bool,
    #[arg(long, hide = true)]
    no_align: bool,
    #[arg(long, hide = true)]
    no_interview: bool,
}

impl ResearchFlags {
    /// The flag that counts. clap has already unset those that a later one overrides.
    pub(crate) fn last(&self) -> Option<&'static str> {
        let flags = [
            (self.research, "--research"),
            (self.no_research, "--no-research"),
            (self.quick, "--quick"),
        ];
        flags.into_iter().find_map(|(given, flag)| given.then_some(flag))
    }
}

#[derive(clap::Args)]
pub(crate) struct TeamFlags {
    /// The agent program [default: the first of claude and codex on PATH]
    #[arg(long, value_parser = ["claude", "codex", "none"])]
    runner: Option<String>,
    /// A program of your own, which gets a request as JSON on stdin and prints its report
    #[arg(long, value_name = "PROGRAM", conflicts_with = "runner")]
    runner_command: Option<PathBuf>,
    /// The model, by the runner's name for it [default: sonnet for claude, else the runner's own]
    #[arg(long)]
    model: Option<String>,
    /// What the whole team may spend, in US dollars
    #[arg(long, value_name = "AMOUNT")]
    budget_usd: Option<f64>,
    /// How long each agent may take
    #[arg(long, value_name = "SECONDS", default_value = "600", value_parser = seconds)]
    timeout: Duration,
    /// Show the team and its prompts, and start nothing
    #[arg(long)]
    pub dry_run: bool,
}

impl TeamFlags {
    pub(crate) fn runner(&self) -> Result<Option<Runner>> {
        Ok(match (&self.runner_command, self.runner.as_deref()) {
            (Some(program), _) => Some(Runner::command(program).ok_or_else(|| {
                let message = format!("`{}` is not a program that can be run", shown_path(program));
                Error::new(ErrorCode::NoRunner, message)
                    .with_hint("give a name on PATH, or a path such as ./runner, with no arguments")
            })?),
            (_, Some("claude")) => Runner::claude(),
            (_, Some("codex")) => Runner::codex(),
            (_, Some(_)) => None,
            (_, None) => Runner::detect(),
        })
    }

    /// All but the runner, whose absence each command treats in its own way.
    pub(crate) fn options(&self) -> Options {
        let mut options = Options::default();
        (options.model, options.budget_usd) = (self.model.clone(), self.budget_usd);
        options.timeout = self.timeout;
        options.mailbox = std::env::current_exe().ok();
        options
    }

    /// Gives the same flags to another `plan`, with a budget of its own.
    pub(crate) fn pass_on(&self, command: &mut Command, budget_usd: Option<f64>) {
        let flags = [
            ("runner", self.runner.clone()),
            ("runner-command", self.runner_command.as_ref().map(shown_path)),
            ("model", self.model.clone()),
            ("budget-usd", budget_usd.map(|usd| usd.to_string())),
            ("timeout", Some(self.timeout.as_secs_f64().to_string())),
        ];
        command.args(
            flags.into_iter().filter_map(|(name, value)| Some(format!("--{name}={}", value?))),
        );
    }
}

fn seconds(text: &str) -> Result<Duration, &'static str> {
    let seconds = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    seconds.ok_or("expected a number of seconds")
}
