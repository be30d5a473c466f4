//! Tells apart the entities of different sources that have one id.
//!
//! Such an id gains the name of its format, as in `kiro:login`. The plain id becomes an alias, by which
//! the references within each source still find their own entity.

use std::collections::HashMap;
use std::sync::Arc;

use super::{Config, Linked};
use crate::model::Entity;

/// Stands for the source of an id that several sources have.
const SEVERAL: usize = usize::MAX;

pub(super) fn colliding_ids(config: &Config, linked: &mut Linked) {
    let all = || linked.entities.iter().chain(&linked.requirements);
    let sources: Vec<_> =
        all().map(|entity| config.source_index(entity.path()).unwrap_or_default()).collect();
    let qualifiers: Vec<_> = (0..config.sources().len()).map(|at| config.qualifier(at)).collect();
    let is_mixed = sources.iter().any(|&source| source != sources[0]);
    if !is_mixed || sources.iter().all(|&source| qualifiers[source].is_none()) {
        return;
    }

    let mut holders: HashMap<String, usize> = HashMap::new();
    for (entity, &source) in all().zip(&sources) {
        let holder = holders.entry(entity.id.clone()).or_insert(source);
        if *holder != source {
            *holder = SEVERAL;
        }
    }
    let collides = |id: &String| holders.get(id) == Some(&SEVERAL);
    for (entity, source) in linked.entities.iter_mut().chain(&mut linked.requirements).zip(sources)
    {
        let Some(qualifier) = qualifiers[source] else { continue };
        if collides(&entity.id) {
            qualify(Arc::make_mut(entity), qualifier);
        }
        if let Some(earlier) = entity.comes_after.as_ref().filter(|id| collides(id)) {
            let earlier = format!("{qualifier}:{earlier}");
            Arc::make_mut(entity).comes_after = Some(earlier);
        }
    }
}

fn qualify(entity: &mut Entity, qualifier: &str) {
    let qualified = format!("{qualifier}:{}", entity.id);
    entity.aliases.push(std::mem::replace(&mut entity.id, qualified));
    entity.qualifier_bytes = qualifier.len() + 1;
}
