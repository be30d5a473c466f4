//! Decides which folders are read, and in which format.

use std::collections::HashMap;
use std::sync::Arc;

use schemars::JsonSchema;
use serde::Serialize;

use super::{Config, Root, Settings};
use crate::Result;
use crate::format::{FORMATS, Format, Row, markdoc, plan, research};

/// A folder of plans, and the format that they are in.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct SourceFolder {
    /// The name of the format, as `[[sources]]` in `plan.toml` takes it.
    pub format: String,
    /// The folder, from the project root.
    pub dir: String,
}

impl SourceFolder {
    pub(super) fn new(row: &Row, dir: &str) -> Self {
        Self { format: row.name.to_owned(), dir: dir.to_owned() }
    }
}

#[derive(Debug, Clone)]
pub(crate) struct OpenSource {
    pub row: &'static Row,
    pub dir: String,
    pub format: Arc<dyn Format>,
    pub standing: Standing,
}

/// Plans or research alone make a project, and earlier releases read no other tool's folder in it. What
/// worked there must still work, now that such a folder is found and read.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Standing {
    Ordinary,
    /// It is the other tool's folder. What would be an error in it is a warning.
    Newcomer,
    /// It is the plan folder, which is not there yet. It takes what no other source can hold.
    Reserve,
}

pub(super) struct Sources {
    /// The plan folder, or the one that stands in for it.
    pub dir: String,
    /// In the order of their formats.
    pub open: Vec<OpenSource>,
    /// The folders that were found, but are not read.
    pub unread: Vec<SourceFolder>,
}

impl Sources {
    /// A project with a plan folder reads only what it names. Any other also reads all that is found.
    pub(super) fn choose(root: &dyn Root, settings: &Settings) -> Result<Self> {
        let plan_dir = settings.dir.as_deref().unwrap_or(Config::USUAL_DIR);
        let mut chosen = settings.sources.clone();
        let mut found: Vec<_> =
            FORMATS.iter().filter_map(|&row| Some((row, (row.find)(root)?))).collect();
        found.retain(|(_, folder)| chosen.iter().all(|(_, dir)| *dir != folder.dir));

        let is_foreign =
            found.iter().any(|(_, folder)| folder.dir == plan_dir && folder.is_certain);
        let is_there = || settings.dir.is_some() || root.has_folder(plan_dir);
        let has_others = !chosen.is_empty() || !found.is_empty();
        let has_plan_folder = !is_foreign && (!has_others || is_there());
        let mut standings = HashMap::new();
        if has_plan_folder {
            if chosen.iter().all(|(_, dir)| dir != plan_dir) {
                chosen.insert(0, (&markdoc::ROW, plan_dir.to_owned()));
            }
            found.retain(|(_, folder)| folder.dir != plan_dir);
        } else {
            let was_a_project = settings.sources.is_empty()
                && !is_foreign
                && (root.has_folder(&settings.plans_dir)
                    || root.has_folder(&settings.research_dir));
            if was_a_project {
                standings.extend(
                    found.iter().map(|(_, folder)| (folder.dir.clone(), Standing::Newcomer)),
                );
                standings.insert(plan_dir.to_owned(), Standing::Reserve);
            }
            chosen.extend(found.drain(..).map(|(row, folder)| (row, folder.dir)));
            if was_a_project {
                chosen.push((&markdoc::ROW, plan_dir.to_owned()));
            }
        }
        let dir = match chosen.first() {
            Some((_, first)) if !has_plan_folder && !is_foreign => first.clone(),
            _ => plan_dir.to_owned(),
        };

        for (row, usual) in
            [(&plan::ROW, &settings.plans_dir), (&research::ROW, &settings.research_dir)]
        {
            if !chosen.iter().any(|(other, dir)| other.name == row.name && dir == usual) {
                chosen.push((row, usual.clone()));
            }
        }
        chosen.sort_by_key(|(row, _)| FORMATS.iter().position(|known| known.name == row.name));
        let mut open = Vec::new();
        for (row, dir) in chosen {
            let format = (row.open)(&dir, root, &settings.schema)?;
            let standing = standings.get(&dir).copied().unwrap_or(Standing::Ordinary);
            open.push(OpenSource { row, dir, format, standing });
        }
        let unread =
            found.iter().map(|(row, folder)| SourceFolder::new(row, &folder.dir)).collect();
        Ok(Self { dir, open, unread })
    }
}
