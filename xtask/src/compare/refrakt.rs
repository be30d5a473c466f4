//! Times `plan` beside refrakt's npm release, on copies of any plan.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result};
use plan_core::ops::{Entity, ListInput, ListItem};
use plan_core::{EntityType, Workspace};
use plan_store::Project;

use super::measure::{median, quietly};
use super::tool::{Tool, install};
use super::{OUR_RUNS, THEIR_RUNS, scale};
use crate::package;
use crate::shell::{command, run as run_command};

const REFRAKT: &str = "0.25.1";

pub(super) fn run(program: &Path, dir: &Path, scales: &[usize]) -> Result<()> {
    package::node()?;
    package::web()?;
    let refrakt = install("refrakt", REFRAKT, &["@refrakt-md/cli", "@refrakt-md/plan"])?;
    let plan = Project::open(dir)?.load()?;

    let our_folder = tempfile::tempdir()?;
    // Inside its installation, refrakt finds its plan plugin.
    let their_folder = tempfile::tempdir_in(&refrakt)?;
    let ours = Tool::new(program, &[], our_folder.path())?;
    let theirs =
        Tool::new(&refrakt.join("node_modules/.bin/refrakt"), &["plan"], their_folder.path())?;
    let mut bytes = 0;
    for tool in [&ours, &theirs] {
        bytes = scale::write(&plan, &tool.root, 1)?;
        tool.commit()?;
    }
    let paths: Vec<_> = plan
        .documents()
        .map(|file| ours.root.join("plan").join(scale::name(&plan, file)))
        .collect();
    let floor = median(
        OUR_RUNS,
        || Ok(()),
        || Ok(paths.iter().try_for_each(|path| fs::read(path).map(drop))?),
    )?;
    println!(
        "\n{} files, {:.1} MB; reading them takes {floor:.1} ms.\n",
        paths.len(),
        bytes as f64 / 1e6
    );

    println!(
        "| Whole process | plan, ms | refrakt {REFRAKT}, ms | Times faster |\n|---|---|---|---|"
    );
    let row = |work: &str, ours: f64, theirs: f64| {
        println!("| {work} | {ours:.1} | {theirs:.0} | {:.0} |", theirs / ours)
    };
    for name in ["validate", "status", "next"] {
        row(&format!("`{name}`"), ours.time(OUR_RUNS, &[name])?, theirs.time(THEIR_RUNS, &[name])?);
    }
    let item = item_to_finish(&plan)?;
    let (one, many) = finishing_calls(&plan, &item)?;
    let restore = |tool: &Tool| quietly(command("git checkout -q .").current_dir(&tool.root));
    let finish = |tool: &Tool, runs, calls: &[Vec<String>]| {
        median(
            runs,
            || restore(tool),
            || calls.iter().try_for_each(|args| quietly(tool.command().args(args))),
        )
    };
    let work = format!("Finishing {} ({} calls there, one here)", item.id, many.len());
    row(&work, finish(&ours, OUR_RUNS, &[one])?, finish(&theirs, 1, &many)?);
    restore(&ours)?;
    // Otherwise every later call would ask git on which branch that item is finished.
    let records = ours.root.join(".git/plangraph");
    if records.exists() {
        fs::remove_dir_all(records)?;
    }

    println!();
    run_command(command("node benches/embedded.js").arg(&ours.root).arg(&refrakt))?;
    scale::report(program, &plan, scales)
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
