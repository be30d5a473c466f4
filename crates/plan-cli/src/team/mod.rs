//! What `draft`, `research run` and `research decide` share: their flags and their output.

mod flags;
mod terminal;

use plan_core::research::Role;
use plan_research::{Options, Output, Runner};

pub(crate) use self::flags::{ResearchFlags, TeamFlags};
pub(crate) use self::terminal::Terminal;
use crate::output;
use crate::style::{self, paint};
use crate::table::section;

/// As a shell reports Ctrl-C.
const INTERRUPTED: u8 = 130;

/// Who is on the team, and why.
pub(crate) fn lineup(roles: &[Role], reasons: &[String]) -> String {
    let names: String =
        roles.iter().map(|role| format!("  {}\n", paint(style::ID, role))).collect();
    let team =
        if roles.is_empty() { "No team".to_owned() } else { format!("A team of {}", roles.len()) };
    format!("{}: {}.\n{names}", paint(style::HEADING, team), reasons.join("; "))
}

/// The text of a dry run.
pub(crate) fn preview(done: &Output, options: &Options) -> String {
    let runner = match &options.runner {
        Some(Runner::Claude(path) | Runner::Codex(path) | Runner::Command(path)) => {
            path.display().to_string()
        }
        _ => "none".to_owned(),
    };
    let mut text = format!("{}Runner: {runner}\n", lineup(&done.roles, &done.reasons));
    text.extend(done.share_usd.map(|share| format!("Budget: ${share:.2} each\n")));
    text.extend(done.plan.as_ref().map(|plan| format!("Plan: {}\n", plan.path)));
    text.push('\n');
    for member in done.roles.iter().map(|role| role.as_str()).chain(["planner"]) {
        text.extend(
            done.prompts.get(member).map(|prompt| section(&format!("=== {member} ==="), prompt)),
        );
    }
    text + &paint(style::DIM, "Dry run: nothing was started or written.")
}

/// Says what the run cost, and gives the exit code, which is `code` unless it was interrupted.
pub(crate) fn finish(done: &Output, code: u8) -> u8 {
    let costs: Vec<_> = done.members.iter().filter_map(|member| member.cost_usd).collect();
    if !costs.is_empty() {
        let bound = if costs.len() < done.members.len() { "at least " } else { "" };
        output::note(&format!("Cost: {bound}${:.2}", costs.iter().sum::<f64>()));
    }
    if done.interrupted {
        output::note("Interrupted.");
        return INTERRUPTED;
    }
    code
}
