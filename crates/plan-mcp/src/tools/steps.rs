//! The steps of a batch. Each has the fields of its own operation, which no plain schema can say.

use std::collections::HashMap;

use serde_json::{Map, Value, json};

use crate::arguments::{Arguments, tidy};
use crate::schema::Fields;

const OPERATIONS: [&str; 5] = ["create", "update", "edit", "supersede", "delete"];

pub(super) fn reshape(properties: &mut Map<String, Value>) {
    let description = format!("Has `op` ({}) and that operation's fields.", OPERATIONS.join(", "));
    let step = json!({ "type": "object", "description": description });
    properties.insert("steps".into(), json!({ "type": "array", "items": step }));
}

/// Forgives in each step what its operation's own tool forgives.
pub(super) fn tidy_each(arguments: &mut Arguments) {
    let fields = HashMap::from(OPERATIONS.map(|operation| (operation, Fields::of(operation))));
    let steps = arguments.get_mut("steps").and_then(Value::as_array_mut);
    for step in steps.into_iter().flatten().filter_map(Value::as_object_mut) {
        if let Some(own) = step.get("op").and_then(|op| fields.get(op.as_str()?)) {
            *step = tidy(std::mem::take(step), &own.properties);
        }
    }
}
