//! The settings of a run.

use std::path::PathBuf;
use std::time::Duration;

use plan_core::{Error, ErrorCode, Result};

use crate::runner::Runner;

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

impl Options {
    pub(crate) fn check(&self) -> Result<()> {
        let invalid = |message| Err(Error::new(ErrorCode::InvalidInput, message));
        if self.budget_usd.is_some_and(|usd| !(usd.is_finite() && usd > 0.0)) {
            return invalid("the budget must be more than 0");
        }
        if self.timeout.is_zero() {
            return invalid("the timeout must be more than 0");
        }
        Ok(())
    }

    /// The runner, or an error that says what to install to run the `members`.
    pub(crate) fn needed_runner(&self, members: &str) -> Result<&Runner> {
        self.runner.as_ref().ok_or_else(|| {
            let message = format!("there is no agent program to run the {members}");
            Error::new(ErrorCode::NoRunner, message).with_hint(
                "install Claude Code (npm install -g @anthropic-ai/claude-code) or Codex \
                 (npm install -g @openai/codex), or give --runner-command",
            )
        })
    }
}
