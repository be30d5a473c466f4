//! Reading the cases.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use anyhow::{Context, Result};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

use super::{Files, files_under, pattern};

const DIR: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/conformance");
const LEFT_OUT: &str = "left-out.json";

/// A project, and calls to make on it in order.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Case {
    /// What the case shows, after the name of its file.
    pub name: String,
    #[serde(default)]
    files: Map<String, Value>,
    #[serde(default)]
    pub(super) git: bool,
    /// The calls, each with what it should do.
    pub calls: Vec<Call>,
}

/// One call, and what it should do.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Call {
    /// The operation's name.
    pub op: String,
    /// Its input.
    #[serde(default)]
    pub input: Map<String, Value>,
    /// The same as arguments of `plan`, where they do not follow from the input.
    pub cli: Option<Vec<String>>,
    /// The pattern for its output.
    #[serde(default)]
    pub output: Value,
    /// The pattern for its error, if it should fail.
    pub error: Option<Value>,
    #[serde(default)]
    pub(super) changes: Map<String, Value>,
}

impl Case {
    /// The shared project with this case's own changes.
    pub(super) fn files(&self) -> Result<Files> {
        let mut files = files_under(&Path::new(DIR).join("project"))?;
        for (path, change) in &self.files {
            let text = pattern::changed_text(change, files.remove(path).as_deref());
            files.extend(text.with_context(|| path.clone())?.map(|text| (path.clone(), text)));
        }
        Ok(files)
    }

    /// Whether it cannot run on files in memory.
    pub fn needs_disk(&self) -> bool {
        let in_core = |op| plan_core::signatures().any(|it| it.name() == op);
        self.git || !self.calls.iter().all(|call| in_core(call.op.as_str()))
    }

    pub(super) fn names(&self, path: &str) -> bool {
        self.files.contains_key(path) || self.calls.iter().any(|it| it.changes.contains_key(path))
    }
}

/// Every case, in a stable order.
pub fn cases() -> Result<Vec<Case>> {
    let mut names = Vec::new();
    for entry in fs::read_dir(DIR)? {
        names.push(entry?.file_name().to_string_lossy().into_owned());
    }
    names.retain(|name| name.ends_with(".json") && name != LEFT_OUT);
    names.sort();
    let mut cases = Vec::new();
    for file in names {
        let named = |case: Case| Case { name: format!("{file}: {}", case.name), ..case };
        cases.extend(read::<Vec<Case>>(&file)?.into_iter().map(named));
    }
    Ok(cases)
}

/// For each surface, the operations that it lacks on purpose, each with the reason.
pub fn left_out() -> Result<BTreeMap<String, BTreeMap<String, String>>> {
    read(LEFT_OUT)
}

fn read<T: DeserializeOwned>(name: &str) -> Result<T> {
    let text = fs::read_to_string(Path::new(DIR).join(name))?;
    serde_json::from_str(&text).with_context(|| format!("in tests/conformance/{name}"))
}
