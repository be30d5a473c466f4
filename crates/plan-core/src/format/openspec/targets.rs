//! Holds the deltas of a change against today's specs, as archiving it would.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use super::change::{Change, delta_in};
use super::checks::{Faults, Kind};
use super::delta::{Delta, Named};
use super::layout::Requirement;
use super::spec::{Stated, requirement_id};
use crate::format::Document;
use crate::model::{Entity, FormatData, Reference};
use crate::schema::Relation;
use crate::text::words::{count, excerpt};
use crate::text::{Source, Span, lines};

/// How many dropped scenarios a message names.
const NAMED_SCENARIOS: usize = 3;

/// All that a delta can refer to.
pub(super) struct Specs<'a> {
    /// The id and the file of each spec.
    specs: Vec<(String, &'a Document)>,
    by_capability: HashMap<String, usize>,
    changes: &'a [Change<'a>],
    /// For `capability#name`, the first open change that would bring that requirement.
    promised: HashMap<String, usize>,
}

/// One delta beside the spec that it is about.
struct Merge<'a> {
    specs: &'a Specs<'a>,
    capability: &'a str,
    /// The id of the spec, which need not exist.
    spec: &'a str,
    spec_text: &'a str,
    stated: &'a Stated,
    source: &'a Arc<Source>,
    change: &'a mut Entity,
    faults: &'a mut Faults,
}

impl<'a> Specs<'a> {
    pub(super) fn new(changes: &'a [Change<'a>]) -> Self {
        let mut promised = HashMap::new();
        for (index, change) in changes.iter().enumerate() {
            for (capability, document) in change.delta_files() {
                let Some(delta) = delta_in(document) else { continue };
                let added = delta.added.iter().map(|requirement| &requirement.name);
                for name in added.chain(delta.renamed.iter().map(|(_, to)| &to.name)) {
                    promised.entry(requirement_id(capability, name)).or_insert(index);
                }
            }
        }
        Self { specs: Vec::new(), by_capability: HashMap::new(), changes, promised }
    }

    pub(super) fn add(&mut self, capability: &str, id: String, document: &'a Document) {
        self.by_capability.insert(capability.to_owned(), self.specs.len());
        self.specs.push((id, document));
    }

    /// Gives a change its references. Those of an archived one lead only to the specs that are still there.
    pub(super) fn follow_deltas(&self, change: &Change, entity: &mut Entity, faults: &mut Faults) {
        let no_spec = Stated::default();
        for (capability, document) in change.delta_files() {
            let source = &document.source;
            let mut merge = Merge {
                specs: self,
                capability,
                spec: capability,
                spec_text: "",
                stated: &no_spec,
                source,
                change: entity,
                faults,
            };
            if let Some(&index) = self.by_capability.get(capability) {
                let (id, spec) = &self.specs[index];
                // A spec that cannot be read is reported once, and not again for each of its requirements.
                let Some(stated) = spec.parsed.format_data.as_ref().and_then(FormatData::get)
                else {
                    continue;
                };
                merge = Merge { spec: id, spec_text: spec.text(), stated, ..merge };
                merge.refer(Relation::Source, id, &(0..0));
            }
            if let Some(delta) = delta_in(document) {
                merge.run(delta);
            }
        }
    }
}

impl<'a> Merge<'a> {
    /// Takes the operations in the order in which OpenSpec applies them.
    fn run(&mut self, delta: &Delta) {
        // For each new name, which of the renames gave it.
        let mut new_names: HashMap<String, usize> = HashMap::new();
        // For each rename, the requirement of the spec that it is about.
        let mut originals: Vec<Option<&Requirement>> = Vec::new();
        let mut gone = HashSet::new();
        let stated = self.stated;
        for (from, to) in &delta.renamed {
            let original = match new_names.get(&from.name) {
                Some(&earlier) => originals[earlier],
                None => self.rename(from, to, &gone),
            };
            gone.insert(from.name.clone());
            new_names.insert(to.name.clone(), originals.len());
            originals.push(original);
        }
        for removed in &delta.removed {
            if !new_names.contains_key(&removed.name) {
                self.remove(removed);
            }
            gone.insert(removed.name.clone());
        }
        for modified in &delta.modified {
            let current = match new_names.get(&modified.name) {
                Some(&rename) => originals[rename],
                None => {
                    self.need(&modified.name, &modified.heading);
                    stated.get(&modified.name)
                }
            };
            // A name that is in two operations has been reported as that.
            if let Some(current) = current.filter(|_| gone.insert(modified.name.clone())) {
                self.check_scenarios(current, modified);
            }
        }
        for added in delta.added.iter().filter(|added| gone.insert(added.name.clone())) {
            self.add(added);
        }
    }

    fn refer(&mut self, relation: Relation, target: &str, span: &Span) {
        self.change.references.push(Reference::new(relation, target, self.source, span.clone()));
    }

    fn report(&mut self, kind: Kind, span: &Span, says: &str, hint: &str) {
        self.faults.add(kind, self.source, span, says, hint);
    }

    /// The open change that would bring a requirement which the spec lacks.
    fn bringer_of(&self, name: &str) -> Option<&'a str> {
        let index = self.specs.promised.get(&requirement_id(self.capability, name))?;
        Some(self.specs.changes[*index].folder.id()).filter(|_| self.stated.get(name).is_none())
    }

    /// Refers to a requirement that must be there by the time that the change is archived.
    fn need(&mut self, name: &str, span: &Span) {
        match self.bringer_of(name) {
            None => self.refer(Relation::Covers, &requirement_id(self.spec, name), span),
            // The delta both adds and changes it, which has been reported as that.
            Some(other) if other == self.change.id => {}
            Some(other) => {
                self.refer(Relation::Related, other, span);
                let says = format!("changes \"{}\", which only {other} brings", excerpt(name));
                self.report(Kind::ArchiveOrder, span, &says, &format!("archive {other} first"));
            }
        }
    }

    /// Gives the requirement that is renamed. One that has its new name already passes.
    fn rename(
        &mut self,
        from: &Named,
        to: &Named,
        gone: &HashSet<String>,
    ) -> Option<&'a Requirement> {
        let old = self.stated.get(&from.name);
        let new = self.stated.get(&to.name).filter(|_| !gone.contains(&to.name));
        if old.is_none() && new.is_some() {
            self.need(&to.name, &to.span);
            return new;
        }
        self.need(&from.name, &from.span);
        if new.is_some() {
            let says =
                format!("renames a requirement to \"{}\", which is taken", excerpt(&to.name));
            self.report(Kind::Conflict, &to.span, &says, "choose another name");
        }
        old
    }

    /// OpenSpec takes a missing requirement for one that was removed already, unless only its case differs.
    fn remove(&mut self, removed: &Named) {
        let Named { name, span } = removed;
        if self.stated.get_loosely(name).is_some() || self.bringer_of(name).is_some() {
            return self.need(name, span);
        }
        let says =
            format!("removes {}, which does not exist", requirement_id(self.spec, &excerpt(name)));
        let hint = "correct the name, unless the requirement was removed already";
        self.report(Kind::NothingToRemove, span, &says, hint);
    }

    /// A modified requirement replaces the whole of the current one, and so must have all its scenarios.
    fn check_scenarios(&mut self, current: &Requirement, modified: &Requirement) {
        let mut kept: HashMap<String, usize> = HashMap::new();
        for name in &modified.scenarios {
            *kept.entry(name.clone()).or_default() += 1;
        }
        let mut dropped = Vec::new();
        for name in &current.scenarios {
            match kept.get_mut(name) {
                Some(left) if *left > 0 => *left -= 1,
                _ => dropped.push(name),
            }
        }
        if dropped.is_empty() {
            return;
        }
        let named =
            dropped.iter().take(NAMED_SCENARIOS).map(|name| format!("\"{}\"", excerpt(name)));
        let says = format!(
            "drops {} of {}: {}{}",
            count(dropped.len(), "scenario", "scenarios"),
            requirement_id(self.spec, &current.name),
            Vec::from_iter(named).join(", "),
            if dropped.len() > NAMED_SCENARIOS { " and more" } else { "" }
        );
        let hint = "a modified requirement replaces the whole one, so copy in every scenario";
        self.report(Kind::DroppedScenario, &modified.heading, &says, hint);
    }

    /// A requirement that the spec has already passes only if it has the very same text.
    fn add(&mut self, added: &Requirement) {
        let Some(current) = self.stated.get_loosely(&added.name) else { return };
        let id = requirement_id(self.spec, &current.name);
        self.refer(Relation::Covers, &id, &added.heading);
        let ours = lines::split(self.source.text[added.span.clone()].trim());
        if !ours.eq(lines::split(self.spec_text[current.span.clone()].trim())) {
            let says = format!("adds {id}, which exists with another text");
            let hint = "move it under `## MODIFIED Requirements`, or give it another name";
            self.report(Kind::Conflict, &added.heading, &says, hint);
        }
    }
}
