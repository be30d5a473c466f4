//! Sets rectangles in rows, so that together they have about the shape of a screen.

use crate::Point;

const ASPECT: f64 = 2.0;
/// Groups stand farther apart than their own layers do. Lone nodes make a close grid.
const GROUP_GAP: Point = [96.0, 48.0];
const GRID_GAP: Point = [20.0, 16.0];

/// Gives the size of the whole, and the top left corner of each rectangle. The rectangles that have
/// the size of one `node` must come last.
pub(crate) fn shelves(sizes: &[Point], node: Point) -> (Point, Vec<Point>) {
    let gap = |size: &Point| if *size == node { GRID_GAP } else { GROUP_GAP };
    let area: f64 = sizes.iter().map(|s| (s[0] + gap(s)[0]) * (s[1] + gap(s)[1])).sum();
    let limit = sizes.iter().map(|size| size[0]).fold((area * ASPECT).sqrt(), f64::max);
    let mut whole: Point = [0.0, 0.0];
    let mut next: Point = [0.0, 0.0];
    let mut last_gap = None;
    let mut corners = Vec::new();
    for size in sizes {
        if let Some(last) = last_gap.replace(gap(size))
            && (last != gap(size) || next[0] + size[0] > limit)
        {
            next = [0.0, whole[1] + last[1]];
        }
        corners.push(next);
        whole = [whole[0].max(next[0] + size[0]), whole[1].max(next[1] + size[1])];
        next[0] += size[0] + gap(size)[0];
    }
    (whole, corners)
}
