//! Findings as a compiler shows them, each with its change and its further places.

use std::path::Path;

use anstyle::Style;
use plan_core::Severity;
use plan_core::ops::{DriftFinding, DriftKind, DriftOutput, DriftPlace};

use crate::commands::diagnostic::in_place;
use crate::style::{self, count, paint};

/// How much of one finding is shown without `--full`.
const CHANGES: usize = 3;
const LINES_OF_A_PASSAGE: usize = 4;
const LINE_CHARACTERS: usize = 400;
const PLACES: usize = 5;

pub(super) fn report(
    report: &DriftOutput,
    severity: Severity,
    root: &Path,
    in_full: bool,
) -> String {
    let mut text = String::new();
    for finding in &report.findings {
        text += &format!("{}\n", in_place(&super::diagnostic(finding, severity), root));
        for (style, line) in details(finding, in_full) {
            text += &format!("  {}\n", paint(style, line));
        }
        text += "\n";
    }
    for place in report.fixed.iter().flat_map(places) {
        let DriftPlace { path, line, target, .. } = place;
        let new = place.moved_to.as_deref().unwrap_or_default();
        text += &format!("{} {path}:{line}: {target} is now {new}\n", paint(style::GOOD, "fixed"));
    }
    for finding in &report.accepted {
        text += &format!("{} {}\n", paint(style::GOOD, "accepted"), finding.message);
    }
    for gap in &report.not_checked {
        let mut kinds = String::new();
        if gap.kinds != DriftKind::ALL {
            let names: Vec<_> = gap.kinds.iter().map(|kind| kind.as_str()).collect();
            kinds = format!(" for {}", names.join(", "));
        }
        let label = paint(style::WARNING, format!("not checked{kinds}:"));
        text +=
            &format!("{label} {}\n  {} {}\n", gap.reason, paint(style::HINT, "hint:"), gap.hint);
    }
    text + &summary(report)
}

/// The lines that show the changes of a finding and its further places.
pub(super) fn details(finding: &DriftFinding, in_full: bool) -> Vec<(Style, String)> {
    let most = |usual: usize| if in_full { usize::MAX } else { usual };
    let mut lines = Vec::new();
    let mut is_cut = finding.changes.len() > most(CHANGES) || finding.also.len() > most(PLACES);
    let mut target = &finding.place.id;
    for change in finding.changes.iter().take(most(CHANGES)) {
        if change.target != *target {
            target = &change.target;
            lines.push((style::ID, target.clone()));
        }
        for (style, sign, passage) in
            [(style::WARNING, '-', &change.before), (style::GOOD, '+', &change.after)]
        {
            is_cut |= passage.lines().count() > most(LINES_OF_A_PASSAGE);
            let shown = passage.lines().take(most(LINES_OF_A_PASSAGE));
            for line in shown {
                let start: String = line.chars().take(most(LINE_CHARACTERS)).collect();
                is_cut |= start.len() < line.len();
                lines.push((style, format!("{sign} {start}")));
            }
        }
    }
    for place in finding.also.iter().take(most(PLACES)) {
        let DriftPlace { id, path, line, column, target, .. } = place;
        let new = place.moved_to.as_ref().map(|to| format!(", now {to}")).unwrap_or_default();
        lines.push((style::DIM, format!("also {path}:{line}:{column} {id}: {target}{new}")));
    }
    if is_cut {
        lines.push((style::DIM, "… and more, which `--full` shows".to_owned()));
    }
    lines
}

pub(super) fn summary(report: &DriftOutput) -> String {
    let mut text = match (report.findings.len(), report.not_checked.is_empty()) {
        (0, true) => paint(style::GOOD, "No drift"),
        (0, false) => "Nothing found, but not everything could be checked".to_owned(),
        (found, true) => count(found, "finding"),
        (found, false) => {
            format!("{}, and not everything could be checked", count(found, "finding"))
        }
    };
    let fixable = report.findings.iter().flat_map(places).filter(|place| place.fixable).count();
    if fixable > 0 {
        text += &format!("; --fix repairs {}", count(fixable, "path"));
    }
    text + "\n"
}

/// Says that there is more to look for. Whether that would find anything is not known.
pub(super) fn about_all() -> String {
    paint(style::DIM, "Less sure signs were not looked for; --all adds them") + "\n"
}

fn places(finding: &DriftFinding) -> impl Iterator<Item = &DriftPlace> {
    [&finding.place].into_iter().chain(&finding.also)
}
