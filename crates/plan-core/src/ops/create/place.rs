//! Which source a new item goes to, and which list there if it gets no file of its own.

use std::sync::Arc;

use super::NewItem;
use crate::format::{Format, Lists, Standing};
use crate::graph::Workspace;
use crate::model::Entity;
use crate::schema::TypeSchema;
use crate::text::words::either;
use crate::{Error, Result};

/// How many of the possible parents a hint names.
const SHOWN_PARENTS: usize = 3;

pub(super) struct Place<'a> {
    pub format: &'a dyn Format,
    pub schema: Arc<TypeSchema>,
    pub slot: Option<Slot<'a>>,
}

/// The end of a parent's children in a list.
pub(super) struct Slot<'a> {
    pub lists: &'a dyn Lists,
    /// The list's file, from the project root.
    pub path: String,
    pub parent: Parent,
}

pub(super) enum Parent {
    /// By the id that its own source gives it.
    Existing(String),
    /// By its index among the items of the same call.
    New(usize),
}

impl<'a> Place<'a> {
    /// The place of the item after those that have the `earlier` places.
    pub(super) fn of(plan: &'a Workspace, items: &[NewItem], earlier: &[Self]) -> Result<Self> {
        let item = &items[earlier.len()];
        let (format, schema) = plan.type_to_create(item.type_name())?;
        let given = item.set.parent.as_ref().or_else(|| item.set.attrs.get("parent"));
        let given = given.filter(|parent| !parent.is_empty());
        let in_list = match given {
            None if takes_usual_parent(plan, format) => {
                usual_parent(plan).and_then(|parent| Self::under(plan, item, parent))
            }
            None => None,
            Some(key) if key.starts_with('@') => {
                let index = items.iter().position(|other| other.key.as_deref() == Some(&key[1..]));
                index.and_then(|index| earlier.get(index)?.below(item, index))
            }
            Some(id) => match plan.find(id) {
                Ok(node) => Self::under(plan, item, &plan.entity_graph()[node]),
                Err(error) if format.lists().is_some() => return Err(error),
                Err(_) => None,
            },
        };
        if let Some(place) = in_list {
            return Ok(place);
        }
        if let Some(lists) = format.lists() {
            if !schema.like.is_task() {
                return Err(lists.no_new_file());
            }
            let ids: Vec<_> = list_owners(plan).map(|owner| owner.id.as_str()).collect();
            let hint = match &ids[ids.len().saturating_sub(SHOWN_PARENTS)..] {
                [] => format!("there is none yet; start one with the tool of {}", schema.format),
                last => format!("give `parent`, such as {}", either(last)),
            };
            let message = "a task here needs a parent, whose list of tasks it is added to";
            return Err(Error::invalid(message).with_hint(hint));
        }
        format.check_creatable(&schema)?;
        if let Some(parent) = given.filter(|_| schema.is_checklist) {
            let path = plan.entity_graph()[plan.find(parent)?].path();
            let message = format!("a {} has no parent, and its tasks are not items", schema.name);
            let hint =
                format!("to add a task to {parent}, write `- [ ] Text` in its tasks; see {path}");
            return Err(Error::invalid(message).with_hint(hint));
        }
        Ok(Self { format, schema, slot: None })
    }

    fn under(plan: &'a Workspace, item: &NewItem, parent: &Entity) -> Option<Self> {
        let format = plan.config().format_of(parent.path()).filter(|_| parent.owner().is_none())?;
        let lists = format.lists()?;
        let schema = format.types().into_iter().find(|schema| is_task_for(schema, item))?;
        let path = lists.file_under(parent);
        let slot = Slot { lists, path, parent: Parent::Existing(parent.own_id().to_owned()) };
        Some(Self { format, schema, slot: Some(slot) })
    }

    /// The place under the item that has this one, and `index` in its call.
    fn below(&self, item: &NewItem, index: usize) -> Option<Self> {
        let Slot { lists, path, .. } = self.slot.as_ref()?;
        let slot = Slot { lists: *lists, path: path.clone(), parent: Parent::New(index) };
        let place = Self { format: self.format, schema: self.schema.clone(), slot: Some(slot) };
        is_task_for(&self.schema, item).then_some(place)
    }
}

impl Slot<'_> {
    /// `ids` are those of the call's items, as far as they are known.
    pub(super) fn parent_id<'s>(&'s self, ids: &'s [String]) -> &'s str {
        match &self.parent {
            Parent::Existing(id) => id,
            Parent::New(index) => &ids[*index],
        }
    }

    /// The id of the item that comes after those with `ids`.
    pub(super) fn next_id(&self, plan: &Workspace, ids: &[String]) -> Result<String> {
        let listed = plan.document(&self.path).map(|file| file.entities()).unwrap_or_default();
        // A task that stands for a range has the further ids as its aliases.
        let mut taken = Vec::new();
        for task in listed {
            taken.extend(task.aliases.iter().map(String::as_str));
            taken.push(&task.id);
        }
        taken.extend(plan.env().reserved_ids.iter().map(String::as_str));
        taken.extend(ids.iter().map(String::as_str));
        self.lists.next_id(&self.path, self.parent_id(ids), &taken)
    }
}

fn is_task_for(schema: &TypeSchema, item: &NewItem) -> bool {
    let name = item.type_name();
    schema.like.is_task()
        && (schema.name.eq_ignore_ascii_case(name) || schema.like.as_str() == name)
}

/// Whether an item that `format` would get goes to a list instead. A plan folder that is not there yet
/// gives way.
fn takes_usual_parent(plan: &Workspace, format: &dyn Format) -> bool {
    let mut reserves = plan.config().sources().iter().filter(|s| s.standing == Standing::Reserve);
    format.lists().is_some() || reserves.any(|source| std::ptr::addr_eq(&*source.format, format))
}

/// The entities that have, or can have, a list of tasks.
fn list_owners(plan: &Workspace) -> impl Iterator<Item = &Entity> {
    let entities = plan.entity_graph().entities().map(|(_, entity)| entity);
    entities.filter(|entity| {
        !entity.kind.is_task() && !entity.is_shelved && lists_of(plan, entity).is_some()
    })
}

fn lists_of<'a>(plan: &'a Workspace, entity: &Entity) -> Option<&'a dyn Lists> {
    plan.config().format_of(entity.path())?.lists()
}

/// The one that its tool is working on, or else the only one.
fn usual_parent(plan: &Workspace) -> Option<&Entity> {
    let is_current = |owner: &&Entity| {
        lists_of(plan, owner).and_then(|lists| lists.usual_parent()) == Some(owner.own_id())
    };
    let only = list_owners(plan).next().filter(|_| list_owners(plan).count() == 1);
    list_owners(plan).find(is_current).or(only)
}
