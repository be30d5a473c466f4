//! The `plan` command: arguments and terminal output. It has no plan logic of its own.

mod cli;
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

use clap::{CommandFactory, Parser};

use crate::cli::{Cli, Format};
use crate::host::Host;

fn main() -> ExitCode {
    let Cli { options, command } = match Cli::try_parse() {
        Ok(cli) => cli,
        Err(error) => return exit::usage(error).into(),
    };
    options.color.apply();
    let Some(command) = command else {
        let _ = Cli::command().print_help();
        return ExitCode::SUCCESS;
    };
    let (name, json) = (exit::command_name(), options.format == Format::Json);
    let result =
        command.check_format(options.format).and_then(|()| command.run(&Host::new(options)));
    ExitCode::from(result.unwrap_or_else(|error| {
        output::error(&error, json);
        exit::code(name.as_deref(), error.code)
    }))
}
