//! Joins each research entry of the manifest with its brief, into one entity.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use super::Graph;
use crate::format::research::{self, Entry, cites};
use crate::model::{Attribute, Entity, EntityType, id};
use crate::text::path;
use crate::text::words::squeeze;
use crate::{Document, limits, sort};

/// How many entries may have one brief as their body. More would square the size of an answer.
const COPIES: usize = 20;

impl Graph {
    /// The manifest entry of a research entity, if it has one.
    pub(crate) fn entry(&self, entity: &Entity) -> Option<&Entry> {
        self.entries.get(&entity.id).map(|entry| &**entry)
    }

    /// Adds the research to the entities, which so far are all the others.
    // Out of line, so that a JavaScript engine need not optimise it along with its busy caller.
    #[inline(never)]
    pub(super) fn join_research(&mut self, documents: &[&Document]) {
        if documents.is_empty() {
            return;
        }
        let entries = || documents.iter().flat_map(|document| &document.reading.entries);
        let briefs = || documents.iter().flat_map(|document| document.entities());
        let by_path: HashMap<_, _> = briefs().map(|brief| (brief.path(), brief)).collect();
        let brief_of = |entry: &Entry| entry.paths.iter().find_map(|path| by_path.get(&**path));
        let mut ids = Ids::of(self);

        let (mut joined, mut copies) = (Vec::new(), HashMap::new());
        for entry in entries().filter(|entry| entry.is_research()) {
            let brief = brief_of(entry).map(|brief| &***brief).filter(|brief| {
                *copies.entry(brief.path()).and_modify(|made| *made += 1).or_insert(1) <= COPIES
            });
            let mut entity = join(entry, brief);
            entity.id = ids.unique(&entity.id);
            self.entries.insert(entity.id.clone(), entry.clone());
            joined.push(entity);
        }
        // A file that an entry of another type names is that agent's output, and no research.
        let named: HashSet<_> = entries().filter_map(|e| Some(brief_of(e)?.path())).collect();
        for brief in briefs().filter(|brief| !named.contains(brief.path())) {
            joined.push(Entity { id: ids.unique(&brief.id), ..(**brief).clone() });
        }
        for mut entity in joined {
            entity.references.retain(|r| r.target != entity.id && ids.is_ours(&r.target));
            self.entities.push(Arc::new(entity));
        }
        sort::by(&mut self.entities, |a, b| a.path().cmp(b.path()));
    }

    /// Whether `id` has a prefix that this project's entities have. Others are another tracker's.
    pub(crate) fn has_prefix_of(&self, id: &str) -> bool {
        let wanted = prefix(id);
        wanted.is_some() && self.entities().any(|(_, entity)| numbered(entity) == wanted)
    }
}

fn prefix(id: &str) -> Option<&str> {
    id::split(id).map(|(prefix, _)| prefix)
}

fn numbered(entity: &Entity) -> Option<&str> {
    entity.kind.prefix().and_then(|_| prefix(&entity.id))
}

/// Where the two disagree, the entry wins. Without a brief, its line is all the prose there is.
fn join(entry: &Entry, brief: Option<&Entity>) -> Entity {
    let mut entity = brief.cloned().unwrap_or_else(|| {
        let id = entry.text("file").map(|file| path::stem(file).to_owned());
        let id = id.unwrap_or_else(|| format!("line-{}", entry.line()));
        research::entity(&entry.source, id, entry.span.clone(), entry.span.clone())
    });
    entity.id = bounded(entry.text("id").unwrap_or(&entity.id), limits::NAME_BYTES);
    entity.title =
        entry.text("title").map(|title| bounded(title, limits::TITLE_BYTES)).or(entity.title);
    let topics = entry.list("topics").collect::<Vec<_>>().join(", ");
    let tags = Some(topics.as_str()).filter(|tags| !tags.is_empty());
    for (name, value) in
        [("status", entry.text("status")), ("date", entry.text("date")), ("tags", tags)]
    {
        let Some(value) = value else { continue };
        let value =
            bounded(EntityType::Research.choice(name, value).unwrap_or(value), limits::NAME_BYTES);
        let (span, value_span) = (entity.head.clone(), entity.head.clone());
        entity.attributes.retain(|attribute| attribute.name != name);
        entity.attributes.push(Attribute { name: name.to_owned(), value, span, value_span });
    }
    let task = entity.attribute("task").map(|task| task.value_span.clone());
    entity.references.retain(|reference| Some(&reference.span) != task.as_ref());
    // These are written in the manifest, so they have no span of their own in the entity's file.
    let nowhere = entity.head.start..entity.head.start;
    entity.references.splice(0..0, entry.list("linked_tasks").map(|task| cites(task, &nowhere)));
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
    prefixes: HashSet<String>,
}

impl Ids {
    fn of(graph: &Graph) -> Self {
        let ids = graph.entities.iter().map(|entity| &entity.id).chain(graph.unread.keys());
        let prefixes = graph.entities.iter().filter_map(|entity| numbered(entity));
        Self {
            taken: ids.map(|id| (id.clone(), 1)).collect(),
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
        self.taken.contains_key(id) || prefix(id).is_some_and(|p| self.prefixes.contains(p))
    }
}
