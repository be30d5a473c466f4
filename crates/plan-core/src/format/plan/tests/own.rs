use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};

use crate::testing::*;
use crate::{ErrorCode, Workspace};

const PLAN: &str = "---
status: todo        # todo | in-progress | completed
type: feature
# a comment
source: SPEC-001
owners: [ann, \"bo\"]
---
# Plan: Expire idle logins
## Files
- src/auth/expiry.rs (new) — the idle timer
- `src/my file.rs` (Modified): start it
- Nothing else changes
- docs/
  - old.md (deleted)
## Steps
### Phase: one
1. [x] Add the timer. Why: nothing tracks
   idleness. Verify: `cargo test Why: x` passes.
### Phase: two
1. Start it, and see why: it hangs.
   - **Why:** it must run.
   - **Verify**: a login is gone.
## Acceptance Criteria
- [ ] An idle user is signed out
- An active user is not, see [the work](../../plan/WORK-001-a.md#top)
  - a detail
";

fn open(text: &str) -> Workspace {
    let plan = ("docs/plans/idle.md".to_owned(), text.to_owned());
    workspace(&[plan, item("SPEC-001", "", ""), item("WORK-001", "no-milestone-ok=\"true\"", "")])
}

fn show(text: &str) -> Value {
    call(&mut open(text), "show", json!({ "id": "idle" }))
}

fn updated(text: &str, mut input: Value) -> String {
    let mut plan = open(text);
    input["id"] = json!("idle");
    call(&mut plan, "update", input);
    text_of(&plan, "idle")
}

fn issues(text: &str) -> String {
    column(&call(&mut open(text), "validate", json!({}))["issues"], "type")
}

#[test]
fn every_part_is_read_whatever_the_line_endings() {
    for text in [PLAN.to_owned(), PLAN.replace('\n', "\r\n"), PLAN.replace('\n', "\r")] {
        let plan = show(&text);
        assert_eq!(plan["title"], "Expire idle logins");
        assert_eq!(
            plan["attributes"],
            json!({ "status": "todo", "type": "feature", "source": "SPEC-001", "owners": "ann, bo" })
        );
        assert_eq!(
            plan["steps"],
            json!([
                { "number": 1, "text": "Add the timer.", "groups": ["Phase: one"], "why": "nothing tracks idleness.",
                  "verify": "`cargo test Why: x` passes.", "done": true, "line": 17 },
                { "number": 2, "text": "Start it, and see why: it hangs.", "groups": ["Phase: two"], "why": "it must run.",
                  "verify": "a login is gone.", "done": false, "line": 20 },
            ])
        );
        assert_eq!(
            plan["files"],
            json!([
                { "path": "src/auth/expiry.rs", "badge": "new", "note": "the idle timer" },
                { "path": "src/my file.rs", "badge": "modified", "note": "start it" },
                { "path": "docs/old.md", "badge": "deleted", "note": null },
            ])
        );
        assert_eq!(column(&plan["criteria"], "line"), "24 25");
        assert_eq!(plan["refs"], json!(["WORK-001"]));
        assert_eq!(column(&plan["links"], "id"), "SPEC-001 WORK-001");
        assert_eq!(issues(&text), "");
    }
}

#[test]
fn steps_are_parts_of_the_graph() {
    let graph = call(&mut open(PLAN), "graph", json!({ "id": "idle", "criteria": true }));
    assert_eq!(
        column(&graph["nodes"], "id"),
        "idle idle#c1 idle#c2 idle#s1 idle#s2 SPEC-001 WORK-001"
    );
}

#[test]
fn outside_a_folder_of_plans_only_a_first_heading_outside_any_tag_makes_one() {
    let types = |text: &str| {
        let mut plan = workspace(&[("plan/idle.md".to_owned(), text.to_owned())]);
        column(&call(&mut plan, "list", json!({}))["items"], "type")
    };
    assert!(types("<!-- a -->\n#  plan: A\n\n{% work id='W' %}").contains("plan"));
    for text in ["# Notes\n# Plan: A", "## Plan: A", "{% spec id='S' %}\n# Plan: A\n{% /spec %}"] {
        assert!(!types(text).contains("plan"), "{text}");
    }
    assert_eq!(
        call(&mut open("---\nid: P1\n---\n# Plan: A"), "show", json!({ "id": "P1" }))["title"],
        "A"
    );
}

#[test]
fn an_edit_changes_only_its_own_bytes() {
    let input =
        json!({ "status": "in-progress", "step": 2, "undoStep": 1, "check": "active user" });
    let expected = PLAN
        .replace("status: todo", "status: in-progress")
        .replace("1. [x] Add", "1. [ ] Add")
        .replace("1. Start", "1. [x] Start")
        .replace("- An active", "- [x] An active");
    assert_eq!(updated(PLAN, input.clone()), expected);
    assert_eq!(updated(&PLAN.replace('\n', "\r\n"), input), expected.replace('\n', "\r\n"));
    assert_eq!(updated(PLAN, json!({ "unset": "type" })), PLAN.replace("type: feature\n", ""));
    assert_eq!(
        updated(PLAN, json!({ "attrs": { "owners": "cy, di" } })),
        PLAN.replace("ann, \"bo\"", "cy, di")
    );
    assert_eq!(updated(PLAN, json!({ "note": "## x" })), format!("{PLAN}\n## Notes\n\n\\## x\n"));
}

#[test]
fn front_matter_is_added_or_extended() {
    for (before, after) in [
        ("", "---\nstatus: completed\n---\n"),
        ("---\n---\n", "---\nstatus: completed\n---\n"),
        ("---\n  a: |\n    # b\n...\n", "---\n  a: |\n    # b\n  status: completed\n...\n"),
        ("---\nStatus: 'Todo' # é\n---\n", "---\nStatus: 'completed' # é\n---\n"),
        ("---\nstatus:  # none\n---\n", "---\nstatus: completed  # none\n---\n"),
        ("---\nstatus:\n  todo\n---\n", "---\nstatus: completed\n---\n"),
    ] {
        let text = updated(&format!("{before}# Plan: A\n"), json!({ "status": "completed" }));
        assert_eq!(text, format!("{after}# Plan: A\n"));
    }
}

#[test]
fn front_matter_is_read_by_the_core_schema() {
    let front = "a: Null\nb: 'null'\nc: !!str ~\nd: |2\n   é\n  # no comment\n# a comment\n\
                 \"e: f\": &same >-\n  one\n  two\ng: *same\nh: [x, ~, \"y\"] # [z]\n-i: \"j\n  # k\"";
    let text = format!("---\n{front}\n---\n# Plan: A");
    assert_eq!(
        show(&text)["attributes"],
        json!({ "a": "", "b": "null", "c": "~", "d": " é\n# no comment\n", "e: f": "one two",
                "g": "one two", "h": "x, y", "-i": "j # k" })
    );
    assert_eq!(issues(&text), "");
    assert_eq!(
        updated(&text, json!({ "unset": "d" })),
        text.replace("d: |2\n   é\n  # no comment\n", "")
    );
}

#[test]
fn a_text_that_yaml_would_take_for_something_else_is_quoted() {
    for value in ["0x1F", "0o17", "1e3", ".inf", "NULL", "1_000", "12:30", "a: b", "a #b"] {
        let text = updated("---\nk: a\n---\n# Plan: A", json!({ "attrs": { "k": value } }));
        assert_eq!(text, format!("---\nk: \"{value}\"\n---\n# Plan: A"));
    }
}

#[test]
fn a_flow_mapping_is_read_and_keeps_its_form() {
    for (before, after) in [
        (r#"{"é":"a","type":"fix","status":"todo"}"#, r#"{"é":"a","status":"completed"}"#),
        (
            "{\n  \"type\": \"fix\",\n  \"a\": 1\n}",
            "{\n  \"a\": 1,\n  \"status\": \"completed\"\n}",
        ),
        ("{status: , type: fix} # a", "{status: completed } # a"),
        ("{type: fix}", "{status: completed}"),
    ] {
        let file = |front| format!("---\n{front}\n---\n# Plan: A");
        assert_eq!(show(&file(before))["attributes"]["type"], "fix");
        let input = json!({ "status": "completed", "unset": "type" });
        assert_eq!(updated(&file(before), input), file(after));
    }
}

#[test]
fn a_flow_mapping_fails_no_plan() {
    let text = "---\n{\"id\": \"other\", \"source\": \"SPEC-404\"}\n---\n# Plan: A";
    assert_eq!(issues(text), "malformed-front-matter broken-source");
    assert_eq!(call(&mut open(text), "validate", json!({}))["exitCode"], 0);
}

#[test]
fn an_edit_that_would_leave_no_yaml_is_refused() {
    for front in ["{\"a\": 1", "type: &kind fix\nalso: *kind"] {
        let mut plan = open(&format!("---\n{front}\n---\n# Plan: A"));
        let input = json!({ "id": "idle", "status": "completed", "unset": "type" });
        assert_eq!(try_call(&mut plan, "update", input).unwrap_err().code, ErrorCode::UnsafeEdit);
    }
}

#[test]
fn a_step_that_is_not_there_is_refused() {
    let error =
        try_call(&mut open(PLAN), "update", json!({ "id": "idle", "step": 3 })).unwrap_err();
    assert_eq!((error.code, &*error.message), (ErrorCode::InvalidInput, "idle has no step 3"));
    let done = call(&mut open(PLAN), "update", json!({ "id": "idle", "status": "completed" }));
    assert_eq!(done["warnings"], json!(["idle is completed with 1 open step and 2 open criteria"]));
}

#[test]
fn untidy_plans_load_with_warnings_at_most() {
    let text =
        "---\ntitle: Fix: it\nstatus: draft\nsource:\n- SPEC-001\n- WORK-001\n---\n# Plan: A";
    assert_eq!(show(text)["attributes"]["title"], "Fix: it");
    assert_eq!(column(&show(text)["links"], "id"), "SPEC-001 WORK-001");
    assert_eq!(issues(text), "malformed-front-matter unknown-plan-value");
    assert_eq!(call(&mut open(text), "validate", json!({}))["exitCode"], 0);
    assert_eq!(issues("---\nstatus: todo\n# Plan: A\n\n---\n"), "malformed-front-matter");
    assert_eq!(issues("---\n---\n\n#Plan: A"), "malformed-plan-heading");
    assert_eq!(show("#\u{A0}Plan: A")["title"], "A");
    let files = &show("# Plan: A\n## Files\n- `a`, `b` (new)\n- c.rs (modified, a bit)")["files"];
    assert_eq!(
        *files,
        json!([{ "path": "c.rs", "badge": "modified", "note": "(modified, a bit)" }])
    );
    assert_eq!(issues("---\nresearch: gone\n---\n# Plan: A"), "broken-research");
}

#[test]
fn nothing_in_a_brief_is_the_plans_own() {
    let text = "# Plan: A\n## Context\n- a\n<details open>\n<summary>Research Brief</summary>\n\n\
                ## Steps\n1. b\n- [ ] c [d](../../plan/WORK-001-a.md) {% ref 'X' /%}\n```\n</details>\n\n\
                ## Acceptance Criteria\n- e";
    let plan = show(text);
    assert_eq!((&plan["steps"], &plan["refs"]), (&json!([]), &json!([])));
    assert_eq!(column(&plan["criteria"], "text"), "e");
    assert_eq!(issues(text), "");
}

#[test]
fn a_new_plan_reads_back_as_given() {
    let mut plan = workspace(&[item("SPEC-001", "", "")]);
    let input = json!({
        "type": "plan", "title": "Expire idle logins", "planType": "feature", "source": "SPEC-001",
        "objective": "Sign out.\n## Steps",
        "files": [{ "path": "a.rs", "badge": "new", "note": "the timer" }, "b.rs (modified) — start it"],
        "steps": [{ "text": "Print Verify: now.", "why": "To ask.", "verify": "```\nmake\n```" }, "Two. Verify: yes."],
        "tests": "Expiry", "criteria": "It expires", "verification": ["Wait."], "nextSteps": "Warn.", "questions": "- [ ] How long?",
    });
    assert_eq!(
        call(&mut plan, "create", input.clone())["path"],
        "docs/plans/expire-idle-logins.md"
    );
    assert_eq!(
        text_of(&plan, "expire-idle-logins"),
        "---\nstatus: todo\ncreated: 2026-03-02\nsource: SPEC-001\ntype: feature\n---\n\n\
         # Plan: Expire idle logins\n\n## Objective\n\nSign out.\n\\## Steps\n\n\
         ## Files\n\n- `a.rs` (new) — the timer\n- b.rs (modified) — start it\n\n\
         ## Steps\n\n1. [ ] Print Verify\\: now.\n   Why: To ask.\n   Verify:\n   ```\n   make\n   ```\n\
         2. [ ] Two. Verify: yes.\n\n## Tests\n\n- Expiry\n\n## Acceptance Criteria\n\n- [ ] It expires\n\n\
         ## Verification\n\n1. Wait.\n\n## Next Steps\n\n- Warn.\n\n## Unresolved Questions\n\n- - \\[ ] How long?\n"
    );
    let shown = call(&mut plan, "show", json!({ "id": "expire-idle-logins" }));
    assert_eq!(column(&shown["steps"], "verify"), "```\nmake\n``` yes.");
    assert_eq!(try_call(&mut plan, "create", input).unwrap_err().code, ErrorCode::IdTaken);
    let boxed = json!({ "type": "plan", "title": "Plan: B", "tests": "[ ] a" });
    call(&mut plan, "create", boxed);
    assert_eq!(call(&mut plan, "show", json!({ "id": "b" }))["criteria"], json!([]));
    let work = json!({ "type": "work", "title": "A", "steps": "One" });
    assert_eq!(try_call(&mut plan, "create", work).unwrap_err().code, ErrorCode::InvalidInput);
}

fn config() -> ProptestConfig {
    ProptestConfig { rng_seed: RngSeed::Fixed(4), failure_persistence: None, ..Default::default() }
}

proptest! {
    #![proptest_config(config())]

    #[test]
    fn any_value_reads_back(old in "(a|'a'|\"a\"|\\[a\\]|)( # c)?", value in "[a1 :#'\"\\\\,\\[\n\té\u{85}-]{1,8}") {
        let text = updated(&format!("---\nk: {old}\n---\n# Plan: A"), json!({ "attrs": { "k": value } }));
        prop_assert_eq!(&show(&text)["attributes"]["k"], &json!(value));
    }

    #[test]
    fn any_text_is_read_without_a_panic(
        front in "(k|:| |\n|é|-|'|\"|#|\\[|\\||\\\\){0,12}",
        body in "(\n|\n  |- |1\\. |\\[x\\] |Why:|Verify:|\\*\\*|`|é|a/|\\(new\\)|—| |> |\\]\\(|\\[){0,16}",
    ) {
        let text = format!("---\n{front}\n---\n# Plan: A\n## Files\n{body}\n## Steps\n{body}\n## AC\n{body}");
        prop_assert_eq!(&show(&text)["title"], "A");
    }
}

#[test]
fn a_value_of_endless_nesting_is_refused_for_its_size() {
    let mut plan = workspace(&[plan_file("deep", &format!("a:\n  {}", "- ".repeat(50_000)), "")]);
    assert_eq!(column(&call(&mut plan, "validate", json!({}))["issues"], "type"), "limit-exceeded");
}
