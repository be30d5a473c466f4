//! A JSON Schema in the narrow form that both agent programs accept.

use schemars::generate::SchemaSettings;
use schemars::transform::RecursiveTransform;
use schemars::{JsonSchema, Schema};
use serde_json::Value;

/// Claude Code refuses a `$schema` of draft 2020-12. Codex asks for strict output, where every
/// property is required, none has a default, and there is no `oneOf`.
pub(super) fn strict<T: JsonSchema>() -> Value {
    let settings = SchemaSettings::draft07().with(|settings| {
        settings.inline_subschemas = true;
        settings.meta_schema = None;
    });
    let settings = settings.with_transform(RecursiveTransform(tighten));
    settings.into_generator().into_root_schema_for::<T>().to_value()
}

fn tighten(schema: &mut Schema) {
    schema.remove("default");
    // Neither knows a format such as `uint`.
    schema.remove("format");
    // That is how an enum with documented variants comes out.
    if let Some(Value::Array(variants)) = schema.remove("oneOf") {
        schema.insert("type".into(), "string".into());
        schema.insert(
            "enum".into(),
            variants.iter().map(|variant| variant["const"].clone()).collect(),
        );
    }
    if let Some(Value::Object(properties)) = schema.get("properties") {
        let names = properties.keys().cloned().collect();
        schema.insert("required".into(), names);
        schema.insert("additionalProperties".into(), false.into());
    }
}

#[cfg(test)]
mod tests {
    use plan_core::research::Report;
    use serde_json::json;

    #[test]
    fn schemas_are_inline_and_require_every_property() {
        let schema = super::strict::<Report>();
        let plan = super::strict::<crate::planner::Plan>();
        assert!(
            plan.to_string().contains(r#""enum":["new","modified","deleted","generated"]"#),
            "{plan}"
        );
        let review = super::strict::<plan_core::review::Report>();
        let lead = super::strict::<plan_core::team::Synthesis>();
        for keyword in ["$schema", "$ref", "default", "format", "oneOf", "allOf"] {
            assert!(
                !format!("{schema}{plan}{review}{lead}").contains(&format!("\"{keyword}\"")),
                "{keyword}"
            );
        }
        assert_eq!(schema["required"].as_array().unwrap().len(), 5);
        let finding = &schema["properties"]["findings"]["items"];
        assert_eq!(finding["required"], json!(["claim", "confidence", "sources"]));
        assert_eq!(finding["additionalProperties"], false);
    }
}
