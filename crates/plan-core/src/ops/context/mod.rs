//! `context`.

mod budget;
mod markdown;

use std::collections::HashSet;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Entity, Excerpt, UnreadableFile};
use crate::Result;
use crate::graph::{EdgeKind, Graph, Location, NodeId, Target, Workspace};
use crate::ops::Profile;
use crate::ops::table::Query;
use crate::research::protocol;
use crate::schema::{EntityType, Relation};
use crate::text::input::{OneOrMany, one_or_many};

/// Asks for an entity with all that is needed to start on it.
#[derive(Debug, Clone, Default, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[non_exhaustive]
pub struct ContextInput {
    /// Its id.
    pub id: String,
    /// What to bring along. The default is `source`, `parent`, `deps` and `requirements`, or what suits its format.
    #[serde(default, deserialize_with = "one_or_many")]
    #[schemars(with = "OneOrMany<Include>")]
    pub include: Vec<Include>,
    /// How many steps to follow from the entity. The default is 1.
    pub depth: Option<usize>,
    /// Cut whole sections, farthest first, until the context as Markdown fits in this many bytes.
    pub max_bytes: Option<usize>,
    /// Also give it all as one Markdown document, in `markdown`.
    #[serde(default)]
    pub markdown: bool,
}

/// A way in which one entity bears on another.
#[derive(
    Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Include {
    /// What its `source` names.
    Source,
    /// The implementation plans whose `source` is it.
    Plans,
    /// What it waits for, finished or not.
    Deps,
    /// The decisions that it names, and those whose `source` is it or its spec.
    Decisions,
    /// The research behind it.
    Research,
    /// Its milestone, and the other items there.
    Milestone,
    /// Its parent.
    Parent,
    /// The entities whose parent it is.
    Children,
    /// The requirements that it cites, and the stories that hold them.
    Requirements,
    /// What supersedes it, and what supersedes that in turn.
    Successors,
    /// What amends it.
    Amendments,
}

/// An entity and its surroundings.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct ContextOutput {
    /// The entity asked for.
    pub entity: Entity,
    /// Nearest first. Each entity appears once.
    pub related: Vec<Related>,
    /// What else its format says is needed to start, such as a design or the introduction of a phase.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub excerpts: Vec<Excerpt>,
    /// References that would have been followed, but lead to no single entity.
    pub missing: Vec<MissingReference>,
    /// What `maxBytes` cut.
    pub omitted: Vec<Omitted>,
    /// The rules to keep to, if the entity is a research task.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub protocol: Option<Vec<String>>,
    /// It all as one document, if that was asked for.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub markdown: Option<String>,
    /// The files that could not be read, which this may be missing something from.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub unreadable: Vec<UnreadableFile>,
}

/// An entity that bears on the one asked for.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Related {
    /// How it was reached.
    pub relation: Include,
    /// Its id.
    pub id: String,
    /// What it is.
    #[serde(rename = "type")]
    pub kind: EntityType,
    /// Its own type, its stage, its format and its parent.
    #[serde(flatten)]
    pub profile: Profile,
    /// Its title, or else its id.
    pub title: String,
    /// Its status.
    pub status: String,
    /// Its file, from the project root.
    pub path: String,
    /// The line that it starts on, if it is only a part of that file.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub start_line: Option<usize>,
    /// How many steps away it is.
    pub depth: usize,
    /// The source text of its prose.
    pub body: String,
}

/// A reference that could not be followed.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct MissingReference {
    /// The id that it names.
    pub id: String,
    /// What it would have been.
    pub relation: Include,
    /// The entity that holds it.
    pub from: String,
    /// Where it is written.
    #[serde(flatten)]
    pub location: Location,
}

/// One cut.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Omitted {
    /// The entity that lost something, or the path of an excerpt.
    pub id: String,
    /// The heading of the section, or `null` for the text above the first section.
    pub section: Option<String>,
    /// Its size.
    pub bytes: usize,
}

impl ContextInput {
    /// Asks for the default context of this id.
    pub fn new(id: impl Into<String>) -> Self {
        Self { id: id.into(), ..Self::default() }
    }
}

impl Query for ContextInput {
    type Output = ContextOutput;

    fn run(&self, plan: &Workspace) -> Result<ContextOutput> {
        let graph = plan.entity_graph();
        let root = plan.find(&self.id)?;
        let mut includes = self.include.clone();
        if includes.is_empty() {
            includes.extend(
                graph[root].schema.context.iter().filter_map(|&relation| Include::of(relation)),
            );
        }
        includes.sort_by_cached_key(|&include| include as usize);
        includes.dedup();

        let mut related = Vec::new();
        let mut missing = Vec::new();
        let mut seen = HashSet::from([root]);
        let mut asked = HashSet::new();
        let mut children = HashSet::new();
        let mut found = vec![(root, 0)];
        for index in 0.. {
            let within_reach = |&&(_, depth): &&(NodeId, usize)| depth < self.depth.unwrap_or(1);
            let Some(&(from, depth)) = found.get(index).filter(within_reach) else { break };
            // Following every neighbour's milestone or plans would soon bring in everything.
            let is_own = |include| matches!(include, Include::Milestone | Include::Plans);
            // Children are followed downwards only, or a parent would bring in all its other children.
            let is_followed = |include| {
                from == root
                    || !is_own(include)
                        && (include != Include::Children || children.contains(&from))
            };
            let followed: Vec<_> =
                includes.iter().copied().filter(|&include| is_followed(include)).collect();
            for include in followed {
                missing.extend(unfollowed(graph, from, include));
                let nodes = match include {
                    // Unless it is asked for, a milestone comes without its other items.
                    Include::Milestone if self.include.is_empty() => {
                        graph.targets(from, EdgeKind::Milestone).collect()
                    }
                    _ => neighbours(graph, from, include, &mut asked),
                };
                for node in nodes.into_iter().filter(|&node| seen.insert(node)) {
                    related.push(Related::of(graph, node, include, depth + 1));
                    found.push((node, depth + 1));
                    if include == Include::Children {
                        children.insert(node);
                    }
                }
            }
        }

        let mut entity = Entity::of(plan, root);
        // Its format chooses which of them are among the excerpts.
        entity.attachments.clear();
        let format = plan.config().format_of(graph[root].path());
        let excerpts = format.map(|format| format.excerpts(&graph[root], plan.files()));
        let protocol = protocol::applies_to(&graph[root])
            .then(|| protocol::rules(&graph[root].id, plan.config()));
        let mut context = ContextOutput {
            entity,
            related,
            excerpts: excerpts.iter().flatten().map(Excerpt::of).collect(),
            missing,
            omitted: Vec::new(),
            protocol,
            markdown: None,
            unreadable: plan.unreadable_files(),
        };
        if let Some(max_bytes) = self.max_bytes {
            let entities: Vec<_> =
                found.iter().map(|&(node, depth)| (&graph[node], depth)).collect();
            context = budget::fit(context, &entities, max_bytes);
        }
        context.markdown = self.markdown.then(|| context.to_markdown());
        Ok(context)
    }
}

impl Workspace {
    /// An entity with all that is needed to start on it.
    pub fn context(&self, input: &ContextInput) -> Result<ContextOutput> {
        input.run(self)
    }
}

impl Include {
    /// The way of following references that have this relation.
    fn of(relation: Relation) -> Option<Self> {
        match relation {
            Relation::Source => Some(Self::Source),
            Relation::BlockedBy => Some(Self::Deps),
            Relation::Research => Some(Self::Research),
            Relation::Milestone => Some(Self::Milestone),
            Relation::Parent => Some(Self::Parent),
            Relation::Covers => Some(Self::Requirements),
            Relation::SupersededBy => Some(Self::Successors),
            Relation::AmendedBy => Some(Self::Amendments),
            _ => None,
        }
    }
}

impl Related {
    fn of(graph: &Graph, node: NodeId, relation: Include, depth: usize) -> Self {
        let entity = &graph[node];
        Self {
            relation,
            id: entity.id.clone(),
            kind: entity.kind,
            profile: Profile::of(entity),
            title: entity.label().to_owned(),
            status: entity.status().to_owned(),
            path: entity.path().to_owned(),
            start_line: entity.line_in_file(),
            depth,
            body: entity.body_text().to_owned(),
        }
    }
}

/// `asked` holds the entities whose decisions are known already, since many items share one spec.
fn neighbours(
    graph: &Graph,
    from: NodeId,
    include: Include,
    asked: &mut HashSet<NodeId>,
) -> Vec<NodeId> {
    let named = || graph.outgoing(from).into_iter().map(|other| other.node);
    let is = |kind: EntityType| move |node: &NodeId| graph[*node].kind == kind;
    match include {
        Include::Source => graph.targets(from, EdgeKind::Source).collect(),
        Include::Plans => {
            graph.referrers(from, EdgeKind::Source).filter(is(EntityType::Plan)).collect()
        }
        Include::Parent => graph.targets(from, EdgeKind::Parent).collect(),
        Include::Children => graph.referrers(from, EdgeKind::Parent).collect(),
        Include::Requirements => {
            let mut cited = Vec::new();
            for node in graph.targets(from, EdgeKind::Covers) {
                let owners = graph.referrers(node, EdgeKind::Requirement);
                cited.extend(owners.filter(|&owner| graph.is_requirement(owner)));
                cited.push(node);
            }
            // A story and its criteria explain each other.
            if graph.is_requirement(from) {
                let owners = graph.referrers(from, EdgeKind::Requirement);
                cited.extend(owners.filter(|&owner| graph.is_requirement(owner)));
                cited.extend(graph.targets(from, EdgeKind::Requirement));
            }
            cited
        }
        Include::Successors => successors(graph, from),
        Include::Amendments => graph.referrers(from, EdgeKind::Amends).collect(),
        Include::Deps => graph.targets(from, EdgeKind::BlockedBy).collect(),
        Include::Decisions => {
            let specs = graph.targets(from, EdgeKind::Source).filter(is(EntityType::Spec));
            let about = [from]
                .into_iter()
                .chain(specs)
                .filter(|&node| asked.insert(node))
                .flat_map(|node| graph.referrers(node, EdgeKind::Source));
            named().chain(about).filter(is(EntityType::Decision)).collect()
        }
        Include::Research => {
            let about = graph.incoming(from).into_iter().map(|other| other.node);
            named().chain(about).filter(is(EntityType::Research)).collect()
        }
        Include::Milestone => {
            let milestones = [from].into_iter().filter(is(EntityType::Milestone));
            let milestones = milestones.chain(graph.targets(from, EdgeKind::Milestone));
            milestones
                .flat_map(|node| {
                    [node].into_iter().chain(graph.referrers(node, EdgeKind::Milestone))
                })
                .collect()
        }
    }
}

/// The whole line of successors, nearest first, since only the last of them is in force.
fn successors(graph: &Graph, from: NodeId) -> Vec<NodeId> {
    let mut seen = HashSet::from([from]);
    let mut line = vec![from];
    let mut done = 0;
    while let Some(&node) = line.get(done) {
        line.extend(graph.referrers(node, EdgeKind::Supersedes).filter(|&next| seen.insert(next)));
        done += 1;
    }
    line.split_off(1)
}

fn unfollowed(graph: &Graph, from: NodeId, include: Include) -> Vec<MissingReference> {
    let entity = &graph[from];
    let mut seen = HashSet::new();
    let decision_prefix = graph.schema().of(EntityType::Decision).prefix.as_deref();
    let wanted = entity.references.iter().filter(|reference| match (include, reference.relation) {
        (Include::Decisions, Relation::Mention) => {
            reference.target.split_once('-').map(|(prefix, _)| prefix) == decision_prefix
        }
        (_, relation) => Include::of(relation) == Some(include),
    });
    wanted
        .filter(|r| !matches!(graph.resolve(r), Target::Resolved(_)) && seen.insert(&r.target))
        .map(|r| MissingReference {
            id: r.target.clone(),
            relation: include,
            from: entity.id.clone(),
            location: Location::of(r),
        })
        .collect()
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use crate::testing::*;

    fn files() -> Vec<(String, String)> {
        let long = |name: &str| format!("## {name}\n\n{}\n\n", "word ".repeat(200));
        vec![
            item(
                "WORK-001",
                "source='SPEC-001, SPEC-404' milestone='v1'",
                &needs(&["WORK-002", "SPEC-001"]),
            ),
            item(
                "WORK-002",
                "milestone='v1'",
                &(needs(&["WORK-003"]) + "\n\n{% ref 'ADR-002' /%}"),
            ),
            item("WORK-003", "", &long("Far")),
            item("WORK-004", "milestone='v1'", ""),
            item("SPEC-001", "", &(long("First") + &long("Second"))),
            item("ADR-001", "source='SPEC-001'", ""),
            item("ADR-002", "", ""),
            item("v1", "", ""),
        ]
    }

    #[test]
    fn brings_each_entity_once() {
        let mut plan = workspace(&files());
        let context = call(&mut plan, "context", json!({ "id": "WORK-001" }));
        assert_eq!(column(&context["related"], "id"), "SPEC-001 WORK-002");
        assert_eq!(
            context["missing"],
            json!([{ "id": "SPEC-404", "relation": "source", "from": "WORK-001", "path": "plan/WORK-001-a.md", "line": 1, "column": 41 }])
        );
        let wide = call(
            &mut plan,
            "context",
            json!({ "id": "WORK-001", "include": ["milestone", "decisions"] }),
        );
        assert_eq!(column(&wide["related"], "id"), "ADR-001 v1 WORK-002 WORK-004");
    }

    #[test]
    fn plans_are_those_of_the_entity_itself() {
        let mut files = files();
        for (name, source) in [("own", "WORK-001"), ("near", "WORK-002"), ("wide", "SPEC-001")] {
            let text = format!("---\nsource: {source}\n---\n# Plan: {name}\n");
            files.push((format!("docs/plans/{name}.md"), text));
        }
        let mut plan = workspace(&files);
        let mut related = |input| column(&call(&mut plan, "context", input)["related"], "id");
        assert_eq!(
            related(
                json!({ "id": "WORK-001", "depth": 2, "include": ["source", "plans", "deps"] })
            ),
            "SPEC-001 own WORK-002 WORK-003 ADR-002"
        );
        assert!(!related(json!({ "id": "WORK-001" })).contains("own"));
        assert_eq!(related(json!({ "id": "SPEC-001", "include": "plans" })), "wide");
    }

    #[test]
    fn cuts_whole_sections_farthest_first_and_says_so() {
        let mut plan = workspace(&files());
        let mut fit = |max: usize| {
            let input = json!({ "id": "WORK-001", "depth": 2, "maxBytes": max, "markdown": true });
            let context = call(&mut plan, "context", input);
            assert!(context["markdown"].as_str().unwrap().len() <= max);
            context
        };
        assert_eq!(fit(9000)["omitted"], json!([]));
        assert_eq!(column(&fit(3500)["omitted"], "section"), "Far");
        let tight = fit(2400);
        assert!(column(&tight["omitted"], "section").ends_with("Second"));
        assert!(tight["related"][0]["body"].as_str().unwrap().ends_with("word"));
        assert!(tight["markdown"].as_str().unwrap().contains("SPEC-001: from \"Second\" on"));
    }
}
