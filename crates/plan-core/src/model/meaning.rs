//! What an entity says, without its prose and its places.
//!
//! An edit must change this by just what it intends, and a history compares two versions of it.

use std::collections::{BTreeMap, HashSet};

use super::{Entity, Step};
use crate::schema::Relation;

#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Meaning {
    pub id: String,
    pub title: Option<String>,
    pub attributes: BTreeMap<String, String>,
    pub sections: Vec<String>,
    pub criteria: Vec<(String, bool)>,
    pub steps: Vec<(String, bool)>,
    /// The dependencies that its prose declares. Any others are among the attributes.
    pub dependencies: HashSet<(Relation, String)>,
}

impl Meaning {
    pub(crate) fn of(entity: &Entity) -> Self {
        let dependencies = entity.prose_references().filter(|r| r.relation.is_dependency());
        Self {
            id: entity.id.clone(),
            title: entity.title.clone(),
            attributes: entity.attribute_map(),
            sections: entity.sections.iter().map(|section| section.title.clone()).collect(),
            criteria: entity.criteria.iter().map(|c| (c.text.clone(), c.checked)).collect(),
            steps: entity.steps.iter().map(|s| (step_text(entity, s), s.done)).collect(),
            dependencies: dependencies.map(|r| (r.relation, r.target.clone())).collect(),
        }
    }
}

/// What a step says, without the marks of the boxes nested in it. Those are criteria, with a state
/// of their own.
fn step_text(entity: &Entity, step: &Step) -> String {
    if let Some(text) = &step.text {
        return text.clone();
    }
    let first = entity.criteria.partition_point(|c| c.mark.start < step.action.start);
    let nested = entity.criteria[first..].iter().take_while(|c| c.mark.end <= step.action.end);
    let mut text = String::new();
    let mut start = step.action.start;
    for criterion in nested {
        text += &entity.item_part(start..criterion.mark.start);
        start = criterion.mark.end;
    }
    text + &entity.item_part(start..step.action.end)
}
