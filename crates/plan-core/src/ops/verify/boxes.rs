//! Knows a criterion or a step again by its text, after its file may have changed.

use serde_json::json;

use crate::ops::UnmatchedReason;
use crate::ops::update::matching::Found;
use crate::text::words::{count, excerpt, several};
use crate::{Error, ErrorCode, Result};

/// The text of each criterion or step, with whether it is ticked.
type Boxes = [(String, bool)];

#[derive(Debug, Clone)]
pub(super) struct NamedBox {
    text: String,
    /// How many boxes have that very text, itself included.
    namesakes: usize,
    /// How many of those come before it.
    rank: usize,
}

impl NamedBox {
    fn at(boxes: &Boxes, index: usize) -> Self {
        let text = boxes[index].0.clone();
        let indices = with_text(boxes, &text);
        let rank = indices.partition_point(|&other| other < index);
        Self { text, namesakes: indices.len(), rank }
    }
}

fn with_text(boxes: &Boxes, text: &str) -> Vec<usize> {
    (0..boxes.len()).filter(|&index| boxes[index].0 == text).collect()
}

/// The criteria that were found, ticked already or not. It refuses if any text named no single one.
pub(super) fn criteria(id: &str, boxes: &Boxes, found: &Found) -> Result<Vec<NamedBox>> {
    if let Some(first) = found.unmatched.first() {
        let is_ambiguous = first.reason == UnmatchedReason::Ambiguous;
        let how_many = if is_ambiguous { "several criteria" } else { "no criterion" };
        let quoted: Vec<_> =
            first.candidates.iter().map(|text| format!("\"{}\"", excerpt(text))).collect();
        let candidates = several(&Vec::from_iter(quoted.iter().map(String::as_str)));
        let hint = if quoted.is_empty() {
            "`show` gives its criteria".to_owned()
        } else if is_ambiguous {
            format!("it fits {candidates}")
        } else {
            format!("the closest: {candidates}")
        };
        let message = format!("\"{}\" matches {how_many} of {id}", excerpt(&first.text));
        let details = json!({ "unmatched": found.unmatched });
        return Err(Error::invalid(message).with_hint(hint).with_details(details));
    }
    // A match can be a guess between an open box and a ticked one. A second run would then go on to
    // tick what it never proved.
    if let Some(doubt) = found.doubts.first() {
        return Err(Error::invalid(format!(
            "\"{}\" matches several criteria of {id}",
            excerpt(doubt)
        ))
        .with_hint("one of them is ticked already; give the whole text, as `show` has it"));
    }
    let is_meant = |index: &usize| {
        let (text, is_ticked) = &boxes[*index];
        found.marks.contains_key(index) || *is_ticked && found.matched.contains(text)
    };
    Ok((0..boxes.len()).filter(is_meant).map(|index| NamedBox::at(boxes, index)).collect())
}

/// The steps with these numbers, which count from 1.
pub(super) fn steps(id: &str, boxes: &Boxes, numbers: &[usize]) -> Result<Vec<NamedBox>> {
    let mut named = Vec::new();
    for &number in numbers {
        if !(1..=boxes.len()).contains(&number) {
            let steps = count(boxes.len(), "step", "steps");
            return Err(Error::invalid(format!("{id} has no step {number}"))
                .with_hint(format!("it has {steps}; `show` gives their numbers")));
        }
        named.push(NamedBox::at(boxes, number - 1));
    }
    Ok(named)
}

/// Where each of the `named` is among `boxes`, counted from 1.
pub(super) fn places(id: &str, named: &[NamedBox], boxes: &Boxes) -> Result<Vec<usize>> {
    let mut places = Vec::new();
    for one in named {
        let indices = with_text(boxes, &one.text);
        if indices.len() != one.namesakes {
            let what =
                if indices.is_empty() { "no longer has" } else { "now has another number of" };
            let message = format!("{id} {what} \"{}\"", excerpt(&one.text));
            return Err(Error::new(ErrorCode::StaleRevision, message));
        }
        places.push(indices[one.rank] + 1);
    }
    Ok(places)
}
