//! `list`.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Entity, Facets, Filter, Page, Sort, Summary, UnreadableFile};
use crate::Result;
use crate::graph::{Need, Workspace};
use crate::model::SharedStatus;
use crate::ops::table::Query;

/// Asks for a list of entities.
#[derive(Debug, Clone, Default, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[non_exhaustive]
pub struct ListInput {
    /// Which entities.
    #[serde(flatten)]
    pub filter: Filter,
    /// What to order them by. The default is their files, or with `ready` the order of `next`.
    pub sort: Option<Sort>,
    /// With `sort`: turn that order round.
    #[serde(default)]
    pub descending: bool,
    /// Which of them to give.
    #[serde(flatten)]
    pub page: Page,
    /// Give each entity in full, as `show` does.
    #[serde(default)]
    pub full: bool,
    /// Also give the values that the filters can take, in `facets`.
    #[serde(default)]
    pub facets: bool,
}

/// One page of entities.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct ListOutput {
    /// This page.
    pub items: Vec<ListItem>,
    /// How many match in all.
    pub total: usize,
    /// The `offset` of the next page, if there is one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub next_offset: Option<usize>,
    /// What there is to filter by, if that was asked for.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub facets: Option<Facets>,
    /// How old the claims of other clones are, if the project shares them.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub shared: Option<SharedStatus>,
    /// The files that could not be read, which this may be missing something from.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub unreadable: Vec<UnreadableFile>,
}

/// An entity in a list.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(untagged)]
#[non_exhaustive]
#[expect(clippy::large_enum_variant, reason = "programs match on the summary without a box")]
pub enum ListItem {
    /// The whole entity, if `full` was asked for.
    Full(Box<Entity>),
    /// Only its summary.
    Summary(Summary),
}

impl std::ops::Deref for ListItem {
    type Target = Summary;

    fn deref(&self) -> &Summary {
        match self {
            Self::Full(entity) => entity,
            Self::Summary(summary) => summary,
        }
    }
}

impl Query for ListInput {
    type Output = ListOutput;

    fn needs(&self, _plan: &Workspace) -> Vec<Need> {
        self.filter.needs()
    }

    fn run(&self, plan: &Workspace) -> Result<ListOutput> {
        let filter = self.filter.checked(plan)?;
        let mut all: Vec<_> =
            plan.entity_graph().entities().filter(|&(node, _)| filter.keeps(plan, node)).collect();
        if let Some(sort) = self.sort {
            sort.apply(&mut all, self.descending);
        } else if filter.ready {
            Sort::Priority.apply(&mut all, false);
        }
        let (page, next_offset) = self.page.cut(&all, usize::MAX);
        let items = page.iter().map(|&(node, _)| {
            if self.full {
                let mut entity = Entity::of(plan, node);
                entity.summary.add_readiness(plan, node);
                ListItem::Full(Box::new(entity))
            } else {
                let mut summary = Summary::of(plan, node);
                summary.add_readiness(plan, node);
                ListItem::Summary(summary)
            }
        });
        let facets = self.facets.then(|| Facets::of(plan));
        Ok(ListOutput {
            items: items.collect(),
            total: all.len(),
            next_offset,
            facets,
            shared: plan.env().shared.clone(),
            unreadable: plan.unreadable_files(),
        })
    }
}

impl Workspace {
    /// Entities, filtered and paged.
    pub fn list(&self, input: &ListInput) -> Result<ListOutput> {
        input.run(self)
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use crate::testing::*;

    #[test]
    fn a_page_gives_the_true_total_and_the_way_on() {
        let mut plan = workspace(&[
            item("BUG-001", "tags='ui'", ""),
            item("WORK-001", "tags='api, ui'", ""),
            item("WORK-002", "tags='guide'", ""),
            item("WORK-003", "tags='UI' status='Done'", ""),
        ]);
        let page = call(&mut plan, "list", json!({ "type": "work", "tag": "ui", "limit": 1 }));
        assert_eq!(
            (column(&page["items"], "id"), &page["total"], &page["nextOffset"]),
            ("WORK-001".into(), &json!(2), &json!(1))
        );
        assert_eq!(call(&mut plan, "list", json!({ "status": ["done", "reported"] }))["total"], 2);
        assert_eq!(call(&mut plan, "list", json!({ "offset": 9 }))["items"], json!([]));
        let error = try_call(&mut plan, "list", json!({ "status": "dnoe" })).unwrap_err();
        assert_eq!(error.hint.unwrap(), "did you mean `done`?");
    }
}
