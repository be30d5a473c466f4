//! Boxes that are not checkboxes, and criteria that have none.

use super::line::{Line, Scope, is_among, prose, words};
use super::{MOST_FINDINGS, is_unfinished};
use crate::model::{Entity, Finding, Severity};
use crate::rules::{Rule, each_of_ours};
use crate::schema::{EntityType, SectionRole};
use crate::text::Span;
use crate::text::words::excerpt;

pub(in crate::rules) const RULE: Rule = Rule::new(
    "unread-criterion",
    Severity::Warning,
    "A line of an unfinished entity looks like a criterion, but does not count as one.",
    |plan| each_of_ours(plan, check),
);

/// What people write in a box instead of `x` or a space.
const MARK_WORDS: &[&str] = &[
    "x",
    "xx",
    "o",
    "v",
    "wip",
    "todo",
    "done",
    "ok",
    "yes",
    "no",
    "tbd",
    "na",
    "skip",
    "skipped",
    "n/a",
    "doing",
    "in progress",
    "in-progress",
    "blocked",
    "pending",
    "partial",
];

fn check(entity: &Entity) -> Vec<Finding> {
    if !is_unfinished(entity) {
        return Vec::new();
    }
    if entity.kind.is_task() || entity.kind == EntityType::Plan {
        return within(entity, entity.body.clone());
    }
    // In a spec or a decision a list is prose, so only an attempt at a box among its criteria counts.
    let sections = entity.sections_of(SectionRole::AcceptanceCriteria);
    sections.flat_map(|section| within(entity, section.content())).take(MOST_FINDINGS).collect()
}

fn within(entity: &Entity, span: Span) -> Vec<Finding> {
    let mut findings = Vec::new();
    let mut criteria: Option<Scope> = None;
    let mut aside: Option<Scope> = None;
    let mut lines = prose(entity, span).peekable();
    while let Some(line) = lines.next().filter(|_| findings.len() < MOST_FINDINGS) {
        criteria.take_if(|scope| !scope.holds(&line));
        if announces_criteria(entity, &line) {
            criteria = Some(Scope::under(&line));
            continue;
        }
        aside.take_if(|scope| !scope.holds(&line));
        if criteria.is_some() && announces_aside(&line) {
            aside = Some(Scope::under(&line));
        }
        let is_listed = criteria.is_some() && aside.is_none();
        let section = || entity.section_at(line.span.start).and_then(|section| section.role);
        // A note's boxes are escaped on purpose, so an escaped one only counts in the real section.
        let is_in_section = is_listed && section() == Some(SectionRole::AcceptanceCriteria);
        let is_stray = (is_in_section || line.text.starts_with('|')) && holds_open_box(&line)
            || is_listed
                && is_numbered(&line)
                && lines.peek().is_none_or(|next| !has_box(next, true));
        // An item that only groups others needs no box of its own.
        let is_group = is_listed
            && lines.peek().is_some_and(|next| next.indent > line.indent && has_box(next, true));
        let is_plain_item = is_listed
            && line.indent == 0
            && line.item().is_some_and(|item| !item.starts_with('\\'))
            && !line.is_decoration()
            && !is_group;
        if (is_plain_item || is_stray || has_box(&line, is_listed)) && !counts(entity, &line) {
            let says = format!(
                "has the line \"{}\", which does not count as a criterion",
                excerpt(line.text)
            );
            let hint = "if it is one, start it with `- [ ] ` or `- [x] `";
            findings.push(Finding::new(entity, line.span.clone(), &says, hint));
            // Under a heading that is only like the real one, the first item speaks for its list.
            if is_plain_item && !is_in_section {
                criteria = None;
            }
        }
    }
    findings
}

fn announces_criteria(entity: &Entity, line: &Line) -> bool {
    const TITLES: &[&str] = &["acceptancecriteria", "acceptance", "criteria", "ac", "donewhen"];
    // Beside true criteria, these head something else.
    const STAND_INS: &[&str] = &["definitionofdone", "successcriteria"];
    if !line.may_be_label() || line.item().is_some() {
        return false;
    }
    let name = line.content().split(['(', '<', '{']).next().unwrap_or_default();
    if !name.starts_with(['A', 'C', 'D', 'S', 'a', 'c', 'd', 's']) {
        return false;
    }
    let name = String::from_iter(words(name));
    is_among(&name, TITLES) || entity.criteria.is_empty() && is_among(&name, STAND_INS)
}

/// Whether it is a label such as "Out of scope:", under which a list among the criteria holds none.
fn announces_aside(line: &Line) -> bool {
    const ASIDES: &[&str] = &["non", "out", "note", "notes", "references", "examples", "context"];
    let is_label = line.heading_level().is_some() || line.text.ends_with([':', '*']);
    is_label
        && line.item().is_none()
        && words(line.text).next().is_some_and(|word| is_among(word, ASIDES))
}

/// Whether it has words, and an open box anywhere outside inline code.
fn holds_open_box(line: &Line) -> bool {
    let mut outside_code = line.text.split('`').step_by(2);
    outside_code.any(|part| ["[ ]", "[ \\]", "☐"].iter().any(|sign| part.contains(sign)))
        && !line.is_decoration()
}

/// Whether it starts as `**AC2:** It rings` does. A heading may only group criteria.
fn is_numbered(line: &Line) -> bool {
    let number = line.content().strip_prefix("AC").map(|rest| rest.trim_start_matches(['-', ' ']));
    number.is_some_and(|number| number.starts_with(|c: char| c.is_ascii_digit()))
        && line.heading_level().is_none()
        && line.indent == 0
}

/// Whether a criterion or a step starts on this line, or it is one of a plan's files.
fn counts(entity: &Entity, line: &Line) -> bool {
    let criterion = entity.criteria.partition_point(|c| c.mark.start < line.span.start);
    let step = entity.steps.partition_point(|step| step.mark.start < line.span.start);
    let is_file =
        entity.section_at(line.span.start).is_some_and(|s| s.role == Some(SectionRole::Files));
    entity.criteria.get(criterion).is_some_and(|c| line.span.contains(&c.mark.start))
        || entity.steps.get(step).is_some_and(|step| line.span.contains(&step.mark.start))
        || is_file
}

/// Whether the line starts with something like a box, and has text after it. Signs that are also
/// used for decoration only count where criteria are `listed`.
fn has_box(line: &Line, listed: bool) -> bool {
    if line.text.as_bytes()[0].is_ascii_alphabetic() {
        return false;
    }
    let is_marker =
        |c: char| c.is_whitespace() || c.is_ascii_digit() || "-*+.)>#|_~•–—".contains(c);
    let start = line.text.trim_start_matches(is_marker);
    let Some(sign) = start.chars().next() else { return false };
    let inside = &start[sign.len_utf8()..];
    let rest = match sign {
        '☐' | '☑' | '☒' | '□' | '⬜' | '🔲' => inside,
        '✅' | '❌' | '✓' | '✔' | '✗' if listed && !line.text.starts_with('#') => inside,
        '[' | '(' | '［' | '【' => after_brackets(line, sign, inside).unwrap_or_default(),
        _ => return false,
    };
    rest.contains(char::is_alphanumeric)
}

/// What follows the brackets that `opening` starts, if they hold what a box might.
fn after_brackets<'a>(line: &Line, opening: char, inside: &'a str) -> Option<&'a str> {
    let (padded, rest) = inside.split_once([']', ')', '］', '】'])?;
    let mark = padded.trim();
    let is_item = line.item().is_some();
    let is_mark = match opening {
        // `()` is code, and `(v)` a number.
        '(' => matches!(padded, " " | "x" | "X"),
        _ if is_item => mark.is_empty() || is_among(mark, MARK_WORDS),
        _ => !padded.is_empty() && matches!(mark, "" | "x" | "X"),
    };
    let is_link = !mark.is_empty() && rest.starts_with(['(', '[']);
    let defines_link = !is_item && rest.starts_with(':');
    (is_mark && !is_link && !defines_link).then_some(rest)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::found;
    use crate::testing::{item, plan_file};

    fn in_body(body: &str) -> Vec<String> {
        found(RULE, &[item("WORK-001", "", body)])
    }

    #[test]
    fn a_box_that_is_no_checkbox_is_named_in_any_section() {
        for line in [
            "- [ ]* It rings",
            "- [x]It rings",
            "- [WIP] It rings",
            "-[ ] It rings",
            "[ ] It rings",
            "- **[ ] It rings**",
            "• [ ] It rings",
            "- ( ) It rings",
            "- ☐ It rings",
            "- [o] It rings",
            "### [x] It rings",
            "| [ ] | It rings |",
            "1.[ ] It rings",
            "- [ ]: It rings",
        ] {
            assert_eq!(
                in_body(line),
                [format!(
                    "5:1 WORK-001 has the line \"{line}\", which does not count as a criterion \
                     (if it is one, start it with `- [ ] ` or `- [x] `)"
                )]
            );
        }
    }

    #[test]
    fn an_item_among_the_criteria_needs_a_box() {
        for label in ["## Acceptance Criteria", "### Done when", "**Acceptance criteria:**"] {
            for entry in ["- It rings", "1. It rings", "- [later] It rings", "✅ It rings"] {
                assert_eq!(in_body(&format!("{label}\n\n{entry}")).len(), 1, "{label} {entry}");
            }
        }
    }

    #[test]
    fn an_open_box_anywhere_among_the_criteria_is_named() {
        for line in [
            "| It rings | [ ] |",
            "- \\[ \\] It rings",
            "- \\[ ] It rings",
            "  a. [ ] It rings",
            "**AC2:** It rings",
        ] {
            assert_eq!(in_body(&format!("## Criteria\n- [x] It heats\n{line}")).len(), 1, "{line}");
        }
        assert_eq!(
            in_body("## Criteria\nTick each `[ ]`.\n\n**AC1: Sound**\n- [ ] It rings"),
            [""; 0]
        );
    }

    #[test]
    fn an_aside_among_the_criteria_is_prose() {
        let under =
            |label| in_body(&format!("## Criteria\n- [x] It heats\n\n{label}\n\n- Offline"));
        for label in ["### Non-goals", "### Notes", "Out of scope:"] {
            assert_eq!(under(label), [""; 0], "{label}");
        }
        assert_eq!(under("### Notes\n- A remark\n### Edge cases").len(), 1);
    }

    #[test]
    fn a_list_under_another_heading_is_named_once() {
        let list = "## Definition of Done\n- It rings\n- It stops";
        assert_eq!(in_body(list).len(), 1);
        assert_eq!(in_body(&format!("- [ ] It heats\n{list}")).len(), 0);
        assert_eq!(in_body("## Criteria\n- It rings\n- It stops").len(), 2);
    }

    #[test]
    fn a_spec_may_have_plain_criteria() {
        let spec = item("SPEC-001", "", "## Criteria\n- It rings\n- [WIP] It stops");
        assert_eq!(found(RULE, &[spec]).len(), 1);
    }

    #[test]
    fn a_plan_may_have_plain_criteria_under_the_real_heading_only() {
        assert!(
            found(RULE, &[plan_file("p", "", "## Criteria\n- It rings\n## Steps\n1. [ ] Go")])
                .is_empty()
        );
        assert_eq!(found(RULE, &[plan_file("p", "", "### Criteria\n- It rings")]).len(), 1);
    }

    #[test]
    fn prose_and_true_criteria_are_left_alone() {
        for body in [
            "## Criteria\n- [ ] It rings\n  - loudly\n- [~] It stops\n- [ x] It heats\n- [ ]",
            "## Criteria\n- Sound\n  - [ ] It rings\n## Notes\n- A remark\n- ✅ Good",
            "- [x](a.md) and\n- [1] A source\n- (v) Fifth\n\n[x]: a.md",
            "- \\[ ] An example",
            "```\n-[ ] a\n```",
            "() => ring",
        ] {
            assert_eq!(in_body(body), [""; 0], "{body}");
        }
    }
}
