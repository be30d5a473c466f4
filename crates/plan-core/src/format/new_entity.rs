//! What `create` asks of a format.

use std::collections::BTreeMap;

use super::Document;
use crate::model::PlanSections;
use crate::schema::TypeSchema;

/// An entity to write. Its ids are final, but its texts are the caller's and are not escaped yet.
#[derive(Debug)]
pub(crate) struct NewEntity<'a> {
    pub schema: &'a TypeSchema,
    pub id: &'a str,
    /// Plain text on one line.
    pub title: &'a str,
    /// Its status and its other fields, by their names in the file.
    pub fields: Vec<(String, String)>,
    pub body: Option<String>,
    pub criteria: Vec<String>,
    pub blocked_by: Vec<String>,
    pub plan: PlanSections,
    /// The time in UTC as `YYYY-MM-DD HH:MM`, or only the day if the host has given no more.
    pub now: Option<&'a str>,
    /// The highest `order` that any entity has.
    pub last_order: Option<i64>,
    /// The project's files as they were before the call, by their paths.
    pub files: &'a BTreeMap<String, Document>,
}

#[derive(Debug)]
pub(crate) struct NewText {
    /// From the project root.
    pub path: String,
    pub text: String,
}
