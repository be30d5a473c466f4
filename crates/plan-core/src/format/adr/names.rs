//! The numbers in file names, in headings and in prose.

use crate::schema::value::is_number;
use crate::text::date::is_date;
use crate::text::{Span, path};

pub(super) const PREFIX: &str = "ADR";

/// An id has this many digits, however many the file's name has.
pub(super) const DIGITS: usize = 4;

/// A longer run of digits is a date or a time.
const MOST_DIGITS: usize = 6;

/// What follows the `ADR`, `ADR-` or `ADR #` that `text` starts with, in any case.
pub(super) fn after_prefix(text: &str) -> Option<&str> {
    let (start, rest) = text.split_at_checked(PREFIX.len())?;
    let rest = rest.strip_prefix(['-', '_', ' ', '\u{A0}', '\u{2011}']).unwrap_or(rest);
    start.eq_ignore_ascii_case(PREFIX).then(|| rest.strip_prefix('#').unwrap_or(rest))
}

/// The number that `text` starts with. A part such as that of `12a` or `12.1` belongs to it.
pub(super) fn leading_number(text: &str) -> Option<&str> {
    let count_digits = |text: &str| text.bytes().take_while(u8::is_ascii_digit).count();
    let digits = count_digits(text);
    let end = match text.as_bytes()[digits..] {
        [b'.', b'0'..=b'9', ..] => digits + 1 + count_digits(&text[digits + 1..]),
        [b'a'..=b'z', ..] => digits + 1,
        _ => digits,
    };
    let is_whole = !text[end..].starts_with(|c: char| c.is_ascii_alphanumeric());
    ((1..=MOST_DIGITS).contains(&digits) && end <= 2 * MOST_DIGITS && is_whole)
        .then(|| &text[..end])
}

/// The id for a number as [`leading_number`] gives it.
pub(super) fn id_of(number: &str) -> String {
    let part = number.trim_start_matches(|c: char| c.is_ascii_digit());
    let digits = number[..number.len() - part.len()].trim_start_matches('0');
    format!("{PREFIX}-{digits:0>DIGITS$}{part}")
}

/// Where the number is in a file's name or in a heading, as in `0004-dns`, `ADR-4: DNS` or `WEB-ADR-4`.
pub(super) fn number_in(text: &str) -> Option<Span> {
    let after_project = text.trim_start_matches(|c: char| c.is_ascii_uppercase()).strip_prefix('-');
    let rest = after_project.and_then(after_prefix).or_else(|| after_prefix(text)).unwrap_or(text);
    let start = text.len() - rest.len();
    let number = leading_number(rest).filter(|_| !is_dated(rest))?;
    Some(start..start + number.len())
}

/// The id that a file has by the number in its name.
pub(super) fn numbered_id(file: &str) -> Option<String> {
    let name = path::file_name(file);
    Some(id_of(&name[number_in(name)?]))
}

/// What follows the number in a file's name, if anything does.
pub(super) fn words(file: &str) -> Option<&str> {
    let name = path::stem(file);
    Some(&name[number_in(name)?.end..]).filter(|words| !words.is_empty())
}

/// Whether a name starts with a day, as those of log4brains do. Several records may share one.
pub(super) fn is_dated(name: &str) -> bool {
    name.get(..8).is_some_and(is_number) || name.get(..10).is_some_and(is_date)
}

/// Whether the file is an index, a template or a text about the folder.
pub(super) fn is_guide(file: &str) -> bool {
    const MARKS: [&str; 6] = ["template", "index", "readme", "toc", "agents", "claude"];
    const BESIDE: [&str; 8] =
        ["adr", "madr", "decision", "record", "architecture", "short", "bare", "minimal"];
    let is_among = |words: &[&str], word: &str| words.iter().any(|w| w.eq_ignore_ascii_case(word));
    let name = self::words(file).unwrap_or_else(|| path::stem(file));
    let words = || name.split(|c: char| !c.is_alphabetic()).filter(|w| !w.is_empty());
    let is_named_so = words().any(|word| is_among(&MARKS, word))
        && words().all(|word| is_among(&MARKS, word) || is_among(&BESIDE, word));
    let folder = file.rsplit('/').nth(1).unwrap_or_default();
    is_named_so || is_among(&["template", "templates"], folder)
}
