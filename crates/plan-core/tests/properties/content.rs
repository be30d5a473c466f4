//! `edit` on a sound entity of every format, however its files are saved.

use plan_core::Workspace;
use plan_core::internal::merge_file_in;
use proptest::prelude::*;
use proptest::sample::select;
use serde_json::json;

use crate::checks::content::{KINDS, edit};
use crate::edits::{save, saving};
use crate::generate::soup;

const WORK: &str = "{% work id=\"WORK-001\" %}\n\n# Lamp\n\nIt glows\nat dusk.\n\n## Approach\n\nUse a timer.\n\n\
    ## Acceptance Criteria\n\n1. [x] Dims\n2. [ ] Wakes\n   early\n3. [ ] Sleeps\n\n## Risks\n\nHeat.\n\n{% /work %}\n";
const PLAN: &str = "# Plan: Lamp\n\n## Objective\n\nIt glows.\n\n## Files\n\n- `a.rs` (new) — bulb\n- b/c.rs\n\n\
    ## Steps\n\n1. [x] Wire it. Why: power.\n2. [ ] Mount it.\n   Verify: firm.\n3. [ ] Test it.\n\n\
    ## Acceptance Criteria\n\n- [ ] Dims\n- [x] Wakes\n";
const HEADINGS: &str = "# Lamp Implementation Plan\n\n## Context\n\nIt glows.\n\n## Tasks\n\n### Task 1: Wire it ✅\n\n\
    **Files:**\n- Create: `a.rs`\n- Modify: `b.rs`\n\n### Task 2: Mount it\n\n```sh\n# drill\n```\n\n### Task 3: Test it\n\n## Risks\n\nHeat.\n";
const TODOS: &str = "---\nname: Lamp\ntodos:\n  - id: a\n    content: Wire it\n    status: completed\n  - id: b\n    \
    content: \"Mount: it\"\n    status: pending\n  - id: c\n    content: Test it\n    status: pending\n---\n\n# Lamp\n\n## Context\n\nGlows warmly.\n";
const TASK: &str = "---\nid: TASK-1\ntitle: Lamp\nstatus: To Do\n---\n\n## Description\n\n<!-- SECTION:DESCRIPTION:BEGIN -->\n\
    It glows.\n<!-- SECTION:DESCRIPTION:END -->\n\n## Acceptance Criteria\n<!-- AC:BEGIN -->\n- [x] #1 Dims\n- [ ] #2 Wakes\n\
    - [ ] #3 Sleeps\n<!-- AC:END -->\n";
const RECORD: &str =
    "# 1. Lamp\n\nDate: 2026-01-05\n\n## Context\n\nIt glows.\n\n## Decision\n\nUse a timer.\n";
const PROSE: &str = "# Lamp\n\n## Purpose\n\nIt glows.\n\n## Scope\n\nOne room.\n";
const CHANGE: &str =
    "## 1. Build\n\n- [x] 1.1 Wire it\n- [ ] 1.2 Mount it\n\n## 2. Check\n\n- [ ] 2.1 Test it\n";
const FEATURE: &str = "# Feature Specification: Lamp\n\n## Scope\n\nOne room.\n\n## Requirements\n\n- **FR-001**: It glows.\n";
const NUMBERED: &str = "- [x] T001 Wire it\n- [ ] T002 [P] Mount firmly (FR-001) (depends on T001)\n- [ ] T003 Test it\n";
const NESTED: &str = "- [ ] 1. Build\n  - [ ] 1.1 Mount firmly\n    - Drill twice\n  - [ ] 1.2 Wire it\n\n- [ ] 2. Test it\n";

type Files = &'static [(&'static str, &'static str)];

const SPEC_KIT: Files = &[
    ("specs/001-a/spec.md", FEATURE),
    ("specs/001-a/tasks.md", NUMBERED),
    (".specify/init-options.json", "{}"),
];
const KIRO: Files = &[(".kiro/specs/a/requirements.md", PROSE), (".kiro/specs/a/tasks.md", NESTED)];

/// An entity of each format and dialect, with its files.
const ENTITIES: &[(&str, Files)] = &[
    ("WORK-001", &[("plan/a.md", WORK)]),
    ("lamp", &[("docs/plans/lamp.md", PLAN)]),
    ("lamp", &[("docs/plans/lamp.md", HEADINGS)]),
    ("lamp", &[("docs/plans/lamp.md", TODOS)]),
    ("TASK-1", &[("backlog/tasks/task-1 - Lamp.md", TASK)]),
    ("ADR-0001", &[("doc/adr/0001-lamp.md", RECORD)]),
    (
        "lamp",
        &[("openspec/changes/lamp/proposal.md", PROSE), ("openspec/changes/lamp/tasks.md", CHANGE)],
    ),
    ("lamp", &[("openspec/specs/lamp/spec.md", PROSE)]),
    ("001-a", SPEC_KIT),
    ("001-a/T002", SPEC_KIT),
    ("a", KIRO),
    ("a/1.1", KIRO),
    ("lamp", &[("claudedocs/agent-outputs/lamp.md", PROSE)]),
];

fn open(files: Files, saving: (&str, u8)) -> Workspace {
    let saved = |path: &str, text: &str| {
        if path.ends_with(".md") { save(text, saving) } else { text.into() }
    };
    Workspace::from_files(files.iter().map(|&(path, text)| (path, saved(path, text)))).unwrap()
}

fn plain_text(kind: &str) -> &'static str {
    if kind.ends_with("File") { "new.rs" } else { "Quite new" }
}

/// Whether every entity that has a part of this kind can take such an edit.
fn is_always_possible(kind: &str) -> bool {
    !matches!(kind, "addCriterion" | "addStep" | "addFile" | "setSection" | "replace")
}

#[test]
fn a_plain_edit_of_any_part_is_made_however_the_file_is_saved() {
    for &(id, files) in ENTITIES {
        open(files, ("\n", 0)).call("show", &json!({ "id": id }).to_string()).unwrap();
        for (kind, pick) in KINDS.iter().flat_map(|kind| (0..3).map(move |pick| (kind, pick))) {
            let made =
                |saving| edit(&open(files, saving), &json!(id), kind, pick, plain_text(kind));
            let Some((input, clean)) = made(("\n", 0)) else { continue };
            assert!(clean.is_some() || !is_always_possible(kind), "{input} was refused");
            let other = made(("\r\n", 2)).unwrap().1;
            let texts = |plan: Option<Workspace>| {
                plan.map(|plan| Vec::from_iter(plan.documents().map(|file| file.text().to_owned())))
            };
            let with_crlf = texts(clean)
                .map(|all| Vec::from_iter(all.iter().map(|text| text.replace('\n', "\r\n"))));
            assert_eq!(texts(other), with_crlf, "{input}");
        }
    }
}

/// Edits that are to different parts of an entity, whichever part each picks.
const APART: &[(&str, &[&str])] = &[
    (
        "title",
        &[
            "addCriterion",
            "rewordCriterion",
            "removeCriterion",
            "setSection",
            "addStep",
            "moveStep",
            "removeFile",
        ],
    ),
    ("addCriterion", &["rewordStep", "removeStep", "moveStep", "rewordFile", "rewordCriterion"]),
    ("rewordCriterion", &["addStep", "removeStep", "addFile"]),
    ("removeCriterion", &["rewordStep", "moveStep", "removeFile"]),
];

#[test]
fn edits_to_different_parts_merge_as_if_one_had_followed_the_other() {
    let mut merged_files = 0;
    let pairs =
        APART.iter().flat_map(|(one, others)| others.iter().map(move |other| [*one, *other]));
    for [one, other] in pairs {
        for &(id, files) in ENTITIES {
            let base = open(files, ("\n", 0));
            let made = |kind, text| edit(&base, &json!(id), kind, 1, text);
            let Some((_, Some(ours))) = made(one, "Ours now") else { continue };
            let Some((input, Some(theirs))) = made(other, plain_text(other)) else { continue };
            let mut both = ours.clone();
            both.call("edit", &input.to_string()).unwrap();
            for (path, _) in files {
                let [base_text, our_text, their_text, wanted] =
                    [&base, &ours, &theirs, &both].map(|plan| plan.document(path).unwrap().text());
                if our_text == base_text || their_text == base_text {
                    continue;
                }
                let versions = [base_text, our_text, their_text].map(str::as_bytes);
                let merged = merge_file_in(base.config(), path, versions, 7);
                assert_eq!(String::from_utf8_lossy(&merged.bytes), wanted, "{one} and {input}");
                merged_files += 1;
            }
        }
    }
    assert!(merged_files > 40, "{merged_files}");
}

proptest! {
    #![proptest_config(crate::config())]

    #[test]
    fn text_that_looks_like_structure_stays_text(
        (id, files) in select(ENTITIES), pick in 0..12usize, text in soup(6), saving in saving(),
    ) {
        let plan = open(files, saving);
        for kind in KINDS.iter().filter(|kind| !kind.starts_with("remove") && **kind != "moveStep") {
            edit(&plan, &json!(id), kind, pick, &text);
        }
    }

    #[test]
    fn rewording_two_tasks_of_one_list_merges(first in 0..3usize, step in 1..3usize, saving in saving()) {
        let path = "specs/001-a/tasks.md";
        let base = open(SPEC_KIT, saving);
        let retitled = |plan: &Workspace, index: usize| {
            let id = json!(format!("001-a/T00{}", index % 3 + 1));
            edit(plan, &id, "title", 0, &format!("Task {index}")).unwrap().1.unwrap()
        };
        let ours = retitled(&base, first);
        let versions = [&base, &ours, &retitled(&base, first + step)];
        let texts = versions.map(|plan| plan.document(path).unwrap().text().as_bytes().to_vec());
        let merged = merge_file_in(base.config(), path, texts.each_ref().map(Vec::as_slice), 7);
        let both = retitled(&ours, first + step);
        prop_assert_eq!(String::from_utf8_lossy(&merged.bytes), both.document(path).unwrap().text());
    }
}
