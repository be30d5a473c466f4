//! `next`.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Blocker, ClaimedItem, Criterion, Filter, FinishedItem, UnreadableFile};
use crate::graph::Readiness;
use crate::{EntityType, Error, Need, Query, Result, Workspace, model};

/// Asks what to work on.
#[derive(Debug, Clone, Default, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[non_exhaustive]
pub struct NextInput {
    /// Only items in this milestone.
    pub milestone: Option<String>,
    /// Only items with this tag.
    pub tag: Option<String>,
    /// Only items with this assignee.
    pub assignee: Option<String>,
    /// Only work, or only bugs.
    #[serde(default, rename = "type")]
    pub kind: NextType,
    /// How many to give. The default is 1.
    pub count: Option<usize>,
}

/// Which types `next` offers.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum NextType {
    /// Work and bugs.
    #[default]
    All,
    /// Only work.
    Work,
    /// Only bugs.
    Bug,
}

/// What to work on.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct NextOutput {
    /// By priority, then complexity, then file.
    pub items: Vec<NextItem>,
    /// How many are ready in all.
    pub total: usize,
    /// When none is ready: the candidates, and what each waits for.
    #[serde(skip_serializing_if = "Vec::is_empty", default)]
    pub waiting: Vec<Waiting>,
    /// When none is ready: the items that someone holds.
    #[serde(skip_serializing_if = "Vec::is_empty", default)]
    pub claims: Vec<ClaimedItem>,
    /// When none is ready: the items that are finished on a branch not merged here.
    #[serde(skip_serializing_if = "Vec::is_empty", default)]
    pub finished: Vec<FinishedItem>,
    /// The files that could not be read, which this may be missing something from.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub unreadable: Vec<UnreadableFile>,
}

/// An item that can be started now.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct NextItem {
    /// Its id.
    pub id: String,
    /// Its title, or else its id.
    pub title: String,
    /// What it is.
    #[serde(rename = "type")]
    pub kind: EntityType,
    /// Its priority. A bug's severity stands in.
    pub priority: String,
    /// Its complexity.
    pub complexity: String,
    /// Its file, from the folder that it was found in.
    pub file: String,
    /// Its file, from the project root.
    pub path: String,
    /// Its task items.
    pub criteria: Vec<Criterion>,
    /// The ids that its prose refers to.
    pub refs: Vec<String>,
    /// All of its attributes.
    pub attributes: BTreeMap<String, String>,
    /// The source text of its prose.
    pub body: String,
}

/// An item that would be ready but for its blockers.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Waiting {
    /// Its id.
    pub id: String,
    /// Its title, or else its id.
    pub title: String,
    /// What it waits for.
    pub waits_for: Vec<Blocker>,
}

impl NextInput {
    fn filter(&self) -> Filter {
        Filter {
            types: match self.kind {
                NextType::All => Vec::new(),
                NextType::Work => vec![EntityType::Work],
                NextType::Bug => vec![EntityType::Bug],
            },
            statuses: Vec::new(),
            tag: self.tag.clone(),
            milestone: self.milestone.clone(),
            assignee: self.assignee.clone(),
        }
    }
}

impl Query for NextInput {
    type Output = NextOutput;

    fn needs(&self, _plan: &Workspace) -> Vec<Need> {
        vec![Need::Claims]
    }

    fn run(&self, plan: &Workspace) -> Result<NextOutput> {
        if self.count == Some(0) {
            return Err(Error::invalid("`count` must be at least 1"));
        }
        let (graph, filter) = (plan.linked(), self.filter());
        let (mut ready, mut waiting) = (Vec::new(), Vec::new());
        for (node, readiness) in
            plan.queue().into_iter().filter(|(node, _)| filter.keeps(&graph[*node]))
        {
            let entity = &graph[node];
            match readiness {
                Readiness::Ready => ready.push(entity),
                Readiness::Waiting(waits_for) => {
                    waiting.push(Waiting {
                        id: entity.id.clone(),
                        title: entity.label().into(),
                        waits_for,
                    });
                }
                Readiness::NotOffered => {}
            }
        }
        if !ready.is_empty() {
            waiting.clear();
        }
        let items =
            ready.iter().take(self.count.unwrap_or(1)).map(|entity| NextItem::of(plan, entity));
        let others = || {
            let all = graph.entities().map(|(_, entity)| entity);
            all.filter(|entity| ready.is_empty() && filter.keeps(entity))
        };
        let claims = others().filter_map(|entity| ClaimedItem::of(plan, entity));
        Ok(NextOutput {
            items: items.collect(),
            total: ready.len(),
            waiting,
            claims: claims.filter(|item| !item.expired).collect(),
            finished: others().filter_map(|entity| FinishedItem::of(plan, entity)).collect(),
            unreadable: plan.unreadable_files(),
        })
    }
}

impl Workspace {
    /// The items that are ready to start, most urgent first.
    pub fn next(&self, input: &NextInput) -> Result<NextOutput> {
        input.run(self)
    }
}

impl NextItem {
    pub(super) fn of(plan: &Workspace, entity: &model::Entity) -> Self {
        Self {
            id: entity.id.clone(),
            title: entity.label().to_owned(),
            kind: entity.kind,
            priority: entity.priority().to_owned(),
            complexity: entity.complexity().to_owned(),
            file: plan.file(entity.path()),
            path: entity.path().to_owned(),
            criteria: Criterion::all(entity),
            refs: entity.refs(),
            attributes: entity.attribute_map(),
            body: entity.body_text().to_owned(),
        }
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use crate::testing::*;

    #[test]
    fn orders_by_priority_then_complexity_then_file() {
        let mut plan = workspace(&[
            item("WORK-001", "status='ready' priority='low'", ""),
            item("WORK-002", "status='ready'", ""),
            item("WORK-003", "status='ready' complexity='simple'", &needs(&["SPEC-001"])),
            item("WORK-004", "status='ready' complexity='simple'", ""),
            item("BUG-001", "status='confirmed' severity='critical'", ""),
            item("SPEC-001", "status='accepted'", ""),
        ]);
        let next = call(&mut plan, "next", json!({ "count": 9 }));
        assert_eq!(column(&next["items"], "id"), "BUG-001 WORK-003 WORK-004 WORK-002 WORK-001");
        assert_eq!(
            column(&call(&mut plan, "next", json!({ "type": "work" }))["items"], "id"),
            "WORK-003"
        );
    }

    #[test]
    fn missing_retired_and_reversed_blockers_all_block() {
        let mut plan = workspace(&[
            item("WORK-001", "status='ready'", &needs(&["WORK-002", "WORK-404"])),
            item("WORK-002", "status='cancelled'", ""),
            item("WORK-003", "status='draft'", "## Blocks\n- {% ref 'WORK-001' /%}"),
        ]);
        let next = call(&mut plan, "next", json!({}));
        assert_eq!(next["items"], json!([]));
        assert_eq!(column(&next["waiting"][0]["waitsFor"], "state"), "retired open missing");
    }
}
