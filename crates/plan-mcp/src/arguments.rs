//! Arguments as models and clients really send them.

use serde_json::{Map, Value};

pub(crate) type Arguments = Map<String, Value>;

/// The attributes that hold several entries in one string, and so invite an array.
const LISTS: &[&str] = &["tags", "source", "covers", "supersedes", "pr"];

/// Drops placeholders and undoes needless quoting. What is still wrong is for the operation to refuse.
pub(crate) fn tidy(arguments: Arguments, properties: &Map<String, Value>) -> Arguments {
    tidy_keeping(arguments, properties, &[])
}

/// An empty text or list in a `required` field was chosen, as for what a passage is replaced by, or
/// for the findings of a reviewer who has none.
fn tidy_keeping(
    arguments: Arguments,
    properties: &Map<String, Value>,
    required: &[Value],
) -> Arguments {
    let field = |(name, value): (String, Value)| {
        let schema = properties.get(&name).unwrap_or(&Value::Null);
        let value = coerce(joined(&name, value), schema);
        let is_chosen = !value.is_null() && required.iter().any(|other| *other == name);
        (is_chosen || !is_placeholder(&value)).then_some((name, value))
    };
    arguments.into_iter().filter_map(field).collect()
}

fn joined(name: &str, value: Value) -> Value {
    let entries = value.as_array().filter(|_| LISTS.contains(&name));
    let texts: Option<Vec<_>> = entries.and_then(|all| all.iter().map(Value::as_str).collect());
    texts.map(|texts| texts.join(",").into()).unwrap_or(value)
}

fn is_placeholder(value: &Value) -> bool {
    value.is_null() || value == "" || value.as_array().is_some_and(Vec::is_empty)
}

fn coerce(value: Value, schema: &Value) -> Value {
    let wanted = schema["type"].as_str().unwrap_or_default();
    let unquoted = value.as_str().and_then(|text| serde_json::from_str(text).ok()).filter(
        |inner| match inner {
            Value::Array(_) => wanted == "array",
            Value::Object(_) => wanted == "object",
            Value::Number(_) => wanted == "integer" || wanted == "number",
            Value::Bool(_) => wanted == "boolean",
            _ => false,
        },
    );
    match (unquoted.unwrap_or(value), wanted) {
        (Value::Array(items), "array") => items
            .into_iter()
            .map(|item| coerce(item, &schema["items"]))
            .filter(|item| !is_placeholder(item))
            .collect(),
        (one, "array") => coerce(Value::Array(vec![one]), schema),
        (Value::Object(fields), "object") => match schema["properties"].as_object() {
            Some(properties) => {
                let required = schema["required"].as_array().map_or(&[][..], Vec::as_slice);
                Value::Object(tidy_keeping(fields, properties, required))
            }
            // In a free map such as `attrs`, an empty value was chosen and means "remove".
            None => fields
                .into_iter()
                .map(|(name, value)| (name, coerce(value, &schema["additionalProperties"])))
                .collect(),
        },
        (scalar @ (Value::Number(_) | Value::Bool(_)), "string") => {
            Value::String(scalar.to_string())
        }
        (other, _) => other,
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::schema::Fields;

    fn tidied(operation: &str, arguments: Value) -> Value {
        Value::Object(tidy(
            arguments.as_object().unwrap().clone(),
            &Fields::of(operation).properties,
        ))
    }

    #[test]
    fn placeholders_go_and_quoted_values_are_read() {
        let sent = json!({
            "id": "A", "status": "", "note": null, "uncheck": [""], "unset": "[]", "check": "[\"a\", \"b\"]",
            "blockedBy": "[x] not JSON", "dryRun": "true", "attrs": "{\"tags\": \"\", \"version\": 2}", "typo": 1,
        });
        let meant = json!({
            "id": "A", "check": ["a", "b"], "blockedBy": ["[x] not JSON"], "dryRun": true,
            "attrs": { "tags": "", "version": "2" }, "typo": 1,
        });
        assert_eq!(tidied("update", sent), meant);
        assert_eq!(
            tidied("next", json!({ "count": "3", "tag": "3" })),
            json!({ "count": 3, "tag": "3" })
        );
        assert_eq!(tidied("create", json!({ "items": [{ "id": "" }] })), json!({ "items": [{}] }));
    }

    #[test]
    fn a_passage_can_be_replaced_by_nothing() {
        let sent = json!({ "id": "A", "title": "", "replace": { "old": "very ", "new": "" } });
        let meant = json!({ "id": "A", "replace": [{ "old": "very ", "new": "" }] });
        assert_eq!(tidied("edit", sent), meant);
    }

    #[test]
    fn a_reviewer_can_have_found_nothing() {
        let report = json!({ "summary": "Sound.", "findings": [] });
        let sent = json!({ "id": "A", "reports": [{ "role": "risk-reviewer", "report": report }] });
        assert_eq!(tidied("review_record", sent.clone()), sent);
    }

    #[test]
    fn an_array_stands_for_an_attribute_that_is_a_list() {
        let sent = json!({ "tags": ["a", "b"], "source": [], "pr": [1], "assignee": ["a"] });
        assert_eq!(tidied("update", sent), json!({ "tags": "a,b", "pr": [1], "assignee": ["a"] }));
        assert_eq!(
            tidied("create", json!({ "items": [{ "source": ["@a", "SPEC-001"] }] })),
            json!({ "items": [{ "source": "@a,SPEC-001" }] })
        );
    }
}
