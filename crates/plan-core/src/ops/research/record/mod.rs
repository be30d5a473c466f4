//! `research_record`: reports in, a brief and its manifest entry out.

mod brief;
mod embed;
mod follow_up;
mod joined;
mod naming;
mod sources;
#[cfg(test)]
mod tests;

use std::collections::HashSet;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use self::joined::Joined;
use super::own_task;
use crate::edit::{Batch, Edited};
use crate::format::research::manifest;
use crate::graph::{Need, Workspace};
use crate::ops::table::Edit;
use crate::ops::{CreatedItem, UnreadableFile, Violation};
use crate::research::role::TEAM;
use crate::research::{Handoff, Report, Role};
use crate::schema::EntityType;
use crate::team::lead::Lead;
use crate::team::{LeadOutcome, escape};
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
    /// What came of asking the lead. A dry run without this gives the `leadPrompt`.
    pub lead: Option<LeadOutcome>,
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
    /// Also create the draft work, spec or decision that the handoff calls for.
    #[serde(default)]
    pub follow_up: bool,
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
    /// The draft that `followUp` created.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub follow_up: Option<CreatedItem>,
    /// In a dry run without a lead, what to ask one. There is none if nobody found anything.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub lead_prompt: Option<String>,
    /// What was left out of the lead's answer, and what may be amiss with the follow-up.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub warnings: Vec<String>,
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
        self.task.as_deref().map_or(Ok(()), |task| own_task(plan, task).map(drop))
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

    /// What should follow.
    fn handoff(&self, found: &Joined) -> Handoff {
        if let Some(given) = self.handoff {
            return given;
        }
        if found.is_partial() {
            return Handoff::Consensus;
        }
        if found.open_questions().is_empty() {
            Handoff::Implementation
        } else {
            Handoff::Specification
        }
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
        let (id, file) = self.names(plan, &title);
        let mut found = Joined::of(plan, &self.reports);
        let material = found.material(&self.objective);
        found.lead = Lead::check(self.lead.as_ref(), &material, &config.schema);
        let path = path::join(&config.research_dir, &file);
        let manifest = manifest::path_in(config);
        if !manifest::holds_brief(config, &path) {
            return Err(Error::new(
                crate::ErrorCode::InvalidConfig,
                "research has no folder of its own",
            )
            .with_hint("set `research-dir` in plan.toml to a folder that holds no plans"));
        }
        let mut batch = Batch::new(plan);
        let mut warnings = found.lead.warnings();
        let mut follow_up = None;
        if self.follow_up {
            let (item, own) = follow_up::stage(&mut batch, self, &title, &path, &found)?;
            follow_up = Some(item);
            warnings.extend(own);
        }
        let mut linked_tasks = Vec::from_iter(self.task.as_deref().or(self.plan.as_deref()));
        linked_tasks.extend(follow_up.as_ref().map(|item| item.id.as_str()));
        let entry = NewEntry {
            id: &id,
            file: &file,
            title: &title,
            date: plan.env().today.as_deref(),
            status: found.status(),
            agent_type: manifest::RESEARCH,
            topics: self.topics(&title),
            key_findings: found.key_findings(),
            actionable: !found.recommendations.is_empty() || found.lead.recommendation.is_some(),
            needs_followup: found.open_questions(),
            linked_tasks,
        };
        let line =
            serde_json::to_string(&entry).map_err(|error| Error::invalid(error.to_string()))?;
        let brief = brief::Brief { input: self, found: &found, date: entry.date };

        batch.create(&path, brief.file(&title), path::stem(&file))?;
        batch.put(manifest::append(plan.document(&manifest), &line, config)?);
        if let Some(target) = target {
            batch.edit(target, |editor| {
                embed::put(editor, &brief.sections(3))?;
                editor.set("research", Some(&id))
            })?;
        }
        let checked = batch.finish()?;
        let asks_for_lead = self.dry_run && self.lead.is_none() && !material.findings.is_empty();
        let output = ResearchRecordOutput {
            message: format!("Research {}. See {manifest} for {id}.", entry.status),
            violations: Violation::in_files(&checked.after, |other| other == Some(&id)),
            status: entry.status.to_owned(),
            missing_roles: found.missing_roles(),
            unverified: found.unverified().map(str::to_owned).collect(),
            follow_up,
            lead_prompt: asks_for_lead.then(|| material.lead_prompt(&TEAM)),
            warnings,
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
