//! The last stage of `plan import`: a plan that was converted from a page becomes a file.
//!
//! It is in no table, since the conversion takes an HTML parser that only the command has.

use serde::Serialize;

use crate::edit::{Batch, Edited};
use crate::graph::{HostFile, Need, Target, Workspace};
use crate::ops::table::Edit;
use crate::rules::{named_twin, plan_folders};
use crate::text::path;
use crate::{Error, ErrorCode, Result};

/// Asks to add the Markdown twin of a page.
#[derive(Debug, Clone)]
pub struct ImportInput {
    /// The page's path from the project root, or only its name if it is outside the project.
    pub page: String,
    /// The text of the page.
    pub html: String,
    /// The text of the twin.
    pub markdown: String,
    /// How many steps the twin must have.
    pub steps: usize,
    /// How many criteria the twin must have.
    pub criteria: usize,
    /// Report what would change, and change nothing.
    pub dry_run: bool,
}

/// The new plan.
#[derive(Debug, Clone, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct ImportOutput {
    /// Its id.
    pub id: String,
    /// Its file, from the project root.
    pub path: String,
    /// Its title.
    pub title: String,
    /// Its status.
    pub status: String,
    /// How many steps it has.
    pub step_count: usize,
    /// How many criteria it has.
    pub criterion_count: usize,
    /// How many files it lists.
    pub file_count: usize,
    /// Whether it is in the folder of the page.
    #[serde(skip)]
    pub is_beside: bool,
    /// What was done, but may be a mistake.
    pub warnings: Vec<String>,
    /// Whether it was only shown.
    pub dry_run: bool,
}

impl ImportInput {
    /// The path of the twin, which is beside the page if plans are read there.
    fn destination(&self, plan: &Workspace) -> Result<String> {
        let name = format!("{}.md", path::stem(&self.page).trim_start_matches('.'));
        let beside = path::join(path::parent(&self.page), &name);
        // No scan enters a hidden folder.
        let is_read = |file: &str| !file.starts_with('.') && !file.contains("/.");
        if plan_folders(plan).any(|own| path::relative(&beside, own).is_some_and(is_read)) {
            return Ok(beside);
        }
        let usual = plan_folders(plan).next();
        Ok(path::join(usual.ok_or_else(|| Error::invalid("no source holds plans"))?, &name))
    }
}

impl Edit for ImportInput {
    type Output = ImportOutput;

    fn is_dry_run(&self) -> bool {
        self.dry_run
    }

    fn needs(&self, plan: &Workspace) -> Vec<Need> {
        Vec::from_iter(self.destination(plan).ok().map(Need::Exists))
    }

    fn run(&self, plan: &Workspace) -> Result<Edited<ImportOutput>> {
        let path = self.destination(plan)?;
        let is_there = plan.document(&path).is_some()
            || plan.env().files.get(&path) == Some(&HostFile::Exists);
        let twin =
            is_there.then(|| path.clone()).or_else(|| named_twin(plan, &self.page, &self.html));
        if let Some(twin) = twin {
            return Err(Error::new(ErrorCode::FileExists, format!("{twin} is already there"))
                .with_hint("use that file, or move it away to import the page again"));
        }
        let id = path::stem(&path);
        if plan.entity_graph().lookup(id) != Target::Missing {
            return Err(Error::new(ErrorCode::IdTaken, format!("the id {id} is taken"))
                .with_hint("rename the page, whose name becomes the id"));
        }
        let mut batch = Batch::new(plan);
        let entity = batch.create(&path, self.markdown.clone(), id)?;
        let found = (entity.steps.len(), entity.criteria.len());
        let mut warnings = plan.env().warnings.clone();
        if found != (self.steps, self.criteria) {
            let message = format!(
                "the page has {} steps and {} criteria, but the Markdown reads as {} and {}",
                self.steps, self.criteria, found.0, found.1
            );
            // In a page without steps, a checklist may be read as them.
            let as_steps = if self.steps == 0 { found.0 } else { 0 };
            if found.0 < self.steps || found.1 + as_steps < self.criteria {
                return Err(
                    Error::new(ErrorCode::UnsafeEdit, message).with_hint("convert it by hand")
                );
            }
            warnings.push(message);
        }
        let output = ImportOutput {
            id: entity.id.clone(),
            title: entity.label().to_owned(),
            status: entity.status().to_owned(),
            step_count: found.0,
            criterion_count: found.1,
            file_count: entity.files.iter().filter(|file| !file.is_group).count(),
            is_beside: path::parent(&path) == path::parent(&self.page),
            path,
            warnings,
            dry_run: self.dry_run,
        };
        Ok(Edited::new(output, batch.finish()?.changes))
    }
}
