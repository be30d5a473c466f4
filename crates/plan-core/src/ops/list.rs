//! `list`, and the filter that other operations share.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Entity, Facets, Page, Sort, Summary, UnreadableFile};
use crate::input::{OneOrMany, one_or_many};
use crate::text::words::suggest;
use crate::{EntityType, Error, Query, Result, Workspace, limits, model, sort};

/// Which entities to take. They must meet every field that is set.
#[derive(Debug, Clone, Default, PartialEq, Eq, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Filter {
    /// Only these types.
    #[serde(default, deserialize_with = "one_or_many")]
    #[schemars(with = "OneOrMany<EntityType>")]
    #[serde(rename = "type")]
    pub types: Vec<EntityType>,
    /// Only these statuses.
    #[serde(default, deserialize_with = "one_or_many")]
    #[schemars(with = "OneOrMany<String>")]
    #[serde(rename = "status")]
    pub statuses: Vec<String>,
    /// Only those with this tag.
    pub tag: Option<String>,
    /// Only those in this milestone.
    pub milestone: Option<String>,
    /// Only those with this assignee.
    pub assignee: Option<String>,
}

/// Asks for a list of entities.
#[derive(Debug, Clone, Default, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[non_exhaustive]
pub struct ListInput {
    /// Which entities.
    #[serde(flatten)]
    pub filter: Filter,
    /// What to order them by. The default is their files.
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
    /// The files that could not be read, which this may be missing something from.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub unreadable: Vec<UnreadableFile>,
}

/// An entity in a list.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(untagged)]
#[non_exhaustive]
pub enum ListItem {
    /// With `full`.
    Full(Box<Entity>),
    /// Without.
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

impl Filter {
    /// Refuses a status that nothing could have, which would otherwise look like an empty result.
    pub(crate) fn check(&self, plan: &Workspace) -> Result<()> {
        limits::check(
            self.types.len() + self.statuses.len(),
            "filter values",
            limits::REQUEST_NAMES,
        )?;
        for status in &self.statuses {
            let in_use = plan.linked().entities().map(|(_, entity)| entity.status());
            let listed = || EntityType::ALL.iter().flat_map(|kind| kind.statuses()).copied();
            if !listed().chain(in_use).any(|known| known.eq_ignore_ascii_case(status)) {
                let mut choices: Vec<_> = listed().collect();
                sort::ascending(&mut choices);
                choices.dedup();
                return Err(Error::invalid(format!("`{status}` is not a status"))
                    .with_hint(suggest(status, &choices)));
            }
        }
        Ok(())
    }

    pub(crate) fn keeps(&self, entity: &model::Entity) -> bool {
        let has = |name, wanted: &Option<String>| {
            wanted.as_deref().is_none_or(|w| entity.get(name) == Some(w))
        };
        let has_tag =
            |wanted: &String| entity.entries("tags").any(|tag| tag.eq_ignore_ascii_case(wanted));
        let has_status = |wanted: &String| wanted.eq_ignore_ascii_case(entity.status());
        (self.types.is_empty() || self.types.contains(&entity.kind))
            && (self.statuses.is_empty() || self.statuses.iter().any(has_status))
            && self.tag.iter().all(has_tag)
            && has("milestone", &self.milestone)
            && has("assignee", &self.assignee)
    }
}

impl Query for ListInput {
    type Output = ListOutput;

    fn run(&self, plan: &Workspace) -> Result<ListOutput> {
        self.filter.check(plan)?;
        let mut all: Vec<_> =
            plan.linked().entities().filter(|(_, entity)| self.filter.keeps(entity)).collect();
        if let Some(sort) = self.sort {
            sort.apply(&mut all, self.descending);
        }
        let (page, next_offset) = self.page.cut(&all, usize::MAX);
        let items = page.iter().map(|&(node, entity)| match self.full {
            true => ListItem::Full(Box::new(Entity::of(plan, node))),
            false => ListItem::Summary(Summary::of(plan, entity)),
        });
        let facets = self.facets.then(|| Facets::of(plan));
        Ok(ListOutput {
            items: items.collect(),
            total: all.len(),
            next_offset,
            facets,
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
