//! The steps that `run` and `draft` share: explore, decide, research, record.

use std::collections::BTreeMap;

use plan_core::ops::{
    ContextInput, Include, ResearchDecideInput, ResearchRecordInput, RoleReport, Violation,
};
use plan_core::research::Role;
use plan_core::{Error, ErrorCode, Result};
use plan_store::Project;

use crate::baseline::Baseline;
use crate::budget;
use crate::explore::{Exploration, explore};
use crate::host::{Event, Host};
use crate::output::{Member, Output};
use crate::runner::Runner;
use crate::team::{self, Options, Outcomes, Team};

/// Every prompt repeats the task's context, so it is kept short.
const TASK_CONTEXT_BYTES: usize = 12_000;
const ENOUGH_CORE_ROLES: usize = 3;

pub(crate) struct Job<'a> {
    pub(crate) project: &'a Project,
    pub(crate) options: &'a Options,
    pub(crate) host: &'a dyn Host,
    pub(crate) objective: &'a str,
    task: Option<&'a str>,
    /// This is the task if it is an entity of this project, and not of another tracker.
    pub(crate) own_task: Option<&'a str>,
    pub(crate) exploration: Exploration,
    /// What every member is told about the repository and the task.
    pub(crate) context: String,
    prompts: BTreeMap<Role, String>,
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
        let invalid = |message| Err(Error::new(ErrorCode::InvalidInput, message));
        if options.budget_usd.is_some_and(|usd| !(usd.is_finite() && usd > 0.0)) {
            return invalid("the budget must be more than 0");
        }
        if options.timeout.is_zero() {
            return invalid("the timeout must be more than 0");
        }
        let exploration = explore(project.root(), objective);
        let task_context = task.and_then(|task| {
            let mut input = ContextInput::new(task);
            input.include = vec![Include::All];
            input.markdown = true;
            input.max_bytes = Some(TASK_CONTEXT_BYTES);
            project.context(&input).ok()?.markdown
        });
        let own_task = task.filter(|_| task_context.is_some());
        let task_context = task_context
            .map(|text| format!("\nThe task that this serves:\n\n<task>\n{text}\n</task>"));
        let context = exploration.summary() + &task_context.unwrap_or_default();
        Ok(Job {
            project,
            options,
            host,
            objective,
            task,
            own_task,
            exploration,
            context,
            prompts: BTreeMap::new(),
            output: Output::default(),
        })
    }

    /// Refuses now, before any money is spent, what recording would refuse later.
    pub(crate) fn check_recording(&self, plan: Option<&str>) -> Result<()> {
        let mut input =
            self.record_input(vec![RoleReport::failed(Role::CodebaseAnalyst, "")], plan);
        input.dry_run = true;
        self.project.research_record(&input).map(drop)
    }

    /// Chooses the team and shares out the budget. `others` counts members that are not researchers.
    pub(crate) fn decide(&mut self, flag: Option<&str>, others: usize) -> Result<()> {
        let mut input = ResearchDecideInput::new(self.objective);
        input.flags.extend(flag.map(str::to_owned));
        input.paths.extend(self.exploration.tied.keys().cloned());
        input.context = Some(self.context.clone());
        let decision = self.project.research_decide(&input)?;
        self.output.reasons = decision.reasons;
        self.output.roles = decision.roles;
        self.output.unreadable = decision.unreadable;
        if let Some(total) = self.options.budget_usd {
            self.share_out(total, others);
        }
        let roles = &self.output.roles;
        let on_team = decision.prompts.into_iter().filter(|(role, _)| roles.contains(role));
        let complete = |(role, prompt)| {
            (role, format!("{prompt}\n{}", team::team_section(role, roles, self.options)))
        };
        self.prompts = on_team.map(complete).collect();
        Ok(())
    }

    fn share_out(&mut self, total: f64, others: usize) {
        let (share, dropped) = budget::share(total, &mut self.output.roles, others);
        self.output.share_usd = Some(share);
        let Some(runner) = &self.options.runner else { return };
        for role in dropped {
            self.warn(format!("the budget leaves no room for the {role}"));
        }
        if share < budget::USEFUL_SHARE_USD {
            self.warn(format!(
                "each member gets ${share:.2}, and may be stopped before it reports"
            ));
        }
        if let Some(caveat) = runner.budget_caveat() {
            self.warn(caveat.to_owned());
        }
    }

    /// Ends a dry run, with the prompts that the team would have been given.
    pub(crate) fn finish_dry_run(mut self) -> Output {
        self.output
            .prompts
            .extend(self.prompts.into_iter().map(|(role, prompt)| (role.to_string(), prompt)));
        self.output.dry_run = true;
        self.output
    }

    pub(crate) fn team(&self, runner: &'a Runner) -> Team<'a> {
        let Job { project, options, host, objective, .. } = *self;
        Team {
            runner,
            options,
            host,
            root: project.root(),
            objective,
            share_usd: self.output.share_usd,
        }
    }

    pub(crate) fn research(&mut self, runner: &'a Runner) -> Outcomes {
        let outcomes = self.team(runner).research(&self.prompts);
        self.output
            .members
            .extend(outcomes.iter().map(|(role, outcome)| Member::new(role.as_str(), outcome)));
        let core = outcomes
            .iter()
            .filter(|(role, outcome)| role.is_core() && outcome.answer.is_ok())
            .count();
        if core < ENOUGH_CORE_ROLES && !self.host.cancelled() {
            self.warn(format!("only {core} of the 4 core researchers reported"));
        }
        outcomes
    }

    /// Warns of any change to the plan, and gives RSCH-001 if the codebase has changed.
    ///
    /// A change to the plan is no violation, since other agents may be working through it meanwhile.
    pub(crate) fn changes_since(&mut self, before: &Baseline) -> Option<Violation> {
        let changes = before.changes(self.project);
        match changes.plan {
            Ok(paths) if paths.is_empty() => {}
            Ok(paths) => self.warn(format!(
                "the plan changed during the run, so check that you meant these changes: {}",
                Vec::from_iter(paths).join(", ")
            )),
            Err(error) => {
                self.warn(format!("the plan changed during the run, and cannot be read: {error}"));
            }
        }
        changes.codebase
    }

    /// Writes the brief. After an interruption it does so only if there is a report to keep.
    pub(crate) fn record(&mut self, outcomes: &Outcomes, plan: Option<&str>) -> Result<()> {
        if outcomes.is_empty()
            || self.output.interrupted && outcomes.values().all(|o| o.answer.is_err())
        {
            return Ok(());
        }
        let entry = |(&role, outcome): (&Role, &crate::runner::Outcome<_>)| {
            let mut entry = match &outcome.answer {
                Ok(report) => RoleReport::new(role, Clone::clone(report)),
                Err(failure) => RoleReport::failed(role, failure.to_string()),
            };
            entry.cost_usd = outcome.cost_usd;
            entry.seconds = Some(outcome.duration.as_secs_f64());
            entry
        };
        let mut input = self.record_input(outcomes.iter().map(entry).collect(), plan);
        let mut recorded = self.project.research_record(&input);
        // The plan or the task may have been removed or broken meanwhile, and the reports were paid for.
        for link in ["plan", "task"] {
            let field = if link == "plan" { &mut input.plan } else { &mut input.task };
            if let Err(error) = &recorded
                && let Some(id) = field.take()
            {
                self.warn(format!("the brief is recorded without the {link} {id}: {error}"));
                recorded = self.project.research_record(&input);
            }
        }
        self.output.research = Some(recorded?);
        Ok(())
    }

    fn record_input(&self, reports: Vec<RoleReport>, plan: Option<&str>) -> ResearchRecordInput {
        let mut input = ResearchRecordInput::new(self.objective, reports);
        input.task = self.task.map(str::to_owned);
        input.plan = plan.map(str::to_owned);
        input
    }

    pub(crate) fn warn(&mut self, warning: String) {
        let warning = crate::failure::one_line(&warning, usize::MAX);
        self.host.event(Event::Warning(&warning));
        self.output.warnings.push(warning);
    }
}
