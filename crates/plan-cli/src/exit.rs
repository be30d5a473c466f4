//! Exit codes. They are refrakt's, which differ from command to command.

use clap::error::{ContextKind, ErrorKind};
use plan_core::{Error, ErrorCode};

use crate::output;

/// The commands for which bad arguments are 1 and not 2.
const BAD_ARGUMENTS_ARE_1: &[&str] =
    &["update", "bulk-update", "history", "init", "build", "serve"];

pub(crate) fn code(command: Option<&str>, error: ErrorCode) -> u8 {
    match (command, error) {
        (Some(name), ErrorCode::InvalidInput) if !BAD_ARGUMENTS_ARE_1.contains(&name) => 2,
        (Some(name), ErrorCode::NotFound) if name != "history" => 2,
        (_, ErrorCode::IdTaken) => 3,
        _ => 1,
    }
}

/// Prints what clap has to say, which may be help, and gives the exit code.
pub(crate) fn usage(mut error: clap::Error) -> u8 {
    // For an unknown flag, clap's advice is to pass it as a value after `--`, which is hardly ever meant.
    if error.kind() == ErrorKind::UnknownArgument {
        error.remove(ContextKind::Suggested);
    }
    let arguments = arguments();
    let json = arguments.iter().any(|argument| argument == "--format=json")
        || arguments.windows(2).any(|pair| pair == ["--format", "json"]);
    if json && error.use_stderr() {
        let text = error.to_string();
        let mut parts =
            text.split("\n\n").map(|part| part.split_whitespace().collect::<Vec<_>>().join(" "));
        let message = parts.next().unwrap_or_default();
        let hint = parts.find_map(|part| Some(part.strip_prefix("tip: ")?.to_owned()));
        let error = Error::new(ErrorCode::InvalidInput, message.trim_start_matches("error: "));
        output::error(&error.with_hint(hint.unwrap_or_else(|| "see --help".to_owned())), true);
    } else {
        let _ = error.print();
    }
    match error.kind() {
        _ if !error.use_stderr() => 0,
        ErrorKind::InvalidSubcommand => 1,
        _ => code(command_name().as_deref(), ErrorCode::InvalidInput),
    }
}

/// The command's name, even when its arguments could not be parsed. Every option before it has a value.
pub(crate) fn command_name() -> Option<String> {
    let mut arguments = arguments().into_iter();
    loop {
        match arguments.next()? {
            name if !name.starts_with('-') => return Some(name),
            option if !option.contains('=') => drop(arguments.next()),
            _ => {}
        }
    }
}

/// Those that can be flags. What follows `--` may be another program's.
fn arguments() -> Vec<String> {
    let own = std::env::args_os().skip(1).take_while(|argument| argument != "--");
    own.map(|argument| argument.to_string_lossy().into_owned()).collect()
}
