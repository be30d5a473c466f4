//! What scripts and agents see: JSON keys, flags and MCP tools.

use std::io::Write;
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};
use schemars::JsonSchema;
use schemars::generate::SchemaSettings;
use serde_json::{Value, json};

use super::Lines;
use crate::shell::target;

pub(super) fn operations() -> Result<Lines> {
    let mut lines = Lines::new();
    for signature in plan_store::signatures() {
        lines.insert(format!(
            "operation {} {}",
            signature.name(),
            if signature.writes() { "writes" } else { "reads" }
        ));
        root_schema(
            &format!("{} input", signature.name()),
            &signature.input_schema(),
            true,
            &mut lines,
        );
        root_schema(
            &format!("{} output", signature.name()),
            &signature.output_schema(),
            false,
            &mut lines,
        );
    }
    root_schema("error", schemars::schema_for!(plan_core::Error).as_value(), false, &mut lines);
    // `draft` and `research run` print the first. None is of an operation, since their commands start
    // programs or never end.
    printed::<plan_research::Output>("draft output", &mut lines);
    printed::<plan_research::ReviewOutput>("review run output", &mut lines);
    printed::<plan_core::ops::VerifyOutput>("verify output", &mut lines);
    printed::<plan_core::ops::PlanEvent>("watch event", &mut lines);
    lines.extend(
        plan_core::rules().iter().map(|rule| format!("rule {} {}", rule.name(), rule.code())),
    );
    Ok(lines)
}

fn printed<T: JsonSchema>(name: &str, lines: &mut Lines) {
    let generator = SchemaSettings::default().for_serialize().into_generator();
    root_schema(name, generator.into_root_schema_for::<T>().as_value(), false, lines);
}

fn root_schema(name: &str, root: &Value, is_input: bool, lines: &mut Lines) {
    schema(name, root, is_input, lines);
    for (name, definition) in root["$defs"].as_object().into_iter().flatten() {
        schema(&format!("type {name}"), definition, is_input, lines);
    }
}

fn list<'a>(schema: &'a Value, key: &str) -> &'a [Value] {
    schema
        .get(key)
        .map_or(&[], |value| value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice))
}

fn schema(place: &str, shape: &Value, is_input: bool, lines: &mut Lines) {
    let words = ["type", "$ref", "const", "enum"].into_iter().flat_map(|key| list(shape, key));
    let words = words.filter_map(Value::as_str).map(|word| word.trim_start_matches("#/$defs/"));
    lines.extend(words.map(|word| format!("{place}: {word}")));
    // An MCP field that also takes a project's own words names its built-in values in its description.
    let description = shape["description"].as_str().unwrap_or_default();
    if let Some((_, values)) = description.split_once("Built in: ") {
        let values = values.trim_end_matches('.').split(", ");
        lines.extend(values.map(|value| format!("{place}: {value}")));
    }
    for branch in ["oneOf", "anyOf"].into_iter().flat_map(|key| list(shape, key)) {
        schema(place, branch, is_input, lines);
    }
    for inner in ["items", "additionalProperties"].into_iter().flat_map(|key| list(shape, key)) {
        schema(&format!("{place}[]"), inner, is_input, lines);
    }
    // An input may stop needing a field, and an output may start to always give one, but not the reverse.
    for (name, field) in shape["properties"].as_object().into_iter().flatten() {
        let place = format!("{place}.{name}");
        match (is_input, list(shape, "required").contains(&json!(name))) {
            (true, false) => lines.insert(format!("{place}: may be left out")),
            (false, true) => lines.insert(format!("{place}: is always there")),
            _ => false,
        };
        schema(&place, field, is_input, lines);
    }
}

pub(super) fn plan() -> Command {
    let mut plan = Command::new(target().join("debug/plan"));
    // No call may be led to the developer's own plan, or find an agent program to start.
    plan.env_clear().env("PATH", "");
    plan
}

/// Every command and flag that the help names.
pub(super) fn commands() -> Result<Lines> {
    let mut lines = Lines::new();
    let mut todo = vec![Vec::<String>::new()];
    while let Some(words) = todo.pop() {
        let help = String::from_utf8(plan().args(&words).arg("-h").output()?.stdout)?;
        let name = super::squeeze(&format!("plan {}", words.join(" ")));
        ensure!(help.contains("Usage:"), "`{name}` has no help");
        let is_root = words.is_empty();
        let mut heading = "";
        for line in help.lines() {
            // A description that wraps is indented further than any name.
            let entry = line
                .trim_start()
                .split("  ")
                .next()
                .filter(|_| !line.starts_with("       "))
                .unwrap_or_default();
            match heading {
                _ if !line.starts_with(' ') => heading = line,
                "Commands:" if !entry.is_empty() && entry != "help" => {
                    todo.push([&words[..], &[entry.to_owned()]].concat())
                }
                "Options for every command:" if !is_root => {}
                _ if heading.starts_with("Example") => {}
                _ if entry.starts_with(['-', '<', '[']) && !entry.starts_with("[{") => {
                    lines.insert(format!("{name} {entry}"));
                }
                _ => {}
            }
        }
        lines.insert(name);
    }
    Ok(lines)
}

/// The tools that the server accepts, but has no room to list. They take the inputs of their operations.
const UNLISTED_TOOLS: &[&str] = &[
    "plan_delete",
    "plan_drift",
    "plan_review_apply",
    "plan_review_show",
    "plan_review_stats",
    "plan_supersede",
    "plan_sync",
    "plan_trace",
];

pub(super) fn tools() -> Result<Lines> {
    let mut server = plan().arg("mcp").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
    let client = json!({ "protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": { "name": "xtask", "version": "1" } });
    let mut stdin = server.stdin.take().context("no stdin")?;
    writeln!(
        stdin,
        "{}",
        json!({ "jsonrpc": "2.0", "id": 1, "method": "initialize", "params": client })
    )?;
    for method in ["tools/list", "resources/list", "resources/templates/list"] {
        writeln!(stdin, "{}", json!({ "jsonrpc": "2.0", "id": method, "method": method }))?;
    }
    for name in UNLISTED_TOOLS {
        // A tool refuses this field in its result, and an unknown tool gets no result.
        let params = json!({ "name": name, "arguments": { "noSuchField": true } });
        let call =
            json!({ "jsonrpc": "2.0", "id": name, "method": "tools/call", "params": params });
        writeln!(stdin, "{call}")?;
    }
    drop(stdin);
    let mut lines = Lines::new();
    for reply in String::from_utf8(server.wait_with_output()?.stdout)?.lines() {
        let reply: Value = serde_json::from_str(reply)?;
        let result = &reply["result"];
        if let (Some(name), true) = (reply["id"].as_str(), result["content"].is_array()) {
            lines.insert(format!("{name}: can be called"));
        }
        for tool in list(result, "tools") {
            let name = tool["name"].as_str().context("a tool has a name")?;
            schema(name, &tool["inputSchema"], true, &mut lines);
        }
        for (key, field) in [("resources", "uri"), ("resourceTemplates", "uriTemplate")] {
            let uris = list(result, key).iter().filter_map(|resource| resource[field].as_str());
            lines.extend(uris.map(|uri| format!("resource {uri}")));
        }
    }
    Ok(lines)
}
