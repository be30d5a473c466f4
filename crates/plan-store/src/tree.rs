//! The plan's files as a commit or the index has them.

use plan_core::internal::{Config, Document};
use plan_core::{Error, ErrorCode, Result};

use crate::Project;
use crate::git::Git;
use crate::shared::Blobs;

pub(crate) fn committed(git: &Git, config: &Config, revision: &str) -> Result<Vec<Document>> {
    match git.run([
        "rev-parse",
        "--verify",
        "--quiet",
        "--end-of-options",
        &format!("{revision}^{{tree}}"),
    ]) {
        Ok(tree) => {
            read(git, config, &["ls-tree", "-r", "-z", String::from_utf8_lossy(&tree).trim()], 2)
        }
        // Before the first commit, everything is new.
        Err(_) if revision == "HEAD" && git.run(["symbolic-ref", "HEAD"]).is_ok() => Ok(Vec::new()),
        Err(_) => {
            Err(Error::new(ErrorCode::InvalidInput, format!("git knows no revision `{revision}`"))
                .with_hint("check its name; a shallow clone has to fetch it first"))
        }
    }
}

pub(crate) fn staged(git: &Git, config: &Config) -> Result<Vec<Document>> {
    read(git, config, &["ls-files", "--stage", "-z"], 1)
}

/// `list` prints some words, of which the first is the mode and one is the blob, then a tab and the path.
fn read(git: &Git, config: &Config, list: &[&str], blob_at: usize) -> Result<Vec<Document>> {
    let listing =
        git.run(list.iter().copied().chain(["--"]).chain(config.folders().map(Git::pathspec)))?;
    let listing = String::from_utf8_lossy(&listing);
    let files = listing.split('\0').filter_map(|line| {
        let (words, path) = line.split_once('\t')?;
        let is_read = Git::is_file(words) && config.reads(path) && !is_passed_over(config, path);
        Some((words.split(' ').nth(blob_at)?, path)).filter(|_| is_read)
    });
    let mut blobs = Blobs::new(git, config);
    files.map(|(blob, path)| blobs.named(blob, path)?.ok_or_else(|| Git::lacks(path))).collect()
}

/// Whether a scan of the disk would not look there.
fn is_passed_over(config: &Config, path: &str) -> bool {
    let mut within = config.folders().filter_map(|folder| path.strip_prefix(folder));
    within.all(|file| file.split('/').any(crate::walk::is_ignored))
}

impl Project {
    /// Puts files, by their paths from the root, in git's index as they are now. Those that are gone leave it.
    #[doc(hidden)]
    pub fn stage<'a>(&self, paths: impl IntoIterator<Item = &'a str>) -> Result<()> {
        // Far below any system's limit on the length of a command.
        const PER_COMMAND: usize = 100;
        let git = Git::required(self.root())?;
        for paths in Vec::from_iter(paths).chunks(PER_COMMAND) {
            git.run([&["update-index", "--add", "--remove", "--"], paths].concat())?;
        }
        Ok(())
    }
}
