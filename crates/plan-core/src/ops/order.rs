//! The order of a list.

use std::cmp::Reverse;

use schemars::JsonSchema;
use serde::Deserialize;

use super::Progress;
use crate::model::{Entity, Urgency};

/// What to order entities by. Numbers in text count as numbers, so `v0.9` comes before `v0.10`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Sort {
    /// The id.
    Id,
    /// The title.
    Title,
    /// The status, from not started to retired.
    Status,
    /// Most urgent first, as `next` has it. Only work and bugs have a priority.
    Priority,
    /// The milestone's name.
    Milestone,
    /// The assignee's name.
    Assignee,
    /// The share of criteria that are ticked.
    Progress,
}

/// Bytes that compare as people expect the text to: numbers by value, and the rest in lower case.
pub(super) fn natural(text: &str) -> Vec<u8> {
    let mut key = Vec::with_capacity(text.len() + 16);
    for run in
        text.to_lowercase().as_bytes().chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit())
    {
        if run[0].is_ascii_digit() {
            // A number comes before any text, and a longer number after a shorter.
            let digits = &run[run.iter().take_while(|&&digit| digit == b'0').count()..];
            key.push(0);
            key.extend_from_slice(&number(digits.len()));
            key.extend_from_slice(digits);
        } else {
            key.extend_from_slice(run);
        }
    }
    key
}

fn number(value: usize) -> [u8; size_of::<usize>()] {
    value.to_be_bytes()
}

impl Sort {
    /// Ties keep their order, and entities that lack the value come last in either direction.
    pub(super) fn apply<T>(self, rows: &mut [(T, &Entity)], descending: bool) {
        rows.sort_by_cached_key(|(_, entity)| {
            let key = self.key(entity);
            if descending {
                (key.is_none(), None, Reverse(key))
            } else {
                (key.is_none(), key, Reverse(None))
            }
        });
    }

    fn key(self, entity: &Entity) -> Option<Vec<u8>> {
        match self {
            Self::Id => Some(natural(&entity.id)),
            Self::Title => Some(natural(entity.label())),
            Self::Status => Some([&[entity.stage() as u8], entity.status().as_bytes()].concat()),
            Self::Priority => {
                let Urgency { priority, complexity, order } = entity.urgency();
                let order = order.abs_diff(i64::MIN).to_be_bytes();
                entity
                    .kind
                    .is_task()
                    .then(|| [&number(priority)[..], &number(complexity), &order].concat())
            }
            Self::Milestone => entity.milestone().map(natural),
            Self::Assignee => entity.get("assignee").map(natural),
            Self::Progress => {
                let Progress { done, total, .. } = Progress::of(entity);
                (done * 1000).checked_div(total).map(|share| number(share).into())
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use crate::testing::*;

    #[test]
    fn lists_and_searches_sort_both_ways_with_gaps_last() {
        let mut plan = workspace(&[
            item("BUG-001", "severity='critical' status='fixed'", "- [x] a"),
            item("SPEC-001", "", ""),
            item("WORK-1000", "milestone='v0.9' priority='low' status='ready'", "- [ ] a"),
            item("WORK-999", "milestone='v0.10' status='cancelled'", "- [x] a\n- [ ] b"),
        ]);
        for (sort, descending, expected) in [
            ("id", false, "BUG-001 SPEC-001 WORK-999 WORK-1000"),
            ("title", true, "WORK-1000 WORK-999 SPEC-001 BUG-001"),
            ("status", false, "SPEC-001 WORK-1000 BUG-001 WORK-999"),
            ("priority", false, "BUG-001 WORK-999 WORK-1000 SPEC-001"),
            ("milestone", true, "WORK-999 WORK-1000 BUG-001 SPEC-001"),
            ("progress", false, "WORK-1000 WORK-999 BUG-001 SPEC-001"),
        ] {
            let mut input = json!({ "sort": sort, "descending": descending });
            assert_eq!(column(&call(&mut plan, "list", input.clone())["items"], "id"), expected);
            input["text"] = json!("about");
            assert_eq!(column(&call(&mut plan, "search", input)["items"], "id"), expected);
        }
    }
}
