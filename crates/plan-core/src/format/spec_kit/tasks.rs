//! The line of a task: `T012 [P] [US1] Title (FR-003) (depends on T010)`.

use super::spec::{requirement_id, story_name};
use crate::format::shared::task_list::line::{Line, unmarked};
use crate::format::shared::task_list::names::{
    Mentions, after_range_sign, after_word, between, digits, number, split_number,
};
use crate::format::shared::task_list::{Item, Label};
use crate::schema::Relation;
use crate::text::Span;

const ID_PREFIXES: [&str; 3] = ["TASK-", "T-", "T"];

/// The longest text in brackets that is a tag, and not a part of the title.
const LONGEST_TAG: usize = 24;

/// The most tasks that one line such as `T024-T027` answers to.
const MOST_NAMES: usize = 10;

/// The id that `text` starts with, such as `T012`, `T012a`, `T1.1` or `T001-MIN`.
fn task_id(text: &str) -> Option<&str> {
    let rest = ID_PREFIXES.iter().find_map(|prefix| text.strip_prefix(prefix))?;
    let capital_after = || {
        let digits = digits(rest);
        let after = rest[digits.len()..].strip_prefix(|c: char| c.is_ascii_uppercase())?;
        let is_whole = !digits.is_empty() && !after.starts_with(char::is_alphanumeric);
        is_whole.then(|| &rest[..=digits.len()])
    };
    let mut end = text.len() - rest.len() + number(rest).or_else(capital_after)?.len();
    if let Some(after) = text[end..].strip_prefix('-') {
        let suffix = &after[..after.bytes().take_while(u8::is_ascii_alphanumeric).count()];
        let is_range = digits(suffix.trim_start_matches('T')).len() >= digits(rest).len();
        let is_capitals = !suffix.bytes().any(|byte| byte.is_ascii_lowercase());
        if !suffix.is_empty() && !is_range && (is_capitals || suffix.len() == 1) {
            end += 1 + suffix.len();
        }
    }
    Some(&text[..end])
}

/// The tag that `text` starts with, and what follows it.
fn split_tag(text: &str) -> Option<(&str, &str)> {
    let inside = unmarked(text.trim_start()).strip_prefix('[')?;
    let length = inside.bytes().take(LONGEST_TAG + 1).position(|byte| byte == b']')?;
    let rest = &inside[length + 1..];
    let is_link = rest.starts_with('(');
    (!is_link).then(|| (&inside[..length], unmarked(rest)))
}

pub(super) fn label(line: &str) -> Option<Label> {
    let mut label = Label::default();
    let mut rest = line;
    loop {
        if let Some((tag, after)) = split_tag(rest) {
            label.is_parallel |= tag.eq_ignore_ascii_case("p");
            if label.name.is_empty() && task_id(tag) == Some(tag) {
                tag.clone_into(&mut label.name);
            }
            rest = after;
        } else if label.name.is_empty() {
            let start = unmarked(rest.trim_start());
            let id = task_id(start)?;
            id.clone_into(&mut label.name);
            rest = &start[id.len()..];
            // `T024-T027` is one task, which answers to each of those ids.
            if let Some(after_sign) = rest.strip_prefix(['-', '–'])
                && let Some(last) = task_id(after_sign)
            {
                label.other_names.extend(between(id, last).take(MOST_NAMES));
                label.other_names.push(last.to_owned());
                rest = &after_sign[last.len()..];
            }
            rest = rest.trim_start_matches(['*', '_', '`', '~', ':', '.']);
        } else {
            label.length = line.len() - rest.len();
            return Some(label);
        }
    }
}

pub(super) fn mentions(text: &str, item: &Item, line: &Line, mentions: &mut Mentions) {
    if line.span.start == item.body.start {
        stories(text, line.content..line.content + item.label.length, mentions);
    }
    let own = &text[..line.span.end];
    let mut done = line.content;
    for (offset, initial) in own.as_bytes()[line.content..].iter().enumerate() {
        let at = line.content + offset;
        let starts_word = || !own[..at].ends_with(|c: char| c.is_ascii_alphanumeric());
        match initial {
            _ if at < done => {}
            b'F' | b'N' | b'S' if starts_word() => done = requirements(own, at, mentions),
            b'd' | b'D' | b'b' | b'B' if starts_word() => {
                done = dependencies(own, at, &item.label.name, mentions);
            }
            _ => {}
        }
    }
}

/// Reads tags such as `[US1]`, `[US1, US2]` and `[US1-US3]`.
fn stories(text: &str, label: Span, mentions: &mut Mentions) {
    let own = &text[..label.end];
    let mut last_end = None;
    for (offset, _) in text[label.clone()].match_indices("US") {
        let at = label.start + offset;
        let rest = own[at + 2..].trim_start_matches(['-', ' ']);
        let Some(number) = number(rest) else { continue };
        if own[..at].ends_with(char::is_alphanumeric) {
            continue;
        }
        let span = at..own.len() - rest.len() + number.len();
        if last_end.is_some_and(|end| after_range_sign(&own[end..at]) == Some("")) {
            mentions.add_through(&story_name(number), span.clone());
        } else {
            mentions.add(Relation::Covers, story_name(number), span.clone());
        }
        last_end = Some(span.end);
    }
}

/// Reads the citation at `at`, such as `FR-003`, `FR-001..005` or `FR-001/002`, and says where it ends.
fn requirements(text: &str, at: usize, mentions: &mut Mentions) -> usize {
    let Some(id) = requirement_id(&text[at..]) else { return at };
    if is_of_another_feature(&text[..at]) {
        // The rest of its sentence or its brackets is about that feature too.
        return text[at..].find([')', ';']).map_or(text.len(), |length| at + length);
    }
    // `FR-001-005` is one id or a range, and only the spec can tell.
    if let Some((first, last)) =
        id.rsplit_once('-').filter(|(first, _)| requirement_id(first).is_some())
    {
        mentions.add(Relation::Covers, first.to_owned(), at..at);
        mentions.add_through(last, at..at);
    }
    mentions.add(Relation::Covers, id.to_owned(), at..at + id.len());
    series(text, at + id.len(), id, requirement_id, mentions)
}

/// Reads the end of a range, and further numbers after slashes, that follow the name `first` at `end`.
fn series(
    text: &str,
    mut end: usize,
    first: &str,
    name: fn(&str) -> Option<&str>,
    mentions: &mut Mentions,
) -> usize {
    let width = split_number(first.trim_end_matches(|c: char| c.is_ascii_lowercase())).1.len();
    // A bare number counts only if it is as long, or `FR-001 - 5 retries` would be a range.
    let bare = |rest| number(rest).filter(|found| digits(found).len() == width && width > 1);
    loop {
        if let Some(rest) = after_range_sign(&text[end..])
            && let Some(last) = name(rest).or_else(|| bare(rest).filter(|_| is_joined(text, end)))
        {
            let start = text.len() - rest.len();
            end = start + last.len();
            mentions.add_through(last, start..end);
        } else if let Some(next) = text[end..].strip_prefix('/').and_then(bare) {
            let start = end + 1;
            end = start + next.len();
            mentions.add_alike(next, start..end);
        } else {
            return end;
        }
    }
}

fn is_joined(text: &str, at: usize) -> bool {
    !text[at..].starts_with(' ')
}

/// Whether the words before a citation name a feature, as in `spec 005 FR-018` or `005/FR-018`.
fn is_of_another_feature(before: &str) -> bool {
    const REACH: usize = 80;
    let before = &before[before.ceil_char_boundary(before.len().saturating_sub(REACH))..];
    let before = before.trim_end_matches([' ', '/']).trim_end_matches("'s");
    let word = before.rsplit([' ', '(', '`', '/']).next().unwrap_or_default();
    let word = after_word(word, "spec-").unwrap_or(word);
    let number = digits(word);
    let is_whole = word.len() == number.len() || word[number.len()..].starts_with('-');
    let lead = before[..before.len() - word.len()].trim_end().to_ascii_lowercase();
    let is_called_so =
        ["spec", "spec-", "spec/", "specs/", "feature"].iter().any(|name| lead.ends_with(name));
    number.len() == 3
        && is_whole
        && (is_called_so || number.starts_with('0') && !lead.ends_with('/'))
}

/// Reads `depends on T010, T011` at `at` in the task `own`, and says where it ends.
fn dependencies(text: &str, at: usize, own: &str, mentions: &mut Mentions) -> usize {
    let phrases = ["depends on", "depends", "dependencies", "blocked by"];
    let Some(mut rest) = phrases.iter().find_map(|phrase| after_word(&text[at..], phrase)) else {
        return at;
    };
    let before = text[..at].trim_end_matches(' ');
    let subject = &before[before.trim_end_matches(|c: char| c.is_ascii_alphanumeric()).len()..];
    let is_about_another = task_id(subject).is_some_and(|id| id != own);
    if is_about_another || ["not", "no", "longer", "nothing"].contains(&subject) {
        return at;
    }
    loop {
        rest = rest.trim_start_matches([' ', ':', '*', '_', '`', '~', ',', '+', '&', '/']);
        rest = rest.strip_prefix("and ").map_or(rest, unmarked);
        let start = text.len() - rest.len();
        let in_feature = after_feature(rest).unwrap_or(rest);
        let Some(id) = task_id(in_feature) else { return start };
        let end = text.len() - in_feature.len() + id.len();
        mentions.add(Relation::BlockedBy, text[start..end].to_owned(), start..end);
        rest = &text[series(text, end, id, task_id, mentions)..];
    }
}

/// What follows the slash, if `text` starts as `002/T001` or `002-loans/T001` does.
fn after_feature(text: &str) -> Option<&str> {
    let rest = text.trim_start_matches(|c: char| c.is_alphanumeric() || matches!(c, '-' | '_'));
    rest.strip_prefix('/').filter(|_| digits(text).len() >= "001".len())
}

/// One more than the highest number, with its prefix and as many digits.
pub(super) fn next_name(taken: &[&str]) -> Option<String> {
    let mut highest = (0, "T", "000".len());
    for name in taken {
        for prefix in ID_PREFIXES {
            let number = digits(name.strip_prefix(prefix).unwrap_or_default());
            if let Ok(value) = number.parse::<u64>() {
                highest = highest.max((value, prefix, number.len()));
            }
        }
    }
    let (value, prefix, width) = highest;
    Some(format!("{prefix}{:0width$}", value.checked_add(1)?))
}
