//! The repository's own tasks. Run `cargo xtask --help` for the list.

mod codegen;
mod compare;
mod extras;
mod install;
mod package;
mod promise;
mod setup;
mod shell;
mod surfaces;
mod test;
mod viewer;
mod wasm;

use std::process::ExitCode;

use clap::Parser;

/// The repository's own tasks
#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Task {
    /// Run the checks that need only Rust, git, Node and a C compiler, or the named steps
    #[command(after_help = test::help())]
    Test(test::Args),
    /// Regenerate the TypeScript types, JSON Schemas, operation reference and C header
    Codegen {
        /// Write nothing, and fail if a file is stale
        #[arg(long)]
        check: bool,
    },
    /// Build the npm tarballs, the archives and the VS Code extension under target/dist
    Package(package::Args),
    /// Check that no public surface has lost anything
    Promise {
        /// Record what is new, which then has to stay
        #[arg(long)]
        extend: bool,
    },
    /// Time plangraph beside refrakt, Backlog.md, OpenSpec or its own first release, on copies of a plan
    Compare(Box<compare::Args>),
    /// Assemble the viewer that runs on wasm alone, as static files under target/dist/viewer
    Viewer,
}

fn main() -> ExitCode {
    let result = match Task::parse() {
        Task::Test(args) => test::run(&args),
        Task::Codegen { check } => codegen::run(check),
        Task::Compare(args) => compare::run(&args),
        Task::Promise { extend } => promise::run(extend),
        Task::Package(args) => package::run_all(&args),
        Task::Viewer => viewer::assemble(),
    };
    result
        .inspect_err(|error| eprintln!("error: {error:#}"))
        .map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}
