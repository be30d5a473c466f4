//! The number of a task, and its details `_Requirements: 1.1, 2.3_` and `_Depends: 1.2_`.

use super::{requirements, words};
use crate::format::shared::task_list::line::{Line, unmarked};
use crate::format::shared::task_list::names::{
    Mentions, after_range_sign, after_word, digits, number,
};
use crate::format::shared::task_list::{Item, Label};
use crate::schema::Relation;
use crate::text::lines;

const SEPARATORS: [char; 5] = [',', ';', '、', '，', '&'];

pub(super) fn label(line: &str) -> Option<Label> {
    let start = unmarked(line);
    let after_task = after_word(start, "task ");
    let start = after_task.unwrap_or(start);
    let name = number(start)?;
    let after_number = &start[name.len()..];
    let rest = after_number.trim_start_matches(['.', ':', ')', '*', '_', '\\']);
    // `3 retries succeed` is a box without a number, and so is `1.5x faster`.
    let is_set_off = after_task.is_some() || name.contains('.') || rest.len() < after_number.len();
    let is_ended = !rest.starts_with(|c: char| !c.is_whitespace()) || after_number.starts_with('.');
    if !is_set_off || !is_ended || name.ends_with('x') {
        return None;
    }
    let after_tag = rest.trim_start().strip_prefix("(P)");
    Some(Label {
        name: name.to_owned(),
        length: line.len() - after_tag.unwrap_or(rest).len(),
        is_parallel: after_tag.is_some() || rest.ends_with("(P)"),
        other_names: Vec::new(),
    })
}

pub(super) fn mentions(text: &str, item: &Item, line: &Line, mentions: &mut Mentions) {
    let own = &text[..line.span.end];
    let start = line.text(text);
    let is_detail = line.span.start != item.body.start;
    let mut likely = Vec::new();
    if is_detail {
        likely.push(unmarked(start));
        // `Validates: Requirements 1.2` has one word in front, in whichever language.
        let after_label = start.split_once([':', '：']).filter(|(label, _)| !label.contains(' '));
        likely.extend(after_label.map(|(_, rest)| unmarked(unmarked(rest).trim_start())));
    }
    likely.extend(start.split_once(" _").map(|(_, rest)| rest));
    for words in likely {
        let (relation, rest) = if let Some(rest) = words::after_requirement(words) {
            (Relation::Covers, rest)
        } else if let Some(rest) = after_word(words, "depends").filter(|_| is_detail) {
            (Relation::BlockedBy, rest.strip_prefix(" on").unwrap_or(rest))
        } else {
            continue;
        };
        let at = own.len() - rest.len();
        // A list that is wrapped goes on in the next line.
        let is_wrapped = own.ends_with(',') && own.len() < item.body.end;
        let end =
            if is_wrapped { lines::end(text, lines::next(text, own.len())) } else { own.len() };
        return entries(&text[..end], at, relation, mentions);
    }
}

/// Reads the list from `at` to the end of `text`. An entry such as `NFR-3` or `Property 4` is prose.
fn entries(text: &str, at: usize, relation: Relation, mentions: &mut Mentions) {
    let name = |number: &str| match relation {
        Relation::Covers => requirements::name(number),
        _ => number.to_owned(),
    };
    let place = |rest: &str| text.len() - rest.len();
    let mut rest = &text[at..];
    let mut is_after_prose = false;
    while !rest.is_empty() {
        rest = rest.trim_start_matches(|c: char| c.is_whitespace() || ":：*_`".contains(c));
        rest = rest.strip_prefix("and ").unwrap_or(rest);
        let start = place(rest);
        let bare = without_prefix(rest);
        let has_prefix = bare.len() < rest.len();
        let first = number(bare).filter(|first| {
            let is_alone = !bare[first.len()..].trim_start().starts_with(char::is_alphanumeric);
            first.contains('.') || is_alone && (has_prefix || !is_after_prose)
        });
        if let Some(first) = first {
            rest = &bare[first.len()..];
            // `FR-7` and `2.x` may mean a whole requirement, or something of the design's.
            let is_sure = first.contains('.') || !has_prefix && !rest.starts_with(".x");
            mentions.add(relation, name(first), start..if is_sure { place(rest) } else { start });
            if let Some(after_sign) = after_range_sign(rest).map(without_prefix)
                && let Some(last) = number(after_sign)
                && (last.contains('.') || !rest.starts_with(' '))
            {
                rest = &after_sign[last.len()..];
                let is_bare = first.contains('.') && !last.contains('.');
                let last = if is_bare { last.to_owned() } else { name(last) };
                mentions.add_through(&last, place(after_sign)..place(rest));
            }
            if rest.starts_with(" and ") {
                continue;
            }
        } else {
            is_after_prose = true;
        }
        rest = after_entry(rest);
    }
}

fn without_prefix(entry: &str) -> &str {
    words::after_prefix(entry).or_else(|| after_word(entry, "task ")).unwrap_or(entry)
}

/// What follows the next separator that is not in brackets.
fn after_entry(text: &str) -> &str {
    let mut depth = 0_usize;
    for (at, c) in text.char_indices() {
        match c {
            '(' | '（' => depth += 1,
            ')' | '）' => depth = depth.saturating_sub(1),
            _ if depth == 0 && SEPARATORS.contains(&c) => return &text[at + c.len_utf8()..],
            _ => {}
        }
    }
    ""
}

/// One more than the highest number under `parent_task`, or at the top.
pub(super) fn next_name(parent_task: Option<&str>, taken: &[&str]) -> Option<String> {
    let start = parent_task.map(|parent| format!("{parent}.")).unwrap_or_default();
    let numbers = taken.iter().filter_map(|name| digits(name.strip_prefix(&start)?).parse().ok());
    let highest: u64 = numbers.max().unwrap_or(0);
    Some(format!("{start}{}", highest.checked_add(1)?))
}
