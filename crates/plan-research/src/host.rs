//! What a run needs from the program that embeds it.

use std::time::Duration;

/// Shows progress, answers questions and says when to stop. `()` is a host that does none of these.
pub trait Host: Sync {
    /// Called as things happen, from several threads.
    fn event(&self, _event: Event<'_>) {}

    /// Puts an open question to a person. With no answer, it stays open in the plan.
    fn ask(&self, _question: &str) -> Option<String> {
        None
    }

    /// Polled often. Once it is true every agent is ended, and the reports already in are recorded.
    fn cancelled(&self) -> bool {
        false
    }
}

impl Host for () {}

/// A step of progress. A `member` is a role's name, `lead` or `planner`. Texts hold no control characters.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Event<'a> {
    /// A team sets to work. The members that follow are its own.
    #[non_exhaustive]
    TeamStarted {
        /// What it does: `Research` or `Review`.
        team: &'a str,
    },
    /// A member's program was started.
    #[non_exhaustive]
    Started {
        /// Who started.
        member: &'a str,
    },
    /// A member used a tool.
    #[non_exhaustive]
    Activity {
        /// Who did.
        member: &'a str,
        /// The tool and its subject, such as `Read src/auth.rs`.
        text: &'a str,
    },
    /// A member's program ended.
    #[non_exhaustive]
    Finished {
        /// Who ended.
        member: &'a str,
        /// Why there is no report, if there is none.
        failure: Option<&'a str>,
        /// How long it took.
        duration: Duration,
        /// What it cost, if the runner tells.
        cost_usd: Option<f64>,
        /// How many of the team have ended, and how many there are. The lead and the planner do not count.
        count: Option<(usize, usize)>,
    },
    /// Something that the user should know, though the run goes on.
    Warning(&'a str),
}
