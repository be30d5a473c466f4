//! Reads an item from the files of another worktree. This starts no process.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use plan_core::internal::{Config, Document};

use super::mark::Version;
use crate::layout::{self, relative};
use crate::reserved::id_in_name;
use crate::shared::{Repository, Shared, Worktree};

pub(super) struct Neighbours<'a> {
    shared: &'a Shared<'a>,
    /// Reads a file wherever it lies.
    config: &'a Config,
    /// By name. `None` is a worktree that cannot be seen from here.
    known: HashMap<String, Option<Neighbour>>,
}

struct Neighbour {
    repository: Repository,
    /// Its files by id, once one was not found in the expected place.
    index: Option<HashMap<String, Vec<PathBuf>>>,
}

impl<'a> Neighbours<'a> {
    pub(super) fn new(shared: &'a Shared, config: &'a Config) -> Self {
        Self { shared, config, known: HashMap::new() }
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
        let (shared, config) = (self.shared, self.config);
        let Some(Neighbour { repository, index }) = self.neighbour(worktree) else {
            return Vec::new();
        };
        let read = |place: &PathBuf| read(place, config).filter(|version| version.id == id);
        let dir = repository.root.join(&repository.dir);
        let files = paths.iter().filter_map(|path| relative(path, shared.layout.config.dir()));
        if let Some(version) = files.map(|file| dir.join(file)).find_map(|place| read(&place)) {
            return vec![version];
        }
        let index = index.get_or_insert_with(|| by_id(shared.files_in(repository), config));
        index.get(id).into_iter().flatten().filter_map(read).collect()
    }

    fn neighbour(&mut self, worktree: &Worktree) -> Option<&mut Neighbour> {
        let find = || {
            let repository = self.shared.repository.as_ref()?.locate(worktree)?;
            Some(Neighbour { repository, index: None })
        };
        self.known.entry(worktree.name.clone()).or_insert_with(find).as_mut()
    }
}

fn by_id(files: Vec<PathBuf>, config: &Config) -> HashMap<String, Vec<PathBuf>> {
    let mut index: HashMap<_, Vec<_>> = HashMap::new();
    for place in files {
        let name = place.file_name().unwrap_or_default().to_string_lossy();
        if let Some(id) = id_in_name(&name).or_else(|| Some(read(&place, config)?.id)) {
            index.entry(id).or_default().push(place);
        }
    }
    index
}

fn read(place: &Path, config: &Config) -> Option<Version> {
    let bytes = layout::read(place).ok()?;
    Version::of(&Document::parse(place.file_name()?.to_str()?, bytes, config))
}
