//! The exit code of each kind of outcome, found by bringing it about in a copy of the stored project.

use anyhow::{Context, Result};
use plan_tests::Sandbox;
use serde_json::Value;

use super::{Lines, wire};
use crate::shell::root;

/// They run in this order, in one folder.
const OUTCOMES: &[&str] = &[
    "nonsense",
    "status",
    "status --dir nowhere",
    "validate",
    "validate --strict",
    "next --tag none",
    "next --count 0",
    "show WORK-404",
    "context WORK-404",
    "history",
    "update WORK-404 --status done",
    "update WORK-002 --status nope",
    "update WORK-002 --check nothing",
    "update WORK-002 --source SPEC-404",
    "update WORK-002 --tags a --if-revision 0",
    "update WORK-001 --blocked-by WORK-002",
    "create work --title A --status nope",
    "create work --title A --id WORK-001",
    "renumber WORK-002 WORK-001",
    "claim WORK-001 --as ada",
    "claim WORK-002 --as ada",
    "claim WORK-002 --as bo",
    "research validate",
    "research validate --task WORK-404",
    // These are not in the help, but a plugin or a program that is installed already runs them.
    "research guard --help",
    "research mailbox --help",
];

pub(super) fn lines() -> Result<Lines> {
    let project = Sandbox::copy_of(&root().join("tests/promise/stored/project"));
    let commands = wire::commands()?;
    let commands =
        commands.iter().filter(|line| !line.contains(['<', '[']) && !line.contains(" -"));
    let misspelled =
        commands.filter_map(|line| Some(format!("{} --no-such-flag", line.strip_prefix("plan ")?)));
    let line = |command: String| {
        let words: Vec<_> = command.split(' ').chain(["--format", "json"]).collect();
        let done = wire::plan().args(words).current_dir(project.root()).output()?;
        let exit = done.status.code().with_context(|| format!("`plan {command}` was killed"))?;
        let error: Value = serde_json::from_slice(&done.stderr).unwrap_or_default();
        let code = error["code"].as_str().map(|code| format!(" {code}")).unwrap_or_default();
        Ok(format!("plan {command}: {exit}{code}"))
    };
    misspelled.chain(OUTCOMES.iter().map(|&command| command.to_owned())).map(line).collect()
}
