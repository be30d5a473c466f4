//! Claims, finishes and ids while git moves things about, has only part of them, or is set up oddly.

mod environment;
mod finishes;
mod incomplete;
mod moves;
mod namesakes;
mod nested;
mod separate;
mod twins;

use plan_tests::{Sandbox, Tree, column, work};
use serde_json::{Value, json};

const ID: &str = "WORK-001";
const PATH: &str = "plan/work/WORK-001-export.md";
const DONE: &[&str] = &["update", ID, "--status", "done"];

fn item(id: &str, title: &str, status: &str) -> String {
    format!("{{% work id=\"{id}\" status=\"{status}\" %}}\n\n# {title}\n\n{{% /work %}}\n")
}

/// An item that `validate` finds fault with.
fn broken(id: &str) -> String {
    work(id, "source=\"SPEC-404\"", "")
}

/// One ready item.
fn project() -> Sandbox {
    Sandbox::new(&[(PATH, item(ID, "Export", "ready"))])
}

/// Runs git commands, each given as its words.
#[track_caller]
fn git(tree: &Tree, commands: &[&str]) {
    for command in commands {
        tree.git(&Vec::from_iter(command.split(' ')));
    }
}

/// A folder within a tree, to run commands in.
fn inside<'a>(tree: &Tree<'a>, folder: &str) -> Tree<'a> {
    let mut inner = tree.beside("");
    inner.root = tree.root.join(folder);
    inner
}

fn offered(tree: &Tree) -> Vec<String> {
    column(&tree.run(&["next", "--count", "9"]).json()["items"], "id")
}

/// The title and the holder of each claimed item.
fn claims(tree: &Tree) -> Value {
    let status = tree.json(&["status"]);
    let items = status["claims"].as_array().unwrap().iter();
    items.map(|item| json!([item["title"], item["holder"]])).collect()
}

/// The branch of each item that is finished but not merged here, and whether it is committed.
fn finished(tree: &Tree) -> Value {
    let status = tree.json(&["status"]);
    let items = status["finished"].as_array().unwrap().iter();
    items.map(|item| json!([item["branch"], item["committed"]])).collect()
}

fn next_id(tree: &Tree) -> Value {
    tree.json(&["next-id", "work"])["nextId"].clone()
}

/// Commits an item and then its removal, without `plan`, so that only the history has its id.
fn use_id_up(tree: &Tree, path: &str, id: &str) {
    tree.write(path, &item(id, "Gone", "draft"));
    tree.commit();
    tree.git(&["rm", path]);
    tree.commit();
}
