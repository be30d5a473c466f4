//! The disk and git, for a project with its own vocabulary or with another tool's files.

mod claims;
mod declared;
mod finding;
mod ids;
mod init;
mod lists;
mod mixed;
mod versions;

use plan_tests::{Sandbox, Tree, column};

const CONFIG: &str = r#"project_name: "Shop"
statuses: ["Idea", "Queued", "Doing", "Shipped"]
default_status: "Queued"
task_prefix: "shop"
"#;
const CART: &str = "backlog/tasks/shop-1 - Cart.md";

fn task(number: u32, title: &str, status: &str) -> String {
    format!(
        "---\nid: SHOP-{number}\ntitle: {title}\nstatus: {status}\nassignee: []\n\
         created_date: '2026-01-05'\nlabels: []\ndependencies: []\n---\n\n\
         ## Acceptance Criteria\n<!-- AC:BEGIN -->\n- [ ] #1 first\n- [ ] #2 second\n<!-- AC:END -->\n"
    )
}

/// A Backlog.md project whose folder is `dir`, with two ready tasks and no settings yet.
fn tasks_in(dir: &str) -> Sandbox {
    Sandbox::new(&[
        (&format!("{dir}/tasks/shop-1 - Cart.md"), task(1, "Cart", "Queued")),
        (&format!("{dir}/tasks/shop-2 - Search.md"), task(2, "Search", "Queued")),
    ])
}

fn backlog() -> Sandbox {
    let project = tasks_in("backlog");
    project.write("backlog/config.yml", CONFIG);
    project
}

/// A folder within a tree, to run commands in.
fn inside<'a>(tree: &Tree<'a>, folder: &str) -> Tree<'a> {
    let mut inner = tree.beside("");
    inner.root = tree.root.join(folder);
    std::fs::create_dir_all(&inner.root).unwrap();
    inner
}

fn listed(tree: &Tree, flags: &[&str]) -> Vec<String> {
    column(&tree.json(&[&["list"], flags].concat())["items"], "id")
}

fn offered(tree: &Tree) -> Vec<String> {
    column(&tree.run(&["next", "--count", "9"]).json()["items"], "id")
}

/// The id, status and branch of each item that is finished but not merged here.
fn finished(tree: &Tree) -> Vec<String> {
    let status = tree.json(&["status"]);
    let [ids, statuses, branches] =
        ["id", "status", "branch"].map(|key| column(&status["finished"], key));
    (0..ids.len()).map(|at| format!("{} {} {}", ids[at], statuses[at], branches[at])).collect()
}

fn create(tree: &Tree, kind: &str) -> String {
    tree.json(&["create", kind, "--title", "New"])["id"].as_str().unwrap().to_owned()
}

/// Commits `theirs` on the branch `side` and `ours` on `main`, which are flags of `update`.
fn diverge(tree: &Tree, id: &str, ours: &[&str], theirs: &[&str]) {
    tree.commit();
    for (switch, flags) in [(&["switch", "-c", "side"][..], theirs), (&["switch", "main"], ours)] {
        tree.git(switch);
        tree.json(&[&["update", id], flags].concat());
        tree.commit();
    }
}
