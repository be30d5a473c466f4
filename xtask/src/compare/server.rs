//! Talks to `plan mcp` and `plan lsp`.

use std::io::{BufRead, BufReader, Read, Write};
use std::process::{Child, ChildStdout, Stdio};

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};

use super::tool::Tool;

/// A `plan` process that is spoken to on its stdin and stdout.
pub(super) struct Server {
    pub child: Child,
    output: BufReader<ChildStdout>,
}

impl Server {
    pub(super) fn start(tool: &Tool, command: &str) -> Result<Self> {
        let mut program = tool.command();
        program.arg(command).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null());
        let mut child = program.spawn()?;
        let output = BufReader::new(child.stdout.take().context("no stdout")?);
        Ok(Self { child, output })
    }

    pub(super) fn mcp(tool: &Tool) -> Result<Self> {
        let mut server = Self::start(tool, "mcp")?;
        let about = json!({ "name": "compare", "version": "0" });
        let params =
            json!({ "protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": about });
        server.ask("initialize", params)?;
        server.send("{\"jsonrpc\":\"2.0\",\"method\":\"notifications/initialized\"}\n")?;
        Ok(server)
    }

    pub(super) fn call(&mut self, tool: &str, arguments: Value) -> Result<()> {
        let reply = self.ask("tools/call", json!({ "name": tool, "arguments": arguments }))?;
        ensure!(reply["result"]["isError"] == false, "{tool} failed: {reply}");
        Ok(())
    }

    fn ask(&mut self, method: &str, params: Value) -> Result<Value> {
        let request = json!({ "jsonrpc": "2.0", "id": 1, "method": method, "params": params });
        self.send(&format!("{request}\n"))?;
        Ok(serde_json::from_str(&self.read_line()?)?)
    }

    pub(super) fn send_with_header(&mut self, message: &Value) -> Result<()> {
        let text = message.to_string();
        self.send(&format!("Content-Length: {}\r\n\r\n{text}", text.len()))
    }

    pub(super) fn read_with_header(&mut self) -> Result<String> {
        let length = self.read_line()?.trim_start_matches("Content-Length:").trim().parse()?;
        self.read_line()?;
        let mut text = String::new();
        (&mut self.output).take(length).read_to_string(&mut text)?;
        Ok(text)
    }

    fn send(&mut self, text: &str) -> Result<()> {
        Ok(self.child.stdin.as_mut().context("no stdin")?.write_all(text.as_bytes())?)
    }

    fn read_line(&mut self) -> Result<String> {
        let mut line = String::new();
        ensure!(self.output.read_line(&mut line)? > 0, "the server has ended");
        Ok(line)
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        let _ = self.child.kill().and_then(|()| self.child.wait());
    }
}
