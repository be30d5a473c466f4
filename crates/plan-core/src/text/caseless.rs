//! Finding a word in any case, mostly without copying the text.

use std::cell::OnceCell;

/// A longer word is not compared in place, where each near miss costs its length.
const MAX_IN_PLACE: usize = 64;
/// The commonest bytes of English prose, commonest first.
const COMMON: &[u8] = b" etasrinolcdphumfg-.,bywkv";

/// A word to look for, in lower case.
pub(crate) struct Caseless<'a> {
    word: &'a str,
    /// Where its rarest byte is, if it is short and ASCII.
    anchor: Option<usize>,
}

/// A text to look in. It is put in lower case at most once, and only for a word that needs it.
pub(crate) struct Haystack<'a> {
    text: &'a str,
    lower: OnceCell<String>,
}

impl<'a> Haystack<'a> {
    pub(crate) fn new(text: &'a str) -> Self {
        Self { text, lower: OnceCell::new() }
    }
}

impl<'a> Caseless<'a> {
    pub(crate) fn new(word: &'a str) -> Self {
        let rarity =
            |&at: &usize| memchr::memchr(word.as_bytes()[at], COMMON).unwrap_or(usize::MAX);
        let in_place = word.is_ascii() && word.len() <= MAX_IN_PLACE;
        Self { word, anchor: (0..word.len()).max_by_key(rarity).filter(|_| in_place) }
    }

    pub(crate) fn as_str(&self) -> &'a str {
        self.word
    }

    /// How often it appears without overlapping, up to `most`.
    pub(crate) fn count(&self, haystack: &Haystack, most: usize) -> usize {
        let Some(anchor) = self.anchor else {
            let lower = haystack.lower.get_or_init(|| haystack.text.to_lowercase());
            return lower.matches(self.word).take(most).count();
        };
        let word = self.word.as_bytes();
        let text = haystack.text.as_bytes();
        let lower = word[anchor];
        let upper = word[anchor].to_ascii_uppercase();
        let mut count = 0;
        let mut free = 0;
        // Counted from the anchor's place in the word, a find is where the word would start.
        for start in memchr::memchr2_iter(lower, upper, text.get(anchor..).unwrap_or_default()) {
            if start >= free && starts_with(&text[start..], word) {
                (count, free) = (count + 1, start + word.len());
                if count >= most {
                    break;
                }
            }
        }
        count
    }
}

fn starts_with(text: &[u8], word: &[u8]) -> bool {
    text.get(..word.len()).is_some_and(|head| head.eq_ignore_ascii_case(word))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #[test]
        fn it_counts_as_a_search_of_the_lowered_text_does(
            word in "[ezé ]{1,3}",
            text in "[eEzZéÉ ]{0,40}",
            most in 1..5_usize,
        ) {
            let expected = text.to_lowercase().matches(&word).take(most).count();
            prop_assert_eq!(Caseless::new(&word).count(&Haystack::new(&text), most), expected);
        }
    }
}
