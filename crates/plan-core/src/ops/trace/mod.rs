//! `trace`: from requirements to the work that covers them, and on to commits and code.

mod coverage;
mod listed;
mod scope;
#[cfg(test)]
mod tests;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub use self::coverage::{RequirementState, TracedRequirement};
use self::scope::Scope;
use super::{Classification, Evidence, UnreadableFile};
use crate::graph::{EdgeKind, HostFile, Need, NodeId, Target, Workspace};
use crate::ops::table::Query;
use crate::schema::{EntityType, Stage};
use crate::text::path;
use crate::{Error, ErrorCode, Result};

/// Asks which work covers each requirement, and what shows that the work was done.
#[derive(Debug, Clone, Default, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[non_exhaustive]
pub struct TraceInput {
    /// A spec or a feature, a requirement, a milestone or an item. The default is the whole plan.
    pub id: Option<String>,
    /// Instead of `id`: a file or a folder, from the project root, to learn why it is there.
    pub path: Option<String>,
}

/// Requirements, work and evidence.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct TraceOutput {
    /// The requirements, in the order of their specs.
    pub requirements: Vec<TracedRequirement>,
    /// The entities, in the order of their files. With `path`, each has only the commits and lines there.
    pub items: Vec<TracedItem>,
    /// The ids of the finished items that nothing names. An item of which that cannot be told is not here.
    pub without_evidence: Vec<String>,
    /// What could not be looked at.
    pub not_checked: Vec<TraceGap>,
    /// The files that could not be read, which this may be missing something from.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub unreadable: Vec<UnreadableFile>,
}

/// Something that `trace` could not look at.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct TraceGap {
    /// What it is and why, as a sentence.
    pub reason: String,
}

/// An entity, with what it follows from and what names it.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct TracedItem {
    /// Its id.
    pub id: String,
    /// What it is.
    #[serde(rename = "type")]
    pub kind: EntityType,
    /// Its own type, its stage, its format and its parent.
    #[serde(flatten)]
    pub classification: Classification,
    /// Its title, or else its id.
    pub title: String,
    /// Its status.
    pub status: String,
    /// Its file, from the project root.
    pub path: String,
    /// The ids of the specs behind it: its sources, its feature, those of its requirements, and those
    /// of the item that it is for.
    pub specs: Vec<String>,
    /// The ids of the requirements that it covers.
    pub covers: Vec<String>,
    /// What names it.
    #[serde(flatten)]
    pub evidence: Evidence,
    /// With `path`: whether its own text lists that path, or a name that the path had before.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub lists_path: bool,
}

impl TraceInput {
    /// Asks about one entity or requirement.
    pub fn of(id: impl Into<String>) -> Self {
        Self { id: Some(id.into()), path: None }
    }

    /// Asks why a file or a folder is there.
    pub fn of_path(path: impl Into<String>) -> Self {
        Self { id: None, path: Some(path.into()) }
    }

    fn checked_path(&self) -> Result<Option<String>> {
        match (&self.id, &self.path) {
            (Some(_), Some(_)) => Err(Error::invalid("give an id or a path, not both")),
            (_, given) => given.as_deref().map(path::normalize).transpose(),
        }
    }
}

impl Query for TraceInput {
    type Output = TraceOutput;

    fn needs(&self, plan: &Workspace) -> Vec<Need> {
        match self.checked_path() {
            Ok(Some(path)) => vec![Need::Exists(path.clone()), Need::Origins(path)],
            Ok(None) if self.id.as_ref().is_none_or(|id| plan.find(id).is_ok()) => {
                vec![Need::Evidence]
            }
            _ => Vec::new(),
        }
    }

    fn run(&self, plan: &Workspace) -> Result<TraceOutput> {
        let graph = plan.entity_graph();
        let mut output = TraceOutput {
            requirements: Vec::new(),
            items: Vec::new(),
            without_evidence: Vec::new(),
            not_checked: plan
                .evidence_not_checked()
                .into_iter()
                .map(|reason| TraceGap { reason })
                .collect(),
            unreadable: plan.unreadable_files(),
        };
        let scope = match (self.checked_path()?, &self.id) {
            (Some(path), _) => add_origins(plan, &path, &mut output)?,
            (None, id) => add_items(plan, id.as_deref(), &mut output)?,
        };
        for (node, _) in graph.requirements().filter(|(node, _)| scope.has(*node)) {
            output.requirements.push(TracedRequirement::of(plan, node));
        }
        Ok(output)
    }
}

/// Adds the entities that belong to `id`, or to the whole plan.
fn add_items<'a>(
    plan: &'a Workspace,
    id: Option<&str>,
    output: &mut TraceOutput,
) -> Result<Scope<'a>> {
    let scope = match id {
        Some(id) => Scope::around(plan.entity_graph(), plan.find(id)?),
        None => Scope::whole(plan),
    };
    let graph = plan.entity_graph();
    for (node, entity) in graph.entities().filter(|(node, _)| scope.has(*node)) {
        if matches!(graph.lookup(&entity.id), Target::Ambiguous(&[first, ..]) if first == node) {
            let reason =
                format!("{} was not searched for, since several items have that id", entity.id);
            output.not_checked.push(TraceGap { reason });
        }
        let is_finished = scope::is_work(entity) && entity.stage() == Stage::Achieved;
        if is_finished && plan.has_evidence(node) == Some(false) {
            output.without_evidence.push(entity.id.clone());
        }
        output.items.push(TracedItem::of(plan, node, plan.evidence(node)));
    }
    Ok(scope)
}

/// Adds the entities that the code at `path` or its commits name, and those that list it.
fn add_origins<'a>(plan: &'a Workspace, path: &str, output: &mut TraceOutput) -> Result<Scope<'a>> {
    let graph = plan.entity_graph();
    let names = listed::names_of(plan, path, &mut output.not_checked);
    let mut scope = Scope::empty(graph);
    let mut is_known = plan.env().files.get(path) != Some(&HostFile::Missing);
    for (node, entity) in graph.entities().chain(graph.requirements()) {
        let evidence = plan.mentions_of(node);
        let lists_path = listed::lists_any(entity, &names);
        if !lists_path && evidence == Evidence::default() {
            continue;
        }
        is_known = true;
        scope.add_with_covered(node);
        if !graph.is_requirement(node) {
            output.items.push(TracedItem { lists_path, ..TracedItem::of(plan, node, evidence) });
        }
    }
    if !is_known {
        let message = format!("there is no `{path}` in the project, and nothing is known of it");
        return Err(Error::new(ErrorCode::NotFound, message));
    }
    Ok(scope)
}

impl TracedItem {
    fn of(plan: &Workspace, node: NodeId, evidence: Evidence) -> Self {
        let graph = plan.entity_graph();
        let entity = &graph[node];
        let mut covers = Vec::new();
        for requirement in graph.targets(node, EdgeKind::Covers) {
            covers.push(graph[requirement].id.clone());
        }
        let mut specs = Vec::new();
        let mut behind = scope::above(graph, node);
        // A plan or a subtask may have its spec only through the item that it is for.
        for index in 0..behind.len() {
            if scope::is_work(&graph[behind[index]]) {
                behind.extend(scope::above(graph, behind[index]));
            }
        }
        for other in behind {
            if let Some(spec) = graph.spec_of(other).map(|spec| &graph[spec].id)
                && !specs.contains(spec)
            {
                specs.push(spec.clone());
            }
        }
        Self {
            id: entity.id.clone(),
            kind: entity.kind,
            classification: Classification::of(entity),
            title: entity.label().to_owned(),
            status: entity.status().to_owned(),
            path: entity.path().to_owned(),
            specs,
            covers,
            evidence,
            lists_path: false,
        }
    }
}

impl Workspace {
    /// Which work covers each requirement. Commits and code are searched only where there is git,
    /// so look at `not_checked` in the output.
    pub fn trace(&self, input: &TraceInput) -> Result<TraceOutput> {
        input.run(self)
    }
}
