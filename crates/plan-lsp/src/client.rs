//! What the editor can do, and what the server offers it.

use lsp_server::Notification;
use plan_core::ops::ColumnUnit;
use serde_json::{Value, json};

use crate::{actions, transport};

/// The ways to count a column, by the protocol's names. Every editor knows the first.
const UNITS: [(&str, ColumnUnit); 3] =
    [("utf-16", ColumnUnit::Utf16), ("utf-8", ColumnUnit::Utf8), ("utf-32", ColumnUnit::Scalars)];

/// The parameters of `initialize`.
pub(crate) struct Client(Value);

#[derive(Clone, Copy)]
pub(crate) enum MessageType {
    Error = 1,
    Warning = 2,
    Log = 4,
}

impl Client {
    pub(crate) fn new(parameters: Value) -> Self {
        Self(parameters)
    }

    /// The answer to `initialize`.
    pub(crate) fn offer(&self) -> Value {
        let capabilities = json!({
            "positionEncoding": self.encoding().0,
            // Each change brings the whole text.
            "textDocumentSync": { "openClose": true, "change": 1 },
            "completionProvider": { "triggerCharacters": ["\"", "'", "-", "#"] },
            "hoverProvider": true,
            "definitionProvider": true,
            "referencesProvider": true,
            "renameProvider": { "prepareProvider": true },
            "documentSymbolProvider": true,
            "workspaceSymbolProvider": true,
            "inlayHintProvider": true,
            "codeActionProvider": { "codeActionKinds": [actions::QUICK_FIX, actions::REWRITE] },
            "executeCommandProvider": { "commands": [actions::UPDATE] },
            "workspace": { "workspaceFolders": { "supported": true, "changeNotifications": true } },
        });
        let about = json!({ "name": "plangraph", "version": env!("CARGO_PKG_VERSION") });
        json!({ "capabilities": capabilities, "serverInfo": about })
    }

    pub(crate) fn column_unit(&self) -> ColumnUnit {
        self.encoding().1
    }

    fn encoding(&self) -> (&'static str, ColumnUnit) {
        let preferred = self.list("/capabilities/general/positionEncodings");
        let known = |name: &Value| UNITS.into_iter().find(|(known, _)| name == known);
        preferred.iter().find_map(known).unwrap_or(UNITS[0])
    }

    /// The URIs of the folders that the editor has open.
    pub(crate) fn folders(&self) -> impl Iterator<Item = &str> {
        let folders = self.list("/workspaceFolders").iter().map(|folder| &folder["uri"]);
        folders.chain(self.0.get("rootUri")).filter_map(Value::as_str)
    }

    /// Whether it has the capability at this path, such as `workspace/applyEdit`.
    pub(crate) fn can(&self, capability: &str) -> bool {
        self.0.pointer(&format!("/capabilities/{capability}")) == Some(&Value::Bool(true))
    }

    /// Whether the list of capabilities at this path has `entry`.
    pub(crate) fn lists(&self, capability: &str, entry: &str) -> bool {
        self.list(&format!("/capabilities/{capability}")).iter().any(|listed| listed == entry)
    }

    fn list(&self, pointer: &str) -> &[Value] {
        self.0.pointer(pointer).and_then(Value::as_array).map_or(&[], Vec::as_slice)
    }
}

pub(crate) fn notify(method: &str, parameters: Value) {
    transport::send(Notification::new(method.to_owned(), parameters));
}

pub(crate) fn show(kind: MessageType, message: &str) {
    notify("window/showMessage", json!({ "type": kind as u8, "message": message }));
}
