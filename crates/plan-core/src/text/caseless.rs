//! Finding a word in any case, mostly without copying the text.

use std::cell::OnceCell;

/// A longer word is not compared in place, where each near miss costs its length.
const MAX_IN_PLACE: usize = 64;
/// The commonest bytes of English prose, commonest first.
const COMMON: &[u8] = b" etasrinolcdphumfg-.,bywkv";
/// Times a byte, this gives a block of eight of them.
const EACH_BYTE: u64 = 0x0101_0101_0101_0101;
/// The bit in which an ASCII letter differs from its capital.
const CASE_BIT: u64 = 0x20;

/// A word to look for, in lower case.
pub(crate) struct Caseless<'a> {
    word: &'a str,
    /// Where its two rarest bytes are, if it is short and ASCII. A word of one byte has that twice.
    anchors: Option<[usize; 2]>,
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
        let rarest = (0..word.len()).max_by_key(rarity).filter(|_| in_place);
        let anchors = rarest.map(|rarest| {
            let others = (0..word.len()).filter(|&at| at != rarest);
            [rarest, others.max_by_key(rarity).unwrap_or(rarest)]
        });
        Self { word, anchors }
    }

    pub(crate) fn as_str(&self) -> &'a str {
        self.word
    }

    /// How often it appears without overlapping, up to `most`.
    pub(crate) fn count(&self, haystack: &Haystack, most: usize) -> usize {
        let Some(anchors) = self.anchors else {
            let lower = haystack.lower.get_or_init(|| haystack.text.to_lowercase());
            return lower.matches(self.word).take(most).count();
        };
        let word = self.word.as_bytes();
        let text = haystack.text.as_bytes();
        let mut count = 0;
        let mut start = 0;
        while count < most {
            start += skip_to_anchors(&text[start..], word, anchors);
            let Some(candidate) = text.get(start..start + word.len()) else { break };
            if candidate.eq_ignore_ascii_case(word) {
                count += 1;
                start += word.len();
            } else {
                start += 1;
            }
        }
        count
    }
}

/// How many bytes of `text` the word cannot start at, going by its anchors at eight places at once.
///
/// One byte alone, as `memchr` would look for, is so common in prose that the near misses take most of the time.
fn skip_to_anchors(text: &[u8], word: &[u8], [one, other]: [usize; 2]) -> usize {
    let blocks_from = |anchor: usize| text.get(anchor..).unwrap_or_default().as_chunks::<8>().0;
    let (one_blocks, other_blocks) = (blocks_from(one), blocks_from(other));
    let one_wanted = EACH_BYTE * u64::from(word[one]);
    let other_wanted = EACH_BYTE * u64::from(word[other]);
    let blocks = one_blocks.len().min(other_blocks.len());
    // The wasm is optimised for size, and would call a function for each step of an iterator.
    let mut at = 0;
    while at < blocks {
        let one_differs = u64::from_le_bytes(one_blocks[at]) ^ one_wanted;
        let other_differs = u64::from_le_bytes(other_blocks[at]) ^ other_wanted;
        let differs = (one_differs | other_differs) & !(EACH_BYTE * CASE_BIT);
        // The lowest bit of this is in the first byte of `differs` that is zero.
        let zeros = differs.wrapping_sub(EACH_BYTE) & !differs & (EACH_BYTE * 0x80);
        if zeros != 0 {
            return 8 * at + zeros.trailing_zeros() as usize / 8;
        }
        at += 1;
    }
    8 * blocks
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

        /// `@` and the backtick differ only in the bit of case, and are no letters.
        #[test]
        fn it_finds_a_word_at_any_place_in_a_block(
            word in "[ez@`-]{1,12}",
            before in "[eEzZ@`é -]{0,40}",
            after in "[eEzZ@`é -]{0,40}",
        ) {
            let text = format!("{before}{}{after}", word.to_uppercase());
            let expected = text.to_lowercase().matches(&word).count();
            prop_assert_eq!(Caseless::new(&word).count(&Haystack::new(&text), usize::MAX), expected);
        }
    }
}
