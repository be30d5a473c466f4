//! `create`.

pub(super) mod ids;
mod input;
mod plan;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use schemars::JsonSchema;
use serde::Serialize;

use self::ids::Keys;
pub use self::input::{CreateInput, NewItem};
pub use self::plan::{NewFile, NewStep, PlanSections};
use super::attributes::{self, Setting};
use crate::edit::{Batch, prose};
use crate::format::{self, Format, markdoc};
use crate::model::{Entity, Known};
use crate::ops::UnreadableFile;
use crate::syntax::inline::escape_heading;
use crate::text::path;
use crate::text::words::squeeze;
use crate::{Edit, Edited, EntityType, Error, ErrorCode, Need, Result, Workspace};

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

    fn needs(&self, _plan: &Workspace) -> Vec<Need> {
        self.from.iter().filter_map(|path| Need::content(path)).chain([Need::ReservedIds]).collect()
    }

    fn run(&self, plan: &Workspace) -> Result<Edited<CreateOutput>> {
        let items = self.all_items(plan)?;
        let place = |index: usize, error: Error| match items.len() {
            1 => error,
            _ => error.within(&format!("item {}", index + 1)),
        };
        let ids = ids::assign(plan, &items).map_err(|(index, error)| place(index, error))?;
        let keys = Keys::new(&items, &ids)?;
        let (mut batch, mut created, mut made) = (Batch::new(plan), Vec::new(), Vec::new());
        for (index, (item, id)) in items.iter().zip(&ids).enumerate() {
            let (entity, settings) =
                add(&mut batch, plan, item, id, &keys).map_err(|error| place(index, error))?;
            let path = entity.path().to_owned();
            created.push(CreatedItem {
                key: item.key.clone(),
                id: id.clone(),
                kind: item.kind,
                file: path.clone(),
                path,
            });
            made.push((entity, settings));
        }
        let checked = batch.finish()?;
        let warnings = made
            .iter()
            .flat_map(|(entity, set)| attributes::warnings(&checked.after, entity, set))
            .chain(plan.env().warnings.iter().cloned())
            .collect();
        let first = created.first().cloned().ok_or_else(|| Error::invalid("`items` is empty"))?;
        Ok(Edited::new(
            CreateOutput {
                first,
                items: created,
                warnings,
                dry_run: self.dry_run,
                unreadable: plan.unreadable_files(),
            },
            checked.changes,
        ))
    }
}

impl Workspace {
    /// Creates one entity, or several that refer to each other; all or none.
    pub fn create(&mut self, input: &CreateInput) -> Result<Edited<CreateOutput>> {
        self.edit(input)
    }
}

fn add(
    batch: &mut Batch,
    plan: &Workspace,
    item: &NewItem,
    id: &str,
    keys: &Keys,
) -> Result<(Arc<Entity>, Vec<Setting>)> {
    let (kind, title) = (item.kind, item.plain_title());
    if kind != EntityType::Plan && item.plan != PlanSections::default() {
        return Err(Error::invalid(format!(
            "only a plan has an objective, files, steps and the like, not a {kind}"
        ))
        .with_hint("put the text in `body`"));
    }
    if title.is_empty() {
        return Err(Error::invalid("the title is empty"));
    }
    if !kind.is_task() && !item.blocked_by.is_empty() {
        return Err(Error::invalid(format!("only work and bugs can be blocked, not a {kind}")));
    }
    let mut settings = item.set.settings(&[], kind, None)?;
    for (name, value) in &mut settings {
        if let ("source" | "supersedes" | "milestone" | "research", Some(value)) =
            (name.as_str(), value)
        {
            *value = keys.in_list(value)?;
        }
    }
    let head = head(plan, kind, id, &settings);
    let (path, text) = match (kind, markdoc::folder(kind)) {
        (EntityType::Plan, _) => (
            path::join(&plan.config().plans_dir, &format!("{id}.md")),
            format::plan::new_file(&head, &self::plan::body(item, &title, keys)?),
        ),
        (_, Some(folder)) => {
            let slug = path::slug(&title);
            let name = if kind == EntityType::Milestone { slug } else { format!("{id}-{slug}") };
            (
                path::join(plan.config().dir(), &format!("{folder}/{name}.md")),
                markdoc::new_file(kind, &head, &body(item, &title, keys)?),
            )
        }
        _ => return Err(Error::invalid(format!("`create` makes no {kind}"))),
    };
    let entity = batch.create(&path, text, id)?;
    if entity.title.as_ref() != Some(&title) || entity.criteria.len() < item.criteria.len() {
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
    Ok((entity, settings))
}

/// The attributes of the opening tag: the defaults of the type, with `settings` over them.
fn head(
    plan: &Workspace,
    kind: EntityType,
    id: &str,
    settings: &[Setting],
) -> Vec<(String, String)> {
    let mut defaults = vec![(kind.id_attribute(), id), ("status", kind.statuses()[0])];
    match kind {
        EntityType::Plan => {
            // Its id is the name of its file.
            defaults.remove(0);
            defaults.extend(plan.env().today.as_deref().map(|today| ("created", today)));
        }
        EntityType::Work => defaults.extend([("priority", "medium"), ("complexity", "unknown")]),
        EntityType::Bug => defaults.push(("severity", "major")),
        EntityType::Decision => {
            defaults.extend(plan.env().today.as_deref().map(|today| ("date", today)))
        }
        _ => {}
    }
    if kind.is_task() || kind == EntityType::Decision {
        defaults.push(("source", ""));
    }
    if !matches!(kind, EntityType::Milestone | EntityType::Plan) {
        defaults.push(("tags", ""));
    }
    for (name, value) in
        settings.iter().filter_map(|(name, value)| Some((name.as_str(), value.as_deref()?)))
    {
        match defaults.iter_mut().find(|(other, _)| *other == name) {
            Some(default) => default.1 = value,
            None => defaults.push((name, value)),
        }
    }
    defaults.into_iter().map(|(name, value)| (name.to_owned(), value.to_owned())).collect()
}

fn body(item: &NewItem, title: &str, keys: &Keys) -> Result<String> {
    let mut blocks = vec![format!("# {}", escape_heading(title))];
    let section =
        |known: Known, lines: Vec<String>| format!("## {}\n\n{}", known.name(), lines.join("\n"));
    match item.body.as_deref().map(str::trim).filter(|body| !body.is_empty()) {
        Some(body) => blocks.push(prose::body(&keys.in_prose(body))),
        // Empty headings show what to fill in, and unlike placeholder text they claim nothing.
        None => {
            let to_fill =
                |known: &&Known| **known != Known::AcceptanceCriteria || item.criteria.is_empty();
            blocks.extend(
                Known::required(item.kind)
                    .iter()
                    .filter(to_fill)
                    .map(|known| format!("## {}", known.name())),
            );
        }
    }
    if item.criteria.iter().any(|text| text.trim().is_empty()) {
        return Err(Error::invalid("the text of a criterion is empty"));
    }
    if !item.criteria.is_empty() {
        let line = |text: &String| prose::body(&format!("- [ ] {}", squeeze(&keys.in_prose(text))));
        blocks.push(section(Known::AcceptanceCriteria, item.criteria.iter().map(line).collect()));
    }
    if !item.blocked_by.is_empty() {
        let line = |id: &String| Ok(format!("- {}", markdoc::Markdoc.reference(keys.resolve(id)?)));
        blocks.push(section(
            Known::BlockedBy,
            item.blocked_by.iter().map(line).collect::<Result<_>>()?,
        ));
    }
    Ok(blocks.join("\n\n"))
}
