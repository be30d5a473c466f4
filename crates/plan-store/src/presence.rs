//! Notices that the folder of an open project is gone, which would otherwise read as an empty plan.

use std::sync::atomic::{AtomicBool, Ordering};

use plan_core::{Error, ErrorCode, Result};

use crate::layout::Layout;
use crate::portable::shown_path;

/// What a project has had since it was opened. One that was never started has had nothing.
#[derive(Debug, Default)]
pub(crate) struct Presence {
    had_plan_folder: AtomicBool,
    /// A project may have only implementation plans or research, and no plan folder.
    had_any_folder: AtomicBool,
}

impl Presence {
    /// Fails for as long as something that was there is missing.
    pub(crate) fn check(&self, layout: &Layout) -> Result<()> {
        let has_plan_folder = layout.dir().is_dir();
        let has_any_folder =
            has_plan_folder || layout.config.folders().any(|name| layout.root.join(name).is_dir());
        let had_plan_folder = self.had_plan_folder.fetch_or(has_plan_folder, Ordering::Relaxed);
        let had_any_folder = self.had_any_folder.fetch_or(has_any_folder, Ordering::Relaxed);
        let message = if had_plan_folder && !has_plan_folder {
            format!("the plan folder {} is gone", shown_path(layout.dir()))
        } else if had_any_folder && !has_any_folder {
            format!("the folders of the plan in {} are gone", shown_path(&layout.root))
        } else {
            return Ok(());
        };
        Err(Error::new(ErrorCode::NoProject, message)
            .with_hint("bring it back, or open the plan where it is now"))
    }
}
