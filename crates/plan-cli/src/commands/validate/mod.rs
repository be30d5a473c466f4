mod text;

use std::collections::HashSet;

use plan_core::ops::{FixInput, ValidateInput};
use plan_core::{Result, Severity};

use super::diagnostic::{Diagnostic, ci};
use crate::cli::Format;
use crate::host::Host;
use crate::output;

/// Check every file and reference
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  plan validate
  plan validate --fix --dry-run
  plan validate --since origin/main --format github
  plan validate --format sarif > plan.sarif

Exits with 1 if there is an error. plan.toml can set each rule to error, warning, info or off.")]
pub(crate) struct Args {
    /// Count warnings as errors
    #[arg(long)]
    strict: bool,
    /// Report only the issues that the plan did not have at this git revision
    #[arg(long, value_name = "REV", conflicts_with = "fix")]
    since: Option<String>,
    /// Check the files as they are staged for the next commit
    #[arg(long, conflicts_with = "fix")]
    staged: bool,
    /// Make the repairs that guess nothing, and report what is left
    #[arg(long)]
    fix: bool,
    /// With --fix: report what would change, and write nothing
    #[arg(long)]
    dry_run: bool,
    /// List every remark and every Markdown file that gave no entity, not only how many there are
    #[arg(long)]
    all: bool,
}

impl Args {
    pub(crate) fn run(self, host: &Host) -> Result<u8> {
        let project = host.project()?;
        let report = if self.fix {
            let mut input = FixInput::default();
            input.strict = self.strict;
            input.dry_run = self.dry_run;
            project.fix(&input)?
        } else {
            let mut input = ValidateInput::default();
            input.strict = self.strict;
            input.since = self.since;
            input.staged = self.staged;
            project.validate(&input)?
        };
        let afterword = super::afterword(&[], self.fix && self.dry_run);
        let prefix = ci::prefix(project.root());
        let shown =
            report.issues.iter().filter(|issue| self.all || issue.severity != Severity::Info);
        let shown = shown.map(Diagnostic::from);
        match host.options.format {
            Format::Github => {
                let annotations: String = shown.map(|issue| ci::github(&issue, &prefix)).collect();
                let unread = text::unread(&report, self.all);
                output::text(&(annotations + &unread + &text::summary(&report)))?;
            }
            Format::Sarif => output::json(&ci::sarif(&Vec::from_iter(shown), &rules(), &prefix))?,
            _ => host.print(&report, |report| {
                text::report(report, project.root(), self.all) + &afterword
            })?,
        }
        // `--since`, or a rule that is turned down, can keep such a file out of the report.
        if host.options.format != Format::Json {
            let reported: HashSet<_> = report
                .issues
                .iter()
                .filter(|issue| issue.severity != Severity::Info)
                .map(|issue| &issue.path)
                .collect();
            let mut files = report.unreadable.clone();
            files.retain(|file| !reported.contains(&file.path));
            output::unreadable(&files);
        }
        Ok(report.exit_code)
    }
}

fn rules() -> Vec<ci::Rule> {
    let described = |rule: &'static plan_core::Rule| ci::Rule {
        name: rule.name(),
        summary: rule.summary(),
        severity: rule.default_severity(),
    };
    plan_core::rules().iter().map(described).collect()
}

#[test]
fn a_finding_without_a_hint_ends_with_its_message() {
    let files = [("plan/a.md", "{% work id=\"WORK-001\" %}\n# A\n{% /work %}\n")];
    let plan = plan_core::Workspace::from_files(files).unwrap();
    let mut report = plan.validate(&ValidateInput::default()).unwrap();
    report.issues.truncate(1);
    report.issues[0].hint.clear();
    let issue = &report.issues[0];
    let shown = text::report(&report, std::path::Path::new("nowhere"), true);
    assert!(shown.contains(&issue.message) && !shown.contains("help"), "{shown}");
    assert!(ci::github(&issue.into(), "").ends_with(&format!("::{}\n", issue.message)));
    assert_eq!(
        ci::sarif(&[issue.into()], &[], "")["runs"][0]["results"][0]["message"]["text"],
        issue.message
    );
}
