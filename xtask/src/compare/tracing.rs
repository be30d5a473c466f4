//! `drift` and `trace` beside `git log --name-status -M`, which reads the same history.

use std::io::{Seek, Write};
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use super::measure::{medians_in_turn, quietly, with_output};
use super::tool::Tool;
use super::{long_history, verdict};
use crate::shell::command;

const COMMANDS: [&str; 2] = ["drift --all", "trace"];
const RUNS: usize = 7;

const COMMITS: usize = 3000;
const TIMES_AS_LONG: usize = 4;

/// How many times as long as git each command may take.
const MOST_OF_GIT: f64 = 3.0;

/// How far above its share a longer history may take, and still count as linear.
const SLACK: f64 = 1.25;

pub(super) fn run(program: &Path, roots: &[PathBuf]) -> Result<()> {
    println!(
        "\n| Repository | Command | ms | `git log`, ms | Times as long | At most {MOST_OF_GIT} |"
    );
    println!("|---|---|---|---|---|---|");
    let short = time_generated(program, COMMITS)?;
    let long = time_generated(program, COMMITS * TIMES_AS_LONG)?;
    for root in roots {
        time(program, &root.display().to_string(), root)?;
    }
    println!(
        "\n| Command | With {TIMES_AS_LONG} times the commits and the files | `git log` | Linear |"
    );
    println!("|---|---|---|---|");
    for (name, (short, long)) in COMMANDS.iter().zip(short.iter().zip(&long)) {
        let [ours, gits] = [0, 1].map(|side| long[side] / short[side]);
        let is_linear = ours <= TIMES_AS_LONG as f64 * SLACK;
        println!("| `{name}` | {ours:.1} | {gits:.1} | {} |", verdict(is_linear));
    }
    Ok(())
}

fn time_generated(program: &Path, commits: usize) -> Result<Vec<[f64; 2]>> {
    let root = tempfile::tempdir()?;
    let mut input = tempfile::tempfile()?;
    input.write_all(long_history::commands(commits).as_bytes())?;
    input.rewind()?;
    let git = |words: &str| {
        let mut git = command(&format!("git {words}"));
        git.current_dir(root.path());
        git
    };
    quietly(&mut git("init --quiet --initial-branch main"))?;
    ensure!(git("fast-import --quiet").stdin(input).status()?.success(), "git fast-import failed");
    // This packs it as a clone would be.
    quietly(&mut git("repack -adfq"))?;
    quietly(&mut git("reset --quiet --hard"))?;
    time(program, &format!("{commits} commits"), root.path())
}

/// Prints a row for each command, and gives its time and git's.
fn time(program: &Path, name: &str, root: &Path) -> Result<Vec<[f64; 2]>> {
    let tool = Tool::new(program, &[], root)?;
    let mut times = Vec::new();
    for own in COMMANDS {
        let [ours, gits] = medians_in_turn(RUNS, |side| match side {
            0 => with_output(tool.command().args(own.split(' ')).args(["--format", "json"])),
            _ => quietly(command("git log --name-status -M").current_dir(root)),
        })?;
        let ratio = ours / gits;
        let verdict = verdict(ratio <= MOST_OF_GIT);
        println!("| {name} | `{own}` | {ours:.0} | {gits:.0} | {ratio:.1} | {verdict} |");
        times.push([ours, gits]);
    }
    Ok(times)
}
