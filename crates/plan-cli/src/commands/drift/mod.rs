mod text;

use plan_core::ops::{DriftFinding, DriftInput, DriftKind, DriftOutput, DriftPlace};
use plan_core::{Result, Severity};
use serde_json::{Value, json};

use super::diagnostic::{Diagnostic, ci};
use crate::cli::Format;
use crate::host::Host;
use crate::output;

/// Find where the plan and the repository have parted
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  plan drift
  plan drift --all
  plan drift --fix --dry-run
  plan drift --accept SPEC-001
  plan drift --since origin/main --strict --format github
  plan drift --format sarif > drift.sarif

It finds a moved file that open work or an accepted spec names, and a requirement in `covers` \
that changed after its work was finished. It needs git's whole history, and says what it could not check.")]
pub(crate) struct Args {
    /// Look for the less sure signs too: a spec that changed after its work was finished, a
    /// deleted file, a path in any live text, a changed citation, a file that was never made, and an
    /// unknown id
    #[arg(long)]
    all: bool,
    /// Report only what has happened since this branch parted from that git revision
    #[arg(long, value_name = "REV")]
    since: Option<String>,
    /// Exit with 1 if anything is found, or could not be checked
    #[arg(long)]
    strict: bool,
    /// Write the new path of each file that has surely moved, and report what is left
    #[arg(long)]
    fix: bool,
    /// Record in .plan-drift/ that you have looked at the findings with this id or path
    #[arg(long, value_name = "ID")]
    accept: Vec<String>,
    /// With --fix or --accept: report what would change, and write nothing
    #[arg(long)]
    dry_run: bool,
    /// Show every change and every place in full
    #[arg(long)]
    full: bool,
}

impl Args {
    pub(crate) fn run(self, host: &Host) -> Result<u8> {
        let project = host.project()?;
        let mut input = DriftInput::default();
        input.all = self.all;
        input.since = self.since;
        input.strict = self.strict;
        input.fix = self.fix;
        input.accept = self.accept;
        input.dry_run = self.dry_run;
        let report = project.drift(&input)?;

        let severity = if self.strict { Severity::Error } else { Severity::Warning };
        let prefix = ci::prefix(project.root());
        match host.options.format {
            Format::Github => output::text(&github(&report, severity, &prefix))?,
            Format::Sarif => output::json(&sarif(&report, severity, &prefix))?,
            _ => host.print(&report, |report| {
                let is_dry_run = input.dry_run && (input.fix || !input.accept.is_empty());
                let mut text = text::report(report, severity, project.root(), self.full);
                if !input.all {
                    text += &text::about_all();
                }
                text + &super::afterword(&[], is_dry_run)
            })?,
        }
        Ok(report.exit_code)
    }
}

fn diagnostic(finding: &DriftFinding, severity: Severity) -> Diagnostic<'_> {
    let DriftPlace { path, line, column, end_column, .. } = &finding.place;
    Diagnostic {
        severity,
        rule: finding.kind.as_str(),
        path,
        line: *line,
        column: *column,
        end_column: *end_column,
        message: &finding.message,
        hint: &finding.hint,
    }
}

/// The hint of each finding, after the changes and the places for which an annotation has no field.
fn long_hints(report: &DriftOutput) -> Vec<String> {
    let hint = |finding: &DriftFinding| {
        let details = text::details(finding, false).into_iter().map(|(_, line)| line + "\n");
        details.chain([finding.hint.clone()]).collect()
    };
    report.findings.iter().map(hint).collect()
}

fn github(report: &DriftOutput, severity: Severity, prefix: &str) -> String {
    let mut text = String::new();
    for (finding, hint) in report.findings.iter().zip(&long_hints(report)) {
        text += &ci::github(&Diagnostic { hint, ..diagnostic(finding, severity) }, prefix);
    }
    for gap in &report.not_checked {
        text +=
            &ci::github_remark(severity, "not-checked", &format!("{}\n{}", gap.reason, gap.hint));
    }
    text + &text::summary(report)
}

fn sarif(report: &DriftOutput, severity: Severity, prefix: &str) -> Value {
    let hints = long_hints(report);
    let results = report.findings.iter().zip(&hints);
    let results =
        results.map(|(finding, hint)| Diagnostic { hint, ..diagnostic(finding, severity) });
    let rule = |kind: &DriftKind| ci::Rule {
        name: kind.as_str(),
        summary: kind.summary(),
        severity: Severity::Warning,
    };
    let rules = Vec::from_iter(DriftKind::ALL.iter().map(rule));
    let mut log = ci::sarif(&Vec::from_iter(results), &rules, prefix);
    let notifications = report.not_checked.iter().map(|gap| {
        let message = ci::sarif_message(&format!("{}; {}", gap.reason, gap.hint));
        json!({ "level": "warning", "message": message })
    });
    log["runs"][0]["invocations"] = json!([{
        "executionSuccessful": report.not_checked.is_empty(),
        "toolExecutionNotifications": Vec::from_iter(notifications),
    }]);
    log
}
