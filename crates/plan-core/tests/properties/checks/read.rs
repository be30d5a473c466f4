//! No file makes any operation panic, and every place that is reported is in its file.

use std::sync::LazyLock;

use plan_core::{Workspace, signatures};
use serde_json::{Value, json};

use super::{call, entity_at, path_for, plan_with};

pub(super) fn check(file: &[u8]) {
    let path = path_for(file);
    let mut plan = plan_with(path, file);
    places_are_real(&mut plan);
    if let Some(entity) = entity_at(&mut plan, path) {
        every_operation(&plan, &entity["id"]);
    }
}

pub(super) fn places_are_real(plan: &mut Workspace) {
    for issue in call(plan, "validate", &json!({})).unwrap()["issues"].as_array().unwrap() {
        let Some(file) = plan.document(issue["path"].as_str().unwrap()) else { continue };
        let number = |key| usize::try_from(issue[key].as_u64().unwrap()).unwrap();
        let text = file.text().replace("\r\n", "\n");
        let line = text.split(['\n', '\r']).nth(number("line") - 1);
        let width = line.unwrap_or_else(|| panic!("no such line: {issue}")).chars().count();
        assert!(number("column") <= number("endColumn"), "{issue}");
        assert!(number("endColumn") <= width + 1, "{issue}");
    }
}

pub(super) fn every_operation(plan: &Workspace, id: &Value) {
    for (operation, input) in &*CALLS {
        let mut input = input.clone();
        if let Some(field) = input.get_mut("id") {
            field.clone_from(id);
        }
        let _ = call(&mut plan.clone(), operation, &input);
    }
}

/// A call of each operation with all its switches on. It comes from the table, so none is forgotten.
static CALLS: LazyLock<Vec<(&str, Value)>> = LazyLock::new(|| {
    let includes = ["source", "deps", "decisions", "research", "milestone"];
    let call = |operation: &'static plan_core::Signature| {
        let (name, schema) = (operation.name(), operation.input_schema());
        let mut input = match name {
            "context" => json!({ "maxBytes": 400, "depth": 3, "include": includes }),
            "search" => json!({ "text": "a" }),
            "research_decide" => json!({ "objective": "A" }),
            "next_id" => json!({ "type": "work" }),
            "update" => json!({ "check": "a", "note": "A note." }),
            "bulk_update" => json!({ "ids": "WORK-001", "tags": "a" }),
            "create" => return (name, json!({ "type": "work", "title": "A" })),
            _ => json!({}),
        };
        for (field, property) in schema["properties"].as_object().into_iter().flatten() {
            if field == "id" {
                input[field] = Value::Null;
            } else if property["type"] == "boolean" && field != "dryRun" {
                input[field] = true.into();
            }
        }
        (name, input)
    };
    // Pages are slow to make, and have a check of their own.
    signatures().map(call).filter(|(name, _)| *name != "render").collect()
});
