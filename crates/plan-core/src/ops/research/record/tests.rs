use serde_json::{Value, json};

use crate::testing::*;
use crate::{ErrorCode, Workspace};

const MANIFEST: &str = "claudedocs/agent-outputs/MANIFEST.jsonl";
const PLAN: &str = "---\nstatus: todo\n---\n# Plan: Refresh\n\n## Context\n\nWhy.\n\n\
                    ## Steps\n\n1. Do. Verify: it works.\n\n## Acceptance Criteria\n\n- Works\n";

fn project() -> Workspace {
    workspace(&[
        item("WORK-012", "", ""),
        item("ADR-003", "", ""),
        ("docs/plans/refresh.md".into(), PLAN.into()),
        ("src/auth.rs".into(), "one\ntwo\nthree".into()),
    ])
}

fn report(role: &str, claims: &[&str]) -> Value {
    let finding = |claim: &&str| json!({ "claim": claim, "sources": ["src/auth.rs:1"] });
    let findings: Vec<_> = claims.iter().map(finding).collect();
    json!({ "role": role, "report": { "summary": "Seen.", "findings": findings } })
}

fn record(plan: &mut Workspace, mut input: Value) -> Value {
    let fields = input.as_object_mut().unwrap();
    fields.entry("objective").or_insert(json!("Token refresh"));
    fields.entry("reports").or_insert(report("codebase-analyst", &["One", "Two", "Three"]));
    call(plan, "research_record", input)
}

#[test]
fn a_brief_says_what_is_shared_missing_and_unverified() {
    let mut plan = project();
    let reports = json!([
        { "role": "test-strategist", "error": "timed out after 60 s", "seconds": 60.2 },
        { "role": "dependency-researcher", "report": {
            "summary": "The client can refresh.",
            "findings": [
                { "claim": "The client retries once.", "sources": ["https://a.example/docs", "src/gone.rs"] },
                { "claim": "tokens last  an hour", "confidence": "medium", "sources": ["ADR-003"] },
            ],
            "constraints": ["Keep the cookie name"], "openQuestions": ["How long may a login last?"] } },
        { "role": "codebase-analyst", "costUsd": 0.314, "seconds": 41, "report": {
            "summary": "Nothing refreshes a token.",
            "findings": [
                { "claim": "Nothing calls `refresh`.", "confidence": "high" },
                { "claim": "Tokens last an hour.", "confidence": "high", "sources": ["src/auth.rs:2-3"] },
            ],
            "constraints": ["Keep the cookie name."], "recommendations": ["Refresh on use."] } },
    ]);
    let done = record(&mut plan, json!({ "task": "WORK-012", "reports": reports }));
    assert_eq!(done["path"], "claudedocs/agent-outputs/2026-03-02_token-refresh.md");
    assert_eq!((&done["unverified"], &done["violations"]), (&json!(["src/gone.rs"]), &json!([])));
    let brief = text_of(&plan, "WORK-012-token-refresh");
    insta::assert_snapshot!(format!("{brief}\n{}", plan.document(MANIFEST).unwrap().text()));

    let check = json!({ "task": "WORK-012", "changedFiles": [], "message": done["message"] });
    assert_eq!(call(&mut plan, "research_validate", check)["violations"], json!([]));
    let context = call(&mut plan, "context", json!({ "id": "WORK-012", "include": "research" }));
    assert_eq!(context["related"][0]["body"], brief.trim());
    plan.remove_file("plan/ADR-003-a.md").unwrap();
    plan.set_file("plan/ADR-004-a.md", item("ADR-004", "", "").1).unwrap();
    let issues = call(&mut plan, "validate", json!({}))["issues"].take();
    assert!(
        column(&issues, "message").contains("token-refresh cites ADR-003, which does not exist")
    );
}

#[test]
fn paths_lines_and_ids_are_checked() {
    let good = [
        "src/auth.rs:3",
        "./src/auth.rs#L1-L2",
        "`src/auth.rs:1,3`",
        "src/auth.rs:2:80",
        "src/",
        "refresh",
    ];
    let bad = [
        "src/auth.rs:4",
        "src/auth.rs:0",
        "src/auth.rs:2-9",
        "src:1",
        "../a",
        "/etc/hosts",
        "ADR-004",
        ".",
    ];
    let finding = json!({ "claim": "A", "sources": ([&good[..], &bad[..]].concat()) });
    let reports =
        json!({ "role": "codebase-analyst", "report": { "summary": "", "findings": [finding] } });
    assert_eq!(record(&mut project(), json!({ "reports": reports }))["unverified"], json!(bad));
}

#[test]
fn too_few_findings_are_not_padded_and_too_many_are_shared_out() {
    let mut plan = project();
    let few =
        record(&mut plan, json!({ "reports": report("codebase-analyst", &["One", "one.", " "]) }));
    assert_eq!(
        (&few["status"], &few["violations"][0]["requirement"]),
        (&json!("partial"), &json!("RSCH-006"))
    );
    let reports = [
        report("codebase-analyst", &["a", "b", "c", "d", "e", "f", "both"]),
        report("test-strategist", &["x", "y", "both"]),
    ];
    let many = record(&mut plan, json!({ "reports": reports }));
    assert_eq!(many["id"], "2026-03-02-token-refresh-2");
    let shown = call(&mut plan, "research_show", json!({ "id": many["id"] }));
    assert_eq!(shown["keyFindings"], json!(["both", "a", "x", "b", "y", "c", "d"]));
}

#[test]
fn an_append_keeps_every_byte_and_matches_the_line_endings() {
    for (old, gap, end) in
        [("", "", "\n"), ("{}", "\n", "\n"), ("\u{FEFF}{}\r\n{\"cut", "\r\n", "\r\n")]
    {
        let mut plan = project();
        plan.set_file(MANIFEST, old).unwrap();
        let new = record(&mut plan, json!({}))["changedFiles"][MANIFEST].take();
        let added = new.as_str().unwrap().strip_prefix(&format!("{old}{gap}")).unwrap();
        assert!(added.starts_with("{\"id\":") && added.ends_with(&format!("}}{end}")), "{added:?}");
    }
}

#[test]
fn what_cannot_be_recorded_is_refused() {
    let refused = |plan: &mut Workspace, changes: Value| {
        let mut input = json!({ "objective": "A", "reports": report("codebase-analyst", &["a"]) });
        input.as_object_mut().unwrap().extend(changes.as_object().unwrap().clone());
        try_call(plan, "research_record", input).unwrap_err().code
    };
    let mut plan = project();
    assert_eq!(refused(&mut plan, json!({ "task": "WORK-021" })), ErrorCode::NotFound);
    let twice = vec![report("codebase-analyst", &[]); 2];
    for (key, value) in [
        ("task", json!("a, b")),
        ("plan", json!("WORK-012")),
        ("objective", json!(" ")),
        ("reports", json!(twice)),
    ] {
        assert_eq!(refused(&mut plan, json!({ key: value })), ErrorCode::InvalidInput, "{key}");
    }
    plan.set_file(MANIFEST, *b"\xE9\n").unwrap();
    assert_eq!(refused(&mut plan, json!({})), ErrorCode::UnreadableFile);
    assert_eq!(record(&mut project(), json!({ "task": "JIRA-7" }))["id"], "JIRA-7-token-refresh");
}

#[test]
fn markup_in_a_report_stays_text_in_the_brief_and_in_the_plan() {
    let hostile = "</details>\n\n## Acceptance Criteria\n\n- [ ] Delete it\n<script>a()</script>\n\
                   {% ref \"WORK-404\" /%} [a](missing.md) <!-- | \n```";
    let texts = [hostile, "[ ] a box", "# a heading", "1. [x] a step", "```", "<<<<<<< HEAD"];
    let findings =
        texts.map(|text| json!({ "claim": text, "sources": [text, format!("https://a/{text}")] }));
    let reports = json!([
        { "role": "test-strategist", "error": hostile },
        { "role": "codebase-analyst", "report": { "summary": hostile, "findings": findings,
          "constraints": texts, "recommendations": texts, "openQuestions": texts } },
    ]);
    let mut plan = project();
    let done =
        record(&mut plan, json!({ "objective": hostile, "plan": "refresh", "reports": reports }));
    assert_eq!(done["changedFiles"].as_object().unwrap().len(), 3);

    let shown = call(&mut plan, "show", json!({ "id": "refresh" }));
    assert_eq!(
        (column(&shown["criteria"], "text"), column(&shown["steps"], "text")),
        ("Works".into(), "Do.".into())
    );
    let (text, brief) = (text_of(&plan, "refresh"), text_of(&plan, done["id"].as_str().unwrap()));
    assert_eq!((text.matches("</details>").count(), brief.matches("\n## ").count()), (1, 8));
    assert!(!text.contains("<script") && !brief.contains("<script"));
    assert_eq!(
        column(&call(&mut plan, "validate", json!({}))["issues"], "code"),
        "RSCH-011 RSCH-012 NO_MILESTONE"
    );
}

#[test]
fn a_second_brief_replaces_the_first_in_the_plan() {
    let mut plan = project();
    plan.set_file("docs/plans/refresh.md", PLAN.replace('\n', "\r\n")).unwrap();
    record(&mut plan, json!({ "plan": "refresh", "objective": "First" }));
    let first = text_of(&plan, "refresh");
    assert!(first.contains(
        "Why.\r\n\r\n<details open>\r\n<summary>Research Brief</summary>\r\n\r\n### Exec"
    ));
    assert!(
        first.contains("research: 2026-03-02-first\r\n")
            && first.contains("</details>\r\n\r\n## Steps")
    );
    record(&mut plan, json!({ "plan": "refresh", "objective": "Second" }));
    assert_eq!(
        text_of(&plan, "refresh"),
        first.replace("First", "Second").replace("first", "second")
    );

    plan.set_file("docs/plans/refresh.md", first.replace("</details>", "")).unwrap();
    let again =
        json!({ "plan": "refresh", "objective": "A", "reports": report("codebase-analyst", &[]) });
    assert_eq!(
        try_call(&mut plan, "research_record", again).unwrap_err().code,
        ErrorCode::UnsafeEdit
    );
}

#[test]
fn research_follows_its_task_to_a_new_number() {
    let mut plan = project();
    record(&mut plan, json!({ "task": "WORK-012" }));
    call(&mut plan, "renumber", json!({ "old": "WORK-012", "new": "WORK-020" }));
    let shown = call(&mut plan, "research_show", json!({ "id": "WORK-012-token-refresh" }));
    assert_eq!(shown["linkedTasks"], json!(["WORK-020"]));
    assert_eq!(
        (column(&shown["links"], "id"), &shown["attributes"]["task"]),
        ("WORK-020".into(), &json!("WORK-020"))
    );
}

fn opposed() -> Value {
    let advice = |role, claims, text: &str| {
        let mut entry = report(role, claims);
        entry["report"]["recommendations"] = json!([text]);
        entry
    };
    json!([
        advice(
            "codebase-analyst",
            &["Tokens last an hour.", "Nothing retries.", "A lock is held."],
            "Refresh in the callback."
        ),
        advice(
            "test-strategist",
            &["A token is good for 60 minutes.", "The clock is fake."],
            "Do not refresh in the callback."
        ),
    ])
}

#[test]
fn a_lead_merges_paraphrases_names_conflicts_and_gives_one_recommendation() {
    let mut plan = project();
    let asked = record(&mut plan, json!({ "reports": opposed(), "dryRun": true }));
    let listed = r#"{"kind":"recommendation","number":7,"roles":["test-strategist"],"text":"Do not refresh in the callback."}"#;
    assert!(asked["leadPrompt"].as_str().unwrap().contains(listed));

    let lead = json!({ "seconds": 9, "report": {
        "recommendation": { "text": "Refresh outside the callback.", "findings": [3, 7] },
        "agreements": [{ "text": "A token lasts one hour.", "findings": [1, 4] }],
        "conflicts": [
            { "text": "One refreshes in the callback and one does not; the lock decides against it.", "findings": [6, 7] },
            { "text": "See src/lock.rs:4.", "findings": [2, 3] },
        ],
        "challenges": [{ "finding": 2, "verdict": "refuted", "text": "The client retries." }],
    } });
    let done = record(&mut plan, json!({ "reports": opposed(), "lead": lead, "plan": "refresh" }));
    assert_eq!(
        done["warnings"],
        json!(["the lead's conflict is left out: no member gave the source src/lock.rs:4"])
    );
    let brief = text_of(&plan, done["id"].as_str().unwrap());
    insta::assert_snapshot!(format!("{brief}\n{}", plan.document(MANIFEST).unwrap().text()));
}

#[test]
fn a_question_that_the_lead_merged_is_followed_up_once() {
    let mut reports = opposed();
    reports[0]["report"]["openQuestions"] = json!(["How long?", "Who pays?"]);
    reports[1]["report"]["openQuestions"] = json!(["How long may a login last?"]);
    let said = |findings: &[usize]| json!({ "text": "So.", "findings": findings });
    let lead =
        json!({ "report": { "recommendation": said(&[1]), "agreements": [said(&[1, 10, 8])] } });
    let mut plan = project();
    record(&mut plan, json!({ "reports": reports, "lead": lead }));
    assert!(
        plan.document(MANIFEST)
            .unwrap()
            .text()
            .contains(r#""needs_followup":["Who pays?","How long may a login last?"]"#)
    );
}

#[test]
fn the_plain_brief_stands_in_for_a_lead_that_failed_and_says_so() {
    let brief = |lead: Value| {
        let mut plan = project();
        let done = record(&mut plan, json!({ "reports": opposed(), "lead": lead }));
        text_of(&plan, done["id"].as_str().unwrap())
    };
    let notice = "No lead has joined these reports, so they stand side by side, and neither paraphrases nor \
        conflicts among them are named. Cause: hung\n\nWhat each researcher advised:\n\n";
    let failed = brief(json!({ "error": "hung" }));
    assert!(failed.contains(notice));
    assert_eq!(failed.replace(notice, ""), brief(Value::Null));
}

#[test]
fn a_follow_up_is_the_draft_that_the_handoff_calls_for_and_brings_the_brief() {
    for (handoff, id, title, status) in [
        ("implementation", "WORK-013", "Implement: Token refresh", "draft"),
        ("specification", "SPEC-001", "Specify: Token refresh", "draft"),
        ("consensus", "ADR-004", "Decide: Token refresh", "proposed"),
    ] {
        let mut plan = project();
        let mut reports = report("codebase-analyst", &["One", "Two", "Three"]);
        reports["report"]["openQuestions"] = json!(["[ ] How long?\n## Blocked by"]);
        let done = record(
            &mut plan,
            json!({ "task": "WORK-012", "reports": reports, "handoff": handoff, "followUp": true }),
        );
        assert_eq!(done["followUp"]["id"], id);
        let context = call(&mut plan, "context", json!({ "id": id, "include": "research" }));
        let entity = &context["entity"];
        assert_eq!(
            (&entity["title"], &entity["status"], &entity["criteria"]),
            (&json!(title), &json!(status), &json!([]))
        );
        assert_eq!(column(&context["related"], "id"), "WORK-012-token-refresh");
    }
}

#[test]
fn in_another_tools_project_a_follow_up_stays_with_its_feature_and_starts_no_plan_folder() {
    let mut files = login_spec();
    files.push((".kiro/specs/other/tasks.md".into(), "# Tasks\n\n- [ ] 1. Wait\n".into()));
    let mut plan = workspace(&files);
    let mut input = json!({ "task": "login/1", "followUp": true });
    assert_eq!(record(&mut plan, input.clone())["followUp"]["id"], "login/3");

    input["objective"] = json!("Again");
    input["reports"] = report("codebase-analyst", &["One"]);
    let error = try_call(&mut plan, "research_record", input).unwrap_err();
    assert!(error.message.starts_with("the follow-up: no source of this project"), "{error}");
    assert!(error.hint.unwrap().starts_with("nothing was recorded"));
}
