//! The checks that only a backlog needs.

use super::{Folder, ids, unseen};
use crate::format::{Check, Checked};
use crate::model::{Entity, Finding, Reference, Severity};
use crate::schema::Relation;
use crate::text::words::{count, excerpt};

pub(super) const ALL: &[Check] = &[
    Check::new(
        "backlog-unlisted-status",
        Severity::Warning,
        "A task has a status that the backlog's configuration does not list.",
        |checked| checked.each(unlisted_status),
    ),
    Check::new(
        "backlog-unseen",
        Severity::Warning,
        "A file, field or criterion is written so that Backlog.md itself does not read it.",
        |checked| checked.each(unseen::findings),
    ),
    Check::new(
        "backlog-old-prefix",
        Severity::Info,
        "Links still say `task-N`, though the backlog has another prefix now.",
        |checked| Vec::from_iter(old_prefix(checked)),
    ),
];

/// In the other folders the status decides nothing, so any word will do there.
fn unlisted_status(entity: &Entity) -> Option<Finding> {
    let status = entity.get("status")?;
    if Folder::of(entity) != Some(Folder::Tasks) || entity.schema.meaning_of(status).is_some() {
        return None;
    }
    let says = format!(
        "has the unlisted status \"{}\", so it is neither offered nor finished",
        excerpt(status)
    );
    let hint = format!(
        "use one of {}; or give it a stage under `[types.work]` in plan.toml",
        entity.schema.choices("status")?.join(", ")
    );
    Some(Finding::at(entity, "status", &says, hint))
}

/// One note stands for them all. It points at an open task if it can, since the link matters there.
fn old_prefix(checked: &Checked) -> Option<Finding> {
    let has_old_prefix = |id: &str| ids::number(id, ids::USUAL_PREFIX).is_some();
    let is_old = |link: &&Reference| {
        link.relation != Relation::Milestone
            && has_old_prefix(link.as_written())
            && !has_old_prefix(link.target.rsplit('/').next().unwrap_or_default())
    };
    let mut links = Vec::new();
    for &entity in &checked.entities {
        links.extend(entity.references.iter().filter(is_old).map(|link| (entity, link)));
    }
    let &(entity, link) =
        links.iter().min_by_key(|(entity, _)| (entity.is_shelved, !entity.is_open_task()))?;
    let says = format!(
        "names {} as {}; the backlog has {} with that old prefix",
        link.target,
        link.as_written(),
        count(links.len(), "link", "links")
    );
    let hint =
        "they are followed here, but Backlog.md calls such a dependency unknown; write the new id";
    Some(Finding::at_reference(entity, link, &says, hint))
}
