//! `context`.

mod budget;
mod include;
mod markdown;
mod output;
#[cfg(test)]
mod tests;
mod walk;

use schemars::JsonSchema;
use serde::Deserialize;

pub use self::include::Include;
pub use self::output::{
    AvailableEntity, ContextOutput, MissingReference, Omitted, Related, ReplacedEntity,
};
use self::walk::Walk;
use super::{Entity, Excerpt};
use crate::graph::{Need, NodeId, Workspace};
use crate::ops::table::Query;
use crate::research::protocol;
use crate::syntax::review;
use crate::text::Span;
use crate::text::input::{OneOrMany, one_or_many};
use crate::text::words::argument;
use crate::{Result, model};

/// Asks for an entity with all that is needed to start on it.
#[derive(Debug, Clone, Default, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[non_exhaustive]
pub struct ContextInput {
    /// Its id.
    pub id: String,
    /// What to bring along. The default is what `plan.toml` says, or else what suits its format:
    /// for ours `source`, `parent`, `deps` and `requirements`.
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

impl ContextInput {
    /// Asks for the default context of this id.
    pub fn new(id: impl Into<String>) -> Self {
        Self { id: id.into(), ..Self::default() }
    }

    /// The entity, and all that it brings along.
    fn walk<'a>(&self, plan: &'a Workspace) -> Result<(NodeId, Walk<'a>)> {
        let root = plan.find(&self.id)?;
        let asked = if self.include.is_empty() {
            Include::configured(plan.config())?
        } else {
            self.include.clone()
        };
        Ok((root, Walk::from(plan.entity_graph(), root, &asked, self.depth.unwrap_or(1))))
    }
}

/// An entity's body up to `end`, without its review.
fn prose(entity: &model::Entity, end: usize) -> String {
    let review = entity.review().filter(|review| review.end <= end);
    without_review(&entity.id, &entity.source.text, entity.body.start..end, review)
}

/// An excerpt for the context of `entity`, without any review.
fn excerpt(entity: &model::Entity, excerpt: &model::Excerpt) -> Excerpt {
    let model::Excerpt { source, span, .. } = excerpt;
    // A task may bring files of its feature, which is then the one that was reviewed.
    let id = entity.parent().unwrap_or(&entity.id);
    let body = without_review(id, &source.text, span.clone(), review::within(&source.text, span));
    Excerpt { body, ..Excerpt::of(excerpt) }
}

/// A review is longer than most plans, and has advice that nobody took. So a context only points to it.
fn without_review(id: &str, text: &str, span: Span, review: Option<Span>) -> String {
    let Some(review) = review else { return text[span].trim().to_owned() };
    let pointer = format!("It is left out here; `plan review show {}` gives it.", argument(id));
    [&text[span.start..review.start], &pointer, &text[review.end..span.end]]
        .concat()
        .trim()
        .to_owned()
}

impl Query for ContextInput {
    type Output = ContextOutput;

    fn needs(&self, plan: &Workspace) -> Vec<Need> {
        let Ok((_, walk)) = self.walk(plan) else { return Vec::new() };
        let ids = walk.found.iter().map(|&(node, _)| plan.entity_graph()[node].id.clone());
        vec![Need::Drift(ids.collect())]
    }

    fn run(&self, plan: &Workspace) -> Result<ContextOutput> {
        let graph = plan.entity_graph();
        let (root, walk) = self.walk(plan)?;
        let available = walk.available();
        let Walk { found, related, missing, .. } = walk;
        let nodes: Vec<_> = found.iter().map(|&(node, _)| node).collect();

        let mut entity = Entity::of(plan, root);
        // Its format chooses which of them are among the excerpts.
        entity.attachments.clear();
        entity.resolution = None;
        entity.body = prose(&graph[root], graph[root].body.end);
        let format = plan.config().format_of(graph[root].path());
        let excerpts = format.map(|format| format.excerpts(&graph[root], plan.files()));
        let protocol = protocol::applies_to(&graph[root])
            .then(|| protocol::rules(&graph[root], plan.config()));
        let mut context = ContextOutput {
            entity,
            related,
            excerpts: excerpts.iter().flatten().map(|own| excerpt(&graph[root], own)).collect(),
            missing,
            replaced: ReplacedEntity::named_by(graph, &nodes),
            available,
            omitted: Vec::new(),
            protocol,
            markdown: None,
            warnings: plan.env().drift.clone(),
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
