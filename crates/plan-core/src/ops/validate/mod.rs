//! `validate`, with and without its repairs.

mod since;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::edit::Batch;
use crate::ops::UnreadableFile;
use crate::rules::{Finding, Rule, needs, rules};
use crate::text::lines;
use crate::{Document, Edit, Edited, Error, Need, Query, Result, Severity, Workspace, sort};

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
    /// Its column, from 1, in Unicode scalar values.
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
        let versions = self
            .since
            .clone()
            .map(Need::Revision)
            .into_iter()
            .chain(self.staged.then_some(Need::Staged));
        versions.chain(needs(plan)).collect()
    }

    fn run(&self, plan: &Workspace) -> Result<ValidateOutput> {
        let version = |documents: Option<&Vec<Document>>| -> Result<_> {
            let no_git =
                || Error::invalid("`since` and `staged` need a folder in a git repository");
            let mut version = Workspace::new(
                plan.config().clone(),
                documents.ok_or_else(no_git)?.iter().cloned(),
            );
            version.env_mut().files = plan.env().files.clone();
            Ok(self.check(&version))
        };
        let now = if self.staged { version(plan.env().staged.as_ref())? } else { self.check(plan) };
        Ok(match &self.since {
            Some(revision) => now.without(&version(plan.env().revisions.get(revision))?.issues),
            None => now,
        })
    }
}

impl ValidateInput {
    fn check(&self, plan: &Workspace) -> ValidateOutput {
        let mut issues = Vec::new();
        for rule in rules() {
            let Some(usual) = rule.severity(plan) else { continue };
            for finding in rule.findings(plan) {
                let mut severity = usual;
                if finding.is_lenient && rule.default_severity() == Severity::Error {
                    severity = severity.max(Severity::Warning);
                }
                if severity == Severity::Warning && self.strict {
                    severity = Severity::Error;
                }
                issues.push(Issue::of(plan, rule, severity, finding));
            }
        }
        sort::by(&mut issues, |a, b| {
            (a.severity, &a.path, a.line, a.column).cmp(&(b.severity, &b.path, b.line, b.column))
        });
        let report = ValidateOutput::new(plan.linked().entities().len(), issues);
        ValidateOutput { unreadable: plan.unreadable_files(), ..report }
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
        let (mut batch, mut fixed) = (Batch::new(plan), Vec::new());
        for (rule, fix) in rules().iter().filter_map(|rule| Some((rule, rule.fix?))) {
            let paths =
                sort::distinct(rule.findings(plan).iter().map(|found| found.source.path.clone()));
            for entity in paths.iter().filter_map(|path| plan.document(path)?.entities().first()) {
                // A repair that would not read back is left undone, and so is still reported.
                if batch.edit(entity, fix).is_ok() {
                    let (source, path) = (entity.id.clone(), entity.path().to_owned());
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
        ValidateInput { strict: self.strict, since: self.since.clone(), staged: self.staged }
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
        match fix {
            true if self.since.is_some() || self.staged => {
                Err(Error::invalid("`fix` goes with neither `since` nor `staged`"))
            }
            true => FixInput { strict, dry_run }.run(plan),
            false => Ok(Edited::new(self.query().run(plan)?, Vec::new())),
        }
    }
}

impl Workspace {
    /// Checks every file and reference.
    pub fn validate(&self, input: &ValidateInput) -> Result<ValidateOutput> {
        input.run(self)
    }

    /// Makes the repairs that guess nothing, and reports what is left.
    pub fn fix(&mut self, input: &FixInput) -> Result<Edited<ValidateOutput>> {
        self.edit(input)
    }
}

impl ValidateOutput {
    pub(crate) fn new(scanned: usize, issues: Vec<Issue>) -> Self {
        let count = |severity| issues.iter().filter(|issue| issue.severity == severity).count();
        let counts = IssueCounts {
            errors: count(Severity::Error),
            warnings: count(Severity::Warning),
            info: count(Severity::Info),
        };
        Self {
            scanned,
            issues,
            counts,
            exit_code: u8::from(counts.errors > 0),
            known: None,
            fixed: None,
            unreadable: Vec::new(),
        }
    }
}

impl Issue {
    fn of(plan: &Workspace, rule: &Rule, severity: Severity, finding: Finding) -> Self {
        let Finding { source, span, entity, target, message, hint, .. } = finding;
        let start = source.position(span.start);
        let end = source.position(lines::end(&source.text[..span.end], span.start));
        let file = plan.file(&source.path);
        Self {
            severity,
            rule: rule.name().to_owned(),
            code: rule.code(),
            source: entity.unwrap_or_else(|| file.clone()),
            file,
            path: source.path.clone(),
            line: start.line,
            column: start.column,
            end_column: end.column,
            message,
            target,
            hint,
        }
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
