//! The words with which people say that one item waits for another.

use super::line::{is_among, words};
use crate::schema::Relation;
use crate::schema::Relation::{BlockedBy, Blocks};

/// In the order of the alphabet.
///
/// Each is in lower case without its spaces, so that `Blocked by`, `blocked-by` and `blockedBy` are one.
const PHRASES: &[(&str, Relation)] = &[
    ("after", BlockedBy),
    ("blockby", BlockedBy),
    ("blocked", BlockedBy),
    ("blockedby", BlockedBy),
    ("blockedon", BlockedBy),
    ("blockeduntil", BlockedBy),
    ("blocker", BlockedBy),
    ("blockerfor", Blocks),
    ("blockers", BlockedBy),
    ("blocking", Blocks),
    ("blocks", Blocks),
    ("dependencies", BlockedBy),
    ("dependency", BlockedBy),
    ("dependenton", BlockedBy),
    ("dependents", Blocks),
    ("dependon", BlockedBy),
    ("depends", BlockedBy),
    ("dependson", BlockedBy),
    ("dependsupon", BlockedBy),
    ("deps", BlockedBy),
    ("enables", Blocks),
    ("gatedby", BlockedBy),
    ("gatedon", BlockedBy),
    ("neededby", Blocks),
    ("needs", BlockedBy),
    ("once", BlockedBy),
    ("preconditions", BlockedBy),
    ("predecessors", BlockedBy),
    ("prereq", BlockedBy),
    ("prereqs", BlockedBy),
    ("prerequisite", BlockedBy),
    ("prerequisitefor", Blocks),
    ("prerequisites", BlockedBy),
    ("requiredby", Blocks),
    ("requires", BlockedBy),
    ("unblocks", Blocks),
    ("until", BlockedBy),
    ("waitfor", BlockedBy),
    ("waitingfor", BlockedBy),
    ("waitingon", BlockedBy),
    ("waiton", BlockedBy),
    ("waitsfor", BlockedBy),
    ("waitson", BlockedBy),
];

/// A phrase in a text, and all of the text on either side of it.
pub(super) struct Phrase<'a> {
    pub relation: Relation,
    pub text: &'a str,
    pub preceding: &'a str,
    pub following: &'a str,
}

/// The phrases of `text`, apart from those that it denies, as in "not a blocker".
pub(super) fn all(text: &str) -> impl Iterator<Item = Phrase<'_>> {
    let mut rest = text;
    std::iter::from_fn(move || {
        loop {
            let (word, after_word) = first_word(rest)?;
            let (preceding, from_word) = text.split_at(text.len() - after_word.len() - word.len());
            let Some((relation, following)) = at_start(from_word) else {
                rest = after_word;
                continue;
            };
            rest = following;
            let text = &from_word[..from_word.len() - following.len()];
            // "Not until A" says that A is waited for.
            let is_denied = ends_with_denial(preceding) && !is_among(text, &["until", "after"]);
            let is_code = preceding.ends_with('`') && following.starts_with('`');
            if !is_denied && !is_code {
                return Some(Phrase { relation, text, preceding, following });
            }
        }
    })
}

/// Whether one of the last two words of the last clause is a negation. The "t" is that of "isn't".
fn ends_with_denial(text: &str) -> bool {
    let clause = text.rsplit([',', ':', '(', '—']).next().unwrap_or_default();
    words(clause).rev().take(2).any(|word| is_among(word, &["not", "no", "never", "nothing", "t"]))
}

/// The longest phrase that the first two words of `text` start with.
fn at_start(text: &str) -> Option<(Relation, &str)> {
    let (first, after_first) = first_word(text)?;
    let mut found = None;
    for &(phrase, relation) in with_initial(first) {
        let Some((head, tail)) = phrase.split_at_checked(first.len()) else { continue };
        if !head.eq_ignore_ascii_case(first) {
            continue;
        }
        if tail.is_empty() {
            found = Some((relation, after_first));
        } else if let Some((second, after_second)) = first_word(after_first)
            && tail.eq_ignore_ascii_case(second)
        {
            return Some((relation, after_second));
        }
    }
    found
}

/// The phrases that start with the same letter as `word`.
fn with_initial(word: &str) -> &'static [(&'static str, Relation)] {
    let initial = word.bytes().next().unwrap_or_default().to_ascii_lowercase();
    let start = PHRASES.partition_point(|(phrase, _)| phrase.as_bytes()[0] < initial);
    let rest = &PHRASES[start..];
    &rest[..rest.iter().take_while(|(phrase, _)| phrase.as_bytes()[0] == initial).count()]
}

fn first_word(text: &str) -> Option<(&str, &str)> {
    let start = text.trim_start_matches(|c: char| !c.is_alphanumeric());
    let rest = start.trim_start_matches(char::is_alphanumeric);
    (!start.is_empty()).then(|| start.split_at(start.len() - rest.len()))
}

/// What `name` says if all of it is a phrase, or one slip away from a long one.
pub(super) fn named(name: &str) -> Option<Relation> {
    const SHORTEST_WITH_SLIP: usize = 8;
    const LONGEST: usize = 30;
    if name.len() > LONGEST {
        return None;
    }
    let name = String::from_iter(words(name)).to_lowercase();
    let is_slip = |phrase: &str| {
        phrase.len() >= SHORTEST_WITH_SLIP
            && phrase.len().abs_diff(name.len()) <= 1
            && strsim::osa_distance(&name, phrase) == 1
    };
    let phrases = with_initial(&name);
    let exact = phrases.iter().find(|(phrase, _)| *phrase == name);
    exact.or_else(|| phrases.iter().find(|(phrase, _)| is_slip(phrase))).map(|found| found.1)
}

/// What a heading such as "Risks and blockers" says. "Code blocks" and "Dependency injection" say nothing.
pub(super) fn in_heading(heading: &str) -> Option<Relation> {
    const ALONE: &[&str] = &["dependencies", "blockers", "blocked", "prerequisites", "depends"];
    let is_clear = |phrase: &Phrase| is_among(phrase.text, ALONE) || phrase.text.contains(' ');
    let relation = all(heading).find(is_clear).map(|phrase| phrase.relation);
    relation.or_else(|| ends_with_first(heading).then_some(BlockedBy))
}

/// Whether `text` ends as "must be done first" does.
pub(super) fn ends_with_first(text: &str) -> bool {
    words(text).next_back() == Some("first")
        && words(text).any(|word| is_among(word, &["must", "should", "needs", "has", "do"]))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_phrase_is_found() {
        for &(phrase, relation) in PHRASES {
            assert_eq!(named(phrase), Some(relation), "{phrase}");
            assert_eq!(at_start(phrase), Some((relation, "")), "{phrase}");
        }
    }
}
