//! The little about drift that `context` can afford to find out: which named files are not there.

use std::collections::HashSet;

use super::Accepted;
use super::blocks::{block_at, blocks};
use super::departed::{counts_on_file, is_live, texts};
use super::named_files::named_files;
use crate::graph::Workspace;
use crate::model::Badge;
use crate::text::words::several;

/// A context has little room, and starts with what matters most.
const MOST_WARNINGS: usize = 5;

/// Each of the entities `ids` with the files that it counts on, as paths from the project root.
pub fn files_counted_on(
    plan: &Workspace,
    ids: &[String],
    accepted: &Accepted,
) -> Vec<(String, String)> {
    let graph = plan.entity_graph();
    let entities = ids.iter().filter_map(|id| plan.find(id).ok()).map(|node| &graph[node]);
    let mut seen = HashSet::new();
    let mut found = Vec::new();
    for entity in entities.filter(|entity| is_live(entity)) {
        let to_make = entity.files.iter().filter(|file| file.badge == Some(Badge::New));
        let to_make: HashSet<_> = to_make.map(|file| &file.path).collect();
        for (source, span) in texts(plan, entity) {
            let blocks = blocks(&source.text, span.clone());
            for named in named_files(source, span) {
                let block = block_at(&blocks, named.span.start);
                if named.path.contains('/')
                    && !to_make.contains(&named.path)
                    && !accepted.has_target(&entity.id, &named.path)
                    && block.is_some_and(|block| counts_on_file(entity, source, &named, block))
                    && seen.insert(named.path.clone())
                {
                    found.push((entity.id.clone(), named.path));
                }
            }
        }
    }
    found
}

/// A warning for each entity, given those of its files that git once had and that are not there now.
pub fn warnings_of(departed: &[(String, String)]) -> Vec<String> {
    let warning = |own: &[(String, String)]| {
        let paths: Vec<_> = own.iter().map(|(_, path)| path.as_str()).collect();
        let verb = if paths.len() == 1 { "has" } else { "have" };
        let id = &own[0].0;
        format!("{id} names {}, which {verb} moved or gone", several(&paths))
    };
    departed.chunk_by(|a, b| a.0 == b.0).take(MOST_WARNINGS).map(warning).collect()
}
