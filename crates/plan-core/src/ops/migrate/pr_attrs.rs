//! Fills in `pr` on finished items.

use schemars::JsonSchema;
use serde::Serialize;

use super::{Migrated, PassedOver};
use crate::edit::{Batch, Edited};
use crate::graph::Workspace;
use crate::schema::value::is_pull_request;
use crate::{Error, Result};

/// The finished items that have no `pr`.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct MigratedPrAttrs {
    /// The repository, as `org/repo`.
    pub repo_slug: Option<String>,
    /// The items whose pull request was found.
    pub resolved: Vec<FoundPr>,
    /// The items that were changed. It is empty unless `apply` is given.
    pub applied: Vec<FoundPr>,
    /// The items that several pull requests finished, and those whose file cannot be changed.
    pub skipped: Vec<PassedOver>,
    /// The items for which no pull request was found.
    pub unresolved: Vec<PassedOver>,
}

/// An item with its pull request.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct FoundPr {
    /// Its id.
    pub id: String,
    /// Its file, from the folder that it was found in.
    pub file: String,
    /// Its pull request, as `org/repo#12`.
    pub pr: String,
}

pub(super) fn migrate(plan: &Workspace, apply: bool) -> Result<Edited<Migrated>> {
    let known = plan.env().pull_requests.as_ref();
    let known =
        known.ok_or_else(|| Error::invalid("`pr-attrs` needs a folder in a git repository"))?;
    let repository = known.repository.clone().filter(|name| is_pull_request(&format!("{name}#1")));
    let mut report =
        MigratedPrAttrs { repo_slug: repository.clone(), ..MigratedPrAttrs::default() };
    let mut batch = Batch::new(plan);
    let entities = plan.entity_graph().entities().map(|(_, entity)| entity);
    for entity in entities.filter(|e| e.kind.is_task() && e.is_achieved() && e.get("pr").is_none())
    {
        let numbers = Vec::from_iter(known.numbers.get(&entity.id).into_iter().flatten());
        let pr = match (&repository, &numbers[..]) {
            (None, _) => Err("the remote `origin` names no org/repo"),
            (_, []) if known.is_shallow => {
                Err("no pull request was found, but this clone is shallow and lacks older commits")
            }
            (_, []) => Err("no pull request brought the commit that finished it"),
            (Some(repository), [number]) => Ok(format!("{repository}#{number}")),
            (Some(_), several) => {
                let names: Vec<_> = several.iter().map(|number| format!("#{number}")).collect();
                let reason = format!("ambiguous: it was finished by {}", names.join(" and by "));
                report.skipped.push(PassedOver::new(plan, entity, reason));
                continue;
            }
        };
        let set = |pr: String| {
            plan.find(&entity.id)
                .and_then(|_| batch.edit(entity, |editor| editor.set("pr", Some(&pr))))
                .map(|()| pr)
        };
        match pr.map(set) {
            Ok(Ok(pr)) => report.resolved.push(FoundPr {
                id: entity.id.clone(),
                file: plan.file(entity.path()),
                pr,
            }),
            Ok(Err(error)) => report.skipped.push(PassedOver::new(plan, entity, error.message)),
            Err(reason) => report.unresolved.push(PassedOver::new(plan, entity, reason)),
        }
    }
    if apply {
        report.applied = report.resolved.clone();
    }
    Ok(Edited::new(Migrated::PrAttrs(report), batch.finish()?.changes))
}
