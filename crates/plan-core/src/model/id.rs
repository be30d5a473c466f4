//! Numbered ids, such as `WORK-012`.

use super::EntityType;
use super::vocabulary::is_number;

/// The prefix and the digits.
pub(crate) fn split(id: &str) -> Option<(&str, &str)> {
    id.rsplit_once('-').filter(|(prefix, digits)| !prefix.is_empty() && is_number(digits))
}

/// The number of an id that has this prefix, in any case.
pub(crate) fn number(id: &str, prefix: &str) -> Option<u64> {
    split(id).filter(|(found, _)| found.eq_ignore_ascii_case(prefix))?.1.parse().ok()
}

pub(crate) fn format(prefix: &str, number: u64) -> String {
    format!("{prefix}-{number:03}")
}

/// The id that `text` starts with, if its prefix is one of ours.
pub(crate) fn leading(text: &str) -> Option<&str> {
    let mut prefixes = EntityType::ALL.iter().filter_map(|kind| kind.prefix());
    let digits = prefixes.find_map(|prefix| text.strip_prefix(prefix)?.strip_prefix('-'))?;
    let rest = digits.trim_start_matches(|c: char| c.is_ascii_digit());
    (rest.len() < digits.len() && !rest.starts_with(char::is_alphanumeric))
        .then(|| &text[..text.len() - rest.len()])
}

/// The first id anywhere in `text`.
pub(crate) fn first(text: &str) -> Option<&str> {
    text.char_indices().find_map(|(at, _)| leading(&text[at..]))
}
