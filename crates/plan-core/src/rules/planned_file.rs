//! A plan's files against what is on disk. Once work starts, the two are meant to drift apart.

use super::{Finding, Rule, Severity};
use crate::graph::{HostFile, Need, Workspace};
use crate::model::{Badge, Entity, PlannedFile};
use crate::schema::{Conventions, Stage};
use crate::text::path;

pub(super) const MISSING: Rule = Rule::new(
    "planned-file-missing",
    Severity::Warning,
    "A plan that is not started would modify or delete a file that does not exist.",
    |plan| check(plan, false, "does not exist", "correct the path, or mark it (new)"),
);

pub(super) const EXISTS: Rule = Rule::new(
    "planned-file-exists",
    Severity::Warning,
    "A plan that is not started lists a file as new that already exists.",
    |plan| check(plan, true, "already exists", "mark it (modified), or set the plan in progress"),
);

pub(super) fn needs(plan: &Workspace) -> Vec<Need> {
    expectations(plan).map(|(_, _, path)| Need::Exists(path)).collect()
}

/// The files whose badge says whether they exist now, each with its path.
fn expectations(plan: &Workspace) -> impl Iterator<Item = (&Entity, &PlannedFile, String)> {
    let entities = plan.entities_to_check().map(|(_, entity)| entity);
    let waiting = entities.filter(|e| {
        !e.files.is_empty()
            && e.schema.conventions != Conventions::Foreign
            && e.schema.status(e.status()).is_some_and(|status| status.stage == Stage::Ready)
            && e.steps.iter().all(|step| !step.done)
    });
    waiting.flat_map(|entity| {
        entity.files.iter().filter(|file| file.is_listed).filter_map(move |file| {
            let is_pattern = file.path.contains(['*', '{', '<', '…']);
            file.badge.filter(|&badge| badge != Badge::Generated && !is_pattern)?;
            Some((entity, file, path::normalize(&file.path).ok()?))
        })
    })
}

/// Whether a file exists, or `None` if the host has not said, and the workspace cannot tell.
fn exists(plan: &Workspace, path: &str) -> Option<bool> {
    match plan.env().files.get(path) {
        Some(file) => Some(*file != HostFile::Missing),
        None if plan.document(path).is_some() => Some(true),
        None => plan.config().reads(path).then_some(false),
    }
}

fn check(plan: &Workspace, is_new: bool, but: &str, hint: &str) -> Vec<Finding> {
    let wrong = expectations(plan).filter(|(_, file, path)| {
        (file.badge == Some(Badge::New)) == is_new && exists(plan, path) == Some(is_new)
    });
    wrong
        .map(|(entity, file, path)| {
            let badge = file.badge.map_or("", Badge::as_str);
            let says = format!("lists {path} as {badge}, but it {but}");
            Finding::new(entity, file.name.clone(), &says, hint).target(&path)
        })
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{plan_file, workspace};

    fn targets(front: &str, steps: &str) -> [Vec<String>; 2] {
        let files = "## Files\n- here.rs (new)\n- gone.rs (modified)\n- gone.rs (new)\n\
                     - here.rs (deleted)\n- gone.rs (generated)\n- unsaid.rs (modified)\n- ../x (new)";
        let mut plan = workspace(&[plan_file("a", front, &format!("{files}\n## Steps\n{steps}"))]);
        plan.env_mut().files.insert("here.rs".into(), HostFile::Exists);
        plan.env_mut().files.insert("gone.rs".into(), HostFile::Missing);
        [MISSING, EXISTS]
            .map(|rule| rule.findings(&plan).into_iter().flat_map(|f| f.target).collect())
    }

    #[test]
    fn only_before_work_starts_and_only_where_the_host_has_looked() {
        assert_eq!(targets("", "1. A"), [["gone.rs"], ["here.rs"]]);
        assert!(targets("status: in-progress", "1. A").concat().is_empty());
        assert!(targets("", "1. [x] A").concat().is_empty());
    }
}
