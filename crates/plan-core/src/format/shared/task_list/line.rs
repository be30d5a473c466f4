//! One line of a list, and how far the item that it starts goes.
//!
//! The tools and their agents go by lines, and so take indentation that Markdown would not.

use crate::syntax::Outline;
use crate::text::{Span, lines};

/// The most bytes between the brackets of a box.
const LONGEST_MARK: usize = 8;

/// What follows a sign such as ✔ to have it drawn in colour.
const EMOJI_STYLE: char = '\u{FE0F}';

#[derive(Debug, Clone)]
pub(in crate::format) struct Line {
    /// From its first character that is not blank, to its last.
    pub span: Span,
    /// In columns.
    pub indent: usize,
    /// How many `#` make it a heading, or else 0.
    pub level: usize,
    /// Its bullet, or its number with the dot. It is empty if the line has neither.
    pub marker: Span,
    /// What stands between the brackets of its box.
    pub mark: Option<Span>,
    /// Whether a star follows its box.
    pub has_star: bool,
    /// Whether it is a fence or a comment, which may take several lines.
    pub is_hidden: bool,
    /// Where its text starts, after all of those.
    pub content: usize,
}

impl Line {
    pub(super) fn read(text: &str, whole: Span) -> Self {
        let span = lines::trim(text, whole.clone());
        let indent = lines::width(&text[whole.start..span.start]);
        let place = |rest: &str| span.end - rest.len();

        let mut rest = &text[span.clone()];
        let mut level = 0;
        let after_hashes = rest.trim_start_matches('#');
        if after_hashes.starts_with(char::is_whitespace) {
            level = rest.len() - after_hashes.len();
            rest = after_hashes.trim_start();
        }
        let mut marker = place(rest)..place(rest);
        if let Some(after) = after_marker(rest) {
            marker.end = place(after);
            rest = after.trim_start();
        }
        let mut mark = None;
        let mut has_star = false;
        if let Some((sign, after)) = split_box(rest) {
            mark = Some(place(rest) + 1..place(rest) + 1 + sign.len());
            let after_star = after_star(after);
            has_star = after_star.is_some();
            rest = after_star.unwrap_or(after).trim_start();
        }
        Self { content: place(rest), span, indent, level, marker, mark, has_star, is_hidden: false }
    }

    pub(in crate::format) fn text<'t>(&self, text: &'t str) -> &'t str {
        &text[self.content..self.span.end]
    }

    pub(in crate::format) fn is_blank(&self) -> bool {
        self.span.is_empty()
    }

    pub(in crate::format) fn is_item(&self) -> bool {
        !self.marker.is_empty()
    }

    /// Whether it goes on with the sentence above it. One such as `**Files**: …` starts a detail.
    pub(super) fn is_wrapped(&self, text: &str) -> bool {
        let starts_detail =
            ["_", "**", "~~", ">", "|"].iter().any(|s| self.text(text).starts_with(s));
        !self.is_blank() && !self.is_hidden && self.content == self.span.start && !starts_detail
    }

    /// What is struck out in its text, with the signs.
    pub(super) fn strikes(&self, text: &str) -> Vec<Span> {
        let signs = self.text(text).match_indices("~~");
        let places: Vec<_> = signs.map(|(at, _)| self.content + at).collect();
        places.chunks_exact(2).map(|pair| pair[0]..pair[1] + "~~".len()).collect()
    }

    /// Whether it cannot go on with an item that stands directly above it, as far in.
    fn breaks_list(&self, text: &str) -> bool {
        let starts_block = ["---", "***", "___", "<!--", "|", ">", "```", "~~", "**Checkpoint"];
        self.level > 0
            || self.mark.is_some()
            || starts_block.iter().any(|sign| text[self.span.clone()].starts_with(sign))
    }
}

/// The lines of a text. Those in a fence or a comment are taken together, as plain text.
pub(in crate::format) fn all(text: &str, outline: &Outline) -> Vec<Line> {
    let mut hidden = outline.hidden(text).into_iter().peekable();
    let mut all: Vec<Line> = Vec::new();
    for whole in lines::spans(text, 0..text.len()) {
        let mut line = Line::read(text, whole);
        let start = line.span.start;
        while hidden.next_if(|span| span.end <= start).is_some() {}
        let block = hidden.peek().filter(|span| span.start <= start);
        match (block, all.last_mut()) {
            (None, _) => {}
            (Some(block), Some(above)) if block.start < above.span.end => {
                if !line.is_blank() {
                    above.span.end = line.span.end;
                }
                continue;
            }
            (Some(_), _) => {
                line = Line { level: 0, marker: start..start, mark: None, content: start, ..line };
                line.is_hidden = true;
            }
        }
        all.push(line);
    }
    all
}

/// How many of `lines` belong to the heading or the item that the first of them starts.
pub(in crate::format) fn extent(text: &str, lines: &[Line]) -> usize {
    let Some(first) = lines.first() else { return 0 };
    let mut count = 1;
    for (index, line) in lines.iter().enumerate().skip(1).filter(|(_, line)| !line.is_blank()) {
        let belongs = if first.level > 0 {
            line.level == 0 || line.level > first.level
        } else if line.indent > first.indent {
            true
        } else {
            // Details that are not indented still belong to a box, but a bullet ends another bullet.
            let is_sibling = line.is_item() && (first.mark.is_none() || line.indent < first.indent);
            index == count && !is_sibling && !line.breaks_list(text)
        };
        if !belongs {
            break;
        }
        if &text[line.span.clone()] != "---" {
            count = index + 1;
        }
    }
    count
}

/// All that belongs to the heading or the item that the first of `lines` starts.
pub(in crate::format) fn body(text: &str, lines: &[Line]) -> Span {
    let own = &lines[..extent(text, lines)];
    own.first().zip(own.last()).map_or(0..0, |(first, last)| first.span.start..last.span.end)
}

/// `text` without the signs for emphasis and code at its start.
pub(in crate::format) fn unmarked(text: &str) -> &str {
    text.trim_start_matches(['*', '_', '`', '~'])
}

fn after_marker(line: &str) -> Option<&str> {
    let after_digits = line.trim_start_matches(|c: char| c.is_ascii_digit());
    let signs: &[char] =
        if after_digits.len() < line.len() { &['.', ')'] } else { &['-', '*', '+'] };
    let rest = after_digits.strip_prefix(signs)?;
    (rest.starts_with(char::is_whitespace) || split_box(rest).is_some()).then_some(rest)
}

/// What stands in a box, and what follows it. Letters and digits are labels, as in `[P]` or `[1]`.
fn split_box(text: &str) -> Option<(&str, &str)> {
    let inside = text.strip_prefix('[')?;
    let length = inside.bytes().take(LONGEST_MARK + 1).position(|byte| byte == b']')?;
    let mut signs = inside[..length].trim().chars();
    let is_mark = signs.next().is_none_or(|c| matches!(c, 'x' | 'X') || !c.is_alphanumeric());
    let rest = &inside[length + 1..];
    let is_box = is_mark && signs.all(|c| c == EMOJI_STYLE) && !rest.starts_with('(');
    is_box.then_some((&inside[..length], rest))
}

/// Formatters put a backslash before the star, and people a space.
fn after_star(text: &str) -> Option<&str> {
    let text = text.trim_start();
    let rest = text.strip_prefix('\\').unwrap_or(text).strip_prefix('*')?;
    rest.starts_with(char::is_whitespace).then_some(rest)
}
