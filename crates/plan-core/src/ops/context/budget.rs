//! Fits a context into a number of bytes.

use std::collections::BinaryHeap;

use super::{ContextOutput, Omitted, Related, prose};
use crate::model::Entity;

struct Cut {
    loss: Loss,
    omitted: Omitted,
}

enum Loss {
    /// The end of one entity's body, from `at` on.
    Body { entity: usize, at: usize },
    /// The text of the excerpt with this index. Its path stays.
    Excerpt(usize),
}

/// `entities` are those of `context` with their depth, the one asked for first.
pub(super) fn fit(
    context: ContextOutput,
    entities: &[(&Entity, usize)],
    max_bytes: usize,
) -> ContextOutput {
    let fits = |context: &ContextOutput| context.to_markdown().len() <= max_bytes;
    if fits(&context) {
        return context;
    }
    let mut cuts = cuts(entities);
    // Excerpts go after all other entities, and before the one that was asked for.
    let own = cuts.partition_point(|cut| !matches!(cut.loss, Loss::Body { entity: 0, .. }));
    cuts.splice(own..own, excerpt_cuts(&context));
    let counts: Vec<_> = (1..=cuts.len()).collect();
    let too_few =
        counts.partition_point(|&count| !fits(&apply(&context, entities, &cuts[..count])));
    apply(&context, entities, &cuts[..cuts.len().min(too_few + 1)])
}

/// Every possible cut, in order: the farthest entities first, and of those the longest, from its end.
fn cuts(entities: &[(&Entity, usize)]) -> Vec<Cut> {
    let whole = |(index, &(entity, depth)): (usize, &(&Entity, usize))| {
        (depth, entity.body.len(), index, entity.sections.len())
    };
    let mut left: BinaryHeap<_> = entities.iter().enumerate().map(whole).collect();
    let mut cuts = Vec::new();
    while let Some((depth, length, index, sections)) = left.pop() {
        let entity = entities[index].0;
        let section = entity.sections[..sections].last();
        let at = section.map_or(entity.body.start, |section| section.span.start);
        let kept = at - entity.body.start;
        let title = section.map(|section| section.title.clone());
        cuts.push(Cut {
            loss: Loss::Body { entity: index, at },
            omitted: Omitted { id: entity.id.clone(), section: title, bytes: length - kept },
        });
        if section.is_some() {
            left.push((depth, kept, index, sections - 1));
        }
    }
    cuts
}

/// A cut for each excerpt that has text, from the last.
fn excerpt_cuts(context: &ContextOutput) -> Vec<Cut> {
    let mut cuts = Vec::new();
    for (index, excerpt) in context.excerpts.iter().enumerate().rev() {
        if !excerpt.body.is_empty() {
            let omitted =
                Omitted { id: excerpt.path.clone(), section: None, bytes: excerpt.body.len() };
            cuts.push(Cut { loss: Loss::Excerpt(index), omitted });
        }
    }
    cuts
}

fn apply(full: &ContextOutput, entities: &[(&Entity, usize)], cuts: &[Cut]) -> ContextOutput {
    let mut ends: Vec<_> = entities.iter().map(|(entity, _)| entity.body.end).collect();
    let mut gone = vec![false; entities.len()];
    let mut context = full.clone();
    for cut in cuts {
        match cut.loss {
            Loss::Body { entity, at } => {
                ends[entity] = at;
                gone[entity] = cut.omitted.section.is_none();
            }
            Loss::Excerpt(index) => context.excerpts[index].body.clear(),
        }
    }
    let body = |index: usize| prose(entities[index].0, ends[index]);
    context.entity.body = body(0);
    let related = std::mem::take(&mut context.related)
        .into_iter()
        .zip(1..)
        .filter(|(_, index)| !gone[*index]);
    context.related =
        related.map(|(related, index)| Related { body: body(index), ..related }).collect();
    context.omitted = cuts.iter().map(|cut| cut.omitted.clone()).collect();
    context
}
