//! A researcher's words as Markdown that is only text. They may quote any web page.

/// `text` on one line, without control characters.
pub(super) fn one_line(text: &str) -> String {
    let words = text.split(|c: char| c.is_whitespace() || c.is_control());
    words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ")
}

/// One line that starts no block and holds no HTML, link, emphasis or tag. Simple code spans stay.
pub(crate) fn text(given: &str) -> String {
    let line = one_line(given);
    let mut out = String::with_capacity(line.len());
    let has_html = line.contains('<');
    let number = line.len() - line.trim_start_matches(|c: char| c.is_ascii_digit()).len();
    let mut done = 0;
    for (at, c) in line.char_indices() {
        if at < done {
            continue;
        }
        let before = line[..at].chars().next_back();
        let after = &line[at + c.len_utf8()..];
        let escaped = match c {
            '`' => {
                let code = after.split_once('`').filter(|(code, rest)| {
                    let opens =
                        before.is_none_or(|b| b == ' ' || (b == '(' && !code.contains('<')));
                    opens && is_code(code) && !rest.starts_with('`')
                });
                done = code.map_or(0, |(code, _)| at + code.len() + 2);
                out.push_str(if code.is_some() { &line[at..done] } else { "&#96;" });
                continue;
            }
            '<' | '>' | '&' => {
                let name =
                    after.trim_start_matches(|c: char| c.is_ascii_alphanumeric() || c == '#');
                out.push_str(match c {
                    '<' => "&lt;",
                    '>' if has_html || at == 0 => "&gt;",
                    '&' if name.starts_with(';') => "&amp;",
                    _ => &line[at..=at],
                });
                continue;
            }
            '\\' | '*' | '[' | '|' | '~' => true,
            '_' => {
                !(before.is_some_and(char::is_alphanumeric)
                    && after.starts_with(char::is_alphanumeric))
            }
            '{' => after.starts_with('%'),
            '#' => at == 0 || after.is_empty(),
            '-' | '+' | '=' => at == 0,
            '.' | ')' => at == number && at > 0 && (after.is_empty() || after.starts_with(' ')),
            _ => false,
        };
        out.extend(escaped.then_some('\\').into_iter().chain([c]));
    }
    out
}

/// A path or an id as code, if that is safe even in a table.
pub(super) fn code(given: &str) -> String {
    let is_plain = is_code(given) && !given.contains(['`', '|', '<']);
    if is_plain { format!("`{given}`") } else { text(given) }
}

/// A URL as a link, if that is safe even in a table.
pub(super) fn url(given: &str) -> String {
    let is_plain = !given.contains([' ', '<', '>', '`', '|', '{', '\\']);
    if is_plain { format!("<{given}>") } else { text(given) }
}

/// Code is inert in Markdown, but cruder readers look for closing tags and comments anywhere.
fn is_code(code: &str) -> bool {
    !code.trim().is_empty() && !["</", "<!", "{%", "|"].iter().any(|sign| code.contains(sign))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::{Config, RngSeed};
    use pulldown_cmark::{Event, Options, Parser, Tag};

    use super::*;
    use crate::syntax::Outline;

    #[test]
    fn ordinary_prose_is_left_as_it_is() {
        let prose = "3.5 s: `Vec<T>` (`a_b`) in snake_case -> R&D, C# 12 & more";
        assert_eq!(text(prose), prose.replace("->", "-&gt;"));
        assert_eq!(text("a -> b"), "a -> b");
    }

    #[test]
    fn markup_is_escaped() {
        assert_eq!(text("- [ ] a\n\n## b"), "\\- \\[ ] a ## b");
        assert_eq!(text("<b>`</details>`\u{1b}"), "&lt;b&gt;&#96;&lt;/details&gt;&#96;");
    }

    const PIECES: &[&str] = &[
        "`",
        "``",
        "```",
        " ",
        "\n",
        "a",
        "1",
        ".",
        ")",
        "(",
        "#",
        "-",
        "+",
        "*",
        "_",
        "~",
        "=",
        ">",
        "<b>",
        "</details>",
        "<!--",
        "&amp;",
        "&",
        "[x] ",
        "](u)",
        "!",
        "\\",
        "|",
        "{% ref 'A' /%}",
    ];

    proptest! {
        #![proptest_config(Config { cases: 2000, rng_seed: RngSeed::Fixed(4), failure_persistence: None, ..Config::default() })]

        #[test]
        fn any_text_reads_back_as_itself(pieces in prop::collection::vec(prop::sample::select(PIECES), 1..12)) {
            let given = pieces.concat();
            let mut read = String::new();
            let written = text(&given);
            for event in Parser::new_ext(&written, Options::ENABLE_STRIKETHROUGH | Options::ENABLE_TABLES) {
                match event {
                    Event::Text(text) => read += &text,
                    Event::Code(code) => read += &format!("`{code}`"),
                    Event::Start(Tag::Paragraph) | Event::End(_) => {}
                    other => prop_assert!(false, "{written} has {other:?}"),
                }
            }
            prop_assert_eq!(read.replace(' ', ""), one_line(&given).replace(' ', ""));
            prop_assert!(Outline::of(&written).tags(&written).is_empty());
        }
    }
}
