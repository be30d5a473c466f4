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
        without_steps,
    ),
    Check::new(
        "unclear-plan-status",
        Severity::Info,
        "A plan's status line has words that mean no known status.",
        unclear_status,
    ),
];

/// The line that gives a plan's status in words that are not in the table.
pub(super) struct UnclearStatus(pub Span);

fn without_steps(checked: &Checked) -> Vec<Finding> {
    // In a plan that has only our own sections, there is nothing that could have been missed.
    let may_hide_steps = |plan: &Entity| {
        plan.schema.conventions == Conventions::Foreign
            || !plan.has_section(SectionRole::Steps)
                && plan.sections.iter().any(|section| section.role.is_none())
    };
    let finding = |plan: &&Entity| {
        let hint = "number them under `## Steps`, or head each with `### Step 1: …`";
        Finding::new(plan, plan.head.clone(), "has no steps that can be told from its prose", hint)
    };
    let plans =
        checked.entities.iter().filter(|plan| plan.steps.is_empty() && may_hide_steps(plan));
    plans.map(finding).collect()
}

fn unclear_status(checked: &Checked) -> Vec<Finding> {
    let finding = |plan: &&Entity| {
        let UnclearStatus(line) = plan.format_data.as_ref()?.get()?;
        let words = excerpt(plan.text(line.clone()));
        let says =
            format!("counts as {}, since \"{words}\" is no known status", plan.stage().as_str());
        let hint = format!("set it with `plan update {} --status …`", plan.id);
        Some(Finding::new(plan, line.clone(), &says, hint))
    };
    checked.entities.iter().filter_map(finding).collect()
}
