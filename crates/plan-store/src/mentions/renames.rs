//! Follows a file, or all the files of a folder, back through their renames.

use std::collections::{BTreeSet, HashMap, HashSet};

use super::log::Commit;
use crate::layout::relative;

/// What is known of a path's past.
#[derive(Debug, Default)]
pub(super) struct Past {
    /// The indices of the commits that changed it.
    pub commits: HashSet<usize>,
    /// The tree paths outside it that its files have had.
    pub names: BTreeSet<String>,
}

/// One file, from the commit that added it on.
#[derive(Default)]
struct File<'a> {
    /// The last is the one that it has now, or had when it was deleted.
    names: Vec<&'a str>,
    commits: Vec<usize>,
}

/// `commits` are newest first. A name that is used again after a rename starts another file.
pub(super) fn follow(commits: &[Commit], path: &str) -> Past {
    let mut files: Vec<File> = Vec::new();
    // An old name goes on leading to its file, since another branch may still change it there.
    let mut by_name: HashMap<&str, usize> = HashMap::new();
    for (index, commit) in commits.iter().enumerate().rev() {
        // All are looked up first, since one commit may pass a name from one file to another.
        let known: Vec<_> = commit
            .changes
            .iter()
            .map(|change| {
                by_name.get(change.renamed_from.as_ref().unwrap_or(&change.path).as_str()).copied()
            })
            .collect();
        for (change, known) in commit.changes.iter().zip(known) {
            let is_same = |&file: &usize| {
                !change.is_addition || files[file].names.last() == Some(&change.path.as_str())
            };
            let file = known.filter(is_same).unwrap_or(files.len());
            if file == files.len() {
                files.push(File::default());
            }
            let File { names, commits } = &mut files[file];
            if names.is_empty() {
                names.extend(change.renamed_from.as_deref());
            }
            if names.is_empty() || change.renamed_from.is_some() {
                names.push(&change.path);
            }
            commits.push(index);
            by_name.insert(&change.path, file);
        }
    }

    let is_within = |name: &str| name == path || relative(name, path).is_some();
    let last_so_called = by_name.get(path).copied();
    let mut past = Past::default();
    for (index, file) in files.iter().enumerate() {
        if last_so_called == Some(index) || file.names.last().is_some_and(|name| is_within(name)) {
            past.commits.extend(&file.commits);
            let others = file.names.iter().filter(|name| !is_within(name));
            past.names.extend(others.map(|&name| name.to_owned()));
        }
    }
    past
}
