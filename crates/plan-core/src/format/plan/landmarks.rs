//! The lines of a plan that give it its shape: headings, list items, bold steps and labels.

use super::after_box;
use super::numbered::Numbered;
use super::spelling::{self, Topic, Unit};
use crate::limits;
use crate::model::Entity;
use crate::syntax::{Item, Outline};
use crate::text::{Span, lines};

/// No label has a longer name.
const LONGEST_LABEL: usize = 40;

#[derive(Debug)]
pub(super) struct Landmark<'a> {
    /// Its line, without the white space around it.
    pub line: Span,
    pub shape: Shape<'a>,
    pub numbered: Option<Numbered>,
    /// What it announces, as a heading or a label.
    pub topic: Option<Topic>,
    /// What a label says: the rest of its paragraph or item, or else the block under it.
    pub value: Option<Span>,
    /// The topic of the label whose value it is a part of.
    pub under: Option<Topic>,
}

#[derive(Debug, Clone, Copy)]
pub(super) enum Shape<'a> {
    Heading {
        level: usize,
    },
    /// An item is detail if another holds it. Only a box among plain bullets stands for itself.
    Item {
        item: &'a Item,
        is_detail: bool,
    },
    Line,
}

impl<'a> Landmark<'a> {
    pub(super) fn level(&self) -> Option<usize> {
        match self.shape {
            Shape::Heading { level } => Some(level),
            _ => None,
        }
    }

    pub(super) fn item(&self) -> Option<&'a Item> {
        match self.shape {
            Shape::Item { item, .. } => Some(item),
            _ => None,
        }
    }

    /// Its item, unless that is detail.
    pub(super) fn outer_item(&self) -> Option<&'a Item> {
        match self.shape {
            Shape::Item { item, is_detail: false } => Some(item),
            _ => None,
        }
    }

    pub(super) fn unit(&self) -> Option<Unit> {
        self.numbered.as_ref().map(|numbered| numbered.unit)
    }
}

pub(super) fn has_number(text: &str, item: &Item) -> bool {
    text[item.span.start..].starts_with(|c: char| c.is_ascii_digit())
}

/// The landmarks of the body in their order, without the heading that is the plan's title.
pub(super) fn find<'a>(entity: &Entity, outline: &'a Outline) -> Vec<Landmark<'a>> {
    let text = &entity.source.text;
    let mut headings = outline.headings.iter().filter(|heading| !heading.nested).peekable();
    let mut items = outline.items.iter().filter(|item| !item.quoted).peekable();
    let mut holders = Holders::default();
    let mut found = Vec::new();
    for whole_line in lines::spans(text, entity.body.clone()) {
        let line = lines::trim(text, whole_line.clone());
        let heading = headings.next_if(|heading| heading.span.start < whole_line.end);
        let item = items.next_if(|item| item.span.start < whole_line.end);
        while items.next_if(|inner| inner.span.start < whole_line.end).is_some() {}

        if let Some(heading) = heading {
            if heading.span != entity.head {
                found.push(of_heading(text, heading.span.clone(), heading.level));
            }
        } else if let Some(item) = item {
            found.push(of_item(text, line, item, holders.is_detail(text, item)));
        } else if !line.is_empty() && !entity.is_hidden(line.start) && found.len() < limits::PARTS {
            found.extend(of_line(text, line.clone(), line.start == whole_line.start));
        }
    }
    for index in 0..found.len() {
        extend_value(text, outline, &mut found[index..]);
    }
    found
}

/// Where the items end that hold the current one.
#[derive(Default)]
struct Holders {
    any: usize,
    boxed_or_numbered: usize,
}

impl Holders {
    fn is_detail(&mut self, text: &str, item: &Item) -> bool {
        let has_box = item.mark(text).is_some();
        let is_detail = item.span.start < if has_box { self.boxed_or_numbered } else { self.any };
        self.any = self.any.max(item.span.end);
        if has_box || has_number(text, item) {
            self.boxed_or_numbered = self.boxed_or_numbered.max(item.span.end);
        }
        is_detail || item.lead.is_empty()
    }
}

fn of_heading<'a>(text: &str, line: Span, level: usize) -> Landmark<'a> {
    let mut words = (line.start + level).min(line.end)..line.end;
    // A heading may be closed with signs too.
    let open = text[words.clone()].trim_end().trim_end_matches('#');
    if open.ends_with(' ') {
        words.end = words.start + open.len();
    }
    let numbered = Numbered::read(text, words.clone());
    let topic = match &numbered {
        None => spelling::topic(&text[words]),
        Some(chapter) if chapter.unit == Unit::Bare => {
            spelling::topic(&text[chapter.words.clone()])
        }
        Some(_) => None,
    };
    Landmark { line, shape: Shape::Heading { level }, numbered, topic, value: None, under: None }
}

fn of_item<'a>(text: &str, line: Span, item: &'a Item, is_detail: bool) -> Landmark<'a> {
    let lead = after_box(text, item);
    let first_line = lead.start..lines::end(text, lead.start).min(lead.end);
    // Without bold, "Step 2 must be quick" is only about a step.
    let is_bold = |title: &Numbered| text[lead.start..title.words.end].contains("**");
    let numbered = Numbered::read(text, first_line.clone()).filter(is_step_or_task).filter(is_bold);
    let can_be_label = numbered.is_none() && item.mark(text).is_none() && !has_number(text, item);
    let label = label(text, first_line).filter(|_| can_be_label);
    Landmark {
        line,
        shape: Shape::Item { item, is_detail },
        numbered,
        topic: label.and_then(|(topic, _)| topic),
        value: label.map(|(_, start)| lines::trim(text, start..item.span.end.max(start))),
        under: None,
    }
}

fn of_line<'a>(text: &str, line: Span, is_at_margin: bool) -> Option<Landmark<'a>> {
    let mut landmark = Landmark {
        line: line.clone(),
        shape: Shape::Line,
        numbered: None,
        topic: None,
        value: None,
        under: None,
    };
    if is_at_margin && text[line.clone()].starts_with("**") {
        landmark.numbered = Numbered::read(text, line.clone()).filter(is_step_or_task);
    }
    if landmark.numbered.is_none() {
        let (topic, start) = label(text, line.clone())?;
        landmark.topic = topic;
        landmark.value = Some(lines::trim(text, start..line.end));
    }
    Some(landmark)
}

fn is_step_or_task(numbered: &Numbered) -> bool {
    matches!(numbered.unit, Unit::Step | Unit::Task | Unit::Whole)
}

/// The topic of the label that `line` starts with, and where its value starts.
///
/// A label that is not in the table must be emphasised to count.
fn label(text: &str, line: Span) -> Option<(Option<Topic>, usize)> {
    const EMPHASIS: [char; 2] = ['*', '_'];
    let written = text[line.clone()].trim_start_matches(['>', ' ']);
    let rest = written.trim_start_matches(EMPHASIS);
    let is_emphasised = rest.len() < written.len();
    let length = rest[..rest.floor_char_boundary(LONGEST_LABEL)].find([':', '*', '_'])?;
    let (name, after) = rest.split_at(length);
    let closed = after.trim_start_matches(EMPHASIS);
    let value = match closed.strip_prefix(':') {
        Some(value) if is_emphasised && after.starts_with(':') => {
            value.trim_start_matches(EMPHASIS)
        }
        Some(value) => value,
        None if is_emphasised && closed.is_empty() => closed,
        None => return None,
    };
    if !name.starts_with(char::is_uppercase) {
        return None;
    }
    let topic = spelling::topic(name);
    (is_emphasised || topic.is_some()).then_some((topic, line.end - value.len()))
}

/// Gives the first of `landmarks`, if it is a label, all of its value.
fn extend_value(text: &str, outline: &Outline, landmarks: &mut [Landmark]) {
    let [label, later @ ..] = landmarks else { return };
    let Some(value) = &mut label.value else { return };
    if matches!(label.shape, Shape::Line) {
        let next = later.first().map_or(text.len(), |next| next.line.start);
        let block = lines::trim(text, value.end..next).start;
        if value.start < value.end {
            value.end = paragraph_end(text, value.end..next);
        } else if let Some(fence) = fence_at(outline, block) {
            *value = lines::trim(text, fence);
        } else if text[value.end..next].trim().is_empty() {
            *value = lines::trim(
                text,
                next..list_end(text, column(text, label.line.start), later).unwrap_or(next),
            );
        } else {
            *value = block..paragraph_end(text, block..next);
        }
    }
    for part in later.iter_mut().take_while(|part| part.line.start < value.end) {
        part.under = label.topic.or(part.under);
    }
}

fn fence_at(outline: &Outline, at: usize) -> Option<Span> {
    let index = outline.fences.binary_search_by_key(&at, |fence| fence.marker.start).ok()?;
    Some(outline.fences[index].span.clone())
}

/// Where the paragraph ends that `within` starts in.
fn paragraph_end(text: &str, within: Span) -> usize {
    let mut end = lines::end(text, within.start).min(within.end);
    for line in lines::spans(text, within).skip(1) {
        let words = text[line.clone()].trim_start();
        if words.is_empty() || words.starts_with("```") || words.starts_with("---") {
            break;
        }
        end = line.end;
    }
    end
}

fn column(text: &str, at: usize) -> usize {
    at - lines::start(text, at)
}

/// Where the list ends that `landmarks` start with, under a label that is indented by `margin`.
///
/// A step ends it, and so does an item of another sort.
fn list_end(text: &str, margin: usize, landmarks: &[Landmark]) -> Option<usize> {
    let is_bullet_with_box = |item: &Item| !has_number(text, item) && item.mark(text).is_some();
    let sort = |item: &Item| (has_number(text, item), is_bullet_with_box(item));
    let first = landmarks.first()?.item()?;
    let mut end = first.span.start;
    for landmark in landmarks {
        if landmark.line.start < end {
            // A label right under a list is a new paragraph to its writer, if not to Markdown.
            let is_at_margin = column(text, landmark.line.start) <= margin;
            if is_at_margin && matches!(landmark.shape, Shape::Line) {
                return Some(landmark.line.start);
            }
            continue;
        }
        let Some(item) = landmark.item().filter(|item| column(text, item.span.start) >= margin)
        else {
            break;
        };
        let is_adjacent = text[end..item.span.start.max(end)].trim().is_empty();
        if !is_adjacent || landmark.numbered.is_some() || sort(item) != sort(first) {
            break;
        }
        end = item.span.end;
    }
    Some(end)
}
