//! Claims and ids across clones, with real git and a remote on loopback.

mod claims;
mod ids;
mod outages;
mod setup;

use std::process::{Command, Stdio};

use plan_tests::{GitServer, Run, Sandbox, Tree, column, work};
use serde_json::Value;

const REF: &str = "refs/plangraph/shared";
const FIRST: &str = "WORK-001";
const FIRST_PATH: &str = "plan/work/WORK-001-a.md";

/// A project with this many ready items.
fn project(items: usize) -> Sandbox {
    let project = Sandbox::empty();
    for id in (1..=items).map(|number| format!("WORK-{number:03}")) {
        project.write(&format!("plan/work/{id}-a.md"), work(&id, "status=\"ready\"", "- [ ] One"));
    }
    project
}

/// Makes the project a repository whose `origin` is a server, and shares nothing yet.
fn serve(project: &Sandbox) -> GitServer<'_> {
    let server = GitServer::start(project);
    let main = Tree::init(project);
    main.git(&["remote", "add", "origin", &server.url()]);
    main.git(&["push", "origin", "main"]);
    server
}

/// Sets sharing up as the manual says, and gives the clones of ada and bo.
fn team(project: &Sandbox) -> (GitServer<'_>, Tree<'_>, Tree<'_>) {
    let server = serve(project);
    let main = Tree::of(project);
    main.json(&["init", "--shared", "--agent", "none"]);
    main.commit();
    main.git(&["push", "origin", "main"]);
    let [ada, bo] = ["ada", "bo"].map(|name| server.cloned(name));
    (server, ada, bo)
}

/// Claims the next item, and gives its id.
#[track_caller]
fn take(clone: &Tree, name: &str) -> String {
    column(&clone.json(&["next", "--claim", "--as", name])["items"], "id").remove(0)
}

fn create(clone: &Tree, title: &str) -> Value {
    clone.json(&["create", "work", "--title", title])
}

/// What `next` offers after a `sync`.
#[track_caller]
fn offered(clone: &Tree) -> Vec<String> {
    clone.json(&["sync"]);
    column(&clone.run(&["next", "--count", "9"]).json()["items"], "id")
}

fn warnings(output: &Value) -> String {
    let lines = output["warnings"].as_array().into_iter().flatten();
    lines.map(|line| line.as_str().unwrap()).collect::<Vec<_>>().join("\n")
}

#[track_caller]
fn assert_has(text: &str, part: &str) {
    assert!(text.contains(part), "`{part}` is not in: {text}");
}

fn at_once(commands: impl IntoIterator<Item = Command>) -> Vec<Run> {
    let start =
        |mut command: Command| command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn();
    let children: Vec<_> = commands.into_iter().map(|command| start(command).unwrap()).collect();
    children.into_iter().map(|child| child.wait_with_output().unwrap().into()).collect()
}

/// The file in the shared ref.
fn stored(server: &GitServer) -> Value {
    serde_json::from_str(&server.git(&["show", &format!("{REF}:plangraph.json")])).unwrap()
}

/// Replaces the shared ref with one whose file has this text.
fn store(project: &Sandbox, server: &GitServer, text: &str) {
    let writer = Tree::of(project).beside("writer");
    let _ = std::fs::remove_dir_all(&writer.root);
    writer.write("plangraph.json", text);
    writer.git(&["init"]);
    writer.commit();
    writer.git(&["push", "--force", &server.url(), &format!("HEAD:{REF}")]);
}
