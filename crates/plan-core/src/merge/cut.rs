//! Cuts a text into its tree.

use super::tree::{Kind, Node, Parts};
use crate::format::plan;
use crate::model::{Attribute, Entity, StepForm};
use crate::schema::{EntityType, SectionRole};
use crate::syntax::{Item, Outline};
use crate::text::{Span, covers, lines};

/// The tree of the manifest, in which an entry is known by its `id`.
pub(super) fn manifest(text: &str) -> Node<'_> {
    #[derive(serde::Deserialize)]
    struct Named<'a> {
        id: &'a str,
    }
    let mut cursor = Cursor { text, at: 0, section: None };
    let mut entries = Vec::new();
    for line in lines::spans(text, 0..text.len()).filter(|line| !is_blank(&text[line.clone()])) {
        let entry = cursor.take(Kind::Entry, line);
        let name = serde_json::from_str::<Named>(entry.text).map_or(entry.text, |named| named.id);
        entries.push(Node { name, ..entry });
    }
    cursor.finish(entries)
}

/// The tree of the file that holds `entity`.
pub(super) fn entity(entity: &Entity) -> Node<'_> {
    let text = &*entity.source.text;
    let cursor = Cursor { text, at: 0, section: None };
    let mut cutter = Cutter { entity, cursor, blocks: blocks(entity) };

    // A plan's head is its front matter, if it has any.
    let head = match entity.kind {
        EntityType::Plan => lines::trim(text, 0..entity.body.start),
        _ => entity.head.clone(),
    };
    let mut parts = Vec::new();
    if !head.is_empty() {
        parts = cutter.cursor.paragraphs(head.start);
        parts.push(cutter.head(head));
    }
    parts.push(cutter.body());
    if entity.body.end < text.len() {
        let closing_tag = entity.body.end..lines::end(text, entity.body.end);
        parts.push(cutter.cursor.take(Kind::End, closing_tag));
        parts.extend(cutter.cursor.paragraphs(text.len()));
    }
    cutter.cursor.finish(parts)
}

fn is_blank(line: &str) -> bool {
    line.trim_start_matches(lines::BLANK).is_empty()
}

/// Takes nodes off the front of a text.
struct Cursor<'a> {
    text: &'a str,
    /// The end of what has been taken.
    at: usize,
    section: Option<SectionRole>,
}

impl<'a> Cursor<'a> {
    /// Takes `span` as the own text of a node, and all before it as its gap.
    fn take(&mut self, kind: Kind, span: Span) -> Node<'a> {
        let start = span.start.max(self.at);
        let end = span.end.max(start);
        let gap = &self.text[self.at..start];
        let text = &self.text[start..end];
        self.at = end;
        Node {
            kind,
            name: text.trim(),
            gap,
            text,
            own: Parts { rest: text, ..Parts::default() },
            section: self.section,
            is_listed: false,
            is_first_enclosed: false,
            field: None,
            children: Vec::new(),
            subsections: Vec::new(),
        }
    }

    /// Takes all up to `end` as paragraphs, but for the blank lines after the last.
    fn paragraphs(&mut self, end: usize) -> Vec<Node<'a>> {
        let text = self.text;
        let mut found = Vec::new();
        let mut open: Option<Span> = None;
        for line in lines::spans(text, self.at..end.max(self.at)) {
            if is_blank(&text[line.clone()]) {
                found.extend(open.take());
            } else {
                open.get_or_insert(line.clone()).end = line.end;
            }
        }
        found.into_iter().chain(open).map(|span| self.take(Kind::Paragraph, span)).collect()
    }

    /// Makes the root, which holds `children` and the white space after them.
    fn finish(&mut self, mut children: Vec<Node<'a>>) -> Node<'a> {
        children.push(self.take(Kind::End, self.text.len()..self.text.len()));
        let empty = self.take(Kind::Container, self.at..self.at);
        Node { text: self.text, children, ..empty }
    }
}

/// Where a node other than a paragraph stands, in whole lines.
struct Block {
    span: Span,
    shape: Shape,
}

enum Shape {
    Title,
    Heading { level: usize },
    Item(Item),
    Fence,
    Enclosure,
}

/// The blocks of an entity's body, the last first.
fn blocks(entity: &Entity) -> Vec<Block> {
    let text = &*entity.source.text;
    let mut outline = Outline::of(text);
    let mut briefs = Vec::new();
    if entity.kind == EntityType::Plan {
        (outline, briefs) = plan::own_prose(text, entity.body.start, &outline);
    }
    let mut found = Vec::new();
    let mut add = |span: Span, shape| {
        let span = lines::trim(text, span);
        if entity.body.contains(&span.start) {
            let span = lines::start(text, span.start)..lines::end(text, span.end);
            found.push(Block { span, shape });
        }
    };

    for span in &entity.enclosures {
        add(span.clone(), Shape::Enclosure);
    }
    let headings = outline.headings.into_iter().filter(|heading| !heading.nested);
    let headings = headings.filter(|heading| !covers(&entity.enclosures, heading.span.start));
    let headings = headings.filter(|heading| entity.body.contains(&heading.span.start));
    for (index, heading) in headings.enumerate() {
        let section = entity.section_at(heading.span.start).and_then(|section| section.role);
        // A heading within a note or a resolution is part of that text, and holds no later one.
        let is_in_text = matches!(section, Some(SectionRole::Notes | SectionRole::Resolution));
        if heading.level == 1 && index == 0 {
            add(heading.span, Shape::Title);
        } else if heading.level <= 2 || !is_in_text {
            add(heading.span, Shape::Heading { level: heading.level.max(2) });
        }
    }
    for item in outline.items {
        add(item.span.clone(), Shape::Item(item));
    }
    let fences = outline.fences.into_iter().map(|fence| fence.span);
    for span in fences.chain(briefs.into_iter().map(|brief| brief.span)) {
        add(span, Shape::Fence);
    }
    // A step that is a bold line merges as a whole, apart from the lines around it.
    for step in entity.steps.iter().filter(|step| step.form == StepForm::Title) {
        if !entity.text(step.span.clone()).starts_with('#') {
            add(step.span.clone(), Shape::Fence);
        }
    }
    found.sort_by_cached_key(|block| block.span.start);
    found.reverse();
    found
}

struct Cutter<'a> {
    entity: &'a Entity,
    cursor: Cursor<'a>,
    /// Those that are still to be taken, the next one last.
    blocks: Vec<Block>,
}

impl<'a> Cutter<'a> {
    /// Gives `node`, which started at `start`, all that has been taken since as its text.
    fn close(&self, node: Node<'a>, start: usize) -> Node<'a> {
        Node { text: &self.cursor.text[start..self.cursor.at], ..node }
    }

    fn head(&mut self, span: Span) -> Node<'a> {
        let text = self.cursor.text;
        let closing = match text[span.clone()].strip_suffix("%}") {
            Some(tag) => span.start + tag.trim_end_matches('/').len(),
            None => lines::start(text, span.end).max(span.start),
        };
        let first = self.entity.attributes.first().map_or(closing, |first| first.span.start);
        let opening_end = first.clamp(span.start, closing).min(lines::end(text, span.start));
        let mut head = self.cursor.take(Kind::Head, lines::trim(text, span.start..opening_end));
        let start = self.cursor.at - head.text.len();
        head.name = "";

        let attributes = &self.entity.attributes;
        for (index, attribute) in attributes.iter().enumerate() {
            if attribute.span.start >= self.cursor.at && attribute.span.end <= closing {
                head.children.extend(self.cursor.paragraphs(attribute.span.start));
                let next = attributes.get(index + 1).map_or(closing, |next| next.span.start);
                head.children.push(self.attribute(attribute, next.min(closing)));
            }
        }
        head.children.extend(self.cursor.paragraphs(closing));
        let end = self.cursor.take(Kind::End, closing..span.end);
        head.children.push(Node { name: "", ..end });
        self.close(head, start)
    }

    /// An attribute holds what follows it on its line before `limit`, such as a comment.
    fn attribute(&mut self, attribute: &'a Attribute, limit: usize) -> Node<'a> {
        let text = self.cursor.text;
        let span = &attribute.span;
        let value = &attribute.value_span;
        let mut node = self.cursor.take(Kind::Attribute, span.clone());
        node.name = &attribute.name;
        node.field = self.entity.schema.field(&attribute.name);
        if span.start <= value.start && value.end <= span.end {
            node.own = Parts {
                prefix: &text[span.start..value.start],
                value: &text[value.clone()],
                rest: &text[value.end..span.end],
            };
        }
        node.children = self.cursor.paragraphs(lines::end(text, span.end).min(limit));
        self.close(node, span.start)
    }

    fn body(&mut self) -> Node<'a> {
        let start = self.cursor.at;
        let mut body = self.cursor.take(Kind::Container, start..start);
        self.fill(&mut body, 1);
        self.cursor.section = None;
        self.close(body, start)
    }

    /// Takes what stands under a heading of this level.
    fn fill(&mut self, parent: &mut Node<'a>, level: usize) {
        let end = self.entity.body.end;
        parent.children = self.children(end, None);
        while let Some(Block { span, shape: Shape::Heading { level: deeper } }) = self
            .blocks
            .pop_if(|next| matches!(next.shape, Shape::Heading { level: next } if next > level))
        {
            let first = lines::trim(self.cursor.text, span.clone()).start;
            self.cursor.section = self.entity.section_at(first).and_then(|section| section.role);
            let mut section = self.cursor.take(Kind::Section, span.start..span.end.min(end));
            let start = self.cursor.at - section.text.len();
            self.fill(&mut section, deeper);
            parent.subsections.push(self.close(section, start));
        }
    }

    /// Takes the blocks up to `end`. Unless they are within an item, a heading ends them too.
    fn children(&mut self, mut end: usize, within: Option<&Node>) -> Vec<Node<'a>> {
        let mut found = Vec::new();
        while let Some(block) = self.blocks.pop_if(|block| block.span.start < end) {
            let is_heading = matches!(block.shape, Shape::Heading { .. });
            if block.span.start < self.cursor.at || is_heading && within.is_some() {
                continue;
            }
            if is_heading {
                end = block.span.start;
                self.blocks.push(block);
                break;
            }
            found.extend(self.cursor.paragraphs(block.span.start));
            let span = block.span.start..block.span.end.min(end);
            found.push(match block.shape {
                Shape::Item(item) => self.item(&item, span, end, within),
                Shape::Title => Node { name: "", ..self.cursor.take(Kind::Title, span) },
                Shape::Enclosure => self.enclosure(span),
                _ => self.cursor.take(Kind::Fence, span),
            });
        }
        found.extend(self.cursor.paragraphs(end));
        found
    }

    /// An enclosure's own text is its opening marker.
    fn enclosure(&mut self, span: Span) -> Node<'a> {
        let text = self.cursor.text;
        let opening = span.start..lines::end(text, span.start).min(span.end);
        let closing = lines::start(text, span.end).max(opening.end)..span.end;
        let mut node = self.cursor.take(Kind::Enclosure, opening);
        let end = lines::trim(text, self.cursor.at..closing.start).end;
        node.children = self.children(lines::end(text, end).min(closing.start), None);
        if let Some(first) = node.children.first_mut() {
            first.is_first_enclosed = true;
        }
        node.subsections.push(self.cursor.take(Kind::End, closing));
        self.close(node, span.start)
    }

    /// An item's own text is its first paragraph, or a step's up to its Why or Verify.
    fn item(&mut self, item: &Item, span: Span, limit: usize, within: Option<&Node>) -> Node<'a> {
        let text = self.cursor.text;
        let mut own_end = item.lead.end;
        let mut end = span.end;
        let steps = &self.entity.steps;
        if let Ok(index) = steps.binary_search_by_key(&item.span.start, |step| step.span.start) {
            own_end = own_end.min(steps[index].action.end);
            // A step also holds a `- Verify:` that is not indented far enough.
            end = end.max(lines::end(text, steps[index].span.end)).min(limit);
        }
        if item.lead.is_empty() {
            own_end = span.start;
        }
        own_end = lines::end(text, own_end.max(span.start));
        // A fence or another item may start on the line of the bullet.
        while let Some(inner) = self.blocks.pop_if(|inner| inner.span.start < own_end.min(end)) {
            if matches!(inner.shape, Shape::Fence) {
                own_end = own_end.max(inner.span.end);
            }
        }
        own_end = own_end.min(end);

        let mut node = self.cursor.take(Kind::Item, span.start..own_end);
        let mark =
            item.mark(text).or_else(|| starred_mark(item, text)).filter(|mark| mark.end < own_end);
        let lead = item.lead.start.clamp(span.start, own_end);
        let after_box = mark.as_ref().map_or(lead, |mark| mark.end + 1);
        let rest = text[after_box..own_end].trim_start_matches(lines::BLANK);
        let value = &text[lead..own_end - rest.len()];
        node.own = Parts { prefix: &text[span.start..lead], value, rest };
        node.name = rest.trim_end();
        node.is_listed = mark.is_some()
            || within.is_some_and(|parent| parent.is_listed)
            || node.section.is_some_and(is_list_of_things);
        node.children = self.children(end, Some(&node));
        self.close(node, span.start)
    }
}

/// The mark of a box that has a star right after it, as an optional task may.
fn starred_mark(item: &Item, text: &str) -> Option<Span> {
    let is_starred =
        matches!(text[item.lead.clone()].as_bytes(), [b'[', _, b']', b'*' | b'\\', ..]);
    is_starred.then(|| item.lead.start + 1..item.lead.start + 2)
}

fn is_list_of_things(section: SectionRole) -> bool {
    use SectionRole::*;
    matches!(section, AcceptanceCriteria | BlockedBy | Blocks | Steps | Files | Tests)
}
