//! What `status` and `validate` say about files and folders that gave no entity.

use plan_core::ops::SourceFolder;

use crate::style::count;

/// Says how many Markdown files gave no entity, if any did.
pub(super) fn unrecognised(files: usize) -> Option<String> {
    (files > 0).then(|| format!("{} gave no entity", count(files, "Markdown file")))
}

/// Names another tool's folder that is not read, and says how to have it read.
pub(super) fn other_source(source: &SourceFolder) -> String {
    let SourceFolder { dir, format, .. } = source;
    format!("{dir}/ is in the {format} format, and is not read; `plan init` adds it to plan.toml")
}
