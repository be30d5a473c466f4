//! The attributes that `create`, `update` and `bulk_update` set.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::edit::Draft;
use crate::graph::Target;
use crate::model::vocabulary::{self, is_pull_request, is_version};
use crate::model::{Entity, EntityType, Relation};
use crate::text::words::suggest;
use crate::{Error, Result, Workspace, limits, rules};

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
    /// The id that it replaces.
    pub supersedes: Option<String>,
    /// Pull requests as `org/repo#12`, separated by commas.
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
    /// Work: `research` makes it a research task, whose context states the protocol's rules.
    pub protocol: Option<String>,
    /// Any attribute, by the name that it has in the file.
    #[serde(default)]
    pub attrs: BTreeMap<String, String>,
}

/// One thing that an edit changed.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct FieldChange {
    /// An attribute's name, or `criterion`, `step`, `resolution`, `note` or `blocked-by`.
    pub field: String,
    /// What it was; empty if it was absent. A criterion starts with its box.
    pub old: String,
    /// What it is; `(removed)` if it is gone.
    pub new: String,
}

impl FieldChange {
    pub(crate) const REMOVED: &str = "(removed)";

    pub(crate) fn new(field: &str, old: impl Into<String>, new: impl Into<String>) -> Self {
        Self { field: field.to_owned(), old: old.into(), new: new.into() }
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
        ];
        let named = named.into_iter().filter_map(|(name, value)| Some((name, value.as_deref()?)));
        named.chain(self.attrs.iter().map(|(name, value)| (name.as_str(), value.as_str())))
    }

    /// Checks every name and value. An attribute that `entity` already has may be set, known or not.
    pub(crate) fn settings(
        &self,
        unset: &[String],
        kind: EntityType,
        entity: Option<&Entity>,
    ) -> Result<Vec<Setting>> {
        limits::check(self.attrs.len() + unset.len(), "attributes", limits::REQUEST_NAMES)?;
        let mut settings: Vec<Setting> = Vec::new();
        for (name, value) in self.given().chain(unset.iter().map(|name| (name.as_str(), ""))) {
            if name == "id" || name == kind.id_attribute() {
                return Err(Error::invalid(format!("`{name}` cannot be set as an attribute")));
            }
            if !kind.attributes().contains(&name)
                && entity.is_none_or(|e| e.attribute(name).is_none())
            {
                return Err(Error::invalid(format!("`{name}` is not an attribute of type {kind}"))
                    .with_hint(suggest(name, kind.attributes())));
            }
            let setting = (
                name.to_owned(),
                (!value.is_empty()).then(|| checked(kind, name, value)).transpose()?,
            );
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

fn checked(kind: EntityType, name: &str, value: &str) -> Result<String> {
    let wrong =
        |value: &str| Error::invalid(format!("`{value}` is not a valid {name} for type {kind}"));
    if let Some(choices) = kind.choices(name) {
        let choice = kind
            .choice(name, value)
            .ok_or_else(|| wrong(value).with_hint(suggest(value, choices)))?;
        return Ok(choice.to_owned());
    }
    if name == "pr"
        && let Some(entry) = vocabulary::entries(value).find(|entry| !is_pull_request(entry))
    {
        return Err(wrong(entry).with_hint("write it as org/repo#12"));
    }
    if name == "released-in" && !is_version(value) {
        return Err(wrong(value).with_hint("write it as v1.2.3"));
    }
    Ok(value.to_owned())
}

/// Setting a value that is already there is reported like any other, but touches no byte.
pub(crate) fn apply(draft: &mut Draft, settings: &[Setting]) -> Result<Vec<FieldChange>> {
    let mut changes = Vec::new();
    for (name, new) in settings {
        let old = draft.entity().attribute(name).map(|attribute| attribute.value.clone());
        if old != *new {
            draft.set(name, new.as_deref())?;
        }
        if old.is_some() || new.is_some() {
            let new = new.as_deref().unwrap_or(FieldChange::REMOVED);
            changes.push(FieldChange::new(name, old.unwrap_or_default(), new));
        }
    }
    Ok(changes)
}

/// What the caller should know about `entity`, now that `settings` were applied to it.
pub(crate) fn warnings(plan: &Workspace, entity: &Entity, settings: &[Setting]) -> Vec<String> {
    let was_set =
        |name: &str| settings.iter().any(|(other, value)| other == name && value.is_some());
    let (id, status) = (&entity.id, entity.status());
    let mut warnings = Vec::new();
    let is_deliverable = entity.kind.is_task() || entity.kind == EntityType::Plan;
    if was_set("status")
        && is_deliverable
        && entity.is_achieved()
        && let Some(open) = entity.still_open()
    {
        warnings.push(format!("{id} is {status} with {open}"));
    }
    if was_set("status") && status == "shipped" && entity.get("released-in").is_none() {
        warnings.push(format!("{id} is shipped without `released-in`, which fails `validate`"));
    }
    if let Some(name) = entity.get("milestone").filter(|_| was_set("milestone"))
        && plan.linked().lookup(name) == Target::Missing
    {
        let hint = rules::missing_hint(plan.linked(), Relation::Milestone, name);
        warnings.push(format!("there is no milestone {name}: {hint}"));
    }
    let dates = settings.iter().filter_map(|(name, _)| rules::invalid_date(entity, name));
    warnings.extend(dates.map(|finding| format!("{}: {}", finding.message, finding.hint)));
    warnings
}
