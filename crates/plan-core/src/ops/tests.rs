//! What the operations make of requirements, attachments and the tasks of one file.

use serde_json::{Value, json};

use crate::graph::NodeKind;
use crate::testing::*;
use crate::{ErrorCode, Workspace};

fn login() -> Workspace {
    workspace(&login_spec())
}

fn on(plan: &mut Workspace, operation: &str, id: &str) -> Value {
    call(plan, operation, json!({ "id": id }))
}

#[test]
fn a_requirement_is_shown_but_neither_listed_nor_changed() {
    let mut plan = login();
    let shown = on(&mut plan, "show", "login/R1.1");
    assert_eq!([&shown["typeName"], &shown["parent"]], ["requirement", "login/R1"]);
    assert_eq!(shown["startLine"], 9);
    assert_eq!(column(&shown["backlinks"], "id"), "login/1 login/R1");
    assert_eq!(on(&mut plan, "show", "login").get("startLine"), None);
    assert_eq!(column(&call(&mut plan, "list", json!({}))["items"], "id"), "login login/1 login/2");
    let input = json!({ "id": "login/R1.1", "note": "So." });
    assert!(try_call(&mut plan, "update", input).unwrap_err().message.contains("is a requirement"));

    let view = plan.graph_view();
    let ids: Vec<_> = view.requirements().map(|requirement| requirement.id()).collect();
    assert_eq!(ids, ["login/R1", "login/R1.1", "login/R1.2"]);
    assert_eq!(view.entity("login/R1").unwrap().node().kind(), NodeKind::Requirement);
}

#[test]
fn a_missing_requirement_is_a_broken_reference_with_its_place() {
    let mut plan = login();
    plan.set_file(".kiro/specs/login/tasks.md", "- [ ] 1. Draw\n  - _Requirements: 1.3_\n")
        .unwrap();
    let issue = call(&mut plan, "validate", json!({}))["issues"][0].clone();
    assert_eq!([&issue["code"], &issue["target"]], ["BROKEN_REFERENCE", "login/R1.3"]);
    assert_eq!([&issue["line"], &issue["column"]], [2, 20]);
    assert!(issue["hint"].as_str().unwrap().contains("login/R1.2"), "{issue}");
    assert_eq!(column(&on(&mut plan, "context", "login/1")["missing"], "id"), "login/R1.3");
}

#[test]
fn a_context_has_what_is_cited_and_its_story_but_not_the_rest() {
    let context = call(&mut login(), "context", json!({ "id": "login/1", "markdown": true }));
    assert_eq!(column(&context["related"], "id"), "login/R1 login/R1.1");
    let markdown = context["markdown"].as_str().unwrap();
    assert!(
        markdown.contains("`.kiro/specs/login/tasks.md:3`") && !markdown.contains("pasting"),
        "{markdown}"
    );
}

#[test]
fn a_story_comes_with_its_criteria_and_a_criterion_with_its_story() {
    let related = |id| column(&on(&mut login(), "context", id)["related"], "id");
    assert_eq!(related("login/R1"), "login/R1.1 login/R1.2");
    assert_eq!(related("login/R1.2"), "login/R1");
}

#[test]
fn excerpts_are_cut_before_the_entity_itself_and_keep_their_paths() {
    let mut plan = login();
    plan.set_file(".kiro/specs/login/design.md", "Long. ".repeat(500)).unwrap();
    let input = json!({ "id": "login", "maxBytes": 1000, "markdown": true });
    let context = call(&mut plan, "context", input);
    let markdown = context["markdown"].as_str().unwrap();
    assert!(markdown.len() <= 1000 && markdown.contains("allow pasting"), "{markdown}");
    assert!(column(&context["omitted"], "id").contains(".kiro/specs/login/design.md"));
    assert!(column(&context["excerpts"], "path").contains(".kiro/specs/login/design.md"));
}

#[test]
fn an_implied_order_holds_a_task_back_from_next_and_from_nothing_else() {
    let mut plan = login();
    let offered =
        |plan: &mut Workspace| column(&call(plan, "next", json!({ "count": 9 }))["items"], "id");
    assert_eq!(offered(&mut plan), "login/1");
    assert_eq!(call(&mut plan, "status", json!({}))["blocked"], json!([]));
    assert_eq!(plan.offer("login/2").unwrap().start_line, Some(5));

    call(&mut plan, "update", json!({ "id": "login/1", "status": "in-progress" }));
    let waiting = call(&mut plan, "next", json!({}))["waiting"].clone();
    assert_eq!([&waiting[0]["id"], &waiting[0]["waitsFor"][0]["id"]], ["login/2", "login/1"]);
    call(&mut plan, "update", json!({ "id": "login/1", "status": "done" }));
    assert_eq!(offered(&mut plan), "login/2");
}

#[test]
fn a_subtask_is_offered_under_its_spec_and_only_the_spec_is_a_parent_in_status() {
    let mut plan = login();
    plan.set_file(".kiro/specs/login/tasks.md", "- [ ] 1. Draw\n  - [ ] 1.1 Sketch\n").unwrap();
    for parent in ["login", "login/1"] {
        let next = call(&mut plan, "next", json!({ "parent": parent }));
        assert_eq!(column(&next["items"], "id"), "login/1.1");
    }
    assert_eq!(column(&call(&mut plan, "status", json!({}))["parents"], "id"), "login");
}

#[test]
fn a_short_id_works_until_it_fits_two() {
    let mut plan = login();
    assert_eq!(on(&mut plan, "show", "2")["id"], "login/2");
    plan.set_file(".kiro/specs/logout/tasks.md", "- [ ] 2. Forget\n").unwrap();
    let error = try_call(&mut plan, "update", json!({ "id": "2", "status": "done" })).unwrap_err();
    assert_eq!(error.code, ErrorCode::AmbiguousId);
    assert_eq!(json!(error)["details"]["candidates"], json!(["login/2", "logout/2"]));
}

#[test]
fn a_search_finds_requirements_and_looks_in_attachments() {
    let mut plan = login();
    let mut search = |input| call(&mut plan, "search", input)["items"].clone();
    assert_eq!(column(&search(json!({ "text": "pasting" })), "id"), "login/R1.2 login");
    assert_eq!(column(&search(json!({ "text": "pasting", "type": "spec" })), "id"), "login");
    assert_eq!(column(&search(json!({ "text": "login" })), "id"), "login");
    assert_eq!(search(json!({ "text": "login/2" }))[0]["id"], "login/2");
    let hit = search(json!({ "text": "argon" }))[0].clone();
    assert_eq!([&hit["id"], &hit["snippetPath"]], ["login", ".kiro/specs/login/design.md"]);
    assert_eq!(hit["line"], 5);
}

#[test]
fn a_graph_has_requirements_when_asked_or_next_to_its_centre() {
    let mut plan = login();
    let mut ids = |input| column(&call(&mut plan, "graph", input)["nodes"], "id");
    assert_eq!(ids(json!({})), "login login/1 login/2");
    assert_eq!(ids(json!({ "open": true, "requirements": true })), "login/1 login/2 login/R1.1");
    assert!(ids(json!({ "requirements": true })).ends_with("login/R1 login/R1.1 login/R1.2"));
    assert_eq!(
        column(&on(&mut plan, "graph", "login/1")["nodes"], "type"),
        "spec work requirement"
    );
}

#[test]
fn a_page_has_a_tasks_own_text_and_a_specs_further_files() {
    let mut plan = login();
    plan.set_file(".kiro/specs/login/notes.md", "## Storage\n\n<script>a</script>\n").unwrap();
    let mut html = |id| {
        let input = json!({ "id": id, "href": "{id}.html" });
        call(&mut plan, "render", input)["html"].as_str().unwrap().to_owned()
    };
    let task = html("login/1");
    assert!(task.contains("<li>1. Draw the form") && !task.contains("Check it"), "{task}");
    assert!(html("login/R1.1").contains("href=\"login%2F1.html\""));
    let spec = html("login");
    for part in [
        "salted with argon",
        "<h3 id=\"pg-storage\">",
        "<h3 id=\"pg-storage-1\">",
        "&lt;script&gt;a",
    ] {
        assert!(spec.contains(part), "{part}");
    }
}
