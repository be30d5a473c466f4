//! Reads the command line, and catches the two slips that clap would let pass in silence: a flag
//! that is given twice, and a flag that stands where the text of another was meant to.

use std::collections::HashMap;
use std::ffi::OsString;

use clap::error::{ContextKind, ErrorKind};
use clap::{Arg, ArgAction, Command, CommandFactory, FromArgMatches};
use plan_core::internal::edit_field_for;

use crate::cli::Cli;
use crate::flags::ATTRIBUTES_HEADING;

/// Settings, which a wrapper may give a default and its caller override. The last one counts.
const SETTINGS: &[&str] = &[
    "agent",
    "as",
    "base-url",
    "budget-usd",
    "color",
    "count",
    "depth",
    "dir",
    "format",
    "href",
    "limit",
    "max-bytes",
    "model",
    "offset",
    "out",
    "port",
    "project-root",
    "runner",
    "runner-command",
    "sort",
    "theme",
    "timeout",
    "ttl",
];

/// Parses the arguments, the program's name first. Also gives the warnings about them.
pub(crate) fn parse(words: &[OsString]) -> Result<(Cli, Vec<String>), clap::Error> {
    let mut definition = Cli::command();
    let matches = definition.try_get_matches_from_mut(words).map_err(point_to_edit)?;
    let words: Vec<_> =
        words.iter().skip(1).map(|word| word.to_string_lossy().into_owned()).collect();
    let warnings = check_repeats(&given_values(&definition, &words)?)?;
    Ok((Cli::from_arg_matches(&matches)?, warnings))
}

/// Says where a flag belongs that changes what an entity says, if `update` was given one.
fn point_to_edit(error: clap::Error) -> clap::Error {
    let context = |kind| error.get(kind).map(ToString::to_string).unwrap_or_default();
    let given = context(ContextKind::InvalidArg);
    let is_update = context(ContextKind::Usage).contains(" update ");
    let field =
        edit_field_for(&given).filter(|_| is_update && error.kind() == ErrorKind::UnknownArgument);
    let Some(field) = field else { return error };
    let mut flag = String::new();
    for c in field.chars() {
        flag.extend(c.is_uppercase().then_some('-'));
        flag.push(c.to_ascii_lowercase());
    }
    refusal(
        &format!("`update` changes state, and has no {given}"),
        &format!("use `plan edit ID --{flag} …`"),
    )
}

/// A flag with its value, as it stands on the command line.
struct Given<'a> {
    flag: &'a Arg,
    value: &'a str,
}

/// Lists the values in `words`, which clap has accepted. Its own result does not tell
/// `--note --dry-run` from `--note=--dry-run`, and has only the last value of a single flag.
fn given_values<'a>(root: &'a Command, words: &'a [String]) -> Result<Vec<Given<'a>>, clap::Error> {
    let mut command = root;
    let mut given = Vec::new();
    let mut words = words.iter().peekable();
    while let Some(word) = words.next().filter(|word| *word != "--") {
        if let Some(subcommand) = command.find_subcommand(word) {
            command = subcommand;
            continue;
        }
        let Some((flag, attached)) = find_flag(command, word) else { continue };
        if !flag.get_action().takes_values() {
            continue;
        }
        if let Some(value) = attached {
            given.push(Given { flag, value });
            continue;
        }
        let is_value =
            |next: &&String| flag.is_allow_hyphen_values_set() || !next.starts_with("--");
        for _ in 0..flag.get_num_args().map_or(1, |count| count.min_values().max(1)) {
            let Some(value) = words.next_if(is_value) else { break };
            if value == "--" || is_use_of_a_flag(command, value) {
                return Err(flag_for_text(flag, word, value));
            }
            given.push(Given { flag, value });
        }
    }
    Ok(given)
}

fn flag_for_text(flag: &Arg, word: &str, value: &str) -> clap::Error {
    if flag.get_num_args().is_some_and(|count| count.min_values() > 1) {
        let message = format!("{word} needs two values, but is followed by the flag {value}");
        return refusal(&message, "if that is a text, give a word beside it too");
    }
    refusal(
        &format!("{word} needs a text, but is followed by the flag {value}"),
        &format!("if that is the text, write {word}={value}"),
    )
}

/// The flag of `command` that `word` names, and the value after its `=`.
fn find_flag<'a>(command: &'a Command, word: &'a str) -> Option<(&'a Arg, Option<&'a str>)> {
    let (name, value) = match word.split_once('=') {
        Some((name, value)) => (name, Some(value)),
        None => (word, None),
    };
    let has_name = |flag: &&Arg| match name.strip_prefix("--") {
        Some(long) => {
            flag.get_long() == Some(long)
                || flag.get_all_aliases().is_some_and(|aliases| aliases.contains(&long))
        }
        None => flag.get_short().is_some_and(|short| name == format!("-{short}")),
    };
    Some((command.get_arguments().find(has_name)?, value))
}

/// A text may start with a flag, as in "--status=done is refused", and be no use of it.
fn is_use_of_a_flag(command: &Command, word: &str) -> bool {
    if word.contains(char::is_whitespace) {
        return false;
    }
    match find_flag(command, word) {
        None => false,
        Some((_, None)) => true,
        Some((flag, Some(value))) => {
            let choices = flag.get_possible_values();
            flag.get_action().takes_values()
                && (choices.is_empty() || choices.iter().any(|choice| choice.matches(value, false)))
        }
    }
}

/// Where a flag holds one value and got two, the last counts for a setting or an attribute, which
/// gets a warning. Any other flag is refused.
fn check_repeats(given: &[Given]) -> Result<Vec<String>, clap::Error> {
    let mut latest = HashMap::new();
    let mut warnings = Vec::new();
    for &Given { flag, value } in given {
        let long = flag.get_long().unwrap_or_default();
        let (name, value) = match (flag.get_action(), value.split_once('=')) {
            (ArgAction::Set, _) => (format!("--{long}"), value),
            // `--attr` holds one value for each attribute.
            (_, Some((attribute, value))) if long == "attr" => {
                (format!("--attr {attribute}"), value)
            }
            _ => continue,
        };
        let Some(earlier) = latest.insert(name.clone(), value) else { continue };
        if earlier == value || SETTINGS.contains(&long) {
            continue;
        }
        let twice = format!("{name} takes one value, but is given `{earlier}` and `{value}`");
        if flag.get_help_heading() != Some(ATTRIBUTES_HEADING) {
            return Err(refusal(&twice, "give it once"));
        }
        warnings.push(format!("{twice}; the last counts"));
    }
    Ok(warnings)
}

fn refusal(message: &str, tip: &str) -> clap::Error {
    let text = crate::style::finish(&format!("{message}\n\n  tip: {tip}\n"), false);
    clap::Error::raw(ErrorKind::InvalidValue, text)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Calls `check` with each flag that takes a value, its command, and the words that name that.
    fn for_each_flag(mut check: impl FnMut(&Command, &[String], &Command, &Arg)) {
        let mut root = Cli::command();
        root.build();
        let mut todo = vec![(&root, Vec::new())];
        while let Some((command, path)) = todo.pop() {
            for flag in command.get_arguments() {
                if !flag.is_positional() && flag.get_action().takes_values() {
                    check(&root, &path, command, flag);
                }
            }
            for subcommand in command.get_subcommands() {
                todo.push((subcommand, [&path[..], &[subcommand.get_name().to_owned()]].concat()));
            }
        }
    }

    fn long(flag: &Arg) -> String {
        format!("--{}", flag.get_long().unwrap())
    }

    #[test]
    fn no_flag_takes_another_as_its_text() {
        let mut checked = 0;
        for_each_flag(|root, path, command, flag| {
            // clap itself refuses a value that starts with a dash for the others.
            if !flag.is_allow_hyphen_values_set() {
                return;
            }
            let values = |rest: &[String]| {
                let words = [path, rest].concat();
                let given = given_values(root, &words).ok()?;
                Some(given.iter().map(|given| given.value.to_owned()).collect::<Vec<_>>())
            };
            let others = command.get_arguments().filter(|other| !other.is_positional()).map(long);
            for other in others.chain(["-h", "--", "--format=json"].map(String::from)) {
                assert_eq!(values(&[long(flag), other.clone()]), None, "{flag} {other}");
                assert_eq!(values(&[format!("{}={other}", long(flag))]), Some(vec![other]));
            }
            for text in ["- a list", "-5", "--force", "--dry-run is slow", "--format=json fails"] {
                assert_eq!(values(&[long(flag), text.to_owned()]), Some(vec![text.to_owned()]));
            }
            checked += 1;
        });
        assert!(checked >= 16);
    }

    #[test]
    fn no_flag_but_a_setting_drops_a_value_in_silence() {
        let mut unused: Vec<_> = SETTINGS.to_vec();
        for_each_flag(|root, path, _, flag| {
            let count = flag.get_num_args().map_or(1, |count| count.min_values().max(1));
            let mut rest = vec![long(flag)];
            rest.extend(std::iter::repeat_n("one".to_owned(), count));
            rest.push(format!("{}=two", long(flag)));
            let words = [path, &rest].concat();
            let is_silent = check_repeats(&given_values(root, &words).unwrap())
                .is_ok_and(|warnings| warnings.is_empty());
            let keeps_all = matches!(flag.get_action(), ArgAction::Append);
            let name = flag.get_long().unwrap();
            assert_eq!(is_silent, keeps_all || SETTINGS.contains(&name), "{path:?} {flag}");
            unused.retain(|setting| *setting != name);
        });
        assert_eq!(unused, [""; 0]);
    }
}
