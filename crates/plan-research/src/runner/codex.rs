//! The Codex CLI, headless.

use std::path::Path;
use std::process::Command;
use std::{fs, io};

use serde_json::{Value, json};

use super::{Request, Session};
use crate::failure::Failure;
use crate::mailbox::SERVER_NAME;
use crate::process::Exit;

#[derive(Default)]
pub(super) struct Codex {
    last_message: String,
    error: Option<String>,
}

impl Session for Codex {
    fn prepare(
        &self,
        command: &mut Command,
        request: &Request<'_>,
        schema: &Value,
        scratch: &Path,
    ) -> io::Result<String> {
        let schema_file = scratch.join("schema.json");
        fs::write(&schema_file, schema.to_string())?;
        command.args(["exec", "--json", "--ephemeral", "--skip-git-repo-check"]);
        // A rule or an approval would let a command out of the sandbox.
        command.args([
            "--sandbox",
            "read-only",
            "--ignore-rules",
            "-c",
            "approval_policy=\"never\"",
        ]);
        // In a project that the user once trusted, its hooks and servers would start, unsandboxed.
        command.args(["-c", &distrust(request.root), "-c", "features.hooks=false"]);
        command.arg("--output-schema").arg(schema_file);
        if let Some(model) = request.model {
            command.arg(format!("--model={model}"));
        }
        if let Some(server) = &request.mailbox {
            // JSON strings and arrays are TOML too.
            let (program, args) = (json!(server.command), json!(server.args));
            let table =
                format!("command={program},args={args},default_tools_approval_mode=\"approve\"");
            command.args(["-c", &format!("mcp_servers.{SERVER_NAME}={{{table}}}")]);
        }
        command.arg("-");
        Ok(request.prompt.to_owned())
    }

    fn read(&mut self, line: &str) -> Result<Option<String>, Failure> {
        let Ok(event) = serde_json::from_str::<Value>(line) else { return Ok(None) };
        let item = &event["item"];
        match event["type"].as_str() {
            Some("item.started") => {
                let subject =
                    ["command", "tool", "query"].iter().find_map(|key| item[key].as_str());
                return Ok(subject.map(str::to_owned));
            }
            Some("item.completed") if item["type"] == "agent_message" => {
                self.last_message = item["text"].as_str().unwrap_or_default().to_owned();
            }
            Some("turn.failed") => {
                self.error =
                    Some(event["error"]["message"].as_str().unwrap_or_default().to_owned());
            }
            _ => {}
        }
        Ok(None)
    }

    fn answer(&mut self, exit: Exit) -> Result<Value, Failure> {
        match self.error.take() {
            Some(error) if error.contains("401 Unauthorized") => {
                Err(Failure::Authentication("codex login"))
            }
            Some(error) => Err(Failure::Stopped(error)),
            None => exit.check().and_then(|()| super::parse_answer(&self.last_message)),
        }
    }
}

/// Marks `root` and the folders above it as untrusted, for this run only.
fn distrust(root: &Path) -> String {
    let root = root.canonicalize().unwrap_or_else(|_| root.to_owned());
    let entry = |folder: &Path| {
        format!("{}={{trust_level=\"untrusted\"}}", json!(folder.to_string_lossy()))
    };
    format!("projects={{{}}}", root.ancestors().map(entry).collect::<Vec<_>>().join(","))
}
