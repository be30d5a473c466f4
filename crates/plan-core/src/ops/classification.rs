//! What every answer says about an entity beside its id and its `type`.

use schemars::JsonSchema;
use serde::Serialize;

use crate::model::Entity;
use crate::schema::Stage;

/// Where an entity stands in its project's own vocabulary.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Classification {
    /// The name of its own type. `type` is the built-in one that this is like.
    pub type_name: String,
    /// What its status means.
    pub stage: Stage,
    /// The format that it is written in, such as `markdoc` or `backlog`.
    pub format: String,
    /// The id that it names as its parent. For a requirement, that of the spec or story that holds it.
    pub parent: Option<String>,
}

impl Classification {
    pub(crate) fn of(entity: &Entity) -> Self {
        Self {
            type_name: entity.schema.name.clone(),
            stage: entity.stage(),
            format: entity.schema.format.to_owned(),
            parent: entity.parent().or(entity.owner()).map(str::to_owned),
        }
    }
}
