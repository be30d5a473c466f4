//! What a command gets from the outside: its project, files named in flags, and a place to print.

use std::cell::Cell;
use std::env;
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use plan_core::ops::UnreadableFile;
use plan_core::{Error, ErrorCode, Result, limits};
use plan_store::Project;
use plan_store::internal::shown_path;
use serde::Serialize;

use crate::cli::{Format, Options};
use crate::output;

pub(crate) struct Host {
    pub options: Options,
    /// The project that the command has opened.
    opened: Cell<Option<&'static Project>>,
}

impl Host {
    pub(crate) fn new(options: Options) -> Self {
        Self { options, opened: Cell::new(None) }
    }

    pub(crate) fn project(&self) -> Result<&'static Project> {
        match self.named_dir() {
            Some(dir) => self.project_at(&dir),
            None => Ok(self.keep(Project::discover(".")?)),
        }
    }

    pub(crate) fn project_at(&self, dir: &Path) -> Result<&'static Project> {
        Ok(self.keep(Project::open(dir)?))
    }

    /// For the commands that may start a plan: where there is none, it is `plan` in the working directory.
    pub(crate) fn project_or_new(&self) -> Result<&'static Project> {
        let found = self.named_dir().map_or_else(|| Project::discover("."), Project::open_or_start);
        let project = match found {
            Err(error) if error.code == ErrorCode::NoProject => Project::open_or_start("plan")?,
            found => found?,
        };
        Ok(self.keep(project))
    }

    /// The process ends soon, and freeing a whole plan piece by piece would only delay that.
    fn keep(&self, project: Project) -> &'static Project {
        let project = &*Box::leak(Box::new(project));
        self.opened.set(Some(project));
        project
    }

    /// The files that could not be read when the command last looked at its plan.
    pub(crate) fn unreadable_files(&self) -> Vec<UnreadableFile> {
        self.opened.get().map(Project::last_unreadable_files).unwrap_or_default()
    }

    pub(crate) fn named_dir(&self) -> Option<PathBuf> {
        self.options.dir.clone().or_else(|| {
            let mut values = ["PLAN_DIR", "REFRAKT_PLAN_DIR"].into_iter().filter_map(env::var_os);
            let dir = PathBuf::from(values.find(|value| !value.is_empty())?);
            // A variable outlives `cd`, so a relative one is looked for upward too.
            let here = env::current_dir().unwrap_or_default();
            Some(
                here.ancestors()
                    .map(|folder| folder.join(&dir))
                    .find(|found| found.is_dir())
                    .unwrap_or(dir),
            )
        })
    }

    /// Prints `result` as JSON, or as `text` makes it.
    pub(crate) fn print<T: Serialize>(
        &self,
        result: &T,
        text: impl FnOnce(&T) -> String,
    ) -> Result<()> {
        match self.options.format {
            Format::Json => output::json(result),
            _ => output::text(&text(result)),
        }
    }
}

/// Where a file named in a flag is: from the project root, or else from the working directory.
pub(crate) fn place_of(project: &Project, given: &Path) -> PathBuf {
    Some(project.root().join(given)).filter(|path| path.exists()).unwrap_or(given.to_owned())
}

/// Reads a file named in a flag, or stdin for `-`.
pub(crate) fn read_text(project: &Project, given: &Path) -> Result<String> {
    let path = place_of(project, given);
    let mut bytes = Vec::new();
    let mut read = || {
        let input: Box<dyn Read> =
            if given == "-" { Box::new(io::stdin()) } else { Box::new(File::open(&path)?) };
        input.take(limits::REQUEST_BYTES as u64 + 1).read_to_end(&mut bytes)
    };
    let wrong =
        |code, why: String| Error::new(code, format!("cannot read {}: {why}", shown_path(given)));
    if read().map_err(|error| wrong(ErrorCode::InvalidInput, error.to_string()))?
        > limits::REQUEST_BYTES
    {
        let why = format!("it is over the limit of {} MiB", limits::REQUEST_BYTES >> 20);
        return Err(wrong(ErrorCode::LimitExceeded, why));
    }
    plan_core::internal::decode(bytes)
        .ok_or_else(|| wrong(ErrorCode::InvalidInput, "it is not UTF-8".to_owned()))
}
