//! Plan files on disk.
//!
//! A [`Project`] finds the plan folder, reads it on all cores, and runs the operations of
//! [`plan_core`] on it. Every call sees the files as they are now. Every write takes a lock that other
//! processes respect, and leaves each file either old or new, however it is interrupted.
//!
//! ```
//! use plan_store::ops::{CreateInput, NewItem, NextInput, UpdateInput};
//! use plan_store::{EntityType, Project};
//!
//! # let root = tempfile::tempdir().unwrap();
//! # let folder = root.path().join("plan");
//! # std::fs::create_dir(&folder).unwrap();
//! let project = Project::open(folder)?;
//!
//! let mut item = NewItem::new(EntityType::Work, "Add the idle timer");
//! item.set.status = Some("ready".into());
//! item.criteria.push("An idle user is signed out".into());
//! let created = project.create(&CreateInput::new([item]))?.first;
//! assert_eq!(created.path, "plan/work/WORK-001-add-the-idle-timer.md");
//!
//! let mut finish = UpdateInput::new(created.id);
//! finish.check.push("signed out".into());
//! finish.set.status = Some("done".into());
//! project.update(&finish)?;
//! assert_eq!(project.next(&NextInput::default())?.total, 0);
//! # Ok::<(), plan_store::Error>(())
//! ```

mod cancel;
mod changed;
mod claims;
mod commit;
mod contents;
mod drift;
mod env;
mod error;
mod folders;
mod git;
mod handle;
mod history;
mod init;
mod journal;
mod layout;
mod locate;
mod lock;
mod mentions;
mod methods;
mod overlay;
mod pages;
mod past;
mod paths;
mod portable;
mod presence;
mod project;
mod remote;
mod reserved;
mod scan;
mod shared;
mod table;
mod tree;
mod verify;
mod walk;
mod watch;
mod write;

pub use handle::Handle;
pub use plan_core::{
    EntityType, Error, ErrorCode, Result, Severity, Signature, Workspace, graph, research, review,
    team,
};
pub use project::Project;
pub use table::signatures;
pub use watch::{Stopper, Watcher};

/// The input and output of each operation: those of [`plan_core::ops`], and those that need the disk.
pub mod ops {
    pub use plan_core::ops::*;

    pub use crate::claims::{ClaimInput, ClaimOutput, ReleaseInput, ReleaseOutput};
    pub use crate::history::report::ReportInput;
    pub use crate::history::{HistoryEvent, HistoryInput, HistoryOutput};
    pub use crate::init::{Agent, InitInput, InitOutput};
    pub use crate::remote::{SyncClash, SyncInput, SyncOutput};
}

/// What plangraph's own crates share, and nobody else should use: any release may change it.
#[doc(hidden)]
pub mod internal {
    pub use crate::git::shield_git;
    pub use crate::locate::settings_for_file;
    #[cfg(windows)]
    pub use crate::portable::HIDDEN_CONSOLE;
    pub use crate::portable::{check_new_place, real_path, retrying, shown_path};
}
