use std::path::{Path, PathBuf};

use plan_core::internal::{ImportInput, ImportOutput};
use plan_core::{Error, ErrorCode, Result};
use plan_import::LeftOut;
use plan_store::Project;
use plan_store::internal::{real_path, shown_path};
use serde::Serialize;

use super::afterword;
use crate::host::{self, Host};
use crate::style::{self, paint};

/// Turn an implementation plan in HTML into a Markdown plan
#[derive(clap::Args)]
#[command(after_help = "\
The page stays as it is, and no file is overwritten.

Examples:
  plan import docs/plans/add-a-timer.html
  plan import ~/Downloads/add-a-timer.html --dry-run --format json")]
pub(crate) struct Args {
    /// The page. Its name becomes the plan's id
    file: PathBuf,
    /// Print the Markdown, and write nothing
    #[arg(long)]
    dry_run: bool,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Imported {
    #[serde(flatten)]
    plan: ImportOutput,
    left_out: Vec<LeftOut>,
    /// Only a dry run gives it.
    #[serde(skip_serializing_if = "Option::is_none")]
    markdown: Option<String>,
}

impl Args {
    pub(crate) fn run(self, host: &Host) -> Result<u8> {
        if self.file == Path::new("-") {
            let message = "the page must be a file, since its name becomes the id";
            return Err(Error::new(ErrorCode::InvalidInput, message));
        }
        let project = host.project_or_new()?;
        let html = host::read_text(project, &self.file)?;
        let converted = plan_import::convert(&html).map_err(|mut error| {
            error.message =
                format!("{} was not imported: {}", shown_path(&self.file), error.message);
            error
        })?;
        let input = ImportInput {
            page: path_from_root(project, &self.file),
            html,
            markdown: converted.markdown,
            steps: converted.steps,
            criteria: converted.criteria,
            dry_run: self.dry_run,
        };
        let mut plan = project.run_edit(&input)?.output;
        plan.warnings.extend(converted.warnings);
        if converted.has_relative_links && !plan.is_beside {
            let warning = "the plan is not beside the page, so its relative links need correcting";
            plan.warnings.push(warning.to_owned());
        }
        let markdown = self.dry_run.then_some(input.markdown);
        host.print(&Imported { plan, left_out: converted.left_out, markdown }, text)?;
        Ok(0)
    }
}

/// The path of the page from the project root, or only its name if it lies outside.
fn path_from_root(project: &Project, given: &Path) -> String {
    let place = host::place_of(project, given);
    let name = place.file_name().unwrap_or_default();
    let folder = place.parent().filter(|folder| *folder != Path::new("")).unwrap_or(Path::new("."));
    let folder = real_path(folder).unwrap_or_default();
    let parts = folder.strip_prefix(project.root()).into_iter().flatten().chain([name]);
    parts.map(|part| part.to_string_lossy()).collect::<Vec<_>>().join("/")
}

fn text(imported: &Imported) -> String {
    let ImportOutput { id, path, status, step_count, criterion_count, file_count, .. } =
        &imported.plan;
    let mut text =
        imported.markdown.as_ref().map(|markdown| format!("{markdown}\n")).unwrap_or_default();
    text += &format!("{}  {path}\n", paint(style::ID, id));
    text += &format!(
        "  status: {status}; steps: {step_count}; criteria: {criterion_count}; files: {file_count}\n"
    );
    let mut kinds = Vec::new();
    for part in &imported.left_out {
        if !kinds.contains(&part.what) {
            kinds.push(part.what);
        }
    }
    if !kinds.is_empty() {
        text += &format!("  left out: {} (--format json has their text)\n", kinds.join(", "));
    }
    text + &afterword(&imported.plan.warnings, imported.plan.dry_run)
}
