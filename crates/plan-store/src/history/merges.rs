//! What a merge commit did of its own: how it settled conflicts, and any edit made along with it.
//!
//! The rest is in the commits that it brought in. So each file is merged again here, and the commit
//! is compared with that.

use std::collections::{BTreeSet, HashMap};

use plan_core::Result;
use plan_core::internal::{Config, Document, FileSummary, merge_file_in};
use plan_core::ops::EntityChange;

use super::log::Commit;
use crate::git::{Git, raw};
use crate::shared::Blobs;

/// Lists, for each line `COMMIT A B`, the files in which that commit differs from both A and B.
const DIFF: &str = "diff-tree --stdin --always --format=%x01 -r -c --name-only -z --no-renames";

const MARKER_SIZE: usize = 7;

struct Merge<'a> {
    hash: &'a str,
    sides: &'a [String; 2],
    /// `None` if the sides have no commit in common.
    base: Option<String>,
}

/// A file's bytes, or `None` for no file.
type Version = Option<Vec<u8>>;

/// The changes of each merge, by its hash. Git makes one of more than two sides only if it is clean.
pub(super) fn changes<'a>(
    git: &Git,
    config: &Config,
    commits: &'a [Commit],
) -> Result<HashMap<&'a str, Vec<EntityChange>>> {
    let merge = |commit: &'a Commit| {
        Some(Merge { hash: &commit.hash, sides: commit.parents.as_array()?, base: None })
    };
    let mut merges: Vec<_> = commits.iter().filter_map(merge).collect();
    let mut blobs = Blobs::new(git, config);
    let mut changes = HashMap::new();
    if merges.is_empty() {
        return Ok(changes);
    }
    let pairs: Vec<_> =
        merges.iter().map(|merge| merge.sides.each_ref().map(String::as_str)).collect();
    for (merge, base) in merges.iter_mut().zip(git.merge_bases(&pairs)?) {
        merge.base = base;
    }
    for (merge, paths) in merges.iter().zip(doubtful_files(git, config, &merges)?) {
        changes.insert(merge.hash, merge.changes(&mut blobs, config, &paths)?);
    }
    Ok(changes)
}

/// For each merge, the files that both sides changed, and those that it has from neither.
fn doubtful_files(git: &Git, config: &Config, merges: &[Merge]) -> Result<Vec<BTreeSet<String>>> {
    let lines = |merge: &Merge| {
        let base = merge.base.as_deref().unwrap_or(merge.hash);
        let sides = merge.sides.join(" ");
        format!("{base} {sides}\n{} {sides}\n", merge.hash)
    };
    let input: String = merges.iter().map(lines).collect();
    let output = git.text_with(DIFF.split(' ').chain(git.pathspecs()), &input)?;
    let lists: Vec<_> = output.split('\u{1}').skip(1).collect();
    let files = |lists: &[&str]| {
        let paths = lists.iter().flat_map(|list| list.split('\0')).map(str::trim_start);
        let paths = paths.filter(|path| !path.is_empty()).map(|path| git.project_path(path));
        paths.filter(|path| config.reads(path)).collect()
    };
    Ok(lists.chunks(2).map(files).collect())
}

impl Merge<'_> {
    fn changes(
        &self,
        blobs: &mut Blobs,
        config: &Config,
        paths: &BTreeSet<String>,
    ) -> Result<Vec<EntityChange>> {
        let mut before = Vec::new();
        let mut after = Vec::new();
        for path in paths.iter().filter(|path| raw::is_markdown(path)) {
            let mut at = |commit: &str| blobs.bytes_at(commit, path);
            let base = self.base.as_deref().map_or(Ok(None), &mut at)?;
            let result = at(self.hash)?;
            let sides = [at(&self.sides[0])?, at(&self.sides[1])?];
            // The side that removed or renamed the file has an event for that already.
            if result.is_none() && base.is_some() && sides.contains(&None) {
                continue;
            }
            if let Some(lost) =
                outcomes(config, path, base, sides).into_iter().find(|it| *it != result)
            {
                let sum_up = |bytes| FileSummary::of(&Document::parse(path, bytes, config));
                before.extend(lost.map(sum_up));
                after.extend(result.map(sum_up));
            }
        }
        Ok(FileSummary::compare(config, &Vec::from_iter(&before), &Vec::from_iter(&after)))
    }
}

/// The merged file with every conflict settled for the first side, and for the second.
fn outcomes(config: &Config, path: &str, base: Version, sides: [Version; 2]) -> [Version; 2] {
    let [Some(ours), Some(theirs)] = &sides else { return sides };
    let merged =
        merge_file_in(config, path, [&base.unwrap_or_default(), ours, theirs], MARKER_SIZE);
    match merged.conflicts {
        0 => [Some(merged.bytes.clone()), Some(merged.bytes)],
        _ => [0, 1].map(|side| Some(settle(&merged.bytes, side))),
    }
}

fn settle(marked: &[u8], side: usize) -> Vec<u8> {
    let mut settled = Vec::new();
    let mut within = None;
    for line in marked.split_inclusive(|&byte| byte == b'\n') {
        match (within, line.get(..MARKER_SIZE).unwrap_or_default()) {
            (None, b"<<<<<<<") => within = Some(0),
            (Some(0), b"=======") => within = Some(1),
            (Some(1), b">>>>>>>") => within = None,
            _ if within.is_none_or(|it| it == side) => settled.extend(line),
            _ => {}
        }
    }
    settled
}
