//! Joins each research entry of the manifest with its brief, into one entity.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use super::{Entry, Evidence, Research, manifest};
use crate::format::{Document, Linked};
use crate::limits;
use crate::model::{Attribute, Entity, FormatData, Reference};
use crate::schema::{Conventions, EntityType, Relation, id};
use crate::text::path;
use crate::text::words::squeeze;

/// How many entries may have one brief as their body. More would square the size of an answer.
const COPIES: usize = 20;

/// What a research entity that has an entry keeps for the checks.
pub(super) struct Recorded {
    pub entry: Arc<Entry>,
    /// The research folder.
    pub folder: String,
    /// The [`Evidence`] of its brief, unless that is missing.
    evidence: Option<FormatData>,
}

impl Recorded {
    pub(super) fn of(entity: &Entity) -> Option<&Self> {
        entity.format_data.as_ref()?.get()
    }

    pub(super) fn evidence(&self) -> Option<&Evidence> {
        self.evidence.as_ref()?.get()
    }
}

/// The manifest entry of a research entity, if it has one.
pub(crate) fn entry_of(entity: &Entity) -> Option<&Entry> {
    Some(&Recorded::of(entity)?.entry)
}

impl Research {
    pub(super) fn join(&self, files: &[&Document], linked: &mut Linked) {
        if files.is_empty() {
            return;
        }
        let entries = || files.iter().flat_map(|file| manifest::entries(file));
        let briefs = || files.iter().flat_map(|file| file.entities());
        let by_path: HashMap<_, _> = briefs().map(|brief| (brief.path(), &**brief)).collect();
        let brief_of =
            |entry: &Entry| entry.paths.iter().find_map(|path| by_path.get(&**path).copied());
        let mut ids = Ids::of(linked);

        let mut joined = Vec::new();
        let mut copies = HashMap::new();
        for entry in entries().filter(|entry| entry.is_research()) {
            let brief = brief_of(entry);
            let evidence = brief.and_then(|brief| brief.format_data.clone());
            let body = brief.filter(|brief| {
                *copies.entry(brief.path()).and_modify(|made| *made += 1).or_insert(1) <= COPIES
            });
            let mut entity =
                with_entry(body.cloned().unwrap_or_else(|| self.without_brief(entry)), entry);
            entity.id = ids.unique(&entity.id);
            let recorded = Recorded { entry: entry.clone(), folder: self.dir.clone(), evidence };
            entity.format_data = Some(FormatData::new(recorded));
            joined.push(entity);
        }
        // A file that an entry of another type names is that agent's output, and no research.
        let named: HashSet<_> = entries().filter_map(|e| Some(brief_of(e)?.path())).collect();
        for brief in briefs().filter(|brief| !named.contains(brief.path())) {
            joined.push(Entity { id: ids.unique(&brief.id), ..(**brief).clone() });
        }
        for mut entity in joined {
            entity.references.retain(|r| r.target != entity.id && ids.is_ours(&r.target));
            linked.entities.push(Arc::new(entity));
        }
    }

    /// Without a brief, the entry's line is all the prose there is.
    fn without_brief(&self, entry: &Entry) -> Entity {
        let id = entry.text("file").map(|file| path::stem(file).to_owned());
        let id = id.unwrap_or_else(|| format!("line-{}", entry.line()));
        self.entity(&entry.source, id, entry.span.clone(), entry.span.clone())
    }
}

/// Where the brief and the entry disagree, the entry wins.
fn with_entry(mut entity: Entity, entry: &Entry) -> Entity {
    entity.id = bounded(entry.text("id").unwrap_or(&entity.id), limits::NAME_BYTES);
    entity.title =
        entry.text("title").map(|title| bounded(title, limits::TITLE_BYTES)).or(entity.title);
    let topics = entry.list("topics").collect::<Vec<_>>().join(", ");
    let tags = Some(topics.as_str()).filter(|tags| !tags.is_empty());
    for (name, value) in
        [("status", entry.text("status")), ("date", entry.text("date")), ("tags", tags)]
    {
        let Some(value) = value else { continue };
        let value = bounded(entity.schema.choice(name, value).unwrap_or(value), limits::NAME_BYTES);
        let span = entity.head.clone();
        let value_span = entity.head.clone();
        entity.attributes.retain(|attribute| attribute.name != name);
        entity.attributes.push(Attribute { name: name.to_owned(), value, span, value_span });
    }
    let task = entity.attribute("task").map(|task| task.value_span.clone());
    entity.references.retain(|reference| Some(&reference.span) != task.as_ref());
    let link =
        |task| Reference::new(Relation::Cites, task, &entry.source, entry.tasks_span.clone());
    let mut references = Vec::new();
    references.extend(entry.list("linked_tasks").map(link));
    references.append(&mut entity.references);
    entity.references = references;
    entity
}

/// Another tool's entry is cut to our limits and not refused. `research_show` still gives all of it.
fn bounded(text: &str, limit: usize) -> String {
    squeeze(&text[..text.floor_char_boundary(limit)])
}

/// The ids in use. Research gives way, so that no manifest can make another id ambiguous.
struct Ids {
    /// With how often each has been asked for.
    taken: HashMap<String, usize>,
    /// The names that other tools' formats have. Those give way instead, and are qualified.
    foreign_names: HashSet<String>,
    prefixes: HashSet<String>,
}

impl Ids {
    fn of(linked: &Linked) -> Self {
        let is_foreign_name = |entity: &&Arc<Entity>| {
            entity.schema.conventions == Conventions::Foreign
                && entity.kind != EntityType::Research
                && entity.id_prefix().is_none()
        };
        let others = linked.entities.iter().filter(|entity| !is_foreign_name(entity));
        let ids = others.map(|entity| &entity.id).chain(linked.unread.keys());
        let foreign = linked.entities.iter().filter(is_foreign_name);
        let prefixes = linked.entities.iter().filter_map(|entity| entity.id_prefix());
        Self {
            taken: ids.map(|id| (id.clone(), 1)).collect(),
            foreign_names: foreign.map(|entity| entity.id.clone()).collect(),
            prefixes: prefixes.map(str::to_owned).collect(),
        }
    }

    /// `wanted`, or else `wanted~2`, `wanted~3` and so on.
    fn unique(&mut self, wanted: &str) -> String {
        let mut id = wanted.to_owned();
        while self.taken.contains_key(&id) {
            let asked = self.taken.entry(wanted.to_owned()).or_default();
            *asked += 1;
            id = format!("{wanted}~{asked}");
        }
        self.taken.insert(id.clone(), 1);
        id
    }

    fn is_ours(&self, id: &str) -> bool {
        self.taken.contains_key(id)
            || self.foreign_names.contains(id)
            || id::split(id).is_some_and(|(p, _)| self.prefixes.contains(p))
    }
}
