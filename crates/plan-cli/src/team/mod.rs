//! What the commands of research and review share: their flags, their input and their output.

mod flags;
mod reports;
mod terminal;

use std::collections::BTreeMap;
use std::fmt::Display;

use plan_core::Severity;
use plan_core::ops::Violation;
use plan_research::{Member, Options, Runner};
use plan_store::internal::shown_path;

pub(crate) use self::flags::{ResearchFlags, TeamFlags};
pub(crate) use self::reports::Reports;
pub(crate) use self::terminal::Terminal;
use crate::output;
use crate::style::{self, paint};
use crate::table::section;

const PROTOCOL_BROKEN: u8 = 60;

/// As a shell reports Ctrl-C.
const INTERRUPTED: u8 = 130;

/// Who is on the team, and why.
pub(crate) fn lineup(roles: &[impl Display], reasons: &[String]) -> String {
    let names: String =
        roles.iter().map(|role| format!("  {}\n", paint(style::ID, role))).collect();
    let team =
        if roles.is_empty() { "No team".to_owned() } else { format!("A team of {}", roles.len()) };
    format!("{}: {}.\n{names}", paint(style::HEADING, team), reasons.join("; "))
}

/// What a dry run shows.
pub(crate) struct Preview<'a, Role> {
    pub roles: &'a [Role],
    pub reasons: &'a [String],
    pub share_usd: Option<f64>,
    /// The path of the plan that would be written.
    pub plan: Option<&'a str>,
    pub prompts: &'a BTreeMap<String, String>,
}

impl<'a> From<&'a plan_research::Output> for Preview<'a, plan_core::research::Role> {
    fn from(done: &'a plan_research::Output) -> Self {
        Self {
            roles: &done.roles,
            reasons: &done.reasons,
            share_usd: done.share_usd,
            plan: done.plan.as_ref().map(|plan| plan.path.as_str()),
            prompts: &done.prompts,
        }
    }
}

impl<Role: Display> Preview<'_, Role> {
    pub(crate) fn text(&self, options: &Options) -> String {
        let runner = match &options.runner {
            Some(Runner::Claude(path) | Runner::Codex(path) | Runner::Command(path)) => {
                shown_path(path)
            }
            _ => "none".to_owned(),
        };
        let mut text = lineup(self.roles, self.reasons);
        if !self.roles.is_empty() {
            text += "A lead then joins their reports.\n";
        }
        text += &format!("Runner: {runner}\n");
        text.extend(self.share_usd.map(|share| format!("Budget: ${share:.2} each\n")));
        text.extend(self.plan.map(|path| format!("Plan: {path}\n")));
        text.push('\n');
        for member in self.roles.iter().map(Role::to_string).chain(["planner".to_owned()]) {
            let prompt = self.prompts.get(&member);
            text.extend(prompt.map(|prompt| section(&format!("=== {member} ==="), prompt)));
        }
        text + &paint(style::DIM, "Dry run: nothing was started or written.")
    }
}

/// Prints the violations that are errors, and gives the exit code that they call for.
pub(crate) fn judge(violations: &[Violation]) -> u8 {
    let mut code = 0;
    for error in violations.iter().filter(|violation| violation.severity == Severity::Error) {
        let label = paint(style::ERROR, "error:");
        output::note(&format!("{label} {}: {}", error.requirement, error.message));
        code = PROTOCOL_BROKEN;
    }
    code
}

/// Says what the `members` cost, and gives the exit code, which is `code` unless they were interrupted.
pub(crate) fn finish(members: &[Member], is_interrupted: bool, code: u8) -> u8 {
    let costs: Vec<_> = members.iter().filter_map(|member| member.cost_usd).collect();
    if !costs.is_empty() {
        let bound = if costs.len() < members.len() { "at least " } else { "" };
        output::note(&format!("Cost: {bound}${:.2}", costs.iter().sum::<f64>()));
    }
    if is_interrupted {
        output::note("Interrupted.");
        return INTERRUPTED;
    }
    code
}
