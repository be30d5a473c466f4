//! Makes each file's name start with its id, and keeps the links to it.

use std::collections::{HashMap, HashSet};

use schemars::JsonSchema;
use serde::Serialize;

use super::{Migrated, PassedOver};
use crate::Result;
use crate::edit::{self, Change, Edited};
use crate::format::Document;
use crate::graph::Workspace;
use crate::model::Entity;
use crate::rules::misnamed;
use crate::schema::EntityType;
use crate::text::sorted_set;
use crate::text::{Splice, path};

/// The files that are renamed.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct MigratedFilenames {
    /// The files that need another name.
    pub planned: Vec<FileRename>,
    /// The files that were renamed. It is empty unless `apply` is given.
    pub applied: Vec<FileRename>,
    /// How many need nothing.
    pub skipped: FilenamesSkipped,
}

/// One file's new name. Both are from the folder that it was found in.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct FileRename {
    /// The id of its entity.
    pub id: String,
    /// Its old name.
    pub from: String,
    /// Its new name.
    pub to: String,
}

/// How many files keep their name.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct FilenamesSkipped {
    /// Milestones, which have no number.
    pub milestones: usize,
    /// Files whose name is right.
    pub already_correct: usize,
}

pub(super) fn migrate(
    plan: &Workspace,
    apply: bool,
    errors: &mut Vec<PassedOver>,
) -> Result<Edited<Migrated>> {
    let mut report = MigratedFilenames::default();
    let mut moves = HashMap::new();
    // Many disks do not tell names apart by case.
    let mut taken: HashSet<_> =
        plan.documents().map(|document| document.path().to_lowercase()).collect();
    for document in plan.documents() {
        // Only a file that holds one entity is named for it.
        let [entity] = document.entities() else {
            let unread = |doubt: crate::Error| PassedOver {
                id: None,
                file: plan.file(document.path()),
                reason: doubt.message,
            };
            errors.extend(document.doubt().map(unread));
            continue;
        };
        if entity.kind == EntityType::Milestone {
            report.skipped.milestones += 1;
        } else if misnamed(entity).is_none() {
            report.skipped.already_correct += 1;
        } else if !entity.id.chars().all(|c| c.is_alphanumeric() || c == '-' || c == '_') {
            errors.push(PassedOver::new(plan, entity, "its id cannot be part of a file's name"));
        } else {
            let to = new_path(plan, entity);
            if taken.insert(to.to_lowercase())
                || to.eq_ignore_ascii_case(entity.path()) && plan.document(&to).is_none()
            {
                report.planned.push(FileRename {
                    id: entity.id.clone(),
                    from: plan.file(entity.path()),
                    to: plan.file(&to),
                });
                moves.insert(entity.path(), to);
            } else {
                errors.push(PassedOver::new(plan, entity, format!("{} is taken", plan.file(&to))));
            }
        }
    }
    if apply {
        report.applied = report.planned.clone();
    }
    let mut changes = Vec::new();
    for document in plan.documents() {
        changes.extend(Change::replacing(document, &moved(plan, document, &moves)?));
    }
    Ok(Edited::new(Migrated::Filenames(report), changes))
}

/// The id takes the place of any other that the name starts with.
fn new_path(plan: &Workspace, entity: &Entity) -> String {
    let name = path::file_name(entity.path());
    let folder = &entity.path()[..entity.path().len() - name.len()];
    let rest = name[plan.config().schema.leading_id(name).map_or(0, str::len)..]
        .trim_start_matches(['-', '_', ' ']);
    format!("{folder}{}{}{rest}", entity.id, if rest.starts_with('.') { "" } else { "-" })
}

/// The file at its new path, and with its links leading to the new paths of others.
fn moved(plan: &Workspace, document: &Document, moves: &HashMap<&str, String>) -> Result<Document> {
    let mut splices = Vec::new();
    let mut names = Vec::new();
    for link in document.entities().iter().flat_map(|entity| &entity.links) {
        let Some(new_path) = moves.get(&*link.path) else { continue };
        let old = path::file_name(&link.path);
        let new = path::file_name(new_path);
        if let Some(offset) = document.text()[link.span.clone()].rfind(old) {
            let start = link.span.start + offset;
            splices.push(Splice::replace(start..start + old.len(), new));
            names.extend([old, new]);
        }
    }
    let to = moves.get(document.path()).map_or(document.path(), String::as_str);
    if !splices.is_empty() && document.doubt().is_none() {
        return edit::rename(plan.config(), document, to, splices, &sorted_set(names));
    }
    if to == document.path() {
        return Ok(document.clone());
    }
    Ok(document.spliced(to, Vec::new(), plan.config()))
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use crate::testing::*;

    #[test]
    fn files_are_renamed_with_their_links_and_none_is_replaced() {
        let named = |name: &str, id: &str| (format!("plan/{name}.md"), item(id, "", "").1);
        let mut plan = workspace(&[
            named("a", "WORK-001"),
            named("WORK-009-b", "WORK-002"),
            named("WORK-008", "WORK-003"),
            named("c", "WORK-004"),
            named("WORK-004-c", "WORK-004"),
            named("d", "WORK-5/../x"),
            item("v1", "", ""),
            plan_file("p", "", "[a.md](../../plan/a.md#top)"),
        ]);
        let report =
            call(&mut plan, "migrate", json!({ "subcommand": "filenames", "apply": true }));
        assert_eq!(column(&report["applied"], "to"), "WORK-003.md WORK-002-b.md WORK-001-a.md");
        assert_eq!(
            (column(&report["errors"], "file"), &report["exitCode"]),
            ("c.md d.md".into(), &json!(1))
        );
        assert!(text_of(&plan, "p").contains("[a.md](../../plan/WORK-001-a.md#top)"));
        assert_eq!(plan.documents().count(), 8);
    }
}
