//! The features of `plan lsp`, and our own two methods, found by talking to it as an editor would.

use std::io::{BufRead, BufReader, Read, Write};
use std::process::{Child, Stdio};
use std::thread;
use std::time::Duration;

use anyhow::{Context, Result};
use plan_tests::Sandbox;
use serde_json::{Value, json};

use super::{Lines, wire};
use crate::shell::root;

/// How long the server may take for each message.
const PATIENCE: Duration = Duration::from_secs(30);

pub(super) fn lines() -> Result<Lines> {
    let project = Sandbox::copy_of(&root().join("tests/promise/stored/project"));
    project
        .write("planning/work/WORK-009-a.md", plan_tests::work("WORK-009", "status=\"ready\"", ""));
    let mut server =
        wire::plan().arg("lsp").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
    let lines = talk(&mut server, &format!("file://{}", project.root().display()));
    server.kill()?;
    server.wait()?;
    lines
}

fn talk(server: &mut Child, folder: &str) -> Result<Lines> {
    let mut input = server.stdin.take().context("no stdin")?;
    let mut output = BufReader::new(server.stdout.take().context("no stdout")?);
    let (sender, received) = std::sync::mpsc::channel();
    thread::spawn(move || {
        while let Some(message) = read(&mut output) {
            let _ = sender.send(message);
        }
    });
    let mut send = |mut message: Value| {
        message["jsonrpc"] = json!("2.0");
        let text = message.to_string();
        write!(input, "Content-Length: {}\r\n\r\n{text}", text.len())
    };
    let wait_for = |key: &str, value: &str| loop {
        let message =
            received.recv_timeout(PATIENCE).with_context(|| format!("no `{value}` came"))?;
        if message[key] == value {
            return anyhow::Ok(message);
        }
    };

    let mut lines = Lines::new();
    let editor =
        json!({ "rootUri": folder, "capabilities": { "experimental": { "planChanged": true } } });
    send(json!({ "id": "start", "method": "initialize", "params": editor }))?;
    shape("capabilities", &wait_for("id", "start")?["result"]["capabilities"], true, &mut lines);

    send(json!({ "method": "initialized", "params": {} }))?;
    wait_for("method", "plangraph/changed")?;
    lines.insert("plangraph/changed: is sent to a client with experimental.planChanged".into());

    send(json!({ "id": "ready", "method": "plangraph/ready" }))?;
    shape("plangraph/ready result", &wait_for("id", "ready")?["result"], false, &mut lines);
    Ok(lines)
}

fn read(output: &mut impl BufRead) -> Option<Value> {
    let header = output.lines().next()?.ok()?;
    let length = header.strip_prefix("Content-Length: ")?.parse().ok()?;
    output.lines().next()?.ok()?;
    serde_json::from_reader(output.take(length)).ok()
}

/// One line for each leaf of `value`: with its value, or else only with its type.
fn shape(place: &str, value: &Value, with_values: bool, lines: &mut Lines) {
    let leaf = match value {
        Value::Object(fields) => {
            for (name, field) in fields {
                shape(&format!("{place}.{name}"), field, with_values, lines);
            }
            return;
        }
        Value::Array(items) => {
            for item in items {
                shape(&format!("{place}[]"), item, with_values, lines);
            }
            return;
        }
        Value::String(_) if !with_values => "string".to_owned(),
        Value::Number(_) if !with_values => "number".to_owned(),
        other => other.to_string(),
    };
    lines.insert(format!("{place}: {leaf}"));
}
