//! Times `plan` beside its own first release, on copies of a plan that both can read.

use std::path::Path;

use anyhow::{Context, Result};
use plan_store::Project;

use super::measure::{medians_in_turn, quietly, with_output};
use super::tool::Tool;
use super::{OUR_RUNS, scale, verdict};

const MOST_TIMES_AS_LONG: f64 = 1.1;

pub(super) fn run(program: &Path, released: &Path, dir: &Path) -> Result<()> {
    let plan = Project::open(dir)?.load()?;
    let folders = [tempfile::tempdir()?, tempfile::tempdir()?];
    let tools =
        [Tool::new(program, &[], folders[0].path())?, Tool::new(released, &[], folders[1].path())?];
    for tool in &tools {
        scale::write(&plan, &tool.root, 1)?;
        tool.commit()?;
    }
    let mut tasks = plan.documents().flat_map(|document| document.tasks());
    let task = tasks.find(|task| task.is_ready()).context("the plan has no work that is ready")?;
    let word = task.title.split(' ').max_by_key(|word| word.len()).unwrap_or_default();

    println!(
        "\n| Whole process | plan, ms | First release, ms | Times as long | At most {MOST_TIMES_AS_LONG} |"
    );
    println!("|---|---|---|---|---|");
    let queries: [&[&str]; 6] = [
        &["validate"],
        &["status"],
        &["next"],
        &["list"],
        &["context", task.id],
        &["search", word],
    ];
    for args in queries {
        let query = |side: usize| with_output(tools[side].command().args(args));
        print_row(args, medians_in_turn(OUR_RUNS, query)?);
    }
    // Each call adds a note, so each one writes.
    let args = ["update", task.id, "--note", "Timed."];
    let edit = |side: usize| quietly(tools[side].command().args(args));
    print_row(&args, medians_in_turn(OUR_RUNS, edit)?);
    Ok(())
}

fn print_row(args: &[&str], [now, released]: [f64; 2]) {
    let ratio = now / released;
    let verdict = verdict(ratio <= MOST_TIMES_AS_LONG);
    println!("| `{}` | {now:.1} | {released:.1} | {ratio:.2} | {verdict} |", args.join(" "));
}
