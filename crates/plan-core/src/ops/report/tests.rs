use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use pulldown_cmark::{Event, Options, Parser, Tag};

use super::*;
use crate::testing::*;

type Files = [(String, String)];

fn since(before: &Files, now: &Files, milestone: Option<&str>) -> ReportOutput {
    let files = workspace(before).documents().cloned().collect();
    let period = Period { first_day: "2026-02-23".to_owned(), files, ..Period::default() };
    let milestone = milestone.map(str::to_owned);
    let facts = ReportFacts { period: Some(period), milestone, ..ReportFacts::default() };
    facts.compose(&workspace(now)).unwrap()
}

fn summary_of(resolution: &str) -> Option<String> {
    let done = item("WORK-001", "status='done'", &format!("## Resolution\n\n{resolution}"));
    since(&[], &[done], None).finished.remove(0).summary
}

fn tasks(feature: &str, list: &str) -> Vec<(String, String)> {
    vec![(format!(".kiro/specs/{feature}/tasks.md"), list.to_owned())]
}

#[test]
fn each_entity_is_in_the_part_of_its_net_change() {
    let cases = [
        ("WORK-001", "ready", "done"),
        ("WORK-002", "done", "done"),
        ("WORK-003", "done", "in-progress"),
        ("WORK-004", "ready", "in-progress"),
        ("WORK-005", "in-progress", "in-progress"),
        ("WORK-006", "in-progress", "review"),
        ("WORK-007", "blocked", "blocked"),
        ("WORK-008", "ready", "cancelled"),
        ("WORK-009", "", "ready"),
        ("WORK-010", "", "cancelled"),
        ("WORK-011", "", "done"),
        ("WORK-012", "ready", ""),
        ("WORK-013", "done", ""),
        ("ADR-001", "proposed", "accepted"),
    ];
    let file = |id, status: &str| {
        (!status.is_empty()).then(|| item(id, &format!("status='{status}'"), ""))
    };
    let before: Vec<_> = cases.iter().filter_map(|(id, then, _)| file(id, then)).collect();
    let mut now: Vec<_> = cases.iter().filter_map(|(id, _, now)| file(id, now)).collect();
    now.push(item("WORK-014", "status='ready' supersedes='WORK-008'", &needs(&["WORK-009"])));
    let expected = "\
# Progress, 2026-02-23 to 2026-03-02

## Finished

- **About WORK-001** (WORK-001)
- **About WORK-011** (WORK-011)

## Accepted

- **About ADR-001** (ADR-001, decision)

## In review

- **About WORK-006** (WORK-006)

## Started

- **About WORK-004** (WORK-004)

## Reopened

- **About WORK-003** (WORK-003)

## Blocked

- **About WORK-007** (WORK-007): marked blocked

## Added

- **About WORK-009** (WORK-009)
- **About WORK-014** (WORK-014): waits for WORK-009 (About WORK-009)

## Dropped or replaced

- **About WORK-008** (WORK-008): replaced by WORK-014 (About WORK-014)
- **About WORK-012** (WORK-012): deleted
";
    assert_eq!(since(&before, &now, None).markdown, expected);
}

#[test]
fn a_milestone_tells_what_joined_and_left_it() {
    let work =
        |id, milestone, status| item(id, &format!("milestone='{milestone}' status='{status}'"), "");
    let before = [
        work("WORK-001", "v1", "ready"),
        work("WORK-002", "v2", "ready"),
        work("WORK-003", "v2", "done"),
    ];
    let now = [
        work("WORK-001", "v2", "ready"),
        work("WORK-002", "v1", "ready"),
        work("WORK-003", "v1", "done"),
    ];
    let report = since(&before, &now, Some("v1"));
    assert_eq!((report.added[0].id.as_str(), report.finished.len()), ("WORK-002", 0));
    assert!(report.markdown.contains("Finished: 1 of 2 items.\n"));
    assert!(report.markdown.ends_with("(WORK-001): moved to v2\n"));
}

#[test]
fn a_file_that_cannot_be_read_is_neither_deleted_nor_new() {
    let whole = [item("WORK-001", "status='ready'", ""), item("WORK-002", "", "")];
    let broken = [item("WORK-001", "status=“ready”", ""), item("WORK-002", "", "")];
    for report in [since(&whole, &broken, None), since(&broken, &whole, None)] {
        assert!(report.markdown.contains("nothing to report"), "{}", report.markdown);
        assert!(report.warnings[0].starts_with("plan/WORK-001-a.md could not be read"));
    }
}

#[test]
fn a_list_that_is_numbered_again_or_moved_has_only_its_new_task() {
    let before = tasks("bell", "- [x] 1. Cast\n- [ ] 2. Hang\n");
    let report =
        since(&before, &tasks("bell", "- [ ] 1. Draw\n- [x] 2. Cast\n- [ ] 3. Hang\n"), None);
    assert!(
        report.markdown.ends_with("02\n\n## Added\n\n- **Draw** (bell/1)\n"),
        "{}",
        report.markdown
    );

    let report = since(&before, &tasks("gong", "- [x] 1. Cast\n- [ ] 2. Hang\n"), None);
    assert!(report.markdown.contains("nothing to report"), "{}", report.markdown);

    let report = since(&before, &tasks("gong", "- [ ] 1. Cast\n- [ ] 2. Strike\n"), None);
    assert_eq!((report.reopened.len(), report.added.len()), (0, 3));
}

#[test]
fn many_tasks_of_one_list_are_counted() {
    let list: String = (1..=12).map(|number| format!("- [ ] {number}. Task {number}\n")).collect();
    let report = since(&[], &tasks("bell", &list), None);
    assert_eq!(report.added.len(), 13);
    assert!(
        report.markdown.ends_with("## Added\n\n- **bell** (spec), with 12 tasks\n"),
        "{}",
        report.markdown
    );
}

#[test]
fn many_specs_are_counted_after_the_work() {
    let spec = |number| item(&format!("SPEC-{number:03}"), "status='shipped'", "");
    let now = Vec::from_iter((1..=11).map(spec).chain([item("WORK-001", "status='done'", "")]));
    let end =
        "(WORK-001)\n- 11 specs: SPEC-001, SPEC-002, SPEC-003, SPEC-004, SPEC-005 and 6 more\n";
    assert!(since(&[], &now, None).markdown.ends_with(end));
}

#[test]
fn a_summary_is_the_first_prose_of_the_latest_resolution() {
    let long = "word ".repeat(70);
    for (resolution, expected) in [
        (
            "Completed: 2026-03-01\n\nBranch: `a`\n- **PR:** a/b#1\n\n### Done\nIt *rings*,\n`loud`.\n\nMore.",
            Some("It rings, `loud`."),
        ),
        (
            "First try.\n\n---\n\nCompleted: 2026-03-01\n\nSee {% ref \"ADR-001\" /%}.",
            Some("See ADR-001."),
        ),
        ("Changes:\n\n- One.\n  - Nested\n- Two", Some("One; Two.")),
        ("```\ncode\n```\n<!-- hidden -->\n\nIt rings. The parts:\n\n- One", Some("It rings.")),
        (&format!("It rings (e.g. at 9. Or 10). {long}"), Some("It rings (e.g. at 9. Or 10).")),
        (&format!("- `src/a.rs` has it\n- {long}"), None),
        ("Branch series: a, b\n\n**The bell**\n\n**It rings.**", Some("It rings.")),
        ("Completed: 2026-03-01", None),
    ] {
        assert_eq!(summary_of(resolution).as_deref(), expected, "{resolution}");
    }
    assert!(summary_of(&"é".repeat(400)).unwrap().ends_with("é…"));
}

#[test]
fn a_pull_request_is_linked_only_where_its_host_is_known() {
    let line = |host: &str, body: &str| {
        let remote = Some(Remote { host: host.to_owned(), repository: "o/r".to_owned() });
        let pull_requests = [("WORK-001".to_owned(), [7].into())].into();
        let facts = ReportFacts { remote, pull_requests, ..ReportFacts::default() };
        let plan =
            workspace(&[item("WORK-001", "status='done'", &format!("## Resolution\n{body}"))]);
        let markdown = facts.compose(&plan).unwrap().markdown;
        markdown.split_once("(WORK-001").unwrap().1.trim_end().to_owned()
    };
    assert_eq!(line("github.com", ""), ", [#7](https://github.com/o/r/pull/7))");
    assert_eq!(line("gitlab.com", ""), ")");
    let own = ", [#2](https://gitlab.com/o/r/-/merge_requests/2), o/s#3)";
    assert_eq!(line("gitlab.com", "PR: o/r#2, o/s#3"), own);
    assert_eq!(line("github.com", "PR: o/s#3"), ", [o/s#3](https://github.com/o/s/pull/3))");
    assert_eq!(line("example.com", "PR: o/r#2 (merged), o/s#3"), ", #2, o/s#3)");
    let address = "https://example.com/o/r/pull/4";
    assert_eq!(line("example.com", &format!("PR: {address}")), format!(", [#4]({address}))"));
}

const PIECES: &[&str] = &[
    "`", "``", " ", "a", "*", "**", "_", "~~", "<b>", "<!--", "&amp;", "[x]", "](u)", "!", "\\",
    "#",
];

proptest! {
    #![proptest_config(Config { cases: 500, rng_seed: RngSeed::Fixed(4), failure_persistence: None, ..Config::default() })]

    #[test]
    fn any_title_stays_text(pieces in prop::collection::vec(prop::sample::select(PIECES), 1..10)) {
        let mut report = since(&[], &tasks("bell", &format!("- [x] 1. {}\n", pieces.concat())), None);
        let title = report.finished.pop().unwrap().title;
        let mut read = String::new();
        for event in Parser::new_ext(&report.markdown, Options::ENABLE_STRIKETHROUGH) {
            match event {
                Event::Text(text) => read += &text,
                Event::Code(code) => read += &format!("`{code}`"),
                Event::Start(Tag::Heading { .. } | Tag::List(_) | Tag::Item | Tag::Strong) | Event::End(_) => {}
                other => prop_assert!(false, "{} has {other:?}", report.markdown),
            }
        }
        prop_assert!(read.replace(' ', "").contains(&title.replace(' ', "")), "{}", report.markdown);
    }
}
