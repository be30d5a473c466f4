//! Where a project keeps its records.

use crate::format::{Found, Root};
use crate::text::{lines, path};

/// The file in which adr-tools names the folder.
const DIR_FILE: &str = ".adr-dir";

/// The folders that hold a folder of records. The first is the project root.
const PARENTS: [&str; 7] =
    ["", "doc", "docs", "documentation", "architecture", "doc/architecture", "docs/architecture"];

const NAMES: [&str; 9] = [
    "adr",
    "adrs",
    "ADR",
    "ADRs",
    "decisions",
    "decision-records",
    "architecture-decisions",
    "architecture-decision-records",
    "architectural-decisions",
];

/// This folder may hold anything. Only one of the templates says that it holds records.
const MIXED_DIR: &str = "docs/architecture";
const TEMPLATES: [&str; 2] = ["adr-template.md", "adr.template.md"];

pub(super) fn find(root: &dyn Root) -> Vec<Found> {
    if let Some(dir) = named_dir(root).filter(|dir| root.has_folder(dir)) {
        return vec![Found { dir, is_certain: true }];
    }
    let mut found: Vec<Found> = Vec::new();
    for parent in PARENTS {
        if !parent.is_empty() && !root.has_folder(parent) {
            continue;
        }
        for name in NAMES {
            let dir = path::join(parent, name);
            // A plan folder of ours has a `decisions` at its top, and must not look like a project.
            let is_ours = dir == "decisions";
            // Where case means nothing to the file system, two of the names are one folder.
            let is_known = found.iter().any(|other| other.dir.eq_ignore_ascii_case(&dir));
            if !is_ours && !is_known && root.has_folder(&dir) {
                found.push(Found { dir, is_certain: false });
            }
        }
    }
    let has_template = |name| matches!(root.read(&path::join(MIXED_DIR, name)), Ok(Some(_)));
    if found.is_empty() && root.has_folder(MIXED_DIR) && TEMPLATES.into_iter().any(has_template) {
        found.push(Found { dir: MIXED_DIR.to_owned(), is_certain: false });
    }
    found
}

/// The folder that `.adr-dir` names, if that is inside the project.
fn named_dir(root: &dyn Root) -> Option<String> {
    let file = root.read_text(DIR_FILE).ok()??;
    let line = lines::split(file.text.trim()).next()?;
    path::normalize(line.trim()).ok()
}
