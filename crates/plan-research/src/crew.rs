//! Sets any team to work: its members stage by stage, and then its lead.

use std::sync::{Mutex, PoisonError};
use std::thread;

use plan_core::internal::fenced;
use plan_core::internal::team::{Joins, Seat, Team};
use plan_core::ops::Violation;
use plan_core::team::{LeadOutcome, Synthesis};
use plan_store::Project;
use schemars::JsonSchema;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use crate::baseline::Baseline;
use crate::budget;
use crate::failure::{Failure, one_line};
use crate::host::{Event, Host};
use crate::mailbox::{Mailbox, SERVER_NAME};
use crate::options::Options;
use crate::output::Member;
use crate::runner::{Outcome, Request, Runner};

const LEAD: &str = "lead";
const ENOUGH_CORE_ROLES: usize = 3;

/// The tools of those who join the team's findings, which is no occasion to search the web.
const READING_TOOLS: &[&str] = &["Read", "Glob", "Grep"];

/// A member with its whole prompt.
pub(crate) type Briefed = (&'static Seat, String);

/// One run of one team, with what has come of it so far.
pub(crate) struct Crew<'a, Answer: 'static> {
    team: &'static Team<Answer>,
    pub(crate) project: &'a Project,
    pub(crate) options: &'a Options,
    pub(crate) host: &'a dyn Host,
    pub(crate) objective: &'a str,
    pub(crate) share_usd: Option<f64>,
    pub(crate) members: Vec<Member>,
    pub(crate) warnings: Vec<String>,
}

impl<'a, Answer> Crew<'a, Answer>
where
    Answer: DeserializeOwned + JsonSchema + Serialize + Send + Sync,
{
    pub(crate) fn new(
        team: &'static Team<Answer>,
        project: &'a Project,
        options: &'a Options,
        host: &'a dyn Host,
        objective: &'a str,
    ) -> Self {
        let (members, warnings) = Default::default();
        Self { team, project, options, host, objective, share_usd: None, members, warnings }
    }

    /// Shares the budget out among the `seats`, their lead and some `others`, and drops the seats
    /// for which it has no room.
    pub(crate) fn share_out(&mut self, seats: &mut Vec<&'static Seat>, others: usize) {
        let Some(total) = self.options.budget_usd else { return };
        let leads = usize::from(!seats.is_empty());
        let (share, dropped) = budget::share(total, seats, leads + others);
        self.share_usd = Some(share);
        let Some(runner) = &self.options.runner else { return };
        for seat in dropped {
            self.warn(format!("the budget leaves no room for the {}", seat.name));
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

    /// Ends a member's prompt with what depends on how the team is run.
    pub(crate) fn brief(&self, seat: &'static Seat, prompt: &str, seats: &[&Seat]) -> Briefed {
        let peers: Vec<_> =
            seats.iter().map(|peer| peer.name).filter(|name| *name != seat.name).collect();
        let messaging = if self.team.has_mailbox && self.options.mailbox.is_some() {
            format!(
                "Write to one with the `message_peer` tool of the `{SERVER_NAME}` MCP server. Messages do not \
                 interrupt you, so call `read_messages` after your first look and again before you report."
            )
        } else {
            "You cannot message them in this run.".to_owned()
        };
        let company = if peers.is_empty() {
            "You work alone.".to_owned()
        } else {
            format!("Your peers are {}. {messaging}", peers.join(", "))
        };
        (seat, format!("{prompt}\n## This run\n\n{company}\n\n{}", self.deadline()))
    }

    fn deadline(&self) -> String {
        format!(
            "You are stopped after {} seconds, and a late report is lost. Your final answer is the report \
             and nothing else.\n",
            self.options.timeout.as_secs_f64(),
        )
    }

    /// Gives what became of each member, in the order given.
    pub(crate) fn work(&mut self, runner: &Runner, briefed: &[Briefed]) -> Vec<Outcome<Answer>> {
        self.host.event(Event::TeamStarted { team: self.team.name });
        let mailbox = self.open_mailbox(briefed);
        // Each with its index in `briefed`.
        let ended = Mutex::new(Vec::new());
        let lock = || ended.lock().unwrap_or_else(PoisonError::into_inner);
        let work = |index: usize, earlier_reports: &str| {
            let (seat, prompt) = &briefed[index];
            let prompt = format!("{prompt}{earlier_reports}");
            let mut request = self.request(seat.name, &prompt, seat.tools);
            request.mailbox = mailbox.as_ref().map(|mailbox| mailbox.server(seat.name));
            let outcome = runner.ask(&request, self.host);
            if let Some(mailbox) = &mailbox {
                mailbox.close(seat.name);
            }
            // The end is announced under the lock, so that the counts come in order.
            let mut ended = lock();
            self.announce(seat.name, &outcome, Some((ended.len() + 1, briefed.len())));
            ended.push((index, outcome));
        };
        let last_stage = briefed.iter().map(|(seat, _)| seat.stage).max().unwrap_or(0);
        for stage in 0..=last_stage {
            let earlier_reports = reports_section(briefed, &lock());
            thread::scope(|scope| {
                for index in (0..briefed.len()).filter(|&index| briefed[index].0.stage == stage) {
                    let (work, earlier_reports) = (&work, &earlier_reports);
                    scope.spawn(move || work(index, earlier_reports));
                }
            });
        }
        let mut ended = std::mem::take(&mut *lock());
        ended.sort_by_key(|(index, _)| *index);
        let outcomes: Vec<_> = ended.into_iter().map(|(_, outcome)| outcome).collect();
        self.take_stock(briefed, &outcomes);
        outcomes
    }

    fn open_mailbox(&mut self, briefed: &[Briefed]) -> Option<Mailbox> {
        let program = self.options.mailbox.as_ref().filter(|_| self.team.has_mailbox)?;
        let names: Vec<_> = briefed.iter().map(|(seat, _)| seat.name).collect();
        let warn = |error: &_| self.warn(format!("researchers have no mailbox: {error}"));
        Mailbox::open(program, &names).inspect_err(warn).ok()
    }

    /// Notes what became of each member, and warns if too few of the core have reported.
    fn take_stock(&mut self, briefed: &[Briefed], outcomes: &[Outcome<Answer>]) {
        let mut asked = 0;
        let mut reported = 0;
        for ((seat, _), outcome) in briefed.iter().zip(outcomes) {
            self.members.push(Member::new(seat.name, outcome));
            if seat.joins == Joins::Always {
                asked += 1;
                reported += usize::from(outcome.answer.is_ok());
            }
        }
        if reported < ENOUGH_CORE_ROLES.min(asked) && !self.host.cancelled() {
            self.warn(format!(
                "only {reported} of the {asked} core {} reported",
                self.team.members_are
            ));
        }
    }

    /// Asks the lead, whose `prompt` the core has made from the members' reports.
    pub(crate) fn lead(&mut self, runner: &Runner, prompt: &str) -> LeadOutcome {
        let prompt = format!("{prompt}\n## This run\n\n{}", self.deadline());
        let outcome = self.ask::<Synthesis>(runner, LEAD, &prompt, |_| Ok(()));
        let mut report = match outcome.answer {
            Ok(synthesis) => LeadOutcome::new(synthesis),
            Err(failure) => LeadOutcome::failed(failure.to_string()),
        };
        report.cost_usd = outcome.cost_usd;
        report.seconds = Some(outcome.duration.as_secs_f64());
        report
    }

    /// Asks one who works alone after the team. `check` may refuse an answer that fits the schema.
    pub(crate) fn ask<T: DeserializeOwned + JsonSchema>(
        &mut self,
        runner: &Runner,
        member: &str,
        prompt: &str,
        check: fn(&T) -> Result<(), Failure>,
    ) -> Outcome<T> {
        let mut outcome = runner.ask::<T>(&self.request(member, prompt, READING_TOOLS), self.host);
        outcome.answer = outcome.answer.and_then(|answer| check(&answer).map(|()| answer));
        self.announce(member, &outcome, None);
        self.members.push(Member::new(member, &outcome));
        outcome
    }

    fn request<'r>(&'r self, member: &'r str, prompt: &'r str, tools: &'r [&str]) -> Request<'r> {
        Request {
            member,
            objective: self.objective,
            prompt,
            tools,
            root: self.project.root(),
            model: self.options.model.as_deref(),
            budget_usd: self.share_usd,
            timeout: self.options.timeout,
            mailbox: None,
        }
    }

    fn announce<T>(&self, member: &str, outcome: &Outcome<T>, count: Option<(usize, usize)>) {
        let failure = outcome.answer.as_ref().err().map(ToString::to_string);
        let Outcome { duration, cost_usd, .. } = *outcome;
        let failure = failure.as_deref();
        self.host.event(Event::Finished { member, failure, duration, cost_usd, count });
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

    pub(crate) fn warn(&mut self, warning: String) {
        let warning = one_line(&warning, usize::MAX);
        self.host.event(Event::Warning(&warning));
        self.warnings.push(warning);
    }
}

/// The reports so far, for the prompt of a member who starts later. It is empty for the first stage.
fn reports_section<A: Serialize>(briefed: &[Briefed], ended: &[(usize, Outcome<A>)]) -> String {
    if ended.is_empty() {
        return String::new();
    }
    let report = |outcome: &Outcome<A>| match &outcome.answer {
        Ok(report) => json!(report),
        Err(_) => json!("no findings received"),
    };
    let reports: Value =
        ended.iter().map(|(index, outcome)| (briefed[*index].0.name, report(outcome))).collect();
    format!("\n## The reports so far\n\n{}", fenced("json", &reports.to_string()))
}
