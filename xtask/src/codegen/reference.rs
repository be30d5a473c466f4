//! The reference page for the operations.

use anyhow::Result;
use serde_json::Value;

use super::NOTICE;
use super::model::{Api, description, fields, list};
use super::typescript::{field_type, type_of};

const INTRODUCTION: &str = "\
Each operation takes a JSON object and gives one. It is the same from [Rust](rust.md), [C](c.md),
[Node](node.md) and [the browser](web.md), and in the JSON of the `plan` command. In JavaScript its name is a
method in camelCase. The JSON Schemas are in [`schemas/`](../schemas).

- A field marked `?` may be left out. An unknown input field is refused.
- Lines and columns start at 1, and columns count Unicode code points unless an input has `columnUnit`.
- A failure is `{error, code, hint?, details?}`, with an [ErrorCode](#errorcode).
- An edit to files in memory also gives `changedFiles`: each path with its new text, or `null` if it was removed.
  A dry run gives them too, and applies nothing.
- An operation that needs a folder is not available on files in memory, and so not in the browser.
";

pub(super) fn page(api: &Api) -> Result<String> {
    let mut text = format!("<!-- {NOTICE} -->\n\n# Operations\n\n{INTRODUCTION}\n");
    text += "| Operation | What it does | Writes | Needs a folder |\n|---|---|---|---|\n";
    let yes = |flag| if flag { "yes" } else { "" };
    for op in &api.operations {
        let name = op.name;
        let summary = cell(op.summary);
        let writes = yes(op.writes);
        let disk = yes(op.needs_disk);
        text += &format!("| [`{name}`](#{name}) | {summary} | {writes} | {disk} |\n");
    }
    for op in &api.operations {
        text += &format!("\n## {}\n\n{}\n", op.name, op.summary);
        text += &table("Input", &op.input, api)?;
        text += &table("Output", &op.output, api)?;
    }
    text += "\n## Types\n";
    for (name, schema) in &api.types {
        text += &format!("\n### {name}\n\n{}\n", description(schema));
        text += &table("Field", schema, api)?;
    }
    Ok(text)
}

/// A row for each field of an object, and one for each choice of a union.
fn table(heading: &str, schema: &Value, api: &Api) -> Result<String> {
    let mut text = String::new();
    for field in fields(schema) {
        if text.is_empty() {
            text += &format!("\n| {heading} | Type | Meaning |\n|---|---|---|\n");
        }
        let mark = if field.required { "" } else { "?" };
        let kind = linked(&field_type(&field, None)?, api);
        let meaning = cell(&description(field.schema));
        text += &format!("| `{}`{mark} | {kind} | {meaning} |\n", field.name);
    }
    let choices = [list(&schema["oneOf"]), list(&schema["anyOf"])].concat();
    if !choices.is_empty() {
        text += "\n| One of | Meaning |\n|---|---|\n";
    }
    for choice in &choices {
        text += &format!(
            "| {} | {} |\n",
            linked(&type_of(choice, None)?, api),
            cell(&description(choice))
        );
    }
    if text.is_empty() {
        text = format!(
            "\n{}: {}\n",
            heading.replace("Field", "Type"),
            linked(&type_of(schema, None)?, api)
        );
    }
    Ok(text)
}

/// A type as Markdown, with a link on each named type.
fn linked(kind: &str, api: &Api) -> String {
    let kind = cell(kind);
    let words = kind.split_inclusive(|c: char| !c.is_alphanumeric() && c != '"');
    let link = |piece: &str| {
        let word = piece.trim_end_matches(|c: char| !c.is_alphanumeric());
        let rest = piece[word.len()..].replace('[', "\\[");
        match api.operations.iter().find(|op| op.type_name("Output") == word) {
            Some(op) => format!("[{word}](#{}){rest}", op.name),
            None if api.types.contains_key(word) => {
                format!("[{word}](#{}){rest}", word.to_lowercase())
            }
            None => format!("{word}{rest}"),
        }
    };
    words.map(link).collect()
}

fn cell(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ").replace('|', "\\|")
}
