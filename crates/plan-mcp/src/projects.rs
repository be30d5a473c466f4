//! The projects that calls have named. Keeping them open saves parsing; each still sees every change.

use std::path::PathBuf;
use std::sync::{Arc, Mutex, PoisonError};

use plan_core::{ErrorCode, Result};
use plan_store::Project;

const KEPT: usize = 8;

pub(crate) struct Projects {
    default: Option<PathBuf>,
    /// The most recently used comes last.
    open: Mutex<Vec<Arc<Project>>>,
}

impl Projects {
    pub(crate) fn new(default: Option<PathBuf>) -> Self {
        Self { default, open: Mutex::default() }
    }

    /// Looks for the project anew each time, since a plan can appear or move while the server runs.
    pub(crate) fn get(&self, dir: Option<&str>, may_start: bool) -> Result<Arc<Project>> {
        let found = match (dir.map(PathBuf::from).or_else(|| self.default.clone()), may_start) {
            (Some(dir), true) => Project::open_or_start(dir),
            (Some(dir), false) => Project::open(dir),
            (None, _) => match Project::discover(".") {
                Err(error) if may_start && error.code == ErrorCode::NoProject => {
                    Project::open_or_start("plan")
                }
                found => found,
            },
        }?;
        let mut open = self.open.lock().unwrap_or_else(PoisonError::into_inner);
        let known = open.iter().position(|known| **known == found);
        // A project whose folder is gone refuses every call, but some calls may start it anew.
        let kept = known.map(|index| open.remove(index));
        let kept = kept.filter(|kept| !may_start || kept.load().is_ok());
        let project = kept.unwrap_or_else(|| Arc::new(found));
        if open.len() == KEPT {
            open.remove(0);
        }
        open.push(project.clone());
        Ok(project)
    }
}
