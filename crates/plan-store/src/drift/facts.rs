//! What each commit did to the files, and what has not been committed yet.

use std::collections::{HashMap, HashSet};
use std::fs;

use plan_core::internal::drift::{Content, FileChange, GitFacts, Landing};
use plan_core::ops::{DriftGap, DriftKind};
use plan_core::{Error, ErrorCode, Result};

use super::main_line::{self, Commit, Stop};
use super::unstaged;
use crate::git::Git;

const RAW: [&str; 5] = ["-r", "--raw", "-z", "--no-abbrev", "-l1000"];

/// To find a rename that also changes the file, git must read both versions.
const ANY_RENAME: &str = "-M";
const EXACT_RENAME: &str = "-M100%";

const REFETCH: &str = "if it is a partial clone, run `git fetch --refetch --no-filter`";

/// Fails only for a `since` that cannot be followed. Whatever else git cannot tell is noted in the facts.
pub(super) fn gather(git: Option<&Git>, since: Option<&str>) -> Result<GitFacts> {
    let unknown = |reason: String, hint| GitFacts {
        not_checked: vec![DriftGap::new(DriftKind::ALL, reason, hint)],
        ..GitFacts::default()
    };
    let Some(git) = git else {
        let reason = "the project is not in a git repository".to_owned();
        return Ok(unknown(reason, "drift is told from git's history, so run this in a clone"));
    };
    let commits = match main_line::commits(git) {
        Ok(commits) if commits.is_empty() => {
            return Ok(unknown("the repository has no commit yet".to_owned(), "commit the plan"));
        }
        Ok(commits) => commits,
        Err(error) => return Ok(unknown(error.message, "see that `git log` works here")),
    };
    let base = since.map(|revision| base(git, &commits, revision)).transpose()?;
    let stops = main_line::stops(&commits, base);

    let mut facts = GitFacts {
        base: stops.iter().position(|stop| Some(stop.commit) == base),
        is_cut: git.checkout.is_shallow(),
        ..GitFacts::default()
    };
    if facts.is_cut {
        let reason = "this clone is shallow, so what happened before its oldest commit is unknown";
        let hint = "run `git fetch --unshallow`, or check out with `fetch-depth: 0`";
        facts.not_checked.push(DriftGap::new(DriftKind::ALL, reason, hint));
    }
    let read = |renames| landings(git, &commits, &stops, renames);
    let found = if is_partial(git) { None } else { read(ANY_RENAME).ok() };
    if let Some(landings) = found {
        facts.landings = landings;
        return Ok(facts);
    }
    match read(EXACT_RENAME) {
        Ok(landings) => facts.landings = landings,
        Err(error) => return Ok(unknown(error.message, REFETCH)),
    }
    let reason =
        "this clone may lack old files, so one that was moved and changed at once can seem gone";
    let kinds = [DriftKind::SourceChanged, DriftKind::PathMoved, DriftKind::CitationChanged];
    facts.not_checked.push(DriftGap::new(&kinds, reason, REFETCH));
    Ok(facts)
}

/// The index of the commit at which `HEAD` parted from `revision`.
fn base(git: &Git, commits: &[Commit], revision: &str) -> Result<usize> {
    let found = git.text(["merge-base", "--end-of-options", revision, "HEAD"]).unwrap_or_default();
    commits.iter().position(|commit| commit.hash == found.trim()).ok_or_else(|| {
        let message = format!("git knows no revision `{revision}` that shares a commit with HEAD");
        Error::new(ErrorCode::InvalidInput, message)
            .with_hint("check its name; a shallow clone has to fetch the history first")
    })
}

/// Whether the clone has a pack that only promises some of its objects.
fn is_partial(git: &Git) -> bool {
    let packs = fs::read_dir(git.checkout.common.join("objects/pack")).into_iter().flatten();
    packs.flatten().any(|entry| entry.path().extension() == Some("promisor".as_ref()))
}

fn landings(git: &Git, commits: &[Commit], stops: &[Stop], renames: &str) -> Result<Vec<Landing>> {
    // Git compares a commit with the one after it on its line, or else with its own parent.
    let mut line = String::new();
    let mut merged = String::new();
    for (index, stop) in stops.iter().enumerate().rev() {
        line += &commits[stop.commit].hash;
        if let Some(earlier) = index.checked_sub(1) {
            line.extend([" ", &commits[stops[earlier].commit].hash]);
        }
        line += "\n";
        for &index in stop.merged.iter().rev() {
            merged.extend([&commits[index].hash, "\n"]);
        }
    }
    let ask = |questions: &str, filter| {
        let command = ["diff-tree", "--stdin", "--root", renames, filter];
        git.text_offline(command.into_iter().chain(RAW), questions)
    };
    // Of a merged commit, it only matters which files it added and moved.
    let (line, (merged, uncommitted)) = rayon::join(
        || ask(&line, "--diff-filter=ADMRT"),
        || (ask(&merged, "--diff-filter=AR"), uncommitted(git, renames)),
    );
    let output = line? + &merged?;
    let mut by_commit = changes(git, &output);
    let mut take = |index: usize| by_commit.remove(&*commits[index].hash).unwrap_or_default();
    let mut landings = Vec::new();
    for stop in stops {
        let Commit { hash, date, .. } = &commits[stop.commit];
        let changes = take(stop.commit);
        let merged = stop.merged.iter().flat_map(|&index| take(index)).collect();
        landings.push(Landing { commit: Some(hash.clone()), date: date.clone(), changes, merged });
    }
    landings.push(Landing { changes: uncommitted?, ..Landing::default() });
    Ok(landings)
}

/// How the working tree differs from `HEAD`, with the files that are not tracked yet.
fn uncommitted(git: &Git, renames: &str) -> Result<Vec<FileChange>> {
    let command = ["diff-index", "--ignore-submodules=dirty", renames].into_iter().chain(RAW);
    let output = git.text_offline(command.chain(["HEAD", "--"]), "")?;
    let mut changes = changes(git, &output).remove("").unwrap_or_default();
    let untracked = git.text(["ls-files", "-z", "--others", "--exclude-standard"])?;
    let untracked =
        untracked.split_terminator('\0').map(|path| git.project_path(path.trim_end_matches('/')));
    let untracked: Vec<_> = untracked.collect();
    // A file that was only taken out of the index is still there.
    let is_there: HashSet<_> = untracked.iter().collect();
    changes.retain(|change| !is_there.contains(&change.path));
    let added =
        |path| FileChange { path, content: Some(Content::OnDisk), moved_from: None, similarity: 0 };
    let mut added: Vec<_> = untracked.into_iter().map(added).collect();
    unstaged::find_moves(git, &mut changes, &mut added);
    changes.extend(added);
    Ok(changes)
}

/// Reads git's raw list of changes, by the commit that they follow. Without one, that is empty.
fn changes<'a>(git: &Git, output: &'a str) -> HashMap<&'a str, Vec<FileChange>> {
    let mut by_commit: HashMap<_, Vec<_>> = HashMap::new();
    let mut commit = "";
    let mut fields = output.split('\0');
    while let Some(field) = fields.next() {
        let Some(words) = field.strip_prefix(':') else {
            commit = field;
            continue;
        };
        let mut words = words.split(' ').skip(3);
        let (Some(blob), Some(status)) = (words.next(), words.next()) else { continue };
        let mut path = || git.project_path(fields.next().unwrap_or_default());
        let similarity = status.strip_prefix('R').map(|score| score.parse().unwrap_or(0));
        let moved_from = similarity.map(|_| path());
        let content = if status == "D" {
            None
        } else if blob.bytes().all(|digit| digit == b'0') {
            Some(Content::OnDisk)
        } else {
            Some(Content::Blob(blob.to_owned()))
        };
        let change =
            FileChange { path: path(), content, moved_from, similarity: similarity.unwrap_or(0) };
        by_commit.entry(commit).or_default().push(change);
    }
    by_commit
}
