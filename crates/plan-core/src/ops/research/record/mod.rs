//! `research_record`: reports in, a brief and its manifest entry out.

mod brief;
mod embed;
pub(crate) mod escape;
mod sources;
mod synthesis;
#[cfg(test)]
mod tests;

use std::collections::HashSet;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use self::synthesis::Synthesis;
use crate::edit::{Batch, Edited};
use crate::format::research::manifest;
use crate::graph::{Need, Target, Workspace};
use crate::ops::table::Edit;
use crate::ops::{UnreadableFile, Violation};
use crate::research::{Handoff, Report, Role};
use crate::schema::EntityType;
use crate::text::input::{OneOrMany, one_or_many};
use crate::text::path;

use crate::{Error, Result, model};

/// Asks for reports to be made into a brief.
#[derive(Debug, Clone, Default, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[non_exhaustive]
pub struct ResearchRecordInput {
    /// What was researched.
    pub objective: String,
    /// One entry for each role that was asked, whether it reported or not.
    #[serde(deserialize_with = "one_or_many")]
    #[schemars(with = "OneOrMany<RoleReport>")]
    pub reports: Vec<RoleReport>,
    /// The id of the task that it serves, in this project or in another tracker.
    pub task: Option<String>,
    /// The id of an implementation plan. The brief goes into its Context, in place of an earlier one.
    pub plan: Option<String>,
    /// A short title, which also names the file. The default is the start of the objective.
    pub title: Option<String>,
    /// What to find it by. The default is the main words of the title.
    #[serde(default, deserialize_with = "one_or_many")]
    #[schemars(with = "OneOrMany<String>")]
    pub topics: Vec<String>,
    /// What should follow. The default is consensus for a partial brief, specification for one with
    /// open questions, and otherwise implementation.
    pub handoff: Option<Handoff>,
    /// Report what would change, and change nothing.
    #[serde(default)]
    pub dry_run: bool,
}

/// What came of asking one role.
#[derive(Debug, Clone, PartialEq, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[non_exhaustive]
pub struct RoleReport {
    /// Who was asked.
    pub role: Role,
    /// What it handed in, if anything.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub report: Option<Report>,
    /// Why it handed in nothing.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub error: Option<String>,
    /// What it cost, in US dollars.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cost_usd: Option<f64>,
    /// How long it took.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub seconds: Option<f64>,
}

/// What was recorded. It holds no findings: those are in the brief.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct ResearchRecordOutput {
    /// The id of the research.
    pub id: String,
    /// The brief, from the research folder.
    pub file: String,
    /// The brief, from the project root.
    pub path: String,
    /// The manifest, from the project root.
    pub manifest: String,
    /// `complete`, or `partial` if a role did not report or there are fewer than three findings.
    pub status: String,
    /// The roles that did not report.
    pub missing_roles: Vec<Role>,
    /// The sources that were not found.
    pub unverified: Vec<String>,
    /// Where the new entry falls short of the protocol. It is recorded all the same.
    pub violations: Vec<Violation>,
    /// A completion message that keeps to the protocol.
    pub message: String,
    /// Whether it was only shown.
    pub dry_run: bool,
    /// The files that could not be read, which this may be missing something from.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub unreadable: Vec<UnreadableFile>,
}

/// A line of the manifest, with its keys in the protocol's order.
#[derive(Serialize)]
struct NewEntry<'a> {
    id: &'a str,
    file: &'a str,
    title: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    date: Option<&'a str>,
    status: &'a str,
    agent_type: &'a str,
    topics: Vec<String>,
    key_findings: Vec<&'a str>,
    actionable: bool,
    needs_followup: Vec<&'a str>,
    linked_tasks: Vec<&'a str>,
}

impl RoleReport {
    /// A role that handed in its report.
    pub fn new(role: Role, report: Report) -> Self {
        Self { role, report: Some(report), error: None, cost_usd: None, seconds: None }
    }

    /// A role that handed in nothing, and why.
    pub fn failed(role: Role, error: impl Into<String>) -> Self {
        Self { role, report: None, error: Some(error.into()), cost_usd: None, seconds: None }
    }
}

impl ResearchRecordInput {
    /// Asks for a brief on `objective`.
    pub fn new(
        objective: impl Into<String>,
        reports: impl IntoIterator<Item = RoleReport>,
    ) -> Self {
        Self {
            objective: objective.into(),
            reports: reports.into_iter().collect(),
            ..Self::default()
        }
    }

    fn check(&self, plan: &Workspace) -> Result<()> {
        if escape::one_line(&self.objective).is_empty() {
            return Err(Error::invalid("the objective is empty"));
        }
        if self.reports.is_empty() {
            return Err(Error::invalid("`reports` is empty"));
        }
        let mut seen = HashSet::new();
        if let Some(again) = self.reports.iter().find(|given| !seen.insert(given.role)) {
            return Err(Error::invalid(format!("`reports` has {} twice", again.role)));
        }
        let Some(task) = &self.task else { return Ok(()) };
        if plan.entity_graph().lookup(task) != Target::Missing
            || plan.entity_graph().has_prefix_of(task)
        {
            return plan.find(task).map(drop);
        }
        if task.is_empty()
            || task.contains(|c: char| c.is_whitespace() || c.is_control() || c == ',')
        {
            Err(Error::invalid(format!("`{task}` is not the id of one task")))
        } else {
            Ok(())
        }
    }

    fn target_plan<'a>(&self, plan: &'a Workspace) -> Result<Option<&'a model::Entity>> {
        let Some(id) = &self.plan else { return Ok(None) };
        let entity = &plan.entity_graph()[plan.find(id)?];
        if entity.kind != EntityType::Plan {
            return Err(Error::invalid(format!("{id} has the type {}, not plan", entity.kind))
                .with_hint("give it as the task"));
        }
        Ok(Some(entity))
    }

    fn title(&self) -> String {
        const MAX_BYTES: usize = 100;
        let given = self.title.as_deref().map(escape::one_line).filter(|title| !title.is_empty());
        given.unwrap_or_else(|| {
            let whole = escape::one_line(&self.objective);
            let start = whole_words(&whole, ' ', MAX_BYTES);
            if start.len() < whole.len() { format!("{start}…") } else { whole }
        })
    }

    /// An id and a file name that nothing has yet.
    fn names(&self, plan: &Workspace, title: &str) -> (String, String) {
        const MAX_BYTES: usize = 50;
        let slug = path::slug(title);
        let today = plan.env().today.as_deref();
        let slug = whole_words(&slug, '-', MAX_BYTES);
        let manifest = plan.document(&manifest::path_in(plan.config()));
        let mut listed = HashSet::new();
        for entry in manifest.iter().flat_map(|file| manifest::entries(file)) {
            listed.extend(entry.paths.iter().map(String::as_str));
            listed.extend(entry.text("id"));
        }
        let mut topic = slug.to_owned();
        for attempt in 2.. {
            let id = self.task.as_deref().or(today).unwrap_or(manifest::RESEARCH).to_owned()
                + "-"
                + &topic;
            let file = today.map_or(format!("{topic}.md"), |day| format!("{day}_{topic}.md"));
            let path = path::join(&plan.config().research_dir, &file);
            let in_use = plan.entity_graph().lookup(&id) != Target::Missing
                || plan.env().reserved_ids.contains(&id)
                || plan.document(&path).is_some();
            if !in_use && !listed.contains(&*id) && !listed.contains(&*path) {
                return (id, file);
            }
            topic = format!("{slug}-{attempt}");
        }
        unreachable!("only so many names are in use")
    }

    fn topics(&self, title: &str) -> Vec<String> {
        const FILLERS: &[&str] = &[
            "about", "across", "add", "and", "are", "for", "from", "how", "into", "our",
            "research", "should", "that", "the", "what", "when", "which", "why", "with",
        ];
        if !self.topics.is_empty() {
            return self.topics.iter().map(|topic| escape::one_line(topic)).collect();
        }
        let title = title.to_lowercase();
        let mut seen = HashSet::new();
        let words = title.split(|c: char| !c.is_alphanumeric());
        let main =
            words.filter(|word| word.len() > 2 && !FILLERS.contains(word) && seen.insert(*word));
        main.take(5).map(str::to_owned).collect()
    }
}

impl Edit for ResearchRecordInput {
    type Output = ResearchRecordOutput;

    fn is_dry_run(&self) -> bool {
        self.dry_run
    }

    fn needs(&self, plan: &Workspace) -> Vec<Need> {
        let mut needs = vec![Need::ReservedIds];
        for report in self.reports.iter().filter_map(|given| given.report.as_ref()) {
            for finding in &report.findings {
                needs.extend(
                    finding.sources.iter().filter_map(|source| sources::need(plan, source)),
                );
            }
        }
        let mut seen = HashSet::new();
        needs.retain(|need| seen.insert(need.clone()));
        needs
    }

    fn run(&self, plan: &Workspace) -> Result<Edited<ResearchRecordOutput>> {
        self.check(plan)?;
        let config = plan.config();
        let target = self.target_plan(plan)?;
        let title = self.title();
        let (found, (id, file)) = (Synthesis::of(plan, &self.reports), self.names(plan, &title));
        let path = path::join(&config.research_dir, &file);
        let manifest = manifest::path_in(config);
        if !manifest::holds_brief(config, &path) {
            return Err(Error::new(
                crate::ErrorCode::InvalidConfig,
                "research has no folder of its own",
            )
            .with_hint("set `research-dir` in plan.toml to a folder that holds no plans"));
        }
        let entry = NewEntry {
            id: &id,
            file: &file,
            title: &title,
            date: plan.env().today.as_deref(),
            status: found.status(),
            agent_type: manifest::RESEARCH,
            topics: self.topics(&title),
            key_findings: found.key_findings(),
            actionable: !found.recommendations.is_empty(),
            needs_followup: found.questions.iter().map(|question| &*question.text).collect(),
            linked_tasks: self.task.as_deref().or(self.plan.as_deref()).into_iter().collect(),
        };
        let line =
            serde_json::to_string(&entry).map_err(|error| Error::invalid(error.to_string()))?;
        let brief = brief::Brief { input: self, found: &found, date: entry.date };

        let mut batch = Batch::new(plan);
        batch.create(&path, brief.file(&title), path::stem(&file))?;
        batch.put(manifest::append(plan.document(&manifest), &line, config)?);
        if let Some(target) = target {
            batch.edit(target, |editor| {
                embed::put(editor, &brief.sections(3))?;
                editor.set("research", Some(&id))
            })?;
        }
        let checked = batch.finish()?;
        let output = ResearchRecordOutput {
            message: format!("Research {}. See {manifest} for {id}.", entry.status),
            violations: Violation::in_files(&checked.after, |other| other == Some(&id)),
            status: entry.status.to_owned(),
            missing_roles: found.missing_roles(),
            unverified: found.unverified().map(str::to_owned).collect(),
            id,
            file,
            path,
            manifest,
            dry_run: self.dry_run,
            unreadable: plan.unreadable_files(),
        };
        Ok(Edited::new(output, checked.changes))
    }
}

impl Workspace {
    /// Makes reports into a brief and its manifest entry, with their sources checked.
    pub fn research_record(
        &mut self,
        input: &ResearchRecordInput,
    ) -> Result<Edited<ResearchRecordOutput>> {
        self.run_edit(input)
    }
}

/// The start of `text`, cut at a `gap` if there is one within reach.
fn whole_words(text: &str, gap: char, max_bytes: usize) -> &str {
    if text.len() <= max_bytes {
        return text;
    }
    let start = &text[..text.floor_char_boundary(max_bytes + 1)];
    start.rsplit_once(gap).map_or(start, |(words, _)| words)
}
