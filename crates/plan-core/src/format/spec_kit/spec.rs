//! The stories and requirements of `spec.md`, and the summary of `plan.md`.

use crate::format::shared::task_list::line::{self, Line, unmarked};
use crate::format::shared::task_list::names::{after_word, number, split_number};
use crate::format::shared::task_list::{Defined, Definition, Verdict};
use crate::schema::id;
use crate::syntax::Outline;
use crate::text::{Span, lines};

const REQUIREMENT_PREFIXES: [&str; 3] = ["FR-", "NFR-", "SC-"];

/// What stands before the number of a story, in lower case.
const STORY_WORDS: [&str; 10] = [
    "user story",
    "story",
    "us",
    "historia de usuario",
    "história de usuário",
    "用户故事",
    "使用者故事",
    "用戶故事",
    "ユーザーストーリー",
    "사용자 스토리",
];

/// The title without the template's label.
pub(super) fn title(heading: &str) -> &str {
    let labels = ["feature specification:", "specification:", "feature spec:", "spec:"];
    let rest = labels.iter().find_map(|label| after_word(heading, label));
    rest.filter(|rest| !rest.is_empty()).unwrap_or(heading)
}

/// The id of a requirement that `text` starts with, such as `FR-001a`, `FR-A1`, `FR-AUTH-001`
/// or `FR-011-002`.
pub(super) fn requirement_id(text: &str) -> Option<&str> {
    const LONGEST_GROUP: usize = 12;
    let rest = REQUIREMENT_PREFIXES.iter().find_map(|prefix| text.strip_prefix(prefix))?;
    let group = rest.bytes().take(LONGEST_GROUP).take_while(u8::is_ascii_uppercase).count();
    let mut rest = &rest[group..];
    if group > 0 {
        rest = rest.strip_prefix('-').unwrap_or(rest);
    }
    let mut end = text.len() - rest.len() + number(rest)?.len();
    if let Some(after) = text[end..].strip_prefix('-') {
        let is_letter = after.bytes().take(2).take_while(u8::is_ascii_alphabetic).count() == 1;
        let part = number(after).map(str::len).or(is_letter.then_some(1));
        end += part.map_or(0, |length| 1 + length);
    }
    Some(&text[..end])
}

pub(super) fn definitions(text: &str, outline: &Outline) -> Vec<Definition> {
    let lines = line::all(text, outline);
    let mut found: Vec<Definition> = Vec::new();
    // They are read from the end, since a requirement stops where the next one starts.
    let mut next = lines.len();
    let mut next_heading = lines.len();
    for (index, line) in lines.iter().enumerate().rev() {
        let story = story(text, line);
        let is_story = story.is_some();
        let Some(mut definition) = story.or_else(|| requirement(text, line)) else { continue };
        let has_section = is_story && line.level > 0;
        let end = if has_section { next_heading } else { next };
        definition.body = line::body(text, &lines[index..end]);
        if !is_story && line.level == 0 {
            definition.title.end = definition.body.end;
        }
        found.push(definition);
        next = index;
        if has_section {
            next_heading = index;
        }
    }
    found.reverse();
    found
}

fn story(text: &str, line: &Line) -> Option<Definition> {
    let written = line.text(text);
    if line.level == 0 && !written.starts_with("**") {
        return None;
    }
    let words = written.trim_start_matches(|c: char| !c.is_alphanumeric());
    let is_usual = after_word(words, STORY_WORDS[0]).is_some();
    // In any language, the template ends the heading with a priority such as `P1)`.
    let after_other_words = || {
        let has_priority = split_number(words.strip_suffix([')', '）'])?).0.ends_with('P');
        let rest = words.trim_start_matches(|c: char| c.is_alphabetic() || c == ' ');
        let has_words = rest.len() < words.len() && after_word(words, "phase").is_none();
        (has_priority && has_words && line.level == 3).then_some(rest)
    };
    let rest = after_story_words(words).or_else(after_other_words)?;
    let number = number(rest)?;
    Some(Definition {
        name: story_name(number),
        story: None,
        title: line.span.end - rest.len() + number.len()..line.span.end,
        body: line.span.clone(),
        is_certain: is_usual && line.level == 3,
    })
}

/// The text from the number on, if `text` starts as `User Story 3` does.
fn after_story_words(text: &str) -> Option<&str> {
    STORY_WORDS.iter().find_map(|word| {
        let rest = after_word(text, word)?.trim_start_matches([' ', '\u{A0}', '-', '#']);
        number(rest).map(|_| rest)
    })
}

/// The stories that headings name, as `## Phase 5: User Story 3 - Title` does.
pub(super) fn stories_in_headings(text: &str) -> Vec<String> {
    let mut names = Vec::new();
    for heading in lines::split(text).filter(|line| line.starts_with('#')) {
        for (at, _) in heading.char_indices() {
            if !heading[..at].ends_with(char::is_alphanumeric)
                && let Some(number) = after_story_words(&heading[at..]).and_then(number)
            {
                names.push(story_name(number));
            }
        }
    }
    names
}

pub(super) fn story_name(number: &str) -> String {
    format!("US{}", id::loosely(number))
}

fn requirement(text: &str, line: &Line) -> Option<Definition> {
    let written = line.text(text);
    let in_table = written.strip_prefix('|').map(str::trim_start);
    let start = unmarked(in_table.unwrap_or(written));
    let start = start.strip_prefix('[').unwrap_or(start);
    let id = requirement_id(start)?;
    let rest = unmarked(start[id.len()..].trim_start_matches(']'));
    let is_bold = written.starts_with("**");
    let has_colon = rest.starts_with([':', '：']);
    // A wrapped line of prose may start with an id too.
    if !(is_bold || has_colon || line.is_item() || line.level > 0 || in_table.is_some()) {
        return None;
    }
    Some(Definition {
        name: id.to_owned(),
        story: None,
        title: line.span.end - rest.len()..line.span.end,
        body: line.span.clone(),
        is_certain: is_bold && line.is_item() && line.mark.is_none() && line.indent == 0,
    })
}

pub(super) fn judge(name: &str, defined: &Defined) -> Verdict {
    // `FR-003b` and `FR-003.2` may name a clause of FR-003, and FR-003 may be split into FR-003a and more.
    let without_letter = name.trim_end_matches(|c: char| c.is_ascii_lowercase());
    let whole = name.split_once('.').map_or(without_letter, |(whole, _)| whole);
    let first_of_range = name.rsplit_once('-').map_or(name, |(first, _)| first);
    for other in
        [whole.to_owned(), first_of_range.to_owned(), format!("{name}a"), format!("{name}.1")]
    {
        if defined.has(&other) {
            return Verdict::Means(other);
        }
    }
    let prefix = REQUIREMENT_PREFIXES.into_iter().find(|prefix| name.starts_with(prefix));
    if defined.has_any_starting(prefix.unwrap_or("US")) {
        Verdict::Missing
    } else {
        Verdict::Unknown
    }
}

/// The section of a plan that is called Summary, or else its first, as a translation has it.
pub(super) fn summary(text: &str) -> Option<Span> {
    let outline = Outline::skim(text);
    let sections = || outline.headings.iter().filter(|heading| heading.level == 2);
    let is_summary = |span: &Span| text[span.clone()].to_lowercase().contains("summary");
    let named = sections().find(|heading| is_summary(&heading.span));
    let start = named.or_else(|| sections().next())?.span.start;
    let next = sections().find(|heading| heading.span.start > start);
    Some(lines::trim(text, start..next.map_or(text.len(), |heading| heading.span.start)))
}
