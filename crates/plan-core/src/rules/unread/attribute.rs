//! Attributes and front matter keys that look as if they meant something here, but are only kept.

use super::line::words;
use super::phrase;
use crate::model::{Attribute, Entity, Finding, Severity};
use crate::rules::{Rule, each_of_ours};
use crate::schema::{Relation, SectionRole};
use crate::text::words::excerpt;

pub(in crate::rules) const RULE: Rule = Rule::new(
    "unread-attribute",
    Severity::Warning,
    "An attribute such as `Status` or `blocked-by` has no effect.",
    |plan| each_of_ours(plan, check),
);

/// Names that other tools have for ours, in lower case and without hyphens.
const OTHER_NAMES: &[(&str, &str)] = &[
    ("state", "status"),
    ("prio", "priority"),
    ("severity", "priority"),
    ("assigned", "assignee"),
    ("assignedto", "assignee"),
    ("implements", "source"),
    ("spec", "source"),
    ("replaces", "supersedes"),
    ("due", "target"),
    ("duedate", "target"),
    ("targetdate", "target"),
];

fn check(entity: &Entity) -> impl Iterator<Item = Finding> {
    let is_unknown = move |attribute: &&Attribute| {
        let name = attribute.name.as_str();
        !entity.schema.settable_fields().any(|known| known == name)
            && name != "id"
            && !attribute.value.trim().is_empty()
    };
    entity.attributes.iter().filter(is_unknown).filter_map(|attribute| {
        let hint = advice(entity, &attribute.name)?;
        let says =
            format!("has `{}`, which has no effect", excerpt(entity.text(attribute.span.clone())));
        Some(Finding::new(entity, attribute.span.clone(), &says, hint))
    })
}

/// What to write instead of the attribute `name`, if it seems to be meant for us.
fn advice(entity: &Entity, name: &str) -> Option<String> {
    if let Some(relation) = phrase::named(name) {
        let section =
            if relation == Relation::Blocks { SectionRole::Blocks } else { SectionRole::BlockedBy };
        let place = if entity.kind.is_task() { "" } else { " in a work item or a bug" };
        return Some(format!(
            "list each as {{% ref \"…\" /%}} under `## {}`{place}",
            section.name()
        ));
    }
    let name = letters(name);
    if ["acceptancecriteria", "acceptance", "criteria"].contains(&name.as_str()) {
        return Some("list each as `- [ ] …` under `## Acceptance Criteria`".to_owned());
    }
    let is_meant = |known: &&str| {
        let is_slip = known.len() > 3 && strsim::osa_distance(&name, &letters(known)) == 1;
        // Next to the real one, a similar name is likely to be the project's own.
        let is_stand_in = is_slip || OTHER_NAMES.contains(&(name.as_str(), known));
        name == letters(known) || is_stand_in && entity.get(known).is_none()
    };
    let meant = entity.schema.settable_fields().find(is_meant)?;
    Some(format!("did you mean `{meant}`?"))
}

fn letters(name: &str) -> String {
    String::from_iter(words(name)).to_lowercase()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::found;
    use crate::testing::{item, plan_file};

    fn in_tag(attributes: &str) -> String {
        found(RULE, &[item("WORK-001", attributes, "")]).join("\n")
    }

    #[test]
    fn a_misspelled_name_is_given_the_right_one() {
        assert_eq!(
            in_tag("Status=\"done\""),
            "1:23 WORK-001 has `Status=\"done\"`, which has no effect (did you mean `status`?)"
        );
        for (name, meant) in [
            ("stauts", "status"),
            ("state", "status"),
            ("tag", "tags"),
            ("severity", "priority"),
            ("no_milestone_ok", "no-milestone-ok"),
            ("PR", "pr"),
        ] {
            assert!(
                in_tag(&format!("{name}=\"a\"")).ends_with(&format!("mean `{meant}`?)")),
                "{name}"
            );
        }
    }

    #[test]
    fn a_dependency_is_no_attribute() {
        for name in ["blocked-by", "blockedBy", "depends_on", "deps", "requires", "after"] {
            assert!(
                in_tag(&format!("{name}=\"WORK-002\"")).ends_with("`## Blocked by`)"),
                "{name}"
            );
        }
        assert!(in_tag("blocks=[\"WORK-002\"]").ends_with("`## Blocks`)"));
        assert_eq!(
            found(RULE, &[plan_file("p", "depends_on: [q]\nstate: completed", "")]).len(),
            2
        );
    }

    #[test]
    fn a_projects_own_attributes_are_left_alone() {
        assert_eq!(
            in_tag("status=\"ready\" state=\"Ohio\" area=\"web\" created=\"a\" deps=[]"),
            ""
        );
        assert!(
            found(RULE, &[plan_file("p", "title: A\ndate: 2026-01-01\nStatus: todo", "")])
                .is_empty()
        );
    }
}
