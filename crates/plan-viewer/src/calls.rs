//! The server's side of `call(name, input)`.

use std::hash::{DefaultHasher, Hash, Hasher};

use plan_core::internal::parse_input;
use plan_core::ops::DriftInput;
use plan_core::{Error, ErrorCode, Result};
use plan_store::Project;
use serde::Deserialize;
use serde_json::{Map, Value, json};

use crate::writes::LastChange;

/// The operations that a page may run, with the fields that it may give. Naming them keeps out those
/// that repair (`fix`) or read other files (`resolveFile`, `from`, `path`), including any that are added later.
const READS: &[(&str, &str)] = &[
    ("status", "milestone"),
    ("next", "count"),
    (
        "list",
        "type status stage parent tag milestone assignee ready blocked sort descending limit offset facets",
    ),
    (
        "search",
        "type status stage parent tag milestone assignee ready blocked sort descending limit offset text",
    ),
    ("show", "id"),
    ("form", "id type"),
    ("render", "id fragment href"),
    ("context", "id include markdown"),
    ("graph", "id milestone open"),
    ("validate", ""),
    ("review_show", "id"),
    ("trace", ""),
    ("drift", ""),
];

/// The same for those that write. Each step of a `batch` is held to its own row.
const WRITES: &[(&str, &str)] = &[
    ("create", "type id title body criteria steps blockedBy attrs dryRun"),
    (
        "update",
        "id ifRevision status checkAt uncheckAt step undoStep attrs unset blockedBy unblock resolve",
    ),
    (
        "edit",
        "id ifRevision title replace setSection removeSection addCriterion rewordCriterion removeCriterion",
    ),
    ("delete", "id ifRevision unlink dryRun"),
    ("review_apply", "id ifRevision edits"),
    ("batch", "steps dryRun"),
];

/// Whether a call is only for those who have the token. `drift` only reads, but it has git look
/// at the whole repository.
pub(crate) fn needs_token(name: &str) -> bool {
    matches!(name, "undo" | "drift") || fields_of(WRITES, name).is_some()
}

/// `writable` says whether the caller has the token, which the server checks if the call [`needs_token`].
pub(crate) fn call(
    project: &Project,
    last: &LastChange,
    name: &str,
    input: &str,
    writable: bool,
) -> Result<String> {
    match name {
        "project" => return describe(project, writable),
        "source" => return source(project, input),
        "layout" => return plan_layout::layout(input).map_err(|error| invalid(error.to_string())),
        "undo" => return last.undo(project, input),
        _ => check(name, &parse_input(input)?)?,
    }
    match name {
        // The plan alone answers. On the project, this would quote commits and lines of code.
        "trace" => project.load()?.call(name, input),
        "drift" => drift(project),
        _ if fields_of(WRITES, name).is_some() => last.write(project, name, input),
        _ => project.call(name, input),
    }
}

fn fields_of(table: &[(&str, &'static str)], name: &str) -> Option<&'static str> {
    table.iter().find(|(known, _)| *known == name).map(|(_, fields)| *fields)
}

fn check(name: &str, input: &Map<String, Value>) -> Result<()> {
    let Some(allowed) = fields_of(READS, name).or(fields_of(WRITES, name)) else {
        let message = format!("the viewer has no call `{name}`");
        return Err(Error::new(ErrorCode::UnknownOperation, message));
    };
    let takes = |field: &str| allowed.split_whitespace().any(|known| known == field);
    if let Some(field) = input.keys().find(|field| !takes(field)) {
        return Err(invalid(format!("the viewer does not take `{field}` for `{name}`")));
    }
    if takes("ifRevision") && !input.get("ifRevision").is_some_and(Value::is_string) {
        return Err(invalid("a change from a page needs `ifRevision`".to_owned()));
    }
    if name == "batch" {
        let steps = input.get("steps").cloned().unwrap_or_default();
        let steps: Vec<Map<String, Value>> = serde_json::from_value(steps)
            .map_err(|_| invalid("`steps` must be a list of objects".to_owned()))?;
        for mut step in steps {
            match step.remove("op").as_ref().and_then(Value::as_str) {
                Some(operation @ ("update" | "edit")) => check(operation, &step)?,
                _ => return Err(invalid("a step from a page is an update or an edit".to_owned())),
            }
        }
    }
    Ok(())
}

/// Leaves out the passages that differ, which may come from any file of the repository.
fn drift(project: &Project) -> Result<String> {
    let mut output = project.drift(&DriftInput::default())?;
    output.findings.iter_mut().for_each(|finding| finding.changes.clear());
    Ok(json!(output).to_string())
}

/// Pages ask for this after each change, and draw again when `version` changes.
fn describe(project: &Project, writable: bool) -> Result<String> {
    let plan = project.load()?;
    let mut hasher = DefaultHasher::new();
    plan.documents().for_each(|file| (file.path(), file.revision()).hash(&mut hasher));
    // The settings and the claims change answers too, and are not among the documents.
    format!("{:?}", (plan.config(), plan.env())).hash(&mut hasher);
    let version = format!("{:x}", hasher.finish());
    Ok(json!({ "name": crate::name(project), "version": version, "writable": writable })
        .to_string())
}

/// Looks among the files that were scanned, and so never opens a path that a page names.
fn source(project: &Project, input: &str) -> Result<String> {
    #[derive(Deserialize)]
    struct Input {
        path: String,
    }
    let Input { path } = parse_input(input)?;
    match project.load()?.document(&path) {
        Some(file) => Ok(json!({ "text": file.text() }).to_string()),
        None => Err(Error::new(ErrorCode::NotFound, format!("the plan has no file `{path}`"))),
    }
}

pub(crate) fn invalid(message: String) -> Error {
    Error::new(ErrorCode::InvalidInput, message)
}
