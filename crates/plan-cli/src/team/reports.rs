//! The file of reports that `research record` and `review record` read.

use std::path::Path;

use plan_core::{Error, ErrorCode, Result};
use plan_store::Project;
use plan_store::internal::shown_path;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use crate::host;

/// The file may hold just the list of reports, or any field of the operation's input.
pub(crate) struct Reports {
    name: String,
    /// The command whose help shows the form.
    command: &'static str,
    fields: Value,
}

impl Reports {
    pub(crate) fn read(project: &Project, from: &Path, command: &'static str) -> Result<Self> {
        let name = if from == "-" { "stdin".to_owned() } else { shown_path(from) };
        let mut reports = Self { name, command, fields: Value::Null };
        let text = host::read_text(project, from)?;
        reports.fields =
            match serde_json::from_str(&text).map_err(|error| reports.wrong(&error.to_string()))? {
                Value::Object(fields) if fields.contains_key("reports") => Value::Object(fields),
                list => json!({ "reports": list }),
            };
        Ok(reports)
    }

    /// Puts the value of each flag that was given in place of the file's.
    pub(crate) fn set(&mut self, flags: impl IntoIterator<Item = (&'static str, Value)>) {
        for (name, value) in flags.into_iter().filter(|(_, value)| !value.is_null()) {
            self.fields[name] = value;
        }
    }

    pub(crate) fn text(&self, field: &str) -> Option<&str> {
        self.fields[field].as_str()
    }

    pub(crate) fn input<T: DeserializeOwned>(&self) -> Result<T> {
        plan_core::internal::parse_input(&self.fields.to_string())
            .map_err(|error| self.wrong(&error.message))
    }

    fn wrong(&self, why: &str) -> Error {
        Error::new(ErrorCode::InvalidInput, format!("{}: {why}", self.name))
            .with_hint(format!("`plan {} --help` shows the form", self.command))
    }
}
