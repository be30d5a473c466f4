//! Claims, finishes and ids across clones, in one ref on a git remote.
//!
//! The ledger stays the one place that readers look at. A *contact* fetches the ref, merges what other
//! clones have changed into the ledger, and pushes what this clone has changed, with a lease that fails
//! if another was faster. A write is rehearsed and pushed first, and takes the plan's locks only after that.

mod contact;
mod memory;
mod merge;
mod state;
mod sync;
mod transport;
mod wish;
mod write;

use std::path::PathBuf;

use plan_core::internal::Config;
use plan_core::ops::SharedStatus;
use plan_core::{Error, ErrorCode, Result, revision};

use self::memory::Memory;
pub use self::sync::{SyncClash, SyncInput, SyncOutput};
pub(crate) use self::wish::Moment;
pub(crate) use self::write::Purpose;
use crate::claims::{Ledger, show_time};
use crate::git::Git;
use crate::layout::Layout;
use crate::portable::shown_path;
use crate::shared::{REMOTES, Repository, Shared};

const DAY: i64 = 24 * 60 * 60 * 1000;
const USUAL_REF: &str = "refs/plangraph/shared";

/// The shared ref of a project.
#[derive(Debug)]
pub(crate) struct Remote {
    git: Git,
    /// The name of the remote.
    name: String,
    /// The full name of the ref there.
    reference: String,
    /// A hash of both names, so that a change of the setting starts afresh.
    key: String,
    /// Where this clone keeps its [`Memory`] of the ref, and the lock that a contact holds.
    folder: PathBuf,
}

impl Remote {
    /// Finding it starts no process.
    pub(crate) fn of(layout: &Layout) -> Result<Self> {
        let Some(setting) = layout.config.shared() else {
            let message = format!("{} names no remote under `[shared]`", Config::FILE);
            return Err(Error::new(ErrorCode::InvalidConfig, message)
                .with_hint("`plan init --shared` sets that up"));
        };
        let Some(repository) = Repository::around(&layout.root, layout.config.dir()) else {
            return Err(unreachable(format!(
                "{} is in no git repository",
                shown_path(&layout.root)
            )));
        };
        let mut reference = setting.name.clone().unwrap_or_else(|| USUAL_REF.to_owned());
        if let Some(place) = place_among_plans(layout, &repository, setting.name.is_some()) {
            reference = format!("{reference}-{}", revision(place.as_bytes()));
        }
        let key = revision(format!("{} {reference}", setting.remote).as_bytes());
        // Each worktree of a project has its own clone of a submodule, but they have one ledger.
        let common = &repository.outer.as_ref().unwrap_or(&repository.git).checkout.common;
        let folder = common.join("plangraph").join(REMOTES).join(&key);
        Ok(Self { git: repository.git, name: setting.remote.clone(), reference, key, folder })
    }
}

/// What tells this plan from the others of its repository, which must not have the same ref.
/// The plan of the repository's top needs nothing, and nor does one whose settings name a ref.
fn place_among_plans(
    layout: &Layout,
    repository: &Repository,
    has_own_ref: bool,
) -> Option<String> {
    let dir = layout.config.dir();
    let of_root = Layout::read(&layout.root, None).ok()?;
    if of_root.config.folders().all(|folder| folder != dir) {
        return Some(repository.tree_dir());
    }
    repository.git.tree_path("").filter(|root| !root.is_empty() && !has_own_ref)
}

/// How old the claims of other clones are, if the project shares them.
pub(crate) fn status(layout: &Layout) -> Option<SharedStatus> {
    let mut status = SharedStatus::default();
    status.remote = layout.config.shared()?.remote.clone();
    match Remote::of(layout).and_then(|remote| Memory::read(&remote)) {
        Ok(memory) => {
            let minutes = |time: i64| (now().saturating_sub(time) / 60_000).max(0) as usize;
            status.fetched = memory.fetched.map(show_time);
            status.age_minutes = memory.fetched.map(minutes);
            let failure = memory.failure.map(|failure| failure.message);
            status
                .warnings
                .extend(failure.map(|cause| format!("the last contact failed: {cause}")));
            status.warnings.extend(memory.clashes.into_iter().map(|clash| clash.message));
        }
        Err(error) => status.warnings.push(error.message),
    }
    Some(status)
}

/// A warning for a write whose settings lack `[shared]`, although this clone has lately shared the plan's
/// claims. A branch that is older than the setting has such settings.
pub(crate) fn warning_if_left_out(shared: &Shared) -> Option<String> {
    if shared.layout.config.shared().is_some() {
        return None;
    }
    let followed = shared.read::<Ledger>().ok()?.follows?;
    (now() < followed.day.saturating_add(8 * DAY)).then(|| {
        format!(
            "other clones are not asked or told, since there is no `[shared]` in a {} here; \
             merge the branch that has it",
            Config::FILE
        )
    })
}

/// Milliseconds since 1970. It is never the pinned date, under which no claim would expire.
fn now() -> i64 {
    jiff::Timestamp::now().as_millisecond()
}

fn unreachable(message: impl Into<String>) -> Error {
    Error::new(ErrorCode::RemoteUnavailable, message)
}
