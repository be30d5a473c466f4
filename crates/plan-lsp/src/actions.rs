//! What changes text: quick fixes, ticks, statuses and renaming. The editor makes each change.

use plan_core::ops::{FileAction, FileEdit, LocateOutput, LocatedCheckbox, TextEditsInput};
use plan_core::{Error, ErrorCode, Result};
use serde::Deserialize;
use serde_json::{Map, Value, json};

use crate::client::{self, MessageType};
use crate::diagnostics::diagnostic;
use crate::navigation::Named;
use crate::projects::{File, Served};
use crate::protocol::{self, AtPosition, InRange, label};
use crate::server::Server;

pub(crate) const QUICK_FIX: &str = "quickfix";
pub(crate) const REWRITE: &str = "refactor.rewrite";

/// The command behind a tick or a status. Its edit is only worked out once someone picks it.
pub(crate) const UPDATE: &str = "plangraph.update";

const TITLE_CHARACTERS: usize = 50;

#[derive(Deserialize)]
pub(crate) struct ActionRequest {
    #[serde(flatten)]
    at: InRange,
    #[serde(default)]
    context: Value,
}

#[derive(Deserialize)]
pub(crate) struct Command {
    command: String,
    /// The URI of an open file in the project, and the input of `update`.
    arguments: (String, Value),
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct RenameRequest {
    #[serde(flatten)]
    at: AtPosition,
    new_name: String,
}

impl Server {
    pub(crate) fn code_actions(&self, request: ActionRequest) -> Result<Value> {
        let ActionRequest { at: InRange { text_document, range }, context } = request;
        let uri = text_document.uri;
        let Some(file) = self.plan_file(&uri)? else { return Ok(Value::Null) };
        let is_wanted = |kind: &str| {
            let Some(only) = context["only"].as_array() else { return true };
            only.iter().filter_map(Value::as_str).any(|asked| kind.starts_with(asked))
        };
        let mut actions = Vec::new();
        if is_wanted(QUICK_FIX) {
            let issues = file.home.issues_in(file.path, self.client.column_unit())?;
            for issue in issues.iter().filter(|issue| range.has_line(issue.line)) {
                actions.extend(issue.fixes.iter().map(|fix| {
                    json!({
                        "title": fix.title,
                        "kind": QUICK_FIX,
                        "diagnostics": [diagnostic(issue)],
                        "isPreferred": issue.fixes.len() == 1,
                        "edit": { "changes": { &uri: protocol::text_edits(&fix.edits) } },
                    })
                }));
            }
        }
        if is_wanted(REWRITE) && self.client.can("workspace/applyEdit") {
            let found = self.locate(file, range.start)?;
            let is_at_its_name = found.entity.as_ref().is_some_and(|entity| {
                entity.path == file.path && range.has_line(entity.name_range.start.line)
            });
            // Asked by a person, the statuses are offered anywhere. Otherwise each line would have a light bulb.
            let with_statuses = is_at_its_name || context["triggerKind"] != 2;
            for (title, input) in updates(&found, with_statuses) {
                let command =
                    json!({ "title": title, "command": UPDATE, "arguments": [uri, input] });
                actions.push(json!({ "title": title, "kind": REWRITE, "command": command }));
            }
        }
        Ok(actions.into())
    }

    pub(crate) fn execute(&mut self, Command { command, arguments }: Command) -> Result<Value> {
        let (uri, input) = arguments;
        let file = self.projects.file(&uri).filter(|_| command == UPDATE);
        let file = file.ok_or_else(|| refusal(format!("`{command}` cannot be run for {uri}")))?;
        let (edit, _) = self.edit_of(file, "update", input)?;
        self.ask("workspace/applyEdit", json!({ "edit": edit }));
        Ok(Value::Null)
    }

    pub(crate) fn prepare_rename(&self, request: AtPosition) -> Result<Value> {
        let Some(named) = self.named_at(&request)? else { return Ok(Value::Null) };
        // Asking for the id that it has shows, before another is typed, whether it can be changed at all.
        let same = TextEditsInput::new("renumber", renumbering(&named, &named.id));
        if let Err(error) = named.file.home.project.text_edits(&same)
            && error.code != ErrorCode::IdTaken
        {
            return Err(error);
        }
        Ok(json!({ "range": protocol::range(named.range), "placeholder": named.id }))
    }

    pub(crate) fn rename(&self, request: RenameRequest) -> Result<Value> {
        let Some(named) = self.named_at(&request.at)? else { return Ok(Value::Null) };
        let input = renumbering(&named, request.new_name.trim());
        let (edit, output) = self.edit_of(named.file, "renumber", input)?;
        let lists = ["undecided", "mentions"].map(|key| output[key].as_array());
        let left: Vec<_> = lists.into_iter().flatten().flatten().collect();
        if let Some(first) = left.first() {
            let place = format!("{}:{}", first["path"].as_str().unwrap_or_default(), first["line"]);
            let others = if left.len() > 1 {
                format!(" and {} more", left.len() - 1)
            } else {
                String::new()
            };
            let message = format!(
                "{} still stands at {place}{others}, where it may mean something else",
                named.id
            );
            client::show(MessageType::Warning, &message);
        }
        Ok(edit)
    }

    /// Tries an operation, shows its warnings, and gives its `WorkspaceEdit` and its output.
    fn edit_of(&self, file: File, op: &str, input: Value) -> Result<(Value, Value)> {
        let mut input = TextEditsInput::new(op, input);
        input.column_unit = self.client.column_unit();
        let found = file.home.project.text_edits(&input)?;
        let edit = self.workspace_edit(file.home, &found.files)?;
        let warnings = found.output["warnings"].as_array().into_iter().flatten();
        for warning in warnings.filter_map(Value::as_str) {
            client::show(MessageType::Warning, warning);
        }
        Ok((edit, found.output))
    }

    fn workspace_edit(&self, home: &Served, files: &[FileEdit]) -> Result<Value> {
        let can_rename = self.client.lists("workspace/workspaceEdit/resourceOperations", "rename");
        let is_beyond = |file: &&FileEdit| {
            file.action != FileAction::Change || file.new_path.is_some() && !can_rename
        };
        if let Some(file) = files.iter().find(is_beyond) {
            let message = format!("this editor cannot be asked to move {}", file.path);
            return Err(refusal(message).with_hint("use the `plan` command"));
        }
        let mut changes = Map::new();
        let mut steps = Vec::new();
        let mut renames = Vec::new();
        for file in files {
            let (uri, edits) = (home.uri(&file.path), protocol::text_edits(&file.edits));
            let document = json!({ "uri": uri, "version": home.version(&file.path) });
            steps.push(json!({ "textDocument": document, "edits": edits }));
            if let Some(path) = &file.new_path {
                renames.push(json!({ "kind": "rename", "oldUri": uri, "newUri": home.uri(path) }));
            }
            changes.insert(uri, edits);
        }
        if renames.is_empty() && !self.client.can("workspace/workspaceEdit/documentChanges") {
            return Ok(json!({ "changes": changes }));
        }
        steps.append(&mut renames);
        Ok(json!({ "documentChanges": steps }))
    }
}

/// The ticks and statuses that can be set at a place, each as a title and the input of `update`.
fn updates(found: &LocateOutput, with_statuses: bool) -> Vec<(String, Value)> {
    let Some(entity) = &found.entity else { return Vec::new() };
    let toggle = |it: &LocatedCheckbox, to_tick: &str, to_clear: &str| {
        let (verb, field) = if it.checked { ("Untick", to_clear) } else { ("Tick", to_tick) };
        // A box's number holds only for the text that it was found in.
        let revision = found.revision.as_ref().filter(|_| it.owner == entity.id);
        let input = json!({ "id": it.owner, field: it.number, "ifRevision": revision });
        (format!("{verb} “{}”", label(&it.text, TITLE_CHARACTERS)), input)
    };
    let mut updates = Vec::new();
    updates.extend(found.criterion.as_ref().map(|it| toggle(it, "checkAt", "uncheckAt")));
    updates.extend(found.step.as_ref().map(|it| toggle(it, "step", "undoStep")));
    for status in found.statuses.iter().filter(|_| with_statuses) {
        let title = format!("Set {} to {status}", entity.id);
        updates.push((title, json!({ "id": entity.id, "status": status })));
    }
    updates
}

/// The input of `renumber`. Where two files have one id, only a declaration says which is meant.
fn renumbering(named: &Named, new: &str) -> Value {
    let file = named.is_declaration.then_some(named.file.path);
    json!({ "old": named.id, "new": new, "file": file })
}

fn refusal(message: String) -> Error {
    Error::new(ErrorCode::InvalidInput, message)
}
