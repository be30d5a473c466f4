//! The server's side of `call(name, input)`.

use std::hash::{DefaultHasher, Hash, Hasher};

use plan_core::internal::parse_input;
use plan_core::{Error, ErrorCode, Result};
use plan_store::Project;
use serde::Deserialize;
use serde_json::{Map, Value, json};

/// The operations that a page may run, with the fields that it may give. Naming them keeps out those
/// that write (`fix`) or read other files (`resolveFile`), including any that are added later.
const ALLOWED: &[(&str, &str)] = &[
    ("status", "milestone"),
    ("next", "count"),
    ("list", "type status stage parent tag milestone assignee sort descending limit offset facets"),
    ("search", "type status stage parent tag milestone assignee sort descending limit offset text"),
    ("show", "id"),
    ("render", "id fragment href"),
    ("context", "id include markdown"),
    ("graph", "id milestone open"),
    ("validate", ""),
    (WRITE, "id ifRevision status checkAt uncheckAt step undoStep"),
];

/// The one call that writes.
pub(crate) const WRITE: &str = "update";

/// `writable` says whether the caller has the token, which the server checks before a [`WRITE`].
pub(crate) fn call(project: &Project, name: &str, input: &str, writable: bool) -> Result<String> {
    match name {
        "project" => describe(project, writable),
        "source" => source(project, input),
        "layout" => plan_layout::layout(input).map_err(|error| invalid(error.to_string())),
        _ => check(name, input).and_then(|()| project.call(name, input)),
    }
}

fn check(name: &str, input: &str) -> Result<()> {
    let Some((_, allowed)) = ALLOWED.iter().find(|(known, _)| *known == name) else {
        let message = format!("the viewer has no call `{name}`");
        return Err(Error::new(ErrorCode::UnknownOperation, message));
    };
    let fields: Map<String, Value> = parse_input(input)?;
    match fields.keys().find(|field| !allowed.split(' ').any(|known| known == *field)) {
        Some(field) => Err(invalid(format!("the viewer does not take `{field}` for `{name}`"))),
        None if name == WRITE && !fields.contains_key("ifRevision") => {
            Err(invalid("a change from a page needs `ifRevision`".to_owned()))
        }
        None => Ok(()),
    }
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
