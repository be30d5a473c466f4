//! The flags that `serve` and `build` share. They are refrakt's.

use std::path::{Path, PathBuf};

use plan_core::{Error, ErrorCode, Result};
use plan_store::Project;
use plan_store::internal::{real_path, shown_path};
use plan_viewer::{Scheme, Theme};

use crate::host::{Host, read_text};

#[derive(clap::Args)]
pub(crate) struct ViewerFlags {
    /// The plan folder, as with --dir
    folder: Option<PathBuf>,
    /// auto, light, dark, or a CSS file
    #[arg(long, value_name = "NAME", default_value = "auto")]
    theme: String,
    /// A stylesheet to add
    #[arg(long, value_name = "FILE")]
    css: Vec<PathBuf>,
    /// Check that this folder of specs is among those that are read
    #[arg(long, value_name = "FOLDER")]
    specs: Vec<PathBuf>,
}

impl ViewerFlags {
    pub(crate) fn open(self, host: &Host) -> Result<(&'static Project, Theme)> {
        let project = match self.folder.filter(|_| host.options.dir.is_none()) {
            Some(folder) => host.project_at(&folder)?,
            None => host.project()?,
        };
        for specs in &self.specs {
            check_specs(project, specs)?;
        }
        let mut theme = Theme::default();
        match self.theme.as_str() {
            // The last two are refrakt's names for its own look.
            "auto" | "default" | "lumina" => {}
            "light" => theme.scheme = Scheme::Light,
            "dark" => theme.scheme = Scheme::Dark,
            file if file.ends_with(".css") => theme.css = read_text(project, file.as_ref())? + "\n",
            other => {
                let message = format!("there is no theme `{other}`");
                return Err(Error::new(ErrorCode::InvalidInput, message)
                    .with_hint("use auto, light, dark, or a CSS file"));
            }
        }
        for css in &self.css {
            theme.css += &read_text(project, css)?;
        }
        Ok((project, theme))
    }
}

/// Pages with specs that no other command sees would disagree with `validate`.
fn check_specs(project: &Project, specs: &Path) -> Result<()> {
    let plan = project.load()?;
    let mut read = plan.config().folders().flat_map(|at| real_path(project.root().join(at)));
    if real_path(specs).is_ok_and(|specs| read.any(|folder| specs.starts_with(folder))) {
        return Ok(());
    }
    let message = format!("{} is not a folder of the plan", shown_path(specs));
    Err(Error::new(ErrorCode::InvalidInput, message)
        .with_hint("move it or link it into the plan folder, and leave --specs out"))
}
