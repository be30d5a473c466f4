//! Finds the criteria that a caller names by their text or place. It never guesses between several.

use std::collections::{BTreeMap, HashMap};

use schemars::JsonSchema;
use serde::Serialize;

use crate::model::Entity;
use crate::ops::{FieldChange, UpdateInput};
use crate::text::words::{count, squeeze};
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
pub(super) struct Found {
    /// The criteria to change, by index, with their new state.
    pub marks: BTreeMap<usize, bool>,
    pub matched: Vec<String>,
    pub unmatched: Vec<Unmatched>,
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
pub(super) fn find(entity: &Entity, input: &UpdateInput) -> Result<Found> {
    let texts: Vec<_> = entity.criteria.iter().map(|criterion| squeeze(&criterion.text)).collect();
    let mut by_text: HashMap<&str, Vec<usize>> = HashMap::new();
    texts.iter().enumerate().for_each(|(index, text)| by_text.entry(text).or_default().push(index));

    let (mut found, mut asked) = (Found::default(), BTreeMap::new());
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
            let all = whole.unwrap_or_else(|| {
                (0..texts.len()).filter(|&i| texts[i].contains(&needle)).collect()
            });
            let opposite: Vec<_> =
                all.iter().copied().filter(|&i| entity.criteria[i].checked != checked).collect();
            let hits = if opposite.is_empty() { &all } else { &opposite };
            // Criteria with the very same text can only be told apart by naming it once for each.
            if hits.len() == 1 || is_whole && (opposite.is_empty() || hits.len() <= times) {
                hits.iter().try_for_each(|&index| take(&mut found, index, checked))?;
                continue;
            }
            let (reason, near) = match hits.is_empty() {
                true if found.unmatched.len() >= ADVISED => (UnmatchedReason::NotFound, Vec::new()),
                true => (UnmatchedReason::NotFound, closest(&texts, &needle)),
                false => (UnmatchedReason::Ambiguous, hits.clone()),
            };
            let candidates =
                near.iter().take(CANDIDATES).map(|&i| entity.criteria[i].text.clone()).collect();
            found.unmatched.push(Unmatched { text: text.clone(), reason, candidates });
        }
    }
    Ok(found)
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
