//! Writes the Team Review. Every line of it starts with words of ours, and `stored` reads those back.

use super::joined::{Joined, Numbered};
use super::record::{ReviewerReport, SeverityCounts};
use super::stored::{self, RecordedEditState};
use crate::review::Fix;
use crate::syntax::review::{CLOSING, OPENING};
use crate::team::escape;
use crate::team::lead::{numbered, spending};
use crate::text::words::count;

const NONE: &str = "None.";

/// All that stands under the section's heading.
pub(super) fn text(found: &Joined, date: Option<&str>, has_brief: bool) -> String {
    let date = date.map_or(String::new(), |date| format!(" on {date}"));
    let brief = if has_brief { stored::WITH_BRIEF } else { "without a research brief" };
    let by_role: Vec<_> = found.reports.iter().map(|given| part(found, given)).collect();
    let sections = [
        ("Summary", summary(found)),
        ("Findings by Role", by_role.join("\n\n")),
        (
            "Agreements and Conflicts",
            found.lead.comparison(&|numbers| found.authors(numbers).join(", ")),
        ),
        ("Highest Risks", risks(found)),
        ("Edits Proposed and Applied", edits(found)),
    ];
    let mut text = format!("{OPENING}{date}, of a text {brief}. A later review replaces it.\n\n");
    for (title, content) in sections {
        text += &format!("### {title}\n\n{}\n\n", if content.is_empty() { NONE } else { &content });
    }
    text + CLOSING
}

fn summary(found: &Joined) -> String {
    let reported = found.reports.iter().filter(|given| given.report.is_some()).count();
    let mut text = format!(
        "{reported} of {} reported, with {}.",
        count(found.reports.len(), "reviewer", "reviewers"),
        SeverityCounts::standing(found).in_words()
    );
    let refuted = found.findings.iter().filter(|one| found.lead.is_refuted(one.number)).count();
    if refuted > 0 {
        text += &format!(" The lead refuted {refuted} more.");
    }
    if !found.findings.is_empty() {
        text += &format!("\n\n{}", found.lead.advice());
    }
    text
}

fn part(found: &Joined, given: &ReviewerReport) -> String {
    let mut blocks = vec![format!("#### {}", given.role)];
    let Some(report) = &given.report else {
        let cause = given.error.as_deref().map(escape::text).filter(|cause| !cause.is_empty());
        blocks.push(
            stored::NO_REPORT.to_owned()
                + &cause.map_or(String::new(), |it| format!(" Cause: {it}")),
        );
        return with_spending(blocks, given);
    };
    let summary = escape::text(&report.summary);
    if !summary.is_empty() {
        blocks.push(format!("In short: {summary}"));
    }
    let mut lines = Vec::new();
    for one in found.findings.iter().filter(|one| one.role == given.role) {
        let Numbered { number, category, finding, .. } = one;
        lines.push(format!(
            "- **{} {number}** ({}, {category}) {}",
            stored::FINDING,
            finding.severity,
            one.words()
        ));
        lines.extend(found.lead.remarks_on(*number).iter().map(|remark| format!("  {remark}")));
    }
    blocks.push(if lines.is_empty() { "No findings.".to_owned() } else { lines.join("\n") });
    with_spending(blocks, given)
}

fn with_spending(mut blocks: Vec<String>, given: &ReviewerReport) -> String {
    blocks.push(spending(given.seconds, given.cost_usd));
    blocks.join("\n\n").trim_end().to_owned()
}

fn risks(found: &Joined) -> String {
    let mut lines = Vec::new();
    for risk in found.risks() {
        let numbers: Vec<_> = risk.iter().map(|one| one.number).collect();
        let merged =
            found.lead.agreement_of(numbers[0]).map(|agreement| escape::text(&agreement.text));
        lines.push(format!(
            "- **Risk** ({}) {} ({}; {})",
            risk[0].finding.severity,
            merged.unwrap_or_else(|| escape::text(&risk[0].gist())),
            numbered(&numbers),
            found.authors(&numbers).join(", ")
        ));
    }
    lines.join("\n")
}

fn edits(found: &Joined) -> String {
    let mut lines = Vec::new();
    for one in &found.findings {
        let Some(Fix { old, new }) = one.fix() else { continue };
        let state = match found.doubt_about_edit(one.number) {
            Some(doubt) => format!("{}: {doubt}", RecordedEditState::SetAside.in_words()),
            None => RecordedEditState::Proposed.in_words().to_owned(),
        };
        lines.push(format!("- **{} {}** ({state})", stored::EDIT, one.number));
        for (label, text) in [(stored::OLD, old), (stored::NEW, new)] {
            lines.push(format!("  - {label} {}", escape::verbatim(text)).trim_end().to_owned());
        }
    }
    if lines.is_empty() {
        return String::new();
    }
    format!(
        "Each edit has the number of its finding, and `plan review apply` makes it.\n\n{}",
        lines.join("\n")
    )
}
