//! What an item lacks to be called finished. Edits and `validate` both ask here.

use super::{BlockerState, NodeId, Workspace};
use crate::schema::{Condition, EntityType, SectionRole};
use crate::text::words::several;

impl Workspace {
    /// How an item or a plan falls short of `condition`, in words that follow "WORK-001 is done".
    pub(crate) fn shortfalls(&self, node: NodeId, condition: Condition) -> Vec<String> {
        let entity = &self.entity_graph()[node];
        if !entity.kind.is_task() && entity.kind != EntityType::Plan {
            return Vec::new();
        }
        match condition {
            Condition::Criteria => {
                Vec::from_iter(entity.still_open().map(|open| format!(" with {open}")))
            }
            Condition::Blockers => {
                self.open_blockers(node).into_iter().chain(self.open_children(node)).collect()
            }
            Condition::Resolution => {
                let can_have_one = entity.schema.sections.contains(&SectionRole::Resolution)
                    && !entity.schema.has_only_marks;
                let mut resolutions = entity.sections_of(SectionRole::Resolution);
                let has_one = resolutions.any(|section| !entity.section_text(section).is_empty());
                Vec::from_iter((can_have_one && !has_one).then(|| " with no resolution".to_owned()))
            }
            Condition::Evidence => Vec::from_iter(self.lack_of_evidence(node)),
        }
    }

    /// Evidence that could not be seen does not count, and the words then say what was not searched.
    fn lack_of_evidence(&self, node: NodeId) -> Option<String> {
        if self.has_evidence(node) == Some(true) {
            return None;
        }
        let unseen = self.evidence_not_checked().join("; ");
        let caveat = if unseen.is_empty() { unseen } else { format!(" ({unseen})") };
        Some(format!(" with no evidence{caveat}"))
    }

    pub(crate) fn open_blockers(&self, node: NodeId) -> Option<String> {
        let blockers = self.entity_graph().blockers(node);
        let open = blockers.iter().filter(|blocker| blocker.state == BlockerState::Open);
        still_open("blocker", open.map(|blocker| blocker.id.as_str()).collect())
    }

    pub(crate) fn open_children(&self, node: NodeId) -> Option<String> {
        let open = self.entity_graph().open_children(node);
        still_open("subtask", open.map(|child| child.id.as_str()).collect())
    }
}

fn still_open(noun: &str, ids: Vec<&str>) -> Option<String> {
    match ids[..] {
        [] => None,
        [id] => Some(format!(", but its {noun} {id} is open")),
        _ => Some(format!(", but its {noun}s {} are open", several(&ids))),
    }
}
