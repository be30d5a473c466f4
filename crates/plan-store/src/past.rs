//! The commits that wrote an id, from which `renumber` tells what each reference meant.

use std::collections::{BTreeSet, HashMap};

use plan_core::internal::{Document, PastCommit};
use plan_core::{Error, ErrorCode, Result};

use crate::error::Describe;
use crate::git::Git;
use crate::shared::{Blobs, Shared};

/// The reflog has each commit as it was before a rebase or a squash put it beside the other item.
const LOG: &str = "log --ignore-missing --all --reflog MERGE_HEAD REBASE_HEAD --full-history --root \
    --no-merges --no-follow --no-show-signature --no-patch --no-textconv --text --format=%H%x20%P";

pub(crate) fn commits(shared: &Shared, id: &str) -> Result<Vec<PastCommit>> {
    let Some(repository) = &shared.repository else { return Ok(Vec::new()) };
    let (git, config) = (&repository.git, &shared.layout.config);
    let folders: Vec<_> = config.folders().map(Git::pathspec).collect();
    // A pattern that matches too much only costs time.
    let pattern = format!("-G{}", id.replace(|c: char| c.is_ascii_punctuation() && c != '-', "."));
    let log = git.run(LOG.split(' ').chain([&*pattern, "--"]).chain(folders.iter().copied()))?;
    let log = String::from_utf8_lossy(&log);

    let (mut blobs, mut parsed) = (Blobs::new(git, config), HashMap::new());
    let mut trees: HashMap<&str, Vec<Document>> = HashMap::new();
    let names: Vec<_> = log.split_whitespace().collect::<BTreeSet<_>>().into_iter().collect();
    for chunk in names.chunks(200) {
        for found in holding(git, id, chunk, &folders)?.split('\0') {
            let Some((name, path)) = found.split_once(':') else { continue };
            let name = chunk.iter().find(|known| **known == name).filter(|_| config.reads(path));
            let Some(name) = name else { continue };
            if let Some(document) = blobs.at(name, path)? {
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

/// `commit:path` for each file that holds `id`, with a NUL after each.
fn holding(git: &Git, id: &str, commits: &[&str], folders: &[&str]) -> Result<String> {
    let mut command = git.command();
    command.args(["grep", "-l", "-z", "-F", "--no-color", "--no-full-name", "-e", id]);
    let output =
        command.args(commits).arg("--").args(folders).output().or_cannot("run git in", &git.top)?;
    // 1 says that there is none.
    if !matches!(output.status.code(), Some(0 | 1)) {
        let complaint = String::from_utf8_lossy(&output.stderr);
        return Err(Error::new(ErrorCode::Io, format!("git failed: {}", complaint.trim())));
    }
    Ok(String::from_utf8_lossy(&output.stdout).into_owned())
}
