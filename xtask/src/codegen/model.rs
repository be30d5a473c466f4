//! The table of operations, with the types of all their schemas in one namespace.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Map, Value};

/// Names that the JavaScript packages export themselves.
const RESERVED: &[&str] = &[
    "BytesOptions",
    "ChangedFiles",
    "DirOptions",
    "Error",
    "ErrorJson",
    "FileContent",
    "FilesOptions",
    "OpenOptions",
    "PlanError",
    "Workspace",
];

/// Every operation, and the named types that they share.
#[derive(Default)]
pub(super) struct Api {
    pub(super) operations: Vec<Operation>,
    /// What each `$ref` in here points to, by name.
    pub(super) types: BTreeMap<String, Value>,
    /// For each name, the original definitions of that type and of all that it refers to.
    shapes: BTreeMap<String, Shape>,
}

type Shape = BTreeMap<String, Value>;

pub(super) struct Operation {
    pub(super) name: &'static str,
    pub(super) summary: &'static str,
    pub(super) writes: bool,
    pub(super) needs_disk: bool,
    pub(super) input: Value,
    pub(super) output: Value,
}

impl Operation {
    /// `bulk_update` gives `bulkUpdate`.
    pub(super) fn method(&self) -> String {
        let name = self.type_name("");
        name[..1].to_lowercase() + &name[1..]
    }

    /// `bulk_update` and `Input` give `BulkUpdateInput`.
    pub(super) fn type_name(&self, side: &str) -> String {
        pascal_case(self.name) + side
    }
}

impl Api {
    pub(super) fn from_table() -> Api {
        let mut api = Api::default();
        api.adopt("Error", error_schema());
        for signature in plan_store::signatures() {
            let name = signature.name();
            let operation = Operation {
                name,
                summary: signature.summary(),
                writes: signature.writes(),
                needs_disk: !plan_core::signatures().any(|op| op.name() == name),
                input: api.adopt(&pascal_case(name), signature.input_schema()),
                output: api.adopt(&pascal_case(name), signature.output_schema()),
            };
            api.operations.push(operation);
        }
        let event = api.adopt("Event", event_schema());
        api.types.insert("PlanEvent".into(), event);
        api
    }

    /// Moves a schema's `$defs` into `types`, and returns the rest of it.
    ///
    /// Rust modules may each have their own `Item`. The first keeps the name, and a different one
    /// gets `prefix` before it.
    fn adopt(&mut self, prefix: &str, mut schema: Value) -> Value {
        let defs = match schema.as_object_mut().and_then(|schema| schema.remove("$defs")) {
            Some(Value::Object(defs)) => defs,
            _ => Map::new(),
        };
        let mut names = BTreeMap::new();
        for name in defs.keys() {
            let shape = shape(name, &defs);
            if name.ends_with("Output") {
                // One operation's output within another's, which has a type under this name already.
                names.insert(name.clone(), name.clone());
                continue;
            }
            let is_free = |name: &String| {
                !name.ends_with("Input")
                    && !RESERVED.contains(&name.as_str())
                    && self.shapes.get(name).is_none_or(|taken| *taken == shape)
            };
            let numbered = (2..).map(|n| format!("{prefix}{name}{n}"));
            let mut candidates =
                [name.clone(), format!("{prefix}{name}")].into_iter().chain(numbered);
            let chosen = candidates.find(is_free).expect("the candidates never end");
            self.shapes.insert(chosen.clone(), shape);
            names.insert(name.clone(), chosen);
        }
        for (name, mut def) in defs.into_iter().filter(|(name, _)| !name.ends_with("Output")) {
            rename(&mut def, &names);
            self.types.insert(names[&name].clone(), def);
        }
        rename(&mut schema, &names);
        schema
    }
}

pub(super) fn error_schema() -> Value {
    schemars::schema_for!(plan_core::Error).into()
}

/// What a watcher gives.
pub(super) fn event_schema() -> Value {
    let generator = schemars::generate::SchemaSettings::default().for_serialize().into_generator();
    generator.into_root_schema_for::<plan_core::ops::PlanEvent>().into()
}

/// The name of the type that a schema refers to, if it is a reference.
pub(super) fn referent(schema: &Value) -> Option<&str> {
    schema.get("$ref")?.as_str()?.strip_prefix("#/$defs/")
}

/// A schema's doc comment, without the brackets of rustdoc's links.
pub(super) fn description(schema: &Value) -> String {
    schema["description"].as_str().unwrap_or_default().replace("[`", "`").replace("`]", "`")
}

/// One field of an object.
pub(super) struct Field<'a> {
    pub(super) name: &'a str,
    pub(super) schema: &'a Value,
    pub(super) required: bool,
}

/// An object's fields, the required ones first.
pub(super) fn fields(schema: &Value) -> Vec<Field<'_>> {
    let required = list(&schema["required"]);
    let position = |name: &str| required.iter().position(|key| key == name);
    let mut fields: Vec<_> = (schema["properties"].as_object().into_iter().flatten())
        .map(|(name, schema)| Field { name, schema, required: position(name).is_some() })
        .collect();
    fields.sort_by_key(|field| (position(field.name).unwrap_or(usize::MAX), field.name));
    fields
}

/// The items of an array. Anything else has none.
pub(super) fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

fn shape(name: &str, defs: &Map<String, Value>) -> Shape {
    let mut reached = BTreeSet::from([name]);
    let mut pending = vec![&defs[name]];
    while let Some(value) = pending.pop() {
        pending.extend(referent(value).filter(|name| reached.insert(name)).map(|name| &defs[name]));
        pending.extend(list(value));
        pending.extend(value.as_object().into_iter().flat_map(Map::values));
    }
    reached.into_iter().map(|name| (name.to_owned(), defs[name].clone())).collect()
}

fn rename(value: &mut Value, names: &BTreeMap<String, String>) {
    if let Some(name) = referent(value) {
        value["$ref"] = format!("#/$defs/{}", names[name]).into();
    }
    match value {
        Value::Array(items) => items.iter_mut().for_each(|item| rename(item, names)),
        Value::Object(map) => map.values_mut().for_each(|item| rename(item, names)),
        _ => {}
    }
}

fn pascal_case(name: &str) -> String {
    name.split('_').map(|word| word[..1].to_uppercase() + &word[1..]).collect()
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn types_share_a_name_only_when_all_they_refer_to_is_the_same() {
        let schema = |cell: &str| {
            let defs = json!({"Row": {"items": {"$ref": "#/$defs/Cell"}}, "Cell": {"type": cell}});
            json!({"$ref": "#/$defs/Row", "$defs": defs})
        };
        let mut api = Api::default();
        assert_eq!(referent(&api.adopt("List", schema("string"))), Some("Row"));
        assert_eq!(referent(&api.adopt("Show", schema("string"))), Some("Row"));
        assert_eq!(referent(&api.adopt("Next", schema("number"))), Some("NextRow"));
        assert_eq!(referent(&api.types["NextRow"]["items"]), Some("NextCell"));
        assert_eq!(api.types.len(), 4);
    }
}
