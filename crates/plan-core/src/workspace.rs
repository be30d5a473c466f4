//! A set of parsed files, and the graph over them.

use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};

use serde_json::{Map, Value, json};

use crate::graph::{Graph, Node, Target};
use crate::ops::UnreadableFile;
use crate::text::{Source, path, words};
use crate::{
    Change, Config, Document, Edit, Edited, Env, Error, ErrorCode, HostFile, Request, Result, env,
    limits, sort,
};

/// A plan in memory: its files, read as one graph.
///
/// Every operation is a method here. Cloning is cheap, and clones do not affect each other.
#[derive(Debug, Clone, Default)]
pub struct Workspace {
    config: Arc<Config>,
    documents: Arc<BTreeMap<String, Document>>,
    /// Built on first use, and shared with clones until one of them changes.
    graph: Arc<OnceLock<Graph>>,
    /// Found on first use and shared, like the graph.
    unreadable: Arc<OnceLock<Vec<UnreadableFile>>>,
    env: Env,
}

impl Workspace {
    /// Opens files given as `(path, content)`, with paths from the project root.
    ///
    /// A `plan.toml` among them is obeyed. Files outside the plan's folders are kept but not parsed.
    /// Only a path that leaves the project, a wrong configuration or too many files is an error.
    pub fn from_files<P, C>(files: impl IntoIterator<Item = (P, C)>) -> Result<Self>
    where
        P: AsRef<str>,
        C: Into<Vec<u8>>,
    {
        let mut read = Vec::new();
        for (path, content) in files {
            read.push((file_path(path.as_ref())?, content.into()));
        }
        Self::from_bytes(read)
    }

    fn from_bytes(mut files: Vec<(String, Vec<u8>)>) -> Result<Self> {
        // Of two files with one path, the later counts.
        files.reverse();
        sort::by(&mut files, |a, b| a.0.cmp(&b.0));
        files.dedup_by(|a, b| a.0 == b.0);
        check_file_count(files.len())?;
        let bytes_of = |name: &str| Some(files.iter().find(|(path, _)| path == name)?.1.clone());
        let config = Config::load(|name| Ok(bytes_of(name)))?;
        let parse = |(path, bytes)| Document::parse(path, bytes, &config);
        let documents: Vec<_> = files.into_iter().map(parse).collect();
        Ok(Self::new(config, documents))
    }

    /// Joins documents that were parsed with this `config`.
    #[doc(hidden)]
    pub fn new(config: Config, documents: impl IntoIterator<Item = Document>) -> Self {
        let documents =
            documents.into_iter().map(|document| (document.path().to_owned(), document));
        Self {
            config: Arc::new(config),
            documents: Arc::new(sort::map(documents)),
            ..Self::default()
        }
    }

    /// Adds or replaces one file. No other is parsed again, unless this one is the configuration.
    pub fn set_file(&mut self, path: &str, content: impl Into<Vec<u8>>) -> Result<()> {
        let path = file_path(path)?;
        check_file_count(self.documents.len() + usize::from(!self.documents.contains_key(&path)))?;
        let document = Document::parse(path.clone(), content, &self.config);
        self.change_file(&path, Some(document))
    }

    /// Removes one file, and returns whether it was there.
    pub fn remove_file(&mut self, path: &str) -> Result<bool> {
        let path = file_path(path)?;
        let found = self.documents.contains_key(&path);
        self.change_file(&path, None).map(|()| found)
    }

    /// Sets the date that edits record, as in `2026-01-31`. Until it is set, they record none.
    pub fn set_today(&mut self, date: &str) -> Result<()> {
        if !env::is_date(date) {
            let message = format!("`today` must be a date such as 2026-01-31, not `{date}`");
            return Err(Error::invalid(message));
        }
        self.env.today = Some(date.to_owned());
        Ok(())
    }

    /// The file at this path from the project root.
    #[doc(hidden)]
    pub fn document(&self, path: &str) -> Option<&Document> {
        self.documents.get(path)
    }

    /// Every file, in the order of their paths.
    #[doc(hidden)]
    pub fn documents(&self) -> impl Iterator<Item = &Document> {
        self.documents.values()
    }

    /// The files that could not be read, as every output gives them.
    #[doc(hidden)]
    pub fn unreadable_files(&self) -> Vec<UnreadableFile> {
        let check = |document| UnreadableFile::of(document, self.linked());
        self.unreadable.get_or_init(|| self.documents().filter_map(check).collect()).clone()
    }

    /// The project's settings.
    #[doc(hidden)]
    pub fn config(&self) -> &Config {
        &self.config
    }

    /// What the host has said about the world outside the plan.
    #[doc(hidden)]
    pub fn env(&self) -> &Env {
        &self.env
    }

    /// Lets the host state today's date, and more.
    #[doc(hidden)]
    pub fn env_mut(&mut self) -> &mut Env {
        &mut self.env
    }

    /// Runs an edit and, unless it is a dry run, applies it here. The host saves the changes.
    #[doc(hidden)]
    pub fn edit<E: Edit + ?Sized>(&mut self, edit: &E) -> Result<Edited<E::Output>> {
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
        let Edited { output: mut json, changes } = self.edit(&request)?;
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
        for change in changes {
            match change.bytes() {
                Some(bytes) => self.set_file(change.path(), bytes)?,
                None => drop(self.remove_file(change.path())?),
            }
        }
        Ok(())
    }

    /// Puts or removes a document that is not the configuration.
    pub(crate) fn put(&mut self, path: &str, document: Option<Document>) {
        let documents = Arc::make_mut(&mut self.documents);
        match document {
            Some(document) => documents.insert(path.to_owned(), document),
            None => documents.remove(path),
        };
        self.graph = Arc::default();
        self.unreadable = Arc::default();
    }

    fn change_file(&mut self, path: &str, document: Option<Document>) -> Result<()> {
        if !Config::FILES.contains(&path) {
            self.put(path, document);
            return Ok(());
        }
        let mut next = self.clone();
        next.put(path, document);
        let config = Config::load(|name| Ok(next.document(name).map(|file| file.source.bytes())))?;
        // The bytes of a file that was skipped are gone, so it stays as it is.
        let reparse = |old: &Document| match old.doubt() {
            Some(_) if old.text().is_empty() => old.clone(),
            _ => Document::parse(old.path(), old.source.bytes(), &config),
        };
        let documents: Vec<_> = next.documents().map(reparse).collect();
        *self = Self { env: next.env, ..Self::new(config, documents) };
        Ok(())
    }

    pub(crate) fn linked(&self) -> &Graph {
        self.graph.get_or_init(|| Graph::new(self.documents()))
    }

    /// `path` from the folder that it was found in.
    pub(crate) fn file(&self, path: &str) -> String {
        self.config.file(path).to_owned()
    }

    /// The one entity with exactly this id.
    pub(crate) fn find(&self, id: &str) -> Result<Node> {
        let graph = self.linked();
        match graph.lookup(id) {
            Target::Resolved(node) => Ok(node),
            Target::Ambiguous(nodes) => {
                let paths: Vec<_> = nodes.iter().map(|&node| graph[node].path()).collect();
                let message = format!("{id} is the id of several files: {}", paths.join(", "));
                Err(Error::new(ErrorCode::AmbiguousId, message)
                    .with_hint(
                        "give all but one of them another id, with `renumber` and its `file`",
                    )
                    .with_details(json!({ "candidates": paths })))
            }
            Target::Missing => {
                Err(graph.unread(id).and_then(Document::doubt).unwrap_or_else(|| {
                    let near = graph.nearest(id);
                    let mut hint = match near.is_empty() {
                        true => "`list` and `search` show the ids".to_owned(),
                        false => format!("did you mean {}?", words::either(&near)),
                    };
                    if let Some(first) = self.unreadable_files().first() {
                        hint += &format!(" (it may be in {}, which could not be read)", first.path);
                    }
                    Error::new(ErrorCode::NotFound, format!("no entity has the id {id}"))
                        .with_hint(hint)
                        .with_details(json!({ "candidates": near }))
                }))
            }
        }
    }

    /// The text of any file of the project, from the host or from the workspace's own.
    pub(crate) fn read_text(&self, given: &str) -> Result<String> {
        let path = path::normalize(given)?;
        let decoded;
        let source = match (self.env.files.get(&path), self.document(&path)) {
            (Some(HostFile::Content(bytes)), _) => {
                decoded = Source::decode(path, bytes.clone());
                &decoded
            }
            (_, Some(document)) => &*document.source,
            _ => return Err(Error::invalid(format!("there is no file `{given}` in the project"))),
        };
        match source.undecodable_at {
            Some(at) => Err(Error::invalid(format!("{}: the file is not UTF-8", source.place(at)))),
            None => Ok(source.text.clone()),
        }
    }
}

fn file_path(given: &str) -> Result<String> {
    Some(path::normalize(given)?)
        .filter(|path| !path.is_empty())
        .ok_or_else(|| Error::invalid(format!("`{given}` is not the path of a file")))
}

fn check_file_count(count: usize) -> Result<()> {
    limits::check(count, "files", limits::FILES)
}
