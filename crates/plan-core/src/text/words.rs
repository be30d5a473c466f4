//! Small helpers for messages and typed-in text.

use unicode_id::UnicodeID;

/// Whether `c` belongs to the letter before it, as a combining accent or a virama does.
pub(crate) fn is_combining_mark(c: char) -> bool {
    // Besides letters, digits and marks, an identifier may go on with these few signs.
    const SIGNS: &str = "_·\u{387}‿⁀⁔℘℮゛゜・︳︴﹍﹎﹏＿･\u{200C}\u{200D}";
    c.is_id_continue() && !c.is_id_start() && !c.is_numeric() && !SIGNS.contains(c)
}

/// Whether `c` can be part of a word in some script.
pub(crate) fn is_word_character(c: char) -> bool {
    c.is_alphanumeric() || is_combining_mark(c)
}

/// The same as `str::trim`, but quicker for a value that has nothing to trim.
pub(crate) fn trimmed(text: &str) -> &str {
    match text.as_bytes() {
        [first, .., last] if first.is_ascii_graphic() && last.is_ascii_graphic() => text,
        _ => text.trim(),
    }
}

/// `text` on one line, with single spaces.
pub(crate) fn squeeze(text: &str) -> String {
    let text = text.trim();
    // Most text is like that already.
    let is_plain = |pair: &[u8]| matches!(pair, [b'!'..=b'~', _] | [b' ', b'!'..=b'~']);
    if text.as_bytes().windows(2).all(is_plain) {
        return text.to_owned();
    }
    let mut line = String::with_capacity(text.len());
    for word in text.split_whitespace() {
        line.extend([if line.is_empty() { "" } else { " " }, word]);
    }
    line
}

/// The number of a task that `text` starts with, such as `1.2` or `3.1a`, bold or not.
pub(crate) fn leading_number(text: &str) -> Option<&str> {
    let text = text.trim_start_matches(['*', '~']);
    let rest = text.trim_start_matches(|c: char| c.is_ascii_alphanumeric() || c == '.');
    let number = text[..text.len() - rest.len()].trim_end_matches('.');
    let digits = number.strip_suffix(|c: char| c.is_ascii_lowercase()).unwrap_or(number);
    let is_number = digits.starts_with(|c: char| c.is_ascii_digit())
        && digits.chars().all(|c| c.is_ascii_digit() || c == '.');
    is_number.then_some(number)
}

/// `text`, with `…` for all that follows its first `bytes`.
pub(crate) fn clip(text: String, bytes: usize) -> String {
    if text.len() <= bytes {
        text
    } else {
        format!("{}…", &text[..text.floor_char_boundary(bytes)])
    }
}

/// The start of `text` on one line, to be quoted in a message.
pub(crate) fn excerpt(text: &str) -> String {
    const BYTES: usize = 80;
    let text = text.trim();
    clip(squeeze(&text[..text.ceil_char_boundary(4 * BYTES)]), BYTES)
}

/// "a", "a or b", "a, b or c".
pub(crate) fn either<S: AsRef<str>>(choices: &[S]) -> String {
    let choices: Vec<_> = choices.iter().map(AsRef::as_ref).collect();
    match choices.split_last() {
        Some((last, [])) => (*last).to_owned(),
        Some((last, rest)) => format!("{} or {last}", rest.join(", ")),
        None => String::new(),
    }
}

/// "a", "a and b", "a, b and c"; and of more than five, the first few "and 9 more".
pub(crate) fn several(names: &[&str]) -> String {
    const SHOWN: usize = 5;
    if names.len() > SHOWN {
        return format!("{} and {} more", names[..SHOWN].join(", "), names.len() - SHOWN);
    }
    match names.split_last() {
        Some((last, rest)) if !rest.is_empty() => format!("{} and {last}", rest.join(", ")),
        _ => names.concat(),
    }
}

/// `text` as one argument of a command that a hint gives, in quotes if a shell would read more into it.
pub(crate) fn argument(text: &str) -> String {
    if text.chars().all(|c| c.is_alphanumeric() || "-_./:,".contains(c)) {
        return text.to_owned();
    }
    format!("'{}'", text.replace('\'', r"'\''"))
}

/// "1 criterion", "2 criteria".
pub(crate) fn count(n: usize, one: &str, many: &str) -> String {
    format!("{n} {}", if n == 1 { one } else { many })
}

/// The choices that `typed` could be a slip for, nearest first.
pub(crate) fn similar<'a>(typed: &str, choices: impl IntoIterator<Item = &'a str>) -> Vec<&'a str> {
    // The distance is quadratic in the length, and nobody mistypes a page.
    const MAX_BYTES: usize = 100;
    let typed = typed.to_lowercase();
    let allowed = (typed.len() / 3).clamp(1, 3);
    let distance = |choice: &str| strsim::osa_distance(&typed, &choice.to_lowercase());
    let mut near = Vec::new();
    for choice in choices {
        let is_alike = choice.len() <= MAX_BYTES && choice.len().abs_diff(typed.len()) <= allowed;
        if is_alike && distance(choice) <= allowed {
            near.push(choice);
        }
    }
    near.sort();
    near.sort_by_cached_key(|choice| distance(choice));
    near
}

/// A hint for a word that is not among `choices`: the likely one, or else all of them.
pub(crate) fn suggest(typed: &str, choices: &[&str]) -> String {
    match similar(typed, choices.iter().copied()).first() {
        Some(likely) => format!("did you mean `{likely}`?"),
        None => format!("use {}", either(choices)),
    }
}
