//! The project as it was before the team started, to tell afterwards what has changed.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use plan_core::ops::{ResearchValidateInput, Violation};
use plan_core::{Result, Workspace};
use plan_store::Project;

use crate::tree::Fingerprint;

pub(crate) struct Baseline {
    tree: Fingerprint,
    /// The tree lacks the files of a plan that git ignores, or that is linked in from elsewhere.
    plan: Workspace,
}

/// What has changed since a [`Baseline`] was taken.
pub(crate) struct Changes {
    /// RSCH-001, if the codebase is no longer as it was.
    pub(crate) codebase: Option<Violation>,
    /// The files in the plan's own folders that were added, changed or removed.
    pub(crate) plan: Result<BTreeSet<String>>,
}

impl Baseline {
    pub(crate) fn take(project: &Project) -> Result<Self> {
        Ok(Self { tree: Fingerprint::take(project.root()), plan: project.load()? })
    }

    pub(crate) fn changes(&self, project: &Project) -> Changes {
        let changed = self.tree.changes(&Fingerprint::take(project.root()));
        let plan = project.load().map(|now| self.changes_to_plan(&now, &changed));

        let mut input = ResearchValidateInput::default();
        input.changed_files = Some(changed);
        // The files are judged on the configuration alone, so that the state of other research has no say.
        let judged = Workspace::new(self.plan.config().clone(), []).research_validate(&input);
        let codebase = judged.ok().and_then(|judged| judged.violations.into_iter().next());
        Changes { codebase, plan }
    }

    fn changes_to_plan(&self, now: &Workspace, changed_in_tree: &[String]) -> BTreeSet<String> {
        let mut changed = BTreeSet::new();
        let before = revisions(&self.plan);
        let after = revisions(now);
        for &path in before.keys().chain(after.keys()) {
            if before.get(path) != after.get(path) {
                changed.insert(path.to_owned());
            }
        }
        // The folders can also hold files that are not read, such as images.
        for path in changed_in_tree {
            if self.plan.config().folders().any(|folder| Path::new(path).starts_with(folder)) {
                changed.insert(path.clone());
            }
        }
        changed
    }
}

fn revisions(plan: &Workspace) -> BTreeMap<&str, &str> {
    plan.documents().map(|document| (document.path(), document.revision())).collect()
}
