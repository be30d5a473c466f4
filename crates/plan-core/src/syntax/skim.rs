//! Spares the Markdown parser the prose that nobody will ask about.
//!
//! Most of its time goes into emphasis, links and code spans. To read an entity, those matter only in a
//! paragraph that also holds a tag or a comment, and none of them reaches across a blank line.

use memchr::memmem;

/// What makes the inline markup around it matter. `]:` may define a link, which is a block of its own.
const LOUD: [&str; 4] = ["{%", "<!--", "-->", "]:"];

/// Overwrites the text of each line with letters, except in runs of lines that hold something loud.
/// Every block stays what and where it was. Lines end in LF or CRLF.
pub(super) fn flatten(bytes: &mut [u8]) {
    let mut loud: Vec<_> =
        LOUD.iter().flat_map(|needle| memmem::find_iter(bytes, needle)).collect();
    loud.sort_unstable();
    let mut loud = loud.into_iter().peekable();
    let (mut run, mut start) = (Vec::new(), 0);
    while start <= bytes.len() {
        let end = memchr::memchr(b'\n', &bytes[start..]).map_or(bytes.len(), |at| start + at);
        let length = bytes[start..end].trim_ascii_end().len();
        run.push(start..start + length);
        if is_blank(&bytes[start..end]) || end == bytes.len() {
            if std::iter::from_fn(|| loud.next_if(|&at| at < end)).count() == 0 {
                run.iter().for_each(|line| flatten_line(&mut bytes[line.clone()]));
            }
            run.clear();
        }
        start = end + 1;
    }
}

fn is_blank(line: &[u8]) -> bool {
    line.iter().all(|byte| matches!(byte, b' ' | b'\t' | b'\r'))
}

fn flatten_line(line: &mut [u8]) {
    let may_mark_a_block = |byte: &u8| matches!(byte, 0..=b' ' | b'0'..=b'9' | b'>' | b'-' | b'+' | b'*' | b'_' | b'#' | b'=' | b'.' | b')');
    let markers = line.iter().take_while(|byte| may_mark_a_block(byte)).count();
    let text = &mut line[markers..];
    if !text.starts_with(b"```") && !text.starts_with(b"~~~") {
        text.fill(b'x');
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::{Config, RngSeed};

    use crate::syntax::{Outline, tag};

    #[rustfmt::skip]
    const PIECES: &[&str] = &[
        "\n", "\n", "\n\n", "\n\n", "\r\n", "\r", " ", "    ", "\t", "a", "é", "\u{A0}", "\u{C}", "\\", "&amp;", "# ",
        "## ", "#", "- ", "\n- [ ] ", "1. ", "* ", "[x] ", "> ", "`", "``", "```", "~~~", "*", "_", "---", "===",
        "[", "]", "](a)", "]: a", "<!--", "-->", "<b>", "{% a %}", "{% ref \"A\" /%}",
    ];

    /// All that reading an entity takes from an outline.
    fn digest(text: &str, outline: &Outline) -> String {
        let items = outline.items.iter().map(|item| {
            (item.span.start, item.mark(text), item.unwrapped(text, item.lead.clone()))
        });
        let inert = tag::starts(text).map(|at| outline.is_inert(at));
        format!(
            "{:?}",
            (&outline.headings, &outline.fences, Vec::from_iter(items), Vec::from_iter(inert))
        )
    }

    proptest! {
        #![proptest_config(Config {
            cases: 4000,
            rng_seed: RngSeed::Fixed(1),
            failure_persistence: None,
            ..Config::default()
        })]

        #[test]
        fn skimming_finds_the_same_blocks_and_tags(
            pieces in prop::collection::vec(prop::sample::select(PIECES), 0..30)
        ) {
            let text = pieces.concat();
            prop_assert_eq!(digest(&text, &Outline::skim(&text)), digest(&text, &Outline::of(&text)));
        }
    }
}
