//! A team as data.

use std::marker::PhantomData;

/// A team whose members each answer with an `Answer`.
#[derive(Debug)]
pub struct Team<Answer> {
    /// What its work is called in progress lines.
    pub name: &'static str,
    /// What its members are called together, such as `reviewers`.
    pub members_are: &'static str,
    /// In the order in which their reports are listed.
    pub members: &'static [Seat],
    /// Whether its members may message each other.
    pub has_mailbox: bool,
    /// What every member's prompt ends with.
    pub(crate) shared_prompt: &'static str,
    /// What its lead's prompt starts with.
    pub(crate) lead_prompt: &'static str,
    pub(crate) answer: PhantomData<Answer>,
}

/// One seat on a team.
#[derive(Debug, PartialEq, Eq)]
pub struct Seat {
    /// Its role, as in JSON and in messages.
    pub name: &'static str,
    /// When it is on the team.
    pub joins: Joins,
    /// Members of one stage work at once. Those of a later stage get the reports of the earlier ones.
    pub stage: u8,
    /// The tools that it needs, by their names in Claude Code.
    pub tools: &'static [&'static str],
    pub(crate) prompt: &'static str,
}

/// When a member is on its team.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Joins {
    /// Whatever the subject.
    Always,
    /// If the subject concerns a user interface.
    ForUi,
    /// If it concerns a user interface, or is complex.
    ForUiOrComplexity,
}

impl Seat {
    /// A member who is always there, starts at once and reads the repository.
    pub(crate) const fn new(name: &'static str, prompt: &'static str) -> Self {
        let tools = &["Read", "Glob", "Grep", "Bash"];
        Self { name, joins: Joins::Always, stage: 0, tools, prompt }
    }

    pub(crate) fn joins_for(&self, concerns_ui: bool, is_complex: bool) -> bool {
        match self.joins {
            Joins::Always => true,
            Joins::ForUi => concerns_ui,
            Joins::ForUiOrComplexity => concerns_ui || is_complex,
        }
    }
}

impl<Answer> Team<Answer> {
    /// A member's prompt, with its placeholders still to fill in.
    pub(crate) fn template(&self, member: &Seat) -> String {
        format!("{}\n{}", member.prompt, self.shared_prompt)
    }
}
