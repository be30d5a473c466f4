//! Runs teams of read-only agents, from an objective to a briefed and reviewed plan.
//!
//! [`run`] sets the researchers to work and records their brief. [`draft`] goes on to write a plan,
//! and [`review`] has a plan or a spec reviewed.
//! Who runs, what they are told and how reports become a record are decided in [`plan_core`]; this crate
//! starts and supervises the programs. No lock is held while they work, and one that fails costs only
//! its own role.
//!
//! ```
//! use plan_research::{DraftInput, Options, draft};
//! use plan_store::Project;
//!
//! # let root = tempfile::tempdir().unwrap();
//! let project = Project::open_or_start(root.path().join("plan"))?;
//!
//! // With no runner the plan is an outline. Set `options.runner = Runner::detect()` for the team.
//! let options = Options::default();
//! let drafted = draft(&project, &DraftInput::new("Expire idle logins"), &options, &())?;
//! assert_eq!(drafted.plan.unwrap().path, "docs/plans/expire-idle-logins.md");
//! # Ok::<(), plan_store::Error>(())
//! ```

mod baseline;
mod budget;
mod crew;
mod draft;
mod explore;
mod failure;
mod guard;
mod host;
mod job;
mod mailbox;
mod options;
mod output;
mod planner;
mod process;
mod process_group;
mod review;
mod run;
mod runner;
mod tree;

pub use draft::{DraftInput, Research, draft};
pub use host::{Event, Host};
pub use mailbox::serve_mailbox;
pub use options::Options;
pub use output::{Member, Output};
pub use review::{ReviewInput, ReviewOutput, review};
pub use run::{RunInput, run};
pub use runner::Runner;

/// What the `plan` command needs, and nobody else should use: any release may change it.
#[doc(hidden)]
pub mod internal {
    pub use crate::explore::{Exploration, explore};
    pub use crate::guard::{Refusal, guard};
}
