//! Files that list many tasks, or that hold no entity of their own.

use super::*;
use crate::Workspace;

const FEATURE: &str = "specs/001-cart/tasks.md";
const SPEC: &str = ".kiro/specs/cart/tasks.md";
const CHANGE: &str = "openspec/changes/cart/tasks.md";

const PHASES: &str = "# Tasks\n\n## Phase 1: Setup\n\n- [ ] T001 Make the table\n- [ ] T002 [P] Fill it\n\n\
    ## Phase 2: Use\n\n- [ ] T003 Show it\n\n## Notes\n\nNothing.\n";
const NESTED: &str = "# Plan\n\n- [ ] 1. Store\n  - [ ] 1.1 Make the table\n    - _Requirements: 1.1_\n  \
    - [ ]\\* 1.2 Test it\n\n- [ ]* 2. Polish\n";
const GROUPS: &str = "## 1. Store\n\n- [ ] 1.1 Make the table\n- [ ] 1.2 Fill it\n";

fn merged_at(path: &str, [base, ours, theirs]: [&str; 3]) -> (String, usize) {
    let files = [".specify/memory/constitution.md", "openspec/config.yaml", FEATURE, SPEC, CHANGE];
    let plan = Workspace::from_files(files.map(|path| (path, ""))).unwrap();
    let merged = merge_file_in(plan.config(), path, [base, ours, theirs].map(str::as_bytes), 7);
    (String::from_utf8(merged.bytes).unwrap(), merged.conflicts)
}

fn both_at(path: &str, base: &str, ours: Edits, theirs: Edits) -> (String, usize) {
    merged_at(path, [base, &edited(base, ours), &edited(base, theirs)])
}

#[test]
fn edits_of_neighbouring_tasks_merge() {
    let cases: &[(&str, &str, Edits, Edits)] = &[
        (FEATURE, PHASES, &[("[ ] T001", "[X] T001")], &[("[ ] T002", "[x] T002")]),
        (
            FEATURE,
            PHASES,
            &[("[ ] T003", "[x] T003")],
            &[("Show it\n", "Show it\n- [ ] T004 Sort it\n")],
        ),
        (FEATURE, PHASES, &[("[ ] T001", "[x] T001")], &[("Fill it", "Fill it with books")]),
        (FEATURE, "- [ ] T001 Only\n", &[("[ ]", "[x]")], &[("Only\n", "Only\n- [ ] T002 More\n")]),
        (SPEC, NESTED, &[("[ ] 1.1", "[-] 1.1")], &[("[ ]\\* 1.2", "[x]\\* 1.2")]),
        (SPEC, NESTED, &[("[ ]* 2.", "[x]* 2.")], &[("Polish\n", "Polish\n  - [ ] 2.1 Shine\n")]),
        (CHANGE, GROUPS, &[("[ ] 1.1", "[x] 1.1")], &[("[ ] 1.2", "[x] 1.2")]),
    ];
    for &(path, base, ours, theirs) in cases {
        let expected = edited(&edited(base, ours), theirs);
        assert_eq!(both_at(path, base, ours, theirs), (expected.clone(), 0));
        assert_eq!(both_at(path, base, theirs, ours), (expected.clone(), 0));
        let texts = [base.to_owned(), edited(base, ours), edited(base, theirs)];
        let texts = texts.map(|text| text.replace('\n', "\r\n"));
        let merged = merged_at(path, texts.each_ref().map(String::as_str));
        assert_eq!(merged, (expected.replace('\n', "\r\n"), 0));
    }
}

#[test]
fn notes_that_both_sides_add_to_a_change_are_both_kept() {
    for (base, heading) in
        [(GROUPS.to_owned(), "\n## Notes\n"), (format!("{GROUPS}\n## Notes\n\nOld.\n"), "")]
    {
        let with = |notes: &str| format!("{base}{heading}\n{notes}\n");
        let merged = merged_at(CHANGE, [&base, &with("Ours."), &with("Theirs.")]);
        assert_eq!(merged, (with("Ours.\n\nTheirs."), 0));
    }
}

#[test]
fn fifty_branches_that_each_tick_one_task_and_add_one_lose_nothing() {
    let line = |number: usize, mark: &str| format!("- [{mark}] T{number:03} Write part {number}\n");
    let base: String = (1..=50).map(|number| line(number, " ")).collect();
    let mut main = base.clone();
    for number in 1..=50 {
        let branch = base.replace(&line(number, " "), &line(number, "x")) + &line(50 + number, " ");
        let (text, conflicts) = merged_at(FEATURE, [&base, &main, &branch]);
        assert_eq!(conflicts, 0, "{text}");
        main = text;
    }
    let mark = |number| if number <= 50 { "x" } else { " " };
    assert_eq!(main, String::from_iter((1..=100).map(|number| line(number, mark(number)))));
}

#[test]
fn a_number_that_both_sides_took_is_a_conflict_at_just_those_tasks() {
    let ours = [("[ ] T001", "[x] T001"), ("Show it\n", "Show it\n- [ ] T004 Sort it\n")];
    let theirs = [("[ ] T002", "[x] T002"), ("Show it\n", "Show it\n- [ ] T004 Print it\n")];
    let (text, conflicts) = both_at(FEATURE, PHASES, &ours, &theirs);
    let marked =
        "Show it\n<<<<<<< ours\n- [ ] T004 Sort it\n=======\n- [ ] T004 Print it\n>>>>>>> theirs\n";
    assert_eq!(text, edited(PHASES, &[ours[0], theirs[0], ("Show it\n", marked)]));
    assert_eq!(conflicts, 1);

    let cases: &[(&str, &str, Edits, Edits)] = &[
        (
            FEATURE,
            PHASES,
            &[("Fill it\n", "Fill it\n- [ ] T004 A\n")],
            &[("Show it\n", "Show it\n- [ ] T004 B\n")],
        ),
        (
            SPEC,
            NESTED,
            &[("Polish\n", "Polish\n- [ ]* 3. A\n  - a\n")],
            &[("Polish\n", "Polish\n- [ ]* 3. B\n  - b\n")],
        ),
        (
            CHANGE,
            GROUPS,
            &[("Fill it\n", "Fill it\n- [ ] 1.3 A\n")],
            &[("Fill it\n", "Fill it\n- [ ] 1.3 B\n")],
        ),
    ];
    for &(path, base, ours, theirs) in cases {
        let (text, conflicts) = both_at(path, base, ours, theirs);
        assert!(conflicts > 0, "{text}");
        assert_eq!(
            [keep(&text, OURS), keep(&text, THEIRS)],
            [edited(base, ours), edited(base, theirs)]
        );
    }
}

#[test]
fn a_number_that_one_side_had_twice_already_is_no_conflict() {
    let base = GROUPS.replace("1.2", "1.1");
    let (text, conflicts) =
        both_at(CHANGE, &base, &[("[ ] 1.1 M", "[x] 1.1 M")], &[("[ ] 1.1 F", "[x] 1.1 F")]);
    assert_eq!((text, conflicts), (base.replace("[ ]", "[x]"), 0));
}

#[test]
fn a_task_in_doubt_is_a_conflict() {
    let tick = [("[ ] 1.1", "[x] 1.1")];
    for other in [
        ("[ ] 1.1", "[-] 1.1"),
        ("Make the table", "Make the index"),
        ("  - [ ] 1.1 Make the table\n    - _Requirements: 1.1_\n", ""),
    ] {
        assert_eq!(both_at(SPEC, NESTED, &tick, &[other]).1, 1, "{other:?}");
    }
}

#[test]
fn a_file_without_an_entity_takes_a_section_from_each_side() {
    let base = "## ADDED Requirements\n\n### Requirement: Keep\n\nIt SHALL keep.\n";
    let [sort, print] =
        ["Sort", "Print"].map(|name| format!("\n### Requirement: {name}\n\nIt SHALL {name}.\n"));
    let texts = [base, &format!("{base}{sort}"), &format!("{base}{print}")];
    let merged = merged_at("openspec/changes/cart/specs/cart/spec.md", texts);
    assert_eq!(merged, (format!("{base}{sort}{print}"), 0));
}

#[rustfmt::skip]
const LINES: &[&str] = &[
    "- [ ] T001 Één", "- [x] T002 Twee", "- [ ] T003 Drie", "- [ ] T003 Vier", "  - [ ] 1.1 Deep", "  - [-] 1.1 Deeper",
    "- [ ]* 2. Maybe", "- [ ]\\é", "  - detail", "> - [ ] T001 Quoted", "## Phase", "### T004 Heading", "Prose.", "", "", "```",
];

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn no_line_that_a_side_adds_to_a_list_is_lost(
        base in prop::collection::vec(prop::sample::select(LINES), 0..8),
        added in prop::array::uniform2((prop::sample::select(LINES), 0..8usize)),
        path in prop::sample::select(&[FEATURE, SPEC, CHANGE][..]),
        ending in prop::sample::select(&["\n", "\r\n", "\r"][..]),
    ) {
        let [ours, theirs] = added.map(|(line, at)| {
            let mut side = base.clone();
            side.insert(at.min(base.len()), line);
            side.join(ending)
        });
        let (text, _) = merged_at(path, [&base.join(ending), &ours, &theirs]);
        for line in base.iter().chain(added.iter().map(|(line, _)| line)) {
            prop_assert!(text.contains(line.trim()), "{line:?} is not in {text:?}");
        }
    }
}
