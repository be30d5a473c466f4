//! What no editor sends on purpose. tests/js/editors has a real one use the features.

use std::fs;
use std::io::{BufRead, BufReader, Read, Write};
use std::process::{Child, Stdio};
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

use plan_tests::{Sandbox, Tree, work};
use serde_json::{Value, json};

use super::{FIRST, SECOND, chain, first};

struct Session<'a> {
    sandbox: &'a Sandbox,
    server: Child,
    messages: Receiver<Value>,
}

impl<'a> Session<'a> {
    fn start(sandbox: &'a Sandbox) -> Self {
        let mut command = sandbox.command(&["lsp"]);
        let mut server = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let mut output = BufReader::new(server.stdout.take().unwrap());
        let (sender, messages) = channel();
        std::thread::spawn(move || {
            let mut header = String::new();
            while output.read_line(&mut header).unwrap() > 0 {
                output.read_line(&mut header).unwrap();
                let length = header["Content-Length:".len()..].trim().parse().unwrap();
                let _ = sender.send(serde_json::from_reader((&mut output).take(length)).unwrap());
                header.clear();
            }
        });
        let mut session = Self { sandbox, server, messages };
        let markdown = json!({ "textDocument": { "hover": { "contentFormat": ["markdown"] } } });
        session.ask("initialize", json!({ "rootUri": session.uri(""), "capabilities": markdown }));
        session.send(json!({ "method": "initialized" }));
        session
    }

    fn uri(&self, path: &str) -> String {
        // VS Code escapes the colon of a drive.
        let url = plan_tests::file_url(&self.sandbox.root().join(path));
        url.replace(':', "%3A").replacen("%3A", ":", 1).replace(' ', "%20")
    }

    fn write(&mut self, bytes: &[u8]) {
        self.server.stdin.as_mut().unwrap().write_all(bytes).unwrap();
    }

    fn send(&mut self, message: impl ToString) {
        let text = message.to_string();
        self.write(format!("Content-Length: {}\r\n\r\n{text}", text.len()).as_bytes());
    }

    #[track_caller]
    fn until(&self, is_it: impl Fn(&Value) -> bool) -> Value {
        loop {
            let message = self.messages.recv_timeout(Duration::from_secs(20)).unwrap();
            if is_it(&message) {
                return message;
            }
        }
    }

    fn ask(&mut self, method: &str, params: Value) -> Value {
        self.send(json!({ "id": "asked", "method": method, "params": params }));
        self.until(|message| message["id"] == "asked")
    }

    fn open(&mut self, path: &str) {
        let document =
            json!({ "uri": self.uri(path), "version": 1, "text": self.sandbox.read(path) });
        self.send(
            json!({ "method": "textDocument/didOpen", "params": { "textDocument": document } }),
        );
    }

    /// The hover on the reference in the second item.
    fn hover(&mut self) -> String {
        let position = json!({ "line": 6, "character": 12 });
        let params = json!({ "textDocument": { "uri": self.uri(SECOND) }, "position": position });
        let answer = self.ask("textDocument/hover", params);
        answer["result"]["contents"]["value"].as_str().unwrap_or_default().to_owned()
    }

    /// Waits until the diagnostics of a file have these words, or with `!` before them, do not.
    #[track_caller]
    fn until_diagnosed(&self, path: &str, words: &str) -> Value {
        self.until(|message| {
            let has = message["params"]["diagnostics"]
                .to_string()
                .contains(words.trim_start_matches('!'));
            message["params"]["uri"] == self.uri(path) && has != words.starts_with('!')
        })
    }
}

impl Drop for Session<'_> {
    fn drop(&mut self) {
        let _ = self.server.kill().and_then(|()| self.server.wait());
    }
}

#[test]
fn a_malformed_message_gets_an_error_and_the_next_is_answered() {
    let sandbox = chain();
    let mut session = Session::start(&sandbox);
    session.open(SECOND);
    let error =
        |session: &Session| session.until(|it| it.get("error").is_some())["error"]["code"].clone();
    for (body, code) in [
        ("{", -32700),
        ("[]", -32600),
        (r#"{"id": 1.5, "method": "shutdown"}"#, -32600),
        (r#"{"id": 1, "method": "no/such"}"#, -32601),
        (r#"{"id": 1, "method": "textDocument/hover", "params": {"position": -1}}"#, -32602),
        (r#"{"id": 1, "method": "initialize"}"#, -32600),
    ] {
        session.send(body);
        assert_eq!(error(&session), code, "{body}");
    }
    for bytes in [
        &b"Content-Length: 99999999999999\r\n\r\n"[..],
        b"Content-Length: many\r\n\r\n{}",
        b"Content-Length: 2\r\n\r\n\xFF\xFE and more than it said",
    ] {
        session.write(bytes);
        assert_eq!(error(&session), -32700);
    }
    session.write(b"no header\n\n");
    session.send(json!({ "method": "textDocument/didChange", "params": 7 }));
    assert!(session.hover().contains("About WORK-001"));

    session.ask("shutdown", Value::Null);
    session.send(json!({ "method": "exit" }));
    assert!(session.server.wait().unwrap().success());
}

#[test]
fn it_outlives_wrong_settings_a_switch_of_branch_and_a_folder_that_is_gone() {
    let sandbox = chain();
    let tree = Tree::init(&sandbox);
    sandbox.write("plan.toml", "\n[rules]\nnone-such = 'off'");
    let mut session = Session::start(&sandbox);
    session.open(SECOND);
    let shown = session.until_diagnosed("plan.toml", "there is no rule");
    assert_eq!(shown["params"]["diagnostics"][0]["range"]["start"]["line"], 2);
    assert_eq!(session.hover(), "");
    fs::remove_file(sandbox.root().join("plan.toml")).unwrap();
    session.until_diagnosed("plan.toml", "!there is no rule");

    tree.git(&["switch", "-qc", "without"]);
    tree.git(&["rm", "-q", FIRST]);
    tree.commit();
    session.until_diagnosed(SECOND, "broken-ref");
    tree.git(&["switch", "-q", "main"]);
    session.until_diagnosed(SECOND, "!broken-ref");

    plan_store::internal::retrying(|| fs::remove_dir_all(sandbox.root().join("plan"))).unwrap();
    session.until_diagnosed("plan.toml", "is gone");
    sandbox.write(FIRST, first("done"));
    // The answer does not wait for the watcher.
    assert!(session.hover().contains("done"));
}

#[test]
fn a_title_stays_text_in_a_hover() {
    let sandbox = chain();
    let title = r"\[x\](command:run) \<img src=x\>";
    sandbox.write(FIRST, work("WORK-001", "", "").replace("About", title));
    let mut session = Session::start(&sandbox);
    session.open(SECOND);
    let html = markdown::to_html(&session.hover());
    assert!(html.contains("[x](command:run) &lt;img src=x&gt;") && !html.contains("<a"), "{html}");
}

#[test]
fn a_byte_order_mark_that_the_editor_sends_takes_a_column() {
    let sandbox = chain();
    sandbox.write(FIRST, format!("\u{FEFF}{}", first("redy")));
    let mut session = Session::start(&sandbox);
    session.open(FIRST);
    let start = json!({ "line": 0, "character": 0 });
    let range = json!({ "start": start, "end": start });
    let params = json!({ "textDocument": { "uri": session.uri(FIRST) }, "range": range });
    let actions = session.ask("textDocument/codeAction", params);
    let edit = &actions["result"][0]["edit"]["changes"][session.uri(FIRST)][0];
    assert_eq!(edit["range"]["start"]["character"], first("redy").find("redy").unwrap() + 1);
}

#[test]
fn the_ready_list_has_each_item_with_its_place_or_says_why_not() {
    let sandbox = chain();
    let mut session = Session::start(&sandbox);
    let ready = &session.ask("plangraph/ready", Value::Null)["result"][0];
    assert_eq!(
        (&ready["total"], &ready["items"][0]["title"]),
        (&json!(1), &json!("About WORK-001"))
    );
    assert_eq!(ready["items"][0]["location"]["uri"], session.uri(FIRST));
    sandbox.write("plan.toml", "[rules");
    let ready = &session.ask("plangraph/ready", Value::Null)["result"][0];
    assert!(ready["error"].as_str().unwrap().starts_with("plan.toml:1"), "{ready}");
}
