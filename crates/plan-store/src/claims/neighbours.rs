//! Reads an item from the files of another worktree. This starts no process.

use std::collections::{BTreeSet, HashMap};

use plan_core::internal::{Config, Document};

use super::mark::Version;
use crate::layout::{self, relative};
use crate::shared::{FoundFile, Repository, Shared, Worktree};

pub(super) struct Neighbours<'a> {
    shared: &'a Shared<'a>,
    /// By name. `None` is a worktree that cannot be seen from here.
    known: HashMap<String, Option<Neighbour>>,
}

struct Neighbour {
    repository: Repository,
    /// Its files by id, once one was not found in the expected place.
    index: Option<HashMap<String, Vec<FoundFile>>>,
}

impl<'a> Neighbours<'a> {
    pub(super) fn new(shared: &'a Shared) -> Self {
        Self { shared, known: HashMap::new() }
    }

    pub(super) fn locate(&mut self, worktree: &Worktree) -> Option<&Repository> {
        Some(&self.neighbour(worktree)?.repository)
    }

    /// The items with this id in that worktree. `paths` are where one is expected.
    pub(super) fn versions(
        &mut self,
        worktree: &Worktree,
        id: &str,
        paths: &[&str],
    ) -> Vec<Version> {
        let shared = self.shared;
        let config = &self.shared.layout.config;
        let Some(Neighbour { repository, index }) = self.neighbour(worktree) else {
            return Vec::new();
        };
        let with_id = |file: &FoundFile| {
            let mut versions = read(file, config);
            versions.retain(|version| version.id == id);
            versions
        };
        for &path in paths {
            let place = match relative(path, config.dir()) {
                Some(file) => repository.root.join(&repository.dir).join(file),
                None => repository.root.join(path),
            };
            let versions = with_id(&(path.to_owned(), place));
            if !versions.is_empty() {
                return versions;
            }
        }
        let index = index.get_or_insert_with(|| by_id(shared.files_in(repository), config));
        // A file's name can spell the id in another way than its text.
        let in_names = paths.iter().filter_map(|path| config.id_in_name(path));
        let keys: BTreeSet<_> = in_names.chain([id.to_owned()]).collect();
        keys.iter().filter_map(|key| index.get(key)).flatten().flat_map(with_id).collect()
    }

    fn neighbour(&mut self, worktree: &Worktree) -> Option<&mut Neighbour> {
        let find = || {
            let repository = self.shared.repository.as_ref()?.locate(worktree)?;
            Some(Neighbour { repository, index: None })
        };
        self.known.entry(worktree.name.clone()).or_insert_with(find).as_mut()
    }
}

fn by_id(files: Vec<FoundFile>, config: &Config) -> HashMap<String, Vec<FoundFile>> {
    let mut index: HashMap<_, Vec<_>> = HashMap::new();
    for file in files {
        let ids = match config.id_in_name(&file.0) {
            Some(id) => vec![id],
            None => read(&file, config).into_iter().map(|version| version.id).collect(),
        };
        for id in ids {
            index.entry(id).or_default().push(file.clone());
        }
    }
    index
}

fn read((path, place): &FoundFile, config: &Config) -> Vec<Version> {
    let Ok(bytes) = layout::read(place) else { return Vec::new() };
    Version::all_in(Document::parse(path, bytes, config), config)
}
