//! What deleting does to the entities and the folders that stay, though it writes nothing in them.

use super::doomed::Doomed;
use crate::graph::{EdgeKind, HostFile, Target, Workspace};
use crate::model::Entity;
use crate::schema::Relation;
use crate::text::path;
use crate::text::words::several;

pub(super) fn warnings(doomed: &Doomed, after: &Workspace) -> Vec<String> {
    let mut warnings = Vec::new();
    for folder in doomed.deletions.iter().filter_map(|one| one.removal.folder.as_deref()) {
        warnings.extend(leftovers(doomed, after, folder));
    }
    let old_graph = doomed.plan.entity_graph();
    let graph = after.entity_graph();
    for (old_node, old) in old_graph.entities() {
        if doomed.nodes.contains_key(&old_node) {
            continue;
        }
        let id = &old.id;
        let node = match graph.lookup(id) {
            Target::Resolved(node) if graph[node].path() == old.path() => node,
            Target::Ambiguous(_) => continue,
            // Its id only told it from one that is gone now. A task in a list follows its feature.
            _ => {
                let new = graph.entity_in(old.path()).filter(|_| !old.is_part_of_file());
                warnings.extend(new.map(|new| format!("{id} now has the id {}", new.id)));
                continue;
            }
        };
        let status = graph[node].status();
        if status != old.status() {
            warnings.push(format!("{id} was {}, and now counts as {status}", old.status()));
        } else if old.is_retired()
            && old_graph.referrers(old_node, EdgeKind::Supersedes).next().is_some()
            && graph.referrers(node, EdgeKind::Supersedes).next().is_none()
        {
            warnings.push(format!("{id} stays retired, but nothing takes its place now"));
        } else if cites(old) && !cites(&graph[node]) {
            warnings.push(format!(
                "{id} is linked to nothing in the plan now, but research needs a task"
            ));
        }
    }
    warnings
}

fn cites(entity: &Entity) -> bool {
    entity.targets(Relation::Cites).next().is_some()
}

/// Names the files that keep a deleted entity's folder from going.
fn leftovers(doomed: &Doomed, after: &Workspace, folder: &str) -> Option<String> {
    let start = format!("{folder}/");
    let is_within = |path: &&String| path.starts_with(&start);
    let held = after.files().range(start.clone()..).map(|(path, _)| path).take_while(is_within);
    let listed = after.env().files.range(start.clone()..).take_while(|(path, _)| is_within(path));
    let listed = listed.filter(|(_, file)| **file != HostFile::Missing).map(|(path, _)| path);
    let others = listed.filter(|path| doomed.plan.document(path).is_none());
    let names: Vec<_> = held.chain(others).filter_map(|it| path::relative(it, folder)).collect();
    (!names.is_empty()).then(|| {
        format!(
            "{start} stays, since it also holds {}; remove it by hand if you like",
            several(&names)
        )
    })
}
