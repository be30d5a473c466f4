//! `drift`: gathers git's facts, which the core then judges.
//!
//! It starts at most eleven git processes, whatever the size of the plan or of its history.

mod facts;
pub(crate) mod glance;
pub(crate) mod main_line;
mod repository;
mod unstaged;

use plan_core::internal::drift::{ACCEPTED_ATTRIBUTES, ACCEPTED_FILE, Accepted, judge};
use plan_core::ops::{DriftInput, DriftOutput};
use plan_core::{Error, ErrorCode, Result, Workspace, limits};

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

/// Each finding about the entity `id` in a line, for a reviewer. Where git cannot tell, there is none.
pub(crate) fn findings_about(layout: &Layout, plan: &Workspace, id: &str) -> Vec<String> {
    let git = Git::around(&layout.root);
    let find = || {
        let facts = facts::gather(git.as_ref(), None)?;
        let files = Files::new(layout, git.as_ref());
        // A reviewer reads the text, and so can tell which of the doubtful findings matter.
        let mut input = DriftInput::default();
        input.all = true;
        judge(&input, plan, &facts, &files, &accepted(layout)?)
    };
    let mut lines = Vec::new();
    for finding in find().map(|judged| judged.output.findings).unwrap_or_default() {
        let kind = finding.kind.as_str();
        if finding.place.id == id {
            lines.push(format!(
                "{}:{}: {} [{kind}]",
                finding.place.path, finding.place.line, finding.message
            ));
        }
        for place in finding.also.iter().filter(|place| place.id == id) {
            let moved = place.moved_to.as_ref().map_or(String::new(), |to| format!(", now {to}"));
            lines.push(format!("{}:{}: {}{moved} [{kind}]", place.path, place.line, place.target));
        }
    }
    lines
}

fn accepted(layout: &Layout) -> Result<Accepted> {
    let place = layout.place(ACCEPTED_FILE)?;
    let bytes = if_present(layout::read(&place)).or_cannot("read", &place)?;
    // The rest was not read, so it would count for nothing and be lost at the next write.
    if bytes.as_ref().is_some_and(|bytes| bytes.len() > limits::FILE_BYTES) {
        let message =
            format!("{ACCEPTED_FILE} is over the limit of {} MiB", limits::FILE_BYTES >> 20);
        return Err(Error::new(ErrorCode::LimitExceeded, message)
            .with_hint("remove the lines of items that are finished"));
    }
    Ok(Accepted::new(bytes, layout.place(ACCEPTED_ATTRIBUTES)?.exists()))
}
