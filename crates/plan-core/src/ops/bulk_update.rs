//! `bulk_update`.

use std::collections::HashSet;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::consequences::{Consequences, Staged};
use super::{Attributes, FieldChange, UnreadableFile, attributes, finishing};
use crate::edit::{Batch, Edited};
use crate::graph::{Need, NodeId, Workspace};
use crate::ops::table::Edit;
use crate::text::input::{OneOrMany, one_or_many};
use crate::{Error, Result};

/// Asks for the same attributes on many entities. Give either `ids` or `where`.
#[derive(Debug, Clone, Default, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[non_exhaustive]
pub struct BulkUpdateInput {
    /// The exact ids.
    #[serde(default, deserialize_with = "one_or_many")]
    #[schemars(with = "OneOrMany<String>")]
    pub ids: Vec<String>,
    /// A condition that picks the entities, in place of `ids`.
    #[serde(rename = "where")]
    pub selection: Option<Selection>,
    /// The attributes to set.
    #[serde(flatten)]
    pub set: Attributes,
    /// The attributes to remove.
    #[serde(default, deserialize_with = "one_or_many")]
    #[schemars(with = "OneOrMany<String>")]
    pub unset: Vec<String>,
    /// Report what would change, and change nothing.
    #[serde(default)]
    pub dry_run: bool,
}

/// A condition that picks entities.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Selection {
    /// The items that the `no-milestone` rule warns about.
    NoMilestone,
}

/// What changed.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct BulkUpdateOutput {
    /// One entry per entity.
    pub results: Vec<BulkResult>,
    /// The open items that waited for something before, and now wait for nothing.
    pub unblocked: Vec<String>,
    /// What was done, but may be a mistake.
    pub warnings: Vec<String>,
    /// Whether it was only shown.
    pub dry_run: bool,
    /// The files that could not be read, which this may be missing something from.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub unreadable: Vec<UnreadableFile>,
}

/// What changed in one entity.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct BulkResult {
    /// Its id.
    pub id: String,
    /// One entry per attribute.
    pub changes: Vec<FieldChange>,
}

impl BulkUpdateInput {
    fn choose(&self, plan: &Workspace) -> Result<Vec<NodeId>> {
        match (self.selection, self.ids.is_empty()) {
            (None, false) => self.ids.iter().map(|id| plan.find(id)).collect(),
            (Some(Selection::NoMilestone), true) => {
                let lacking =
                    plan.entity_graph().entities().filter(|(_, entity)| entity.lacks_milestone());
                lacking.map(|(_, entity)| plan.find(&entity.id)).collect()
            }
            _ => Err(Error::invalid("give either ids or `where`")),
        }
    }
}

impl Edit for BulkUpdateInput {
    type Output = BulkUpdateOutput;

    fn is_dry_run(&self) -> bool {
        self.dry_run
    }

    fn needs(&self, plan: &Workspace) -> Vec<Need> {
        Vec::from_iter(finishing::need_of_setting(plan, &self.set))
    }

    fn run(&self, plan: &Workspace) -> Result<Edited<BulkUpdateOutput>> {
        if self.set == Attributes::default() && self.unset.is_empty() {
            return Err(Error::invalid("no attribute to set was given"));
        }
        let mut batch = Batch::new(plan);
        let mut steps = Vec::new();
        let mut seen = HashSet::new();
        for node in self.choose(plan)?.into_iter().filter(|&node| seen.insert(node)) {
            let entity = &plan.entity_graph()[node];
            let settings = self.set.settings(plan, &self.unset, &entity.schema, Some(entity));
            let settings = settings.map_err(|error| error.within(&entity.id))?;
            let mut staged = Staged::new(entity);
            staged.sets_status = attributes::sets_status(&settings);
            batch.edit(entity, |editor| {
                staged.changes = attributes::apply(editor, &settings)?;
                staged.warnings = attributes::warnings(plan, editor.entity(), &settings);
                Ok(())
            })?;
            steps.push(staged);
        }
        let (changes, Consequences { unblocked, warnings }) = Consequences::finish(batch, &steps)?;
        let result = |Staged { id, changes, .. }| BulkResult { id, changes };
        let output = BulkUpdateOutput {
            results: steps.into_iter().map(result).collect(),
            unblocked,
            warnings,
            dry_run: self.dry_run,
            unreadable: plan.unreadable_files(),
        };
        Ok(Edited::new(output, changes))
    }
}

impl Workspace {
    /// Sets attributes on many entities, all or none.
    pub fn bulk_update(&mut self, input: &BulkUpdateInput) -> Result<Edited<BulkUpdateOutput>> {
        self.run_edit(input)
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use crate::testing::*;

    #[test]
    fn all_or_nothing() {
        let files = [
            item("BUG-001", "", ""),
            item("WORK-001", "", ""),
            item("WORK-002", "status='done'", ""),
        ];
        let mut plan = workspace(&files);
        let input = json!({ "ids": ["WORK-001", "BUG-001"], "attrs": { "priority": "high" } });
        let error = try_call(&mut plan, "bulk_update", input).unwrap_err();
        assert_eq!(error.message, "BUG-001: `priority` is not an attribute of type bug");
        assert_eq!(text_of(&plan, "WORK-001"), files[1].1);

        let done =
            call(&mut plan, "bulk_update", json!({ "where": "no-milestone", "milestone": "v9" }));
        assert_eq!(column(&done["results"], "id"), "BUG-001 WORK-001");
        assert_eq!(done["warnings"].as_array().unwrap().len(), 1);
        assert!(
            text_of(&plan, "WORK-001").starts_with("{% work id=\"WORK-001\" milestone=\"v9\" %}")
        );
    }
}
