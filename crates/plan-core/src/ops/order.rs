//! The order of a list.

use std::cmp::Reverse;

use schemars::JsonSchema;
use serde::Deserialize;

use super::{Progress, Stage};
use crate::model::Entity;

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

/// A number, or a run of other characters in lower case.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Piece {
    Number(usize),
    Text(String),
}

/// What makes text compare as people expect.
pub(super) fn natural(text: &str) -> Vec<Piece> {
    let runs = text.as_bytes().chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit());
    let runs = runs.map(String::from_utf8_lossy);
    runs.map(|run| run.parse().map_or_else(|_| Piece::Text(run.to_lowercase()), Piece::Number))
        .collect()
}

impl Sort {
    /// Ties keep their order, and entities that lack the value come last in either direction.
    pub(super) fn apply<T>(self, rows: &mut [(T, &Entity)], descending: bool) {
        rows.sort_by_cached_key(|(_, entity)| {
            let key = self.key(entity);
            match descending {
                true => (key.is_none(), None, Reverse(key)),
                false => (key.is_none(), key, Reverse(None)),
            }
        });
    }

    fn key(self, entity: &Entity) -> Option<Vec<Piece>> {
        match self {
            Self::Id => Some(natural(&entity.id)),
            Self::Title => Some(natural(entity.label())),
            Self::Status => Some(vec![
                Piece::Number(Stage::of(entity.status()) as usize),
                Piece::Text(entity.status().to_owned()),
            ]),
            Self::Priority => {
                let (priority, complexity) = entity.urgency();
                entity.kind.is_task().then(|| [priority, complexity].map(Piece::Number).into())
            }
            Self::Milestone => entity.get("milestone").map(natural),
            Self::Assignee => entity.get("assignee").map(natural),
            Self::Progress => {
                let Progress { done, total } = Progress::of(entity);
                (done * 1000).checked_div(total).map(|share| vec![Piece::Number(share)])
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
