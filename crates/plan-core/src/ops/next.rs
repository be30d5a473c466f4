//! `next`.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Deserializer, Serialize};

use super::types::OrTypeName;
use super::{
    Blocker, ClaimedItem, Criterion, Filter, FinishedItem, ReplacedEntity, UnreadableFile,
};
use crate::graph::{Need, NodeId, Readiness, Workspace};
use crate::ops::table::Query;
use crate::ops::{Classification, SharedStatus};
use crate::schema::EntityType;
use crate::{Error, Result, model};

/// Asks what to work on.
#[derive(Debug, Clone, Default, PartialEq, Eq, JsonSchema)]
#[schemars(deny_unknown_fields)]
#[non_exhaustive]
pub struct NextInput {
    /// Only items in this milestone.
    pub milestone: Option<String>,
    /// Only items with this tag.
    pub tag: Option<String>,
    /// Only items with this assignee.
    pub assignee: Option<String>,
    /// Only the children of this entity.
    pub parent: Option<String>,
    /// Only work, only bugs, or only one of the project's own types.
    #[schemars(default, rename = "type", with = "OrTypeName<NextType>")]
    pub kind: NextType,
    /// Only the type with this name, whatever `kind` is. In JSON it is `type`.
    #[schemars(skip)]
    pub type_name: Option<String>,
    /// How many to give. The default is 1.
    pub count: Option<usize>,
}

/// The input as JSON has it, where one key holds either kind of type.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct NextJson {
    milestone: Option<String>,
    tag: Option<String>,
    assignee: Option<String>,
    parent: Option<String>,
    #[serde(rename = "type")]
    type_name: Option<String>,
    count: Option<usize>,
}

impl<'de> Deserialize<'de> for NextInput {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let NextJson { milestone, tag, assignee, parent, type_name, count } =
            NextJson::deserialize(deserializer)?;
        let mut input = Self { milestone, tag, assignee, parent, count, ..Self::default() };
        input.set_type(type_name.as_deref().unwrap_or("all"));
        Ok(input)
    }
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
    /// How old the claims of other clones are, if the project shares them.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub shared: Option<SharedStatus>,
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
    /// Its own type, its stage, its format and its parent.
    #[serde(flatten)]
    pub classification: Classification,
    /// Its priority. A bug's severity stands in.
    pub priority: String,
    /// Its complexity.
    pub complexity: String,
    /// Its file, from the folder that it was found in.
    pub file: String,
    /// Its file, from the project root.
    pub path: String,
    /// The line that it starts on, if it is only a part of that file.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub start_line: Option<usize>,
    /// Its task items.
    pub criteria: Vec<Criterion>,
    /// The ids that its prose refers to.
    pub refs: Vec<String>,
    /// All of its attributes.
    pub attributes: BTreeMap<String, String>,
    /// The source text of its prose.
    pub body: String,
    /// What stands in its place now, if it has been replaced.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub superseded_by: Vec<String>,
    /// What it refers to that has been replaced, such as its spec or a decision.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub replaced: Vec<ReplacedEntity>,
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
    /// Asks for one type, given by any name, or for `all`.
    #[doc(hidden)]
    pub fn set_type(&mut self, name: &str) {
        self.type_name = None;
        match name.to_ascii_lowercase().as_str() {
            "all" => self.kind = NextType::All,
            "work" => self.kind = NextType::Work,
            "bug" => self.kind = NextType::Bug,
            _ => self.type_name = Some(name.to_owned()),
        }
    }

    fn filter(&self, plan: &Workspace) -> Result<Filter> {
        let mut filter = Filter {
            tag: self.tag.clone(),
            milestone: self.milestone.clone(),
            assignee: self.assignee.clone(),
            parent: self.parent.clone(),
            ..Filter::default()
        };
        match (&self.type_name, self.kind) {
            (Some(name), _) => {
                plan.check_type_name(name)?;
                let mut tasks = plan.config().types().filter(|schema| schema.like.is_task());
                if !tasks.any(|schema| schema.name.eq_ignore_ascii_case(name)) {
                    return Err(Error::invalid(format!("a {name} is never offered"))
                        .with_hint("use all, work, bug, or a type that is like one of those"));
                }
                filter.add_type(name);
            }
            (None, NextType::All) => {}
            (None, NextType::Work) => filter.types.push(EntityType::Work),
            (None, NextType::Bug) => filter.types.push(EntityType::Bug),
        }
        filter.checked(plan)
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
        let graph = plan.entity_graph();
        let filter = self.filter(plan)?;
        let keeps = |entity: &model::Entity| filter.keeps_with_subtasks(graph, entity);
        let mut ready = Vec::new();
        let mut waiting = Vec::new();
        for (node, readiness) in plan.queue().into_iter().filter(|(node, _)| keeps(&graph[*node])) {
            let entity = &graph[node];
            let waits = |waits_for| Waiting {
                id: entity.id.clone(),
                title: entity.label().into(),
                waits_for,
            };
            match readiness {
                Readiness::Ready => ready.push(node),
                Readiness::Waiting(blockers) => waiting.push(waits(blockers)),
                Readiness::Later(earlier) => waiting.push(waits(vec![earlier])),
                Readiness::Optional | Readiness::NotOffered => {}
            }
        }
        if !ready.is_empty() {
            waiting.clear();
        }
        let items =
            ready.iter().take(self.count.unwrap_or(1)).map(|&node| NextItem::of(plan, node));
        let others = || {
            let all = graph.entities().map(|(_, entity)| entity);
            all.filter(|entity| ready.is_empty() && keeps(entity))
        };
        let claims = others().filter_map(|entity| ClaimedItem::of(plan, entity));
        Ok(NextOutput {
            items: items.collect(),
            total: ready.len(),
            waiting,
            claims: claims.filter(|item| !item.expired).collect(),
            finished: others().filter_map(|entity| FinishedItem::of(plan, entity)).collect(),
            shared: plan.env().shared.clone(),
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
    pub(super) fn of(plan: &Workspace, node: NodeId) -> Self {
        let graph = plan.entity_graph();
        let entity = &graph[node];
        Self {
            id: entity.id.clone(),
            title: entity.label().to_owned(),
            kind: entity.kind,
            classification: Classification::of(entity),
            priority: entity.priority().to_owned(),
            complexity: entity.complexity().to_owned(),
            file: plan.file(entity.path()),
            path: entity.path().to_owned(),
            start_line: entity.line_in_file(),
            criteria: Criterion::all(entity),
            refs: entity.refs(),
            attributes: entity.attribute_map(),
            body: entity.body_text().to_owned(),
            superseded_by: graph.replacement_ids(node),
            replaced: ReplacedEntity::named_by(graph, &[node]),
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
    fn whatever_was_replaced_has_its_successor_named() {
        let mut plan = workspace(&[
            item("SPEC-001", "status='superseded'", ""),
            item("SPEC-002", "status='accepted' supersedes='SPEC-001'", ""),
            item("WORK-001", "status='ready' source='SPEC-001'", ""),
            item("WORK-002", "supersedes='WORK-001'", ""),
            item("BUG-001", "status='confirmed'", &needs(&["WORK-001"])),
        ]);
        let item = &call(&mut plan, "next", json!({}))["items"][0];
        assert_eq!(item["supersededBy"], json!(["WORK-002"]));
        assert_eq!(item["replaced"], json!([{ "id": "SPEC-001", "supersededBy": ["SPEC-002"] }]));
        let waiting = &call(&mut plan, "next", json!({ "type": "bug" }))["waiting"][0];
        assert_eq!(waiting["waitsFor"][0]["supersededBy"], json!(["WORK-002"]));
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
