use plan_core::Result;
use plan_core::ops::{
    RecordedEdit, RecordedEditState, RecordedFinding, ReviewShowInput, ReviewShowOutput,
};

use crate::host::Host;
use crate::style::{self, paint};

/// Show the findings of a review, each with its edit
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  plan review show expire-idle-logins")]
pub(crate) struct Args {
    /// The plan or the spec
    id: String,
}

impl Args {
    pub(crate) fn run(self, host: &Host) -> Result<u8> {
        host.print(&host.project()?.review_show(&ReviewShowInput::new(self.id))?, text)?;
        Ok(0)
    }
}

fn text(review: &ReviewShowOutput) -> String {
    let date = review.date.as_ref().map_or(String::new(), |date| format!(", reviewed on {date}"));
    let mut parts = vec![format!("{}  {}{date}\n", paint(style::ID, &review.id), review.path)];
    parts.extend(review.recommendation.as_ref().map(|advice| format!("{advice}\n")));
    for finding in &review.findings {
        let edit = review.edits.iter().find(|edit| edit.number == finding.number);
        parts.push(finding_text(finding) + &edit.map(edit_text).unwrap_or_default());
    }
    if review.findings.is_empty() {
        parts.push("No findings.\n".to_owned());
    }
    parts.join("\n")
}

pub(super) fn finding_text(finding: &RecordedFinding) -> String {
    let RecordedFinding { number, role, severity, category, text, .. } = finding;
    let tone = if severity.is_serious() && !finding.refuted { style::ERROR } else { style::DIM };
    let refuted = if finding.refuted { ", refuted by the lead" } else { "" };
    format!("{number}. {} {category} ({role}{refuted})\n   {text}\n", paint(tone, severity))
}

pub(super) fn edit_text(edit: &RecordedEdit) -> String {
    let state = match (&edit.reason, edit.state) {
        (Some(reason), _) => format!("set aside: {reason}"),
        (None, RecordedEditState::Applied) => "applied".to_owned(),
        (None, _) => "proposed".to_owned(),
    };
    let mut text = format!("   Edit {}, {state}\n", edit.number);
    for (sign, tone, words) in [('-', style::REMOVED, &edit.old), ('+', style::GOOD, &edit.new)] {
        for line in words.lines() {
            text += &format!("   {}\n", paint(tone, format!("{sign} {line}").trim_end()));
        }
    }
    text
}
