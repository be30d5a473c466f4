use std::path::PathBuf;

use plan_core::ops::{ResearchRecordInput, ResearchRecordOutput};
use plan_core::{Error, ErrorCode, Result};
use serde_json::{Value, json};

use crate::commands::afterword;
use crate::host::{self, Host};

/// Make researchers' reports into a brief and its manifest entry
#[derive(clap::Args)]
#[command(after_help = r#"Examples:
  plan research record 'How should tokens refresh?' --task WORK-012 --from /tmp/reports.json
  plan research record 'Token refresh' --plan expire-idle-logins --from - < /tmp/reports.json

The file holds one entry for each role that was asked, as a list or as {"reports": [...]}:
  [{"role": "codebase-analyst", "report": {"summary": "...",
     "findings": [{"claim": "...", "confidence": "high", "sources": ["src/auth.rs:40"]}],
     "constraints": [], "recommendations": [], "openQuestions": []}},
   {"role": "test-strategist", "error": "timed out"}]"#)]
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
    /// Report what would change, and write nothing
    #[arg(long)]
    dry_run: bool,
}

impl Args {
    pub(crate) fn run(self, host: &Host) -> Result<u8> {
        let project = host.project_or_new()?;
        let input = self.input(&host::read_text(project, &self.from)?)?;
        host.print(&project.research_record(&input)?, text)?;
        Ok(0)
    }

    /// The file may hold any field of the input. Flags win.
    fn input(&self, file: &str) -> Result<ResearchRecordInput> {
        let name =
            if self.from.as_os_str() == "-" { "stdin".into() } else { self.from.to_string_lossy() };
        let wrong = |why: String| {
            Error::new(ErrorCode::InvalidInput, format!("{name}: {why}"))
                .with_hint("`plan research record --help` shows the form")
        };
        let mut fields = match serde_json::from_str(file).map_err(|e| wrong(e.to_string()))? {
            Value::Object(fields) if fields.contains_key("reports") => Value::Object(fields),
            reports => json!({ "reports": reports }),
        };
        let flags = [
            ("objective", json!(self.objective)),
            ("task", json!(self.task)),
            ("plan", json!(self.plan)),
            ("title", json!(self.title)),
            ("topics", json!(self.topics)),
            ("handoff", json!(self.handoff)),
            ("dryRun", json!(self.dry_run.then_some(true))),
        ];
        for (name, value) in flags.into_iter().filter(|(_, value)| !value.is_null()) {
            fields[name] = value;
        }
        if fields["objective"].is_null() {
            return Err(Error::new(ErrorCode::InvalidInput, "the objective is missing")
                .with_hint("say what was researched, as the first argument"));
        }
        plan_core::internal::parse_input(&fields.to_string()).map_err(|error| wrong(error.message))
    }
}

fn text(done: &ResearchRecordOutput) -> String {
    let missing = done.missing_roles.iter().map(|role| format!("{role}: no findings received"));
    let unverified = done.unverified.iter().map(|source| format!("unverified source: {source}"));
    let violations = done.violations.iter().map(|v| format!("{}: {}", v.requirement, v.message));
    let warnings: Vec<_> = missing.chain(unverified).chain(violations).collect();
    format!("{}\n{}", done.message, afterword(&warnings, done.dry_run))
}
