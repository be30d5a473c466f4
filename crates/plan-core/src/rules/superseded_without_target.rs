use super::{Finding, Rule, Severity};
use crate::graph::{EdgeKind, Workspace};
use crate::schema::EntityType;

pub(super) const RULE: Rule = Rule::new(
    "superseded-without-target",
    Severity::Warning,
    "Superseded work has no `supersedes`, and nothing names it in theirs.",
    check,
);

fn check(plan: &Workspace) -> Vec<Finding> {
    let graph = plan.entity_graph();
    let unexplained = plan.entities_to_check().filter(|&(node, entity)| {
        entity.kind == EntityType::Work
            && entity.status() == "superseded"
            && entity.get("supersedes").is_none()
            && graph.referrers(node, EdgeKind::Supersedes).next().is_none()
    });
    let says = "is superseded, but not by anything";
    let hint = |id: &str| format!("run `plan supersede {id} --by ID` with its successor");
    unexplained.map(|(_, entity)| Finding::at(entity, "status", says, hint(&entity.id))).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::found;
    use crate::testing::item;

    #[test]
    fn a_link_from_either_side_satisfies_it() {
        let old = item("WORK-001", "status='superseded'", "");
        let linked = item("WORK-003", "status='superseded' supersedes='WORK-002'", "");
        assert_eq!(found(RULE, &[old.clone(), linked]).len(), 1);
        assert!(found(RULE, &[old, item("WORK-002", "supersedes='WORK-001'", "")]).is_empty());
    }
}
