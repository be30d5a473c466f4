//! What happened to entities between two versions of their files.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use std::sync::Arc;

use schemars::JsonSchema;
use serde::Serialize;

use crate::format::{Config, Document};
use crate::model::{Entity, Meaning};
use crate::schema::{Conventions, EntityType, SectionRole, Stage, TypeSchema};
use crate::text::revision;

/// What one version of a file says, without its prose: small enough to keep for a whole history.
#[derive(Debug, Clone)]
pub struct FileSummary {
    path: String,
    revision: String,
    /// It may well hold an entity, but that could not be read.
    in_doubt: bool,
    entities: Vec<State>,
}

/// One version of an entity.
#[derive(Debug, Clone)]
struct State {
    meaning: Meaning,
    schema: Arc<TypeSchema>,
    status: String,
    stage: Stage,
    /// A hash of its Resolution.
    resolution: String,
    /// A hash of its text, if it is only a part of its file.
    part: Option<String>,
}

/// What one commit did to one entity.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct EntityChange {
    /// The first of the kinds that applies.
    pub kind: ChangeKind,
    /// The entity's id. In a history it is the latest one.
    pub id: String,
    /// What the entity is.
    #[serde(rename = "type")]
    pub entity_type: EntityType,
    /// The name of its own type.
    pub type_name: String,
    /// Its title then, or else its id.
    pub title: String,
    /// Its status then.
    pub status: String,
    /// What that status means.
    pub stage: Stage,
    /// Its file then, from the folder that it was found in.
    pub file: String,
    /// Its file then, from the project root.
    pub path: String,
    /// The id that it had before, if that changed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub previous_id: Option<String>,
    /// The path that it had before, if that changed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub previous_path: Option<String>,
    /// The title that it had before, or else its id, if its title changed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub previous_title: Option<String>,
    /// The attributes that it was created with.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub initial_attributes: Option<BTreeMap<String, String>>,
    /// The attributes that changed.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub attribute_changes: Vec<AttributeChange>,
    /// The criteria that changed.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub criteria_changes: Vec<ItemChange>,
    /// The steps of a plan that changed.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub step_changes: Vec<ItemChange>,
}

/// The kind of an [`EntityChange`].
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum ChangeKind {
    /// It is new.
    Created,
    /// It is gone.
    Deleted,
    /// An attribute changed.
    Attributes,
    /// A criterion or a step changed.
    Criteria,
    /// Its Resolution changed.
    Resolution,
    /// Its file moved.
    Renamed,
    /// Only prose changed, or the title.
    Content,
}

/// An attribute before and after.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct AttributeChange {
    /// Its name.
    pub field: String,
    /// Its old value, if it had one.
    pub from: Option<String>,
    /// Its new value, if it has one.
    pub to: Option<String>,
}

/// A criterion or a step that changed.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct ItemChange {
    /// Its text.
    pub text: String,
    /// What happened to it.
    pub action: ItemAction,
}

/// What happened to a criterion or a step.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum ItemAction {
    /// It was ticked.
    Checked,
    /// Its tick was cleared.
    Unchecked,
    /// It is new, or reworded.
    Added,
    /// It is gone, or reworded.
    Removed,
}

impl FileSummary {
    /// Sums a file up.
    pub fn of(document: &Document) -> Self {
        Self {
            path: document.path().to_owned(),
            revision: document.revision().to_owned(),
            in_doubt: document.doubt().is_some(),
            entities: document.entities().iter().map(|entity| State::of(entity)).collect(),
        }
    }

    /// What a commit did, given the files that it changed as they were `before` and `after`.
    ///
    /// An entity is known again by its id, or else by its path, or else by its title. So it is followed
    /// through a move, however much else changed, and through a change of its id.
    pub fn compare(config: &Config, before: &[&Self], after: &[&Self]) -> Vec<EntityChange> {
        let [mut old, mut new] = [before, after].map(|files| {
            files
                .iter()
                .flat_map(|&file| file.entities.iter().map(move |state| (file, state)))
                .collect::<Vec<_>>()
        });
        let likenesses: [Likeness; 4] = [
            |(file, state)| Some([&state.meaning.id, &file.path]),
            |(_, state)| Some([&state.meaning.id, ""]),
            |(file, state)| {
                (file.entities.len() == 1 && state.part.is_none()).then_some([&file.path, ""])
            },
            |(file, state)| {
                // Tasks of different lists often have the same words.
                let scope = if state.part.is_some() { &file.path } else { &state.schema.name };
                Some([state.meaning.title.as_deref()?, scope])
            },
        ];
        let mut changes = Vec::new();
        for likeness in likenesses {
            let mut unpaired: HashMap<_, Vec<_>> = HashMap::new();
            old.into_iter()
                .rev()
                .for_each(|was| unpaired.entry(likeness(was)).or_default().push(was));
            new.retain(|&is| {
                let was = likeness(is).and_then(|key| unpaired.get_mut(&Some(key))?.pop());
                changes.extend(was.and_then(|was| changed(config, was, is)));
                was.is_none()
            });
            old = unpaired.into_values().flatten().collect();
            old.sort_by(|a, b| a.0.path.cmp(&b.0.path));
        }
        // A file that was broken, or has been mended, neither lost nor gained its entity.
        for (versions, others, kind) in
            [(new, before, ChangeKind::Created), (old, after, ChangeKind::Deleted)]
        {
            let broken: BTreeSet<_> =
                others.iter().filter(|file| file.in_doubt).map(|file| &file.path).collect();
            changes.extend(versions.into_iter().map(|version| {
                let kind =
                    if broken.contains(&version.0.path) { ChangeKind::Content } else { kind };
                let initial_attributes =
                    (kind == ChangeKind::Created).then(|| version.1.meaning.attributes.clone());
                EntityChange { initial_attributes, ..EntityChange::new(config, kind, version) }
            }));
        }
        changes.sort_by(|a, b| a.path.cmp(&b.path));
        changes
    }
}

type Version<'a> = (&'a FileSummary, &'a State);

/// What two versions of one entity may have in common.
type Likeness = for<'a> fn(Version<'a>) -> Option<[&'a str; 2]>;

impl State {
    fn title(&self) -> &str {
        self.meaning.title.as_ref().unwrap_or(&self.meaning.id)
    }

    fn of(entity: &Entity) -> Self {
        let resolution: String = entity
            .sections_of(SectionRole::Resolution)
            .map(|section| entity.text(section.span.clone()).trim())
            .collect();
        Self {
            meaning: Meaning::of(entity),
            schema: entity.schema.clone(),
            status: entity.status().to_owned(),
            stage: entity.stage(),
            resolution: revision(resolution.as_bytes()),
            part: entity
                .is_part_of_file()
                .then(|| revision([entity.label(), entity.body_text()].concat().as_bytes())),
        }
    }
}

impl EntityChange {
    fn new(config: &Config, kind: ChangeKind, (file, state): Version) -> Self {
        Self {
            kind,
            id: state.meaning.id.clone(),
            entity_type: state.schema.like,
            type_name: state.schema.name.clone(),
            stage: state.stage,
            title: state.title().to_owned(),
            status: state.status.clone(),
            file: config.file(&file.path).to_owned(),
            path: file.path.clone(),
            previous_id: None,
            previous_path: None,
            previous_title: None,
            initial_attributes: None,
            attribute_changes: Vec::new(),
            criteria_changes: Vec::new(),
            step_changes: Vec::new(),
        }
    }
}

fn changed(
    config: &Config,
    (old_file, old): Version,
    (file, new): Version,
) -> Option<EntityChange> {
    let names: BTreeSet<_> =
        old.meaning.attributes.keys().chain(new.meaning.attributes.keys()).collect();
    let attribute = |name: &String| {
        let from = old.meaning.attributes.get(name);
        let to = new.meaning.attributes.get(name);
        (from != to).then(|| AttributeChange {
            field: name.clone(),
            from: from.cloned(),
            to: to.cloned(),
        })
    };
    let mut attribute_changes: Vec<_> = names.into_iter().filter_map(attribute).collect();
    // In another tool's files, the status of a task may follow from boxes and be no attribute.
    let is_foreign_task =
        new.schema.conventions == Conventions::Foreign && new.schema.like.is_task();
    let has_status_field = attribute_changes.iter().any(|change| change.field == "status");
    if is_foreign_task && old.status != new.status && !has_status_field {
        attribute_changes.push(AttributeChange {
            field: "status".to_owned(),
            from: Some(old.status.clone()),
            to: Some(new.status.clone()),
        });
    }
    let is_edited = match new.part {
        Some(_) => old.part != new.part,
        None => old_file.revision != file.revision && file.entities.len() == 1,
    };
    let change = EntityChange {
        previous_id: (old.meaning.id != new.meaning.id).then(|| old.meaning.id.clone()),
        previous_path: (old_file.path != file.path).then(|| old_file.path.clone()),
        previous_title: (old.meaning.title != new.meaning.title).then(|| old.title().to_owned()),
        attribute_changes,
        criteria_changes: items(&old.meaning.criteria, &new.meaning.criteria),
        step_changes: items(&old.meaning.steps, &new.meaning.steps),
        ..EntityChange::new(config, ChangeKind::Content, (file, new))
    };
    let kinds = [
        (ChangeKind::Attributes, !change.attribute_changes.is_empty()),
        (
            ChangeKind::Criteria,
            !change.criteria_changes.is_empty() || !change.step_changes.is_empty(),
        ),
        (ChangeKind::Resolution, old.resolution != new.resolution),
        (ChangeKind::Renamed, change.previous_path.is_some()),
        (ChangeKind::Content, is_edited || change.previous_title.is_some()),
    ];
    kinds.into_iter().find(|(_, applies)| *applies).map(|(kind, _)| EntityChange { kind, ..change })
}

/// Items with the same text are paired in their order.
fn items(old: &[(String, bool)], new: &[(String, bool)]) -> Vec<ItemChange> {
    let mut unpaired: HashMap<&str, Vec<usize>> = HashMap::new();
    for (index, (text, _)) in old.iter().enumerate().rev() {
        unpaired.entry(text).or_default().push(index);
    }
    let mut changes = Vec::new();
    for (text, checked) in new {
        let was = unpaired.get_mut(text.as_str()).and_then(Vec::pop).map(|index| old[index].1);
        let action = match (was, checked) {
            (None, _) => ItemAction::Added,
            (Some(false), true) => ItemAction::Checked,
            (Some(true), false) => ItemAction::Unchecked,
            _ => continue,
        };
        changes.push(ItemChange { text: text.clone(), action });
    }
    let gone: BTreeSet<_> = unpaired.into_values().flatten().collect();
    let removed = gone
        .into_iter()
        .map(|index| ItemChange { text: old[index].0.clone(), action: ItemAction::Removed });
    changes.extend(removed);
    changes
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;
    use crate::testing::{column, item};

    fn compare(before: &[(String, String)], after: &[(String, String)]) -> Value {
        let config = Config::default();
        let read = |(path, text): &(String, String)| {
            FileSummary::of(&Document::parse(path, text.as_str(), &config))
        };
        let [before, after] =
            [before, after].map(|files| files.iter().map(read).collect::<Vec<_>>());
        json!(FileSummary::compare(&config, &Vec::from_iter(&before), &Vec::from_iter(&after)))
    }

    #[test]
    fn criteria_are_paired_by_text() {
        let [old, new] =
            ["- [ ] a\n- [ ] a\n- [x] b\n- [ ] c", "- [ ] b\n- [ ] a\n- [x] a\n- [ ] d"]
                .map(|body| [item("WORK-001", "", body)]);
        let changes = &compare(&old, &new)[0]["criteriaChanges"];
        assert_eq!(
            (column(changes, "text"), column(changes, "action")),
            ("b a d c".into(), "unchecked checked added removed".into())
        );
    }

    #[test]
    fn a_new_title_is_an_event_that_names_the_old_one() {
        let (path, text) = item("WORK-001", "", "");
        let retitled = (path.clone(), text.replace("About WORK-001", "Bell"));
        let change = &compare(&[(path, text)], &[retitled])[0];
        assert_eq!(
            [&change["kind"], &change["previousTitle"], &change["title"]],
            ["content", "About WORK-001", "Bell"]
        );
    }

    #[test]
    fn an_entity_is_known_again_but_a_lookalike_is_not() {
        let kinds = |before, after| column(&compare(&[before], &[after]), "kind");
        let (path, text) = item("WORK-001", "", "");
        let one = || (path.clone(), text.clone());
        assert_eq!(kinds(one(), ("plan/b.md".into(), text.clone())), "renamed");
        assert_eq!(
            kinds(one(), ("plan/b.md".into(), text.replacen("001", "002", 1))),
            "attributes"
        );
        assert_eq!(kinds(one(), item("WORK-002", "", "")), "deleted created");
        assert_eq!(kinds(one(), item("WORK-001", "", "## Resolution\nDone.")), "resolution");
        assert_eq!(kinds(one(), item("WORK-001", "a=“b”", "")), "content");
        assert_eq!(kinds(one(), one()), "");
    }
}
