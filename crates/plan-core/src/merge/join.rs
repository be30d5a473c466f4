//! What both sides added at the same place. Fields, notes and sections are all kept, ours first.
//! Prose is not, since nobody can tell whether the two texts agree.

use std::collections::HashMap;

use super::piece::{Kind, Piece};
use crate::model::Known;
use crate::text::lines;

pub(super) fn same(ours: &[Piece], theirs: &[Piece]) -> bool {
    ours.iter().map(|piece| piece.token).eq(theirs.iter().map(|piece| piece.token))
}

pub(super) fn join<'a>(ours: &[Piece<'a>], theirs: &[Piece<'a>]) -> Option<Vec<Piece<'a>>> {
    let [(our_lead, our_sections), (their_lead, their_sections)] = [ours, theirs].map(|pieces| {
        let (lead, rest) =
            pieces.split_at(pieces.iter().take_while(|piece| !piece.is_heading()).count());
        (lead, rest.chunk_by(|_, next| !next.is_heading()))
    });
    let mut sections: Vec<Vec<Piece>> = our_sections.map(<[_]>::to_vec).collect();
    let places: HashMap<_, _> = sections.iter().map(|section| section[0].name).zip(0..).collect();
    let mut more = Vec::new();
    for section in their_sections {
        match places.get(section[0].name) {
            Some(&index) => {
                let content = within_section(&sections[index][1..], &section[1..], true)?;
                sections[index].splice(1.., content);
            }
            None => more.push(section.to_vec()),
        }
    }
    // A resolution stays last.
    let end =
        sections.iter().take_while(|section| section[0].section != Some(Known::Resolution)).count();
    sections.splice(end..end, more);
    Some([within_section(our_lead, their_lead, false)?, sections.concat()].concat())
}

fn within_section<'a>(
    ours: &[Piece<'a>],
    theirs: &[Piece<'a>],
    is_new: bool,
) -> Option<Vec<Piece<'a>>> {
    if ours.is_empty() || theirs.is_empty() {
        return Some([ours, theirs].concat());
    }
    // A block is a piece with all that continues it.
    let [ours, theirs] =
        [ours, theirs].map(|side| side.chunk_by(|_, next| !next.opens).collect::<Vec<_>>());
    let is_common = |(a, b): &(&&[Piece], &&[Piece])| same(a, b);
    let head = ours.iter().zip(&theirs).take_while(is_common).count();
    let tail =
        ours[head..].iter().rev().zip(theirs[head..].iter().rev()).take_while(is_common).count();
    let [left, right] = [&ours, &theirs].map(|side| &side[head..side.len() - tail]);
    let stands_alone = |block: &&[Piece]| {
        block[0].is_field() || block[0].opens && block[0].section == Some(Known::Notes)
    };
    left.iter().chain(right).all(stands_alone).then_some(())?;

    let fields = left.iter().filter(|block| block[0].is_field());
    let fields: HashMap<_, _> =
        fields.map(|block| ((block[0].kind, block[0].name), block)).collect();
    let mut joined = ours[..ours.len() - tail].concat();
    for block in right {
        let mut first = block[0];
        if let Some(twin) = fields.get(&(first.kind, first.name)) {
            same(twin, block).then_some(())?;
            continue;
        }
        // Their list began under its own heading, and now goes on from ours.
        if is_new && first.kind == Kind::Item && first.section != Some(Known::Notes) {
            first.gap = lines::ending_near(first.gap, 0);
        }
        joined.push(first);
        joined.extend(&block[1..]);
    }
    joined.extend(ours[ours.len() - tail..].concat());
    Some(joined)
}
