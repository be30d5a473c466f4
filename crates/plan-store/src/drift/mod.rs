//! `drift`: gathers git's facts, which the core then judges.
//!
//! It starts at most eleven git processes, whatever the size of the plan or of its history.

mod facts;
pub(crate) mod glance;
pub(crate) mod main_line;
mod repository;
mod unstaged;

use plan_core::Result;
use plan_core::internal::drift::{ACCEPTED_ATTRIBUTES, ACCEPTED_FILE, Accepted, judge};
use plan_core::ops::{DriftInput, DriftOutput};

use self::repository::Files;
use crate::Project;
use crate::error::{Describe, if_present};
use crate::git::Git;
use crate::layout::{self, Layout};
use crate::write::Effects;

impl Project {
    /// Where the plan and the repository have parted. Look at `not_checked` in the output too.
    pub fn drift(&self, input: &DriftInput) -> Result<DriftOutput> {
        let layout = self.layout()?;
        let git = Git::around(&layout.root);
        // Git runs while the plan is read, and before any lock is taken.
        let (facts, plan) = std::thread::scope(|scope| {
            let facts = scope.spawn(|| facts::gather(git.as_ref(), input.since.as_deref()));
            let plan = self.scan(&layout);
            (facts.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)), plan)
        });
        let facts = facts?;
        let files = Files::new(&layout, git.as_ref());
        if !input.fix && input.accept.is_empty() {
            return Ok(judge(input, &plan?, &facts, &files, &accepted(&layout)?)?.output);
        }
        self.write(input.dry_run, |_, plan| {
            let edited = judge(input, plan, &facts, &files, &accepted(&layout)?)?;
            Ok((edited.output, Effects { changes: edited.changes, ..Effects::default() }))
        })
    }
}

fn accepted(layout: &Layout) -> Result<Accepted> {
    let place = layout.place(ACCEPTED_FILE)?;
    let bytes = if_present(layout::read(&place)).or_cannot("read", &place)?;
    Ok(Accepted::new(bytes, layout.place(ACCEPTED_ATTRIBUTES)?.exists()))
}
