//! `review_decide`.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::subject::Subject;
use crate::Result;
use crate::graph::{Need, Workspace};
use crate::ops::table::Query;
use crate::ops::{UnreadableFile, ValidateInput};
use crate::review::Reviewer;
use crate::schema::SectionRole;
use crate::team::signals::Words;
use crate::team::{escape, fenced};
use crate::text::input::{OneOrMany, one_or_many};
use crate::text::words::{clip, excerpt};

/// How many of the known problems a prompt lists, and how much of each.
const KNOWN_PROBLEMS: usize = 30;
const PROBLEM_BYTES: usize = 500;

/// How much of the text a prompt holds. A reviewer reads the rest in the file.
const QUOTED_BYTES: usize = 60_000;

const UI_FILE_ENDINGS: &[&str] = &[".tsx", ".jsx", ".vue", ".svelte", ".css", ".scss"];

/// Asks who should review a plan or a spec, and what to tell them.
#[derive(Debug, Clone, Default, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
#[non_exhaustive]
pub struct ReviewDecideInput {
    /// The id of the plan or the spec.
    pub id: String,
    /// Just these reviewers, whatever its text calls for.
    #[serde(default, deserialize_with = "one_or_many")]
    #[schemars(with = "OneOrMany<Reviewer>")]
    pub roles: Vec<Reviewer>,
    /// `false` leaves the prompts out.
    pub prompts: Option<bool>,
}

/// Who is on the team, and what each is told.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct ReviewDecideOutput {
    /// The id of the plan or the spec.
    pub id: String,
    /// Why these reviewers, in words.
    pub reasons: Vec<String>,
    /// The team.
    pub roles: Vec<Reviewer>,
    /// Where the text is, and what `validate` and `drift` know about it. It is all that an agent
    /// needs who has its role's instructions already and can read files.
    pub assignment: String,
    /// Each role's prompt, with the assignment and the text filled in.
    #[schemars(with = "BTreeMap<String, String>")]
    pub prompts: BTreeMap<Reviewer, String>,
    /// The files that could not be read, which this may be missing something from.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub unreadable: Vec<UnreadableFile>,
}

impl ReviewDecideInput {
    /// Asks about the plan or the spec with this id.
    pub fn new(id: impl Into<String>) -> Self {
        Self { id: id.into(), ..Self::default() }
    }

    /// The reviewers in order, and why.
    fn team(&self, subject: &Subject) -> (Vec<Reviewer>, String) {
        let mut roles = Reviewer::ALL.to_vec();
        if !self.roles.is_empty() {
            roles.retain(|role| self.roles.contains(role));
            return (roles, "they were asked for".to_owned());
        }
        let signals = ui_signals(subject);
        roles.retain(|role| role.member().joins_for(!signals.is_empty(), false));
        if signals.is_empty() {
            return (roles, "it shows no sign of a user interface".to_owned());
        }
        (roles, format!("it concerns a user interface: {}", signals.join(", ")))
    }
}

/// Its title and its objective count as an objective's words do. Failing those, a file of a user
/// interface is enough, and failing that its prose must have many such words.
fn ui_signals(subject: &Subject) -> Vec<String> {
    let prose = subject.prose();
    let mut headline = subject.entity.label().to_owned();
    for objective in prose.sections_of(SectionRole::Objective) {
        headline += &format!("\n{}", prose.section_text(objective));
    }
    let mut signals = Words::new(&headline).ui_signals();
    if signals.is_empty() {
        let mut paths = subject.entity.files.iter().map(|file| &file.path);
        if let Some(path) = paths.find(|path| UI_FILE_ENDINGS.iter().any(|end| path.ends_with(end)))
        {
            return vec![excerpt(path)];
        }
        signals = Words::new(&subject.text()).ui_signals_in_prose();
    }
    signals.into_iter().map(str::to_owned).collect()
}

/// What the checks have found, as a part of a prompt.
fn known_problems(plan: &Workspace, subject: &Subject) -> Result<String> {
    let paths = subject.paths();
    let mut problems = Vec::new();
    for issue in ValidateInput::default().run(plan)?.issues {
        if paths.contains(&issue.path.as_str()) {
            problems
                .push(format!("{}:{}: {} [{}]", issue.path, issue.line, issue.message, issue.rule));
        }
    }
    // Drift is the rarer news, so a long list does not crowd it out.
    problems.splice(..0, plan.env().drift.iter().cloned());
    if problems.is_empty() {
        return Ok("The automatic checks report nothing about it.\n".to_owned());
    }
    let mut list = String::new();
    for problem in problems.iter().take(KNOWN_PROBLEMS) {
        list += &format!("{}\n", clip(escape::one_line(problem), PROBLEM_BYTES));
    }
    if problems.len() > KNOWN_PROBLEMS {
        list += &format!("and {} more", problems.len() - KNOWN_PROBLEMS);
    }
    Ok(format!(
        "The author knows what the automatic checks report, so report only what follows from it:\n\n{}",
        fenced("text", &list)
    ))
}

impl Query for ReviewDecideInput {
    type Output = ReviewDecideOutput;

    fn needs(&self, plan: &Workspace) -> Vec<Need> {
        let Ok(subject) = Subject::find(plan, &self.id) else { return Vec::new() };
        let mut needs = ValidateInput::default().needs(plan);
        needs.push(Need::DriftFindings(subject.entity.id.clone()));
        needs
    }

    fn run(&self, plan: &Workspace) -> Result<ReviewDecideOutput> {
        let subject = Subject::find(plan, &self.id)?;
        let (roles, reason) = self.team(&subject);
        let assignment = format!("{}\n{}", subject.introduction(), known_problems(plan, &subject)?);
        let mut prompts = BTreeMap::new();
        if self.prompts != Some(false) {
            let with_text = format!("{assignment}\n{}", subject.quotation(QUOTED_BYTES));
            for role in &roles {
                prompts.insert(*role, role.prompt(&with_text));
            }
        }
        Ok(ReviewDecideOutput {
            id: subject.entity.id.clone(),
            reasons: vec![reason],
            roles,
            assignment,
            prompts,
            unreadable: plan.unreadable_files(),
        })
    }
}

impl Workspace {
    /// Chooses the reviewers of a plan or a spec, and gives each one's prompt.
    pub fn review_decide(&self, input: &ReviewDecideInput) -> Result<ReviewDecideOutput> {
        input.run(self)
    }
}
