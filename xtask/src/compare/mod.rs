//! `cargo xtask compare`: times `plan` beside other programs that do the same work.

mod backlog;
mod batch;
#[cfg(unix)]
mod clones;
mod first_release;
mod growth;
mod live;
mod long_history;
mod measure;
mod openspec;
mod refrakt;
mod repeated;
mod scale;
mod server;
mod tool;
mod tracing;

use std::path::PathBuf;

use anyhow::Result;

use crate::shell::{sh, target};

const OUR_RUNS: usize = 41;
const THEIR_RUNS: usize = 5;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// A plan folder in refrakt's format, on which to compare with refrakt's npm release
    #[arg(required_unless_present_any = ["backlog", "openspec", "growth", "batch", "clones", "tracing"])]
    dir: Option<PathBuf>,
    /// Also time it on that plan made this many times as large
    #[arg(long, value_delimiter = ',', default_value = "10,100")]
    scale: Vec<usize>,
    /// On that plan, compare with this `plan` program of the first release instead of refrakt
    #[arg(long, value_name = "PROGRAM", requires = "dir")]
    first_release: Option<PathBuf>,
    /// On that plan, time the language server, a warm write and an idle watcher instead of refrakt
    #[arg(long, requires = "dir", conflicts_with = "first_release")]
    live: bool,
    /// On that plan, time the Node and wasm packages beside refrakt's scanner instead
    #[arg(long, requires = "dir", conflicts_with_all = ["first_release", "live"])]
    embedded: bool,
    /// A Backlog.md project, on which to compare with Backlog.md's npm release
    #[arg(long, value_name = "ROOT")]
    backlog: Option<PathBuf>,
    /// An OpenSpec project, on which to compare with OpenSpec's npm release, and to time growth
    #[arg(long, value_name = "ROOT")]
    openspec: Option<PathBuf>,
    /// Projects of OpenSpec, Spec Kit, Kiro, ADRs or plans, to validate at ten times their size
    #[arg(long, value_name = "ROOT", num_args = 1..)]
    growth: Vec<PathBuf>,
    /// Time a batch of 100 steps and one of 1,000
    #[arg(long)]
    batch: bool,
    /// Time claims across clones beside a bare fetch and push, with a remote on loopback
    #[arg(long)]
    clones: bool,
    /// Time `drift` and `trace` beside `git log`, on generated histories and in these repositories
    #[arg(long, value_name = "ROOT", num_args = 0..)]
    tracing: Option<Vec<PathBuf>>,
    /// Time this `plan` program [default: one that is built first, as for the packages]
    #[arg(long, value_name = "PROGRAM")]
    plan: Option<PathBuf>,
}

pub(crate) fn run(args: &Args) -> Result<()> {
    let program = match &args.plan {
        Some(program) => program.clone(),
        None => {
            sh("cargo build --locked --profile ship --bin plan")?;
            target().join("ship/plan")
        }
    };
    match (&args.dir, &args.first_release) {
        (Some(dir), Some(released)) => first_release::run(&program, released, dir)?,
        (Some(dir), None) if args.live => live::run(&program, dir)?,
        (Some(dir), None) if args.embedded => refrakt::embedded(dir)?,
        (Some(dir), None) => refrakt::run(&program, dir, &args.scale)?,
        (None, _) => {}
    }
    if let Some(root) = &args.backlog {
        backlog::run(&program, root)?;
    }
    if let Some(root) = &args.openspec {
        openspec::run(&program, root)?;
    }
    if args.batch {
        batch::run(&program)?;
    }
    if args.clones {
        #[cfg(unix)]
        clones::run(&program)?;
        #[cfg(not(unix))]
        anyhow::bail!("the remote on loopback needs Unix");
    }
    let to_grow: Vec<_> = args.openspec.iter().chain(&args.growth).collect();
    if !to_grow.is_empty() {
        growth::run(&program, &to_grow)?;
    }
    if let Some(roots) = &args.tracing {
        tracing::run(&program, roots)?;
    }
    Ok(())
}

/// The last column of a table that has a target.
fn verdict(is_met: bool) -> &'static str {
    if is_met { "met" } else { "**missed**" }
}
