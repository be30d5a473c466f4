//! Issues as a compiler shows them. The errors come last, where the eye is.

use std::collections::BTreeMap;
use std::path::Path;

use plan_core::Severity;
use plan_core::ops::{Issue, ValidateOutput};

use crate::commands::diagnostic::in_place;
use crate::commands::unread;
use crate::style::{self, count, paint};

/// How many issues of one rule show their source line. The rest take one line each.
const ERRORS_IN_FULL: usize = 20;
const WARNINGS_IN_FULL: usize = 1;

pub(super) fn report(report: &ValidateOutput, root: &Path, all: bool) -> String {
    let mut groups: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for issue in &report.issues {
        groups.entry((std::cmp::Reverse(issue.severity), &issue.rule)).or_default().push(issue);
    }
    let mut text = String::new();
    for repair in report.fixed.iter().flatten() {
        text += &format!("{} {} in {}\n", paint(style::GOOD, "fixed"), repair.rule, repair.path);
    }
    for ((severity, rule), issues) in groups {
        if severity.0 == Severity::Info && !all {
            let line = format!("info[{rule}]: {}; --all lists them", count(issues.len(), "remark"));
            text += &format!("{}\n", paint(style::DIM, line));
            continue;
        }
        let in_full = if severity.0 == Severity::Error { ERRORS_IN_FULL } else { WARNINGS_IN_FULL };
        let (first, rest) = issues.split_at(in_full.min(issues.len()));
        text.extend(first.iter().map(|issue| format!("\n{}\n", in_place(&(*issue).into(), root))));
        for Issue { path, line, column, message, .. } in rest {
            text += &format!(
                "  {} {message}\n",
                paint(style::DIM, format!("also {path}:{line}:{column}"))
            );
        }
    }
    let ending = unread(report, all) + &summary(report);
    format!("{text}\n{ending}\n").trim_start_matches('\n').to_owned()
}

/// The lines about what was not checked, so that a pass does not say more than it should.
pub(super) fn unread(report: &ValidateOutput, all: bool) -> String {
    let mut text = String::new();
    if let Some(files) = unread::unrecognised(report.unrecognised.len()) {
        if all {
            text += &format!("{files}:\n");
            text.extend(report.unrecognised.iter().map(|path| format!("  {path}\n")));
        } else {
            text += &format!("{files}; --all says which\n");
        }
    }
    for source in &report.other_sources {
        text += &format!("{}\n", unread::other_source(source));
    }
    text
}

pub(super) fn summary(report: &ValidateOutput) -> String {
    let counts = report.counts;
    let entities = if report.scanned == 1 {
        "1 entity".into()
    } else {
        format!("{} entities", report.scanned)
    };
    let errors = paint(
        if counts.errors > 0 { style::ERROR } else { style::GOOD },
        count(counts.errors, "error"),
    );
    let mut text = format!(
        "{entities}: {errors}, {}, {} info",
        count(counts.warnings, "warning"),
        counts.info
    );
    if let Some(known) = report.known {
        text += &format!(" that are new; {known} there before");
    }
    let is_fixable = |issue: &&Issue| {
        plan_core::rules().iter().any(|rule| rule.name() == issue.rule && rule.is_fixable())
    };
    let fixable = report.issues.iter().filter(is_fixable).count();
    if fixable > 0 && report.fixed.is_none() {
        text += &format!("; --fix repairs {fixable}");
    }
    text
}
