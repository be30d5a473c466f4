//! Progress that rolls up from children to their parents.

use super::{EdgeKind, Graph, NodeId, Target};
use crate::limits;
use crate::model::Entity;
use crate::schema::EntityType;

impl Graph {
    /// The children of `node` that still have to be done. Optional ones do not.
    pub(crate) fn open_children(&self, node: NodeId) -> impl Iterator<Item = &Entity> {
        let children = self.referrers(node, EdgeKind::Parent).map(|child| &self[child]);
        children.filter(|child| child.is_open_task() && !child.is_optional)
    }

    /// The spec or the feature that `node` is, or that it is a requirement or a listed task of.
    pub(crate) fn spec_of(&self, mut node: NodeId) -> Option<NodeId> {
        for _ in 0..limits::NESTING {
            if !self[node].is_part_of_file() {
                return (self[node].kind == EntityType::Spec).then_some(node);
            }
            // Finding the owner among the edges would pass all the work that refers to `node`.
            node = match self[node].owner().map(|owner| self.lookup(owner)) {
                Some(Target::Resolved(owner)) => owner,
                _ => self.targets(node, EdgeKind::Parent).next()?,
            };
        }
        None
    }

    /// How many of the entities under `node`, at any depth, are achieved, and how many there are.
    /// Retired ones do not count, nor do optional ones that are open.
    /// It is `None` if there is no child at all.
    pub(crate) fn rollup(&self, node: NodeId) -> Option<(usize, usize)> {
        self.referrers(node, EdgeKind::Parent).next()?;
        Some(self.rollups.get_or_init(|| self.all_rollups())[node.index()])
    }

    /// Each entity is added to its parent once all its own children are added to it. So this takes
    /// linear time, and ends although parents may form a cycle.
    fn all_rollups(&self) -> Vec<(usize, usize)> {
        let parents: Vec<_> =
            self.entities().map(|(node, _)| self.targets(node, EdgeKind::Parent).next()).collect();
        let mut children_left = vec![0; parents.len()];
        for parent in parents.iter().flatten() {
            children_left[parent.index()] += 1;
        }
        let mut rollups = vec![(0, 0); parents.len()];
        let mut complete: Vec<_> =
            (0..parents.len()).filter(|&index| children_left[index] == 0).collect();
        while let Some(child) = complete.pop() {
            let Some(parent) = parents[child].map(NodeId::index) else { continue };
            let (done, total) = rollups[child];
            let entity = &self.entities[child];
            let counts = entity.is_achieved() || !entity.is_retired() && !entity.is_optional;
            rollups[parent].0 += done + usize::from(entity.is_achieved());
            rollups[parent].1 += total + usize::from(counts);
            children_left[parent] -= 1;
            if children_left[parent] == 0 {
                complete.push(parent);
            }
        }
        rollups
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use crate::testing::*;
    use crate::{ErrorCode, Workspace};

    fn family() -> Workspace {
        workspace(&[
            item("SPEC-001", "", ""),
            item("WORK-001", "source='SPEC-001'", ""),
            item("WORK-002", "parent='WORK-001' status='done'", ""),
            item("WORK-003", "parent='WORK-001'", ""),
            item("WORK-004", "parent='WORK-003' status='done'", ""),
            item("WORK-005", "parent='WORK-003' status='cancelled'", ""),
        ])
    }

    #[test]
    fn progress_rolls_up_from_any_depth_without_the_retired() {
        let mut plan = family();
        let mut progress =
            |id| call(&mut plan, "show", json!({ "id": id }))["childProgress"].clone();
        let expected = [
            json!({ "done": 2, "total": 3, "unit": "items" }),
            json!({ "done": 1, "total": 1, "unit": "items" }),
            json!(null),
        ];
        assert_eq!(["WORK-001", "WORK-003", "WORK-004"].map(&mut progress), expected);
        assert_eq!(
            column(&call(&mut plan, "status", json!({}))["parents"], "id"),
            "WORK-001 WORK-003"
        );
    }

    #[test]
    fn lists_and_contexts_follow_parents() {
        let mut plan = family();
        let mut ids = |operation, key, input| column(&call(&mut plan, operation, input)[key], "id");
        assert_eq!(ids("list", "items", json!({ "parent": "WORK-001" })), "WORK-002 WORK-003");
        assert_eq!(ids("list", "items", json!({ "source": "SPEC-001" })), "WORK-001");
        assert_eq!(ids("context", "related", json!({ "id": "WORK-003" })), "WORK-001");
        let both = json!({ "id": "WORK-003", "include": ["parent", "children"], "depth": 2 });
        assert_eq!(ids("context", "related", both), "WORK-001 WORK-004 WORK-005");
        let error = try_call(&mut plan, "list", json!({ "parent": "WORK-404" })).unwrap_err();
        assert_eq!(error.code, ErrorCode::NotFound);
    }

    #[test]
    fn an_edit_makes_no_missing_parent_and_no_cycle() {
        let mut plan = family();
        for (parent, code) in [
            ("WORK-404", ErrorCode::BrokenReference),
            ("WORK-002, WORK-003", ErrorCode::BrokenReference),
            ("WORK-001", ErrorCode::CircularDependency),
            ("WORK-004", ErrorCode::CircularDependency),
        ] {
            let refused =
                try_call(&mut plan, "update", json!({ "id": "WORK-001", "parent": parent }));
            assert_eq!(refused.unwrap_err().code, code, "{parent}");
        }
        let items = json!([
            { "type": "work", "title": "Child", "parent": "@epic" },
            { "type": "work", "title": "Epic", "key": "epic" },
        ]);
        assert_eq!(call(&mut plan, "create", json!({ "items": items }))["parent"], "WORK-007");
    }

    #[test]
    fn a_wrong_parent_in_a_file_is_a_warning() {
        let mut plan = workspace(&[
            item("SPEC-001", r#"parent="SPEC-002""#, ""),
            item("SPEC-002", r#"parent="SPEC-001""#, ""),
            item("SPEC-003", r#"parent="the roadmap""#, ""),
        ]);
        let report = call(&mut plan, "validate", json!({}));
        assert_eq!(
            (column(&report["issues"], "type"), &report["exitCode"]),
            ("circular-parent broken-parent".into(), &json!(0))
        );
        assert_eq!(
            report["issues"][0]["message"],
            "SPEC-001 is under itself: SPEC-001 → SPEC-002 → SPEC-001"
        );
        assert_eq!(call(&mut plan, "list", json!({}))["total"], 3);
    }
}
