//! Outlines everyday Markdown line by line, many times as fast as a full parser.
//!
//! It knows paragraphs, headings, rules, closed fences, comments, lists and quotes. At anything else,
//! and wherever it is not sure, it gives up and pulldown-cmark reads the file. Tests and the fuzzer hold
//! the two to the same answer.

#[cfg(any(test, fuzzing))]
pub(super) mod check;
mod code;
mod line;

use self::line::{Line, Start};
use super::outline::{Fence, Heading, Item, Outline};
use crate::limits;
use crate::text::{Span, lines};

/// Deeper than people write, and far from the limit, which only the full parser enforces.
const DEEPEST: usize = 12;

/// `None` if it takes the full parser. `tags` are the places where tags may start.
pub(super) fn outline(text: &str, tags: &[usize]) -> Option<Outline> {
    let bytes = text.as_bytes();
    let is_odd_space = |at: usize| !bytes[at..].starts_with(b"\r\n");
    // A shorter text cannot have too many parts.
    if text.len() > limits::PARTS || memchr::memchr3_iter(b'\r', 0xB, 0xC, bytes).any(is_odd_space)
    {
        return None;
    }
    let mut skim = Skim {
        text,
        tags,
        comments: memchr::memchr_iter(b'<', bytes).any(|at| bytes[at..].starts_with(b"<!--")),
        open: Vec::new(),
        paragraph: None,
        // This is room for an everyday file, whose lists would otherwise be moved several times.
        outline: Outline {
            headings: Vec::with_capacity(16),
            items: Vec::with_capacity(64),
            inert: Vec::with_capacity(32),
            ..Outline::default()
        },
    };
    let mut at = 0;
    while at < text.len() {
        if bytes[at] == b'\n' {
            skim.empty_line()?;
            at += 1;
        } else {
            at = skim.line(Line::at(text, at))?;
        }
    }
    skim.end_paragraph()?;
    Some(skim.outline)
}

#[derive(Clone, Copy, PartialEq)]
enum Container {
    Quote,
    /// With the indentation of its content.
    Item(usize),
}

struct Skim<'a> {
    text: &'a str,
    /// Those that are not yet behind us.
    tags: &'a [usize],
    comments: bool,
    open: Vec<Container>,
    /// The open one, and whether it leads the last item.
    paragraph: Option<(Span, bool)>,
    outline: Outline,
}

impl Skim<'_> {
    /// Reads a line and any later ones that belong to it, and says where the next starts.
    fn line(&mut self, mut line: Line) -> Option<usize> {
        let mut depth = self.enter(&mut line)?;
        let mut leads = false;
        loop {
            let continues = self.paragraph.is_some();
            let start = line.start(continues, continues && depth == self.open.len())?;
            if let (Start::Text, Some((paragraph, _))) = (&start, &mut self.paragraph) {
                paragraph.end = line.end;
                return Some(line.next);
            }
            self.end_paragraph()?;
            self.open.truncate(depth);
            let rest = line.at..line.end;
            let container = match start {
                Start::Quote => Container::Quote,
                Start::Item { marker, indent } => {
                    let quoted = self.open.contains(&Container::Quote);
                    let span = marker..line.at;
                    let lead = line.at..line.at;
                    self.outline.items.push(Item { span, lead, quoted });
                    Container::Item(indent)
                }
                Start::Text => {
                    self.paragraph = Some((rest, leads));
                    return Some(line.next);
                }
                Start::Heading(level) => {
                    self.inline(rest.clone())?;
                    let span = lines::trim(self.text, rest);
                    let nested = depth > 0;
                    self.outline.headings.push(Heading { level, span, nested });
                    return Some(line.next);
                }
                Start::Fence(length) => return self.fence(line, length),
                Start::Comment => return self.comment(line.at),
                Start::Tag(end) => return Some(Line::at(self.text, end).next),
                Start::Nothing => return Some(line.next),
            };
            leads = container != Container::Quote;
            self.open.push(container);
            depth += 1;
            if depth > DEEPEST {
                return None;
            }
        }
    }

    /// A shortcut for a third of all lines. An empty one ends a paragraph and a quote, but no item.
    fn empty_line(&mut self) -> Option<()> {
        if let Some(quote) = self.open.iter().position(|&open| open == Container::Quote) {
            self.open.truncate(quote);
        }
        self.end_paragraph()
    }

    /// Steps over the margins of the open containers, and counts those that the line is in.
    fn enter(&self, line: &mut Line) -> Option<usize> {
        for (depth, container) in self.open.iter().enumerate() {
            let inside = match *container {
                Container::Quote => line.enter_quote()?,
                Container::Item(indent) => line.enter_item(indent)?,
            };
            if !inside {
                return Some(depth);
            }
        }
        Some(self.open.len())
    }

    fn fence(&mut self, first: Line, length: usize) -> Option<usize> {
        let marker = first.at..first.at + length;
        let mut line = first;
        loop {
            if line.next >= self.text.len() {
                return None;
            }
            let mut next = line.next;
            if self.open.is_empty() {
                // With no margins to check, only a line that has the marker's sign can matter.
                let bytes = self.text.as_bytes();
                let sign = next + memchr::memchr(bytes[marker.start], &bytes[next..])?;
                next = lines::start(self.text, sign);
            }
            line = Line::at(self.text, next);
            // A tag of several lines would hide the margins of the later ones.
            if !self.open.is_empty()
                && (line.opens_long_tag() || self.enter(&mut line)? < self.open.len())
            {
                return None;
            }
            if line.closes(&self.text[marker.clone()])? {
                let span = marker.start..line.end;
                self.outline.inert.push(span.clone());
                self.outline.fences.push(Fence { span, marker, closed: true });
                return Some(line.next);
            }
        }
    }

    /// A comment takes the whole of the line on which it ends.
    fn comment(&mut self, start: usize) -> Option<usize> {
        const END: &str = "-->";
        let last = Line::at(self.text, start + self.text[start..].find(END)?);
        let block = &self.text[start..last.end];
        // A tag could hide the end.
        if block.contains("{%") {
            return None;
        }
        self.outline.inert.push(start..start + block.rfind(END)? + END.len());
        Some(last.next)
    }

    fn end_paragraph(&mut self) -> Option<()> {
        let Some((span, leads)) = self.paragraph.take() else { return Some(()) };
        if may_define_link(&self.text[span.clone()]) {
            return None;
        }
        if leads {
            let item = self.outline.items.last_mut()?;
            (item.span.end, item.lead.end) = (span.end, span.end);
        }
        self.inline(span)
    }

    /// Finds the inline code of a paragraph or heading, if anything in it depends on that.
    fn inline(&mut self, span: Span) -> Option<()> {
        while self.tags.first().is_some_and(|&at| at < span.start) {
            self.tags = &self.tags[1..];
        }
        let has_tag = self.tags.first().is_some_and(|&at| at < span.end);
        if has_tag || self.comments && self.text[span.clone()].contains("<!--") {
            code::find(self.text, span, &mut self.outline.inert)?;
        }
        Some(())
    }
}

/// A definition is a block of its own, and changes what brackets mean in all the text.
fn may_define_link(paragraph: &str) -> bool {
    let label = paragraph.strip_prefix('[').and_then(|rest| rest.split_once(']'));
    label.is_some_and(|(label, rest)| rest.starts_with(':') || label.ends_with('\\'))
}
