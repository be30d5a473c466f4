//! The `plan` command: arguments and terminal output. It has no plan logic of its own.

mod cli;
mod command_line;
mod commands;
mod exit;
mod flags;
mod host;
mod output;
mod style;
mod table;
mod team;
mod viewer;

use std::process::ExitCode;

use clap::CommandFactory;

use crate::cli::{Cli, Command, Format};
use crate::host::Host;

/// A command parses every file on all cores and then exits, and the system's allocator is slow at that.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> ExitCode {
    let words: Vec<_> = std::env::args_os().collect();
    let (Cli { options, command }, warnings) = match command_line::parse(&words) {
        Ok(parsed) => parsed,
        Err(error) => return exit::usage(error).into(),
    };
    options.color.apply();
    let Some(command) = command else {
        let _ = Cli::command().print_help();
        return ExitCode::SUCCESS;
    };
    if command.is_short_query() {
        // This thread would only wait for the pool, so it takes the place of one of its threads.
        // A server must not do that, since its main thread is never free to work.
        let _ = rayon::ThreadPoolBuilder::new().use_current_thread().build_global();
    }
    let name = exit::command_name();
    let json = options.format == Format::Json;
    // `validate` and `drift` have their own report on such files, and JSON has them under a key.
    let names_unreadable_files =
        json || matches!(command, Command::Validate(_) | Command::Drift(_));
    let host = Host::new(options);
    let result = command.check_format(host.options.format).and_then(|()| command.run(&host));
    if result.is_ok() {
        warnings.iter().for_each(|warning| output::warning(warning));
    }
    if !names_unreadable_files {
        output::unreadable(&host.unreadable_files());
    }
    ExitCode::from(result.unwrap_or_else(|error| {
        output::error(&error, json);
        exit::code(name.as_deref(), error.code)
    }))
}
