//! The last member of the team, who turns the objective and the brief into steps.

use plan_core::internal::fenced;
use plan_core::ops::{NewFile, NewItem, NewStep};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::failure::Failure;
use crate::job::Job;
use crate::runner::Runner;

pub(crate) const NAME: &str = "planner";

/// An implementation plan. All text is Markdown.
#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Plan {
    /// The files that it touches.
    #[serde(default)]
    files: Vec<NewFile>,
    /// The steps, in order.
    steps: Vec<NewStep>,
    /// The tests to write: where each goes and what it asserts.
    #[serde(default)]
    tests: Vec<String>,
    /// The acceptance criteria.
    #[serde(default)]
    criteria: Vec<String>,
    /// How to check the whole, from end to end.
    #[serde(default)]
    verification: Vec<String>,
    /// What is left for later.
    #[serde(default)]
    next_steps: Vec<String>,
    /// What only a person can decide.
    #[serde(default)]
    questions: Vec<String>,
}

impl Plan {
    /// The outline, filled in, with every text passed through `clean`. Blank entries are left out.
    pub(crate) fn fill(&self, outline: &NewItem, clean: fn(&str) -> String) -> NewItem {
        let has_text = |text: &str| !text.trim().is_empty();
        let list = |texts: &[String]| -> Vec<_> {
            texts.iter().filter(|text| has_text(text)).map(|text| clean(text)).collect()
        };
        let mut item = outline.clone();
        item.criteria = list(&self.criteria);
        let plan = &mut item.plan;
        plan.files = self.files.iter().filter(|file| has_text(&file.path)).cloned().collect();
        plan.steps = self.steps.iter().filter(|step| has_text(&step.text)).cloned().collect();
        let notes = plan.files.iter_mut().flat_map(|file| &mut file.note);
        let steps = plan.steps.iter_mut();
        let parts =
            steps.flat_map(|step| [Some(&mut step.text), step.why.as_mut(), step.verify.as_mut()]);
        for text in notes.chain(parts.flatten()) {
            *text = clean(text);
        }
        plan.tests = list(&self.tests);
        plan.verification = list(&self.verification);
        plan.next_steps = list(&self.next_steps);
        let questions = list(&self.questions).into_iter();
        plan.questions.extend(questions.filter(|new| !outline.plan.questions.contains(new)));
        item
    }
}

/// `brief` is empty if there was no research. `answers` are the author's, as a Markdown list.
pub(crate) fn prompt(job: &Job<'_>, brief: &str, answers: &str) -> String {
    let mut parts = vec![
        include_str!("planner.md").to_owned(),
        format!("## Objective\n\n{}\n", job.crew.objective),
        format!("## What a quick scan of the repository found\n\n{}\n", job.context.trim_end()),
    ];
    if !brief.is_empty() {
        parts.push(format!("## The research brief\n\n{}", fenced("markdown", brief)));
    }
    if !answers.is_empty() {
        parts.push(format!("## The author's answers\n\n{answers}"));
    }
    parts.join("\n")
}

pub(crate) fn ask(job: &mut Job, runner: &Runner, prompt: &str) -> Option<Plan> {
    let has_steps =
        |plan: &Plan| if plan.steps.is_empty() { Err(Failure::NoSteps) } else { Ok(()) };
    job.crew.ask(runner, NAME, prompt, has_steps).answer.ok()
}
