//! One step of a batch: the input of another operation, with `@key` for the id of a new entity.

use schemars::JsonSchema;
use serde_json::{Value, json};

use crate::edit::Batch;
use crate::graph::{Need, Workspace};
use crate::ops::consequences::Staged;
use crate::ops::create::ids::Keys;
use crate::ops::edit::point_here;
use crate::ops::finishing;
use crate::ops::table::Edit;
use crate::ops::update::stage::Updated;
use crate::ops::{DeleteInput, EditInput, NewItem, SupersedeInput, UnmatchedReason, UpdateInput};
use crate::text::input;
use crate::text::words::{either, excerpt};
use crate::{Error, Result};

const OPERATIONS: &[&str] = &["create", "update", "edit", "supersede", "delete"];

/// One change. In JSON it has the operation's name in `op`, beside that operation's own fields.
#[derive(Debug, Clone, PartialEq, Eq, JsonSchema)]
#[serde(tag = "op", rename_all = "lowercase")]
#[non_exhaustive]
pub enum BatchStep {
    /// Creates an entity.
    Create(Box<NewItem>),
    /// Changes the state of one. A text that names no single criterion refuses the batch.
    Update(Box<UpdateInput>),
    /// Changes what one says. Its texts and numbers refer to it as the earlier steps have left it.
    Edit(Box<EditInput>),
    /// Retires one in favour of others.
    Supersede(Box<SupersedeInput>),
    /// Deletes one. What refers to it is judged after the last step.
    Delete(Box<DeleteInput>),
}

impl BatchStep {
    pub(super) fn from_json(mut step: Value) -> Result<Self> {
        let fields = step.as_object_mut().ok_or_else(|| Error::invalid("it is no JSON object"))?;
        let op = fields.remove("op").unwrap_or_default();
        match op.as_str() {
            Some("create") => Ok(Self::Create(Box::new(NewItem::from_json(step)?))),
            Some("update") => {
                let input = input::parse(&step.to_string()).map_err(point_here)?;
                Ok(Self::Update(Box::new(input)))
            }
            Some("edit") => Ok(Self::Edit(Box::new(input::parse(&step.to_string())?))),
            Some("supersede") => Ok(Self::Supersede(Box::new(input::parse(&step.to_string())?))),
            Some("delete") => Ok(Self::Delete(Box::new(input::parse(&step.to_string())?))),
            _ => Err(Error::invalid(format!("`op` must be {}", either(OPERATIONS)))),
        }
    }

    pub(super) fn op(&self) -> &'static str {
        match self {
            Self::Create(_) => "create",
            Self::Update(_) => "update",
            Self::Edit(_) => "edit",
            Self::Supersede(_) => "supersede",
            Self::Delete(_) => "delete",
        }
    }

    pub(super) fn key(&self) -> Option<&str> {
        match self {
            Self::Create(item) => item.key.as_deref(),
            _ => None,
        }
    }

    pub(super) fn needs(&self, plan: &Workspace) -> Vec<Need> {
        match self {
            Self::Create(item) => {
                let mut needs = vec![Need::ReservedIds];
                needs.extend(finishing::need_of_setting(plan, &item.set));
                needs
            }
            Self::Update(input) => input.needs(plan),
            Self::Edit(input) => input.needs(plan),
            Self::Supersede(input) => input.needs(plan),
            Self::Delete(input) => input.needs(plan),
        }
    }

    /// Carries the step out. It gives `None` for a creation, since those are all made before.
    pub(super) fn stage(&self, batch: &mut Batch, keys: &Keys) -> Result<Option<Staged>> {
        let staged = match self {
            Self::Create(_) => return Ok(None),
            Self::Update(input) => update(batch, (**input).clone(), keys)?,
            Self::Edit(input) => edit(batch, (**input).clone(), keys)?,
            Self::Supersede(input) => supersede(batch, (**input).clone(), keys)?,
            Self::Delete(input) => {
                refuse_dry_run(input.dry_run)?;
                let id = keys.resolve(&input.id)?.to_owned();
                DeleteInput { id, ..(**input).clone() }.stage(batch)?
            }
        };
        Ok(Some(staged))
    }
}

/// A step that was only shown while the others were written would be a trap.
fn refuse_dry_run(is_dry_run: bool) -> Result<()> {
    if is_dry_run {
        return Err(Error::invalid("`dryRun` goes beside `steps`, and holds for all of them"));
    }
    Ok(())
}

fn supersede(batch: &mut Batch, mut input: SupersedeInput, keys: &Keys) -> Result<Staged> {
    refuse_dry_run(input.dry_run)?;
    for list in input.by.iter_mut().chain([&mut input.id]) {
        *list = keys.in_list(list)?;
    }
    input.stage(batch)
}

fn edit(batch: &mut Batch, mut input: EditInput, keys: &Keys) -> Result<Staged> {
    refuse_dry_run(input.dry_run)?;
    input.id = keys.resolve(&input.id)?.to_owned();
    for text in input.new_texts_mut() {
        *text = keys.in_prose(text);
    }
    input.stage(batch)
}

fn update(batch: &mut Batch, mut input: UpdateInput, keys: &Keys) -> Result<Staged> {
    refuse_dry_run(input.dry_run)?;
    let ids = input.blocked_by.iter_mut().chain(&mut input.unblock).chain([&mut input.id]);
    for list in ids.chain(input.set.ids_mut()) {
        *list = keys.in_list(list)?;
    }
    for text in input.note.iter_mut().chain(&mut input.resolve) {
        *text = keys.in_prose(text);
    }
    let plan = batch.plan();
    let schema = &plan.entity_graph()[plan.find(&input.id)?].schema;
    for (name, value) in &mut input.set.attrs {
        if schema.field(name).is_some_and(|field| field.relation().is_some()) {
            *value = keys.in_list(value)?;
        }
    }
    let Updated { staged, found, .. } = input.stage(batch)?;
    let Some(first) = found.unmatched.first() else { return Ok(staged) };
    let how_many = if first.reason == UnmatchedReason::Ambiguous {
        "several criteria"
    } else {
        "no criterion"
    };
    let message = format!("\"{}\" matches {how_many} of {}", excerpt(&first.text), staged.id);
    Err(Error::invalid(message)
        .with_hint("give its whole text, as `show` has it")
        .with_details(json!({ "unmatched": found.unmatched })))
}
