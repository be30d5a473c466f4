use std::path::PathBuf;

use plan_core::ops::ReviewRecordOutput;
use plan_core::{Error, ErrorCode, Result};
use serde_json::json;

use crate::commands::afterword;
use crate::host::Host;
use crate::team::Reports;

/// Make reviewers' reports into the Team Review of a plan or a spec
#[derive(clap::Args)]
#[command(after_help = r#"Examples:
  plan review record expire-idle-logins --from /tmp/reports.json

The file holds one entry for each role that was asked, as a list or as {"reports": [...]}:
  [{"role": "risk-reviewer", "report": {"summary": "...", "findings": [
     {"category": "rollback", "severity": "high", "target": "Step 3", "problem": "...",
      "fix": {"old": "...", "new": "..."}}]}},
   {"role": "testability-reviewer", "error": "timed out"}]

Beside "reports" it may have "lead": {"report": {...}}. With --dry-run --format json, `leadPrompt` says what to ask a lead."#)]
pub(crate) struct Args {
    /// The plan or the spec [default: `id` in the file]
    id: Option<String>,
    /// The reports as JSON; `-` reads stdin
    #[arg(long, value_name = "FILE")]
    from: PathBuf,
    /// Report what would change, and write nothing
    #[arg(long)]
    dry_run: bool,
}

impl Args {
    pub(crate) fn run(self, host: &Host) -> Result<u8> {
        let project = host.project()?;
        let mut reports = Reports::read(project, &self.from, "review record")?;
        if let (Some(given), Some(own)) = (&self.id, reports.text("id"))
            && given != own
        {
            let message = format!("these reports are about {own}, and not about {given}");
            return Err(Error::new(ErrorCode::InvalidInput, message)
                .with_hint("leave the id out, here or in the file"));
        }
        reports.set([("id", json!(self.id)), ("dryRun", json!(self.dry_run.then_some(true)))]);
        if reports.text("id").is_none() {
            return Err(Error::new(ErrorCode::InvalidInput, "the id is missing")
                .with_hint("say what was reviewed, as the first argument"));
        }
        host.print(&project.review_record(&reports.input()?)?, text)?;
        Ok(0)
    }
}

fn text(done: &ReviewRecordOutput) -> String {
    let missing = done.missing_roles.iter().map(|role| format!("{role}: no report was received"));
    let warnings: Vec<_> = missing.chain(done.warnings.clone()).collect();
    format!("{}\n{}", done.message, afterword(&warnings, done.dry_run))
}
