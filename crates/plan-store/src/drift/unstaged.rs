//! Finds the files that were moved without git, which sees one deleted and another untracked.

use std::collections::HashMap;
use std::fs;

use plan_core::internal::drift::FileChange;

use crate::git::Git;

/// With more untracked files than this, none is read.
const MOST_FILES: usize = 2000;

/// Nor is a file of more bytes than this.
const LARGEST: u64 = 1 << 20;

/// Where one deleted file and one untracked file have the same content, makes a move of the two.
pub(super) fn find_moves(git: &Git, changes: &mut Vec<FileChange>, untracked: &mut [FileChange]) {
    let deleted = changes.iter().enumerate().filter(|(_, change)| change.content.is_none());
    let deleted: Vec<_> =
        deleted.filter_map(|(at, change)| Some((at, askable(git, change)?))).collect();
    if deleted.is_empty() || untracked.is_empty() || untracked.len() > MOST_FILES {
        return;
    }
    let is_small = |path: &String| {
        let file = fs::symlink_metadata(git.checkout.top.join(path));
        file.is_ok_and(|file| file.is_file() && (1..=LARGEST).contains(&file.len()))
    };
    let added = untracked.iter().enumerate();
    let added: Vec<_> = added
        .filter_map(|(at, change)| Some((at, askable(git, change).filter(is_small)?)))
        .collect();

    let ask = |command: [&str; 2], start: &str, files: &[(usize, String)]| {
        let questions: String = files.iter().map(|(_, path)| format!("{start}{path}\n")).collect();
        git.text_offline(command, &questions).unwrap_or_default()
    };
    let old = ask(["cat-file", "--batch-check=%(objectname)"], "HEAD:", &deleted);
    let new = ask(["hash-object", "--stdin-paths"], "./", &added);
    let mut by_content: HashMap<_, (Vec<_>, Vec<_>)> = HashMap::new();
    for (hash, (at, _)) in old.lines().zip(&deleted) {
        by_content.entry(hash).or_default().0.push(*at);
    }
    for (hash, (at, _)) in new.lines().zip(&added) {
        by_content.entry(hash).or_default().1.push(*at);
    }
    let mut has_moved = vec![false; changes.len()];
    for (from, to) in by_content.into_values() {
        if let (&[from], &[to]) = (&from[..], &to[..]) {
            untracked[to].moved_from = Some(changes[from].path.clone());
            untracked[to].similarity = 100;
            has_moved[from] = true;
        }
    }
    let mut has_moved = has_moved.into_iter();
    changes.retain(|_| has_moved.next() != Some(true));
}

/// Its tree path, if that fits on one line of a question to git.
fn askable(git: &Git, change: &FileChange) -> Option<String> {
    git.tree_path(&change.path).filter(|path| !path.contains(['\n', '\r']))
}
