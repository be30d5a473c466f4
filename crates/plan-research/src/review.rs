//! `plan review run`.

use std::collections::BTreeMap;
use std::io::Write;

use plan_core::internal::team::REVIEW;
use plan_core::ops::{
    ReviewDecideInput, ReviewRecordInput, ReviewRecordOutput, ReviewerReport, UnreadableFile,
    Violation,
};
use plan_core::review::{Report, Reviewer};
use plan_core::{Error, Result};
use plan_store::Project;
use plan_store::internal::shown_path;
use schemars::JsonSchema;
use serde::Serialize;
use serde_json::json;

use crate::baseline::Baseline;
use crate::crew::Crew;
use crate::host::Host;
use crate::options::Options;
use crate::output::Member;
use crate::runner::Outcome;

/// Asks for a plan or a spec to be reviewed.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct ReviewInput {
    /// The id of the plan or the spec.
    pub id: String,
    /// Just these reviewers, in place of those that its text calls for.
    pub roles: Vec<Reviewer>,
    /// Give the team and its prompts, and start nothing.
    pub dry_run: bool,
}

impl ReviewInput {
    /// Asks about the plan or the spec with this id.
    pub fn new(id: impl Into<String>) -> Self {
        Self { id: id.into(), ..Self::default() }
    }
}

/// The result of [`review`]. It holds no findings: those are in the plan.
#[derive(Clone, Debug, Default, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct ReviewOutput {
    /// What was recorded. There is nothing if no reviewer reported.
    pub recorded: Option<ReviewRecordOutput>,
    /// Why these reviewers.
    pub reasons: Vec<String>,
    /// The reviewers chosen, after any that the budget ruled out.
    pub roles: Vec<Reviewer>,
    /// Each member's share of the budget, in US dollars.
    pub share_usd: Option<f64>,
    /// What became of each member that was started, the lead included.
    pub members: Vec<Member>,
    /// In a dry run, what each reviewer would be told.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub prompts: BTreeMap<String, String>,
    /// RSCH-001, if the working tree changed during the run.
    pub violations: Vec<Violation>,
    /// Every warning that the host was given.
    pub warnings: Vec<String>,
    /// Whether the host cancelled it.
    pub interrupted: bool,
    /// Whether it was only shown.
    pub dry_run: bool,
    /// The files that could not be read, which this may be missing something from.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub unreadable: Vec<UnreadableFile>,
}

/// Runs the review team on a plan or a spec, and records its Team Review there. It makes no edit.
///
/// A reviewer's failure is no error, and neither is a change to the working tree: look at the
/// output's `members` and `violations`, and at whether anything was `recorded`.
pub fn review(
    project: &Project,
    input: &ReviewInput,
    options: &Options,
    host: &dyn Host,
) -> Result<ReviewOutput> {
    options.check()?;
    let mut question = ReviewDecideInput::new(&input.id);
    question.roles.clone_from(&input.roles);
    let decision = project.review_decide(&question)?;
    // What recording would refuse later is refused now, before any money is spent.
    let mut found = ReviewRecordInput::new(
        &decision.id,
        [ReviewerReport::new(Reviewer::Risk, Report::default())],
    );
    found.dry_run = true;
    project.review_record(&found)?;

    let objective = format!("Review {}", decision.id);
    let mut crew = Crew::new(&REVIEW, project, options, host, &objective);
    let mut seats: Vec<_> = decision.roles.iter().map(|role| role.member()).collect();
    crew.share_out(&mut seats, 0);
    let mut briefed = Vec::new();
    for role in &decision.roles {
        if seats.contains(&role.member()) {
            briefed.push(crew.brief(role.member(), &decision.prompts[role], &seats));
        }
    }
    let mut output = ReviewOutput {
        reasons: decision.reasons,
        roles: decision.roles.into_iter().filter(|role| seats.contains(&role.member())).collect(),
        dry_run: input.dry_run,
        unreadable: decision.unreadable,
        ..ReviewOutput::default()
    };
    if input.dry_run {
        output.prompts =
            briefed.into_iter().map(|(seat, prompt)| (seat.name.to_owned(), prompt)).collect();
        return Ok(finish(output, crew));
    }

    let runner = options.needed_runner("reviewers")?;
    let before = Baseline::take(project)?;
    let outcomes = crew.work(runner, &briefed);
    found.reports =
        output.roles.iter().zip(outcomes).map(|(&role, outcome)| entry(role, outcome)).collect();
    if let Some(prompt) = project.review_record(&found).ok().and_then(|trial| trial.lead_prompt) {
        found.lead = Some(crew.lead(runner, &prompt));
    }
    output.interrupted = host.cancelled();
    output.violations.extend(crew.changes_since(&before));
    if found.reports.iter().any(|given| given.report.is_some()) {
        found.dry_run = false;
        let recorded =
            project.review_record(&found).map_err(|error| keep_reports(&found, error))?;
        for warning in &recorded.warnings {
            crew.warn(warning.clone());
        }
        output.recorded = Some(recorded);
    }
    Ok(finish(output, crew))
}

fn entry(role: Reviewer, outcome: Outcome<Report>) -> ReviewerReport {
    let mut entry = match outcome.answer {
        Ok(report) => ReviewerReport::new(role, report),
        Err(failure) => ReviewerReport::failed(role, failure.to_string()),
    };
    entry.cost_usd = outcome.cost_usd;
    entry.seconds = Some(outcome.duration.as_secs_f64());
    entry
}

fn finish(output: ReviewOutput, crew: Crew<Report>) -> ReviewOutput {
    let Crew { share_usd, members, warnings, .. } = crew;
    ReviewOutput { share_usd, members, warnings, ..output }
}

/// The plan may have been removed or broken during the run, and the reports were paid for. So they
/// go into a temporary file, which the error's hint names.
fn keep_reports(found: &ReviewRecordInput, error: Error) -> Error {
    let save = || {
        let file = tempfile::Builder::new().prefix("plan-review-").suffix(".json").tempfile()?;
        let (mut file, path) = file.keep()?;
        writeln!(
            file,
            "{:#}",
            json!({ "id": found.id, "reports": found.reports, "lead": found.lead })
        )?;
        std::io::Result::Ok(path)
    };
    match save() {
        Ok(path) => error.with_hint(format!(
            "the reports are kept; once that is mended, run `plan review record --from {}`",
            shown_path(&path)
        )),
        Err(_) => error,
    }
}
