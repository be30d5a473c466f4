//! The forms that the value of a field can have.

/// The entries of a comma-separated attribute.
pub(crate) fn entries(list: &str) -> impl Iterator<Item = &str> {
    list.split(',').map(str::trim).filter(|entry| !entry.is_empty())
}

/// Whether `entry` has the form `org/repo#12`.
pub(crate) fn is_pull_request(entry: &str) -> bool {
    let is_name = |name: &str| {
        !name.is_empty() && name.chars().all(|c| c.is_ascii_alphanumeric() || "._-".contains(c))
    };
    let parts = entry.split_once('/').and_then(|(org, rest)| Some((org, rest.split_once('#')?)));
    parts.is_some_and(|(org, (repo, number))| is_name(org) && is_name(repo) && is_number(number))
}

/// Whether `value` has the form `1.2.3`, with an optional `v` and pre-release or build part.
pub(crate) fn is_version(value: &str) -> bool {
    let value = value.strip_prefix('v').unwrap_or(value);
    let (numbers, rest) = value.split_once(['-', '+']).unwrap_or((value, "0"));
    numbers.split('.').count() == 3
        && numbers.split('.').all(is_number)
        && !rest.is_empty()
        && rest.chars().all(|c| c.is_ascii_alphanumeric() || ".-+".contains(c))
}

pub(crate) fn is_number(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}
