//! `research_list` and `research_show`: `list` and `show`, with what the manifest says.

use std::cmp::Reverse;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::format::research::entry_of;
use crate::graph::Workspace;
use crate::ops::table::Query;
use crate::ops::{Entity, Filter, Page, Summary, UnreadableFile};
use crate::schema::EntityType;
use crate::{Error, Result, model};

/// Asks for the research, newest first.
#[derive(Debug, Clone, Default, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[non_exhaustive]
pub struct ResearchListInput {
    /// Only that for this task, of this project or of another tracker.
    pub task: Option<String>,
    /// Only that with this topic.
    pub topic: Option<String>,
    /// Only that with this status: complete, partial or blocked.
    pub status: Option<String>,
    /// Which of them to give.
    #[serde(flatten)]
    pub page: Page,
}

/// One page of research.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct ResearchListOutput {
    /// This page.
    pub items: Vec<ResearchSummary>,
    /// How many match in all.
    pub total: usize,
    /// The `offset` of the next page, if there is one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub next_offset: Option<usize>,
    /// The files that could not be read, which this may be missing something from.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub unreadable: Vec<UnreadableFile>,
}

/// Research in brief. It has the fields of its [`Summary`] too.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct ResearchSummary {
    /// Its id, title and so on. If its brief is missing, `path` is the manifest's.
    #[serde(flatten)]
    pub summary: Summary,
    /// What the manifest says about it.
    #[serde(flatten)]
    pub manifest: ManifestSummary,
}

/// Asks for one piece of research.
#[derive(Debug, Clone, Default, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[non_exhaustive]
pub struct ResearchShowInput {
    /// Its exact id.
    pub id: String,
}

/// Research in full. It has the fields of its [`Entity`] too.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct ResearchShowOutput {
    /// The entity. If its brief is missing, `body` is its line of the manifest.
    #[serde(flatten)]
    pub entity: Entity,
    /// What the manifest says about it.
    #[serde(flatten)]
    pub manifest: ManifestSummary,
    /// Its entry as written, unknown keys included, or `null` for a report without one.
    pub entry: Option<Map<String, Value>>,
}

/// What the manifest says about a piece of research. It is empty for a report without an entry.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct ManifestSummary {
    /// The line of its entry.
    pub line: Option<usize>,
    /// What it found.
    pub key_findings: Vec<String>,
    /// The tasks that it serves, whichever tracker they are in.
    pub linked_tasks: Vec<String>,
}

impl ManifestSummary {
    fn of(entity: &model::Entity) -> Self {
        let entry = entry_of(entity);
        let list = |key| entry.iter().flat_map(|e| e.list(key)).map(str::to_owned).collect();
        Self {
            line: entry.map(|entry| entry.line()),
            key_findings: list("key_findings"),
            linked_tasks: list("linked_tasks"),
        }
    }
}

impl ResearchShowInput {
    /// Asks for the research with this id.
    pub fn new(id: impl Into<String>) -> Self {
        Self { id: id.into() }
    }
}

impl Query for ResearchListInput {
    type Output = ResearchListOutput;

    fn run(&self, plan: &Workspace) -> Result<ResearchListOutput> {
        let filter = Filter {
            types: vec![EntityType::Research],
            statuses: self.status.iter().cloned().collect(),
            tag: self.topic.clone(),
            ..Filter::default()
        };
        let filter = filter.checked(plan)?;
        let graph = plan.entity_graph();
        let serves = |entity: &model::Entity, task: &String| match entry_of(entity) {
            Some(entry) => entry.is_for(task),
            None => entity.get("task") == Some(task),
        };
        let mut all: Vec<_> = graph.entities().collect();
        all.retain(|&(node, entity)| {
            filter.keeps(plan, node) && self.task.iter().all(|task| serves(entity, task))
        });
        // The latest day comes first, and of one day the last entry.
        let place = |entity| entry_of(entity).map_or(0, |entry| entry.span.start + 1);
        all.sort_by_cached_key(|&(_, entity)| Reverse(place(entity)));
        all.sort_by_cached_key(|&(_, entity)| Reverse(entity.get("date")));
        let (page, next_offset) = self.page.cut(&all, usize::MAX);
        let items = page.iter().map(|&(node, entity)| ResearchSummary {
            summary: Summary::of(plan, node),
            manifest: ManifestSummary::of(entity),
        });
        Ok(ResearchListOutput {
            items: items.collect(),
            total: all.len(),
            next_offset,
            unreadable: plan.unreadable_files(),
        })
    }
}

impl Query for ResearchShowInput {
    type Output = ResearchShowOutput;

    fn run(&self, plan: &Workspace) -> Result<ResearchShowOutput> {
        let graph = plan.entity_graph();
        let node = plan.find(&self.id)?;
        let id = &self.id;
        let entity = &graph[node];
        if entity.kind != EntityType::Research {
            return Err(Error::invalid(format!("{id} has the type {}, not research", entity.kind))
                .with_hint(format!("`research list --task {id}` gives the research for it")));
        }
        Ok(ResearchShowOutput {
            entity: Entity { unreadable: plan.unreadable_files(), ..Entity::of(plan, node) },
            manifest: ManifestSummary::of(entity),
            entry: entry_of(entity).map(|entry| entry.fields.clone()),
        })
    }
}

impl Workspace {
    /// The research, newest first.
    pub fn research_list(&self, input: &ResearchListInput) -> Result<ResearchListOutput> {
        input.run(self)
    }

    /// One piece of research, with its manifest entry.
    pub fn research_show(&self, input: &ResearchShowInput) -> Result<ResearchShowOutput> {
        input.run(self)
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use crate::testing::*;

    fn project() -> crate::Workspace {
        let lines = [
            json!({ "id": "old", "file": "a.md", "date": "2026-01-01", "agent_type": "research",
                    "topics": ["auth"], "linked_tasks": ["WORK-001", "T7"], "own": { "key": 1 } }),
            json!({ "id": "lost", "file": "gone.md", "title": "Lost", "date": "2026-02-01",
                    "agent_type": "research", "status": "Blocked" }),
            json!({ "id": "built", "file": "built.md", "agent_type": "implementation" }),
        ];
        let file = |name, text: &str| (format!("claudedocs/agent-outputs/{name}"), text.to_owned());
        workspace(&[
            item("WORK-001", "", ""),
            file("MANIFEST.jsonl", &lines.map(|line| line.to_string()).join("\n")),
            file("a.md", "# Tokens\n\n- [ ] no criterion"),
            file("built.md", "# Built"),
            file("notes/a.md", "# Notes\n**Task**: WORK-001\n**Status:** Partial\n"),
        ])
    }

    #[test]
    fn an_entry_with_its_file_is_one_entity_and_so_is_a_report_alone() {
        let mut plan = project();
        let mut list = |input| call(&mut plan, "research_list", input)["items"].take();
        let all = list(json!({}));
        assert_eq!(column(&all, "id"), "lost old notes/a");
        assert_eq!(column(&all, "title"), "Lost Tokens Notes");
        assert_eq!(column(&all, "status"), "blocked complete partial");
        assert_eq!(column(&all, "line"), "2 1 null");
        assert_eq!(column(&list(json!({ "task": "WORK-001" })), "id"), "old notes/a");
        assert_eq!(column(&list(json!({ "task": "T7", "topic": "auth" })), "id"), "old");
        let context =
            call(&mut plan, "context", json!({ "id": "WORK-001", "include": "research" }));
        assert_eq!(column(&context["related"], "id"), "old notes/a");
    }

    #[test]
    fn show_keeps_unknown_keys_and_update_is_refused() {
        let mut plan = project();
        let shown = call(&mut plan, "research_show", json!({ "id": "old" }));
        assert_eq!((&shown["entry"]["own"]["key"], &shown["criteria"]), (&json!(1), &json!([])));
        assert!(try_call(&mut plan, "research_show", json!({ "id": "WORK-001" })).is_err());
        let error =
            try_call(&mut plan, "update", json!({ "id": "lost", "note": "a" })).unwrap_err();
        assert_eq!(error.message, "lost is research, which is recorded and not updated");
    }
}
