//! Shortens the fields of the tools that record a team's reports.

use serde_json::{Map, Value, json};

/// Each member's prompt explains the form of its answer, so the schema only names the fields.
pub(super) fn reshape(properties: &mut Map<String, Value>) {
    if let Some(entry) = properties.get_mut("reports").and_then(|reports| reports.get_mut("items"))
    {
        strip(entry);
    }
    let description = "Its answer as `report`. A dry run without this gives `leadPrompt`.";
    properties.insert("lead".into(), json!({ "type": "object", "description": description }));
}

/// Removes every description from a schema.
fn strip(schema: &mut Value) {
    let Some(schema) = schema.as_object_mut() else { return };
    schema.remove("description");
    if let Some(items) = schema.get_mut("items") {
        strip(items);
    }
    let fields = schema.get_mut("properties").and_then(Value::as_object_mut);
    fields.into_iter().flat_map(Map::values_mut).for_each(strip);
}
