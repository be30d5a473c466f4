//! Claude Code, headless.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs, io};

use serde_json::{Map, Value, json};

use super::{Request, Session};
use crate::failure::Failure;
use crate::mailbox::SERVER_NAME;
use crate::process::Exit;

/// Left to itself the program picks its dearest model, six times over.
const DEFAULT_MODEL: &str = "sonnet";
const LOGIN: &str = "claude auth login";
/// The settings that say how to reach the model.
const SIGN_IN_SETTINGS: &[&str] = &["apiKeyHelper", "awsAuthRefresh", "awsCredentialExport", "env"];

#[derive(Default)]
pub(super) struct Claude {
    result: Value,
    rejections: u32,
}

impl Session for Claude {
    fn prepare(
        &self,
        command: &mut Command,
        request: &Request<'_>,
        schema: &Value,
        scratch: &Path,
    ) -> io::Result<String> {
        // Nothing keeps Bash read-only here, and only a tool that is absent cannot be allowed.
        let tools: Vec<_> = request.tools.iter().copied().filter(|&tool| tool != "Bash").collect();
        // Reading inside the repository needs no approval, and approving Read would widen it.
        let mut approved: Vec<_> = tools.iter().copied().filter(|t| t.starts_with("Web")).collect();
        let mailbox_tools = format!("mcp__{SERVER_NAME}");
        approved.push(&mailbox_tools);

        command.args(["--print", "--output-format", "stream-json", "--verbose"]);
        // These two keep the repository's hooks and servers from starting.
        command.args(["--restricted", "--strict-mcp-config"]);
        command.args(["--no-session-persistence", "--permission-mode", "dontAsk"]);
        command.args(["--tools", &tools.join(","), "--allowedTools", &approved.join(",")]);
        command.args(["--json-schema", &schema.to_string()]);
        command.arg(format!("--model={}", request.model.unwrap_or(DEFAULT_MODEL)));
        if let Some(usd) = request.budget_usd {
            command.arg(format!("--max-budget-usd={usd}"));
        }
        if let Some(server) = &request.mailbox {
            command.args([
                "--mcp-config",
                &json!({ "mcpServers": { SERVER_NAME: server } }).to_string(),
            ]);
        }
        if let Some(settings) = sign_in_settings() {
            // They go in a file, because other users can read a command line.
            let file = scratch.join("settings.json");
            fs::write(&file, settings.to_string())?;
            command.arg("--settings").arg(file);
        }
        Ok(request.prompt.to_owned())
    }

    fn read(&mut self, line: &str) -> Result<Option<String>, Failure> {
        let Ok(event) = serde_json::from_str::<Value>(line) else { return Ok(None) };
        match event["type"].as_str() {
            Some("assistant") => {
                self.rejections = 0;
                return Ok(event["message"]["content"]
                    .as_array()
                    .and_then(|blocks| activity(blocks)));
            }
            // It would retry for minutes. The first retry is worth having: it renews a stale token.
            Some("system") if event["subtype"] == "api_retry" && event["error_status"] == 401 => {
                self.rejections += 1;
                if self.rejections > 1 {
                    return Err(Failure::Authentication(LOGIN));
                }
            }
            Some("result") => self.result = event,
            _ => {}
        }
        Ok(None)
    }

    fn answer(&mut self, exit: Exit) -> Result<Value, Failure> {
        let result = &self.result;
        let text = result["result"].as_str().or(result["errors"][0].as_str()).unwrap_or_default();
        if result["structured_output"].is_object() {
            Ok(result["structured_output"].clone())
        } else if result["is_error"] != true {
            exit.check()?;
            super::parse_answer(text)
        } else if result["api_error_status"] == 401 || text.contains("/login") {
            Err(Failure::Authentication(LOGIN))
        } else if result["subtype"] == "error_max_budget_usd" {
            Err(Failure::OverBudget)
        } else {
            Err(Failure::Stopped(text.to_owned()))
        }
    }

    fn cost_usd(&self) -> Option<f64> {
        self.result["total_cost_usd"].as_f64()
    }
}

fn activity(blocks: &[Value]) -> Option<String> {
    let call = blocks.iter().find(|block| block["type"] == "tool_use")?;
    let tool = call["name"].as_str()?.rsplit("__").next()?;
    let keys = ["file_path", "pattern", "query", "url", "to"];
    let subject = keys.iter().find_map(|key| call["input"][key].as_str());
    Some(format!("{tool} {}", subject.unwrap_or_default()))
}

/// `--restricted` skips the user's own settings too, which would sign some users out.
fn sign_in_settings() -> Option<Value> {
    let folder = env::var_os("CLAUDE_CONFIG_DIR").map(PathBuf::from);
    let folder = folder.or_else(|| Some(env::home_dir()?.join(".claude")))?;
    let text = fs::read(folder.join("settings.json")).ok()?;
    let mut settings: Map<String, Value> = serde_json::from_slice(&text).ok()?;
    settings.retain(|key, _| SIGN_IN_SETTINGS.contains(&key.as_str()));
    if settings.is_empty() {
        return None;
    }
    Some(settings.into())
}
