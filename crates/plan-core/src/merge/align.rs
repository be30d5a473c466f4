//! Says which pieces of the three versions are the same, and what each side did to the base.

use std::collections::HashMap;
use std::ops::Range;

use imara_diff::{Algorithm, Diff, InternedInput, Token};

use super::piece::{Kind, Piece};
use super::{BASE, OURS, THEIRS};
use crate::{limits, sort};

pub(super) struct Aligned<'a> {
    pub versions: [Vec<Piece<'a>>; 3],
    /// The fields that both sides have, by token, with their place in each version.
    shared: HashMap<u32, [Option<usize>; 3]>,
    /// Sorted by their place in the base, ours first.
    pub hunks: Vec<Hunk>,
}

/// One side put its pieces `new` in place of the base's `old`.
#[derive(Debug, Clone)]
pub(super) struct Hunk {
    pub side: usize,
    pub old: Range<usize>,
    pub new: Range<usize>,
}

#[derive(PartialEq, Eq, Hash)]
enum Identity<'a> {
    /// A shared field is the same whatever its value.
    Nth(usize),
    /// With any other, a new value shows as a change, and so clashes with a removal.
    Value(&'a str),
}

impl<'a> Aligned<'a> {
    pub(super) fn new(mut versions: [Vec<Piece<'a>>; 3]) -> Self {
        let mut counts: HashMap<_, [usize; 3]> = HashMap::new();
        for (side, pieces) in versions.iter().enumerate() {
            for piece in pieces.iter().filter(|piece| piece.is_field()) {
                counts.entry((piece.kind, piece.name)).or_default()[side] += 1;
            }
        }
        let mut input = InternedInput {
            before: Vec::new(),
            after: Vec::new(),
            interner: imara_diff::Interner::new(0),
        };
        let mut shared: HashMap<_, [Option<usize>; 3]> = HashMap::new();
        for (side, pieces) in versions.iter_mut().enumerate() {
            let mut seen = HashMap::new();
            for (index, piece) in pieces.iter_mut().enumerate() {
                let key = (piece.kind, piece.name);
                let is_shared = counts.get(&key).is_some_and(|&[base, ours, theirs]| {
                    ours == theirs && (base == ours || base == 0 && piece.kind == Kind::Attribute)
                });
                let identity = match is_shared {
                    true => {
                        Identity::Nth(*seen.entry(key).and_modify(|nth| *nth += 1).or_insert(0))
                    }
                    false => Identity::Value(piece.value()),
                };
                piece.token = input.interner.intern((key, identity)).0;
                if is_shared {
                    shared.entry(piece.token).or_default()[side] = Some(index);
                }
            }
        }

        let tokens = |side: usize| versions[side].iter().map(|piece| Token(piece.token)).collect();
        let mut hunks = Vec::new();
        for side in [OURS, THEIRS] {
            (input.before, input.after) = (tokens(BASE), tokens(side));
            for (old, new) in differences(&mut input) {
                Hunk { side, old, new }.split(&versions, &mut hunks);
            }
        }
        sort::by_key(&mut hunks, |hunk| (hunk.old.start, hunk.old.end));
        Self { versions, shared, hunks }
    }

    /// All versions of a field that both sides have. If the base lacks it, its value there is empty.
    pub(super) fn shared(&self, piece: &Piece) -> Option<[Piece<'a>; 3]> {
        let [base, ours, theirs] = *self.shared.get(&piece.token)?;
        let (ours, theirs) = (self.versions[OURS][ours?], self.versions[THEIRS][theirs?]);
        let absent = Piece { parts: [theirs.parts[0], "", theirs.parts[2]], ..theirs };
        Some([base.map_or(absent, |index| self.versions[BASE][index]), ours, theirs])
    }
}

/// What differs, as ranges of `before` and of `after`.
///
/// A diff of many like lines is quadratic, so in a huge file a huge stretch counts as one change.
fn differences<T>(input: &mut InternedInput<T>) -> Vec<(Range<usize>, Range<usize>)> {
    let is_huge =
        |input: &InternedInput<T>| input.before.len().max(input.after.len()) > limits::MERGED_LINES;
    let mut start = 0;
    if is_huge(input) {
        let InternedInput { before, after, .. } = input;
        start = before.iter().zip(&*after).take_while(|(a, b)| a == b).count();
        let ends = before[start..].iter().rev().zip(after[start..].iter().rev());
        let end = ends.take_while(|(a, b)| a == b).count();
        for side in [before, after] {
            *side = side[start..side.len() - end].to_vec();
        }
    }
    if is_huge(input) {
        return vec![(start..start + input.before.len(), start..start + input.after.len())];
    }
    let mut diff = Diff::compute(Algorithm::Myers, input);
    diff.postprocess_no_heuristic(input);
    let place = |range: Range<u32>| start + range.start as usize..start + range.end as usize;
    diff.hunks().map(|found| (place(found.before), place(found.after))).collect()
}

impl Hunk {
    /// Parts what a diff reports as one change although it is several.
    fn split(self, versions: &[Vec<Piece>; 3], hunks: &mut Vec<Self>) {
        let Self { side, mut old, new } = self;
        let (base, pieces) = (&versions[BASE], &versions[side]);
        if old.is_empty() || old.clone().any(|at| base[at].is_heading()) {
            return hunks.push(Self { side, old, new });
        }
        let ends_section = base.get(old.end).is_some_and(Piece::is_heading);
        let sections = new.clone().find(|&at| ends_section && pieces[at].is_heading());
        let within = new.start..sections.unwrap_or(new.end);
        if within.is_empty() {
            for at in (old.start + 1..old.end).filter(|&at| base[at].is_field()) {
                hunks.push(Self { side, old: old.start..at, new: within.clone() });
                old.start = at;
            }
        }
        hunks.push(Self { side, old: old.clone(), new: within });
        hunks.extend(sections.map(|at| Self { side, old: old.end..old.end, new: at..new.end }));
    }
}
