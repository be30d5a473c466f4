//! Applies the changes of both sides to the base.

use std::cmp::Ordering;
use std::collections::HashSet;

use super::align::{Aligned, Hunk};
use super::join::{join, same};
use super::markers::Chunk;
use super::piece::{Kind, Piece};
use super::{BASE, OURS, THEIRS};

/// With `joins`, what both sides added at one place is kept together where that is safe.
/// `None` if a field's conflict falls within another conflict, where it could not be shown.
pub(super) fn merge(aligned: &Aligned, joins: bool) -> Option<Vec<Chunk>> {
    let versions = &aligned.versions;
    let mut output = Output { aligned, chunks: Vec::new(), attributes: HashSet::new() };
    // How far each version has been used.
    let mut at = [0; 3];
    let mut rest = &aligned.hunks[..];
    loop {
        let start = rest.first().map_or(versions[BASE].len(), |hunk| hunk.old.start);
        while at[BASE] < start {
            output.merged([BASE, OURS, THEIRS].map(|side| versions[side][at[side]]));
            at = at.map(|index| index + 1);
        }
        if rest.is_empty() {
            return Some(output.chunks);
        }
        let group;
        (group, rest) = rest.split_at(entangled(versions, rest));
        let end = group.iter().map(|hunk| hunk.old.end).max().unwrap_or(start);
        let ends = [BASE, OURS, THEIRS].map(|side| {
            let last = group.iter().rfind(|hunk| hunk.side == side);
            last.map_or(at[side] + end - start, |hunk| hunk.new.end + end - hunk.old.end)
        });
        let [ours, theirs] = [OURS, THEIRS].map(|side| &versions[side][at[side]..ends[side]]);
        let pieces = match group {
            [only] if only.side == THEIRS => Some(theirs.to_vec()),
            _ if group.len() == 1 || same(ours, theirs) => Some(ours.to_vec()),
            _ if joins && start == end => join(ours, theirs),
            _ => None,
        };
        match pieces {
            Some(pieces) => pieces.into_iter().for_each(|piece| output.added(piece)),
            None => output.conflict(ours, theirs)?,
        }
        at = ends;
    }
}

/// How many of the first hunks overlap, or depend on what the other side changed beside them.
fn entangled(versions: &[Vec<Piece>; 3], hunks: &[Hunk]) -> usize {
    // The last hunk of each side so far.
    let mut last: [Option<&Hunk>; 3] = [None; 3];
    let mut count = 0;
    for place in hunks.chunk_by(|a, b| a.old == b.old) {
        let depends = |second: &Hunk| {
            let first = last[OURS + THEIRS - second.side];
            first.is_some_and(|first| match first.old.end.cmp(&second.old.start) {
                Ordering::Less => false,
                Ordering::Equal => !independent(versions, first, second),
                Ordering::Greater => true,
            })
        };
        if count > 0 && !place.iter().any(depends) {
            break;
        }
        place.iter().for_each(|hunk| last[hunk.side] = Some(hunk));
        count += place.len();
    }
    count
}

/// Whether two neighbouring changes are to different paragraphs, items or sections.
fn independent(versions: &[Vec<Piece>; 3], first: &Hunk, second: &Hunk) -> bool {
    let base = &versions[BASE];
    let edge = [
        base.get(first.old.end),
        versions[first.side].get(first.new.end),
        versions[second.side].get(second.new.start),
    ];
    let mut changed =
        base[first.old.clone()].iter().chain(&versions[first.side][first.new.clone()]);
    // After a heading that came or went, the second change would land in another section.
    let holds: fn(&Piece) -> bool = if changed.any(Piece::is_heading) {
        |piece| piece.is_heading()
    } else {
        |piece| piece.opens
    };
    edge.into_iter().flatten().all(holds)
}

struct Output<'a, 'b> {
    aligned: &'b Aligned<'a>,
    chunks: Vec<Chunk>,
    /// Those written so far. Both sides may have added one, each at another place.
    attributes: HashSet<&'a str>,
}

impl<'a> Output<'a, '_> {
    fn merged(&mut self, versions: [Piece<'a>; 3]) {
        let [_, ours, theirs] = versions;
        if ours.kind != Kind::Attribute || self.attributes.insert(ours.name) {
            let conflict = || Chunk::Conflict(ours.text(), theirs.text());
            self.chunks.push(Piece::merge(versions).map_or_else(conflict, Chunk::Clean));
        }
    }

    fn added(&mut self, piece: Piece<'a>) {
        match self.aligned.shared(&piece) {
            Some(versions) => self.merged(versions.map(|other| Piece { gap: piece.gap, ..other })),
            None => self.chunks.push(Chunk::Clean(piece.text())),
        }
    }

    fn conflict(&mut self, ours: &[Piece<'a>], theirs: &[Piece<'a>]) -> Option<()> {
        let is_common = |(a, b): &(&Piece, &Piece)| a.token == b.token && a.gap == b.gap;
        let head = ours.iter().zip(theirs).take_while(is_common).count();
        let tail = ours[head..]
            .iter()
            .rev()
            .zip(theirs[head..].iter().rev())
            .take_while(is_common)
            .count();
        // Whichever side is kept then has the ticks of both.
        let text = |piece: &Piece| match self.aligned.shared(piece) {
            Some(versions) => Piece::merge(versions.map(|other| Piece { gap: piece.gap, ..other })),
            None => Some(piece.text()),
        };
        let [left, right] = [ours, theirs]
            .map(|side| side[head..side.len() - tail].iter().map(text).collect::<Option<String>>());
        ours[..head].iter().for_each(|&piece| self.added(piece));
        self.chunks.push(Chunk::Conflict(left?, right?));
        ours[ours.len() - tail..].iter().for_each(|&piece| self.added(piece));
        Some(())
    }
}
