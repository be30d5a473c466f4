//! Whether the code has gone on without a plan or a brief. Most are acted on and never touched again,
//! whatever their status and their boxes say.

use std::collections::HashSet;
use std::sync::Arc;

use super::departed::{is_live, meant};
use super::facts::Content;
use super::history::Version;
use super::inquiry::Inquiry;
use super::named_files::named_files;
use crate::model::{Badge, Entity};
use crate::schema::EntityType;
use crate::text::{Source, Span, lines};

/// A plan is overtaken by this many changes to the files that it names. Each file in a commit is one.
const CHANGES: usize = 3;

/// A text that has not been edited for this many commits or merges is forgotten.
const LANDINGS: usize = 50;

/// Whether the text says how to build something. The further files of a spec do, as a design does.
pub(super) fn is_plan(entity: &Entity, source: &Arc<Source>) -> bool {
    entity.kind == EntityType::Plan
        || entity.kind == EntityType::Spec && !Arc::ptr_eq(source, &entity.source)
}

/// What has been done to the files that a plan names, and that the plan does not tell of.
#[derive(Default)]
pub(super) struct Work {
    /// Whether nothing is ticked, although a file that it was to make is there.
    is_unrecorded: bool,
    is_forgotten: bool,
    /// The time of each change since the plan was last edited.
    changes: Vec<usize>,
}

impl Work {
    pub(super) fn on(inquiry: &Inquiry, entity: &Entity, source: &Source, span: Span) -> Self {
        let history = &inquiry.history;
        let versions = edits(inquiry, source);
        let (Some(first), Some(last)) = (versions.first(), versions.last()) else {
            return Self::default();
        };
        let named = named_files(source, span);
        let paths: HashSet<_> =
            named.iter().filter_map(|named| meant(history, &source.path, named)).collect();

        let has_ticks = entity.steps.iter().any(|step| step.done);
        let mut new = entity.files.iter().filter(|file| file.badge == Some(Badge::New));
        let is_made = new.any(|file| history.ever_had(&file.path))
            || paths.iter().any(|path| history.made_at(path).is_some_and(|at| at > first.time));
        // A tick accounts for the changes that came with it.
        let since = last.time + usize::from(has_ticks);
        let changes = paths.iter().flat_map(|path| history.changes_of(path));
        Self {
            is_unrecorded: is_made && !has_ticks,
            is_forgotten: is_forgotten(inquiry, source),
            changes: changes.filter(|time| *time >= since).collect(),
        }
    }

    /// Whether the plan is history, apart from what was done at `time`. A commit that moves one of
    /// its files is likely to change the others too.
    pub(super) fn has_overtaken(&self, time: usize) -> bool {
        let others = self.changes.iter().filter(|at| **at != time);
        self.is_unrecorded || self.is_forgotten || others.take(CHANGES).count() == CHANGES
    }
}

/// Whether nobody has edited the file for a long time.
pub(super) fn is_forgotten(inquiry: &Inquiry, source: &Source) -> bool {
    let now = inquiry.history.facts.landings.len();
    edits(inquiry, source).last().is_some_and(|last| last.time + LANDINGS < now)
}

/// Whether what a brief has said since `time` is only a record of its day. A later edit, such as a
/// renaming throughout the project, does not renew it.
pub(super) fn is_dated(inquiry: &Inquiry, brief: &Entity, time: usize) -> bool {
    time + LANDINGS < inquiry.history.facts.landings.len() && !serves_open_work(inquiry, brief)
}

/// Whether a brief names an open item, or one names the brief.
pub(super) fn serves_open_work(inquiry: &Inquiry, brief: &Entity) -> bool {
    let graph = inquiry.plan.entity_graph();
    let Some(node) = graph.node_in(brief.path()) else { return false };
    let neighbours = graph.incoming(node).into_iter().chain(graph.outgoing(node));
    neighbours.map(|other| &graph[other.node]).any(|item| item.kind.is_task() && is_live(item))
}

/// The versions of a file. Git lists one that was only touched or copied as changed.
fn edits<'a>(inquiry: &Inquiry<'a>, source: &Source) -> Vec<Version<'a>> {
    let mut versions = inquiry.history.versions(&source.path);
    if let [.., committed, last] = &versions[..]
        && *last.content == Content::OnDisk
        && let Some(old) = inquiry.text(committed)
        && lines::split(&old.text).eq(lines::split(&source.text))
    {
        versions.pop();
    }
    versions
}
