//! The steps that `run` and `draft` share: explore, decide, research, record.

use plan_core::Result;
use plan_core::internal::team::RESEARCH;
use plan_core::internal::{task_context_input, task_section};
use plan_core::ops::{ResearchDecideInput, ResearchRecordInput, RoleReport};
use plan_core::research::{Report, Role};
use plan_store::Project;
use serde_json::Value;

use crate::crew::{Briefed, Crew};
use crate::explore::{Exploration, explore};
use crate::host::Host;
use crate::options::Options;
use crate::output::Output;
use crate::runner::Runner;

/// What planning takes from the research.
#[derive(Default)]
pub(crate) struct Brief {
    pub(crate) text: String,
    /// Each on one line, and each once.
    pub(crate) questions: Vec<String>,
}

pub(crate) struct Job<'a> {
    pub(crate) crew: Crew<'a, Report>,
    task: Option<&'a str>,
    /// This is the task if it is an entity of this project, and not of another tracker.
    pub(crate) own_task: Option<&'a str>,
    pub(crate) exploration: Exploration,
    /// What every member is told about the repository and the task.
    pub(crate) context: String,
    briefed: Vec<Briefed>,
    /// What the team has handed in, once it has run.
    found: Option<ResearchRecordInput>,
    pub(crate) output: Output,
}

impl<'a> Job<'a> {
    /// Checks the input and explores.
    pub(crate) fn start(
        project: &'a Project,
        options: &'a Options,
        host: &'a dyn Host,
        objective: &'a str,
        task: Option<&'a str>,
    ) -> Result<Self> {
        options.check()?;
        let exploration = explore(project.root(), objective);
        let task_context =
            task.and_then(|task| project.context(&task_context_input(task)).ok()?.markdown);
        let own_task = task.filter(|_| task_context.is_some());
        let task_context = task_context.as_deref().map(task_section).unwrap_or_default();
        Ok(Job {
            crew: Crew::new(&RESEARCH, project, options, host, objective),
            task,
            own_task,
            context: format!("{}{task_context}", exploration.summary().trim_end()),
            exploration,
            briefed: Vec::new(),
            found: None,
            output: Output::default(),
        })
    }

    /// Refuses now, before any money is spent, what recording would refuse later.
    pub(crate) fn check_recording(&self, plan: Option<&str>) -> Result<()> {
        let mut input = self.record_input(vec![RoleReport::failed(Role::CodebaseAnalyst, "")]);
        input.plan = plan.map(str::to_owned);
        input.dry_run = true;
        self.crew.project.research_record(&input).map(drop)
    }

    /// Chooses the team and shares out the budget. `others` counts the agents that come after its lead.
    pub(crate) fn decide(&mut self, flag: Option<&str>, others: usize) -> Result<()> {
        let mut input = ResearchDecideInput::new(self.crew.objective);
        input.flags.extend(flag.map(str::to_owned));
        input.paths.extend(self.exploration.tied.keys().cloned());
        input.context = Some(self.context.clone());
        let decision = self.crew.project.research_decide(&input)?;
        let mut seats: Vec<_> = decision.roles.iter().map(|role| role.member()).collect();
        self.crew.share_out(&mut seats, others);
        for (role, prompt) in
            decision.prompts.iter().filter(|(role, _)| seats.contains(&role.member()))
        {
            self.output.roles.push(*role);
            self.briefed.push(self.crew.brief(role.member(), prompt, &seats));
        }
        self.output.reasons = decision.reasons;
        self.output.unreadable = decision.unreadable;
        Ok(())
    }

    /// Ends a dry run, with the prompts that the team would have been given.
    pub(crate) fn finish_dry_run(mut self) -> Output {
        for (seat, prompt) in std::mem::take(&mut self.briefed) {
            self.output.prompts.insert(seat.name.to_owned(), prompt);
        }
        self.output.dry_run = true;
        self.finish()
    }

    pub(crate) fn finish(self) -> Output {
        let Crew { share_usd, members, warnings, .. } = self.crew;
        Output { share_usd, members, warnings, ..self.output }
    }

    /// Runs the researchers, and then their lead if they found anything.
    pub(crate) fn research(&mut self, runner: &Runner) {
        let outcomes = self.crew.work(runner, &self.briefed);
        let mut reports = Vec::new();
        for (&role, outcome) in self.output.roles.iter().zip(outcomes) {
            let mut entry = match outcome.answer {
                Ok(report) => RoleReport::new(role, report),
                Err(failure) => RoleReport::failed(role, failure.to_string()),
            };
            entry.cost_usd = outcome.cost_usd;
            entry.seconds = Some(outcome.duration.as_secs_f64());
            reports.push(entry);
        }
        let mut found = self.record_input(reports);
        let trial = self.crew.project.research_record(&trial_of(&found));
        if let Some(prompt) = trial.ok().and_then(|trial| trial.lead_prompt) {
            found.lead = Some(self.crew.lead(runner, &prompt));
        }
        self.found = Some(found);
    }

    /// The brief as it will be recorded, if the team has run.
    pub(crate) fn preview(&self) -> Option<Brief> {
        let trial = self.crew.project.run_edit(&trial_of(self.found.as_ref()?)).ok()?;
        let text_at =
            |path: &str| trial.changes.iter().find(|change| change.path() == path)?.text();
        let manifest = text_at(&trial.output.manifest)?;
        let entry = manifest.trim_end().rsplit(['\n', '\r', '\u{FEFF}']).next()?;
        let mut entry: Value = serde_json::from_str(entry).ok()?;
        let questions = serde_json::from_value(entry["needs_followup"].take()).ok()?;
        Some(Brief { text: text_at(&trial.output.path)?, questions })
    }

    /// Writes the brief. After an interruption it does so only if there is a report to keep.
    pub(crate) fn record(&mut self, plan: Option<&str>) -> Result<()> {
        let Some(mut input) = self.found.take() else { return Ok(()) };
        if self.output.interrupted && input.reports.iter().all(|given| given.report.is_none()) {
            return Ok(());
        }
        input.plan = plan.map(str::to_owned);
        let project = self.crew.project;
        let mut recorded = project.research_record(&input);
        // The plan or the task may have been removed or broken meanwhile, and the reports were paid for.
        for link in ["plan", "task"] {
            let field = if link == "plan" { &mut input.plan } else { &mut input.task };
            if let Err(error) = &recorded
                && let Some(id) = field.take()
            {
                self.crew.warn(format!("the brief is recorded without the {link} {id}: {error}"));
                recorded = project.research_record(&input);
            }
        }
        let recorded = recorded?;
        for warning in &recorded.warnings {
            self.crew.warn(warning.clone());
        }
        self.output.research = Some(recorded);
        Ok(())
    }

    fn record_input(&self, reports: Vec<RoleReport>) -> ResearchRecordInput {
        let mut input = ResearchRecordInput::new(self.crew.objective, reports);
        input.task = self.task.map(str::to_owned);
        input
    }
}

/// A dry run of recording, which does not depend on the task's still being there.
fn trial_of(input: &ResearchRecordInput) -> ResearchRecordInput {
    let mut trial = input.clone();
    trial.task = None;
    trial.dry_run = true;
    trial
}
