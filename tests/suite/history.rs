//! `plan history`, on real commits.

use plan_tests::{Sandbox, column, work};
use serde_json::json;

const OLD: &str = "old/work/WORK-001-a.md";

/// `id kind message` of each event.
fn events(project: &Sandbox, args: &[&str]) -> Vec<String> {
    let events = &project.json(&[&["history"], args].concat())["events"];
    let [ids, kinds, messages] = ["id", "kind", "message"].map(|key| column(events, key));
    (0..ids.len()).map(|at| format!("{} {} {}", ids[at], kinds[at], messages[at])).collect()
}

fn project() -> Sandbox {
    let text = work("WORK-001", r#"status="ready""#, "Prose.\n\n- [ ] a");
    let project =
        Sandbox::new(&[(OLD, text.clone()), ("old/WORK-002-b.md", work("WORK-002", "", ""))]);
    project.git(&["init", "-b", "main"]);
    project.git(&["add", "."]);
    project.git(&[
        "commit",
        "-m",
        "start",
        "--author",
        "Early <e@example.com>",
        "--date",
        "2020-01-01T00:00:00Z",
    ]);
    project.write(OLD, text.replace("Prose", "More prose"));
    project.commit("reword");
    project.git(&["mv", "old", "plan"]);
    project.commit("move");
    project.json(&["update", "WORK-001", "--status", "done", "--check", "a"]);
    project.git(&["rm", "plan/WORK-002-b.md"]);
    project.commit("finish");
    project.json(&["renumber", "WORK-001", "WORK-007"]);
    project.commit("renumber");
    project
}

#[test]
fn an_entity_is_followed_through_a_move_and_a_new_id() {
    let project = project();
    // Settings that change what `git log` prints.
    for (name, value) in [
        ("log.showRoot", "false"),
        ("color.ui", "always"),
        ("diff.renames", "copies"),
        ("log.follow", "true"),
    ] {
        project.git(&["config", name, value]);
    }
    let all = [
        "attributes renumber",
        "attributes finish",
        "renamed move",
        "content reword",
        "created start",
    ];
    assert_eq!(events(&project, &["WORK-007"]), all.map(|event| format!("WORK-007 {event}")));
    assert_eq!(events(&project, &["WORK-002"])[0], "WORK-002 deleted finish");
    let finish = &project.json(&["history", "WORK-007"])["events"][1];
    assert_eq!(
        finish["attributeChanges"],
        json!([{ "field": "status", "from": "ready", "to": "done" }])
    );
    assert_eq!(finish["criteriaChanges"], json!([{ "text": "a", "action": "checked" }]));
    assert_eq!(project.git(&["status", "--porcelain"]), "");
}

#[test]
fn every_filter_filters() {
    let project = project();
    assert_eq!(events(&project, &["--status", "done"]), ["WORK-007 attributes finish"]);
    assert_eq!(
        events(&project, &["--author", "early"]),
        ["WORK-002 created start", "WORK-007 created start"]
    );
    let total =
        |args: &[&str]| project.json(&[&["history"], args].concat())["total"].as_u64().unwrap();
    let totals = [
        &[][..],
        &["--all"],
        &["--since", "2021-01-01"],
        &["--type", "spec, bug"],
        &["--limit", "1"],
    ]
    .map(total);
    assert_eq!(totals, [7, 8, 5, 0, 7]);
    assert!(
        project
            .run(&["history", "--limit", "2"])
            .stdout
            .ends_with("2 of 7 shown; --offset 2 continues\n")
    );
    for wrong in [&["WORK-404"][..], &["--since", "soon"], &["--type", "task"]] {
        project.run(&[&["history"], wrong].concat()).exits(1);
    }
}

#[test]
fn two_items_that_shared_an_id_keep_their_own_pasts() {
    let project = Sandbox::new(&[("app/plan/a.md", work("WORK-001", "", ""))]);
    let history = |id| events(&project, &[id, "--dir", "app/plan"]);
    assert!(
        project
            .run(&["history", "--dir", "app/plan"])
            .exits(1)
            .stderr
            .contains("not in a git repository")
    );
    project.git(&["init", "-b", "main"]);
    assert!(history("WORK-001").is_empty());
    project.commit("first");
    project.write("app/plan/b.md", work("WORK-001", "", "Another."));
    project.commit("second");
    project.write("app/plan/b.md", work("WORK-002", "", "Another."));
    project.commit("part them");
    assert_eq!(history("WORK-001"), ["WORK-001 created first"]);
    assert_eq!(history("WORK-002"), ["WORK-002 attributes part them", "WORK-002 created second"]);
}

/// From `ready`, main makes an item `blocked` and a branch gives it the status `theirs`. Each ticks
/// a criterion too. The merge commit then has `settled`, and both ticks.
fn merged(theirs: &str, settled: &str) -> Sandbox {
    let item = |status: &str, [a, b]: [char; 2]| {
        work("WORK-001", &format!("status=\"{status}\""), &format!("- [{a}] a\n- [{b}] b"))
    };
    let project = Sandbox::new(&[("app/plan/a.md", item("ready", [' ', ' ']))]);
    project.git(&["init", "-b", "main"]);
    project.commit("start");
    project.git(&["switch", "-c", "side"]);
    project.write("app/plan/a.md", item(theirs, [' ', 'x']));
    project.write("app/plan/b.md", work("WORK-002", "", ""));
    project.commit("theirs");
    project.git(&["switch", "main"]);
    project.write("app/plan/a.md", item("blocked", ['x', ' ']));
    project.commit("ours");
    project.program("git").args(["merge", "side"]).output().unwrap();
    project.write("app/plan/a.md", item(settled, ['x', 'x']));
    project.commit("merge");
    project
}

#[test]
fn a_merge_shows_what_it_settled_and_not_what_it_brought_in() {
    for (theirs, settled, lost) in [
        ("review", "done", Some("blocked")),
        ("review", "review", Some("blocked")),
        ("review", "blocked", Some("review")),
        ("ready", "done", Some("blocked")),
        ("ready", "blocked", None),
    ] {
        let history = merged(theirs, settled).json(&["history", "--all", "--dir", "app/plan"]);
        let events = history["events"].as_array().unwrap().iter();
        let own: Vec<_> = events
            .filter(|event| event["message"] == "merge")
            .map(|event| json!([event["attributeChanges"], event["criteriaChanges"]]))
            .collect();
        let expected = |lost| json!([[{ "field": "status", "from": lost, "to": settled }], null]);
        assert_eq!(own, Vec::from_iter(lost.map(expected)), "{theirs} settled as {settled}");
    }
}

#[test]
fn a_merge_of_a_new_id_with_an_edit_deletes_nothing() {
    let project =
        Sandbox::new(&[("plan/WORK-001-a.md", work("WORK-001", "", &"Prose.\n\n".repeat(20)))]);
    project.git(&["init", "-b", "main"]);
    project.commit("start");
    project.git(&["switch", "-c", "side"]);
    project.json(&["renumber", "WORK-001"]);
    project.commit("renumber");
    project.git(&["switch", "main"]);
    project.json(&["update", "WORK-001", "--note", "Seen."]);
    project.commit("note");
    project.git(&["merge", "side", "--message", "merge"]);
    let events = events(&project, &["--all"]);
    assert!(events.contains(&"WORK-002 content note".to_owned()), "{events:?}");
    assert!(!events.iter().any(|event| event.contains("deleted")), "{events:?}");
}

#[test]
fn the_operation_takes_types_as_a_list_or_with_commas_and_no_unknown_field() {
    let sandbox = project();
    let project = plan_store::Project::open(sandbox.root()).unwrap();
    let call = |input: serde_json::Value| project.call("history", &input.to_string());
    let all = call(json!({})).unwrap();
    assert_eq!(call(json!({ "type": "bug, work" })).unwrap(), all);
    assert_eq!(call(json!({ "type": ["bug", "work"] })).unwrap(), all);
    assert_ne!(call(json!({ "type": "bug" })).unwrap(), all);
    assert!(call(json!({ "limt": 1 })).unwrap_err().message.contains("unknown field `limt`"));
    assert!(
        call(json!({ "limit": "a" })).unwrap_err().message.starts_with("`limit`: invalid type")
    );
}
