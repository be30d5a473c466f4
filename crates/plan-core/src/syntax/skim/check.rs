//! Holds a skimmed outline to the full parser's, on every text that a test or the fuzzer reads.

use crate::syntax::{Outline, tag};

pub(in crate::syntax) fn against_the_parser(text: &str, skimmed: &Outline) {
    assert_eq!(digest(text, skimmed), digest(text, &Outline::of(text)), "in {text:?}");
}

/// All that reading an entity takes from an outline.
fn digest(text: &str, outline: &Outline) -> String {
    let items = outline.items.iter().map(|item| {
        let words = item.unwrapped(text, item.lead.clone());
        (item.span.start, item.lead.start, item.quoted, item.mark(text), words)
    });
    let fences = outline.fences.iter().map(|fence| (&fence.marker, fence.span.end, fence.closed));
    let inert = tag::starts(text).map(|at| outline.is_inert(at));
    let lists = (Vec::from_iter(items), Vec::from_iter(fences), Vec::from_iter(inert));
    let comments = Vec::from_iter(outline.comments(text));
    format!("{:?}", (&outline.headings, lists, comments, outline.excess))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::sample::select;
    use proptest::test_runner::{Config, RngSeed, TestRunner};

    use super::*;

    #[rustfmt::skip]
    const MARGINS: &[&str] = &[
        "", "", "", " ", "  ", "  ", "   ", "    ", "- ", "- ", "* ", "+  ", "1. ", "2) ", "10. ", "> ", ">", "\t",
    ];
    #[rustfmt::skip]
    const WORDS: &[&str] = &[
        "a", "a", "a ", " ", "  ", "é", "\u{A0}", "\u{2003}", "\\", "&amp;", "# ", "## ", "#", "-", "*", "_", "---", "===",
        "[ ] a", "[x] ", "`", "`a`", "``", "```", "~~~", "[", "]", "](a)", "](", "\"", ")", "]: a", "<!--", "-->", "<b>",
        "<!-- a -->", "<!--\n# a\n-->",
        "{% a %}", "{% a\nb %}", "`{% a %}`", "{% ref \"A\" /%}", "{% comment %}", "{% /comment %}", "\t", "\r", "\0",
    ];
    const ENDINGS: &[&str] = &["\n", "\n", "\n", "\n\n", "\r\n", "\n```\n", "\n  ```\n", ""];

    #[test]
    fn skimming_finds_the_same_blocks_and_tags() {
        let some = |pieces| prop::collection::vec(select(pieces), 0..3).prop_map(|p| p.concat());
        let line = (some(MARGINS), some(WORDS), select(ENDINGS));
        let lines = prop::collection::vec(line.prop_map(|(a, b, c)| a + &b + c), 1..6);
        // `Config::default` obeys PROPTEST_CASES, for a longer search.
        let cases = Config::default().cases.max(20_000);
        let config = Config {
            cases,
            rng_seed: RngSeed::Fixed(1),
            failure_persistence: None,
            ..Config::default()
        };
        let skimmed = std::cell::Cell::new(0);
        let check = |lines: Vec<String>| {
            let text = lines.concat();
            let tags = Vec::from_iter(tag::starts(&text));
            skimmed.set(skimmed.get() + u32::from(super::super::outline(&text, &tags).is_some()));
            // This runs the check.
            Outline::skim(&text);
            Ok(())
        };
        TestRunner::new(config).run(&lines, check).unwrap();
        assert!(skimmed.get() > cases / 5, "only {} texts were skimmed", skimmed.get());
    }
}
