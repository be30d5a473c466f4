//! Runs the cases in `tests/conformance` through a surface. The README there gives the format.

mod case;
mod driver;
mod folder;
mod pattern;

use std::collections::BTreeMap;
use std::io::Write;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use serde_json::Value;

pub use case::{Call, Case, cases, left_out};
pub use driver::through_driver;
pub use folder::{files_under, write_project};
pub use pattern::check as check_pattern;

/// The date on which every case runs.
pub const TODAY: &str = "2026-01-31";

/// [`TODAY`] as a value for `SOURCE_DATE_EPOCH`.
pub const EPOCH: &str = "1769860800";

/// With this variable set to 1, the cases that need git are named and not run. Wine has no git.
const WITHOUT_GIT: &str = "PLAN_CONFORMANCE_WITHOUT_GIT";

/// Each file's text by its path from the project root.
pub type Files = BTreeMap<String, String>;

/// What a surface answered: an operation's output, or an error's JSON.
pub type Reply = Result<Value, Value>;

/// The reply that a Rust call by name amounts to.
pub fn reply(result: plan_core::Result<String>) -> Result<Reply> {
    Ok(match result {
        Ok(json) => Ok(serde_json::from_str(&json)?),
        Err(error) => Err(serde_json::to_value(error)?),
    })
}

/// The folder to open, from the root of a case's project. Another tool's project has no plan folder.
pub fn folder_to_open(root: &Path) -> &'static str {
    if root.join("plan").is_dir() { "plan" } else { "." }
}

/// Runs the cases on folders. `open` gets the root of each case's project, and returns what makes a
/// call there. That fails only if the surface itself breaks.
pub fn on_disk<S>(surface: &str, open: impl Fn(&Path) -> Result<S>) -> Result<()>
where
    S: FnMut(&Call) -> Result<Reply>,
{
    run(surface, "on disk", cases()?, |case| {
        let mut files = case.files()?;
        let project = write_project(&files, case.git)?;
        let mut surface = open(&crate::real_path(project.path())?)?;
        each_call(case, &mut files, |call, _| {
            let reply = surface(call)?;
            let mut after = files_under(project.path())?;
            // Hidden files are the store's own state, unless the case is about one.
            after.retain(|path, _| {
                !path.starts_with('.') && !path.contains("/.") || case.names(path)
            });
            Ok((reply, after))
        })
    })
}

/// Runs the cases that need no folder on files in memory. `open` is as for [`on_disk`].
pub fn in_memory<S>(surface: &str, open: impl Fn(&Files) -> Result<S>) -> Result<()>
where
    S: FnMut(&Call) -> Result<Reply>,
{
    let cases = cases()?.into_iter().filter(|case| !case.needs_disk()).collect();
    run(surface, "in memory", cases, |case| {
        let mut files = case.files()?;
        let mut surface = open(&files)?;
        each_call(case, &mut files, |call, before| {
            let reply = surface(call)?;
            let mut after = before.clone();
            let changed = reply.as_ref().ok().and_then(|output| output["changedFiles"].as_object());
            // A dry run lists what it would change.
            let changed = changed.filter(|_| call.input.get("dryRun") != Some(&Value::Bool(true)));
            for (path, text) in changed.into_iter().flatten() {
                match text.as_str() {
                    Some(text) => after.insert(path.clone(), text.to_owned()),
                    None => after.remove(path),
                };
            }
            Ok((reply, after))
        })
    })
}

fn run(
    surface: &str,
    storage: &str,
    mut cases: Vec<Case>,
    check: impl Fn(&Case) -> Result<()>,
) -> Result<()> {
    let left_out = left_out()?.remove(surface).unwrap_or_default();
    let all = cases.len();
    let is_left_out = |call: &Call| {
        let uses = |field: &String| left_out.contains_key(&format!("{}.{field}", call.op));
        left_out.contains_key(&call.op) || call.input.keys().any(uses)
    };
    cases.retain(|case| !case.calls.iter().any(is_left_out));
    if std::env::var_os(WITHOUT_GIT).is_some_and(|value| value == "1") {
        for case in cases.extract_if(.., |case| case.git) {
            report(&format!("left out through {surface}, since it needs git: {}", case.name))?;
        }
    }
    ensure!(!cases.is_empty(), "no case runs through {surface}");
    let failures: Vec<String> = (cases.iter())
        .filter_map(|case| check(case).err().map(|error| format!("{}: {error:#}", case.name)))
        .collect();
    ensure!(failures.is_empty(), "through {surface}, {storage}:\n\n{}", failures.join("\n\n"));
    let (passed, skipped) = (cases.len(), all - cases.len());
    report(&format!(
        "conformance through {surface}, {storage}: {passed} cases pass, {skipped} left out"
    ))
}

/// Unlike `println!`, this shows for a test that passes too.
fn report(line: &str) -> Result<()> {
    Ok(writeln!(std::io::stdout(), "{line}")?)
}

/// `perform` makes a call, given the files before it, and returns the reply and the files after it.
fn each_call(
    case: &Case,
    files: &mut Files,
    mut perform: impl FnMut(&Call, &Files) -> Result<(Reply, Files)>,
) -> Result<()> {
    for (index, call) in case.calls.iter().enumerate() {
        let checked = perform(call, files).and_then(|(reply, after)| {
            match (&call.error, &reply) {
                (None, Ok(output)) => pattern::check(&call.output, output, "output")?,
                (Some(expected), Err(error)) => pattern::check(expected, error, "error")?,
                (None, Err(error)) => bail!("it failed with {error}"),
                (Some(_), Ok(output)) => bail!("it should fail, but gave {output}"),
            }
            pattern::check_files(&call.changes, files, &after)?;
            *files = after;
            Ok(())
        });
        checked.with_context(|| format!("call {} ({})", index + 1, call.op))?;
    }
    Ok(())
}
