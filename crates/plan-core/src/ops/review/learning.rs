//! Adds a review's serious findings to the hints file.

use super::joined::Joined;
use crate::edit::{Batch, Change};
use crate::format::Document;
use crate::graph::{HostFile, Need, Workspace};
use crate::review::hints::{self, Lesson};
use crate::syntax::conflict;
use crate::text::path;

#[derive(Default)]
pub(super) struct Learned {
    /// The hints file, if it has gained anything.
    pub path: Option<String>,
    /// Makes the file that tells git how to merge the hints.
    pub attributes: Option<Change>,
    pub warnings: Vec<String>,
}

fn attributes_path(plan: &Workspace) -> String {
    path::join(&plan.config().research_dir, ".gitattributes")
}

pub(super) fn need(plan: &Workspace) -> Need {
    Need::Exists(attributes_path(plan))
}

/// A review was paid for, so a hints file that cannot be written is no more than a warning.
pub(super) fn stage(batch: &mut Batch, id: &str, found: &Joined) -> Learned {
    let plan = batch.before();
    let config = plan.config();
    let path = config.hints_file();
    let mut learned = Learned::default();
    let risks = found.risks();
    if risks.is_empty() {
        return learned;
    }
    let old = plan.document(&path).cloned();
    let is_new = old.is_none();
    let old = old.unwrap_or_else(|| Document::parse(&path, hints::INTRODUCTION, config));
    if let Some(obstacle) = obstacle(&old) {
        learned.warnings.push(format!("no hint was added to {path}: {obstacle}"));
        return learned;
    }
    let mut file = old.clone();
    for risk in risks {
        let worst = risk[0];
        let lesson =
            Lesson { category: &worst.category, reviewer: worst.role, problem: &worst.gist() };
        match hints::addition(file.text(), id, &lesson) {
            Ok(splice) => file = file.spliced(&path, Vec::from_iter(splice), config),
            Err(why) => learned.warnings.push(format!("{path} is full: {why}")),
        }
    }
    if file == old {
        return learned;
    }
    // Two branches that each add a hint are both right.
    let attributes = attributes_path(plan);
    if is_new && plan.env().files.get(&attributes) == Some(&HostFile::Missing) {
        let line = format!("{} merge=union\n", path::file_name(&path));
        learned.attributes = Some(Change::new(attributes, None, Some(line)));
    }
    batch.put(file);
    learned.path = Some(path);
    learned
}

fn obstacle(file: &Document) -> Option<&str> {
    if let Some(problem) = file.problems().first() {
        return Some(&problem.message);
    }
    if !file.entities().is_empty() {
        return Some("research has no folder of its own; set `research-dir` in plan.toml");
    }
    if file.source.undecodable_at.is_some() {
        return Some("it is not UTF-8");
    }
    let has_conflict = !conflict::markers(file.text()).is_empty();
    has_conflict.then_some("it has an unresolved merge conflict")
}
