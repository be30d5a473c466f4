use super::{Finding, Rule, Severity, each_of_ours};
use crate::model::{Attribute, Entity};

pub(super) const RULE: Rule = Rule {
    fix: Some(|editor| {
        let wrong: Vec<_> = misspelled(editor.entity()).cloned().collect();
        wrong.iter().try_for_each(|attribute| editor.set(&attribute.name, Some(&attribute.value)))
    }),
    ..Rule::new(
        "value-spelling",
        Severity::Info,
        "A value such as `Ready` is read as meant here, but other tools need it in lower case.",
        |plan| each_of_ours(plan, check),
    )
};

fn misspelled(entity: &Entity) -> impl Iterator<Item = &Attribute> {
    entity.attributes.iter().filter(|attribute| {
        entity.schema.choice(&attribute.name, &attribute.value).is_some()
            && is_respelled(entity.text(attribute.value_span.clone()), &attribute.value)
    })
}

/// A value that is written as an alias or a block of YAML has no spelling of its own.
fn is_respelled(written: &str, value: &str) -> bool {
    written != value && !written.starts_with(['*', '|', '>'])
}

fn check(entity: &Entity) -> impl Iterator<Item = Finding> {
    misspelled(entity).map(|Attribute { name, value, value_span, .. }| {
        let says = format!("spells its {name} \"{}\"", entity.text(value_span.clone()));
        Finding::new(entity, value_span.clone(), &says, format!("write \"{value}\""))
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::found;
    use crate::testing::item;

    #[test]
    fn only_listed_values_have_a_spelling() {
        let files = [item("WORK-001", "status='Ready' priority='high' assignee='Ready'", "")];
        assert_eq!(
            found(RULE, &files),
            ["1:31 WORK-001 spells its status \"Ready\" (write \"ready\")"]
        );
    }
}
