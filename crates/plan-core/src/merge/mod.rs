//! Three-way merge of one file.
//!
//! Each version is cut into a tree (`cut`), in which a section holds its blocks and an item its
//! children. The trees are merged from the top: `matching` says which siblings are the same in two
//! versions, `siblings` puts them in order, and `nodes` merges each one. A clean result is read
//! back and compared with what each side changed (`check`). Whatever is in doubt is a conflict.
//!
//! A file of a format that has no file for each entity, such as a list of tasks, has a tree too. Both
//! sides may then have used one of its `numbers`. Any other file that holds no entity, or that cannot
//! be read with confidence, is merged `by_lines` as in git.

mod by_lines;
mod check;
mod counters;
mod cut;
mod diff;
mod gaps;
mod identity;
mod lists;
mod markers;
mod matching;
mod nodes;
mod notes;
mod numbers;
mod siblings;
#[cfg(test)]
mod tests;
mod tree;
mod values;
mod version;

use crate::format::Config;
use crate::syntax::conflict::USUAL_MARKER_SIZE;
use crate::text::{Source, decode, lines};
use markers::Chunk;
use version::Version;

/// The places of the versions in every array of three.
const BASE: usize = 0;
const OURS: usize = 1;
const THEIRS: usize = 2;

/// The result of [`merge_file`].
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct MergedFile {
    /// The file, with both sides of each conflict between git's markers.
    pub bytes: Vec<u8>,
    /// How many conflicts it holds.
    pub conflicts: usize,
}

/// Merges what two branches made of one file, in whichever encoding it has. This never fails.
///
/// It is the [`merge`](crate::Workspace::merge) operation for bytes, and needs no workspace. Only the
/// file name in `path` matters, and it may be empty. It knows only the built-in types, and merges a
/// file of any other by lines.
pub fn merge_file(path: &str, base: &[u8], ours: &[u8], theirs: &[u8]) -> MergedFile {
    merge_file_in(&Config::default(), path, [base, ours, theirs], USUAL_MARKER_SIZE)
}

/// Merges the base, ours and theirs like [`merge_file`], in the formats and the vocabulary of a project,
/// and with markers of `marker_size` characters.
pub fn merge_file_in(
    config: &Config,
    path: &str,
    files: [&[u8]; 3],
    marker_size: usize,
) -> MergedFile {
    if let Some(bytes) = pick(files) {
        return MergedFile { bytes: bytes.to_vec(), conflicts: 0 };
    }
    let sources = files.map(|bytes| Source::decode(path.to_owned(), bytes.to_vec()));
    if sources.iter().any(|source| source.undecodable_at.is_some()) {
        return merge_undecodable(files, marker_size);
    }
    let encodings = sources.each_ref().map(|source| source.encoding);
    let encoding = pick(encodings).unwrap_or(encodings[OURS]);
    let texts = with_one_line_ending(sources.map(|source| source.text)).map(|text| padded(&text));
    let texts = texts.each_ref().map(String::as_str);
    let write = |chunks| {
        let (text, conflicts) = markers::write(chunks, texts[OURS], marker_size);
        MergedFile { bytes: encoding.encode(unpadded(&text)), conflicts }
    };

    let merged = write(merge_texts(config, path, texts));
    // A NUL that has come to stand at the start would make the file pass for a wider encoding.
    if decode(merged.bytes.clone()).is_none() {
        return write(by_lines::all_differences(texts[OURS], texts[THEIRS]));
    }
    merged
}

/// Merges by lines with one character for each byte, which keeps them all, whatever they mean.
fn merge_undecodable(files: [&[u8]; 3], marker_size: usize) -> MergedFile {
    let texts = files.map(|bytes| padded(&String::from_iter(bytes.iter().map(|&b| char::from(b)))));
    let chunks = by_lines::merge(texts.each_ref().map(String::as_str));
    let (text, conflicts) = markers::write(chunks, &texts[OURS], marker_size);
    MergedFile { bytes: unpadded(&text).chars().map(|c| c as u8).collect(), conflicts }
}

fn merge_texts(config: &Config, path: &str, texts: [&str; 3]) -> Vec<Chunk> {
    if is_manifest(path, texts[OURS]) {
        return nodes::merge(&texts.map(cut::manifest)).chunks;
    }
    let [Some(base), Some(ours), Some(theirs)] =
        texts.map(|text| Version::read(config, path, text))
    else {
        return by_lines::merge(texts);
    };
    let versions = [base, ours, theirs];
    if versions.iter().any(|version| version.is_plain != versions[BASE].is_plain) {
        return by_lines::merge(texts);
    }
    if !versions[BASE].is_plain && !identity::is_one_item(&versions) {
        return by_lines::whole_conflict(texts[OURS], texts[THEIRS]);
    }
    if let Some(way) = counters::way(&versions)
        && let Some(text) = merge_without_counters(config, path, &versions, way)
    {
        return vec![Chunk::Clean(text)];
    }
    merge_versions(config, path, &versions)
}

/// Gives `None` for a conflict, which is better shown with the numbers that each side wrote.
fn merge_without_counters(
    config: &Config,
    path: &str,
    versions: &[Version; 3],
    way: usize,
) -> Option<String> {
    let [base, ours, theirs] = versions
        .each_ref()
        .map(|version| Version::read(config, path, &counters::written(version, None)));
    let text = markers::clean_text(&merge_versions(config, path, &[base?, ours?, theirs?]))?;
    let merged = Version::read(config, path, &text)?;
    let text = counters::written(&merged, Some(way));
    let counted = Version::read(config, path, &text)?;
    counters::step_lengths(&counted).eq(counters::step_lengths(&merged)).then_some(text)
}

fn merge_versions(config: &Config, path: &str, versions: &[Version; 3]) -> Vec<Chunk> {
    let texts = versions.each_ref().map(|version| version.entity.source.text.as_str());
    let trees = versions.each_ref().map(|version| cut::entity(&version.entity));
    let merged = nodes::merge(&trees);
    let Some(text) = markers::clean_text(&merged.chunks) else { return merged.chunks };
    let Some(result) = Version::read(config, path, &text) else {
        return by_lines::all_differences(texts[OURS], texts[THEIRS]);
    };
    if let Some(chunks) = numbers::conflicts(versions, &result) {
        return chunks;
    }
    if !check::holds_both(versions, &trees, &result, &merged.old_names) {
        return by_lines::all_differences(texts[OURS], texts[THEIRS]);
    }
    merged.chunks
}

/// The value that a merge gives, unless the sides changed it in different ways.
fn pick<T: PartialEq>([base, ours, theirs]: [T; 3]) -> Option<T> {
    if ours == base {
        Some(theirs)
    } else if theirs == base || theirs == ours {
        Some(ours)
    } else {
        None
    }
}

fn other(side: usize) -> usize {
    if side == OURS { THEIRS } else { OURS }
}

/// Gives all versions the line ending that one side changed to, so that it is no change to every line.
fn with_one_line_ending(texts: [String; 3]) -> [String; 3] {
    let only_ending = |text: &String| {
        let ending = lines::ending_near(text, 0);
        let is_mixed = text.split(ending).any(|line| line.contains(lines::BREAK));
        (text.contains(ending) && !is_mixed).then_some(ending)
    };
    let [Some(base), Some(ours), Some(theirs)] = texts.each_ref().map(only_ending) else {
        return texts;
    };
    let ending = pick([base, ours, theirs]).unwrap_or(ours);
    texts.map(|text| text.replace(lines::ending_near(&text, 0), ending))
}

/// Every part of a text starts with the line break before it, so the first line is lent one.
fn padded(text: &str) -> String {
    [lines::ending_near(text, 0), text].concat()
}

fn unpadded(text: &str) -> &str {
    if text.starts_with(lines::BREAK) { &text[lines::next(text, 0)..] } else { text }
}

fn is_manifest(path: &str, text: &str) -> bool {
    match path.rsplit_once('.') {
        Some((_, extension)) => extension.eq_ignore_ascii_case("jsonl"),
        None => text
            .trim_start()
            .strip_prefix('{')
            .is_some_and(|rest| rest.trim_start().starts_with('"')),
    }
}
