//! `review_record`: reports in, a Team Review and hints out.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::joined::Joined;
use super::subject::Subject;
use super::{learning, rewrite, section};
use crate::edit::{Batch, Edited};
use crate::format::{Content, Intent};
use crate::graph::{Need, Workspace};
use crate::ops::table::Edit;
use crate::ops::{Replacement, UnreadableFile};
use crate::review::reviewer::TEAM;
use crate::review::{Report, Reviewer, Severity};
use crate::syntax::review::TITLE;
use crate::team::LeadOutcome;
use crate::team::lead::Lead;
use crate::text::Splice;
use crate::text::input::{OneOrMany, one_or_many};
use crate::text::words::{argument, count, several};
use crate::{Error, ErrorCode, Result};

/// Asks for reports to be made into a Team Review.
#[derive(Debug, Clone, Default, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[non_exhaustive]
pub struct ReviewRecordInput {
    /// The id of the plan or the spec.
    pub id: String,
    /// One entry for each role that was asked, whether it reported or not.
    #[serde(deserialize_with = "one_or_many")]
    #[schemars(with = "OneOrMany<ReviewerReport>")]
    pub reports: Vec<ReviewerReport>,
    /// What came of asking the lead. A dry run without this gives the `leadPrompt`.
    pub lead: Option<LeadOutcome>,
    /// Report what would change, and change nothing.
    #[serde(default)]
    pub dry_run: bool,
}

/// What came of asking one reviewer.
#[derive(Debug, Clone, PartialEq, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[non_exhaustive]
pub struct ReviewerReport {
    /// Who was asked.
    pub role: Reviewer,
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

/// What was recorded. It holds no findings: `review_show` gives those.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct ReviewRecordOutput {
    /// The id of the plan or the spec.
    pub id: String,
    /// The file that has the review, from the project root.
    pub path: String,
    /// How many findings stand.
    pub counts: SeverityCounts,
    /// How many edits are proposed, apart from those that are set aside.
    pub edit_count: usize,
    /// The roles that did not report.
    pub missing_roles: Vec<Reviewer>,
    /// The hints file, from the project root, if it has gained anything.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub hints_path: Option<String>,
    /// In a dry run without a lead, what to ask one. There is none if nobody found anything.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub lead_prompt: Option<String>,
    /// What was left out, and which edits do not fit the text.
    pub warnings: Vec<String>,
    /// The result in a sentence or two.
    pub message: String,
    /// Whether it was only shown.
    pub dry_run: bool,
    /// The files that could not be read, which this may be missing something from.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub unreadable: Vec<UnreadableFile>,
}

/// A number of findings, by severity. Those that a lead refuted are not among them.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct SeverityCounts {
    /// Following the text loses data, opens a hole or cannot work.
    pub critical: usize,
    /// It leads to a wrong result or to rework.
    pub high: usize,
    /// It costs time.
    pub medium: usize,
    /// The rest.
    pub low: usize,
}

impl SeverityCounts {
    /// How many there are in all.
    pub fn total(&self) -> usize {
        self.critical + self.high + self.medium + self.low
    }

    pub(super) fn add(&mut self, severity: Severity) {
        match severity {
            Severity::Critical => self.critical += 1,
            Severity::High => self.high += 1,
            Severity::Medium => self.medium += 1,
            Severity::Low => self.low += 1,
        }
    }

    pub(super) fn standing(found: &Joined) -> Self {
        let mut counts = Self::default();
        for one in found.findings.iter().filter(|one| !found.lead.is_refuted(one.number)) {
            counts.add(one.finding.severity);
        }
        counts
    }

    /// "3 findings: 1 high and 2 low".
    pub(super) fn in_words(&self) -> String {
        let mut parts = Vec::new();
        for (severity, count) in
            Severity::ALL.iter().zip([self.critical, self.high, self.medium, self.low])
        {
            if count > 0 {
                parts.push(format!("{count} {severity}"));
            }
        }
        if parts.is_empty() {
            return "no findings".to_owned();
        }
        let parts: Vec<_> = parts.iter().map(String::as_str).collect();
        format!("{}: {}", count(self.total(), "finding", "findings"), several(&parts))
    }
}

impl ReviewerReport {
    /// A reviewer that handed in its report.
    pub fn new(role: Reviewer, report: Report) -> Self {
        Self { role, report: Some(report), error: None, cost_usd: None, seconds: None }
    }

    /// A reviewer that handed in nothing, and why.
    pub fn failed(role: Reviewer, error: impl Into<String>) -> Self {
        Self { role, report: None, error: Some(error.into()), cost_usd: None, seconds: None }
    }
}

impl ReviewRecordInput {
    /// Asks for a review of the plan or the spec with this id.
    pub fn new(id: impl Into<String>, reports: impl IntoIterator<Item = ReviewerReport>) -> Self {
        Self { id: id.into(), reports: reports.into_iter().collect(), ..Self::default() }
    }

    fn check(&self) -> Result<()> {
        for role in Reviewer::ALL {
            if self.reports.iter().filter(|given| given.role == *role).count() > 1 {
                return Err(Error::invalid(format!("`reports` has {role} twice")));
            }
        }
        // A review by nobody would pass for one that found nothing, and replace a real one.
        if self.reports.iter().all(|given| given.report.is_none()) {
            return Err(Error::invalid(
                "no reviewer has reported, so there is no review to record",
            ));
        }
        Ok(())
    }
}

/// Puts `text` in place of the earlier review, or else starts the section.
fn put(batch: &mut Batch, subject: &Subject, text: &str) -> Result<()> {
    let mut editor = subject.editor.clone();
    editor.apply(&match editor.entity().review() {
        Some(earlier) => Intent::Reword(Splice::replace(earlier, text)),
        None => Intent::Content(Content::SetSection {
            old: None,
            name: TITLE,
            text,
            keeps_boxes: false,
        }),
    })?;
    if editor.entity().review().is_none() {
        let message =
            format!("{} was not changed: the review would not read back", subject.prose().path());
        return Err(Error::new(ErrorCode::UnsafeEdit, message));
    }
    batch.keep_content(&subject.entity.id, editor)
}

impl Edit for ReviewRecordInput {
    type Output = ReviewRecordOutput;

    fn is_dry_run(&self) -> bool {
        self.dry_run
    }

    fn needs(&self, plan: &Workspace) -> Vec<Need> {
        vec![learning::need(plan)]
    }

    fn run(&self, plan: &Workspace) -> Result<Edited<ReviewRecordOutput>> {
        let subject = Subject::find(plan, &self.id)?;
        self.check()?;
        let id = &subject.entity.id;
        let mut found = Joined::of(&self.reports);
        let material = found.material(&subject);
        found.lead = Lead::check(self.lead.as_ref(), &material, &plan.config().schema);
        if !found.lead.has_spoken() {
            found.lead.stand_in(found.same_words());
        }

        let mut batch = Batch::new(plan);
        put(
            &mut batch,
            &subject,
            &section::text(&found, plan.env().today.as_deref(), subject.has_brief()),
        )?;
        let learned = learning::stage(&mut batch, id, &found);
        let mut changes = batch.finish()?.changes;
        changes.extend(learned.attributes);

        let mut warnings =
            [found.warnings.clone(), found.lead.warnings(), learned.warnings].concat();
        let mut edits = 0;
        for one in found.findings.iter().filter(|one| found.doubt_about_edit(one.number).is_none())
        {
            let Some(fix) = one.fix() else { continue };
            edits += 1;
            let replace = vec![Replacement::new(&fix.old, &fix.new)];
            if let Err(error) = rewrite::stage(&mut Batch::new(plan), id, replace) {
                warnings.push(format!("edit {} does not fit: {}", one.number, error.message));
            }
        }
        let counts = SeverityCounts::standing(&found);
        let path = subject.prose().path().to_owned();
        let mut message = format!("Reviewed {path}, with {}.", counts.in_words());
        if edits > 0 {
            let edits = count(edits, "edit", "edits");
            message += &format!(" `plan review apply {}` offers {edits}.", argument(id));
        }
        let asks_for_lead = self.dry_run && self.lead.is_none() && !found.findings.is_empty();
        let missing = found.reports.iter().filter(|given| given.report.is_none());
        let output = ReviewRecordOutput {
            id: id.clone(),
            path,
            counts,
            edit_count: edits,
            missing_roles: missing.map(|given| given.role).collect(),
            hints_path: learned.path,
            lead_prompt: asks_for_lead.then(|| material.lead_prompt(&TEAM)),
            warnings,
            message,
            dry_run: self.dry_run,
            unreadable: plan.unreadable_files(),
        };
        Ok(Edited::new(output, changes))
    }
}

impl Workspace {
    /// Makes reports into the Team Review of a plan or a spec, and keeps the serious findings as hints.
    pub fn review_record(
        &mut self,
        input: &ReviewRecordInput,
    ) -> Result<Edited<ReviewRecordOutput>> {
        self.run_edit(input)
    }
}
