//! The programs that can play a member of the team.

mod claude;
mod codex;
mod command;
mod schema;
#[cfg(test)]
mod windows_tests;

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::{Duration, Instant};

use schemars::JsonSchema;
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::failure::{Failure, one_line};
use crate::host::{Event, Host};
use crate::mailbox::Server;
use crate::process::{self, Exit};

/// A report goes into other prompts and into the repository, so it has a cap of its own.
const MAX_ANSWER: usize = 256 << 10;

/// The program that is started once for each member of the team.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Runner {
    /// Claude Code, at this path.
    Claude(PathBuf),
    /// The Codex CLI, at this path.
    Codex(PathBuf),
    /// Any program that takes `{role, objective, prompt, schema}` on stdin and prints its report.
    Command(PathBuf),
}

impl Runner {
    /// Claude Code if it is on `PATH`, or else Codex.
    pub fn detect() -> Option<Runner> {
        Runner::claude().or_else(Runner::codex)
    }

    /// Claude Code, if it is on `PATH`.
    pub fn claude() -> Option<Runner> {
        find_on_path("claude").map(Runner::Claude)
    }

    /// Codex, if it is on `PATH`.
    pub fn codex() -> Option<Runner> {
        find_on_path("codex").map(Runner::Codex)
    }

    /// A program of your own, if it can be run: a path from the working directory, or a name on `PATH`.
    pub fn command(program: &Path) -> Option<Runner> {
        let path = if program.components().count() > 1 {
            which::which(program).ok()
        } else {
            find_on_path(program)
        };
        path.map(Runner::Command)
    }

    pub(crate) fn program(&self) -> &Path {
        let (Runner::Claude(path) | Runner::Codex(path) | Runner::Command(path)) = self;
        path
    }

    /// Why a budget is not binding with this runner, if it is not.
    pub(crate) fn budget_caveat(&self) -> Option<&'static str> {
        match self {
            Runner::Claude(_) => None,
            Runner::Codex(_) => {
                Some("Codex cannot enforce a budget, so it only sets the team's size")
            }
            Runner::Command(_) => Some(
                "cannot enforce a budget on a runner command; each gets its share as budgetUsd",
            ),
        }
    }

    /// Runs one member to its end and checks the answer, since an agent can exit 0 without one.
    pub(crate) fn ask<T: DeserializeOwned + JsonSchema>(
        &self,
        request: &Request<'_>,
        host: &dyn Host,
    ) -> Outcome<T> {
        let started = Instant::now();
        let mut session: Box<dyn Session> = match self {
            Runner::Claude(_) => Box::<claude::Claude>::default(),
            Runner::Codex(_) => Box::<codex::Codex>::default(),
            Runner::Command(_) => Box::<command::Program>::default(),
        };
        host.event(Event::Started { member: request.member });
        let answer = self.converse(&mut *session, request, &schema::strict::<T>(), host);
        let answer = answer.and_then(|answer| match answer.to_string().len() {
            ..=MAX_ANSWER => serde_json::from_value(answer).map_err(Failure::Malformed),
            _ => Err(Failure::TooMuchOutput(MAX_ANSWER)),
        });
        Outcome { answer, cost_usd: session.cost_usd(), duration: started.elapsed() }
    }

    fn converse(
        &self,
        session: &mut dyn Session,
        request: &Request<'_>,
        schema: &Value,
        host: &dyn Host,
    ) -> Result<Value, Failure> {
        if host.cancelled() {
            return Err(Failure::Interrupted);
        }
        let scratch = private_dir()?;
        let new_command = || {
            let mut command = Command::new(self.program());
            command.current_dir(request.root);
            command
        };
        session.inspect(new_command(), request, host)?;
        let mut command = new_command();
        let input = session.prepare(&mut command, request, schema, scratch.path())?;
        let mut on_line = |line: &str| {
            if let Some(text) = session.read(line)? {
                host.event(Event::Activity { member: request.member, text: &one_line(&text, 100) });
            }
            Ok(())
        };
        let cancelled = || host.cancelled();
        let exit = process::supervise(command, input, request.timeout, &cancelled, &mut on_line)?;
        session.answer(exit)
    }
}

/// What one member is asked.
pub(crate) struct Request<'a> {
    pub(crate) member: &'a str,
    pub(crate) objective: &'a str,
    pub(crate) prompt: &'a str,
    pub(crate) tools: &'a [&'a str],
    pub(crate) root: &'a Path,
    pub(crate) model: Option<&'a str>,
    pub(crate) budget_usd: Option<f64>,
    pub(crate) timeout: Duration,
    pub(crate) mailbox: Option<Server>,
}

pub(crate) struct Outcome<T> {
    pub(crate) answer: Result<T, Failure>,
    pub(crate) cost_usd: Option<f64>,
    pub(crate) duration: Duration,
}

/// One run of one kind of program.
trait Session {
    /// Runs `command`, the bare program, if `prepare` needs to know something from it.
    fn inspect(
        &mut self,
        _command: Command,
        _request: &Request<'_>,
        _host: &dyn Host,
    ) -> Result<(), Failure> {
        Ok(())
    }

    /// Adds the arguments and gives the text for stdin. The objective goes there and nowhere else,
    /// so it is never read as a flag. `scratch` is a private folder that lasts for the run.
    fn prepare(
        &self,
        command: &mut Command,
        request: &Request<'_>,
        schema: &Value,
        scratch: &Path,
    ) -> std::io::Result<String>;

    /// Takes a line of stdout, and says what the agent is doing if the line shows it.
    fn read(&mut self, line: &str) -> Result<Option<String>, Failure>;

    fn answer(&mut self, exit: Exit) -> Result<Value, Failure>;

    fn cost_usd(&self) -> Option<f64> {
        None
    }
}

impl Exit {
    fn check(self) -> Result<(), Failure> {
        if !self.status.success() {
            return Err(Failure::Crashed { status: self.status, stderr: self.stderr });
        }
        Ok(())
    }
}

/// Reads an answer that came as text. Models often put a fence around JSON.
fn parse_answer(text: &str) -> Result<Value, Failure> {
    let text = text.trim_start_matches('\u{feff}').trim();
    let fenced = text.strip_prefix("```").and_then(|text| text.strip_suffix("```"));
    let text = fenced.map_or(text, |text| text.trim_start_matches("json").trim());
    match text.chars().next() {
        None => Err(Failure::NoAnswer),
        Some('{') => serde_json::from_str(text).map_err(Failure::Malformed),
        Some(_) => Err(Failure::Prose),
    }
}

/// A temporary folder that only this user can read.
pub(crate) fn private_dir() -> std::io::Result<tempfile::TempDir> {
    let mut builder = tempfile::Builder::new();
    #[cfg(unix)]
    builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
    builder.prefix("plan-research-").tempdir()
}

/// Finds a program by its name. Relative entries of `PATH` are passed over, because a file in the
/// repository could otherwise pose as the program.
fn find_on_path(name: impl AsRef<OsStr>) -> Option<PathBuf> {
    which::which_all_global(name).ok()?.find(|program| program.is_absolute())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_answer_may_be_fenced_but_not_prose() {
        for text in ["{\"a\":1}", "\u{feff}{\"a\":1}\r\n", "```json\n{\"a\":1}\n```\n"] {
            assert_eq!(parse_answer(text).unwrap()["a"], 1);
        }
        assert!(matches!(parse_answer("I found {\"a\":1}"), Err(Failure::Prose)));
        assert!(matches!(parse_answer("{\"a\":"), Err(Failure::Malformed(_))));
        assert!(matches!(parse_answer(" \n"), Err(Failure::NoAnswer)));
    }
}
