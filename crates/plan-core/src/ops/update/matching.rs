//! Finds the criteria that a caller names by their text or place. It never guesses between several.

use std::collections::{BTreeMap, HashMap};

use schemars::JsonSchema;
use serde::Serialize;
use serde_json::json;

use crate::model::{Criterion, Entity};
use crate::ops::{FieldChange, UpdateInput};
use crate::text::lines;
use crate::text::words::{count, either, excerpt, is_word_character, leading_number, squeeze};
use crate::{Error, Result};

const CANDIDATES: usize = 10;

/// For how many texts the closest criteria are looked for, which is slow in a huge entity.
const ADVISED: usize = 20;

/// A text that names no single criterion.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Unmatched {
    /// The text as it was given.
    pub text: String,
    /// Why.
    pub reason: UnmatchedReason,
    /// Up to ten criteria that it matches, or else that come closest.
    pub candidates: Vec<String>,
}

/// Why a text names no single criterion.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum UnmatchedReason {
    /// No criterion has it.
    NotFound,
    /// Several have.
    Ambiguous,
}

#[derive(Default)]
pub(in crate::ops) struct Found {
    /// The criteria to change, by index, with their new state.
    pub marks: BTreeMap<usize, bool>,
    pub matched: Vec<String>,
    pub unmatched: Vec<Unmatched>,
    pub warnings: Vec<String>,
    /// The texts that fit one criterion to change, but also one that is already as asked.
    pub doubts: Vec<String>,
}

impl Found {
    pub(super) fn changes(&self, entity: &Entity) -> impl Iterator<Item = FieldChange> {
        self.marks.iter().map(|(&index, &checked)| {
            let line = |checked| {
                format!("[{}] {}", if checked { 'x' } else { ' ' }, entity.criteria[index].text)
            };
            FieldChange::new("criterion", line(!checked), line(checked))
        })
    }
}

/// Every text is matched against the file as it was, so their order makes no difference.
pub(in crate::ops) fn find(entity: &Entity, input: &UpdateInput) -> Result<Found> {
    let texts: Vec<_> = entity.criteria.iter().map(|criterion| squeeze(&criterion.text)).collect();
    let mut by_text: HashMap<&str, Vec<usize>> = HashMap::new();
    texts.iter().enumerate().for_each(|(index, text)| by_text.entry(text).or_default().push(index));

    let mut found = Found::default();
    let mut asked = BTreeMap::new();
    let mut take = |found: &mut Found, index: usize, checked: bool| {
        if asked.insert(index, checked) == Some(!checked) {
            let message = format!("\"{}\" is given both to tick and to clear", texts[index]);
            return Err(Error::invalid(message));
        }
        let criterion = &entity.criteria[index];
        found.matched.push(criterion.text.clone());
        found.marks.extend((criterion.checked != checked).then_some((index, checked)));
        Ok(())
    };
    for (given, places, checked) in
        [(&input.check, &input.check_at, true), (&input.uncheck, &input.uncheck_at, false)]
    {
        for &place in places {
            if !(1..=texts.len()).contains(&place) {
                return Err(Error::invalid(format!("{} has no criterion {place}", entity.id))
                    .with_hint(format!("it has {}", count(texts.len(), "criterion", "criteria"))));
            }
            take(&mut found, place - 1, checked)?;
        }
        let mut times: HashMap<_, usize> = HashMap::new();
        given.iter().for_each(|text| *times.entry(squeeze(text)).or_default() += 1);
        for text in given {
            let needle = squeeze(text);
            let Some(times) = times.remove(&needle) else { continue };
            if needle.is_empty() {
                return Err(Error::invalid("the text of a criterion is empty"));
            }
            let whole = by_text.get(needle.as_str()).cloned();
            let is_whole = whole.is_some();
            let all = whole.unwrap_or_else(|| partial(entity, &texts, &needle));
            let (as_asked, opposite): (Vec<usize>, Vec<usize>) =
                all.iter().partition(|&&i| entity.criteria[i].checked == checked);
            if !is_whole && let ([changed], [other, ..]) = (&opposite[..], &as_asked[..]) {
                let changed = &texts[*changed];
                let other = &texts[*other];
                let state = if checked { "ticked" } else { "cleared" };
                found.doubts.push(text.clone());
                found.warnings.push(format!(
                    "\"{needle}\" {state} \"{changed}\", but fits \"{other}\" just as well, \
                     which was {state} already"
                ));
            }
            let hits = if opposite.is_empty() { &all } else { &opposite };
            // Criteria with the very same text can only be told apart by naming it once for each.
            if hits.len() == 1 || is_whole && (opposite.is_empty() || hits.len() <= times) {
                hits.iter().try_for_each(|&index| take(&mut found, index, checked))?;
                continue;
            }
            let (reason, near) = if !hits.is_empty() {
                (UnmatchedReason::Ambiguous, hits.clone())
            } else if found.unmatched.len() < ADVISED {
                (UnmatchedReason::NotFound, closest(&texts, &needle))
            } else {
                (UnmatchedReason::NotFound, Vec::new())
            };
            let candidates =
                near.iter().take(CANDIDATES).map(|&i| entity.criteria[i].text.clone()).collect();
            found.unmatched.push(Unmatched { text: text.clone(), reason, candidates });
        }
    }
    Ok(found)
}

/// The index of the one criterion that `text` names, whatever its state. `id` is for the refusal.
pub(in crate::ops) fn only(entity: &Entity, id: &str, text: &str) -> Result<usize> {
    let texts: Vec<_> = entity.criteria.iter().map(|criterion| squeeze(&criterion.text)).collect();
    let needle = squeeze(text);
    if needle.is_empty() {
        return Err(Error::invalid("the text of a criterion is empty"));
    }
    let mut hits: Vec<_> = (0..texts.len()).filter(|&index| texts[index] == needle).collect();
    let is_whole = !hits.is_empty();
    if !is_whole {
        hits = partial(entity, &texts, &needle);
    }
    let (reason, how_many, near) = match hits[..] {
        [index] => return Ok(index),
        [] => (UnmatchedReason::NotFound, "no criterion", closest(&texts, &needle)),
        _ => (UnmatchedReason::Ambiguous, "several criteria", hits),
    };
    let candidates: Vec<_> = near.iter().take(CANDIDATES).map(|&i| texts[i].clone()).collect();
    let quoted: Vec<_> = candidates.iter().map(|text| format!("\"{}\"", excerpt(text))).collect();
    let hint = if is_whole {
        "they have the very same text, so set their whole section".to_owned()
    } else if quoted.is_empty() {
        "give its whole text, as `show` has it".to_owned()
    } else {
        format!("did you mean {}?", either(&quoted))
    };
    let unmatched = Unmatched { text: text.to_owned(), reason, candidates };
    Err(Error::invalid(format!("\"{}\" matches {how_many} of {id}", excerpt(text)))
        .with_hint(hint)
        .with_details(json!({ "unmatched": [unmatched] })))
}

/// The criteria that `needle` names by their number, or by a part of their text.
fn partial(entity: &Entity, texts: &[String], needle: &str) -> Vec<usize> {
    let number = needle.trim_end_matches('.');
    if entity.schema.is_checklist && leading_number(number) == Some(number) {
        return with_number(texts, number);
    }
    let hits = with_part(texts, needle);
    if !hits.is_empty() {
        return hits;
    }
    // A caller may copy a criterion from the file, with a number such as `#2` that its text lacks.
    with_part(&Vec::from_iter(entity.criteria.iter().map(first_line)), needle)
}

/// What follows a criterion's box on its line.
fn first_line(criterion: &Criterion) -> String {
    let text = &criterion.source.text;
    let line = &text[criterion.mark.end..lines::end(text, criterion.mark.end)];
    squeeze(line.strip_prefix(']').unwrap_or(line))
}

/// The tasks that have this number. Those that only mention it are not meant.
fn with_number(texts: &[String], number: &str) -> Vec<usize> {
    (0..texts.len()).filter(|&index| leading_number(&texts[index]) == Some(number)).collect()
}

/// The criteria that have `part` as whole words, or if none does, those that have it anywhere.
///
/// Their state plays no role here. Otherwise, repeating a call for "AC1" would go on to "AC10".
fn with_part(texts: &[String], part: &str) -> Vec<usize> {
    let anywhere: Vec<_> = (0..texts.len()).filter(|&i| texts[i].contains(part)).collect();
    let as_words: Vec<_> =
        anywhere.iter().copied().filter(|&i| has_whole_words(&texts[i], part)).collect();
    if as_words.is_empty() { anywhere } else { as_words }
}

fn has_whole_words(text: &str, part: &str) -> bool {
    text.match_indices(part).any(|(start, _)| {
        let before = text[..start].chars().rev();
        let after = text[start + part.len()..].chars();
        !word_goes_on(part.chars().next(), before) && !word_goes_on(part.chars().next_back(), after)
    })
}

/// Whether the word at the `edge` of a match goes on in the characters `beyond` it, nearest first.
/// A name such as `save_all` is one word, and so is a number such as `1.2`.
fn word_goes_on(edge: Option<char>, mut beyond: impl Iterator<Item = char>) -> bool {
    let Some(edge) = edge.filter(|&c| is_word_character(c)) else { return false };
    match beyond.next() {
        Some('_') => beyond.next().is_some_and(is_word_character),
        Some('.' | ',') => edge.is_numeric() && beyond.next().is_some_and(char::is_numeric),
        Some(next) => is_word_character(next) && is_unspaced(next) == is_unspaced(edge),
        None => false,
    }
}

/// Whether `c` is of a script that puts no space before or after a name such as `AC1`: Thai, Lao,
/// Chinese, Japanese or Korean.
fn is_unspaced(c: char) -> bool {
    matches!(
        c,
        '\u{0E00}'..='\u{0EFF}'
            | '\u{3005}'..='\u{9FFF}'
            | '\u{AC00}'..='\u{D7FF}'
            | '\u{F900}'..='\u{FAFF}'
            | '\u{FF66}'..='\u{FFDC}'
            | '\u{20000}'..='\u{3FFFF}'
    )
}

/// The criteria that have the most of the needle's words, if that is at least half of them.
fn closest(texts: &[String], needle: &str) -> Vec<usize> {
    let needle = needle.to_lowercase();
    let words: Vec<_> =
        needle.split(|c: char| !c.is_alphanumeric()).filter(|w| !w.is_empty()).take(32).collect();
    let shared = |text: &String| {
        let text = text.to_lowercase();
        words.iter().filter(|word| text.contains(**word)).count()
    };
    let scores: Vec<_> = texts.iter().map(shared).collect();
    let best = scores.iter().copied().max().filter(|&best| best > 0 && best * 2 >= words.len());
    (0..texts.len()).filter(|&index| Some(scores[index]) == best).collect()
}
