//! A plan as a tree of headings.

use super::landmarks::{Landmark, Shape, has_number};
use super::spelling::{Topic, Unit};
use crate::limits;
use crate::syntax::inline::heading_text;
use crate::text::words::clip;

/// A heading with all that stands under it.
pub(super) struct Part<'a> {
    /// The plan as a whole has none.
    pub heading: Option<&'a Landmark<'a>>,
    /// What stands above its first subheading.
    pub own: &'a [Landmark<'a>],
    pub parts: Vec<Part<'a>>,
}

impl<'a> Part<'a> {
    pub(super) fn new(heading: Option<&'a Landmark<'a>>, content: &'a [Landmark<'a>]) -> Self {
        let first = content.iter().position(|landmark| landmark.level().is_some());
        let (own, mut rest) = content.split_at(first.unwrap_or(content.len()));
        let mut parts = Vec::new();
        while let [subheading, after @ ..] = rest {
            let ends_it =
                |next: &Landmark| next.level().is_some() && next.level() <= subheading.level();
            let length = after.iter().position(ends_it).unwrap_or(after.len());
            parts.push(Self::new(Some(subheading), &after[..length]));
            rest = &after[length..];
        }
        Self { heading, own, parts }
    }

    pub(super) fn unit(&self) -> Option<Unit> {
        self.heading?.unit()
    }

    pub(super) fn topic(&self) -> Option<Topic> {
        self.heading?.topic
    }
}

/// Whether what stands under a heading or a label with this topic can be steps.
pub(super) fn may_hold_steps(topic: Option<Topic>) -> bool {
    matches!(topic, None | Some(Topic::Progress | Topic::Steps | Topic::Solution))
}

/// Whether it is an item or a bold line that calls itself a step, a task or a unit.
pub(super) fn is_named(landmark: &Landmark) -> bool {
    landmark.numbered.is_some()
        && matches!(landmark.shape, Shape::Line | Shape::Item { is_detail: false, .. })
}

/// Whether an item such as "Step 2" stands in one list with an item of its own form that has no such
/// name. All of that list are then steps, and the others are not its detail.
pub(super) fn is_named_among_plain(text: &str, landmarks: &[&Landmark]) -> bool {
    let items: Vec<_> =
        landmarks.iter().filter_map(|landmark| Some((landmark, landmark.outer_item()?))).collect();
    items.windows(2).any(|pair| {
        let ((one, first), (other, second)) = (pair[0], pair[1]);
        let gap = text.get(first.span.end..second.span.start);
        let have_one_form = has_number(text, first) && has_number(text, second)
            || first.mark(text).is_some() && second.mark(text).is_some();
        is_named(one) != is_named(other)
            && one.topic.or(other.topic).is_none()
            && have_one_form
            && gap.is_none_or(|gap| gap.trim().is_empty())
    })
}

/// A heading as plain text, without its box or sign.
pub(super) fn name(text: &str, heading: &Landmark) -> String {
    // Every step of a group repeats its name, so only the start of a long one is looked at.
    let longest = heading.line.end.min(heading.line.start + 4 * limits::NAME_BYTES);
    let plain = match &heading.numbered {
        Some(numbered) if longest == heading.line.end => {
            heading_text(&format!("# {}", numbered.name(text)))
        }
        _ => heading_text(&text[heading.line.start..text.floor_char_boundary(longest)]),
    };
    clip(plain, limits::NAME_BYTES)
}
