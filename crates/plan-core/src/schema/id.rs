//! Numbered ids, such as `WORK-012`.

use super::value::is_number;

/// The prefix and the digits.
pub(crate) fn split(id: &str) -> Option<(&str, &str)> {
    id.rsplit_once('-').filter(|(prefix, digits)| !prefix.is_empty() && is_number(digits))
}

/// The number of an id that has this prefix, in any case. That of `TASK-12.1` is 12.
pub(crate) fn number(id: &str, prefix: &str) -> Option<u64> {
    let whole = id.split_once('.').map_or(id, |(whole, _)| whole);
    split(whole).filter(|(found, _)| found.eq_ignore_ascii_case(prefix))?.1.parse().ok()
}

/// The id with this prefix that `text` starts with.
pub(crate) fn leading<'t>(text: &'t str, prefix: &str) -> Option<&'t str> {
    let digits = text.strip_prefix(prefix)?.strip_prefix('-')?;
    let rest = digits.trim_start_matches(|c: char| c.is_ascii_digit());
    let is_whole_number = rest.len() < digits.len() && !rest.starts_with(char::is_alphanumeric);
    is_whole_number.then(|| &text[..text.len() - rest.len()])
}

/// Whether `target` is `id`, or one of its requirements, as `SPEC-001#R3` is.
pub(crate) fn is_within(target: &str, id: &str) -> bool {
    target.strip_prefix(id).is_some_and(|rest| rest.is_empty() || rest.starts_with('#'))
}

/// `id` in lower case and without leading zeros, which is how aliases are compared.
pub(crate) fn loosely(id: &str) -> String {
    let mut loose = String::new();
    for part in id.trim().to_lowercase().split_inclusive(['-', '.']) {
        let digits = part.trim_end_matches(['-', '.']);
        let zeros = digits.len() - digits.trim_start_matches('0').len();
        let skipped = if is_number(digits) { zeros.min(digits.len() - 1) } else { 0 };
        loose += &part[skipped..];
    }
    loose
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn case_and_leading_zeros_mean_nothing_in_an_alias() {
        assert_eq!(
            ["Back-0355.02", "M-00", "v0.10", "007"].map(loosely),
            ["back-355.2", "m-0", "v0.10", "7"]
        );
    }
}
