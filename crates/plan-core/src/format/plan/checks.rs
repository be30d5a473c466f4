//! What could not be told from a plan.

use crate::format::{Check, Checked};
use crate::model::{Entity, Finding, Severity};
use crate::schema::{Conventions, SectionRole};
use crate::text::Span;
use crate::text::words::excerpt;

pub(super) const ALL: &[Check] = &[
    Check::new(
        "plan-without-steps",
        Severity::Info,
        "Nothing in a plan can be told to be its steps, so it has none.",
        |checked| of_each(checked, without_steps),
    ),
    Check::new(
        "uncounted-plan-steps",
        Severity::Info,
        "A part of a plan looks like steps, but is in another form than those that are counted.",
        |checked| of_each(checked, uncounted_steps),
    ),
    Check::new(
        "unclear-plan-status",
        Severity::Info,
        "A plan's status line has words that mean no known status.",
        |checked| of_each(checked, unclear_status),
    ),
];

/// The lines of a plan whose meaning cannot be told.
pub(super) struct Doubts {
    /// It gives the status in words that are not in the table.
    pub status: Option<Span>,
    /// It may start further steps.
    pub uncounted: Option<Span>,
}

fn doubts(plan: &Entity) -> Option<&Doubts> {
    plan.format_data.as_ref()?.get()
}

/// The findings of a check that has at most one for each plan.
fn of_each(checked: &Checked, finding: fn(&Entity) -> Option<Finding>) -> Vec<Finding> {
    checked.entities.iter().filter_map(|plan| finding(plan)).collect()
}

fn without_steps(plan: &Entity) -> Option<Finding> {
    // In a plan that has only our own sections, there is nothing that could have been missed.
    let may_hide_steps = plan.schema.conventions == Conventions::Foreign
        || !plan.has_section(SectionRole::Steps)
            && plan.sections.iter().any(|section| section.role.is_none());
    if !plan.steps.is_empty() || !may_hide_steps {
        return None;
    }
    let says = "has no steps that can be told from its prose";
    let hint = "number them under `## Steps`, or head each with `### Step 1: …`";
    Some(Finding::new(plan, plan.head.clone(), says, hint))
}

fn uncounted_steps(plan: &Entity) -> Option<Finding> {
    let line = doubts(plan)?.uncounted.clone()?;
    let hint = "if they are further work, write them like the steps that `show` gives";
    Some(Finding::new(plan, line, "may have more steps here, which are not counted", hint))
}

fn unclear_status(plan: &Entity) -> Option<Finding> {
    let line = doubts(plan)?.status.clone()?;
    let words = excerpt(plan.text(line.clone()));
    let says = format!("counts as {}, since \"{words}\" is no known status", plan.stage().as_str());
    let hint = format!("set it with `plan update {} --status …`", plan.id);
    Some(Finding::new(plan, line, &says, hint))
}
