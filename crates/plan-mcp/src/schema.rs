//! An operation's schema in the plain form that every client accepts: inline, with no union.

use serde_json::{Map, Value, json};

/// Starts the sentence that names the known values of a field that takes others too.
const BUILT_IN: &str = "Built in: ";

/// The fields of an operation's input.
pub(crate) struct Fields {
    pub properties: Map<String, Value>,
    pub required: Vec<Value>,
}

impl Fields {
    pub(crate) fn of(operation: &str) -> Self {
        let signature = plan_store::signatures().find(|signature| signature.name() == operation);
        let root = signature.map(|signature| signature.input_schema()).unwrap_or_default();
        let plain = plain(&root, &root);
        Self {
            properties: plain["properties"].as_object().cloned().unwrap_or_default(),
            required: plain["required"].as_array().cloned().unwrap_or_default(),
        }
    }
}

/// Shortens fields whose own description says all about the objects in them.
pub(crate) fn without_inner_descriptions(properties: &mut Map<String, Value>) {
    for items in properties.values_mut().filter_map(|field| field.get_mut("items")) {
        let inner = items.get_mut("properties").and_then(Value::as_object_mut);
        inner.into_iter().flat_map(Map::values_mut).for_each(remove_description);
        remove_description(items);
    }
}

/// Shortens the fields that the tool of another operation describes already.
pub(crate) fn without_descriptions_from(operation: &str, properties: &mut Map<String, Value>) {
    for name in Fields::of(operation).properties.keys() {
        if let Some(field) = properties.get_mut(name) {
            remove_description(field);
        }
    }
}

pub(crate) fn remove_description(schema: &mut Value) {
    if let Some(schema) = schema.as_object_mut() {
        schema.remove("description");
    }
}

/// No input type contains itself, so following references ends.
fn plain(schema: &Value, root: &Value) -> Value {
    let branches = schema["oneOf"].as_array().or(schema["anyOf"].as_array());
    let mut result = match (schema["$ref"].as_str(), branches) {
        (Some(pointer), _) => plain(root.pointer(&pointer[1..]).unwrap_or(&Value::Null), root),
        (None, Some(branches)) => {
            choose(branches.iter().map(|branch| plain(branch, root)).collect())
        }
        (None, None) => json!({ "type": first_type(schema) }),
    };
    if let Some(description) = schema["description"].as_str() {
        let mut text = description.replace('\n', " ");
        // The values that an open field names are kept, whatever else is said about the field.
        if let Some(values) = result["description"].as_str().filter(|own| own.starts_with(BUILT_IN))
        {
            text = format!("{text} {values}");
        }
        result["description"] = json!(text);
    }
    if let Some(values) = schema
        .get("const")
        .map(std::slice::from_ref)
        .or(schema["enum"].as_array().map(Vec::as_slice))
    {
        result["enum"] = values.iter().filter(|value| !value.is_null()).cloned().collect();
    }
    if let Some(properties) = schema["properties"].as_object() {
        result["properties"] =
            properties.iter().map(|(name, field)| (name.clone(), plain(field, root))).collect();
    }
    for key in ["items", "additionalProperties"].into_iter().filter(|key| schema[key].is_object()) {
        result[key] = plain(&schema[key], root);
    }
    if let Some(required) = schema.get("required") {
        result["required"] = required.clone();
    }
    result
}

fn first_type(schema: &Value) -> &str {
    let listed =
        schema["type"].as_array().and_then(|types| types.iter().find(|name| *name != "null"));
    listed.unwrap_or(&schema["type"]).as_str().unwrap_or("object")
}

/// Constants become one enum. Of other alternatives the richest is advertised; the rest still work.
fn choose(mut branches: Vec<Value>) -> Value {
    branches.retain(|branch| branch["type"] != "null");
    if branches.iter().all(|branch| branch["enum"].is_array()) {
        let values: Vec<_> =
            branches.iter().filter_map(|branch| branch["enum"].as_array()).flatten().collect();
        return json!({ "type": "string", "enum": values });
    }
    // A strict client would refuse a project's own type if the built-in ones were an enum.
    if let [known, any] = &branches[..]
        && let Some(values) = known["enum"].as_array()
        && any["type"] == "string"
    {
        let values: Vec<_> = values.iter().filter_map(Value::as_str).collect();
        let description = format!("{BUILT_IN}{}.", values.join(", "));
        return json!({ "type": "string", "description": description });
    }
    let richest = ["array", "object"]
        .iter()
        .find_map(|kind| branches.iter().find(|branch| branch["type"] == *kind));
    richest.or(branches.first()).cloned().unwrap_or_default()
}
