//! The session: one thread takes the editor's messages and the plan's changes in turn.

use std::collections::BTreeSet;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::PathBuf;
use std::sync::mpsc::{Receiver, Sender};

use lsp_server::{ErrorCode as RpcCode, Message, Notification, Request, Response};
use plan_core::ops::ColumnUnit;
use plan_core::{Error, ErrorCode, Result};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use crate::client::{self, Client, MessageType};
use crate::projects::{Buffer, File, Projects};
use crate::protocol::InDocument;
use crate::transport::{self, Malformed};
use crate::uri;

pub(crate) enum Event {
    Message(Message),
    Malformed(Malformed),
    InputEnded,
    /// The project with this root has changed.
    Changed(PathBuf),
}

pub(crate) struct Server {
    pub client: Client,
    pub projects: Projects,
    phase: Phase,
    /// The files that were typed in since their diagnostics were sent, each with its project's root.
    typed: BTreeSet<(PathBuf, String)>,
    /// The roots of the projects in which any file's diagnostics may be out of date.
    changed: BTreeSet<PathBuf>,
    /// How many requests have gone to the editor.
    asked: i32,
}

#[derive(PartialEq, Eq)]
enum Phase {
    Starting,
    Running,
    ShutDown,
}

/// Why a request has no result.
struct Refusal(RpcCode, String);

impl Server {
    pub(crate) fn new(dir: Option<PathBuf>, events: Sender<Event>) -> Self {
        Self {
            client: Client::new(Value::Null),
            projects: Projects::new(dir, events),
            phase: Phase::Starting,
            typed: BTreeSet::new(),
            changed: BTreeSet::new(),
            asked: 0,
        }
    }

    pub(crate) fn run(mut self, events: &Receiver<Event>) -> Result<()> {
        loop {
            // Diagnostics wait until no message does, so that fast typing builds no queue.
            let event = match events.try_recv() {
                Ok(event) => event,
                Err(_) if self.publish_some() => continue,
                Err(_) => events.recv().unwrap_or(Event::InputEnded),
            };
            match event {
                Event::Message(Message::Request(request)) => self.answer(request),
                Event::Message(Message::Notification(heard)) if heard.method == "exit" => break,
                Event::Message(Message::Notification(heard)) => self.hear(heard),
                Event::Message(Message::Response(response)) => report_refused_edit(&response),
                Event::Malformed(malformed) => malformed.answer(),
                Event::Changed(root) => drop(self.changed.insert(root)),
                Event::InputEnded => return Ok(()),
            }
        }
        if self.phase == Phase::ShutDown {
            return Ok(());
        }
        Err(Error::new(ErrorCode::Io, "the editor sent `exit` with no `shutdown` before"))
    }

    /// The open file with this URI, if it lies in one of a plan's folders.
    pub(crate) fn plan_file(&self, uri: &str) -> Result<Option<File<'_>>> {
        let Some(file) = self.projects.file(uri) else { return Ok(None) };
        Ok(file.home.is_in_plan(file.path)?.then_some(file))
    }

    /// Sends a request whose answer nothing waits for.
    pub(crate) fn ask(&mut self, method: &str, parameters: Value) {
        self.asked = self.asked.wrapping_add(1);
        transport::send(Request::new(self.asked.into(), method.to_owned(), parameters));
    }

    /// Brings one file or one project up to date, and says whether there was any.
    fn publish_some(&mut self) -> bool {
        let unit = self.client.column_unit();
        if self.phase != Phase::Running {
            return false;
        }
        if let Some((root, path)) = self.typed.pop_first() {
            if let Some(served) = self.projects.at_root(&root) {
                guard(|| served.publish_file(&path, unit)).unwrap_or_else(log);
            }
        } else if let Some(root) = self.changed.pop_first() {
            if let Some(served) = self.projects.at_root(&root) {
                guard(|| served.publish_all(unit)).unwrap_or_else(log);
            }
            if self.client.can("workspace/inlayHint/refreshSupport") {
                self.ask("workspace/inlayHint/refresh", Value::Null);
            }
            if self.client.can("experimental/planChanged") {
                client::notify("plangraph/changed", json!({}));
            }
        } else {
            return false;
        }
        true
    }

    fn answer(&mut self, Request { id, method, params }: Request) {
        let outcome = guard(|| self.result_of(&method, params));
        transport::send(match outcome.unwrap_or_else(|error| Err(error.into())) {
            Ok(result) => Response::new_ok(id, result),
            Err(Refusal(code, message)) => Response::new_err(id, code as i32, message),
        });
    }

    fn result_of(&mut self, method: &str, params: Value) -> Result<Value, Refusal> {
        let refuse = |code, why: &str| Err(Refusal(code, why.to_owned()));
        match (&self.phase, method) {
            (Phase::Starting, "initialize") => {
                self.client = Client::new(params);
                self.phase = Phase::Running;
                return Ok(self.client.offer());
            }
            (Phase::Starting, _) => {
                return refuse(RpcCode::ServerNotInitialized, "send `initialize`");
            }
            (Phase::ShutDown, _) => return refuse(RpcCode::InvalidRequest, "it has shut down"),
            (Phase::Running, "initialize") => return refuse(RpcCode::InvalidRequest, "it runs"),
            (Phase::Running, _) => self.projects.adopt_strays()?,
        }
        let answer = match method {
            "shutdown" => {
                self.phase = Phase::ShutDown;
                return Ok(Value::Null);
            }
            // A person has asked for these three, and should hear why nothing happens.
            "textDocument/prepareRename" => return Ok(self.prepare_rename(read(params)?)?),
            "textDocument/rename" => return Ok(self.rename(read(params)?)?),
            "workspace/executeCommand" => return Ok(self.execute(read(params)?)?),
            "textDocument/completion" => self.completion(read(params)?),
            "textDocument/hover" => self.hover(read(params)?),
            "textDocument/definition" => self.definition(read(params)?),
            "textDocument/references" => self.references(read(params)?),
            "textDocument/documentSymbol" => self.document_symbols(read(params)?),
            "textDocument/inlayHint" => self.inlay_hints(read(params)?),
            "textDocument/codeAction" => self.code_actions(read(params)?),
            "workspace/symbol" => Ok(self.workspace_symbols(read(params)?)),
            "plangraph/ready" => Ok(self.ready()),
            _ => return refuse(RpcCode::MethodNotFound, &format!("there is no method `{method}`")),
        };
        // An editor sends the others all the time. That the plan cannot be read shows once, as a diagnostic.
        Ok(answer.unwrap_or_else(|error| {
            log(error);
            Value::Null
        }))
    }

    fn hear(&mut self, Notification { method, params }: Notification) {
        if self.phase == Phase::Running
            && let Err(Refusal(_, why)) =
                guard(|| self.follow(&method, params)).unwrap_or_else(|error| Err(error.into()))
        {
            log(format!("{method}: {why}"));
        }
    }

    /// Some editors send a file's byte order mark and count it as a character, which plangraph does not.
    /// Spaces of the same width keep the columns of the first line right.
    fn without_mark(&self, text: String) -> String {
        let spaces = if self.client.column_unit() == ColumnUnit::Utf8 { "   " } else { " " };
        text.strip_prefix('\u{FEFF}').map(|rest| format!("{spaces}{rest}")).unwrap_or(text)
    }

    fn follow(&mut self, method: &str, params: Value) -> Result<(), Refusal> {
        match method {
            "initialized" => {
                let folders: Vec<_> = self.client.folders().filter_map(uri::to_path).collect();
                folders.iter().for_each(|folder| drop(self.projects.find(folder)));
            }
            "workspace/didChangeWorkspaceFolders" => {
                let added = params["event"]["added"].as_array().into_iter().flatten();
                let folders = added.filter_map(|folder| uri::to_path(folder["uri"].as_str()?));
                folders.for_each(|folder| drop(self.projects.find(&folder)));
            }
            "textDocument/didOpen" | "textDocument/didChange" => {
                let Synced { text_document: document, mut content_changes } = read(params)?;
                let text = content_changes.pop().map(|change| change.text).or(document.text);
                let Some(text) = text else { return Ok(()) };
                let buffer = Buffer { version: document.version, text: self.without_mark(text) };
                self.typed.extend(self.projects.set(&document.uri, buffer)?);
            }
            "textDocument/didClose" => {
                let InDocument { text_document } = read(params)?;
                self.changed.extend(self.projects.close(&text_document.uri)?);
            }
            _ => {}
        }
        Ok(())
    }
}

/// The parameters of `didOpen` and of `didChange`.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Synced {
    text_document: SyncedDocument,
    #[serde(default)]
    content_changes: Vec<WholeText>,
}

#[derive(Deserialize)]
struct SyncedDocument {
    uri: String,
    version: i64,
    text: Option<String>,
}

#[derive(Deserialize)]
struct WholeText {
    text: String,
}

fn read<T: DeserializeOwned>(params: Value) -> Result<T, Refusal> {
    serde_json::from_value(params)
        .map_err(|error| Refusal(RpcCode::InvalidParams, error.to_string()))
}

impl From<Error> for Refusal {
    fn from(error: Error) -> Self {
        let hint = error.hint.map(|hint| format!(" ({hint})")).unwrap_or_default();
        Self(RpcCode::RequestFailed, error.message + &hint)
    }
}

/// Even a panic costs only one message.
fn guard<T>(work: impl FnOnce() -> T) -> Result<T> {
    catch_unwind(AssertUnwindSafe(work))
        .map_err(|_| Error::new(ErrorCode::Internal, "plangraph panicked"))
}

fn log(message: impl ToString) {
    let kind = MessageType::Log as u8;
    client::notify("window/logMessage", json!({ "type": kind, "message": message.to_string() }));
}

fn report_refused_edit(response: &Response) {
    if let Ok(result) = &response.response_result
        && result["applied"] == false
    {
        let why = result["failureReason"].as_str().unwrap_or("a file has changed meanwhile");
        client::show(MessageType::Error, &format!("The editor did not make the change: {why}"));
    }
}
