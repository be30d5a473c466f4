//! A date that is none.

use super::{Finding, Rule, Severity, each_of_ours};
use crate::model::Entity;
use crate::schema::{FieldKind, FieldOrigin};
use crate::text::date::starts_with_date;
use crate::text::words::excerpt;

pub(super) const RULE: Rule = Rule::new(
    "invalid-date",
    Severity::Warning,
    "A `date`, `target` or `created`, or a Resolution's `Completed:`, is not a day of the calendar.",
    |plan| each_of_ours(plan, check),
);

const HINT: &str = "write it as YYYY-MM-DD";

fn check(entity: &Entity) -> Vec<Finding> {
    let completed = entity.resolution_field("Completed:").and_then(|span| {
        let value = entity.text(span.clone());
        let says = || format!("was completed on \"{}\", which is not a date", excerpt(value));
        (!starts_with_date(value)).then(|| Finding::new(entity, span, &says(), HINT))
    });
    let dates = entity.schema.fields.iter().filter(|field| field.kind == FieldKind::Date);
    let mut findings = Vec::new();
    for field in dates {
        findings.extend(invalid_date(entity, &field.name));
    }
    findings.extend(completed);
    findings
}

/// The finding for the attribute `name`, if that should hold a date and does not.
pub(crate) fn invalid_date(entity: &Entity, name: &str) -> Option<Finding> {
    // A field that the project has declared is held to its kind by another rule.
    let field = entity.schema.field(name).filter(|field| field.origin != FieldOrigin::Declared)?;
    if field.kind != FieldKind::Date {
        return None;
    }
    let (value, _) = field.objection(entity.get(name)?)?;
    // A Markdoc variable, such as `$file.created`, gets its value where the file is rendered.
    let attribute = entity.attribute(name)?;
    if value.starts_with('$') && attribute.value_span.end == attribute.span.end {
        return None;
    }
    let says = format!("has the {name} \"{}\", which is not a date", excerpt(value));
    Some(Finding::at(entity, name, &says, HINT))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::found;
    use crate::testing::{item, plan_file};

    #[test]
    fn each_place_for_a_date_is_checked() {
        let files = [
            plan_file("p", "created: 02/03/2026", ""),
            item("ADR-001", "date=\"2026-02-29\"", ""),
            item("WORK-001", "", "## Resolution\nCompleted: yesterday"),
            item("v1", "target=\"soon\"", ""),
        ];
        assert_eq!(
            found(RULE, &files),
            [
                "2:1 p has the created \"02/03/2026\", which is not a date (write it as YYYY-MM-DD)",
                "1:26 ADR-001 has the date \"2026-02-29\", which is not a date (write it as YYYY-MM-DD)",
                "6:12 WORK-001 was completed on \"yesterday\", which is not a date (write it as YYYY-MM-DD)",
                "1:24 v1 has the target \"soon\", which is not a date (write it as YYYY-MM-DD)",
            ]
        );
    }

    #[test]
    fn days_and_moments_pass() {
        let files = [
            plan_file("p", "created: 2026-03-02T09:30:00Z", ""),
            item("ADR-001", "date=\"2028-02-29\"", ""),
            item("WORK-001", "target=\"wasm\"", "## Resolution\nCompleted: 2026-03-02, by Ada"),
            item("WORK-002", "created=$file.created", "## Resolution\n- Completed: the parser"),
            item("v1", "target=\"\"", ""),
        ];
        assert_eq!(found(RULE, &files), [""; 0]);
    }
}
