//! Finds the type that a caller names, which may be built in, the project's own, or a format's.

use std::borrow::Cow;
use std::collections::HashSet;
use std::sync::Arc;

use schemars::{JsonSchema, Schema, SchemaGenerator};

use crate::format::{Format, Standing};
use crate::graph::Workspace;
use crate::schema::{EntityType, TypeSchema};
use crate::text::words::suggest;
use crate::{Error, Result};

/// The JSON Schema of a field that takes one of the built-in types `T`, or any other type's name.
pub struct OrTypeName<T>(std::marker::PhantomData<T>);

impl<T: JsonSchema> JsonSchema for OrTypeName<T> {
    fn schema_name() -> Cow<'static, str> {
        format!("{}OrTypeName", T::schema_name()).into()
    }

    fn inline_schema() -> bool {
        true
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        schemars::json_schema!({ "anyOf": [generator.subschema_for::<T>(), { "type": "string" }] })
    }
}

impl Workspace {
    /// Refuses a name that no type of the project has.
    #[doc(hidden)]
    pub fn check_type_name(&self, name: &str) -> Result<()> {
        let names = || self.config().types().map(|known| known.name.as_str());
        if names().any(|known| known.eq_ignore_ascii_case(name)) {
            return Ok(());
        }
        let mut seen = HashSet::new();
        let names: Vec<_> = names().filter(|known| seen.insert(*known)).collect();
        Err(Error::invalid(format!("`{name}` is not a type")).with_hint(suggest(name, &names)))
    }

    /// The type that a new entity of this name gets, and the source that it goes to. That is the first
    /// source that has the type, or else one that is like it. One that only adds to lists comes last.
    pub(crate) fn type_to_create(&self, name: &str) -> Result<(&dyn Format, Arc<TypeSchema>)> {
        // Where nothing is called a task, a list of tasks is the nearest thing.
        let is_task = name.eq_ignore_ascii_case("task") && self.check_type_name(name).is_err();
        let checklist = self.config().types().find(|known| is_task && known.is_checklist);
        let name = checklist.map_or(name, |known| &known.name);
        self.check_type_name(name)?;
        let built_in = name.parse::<EntityType>().ok();
        let mut fitting = Vec::new();
        for source in self.config().sources() {
            for schema in source.format.types() {
                let has_name = schema.name.eq_ignore_ascii_case(name);
                if has_name || Some(schema.like) == built_in {
                    fitting.push((
                        (
                            source.format.check_creatable(&schema).is_err(),
                            source.format.lists().is_some(),
                            source.standing == Standing::Reserve,
                            !has_name,
                        ),
                        &*source.format,
                        schema,
                    ));
                }
            }
        }
        let best = fitting.into_iter().min_by_key(|(rank, ..)| *rank);
        best.map(|(_, format, schema)| (format, schema)).ok_or_else(|| {
            if built_in == Some(EntityType::Research) {
                return Error::invalid("`create` makes no research")
                    .with_hint("record it with `research record`, or create work with the protocol `research`");
            }
            let known = self.config().types().find(|known| known.name.eq_ignore_ascii_case(name));
            let format = known.map_or("", |known| known.format);
            Error::invalid(format!("no source of this project can hold a {name}")).with_hint(format!(
                "add one to plan.toml: `[[sources]]`, `format = \"{format}\"` and `dir = \"docs/specs\"`"
            ))
        })
    }
}
