//! `next_id`.

use schemars::JsonSchema;
use serde::{Deserialize, Deserializer, Serialize};

use super::types::OrTypeName;
use crate::graph::{Need, Workspace};
use crate::ops::UnreadableFile;
use crate::ops::table::Query;
use crate::schema::{EntityType, TypeSchema, id};
use crate::{Error, Result};

/// Asks for the next free id.
#[derive(Debug, Clone, PartialEq, Eq, JsonSchema)]
#[schemars(deny_unknown_fields)]
#[non_exhaustive]
pub struct NextIdInput {
    /// `spec`, `work`, `bug`, `decision`, or another type that has numbered ids.
    #[schemars(rename = "type", with = "OrTypeName<EntityType>")]
    pub kind: EntityType,
    /// The name of a type that is not built in, which wins over `kind`. In JSON it is `type`.
    #[schemars(skip)]
    pub type_name: Option<String>,
}

impl<'de> Deserialize<'de> for NextIdInput {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        #[derive(Deserialize)]
        #[serde(deny_unknown_fields)]
        struct Json {
            #[serde(rename = "type")]
            type_name: String,
        }
        Ok(Self::of_type(&Json::deserialize(deserializer)?.type_name))
    }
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
        Self { kind, type_name: None }
    }

    /// Asks about a type, given by any name: a built-in one, or one of the project's or a format's own.
    pub fn of_type(name: &str) -> Self {
        match name.parse() {
            Ok(kind) => Self::new(kind),
            Err(_) => Self { kind: EntityType::Work, type_name: Some(name.to_owned()) },
        }
    }
}

impl Query for NextIdInput {
    type Output = NextIdOutput;

    fn needs(&self, _plan: &Workspace) -> Vec<Need> {
        vec![Need::ReservedIds]
    }

    fn run(&self, plan: &Workspace) -> Result<NextIdOutput> {
        let name = self.type_name.as_deref().unwrap_or(self.kind.as_str());
        let schema = match name {
            "research" => plan.config().schema.of(EntityType::Research).clone(),
            _ => {
                let (format, schema) = plan.type_to_create(name)?;
                if format.lists().is_some() && schema.like.is_task() {
                    return Err(Error::invalid("a task here is numbered within its parent's list")
                        .with_hint("a dry run of `create` with that parent shows its id"));
                }
                schema
            }
        };
        let (next_id, highest) = plan.free_id(&schema)?;
        Ok(NextIdOutput {
            kind: schema.like,
            next_id,
            highest,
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

    /// The next free id of a type, and the highest in use.
    pub(crate) fn free_id(&self, schema: &TypeSchema) -> Result<(String, Option<String>)> {
        let has_a_name = || {
            Error::invalid(format!("a {} has a name, not a numbered id", schema.name)).with_hint(
                if schema.like.is_task() {
                    "`create` makes the name from the title"
                } else {
                    "use spec, work, bug or decision"
                },
            )
        };
        let highest = self.highest_id(schema.prefix.as_deref().ok_or_else(has_a_name)?);
        let number = after(highest.as_ref().map_or(0, |(number, _)| *number))?;
        Ok((schema.numbered_id(number).ok_or_else(has_a_name)?, highest.map(|(_, id)| id)))
    }

    /// Ids that only a file's name or an unreadable file holds count too, as do reserved ones.
    pub(crate) fn highest_id(&self, prefix: &str) -> Option<(u64, String)> {
        let read = self.documents().filter(|document| self.config().reads(document.path()));
        let in_names: Vec<_> =
            read.filter_map(|document| self.config().id_in_name(document.path())).collect();
        let mut all = self.entity_graph().ids();
        all.extend(in_names.iter().map(String::as_str));
        all.extend(self.env().reserved_ids.iter().map(String::as_str));
        let numbered = all.into_iter().filter_map(|id| Some((id::number(id, prefix)?, id)));
        let (number, id) = numbered.max()?;
        Some((number, id.to_owned()))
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
