//! `next_id`.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::model::id;
use crate::ops::UnreadableFile;
use crate::text::path;
use crate::{EntityType, Error, Need, Query, Result, Workspace};

/// Asks for the next free id.
#[derive(Debug, Clone, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct NextIdInput {
    /// `spec`, `work`, `bug` or `decision`.
    #[serde(rename = "type")]
    pub kind: EntityType,
}

/// The next free id. Nothing is reserved.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct NextIdOutput {
    /// The type asked about.
    #[serde(rename = "type")]
    pub kind: EntityType,
    /// The id that `create` would give now.
    pub next_id: String,
    /// The highest id in use, if any is.
    pub highest: Option<String>,
    /// Why the id may be in use after all, if it may.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub warnings: Vec<String>,
    /// The files that could not be read, which this may be missing something from.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub unreadable: Vec<UnreadableFile>,
}

impl NextIdInput {
    /// Asks about this type.
    pub fn new(kind: EntityType) -> Self {
        Self { kind }
    }
}

impl Query for NextIdInput {
    type Output = NextIdOutput;

    fn needs(&self, _plan: &Workspace) -> Vec<Need> {
        vec![Need::ReservedIds]
    }

    fn run(&self, plan: &Workspace) -> Result<NextIdOutput> {
        let prefix = self.kind.prefix().ok_or_else(|| {
            Error::invalid(format!("a {} has a name, not a numbered id", self.kind))
                .with_hint("use spec, work, bug or decision")
        })?;
        let highest = plan.highest_id(prefix);
        let next_id = id::format(prefix, after(highest.map_or(0, |(number, _)| number))?);
        Ok(NextIdOutput {
            kind: self.kind,
            next_id,
            highest: highest.map(|(_, id)| id.to_owned()),
            warnings: plan.env().warnings.clone(),
            unreadable: plan.unreadable_files(),
        })
    }
}

pub(crate) fn after(number: u64) -> Result<u64> {
    number
        .checked_add(1)
        .ok_or_else(|| Error::invalid(format!("no id comes after number {number}")))
}

impl Workspace {
    /// The id that the next entity of a type would get.
    pub fn next_id(&self, input: &NextIdInput) -> Result<NextIdOutput> {
        input.run(self)
    }

    /// Ids that only a file's name or an unreadable file holds count too, as do reserved ones.
    pub(crate) fn highest_id(&self, prefix: &str) -> Option<(u64, &str)> {
        let read = self.documents().filter(|document| self.config().reads(document.path()));
        let in_names = read.filter_map(|document| id::leading(path::file_name(document.path())));
        let reserved = self.env().reserved_ids.iter().map(String::as_str);
        let all = self.linked().ids().chain(in_names).chain(reserved);
        all.filter_map(|id| Some((id::number(id, prefix)?, id))).max()
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use crate::testing::*;

    #[test]
    fn an_unreadable_or_reserved_id_is_not_handed_out() {
        let broken =
            ("plan/a.md".to_owned(), "{% work id=“WORK-007” source=“WORK-099” %}".to_owned());
        let mut plan = workspace(&[item("WORK-002", "", ""), broken]);
        plan.env_mut().reserved_ids.insert("BUG-999".into());
        let mut next = |kind| {
            let mut output = call(&mut plan, "next_id", json!({ "type": kind }));
            let unreadable = output.as_object_mut().unwrap().remove("unreadable").unwrap();
            assert_eq!(column(&unreadable, "path"), "plan/a.md");
            output
        };
        assert_eq!(
            next("work"),
            json!({ "type": "work", "nextId": "WORK-008", "highest": "WORK-007" })
        );
        assert_eq!(next("bug")["nextId"], "BUG-1000");
        assert_eq!(
            next("decision"),
            json!({ "type": "decision", "nextId": "ADR-001", "highest": null })
        );
    }
}
