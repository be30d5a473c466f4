//! A statement that is put as a demand, as a validator of specs may want, asks for nothing new.

use super::gist::essence;

const DEMANDS: &[&str] = &["shall", "must"];

/// Whether `new` is `old` with "SHALL" or "MUST" put in, and its verbs bent to suit.
pub(super) fn only_gains_shall(old: &str, new: &str) -> bool {
    let (old, old_demands) = other_words(old);
    let (new, new_demands) = other_words(new);
    new_demands > old_demands
        && old.len() == new.len()
        && old.iter().zip(&new).all(|(old, new)| old == new || is_form_of(old, new))
}

/// The words of `text` apart from the demands, and how many of those it has. The "does" of
/// "does not" is left out too, since a demand takes its place.
fn other_words(text: &str) -> (Vec<String>, usize) {
    let mut words = Vec::from_iter(text.split_whitespace().map(essence));
    words.retain(|word| !["", "do", "does"].contains(&word.as_str()));
    let count = words.len();
    words.retain(|word| !DEMANDS.contains(&word.as_str()));
    let demands = count - words.len();
    (words, demands)
}

/// Whether `word` is the present tense of `verb`.
fn is_form_of(word: &str, verb: &str) -> bool {
    match word {
        "is" | "are" => verb == "be",
        "has" => verb == "have",
        _ => {
            matches!(word.strip_prefix(verb), Some("s" | "es"))
                || word.strip_suffix("ies").is_some_and(|stem| verb.strip_suffix('y') == Some(stem))
        }
    }
}
