//! Sets the researchers to work: all at once, and then the devil's advocate.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};
use std::thread;
use std::time::Duration;

use plan_core::research::{Report, Role};
use serde_json::{Value, json};

use crate::host::{Event, Host};
use crate::mailbox::{Mailbox, SERVER_NAME};
use crate::runner::{Outcome, Request, Runner};

/// How the members of a team are run.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Options {
    /// The program to start for each member. None by default; see [`Runner::detect`].
    pub runner: Option<Runner>,
    /// The model, by the runner's name for it.
    pub model: Option<String>,
    /// How long each member may take. Ten minutes by default.
    pub timeout: Duration,
    /// What the whole team may spend, in US dollars.
    pub budget_usd: Option<f64>,
    /// The `plan` command, or a program of yours that answers the arguments
    /// `research mailbox FOLDER ROLE` with [`serve_mailbox`](crate::serve_mailbox).
    /// Without one, researchers cannot message each other.
    pub mailbox: Option<PathBuf>,
}

impl Default for Options {
    fn default() -> Self {
        let timeout = Duration::from_secs(600);
        Options { runner: None, model: None, timeout, budget_usd: None, mailbox: None }
    }
}

/// What became of each researcher.
pub(crate) type Outcomes = BTreeMap<Role, Outcome<Report>>;

pub(crate) struct Team<'a> {
    pub(crate) runner: &'a Runner,
    pub(crate) options: &'a Options,
    pub(crate) host: &'a dyn Host,
    pub(crate) root: &'a Path,
    pub(crate) objective: &'a str,
    pub(crate) share_usd: Option<f64>,
}

impl Team<'_> {
    pub(crate) fn research(&self, prompts: &BTreeMap<Role, String>) -> Outcomes {
        let roles: Vec<_> = prompts.keys().copied().collect();
        let mailbox = self.options.mailbox.as_ref().and_then(|program| {
            let warn = |error: &_| {
                self.host.event(Event::Warning(&format!("researchers have no mailbox: {error}")));
            };
            Mailbox::open(program, &roles).inspect_err(warn).ok()
        });
        let outcomes = Mutex::new(Outcomes::new());
        let lock = || outcomes.lock().unwrap_or_else(PoisonError::into_inner);
        let work = |role: Role, prompt: &str| {
            let mut request = self.request(role.as_str(), prompt, role.tools());
            request.mailbox = mailbox.as_ref().map(|mailbox| mailbox.server(role));
            let outcome = self.runner.ask(&request, self.host);
            if let Some(mailbox) = &mailbox {
                mailbox.close(role);
            }
            // The end is announced under the lock, so that the counts come in order.
            let mut outcomes = lock();
            self.finished(role.as_str(), &outcome, Some((outcomes.len() + 1, roles.len())));
            outcomes.insert(role, outcome);
        };

        thread::scope(|scope| {
            for (&role, prompt) in prompts.iter().filter(|(role, _)| **role != Role::DevilsAdvocate)
            {
                scope.spawn(move || work(role, prompt));
            }
        });
        if let Some(prompt) = prompts.get(&Role::DevilsAdvocate) {
            let prompt = format!("{prompt}\n{}", reports_section(&lock()));
            work(Role::DevilsAdvocate, &prompt);
        }
        std::mem::take(&mut lock())
    }

    pub(crate) fn request<'a>(
        &'a self,
        member: &'a str,
        prompt: &'a str,
        tools: &'a [&str],
    ) -> Request<'a> {
        Request {
            member,
            objective: self.objective,
            prompt,
            tools,
            root: self.root,
            model: self.options.model.as_deref(),
            budget_usd: self.share_usd,
            timeout: self.options.timeout,
            mailbox: None,
        }
    }

    pub(crate) fn finished<T>(
        &self,
        member: &str,
        outcome: &Outcome<T>,
        count: Option<(usize, usize)>,
    ) {
        let failure = outcome.answer.as_ref().err().map(ToString::to_string);
        let Outcome { duration, cost_usd, .. } = *outcome;
        let failure = failure.as_deref();
        self.host.event(Event::Finished { member, failure, duration, cost_usd, count });
    }
}

/// The part of a researcher's prompt that depends on how the team is run.
pub(crate) fn team_section(role: Role, roles: &[Role], options: &Options) -> String {
    let peers: Vec<_> =
        roles.iter().filter(|&&peer| peer != role).map(|peer| peer.as_str()).collect();
    let messaging = match options.mailbox {
        Some(_) => format!(
            "Write to one with the `message_peer` tool of the `{SERVER_NAME}` MCP server. Messages do not \
             interrupt you, so call `read_messages` after your first look and again before you report."
        ),
        None => "You cannot message them in this run.".into(),
    };
    format!(
        "## This run\n\nYour peers are {}. {messaging}\n\n\
         You are stopped after {} seconds, and a late report is lost. Your final answer is the report \
         and nothing else.\n",
        peers.join(", "),
        options.timeout.as_secs_f64(),
    )
}

/// The reports so far, for the prompt of a member who starts later.
pub(crate) fn reports_section(outcomes: &Outcomes) -> String {
    let report = |outcome: &Outcome<Report>| match &outcome.answer {
        Ok(report) => json!(report),
        Err(_) => json!("no findings received"),
    };
    let reports: Value =
        outcomes.iter().map(|(role, outcome)| (role.as_str(), report(outcome))).collect();
    format!("## The researchers' reports\n\n```json\n{reports}\n```\n")
}
