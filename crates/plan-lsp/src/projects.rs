//! The projects that the editor has shown, and the buffers that it has open in them.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};
use std::sync::mpsc::Sender;

use plan_core::Result;
use plan_core::ops::TextRange;
use plan_store::internal::real_path;
use plan_store::{Project, Stopper};
use serde_json::{Value, json};

use crate::server::Event;
use crate::{protocol, uri};

pub(crate) struct Projects {
    /// The plan folder that the command line names.
    named: Option<PathBuf>,
    /// By their roots.
    served: BTreeMap<PathBuf, Served>,
    /// For each buffer in a project, by its URI: that project's root, and the path from there.
    homes: HashMap<String, (PathBuf, String)>,
    /// The buffers that are in no project so far, by their URIs.
    strays: HashMap<String, Buffer>,
    events: Sender<Event>,
}

pub(crate) struct Served {
    pub project: Project,
    /// The root as the editor knows it, which may be by way of a link.
    shown_root: PathBuf,
    /// The URI and the version of each open file, by its path.
    open: HashMap<String, (String, i64)>,
    /// The diagnostics that the editor has, by path.
    pub published: HashMap<String, Vec<Value>>,
    watching: Stopper,
}

pub(crate) struct Buffer {
    pub version: i64,
    pub text: String,
}

/// One file of a project.
#[derive(Clone, Copy)]
pub(crate) struct File<'a> {
    pub home: &'a Served,
    pub path: &'a str,
}

impl Projects {
    pub(crate) fn new(named: Option<PathBuf>, events: Sender<Event>) -> Self {
        Self {
            named,
            served: BTreeMap::new(),
            homes: HashMap::new(),
            strays: HashMap::new(),
            events,
        }
    }

    pub(crate) fn all(&self) -> impl Iterator<Item = &Served> {
        self.served.values()
    }

    pub(crate) fn at_root(&mut self, root: &Path) -> Option<&mut Served> {
        self.served.get_mut(root)
    }

    /// The open file with this URI, if it is in a project.
    pub(crate) fn file(&self, uri: &str) -> Option<File<'_>> {
        let (root, path) = self.homes.get(uri)?;
        Some(File { home: self.served.get(root)?, path })
    }

    /// Starts to serve the project that `place` lies in, if there is one, and gives its root.
    pub(crate) fn find(&mut self, place: &Path) -> Option<PathBuf> {
        let found = match &self.named {
            Some(dir) => Project::open(dir),
            None => Project::discover_unchecked(place),
        };
        let project = found.ok()?;
        let root = project.root().to_owned();
        if !self.served.contains_key(&root) {
            self.served.insert(root.clone(), Served::start(project, place, self.events.clone()));
        }
        Some(root)
    }

    /// Lays a buffer over its file. If that is in a project, it gives the root and the path.
    pub(crate) fn set(&mut self, uri: &str, buffer: Buffer) -> Result<Option<(PathBuf, String)>> {
        let Some(home) = self.homes.get(uri).cloned().or_else(|| self.find_home(uri)) else {
            self.strays.insert(uri.to_owned(), buffer);
            return Ok(None);
        };
        self.strays.remove(uri);
        self.homes.insert(uri.to_owned(), home.clone());
        if let Some(served) = self.served.get_mut(&home.0) {
            served.open.insert(home.1.clone(), (uri.to_owned(), buffer.version));
            served.project.set_overlay(&home.1, buffer.text)?;
        }
        Ok(Some(home))
    }

    /// Looks again for the projects of the buffers that have none, since a plan may have been started.
    pub(crate) fn adopt_strays(&mut self) -> Result<()> {
        for (uri, buffer) in std::mem::take(&mut self.strays) {
            self.set(&uri, buffer)?;
        }
        Ok(())
    }

    /// Forgets a buffer, and gives the root of its project.
    pub(crate) fn close(&mut self, uri: &str) -> Result<Option<PathBuf>> {
        self.strays.remove(uri);
        let Some((root, path)) = self.homes.remove(uri) else { return Ok(None) };
        if let Some(served) = self.served.get_mut(&root) {
            served.open.remove(&path);
            served.project.remove_overlay(&path)?;
        }
        Ok(Some(root))
    }

    fn find_home(&mut self, uri: &str) -> Option<(PathBuf, String)> {
        let place = uri::to_path(uri)?;
        // A project whose plan folder is gone for now cannot be found, but may be known.
        let known = self.served.keys().rfind(|root| place.starts_with(root)).cloned();
        let root = self.find(&place).or(known)?;
        let path = self.served.get(&root)?.project.path_of(&place).ok()?;
        Some((root, path))
    }
}

impl Served {
    fn start(project: Project, seen_at: &Path, events: Sender<Event>) -> Self {
        let root = project.root().to_owned();
        let is_root = |folder: &&Path| real_path(folder).is_ok_and(|real| real == root);
        let shown_root = seen_at.ancestors().find(is_root).unwrap_or(&root).to_owned();
        let watcher = project.watch();
        let watching = watcher.stopper();
        let _ = events.send(Event::Changed(root.clone()));
        std::thread::spawn(move || {
            for _ in watcher {
                let _ = events.send(Event::Changed(root.clone()));
            }
        });
        Self { project, shown_root, open: HashMap::new(), published: HashMap::new(), watching }
    }

    /// Whether the file at `path` lies in one of the plan's folders.
    pub(crate) fn is_in_plan(&self, path: &str) -> Result<bool> {
        Ok(self.project.folders()?.iter().any(|folder| Path::new(path).starts_with(folder)))
    }

    pub(crate) fn uri(&self, path: &str) -> String {
        match self.open.get(path) {
            Some((uri, _)) => uri.clone(),
            None => uri::from_path(&self.shown_root.join(path)),
        }
    }

    /// The version of the editor's buffer, if it has the file open.
    pub(crate) fn version(&self, path: &str) -> Option<i64> {
        self.open.get(path).map(|(_, version)| *version)
    }

    pub(crate) fn location(&self, path: &str, range: TextRange) -> Value {
        json!({ "uri": self.uri(path), "range": protocol::range(range) })
    }
}

impl Drop for Served {
    fn drop(&mut self) {
        self.watching.stop();
    }
}
