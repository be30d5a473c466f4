//! How a host hands files to a [`Workspace`], and runs operations on it.

use std::collections::BTreeMap;

use serde_json::{Map, Value};

use super::Include;
use super::table::{Edit, Request};
use crate::edit::{Change, Edited};
use crate::format::{Config, Document, Root};
use crate::graph::Workspace;
use crate::text::path;
use crate::{Error, Result, limits, rules};

impl Config {
    /// Reads the settings of the project at `root`. `dir` names its plan folder, whatever they say.
    pub fn load(root: &dyn Root, dir: Option<&str>) -> Result<Self> {
        let config = Self::read(root, dir)?;
        rules::check_settings(&config)?;
        Include::configured(&config)?;
        Ok(config)
    }
}

impl Workspace {
    /// Opens files given as `(path, content)`, with paths from the project root.
    ///
    /// A `plan.toml` among them is obeyed, and so is the configuration of another tool whose format
    /// we read. Files outside the plan's folders are kept but not parsed. Only a path that leaves the
    /// project, a wrong configuration or too many files is an error.
    pub fn from_files<P, C>(files: impl IntoIterator<Item = (P, C)>) -> Result<Self>
    where
        P: AsRef<str>,
        C: Into<Vec<u8>>,
    {
        // Of two files with one path, the later counts.
        let mut by_path: BTreeMap<String, Vec<u8>> = BTreeMap::new();
        for (path, content) in files {
            by_path.insert(file_path(path.as_ref())?, content.into());
        }
        check_file_count(by_path.len())?;
        let config = Config::load(&by_path, None)?;
        let documents: Vec<_> = by_path
            .into_iter()
            .map(|(path, bytes)| Document::parse(path, bytes, &config))
            .collect();
        Ok(Self::new(config, documents))
    }

    /// Adds or replaces one file. No other is parsed again, unless this one changes the configuration.
    pub fn set_file(&mut self, path: &str, content: impl Into<Vec<u8>>) -> Result<()> {
        let path = file_path(path)?;
        check_file_count(self.files().len() + usize::from(self.document(&path).is_none()))?;
        let document = Document::parse(path.clone(), content, self.config());
        self.change_file(&path, Some(document))
    }

    /// Removes one file, and returns whether it was there.
    pub fn remove_file(&mut self, path: &str) -> Result<bool> {
        let path = file_path(path)?;
        let was_there = self.document(&path).is_some();
        self.change_file(&path, None)?;
        Ok(was_there)
    }

    /// Runs an edit and, unless it is a dry run, applies it here. The host saves the changes.
    #[doc(hidden)]
    pub fn run_edit<E: Edit + ?Sized>(&mut self, edit: &E) -> Result<Edited<E::Output>> {
        let edited = edit.run(self)?;
        if !edit.is_dry_run() {
            self.apply(&edited.changes)?;
        }
        Ok(edited)
    }

    /// Runs an operation by name, with JSON in and out.
    ///
    /// The result of an edit gains `changedFiles`, which maps each path to its new text, or to
    /// `null` for a removed file. A dry run lists them too, but applies nothing.
    pub fn call(&mut self, operation: &str, input: &str) -> Result<String> {
        let request = Request::parse(operation, input)?;
        let Edited { output: mut json, changes } = self.run_edit(&request)?;
        if request.is_edit() {
            let mut files = Map::new();
            files.extend(changes.iter().map(|c| (c.path().to_owned(), c.text().into())));
            // Every output is an object with at least one key, so one more goes before its brace.
            json.pop();
            json.push_str(&format!(",\"changedFiles\":{}}}", Value::Object(files)));
        }
        Ok(json)
    }

    pub(crate) fn apply(&mut self, changes: &[Change]) -> Result<()> {
        for deleted in changes.iter().flat_map(Change::deleted) {
            self.env_mut().claims.remove(&deleted.id);
            self.env_mut().reserved_ids.extend(deleted.used_ids.iter().cloned());
        }
        changes
            .iter()
            .try_for_each(|change| self.change_file(change.path(), change.document(self.config())))
    }

    /// If the new settings are wrong, the workspace stays as it was.
    fn change_file(&mut self, path: &str, document: Option<Document>) -> Result<()> {
        let old = self.document(path).cloned();
        self.put(path, document);
        if !self.config().is_outdated_by(path, self.files()) {
            return Ok(());
        }
        let config = Config::load(self.files(), None).inspect_err(|_| self.put(path, old))?;
        // The bytes of a file that was skipped are gone, so it stays as it is.
        let reparse = |old: &Document| match old.doubt() {
            Some(_) if old.text().is_empty() => old.clone(),
            _ => Document::parse(old.path(), old.source.bytes(), &config),
        };
        let documents: Vec<_> = self.documents().map(reparse).collect();
        *self = self.with_config(config.into(), documents);
        Ok(())
    }
}

/// The one spelling of the path of a file inside the project.
pub fn file_path(given: &str) -> Result<String> {
    Some(path::normalize(given)?)
        .filter(|path| !path.is_empty())
        .ok_or_else(|| Error::invalid(format!("`{given}` is not the path of a file")))
}

fn check_file_count(count: usize) -> Result<()> {
    limits::check(count, "files", limits::FILES)
}
