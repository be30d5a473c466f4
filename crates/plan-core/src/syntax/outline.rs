//! The blocks of a Markdown text, found by pulldown-cmark and read as Markdoc does: with no indented
//! code, underlined headings or HTML blocks.

use pulldown_cmark::{CodeBlockKind, Event, Options, Parser, Tag, TagEnd};

use super::mask::mask;
use super::skim;
use super::tag::{self, Form};
use crate::limits;
use crate::text::{Span, covers, lines};

/// How often indented text inside indented text is looked into. Each look reads it once more.
const INDENT_ROUNDS: usize = 4;

/// The most bytes between the brackets of a box.
const LONGEST_MARK: usize = 8;

/// What follows a sign such as ✔ to have it drawn in colour.
const EMOJI_STYLE: char = '\u{FE0F}';

/// Every list is in the order of the text.
#[derive(Debug, Default)]
pub(crate) struct Outline {
    pub headings: Vec<Heading>,
    pub items: Vec<Item>,
    pub fences: Vec<Fence>,
    pub links: Vec<Link>,
    /// Code and comments.
    pub(super) inert: Vec<Span>,
    /// Nothing after this was read.
    pub excess: Option<Excess>,
}

/// A limit that a text passed, and where.
#[derive(Debug, Clone, Copy)]
pub(crate) enum Excess {
    Depth(usize),
    Parts(usize),
}

#[derive(Debug)]
pub(crate) struct Heading {
    pub level: usize,
    /// From the first `#` to the end of the line.
    pub span: Span,
    /// Inside a list or a quote, where it starts no section.
    pub nested: bool,
}

#[derive(Debug)]
pub(crate) struct Item {
    /// From the marker to the end of all that the item holds.
    pub span: Span,
    /// The first paragraph, with its box if it has one.
    pub lead: Span,
    pub quoted: bool,
}

#[derive(Debug)]
pub(crate) struct Link {
    pub span: Span,
    pub destination: String,
}

#[derive(Debug)]
pub(crate) struct Fence {
    pub span: Span,
    /// The opening run of backticks or tildes.
    pub marker: Span,
    pub closed: bool,
}

impl Outline {
    pub(crate) fn of(text: &str) -> Self {
        // Only whole characters were replaced, and with ASCII.
        let view = String::from_utf8(mask(text)).unwrap_or_default();
        let mut outline = Self::default();
        outline.read(text, &view, &|at| at, INDENT_ROUNDS);
        outline.hide_comment_tags(text, tag::starts(text));
        outline
    }

    /// Outlines a text much faster than [`Self::of`], but with less detail. The result may lack the
    /// links, may end each item with its first paragraph, and knows of inline code only around tags.
    pub(crate) fn skim(text: &str) -> Self {
        let tags: Vec<_> = tag::starts(text).collect();
        let Some(mut outline) = skim::outline(text, &tags) else { return Self::of(text) };
        outline.hide_comment_tags(text, tags.into_iter());
        #[cfg(any(test, fuzzing))]
        skim::check::against_the_parser(text, &outline);
        outline
    }

    /// Outlines a text as if the `hidden` spans were comments that end any list.
    pub(crate) fn without(text: &str, hidden: &[Span]) -> Self {
        Self::of(&blanked(text, hidden)).with_inert(hidden)
    }

    /// The same as [`Self::without`], with the speed and the detail of [`Self::skim`].
    pub(crate) fn skim_without(text: &str, hidden: &[Span]) -> Self {
        Self::skim(&blanked(text, hidden)).with_inert(hidden)
    }

    fn with_inert(mut self, spans: &[Span]) -> Self {
        let new: Vec<_> =
            spans.iter().filter(|span| !covers(&self.inert, span.start)).cloned().collect();
        self.inert.extend(new);
        self.inert.sort_by_cached_key(|span| span.start);
        self
    }

    /// Whether `at` is in code or in a comment.
    pub(crate) fn is_inert(&self, at: usize) -> bool {
        covers(&self.inert, at)
    }

    /// All that is inert but inline code: fences, comments and what [`Self::without`] left out.
    pub(crate) fn hidden(&self, text: &str) -> Vec<Span> {
        let is_inline_code = |span: &Span| {
            text[span.clone()].starts_with('`')
                && self.fences.binary_search_by_key(&span.start, |fence| fence.span.start).is_err()
        };
        self.inert.iter().filter(|span| !is_inline_code(span)).cloned().collect()
    }

    /// The comments, in either syntax.
    pub(crate) fn comments(&self, text: &str) -> impl Iterator<Item = Span> {
        let is_comment = |span: &&Span| {
            ["<!--", "{%"].iter().any(|sign| text[(*span).clone()].trim_start().starts_with(sign))
        };
        self.inert.iter().filter(is_comment).cloned()
    }

    /// The tags outside code and comments.
    pub(crate) fn tags<'a>(&self, text: &'a str) -> Vec<tag::Tag<'a>> {
        tag::scan(text, |at| self.is_inert(at))
    }

    /// Adds the blocks of `view`, whose offsets `place` turns into offsets of `text`.
    fn read(&mut self, text: &str, view: &str, place: &dyn Fn(usize) -> usize, rounds: usize) {
        let mut depth = 0;
        let mut quotes = 0;
        // The item whose first paragraph is still being read.
        let mut leading: Option<usize> = None;
        for (event, range) in Parser::new_ext(view, Options::empty()).into_offset_iter() {
            let start = place(range.start);
            let span = start..place(range.end);
            if let Some(index) = leading {
                let lead = &mut self.items[index].lead;
                match &event {
                    Event::Start(Tag::Paragraph) => {}
                    Event::Start(Tag::Heading { .. }) if !is_atx(&view[range.clone()]) => {}
                    _ if is_inline(&event) => lead.end = lead.end.max(span.end),
                    _ => leading = None,
                }
            }
            match event {
                Event::Start(Tag::Item | Tag::BlockQuote(_)) if depth == limits::NESTING => {
                    self.excess = Some(Excess::Depth(span.start));
                }
                Event::Start(Tag::Item) => {
                    depth += 1;
                    leading = Some(self.items.len());
                    self.items.push(Item::new(text, span, quotes > 0));
                }
                Event::End(TagEnd::Item) => depth -= 1,
                Event::Start(Tag::BlockQuote(_)) => (depth, quotes) = (depth + 1, quotes + 1),
                Event::End(TagEnd::BlockQuote(_)) => (depth, quotes) = (depth - 1, quotes - 1),
                Event::Start(Tag::Heading { level, .. }) if is_atx(&view[range.clone()]) => {
                    let span = lines::trim(text, span.start..lines::end(text, span.start));
                    self.headings.push(Heading { level: level as usize, span, nested: depth > 0 });
                }
                Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(_))) => {
                    self.fences.push(Fence::new(text, span.clone()));
                    self.inert.push(span);
                }
                Event::Start(Tag::CodeBlock(CodeBlockKind::Indented)) if rounds > 0 => {
                    let (shifted, map) = dedent(view, range);
                    self.read(text, &shifted, &|at| place(map(at)), rounds - 1);
                }
                // After masking, the only HTML is a comment. Text may follow it on its last line.
                Event::Start(Tag::HtmlBlock) | Event::InlineHtml(_) => {
                    if let Some(end) = text[span.clone()].rfind("-->") {
                        self.inert.push(span.start..span.start + end + 3);
                    }
                }
                Event::Start(Tag::Link { dest_url, .. }) => {
                    self.links.push(Link { span, destination: dest_url.into_string() });
                }
                Event::Code(_) => self.inert.push(span),
                _ => {}
            }
            let parts =
                self.items.len() + self.headings.len() + self.fences.len() + self.links.len();
            if parts > limits::PARTS {
                self.excess.get_or_insert(Excess::Parts(start));
            }
            if self.excess.is_some() {
                return;
            }
        }
    }

    /// Makes all between `{% comment %}` and `{% /comment %}` inert.
    fn hide_comment_tags(&mut self, text: &str, mut tag_starts: impl Iterator<Item = usize>) {
        if !tag_starts.any(|at| text[at + "{%".len()..].trim_start().starts_with("/comment")) {
            return;
        }
        let mut hidden = Vec::new();
        let mut open = None;
        for tag in self.tags(text).into_iter().filter(|tag| tag.name == "comment") {
            match tag.form {
                Form::Open => open = open.or(Some(tag.span.start)),
                Form::Close => hidden.extend(open.take().map(|start| start..tag.span.end)),
                Form::SelfClosing => {}
            }
        }
        self.headings.retain(|heading| !covers(&hidden, heading.span.start));
        self.items.retain(|item| !covers(&hidden, item.span.start));
        self.links.retain(|link| !covers(&hidden, link.span.start));
        self.inert.retain(|span| !covers(&hidden, span.start));
        self.inert.extend(hidden);
        self.inert.sort_by_cached_key(|span| span.start);
    }
}

impl Item {
    fn new(text: &str, span: Span, quoted: bool) -> Self {
        let marked = text[span.clone()].trim_start_matches([' ', '\t', '>', '\n', '\r']);
        let after_marker = marked.trim_start_matches(|c: char| c.is_ascii_digit()).get(1..);
        let lead = span.end - after_marker.unwrap_or_default().trim_start().len();
        Self { span: span.end - marked.len()..span.end, lead: lead..lead, quoted }
    }

    /// What stands between the brackets, if this is a task item.
    pub(crate) fn mark(&self, text: &str) -> Option<Span> {
        let inside = text[self.lead.clone()].strip_prefix('[')?;
        let length = inside.bytes().take(LONGEST_MARK + 1).position(|byte| byte == b']')?;
        // Spaces may pad the mark. Other letters and digits are labels, as in `[a]` or `[1]`.
        let mut signs = inside[..length].trim_matches(lines::BLANK).chars();
        let is_mark = |sign: char| {
            matches!(sign, 'x' | 'X') || !sign.is_alphanumeric() && !lines::BREAK.contains(&sign)
        };
        if !signs.next().is_none_or(is_mark) || signs.any(|sign| sign != EMOJI_STYLE) {
            return None;
        }
        let rest = &inside[length + 1..];
        let has_text = rest.starts_with(char::is_whitespace) && !rest.trim_start().is_empty();
        has_text.then(|| self.lead.start + 1..self.lead.start + 1 + length)
    }

    /// The source of a part of the first paragraph, with wrapped lines joined by one space.
    pub(crate) fn unwrapped(&self, text: &str, part: Span) -> String {
        if lines::end(text, part.start) >= part.end {
            return text[part].trim().to_owned();
        }
        let mut joined = String::with_capacity(part.len());
        for (index, line) in lines::split(&text[part]).enumerate() {
            let quote = self.quoted && index > 0;
            let line = if quote { line.trim_start_matches([' ', '\t', '>']) } else { line }.trim();
            if !joined.is_empty() && !line.is_empty() {
                joined.push(' ');
            }
            joined.push_str(line);
        }
        joined
    }
}

impl Fence {
    fn new(text: &str, span: Span) -> Self {
        let block = text[span.clone()].trim_start_matches([' ', '\t', '>']);
        let sign = if block.starts_with('~') { '~' } else { '`' };
        let length = block.len() - block.trim_start_matches(sign).len();
        let closed = block.trim_end().rsplit_once(lines::BREAK).is_some_and(|(_, last)| {
            let last = last.trim_start_matches([' ', '\t', '>']);
            last.len() >= length && last.chars().all(|c| c == sign)
        });
        let start = span.end - block.len();
        Self { span, marker: start..start + length, closed }
    }
}

/// A copy of `text`, of the same length, in which each of the spans is a rule and one blank line.
fn blanked(text: &str, spans: &[Span]) -> String {
    const RULE: &[u8] = b"___\n";
    let mut bytes = text.as_bytes().to_vec();
    for span in spans {
        let (rule, rest) = bytes[span.clone()].split_at_mut(span.len().min(RULE.len()));
        rule.copy_from_slice(&RULE[..rule.len()]);
        if let [blanks @ .., last] = rest {
            blanks.fill(b' ');
            *last = b'\n';
        }
    }
    // Only whole characters were replaced, and with ASCII.
    String::from_utf8(bytes).unwrap_or_default()
}

fn is_atx(heading: &str) -> bool {
    let rest = heading.trim_start_matches('#');
    (1..=6).contains(&(heading.len() - rest.len()))
        && rest.chars().next().is_none_or(|c| c.is_ascii_whitespace())
}

fn is_inline(event: &Event) -> bool {
    let end = match event {
        Event::Start(tag) => tag.to_end(),
        Event::End(end) => *end,
        Event::Rule | Event::Html(_) => return false,
        _ => return true,
    };
    matches!(end, TagEnd::Emphasis | TagEnd::Strong | TagEnd::Link | TagEnd::Image)
}

/// An indented block moved to the margin, and the way back from its offsets to those of `view`.
fn dedent(view: &str, block: Span) -> (String, impl Fn(usize) -> usize) {
    let first = lines::trim(view, block.clone()).start;
    let indent = first - view[..first].trim_end_matches([' ', '\t', '>']).len();
    let mut shifted = String::new();
    let mut starts = vec![(0, first)];
    let mut at = first;
    while at < block.end {
        let next = lines::next(view, at).min(block.end);
        shifted.push_str(&view[at..next]);
        let margin = view[next..block.end].bytes().take(indent);
        at = next + margin.take_while(|byte| b" \t>".contains(byte)).count();
        starts.push((shifted.len(), at));
    }
    (shifted, move |at| {
        let (from, to) = starts[starts.partition_point(|(from, _)| *from <= at) - 1];
        to + at - from
    })
}
