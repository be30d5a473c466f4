//! A file's path says what it is, and what it belongs to.

use crate::text::date::is_date;
use crate::text::path;

pub(super) const CONFIG_FILES: [&str; 2] = ["config.yaml", "config.yml"];
pub(super) const METADATA: &str = ".openspec.yaml";

const SPEC: &str = "spec.md";
const ARCHIVE: &str = "archive/";

#[derive(Debug, Clone, Copy)]
pub(super) enum Place<'a> {
    Config,
    /// The definition of a custom schema, which is OpenSpec's word for a workflow.
    Schema {
        name: &'a str,
    },
    Spec {
        id: &'a str,
    },
    /// A file of a change, by its path from the change's folder.
    Change {
        folder: Folder<'a>,
        file: &'a str,
    },
    /// Any other Markdown among the specs and changes.
    Other,
}

/// The folder of a change, by its path from `changes/`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) struct Folder<'a>(pub &'a str);

impl<'a> Place<'a> {
    /// The place of a file that is given from OpenSpec's own folder, if it is one to read.
    pub(super) fn of(file: &'a str) -> Option<Self> {
        let Some((top, rest)) = file.split_once('/') else {
            return CONFIG_FILES.contains(&file).then_some(Self::Config);
        };
        let is_markdown = path::is_markdown(file);
        match top {
            "schemas" => Some(Self::Schema { name: rest.strip_suffix("/schema.yaml")? }),
            "specs" if is_markdown => {
                Some(capability_of(rest).map_or(Self::Other, |id| Self::Spec { id }))
            }
            "changes" if is_markdown || path::file_name(file) == METADATA => {
                let start = if rest.starts_with(ARCHIVE) { ARCHIVE.len() } else { 0 };
                let Some(length) = rest[start..].find('/') else { return Some(Self::Other) };
                let end = start + length;
                Some(Self::Change { folder: Folder(&rest[..end]), file: &rest[end + 1..] })
            }
            _ => None,
        }
    }

    /// The same for a path from further up, since in an old commit the folder may lie elsewhere.
    pub(super) fn anywhere(path: &'a str) -> Option<Self> {
        let mut tails = path.match_indices('/').map(|(at, _)| &path[at + 1..]);
        Self::of(path).or_else(|| tails.find_map(Self::of).filter(|_| path::is_markdown(path)))
    }
}

impl<'a> Folder<'a> {
    pub(super) fn is_archived(self) -> bool {
        self.0.starts_with(ARCHIVE)
    }

    /// Its own name, which in the archive starts with a date.
    pub(super) fn name(self) -> &'a str {
        path::file_name(self.0)
    }

    /// The name that the change had before it was archived.
    pub(super) fn id(self) -> &'a str {
        let name = self.name();
        let Some((date, rest)) = name.split_at_checked("2026-01-31".len()) else { return name };
        match rest.strip_prefix('-') {
            Some(undated) if self.is_archived() && is_date(date) && !undated.is_empty() => undated,
            _ => name,
        }
    }
}

/// The capability whose spec or delta lies at `file`, which is given from a `specs/` folder.
pub(super) fn capability_of(file: &str) -> Option<&str> {
    let (capability, name) = file.rsplit_once('/')?;
    name.eq_ignore_ascii_case(SPEC).then_some(capability)
}
