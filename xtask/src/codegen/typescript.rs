//! TypeScript for the operations: their types, and a method for each.

use anyhow::{Context, Result, bail};
use serde_json::Value;

use super::NOTICE;
use super::model::{Api, Field, description, fields, list, referent};

/// The input and output of every operation, and the types that they share.
pub(super) fn types(api: &Api) -> Result<String> {
    let roots = (api.operations.iter())
        .flat_map(|op| [(op.type_name("Input"), &op.input), (op.type_name("Output"), &op.output)]);
    let shared = api.types.iter().map(|(name, schema)| (name.clone(), schema));
    let mut text = format!("// {NOTICE}\n");
    for (name, schema) in roots.chain(shared) {
        let body = type_of(schema, Some("")).with_context(|| format!("in the type {name}"))?;
        text += &format!("\n{}export type {name} = {body};\n", comment(&description(schema), ""));
    }
    Ok(text)
}

/// A class with a method for each operation that needs the disk, or for each that does not.
pub(super) fn methods(api: &Api, needs_disk: bool) -> String {
    let (import, about, class) = if needs_disk {
        let import = r#"{ Operations } from "./operations.js""#;
        (import, "that need a folder", "DiskOperations<Edit> extends Operations<Edit>")
    } else {
        let about = "that work anywhere. `Edit` is what an edit adds to its output";
        (r#"{ Handle } from "./handle.js""#, about, "Operations<Edit> extends Handle")
    };
    let operations = api.operations.iter().filter(|op| op.needs_disk == needs_disk);
    let methods = operations.map(|op| {
        let optional = if list(&op.input["required"]).is_empty() { "?" } else { "" };
        let edit = if op.writes && !needs_disk { " & Edit" } else { "" };
        format!(
            "{}  {}(input{optional}: T.{}): Promise<T.{}{edit}> {{\n    return this.call(\"{}\", input);\n  }}\n",
            comment(op.summary, "  "),
            op.method(),
            op.type_name("Input"),
            op.type_name("Output"),
            op.name,
        )
    });
    let methods = methods.collect::<Vec<_>>().join("\n");
    let types = if methods.is_empty() { "" } else { "import type * as T from \"./types.js\";\n" };
    format!(
        "// {NOTICE}\n\nimport {import};\n{types}\n/** The operations {about}. */\nexport class {class} {{\n{methods}}}\n"
    )
}

/// The TypeScript type that a schema describes. With an `indent`, objects get a line and a comment
/// for each field; without, the type is one line.
pub(super) fn type_of(schema: &Value, indent: Option<&str>) -> Result<String> {
    Ok(members(schema, indent)?.join(" | "))
}

/// The type of a field. An optional one drops `null`, which no output has there and no input needs.
pub(super) fn field_type(field: &Field, indent: Option<&str>) -> Result<String> {
    let mut union = members(field.schema, indent)?;
    if !field.required && union.len() > 1 {
        union.retain(|member| member != "null");
    }
    Ok(union.join(" | "))
}

/// The members of the union that a schema describes. Most have one.
fn members(schema: &Value, indent: Option<&str>) -> Result<Vec<String>> {
    if *schema == false {
        return Ok(vec!["never".into()]);
    }
    // Keywords side by side must all hold, as when an object has a flattened enum.
    let mut unions = Vec::new();
    if let Some(reference) = schema.get("$ref") {
        let name = referent(schema).with_context(|| format!("{reference} is not in `$defs`"))?;
        unions.push(vec![name.to_owned()]);
    }
    if let Some(value) = schema.get("const") {
        unions.push(vec![value.to_string()]);
    } else if let Some(values) = schema.get("enum") {
        unions.push(list(values).iter().map(Value::to_string).collect());
    } else if let Some(kind) = schema.get("type") {
        let kinds = if kind.is_array() { list(kind) } else { std::slice::from_ref(kind) };
        unions.push(kinds.iter().map(|kind| plain(kind, schema, indent)).collect::<Result<_>>()?);
    }
    for choices in ["oneOf", "anyOf"].into_iter().filter_map(|key| schema.get(key)) {
        let choices = list(choices).iter().map(|choice| members(choice, indent));
        let mut union = choices.collect::<Result<Vec<_>>>()?.concat();
        // A bare `string` would swallow the built-in type names, and editors would no longer offer them.
        if let [known, any] = &mut union[..]
            && indent.is_some()
            && known.ends_with("Type")
            && any == "string"
        {
            *any = "(string & {})".into();
        }
        unions.push(union);
    }
    for part in list(&schema["allOf"]) {
        unions.push(members(part, indent)?);
    }
    Ok(match unions.len() {
        0 => vec!["unknown".into()],
        1 => unions.remove(0),
        _ => vec![format!("({})", unions.iter().map(|u| group(u)).collect::<Vec<_>>().join(" & "))],
    })
}

fn plain(kind: &Value, schema: &Value, indent: Option<&str>) -> Result<String> {
    Ok(match kind.as_str() {
        Some("integer") => "number".into(),
        Some(kind @ ("string" | "number" | "boolean" | "null")) => kind.into(),
        Some("array") if schema.get("prefixItems").is_some() => {
            let items = list(&schema["prefixItems"]).iter().map(|item| type_of(item, indent));
            format!("[{}]", items.collect::<Result<Vec<_>>>()?.join(", "))
        }
        Some("array") => format!("{}[]", group(&members(&schema["items"], indent)?)),
        Some("object") => object(schema, indent)?,
        _ => bail!("{kind} is not a JSON Schema type"),
    })
}

fn object(schema: &Value, indent: Option<&str>) -> Result<String> {
    let inner = indent.map(|indent| format!("{indent}  "));
    let inner = inner.as_deref();
    let mut rows = Vec::new();
    for field in fields(schema) {
        let is_word = field.name.chars().all(|c| c.is_ascii_alphabetic() || c == '_');
        let name = if is_word { field.name.to_owned() } else { format!("{:?}", field.name) };
        let mark = if field.required { "" } else { "?" };
        rows.push((
            description(field.schema),
            format!("{name}{mark}: {}", field_type(&field, inner)?),
        ));
    }
    let rest = schema.get("additionalProperties").or(schema.get("unevaluatedProperties"));
    if rows.is_empty() {
        let value = type_of(rest.unwrap_or(&Value::Bool(true)), indent)?;
        return Ok(format!("{{ [key: string]: {value} }}"));
    }
    if rest.is_some_and(|rest| *rest != false) {
        // An index signature must cover the named fields too.
        rows.push((String::new(), "[key: string]: unknown".into()));
    }
    Ok(match indent.zip(inner) {
        Some((indent, inner)) => {
            let lines =
                rows.iter().map(|(doc, row)| format!("{}{inner}{row};\n", comment(doc, inner)));
            format!("{{\n{}{indent}}}", lines.collect::<String>())
        }
        None => {
            format!("{{ {} }}", rows.into_iter().map(|row| row.1).collect::<Vec<_>>().join("; "))
        }
    })
}

fn group(union: &[String]) -> String {
    match union {
        [only] => only.clone(),
        _ => format!("({})", union.join(" | ")),
    }
}

fn comment(text: &str, indent: &str) -> String {
    let text = text.replace("*/", "*\\/");
    match text.lines().count() {
        0 => String::new(),
        1 => format!("{indent}/** {text} */\n"),
        _ => {
            let lines = text.lines().map(|line| format!("{indent} * {line}").trim_end().to_owned());
            format!("{indent}/**\n{}\n{indent} */\n", lines.collect::<Vec<_>>().join("\n"))
        }
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn each_form_of_schema_has_its_type() {
        let flattened = json!({
            "type": "object",
            "properties": {"id": {"type": "string"}, "released-in": true},
            "required": ["id"],
            "oneOf": [{"$ref": "#/$defs/A"}, {"$ref": "#/$defs/B"}],
        });
        for (schema, expected) in [
            (json!({"type": ["integer", "null"]}), "number | null"),
            (json!({"type": "array", "items": {"enum": ["a", "b"]}}), r#"("a" | "b")[]"#),
            (json!({"type": "array", "prefixItems": [{"const": 1}, true]}), "[1, unknown]"),
            (json!({"type": "object", "additionalProperties": false}), "{ [key: string]: never }"),
            (flattened, r#"({ id: string; "released-in"?: unknown } & (A | B))"#),
        ] {
            assert_eq!(type_of(&schema, None).unwrap(), expected);
        }
    }

    #[test]
    fn a_glob_in_a_description_does_not_end_its_comment() {
        assert_eq!(comment("Reads plan/**/a.md", ""), "/** Reads plan/**\\/a.md */\n");
    }
}
