use std::path::PathBuf;

use plan_core::ops::ResearchRecordOutput;
use plan_core::{Error, ErrorCode, Result};
use serde_json::json;

use crate::commands::afterword;
use crate::host::Host;
use crate::team::Reports;

/// Make researchers' reports into a brief and its manifest entry
#[derive(clap::Args)]
#[command(after_help = r#"Examples:
  plan research record 'How should tokens refresh?' --task WORK-012 --from /tmp/reports.json
  plan research record 'Token refresh' --plan expire-idle-logins --from - < /tmp/reports.json

The file holds one entry for each role that was asked, as a list or as {"reports": [...]}:
  [{"role": "codebase-analyst", "report": {"summary": "...",
     "findings": [{"claim": "...", "confidence": "high", "sources": ["src/auth.rs:40"]}],
     "constraints": [], "recommendations": [], "openQuestions": []}},
   {"role": "test-strategist", "error": "timed out"}]

Beside "reports" it may have "lead": {"report": {...}}. With --dry-run --format json, `leadPrompt` says what to ask a lead."#)]
pub(crate) struct Args {
    /// What was researched [default: `objective` in the file]
    objective: Option<String>,
    /// The reports as JSON; `-` reads stdin
    #[arg(long, value_name = "FILE")]
    from: PathBuf,
    /// The task that it serves
    #[arg(long, value_name = "ID")]
    task: Option<String>,
    /// Also put the brief into this plan's Context, in place of an earlier one
    #[arg(long, value_name = "ID")]
    plan: Option<String>,
    /// A short title, which also names the file [default: the start of the objective]
    #[arg(long)]
    title: Option<String>,
    /// What to find it by, separated by commas [default: the main words of the title]
    #[arg(long, value_delimiter = ',')]
    topics: Option<Vec<String>>,
    /// What should follow [default: judged from the reports]
    #[arg(long, value_parser = ["implementation", "specification", "consensus"])]
    handoff: Option<String>,
    /// Also create the draft work, spec or decision that the handoff calls for
    #[arg(long)]
    follow_up: bool,
    /// Report what would change, and write nothing
    #[arg(long)]
    dry_run: bool,
}

impl Args {
    pub(crate) fn run(self, host: &Host) -> Result<u8> {
        let project = host.project_or_new()?;
        let mut reports = Reports::read(project, &self.from, "research record")?;
        reports.set([
            ("objective", json!(self.objective)),
            ("task", json!(self.task)),
            ("plan", json!(self.plan)),
            ("title", json!(self.title)),
            ("topics", json!(self.topics)),
            ("handoff", json!(self.handoff)),
            ("followUp", json!(self.follow_up.then_some(true))),
            ("dryRun", json!(self.dry_run.then_some(true))),
        ]);
        if reports.text("objective").is_none() {
            return Err(Error::new(ErrorCode::InvalidInput, "the objective is missing")
                .with_hint("say what was researched, as the first argument"));
        }
        host.print(&project.research_record(&reports.input()?)?, text)?;
        Ok(0)
    }
}

fn text(done: &ResearchRecordOutput) -> String {
    let missing = done.missing_roles.iter().map(|role| format!("{role}: no findings received"));
    let unverified = done.unverified.iter().map(|source| format!("unverified source: {source}"));
    let violations = done.violations.iter().map(|v| format!("{}: {}", v.requirement, v.message));
    let warnings: Vec<_> =
        missing.chain(unverified).chain(violations).chain(done.warnings.clone()).collect();
    let follow_up =
        done.follow_up.as_ref().map(|item| format!("Follow-up: {}  {}\n", item.id, item.path));
    format!(
        "{}\n{}{}",
        done.message,
        follow_up.unwrap_or_default(),
        afterword(&warnings, done.dry_run)
    )
}
