//! `plan draft`: explore, decide, research, clarify, create, review.

use plan_core::internal::escape;
use plan_core::ops::{Badge, CreateInput, CreatedItem, NewFile, NewItem};
use plan_core::review::Reviewer;
use plan_core::{EntityType, ErrorCode, Result, Severity};
use plan_store::Project;

use crate::baseline::Baseline;
use crate::explore::LISTED;
use crate::failure::one_line;
use crate::host::Host;
use crate::job::Job;
use crate::options::Options;
use crate::output::Output;
use crate::planner::{self, Plan};
use crate::review::{ReviewInput, review};

/// Six researchers can think of many more. The rest stay open in the plan.
const MOST_QUESTIONS_ASKED: usize = 5;
const TITLE_BYTES: usize = 90;

/// Asks for an implementation plan.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct DraftInput {
    /// What the plan is to achieve. Its start becomes the title.
    pub objective: String,
    /// The id of the task that it serves. The team is given its context.
    pub task: Option<String>,
    /// When the researchers run.
    pub research: Research,
    /// Leave the researchers' questions open, and put none to the host.
    pub no_clarify: bool,
    /// Have the new plan [reviewed](crate::review()) too. No edit is made.
    pub review: bool,
    /// Give the team and its prompts, and start and write nothing.
    pub dry_run: bool,
}

/// When a draft's researchers run.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Research {
    /// Only for a complex objective.
    #[default]
    IfComplex,
    /// Whatever the objective.
    Always,
    /// Not at all. The planner still writes the steps.
    Never,
    /// Not yet: they are chosen and their budget is kept, for you to [`run`](crate::run()) on the new plan.
    Later,
}

impl DraftInput {
    /// Asks for a plan to achieve this.
    pub fn new(objective: impl Into<String>) -> Self {
        Self { objective: objective.into(), ..Self::default() }
    }
}

/// Writes a plan, with the researchers' brief in its Context if they ran.
///
/// The team can never block this. With no runner, or no answer from the planner, the plan is an
/// outline without steps. Only cancelling leaves no plan.
pub fn draft(
    project: &Project,
    input: &DraftInput,
    options: &Options,
    host: &dyn Host,
) -> Result<Output> {
    let mut job = Job::start(project, options, host, &input.objective, input.task.as_deref())?;
    let flag = match input.research {
        Research::IfComplex => None,
        Research::Always | Research::Later => Some("--research"),
        Research::Never => Some("--no-research"),
    };
    let reviewers = if input.review { review_shares() } else { 0 };
    job.decide(flag, 1 + reviewers)?;
    let mut outline = outline(&job);
    let preview = create(project, outline.clone(), true)?;
    if input.task.is_some() || !job.output.roles.is_empty() {
        job.check_recording(None)?;
    }
    if input.dry_run {
        let prompt = planner::prompt(&job, "", "");
        job.output.prompts.insert(planner::NAME.to_owned(), prompt);
        job.output.plan = Some(preview);
        return Ok(job.finish_dry_run());
    }
    let Some(runner) = &options.runner else {
        if flag == Some("--research") {
            job.crew.warn("research was asked for, but there is no agent program (claude or codex) to run: falling back to Explore alone".into());
        }
        if input.review {
            job.crew.warn(
                "a review was asked for, but there is no agent program (claude or codex) to run"
                    .into(),
            );
        }
        job.output.plan = Some(create(project, outline, false)?);
        return Ok(job.finish());
    };

    let before = Baseline::take(project)?;
    if !job.output.roles.is_empty() && input.research != Research::Later {
        job.research(runner);
    }
    let brief = job.preview().unwrap_or_default();
    let answers = clarify(&brief.questions, input, host, &mut outline);
    let prompt = planner::prompt(&job, &brief.text, &answers);
    let planned = if host.cancelled() { None } else { planner::ask(&mut job, runner, &prompt) };
    let changes = job.crew.changes_since(&before);

    job.output.interrupted = host.cancelled();
    let written =
        if job.output.interrupted { Ok(None) } else { write(&mut job, outline, planned).map(Some) };
    // The brief is recorded even if the plan could not be written.
    let id = match &written {
        Ok(Some(plan)) => Some(plan.id.as_str()),
        _ => None,
    };
    if let Err(error) = job.record(id) {
        job.crew.warn(format!("the brief could not be recorded: {error}"));
    }
    job.output.plan = written?;

    // Violations are only warnings here, since the user may well have been editing meanwhile.
    let recorded = job.output.research.iter().flat_map(|brief| brief.violations.clone());
    let violations: Vec<_> = changes.into_iter().chain(recorded).collect();
    for violation in violations.iter().filter(|violation| violation.severity == Severity::Error) {
        job.crew.warn(format!("{}: {}", violation.requirement, violation.message));
    }
    if let Some(brief) = &mut job.output.research {
        brief.violations = violations;
    }
    if input.review && !job.output.interrupted {
        review_plan(&mut job);
    }
    Ok(job.finish())
}

/// The shares of the budget that are kept for the core reviewers and their lead.
fn review_shares() -> usize {
    Reviewer::ALL.iter().filter(|role| role.is_core()).count() + 1
}

/// The plan is written by now, so whatever goes wrong here is a warning.
fn review_plan(job: &mut Job<'_>) {
    let has_steps = job.crew.members.last().is_some_and(|planner| planner.error.is_none());
    let Some(plan) = job.output.plan.as_ref().filter(|_| has_steps) else {
        return job.crew.warn("an outline is not reviewed".to_owned());
    };
    let mut options = job.crew.options.clone();
    options.budget_usd = job.crew.share_usd.map(|share| share * review_shares() as f64);
    match review(job.crew.project, &ReviewInput::new(&plan.id), &options, job.crew.host) {
        Ok(reviewed) => {
            job.crew.warnings.extend(reviewed.warnings.iter().cloned());
            for violation in &reviewed.violations {
                job.crew.warn(format!("{}: {}", violation.requirement, violation.message));
            }
            job.output.interrupted = reviewed.interrupted;
            job.output.review = Some(reviewed);
        }
        Err(error) => {
            let hint = error.hint.as_ref().map_or(String::new(), |hint| format!("; {hint}"));
            job.crew.warn(format!("the plan was not reviewed: {error}{hint}"));
        }
    }
}

/// The plan as far as Explore can take it.
fn outline(job: &Job<'_>) -> NewItem {
    let mut item = NewItem::new(EntityType::Plan, title(job.crew.objective));
    item.set.source = job.own_task.map(str::to_owned);
    item.plan.objective = Some(job.crew.objective.to_owned());
    item.plan.context =
        Some(format!("A quick scan of the repository found:\n\n{}", job.exploration.summary()));
    let files = job
        .exploration
        .tied
        .iter()
        .filter(|(path, _)| !path.contains(|c: char| c == '`' || c.is_control()));
    for (path, name) in files.take(LISTED) {
        let mut file = NewFile::from(path.clone());
        file.badge = Some(Badge::Modified);
        file.note = Some(format!("the objective names `{name}`"));
        item.plan.files.push(file);
    }
    item
}

/// The objective's first line, cut between words if it is long.
fn title(objective: &str) -> String {
    let line = one_line(objective.trim().lines().next().unwrap_or_default(), usize::MAX);
    if line.len() <= TITLE_BYTES {
        return line.trim_end_matches('.').to_owned();
    }
    let start = &line[..line.floor_char_boundary(TITLE_BYTES)];
    format!("{}…", start.rsplit_once(' ').map_or(start, |(words, _)| words))
}

/// Puts each open question, or its answer, into the outline. Gives the answers as a Markdown list.
fn clarify(
    questions: &[String],
    input: &DraftInput,
    host: &dyn Host,
    outline: &mut NewItem,
) -> String {
    let mut answers = String::new();
    for (at, question) in questions.iter().enumerate() {
        let asks = !input.no_clarify && at < MOST_QUESTIONS_ASKED && !host.cancelled();
        let answer = if asks { host.ask(question) } else { None };
        let answer = answer.map(|text| one_line(&text, usize::MAX));
        let question = escape(question);
        match answer.filter(|answer| !answer.is_empty()) {
            Some(answer) => answers += &format!("- {question} **Answer:** {answer}\n"),
            None => outline.plan.questions.push(question),
        }
    }
    if !answers.is_empty() {
        *outline.plan.context.get_or_insert_default() +=
            &format!("\nSettled while planning:\n\n{answers}");
    }
    answers
}

fn write(job: &mut Job<'_>, outline: NewItem, planned: Option<Plan>) -> Result<CreatedItem> {
    // One link to nothing would get the whole plan refused, so the second try has only plain text.
    let attempt = |plan: Plan| {
        let with = |clean| create(job.crew.project, plan.fill(&outline, clean), false);
        with(str::to_owned).or_else(|_| with(escape))
    };
    let why = match planned.map(attempt) {
        Some(Ok(created)) => return Ok(created),
        Some(Err(error)) => {
            let why = format!("gave a plan that was refused: {error}");
            if let Some(planner) = job.crew.members.last_mut() {
                planner.error = Some(why.clone());
            }
            why
        }
        None => "gave no plan".to_owned(),
    };
    job.crew.warn(format!("the planner {why}, so this one is an outline without steps"));
    create(job.crew.project, outline, false)
}

/// Numbers the title if a plan already has it: a second draft must not replace the first.
fn create(project: &Project, item: NewItem, dry_run: bool) -> Result<CreatedItem> {
    let title = item.title.clone();
    let mut input = CreateInput::new([item]);
    input.dry_run = dry_run;
    for attempt in 2..100 {
        match project.create(&input) {
            Err(error) if matches!(error.code, ErrorCode::IdTaken | ErrorCode::FileExists) => {
                input.items[0].title = format!("{title} ({attempt})");
            }
            created => return Ok(created?.first),
        }
    }
    Ok(project.create(&input)?.first)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_title_is_one_short_line() {
        assert_eq!(title("\n Expire idle\tlogins.\r\nDetails follow."), "Expire idle logins");
        assert_eq!(title(&"word ".repeat(100)), format!("{}word…", "word ".repeat(17)));
        assert_eq!(title(&"検".repeat(100)), format!("{}…", "検".repeat(30)));
    }
}
