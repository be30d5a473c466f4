//! `create`.

pub(super) mod ids;
mod input;
mod place;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use schemars::JsonSchema;
use serde::Serialize;

use self::ids::Keys;
pub use self::input::{CreateInput, NewItem};
use self::place::Place;
use super::UnreadableFile;
use super::attributes::{self, Setting};
use super::consequences::{Consequences, Staged};
use crate::edit::{Batch, Edited};
use crate::format::{NewEntity, Standing};
use crate::graph::{Need, Workspace};
use crate::model::{Entity, PlanSections};
use crate::ops::Classification;
use crate::ops::finishing;
use crate::ops::table::Edit;
use crate::schema::{EntityType, Field, Initial, Relation, TypeSchema};
use crate::text::words::squeeze;
use crate::{Error, ErrorCode, Result};

const STARTS_PLAN_FOLDER: &str = "this starts a plan folder, so other tools' folders are no longer read; `plan init` adds them again";

const SOFTENS_ERRORS: &str = "beside this new folder, errors in other tools' folders are only warnings; `plan init` makes them errors again";

/// What was created. It has the fields of its first item too, which is often the only one.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct CreateOutput {
    /// The first item.
    #[serde(flatten)]
    pub first: CreatedItem,
    /// Every item, in the order given.
    pub items: Vec<CreatedItem>,
    /// What was done, but may be a mistake.
    pub warnings: Vec<String>,
    /// Whether it was only shown.
    pub dry_run: bool,
    /// The files that could not be read, which this may be missing something from.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub unreadable: Vec<UnreadableFile>,
}

/// A new entity.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct CreatedItem {
    /// The key that it was given.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub key: Option<String>,
    /// Its id.
    pub id: String,
    /// What it is.
    #[serde(rename = "type")]
    pub kind: EntityType,
    /// Its own type, its stage, its format and its parent.
    #[serde(flatten)]
    pub classification: Classification,
    /// The same as `path`: here, unlike elsewhere, it includes the plan folder.
    pub file: String,
    /// Its file, from the project root.
    pub path: String,
}

impl Edit for CreateInput {
    type Output = CreateOutput;

    fn is_dry_run(&self) -> bool {
        self.dry_run
    }

    fn needs(&self, plan: &Workspace) -> Vec<Need> {
        let mut needs = vec![Need::ReservedIds];
        needs.extend(self.items.iter().find_map(|new| finishing::need_of_setting(plan, &new.set)));
        if let Some(path) = &self.from {
            needs.extend(Need::content(path));
            needs.extend(finishing::need_of_unknown(plan));
        }
        needs
    }

    fn run(&self, plan: &Workspace) -> Result<Edited<CreateOutput>> {
        let items = self.all_items(plan)?;
        let numbered = |index: usize, error: Error| match items.len() {
            1 => error,
            _ => error.within(&format!("item {}", index + 1)),
        };
        let mut batch = Batch::new(plan);
        let created = stage(&mut batch, &items, &numbered)?;
        let preview = batch.preview();
        let steps: Vec<_> = created.iter().map(|one| one.staged(&preview)).collect();
        let (changes, Consequences { warnings, .. }) =
            Consequences::finish(batch.continued_in(&preview), &steps)?;
        let items: Vec<_> =
            created.iter().zip(&items).map(|(one, item)| one.describe(item)).collect();
        let output = CreateOutput {
            first: items.first().cloned().ok_or_else(|| Error::invalid("`items` is empty"))?,
            items,
            warnings,
            dry_run: self.dry_run,
            unreadable: plan.unreadable_files(),
        };
        Ok(Edited::new(output, changes))
    }
}

/// Adds the items to a batch. `place_error` says which of them an error is about.
pub(super) fn stage(
    batch: &mut Batch,
    items: &[NewItem],
    place_error: &dyn Fn(usize, Error) -> Error,
) -> Result<Vec<Created>> {
    let plan = batch.plan();
    let mut places = Vec::new();
    for index in 0..items.len() {
        places.push(Place::of(plan, items, &places).map_err(|error| place_error(index, error))?);
    }
    let ids =
        ids::assign(plan, items, &places).map_err(|(index, error)| place_error(index, error))?;
    let mut creation = Creation {
        plan,
        batch,
        ids: &ids,
        keys: Keys::new(items, ids.iter().map(String::as_str))?,
        last_order: plan.entity_graph().entities().filter_map(|(_, entity)| entity.order).max(),
    };
    let mut created = Vec::new();
    for (index, (item, place)) in items.iter().zip(&places).enumerate() {
        let (entity, settings) =
            creation.add(place, item, &ids[index]).map_err(|error| place_error(index, error))?;
        let graph = plan.entity_graph();
        let is_finished =
            |id: &&str| graph.lookup(id).first().is_some_and(|node| graph[node].is_achieved());
        let parent = place.slot.as_ref().map(|slot| slot.parent_id(&ids));
        let finished_parent = parent.filter(is_finished).map(str::to_owned);
        created.push(Created { entity, settings, finished_parent });
    }
    Ok(created)
}

/// A new entity as its own file has it, and the attributes that it was given.
pub(super) struct Created {
    pub entity: Arc<Entity>,
    settings: Vec<Setting>,
    /// The task or feature in whose list it is, if that was finished before.
    finished_parent: Option<String>,
}

impl Created {
    /// `item` is what asked for it.
    pub(super) fn describe(&self, item: &NewItem) -> CreatedItem {
        let entity = &self.entity;
        CreatedItem {
            key: item.key.clone(),
            id: entity.id.clone(),
            kind: entity.kind,
            classification: Classification::of(entity),
            file: entity.path().to_owned(),
            path: entity.path().to_owned(),
        }
    }

    /// `preview` has all the call's new entities, which its attributes may name.
    pub(super) fn staged(&self, preview: &Workspace) -> Staged {
        let mut staged = Staged::new(&self.entity);
        staged.id = preview.id_meant_at(self.entity.path(), &self.entity.id).to_owned();
        staged.warnings = attributes::warnings(preview, &self.entity, &self.settings);
        match preview.config().standing_of(self.entity.path()) {
            Standing::Reserve => staged.warnings.push(STARTS_PLAN_FOLDER.to_owned()),
            Standing::Unstarted => staged.warnings.push(SOFTENS_ERRORS.to_owned()),
            Standing::Ordinary | Standing::Newcomer => {}
        }
        let graph = preview.entity_graph();
        if let Some(parent) = self.finished_parent.as_ref().and_then(|id| graph.lookup(id).first())
            && !graph[parent].is_achieved()
        {
            staged.warnings.push(format!("{} was finished, and is open again", graph[parent].id));
        }
        staged
    }
}

impl Workspace {
    /// Creates one entity, or several that refer to each other; all or none.
    pub fn create(&mut self, input: &CreateInput) -> Result<Edited<CreateOutput>> {
        self.run_edit(input)
    }
}

/// The entities of one call, as far as they have been made.
struct Creation<'a, 'plan> {
    plan: &'a Workspace,
    batch: &'a mut Batch<'plan>,
    ids: &'a [String],
    keys: Keys<'a>,
    last_order: Option<i64>,
}

impl Creation<'_, '_> {
    fn add(
        &mut self,
        place: &Place,
        item: &NewItem,
        id: &str,
    ) -> Result<(Arc<Entity>, Vec<Setting>)> {
        let schema = &*place.schema;
        let title = item.plain_title(schema);
        check_item(schema, item, &title)?;
        let mut settings = item.set.settings(self.plan, &[], schema, None)?;
        for (name, value) in &mut settings {
            if let Some(value) = value
                && schema.field(name).and_then(Field::relation).is_some()
            {
                *value = self.keys.in_list(value)?;
            }
        }
        let mut blocked_by = Vec::new();
        for given in &item.blocked_by {
            let id = self.keys.resolve(given)?;
            blocked_by
                .push(self.plan.entity_graph().full_id(id, Some(Relation::BlockedBy)).to_owned());
        }
        let mut sections = item.plan.clone();
        for text in sections.texts_mut() {
            *text = self.keys.in_prose(text);
        }
        let body = item.body.as_deref().map(str::trim).filter(|body| !body.is_empty());
        let new = NewEntity {
            schema,
            id,
            title: &title,
            fields: initial_fields(self.plan, schema, &settings),
            body: body.map(|body| self.keys.in_prose(body)),
            criteria: item.criteria.iter().map(|text| self.keys.in_prose(text)).collect(),
            blocked_by,
            plan: sections,
            now: self.plan.env().moment(),
            last_order: self.last_order,
            files: self.plan.files(),
        };
        if let Some(slot) = &place.slot {
            let entity = self.batch.add(slot.lists, &slot.path, slot.parent_id(self.ids), &new)?;
            check_listed(&entity, &new)?;
            return Ok((entity, settings));
        }
        let file = place.format.new_file(&new)?;
        let mut files = place.format.further_new_files(&new);
        let entity = if files.is_empty() {
            self.batch.create(&file.path, file.text, id)?
        } else {
            files.push(file);
            self.batch.create_folder(files, id)?
        };
        check_read_back(&entity, item, &title)?;
        self.last_order = self.last_order.max(entity.order);
        Ok((entity, settings))
    }
}

fn check_item(schema: &TypeSchema, item: &NewItem, title: &str) -> Result<()> {
    let name = &schema.name;
    let is_plan = schema.like == EntityType::Plan;
    if !is_plan && item.plan != PlanSections::default() {
        return Err(Error::invalid(format!(
            "only a plan has an objective, files, steps and the like, not a {name}"
        ))
        .with_hint("put the text in `body`"));
    }
    if title.is_empty() {
        return Err(Error::invalid("the title is empty"));
    }
    if !schema.like.is_task() && !item.blocked_by.is_empty() {
        return Err(Error::invalid(format!("only work and bugs can be blocked, not a {name}")));
    }
    if !is_plan && item.criteria.iter().any(|text| text.trim().is_empty()) {
        return Err(Error::invalid("the text of a criterion is empty"));
    }
    Ok(())
}

/// A list may take tags from the start of a title, and cut a long one. So it is the words that must stay.
fn check_listed(entity: &Entity, new: &NewEntity) -> Result<()> {
    let written = squeeze(entity.body_text());
    let is_kept = |text: &str| written.contains(&squeeze(text));
    if entity.title.is_none() || !is_kept(new.title) || !new.body.as_deref().is_none_or(is_kept) {
        let message = "the title or the body would not read back as given";
        return Err(Error::new(ErrorCode::UnsafeEdit, message).with_hint("reword it"));
    }
    Ok(())
}

fn check_read_back(entity: &Entity, item: &NewItem, title: &str) -> Result<()> {
    if entity.title.as_deref() != Some(title) || entity.criteria.len() < item.criteria.len() {
        let message = "the title or a criterion would not read back as given";
        return Err(Error::new(ErrorCode::UnsafeEdit, message).with_hint("reword it"));
    }
    if entity.steps.len() < item.plan.steps.len() || entity.files.len() < item.plan.files.len() {
        return Err(Error::new(
            ErrorCode::UnsafeEdit,
            "a step or a file would not read back as given",
        )
        .with_hint("write a file as `src/a.rs (new) — note`, and start a step with words"));
    }
    Ok(())
}

/// The status and the initial values of the type, with `settings` over them.
fn initial_fields(
    plan: &Workspace,
    schema: &TypeSchema,
    settings: &[Setting],
) -> Vec<(String, String)> {
    let mut fields = vec![("status", schema.default_status())];
    for field in &schema.fields {
        let value = match field.initial {
            Initial::Absent => None,
            Initial::Value(value) => Some(value),
            Initial::Today => plan.env().today.as_deref(),
        };
        fields.extend(value.map(|value| (field.name.as_str(), value)));
    }
    for (name, value) in settings {
        let Some(value) = value else { continue };
        match fields.iter_mut().find(|(other, _)| other == name) {
            Some(initial) => initial.1 = value,
            None => fields.push((name, value)),
        }
    }
    fields.into_iter().map(|(name, value)| (name.to_owned(), value.to_owned())).collect()
}
