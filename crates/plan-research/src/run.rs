//! `plan research run`.

use plan_core::Result;
use plan_store::Project;

use crate::baseline::Baseline;
use crate::host::Host;
use crate::job::Job;
use crate::options::Options;
use crate::output::Output;

/// Asks for an objective to be researched.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct RunInput {
    /// What to research.
    pub objective: String,
    /// The id of the task that it serves. The researchers are given its context.
    pub task: Option<String>,
    /// The id of an implementation plan, whose Context gets the brief.
    pub plan: Option<String>,
    /// Give the team and its prompts, and start nothing.
    pub dry_run: bool,
}

impl RunInput {
    /// Asks about this objective.
    pub fn new(objective: impl Into<String>) -> Self {
        Self { objective: objective.into(), ..Self::default() }
    }
}

/// Runs the team, however simple the objective, and records its brief.
///
/// A researcher's failure is no error, and neither is a broken protocol: look at the output's
/// `members`, and at the `violations` of its `research`.
pub fn run(
    project: &Project,
    input: &RunInput,
    options: &Options,
    host: &dyn Host,
) -> Result<Output> {
    let mut job = Job::start(project, options, host, &input.objective, input.task.as_deref())?;
    job.check_recording(input.plan.as_deref())?;
    job.decide(Some("--research"), 0)?;
    if input.dry_run {
        return Ok(job.finish_dry_run());
    }
    let runner = options.needed_runner("researchers")?;

    let before = Baseline::take(project)?;
    job.research(runner);
    job.output.interrupted = host.cancelled();
    let changes = job.crew.changes_since(&before);
    job.record(input.plan.as_deref())?;
    if let Some(brief) = &mut job.output.research {
        brief.violations.splice(..0, changes);
    }
    Ok(job.finish())
}
