//! Cuts a text into the pieces that merge as wholes. Joined again, they give the text back.

use std::borrow::Cow;

use super::{LISTS, pick};
use crate::model::{Entity, EntityType, Known, vocabulary};
use crate::syntax::{Item, Outline};
use crate::text::{Span, lines};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Kind {
    Line,
    /// The heading of a section, or what ends the last one.
    Heading,
    Attribute,
    /// The first line of a criterion, a step or a dependency.
    Item,
    /// A line of the manifest.
    Entry,
}

#[derive(Debug, Clone, Copy)]
pub(super) struct Piece<'a> {
    pub kind: Kind,
    /// What makes it the same piece in another version.
    pub name: &'a str,
    /// The white space before it, with the end of the line before.
    pub gap: &'a str,
    /// What stands before its value, the value, and what stands after. An item's value is its box.
    pub parts: [&'a str; 3],
    /// Whether it stands on its own, and does not continue the piece before.
    pub opens: bool,
    pub section: Option<Known>,
    /// Equal for pieces that count as the same. Set when the versions are aligned.
    pub token: u32,
}

impl<'a> Piece<'a> {
    fn new(kind: Kind, name: &'a str, parts: [&'a str; 3]) -> Self {
        Self { kind, name, gap: "", parts, opens: kind != Kind::Line, section: None, token: 0 }
    }

    fn line(kind: Kind, line: &'a str) -> Self {
        Self::new(kind, line, ["", "", line])
    }

    pub(super) fn is_field(&self) -> bool {
        matches!(self.kind, Kind::Attribute | Kind::Item | Kind::Entry)
    }

    pub(super) fn is_heading(&self) -> bool {
        self.kind == Kind::Heading
    }

    pub(super) fn value(&self) -> &'a str {
        self.parts[1]
    }

    pub(super) fn text(&self) -> String {
        [self.gap, self.parts[0], self.parts[1], self.parts[2]].concat()
    }

    /// The piece with the changes of both sides, unless they disagree.
    pub(super) fn merge(versions: [Self; 3]) -> Option<String> {
        let [_, ours, theirs] = versions;
        let part = |index: usize| pick(versions.map(|piece| piece.parts[index]));
        let value = part(1).map(Cow::from).or_else(|| match ours.kind {
            Kind::Item if ours.value().eq_ignore_ascii_case(theirs.value()) => {
                Some(ours.value().into())
            }
            Kind::Attribute if LISTS.contains(&ours.name) => {
                merge_lists(versions.map(|piece| piece.value())).map(Cow::from)
            }
            _ => None,
        })?;
        let gap = pick(versions.map(|piece| piece.gap)).unwrap_or(ours.gap);
        Some([gap, part(0)?, &value, part(2)?].concat())
    }
}

/// Keeps each side's additions and removals. Two replacements of one entry are a conflict.
fn merge_lists(lists: [&str; 3]) -> Option<String> {
    // Past this it is no list that a person keeps, and the search below is quadratic.
    const MAX_BYTES: usize = 10_000;
    let insides = lists.map(|list| list.strip_prefix('[')?.strip_suffix(']'));
    let (lists, [open, close]) = match insides {
        [Some(base), Some(ours), Some(theirs)] => ([base, ours, theirs], ["[", "]"]),
        _ => (lists, ["", ""]),
    };
    if lists
        .iter()
        .any(|list| list.len() > MAX_BYTES || list.contains(['[', '"', '\'', '\n', '\\']))
    {
        return None;
    }
    let [base, ours, theirs] = lists.map(|list| vocabulary::entries(list).collect::<Vec<_>>());
    let adds = |side: &[&str]| side.iter().any(|entry| !base.contains(entry));
    let both_removed = base.iter().any(|entry| !ours.contains(entry) && !theirs.contains(entry));
    if both_removed && adds(&ours) && adds(&theirs) {
        return None;
    }
    let kept = ours.iter().filter(|entry| theirs.contains(entry) || !base.contains(entry));
    let added = theirs.iter().filter(|entry| !ours.contains(entry) && !base.contains(entry));
    let separator = if lists.iter().any(|list| list.contains(", ")) { ", " } else { "," };
    Some([open, &kept.chain(added).copied().collect::<Vec<_>>().join(separator), close].concat())
}

/// As git sees a text: blank lines are lines like any other, and none stands on its own.
pub(super) fn of_lines(padded: &str) -> Vec<Piece<'_>> {
    let (mut pieces, mut done) = (Vec::new(), 0);
    while done < padded.len() {
        let start = lines::next(padded, done);
        let end = lines::end(padded, start);
        pieces.push(Piece {
            gap: &padded[done..start],
            ..Piece::line(Kind::Line, &padded[start..end])
        });
        done = end;
    }
    pieces
}

pub(super) fn of_manifest(text: &str) -> Vec<Piece<'_>> {
    #[derive(serde::Deserialize)]
    struct Named<'a> {
        id: &'a str,
    }
    cut(text, [], |line| {
        let line = &text[line];
        let name = serde_json::from_str::<Named>(line).map_or(line, |entry| entry.id);
        Piece::new(Kind::Entry, name, ["", line, ""])
    })
}

/// `padded` is the entity's text after one more line break.
pub(super) fn of_entity<'a>(padded: &'a str, entity: &'a Entity) -> Vec<Piece<'a>> {
    let text = &*entity.source.text;
    let shift = padded.len() - text.len();
    let attributes = super::attributes(entity).filter_map(|attribute| {
        let (span, value) = (&attribute.span, &attribute.value_span);
        let parts = [span.start..value.start, value.clone(), value.end..span.end]
            .map(|part| text.get(part));
        let piece = Piece::new(Kind::Attribute, &attribute.name, [parts[0]?, parts[1]?, parts[2]?]);
        Some((span.start + shift..span.end + shift, piece))
    });
    let outline = Outline::of(text);
    cut(padded, attributes, |line| {
        let line = line.start - shift..line.end - shift;
        let (line_start, first) = (line.start, lines::trim(text, line.clone()).start);
        let section = entity.section_at(first);
        let known = section.and_then(|section| section.known);
        let item =
            outline.items.get(outline.items.partition_point(|item| item.span.start < line.start));
        let is_heading = section.is_some_and(|section| section.heading.start == first);
        let mut piece = match is_heading || first == entity.body.end {
            true => Piece::line(Kind::Heading, &text[line]),
            false => item
                .and_then(|item| list_entry(text, item, line.clone(), known))
                .unwrap_or(Piece::line(Kind::Line, &text[line])),
        };
        piece.section = known;
        let starts_key =
            first < entity.body.start && first == line_start && entity.kind == EntityType::Plan;
        piece.opens |= starts_key || entity.head.contains(&first);
        piece
    })
}

/// An item with a box, or in a section that is a list of things. Any other is prose.
fn list_entry<'a>(
    text: &'a str,
    item: &Item,
    line: Span,
    section: Option<Known>,
) -> Option<Piece<'a>> {
    use Known::*;
    let (lead, mark) = (item.lead.start, item.mark(text));
    let is_listed =
        matches!(section, Some(AcceptanceCriteria | BlockedBy | Blocks | Steps | Files | Tests));
    if !line.contains(&lead) || mark.is_none() && !is_listed {
        return None;
    }
    let rest = text.get(mark.map_or(lead, |mark| mark.end + 1)..line.end)?.trim_start();
    Some(Piece::new(
        Kind::Item,
        rest,
        [&text[line.start..lead], &text[lead..line.end - rest.len()], rest],
    ))
}

/// The `fields`, which are in order, and around them one piece for each line or part of a line.
/// The last piece is the white space at the end.
fn cut<'a>(
    text: &'a str,
    fields: impl IntoIterator<Item = (Span, Piece<'a>)>,
    read_line: impl Fn(Span) -> Piece<'a>,
) -> Vec<Piece<'a>> {
    let end = (text.len()..text.len(), Piece::line(Kind::Heading, ""));
    let (mut pieces, mut done) = (Vec::new(), 0);
    for (span, field) in fields.into_iter().chain([end]) {
        if span.start < done {
            continue;
        }
        for line in lines::spans(text, done..span.start) {
            if !text[line.clone()].trim_start_matches(lines::BLANK).is_empty() {
                let (gap, piece) = (&text[done..line.start], read_line(line.clone()));
                let after_blank = lines::split(gap).nth(1).is_some();
                pieces.push(Piece { gap, opens: piece.opens || after_blank, ..piece });
                done = line.end;
            }
        }
        pieces.push(Piece { gap: &text[done..span.start], ..field });
        done = span.end;
    }
    pieces
}
