//! Times a repeated `plan_next` in an MCP server that stays running, beside its first load.

use std::cell::RefCell;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use plan_core::Workspace;
use plan_store::Project;
use serde_json::json;

use super::live::cold_load;
use super::measure::{median, quietly};
use super::server::Server;
use super::tool::Tool;
use super::{OUR_RUNS, scale, verdict};

const MOST_SHARE_OF_A_LOAD: f64 = 0.25;
const FINISHED_ITEMS: usize = 3;

pub(super) fn report(program: &Path, plan: &Workspace) -> Result<()> {
    let root = tempfile::tempdir()?;
    scale::write(plan, root.path(), 1)?;
    let tool = Tool::new(program, &[], root.path())?;
    tool.commit()?;
    let ready: Vec<_> = plan.tasks().filter(|task| task.is_ready()).map(|task| task.id).collect();
    let to_finish = ready.get(..FINISHED_ITEMS).context("the plan has too little ready work")?;

    let load = cold_load(&tool, to_finish[0])?;
    println!("\n| A repeated `plan_next` | ms | Cold load, ms | Share | Target |");
    println!("|---|---|---|---|---|");
    let row = |state: &str| -> Result<()> {
        let server = RefCell::new(Server::mcp(&tool)?);
        let next = || server.borrow_mut().call("plan_next", json!({}));
        let time = median(OUR_RUNS, || Ok(()), next)?;
        let share = time / load;
        let verdict = verdict(share <= MOST_SHARE_OF_A_LOAD);
        println!(
            "| {state} | {time:.1} | {load:.1} | {share:.2} | {MOST_SHARE_OF_A_LOAD}: {verdict} |"
        );
        Ok(())
    };
    row("With nothing claimed")?;
    finish_on_a_branch(&tool, to_finish)?;
    row(&format!("With {FINISHED_ITEMS} items finished on an unmerged branch"))
}

/// Finishes the items on a branch, and then goes on with the main one, as happens in a team.
fn finish_on_a_branch(tool: &Tool, ids: &[&str]) -> Result<()> {
    tool.git("switch -q --create finished")?;
    for id in ids {
        quietly(tool.command().args(["update", id, "--status", "done"]))?;
        tool.git("commit -qam Finish")?;
    }
    tool.git("switch -q main")?;
    tool.git("commit -q --allow-empty -m Other")?;

    let status = json!(Project::open(&tool.root)?.status(&Default::default())?);
    let finished = status["finished"].as_array().map_or(0, Vec::len);
    ensure!(finished == ids.len(), "`status` sees {finished} items as finished elsewhere");
    Ok(())
}
