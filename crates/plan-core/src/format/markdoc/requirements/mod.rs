//! The requirements of a spec: its list items and headings that start with a label such as `R3:`.

#[cfg(test)]
mod tests;

use std::collections::HashMap;
use std::sync::{Arc, LazyLock};

use crate::format::ParsedFile;
use crate::format::shared::task_list::short_title;
use crate::model::{Entity, Problem, ProblemKind};
use crate::schema::{Schema, TypeSchema};
use crate::syntax::Outline;
use crate::syntax::tag::without_annotation;
use crate::text::{Span, lines};

/// What a label starts with. Any capitals would also take in `S3`, `H2` and `UTF-8`.
const PREFIXES: &[&str] = &["R", "REQ", "FR", "NFR", "BR", "SC", "AC", "US"];

const LONGEST_LABEL: usize = 40;

/// How many repeated labels of one spec are named.
const MOST_REPEATS: usize = 20;

static REQUIREMENT: LazyLock<Arc<TypeSchema>> =
    LazyLock::new(|| Arc::new(TypeSchema::requirement(super::ROW.name)));

/// An item or a heading that starts with a label.
struct Labelled<'t> {
    label: &'t str,
    /// Whether a sign or bold type sets the label off. If not, it may only be a mention, and gives way.
    is_set_off: bool,
    /// What follows the label in its heading or first paragraph.
    title: Span,
    body: Span,
}

/// Adds the requirements of `spec` to `parsed`.
pub(super) fn read(spec: &Entity, outline: &Outline, schema: &Schema, parsed: &mut ParsedFile) {
    let mut found = labelled_headings(spec, outline);
    found.extend(labelled_items(spec, outline));
    // A project may have a type of its own whose ids look like labels.
    found.retain(|one| schema.leading_id(one.label).is_none());
    found.sort_by_cached_key(|one| one.body.start);

    let mut defining: HashMap<String, usize> = HashMap::new();
    for (index, one) in found.iter().enumerate() {
        let first = defining.entry(one.label.to_owned()).or_insert(index);
        if one.is_set_off && !found[*first].is_set_off {
            *first = index;
        }
    }
    let mut repeats = 0;
    // The id and the end of the last requirement that stands in no other.
    let mut outer = (String::new(), 0);
    for (index, one) in found.iter().enumerate() {
        let first = defining[one.label];
        if first != index {
            if one.is_set_off == found[first].is_set_off && repeats < MOST_REPEATS {
                repeats += 1;
                parsed.problems.push(repeated(spec, &found[first], one));
            }
            continue;
        }
        let id = format!("{}#{}", spec.id, one.label);
        let mut owner = &spec.id;
        if one.body.start < outer.1 {
            owner = &outer.0;
        } else {
            outer = (id.clone(), one.body.end);
        }
        let head = one.body.start..one.title.start;
        let mut requirement =
            Entity::requirement(&spec.source, &REQUIREMENT, id, owner, head, one.body.clone());
        let title = short_title(without_annotation(spec.text(one.title.clone())));
        requirement.title = Some(title).filter(|title| !title.is_empty());
        parsed.requirements.push(Arc::new(requirement));
    }
}

fn repeated(spec: &Entity, first: &Labelled, again: &Labelled) -> Problem {
    let line = spec.source.position(first.body.start).line;
    ProblemKind::RepeatedRequirement.at(
        again.body.start..again.title.start,
        format!("{}#{} is defined again, but the id leads to line {line}", spec.id, again.label),
        "give one of them a free label",
    )
}

fn labelled_headings<'t>(spec: &'t Entity, outline: &Outline) -> Vec<Labelled<'t>> {
    let text = &spec.source.text;
    let mut found = Vec::new();
    for (index, heading) in outline.headings.iter().enumerate() {
        if heading.level == 1 || heading.nested || !spec.body.contains(&heading.span.start) {
            continue;
        }
        let words = heading.span.start + heading.level..heading.span.end.min(spec.body.end);
        let Some(mut one) = labelled(text, words) else { continue };
        let mut later = outline.headings[index + 1..].iter();
        let next = later.find(|next| !next.nested && next.level <= heading.level);
        let end = next.map_or(spec.body.end, |next| next.span.start.min(spec.body.end));
        one.body = heading.span.start..end;
        found.push(one);
    }
    found
}

fn labelled_items<'t>(spec: &'t Entity, outline: &Outline) -> Vec<Labelled<'t>> {
    let text = &spec.source.text;
    let mut found = Vec::new();
    for item in &outline.items {
        if item.quoted || !spec.body.contains(&item.span.start) {
            continue;
        }
        let start = item.mark(text).map_or(item.lead.start, |mark| mark.end + 1);
        let lead_end = item.lead.end.min(spec.body.end);
        let Some(mut one) = labelled(text, start..lead_end) else { continue };
        one.body = item.span.start..item_end(text, item.span.start..lead_end, spec.body.end);
        found.push(one);
    }
    found
}

/// Where the item ends whose marker and first paragraph are `start`. A skimmed outline does not say.
fn item_end(text: &str, start: Span, limit: usize) -> usize {
    let margin = lines::width(&text[lines::start(text, start.start)..start.start]);
    let mut end = lines::trim(text, start).end;
    let mut is_in_paragraph = false;
    for line in lines::spans(text, lines::next(text, end).min(limit)..limit) {
        let content = text[line.clone()].trim_start();
        if content.is_empty() {
            is_in_paragraph = false;
            continue;
        }
        let is_wrapped = is_in_paragraph && content.starts_with(char::is_alphabetic);
        if lines::width(&text[line.start..line.end - content.len()]) <= margin + 1 && !is_wrapped {
            break;
        }
        is_in_paragraph = !content.starts_with(['`', '~']);
        end = line.end;
    }
    end
}

/// The label that `words` start with. The caller fills in the body.
fn labelled(text: &str, words: Span) -> Option<Labelled<'_>> {
    let written = text.get(words.clone())?;
    // Most items start with an ordinary word, and the second letter of a label is never small.
    if matches!(written.as_bytes(), [_, b'a'..=b'z', ..]) {
        return None;
    }
    let plain = written.trim_start();
    let inside = plain.trim_start_matches(['*', '_', '[']);
    let label = leading_label(inside)?;
    let after = &inside[label.len()..];
    let rest = after.trim_start_matches(['*', '_', ']', ':', '：', '.', ')']);
    let signs = &after[..after.len() - rest.len()];
    let is_link = signs.ends_with(']') && rest.starts_with(['(', '[']);
    let ends_here = rest.is_empty() || rest.starts_with(char::is_whitespace);
    if is_link || !ends_here && !signs.contains([':', '：']) {
        return None;
    }
    let next = rest.trim_start();
    // A remark may stand between a label and its colon, as in `R3 (must):`.
    let after_remark = next.strip_prefix('(').and_then(|remark| remark.split_once(')'));
    let is_set_off = !signs.is_empty()
        || next.is_empty()
        || next.starts_with(['—', '–', ':', '|'])
        || next.starts_with("- ")
        || after_remark.is_some_and(|(_, rest)| rest.starts_with([':', '*']));
    // Without a hyphen or a sign, it is as likely a name, as in "R2 buckets".
    if !is_set_off && !label.contains('-') {
        return None;
    }
    let title = words.end - rest.len()..words.end;
    Some(Labelled { label, is_set_off, title, body: words })
}

/// `R3`, `FR-001a`, `REQ-1.2` or `REQ-AUTH-7`, at the start of `text`.
fn leading_label(text: &str) -> Option<&str> {
    let is_capital = |c: char| c.is_ascii_uppercase();
    let is_digit = |c: char| c.is_ascii_digit();
    let mut rest = text.trim_start_matches(is_capital);
    if !PREFIXES.contains(&&text[..text.len() - rest.len()]) {
        return None;
    }
    if let Some(after) = rest.strip_prefix('-') {
        rest = after.trim_start_matches(is_capital).strip_prefix('-').unwrap_or(after);
    }
    if !rest.starts_with(is_digit) {
        return None;
    }
    rest = rest.trim_start_matches(is_digit);
    while let Some(part) = rest.strip_prefix('.').filter(|part| part.starts_with(is_digit)) {
        rest = part.trim_start_matches(is_digit);
    }
    rest = rest.strip_prefix(|c: char| c.is_ascii_lowercase()).unwrap_or(rest);
    Some(&text[..text.len() - rest.len()]).filter(|label| label.len() <= LONGEST_LABEL)
}
