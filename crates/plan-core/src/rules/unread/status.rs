//! A line such as `**Status:** Done` that disagrees with the status attribute.

use super::line::{Line, is_among, places_of, prose, words};
use crate::model::{Entity, Finding, Severity};
use crate::rules::{Rule, each_of_ours};
use crate::schema::EntityType;
use crate::text::words::excerpt;
use crate::text::{Span, lines};

pub(in crate::rules) const RULE: Rule = Rule::new(
    "unread-status",
    Severity::Warning,
    "A line such as `Status: Done` gives another status than the entity has.",
    |plan| each_of_ours(plan, check),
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
    &["cancelled", "canceled", "abandoned", "wontfix"],
    &["review", "in-review"],
    &["blocked", "on-hold", "deferred", "pending"],
];

fn check(entity: &Entity) -> Vec<Finding> {
    let text = &entity.source.text;
    let top_end = entity.sections.first().map_or(entity.body.end, |first| first.span.start);
    let top = entity.head.end..top_end.max(entity.head.end);
    let (above, below) = (0..entity.head.start, lines::next(text, entity.body.end)..text.len());
    // In a longer document, or under a heading such as "Phase 2", the line is about that part.
    let sections = entity.sections.iter().filter(|section| {
        section.title.get(..6).is_some_and(|word| word.eq_ignore_ascii_case("status"))
            || entity.is_open_task() && !section.title.contains(|c: char| c.is_ascii_digit())
    });
    let places =
        [above, top, below].into_iter().chain(sections.map(|section| section.span.clone()));
    places
        .filter(|place| !place.is_empty())
        .filter_map(|place| disagreement(entity, place))
        .collect()
}

/// The first line of `within`, above any subheading, that states another status.
fn disagreement(entity: &Entity, within: Span) -> Option<Finding> {
    if places_of(entity.text(within.clone()), "tatus").is_empty() {
        return None;
    }
    let mut follows_label = false;
    for line in prose(entity, within).filter(|line| !line.is_decoration()) {
        if line.heading_level().is_some_and(|level| level > 2)
            && after_label(line.content()).is_none()
        {
            break;
        }
        let value = after_label(line.content()).or_else(|| later_field(&line));
        let stated = value.or(follows_label.then_some(line.text)).and_then(status_at_start);
        follows_label = value.is_some_and(|value| words(value).next().is_none());
        if stated.is_some_and(|stated| !agrees(stated, entity.status())) {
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
    let (word, rest) = content.split_at_checked("status".len())?;
    let sign = rest.trim_start_matches(['*', '_', '"', ' ']);
    let is_label = sign.is_empty()
        || sign.starts_with([':', '=', '|', '—', '–', '-'])
        || rest.starts_with('*');
    (word.eq_ignore_ascii_case("status") && is_label).then_some(rest)
}

/// The status that `text` starts with.
fn status_at_start(text: &str) -> Option<&'static str> {
    let mut words = words(text);
    let first = words.next()?;
    let second = words.next().unwrap_or_default();
    let spellings = [first, &format!("{first}-{second}"), &format!("{first}{second}")];
    let statuses = EntityType::ALL.iter().map(|kind| kind.statuses());
    let mut known = statuses.chain(SYNONYMS.iter().copied()).flatten().copied();
    known.find(|status| is_among(status, &spellings))
}

fn agrees(stated: &str, status: &str) -> bool {
    // A spec that was built has also been accepted.
    stated == status
        || SYNONYMS.iter().any(|same| same.contains(&stated) && same.contains(&status))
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
            "**Owner:** Ada · **Status:** Done",
            "{% status=\"done\" %}",
        ] {
            assert_eq!(in_body(body).len(), 1, "{body}");
        }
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
        for body in
            ["Status: Ready", "Status codes: done", "Status: unclear", "## Phase 1\nStatus: done"]
        {
            assert_eq!(in_body(body), [""; 0], "{body}");
        }
        assert!(found(RULE, &[plan_file("p", "status: completed", "**Status:** Done")]).is_empty());
    }
}
