//! Texts to try: a soup of our own syntax, and well-formed Markdown.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;

#[rustfmt::skip]
const PIECES: &[&str] = &[
    "\n", "\n", "\n\n", "\r\n", "\r", " ", "    ", "\t", "a", "b c", "é", "😀", "“", "\u{A0}", "\0",
    "{%", "%}", "/%}", "\"", "'", "\\", "=", "$&", "{% /work %}", "{% work id=\"WORK-009\" %}",
    "{% ref \"WORK-002\" /%}", "{% ref \"WORK-404\" /%}", "{% comment %}", "{% /comment %}",
    "# ", "\n## ", "\n## Blocked by\n", "\n## Notes\n", "\n## Resolution\n", "\n## Steps\n",
    "\n## Files\n", "\n## Acceptance Criteria\n", "\n- ", "\n- [ ] ", "\n1. ", "* ", "[x] ", "[~] ",
    "> ", "```", "\n```\n", "~~~", "`", "<!--", "-->", "<div>", "---", "===", "[", "](", ")", "*",
    "Blocked by", "**", "Status: done", "|", "(", ", ", ". ", "☐", "{", "}", "#", "primary=", "[ x] ",
    "WORK-003", " Why: ", " Verify: ", " (new)", "a/b.rs", ": ", "\n<<<<<<< a\n", "\n>>>>>>> b\n",
];

/// Up to `most` pieces of syntax, in any order.
pub(crate) fn soup(most: usize) -> impl Strategy<Value = String> {
    vec(select(PIECES), 0..most).prop_map(|pieces| pieces.concat())
}

/// The start of a file of each format, whole or broken off.
pub(crate) fn opening() -> impl Strategy<Value = &'static str> {
    select(
        &[
            "{% work id=\"WORK-001\" status=\"ready\" %}\n",
            "{% bug id='WORK-001'\n  tags='a' %}\n# A\n- [ ] a\n",
            "{% work id=\"WORK-001\" ",
            "# Plan: A\n",
            "---\nstatus: todo\n---\n# Plan: A\n## Steps\n1. a",
            "",
        ][..],
    )
}

/// Blocks of Markdown, nested, with boxes both where they count and where they do not.
///
/// It stays where Markdoc and CommonMark agree: no indented code, underlined heading or HTML.
pub(crate) fn markdown() -> impl Strategy<Value = String> {
    let words = || select(&["one", "two *b*", "`[x] c`", "[a](b) é", "a [ ] b", "x \\[y]"][..]);
    let paragraph = move || vec(words(), 1..3).prop_map(|lines| lines.join("\n"));
    let leaf = prop_oneof![
        paragraph(),
        words().prop_map(|title| format!("### {title}")),
        select(&["```", "~~~", "````"][..]).prop_map(|f| format!("{f}md\n- [ ] no\n## No\n{f}")),
        Just("___".to_owned()),
        Just("[ ] not in a list".to_owned()),
    ];
    let block = leaf.prop_recursive(4, 24, 3, move |block| {
        let boxes = select(&["[ ] ", "[ ] ", "[x] ", "[X] ", "", "[a] ", "[x]", "\\[ ] "][..]);
        let item = (boxes, paragraph(), vec(block.clone(), 0..2), any::<bool>());
        let markers = select(&["- ", "* ", "+ ", "1. ", "1) ", "12. ", "-   "][..]);
        let list = (markers, vec(item, 1..4), "\n\n?").prop_map(|(marker, items, gap)| {
            let items = items.into_iter().map(|(mark, lead, more, tight)| {
                let more = more.iter().map(|block| {
                    // Only some blocks can follow a paragraph with no blank line between.
                    let follows = tight && block.starts_with(['-', '*', '+', '>', '#']);
                    format!("{}{block}", if follows { "\n" } else { "\n\n" })
                });
                let text = format!("{mark}{lead}{}", more.collect::<String>());
                marker.to_owned() + &text.replace('\n', &format!("\n{}", " ".repeat(marker.len())))
            });
            items.collect::<Vec<_>>().join(&gap)
        });
        let quote = vec(block, 1..3).prop_map(|blocks| blocks.join("\n\n"));
        prop_oneof![4 => list, 1 => quote.prop_map(|text| format!("> {}", text.replace('\n', "\n> ")))]
    });
    vec(block, 1..5).prop_map(|blocks| blocks.join("\n\n"))
}

pub(crate) fn line_ending() -> impl Strategy<Value = &'static str> {
    select(&["\n", "\r\n", "\r"][..])
}
