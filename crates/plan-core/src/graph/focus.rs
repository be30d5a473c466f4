//! Narrows the work of the rules to one file, for an editor that asks after each key.
//!
//! A rule need not mind this, since `validate` drops the findings in other files anyway.

use super::{NodeId, Workspace};
use crate::format::Document;
use crate::model::Entity;

#[derive(Debug, Clone)]
pub(crate) struct Focus {
    pub path: String,
    /// The entities that have anything written in the file.
    nodes: Vec<NodeId>,
}

impl Workspace {
    /// The same plan, for a check whose findings are wanted only in the file at `path`.
    pub(crate) fn focused_on(mut self, path: &str) -> Self {
        let written = self.entity_graph().entities().filter(|(_, it)| it.is_written_in(path));
        let nodes = written.map(|(node, _)| node).collect();
        self.focus = Some(Focus { path: path.to_owned(), nodes });
        self
    }

    /// The entities for a rule whose findings stand in the entity that it looks at.
    pub(crate) fn entities_to_check(&self) -> impl Iterator<Item = (NodeId, &Entity)> {
        let graph = self.entity_graph();
        let all = self.focus.is_none().then(|| graph.entities());
        let focused = self.focus.iter().flat_map(|focus| &focus.nodes);
        all.into_iter().flatten().chain(focused.map(|&node| (node, &graph[node])))
    }

    /// The files for a rule whose findings stand in the file that it looks at.
    pub(crate) fn documents_to_check(&self) -> impl Iterator<Item = &Document> {
        let all = self.focus.is_none().then(|| self.documents());
        let focused = self.focus.as_ref().and_then(|focus| self.document(&focus.path));
        all.into_iter().flatten().chain(focused)
    }
}
