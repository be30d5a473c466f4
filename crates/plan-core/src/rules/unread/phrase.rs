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
    ("depends", BlockedBy),
    ("dependson", BlockedBy),
    ("dependsupon", BlockedBy),
    ("deps", BlockedBy),
    ("enables", Blocks),
    ("gatedby", BlockedBy),
    ("gatedon", BlockedBy),
    ("neededby", Blocks),
    ("needs", BlockedBy),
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
    ("waitfor", BlockedBy),
    ("waitingfor", BlockedBy),
    ("waitingon", BlockedBy),
    ("waitsfor", BlockedBy),
    ("waitson", BlockedBy),
];

/// Words that may come before a phrase without changing whom it is about.
const LEAD_INS: &[&str] = &[
    "this",
    "it",
    "is",
    "s",
    "item",
    "work",
    "task",
    "bug",
    "also",
    "still",
    "currently",
    "now",
    "note",
    "but",
    "hard",
    "soft",
    "external",
    "upstream",
    "known",
    "open",
    "other",
];

/// No phrase has more words than this, and few lead-ins have.
const MOST_WORDS: usize = 4;

/// The phrase that `text` starts with, perhaps after a lead-in, and what follows it.
pub(super) fn leading(text: &str) -> Option<(Relation, &str)> {
    let mut rest = text;
    for _ in 0..=MOST_WORDS {
        if let Some(found) = at_start(rest) {
            return Some(found);
        }
        let (word, after) = first_word(rest)?;
        if !is_among(word, LEAD_INS) {
            return None;
        }
        rest = after;
    }
    None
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

/// What a heading says that has a word such as "dependencies" anywhere, as in "Risks and blockers".
pub(super) fn within(heading: &str) -> Option<Relation> {
    const NOUNS: &[&str] = &["dependencies", "blockers", "blocked", "prerequisites", "depends"];
    words(heading).any(|word| is_among(word, NOUNS)).then_some(BlockedBy)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_phrase_is_found() {
        for &(phrase, relation) in PHRASES {
            assert_eq!(named(phrase), Some(relation), "{phrase}");
            assert_eq!(leading(phrase), Some((relation, "")), "{phrase}");
        }
    }
}
