//! The Codex CLI, headless.

use std::collections::BTreeMap;
use std::path::Path;
use std::process::Command;
use std::{fs, io};

use plan_store::internal::real_path;
use serde::Deserialize;
use serde_json::{Value, json};

use super::{Request, Session};
use crate::failure::Failure;
use crate::host::Host;
use crate::mailbox::SERVER_NAME;
use crate::process::{self, Exit};

#[derive(Default)]
pub(super) struct Codex {
    /// The names of the MCP servers in the user's own configuration.
    user_servers: Vec<String>,
    last_message: String,
    error: Option<String>,
}

/// An entry of `codex mcp list --json`.
#[derive(Deserialize)]
struct ListedServer {
    name: String,
}

impl Session for Codex {
    /// The sandbox does not hold MCP servers, and Codex can turn one off only by its name. Leaving out
    /// the user's whole configuration would also lose their model and its provider.
    fn inspect(
        &mut self,
        mut command: Command,
        request: &Request<'_>,
        host: &dyn Host,
    ) -> Result<(), Failure> {
        command.args(["mcp", "list", "--json"]);
        leave_out_extensions(&mut command, request.root);
        let mut listing = String::new();
        let mut on_line = |line: &str| {
            listing.push_str(line);
            Ok(())
        };
        let cancelled = || host.cancelled();
        process::supervise(command, String::new(), request.timeout, &cancelled, &mut on_line)?
            .check()?;
        // The parser's own message is left out: it can quote the listing, which can hold keys.
        let servers: Vec<ListedServer> =
            serde_json::from_str(&listing).map_err(|_| Failure::UnknownServers)?;
        self.user_servers = servers.into_iter().map(|server| server.name).collect();
        Ok(())
    }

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
        leave_out_extensions(command, request.root);
        command.arg("--output-schema").arg(schema_file);
        if let Some(model) = request.model {
            command.arg(format!("--model={model}"));
        }
        command.args(["-c", &self.servers_setting(request)]);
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

impl Codex {
    /// Turns the user's servers off, and the mailbox on. JSON strings and arrays are TOML too.
    fn servers_setting(&self, request: &Request<'_>) -> String {
        let mut servers = BTreeMap::new();
        for name in &self.user_servers {
            servers.insert(name.as_str(), "enabled=false".to_owned());
        }
        if let Some(server) = &request.mailbox {
            let start = format!("command={},args={}", json!(server.command), json!(server.args));
            let settings = format!("{start},enabled=true,default_tools_approval_mode=\"approve\"");
            servers.insert(SERVER_NAME, settings);
        }
        let entries: Vec<_> = servers
            .iter()
            .map(|(name, settings)| format!("{}={{{settings}}}", json!(name)))
            .collect();
        format!("mcp_servers={{{}}}", entries.join(","))
    }
}

/// Keeps out the hooks, plugins, apps and project servers, which would all run outside the sandbox.
fn leave_out_extensions(command: &mut Command, root: &Path) {
    command.args(["-c", &distrust(root)]);
    for feature in ["hooks", "plugins", "apps"] {
        command.args(["-c", &format!("features.{feature}=false")]);
    }
}

/// Marks `root` and the folders above it as untrusted, for this run only.
fn distrust(root: &Path) -> String {
    let root = real_path(root).unwrap_or_else(|_| root.to_owned());
    let entry = |folder: &Path| {
        format!("{}={{trust_level=\"untrusted\"}}", json!(folder.to_string_lossy()))
    };
    format!("projects={{{}}}", root.ancestors().map(entry).collect::<Vec<_>>().join(","))
}
