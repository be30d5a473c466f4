//! Orders the notes that two sides added at the same place.
//!
//! Nothing tells where one note ends, and two notes may start or end alike. So all that a side
//! added stays in one piece.

use super::tree::{Kind, Node};
use super::{OURS, THEIRS};
use crate::text::lines;

/// The side whose blocks go first. It is `None` if either order could change what they mean.
pub(super) fn first_side(ours: &[Node], theirs: &[Node]) -> Option<usize> {
    // These may be one note that was cherry-picked, or two that happen to say the same.
    if contains(ours, theirs) || contains(theirs, ours) {
        return None;
    }
    if can_follow(ours, theirs) {
        Some(OURS)
    } else if can_follow(theirs, ours) {
        Some(THEIRS)
    } else {
        None
    }
}

fn contains(all: &[Node], part: &[Node]) -> bool {
    let joined =
        |nodes: &[Node]| String::from_iter(nodes.iter().flat_map(|node| ["\0", node.text]));
    (joined(all) + "\0").contains(&(joined(part) + "\0"))
}

/// Whether `second` would still belong where it was written, if it came after `first`.
fn can_follow(first: &[Node], second: &[Node]) -> bool {
    let Some(next) = second.first() else { return true };
    if !next.follows_blank_line() && !next.is_first_enclosed {
        // It continues an old note, so only more items of that note's list may come between.
        let is_tight_item = |node: &Node| node.kind == Kind::Item && !node.follows_blank_line();
        return is_tight_item(next) && first.iter().all(is_tight_item);
    }
    let has_heading =
        |node: &Node| node.kind == Kind::Paragraph && lines::split(node.text).any(is_heading);
    is_heading(next.text) || !first.iter().any(has_heading)
}

fn is_heading(line: &str) -> bool {
    line.starts_with('#') && line.trim_start_matches('#').starts_with(' ')
}
