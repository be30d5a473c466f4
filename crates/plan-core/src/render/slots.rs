//! The parts of an entity that are not Markdown's to draw: references, boxes, other tags, comments,
//! the ids of headings, Copy buttons, and the badges and diffs of a review.
//!
//! Each is swapped for a marker, which passes through the renderer as text and is filled in afterwards.
//! A marker is a number between control characters. The source has those replaced, and the renderer
//! decodes no character reference to one, so no text can pose as a marker.
//!
//! In the Markdown, a marker also stands between `<<` and `>`. A bare address ends at the first `<`, and
//! no link's destination can hold the second, so a marker never becomes part of an `href`.

use super::anchors::Anchors;
use super::html::printable;
use crate::model::{Entity, Reference};
use crate::schema::EntityType;
use crate::syntax::Outline;
use crate::syntax::tag::Tag;
use crate::syntax::tag::without_annotation;
use crate::text::{Span, lines};

pub(super) const OPEN: char = '\u{1}';
pub(super) const CLOSE: char = '\u{2}';

#[derive(Clone)]
pub(super) enum Slot<'a> {
    /// By its index in the entity.
    Criterion(usize),
    Reference {
        target: &'a str,
        label: Option<String>,
    },
    /// A tag that means nothing here, shown as it is written.
    Tag(&'a str),
    /// The id of the heading that it starts.
    HeadingId(String),
    /// A comment on lines of its own. It is passed as a heading, which like a comment ends a paragraph
    /// or parts two lists, and needs no blank line to do so.
    CommentBlock,
    /// Markup of our own, in which any text is escaped already.
    Html(String),
    /// Draws nothing, but keeps what is on either side of it apart.
    Nothing,
}

/// The renderer's HTML, with each marker down to its number and control characters.
pub(super) fn with_bare_markers(html: &str) -> String {
    html.replace(&format!("&lt;&lt;{OPEN}"), &OPEN.to_string())
        .replace(&format!("{CLOSE}&gt;"), &CLOSE.to_string())
}

/// The id that a tag in a requirement refers to. The reference itself is kept with the spec.
fn target_in_requirement<'a>(entity: &'a Entity, tag: &Tag) -> Option<&'a str> {
    if entity.owner().is_none() || !matches!(tag.name, "ref" | "xref") {
        return None;
    }
    let first = tag.arguments(&entity.source.text).ok()?.into_iter().next()?;
    first.is_quoted().then(|| entity.text(first.value_span.clone()).trim())
}

pub(super) struct Slots<'a> {
    pub text: &'a str,
    slots: Vec<Slot<'a>>,
    /// What to put in place of each span, in the order of the text.
    pub swaps: Vec<(Span, String)>,
    pub anchors: Anchors,
    /// The id of the title, which the header draws.
    pub title_id: Option<String>,
    /// Where the review team's text stands.
    pub review: Option<Span>,
}

impl<'a> Slots<'a> {
    /// `outline` is of the entity's own prose, and `whole` includes the briefs quoted in it.
    /// `anchors` are those that the page has given out so far.
    pub(super) fn of(
        entity: &'a Entity,
        outline: &Outline,
        whole: &Outline,
        anchors: Anchors,
    ) -> Self {
        let text = &entity.source.text;
        let mut all = Self {
            text,
            slots: Vec::new(),
            swaps: Vec::new(),
            anchors,
            title_id: None,
            review: None,
        };
        for (index, criterion) in entity.criteria.iter().enumerate() {
            if criterion.source.path != entity.path() {
                continue;
            }
            let marker = all.marker(Slot::Criterion(index));
            let mark = &criterion.mark;
            all.swaps.push(if criterion.boxed {
                (mark.start - 1..mark.end + 1, marker)
            } else {
                (mark.clone(), marker + " ")
            });
        }
        // The header has the status, for which a listed task's own box stands.
        if entity.kind.is_task()
            && entity.is_part_of_file()
            && let Some(open) = entity.text(entity.head.clone()).find('[')
            && let Some(length) = text[entity.head.start + open..entity.head.end].find("] ")
        {
            let start = entity.head.start + open;
            let marker = all.marker(Slot::Nothing);
            all.swaps.push((start..start + length + "] ".len(), marker));
        }
        for tag in outline.tags(text).iter().filter(|tag| tag.fault.is_none()) {
            all.add_tag(entity, tag);
        }
        if entity.kind == EntityType::Research {
            all.add_research(entity);
        }
        all.add_headings(entity, outline, whole);
        all.add_next_steps(&entity.body, outline);
        all.add_review(&entity.body, whole);
        for comment in outline.comments(text) {
            all.hide_comment(lines::trim(text, comment));
        }
        all.guard_fences(whole);
        all.swaps.sort_by_cached_key(|(span, _)| (span.start, span.end));
        all
    }

    /// Ids are given in the order of the file, which is not always that of the page.
    fn add_headings(&mut self, entity: &Entity, outline: &Outline, whole: &Outline) {
        let in_body = |span: &Span| entity.body.contains(&span.start);
        let title = outline.headings.iter().find(|h| h.level == 1 && !h.nested && in_body(&h.span));
        // Where a field gives the title, every heading is part of the text.
        let title = title.filter(|_| !entity.has_title_field());
        for heading in whole.headings.iter().filter(|heading| in_body(&heading.span)) {
            let words = without_annotation(&self.text[heading.span.clone()]);
            let id = self.anchors.add(&self.text[heading.span.clone()]);
            if title.is_some_and(|title| title.span == heading.span) {
                self.title_id = Some(id);
            } else {
                let signs = heading.span.start..heading.span.start + heading.level;
                let marker = self.marker(Slot::HeadingId(id));
                self.swaps.push((signs, format!("{} {marker}", "#".repeat(heading.level))));
                let end = heading.span.start + words.len();
                if end < heading.span.end {
                    self.swaps.push((end..heading.span.end, String::new()));
                }
            }
        }
        self.swaps.extend(title.map(|title| (title.span.clone(), String::new())));
    }

    fn hide_comment(&mut self, span: Span) {
        let before = self.text[..span.start].trim_end_matches([' ', '\t', '>']);
        let is_block =
            lines::is_first(self.text, before.len()) && lines::is_last(self.text, span.end);
        let new = if is_block {
            format!("# {}", self.marker(Slot::CommentBlock))
        } else {
            self.marker(Slot::Nothing)
        };
        self.swaps.push((span, new));
    }

    /// Indentation means nothing to the renderer, so it would end a fence at a line of backticks or tildes
    /// that is indented too far to end it.
    fn guard_fences(&mut self, outline: &Outline) {
        let text = self.text;
        for fence in &outline.fences {
            let opening = &text[fence.marker.clone()];
            let end = lines::trim(text, fence.span.clone()).end;
            for line in lines::spans(text, fence.marker.start..end).skip(1) {
                let content = text[line.clone()].trim_start_matches([' ', '\t', '>']);
                let is_closing = fence.closed && line.end == end;
                if content.starts_with(opening) && !is_closing {
                    let at = line.end - content.len();
                    let marker = self.marker(Slot::Nothing);
                    self.swaps.push((at..at, marker));
                }
            }
        }
    }

    /// A brief cites an id as code, and has its attributes as bold lines, which the header shows already.
    fn add_research(&mut self, entity: &'a Entity) {
        for Reference { target, span, .. } in
            entity.references.iter().filter(|r| r.source.path == entity.path())
        {
            let code = span.start.saturating_sub(1)..span.end + 1;
            if self.text.get(code.clone()) == Some(&format!("`{target}`")) {
                let marker = self.marker(Slot::Reference { target, label: None });
                self.swaps.push((code, marker));
            }
        }
        let top = entity.sections.first().map_or(entity.body.end, |first| first.span.start);
        for line in lines::spans(self.text, entity.body.start..top) {
            let label =
                self.text[line.clone()].strip_prefix("**").and_then(|l| l.split_once("**:"));
            if label
                .is_some_and(|(name, value)| entity.get(&name.to_lowercase()) == Some(value.trim()))
            {
                self.swaps.push((line, String::new()));
            }
        }
    }

    fn add_tag(&mut self, entity: &'a Entity, tag: &Tag) {
        let text = self.text;
        let span = tag.span.clone();
        let found = entity.references.binary_search_by_key(&span.start, |r| r.span.start);
        let marker = match found {
            Ok(index) => {
                let arguments = tag.arguments(text).unwrap_or_default().into_iter();
                let label = arguments.filter(|a| a.name == Some("label")).map(|a| a.value).next();
                self.marker(Slot::Reference { target: &entity.references[index].target, label })
            }
            Err(_) => match target_in_requirement(entity, tag) {
                Some(target) => self.marker(Slot::Reference { target, label: None }),
                None => self.marker(Slot::Tag(&text[span.clone()])),
            },
        };
        // At the margin and alone on its line, a tag is no part of the paragraph or item above it.
        let is_block = found.is_err()
            && (span.start == 0 || text[..span.start].ends_with(lines::BREAK))
            && lines::is_last(text, span.end);
        self.swaps.push((span, if is_block { format!("\n{marker}\n") } else { marker }));
    }

    /// The marker for markup of our own.
    pub(super) fn html(&mut self, html: String) -> String {
        self.marker(Slot::Html(html))
    }

    fn marker(&mut self, slot: Slot<'a>) -> String {
        self.slots.push(slot);
        format!("<<{OPEN}{}{CLOSE}>", self.slots.len() - 1)
    }

    /// The slot that the inside of a marker names.
    pub(super) fn get(&self, number: &str) -> Option<Slot<'a>> {
        self.slots.get(number.parse::<usize>().ok()?).cloned()
    }

    /// The slot whose bare marker `html` starts with, and what follows that.
    pub(super) fn leading<'h>(&self, html: &'h str) -> Option<(Slot<'a>, &'h str)> {
        let (number, rest) = html.strip_prefix(OPEN)?.split_once(CLOSE)?;
        Some((self.get(number)?, rest))
    }

    /// The Markdown of `span`, with markers, and with `\n` for every line ending.
    pub(super) fn source(&self, span: Span) -> String {
        let mut source = String::with_capacity(span.len());
        let mut done = span.start;
        let first = self.swaps.partition_point(|(swap, _)| swap.start < span.start);
        for (swap, new) in self.swaps[first..].iter().take_while(|(swap, _)| swap.start <= span.end)
        {
            if swap.start >= done && swap.end <= span.end {
                source.extend(self.text[done..swap.start].chars().map(printable));
                source.push_str(new);
                done = swap.end;
            }
        }
        source.extend(self.text[done..span.end].chars().map(printable));
        source.replace("\r\n", "\n").replace('\r', "\n")
    }
}
