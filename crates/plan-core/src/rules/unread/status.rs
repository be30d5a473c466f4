//! A line such as `**Status:** Done` that disagrees with the status attribute.

use std::sync::LazyLock;

use super::line::{Line, Search, is_among, prose, words};
use crate::model::{Entity, Finding, Severity};
use crate::rules::{Rule, each_of_ours};
use crate::schema::{Schema, Stage};
use crate::text::words::excerpt;
use crate::text::{Span, lines};

pub(in crate::rules) const RULE: Rule = Rule::new(
    "unread-status",
    Severity::Warning,
    "A line such as `Status: Done` gives another status than the entity has.",
    |plan| each_of_ours(plan, |entity| check(plan.entity_graph().schema(), entity)),
);

/// Words that people use for one and the same status.
const SYNONYMS: &[&[&str]] = &[
    &[
        "done",
        "complete",
        "completed",
        "finished",
        "fixed",
        "implemented",
        "shipped",
        "closed",
        "resolved",
    ],
    &["in-progress", "active", "wip", "started", "doing"],
    &["todo", "draft", "proposed", "planning", "planned", "reported", "not-started"],
    &["accepted", "approved"],
    &["cancelled", "canceled", "abandoned", "wontfix", "wont"],
    &["review", "in-review"],
    &["blocked", "on-hold", "deferred", "pending"],
];

fn check(schema: &Schema, entity: &Entity) -> Vec<Finding> {
    let is_open_task = entity.is_open_task();
    let text = &entity.source.text;
    let top_end = entity.sections.first().map_or(entity.body.end, |first| first.span.start);
    let top = entity.head.end..top_end.max(entity.head.end);
    let above = 0..entity.head.start;
    let below = lines::next(text, entity.body.end)..text.len();
    // In a longer document, or under a heading such as "Phase 2", the line is about that part.
    let sections = entity.sections.iter().filter(|section| {
        let starts_with = |word: &str| {
            section.title.get(..word.len()).is_some_and(|start| start.eq_ignore_ascii_case(word))
        };
        starts_with("status")
            || starts_with("current status")
            || is_open_task && !section.title.contains(|c: char| c.is_ascii_digit())
    });
    let mut places = vec![above, top, below];
    places.extend(sections.map(|section| section.span.clone()));
    let mut findings = Vec::new();
    for place in places {
        if !place.is_empty() && may_have_label(entity.text(place.clone()), is_open_task) {
            findings.extend(disagreement(schema, entity, place));
        }
    }
    findings
}

/// A quick test that spares most texts the look at each line.
fn may_have_label(text: &str, is_open_task: bool) -> bool {
    static STATUS: LazyLock<Search> = LazyLock::new(|| Search::new(&["tatus", "TATUS"]));
    static STATE: LazyLock<Search> = LazyLock::new(|| Search::new(&["State"]));
    STATUS.is_in(text) || is_open_task && STATE.is_in(text)
}

/// The first line of `within`, above any subheading, that states another status.
fn disagreement(schema: &Schema, entity: &Entity, within: Span) -> Option<Finding> {
    let mut follows_label = false;
    // The column of a table that the line before has headed "Status".
    let mut column = None;
    let mut lines = prose(entity, within).filter(|line| !line.is_decoration()).peekable();
    while let Some(line) = lines.next() {
        let labelled = after_label(line.content());
        if line.heading_level().is_some_and(|level| level > 2) && labelled.is_none() {
            break;
        }
        let value = labelled.or_else(|| later_field(&line));
        // A table with more rows is about parts, and so is a line such as "Done so far: the parser".
        let is_last_row = lines.peek().is_none_or(|next| !next.text.starts_with('|'));
        let cell = column.filter(|_| is_last_row).and_then(|at| line.text.split('|').nth(at));
        let is_own_label =
            || line.text.split(['.', ',', '(', '—']).next().is_some_and(|s| s.contains(':'));
        let below_label = (follows_label && !is_own_label()).then_some(line.text);
        let stated = value.or(cell).or(below_label).and_then(|text| status_at_start(schema, text));
        follows_label = value.is_some_and(|value| words(value).next().is_none());
        column = status_column(&line);
        if stated.is_some_and(|stated| !agrees(stated, entity)) {
            let says = format!(
                "is {}, since \"{}\" is not read as its status",
                entity.status(),
                excerpt(line.text)
            );
            let hint =
                format!("set it with `plan update {} --status …`, and remove this", entity.id);
            return Some(Finding::new(entity, line.span, &says, hint));
        }
    }
    None
}

fn status_column(line: &Line) -> Option<usize> {
    if !line.text.starts_with('|') {
        return None;
    }
    line.text
        .split('|')
        .position(|cell| cell.trim_matches([' ', '*']).eq_ignore_ascii_case("status"))
}

/// The status among several fields of one line, as in `Owner: Ada | Status: Done`.
fn later_field<'a>(line: &Line<'a>) -> Option<&'a str> {
    const LONGEST: usize = 200;
    if line.text.len() > LONGEST {
        return None;
    }
    line.text.split(['|', '·']).find_map(after_label).filter(|value| value.contains(':'))
}

/// What follows the label "Status:" if `text` starts with it. It is empty for a heading of that name.
fn after_label(text: &str) -> Option<&str> {
    let content = text.trim_start_matches(['{', '%', '*', ' ']);
    let content = content.strip_prefix("Current ").unwrap_or(content);
    if let Some(rest) = content.strip_prefix("State") {
        return rest.trim_start_matches('*').starts_with(':').then_some(rest);
    }
    let (word, rest) = content.split_at_checked("status".len())?;
    let sign = rest.trim_start_matches(['*', '_', '"', ' ']);
    let is_label = sign.is_empty()
        || sign.starts_with([':', '=', '|', '—', '–', '-'])
        || rest.starts_with('*');
    (word.eq_ignore_ascii_case("status") && is_label).then_some(rest)
}

/// The status that `text` starts with.
fn status_at_start<'s>(schema: &'s Schema, text: &str) -> Option<&'s str> {
    let mut words = words(text);
    let first = words.next()?;
    let second = words.next().unwrap_or_default();
    let spellings = [first, &format!("{first}-{second}"), &format!("{first}{second}")];
    let statuses = schema.types().iter().flat_map(|kind| &kind.statuses).map(|s| s.name.as_str());
    let known = statuses.chain(SYNONYMS.iter().copied().flatten().copied());
    known.filter(|status| is_among(status, &spellings)).max_by_key(|status| status.len())
}

fn agrees(stated: &str, entity: &Entity) -> bool {
    let status = entity.status();
    // Where a project's own word for finished is `verified`, "Done" says the same.
    let is_own_word = !SYNONYMS.iter().any(|same| same.contains(&status));
    let are_both_achieved = entity.is_achieved() && Stage::of(stated) == Stage::Achieved;
    stated.eq_ignore_ascii_case(status)
        || is_own_word && are_both_achieved
        || SYNONYMS.iter().any(|same| same.contains(&stated) && same.contains(&status))
        // A spec that was built has also been accepted.
        || matches!((stated, status), ("accepted" | "approved", "implemented" | "shipped"))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::found;
    use crate::testing::{item, plan_file};

    fn in_body(body: &str) -> Vec<String> {
        found(RULE, &[item("WORK-001", "status=\"ready\"", body)])
    }

    #[test]
    fn another_status_in_the_prose_is_named() {
        assert_eq!(
            in_body("**Status:** Done"),
            ["5:1 WORK-001 is ready, since \"**Status:** Done\" is not read as its status \
              (set it with `plan update WORK-001 --status …`, and remove this)"]
        );
        for body in [
            "Status: in progress",
            "## Notes\nStatus: done",
            "- **Status**: ✅ Complete",
            "| Status | Blocked |",
            "## Notes\n## Status\n\nCancelled in May.",
            "## Status: on hold",
            "## Current Status\n\nDone",
            "Current status: done",
            "State: done",
            "Status: Won't do",
            "| Owner | Status |\n|-|-|\n| me | Done |",
            "**Owner:** Ada · **Status:** Done",
            "{% status=\"done\" %}",
        ] {
            assert_eq!(in_body(body).len(), 1, "{body}");
        }
    }

    #[test]
    fn a_projects_own_statuses_are_known() {
        let config = "[types.work.statuses]\nin-qa = 'active'\nverified = 'achieved'";
        let count = |status, body| {
            let own = item("WORK-001", &format!("status=\"{status}\""), body);
            found(RULE, &[("plan.toml".into(), config.into()), own]).len()
        };
        assert_eq!(count("ready", "Status: In QA"), 1);
        assert_eq!(count("in-qa", "Status: In QA"), 0);
        assert_eq!(count("verified", "Status: Done"), 0);
    }

    #[test]
    fn front_matter_that_is_not_read() {
        let (path, text) = item("WORK-001", "", "");
        assert_eq!(found(RULE, &[(path, format!("---\nstatus: done\n---\n{text}"))]).len(), 1);
        let toml = "+++\nstatus = \"completed\"\n+++\n# Plan: A";
        assert_eq!(found(RULE, &[("docs/plans/p.md".into(), toml.into())]).len(), 1);
    }

    #[test]
    fn agreement_and_prose_are_left_alone() {
        for body in [
            "Status: Ready",
            "Status codes: done",
            "Status: unclear",
            "## Status\nDone so far: the parser.",
            "| Part | Status |\n|-|-|\n| a | Done |\n| b | Done |",
            "## Phase 1\nStatus: done",
        ] {
            assert_eq!(in_body(body), [""; 0], "{body}");
        }
        assert!(found(RULE, &[plan_file("p", "status: completed", "**Status:** Done")]).is_empty());
    }
}
