//! Times `validate` beside OpenSpec's npm release, on copies of one of its projects.

use std::path::Path;
use std::process::Stdio;

use anyhow::{Result, ensure};
use plan_store::Project;

use super::measure::median;
use super::tool::Tool;
use super::{OUR_RUNS, THEIR_RUNS, growth, verdict};
use crate::extras::OPENSPEC;

const TIMES_FASTER: f64 = 30.0;

pub(super) fn run(program: &Path, root: &Path) -> Result<()> {
    let project = Project::open(root)?;
    let folders = [tempfile::tempdir()?, tempfile::tempdir()?];
    let ours = Tool::new(program, &[], folders[0].path())?;
    let theirs = Tool::new(&OPENSPEC.program()?, &[], folders[1].path())?;
    for tool in [&ours, &theirs] {
        growth::write(&project, &tool.root, 1)?;
    }

    let version = OPENSPEC.version();
    let entities = growth::entities(&ours)?;
    let our_time = ours.time(OUR_RUNS, &["validate"])?;
    let their_time = median(THEIR_RUNS, || Ok(()), || validate(&theirs))?;
    let ratio = their_time / our_time;
    println!("\n{entities} specs and changes.\n");
    println!(
        "| Whole process | plan, ms | OpenSpec {version}, ms | Times faster | At least {TIMES_FASTER} |"
    );
    println!("|---|---|---|---|---|");
    let verdict = verdict(ratio >= TIMES_FASTER);
    println!("| `validate` | {our_time:.1} | {their_time:.0} | {ratio:.1} | {verdict} |");
    Ok(())
}

/// OpenSpec prints its findings as errors and may exit with 1, so only its totals show that it has run.
fn validate(openspec: &Tool) -> Result<()> {
    let mut command = openspec.command();
    command.args(["validate", "--all"]).env("OPENSPEC_TELEMETRY", "0").stdin(Stdio::null());
    let output = command.output()?;
    let has_totals = String::from_utf8_lossy(&output.stdout).contains("Totals:");
    ensure!(has_totals, "{command:?} failed: {}", String::from_utf8_lossy(&output.stderr));
    Ok(())
}
