//! `validate`, with and without its repairs.

mod since;

use std::collections::HashSet;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::edit::{Batch, Edited};
use crate::format::{Document, SourceFolder, Standing};
use crate::graph::{HostFile, Need, Workspace};
use crate::model::{Finding, Severity};
use crate::ops::UnreadableFile;
use crate::ops::editing::fixes::{self, QuickFix};
use crate::ops::table::{Edit, Query};
use crate::rules::{Rule, code_of, needs, rules, severity_of};
use crate::text::{ColumnUnit, lines, path};
use crate::{Error, Result};

/// For how many issues of one file the quick fixes are looked for, which costs far more than the check.
const MOST_FIXED: usize = 100;

/// Asks what is wrong with the plan.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct ValidateInput {
    /// Count warnings as errors.
    pub strict: bool,
    /// Report only the issues that the plan did not have at this git revision.
    pub since: Option<String>,
    /// Check the files as they are staged for the next commit.
    pub staged: bool,
    /// Report only the issues in this file, given from the project root, with their quick fixes.
    pub path: Option<String>,
    /// What the columns of the issues count.
    pub column_unit: ColumnUnit,
}

/// Asks for the safe repairs, and for what is wrong after them. In JSON this is `validate` with `fix`.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct FixInput {
    /// Count warnings as errors.
    pub strict: bool,
    /// Report what would change, and change nothing.
    pub dry_run: bool,
}

/// Asks what is wrong with the plan.
#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[schemars(rename = "ValidateInput")]
pub(crate) struct ValidateCall {
    /// Count warnings as errors.
    #[serde(default)]
    strict: bool,
    /// Report only the issues that the plan did not have at this git revision.
    since: Option<String>,
    /// Check the files as they are staged for the next commit.
    #[serde(default)]
    staged: bool,
    /// Report only the issues in this file, given from the project root, with their quick fixes.
    path: Option<String>,
    /// What the columns of the issues count.
    #[serde(default)]
    column_unit: ColumnUnit,
    /// Make the repairs that guess nothing, and report what is left.
    #[serde(default)]
    fix: bool,
    /// With `fix`: report what would change, and change nothing.
    #[serde(default)]
    dry_run: bool,
}

/// What is wrong with the plan.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct ValidateOutput {
    /// How many entities were read.
    pub scanned: usize,
    /// The Markdown files in the sources that gave no entity, from the project root.
    pub unrecognised: Vec<String>,
    /// The folders of other tools that are there, but are not read. `init` adds them.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub other_sources: Vec<SourceFolder>,
    /// By severity, then file, then place.
    pub issues: Vec<Issue>,
    /// How many there are of each severity.
    pub counts: IssueCounts,
    /// 1 if there is an error, and otherwise 0.
    pub exit_code: u8,
    /// With `since`: how many issues are left out because they were there before.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub known: Option<usize>,
    /// The repairs, if they were asked for.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fixed: Option<Vec<Repair>>,
    /// The files that could not be read, which this may be missing something from.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub unreadable: Vec<UnreadableFile>,
}

/// One thing that is wrong.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Issue {
    /// How much it matters.
    pub severity: Severity,
    /// The rule that found it, such as `broken-source`.
    #[serde(rename = "type")]
    pub rule: String,
    /// Its kind, such as `BROKEN_REFERENCE`.
    pub code: String,
    /// The id of the entity at fault, or its file if that gave no entity.
    pub source: String,
    /// Its file, from the folder that it was found in.
    pub file: String,
    /// Its file, from the project root.
    pub path: String,
    /// Its line, from 1.
    pub line: usize,
    /// Its column, from 1, in Unicode scalar values unless `columnUnit` says otherwise.
    pub column: usize,
    /// The column just past it, on the same line.
    pub end_column: usize,
    /// What is wrong.
    pub message: String,
    /// The id or file that it concerns.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub target: Option<String>,
    /// What to do about it.
    pub hint: String,
    /// With `path`: the ways to mend it, likeliest first. Only the first 100 issues have them.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub fixes: Vec<QuickFix>,
}

/// The number of issues, by severity.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct IssueCounts {
    /// Errors.
    pub errors: usize,
    /// Warnings.
    pub warnings: usize,
    /// Remarks.
    pub info: usize,
}

/// A rule's repair of one file.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Repair {
    /// The rule.
    #[serde(rename = "type")]
    pub rule: String,
    /// The id of the entity.
    pub source: String,
    /// Its file, from the project root.
    pub path: String,
}

impl Query for ValidateInput {
    type Output = ValidateOutput;

    fn needs(&self, plan: &Workspace) -> Vec<Need> {
        let mut all = Vec::from_iter(self.since.clone().map(Need::Revision));
        if self.staged {
            all.push(Need::Staged);
        }
        all.extend(needs(plan));
        all.extend(self.path.iter().flat_map(|given| path::normalize(given)).map(Need::Exists));
        all
    }

    fn run(&self, plan: &Workspace) -> Result<ValidateOutput> {
        let focus = self.path.as_deref().map(|given| known_path(plan, given)).transpose()?;
        let check = |plan: Workspace| match &focus {
            Some(path) => self.check(&plan.focused_on(path)),
            None => self.check(&plan),
        };
        let version = |documents: Option<&Vec<Document>>| -> Result<_> {
            let no_git =
                || Error::invalid("`since` and `staged` need a folder in a git repository");
            Ok(check(plan.with_files(documents.ok_or_else(no_git)?.clone())))
        };
        let now =
            if self.staged { version(plan.env().staged.as_ref())? } else { check(plan.clone()) };
        Ok(match &self.since {
            Some(revision) => now.without(&version(plan.env().revisions.get(revision))?.issues),
            None => now,
        })
    }
}

/// A mistyped path would otherwise pass every check.
fn known_path(plan: &Workspace, given: &str) -> Result<String> {
    let path = path::normalize(given)?;
    let is_missing = matches!(plan.env().files.get(&path), None | Some(HostFile::Missing));
    if plan.document(&path).is_none() && is_missing {
        return Err(Error::invalid(format!("there is no file `{given}` in the project")));
    }
    Ok(path)
}

/// The severity of a finding. What earlier releases did not read gets a warning at most.
fn softened(plan: &Workspace, rule: &Rule, severity: Severity, finding: &mut Finding) -> Severity {
    if severity != Severity::Error || rule.default_severity() != Severity::Error {
        return severity;
    }
    if finding.is_lenient {
        return Severity::Warning;
    }
    if plan.config().standing_of(&finding.source.path) != Standing::Newcomer {
        return severity;
    }
    if !finding.is_shelved {
        finding.message += " (an error once `plan init` has listed this folder in plan.toml)";
    }
    Severity::Warning
}

impl ValidateInput {
    fn check(&self, plan: &Workspace) -> ValidateOutput {
        let is_wanted = |path: &str| plan.focus.as_ref().is_none_or(|focus| focus.path == path);
        let mut issues = Vec::new();
        let found = plan.map_in_parallel(rules(), |rule| rule.findings(plan));
        for (rule, findings) in rules().iter().zip(found) {
            let Some(severity) = rule.severity(plan) else { continue };
            for mut finding in findings.into_iter().filter(|found| is_wanted(&found.source.path)) {
                let severity = softened(plan, rule, severity, &mut finding);
                let mut fixes = Vec::new();
                if plan.focus.is_some() && issues.len() < MOST_FIXED {
                    fixes = fixes::of(plan, rule, &finding, self.column_unit);
                }
                let issue = self.issue(plan, rule.name(), rule.code(), severity, finding);
                issues.push(Issue { fixes, ..issue });
            }
        }
        for rule in &plan.custom_rules {
            let Some(severity) = severity_of(plan, &rule.name, rule.severity) else { continue };
            let findings = (rule.check)(plan.graph_view());
            for finding in findings.into_iter().filter(|found| is_wanted(&found.source.path)) {
                issues.push(self.issue(plan, &rule.name, code_of(&rule.name), severity, finding));
            }
        }
        issues.sort_by(|a, b| {
            (a.severity, &a.path, a.line, a.column).cmp(&(b.severity, &b.path, b.line, b.column))
        });
        let unrecognised: Vec<_> =
            plan.unrecognised_files().map(|file| file.path().to_owned()).collect();
        let counts = IssueCounts::of(&issues);
        ValidateOutput {
            scanned: plan.entity_graph().entities().len(),
            unrecognised,
            other_sources: plan.config().other_sources().to_vec(),
            issues,
            counts,
            exit_code: counts.exit_code(),
            known: None,
            fixed: None,
            unreadable: plan.unreadable_files(),
        }
    }

    fn issue(
        &self,
        plan: &Workspace,
        rule: &str,
        code: String,
        severity: Severity,
        finding: Finding,
    ) -> Issue {
        let Finding { source, span, entity, target, message, hint, is_shelved, .. } = finding;
        let position = |at| source.position_in(source.within_last_line(at), self.column_unit);
        let start = position(span.start);
        let end = position(lines::end(&source.text[..span.end], span.start));
        let file = plan.file(&source.path);
        Issue {
            severity: match severity {
                _ if is_shelved => Severity::Info,
                Severity::Warning if self.strict => Severity::Error,
                other => other,
            },
            rule: rule.to_owned(),
            code,
            source: entity.unwrap_or_else(|| file.clone()),
            file,
            path: source.path.clone(),
            line: start.line,
            column: start.column,
            end_column: end.column,
            message,
            target,
            hint,
            fixes: Vec::new(),
        }
    }
}

impl Edit for FixInput {
    type Output = ValidateOutput;

    fn is_dry_run(&self) -> bool {
        self.dry_run
    }

    fn needs(&self, plan: &Workspace) -> Vec<Need> {
        needs(plan)
    }

    fn run(&self, plan: &Workspace) -> Result<Edited<ValidateOutput>> {
        let mut batch = Batch::new(plan);
        let mut fixed = Vec::new();
        for (rule, fix) in rules().iter().filter_map(|rule| Some((rule, rule.fix?))) {
            let mut seen = HashSet::new();
            for found in rule.findings(plan) {
                let entity = plan
                    .document(&found.source.path)
                    .and_then(|file| file.entity_at(found.span.start));
                let Some(entity) =
                    entity.filter(|entity| seen.insert((entity.path(), entity.head.start)))
                else {
                    continue;
                };
                // A repair that would not read back is left undone, and so is still reported.
                if batch.edit(entity, fix).is_ok() {
                    let source = entity.id.clone();
                    let path = entity.path().to_owned();
                    fixed.push(Repair { rule: rule.name().to_owned(), source, path });
                }
            }
        }
        let checked = batch.finish()?;
        let left =
            ValidateInput { strict: self.strict, ..ValidateInput::default() }.check(&checked.after);
        Ok(Edited::new(ValidateOutput { fixed: Some(fixed), ..left }, checked.changes))
    }
}

impl ValidateCall {
    fn query(&self) -> ValidateInput {
        ValidateInput {
            strict: self.strict,
            since: self.since.clone(),
            staged: self.staged,
            path: self.path.clone(),
            column_unit: self.column_unit,
        }
    }
}

impl Edit for ValidateCall {
    type Output = ValidateOutput;

    fn is_dry_run(&self) -> bool {
        self.dry_run || !self.fix
    }

    fn needs(&self, plan: &Workspace) -> Vec<Need> {
        self.query().needs(plan)
    }

    fn run(&self, plan: &Workspace) -> Result<Edited<ValidateOutput>> {
        let Self { strict, fix, dry_run, .. } = *self;
        if !fix {
            return Ok(Edited::new(self.query().run(plan)?, Vec::new()));
        }
        if self.since.is_some() || self.staged {
            return Err(Error::invalid("`fix` goes with neither `since` nor `staged`"));
        }
        if self.path.is_some() || self.column_unit != ColumnUnit::default() {
            return Err(Error::invalid("`fix` goes with neither `path` nor `columnUnit`"));
        }
        FixInput { strict, dry_run }.run(plan)
    }
}

impl Workspace {
    /// Checks every file and reference.
    pub fn validate(&self, input: &ValidateInput) -> Result<ValidateOutput> {
        input.run(self)
    }

    /// Makes the repairs that guess nothing, and reports what is left.
    pub fn fix(&mut self, input: &FixInput) -> Result<Edited<ValidateOutput>> {
        self.run_edit(input)
    }
}

impl IssueCounts {
    fn of(issues: &[Issue]) -> Self {
        let count = |severity| issues.iter().filter(|issue| issue.severity == severity).count();
        Self {
            errors: count(Severity::Error),
            warnings: count(Severity::Warning),
            info: count(Severity::Info),
        }
    }

    fn exit_code(self) -> u8 {
        u8::from(self.errors > 0)
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use crate::testing::*;

    #[test]
    fn the_project_and_strict_set_severities() {
        let files = [item("WORK-001", "source=\"SPEC-404\"", "")];
        let severities = |toml: &str, strict| {
            let mut plan = workspace(&files);
            plan.set_file("plan.toml", toml).unwrap();
            let report = call(&mut plan, "validate", json!({ "strict": strict }));
            (column(&report["issues"], "severity"), report["exitCode"].as_u64().unwrap())
        };
        assert_eq!(severities("", false), ("error warning".into(), 1));
        assert_eq!(severities("", true), ("error error".into(), 1));
        assert_eq!(
            severities("[rules]\nbroken-source='info'\nno-milestone='off'", true),
            ("info".into(), 0)
        );
    }

    #[test]
    fn fix_repairs_only_what_needs_no_guess() {
        let text = "{% work id='WORK-001' status='Draft' source='X' %}\r\n# A\r\n";
        let mut plan = workspace(&[("plan/WORK-001-a.md".into(), text.into())]);
        call(&mut plan, "validate", json!({ "fix": true, "dryRun": true }));
        assert_eq!(text_of(&plan, "WORK-001"), text);
        let report = call(&mut plan, "validate", json!({ "fix": true }));
        assert_eq!(column(&report["fixed"], "type"), "missing-closing-tag value-spelling");
        assert_eq!(column(&report["issues"], "type"), "broken-source no-milestone markdoc-syntax");
        assert_eq!(
            text_of(&plan, "WORK-001"),
            text.replace("Draft", "draft") + "\r\n{% /work %}\r\n"
        );
    }
}
