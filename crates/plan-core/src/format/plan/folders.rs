//! Where other tools keep their plans, and which of the files there are none.

use super::spelling::{is_among, plain_words};
use crate::format::{Found, Root};
use crate::text::path;

/// Codex keeps its plans beside their rules. Other tools keep other things in a folder of this name.
const CODEX: &str = ".agent";

const USUAL: [&str; 4] = [".claude/plans", "docs/superpowers/plans", CODEX, ".cursor/plans"];

/// The folders in `.agent` that hold something else.
const NOT_CODEX: &str = "rules|workflows|skills|agents|commands|prompts|memory|knowledge|artifacts";

/// The indexes and rule files, by their stems.
const GUIDES: &str = "readme|index|toc|plans|agents|claude|gemini|instructions|rules|contributing|\
                      conventions|changelog|skill";

pub(super) fn find(root: &dyn Root) -> Vec<Found> {
    let is_there = |dir: &&str| root.has_folder(dir) && (*dir != CODEX || is_codex(root));
    let there = USUAL.into_iter().filter(is_there);
    there.map(|dir| Found { dir: dir.to_owned(), is_certain: false }).collect()
}

fn is_codex(root: &dyn Root) -> bool {
    let has = |name: &str| root.has_folder(&path::join(CODEX, name));
    !["rules", "workflows", "skills"].into_iter().any(has)
        || has("plans")
        || has("execplans")
        || matches!(root.read(".agent/PLANS.md"), Ok(Some(_)))
}

/// Whether the source in `dir` reads a Markdown file, given by its path from there.
pub(in crate::format) fn reads(dir: &str, file: &str) -> bool {
    dir != CODEX || !file.split('/').rev().skip(1).any(|folder| is_among(folder, NOT_CODEX))
}

/// Whether a file is an index, a template or rules, by its path from the folder of plans.
pub(in crate::format) fn is_guide(file: &str) -> bool {
    let stem = path::stem(file);
    let words = plain_words(stem);
    let mut folders = file.split('/').rev().skip(1);
    let is_filler = |word: &str| {
        is_among(word, "plan|plans|exec|execplan|implementation")
            || word.bytes().all(|byte| byte == b'0')
    };
    let mut telling = words.split(' ').filter(|word| !is_filler(word));
    // A plan may well be about a template or an index, so such a word counts only alone.
    let is_only_guide = telling.next().is_some_and(|word| is_among(word, "template|index"))
        && telling.next().is_none();
    is_among(stem.split('.').next().unwrap_or_default().trim_start_matches('_'), GUIDES)
        || is_only_guide
        || stem.contains("TEMPLATE")
        || stem.ends_with(".template")
        || folders.any(|folder| is_among(folder, "template|templates|_templates|rules"))
}
