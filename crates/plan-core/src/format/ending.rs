//! What a format says about the two ends that an entity can come to: being superseded, or deleted.

use std::collections::BTreeMap;

use super::Document;
use crate::model::Entity;
use crate::schema::{SectionRole, Stage};
use crate::text::{Span, Splice};
use crate::{Error, Result};

/// The retired statuses that say that something else has taken over, with the best first.
const FITTING_STATUSES: [&str; 2] = ["superseded", "duplicate"];

/// How an entity that is superseded comes to be retired.
pub(crate) enum Retirement {
    Status(String),
    /// Its file goes to this path, which is in an archive.
    Move(String),
}

impl Retirement {
    /// By the retired status of its type that fits best.
    pub(super) fn by_status(entity: &Entity) -> Result<Self> {
        let schema = &entity.schema;
        let named = FITTING_STATUSES.iter().filter_map(|name| schema.meaning_of(name));
        let mut retired = named.chain(&schema.statuses).filter(|one| one.stage == Stage::Retired);
        let Some(status) = retired.next() else {
            let message = format!(
                "{} is a {} of the format {}, which cannot store that it is superseded",
                entity.id, schema.name, schema.format
            );
            return Err(Error::invalid(message).with_hint("`delete` it, or say so in its text"));
        };
        Ok(Self::Status(status.name.clone()))
    }
}

/// One thing to write in an entity, to record what it supersedes or what supersedes it.
pub(crate) enum Record {
    Field {
        name: &'static str,
        value: String,
    },
    Paragraph {
        role: SectionRole,
        text: String,
    },
    /// It changes no field, section or box. Of several, the last in the file comes first.
    Words(Splice),
}

/// All that an entity is written in.
#[derive(Default)]
pub(crate) struct Removal {
    /// The paths of the files that hold nothing else.
    pub files: Vec<String>,
    /// Its place in a file that holds more.
    pub part: Option<FilePart>,
    /// The folder that is its own.
    pub folder: Option<String>,
    /// What stays although one might take it for the entity's.
    pub warning: Option<String>,
}

pub(crate) struct FilePart {
    pub path: String,
    /// It stands for the whole lines that it touches.
    pub lines: Span,
    /// The entries for it in lists elsewhere in the file.
    pub entries: Vec<Span>,
}

impl Removal {
    /// The entity's own file and its further ones.
    pub(super) fn of_files(entity: &Entity) -> Self {
        let mut files = vec![entity.path().to_owned()];
        let further = entity.attachments.iter().map(|attachment| &attachment.source.path);
        files.extend(further.filter(|path| *path != entity.path()).cloned());
        Self { files, ..Self::default() }
    }

    /// Every file under `folder` that `is_read`.
    pub(super) fn of_folder(
        folder: &str,
        files: &BTreeMap<String, Document>,
        is_read: &dyn Fn(&str) -> bool,
    ) -> Self {
        let start = format!("{folder}/");
        let later = files.range(start.clone()..).map(|(path, _)| path);
        let within = later.take_while(|path| path.starts_with(&start));
        let files = within.filter(|path| is_read(path)).cloned().collect();
        Self { files, folder: Some(folder.to_owned()), ..Self::default() }
    }
}
