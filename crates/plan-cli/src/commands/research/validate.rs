use plan_core::ops::{ResearchValidateInput, ResearchValidateOutput};
use plan_core::{Result, Severity};

use crate::flags::paragraphs;
use crate::host::Host;
use crate::style::{self, count, paint};

/// Check research against the protocol
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  plan research validate
  plan research validate --task WORK-012 --base main
  plan research validate --task WORK-012 --message 'Research complete. See the manifest.'

Exits with 60 if a MUST of the protocol (RSCH-001 to 007) is broken. A SHOULD only warns.")]
pub(crate) struct Args {
    /// Demand an entry for this task, and an unchanged codebase [default: audit every entry]
    #[arg(long, value_name = "ID")]
    task: Option<String>,
    /// The git revision that the codebase must not have changed since [default: HEAD]
    #[arg(long, value_name = "REV")]
    base: Option<String>,
    /// A file that changed, where git cannot tell; repeat it for each
    #[arg(long, value_name = "PATH", conflicts_with = "base")]
    changed_files: Option<Vec<String>>,
    /// A completion message, which must hold no findings
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    message: Vec<String>,
}

impl Args {
    pub(crate) fn run(self, host: &Host) -> Result<u8> {
        let mut input = ResearchValidateInput::default();
        input.task = self.task;
        input.base = self.base;
        input.changed_files = self.changed_files;
        input.message = paragraphs(&self.message);
        let report = host.project()?.research_validate(&input)?;
        host.print(&report, text)?;
        Ok(report.exit_code)
    }
}

/// Each fix is said once, under the violations that share it. The errors come last, where the eye is.
fn text(report: &ResearchValidateOutput) -> String {
    let mut sorted: Vec<_> = report.violations.iter().collect();
    sorted.sort_by_key(|v| (std::cmp::Reverse(v.severity), &v.requirement, &v.fix));
    let mut text = String::new();
    for group in sorted.chunk_by(|a, b| a.requirement == b.requirement && a.fix == b.fix) {
        for found in group {
            let color =
                if found.severity == Severity::Error { style::ERROR } else { style::WARNING };
            let label =
                paint(color, format!("{}[{}]:", found.severity.as_str(), found.requirement));
            let line = found.line.map(|line| paint(style::DIM, format!(" (line {line})")));
            text += &format!("{label} {}{}\n", found.message, line.unwrap_or_default());
        }
        text += &format!("  {} {}\n\n", paint(style::HINT, "fix:"), group[0].fix);
    }
    let errors = sorted.iter().filter(|found| found.severity == Severity::Error).count();
    format!(
        "{text}{} research {}: {}, {}",
        report.checked,
        if report.checked == 1 { "entry" } else { "entries" },
        paint(if report.valid { style::GOOD } else { style::ERROR }, count(errors, "error")),
        count(sorted.len() - errors, "warning"),
    )
}
