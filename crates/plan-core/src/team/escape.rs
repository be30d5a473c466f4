//! An agent's words as Markdown that is only text. They may quote any web page.

use crate::text::lines;

/// `text` on one line, without control characters.
pub(crate) fn one_line(text: &str) -> String {
    let words = text.split(|c: char| c.is_whitespace() || c.is_control());
    words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ")
}

/// What two texts that have the same words share, whatever their case, backticks and full stop.
pub(crate) fn wording(text: &str) -> String {
    one_line(text).trim_end_matches('.').replace('`', "").to_lowercase()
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
pub(crate) fn code(given: &str) -> String {
    let is_plain = is_code(given) && !given.contains(['`', '|', '<']);
    if is_plain { format!("`{given}`") } else { text(given) }
}

/// A URL as a link, if that is safe even in a table.
pub(crate) fn url(given: &str) -> String {
    let is_plain = !given.contains([' ', '<', '>', '`', '|', '{', '\\']);
    if is_plain { format!("<{given}>") } else { text(given) }
}

/// Stands for a line break in [`verbatim`] text.
const BREAK_SIGN: char = '↵';

/// Any Markdown as one line that shows its source, and from which [`from_verbatim`] gives it back.
///
/// Control characters other than tabs and line breaks are left out.
pub(crate) fn verbatim(given: &str) -> String {
    let given = lines::normalise(given);
    let inner = lines::trim(&given, 0..given.len());
    let mut out = String::new();
    for (at, c) in given.char_indices() {
        match c {
            '\n' => out.push(BREAK_SIGN),
            _ if c.is_control() && c != '\t' => {}
            '<' => out.push_str("&lt;"),
            '\\' | '`' | '*' | '_' | '[' | '{' | '~' | '&' => out.extend(['\\', c]),
            // Space at either end would be taken for the line's own.
            _ if c == BREAK_SIGN || !inner.contains(&at) => out += &format!("&#{};", u32::from(c)),
            _ => out.push(c),
        }
    }
    out
}

/// The text that [`verbatim`] was given.
pub(crate) fn from_verbatim(written: &str) -> String {
    let mut out = String::new();
    let mut rest = written;
    while let Some(first) = rest.chars().next() {
        rest = &rest[first.len_utf8()..];
        let (c, length) = match first {
            BREAK_SIGN => ('\n', 0),
            '\\' => rest
                .chars()
                .next()
                .filter(char::is_ascii_punctuation)
                .map_or((first, 0), |c| (c, 1)),
            '&' => character_reference(rest).unwrap_or((first, 0)),
            _ => (first, 0),
        };
        out.push(c);
        rest = &rest[length..];
    }
    out
}

/// The character that the text after an `&` names, and the length of that name.
fn character_reference(text: &str) -> Option<(char, usize)> {
    const LONGEST: usize = "#1114111;".len();
    let (name, _) = text[..text.floor_char_boundary(LONGEST)].split_once(';')?;
    let c = match name {
        "lt" => '<',
        "gt" => '>',
        "amp" => '&',
        _ => char::from_u32(name.strip_prefix('#')?.parse().ok()?)?,
    };
    Some((c, name.len() + 1))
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
        fn verbatim_text_is_only_text_and_comes_back_whole(
            pieces in prop::collection::vec(prop::sample::select([PIECES, &["↵", "\t", "&#32;", "&lt;"]].concat()), 1..12)
        ) {
            let given = pieces.concat();
            let written = verbatim(&given);
            prop_assert_eq!(from_verbatim(written.trim()), given);
            let line = format!("Old: {written}");
            for event in Parser::new_ext(&line, Options::ENABLE_STRIKETHROUGH | Options::ENABLE_TABLES) {
                prop_assert!(matches!(event, Event::Text(_) | Event::Start(Tag::Paragraph) | Event::End(_)), "{line} has {event:?}");
            }
            prop_assert!(Outline::of(&line).tags(&line).is_empty());
        }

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
