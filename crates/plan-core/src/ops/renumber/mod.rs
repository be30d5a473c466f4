//! `renumber`.

mod meant;
mod rewrite;
#[cfg(test)]
mod tests;

use std::collections::HashSet;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::json;

use self::meant::{Evidence, Verdict};
use self::rewrite::Rename;
use super::create::ids;
use crate::edit::{Change, Edited, check_new_names};
use crate::graph::{Need, NodeId, Target, Workspace};
use crate::model::{ClaimState, Entity};
use crate::ops::UnreadableFile;
use crate::ops::table::Edit;
use crate::schema::{Conventions, EntityType, id};
use crate::text::{Source, lines, path};
use crate::{Error, ErrorCode, Result};

/// How much of a line a [`Place`] quotes.
const QUOTE_BYTES: usize = 200;

/// Asks to give an entity another id.
#[derive(Debug, Clone, Default, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[non_exhaustive]
pub struct RenumberInput {
    /// Its exact id.
    pub old: String,
    /// The id that it is to have. The default is the next free one.
    pub new: Option<String>,
    /// Its file, from the project root. It is needed when several have the id.
    pub file: Option<String>,
    /// Report what would change, and change nothing.
    #[serde(default)]
    pub dry_run: bool,
}

/// What was renumbered.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct RenumberOutput {
    /// The id that it had.
    pub old: String,
    /// The id that it has.
    pub new: String,
    /// The file that it was in, from the project root.
    pub old_path: String,
    /// The file that it is in.
    pub path: String,
    /// The references and links that now lead to it.
    pub changed: Vec<Place>,
    /// The references that meant another entity with the old id, and stay.
    pub kept: Vec<Place>,
    /// The references that could have meant either. They still name the old id, so check each.
    pub undecided: Vec<Undecided>,
    /// The lines that have the old id as plain text or code. They are not changed.
    pub mentions: Vec<Place>,
    /// What was done, but may be a mistake.
    pub warnings: Vec<String>,
    /// Whether it was only shown.
    pub dry_run: bool,
    /// The files that could not be read, which this may be missing something from.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub unreadable: Vec<UnreadableFile>,
}

/// A line of a file, as both are after the change.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Place {
    /// The file, from the project root.
    pub path: String,
    /// The line, from 1.
    pub line: usize,
    /// What it says, cut if it is long.
    pub text: String,
}

/// A reference to a duplicated id whose target history does not tell.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Undecided {
    /// Where it is.
    #[serde(flatten)]
    pub place: Place,
    /// Why it was left.
    pub reason: UndecidedReason,
}

/// Why a reference was left as it is.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum UndecidedReason {
    /// Each side wrote it for its own entity, and the merge made them one.
    BothSides,
    /// No commit has it at a time when only one entity had the id.
    NoHistory,
}

impl RenumberInput {
    /// Asks to give this entity the next free id.
    pub fn new(old: impl Into<String>) -> Self {
        Self { old: old.into(), ..Self::default() }
    }

    /// The entity to renumber, and all that have its id.
    fn choose(&self, plan: &Workspace) -> Result<(NodeId, Vec<NodeId>)> {
        let graph = plan.entity_graph();
        let all = match (graph.lookup(&self.old), &self.file) {
            (Target::Ambiguous(all), Some(_)) => all.to_vec(),
            _ => vec![plan.find(&self.old)?],
        };
        let Some(file) = &self.file else { return Ok((all[0], all)) };
        let file = path::normalize(file)?;
        let is_it =
            |node: &NodeId| graph[*node].path() == file || plan.file(graph[*node].path()) == file;
        let Some(chosen) = all.iter().copied().find(is_it) else {
            let paths: Vec<_> = all.iter().map(|&node| graph[node].path()).collect();
            return Err(Error::new(
                ErrorCode::NotFound,
                format!("{file} does not hold {}", self.old),
            )
            .with_hint(format!("it is in {}", paths.join(" and ")))
            .with_details(json!({ "candidates": paths })));
        };
        Ok((chosen, all))
    }

    fn new_id(&self, plan: &Workspace, entity: &Entity) -> Result<String> {
        let schema = &entity.schema;
        let name = &entity.schema.name;
        if let Some(owner) = entity.owner() {
            return Err(Error::invalid(format!("{} is a requirement of {owner}", entity.id))
                .with_hint(format!("change it in {}, and wherever it is cited", entity.place())));
        }
        let is_foreign =
            schema.conventions == Conventions::Foreign && entity.kind != EntityType::Research;
        if !is_foreign && schema.prefix.is_none() && entity.kind != EntityType::Milestone {
            return Err(Error::invalid(format!("{} is a {name}, which has no number", entity.id))
                .with_hint("rename its file"));
        }
        if is_foreign {
            return Err(Error::invalid(format!(
                "{} is in the format {}, whose ids only its own tool changes",
                entity.id, schema.format
            ))
            .with_hint("use that tool, or change it by hand wherever it is written"));
        }
        let Some(new) = &self.new else { return Ok(plan.free_id(schema)?.0) };
        if let Some(example) = schema.numbered_id(12)
            && id::split(new).map(|(own, _)| own) != schema.prefix.as_deref()
        {
            return Err(Error::invalid(format!("`{new}` is not an id for type {name}"))
                .with_hint(format!("write it as {example}")));
        }
        let reserved = plan.env().reserved_ids.iter().map(String::as_str);
        let mut taken: HashSet<_> =
            plan.entity_graph().ids().into_iter().chain(reserved).map(str::to_lowercase).collect();
        ids::take(new, &mut taken)
    }
}

impl Edit for RenumberInput {
    type Output = RenumberOutput;

    fn is_dry_run(&self) -> bool {
        self.dry_run
    }

    fn needs(&self, plan: &Workspace) -> Vec<Need> {
        let mut needs = vec![Need::EveryMention(self.old.clone()), Need::ReservedIds, Need::Claims];
        if let Target::Ambiguous(_) = plan.entity_graph().lookup(&self.old) {
            needs.push(Need::Past(self.old.clone()));
        }
        needs
    }

    fn run(&self, plan: &Workspace) -> Result<Edited<RenumberOutput>> {
        let (graph, (node, all)) = (plan.entity_graph(), self.choose(plan)?);
        let entity = &graph[node];
        if entity.id != self.old && entity.schema.conventions != Conventions::Foreign {
            return Err(Error::invalid(format!("`{}` is not an exact id", self.old))
                .with_hint(format!("write {}", entity.id)));
        }
        // Its holder knows it by the old id, and every other worktree would offer it under the new.
        if let Some(error) = plan.refusal(node)
            && !plan.env().claims_on_namesakes.contains(&entity.id)
        {
            return Err(error.with_hint(match plan.claim_state(entity) {
                Some(ClaimState::Held(_)) => "release it first",
                _ => "merge that branch first",
            }));
        }
        let rename = Rename::new(plan, entity, self.new_id(plan, entity)?)?;
        let evidence = (all.len() > 1).then(|| Evidence::gather(plan, &all));
        let mut output = RenumberOutput {
            old: self.old.clone(),
            new: rename.new.clone(),
            old_path: entity.path().to_owned(),
            path: rename.new_path.clone(),
            changed: Vec::new(),
            kept: Vec::new(),
            undecided: Vec::new(),
            mentions: Vec::new(),
            warnings: plan.env().warnings.clone(),
            dry_run: self.dry_run,
            unreadable: plan.unreadable_files(),
        };
        let mut changes = Vec::new();
        for document in plan.documents().filter(|document| rename.concerns(plan, document)) {
            // Another source may have an entity of its own with the old id.
            let means_it = plan.id_meant_at(document.path(), &self.old) == entity.id;
            let referrers = document.entities().iter().filter(|_| means_it);
            let verdicts = referrers.flat_map(|referrer| match &evidence {
                Some(evidence) => evidence.verdicts(referrer, node),
                None => {
                    meant::references(referrer, &self.old).map(|r| (r, Verdict::This)).collect()
                }
            });
            let after = rename.apply(plan.config(), document, verdicts.collect(), &mut output)?;
            changes.extend(Change::replacing(document, &after));
        }
        check_new_names(plan, &changes)?;
        Ok(Edited::new(output, changes))
    }
}

impl Workspace {
    /// Changes an id, its file's name and every reference. Look at `undecided` in the output.
    pub fn renumber(&mut self, input: &RenumberInput) -> Result<Edited<RenumberOutput>> {
        self.run_edit(input)
    }
}

impl Place {
    /// The lines of `source`, by their number.
    fn finder(source: &Source) -> impl Fn(usize) -> Self {
        let all: Vec<_> = lines::spans(&source.text, 0..source.text.len()).collect();
        move |line| {
            let text = all.get(line - 1).map_or("", |span| source.text[span.clone()].trim());
            let text = text[..text.floor_char_boundary(QUOTE_BYTES)].to_owned();
            Self { path: source.path.clone(), line, text }
        }
    }
}
