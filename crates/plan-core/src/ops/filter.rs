//! The filter that `list`, `search` and `next` share.

use schemars::JsonSchema;
use serde::{Deserialize, Deserializer};

use super::types::OrTypeName;
use crate::graph::{Graph, Need, NodeId, Readiness, Target, Workspace};
use crate::model::Entity;
use crate::schema::{Conventions, EntityType, Relation, Stage};
use crate::text::input::{OneOrMany, one_or_many};
use crate::text::sorted_set;
use crate::text::words::suggest;
use crate::{Error, Result, limits};

/// Which entities to take. They must meet every field that is set.
#[derive(Debug, Clone, Default, PartialEq, Eq, JsonSchema)]
#[non_exhaustive]
pub struct Filter {
    /// Only these types. A built-in one brings the types that are like it.
    #[schemars(
        default,
        rename = "type",
        with = "OneOrMany<OrTypeName<EntityType>>",
        skip_serializing_if = "Vec::is_empty"
    )]
    pub types: Vec<EntityType>,
    /// Further types to take, by their own names. In JSON they are among `type`.
    #[schemars(skip)]
    pub type_names: Vec<String>,
    /// Only these statuses.
    #[schemars(default, rename = "status", with = "OneOrMany<String>")]
    pub statuses: Vec<String>,
    /// Only these stages, whatever the statuses are called.
    #[schemars(default, rename = "stage", with = "OneOrMany<Stage>")]
    pub stages: Vec<Stage>,
    /// Only those with this tag.
    pub tag: Option<String>,
    /// Only those in this milestone.
    pub milestone: Option<String>,
    /// Only those with this assignee.
    pub assignee: Option<String>,
    /// Only the children of this entity.
    pub parent: Option<String>,
    /// Only those whose `source` names this entity.
    pub source: Option<String>,
    /// Only the items that `next` would offer.
    #[schemars(default)]
    pub ready: bool,
    /// Only the items that are marked as blocked, or would be ready but for their blockers.
    #[schemars(default)]
    pub blocked: bool,
}

/// A filter as JSON has it, where one key holds both kinds of type.
#[derive(Deserialize)]
struct FilterJson {
    #[serde(default, rename = "type", deserialize_with = "one_or_many")]
    types: Vec<String>,
    #[serde(default, deserialize_with = "one_or_many")]
    status: Vec<String>,
    #[serde(default, deserialize_with = "one_or_many")]
    stage: Vec<Stage>,
    tag: Option<String>,
    milestone: Option<String>,
    assignee: Option<String>,
    parent: Option<String>,
    source: Option<String>,
    #[serde(default)]
    ready: bool,
    #[serde(default)]
    blocked: bool,
}

impl<'de> Deserialize<'de> for Filter {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let FilterJson {
            types,
            status,
            stage,
            tag,
            milestone,
            assignee,
            parent,
            source,
            ready,
            blocked,
        } = FilterJson::deserialize(deserializer)?;
        let mut filter = Self {
            statuses: status,
            stages: stage,
            tag,
            milestone,
            assignee,
            parent,
            source,
            ready,
            blocked,
            ..Self::default()
        };
        types.iter().for_each(|name| filter.add_type(name));
        Ok(filter)
    }
}

impl Filter {
    /// Takes this type too, given by any name: a built-in one, or one of the project's or a format's own.
    #[doc(hidden)]
    pub fn add_type(&mut self, name: &str) {
        match name.parse() {
            Ok(built_in) => self.types.push(built_in),
            Err(_) => self.type_names.push(name.to_owned()),
        }
    }

    /// Gives this filter with full ids. A type, a status or an id that nothing has is refused, since it would
    /// otherwise look like an empty result.
    pub(crate) fn checked(&self, plan: &Workspace) -> Result<Self> {
        if self.ready && self.blocked {
            return Err(Error::invalid("no item is both `ready` and `blocked`")
                .with_hint("give one of the two"));
        }
        let count =
            self.types.len() + self.type_names.len() + self.statuses.len() + self.stages.len();
        limits::check(count, "filter values", limits::REQUEST_NAMES)?;
        self.type_names.iter().try_for_each(|name| plan.check_type_name(name))?;
        self.statuses.iter().try_for_each(|status| check_status(plan, status))?;
        let full_milestone =
            |name| plan.entity_graph().full_id(name, Some(Relation::Milestone)).to_owned();
        Ok(Self {
            milestone: self.milestone.as_deref().map(full_milestone),
            parent: self.parent.as_deref().map(|id| known_id(plan, id)).transpose()?,
            source: self.source.as_deref().map(|id| known_id(plan, id)).transpose()?,
            ..self.clone()
        })
    }

    /// A filter on readiness cannot do without the claims. Any other list can.
    pub(super) fn needs(&self) -> Vec<Need> {
        vec![if self.ready || self.blocked { Need::Claims } else { Need::ClaimsIfReadable }]
    }

    pub(crate) fn keeps(&self, plan: &Workspace, node: NodeId) -> bool {
        let graph = plan.entity_graph();
        let entity = &graph[node];
        if self.ready {
            return self.keeps_with_subtasks(graph, entity)
                && plan.readiness(node) == Readiness::Ready;
        }
        self.fits_fields(entity)
            && self.parent.iter().all(|wanted| entity.parent() == Some(wanted))
            && (!self.blocked || plan.is_blocked(node))
    }

    /// The filter as `next` reads it, where `parent` takes in the subtasks of a list of tasks.
    pub(super) fn keeps_with_subtasks(&self, graph: &Graph, entity: &Entity) -> bool {
        self.fits_fields(entity) && self.parent.iter().all(|id| is_under(graph, entity, id))
    }

    /// Whether it meets all of the filter but `parent`, `ready` and `blocked`.
    fn fits_fields(&self, entity: &Entity) -> bool {
        let takes_any_type = self.types.is_empty() && self.type_names.is_empty();
        let has_type_name = |name: &String| name.eq_ignore_ascii_case(&entity.schema.name);
        let has_status = |wanted: &String| wanted.eq_ignore_ascii_case(entity.status());
        let has_tag =
            |wanted: &String| entity.entries("tags").any(|tag| tag.eq_ignore_ascii_case(wanted));
        // Backlog.md writes an `@` before a name.
        let has_assignee = |wanted: &String| {
            let mut names = entity.values("assignee").into_iter();
            names.any(|name| name == wanted || name.strip_prefix('@') == Some(wanted))
        };
        (takes_any_type
            || self.types.contains(&entity.kind)
            || self.type_names.iter().any(has_type_name))
            && (self.statuses.is_empty() || self.statuses.iter().any(has_status))
            && (self.stages.is_empty() || self.stages.contains(&entity.stage()))
            && self.tag.iter().all(has_tag)
            && self.milestone.iter().all(|wanted| entity.milestone() == Some(wanted))
            && self.assignee.iter().all(has_assignee)
            && self
                .source
                .iter()
                .all(|wanted| entity.targets(Relation::Source).any(|id| id == wanted))
    }
}

/// Whether `entity` is a child of `id`. In a list of tasks, a subtask is also under all that holds its parent.
fn is_under<'a>(graph: &'a Graph, mut entity: &'a Entity, id: &str) -> bool {
    for _ in 0..limits::NESTING {
        let Some(parent) = entity.parent() else { break };
        if parent == id {
            return true;
        }
        match graph.lookup(parent) {
            Target::Resolved(node) if graph[node].is_part_of_file() => entity = &graph[node],
            _ => break,
        }
    }
    false
}

fn check_status(plan: &Workspace, status: &str) -> Result<()> {
    let graph = plan.entity_graph();
    let is_it = |known: &str| known.eq_ignore_ascii_case(status);
    if graph.entities().any(|(_, entity)| is_it(entity.status())) {
        return Ok(());
    }
    // In another tool's project, our own `ready` would match nothing, as if there were no work.
    let is_foreign = graph.entities().any(|(_, it)| it.schema.conventions == Conventions::Foreign)
        && !graph.entities().any(|(_, it)| it.schema.conventions == Conventions::Required);
    let mut listed = Vec::new();
    for schema in plan.config().types() {
        if !is_foreign || graph.has_entity_in_format(schema.format) {
            listed.extend(schema.statuses.iter().map(|known| known.name.as_str()));
        }
    }
    if listed.iter().any(|known| is_it(known)) {
        return Ok(());
    }
    let choices = sorted_set(listed);
    Err(Error::invalid(format!("`{status}` is not a status")).with_hint(suggest(status, &choices)))
}

/// The full form of an id that some entity has, or at least refers to.
fn known_id(plan: &Workspace, typed: &str) -> Result<String> {
    let graph = plan.entity_graph();
    let id = plan.full_id(typed);
    if graph.lookup(id) == Target::Missing
        && graph.missing().all(|(_, reference)| reference.target != id)
    {
        plan.find(id)?;
    }
    Ok(id.to_owned())
}
