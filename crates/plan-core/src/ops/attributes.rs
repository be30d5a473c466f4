//! The attributes that `create`, `update` and `bulk_update` set.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::de::Error as _;
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::Value;

use super::covers;
use crate::edit::Editor;
use crate::graph::{Target, Workspace};
use crate::model::Entity;
use crate::schema::{
    Conventions, EntityType, Field, FieldKind, FieldOrigin, Relation, Stage, TypeSchema,
    pull_request, value,
};
use crate::text::words::suggest;
use crate::{Error, Result, limits, rules};

/// Attribute values to set. An empty value removes the attribute.
#[derive(Debug, Clone, Default, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Attributes {
    /// A status that the type has.
    pub status: Option<String>,
    /// Work: critical, high, medium or low.
    pub priority: Option<String>,
    /// Work: trivial, simple, moderate, complex or unknown.
    pub complexity: Option<String>,
    /// Bugs: critical, major, minor or cosmetic.
    pub severity: Option<String>,
    /// Who works on it.
    pub assignee: Option<String>,
    /// The name of its milestone.
    pub milestone: Option<String>,
    /// The ids that it follows from, separated by commas.
    pub source: Option<String>,
    /// Work, bugs and plans: the requirements that it meets, such as `SPEC-001#R3`, separated by
    /// commas. A bare `R3` is looked for in its `source`.
    pub covers: Option<String>,
    /// The id that it replaces.
    pub supersedes: Option<String>,
    /// Pull requests as `org/repo#12` or by their URL, separated by commas.
    pub pr: Option<String>,
    /// Tags, separated by commas.
    pub tags: Option<String>,
    /// Specs: their own version.
    pub version: Option<String>,
    /// Specs: the release that shipped it, such as `v1.2.0`.
    #[serde(alias = "released-in")]
    pub released_in: Option<String>,
    /// Decisions: when it was made.
    pub date: Option<String>,
    /// Milestones: the date aimed at.
    pub target: Option<String>,
    /// `true` silences the warning that it has no milestone.
    #[serde(alias = "no-milestone-ok")]
    pub no_milestone_ok: Option<String>,
    /// Plans: feature, fix, refactor, docs or chore. In the file it is `type`.
    pub plan_type: Option<String>,
    /// Plans: the id of the research brief behind it.
    pub research: Option<String>,
    /// Work: `research` makes it a research task; `none` says that it is not one.
    pub protocol: Option<String>,
    /// The id of the entity that it is a part of.
    pub parent: Option<String>,
    /// Any attribute, by the name that it has in the file, such as a field that the project has declared.
    #[serde(default, deserialize_with = "as_texts")]
    pub attrs: BTreeMap<String, String>,
}

/// Reads the values of `attrs`. A number, a truth value and a list stand for their text.
fn as_texts<'de, D: Deserializer<'de>>(
    deserializer: D,
) -> Result<BTreeMap<String, String>, D::Error> {
    fn text(value: &Value) -> Option<String> {
        match value {
            Value::String(text) => Some(text.clone()),
            Value::Number(_) | Value::Bool(_) => Some(value.to_string()),
            Value::Array(entries) => {
                Some(entries.iter().map(text).collect::<Option<Vec<_>>>()?.join(", "))
            }
            Value::Null | Value::Object(_) => None,
        }
    }
    let mut texts = BTreeMap::new();
    for (name, value) in BTreeMap::<String, Value>::deserialize(deserializer)? {
        let wrong =
            || D::Error::custom(format!("invalid type: `{name}` is no text, number or list"));
        let text = text(&value).ok_or_else(wrong)?;
        texts.insert(name, text);
    }
    Ok(texts)
}

/// One thing that an edit changed.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct FieldChange {
    /// The entity that was changed, if that is not the one that the call names. A file that holds no
    /// entity goes by its path.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub id: Option<String>,
    /// An attribute's name, or `criterion`, `step`, `resolution`, `note` or `blocked-by`. An edit also has
    /// `title`, `section`, `text`, `step-position`, `file`, `blocks`, `covers` and `requirement`. `supersede`
    /// and `delete` add `superseded-by`, `amended-by`, `citation`, `link`, and for what is deleted `path`,
    /// `entity` or `lines`. `verify` adds `run`.
    pub field: String,
    /// What it was; empty if it was absent. A criterion starts with its box.
    pub old: String,
    /// What it is; `(removed)` if it is gone.
    pub new: String,
}

impl FieldChange {
    pub(crate) const REMOVED: &str = "(removed)";

    pub(crate) fn new(field: &str, old: impl Into<String>, new: impl Into<String>) -> Self {
        Self { id: None, field: field.to_owned(), old: old.into(), new: new.into() }
    }

    /// The same change in another entity.
    pub(crate) fn of(self, id: &str) -> Self {
        Self { id: Some(id.to_owned()), ..self }
    }
}

/// A checked attribute, with `None` to remove it.
pub(crate) type Setting = (String, Option<String>);

impl Attributes {
    fn given(&self) -> impl Iterator<Item = (&str, &str)> {
        let named = [
            ("status", &self.status),
            ("priority", &self.priority),
            ("complexity", &self.complexity),
            ("severity", &self.severity),
            ("assignee", &self.assignee),
            ("milestone", &self.milestone),
            ("source", &self.source),
            ("covers", &self.covers),
            ("supersedes", &self.supersedes),
            ("pr", &self.pr),
            ("tags", &self.tags),
            ("version", &self.version),
            ("released-in", &self.released_in),
            ("date", &self.date),
            ("target", &self.target),
            ("no-milestone-ok", &self.no_milestone_ok),
            ("protocol", &self.protocol),
            ("type", &self.plan_type),
            ("research", &self.research),
            ("parent", &self.parent),
        ];
        let named = named.into_iter().filter_map(|(name, value)| Some((name, value.as_deref()?)));
        named.chain(self.attrs.iter().map(|(name, value)| (name.as_str(), value.as_str())))
    }

    /// The values of the built-in fields that hold ids.
    pub(super) fn ids_mut(&mut self) -> impl Iterator<Item = &mut String> {
        let named = [
            &mut self.milestone,
            &mut self.source,
            &mut self.covers,
            &mut self.supersedes,
            &mut self.research,
            &mut self.parent,
        ];
        named.into_iter().flatten()
    }

    /// Checks every name and value. An attribute that `entity` already has may be set, known or not.
    pub(crate) fn settings(
        &self,
        plan: &Workspace,
        unset: &[String],
        schema: &TypeSchema,
        entity: Option<&Entity>,
    ) -> Result<Vec<Setting>> {
        limits::check(self.attrs.len() + unset.len(), "attributes", limits::REQUEST_NAMES)?;
        let mut settings: Vec<Setting> = Vec::new();
        for (name, value) in self.given().chain(unset.iter().map(|name| (name.as_str(), ""))) {
            let name = schema.stored_name(name);
            if name == "id" || name == schema.like.id_attribute() {
                return Err(Error::invalid(format!("`{name}` cannot be set as an attribute")));
            }
            let known: Vec<_> = schema.settable_fields().collect();
            if !known.contains(&name) && entity.is_none_or(|e| e.attribute(name).is_none()) {
                return Err(Error::invalid(format!(
                    "`{name}` is not an attribute of type {}",
                    schema.name
                ))
                .with_hint(suggest(name, &known)));
            }
            let mut value = value.to_owned();
            if schema.field(name).and_then(Field::relation) == Some(Relation::Covers) {
                let given = self.given().find(|(name, _)| *name == "source").map(|(_, ids)| ids);
                let sources = given.or_else(|| entity?.get("source")).unwrap_or_default();
                value = covers::completed(plan.entity_graph(), &value, sources)?;
            }
            let value =
                if value.is_empty() { None } else { Some(checked(plan, schema, name, &value)?) };
            let setting = (name.to_owned(), value);
            match settings.iter().find(|(other, _)| other == name) {
                Some(earlier) if *earlier == setting => {}
                Some(_) => {
                    return Err(Error::invalid(format!("`{name}` is given two different values")));
                }
                None => settings.push(setting),
            }
        }
        Ok(settings)
    }
}

/// `value` as it is to be stored: a choice in its listed spelling, and ids in full.
fn checked(plan: &Workspace, schema: &TypeSchema, name: &str, value: &str) -> Result<String> {
    let wrong = |value: &str| {
        Error::invalid(format!("`{value}` is not a valid {name} for type {}", schema.name))
    };
    if let Some(choices) = schema.choices(name) {
        let hint = || {
            let has_no_such_status = name == "status"
                && schema.like.is_task()
                && Stage::of(value) == Stage::Active
                && schema.first_status_in(Stage::Active).is_none();
            if has_no_such_status {
                return "its file has no mark for work that is under way; `claim` it instead"
                    .to_owned();
            }
            suggest(value, &choices)
        };
        let choice = schema.choice(name, value).ok_or_else(|| wrong(value).with_hint(hint()))?;
        return Ok(choice.to_owned());
    }
    let Some(field) = schema.field(name) else { return Ok(value.to_owned()) };
    let shortened = (field.kind == FieldKind::PullRequests).then(|| pull_request::shortened(value));
    let value = shortened.as_deref().unwrap_or(value);
    // Our built-in dates have always taken any text, so a wrong one gets only a warning.
    let is_lenient = field.kind == FieldKind::Date
        && field.origin != FieldOrigin::Declared
        && schema.conventions != Conventions::Foreign;
    if let Some((part, hint)) = field.objection(value).filter(|_| !is_lenient) {
        return Err(wrong(part).with_hint(hint));
    }
    let Some(relation) = field.relation() else { return Ok(value.to_owned()) };
    let typed = if field.is_list() { value::entries(value).collect() } else { vec![value] };
    let full: Vec<_> =
        typed.iter().map(|id| plan.entity_graph().full_id(id, Some(relation))).collect();
    Ok(if full == typed { value.to_owned() } else { full.join(", ") })
}

/// Setting a value that is already there is reported like any other, but touches no byte.
pub(crate) fn apply(editor: &mut Editor, settings: &[Setting]) -> Result<Vec<FieldChange>> {
    let before = editor.clone();
    let mut changes = Vec::new();
    for (name, new) in settings {
        let old = editor.entity().attribute(name).map(|attribute| attribute.value.clone());
        let is_changed = old != *new;
        if is_changed {
            editor.set(name, new.as_deref())?;
        }
        if old.is_some() || new.is_some() {
            let new = new.as_deref().unwrap_or(FieldChange::REMOVED);
            changes.push(FieldChange::new(name, old.unwrap_or_default(), new));
        }
        if name == "status" && is_changed {
            for implied in editor.set_implied_statuses()? {
                let old = before.status_of(&implied.id).unwrap_or_default();
                changes.push(FieldChange::new("status", old, implied.new).of(&implied.id));
            }
        }
    }
    Ok(changes)
}

pub(crate) fn sets_status(settings: &[Setting]) -> bool {
    settings.iter().any(|(name, value)| name == "status" && value.is_some())
}

/// What the caller should know about `entity`, now that `settings` were applied to it.
pub(crate) fn warnings(plan: &Workspace, entity: &Entity, settings: &[Setting]) -> Vec<String> {
    let was_set =
        |name: &str| settings.iter().any(|(other, value)| other == name && value.is_some());
    let id = &entity.id;
    let status = entity.status();
    let mut warnings = Vec::new();
    if was_set("status")
        && entity.kind == EntityType::Spec
        && status == "shipped"
        && entity.get("released-in").is_none()
    {
        warnings.push(format!("{id} is shipped without `released-in`, which fails `validate`"));
    }
    let milestone = entity.references.iter().find(|r| r.relation == Relation::Milestone);
    if let Some(reference) = milestone.filter(|_| was_set("milestone"))
        && plan.entity_graph().resolve(reference) == Target::Missing
    {
        let name = &reference.target;
        let hint = plan.entity_graph().missing_hint(Relation::Milestone, name);
        warnings.push(format!("there is no milestone {name}: {hint}"));
    }
    let dates = settings.iter().filter_map(|(name, _)| rules::invalid_date(entity, name));
    warnings.extend(dates.map(|finding| format!("{}: {}", finding.message, finding.hint)));
    warnings
}
