//! Finds the one place where some words stand, however the file wraps them, and replaces them.

use serde_json::json;

use super::Replacement;
use super::stage::{PROSE, Work};
use crate::format::Content;
use crate::model::StepForm;
use crate::ops::FieldChange;
use crate::text::words::{excerpt, several};
use crate::text::{Span, Splice, lines};
use crate::{Error, Result};

/// How many of the places of an ambiguous text are given.
const PLACES: usize = 20;

/// A text with one space for each run of white space, and a line break only for a blank line.
struct Unwrapped {
    text: String,
    /// Where each of its bytes is in the original, and then where the original ends.
    places: Vec<usize>,
}

/// A text in which words are looked for.
struct Haystack {
    editor: usize,
    /// The step that it is the text of, if that is a value in the front matter. Otherwise it is the body.
    todo: Option<usize>,
    text: String,
    unwrapped: Unwrapped,
}

pub(super) struct Found<'a> {
    editor: usize,
    todo: Option<usize>,
    /// From the start of the body, which an edit of the front matter moves, or of the step's text.
    span: Span,
    new: &'a str,
    given: &'a Replacement,
}

impl Haystack {
    /// Whether `hit` cuts no word or number in two, as "Version 1" would "Version 11".
    fn has_whole_words(&self, hit: Span) -> bool {
        let text = self.unwrapped.text.as_bytes();
        let cuts = |at: usize| {
            at > 0
                && text
                    .get(at - 1..=at)
                    .is_some_and(|pair| pair.iter().all(u8::is_ascii_alphanumeric))
        };
        !cuts(hit.start) && !cuts(hit.end)
    }
}

impl Found<'_> {
    /// Only what differs. So two edits that each add something after the same words can both be made.
    fn without_common_ends(self, text: &str) -> Self {
        let (start, end) = common_ends(&text[self.span.clone()], self.new);
        let span = self.span.start + start..self.span.end - end;
        Self { span, new: &self.new[start..self.new.len() - end], ..self }
    }
}

/// How many bytes two texts have in common at their starts, and how many more at their ends.
fn common_ends(old: &str, new: &str) -> (usize, usize) {
    // A line ending must stay whole, however each text writes it.
    let length = |(a, b): (char, char)| (a == b && a != '\r').then(|| a.len_utf8());
    let start: usize = old.chars().zip(new.chars()).map_while(length).sum();
    let ends = old[start..].chars().rev().zip(new[start..].chars().rev());
    let end: usize = ends.map_while(length).sum();
    let parts_ending =
        old[..old.len() - end].ends_with('\r') && old[old.len() - end..].starts_with('\n');
    (start, end - usize::from(parts_ending))
}

impl Unwrapped {
    fn of(original: &str) -> Self {
        let mut text = String::with_capacity(original.len());
        let mut places = Vec::with_capacity(original.len() + 1);
        let mut breaks = 0;
        for (at, c) in original.char_indices() {
            // The signs of a quote are a part of its wrapping.
            if !c.is_whitespace() && (c != '>' || breaks == 0) {
                text.push(c);
                places.extend(at..at + c.len_utf8());
                breaks = 0;
                continue;
            }
            if !text.ends_with([' ', '\n']) {
                text.push(' ');
                places.push(at);
            }
            breaks += usize::from(c == '\n' || c == '\r' && !original[at..].starts_with("\r\n"));
            if breaks > 1 {
                text.pop();
                text.push('\n');
            }
        }
        places.push(original.len());
        Self { text, places }
    }

    fn original(&self, span: Span) -> Span {
        self.places[span.start]..self.places[span.end]
    }
}

fn haystacks(work: &Work) -> Vec<Haystack> {
    let mut all = Vec::new();
    let mut add = |editor, todo, text: String| {
        all.push(Haystack { editor, todo, unwrapped: Unwrapped::of(&text), text });
    };
    for (index, step) in work.entity(PROSE).steps.iter().enumerate() {
        if step.form == StepForm::Todo {
            add(PROSE, Some(index), step.text());
        }
    }
    for (editor, one) in work.editors.iter().enumerate() {
        let entity = one.entity();
        let mut text = entity.text(0..entity.body.end).to_owned();
        // A review quotes the words that it would change, and they would be found twice.
        if let Some(review) = entity.review().filter(|review| review.end <= text.len()) {
            text.replace_range(review.clone(), &"\0".repeat(review.len()));
        }
        add(editor, None, text.split_off(entity.body.start));
    }
    all
}

pub(super) fn find<'a>(work: &mut Work, given: &'a [Replacement]) -> Result<Vec<Found<'a>>> {
    if given.is_empty() {
        return Ok(Vec::new());
    }
    let haystacks = haystacks(work);
    let mut all = Vec::new();
    for given in given {
        let needle = Unwrapped::of(&given.old).text;
        if needle.trim().is_empty() {
            return Err(Error::invalid("the text to replace is empty"));
        }
        let mut hits = hits(&haystacks, &needle);
        if work.is_rewrite {
            hits.retain(|&(haystack, start)| {
                haystack.has_whole_words(start..start + needle.trim().len())
            });
        }
        let [(haystack, start)] = hits[..] else { return Err(refusal(work, given, &hits)) };
        let hit = start..start + needle.trim().len();
        let mut found = narrow(haystack, hit.clone(), given);
        let entity = work.entity(found.editor);
        if work.is_rewrite {
            let words = haystack.unwrapped.original(hit);
            let is_code = found.todo.is_none() && entity.is_hidden(entity.body.start + words.start);
            if is_code
                && given.old.trim().contains('\n')
                && exactly(&haystack.text, words, &given.old).is_none()
            {
                return Err(Error::invalid(format!(
                    "\"{}\" is code, and is not indented so in the file",
                    excerpt(&given.old)
                )));
            }
            found = found.without_common_ends(&haystack.text);
        }
        let what = format!("the words \"{}\"", excerpt(&given.old));
        let span = match found.todo {
            None => entity.body.start + found.span.start..entity.body.start + found.span.end,
            Some(index) => {
                // The value is at least as long in the file, so these places stay inside it.
                let action = &entity.steps[index].action;
                (action.start + found.span.start).min(action.end)
                    ..(action.start + found.span.end).min(action.end)
            }
        };
        work.reserve(found.editor, span, what)?;
        all.push(found);
    }
    Ok(all)
}

/// Where the words of `needle` start. White space at its ends stands for any, a blank line included.
fn hits<'h>(haystacks: &'h [Haystack], needle: &str) -> Vec<(&'h Haystack, usize)> {
    let words = needle.trim();
    let edges = |is_space: bool| if is_space { &[" ", "\n"][..] } else { &[""][..] };
    let mut hits = Vec::new();
    for haystack in haystacks {
        let text = &haystack.unwrapped.text;
        for before in edges(needle.starts_with([' ', '\n'])) {
            for after in edges(needle.ends_with([' ', '\n'])) {
                let whole = [before, words, after].concat();
                let mut places: Vec<_> = text.match_indices(&whole).map(|(at, _)| at).collect();
                // "a a" stands twice in "a a a".
                if let [first] = places[..] {
                    let next = text.ceil_char_boundary(first + 1);
                    places.extend(text[next..].find(&whole).map(|at| next + at));
                }
                hits.extend(places.into_iter().map(|at| (haystack, at + before.len())));
            }
        }
    }
    hits
}

/// Where the file wraps the words in its own way, only the part that differs is replaced.
fn narrow<'a>(haystack: &Haystack, hit: Span, given: &'a Replacement) -> Found<'a> {
    let Haystack { editor, todo, ref text, ref unwrapped } = *haystack;
    if let Some(span) = exactly(text, unwrapped.original(hit.clone()), &given.old) {
        return Found { editor, todo, span, new: &given.new, given };
    }
    let given_new = given.new.trim();
    let new = Unwrapped::of(given_new);
    let old = &unwrapped.text[hit.clone()];
    let (start, end) = common_ends(old, &new.text);
    let span = unwrapped.original(hit.start + start..hit.end - end);
    Found { editor, todo, span, new: &given_new[new.original(start..new.text.len() - end)], given }
}

/// Where all of `old` stands around its `words`, if the text has it just so but for its line endings.
fn exactly(text: &str, words: Span, old: &str) -> Option<Span> {
    let old = lines::normalise(old).replace('\n', lines::ending_near(text, words.start));
    let start = words.start.checked_sub(old.len() - old.trim_start().len())?;
    text.get(start..)?.starts_with(&old).then(|| start..start + old.len())
}

fn refusal(work: &Work, given: &Replacement, hits: &[(&Haystack, usize)]) -> Error {
    let id = &work.staged.id;
    let old = excerpt(&given.old);
    if hits.is_empty() {
        return Error::invalid(format!("\"{old}\" is not in the text of {id}"))
            .with_hint("copy the words from `show`, with their Markdown; a title has `title`")
            .with_details(json!({ "count": 0, "places": [] }));
    }
    let mut places = Vec::new();
    let mut names = Vec::new();
    for &(haystack, at) in hits.iter().take(PLACES) {
        let entity = work.entity(haystack.editor);
        let in_body = entity.body.start + haystack.unwrapped.places[at];
        let at = haystack.todo.map_or(in_body, |index| entity.steps[index].action.start);
        let line = entity.source.position(at).line;
        places.push(json!({ "path": entity.path(), "line": line }));
        names.push(if work.editors.len() > 1 {
            format!("{}:{line}", entity.path())
        } else {
            format!("line {line}")
        });
    }
    let mut names: Vec<_> = names.iter().map(String::as_str).collect();
    names.resize(hits.len(), "");
    Error::invalid(format!("\"{old}\" occurs {} times in {id}, at {}", hits.len(), several(&names)))
        .with_hint("give more of the words around it")
        .with_details(json!({ "count": hits.len(), "places": places }))
}

pub(super) fn apply(work: &mut Work, mut all: Vec<Found>) -> Result<()> {
    // From the last one up, so that the others keep their places.
    while let Some(last) =
        (0..all.len()).max_by_key(|&index| (all[index].span.start, all[index].span.end))
    {
        let Found { editor, todo, span, new, given } = all.remove(last);
        let said = Some(FieldChange::new("text", &given.old, &given.new));
        let entity = work.entity(editor);
        let Some(index) = todo else {
            let span = entity.body.start + span.start..entity.body.start + span.end;
            let content = if work.is_rewrite {
                Content::Rewrite { span, text: new }
            } else {
                Content::Replace { span, text: new }
            };
            work.apply(editor, content, said)?;
            continue;
        };
        // A step is written anew, so all that changes in it must change at once.
        let mut splices = vec![Splice::replace(span, new)];
        let others = all.extract_if(.., |other| other.todo == todo);
        splices.extend(others.map(|other| Splice::replace(other.span, other.new)));
        let text = Splice::apply(&entity.steps[index].text(), splices);
        work.apply(editor, Content::RewordStep { index, text: &text }, None)?;
    }
    Ok(())
}
