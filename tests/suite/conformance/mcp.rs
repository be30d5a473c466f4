//! The conformance suite through `plan mcp`.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdout, Stdio};

use anyhow::{Context, Result};
use plan_tests::Sandbox;
use plan_tests::conformance::{Call, EPOCH, Reply, on_disk};
use serde_json::{Value, json};

struct Server {
    process: Child,
    replies: BufReader<ChildStdout>,
}

impl Server {
    fn ask(&mut self, method: &str, params: Value) -> Result<Value> {
        let request = json!({ "jsonrpc": "2.0", "id": 1, "method": method, "params": params });
        writeln!(self.process.stdin.as_mut().context("no stdin")?, "{request}")?;
        let mut line = String::new();
        self.replies.read_line(&mut line)?;
        serde_json::from_str::<Value>(&line)?.get("result").cloned().with_context(|| line)
    }

    fn call(&mut self, call: &Call) -> Result<Reply> {
        let mut arguments = json!(call.input);
        let tool = match call.op.as_str() {
            "search" => "list",
            "release" => {
                arguments["release"] = json!(true);
                "claim"
            }
            op @ ("context" | "show" | "claim") => {
                arguments["format"] = json!("json");
                if op == "claim" { op } else { "context" }
            }
            op => op,
        };
        let result = self
            .ask("tools/call", json!({ "name": format!("plan_{tool}"), "arguments": arguments }))?;
        let reply: Value =
            serde_json::from_str(result["content"][0]["text"].as_str().context("no text")?)?;
        Ok(match call.op.as_str() {
            _ if result["isError"] == true && reply["code"].is_string() => Err(reply),
            "show" => Ok(reply["entity"].clone()),
            _ => Ok(reply),
        })
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        // This closes its stdin first, which is what ends it.
        let _ = self.process.wait();
    }
}

#[test]
fn through_mcp() -> Result<()> {
    let sandbox = Sandbox::empty();
    on_disk("mcp", |root| {
        let mut command = sandbox.command(&["mcp"]);
        command
            .current_dir(root)
            .env("SOURCE_DATE_EPOCH", EPOCH)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped());
        let mut process = command.spawn()?;
        let mut server = Server {
            replies: BufReader::new(process.stdout.take().context("no stdout")?),
            process,
        };
        let client = json!({ "name": "conformance", "version": "1" });
        server.ask(
            "initialize",
            json!({ "protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": client }),
        )?;
        Ok(move |call: &Call| server.call(call))
    })
}
