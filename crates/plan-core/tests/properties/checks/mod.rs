//! What must hold for any bytes. The property tests and the fuzz targets in `fuzz/` both call these.
//!
//! An input is one or more parts, with a line of `@@@@` between them.

mod adr;
mod backlog;
pub(crate) mod content;
mod dialects;
mod edit;
mod merge;
mod openspec;
mod read;
mod render;
mod request;
mod research;
mod task_list;

use plan_core::{Error, ErrorCode, Workspace};
use serde_json::{Value, json};

pub(crate) type Check = fn(&[u8]);

/// Each check, by the name of its fuzz target and of its folder of seeds.
pub(crate) const ALL: &[(&str, Check)] = &[
    ("adr", adr::check),
    ("read", read::check),
    ("edit", edit::check),
    ("merge", merge::check),
    ("render", render::check),
    ("request", request::check),
    ("research", research::check),
    ("backlog", backlog::check),
    ("openspec", openspec::check),
    ("dialects", dialects::check),
    ("spec_kit", task_list::spec_kit),
    ("kiro", task_list::kiro),
];

pub(crate) const SEPARATOR: &str = "\n@@@@\n";

pub(crate) fn run(name: &str, input: &[u8]) {
    ALL.iter().find(|(other, _)| *other == name).expect("a known check").1(input);
}

/// The first part, and the rest.
fn split(input: &[u8]) -> (&[u8], &[u8]) {
    let at = input.windows(SEPARATOR.len()).position(|window| window == SEPARATOR.as_bytes());
    at.map_or((input, &[]), |at| (&input[..at], &input[at + SEPARATOR.len()..]))
}

/// A plan that has `file` at `path`, and a few sound entities for it to refer to.
fn plan_with(path: &str, file: &[u8]) -> Workspace {
    const BLOCKS: &str = "## Blocks\n- {% ref \"WORK-001\" /%}";
    let neighbours = [
        ("plan/SPEC-001.md", "{% spec id=\"SPEC-001\" %}\n{% /spec %}".to_owned()),
        ("plan/WORK-002.md", "{% work id=\"WORK-002\" %}\n{% /work %}".to_owned()),
        ("plan/WORK-003.md", format!("{{% work id=\"WORK-003\" %}}\n{BLOCKS}\n{{% /work %}}")),
    ];
    thread_local!(static BASE: std::cell::OnceCell<Workspace> = const { std::cell::OnceCell::new() });
    let mut plan =
        BASE.with(|base| base.get_or_init(|| Workspace::from_files(neighbours).unwrap()).clone());
    plan.set_today("2026-03-02").unwrap();
    plan.set_file(path, file).unwrap();
    plan
}

/// Where a file of this kind is read: Markdoc anywhere, the other formats in their own folders.
fn path_for(file: &[u8]) -> &'static str {
    let has = |word: &[u8]| file.windows(word.len()).any(|window| window == word);
    if has(b"# Plan:") { "docs/plans/idle-logins.md" } else { "plan/WORK-001-a.md" }
}

/// A refusal is an answer, but a fault of our own is not.
fn call(plan: &mut Workspace, operation: &str, input: &Value) -> Result<Value, Error> {
    match plan.call(operation, &input.to_string()) {
        Ok(output) => Ok(serde_json::from_str(&output).expect("the output is JSON")),
        Err(error) if error.code == ErrorCode::Internal => panic!("{operation} {input}: {error}"),
        Err(error) => Err(error),
    }
}

/// The entity in the file at `path`, as `show` gives it.
fn entity_at(plan: &mut Workspace, path: &str) -> Option<Value> {
    let list = call(plan, "list", &json!({})).unwrap();
    let found = list["items"].as_array()?.iter().find(|item| item["path"] == path)?;
    call(plan, "show", &json!({ "id": found["id"] })).ok()
}
