use super::{Finding, Rule, Severity};
use crate::graph::{Target, Workspace};
use crate::schema::Conventions;

pub(super) const RULE: Rule =
    Rule::new("duplicate-id", Severity::Error, "Two files have the same id.", check);

fn check(plan: &Workspace) -> Vec<Finding> {
    let graph = plan.entity_graph();
    let duplicates =
        plan.entities_to_check().filter_map(|(node, entity)| match graph.lookup(&entity.id) {
            Target::Ambiguous(&[first, ..]) if first != node => Some((entity, &graph[first])),
            _ => None,
        });
    duplicates
        .map(|(entity, first)| {
            let says = format!("is also the id of {}", first.place());
            let hint = if entity.is_part_of_file() {
                "give one of them a free number".to_owned()
            } else if entity.schema.conventions == Conventions::Foreign {
                "give one of them a free id, in its text and in its file's name".to_owned()
            } else {
                format!("run `plan renumber {} --file {}`", entity.id, entity.path())
            };
            Finding::at(entity, entity.kind.id_attribute(), &says, hint)
                .target(plan.config().file(first.path()))
        })
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::found;
    use crate::testing::item;

    #[test]
    fn the_later_file_is_reported() {
        let first = item("WORK-001", "", "");
        let second = ("plan/z.md".to_owned(), first.1.clone());
        assert_eq!(
            found(RULE, &[first, second]),
            [
                "1:9 WORK-001 is also the id of plan/WORK-001-a.md (run `plan renumber WORK-001 --file plan/z.md`)"
            ]
        );
    }
}
