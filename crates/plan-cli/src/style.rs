//! Colour, and keeping everything else away from the terminal.
//!
//! [`paint`] writes its escapes with a stand-in for ESC. [`finish`] first removes every real control
//! character, and only then turns the stand-ins into colour. So no command can forget to clean a title.

use std::fmt::Display;
use std::io;
use std::sync::LazyLock;

use anstream::{AutoStream, ColorChoice};
use anstyle::{AnsiColor, Style};
use plan_core::EntityType;
use plan_core::ops::{Classification, Stage};

pub(crate) const HEADING: Style = Style::new().bold();
pub(crate) const ID: Style = AnsiColor::Cyan.on_default();
pub(crate) const DIM: Style = Style::new().dimmed();
pub(crate) const GOOD: Style = AnsiColor::Green.on_default();
pub(crate) const REMOVED: Style = AnsiColor::Red.on_default();
pub(crate) const WARNING: Style = AnsiColor::Yellow.on_default();
pub(crate) const ERROR: Style = AnsiColor::Red.on_default().bold();
pub(crate) const HINT: Style = AnsiColor::Blue.on_default().bold();

/// A Unicode noncharacter, which is reserved for just such internal use.
const STAND_IN: char = '\u{FDD0}';

/// Output mostly goes to a pipe, and a long list would be painted only to be cleaned again.
pub(crate) fn may_show_color() -> bool {
    static MAY_SHOW_COLOR: LazyLock<bool> = LazyLock::new(|| {
        let choices = [AutoStream::choice(&io::stdout()), AutoStream::choice(&io::stderr())];
        choices != [ColorChoice::Never; 2]
    });
    *MAY_SHOW_COLOR
}

pub(crate) fn paint(style: Style, text: impl Display) -> String {
    if may_show_color() { with_escapes(style, text) } else { text.to_string() }
}

fn with_escapes(style: Style, text: impl Display) -> String {
    format!(
        "{}{text}{}",
        trust(&style.render().to_string()),
        trust(&style.render_reset().to_string())
    )
}

/// Keeps the colours of text that a library has styled, from input that was [`finish`]ed.
pub(crate) fn trust(styled: &str) -> String {
    styled.replace('\u{1B}', STAND_IN.encode_utf8(&mut [0; 4]))
}

/// A status, in the colour of its stage. The word itself may mean anything in a project.
pub(crate) fn status(word: &str, stage: Stage) -> String {
    let style = match stage {
        Stage::Achieved => GOOD,
        Stage::Active => WARNING,
        Stage::Blocked => ERROR,
        Stage::Ready => Style::new(),
        _ => DIM,
    };
    // Without colour, an archived task that says "To Do" would pass for one to do.
    if stage == Stage::Retired && Stage::of(word) != stage {
        return paint(style, format!("{word} ({})", stage.as_str()));
    }
    paint(style, word)
}

/// A priority, in the colour of its urgency.
pub(crate) fn priority(word: &str) -> String {
    let style = match word.to_lowercase().as_str() {
        "critical" => ERROR,
        "high" => WARNING,
        "medium" => Style::new(),
        _ => DIM,
    };
    paint(style, word)
}

/// The name of a type that is not built in, or nothing. The id already tells a built-in one.
pub(crate) fn own_type(kind: EntityType, classification: &Classification) -> String {
    if classification.type_name == kind.as_str() {
        String::new()
    } else {
        paint(DIM, &classification.type_name)
    }
}

/// "1 item", "2 items".
pub(crate) fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

pub(crate) fn finish(text: &str, color: bool) -> String {
    let mut clean = String::with_capacity(text.len());
    let mut rest = text;
    while let Some(at) =
        rest.find(|c: char| c == STAND_IN || c.is_control() && c != '\n' && c != '\t')
    {
        clean.push_str(&rest[..at]);
        let mut after = rest[at..].chars();
        let found = after.next();
        rest = after.as_str();
        match (found, color_code(rest)) {
            (Some(STAND_IN), Some(code)) => {
                if color {
                    clean.extend(["\u{1B}", code]);
                }
                rest = &rest[code.len()..];
            }
            (Some('\r'), _) if rest.starts_with('\n') => {}
            (Some('\r'), _) => clean.push('\n'),
            _ => clean.push(char::REPLACEMENT_CHARACTER),
        }
    }
    clean + rest
}

/// The `[1;31m` that `text` starts with.
fn color_code(text: &str) -> Option<&str> {
    let end = text
        .strip_prefix('[')?
        .trim_start_matches(|c: char| c.is_ascii_digit() || c == ';')
        .strip_prefix('m')?;
    Some(&text[..text.len() - end.len()])
}

#[test]
fn only_our_own_colours_get_through() {
    let text = with_escapes(GOOD, "a\u{1B}[2J\u{9B}\u{FDD0}]0;b\r\n");
    assert_eq!(finish(&text, true), "\u{1B}[32ma�[2J��]0;b\n\u{1B}[0m");
    assert_eq!(finish(&text, false), "a�[2J��]0;b\n");
}
