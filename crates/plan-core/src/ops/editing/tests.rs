use serde_json::{Value, json};

use crate::Workspace;
use crate::testing::*;
use crate::text::{ColumnUnit, TextPosition, position};

const FILE: &str = "plan/WORK-009-a.md";

fn plan() -> Workspace {
    workspace(&[
        item("SPEC-001", "status='accepted'", "- **R1:** It rings"),
        item("WORK-001", "status='done' tags='bell, web' source='SPEC-001'", ""),
        item("WORK-002", "status='ready' source='SPEC-001'", &needs(&["WORK-001"])),
        item("v1", "", ""),
    ])
}

/// Puts `text` at `path` without its `|`, and runs the operation at the place where that stood.
fn at_bar(plan: &mut Workspace, operation: &str, path: &str, text: &str) -> Value {
    let before = text.split('|').next().unwrap();
    let line = before.rsplit('\n').next().unwrap();
    plan.set_file(path, text.replacen('|', "", 1)).unwrap();
    let input = json!({
        "path": path,
        "line": before.matches('\n').count() + 1,
        "column": line.encode_utf16().count() + 1,
        "columnUnit": "utf-16",
    });
    call(plan, operation, input)
}

fn work(attributes: &str, body: &str) -> String {
    item("WORK-009", attributes, body).1.replace('\n', "\r\n")
}

fn offset(text: &str, at: &Value) -> usize {
    let [line, column] = ["line", "column"].map(|key| at[key].as_u64().unwrap() as usize);
    position::offset(text, TextPosition { line, column }, ColumnUnit::Utf16).unwrap()
}

fn text_in<'t>(text: &'t str, range: &Value) -> &'t str {
    &text[offset(text, &range["start"])..offset(text, &range["end"])]
}

fn apply(text: &str, edits: &Value) -> String {
    let mut result = text.to_owned();
    for edit in edits.as_array().unwrap().iter().rev() {
        let span = offset(text, &edit["range"]["start"])..offset(text, &edit["range"]["end"]);
        result.replace_range(span, edit["text"].as_str().unwrap());
    }
    result
}

#[test]
fn locate_gives_the_entity_the_criterion_and_the_target() {
    let text = work("", "- [x] One\n- [ ] 😀 Two, after\n  😀 {% ref \"WORK|-002\" /%}");
    let mut plan = plan();
    let found = at_bar(&mut plan, "locate", FILE, &text);
    let text = text.replace('|', "");
    assert_eq!(text_in(&text, &found["entity"]["nameRange"]), "WORK-009");
    assert_eq!(
        (&found["criterion"]["number"], &found["criterion"]["checked"]),
        (&json!(2), &json!(false))
    );
    let reference = &found["reference"];
    assert_eq!(text_in(&text, &reference["range"]), "{% ref \"WORK-002\" /%}");
    assert_eq!(text_in(&text, &reference["nameRange"]), "WORK-002");
    assert_eq!(reference["target"]["path"], "plan/WORK-002-a.md");
    assert!(found["statuses"].as_array().unwrap().contains(&json!("done")));

    let broken = at_bar(&mut plan, "locate", FILE, &work("source='SPEC-4|04'", ""));
    assert_eq!(
        (&broken["reference"]["id"], broken["reference"].get("target")),
        (&json!("SPEC-404"), None)
    );
    let own = at_bar(&mut plan, "locate", FILE, &work("", "").replacen("WORK", "WO|RK", 1));
    assert_eq!(own.get("reference"), None);
}

#[test]
fn locate_finds_an_id_in_code_and_takes_no_plain_word_for_one() {
    let mut plan = plan();
    login_spec().into_iter().for_each(|(path, text)| plan.set_file(&path, text).unwrap());
    plan.set_file("plan.toml", "[[sources]]\nformat = 'kiro'\ndir = '.kiro/specs'").unwrap();
    let mut id = |text| at_bar(&mut plan, "locate", "src/a.rs", text)["reference"]["id"].clone();
    assert_eq!(id("// 😀 See WORK-00|2."), "WORK-002");
    assert_eq!(id("// |SPEC-001#R1: rings"), "SPEC-001#R1");
    assert_eq!(id("git switch fix/WORK-001|-bell"), "WORK-001");
    assert_eq!(id("// log|in/2"), "login/2");
    for text in ["log|in()", "XWORK-0|02", "WORK-0|021", "|", "é|é"] {
        assert_eq!(id(text), Value::Null, "{text}");
    }
}

#[test]
fn a_position_that_is_not_in_the_file_is_refused() {
    let refusal = |path, line| {
        let input = json!({ "path": path, "line": line, "column": 1 });
        try_call(&mut plan(), "locate", input).unwrap_err().message
    };
    assert_eq!(refusal("plan/v1-a.md", 0), "lines and columns count from 1");
    assert_eq!(refusal("plan/v1-a.md", 99), "plan/v1-a.md has no line 99");
    assert_eq!(refusal("plan/b.md", 1), "there is no file `plan/b.md` in the project");
}

#[test]
fn a_list_of_tasks_has_only_the_references_that_are_written() {
    let mut plan = workspace(&login_spec());
    let (path, text) = &login_spec()[1];
    let outline = call(&mut plan, "outline", json!({ "path": path }));
    assert_eq!(column(&outline["entities"], "id"), "login/1 login/2");
    let [reference] = &outline["references"].as_array().unwrap()[..] else { panic!("{outline}") };
    assert_eq!(text_in(text, &reference["nameRange"]), "1.1");
    let found = at_bar(&mut plan, "locate", path, &text.replace("Check", "Ch|eck"));
    assert_eq!(text_in(text, &found["entity"]["nameRange"]), "2");
    assert_eq!(found["statuses"], json!(["in-progress", "done"]));
    let found = at_bar(&mut plan, "locate", &login_spec()[2].0, "# De|sign");
    assert_eq!((&found["entity"]["id"], &found["statuses"]), (&json!("login"), &json!([])));
}

#[test]
fn references_are_found_even_to_an_id_that_is_missing() {
    let mut plan = plan();
    let found = call(&mut plan, "references", json!({ "id": "SPEC-001" }));
    assert_eq!(column(&found["references"], "owner"), "WORK-001 WORK-002");
    assert_eq!(column(&found["declarations"], "path"), "plan/SPEC-001-a.md");
    plan.remove_file("plan/SPEC-001-a.md").unwrap();
    let found = call(&mut plan, "references", json!({ "id": "SPEC-001" }));
    assert_eq!(
        (&found["declarations"], found["references"].as_array().unwrap().len()),
        (&json!([]), 2)
    );
    assert!(try_call(&mut plan, "references", json!({ "id": "SPEC-404" })).is_err());
}

#[test]
fn completions_follow_what_is_being_typed() {
    let texts = |text: &str| column(&at_bar(&mut plan(), "complete", FILE, text)["items"], "text");
    for (text, expected) in [
        ("{% work id=\"WORK-009\" status=\"re|\"", "ready review"),
        ("{% work status=\"re| priority=\"low\" %}", "ready\" review\""),
        ("{% work id='WORK-009'\r\n  pri|", "priority=\""),
        ("{% work title='a \" b' milestone='|' %}", "v1"),
        ("{% work source=\"|\"", "SPEC-001 WORK-001 WORK-002"),
        ("{% work source=[\"WORK-001\", \"S|\"]", "SPEC-001"),
        ("{% work covers=\"SPEC-001#R9, |\"", "SPEC-001#R1"),
        ("{% work tags=\"web, b|\"", "bell"),
        (&work("", "😀 {% ref \"wo|\" /%}"), "WORK-002 WORK-001"),
        (&work("", "{% ref \"about spec|\" /%}"), "SPEC-001"),
        (&work("", "{% ref \"SP| and \"so\" on"), "SPEC-001\" /%}"),
        (&work("", "{% ref \"SP|}"), "SPEC-001\" /%"),
        (&work("", "See SP|"), "{% ref \"SPEC-001\" /%}"),
        (&work("", "See `SP|`"), "SPEC-001"),
        (&work("", "## Blocked by\n- work-001|"), "{% ref \"WORK-001\" /%}"),
        (&work("", "## Blocked by\n- {% ref \"|\" /%}"), "WORK-002 SPEC-001 WORK-001"),
        (&work("", "Some wo|"), ""),
        (&work("", "- |"), ""),
        (&work("", "```\n{% ref \"|\n```"), ""),
        (&work("", "{% ref \"WORK-001\" |"), ""),
        ("# Notes on WORK-|", ""),
    ] {
        assert_eq!(texts(text), expected, "{text}");
    }
    assert_eq!(at_bar(&mut plan(), "complete", "README.md", "{% ref \"|")["total"], 0);
    let text = work("status='re|ady'", "");
    let range = &at_bar(&mut plan(), "complete", FILE, &text)["range"];
    assert_eq!(text_in(&text.replace('|', ""), range), "ready");
}

#[test]
fn other_formats_get_their_own_fields_and_names() {
    let task = |front: &str| format!("---\nid: task-2\ntitle: Two\n{front}\n---\n");
    let mut plan = workspace(&[
        (
            "backlog/config.yml".into(),
            "statuses: [To Do, Doing, 'Blocked: by others', Done]\n".into(),
        ),
        ("backlog/tasks/task-1 - One.md".into(), "---\nid: task-1\ntitle: One\n---\n".into()),
    ]);
    let mut texts = |front: &str| {
        let found = at_bar(&mut plan, "complete", "backlog/tasks/task-2 - Two.md", &task(front));
        column(&found["items"], "text")
    };
    assert_eq!(texts("status: Do|"), "Doing Done");
    assert_eq!(texts("dependencies:\n  - |"), "task-1");
    assert_eq!(texts("dependencies: ['t|']"), "task-1");
    assert_eq!(texts("dependencies: |"), "[task-1]");
    assert_eq!(texts("status: Bl|"), "\"Blocked: by others\"");
    assert_eq!(texts("lab|"), "labels: [");
    let text = task("status: To| Do # Soon");
    let found = at_bar(&mut plan, "complete", "backlog/tasks/task-2 - Two.md", &text);
    assert_eq!(text_in(&text.replace('|', ""), &found["range"]), "To Do");

    let (path, text) = &login_spec()[1];
    for (line, expected) in [
        ("_Requirements: 1.|_", "1.1 1.2"),
        ("_Requirements: 1.1, past|_", "1.2"),
        ("_Depends: |_", "1"),
        ("It depends on the |", ""),
    ] {
        let found =
            at_bar(&mut workspace(&login_spec()), "complete", path, &format!("{text}  - {line}"));
        assert_eq!(column(&found["items"], "label"), expected, "{line}");
    }
    let mut plan = workspace(&login_spec());
    plan.set_file(path, text.replace("1.1", "1.3")).unwrap();
    let issues = call(&mut plan, "validate", json!({ "path": path }));
    assert_eq!(column(&issues["issues"][0]["fixes"], "title"), "Change to 1.1 Change to 1.2");
}

#[test]
fn text_edits_give_the_files_that_the_operation_would() {
    let mut plan = plan();
    plan.set_file(FILE, format!("\u{FEFF}{}", work("", "- [ ] 😀 {% ref \"WORK-001\" /%}")))
        .unwrap();
    for (op, input) in [
        ("update", json!({ "id": "WORK-009", "checkAt": 1, "status": "done", "resolve": "😀" })),
        ("renumber", json!({ "old": "WORK-001", "new": "WORK-077" })),
        ("create", json!({ "type": "bug", "title": "It hums" })),
        ("delete", json!({ "id": "WORK-001", "unlink": true })),
    ] {
        let texts = |plan: &Workspace| -> std::collections::BTreeMap<_, _> {
            plan.documents().map(|file| (file.path().to_owned(), file.text().to_owned())).collect()
        };
        let mut files = texts(&plan);
        let asked = json!({ "op": op, "input": input, "columnUnit": "utf-16" });
        let found = call(&mut plan, "text_edits", asked);
        assert_eq!((&found["output"]["dryRun"], &texts(&plan)), (&json!(true), &files));
        for file in found["files"].as_array().unwrap() {
            let old = files.remove(file["path"].as_str().unwrap());
            assert_eq!(old.is_none(), file["action"] == "create");
            if file["action"] != "delete" {
                let path = file.get("newPath").unwrap_or(&file["path"]).as_str().unwrap();
                files.insert(path.to_owned(), apply(&old.unwrap_or_default(), &file["edits"]));
            }
        }
        let mut written = plan.clone();
        call(&mut written, op, input);
        assert_eq!(files, texts(&written), "{op}");
    }
    let tick = json!({ "op": "update", "input": { "id": "WORK-009", "checkAt": 1 } });
    assert_eq!(call(&mut plan, "text_edits", tick)["files"][0]["edits"][0]["text"], "x");
    let error =
        try_call(&mut plan, "text_edits", json!({ "op": "show", "input": {} })).unwrap_err();
    assert_eq!(error.message, "`show` changes nothing, so it has no edits");
}

#[test]
fn each_quick_fix_mends_its_issue() {
    let body = "😀 {% ref \"WORK-020\" /%}\n\n## Blocked by\n- `WORK-002`";
    let text = work("status='raedy' priority='HIGH' milestone='v2'", body);
    let issues = |text: &str| {
        let mut plan = plan();
        plan.set_file(FILE, text).unwrap();
        let input = json!({ "path": FILE, "columnUnit": "utf-16" });
        call(&mut plan, "validate", input)["issues"].as_array().unwrap().clone()
    };
    let mut titles = Vec::new();
    for issue in issues(&text).iter().filter(|issue| issue.get("fixes").is_some()) {
        let fix = &issue["fixes"][0];
        let left = issues(&apply(&text, &fix["edits"]));
        assert!(left.iter().all(|other| other["type"] != issue["type"]), "{issue}");
        titles.push(fix["title"].as_str().unwrap().to_owned());
    }
    let expected = [
        "Change to ready",
        "Change to WORK-002",
        "Change to v1",
        "Change to {% ref \"WORK-002\" /%}",
        "Repair value-spelling",
    ];
    assert_eq!(titles, expected);
    assert!(try_call(&mut plan(), "validate", json!({ "path": "plan/typo.md" })).is_err());
}
