use std::io::{self, IsTerminal, Write};

use plan_core::ops::{
    RecordedEditState, ReviewApplyInput, ReviewApplyOutput, ReviewShowInput, ReviewShowOutput,
};
use plan_core::{Error, ErrorCode, Result};

use super::show::{edit_text, finding_text};
use crate::commands::{afterword, diff};
use crate::host::Host;
use crate::output;
use crate::style::{self, paint};

/// Make the edits that a review proposes: one by one on a terminal, by number, or all
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  plan review apply expire-idle-logins          asks about each edit
  plan review apply expire-idle-logins 2 5
  plan review apply expire-idle-logins --all --dry-run

Exits 1 if an edit could not be made, as when its old text is gone. The others are made all the same.")]
pub(crate) struct Args {
    /// The plan or the spec
    id: String,
    /// The numbers of the edits to make
    #[arg(value_name = "NUMBER", value_delimiter = ',')]
    edits: Vec<usize>,
    /// Make every edit that is proposed, and none that is set aside
    #[arg(long)]
    all: bool,
    /// Show the changes as a diff, and write nothing
    #[arg(long)]
    dry_run: bool,
}

impl Args {
    pub(crate) fn run(self, host: &Host) -> Result<u8> {
        let project = host.project()?;
        let mut input = ReviewApplyInput::new(&self.id);
        input.edits = self.edits;
        input.all = self.all;
        input.dry_run = self.dry_run;
        if input.edits.is_empty() && !input.all {
            let review = project.review_show(&ReviewShowInput::new(&self.id))?;
            input.edits = choose(&review)?;
            if input.edits.is_empty() {
                output::note("No edit was made.");
                return Ok(0);
            }
            // What is made must be what was shown.
            input.if_revision = Some(review.revision);
        }
        let done = project.review_apply(&input)?;
        host.print(&done, text)?;
        Ok(u8::from(!done.failed.is_empty()))
    }
}

/// Asks about each edit that is not applied yet. Nothing is written until the last answer.
fn choose(review: &ReviewShowOutput) -> Result<Vec<usize>> {
    if !io::stdin().is_terminal() || !io::stderr().is_terminal() {
        return Err(Error::new(
            ErrorCode::InvalidInput,
            "no edit is named, and there is no terminal to ask on",
        )
        .with_hint("give their numbers or --all; `plan review show` lists them"));
    }
    let mut chosen = Vec::new();
    let mut answers = io::stdin().lines();
    for edit in review.edits.iter().filter(|edit| edit.state != RecordedEditState::Applied) {
        let finding = review.findings.iter().find(|finding| finding.number == edit.number);
        output::note(&format!(
            "\n{}{}",
            finding.map(finding_text).unwrap_or_default(),
            edit_text(edit)
        ));
        loop {
            let _ = io::stderr().write_all(b"Make this edit? [y]es, [n]o, [q]uit asking: ");
            let Some(Ok(answer)) = answers.next() else { return Ok(chosen) };
            match answer.trim().to_lowercase().as_str() {
                "y" | "yes" => chosen.push(edit.number),
                "n" | "no" | "" => {}
                "q" | "quit" => return Ok(chosen),
                _ => continue,
            }
            break;
        }
    }
    Ok(chosen)
}

fn text(done: &ReviewApplyOutput) -> String {
    let numbers: Vec<_> = done.applied.iter().map(usize::to_string).collect();
    let applied = if numbers.is_empty() { "none".to_owned() } else { numbers.join(", ") };
    let mut text =
        format!("{}  {}\n  edits applied: {applied}\n", paint(style::ID, &done.id), done.path);
    for failed in &done.failed {
        let label = paint(style::ERROR, format!("edit {} was not made:", failed.number));
        text += &format!("  {label} {}\n", failed.reason);
    }
    text + &diff(done.diff.as_deref()) + &afterword(&done.warnings, done.dry_run)
}
