//! The commits that wrote an id, from which `renumber` tells what each reference meant.

use std::collections::{BTreeSet, HashMap};

use plan_core::Result;
use plan_core::internal::{Document, PastCommit};

use crate::git::{Git, PER_COMMAND};
use crate::layout::Layout;
use crate::shared::Blobs;

/// The reflog has each commit as it was before a rebase or a squash put it beside the other item.
const LOG: &str = "log --ignore-missing --all --reflog MERGE_HEAD REBASE_HEAD --full-history \
    --no-merges --no-patch --no-textconv --text --format=%H%x20%P";

/// Only commits of the plan folder's repository can tell, since no other has the items.
pub(crate) fn commits(layout: &Layout, id: &str) -> Result<Vec<PastCommit>> {
    let Some(git) = &Git::all(layout).into_iter().next() else { return Ok(Vec::new()) };
    let config = &layout.config;
    // A pattern that matches too much only costs time.
    let pattern = format!("-G{}", id.replace(|c: char| c.is_ascii_punctuation() && c != '-', "."));
    let log = git.text(LOG.split(' ').chain([&*pattern]).chain(git.pathspecs()))?;

    let mut blobs = Blobs::new(git, config);
    let mut parsed = HashMap::new();
    let mut trees: HashMap<&str, Vec<Document>> = HashMap::new();
    let names: Vec<_> = log.split_whitespace().collect::<BTreeSet<_>>().into_iter().collect();
    for chunk in names.chunks(PER_COMMAND) {
        let args = ["-e", id].into_iter().chain(chunk.iter().copied()).chain(git.pathspecs());
        // Git prints `commit:path` for each file that holds the id.
        for found in git.grep(args)?.split('\0') {
            let Some((name, path)) = found.split_once(':') else { continue };
            let path = git.project_path(path);
            let name = chunk.iter().find(|known| **known == name).filter(|_| config.reads(&path));
            let Some(name) = name else { continue };
            if let Some(document) = blobs.at(name, &path)? {
                trees.entry(name).or_default().push(shared_copy(&mut parsed, document));
            }
        }
    }
    let commit = |line: &str| {
        let mut files = line.split(' ').map(|name| trees.get(name).cloned().unwrap_or_default());
        let mut commit = PastCommit::default();
        commit.after = files.next().unwrap_or_default();
        commit.before = files.next().unwrap_or_default();
        commit
    };
    Ok(log.lines().map(commit).collect())
}

/// Most files are the same in most commits, and need to be in memory only once.
fn shared_copy(parsed: &mut HashMap<(String, String), Document>, document: Document) -> Document {
    let key = (document.path().to_owned(), document.revision().to_owned());
    parsed.entry(key).or_insert(document).clone()
}
