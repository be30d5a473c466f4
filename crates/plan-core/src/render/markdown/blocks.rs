//! The blocks of a text, written again so that CommonMark finds no indented code or underlined heading.
//!
//! To Markdoc, a list, a quote or a fence starts at any indentation. So each line keeps only as much of
//! its margin as it takes to stay in the quotes and list items that it is in.

use super::guard::GUARD;
use crate::limits;
use crate::text::lines::{self, BLANK};

/// How far apart tab stops are.
const TAB_STOP: usize = 4;

/// The most blanks after a list marker that count as part of it.
const WIDEST_GAP: usize = 4;

/// The most digits in the number of a list item.
const LONGEST_NUMBER: usize = 9;

pub(super) fn restate(text: &str) -> String {
    let mut blocks = Blocks::default();
    for line in lines::split(text) {
        blocks.add(Line { rest: line, column: 0 });
        blocks.out.push('\n');
    }
    blocks.out
}

#[derive(Default)]
struct Blocks<'a> {
    out: String,
    /// What the last line was in, from the outermost.
    containers: Vec<Container>,
    fence: Option<Fence<'a>>,
    in_paragraph: bool,
    /// The number that would follow the last numbered item at the margin.
    next_number: Option<u32>,
}

enum Container {
    Quote,
    /// How far its later lines are indented in the source, and how far in the copy.
    Item {
        indent: usize,
        new_indent: usize,
    },
}

#[derive(Clone, Copy)]
struct Fence<'a> {
    /// The opening run of backticks or tildes.
    marker: &'a str,
    indent: usize,
}

impl<'a> Blocks<'a> {
    fn add(&mut self, mut line: Line<'a>) {
        let mut depth = self.continue_containers(&mut line);
        if let Some(fence) = self.fence.take().filter(|_| depth == self.containers.len()) {
            return self.add_code(line, fence);
        }
        while depth < limits::NESTING {
            let interrupts = self.in_paragraph && depth == self.containers.len();
            let Some(container) = self.open_container(&mut line, interrupts) else { break };
            self.containers.truncate(depth);
            self.containers.push(container);
            self.in_paragraph = false;
            depth += 1;
        }

        let indent = line.skip_blanks(usize::MAX);
        let text = line.rest;
        self.fence = fence_marker(text).map(|marker| Fence { marker, indent });
        let is_prose =
            !text.is_empty() && self.fence.is_none() && !is_rule(text) && !is_heading(text);
        // A wrapped line of a paragraph needs no margin to stay where the paragraph is.
        if !(is_prose && self.in_paragraph) {
            self.containers.truncate(depth);
        }
        self.in_paragraph = is_prose;

        let is_too_deep = text.starts_with('>') || list_marker(text).is_some();
        if is_prose && (is_underline(text) || is_too_deep && depth == limits::NESTING) {
            self.out.push(GUARD);
        }
        // Unlike dashes, this rule cannot be taken for the underline of a heading.
        self.out.push_str(if is_rule(text) { "___" } else { text });
    }

    /// Copies the margin of the containers that `line` stays in, and gives their number.
    fn continue_containers(&mut self, line: &mut Line) -> usize {
        let is_blank = line.is_blank();
        for (depth, container) in self.containers.iter().enumerate() {
            let mut inner = *line;
            match *container {
                Container::Quote if inner.skip_quote_marker() => self.out.push_str("> "),
                Container::Item { indent, new_indent } if inner.skip_blanks(indent) == indent => {
                    self.out.extend(std::iter::repeat_n(' ', new_indent));
                }
                Container::Item { .. } if is_blank || inner.rest.is_empty() => {}
                _ => return depth,
            }
            *line = inner;
        }
        self.containers.len()
    }

    /// Copies the marker of a quote or a list item, if `line` starts with one.
    fn open_container(&mut self, line: &mut Line, interrupts: bool) -> Option<Container> {
        let mut inner = *line;
        if inner.skip_quote_marker() {
            *line = inner;
            self.out.push_str("> ");
            return Some(Container::Quote);
        }
        inner.skip_blanks(usize::MAX);
        let marker = list_marker(inner.rest).filter(|_| !is_rule(inner.rest))?;
        inner.skip(marker.len());
        let number: Option<u32> = marker[..marker.len() - 1].parse().ok();
        let is_at_margin = line.column == 0;
        if interrupts && inner.is_blank() {
            return None;
        }
        // A wrapped line may start with a number too. So only 1 starts a list right under prose, or the
        // number with which an earlier list goes on. CommonMark wants a blank line before that.
        if interrupts && number.is_some_and(|number| number != 1) {
            if !is_at_margin || number != self.next_number {
                return None;
            }
            self.out.push('\n');
        }
        if is_at_margin && let Some(number) = number {
            self.next_number = Some(number + 1);
        }
        let marker_end = inner.column;
        let mut gap = inner.clone().skip_blanks(usize::MAX);
        if gap > WIDEST_GAP || inner.is_blank() {
            gap = 1;
        }
        inner.skip_blanks(gap);
        let indent = marker_end + gap - line.column;
        *line = inner;
        self.out.push_str(marker);
        self.out.push(' ');
        Some(Container::Item { indent, new_indent: marker.len() + 1 })
    }

    /// A line that is indented too far to close the fence has a marker before it (`Slots::guard_fences`).
    fn add_code(&mut self, mut line: Line<'a>, fence: Fence<'a>) {
        let text = line.rest.trim_matches(BLANK);
        if text.starts_with(fence.marker) && text.chars().all(|c| fence.marker.starts_with(c)) {
            self.out.push_str(text);
        } else {
            line.skip_blanks(fence.indent);
            self.out.push_str(line.rest);
            self.fence = Some(fence);
        }
    }
}

/// What is left of a line.
#[derive(Clone, Copy)]
struct Line<'a> {
    rest: &'a str,
    /// It may be inside a tab, which is then still the start of `rest`.
    column: usize,
}

impl Line<'_> {
    fn is_blank(&self) -> bool {
        self.rest.trim_start_matches(BLANK).is_empty()
    }

    fn skip(&mut self, bytes: usize) {
        self.rest = &self.rest[bytes..];
        self.column += bytes;
    }

    /// Skips at most so many columns of blanks, and gives how many there were.
    fn skip_blanks(&mut self, most: usize) -> usize {
        let mut skipped = 0;
        while skipped < most && self.rest.starts_with(BLANK) {
            skipped += 1;
            self.column += 1;
            if self.rest.starts_with(' ') || self.column.is_multiple_of(TAB_STOP) {
                self.rest = &self.rest[1..];
            }
        }
        skipped
    }

    fn skip_quote_marker(&mut self) -> bool {
        let is_quoted = self.rest.trim_start_matches(BLANK).starts_with('>');
        if is_quoted {
            self.skip_blanks(usize::MAX);
            self.skip(1);
            self.skip_blanks(1);
        }
        is_quoted
    }
}

/// The `-` or `1.` that `text` starts with.
fn list_marker(text: &str) -> Option<&str> {
    let digits = text.bytes().take_while(u8::is_ascii_digit).count();
    let signs = if digits == 0 { "-*+" } else { ".)" };
    let after = text[digits..].strip_prefix(|c| signs.contains(c))?;
    (digits <= LONGEST_NUMBER && starts_with_gap(after)).then(|| &text[..=digits])
}

/// The run of backticks or tildes with which `text` opens a fence.
fn fence_marker(text: &str) -> Option<&str> {
    let sign = if text.starts_with('~') { '~' } else { '`' };
    let info = text.trim_start_matches(sign);
    let marker = &text[..text.len() - info.len()];
    let is_inline_code = sign == '`' && info.contains('`');
    (marker.len() >= 3 && !is_inline_code).then_some(marker)
}

fn is_heading(text: &str) -> bool {
    let words = text.trim_start_matches('#');
    (1..=6).contains(&(text.len() - words.len())) && starts_with_gap(words)
}

fn is_rule(text: &str) -> bool {
    let Some(sign @ ('-' | '*' | '_')) = text.chars().next() else { return false };
    text.chars().all(|c| c == sign || BLANK.contains(&c)) && text.matches(sign).count() >= 3
}

fn is_underline(text: &str) -> bool {
    let text = text.trim_end_matches(BLANK);
    text.bytes().all(|byte| byte == b'=') || text.bytes().all(|byte| byte == b'-')
}

fn starts_with_gap(text: &str) -> bool {
    text.is_empty() || text.starts_with(BLANK)
}
