//! The `markdown` crate can turn off what Markdoc lacks, so its HTML is what ours must be.

use ::markdown::{Constructs, ParseOptions};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use super::*;

fn ours(text: &str) -> String {
    to_html(text, &mut Definitions::of(text)).trim().to_owned()
}

fn theirs(text: &str) -> String {
    let constructs = Constructs {
        code_indented: false,
        heading_setext: false,
        html_flow: false,
        html_text: false,
        gfm_autolink_literal: true,
        gfm_strikethrough: true,
        gfm_table: true,
        ..Constructs::default()
    };
    let parse =
        ParseOptions { constructs, gfm_strikethrough_single_tilde: false, ..Default::default() };
    let options = ::markdown::Options { parse, ..Default::default() };
    ::markdown::to_html_with_options(text, &options).unwrap().trim().to_owned()
}

const WORDS: &[&str] = &[
    "a",
    "é",
    "*b*",
    "**b c**",
    "_b_",
    "snake_case",
    "~~b~~",
    "~b~",
    "~5",
    "`<b> & *c*`",
    "\\*",
    "\"",
    "&",
    "&amp;",
    "&copy;",
    "&#65;",
    "<",
    "<b>",
    "</b>",
    "<script>",
    "<a href=\"x\">",
    "<!-- b -->",
    "_b_<T>",
    "[b]",
    "[ ]",
    "[known]",
    "[b][Known]",
    "[b](c.md#d 'e \"f\"')",
    "[b](<c d>)",
    "[b](c/<d>/é%20%)",
    "[b](javascript:c())",
    "[b](&#106;avascript:c)",
    "[https://b.com](https://c.com)",
    "![*b* `c` [d](e)](https://f.com/g.png)",
    "![b](data:c)",
    "<https://b.com/c?d&e>",
    "<javascript:b()>",
    "<b@c.de>",
    "https://b.com/c_(d).",
    "(HTTP://b.com/c?d=e&f),",
    "https://b.com/__init__.py",
    "**https://b.com**",
    "http://localhost:3000/<id>",
    "https://b_c.com",
    "xhttps://b.com",
    "https://",
    "www.b.com/c",
    "b.www.c.com",
    "b.c+d@e.fg.",
    "mailto:b@c.de",
    "b@1.2.3",
    "b/c@d.ef",
];

fn prose() -> impl Strategy<Value = String> {
    prop::collection::vec(prop::sample::select(WORDS), 1..5).prop_map(|words| words.join(" "))
}

/// Blocks with `@` where prose goes.
const LEAVES: &[&str] = &[
    "@",
    "@\nand @",
    "@  \nand\\\n@",
    "@\n===\n@",
    "@\n--",
    "@\n---",
    "@\n7. @",
    "## @",
    "@\n        # @ #",
    "* * *",
    "```rust a\n@\n\n  - @\n---\n```",
    "@\n      ~~~~\n      ~~~\n        @\n      ~~~~",
    "| @ | b |\n|:-|-:|\n| `a\\|b` | @ | c |\n| @ |\n# b",
    "@\n\na | b\n:-: | ---\n# b",
];

/// Each of the `lines` in a container, which has `marker` on its first line and `margin` on the others.
fn contained(lines: &str, marker: &str, margin: &str) -> String {
    format!("{marker}{}", lines.replace('\n', &format!("\n{margin}")))
}

fn document() -> impl Strategy<Value = String> {
    let leaf = (prop::sample::select(LEAVES), prose()).prop_map(|(b, text)| b.replace('@', &text));
    let block = leaf.prop_recursive(3, 12, 3, |inner| {
        let marker = prop::sample::select(&["- ", "* ", "1. ", "1)  ", "> "][..]);
        (marker, 0..7usize, prop::collection::vec(inner, 1..3), any::<bool>()).prop_map(
            |(marker, indent, blocks, is_loose)| {
                let marker = " ".repeat(indent) + marker;
                let blank = " ".repeat(marker.len());
                let margin = if marker.ends_with("> ") { &marker } else { &blank };
                let gap = if is_loose { "\n\n" } else { "\n" };
                let item = |block: &String| contained(&format!("a{gap}{block}"), &marker, margin);
                blocks.iter().map(item).collect::<Vec<_>>().join(gap)
            },
        )
    });
    prop::collection::vec(block, 1..4)
        .prop_map(|blocks| blocks.join("\n\nb\n\n") + "\n\n[known]: https://k.com 'K'\n")
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(4), failure_persistence: None, ..Config::default() })]

    #[test]
    fn the_html_is_that_of_the_markdown_crate(text in document()) {
        prop_assert_eq!(ours(&text), theirs(&text));
    }
}

#[test]
fn margins_are_read_as_the_markdown_crate_reads_them() {
    for text in [
        "- [ ] a\n      - b\n      - c\n- d",
        "- a\n\t- b\n\t\t1. c\n\n\t\t   d",
        "-      a\n  b\n\n  c",
        "> - a\nb\n>   - c",
        "a\n\n        b\nc",
        "1. a\n   ```make\n   b:\n   \tc\n   ```",
        "a\n-\nb",
        "1. a\n2. b\n\n**Then**\n3. c\n4. d",
        "```\nopen\n",
    ] {
        assert_eq!(ours(text), theirs(text), "{text:?}");
    }
}

#[test]
fn no_character_reference_gives_a_control_character() {
    assert_eq!(
        ours("&#1;&#x1B; [a](b '&#002;') `&#128;` &#65;"),
        "<p>&amp;#1;&amp;#x1B; <a href=\"b\" title=\"&amp;#002;\">a</a> <code>&amp;#128;</code> A</p>"
    );
}

#[test]
fn a_table_with_more_cells_than_bytes_is_plain_text() {
    let table = |rows| format!("{}\n{}\n{}", "|a".repeat(50), "|-".repeat(50), "b\n".repeat(rows));
    assert_eq!(ours(&table(2)).matches("<td>").count(), 100);
    assert!(ours(&table(50)).starts_with("<pre><code>|a|a"));
    let long = "| a | b |\n|-|-|\n".repeat(limits::RENDERED_CELLS / 2);
    assert!(ours(&long).starts_with("<pre>"));
}

#[test]
fn lists_and_quotes_past_the_limit_on_nesting_are_text() {
    let html = ours(&format!("a\n     {}b", "> - ".repeat(limits::NESTING)));
    assert_eq!(
        html.matches("<li>").count() + html.matches("<blockquote>").count(),
        limits::NESTING
    );
    assert!(html.contains("<li>&gt; - &gt; - "));
}

#[test]
fn a_long_definition_is_repeated_only_so_often() {
    let text = format!("[a]: {}\n\n{}", "b".repeat(1000), "[a] ".repeat(50));
    let mut definitions = Definitions::of(&text);
    let written: usize = (0..200).map(|_| to_html(&text, &mut definitions).len()).sum();
    assert!((4 << 20..5 << 20).contains(&written), "{written}");
}
