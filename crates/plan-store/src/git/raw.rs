//! Reads git's lists of files. Only Markdown files are kept.

use super::Git;

/// The options that make `log` or a `diff` command print what [`commits`] reads.
pub(crate) const OPTIONS: [&str; 5] = ["-r", "--raw", "-z", "--no-abbrev", "--no-renames"];

/// One version of a file.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct File {
    pub path: String,
    pub blob: String,
}

/// The files that one commit changed.
#[derive(Debug, Default)]
pub(crate) struct Commit {
    /// What the format printed for it, split at each `%x00`.
    pub fields: Vec<String>,
    pub before: Vec<File>,
    pub after: Vec<File>,
}

/// Reads output whose format starts with `%x01` and has this many fields.
///
/// Files that come before any commit, as those of `diff-index` do, make a commit without fields.
pub(crate) fn commits(output: &str, field_count: usize) -> Vec<Commit> {
    let mut commits = Vec::new();
    let mut fields = output.split('\0');
    while let Some(field) = fields.next().map(str::trim_start) {
        if let Some(first) = field.strip_prefix('\u{1}') {
            let all = std::iter::once(first).chain(fields.by_ref()).take(field_count);
            commits.push(Commit { fields: all.map(str::to_owned).collect(), ..Commit::default() });
        } else if let Some(words) = field.strip_prefix(':') {
            let path = fields.next().unwrap_or_default();
            if commits.is_empty() {
                commits.push(Commit::default());
            }
            let words: Vec<_> = words.split(' ').collect();
            if let (Some(commit), [old_mode, new_mode, old, new, _]) =
                (commits.last_mut(), &words[..])
            {
                commit.before.extend(File::new(old_mode, old, path));
                commit.after.extend(File::new(new_mode, new, path));
            }
        }
    }
    commits
}

/// Reads the output of `ls-tree -z`.
pub(crate) fn tree(output: &str) -> Vec<File> {
    let file = |line: &str| {
        let (words, path) = line.split_once('\t')?;
        File::new(words, words.split(' ').nth(2)?, path)
    };
    output.split('\0').filter_map(file).collect()
}

pub(crate) fn is_markdown(path: &str) -> bool {
    path.rsplit_once('.').is_some_and(|(_, extension)| extension.eq_ignore_ascii_case("md"))
}

impl File {
    fn new(mode: &str, blob: &str, path: &str) -> Option<Self> {
        if !Git::is_file(mode) || !is_markdown(path) {
            return None;
        }
        Some(Self { path: path.to_owned(), blob: blob.to_owned() })
    }
}
