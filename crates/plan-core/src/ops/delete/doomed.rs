//! All that a call deletes: entities, files and parts of files.

use std::collections::HashMap;

use crate::edit::{Batch, DeletedEntity};
use crate::format::{FilePart, Removal};
use crate::graph::{NodeId, Workspace};
use crate::model::Entity;
use crate::ops::FieldChange;
use crate::ops::consequences::{Ending, Staged};
use crate::text::path;
use crate::{Error, Result};

pub(super) struct Doomed<'a> {
    /// The workspace that still has it all.
    pub plan: &'a Workspace,
    /// One for each step that deletes, in order.
    pub deletions: Vec<Deletion<'a>>,
    /// The step that deletes each entity or requirement, be that by name or with its file.
    pub nodes: HashMap<NodeId, usize>,
    /// The step that removes each file or folder, by its path.
    pub paths: HashMap<String, usize>,
    /// By the path of a file that stays, the deletions that take a part of it, as indices.
    parts: HashMap<String, Vec<usize>>,
}

pub(super) struct Deletion<'a> {
    pub step: usize,
    pub entity: &'a Entity,
    pub removal: Removal,
}

/// All that `entity` is written in.
pub(super) fn removal(plan: &Workspace, entity: &Entity) -> Result<Removal> {
    plan.config().known_format(entity.path())?.removal(entity, plan.files())
}

impl<'a> Doomed<'a> {
    pub(super) fn of(
        plan: &'a Workspace,
        steps: &[Staged],
        place_error: &dyn Fn(usize, Error) -> Error,
    ) -> Result<Self> {
        let graph = plan.entity_graph();
        let mut doomed = Self {
            plan,
            deletions: Vec::new(),
            nodes: HashMap::new(),
            paths: HashMap::new(),
            parts: HashMap::new(),
        };
        for (step, staged) in steps.iter().enumerate() {
            let Some(Ending::Deleted { .. }) = staged.ending else { continue };
            let node = plan.find(&staged.id).map_err(|error| place_error(step, error))?;
            let entity = &graph[node];
            let removal = removal(plan, entity).map_err(|error| place_error(step, error))?;
            doomed.nodes.insert(node, step);
            for path in removal.files.iter().chain(&removal.folder) {
                doomed.paths.insert(path.clone(), step);
            }
            if let Some(part) = &removal.part {
                doomed.parts.entry(part.path.clone()).or_default().push(doomed.deletions.len());
            }
            doomed.deletions.push(Deletion { step, entity, removal });
        }
        for (node, entity) in graph.entities().chain(graph.requirements()) {
            if let Some(&step) = doomed.paths.get(entity.path()) {
                doomed.nodes.entry(node).or_insert(step);
            }
        }
        Ok(doomed)
    }

    /// The id that a deleting step names.
    pub(super) fn id_of(&self, step: usize) -> &'a str {
        let index = self.deletions.partition_point(|deletion| deletion.step < step);
        self.deletions.get(index).map_or("", |deletion| &deletion.entity.id)
    }

    /// Whether this place in a file is removed.
    pub(super) fn covers(&self, path: &str, at: usize) -> bool {
        self.paths.contains_key(path) || self.parts_of(path).any(|part| part.lines.contains(&at))
    }

    fn parts_of(&self, path: &str) -> impl Iterator<Item = &FilePart> {
        let indices = self.parts.get(path).into_iter().flatten();
        indices.filter_map(|&index| self.deletions[index].removal.part.as_ref())
    }

    /// Removes it all in `batch`, and tells each step what it has removed.
    pub(super) fn remove(
        &self,
        batch: &mut Batch,
        steps: &mut [Staged],
        place_error: &dyn Fn(usize, Error) -> Error,
    ) -> Result<()> {
        for (index, deletion) in self.deletions.iter().enumerate() {
            let removed = self.remove_one(batch, index, &mut steps[deletion.step]);
            removed.map_err(|error| place_error(deletion.step, error))?;
        }
        for (node, entity) in self.plan.entity_graph().entities() {
            let Some(&step) = self.nodes.get(&node) else { continue };
            if entity.id != steps[step].id {
                let change = FieldChange::new("entity", entity.status(), FieldChange::REMOVED);
                steps[step].changes.push(change.of(&entity.id));
                batch.report_deleted(entity.path(), deleted(entity, None));
            }
        }
        Ok(())
    }

    fn remove_one(&self, batch: &mut Batch, index: usize, staged: &mut Staged) -> Result<()> {
        let Deletion { entity, removal, .. } = &self.deletions[index];
        for path in &removal.files {
            batch.remove_file(path)?;
            staged.changes.push(FieldChange::new("path", path, FieldChange::REMOVED));
        }
        let mut changed_path = entity.path();
        if let Some(FilePart { path, lines, .. }) = &removal.part {
            changed_path = path;
            // The first deletion in a file takes all its parts out, while their places still hold.
            let is_first = self.parts.get(path).and_then(|all| all.first()) == Some(&index);
            if is_first && !self.paths.contains_key(path) {
                batch.remove_parts(path, &Vec::from_iter(self.parts_of(path)))?;
            }
            if let Some(file) = self.plan.document(path) {
                let [first, last] =
                    [lines.start, lines.end].map(|at| file.source.position(at).line);
                let place = format!("{path}:{first}-{last}");
                staged.changes.push(FieldChange::new("lines", place, FieldChange::REMOVED));
            }
        }
        staged.warnings.extend(removal.warning.clone());
        batch.report_deleted(changed_path, deleted(entity, removal.folder.clone()));
        Ok(())
    }
}

fn deleted(entity: &Entity, folder: Option<String>) -> DeletedEntity {
    let own_id = entity.own_id();
    let mut used_ids = vec![own_id.to_owned()];
    // A task that stands for a range of numbers has the further ones as its aliases.
    if entity.is_part_of_file() {
        let is_further = |id: &&String| *id != own_id && path::parent(id) == path::parent(own_id);
        used_ids.extend(entity.aliases.iter().filter(is_further).cloned());
    }
    DeletedEntity { id: entity.id.clone(), used_ids, folder }
}
