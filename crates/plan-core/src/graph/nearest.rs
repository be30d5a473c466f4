//! The ids that a mistyped one was probably meant to be.

use super::{EdgeKind, Graph, Target};
use crate::model::{Entity, Reference};
use crate::schema::{EntityType, Relation, Schema, id};
use crate::text::words;

const SHOWN: usize = 3;
const MAX_NAMES: usize = 500;

impl Graph {
    /// The hint for a missing id that no other is near.
    pub(crate) const PLAIN_HINT: &str = "correct the id, or create it first";

    /// Existing ids near `typed`, likeliest first.
    ///
    /// It tries the slips that people make, and so costs the same however many ids there are.
    pub(crate) fn nearest(&self, typed: &str) -> Vec<&str> {
        let slips = slips(&typed.trim().to_uppercase(), &self.schema);
        let mut near: Vec<&str> = Vec::new();
        for (known, _) in slips.iter().filter_map(|slip| self.ids.by_id.get_key_value(slip)) {
            if !near.contains(&known.as_str()) {
                near.push(known);
            }
        }
        for nodes in slips.iter().filter_map(|slip| self.ids.by_alias.get(&id::loosely(slip))) {
            let known = self[nodes[0]].id.as_str();
            if !near.contains(&known) {
                near.push(known);
            }
        }
        if near.is_empty() {
            near = self.nearest_requirements(typed);
        }
        if near.is_empty() {
            let names = self.ids.named.iter().take(MAX_NAMES).map(|&node| self[node].id.as_str());
            near = words::similar(typed, names);
        }
        near.truncate(SHOWN);
        near
    }

    /// The requirements whose names are near that of `typed`, in the spec that it names.
    fn nearest_requirements(&self, typed: &str) -> Vec<&str> {
        let Some(at) = typed.find('#').or_else(|| typed.rfind('/')) else { return Vec::new() };
        // Several sources may have a spec of that name.
        let named = self.with_id(self.full_id(&typed[..at], None));
        let specs = named.iter().chain(self.with_alias(&typed[..at]));
        let mut stories = Vec::new();
        for &spec in specs {
            if stories.is_empty() {
                stories.extend(self.targets(spec, EdgeKind::Requirement));
            }
        }
        let within = stories.iter().flat_map(|&story| self.targets(story, EdgeKind::Requirement));
        let mut by_name = Vec::new();
        for node in stories.iter().copied().chain(within).take(MAX_NAMES) {
            let id = self[node].id.as_str();
            let start = id.find('#').or_else(|| id.rfind('/')).map_or(0, |at| at + 1);
            by_name.push((&id[start..], id));
        }
        let near = words::similar(&typed[at + 1..], by_name.iter().map(|(name, _)| *name));
        let id_of = |near| by_name.iter().find(|(name, _)| *name == near).map(|(_, id)| *id);
        near.into_iter().filter_map(id_of).take(SHOWN).collect()
    }

    /// What `entity` should do about one of its references, which leads nowhere.
    pub(crate) fn broken_hint(&self, entity: &Entity, reference: &Reference) -> String {
        let hint = self.missing_hint(reference.relation, &reference.target);
        let is_plain = hint == Self::PLAIN_HINT && reference.relation == Relation::Covers;
        let own_hint = entity.schema.missing_requirement_hint.filter(|_| is_plain);
        own_hint.map_or(hint, str::to_owned)
    }

    /// What to do about a reference to `target`, which is missing.
    pub(crate) fn missing_hint(&self, relation: Relation, target: &str) -> String {
        if let Some(document) = self.unread(target) {
            return format!(
                "{} seems to hold it, but cannot be read; mend that file",
                document.path()
            );
        }
        if let Some(ids) = self.rival_ids(target) {
            return format!(
                "it fits several; write {}",
                words::either(&ids[..ids.len().min(SHOWN)])
            );
        }
        match self.nearest_target(relation, target).as_slice() {
            [] => Self::PLAIN_HINT.to_owned(),
            near => format!("did you mean {}?", words::either(near)),
        }
    }

    /// Existing ids near the target of a reference. Only a milestone will do for a milestone.
    pub(crate) fn nearest_target(&self, relation: Relation, typed: &str) -> Vec<&str> {
        if relation == Relation::Covers {
            let mut near = self.nearest_requirements(typed);
            // The slip may be in the id of the spec.
            if let Some((spec, label)) = typed.split_once('#')
                && self.lookup(self.full_id(spec, None)) == Target::Missing
            {
                let parts = self.nearest(spec).into_iter().filter_map(|s| self.part_of(s, label));
                near.extend(parts.map(|part| self[part].id.as_str()));
                near.truncate(SHOWN);
            }
            return near;
        }
        if relation != Relation::Milestone {
            return self.nearest(typed);
        }
        let named = self.ids.named.iter().map(|&node| &self[node]);
        let milestones = named.filter(|entity| entity.kind == EntityType::Milestone);
        let mut near = words::similar(typed, milestones.take(MAX_NAMES).map(|m| m.id.as_str()));
        near.truncate(SHOWN);
        near
    }
}

fn slips(typed: &str, schema: &Schema) -> Vec<String> {
    const MAX_BYTES: usize = 40;
    let prefix = typed.trim_end_matches(|c: char| c.is_ascii_digit());
    let digits = &typed[prefix.len()..];
    if digits.is_empty() || typed.len() > MAX_BYTES {
        return Vec::new();
    }
    let prefix = prefix.trim_end_matches(['-', '_', ' ']);
    let ours: Vec<_> = schema.prefixes().collect();
    let prefix = words::similar(prefix, ours.iter().copied()).first().copied().unwrap_or(prefix);
    let edit = |at: usize, removed: usize, new: &str| {
        format!("{prefix}-{}{new}{}", &digits[..at], &digits[at + removed..])
    };
    let padded =
        |prefix: &str| digits.parse::<u64>().ok().map(|number| format!("{prefix}-{number:03}"));
    let places = || (0..digits.len()).rev();
    let numerals = || (0..10).map(|numeral| numeral.to_string());

    let mut slips = vec![edit(0, 0, "")];
    let swapped = |at: usize| [&digits[at..=at], &digits[at - 1..at]].concat();
    slips.extend(places().filter(|&at| at > 0).map(|at| edit(at - 1, 2, &swapped(at))));
    slips.extend(padded(prefix));
    slips.extend(numerals().map(|numeral| edit(digits.len(), 0, &numeral)));
    slips.extend(places().map(|at| edit(at, 1, "")));
    for removed in [1, 0] {
        for at in places() {
            slips.extend(numerals().map(|numeral| edit(at, removed, &numeral)));
        }
    }
    slips.extend(ours.into_iter().filter_map(padded));
    slips
}

#[cfg(test)]
mod tests {
    use crate::testing::*;

    #[test]
    fn swapped_digits_come_first() {
        let ids = ["SPEC-030", "SPEC-013", "SPEC-310"];
        let mut files: Vec<_> = ids.iter().map(|id| item(id, "", "")).collect();
        files.push(item("v1.0", "", ""));
        let plan = workspace(&files);
        assert_eq!(plan.entity_graph().nearest("SPEC-031"), ["SPEC-013", "SPEC-030"]);
        for typed in ["spec-013", "SPEC-13", "SEPC-013", "spec13", "WORK-013", "13"] {
            assert_eq!(plan.entity_graph().nearest(typed)[0], "SPEC-013", "{typed}");
        }
        assert_eq!(plan.entity_graph().nearest("v1.1"), ["v1.0"]);
        assert!(plan.entity_graph().nearest("nothing like it").is_empty());
    }
}
