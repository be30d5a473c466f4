//! Messages between researchers.
//!
//! The mailbox is a temporary folder with one file of JSON lines for each role that can still
//! read. Every researcher's program starts its own small MCP server on that folder, so there is
//! no port and no daemon.
//!
//! The server does not use rmcp. That library must own its streams and move them between threads,
//! while [`serve_mailbox`] accepts borrowed ones, such as a locked stdin.

use std::fs::{self, File, OpenOptions};
use std::io::{self, BufRead, BufReader, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::thread;
use std::time::{Duration, Instant};

use plan_core::research::Role;
use serde::Serialize;
use serde_json::{Value, json};

pub(crate) const SERVER_NAME: &str = "plan_team";
const MAX_MESSAGE: usize = 4000;
const MAX_WAIT_SECONDS: u64 = 25;

/// How to start one researcher's MCP server.
#[derive(Serialize)]
pub(crate) struct Server {
    pub(crate) command: String,
    pub(crate) args: Vec<String>,
}

/// The team's folder, removed on drop.
pub(crate) struct Mailbox {
    folder: tempfile::TempDir,
    program: PathBuf,
}

impl Mailbox {
    pub(crate) fn open(program: &Path, roles: &[&str]) -> io::Result<Self> {
        let folder = crate::runner::private_dir()?;
        for role in roles {
            File::create(folder.path().join(role))?;
        }
        Ok(Mailbox { folder, program: program.to_owned() })
    }

    pub(crate) fn server(&self, role: &str) -> Server {
        let args = ["research", "mailbox", &self.folder.path().to_string_lossy(), role];
        Server {
            command: self.program.to_string_lossy().into(),
            args: args.map(String::from).into(),
        }
    }

    /// Later senders are told that the role has finished, so they wait for no answer.
    pub(crate) fn close(&self, role: &str) {
        let _ = fs::remove_file(self.folder.path().join(role));
    }
}

/// Serves the mailbox in `folder` to `role` over MCP, until `input` ends. This is what
/// `plan research mailbox FOLDER ROLE` does; see [`Options::mailbox`](crate::Options::mailbox).
pub fn serve_mailbox(
    folder: &Path,
    role: &str,
    input: impl BufRead,
    mut output: impl Write,
) -> io::Result<()> {
    let mut inbox = Inbox { folder, role, delivered_bytes: 0 };
    for line in input.split(b'\n') {
        let Ok(request) = serde_json::from_slice::<Value>(&line?) else { continue };
        // A message without an id is a notification, which gets no reply.
        let Some(id) = request.get("id") else { continue };
        let Some(method) = request["method"].as_str() else { continue };
        let reply = match inbox.handle(method, &request["params"]) {
            Ok(result) => json!({ "jsonrpc": "2.0", "id": id, "result": result }),
            Err(error) => json!({ "jsonrpc": "2.0", "id": id, "error": error }),
        };
        writeln!(output, "{reply}")?;
        output.flush()?;
    }
    Ok(())
}

struct Inbox<'a> {
    folder: &'a Path,
    role: &'a str,
    /// The messages in this much of the role's file have been delivered.
    delivered_bytes: u64,
}

impl Inbox<'_> {
    /// Gives the result of a request, or the JSON-RPC error.
    fn handle(&mut self, method: &str, params: &Value) -> Result<Value, Value> {
        let invalid_params = |message| Err(json!({ "code": -32602, "message": message }));
        Ok(match method {
            "initialize" => json!({
                "protocolVersion": "2025-06-18",
                "capabilities": { "tools": {} },
                "serverInfo": { "name": SERVER_NAME, "version": env!("CARGO_PKG_VERSION") },
            }),
            "ping" => json!({}),
            "tools/list" if params["cursor"].is_null() || params["cursor"] == "" => tools(),
            "tools/list" => return invalid_params("the cursor is not one that this server gave"),
            "tools/call" => {
                let arguments = &params["arguments"];
                let result = match params["name"].as_str() {
                    Some("message_peer") => self.message_peer(arguments),
                    Some("read_messages") => self.read_messages(arguments),
                    _ => return invalid_params("the tools are message_peer and read_messages"),
                };
                let failed = result.is_err();
                let text = result.unwrap_or_else(|error| error.to_string());
                json!({ "content": [{ "type": "text", "text": text }], "isError": failed })
            }
            _ => return Err(json!({ "code": -32601, "message": "method not found" })),
        })
    }

    fn message_peer(&mut self, arguments: &Value) -> io::Result<String> {
        let text = |key| arguments[key].as_str().unwrap_or_default();
        self.send(text("to"), text("message"))?;
        Ok(format!("Sent. {}", self.receive(Duration::ZERO)?))
    }

    fn read_messages(&mut self, arguments: &Value) -> io::Result<String> {
        let wait = &arguments["waitSeconds"];
        let seconds = wait.as_u64().or_else(|| wait.as_str()?.parse().ok());
        self.receive(Duration::from_secs(seconds.unwrap_or(0).min(MAX_WAIT_SECONDS)))
    }

    fn send(&self, to: &str, message: &str) -> io::Result<()> {
        if message.trim().is_empty() || message.len() > MAX_MESSAGE {
            return Err(io::Error::other(format!("A message has 1 to {MAX_MESSAGE} bytes.")));
        }
        let roles = Role::ALL.iter().map(|role| role.as_str());
        let peers: Vec<_> =
            roles.filter(|&role| role != self.role && self.folder.join(role).exists()).collect();
        if !peers.contains(&to) {
            let peers = if peers.is_empty() { "nobody".into() } else { peers.join(", ") };
            let reason =
                format!("{to:?} has finished or is not on this team. You can reach {peers}.");
            return Err(io::Error::other(reason));
        }
        // One write to a file opened for appending keeps concurrent messages whole.
        let line = format!("{}\n", json!(format!("From {}: {message}", self.role)));
        OpenOptions::new().append(true).open(self.folder.join(to))?.write_all(line.as_bytes())
    }

    fn receive(&mut self, wait: Duration) -> io::Result<String> {
        let started = Instant::now();
        loop {
            let mut file = BufReader::new(File::open(self.folder.join(self.role))?);
            file.seek(SeekFrom::Start(self.delivered_bytes))?;
            let mut messages = Vec::new();
            let mut line = Vec::new();
            while file.read_until(b'\n', &mut line)? > 0 && line.ends_with(b"\n") {
                self.delivered_bytes += line.len() as u64;
                messages.extend(serde_json::from_slice::<String>(&line));
                line.clear();
            }
            if !messages.is_empty() {
                return Ok(format!("New messages:\n\n{}", messages.join("\n\n")));
            }
            if started.elapsed() >= wait {
                return Ok("No new messages.".into());
            }
            thread::sleep(Duration::from_millis(50));
        }
    }
}

fn tools() -> Value {
    let string = |description| json!({ "type": "string", "description": description });
    let wait = format!("How long to wait if there is none yet, at most {MAX_WAIT_SECONDS}.");
    json!({ "tools": [
        {
            "name": "message_peer",
            "description": "Send a short message to another researcher. Also returns your new messages.",
            "inputSchema": {
                "type": "object",
                "properties": {
                    "to": string("The peer's role, such as codebase-analyst."),
                    "message": string("A fact with its source, or a question."),
                },
                "required": ["to", "message"],
            },
            "annotations": { "readOnlyHint": false, "destructiveHint": false, "openWorldHint": false },
        },
        {
            "name": "read_messages",
            "description": "Get the messages that other researchers have sent you since you last looked.",
            "inputSchema": {
                "type": "object",
                "properties": { "waitSeconds": { "type": "integer", "description": wait } },
            },
            "annotations": { "readOnlyHint": true, "openWorldHint": false },
        },
    ] })
}

#[cfg(test)]
mod tests {
    use super::*;

    const TEAM: &[&str] = &["codebase-analyst", "test-strategist", "devils-advocate"];

    fn serve(mailbox: &Mailbox, role: &str, input: &str) -> Vec<Value> {
        let mut output = Vec::new();
        serve_mailbox(mailbox.folder.path(), role, input.as_bytes(), &mut output).unwrap();
        output.lines().map(|line| serde_json::from_str(&line.unwrap()).unwrap()).collect()
    }

    fn call(name: &str, arguments: Value) -> String {
        let params = json!({ "name": name, "arguments": arguments });
        format!("{}\n", json!({ "id": 1, "method": "tools/call", "params": params }))
    }

    fn send(to: &str, message: &str) -> String {
        call("message_peer", json!({ "to": to, "message": message }))
    }

    fn text(reply: &Value) -> &str {
        reply["result"]["content"][0]["text"].as_str().unwrap()
    }

    #[test]
    fn concurrent_messages_arrive_whole_and_once() {
        let mailbox = Mailbox::open(Path::new("plan"), TEAM).unwrap();
        thread::scope(|scope| {
            for &role in &TEAM[..2] {
                let mailbox = &mailbox;
                scope.spawn(move || {
                    serve(mailbox, role, &send("devils-advocate", "a\nb").repeat(50))
                });
            }
        });
        let replies =
            serve(&mailbox, "devils-advocate", &call("read_messages", json!({})).repeat(2));
        for role in &TEAM[..2] {
            assert_eq!(text(&replies[0]).matches(&format!("From {role}: a\nb")).count(), 50);
        }
        assert_eq!(text(&replies[1]), "No new messages.");
    }

    #[test]
    fn only_a_peer_at_work_can_be_reached() {
        let mailbox = Mailbox::open(Path::new("plan"), TEAM).unwrap();
        mailbox.close("test-strategist");
        for to in ["test-strategist", "ux-researcher", "codebase-analyst", "../notes"] {
            let reply = &serve(&mailbox, "codebase-analyst", &send(to, "hello"))[0];
            assert_eq!(reply["result"]["isError"], true);
            assert!(text(reply).ends_with("You can reach devils-advocate."), "{reply}");
        }
    }

    #[test]
    fn an_unknown_tool_and_a_cursor_are_invalid_parameters() {
        let mailbox = Mailbox::open(Path::new("plan"), TEAM).unwrap();
        for request in [
            json!({ "id": 1, "method": "tools/call", "params": { "name": "nothing" } }),
            json!({ "id": 1, "method": "tools/call" }),
            json!({ "id": 1, "method": "tools/list", "params": { "cursor": "made-up" } }),
        ] {
            let replies = serve(&mailbox, "codebase-analyst", &request.to_string());
            assert_eq!(replies[0]["error"]["code"], -32602, "{request}");
        }
    }

    #[test]
    fn the_server_outlives_what_it_does_not_understand() {
        let mailbox = Mailbox::open(Path::new("plan"), TEAM).unwrap();
        let input = "{\"id\":1,\"method\":\"server/discover\"}\nnot json\n\
            {\"method\":\"notifications/initialized\"}\n{\"id\":2,\"method\":\"tools/list\"}";
        let replies = serve(&mailbox, "codebase-analyst", input);
        assert_eq!(replies.len(), 2);
        assert_eq!(replies[0]["error"]["code"], -32601);
        assert_eq!(replies[1]["result"]["tools"][0]["name"], "message_peer");
    }
}
