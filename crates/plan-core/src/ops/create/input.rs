//! The input of `create`, which in JSON is either one item's own fields or a list of items.

use std::borrow::Cow;

use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde::Deserialize;
use serde_json::{Map, Value, json};

use crate::graph::Workspace;
use crate::model::PlanSections;
use crate::ops::Attributes;
use crate::ops::types::OrTypeName;
use crate::schema::{EntityType, TypeSchema};
use crate::text::input::{self, OneOrMany, one_or_many};
use crate::text::words::squeeze;
use crate::{Error, Result};

/// Asks for new entities.
#[derive(Debug, Clone, Default, PartialEq, Eq, Deserialize)]
#[serde(try_from = "Map<String, Value>")]
#[non_exhaustive]
pub struct CreateInput {
    /// The entities. Each may refer to another as `@key`.
    pub items: Vec<NewItem>,
    /// A JSON file that holds more `items`, by its path from the project root.
    pub from: Option<String>,
    /// Report what would change, and change nothing.
    pub dry_run: bool,
}

/// An entity to create.
#[derive(Debug, Clone, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[non_exhaustive]
pub struct NewItem {
    /// What it is: a built-in type, or one of the project's or a format's own.
    #[serde(rename = "type")]
    #[schemars(with = "OrTypeName<EntityType>")]
    pub kind: EntityType,
    /// The name of a type that is not built in, which wins over `kind`. In JSON it is `type`.
    #[serde(skip)]
    pub type_name: Option<String>,
    /// Its title, as plain text.
    pub title: String,
    /// Its id. The default is the next free one, or for a plan its title as a file name; a milestone needs its name here.
    pub id: Option<String>,
    /// A name for it within this call. Other items write `@key` for its id.
    pub key: Option<String>,
    /// Its attributes.
    #[serde(flatten)]
    pub set: Attributes,
    /// Markdown to put under the title.
    pub body: Option<String>,
    /// Its acceptance criteria.
    #[serde(default, deserialize_with = "one_or_many")]
    #[schemars(with = "OneOrMany<String>")]
    #[serde(alias = "criterion")]
    pub criteria: Vec<String>,
    /// The ids that it waits for.
    #[serde(default, deserialize_with = "one_or_many")]
    #[schemars(with = "OneOrMany<String>")]
    pub blocked_by: Vec<String>,
    /// The sections of a plan.
    #[serde(flatten)]
    pub plan: PlanSections,
}

/// The fields of the input that belong to no single item.
#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
struct Outer {
    /// Several entities, in place of the fields of one. Each may refer to another as `@key`.
    #[serde(default)]
    #[schemars(with = "Vec<NewItem>")]
    items: Vec<Value>,
    /// A JSON file that holds `items`, by its path from the project root.
    from: Option<String>,
    /// Report what would change, and change nothing.
    #[serde(default)]
    dry_run: bool,
}

impl NewItem {
    /// An entity with just a title.
    pub fn new(kind: EntityType, title: impl Into<String>) -> Self {
        Self {
            kind,
            type_name: None,
            title: title.into(),
            id: None,
            key: None,
            set: Attributes::default(),
            body: None,
            criteria: Vec::new(),
            blocked_by: Vec::new(),
            plan: PlanSections::default(),
        }
    }

    /// An entity with just a title, of a type that is given by any name.
    pub fn of_type(name: &str, title: impl Into<String>) -> Self {
        match name.parse() {
            Ok(kind) => Self::new(kind, title),
            Err(_) => {
                Self { type_name: Some(name.to_owned()), ..Self::new(EntityType::Work, title) }
            }
        }
    }

    /// Reads an item whose `type` may be any name.
    pub(in crate::ops) fn from_json(mut item: Value) -> Result<Self> {
        let name = item["type"]
            .as_str()
            .filter(|name| name.parse::<EntityType>().is_err())
            .map(str::to_owned);
        if name.is_some() {
            item["type"] = json!(EntityType::Work);
        }
        Ok(Self { type_name: name, ..input::parse(&item.to_string())? })
    }

    pub(super) fn type_name(&self) -> &str {
        self.type_name.as_deref().unwrap_or(self.kind.as_str())
    }

    /// The title on one line. A heading gets its type's label, such as `Plan:`, anyway.
    pub(super) fn plain_title(&self, schema: &TypeSchema) -> String {
        squeeze(self.title.trim().strip_prefix(schema.title_label).unwrap_or(&self.title))
    }
}

impl CreateInput {
    /// Asks for these entities.
    pub fn new(items: impl IntoIterator<Item = NewItem>) -> Self {
        Self { items: items.into_iter().collect(), ..Self::default() }
    }

    pub(super) fn all_items(&self, plan: &Workspace) -> Result<Vec<NewItem>> {
        let mut items = self.items.clone();
        if let Some(path) = &self.from {
            items.extend(
                input::parse::<Self>(&plan.read_text(path)?).map_err(|e| e.within(path))?.items,
            );
        }
        Ok(items)
    }
}

impl TryFrom<Map<String, Value>> for CreateInput {
    type Error = Error;

    fn try_from(fields: Map<String, Value>) -> Result<Self> {
        let is_list = fields.contains_key("items") || fields.contains_key("from");
        let (outer, own): (Map<_, _>, Map<_, _>) =
            fields.into_iter().partition(|(name, _)| is_list || name == "dryRun");
        let Outer { items, from, dry_run } = input::parse(&Value::Object(outer).to_string())?;
        let numbered = |(item, number): (Value, usize)| {
            NewItem::from_json(item).map_err(|e| e.within(&format!("item {number}")))
        };
        let items = if is_list {
            items.into_iter().zip(1..).map(numbered).collect::<Result<_>>()?
        } else {
            vec![NewItem::from_json(Value::Object(own))?]
        };
        Ok(Self { items, from, dry_run })
    }
}

impl JsonSchema for CreateInput {
    fn schema_name() -> Cow<'static, str> {
        "CreateInput".into()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        let mut properties = Map::new();
        for schema in [NewItem::json_schema(generator), Outer::json_schema(generator)] {
            properties.extend(
                schema.get("properties").and_then(Value::as_object).cloned().unwrap_or_default(),
            );
        }
        schemars::json_schema!({
            "description": "Asks for new entities: one by its `type`, `title` and other fields, or several as `items`.",
            "type": "object",
            "properties": json!(properties),
            "additionalProperties": false,
        })
    }
}
