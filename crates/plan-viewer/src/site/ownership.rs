//! Tells the files that a build wrote from the user's own, which it must never replace.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use plan_core::{Error, ErrorCode, Result};
use plan_store::internal::shown_path;

/// In every page.
pub(super) const MARK: &str = r#"<meta name="generator" content="plangraph">"#;

/// In a comment at the top of every other file.
const ASSET_MARK: &str = "Written by `plan build`, which replaces this file.";

/// Version 0.1.0 marked only its pages. This is how its other files start.
const UNMARKED_STARTS: [&str; 3] = [
    "/* Light or dark follows the `color-scheme` of the page around it. */\n.plangraph {",
    "// Narrows the table of a static page to the rows with every word. A classic script,",
    "<svg xmlns=\"http://www.w3.org/2000/svg\" viewBox=\"0 0 32 32\">\n  \
     <rect width=\"32\" height=\"32\" rx=\"8\" fill=\"#4f46e5\"/>\n  \
     <path d=\"M9 9.5c8 0 6 6.5 14 6.5M9 22.5c8 0 6-6.5 14-6.5\"",
];

/// How many files a refusal names.
const NAMED_FILES: usize = 5;

/// The text of a stylesheet, script or image, with the mark of a build.
pub(super) fn marked(path: &str, text: &str) -> String {
    if path.ends_with(".svg") {
        format!("<!-- {ASSET_MARK} -->\n{text}")
    } else {
        format!("/* {ASSET_MARK} */\n{text}")
    }
}

/// Refuses if one of `paths` in the folder `out` holds something that no build wrote.
pub(super) fn check_replaceable(out: &Path, paths: &BTreeSet<String>) -> Result<()> {
    let foreign: Vec<_> =
        paths.iter().map(String::as_str).filter(|path| !is_replaceable(&out.join(path))).collect();
    if foreign.is_empty() {
        return Ok(());
    }
    let mut names = foreign[..foreign.len().min(NAMED_FILES)].join(", ");
    if foreign.len() > NAMED_FILES {
        names += &format!(" and {} more", foreign.len() - NAMED_FILES);
    }
    let message =
        format!("the site would replace what no build wrote in {}: {names}", shown_path(out));
    Err(Error::new(ErrorCode::FileExists, message)
        .with_hint("build into a folder of its own, or move those files away"))
}

fn is_replaceable(place: &Path) -> bool {
    if fs::symlink_metadata(place).is_err() {
        return true;
    }
    // Reading a pipe would wait for a writer for ever.
    if !place.is_file() {
        return false;
    }
    let Ok(text) = fs::read_to_string(place) else { return false };
    // git may have changed the line endings of a site that was committed.
    let text = text.replace("\r\n", "\n");
    text.is_empty()
        || text.contains(MARK)
        || text.lines().next().is_some_and(|first| first.contains(ASSET_MARK))
        || UNMARKED_STARTS.iter().any(|start| text.starts_with(start))
}
