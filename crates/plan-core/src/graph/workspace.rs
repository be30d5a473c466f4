//! A set of parsed files, and the graph over them.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use serde_json::json;

use super::env::{Env, HostFile};
use super::threads::{self, RunJobs};
use super::{CustomRule, Focus, Graph, NodeId, Target, UnreadableFile};
use crate::format::{Config, Document, SourceFolder};
use crate::model::Task;
use crate::schema::Conventions;
use crate::text::date::is_date;
use crate::text::{Source, path, words};
use crate::{Error, ErrorCode, Result};

/// How many of the ids that a short one fits a hint names.
const SHOWN_IDS: usize = 5;

/// A plan in memory: its files, read as one graph.
///
/// Every operation is a method here. Cloning is cheap, and clones do not affect each other.
#[derive(Debug, Clone, Default)]
pub struct Workspace {
    config: Arc<Config>,
    documents: Arc<BTreeMap<String, Document>>,
    /// Built on first use, and shared with clones until one of them changes.
    graph: Arc<OnceLock<Arc<Graph>>>,
    /// The graph that was built last, here or in a clone, for the next to start from.
    latest: Arc<Mutex<Option<Built>>>,
    /// Found on first use and shared, like the graph.
    unreadable: Arc<OnceLock<Vec<UnreadableFile>>>,
    env: Arc<Env>,
    run_jobs: Option<RunJobs>,
    pub(crate) custom_rules: Vec<CustomRule>,
    /// The one file whose findings are wanted. A rule may pass over what has nothing in it.
    pub(crate) focus: Option<Focus>,
}

/// A graph, with the files that it is of.
#[derive(Debug, Clone)]
struct Built {
    documents: Arc<BTreeMap<String, Document>>,
    graph: Arc<Graph>,
}

impl Workspace {
    /// Joins documents that were parsed with this `config`.
    #[doc(hidden)]
    pub fn new(config: Config, documents: impl IntoIterator<Item = Document>) -> Self {
        Self::join(Arc::new(config), Vec::from_iter(documents))
    }

    fn join(config: Arc<Config>, documents: Vec<Document>) -> Self {
        let documents =
            documents.into_iter().map(|document| (document.path().to_owned(), document));
        Self {
            config,
            documents: Arc::new(documents.collect()),
            graph: Arc::default(),
            latest: Arc::default(),
            unreadable: Arc::default(),
            env: Arc::default(),
            run_jobs: None,
            custom_rules: Vec::new(),
            focus: None,
        }
    }

    /// Other files with the same settings, in the same surroundings and under the same rules.
    pub(crate) fn with_files(&self, documents: Vec<Document>) -> Self {
        self.with_config(self.config.clone(), documents)
    }

    /// Like [`Workspace::with_files`], for files that were parsed with other settings.
    pub(crate) fn with_config(&self, config: Arc<Config>, documents: Vec<Document>) -> Self {
        Self {
            env: self.env.clone(),
            run_jobs: self.run_jobs,
            custom_rules: self.custom_rules.clone(),
            ..Self::join(config, documents)
        }
    }

    /// The files by their paths, which is also how the settings see the project.
    pub(crate) fn files(&self) -> &BTreeMap<String, Document> {
        &self.documents
    }

    /// Sets the date that edits record, as in `2026-01-31`. Until it is set, they record none.
    pub fn set_today(&mut self, date: &str) -> Result<()> {
        if !is_date(date) {
            let message = format!("`today` must be a date such as 2026-01-31, not `{date}`");
            return Err(Error::invalid(message));
        }
        self.env_mut().today = Some(date.to_owned());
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

    /// The work items and bugs, with the ids and statuses that all files together give them.
    #[doc(hidden)]
    pub fn tasks(&self) -> impl Iterator<Item = Task<'_>> {
        self.entity_graph().entities().filter_map(|(_, entity)| entity.task())
    }

    /// Those that have exactly this id.
    #[doc(hidden)]
    pub fn tasks_with_id<'a>(&'a self, id: &str) -> impl Iterator<Item = Task<'a>> + use<'a> {
        let graph = self.entity_graph();
        graph.with_id(id).iter().filter_map(|&node| graph[node].task())
    }

    /// The files that could not be read, as every output gives them.
    #[doc(hidden)]
    pub fn unreadable_files(&self) -> Vec<UnreadableFile> {
        let find = || {
            let files =
                self.documents().filter_map(|file| UnreadableFile::of(file, self.entity_graph()));
            files
                .chain(self.sources_in_place_of_a_plan().iter().map(UnreadableFile::of_source))
                .collect()
        };
        self.unreadable.get_or_init(find).clone()
    }

    /// The folders of other tools that are not read, if the plan has no entity. Then they are the plan.
    pub(crate) fn sources_in_place_of_a_plan(&self) -> &[SourceFolder] {
        let others = self.config.other_sources();
        if others.is_empty() || self.entity_graph().entities().len() > 0 { &[] } else { others }
    }

    /// The Markdown files in a source that gave no entity, and have no problem that would say why.
    pub(crate) fn unrecognised_files(&self) -> impl Iterator<Item = &Document> {
        let graph = self.entity_graph();
        let hints = self.config.hints_file();
        let guide = self.config.guide_file();
        self.documents_to_check().filter(move |document| {
            document.entities().is_empty()
                && document.problems().is_empty()
                && path::is_markdown(document.path())
                && self.config.reads(document.path())
                && document.path() != hints
                && guide.as_deref() != Some(document.path())
                && graph.entity_in(document.path()).is_none()
        })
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
        Arc::make_mut(&mut self.env)
    }

    /// Lends the host's threads to work that has independent parts, such as the rules of `validate`.
    #[doc(hidden)]
    pub fn lend_threads(&mut self, run_jobs: RunJobs) {
        self.run_jobs = Some(run_jobs);
    }

    /// `work` for each of the items, in their order, on any threads that the host has lent.
    pub(crate) fn map_in_parallel<T: Sync, R: Send + Sync>(
        &self,
        items: &[T],
        work: impl Fn(&T) -> R + Sync,
    ) -> Vec<R> {
        threads::map(self.run_jobs, items, work)
    }

    /// Whether both have the very same files, as clones do until one of them changes.
    #[doc(hidden)]
    pub fn shares_files_with(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.documents, &other.documents)
    }

    /// Puts or removes a document that is not the configuration.
    #[doc(hidden)]
    pub fn put(&mut self, path: &str, document: Option<Document>) {
        let documents = Arc::make_mut(&mut self.documents);
        match document {
            Some(document) => documents.insert(path.to_owned(), document),
            None => documents.remove(path),
        };
        self.graph = Arc::default();
        self.unreadable = Arc::default();
    }

    pub(crate) fn entity_graph(&self) -> &Graph {
        self.graph.get_or_init(|| {
            let latest = || self.latest.lock().unwrap_or_else(PoisonError::into_inner);
            let earlier = latest().clone();
            let is_of_these = |built: &&Built| {
                built.documents.len() == self.documents.len()
                    && built
                        .documents
                        .values()
                        .zip(self.documents())
                        .all(|(a, b)| a.is_same_parse(b))
            };
            // After a write, the edit has built the very graph that the saved files give.
            if let Some(built) = earlier.as_ref().filter(is_of_these) {
                return built.graph.clone();
            }
            let earlier = earlier.as_ref().map(|built| &*built.graph);
            let graph = Arc::new(Graph::new(&self.config, self.documents(), earlier));
            *latest() = Some(Built { documents: self.documents.clone(), graph: graph.clone() });
            graph
        })
    }

    /// `path` from the folder that it was found in.
    pub(crate) fn file(&self, path: &str) -> String {
        self.config.file(path).to_owned()
    }

    /// The id that `typed` is, or is a short form of. Any other is given back as it is.
    #[doc(hidden)]
    pub fn full_id<'a>(&'a self, typed: &'a str) -> &'a str {
        self.entity_graph().full_id(typed, None)
    }

    /// The id that `written` means in the file at `path`. It differs where two sources have one id.
    #[doc(hidden)]
    pub fn id_meant_at<'a>(&'a self, path: &str, written: &'a str) -> &'a str {
        match self.config.source_index(path) {
            Some(source) => self.entity_graph().id_meant_in(source, written, None),
            None => written,
        }
    }

    /// The one entity with this id, or with this alias in a format that has them.
    pub(crate) fn find(&self, id: &str) -> Result<NodeId> {
        let graph = self.entity_graph();
        let id = self.full_id(id);
        match graph.lookup(id) {
            Target::Resolved(node) => Ok(node),
            Target::Ambiguous(nodes) => {
                let paths: Vec<_> = nodes.iter().map(|&node| graph[node].place()).collect();
                let what = if graph[nodes[0]].is_part_of_file() { "tasks" } else { "files" };
                let message = format!("{id} is the id of several {what}: {}", paths.join(", "));
                let is_foreign = graph[nodes[0]].schema.conventions == Conventions::Foreign;
                let way = if is_foreign { "in its file" } else { "with `renumber` and its `file`" };
                let hint = format!("give all but one of them another id, {way}");
                Err(Error::new(ErrorCode::AmbiguousId, message)
                    .with_hint(hint)
                    .with_details(json!({ "candidates": paths })))
            }
            Target::Missing => {
                if let Some(ids) = graph.rival_ids(id) {
                    let message = format!("{id} is short for {} ids", ids.len());
                    let first = &ids[..ids.len().min(SHOWN_IDS)];
                    return Err(Error::new(ErrorCode::AmbiguousId, message)
                        .with_hint(format!("give it in full, such as {}", words::either(first)))
                        .with_details(json!({ "candidates": ids })));
                }
                Err(graph.unread(id).and_then(Document::doubt).unwrap_or_else(|| {
                    let near = graph.nearest(id);
                    let mut hint = if near.is_empty() {
                        "`list` and `search` show the ids".to_owned()
                    } else {
                        format!("did you mean {}?", words::either(&near))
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

    /// Any file of the project, from the host or from the workspace's own.
    pub(crate) fn source(&self, given: &str) -> Result<Arc<Source>> {
        let path = path::normalize(given)?;
        match (self.env.files.get(&path), self.document(&path)) {
            (Some(HostFile::Content(bytes)), _) => Ok(Source::decode(path, bytes.clone()).into()),
            (_, Some(document)) => Ok(document.source.clone()),
            _ => Err(Error::invalid(format!("there is no file `{given}` in the project"))),
        }
    }

    /// The text of such a file.
    pub(crate) fn read_text(&self, given: &str) -> Result<String> {
        let source = self.source(given)?;
        match source.undecodable_at {
            Some(at) => Err(Error::invalid(format!("{}: the file is not UTF-8", source.place(at)))),
            None => Ok(source.text.clone()),
        }
    }
}
