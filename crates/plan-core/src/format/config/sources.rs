//! Decides which folders are read, and in which format.

use std::collections::HashMap;
use std::sync::Arc;

use schemars::JsonSchema;
use serde::Serialize;

use super::{Config, Root, Settings};
use crate::Result;
use crate::format::{FORMATS, Format, Found, Row, adr, markdoc, plan, research};
use crate::text::path;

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
    /// It is our folder for plans or research, which is not there yet. Making it would make the others newcomers.
    Unstarted,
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
        let mut found = find_folders(root, settings);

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
            found.retain(|(row, folder)| {
                folder.dir != plan_dir && !(holds_no_tasks(row) && reaches(plan_dir, &folder.dir))
            });
        } else {
            let own_folders = [&settings.plans_dir, &settings.research_dir];
            let could_be_a_project = settings.sources.is_empty() && !is_foreign;
            let was_a_project =
                could_be_a_project && own_folders.iter().any(|dir| root.has_folder(dir));
            let has_no_tasks =
                chosen.is_empty() && found.iter().all(|(row, _)| holds_no_tasks(row));
            if was_a_project {
                standings.extend(
                    found.iter().map(|(_, folder)| (folder.dir.clone(), Standing::Newcomer)),
                );
            } else if could_be_a_project && found.iter().any(|(row, _)| !holds_only_plans(row)) {
                standings.extend(own_folders.map(|dir| (dir.clone(), Standing::Unstarted)));
            }
            chosen.extend(found.drain(..).map(|(row, folder)| (row, folder.dir)));
            if was_a_project || has_no_tasks {
                standings.insert(plan_dir.to_owned(), Standing::Reserve);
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
                // New files go to the first source of their format, which a found one must not be.
                let declared = chosen.iter().rposition(|(_, dir)| is_declared(settings, dir));
                chosen.insert(declared.map_or(0, |last| last + 1), (row, usual.clone()));
            }
        }
        let rank = |row: &Row| FORMATS.iter().take_while(|known| known.name != row.name).count();
        chosen.sort_by_cached_key(|(row, _)| rank(row));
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

/// The folders that the formats recognise, and that the settings do not have read already.
///
/// Those with only implementation plans come last, so that any other stands in for the plan folder.
fn find_folders(root: &dyn Root, settings: &Settings) -> Vec<(&'static Row, Found)> {
    let mut found = Vec::new();
    let mut of_plans = Vec::new();
    for &row in FORMATS {
        for folder in (row.find)(root) {
            if is_declared(settings, &folder.dir) {
                continue;
            }
            if !holds_only_plans(row) {
                found.push((row, folder));
            } else if !reaches(&settings.plans_dir, &folder.dir) {
                of_plans.push((row, folder));
            }
        }
    }
    found.append(&mut of_plans);
    found
}

fn is_declared(settings: &Settings, folder: &str) -> bool {
    settings.sources.iter().any(|(_, dir)| dir == folder)
}

fn holds_only_plans(row: &Row) -> bool {
    row.name == plan::ROW.name
}

/// A project that has only such folders needs a plan folder for its work.
fn holds_no_tasks(row: &Row) -> bool {
    holds_only_plans(row) || row.name == adr::ROW.name
}

/// Whether a scan of `outer` reads `folder` too. No scan enters a hidden folder.
fn reaches(outer: &str, folder: &str) -> bool {
    outer == folder || path::relative(folder, outer).is_some_and(|rest| !rest.starts_with('.'))
}
