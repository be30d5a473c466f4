//! All printing. Text from plan files passes through here, and takes no control character along.

use std::io::{self, Write};

use plan_core::internal::unreadable_notice;
use plan_core::ops::UnreadableFile;
use plan_core::{Error, ErrorCode, Result};
use serde::Serialize;

use crate::style::{self, paint};

pub(crate) fn text(text: &str) -> Result<()> {
    write(&finish(text, anstream::AutoStream::choice(&io::stdout()))).map(drop)
}

pub(crate) fn json<T: Serialize>(value: &T) -> Result<()> {
    write(&json_text(value)).map(drop)
}

/// Prints `value` on one line, and says whether anyone still reads.
pub(crate) fn json_line<T: Serialize>(value: &T) -> Result<bool> {
    write(&without_controls(serde_json::to_string(value).unwrap_or_default() + "\n"))
}

/// A line on stderr.
pub(crate) fn note(text: &str) {
    let text = finish(text, anstream::AutoStream::choice(&io::stderr()));
    let _ = io::stderr().write_all(text.as_bytes());
}

pub(crate) fn warning(text: &str) {
    note(&format!("{} {text}", paint(style::WARNING, "warning:")));
}

pub(crate) fn hint(text: &str) {
    note(&format!(" {} {text}", paint(style::HINT, "hint:")));
}

/// Warns of these files, if there are any.
pub(crate) fn unreadable(files: &[UnreadableFile]) {
    if let Some(notice) = unreadable_notice(files) {
        warning(&notice);
    }
}

pub(crate) fn error(error: &Error, as_json: bool) {
    if as_json {
        let _ = io::stderr().write_all(json_text(error).as_bytes());
        return;
    }
    note(&format!("{} {error}", paint(style::ERROR, "error:")));
    if let Some(text) = &error.hint {
        hint(text);
    }
}

fn finish(text: &str, choice: anstream::ColorChoice) -> String {
    let mut text = style::finish(text, choice != anstream::ColorChoice::Never);
    if !text.is_empty() && !text.ends_with('\n') {
        text.push('\n');
    }
    text
}

fn json_text<T: Serialize>(value: &T) -> String {
    without_controls(serde_json::to_string_pretty(value).unwrap_or_default() + "\n")
}

/// serde_json escapes only the controls that JSON forbids, but terminals obey some others as well.
fn without_controls(json: String) -> String {
    let is_high_control = |c: char| ('\u{7F}'..='\u{9F}').contains(&c);
    if !json.contains(is_high_control) {
        return json;
    }
    json.chars()
        .map(|c| if is_high_control(c) { format!("\\u{:04x}", u32::from(c)) } else { c.into() })
        .collect()
}

/// Says whether the reader took all of it.
fn write(text: &str) -> Result<bool> {
    let mut out = io::stdout().lock();
    let mut rest = text.as_bytes();
    loop {
        let step =
            if rest.is_empty() { out.flush().map(|()| None) } else { out.write(rest).map(Some) };
        match step {
            Ok(None) => return Ok(true),
            Ok(Some(written)) => rest = &rest[written..],
            // The reader has all that it wants.
            Err(error) if error.kind() == io::ErrorKind::BrokenPipe => return Ok(false),
            // A parent such as Node may have left the pipe non-blocking.
            Err(error)
                if matches!(
                    error.kind(),
                    io::ErrorKind::WouldBlock | io::ErrorKind::Interrupted
                ) =>
            {
                std::thread::sleep(std::time::Duration::from_millis(1));
            }
            Err(error) => {
                return Err(Error::new(ErrorCode::Io, format!("cannot print the result: {error}")));
            }
        }
    }
}
