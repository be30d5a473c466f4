//! An answer from a plan with an unreadable file says so, and a plan that is gone gives none.

use std::fs;
use std::io::Write;
use std::process::Stdio;

use plan_core::ErrorCode;
use plan_store::{Handle, Project};
use plan_tests::{Run, Sandbox, column, work};
use serde_json::{Value, json};

const BROKEN: &str = "plan/WORK-002-b.md";

fn project() -> Sandbox {
    let project = Sandbox::new(&[
        ("plan/WORK-001-a.md", work("WORK-001", r#"status="ready""#, "")),
        (BROKEN, "{% work id=“WORK-002” %}".to_owned()),
    ]);
    project.git(&["init"]);
    project.commit("start");
    project
}

#[test]
fn every_output_that_comes_from_a_plan_has_the_key() {
    for signature in plan_store::signatures() {
        let has_key = signature.output_schema()["properties"].get("unreadable").is_some();
        assert_eq!(has_key, !["merge", "init"].contains(&signature.name()), "{}", signature.name());
    }
}

#[test]
fn every_command_names_the_file_in_text_and_in_json() {
    let project = project();
    for line in [
        "status",
        "next",
        "list",
        "search WORK",
        "show WORK-001",
        "context WORK-001",
        "graph",
        "history",
        "report",
        "trace",
        "edit WORK-001 --title B --dry-run",
        "delete WORK-001 --dry-run",
        "next-id work",
        "render WORK-001",
        "render WORK-001 --out a.html",
        "build",
        "validate --since HEAD",
        "update WORK-001 --priority low",
        "bulk-update WORK-001 --priority high",
        "create work --title A --dry-run",
        "renumber WORK-001 WORK-009 --dry-run",
        "migrate dependencies",
        "claim --as ada --dry-run",
        "release WORK-001",
        "research list",
        "research validate",
        "research decide Something",
        "draft Something --runner none --dry-run",
    ] {
        let words: Vec<_> = line.split(' ').collect();
        let warning = project.run(&words).stderr;
        assert!(warning.contains("1 file could not be read"), "{line}: {warning}");
        assert!(warning.contains(BROKEN), "{line}: {warning}");
        let run = project.run(&[&words[..], &["--format", "json"]].concat());
        assert_eq!(column(&run.json()["unreadable"], "path"), [BROKEN], "{line}");
    }
    // `drift` lists it among what it has not checked.
    assert!(project.run(&["drift"]).stdout.contains(BROKEN));
    assert_eq!(column(&project.json(&["drift"])["unreadable"], "path"), [BROKEN]);
    for page in ["index.html", "work/work-001.html"] {
        assert!(project.read(&format!(".plan-build/{page}")).contains(BROKEN));
    }
    let missing = project.run(&["show", "WORK-003", "--format", "json"]).exits(2).json();
    assert!(missing["hint"].as_str().unwrap().contains(BROKEN));
}

#[test]
fn mcp_names_the_file_in_markdown_and_in_resources() {
    let tool = |name, arguments| ("tools/call", json!({ "name": name, "arguments": arguments }));
    let resource = |uri| ("resources/read", json!({ "uri": uri }));
    let client = json!({ "name": "test", "version": "1" });
    let hello =
        json!({ "protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": client });
    let requests = [
        ("initialize", hello),
        tool("plan_context", json!({ "id": "WORK-001" })),
        tool("plan_claim", json!({ "as": "ada" })),
        tool("plan_claim", json!({ "as": "ada", "tag": "none" })),
        resource("plan://index"),
        resource("plan://work/WORK-001"),
    ];
    let project = project();
    let mut server =
        project.command(&["mcp"]).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    for (id, (method, params)) in requests.iter().enumerate() {
        let request = json!({ "jsonrpc": "2.0", "id": id, "method": method, "params": params });
        writeln!(server.stdin.as_mut().unwrap(), "{request}").unwrap();
    }
    let replies = Run::from(server.wait_with_output().unwrap()).stdout;
    assert_eq!(replies.lines().count(), requests.len());
    for reply in replies.lines().skip(1) {
        let result = &serde_json::from_str::<Value>(reply).unwrap()["result"];
        assert!(result.to_string().contains(BROKEN), "{reply}");
    }
}

#[test]
fn an_open_project_fails_for_as_long_as_its_folder_is_gone() {
    for (opened, removed) in [("plan", "plan"), ("", "plan"), ("", "docs"), ("notes", "notes")] {
        let item = work("WORK-001", "", "");
        let project = match removed {
            "docs" => Sandbox::new(&[("docs/plans/a.md", "# Plan: A")]),
            folder => Sandbox::new(&[(&format!("{folder}/a.md"), item)]),
        };
        let handle = Handle::open_dir(project.root().join(opened)).unwrap();
        let (here, away) = (project.root().join(removed), project.root().join("away"));
        fs::rename(&here, &away).unwrap();
        for operation in ["validate", "list"] {
            assert_eq!(handle.call(operation, "{}").unwrap_err().code, ErrorCode::NoProject);
        }
        fs::rename(&away, &here).unwrap();
        assert!(handle.call("list", "{}").unwrap().contains(r#""total":1"#));
    }
}

#[test]
fn a_plan_that_was_never_started_is_empty() {
    let sandbox = Sandbox::empty();
    let project = Project::open_or_start(sandbox.root().join("plan")).unwrap();
    assert!(project.call("list", "{}").unwrap().contains(r#""total":0"#));
}
