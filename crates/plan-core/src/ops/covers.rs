//! Completes a bare label such as `R3`, given for `covers`, from the item's `source`.

use serde_json::json;

use crate::graph::{Graph, Target};
use crate::schema::value;
use crate::text::words::either;
use crate::{Error, ErrorCode, Result};

/// `covers` with each bare label as the id of the requirement that it means among `sources`.
pub(super) fn completed(graph: &Graph, covers: &str, sources: &str) -> Result<String> {
    let mut ids = Vec::new();
    for entry in value::entries(covers) {
        let is_bare = !entry.contains(['#', '/', '@']) && graph.lookup(entry) == Target::Missing;
        ids.push(if is_bare { id_of(graph, entry, sources)? } else { entry.to_owned() });
    }
    Ok(ids.join(", "))
}

/// A label that no source has is tried in the first, so that the refusal can suggest what is there.
fn id_of(graph: &Graph, label: &str, sources: &str) -> Result<String> {
    let mut found = Vec::new();
    for source in value::entries(sources) {
        if source.starts_with('@') {
            // It is only being made, so it may have any label.
            found.push(format!("{source}#{label}"));
        } else if let Some(part) = graph.part_of(graph.full_id(source, None), label) {
            found.push(graph[part].id.clone());
        }
    }
    if found.len() > 1 {
        let message = format!("`{label}` may be a requirement of several sources");
        return Err(Error::new(ErrorCode::AmbiguousId, message)
            .with_hint(format!("write {}", either(&found)))
            .with_details(json!({ "candidates": found })));
    }
    let in_first = || value::entries(sources).next().map(|source| format!("{source}#{label}"));
    Ok(found.pop().or_else(in_first).unwrap_or_else(|| label.to_owned()))
}
