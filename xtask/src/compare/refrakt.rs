//! Times `plan` beside refrakt's npm release, on copies of any plan.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use plan_core::ops::{Entity, ListInput, ListItem};
use plan_core::{EntityType, Workspace};
use plan_store::Project;

use super::measure::{median, medians_in_turn, quietly, with_output};
use super::tool::{Tool, install};
use super::{OUR_RUNS, repeated, scale, verdict};
use crate::package;
use crate::shell::{command, run as run_command};

const REFRAKT: &str = "0.25.1";
const TIMES_FASTER: [(&str, f64); 3] = [("validate", 30.0), ("status", 30.0), ("next", 80.0)];
/// These ratios are near their targets, so each side gets enough runs to outlast a busy spell.
const RUNS_IN_TURN: usize = 21;
const MOST_TIMES_GIT_GREP: f64 = 2.0;

pub(super) fn run(program: &Path, dir: &Path, scales: &[usize]) -> Result<()> {
    let refrakt = install_refrakt()?;
    let plan = Project::open(dir)?.load()?;

    let our_folder = tempfile::tempdir()?;
    // Inside its installation, refrakt finds its plan plugin.
    let their_folder = tempfile::tempdir_in(&refrakt)?;
    let ours = Tool::new(program, &[], our_folder.path())?;
    let theirs =
        Tool::new(&refrakt.join("node_modules/.bin/refrakt"), &["plan"], their_folder.path())?;
    for tool in [&ours, &theirs] {
        scale::write(&plan, &tool.root, 1)?;
        tool.commit()?;
    }

    println!("\n| Whole process | plan, ms | refrakt {REFRAKT}, ms | Times faster | Target |");
    println!("|---|---|---|---|---|");
    for (name, least) in TIMES_FASTER {
        let run = |side: usize| with_output([&ours, &theirs][side].command().arg(name));
        let [our_time, their_time] = medians_in_turn(RUNS_IN_TURN, run)?;
        let ratio = their_time / our_time;
        let verdict = verdict(ratio >= least);
        println!(
            "| `{name}` | {our_time:.1} | {their_time:.0} | {ratio:.1} | {least}: {verdict} |"
        );
    }
    finish_an_item(&plan, &ours, &theirs)?;

    beside_git_grep(program, &plan)?;
    repeated::report(program, &plan)?;
    scale::report(program, &plan, scales)
}

/// Times a load in the two npm packages, and in the scanner of refrakt.
pub(super) fn embedded(dir: &Path) -> Result<()> {
    package::native()?;
    package::web()?;
    let root = tempfile::tempdir()?;
    scale::write(&Project::open(dir)?.load()?, root.path(), 1)?;
    run_command(command("node benches/embedded.js").arg(root.path()).arg(install_refrakt()?))
}

fn install_refrakt() -> Result<PathBuf> {
    install("refrakt", REFRAKT, &["@refrakt-md/cli", "@refrakt-md/plan"])
}

fn finish_an_item(plan: &Workspace, ours: &Tool, theirs: &Tool) -> Result<()> {
    let item = item_to_finish(plan)?;
    let (one, many) = finishing_calls(plan, &item)?;
    let finish = |tool: &Tool, runs, calls: &[Vec<String>]| {
        median(
            runs,
            || tool.git("checkout -q ."),
            || calls.iter().try_for_each(|args| quietly(tool.command().args(args))),
        )
    };
    let our_time = finish(ours, OUR_RUNS, &[one])?;
    let their_time = finish(theirs, 1, &many)?;
    let work = format!("Finishing {} ({} calls there, one here)", item.id, many.len());
    println!("| {work} | {our_time:.1} | {their_time:.0} | {:.0} | |", their_time / our_time);
    Ok(())
}

/// A search that finds nothing reads every file and does little else, so no reader can be much faster.
fn beside_git_grep(program: &Path, plan: &Workspace) -> Result<()> {
    let root = tempfile::tempdir()?;
    scale::write(plan, root.path(), 1)?;
    let ours = Tool::new(program, &[], root.path())?;
    ours.commit()?;
    let git = Tool::new(&which::which("git")?, &["grep", "-F", "in-no-file"], root.path())?;
    let search = || {
        let output = git.command().output()?;
        ensure!(output.status.code() == Some(1), "git grep gave {output:?}");
        Ok(())
    };

    println!("\n| Whole process | plan, ms | `git grep`, ms | Times as long | Target |");
    println!("|---|---|---|---|---|");
    for name in ["validate", "status"] {
        let run = |side| if side == 0 { with_output(ours.command().arg(name)) } else { search() };
        let [our_time, git_time] = medians_in_turn(OUR_RUNS, run)?;
        let ratio = our_time / git_time;
        let verdict = verdict(ratio <= MOST_TIMES_GIT_GREP);
        println!(
            "| `{name}` | {our_time:.1} | {git_time:.1} | {ratio:.2} | {MOST_TIMES_GIT_GREP}: {verdict} |"
        );
    }
    Ok(())
}

/// The open work item whose number of open criteria is nearest to 13.
fn item_to_finish(plan: &Workspace) -> Result<Box<Entity>> {
    let mut input = ListInput::default();
    input.filter.types = vec![EntityType::Work];
    input.filter.statuses = vec!["ready".into(), "in-progress".into()];
    input.full = true;
    let items = plan.list(&input)?.items.into_iter().filter_map(|item| match item {
        ListItem::Full(entity) => Some(entity),
        _ => None,
    });
    let best = items.min_by_key(|item| (item.progress.total - item.progress.done).abs_diff(13));
    best.context("the plan has no work that is ready or in progress")
}

/// Our one call, and refrakt's many. It knows only the first line of a criterion.
fn finishing_calls(plan: &Workspace, item: &Entity) -> Result<(Vec<String>, Vec<Vec<String>>)> {
    let text = plan.document(&item.path).context("the item has no file")?.text();
    let first_line = |line: usize| Some(text.lines().nth(line - 1)?.split_once("] ")?.1.trim());
    let open = item.criteria.iter().filter(|criterion| !criterion.checked);
    let mut parts: Vec<_> =
        open.filter_map(|criterion| Some(vec!["--check", first_line(criterion.line)?])).collect();
    parts.push(vec!["--status", "done", "--resolve", "Finished."]);
    let call = |flags: &[&str]| {
        ["update", &item.id].iter().chain(flags).map(|&word| word.to_owned()).collect()
    };
    Ok((call(&parts.concat()), parts.iter().map(|flags| call(flags)).collect()))
}
