//! The requirements of a spec and their criteria. Item 3 under `Requirement 2` is `R2.3`.

use super::words;
use crate::format::shared::task_list::line::{self, Line, unmarked};
use crate::format::shared::task_list::names::{after_word, digits, number, split_number};
use crate::format::shared::task_list::{Defined, Definition, Verdict};
use crate::schema::id;
use crate::syntax::Outline;
use crate::text::{Span, lines};

/// The name of a requirement or a criterion within its spec.
pub(super) fn name(number: &str) -> String {
    format!("R{}", id::loosely(number))
}

pub(super) fn definitions(text: &str, outline: &Outline) -> Vec<Definition> {
    let lines = line::all(text, outline);
    let has_named_headings = lines.iter().any(|line| named_heading(text, line).is_some());
    let heading = |line: &Line| {
        if has_named_headings { named_heading(text, line) } else { numbered_heading(text, line) }
    };
    let mut found = Vec::new();
    let mut start = 0;
    while start < lines.len() {
        let first = &lines[start];
        let story = heading(first);
        // A requirement goes on under deeper headings, such as the one above its criteria.
        let ends = |line: &Line| {
            line.level > 0
                && (story.is_none()
                    || line.level <= first.level && !is_criteria_label(text, line)
                    || heading(line).is_some())
        };
        let end = start + 1 + lines[start + 1..].iter().take_while(|line| !ends(line)).count();
        // A heading with only a number may be anything, so it takes criteria to make it a requirement.
        let is_guessed = story.is_some() && !has_named_headings;
        let mut own = section(text, &lines[start..end], story);
        if is_guessed {
            own.iter_mut().for_each(|definition| definition.is_certain = false);
        }
        if !is_guessed || own.len() > 1 {
            found.extend(own);
        }
        start = end;
    }
    found
}

/// The number of a heading such as `Requirement 2: Title` or `FR-2 Title`, and where its title starts.
fn named_heading(text: &str, line: &Line) -> Option<(String, usize)> {
    if line.level == 0 {
        return None;
    }
    let rest = line.text(text).trim_start_matches(|c: char| !c.is_alphanumeric());
    let rest = words::after_prefix(rest)?;
    let number = number(rest)?;
    Some((name(number), line.span.end - rest.len() + number.len()))
}

/// The same for a heading such as `2. Title`.
fn numbered_heading(text: &str, line: &Line) -> Option<(String, usize)> {
    let number = digits(&text[line.marker.clone()]);
    (line.level == 3 && !number.is_empty()).then(|| (name(number), line.content))
}

fn is_criteria_label(text: &str, line: &Line) -> bool {
    after_word(unmarked(line.text(text)), "acceptance criteria").is_some()
}

/// The story that the first of `lines` starts, if it starts one, and the criteria in the others.
fn section(text: &str, lines: &[Line], story: Option<(String, usize)>) -> Vec<Definition> {
    let heading = &lines[0];
    let label = lines.iter().position(|line| is_criteria_label(text, line));
    let mut criteria = numbered_in_full(text, lines);
    let is_named = story.is_some();
    let story = match story {
        Some((name, title_start)) => {
            let own = format!("{name}.");
            criteria.retain(|criterion| criterion.name.starts_with(&own));
            if criteria.is_empty() {
                criteria = listed(text, &lines[label.unwrap_or(0) + 1..], &name, label.is_some());
            }
            Some((name, title_start))
        }
        // A bugfix has no such headings. Its own say whether a criterion is the defect or the cure.
        None => criteria
            .first()
            .filter(|_| heading.level > 0)
            .and_then(|first| Some((first.name.split_once('.')?.0.to_owned(), heading.content))),
    };
    let Some((name, title_start)) = story else { return criteria };

    let end = criteria.first().map_or(usize::MAX, |first| first.body.start);
    let mut introduction = lines.iter().take_while(|line| line.span.start < end);
    let is_text =
        |line: &&Line| !line.is_blank() && line.level == 0 && !is_criteria_label(text, line);
    let last = introduction.by_ref().filter(is_text).last().unwrap_or(heading);
    let own = format!("{name}.");
    for criterion in criteria.iter_mut().filter(|criterion| criterion.name.starts_with(&own)) {
        criterion.story = Some(name.clone());
    }
    let title = title_start..heading.span.end;
    let body = heading.span.start..last.span.end;
    criteria.insert(0, Definition { name, story: None, title, body, is_certain: is_named });
    criteria
}

fn criterion(name: String, start: usize, title: Span) -> Definition {
    Definition { name, story: None, body: start..title.end, title, is_certain: true }
}

/// The criteria that start with their whole number, such as `2.3`.
fn numbered_in_full(text: &str, lines: &[Line]) -> Vec<Definition> {
    let mut starts: Vec<(usize, &str, usize)> = Vec::new();
    for (index, line) in lines.iter().enumerate() {
        let rest = unmarked(line.text(text));
        let rest = words::after_prefix(rest).unwrap_or(rest);
        let Some(number) = number(rest).filter(|number| number.contains('.')) else { continue };
        let after = rest[number.len()..].trim_start_matches(['*', '_', '.', ':', ')']);
        // A wrapped line of prose may start with a number too.
        let is_set_off = index == 0 || line.is_item() || line.level > 0 || {
            let above = &lines[index - 1];
            above.is_blank() || above.level > 0 || is_criteria_label(text, above)
        };
        let is_next = starts.last().is_some_and(|(_, last, _)| follows(number, last));
        if after.starts_with(char::is_whitespace) && (is_set_off || is_next) {
            starts.push((index, number, line.span.end - after.len()));
        }
    }
    let mut criteria = Vec::new();
    for (place, &(index, number, title_start)) in starts.iter().enumerate() {
        let end = starts.get(place + 1).map_or(lines.len(), |next| next.0);
        let body = line::body(text, &lines[index..end]);
        criteria.push(criterion(name(number), body.start, title_start..body.end));
    }
    criteria
}

fn follows(number: &str, last: &str) -> bool {
    let (series, own) = split_number(number);
    let (last_series, before) = split_number(last);
    series == last_series && own.parse::<u64>().ok() > before.parse().ok()
}

/// The criteria that are the items of a list. Bullets count only under a label that says what they are.
fn listed(text: &str, lines: &[Line], story: &str, is_labelled: bool) -> Vec<Definition> {
    let written = |line: &Line| digits(&text[line.marker.clone()]).parse::<u32>().ok();
    let has_numbers = lines.iter().any(|line| line.level == 0 && written(line).is_some());
    let is_item = |line: &Line| {
        line.level == 0
            && if has_numbers { written(line).is_some() } else { is_labelled && line.is_item() }
    };
    let mut criteria = Vec::new();
    let mut last: u64 = 0;
    let mut index = 0;
    while let Some(line) = lines.get(index) {
        if !is_item(line) {
            run_together(text, line, story, &mut last, &mut criteria);
            index += 1;
            continue;
        }
        // People cite the number that they see. Where every item says `1.`, that is its place.
        last = (last + 1).max(written(line).map_or(0, u64::from));
        // The next item may stand a little further in, as when numbers are aligned at the right.
        let is_next = |other: &Line| is_item(other) && other.indent < line.indent + 2;
        let next =
            index + 1 + lines[index + 1..].iter().take_while(|other| !is_next(other)).count();
        index += line::extent(text, &lines[index..next]);
        let title = line.content..lines[index - 1].span.end;
        criteria.push(criterion(format!("{story}.{last}"), line.span.start, title));
    }
    criteria
}

/// A formatter joins a list to the line above it unless it starts with 1: `Tools: 4. FOR … 5. FOR …`.
fn run_together(text: &str, line: &Line, story: &str, last: &mut u64, found: &mut Vec<Definition>) {
    let mut rest = line.span.clone();
    let mut is_first = true;
    loop {
        let marker = format!(" {}. ", *last + 1);
        let Some(at) = text[rest.clone()].find(&marker).map(|at| rest.start + at) else { return };
        if is_first && !text[..at].ends_with([':', '*']) {
            return;
        }
        if let Some(before) = found.last_mut().filter(|_| !is_first) {
            before.title = lines::trim(text, before.title.start..at);
            before.body.end = before.title.end;
        }
        *last += 1;
        is_first = false;
        rest.start = at + marker.len();
        found.push(criterion(format!("{story}.{last}"), at + 1, rest.clone()));
    }
}

pub(super) fn judge(name: &str, defined: &Defined) -> Verdict {
    if defined.is_empty() {
        return Verdict::Unknown;
    }
    // `2.3a` names a clause of 2.3.
    let without_letter = name.trim_end_matches(|c: char| c.is_ascii_lowercase());
    if defined.has(without_letter) {
        return Verdict::Means(without_letter.to_owned());
    }
    match name.rsplit_once('.') {
        Some((whole, _))
            if defined.has(whole) && !defined.has_any_starting(&format!("{whole}.")) =>
        {
            if whole.contains('.') { Verdict::Means(whole.to_owned()) } else { Verdict::Unknown }
        }
        None if defined.has_any_starting(&format!("{name}.")) => Verdict::Unknown,
        _ => Verdict::Missing,
    }
}
