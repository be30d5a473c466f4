//! The plan's files as a commit or the index has them.

use plan_core::internal::{Config, Document};
use plan_core::{Error, ErrorCode, Result};

use crate::Project;
use crate::git::{Git, PER_COMMAND};
use crate::layout::{self, Layout, relative};
use crate::shared::Blobs;
use crate::walk::is_scanned;

/// The mode with which a repository records the commit of a submodule.
const SUBMODULE: &str = "160000";

/// The plan at a revision of the repository that the caller stands in.
///
/// A submodule is taken as that revision records it. Any other repository is taken at its own
/// revision of that name if it holds the plan folder, and otherwise at its `HEAD`.
pub(crate) fn committed(layout: &Layout, revision: &str) -> Result<Vec<Document>> {
    let repositories = Git::required(layout)?;
    let outer = Git::around(&layout.root).filter(|_| !layout.is_inside);
    let outer_tree = outer.as_ref().and_then(|outer| tree_of(outer, revision));
    let mut documents = Vec::new();
    for (index, git) in repositories.iter().enumerate() {
        let mut wanted = if index == 0 { revision } else { "HEAD" }.to_owned();
        if let (Some(outer), Some(tree)) = (&outer, &outer_tree) {
            if git.checkout.top == outer.checkout.top {
                wanted.clone_from(tree);
            } else if let Some(path) = submodule_path(outer, git)? {
                let entry = outer.text(["ls-tree", tree, "--", &path])?;
                let Some(commit) = recorded_commit(&entry) else {
                    // It was an ordinary folder then, or not there at all.
                    let mut outer = outer.clone();
                    outer.folders = Vec::from_iter(outer.tree_path(&git.base));
                    documents.extend(in_tree(&outer, &layout.config, tree)?);
                    continue;
                };
                wanted = commit.to_owned();
            }
        }
        documents.extend(at_revision(git, &layout.config, &wanted)?);
    }
    Ok(documents)
}

/// The plan as the index of each of its repositories has it.
pub(crate) fn staged(layout: &Layout) -> Result<Vec<Document>> {
    let mut documents = Vec::new();
    for git in Git::required(layout)? {
        documents.extend(read(&git, &layout.config, &["ls-files", "--stage", "-z"], 1)?);
    }
    Ok(documents)
}

fn tree_of(git: &Git, revision: &str) -> Option<String> {
    git.object(&format!("{revision}^{{tree}}"))
}

/// The tree path of `inner` in `outer`, if it is a submodule there.
fn submodule_path(outer: &Git, inner: &Git) -> Result<Option<String>> {
    let path = inner.checkout.top.strip_prefix(&outer.checkout.top).ok().and_then(layout::portable);
    let Some(path) = path else { return Ok(None) };
    let entry = outer.text(["ls-files", "--stage", "--", &path])?;
    Ok(Some(path).filter(|_| entry.starts_with(SUBMODULE)))
}

/// The commit in a line of `ls-tree`, if the line is that of a submodule.
fn recorded_commit(entry: &str) -> Option<&str> {
    entry.strip_prefix(SUBMODULE)?.split_whitespace().nth(1)
}

fn at_revision(git: &Git, config: &Config, revision: &str) -> Result<Vec<Document>> {
    if let Some(tree) = tree_of(git, revision) {
        return in_tree(git, config, &tree);
    }
    // Before the first commit, everything is new.
    if revision == "HEAD" && git.run(["symbolic-ref", "HEAD"]).is_ok() {
        return Ok(Vec::new());
    }
    let within = if git.base.is_empty() { String::new() } else { format!(" in {}", git.base) };
    Err(Error::new(ErrorCode::InvalidInput, format!("git knows no revision `{revision}`{within}"))
        .with_hint("check its name; a shallow clone has to fetch it first"))
}

fn in_tree(git: &Git, config: &Config, tree: &str) -> Result<Vec<Document>> {
    read(git, config, &["ls-tree", "-r", "-z", tree], 2)
}

/// `list` prints some words, of which the first is the mode and one is the blob, then a tab and the path.
fn read(git: &Git, config: &Config, list: &[&str], blob_at: usize) -> Result<Vec<Document>> {
    let listing = git.text(list.iter().copied().chain(git.pathspecs()))?;
    let mut blobs = Blobs::new(git, config);
    let mut documents = Vec::new();
    for (words, tree_path) in listing.split('\0').filter_map(|line| line.split_once('\t')) {
        let path = git.project_path(tree_path);
        let is_own_folder = git.folders.iter().any(|folder| folder == tree_path);
        if words.starts_with(SUBMODULE) && is_own_folder {
            documents.push(Document::skipped(path, "its submodule is not checked out", config));
        } else if Git::is_file(words) && is_scanned(config, &path) {
            let blob = words.split(' ').nth(blob_at).unwrap_or_default();
            documents.push(blobs.named(blob, &path)?.ok_or_else(|| Git::lacks(&path))?);
        }
    }
    Ok(documents)
}

impl Project {
    /// Puts files, by their paths from the root, in git's index as they are now. Those that are gone leave it.
    #[doc(hidden)]
    pub fn stage<'a>(&self, paths: impl IntoIterator<Item = &'a str>) -> Result<()> {
        let mut repositories = Git::required(&self.layout()?)?;
        // A file belongs to the innermost repository that has it.
        repositories.sort_by_key(|git| std::cmp::Reverse(git.base.len()));
        let mut left = Vec::from_iter(paths);
        for git in repositories {
            let own = left.extract_if(.., |path| relative(path, &git.base).is_some());
            let own: Vec<_> = own.filter_map(|path| git.tree_path(path)).collect();
            for paths in own.chunks(PER_COMMAND) {
                let command = ["update-index", "--add", "--remove", "--"];
                git.run(command.into_iter().chain(paths.iter().map(String::as_str)))?;
            }
        }
        Ok(())
    }
}
