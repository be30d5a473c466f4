//! Reads the spec of a capability, which says what is true today.

use std::collections::HashMap;
use std::sync::Arc;

use super::checks::{Faults, Kind, and_more};
use super::layout::{Layout, Requirement, Role};
use super::scan::{self, Lines};
use super::types::Types;
use crate::format::ParsedFile;
use crate::model::{Entity, FormatData};
use crate::text::words::{excerpt, squeeze};
use crate::text::{Source, Span};

/// OpenSpec warns of a Purpose with fewer characters than this.
const SHORTEST_PURPOSE: usize = 50;

/// The requirements of a spec, each name once.
#[derive(Debug, Default)]
pub(super) struct Stated {
    pub requirements: Vec<Requirement>,
    by_name: HashMap<String, usize>,
    by_folded_name: HashMap<String, usize>,
}

impl Stated {
    pub(super) fn get(&self, name: &str) -> Option<&Requirement> {
        Some(&self.requirements[*self.by_name.get(name)?])
    }

    /// The requirement with this name, or else one whose name differs only in case or spacing.
    pub(super) fn get_loosely(&self, name: &str) -> Option<&Requirement> {
        self.get(name)
            .or_else(|| Some(&self.requirements[*self.by_folded_name.get(&folded(name))?]))
    }

    fn push(&mut self, requirement: Requirement) {
        self.by_name.insert(requirement.name.clone(), self.requirements.len());
        self.by_folded_name.insert(folded(&requirement.name), self.requirements.len());
        self.requirements.push(requirement);
    }
}

pub(super) fn read(types: &Types, source: &Arc<Source>, id: &str) -> ParsedFile {
    let mut parsed = scan::checked(source, || read_spec(types, source, id));
    if parsed.entities.is_empty() {
        parsed.unread_ids = vec![id.to_owned()];
    }
    parsed
}

fn read_spec(types: &Types, source: &Arc<Source>, id: &str) -> ParsedFile {
    let mut parsed = ParsedFile::default();
    let layout = Layout::of(&source.text);
    if let Some(problem) = layout.overlong_name() {
        parsed.refuse(problem);
        return parsed;
    }
    let mut spec = Entity::new(source, &types.spec, id.to_owned(), 0..0, 0..source.text.len());
    if let Some((title, span)) = scan::title(&source.text) {
        spec.title = Some(title);
        spec.title_span = span;
    }
    spec.aliases = vec![qualified(id)];
    spec.links = scan::links(source);
    scan::read_sections(&mut spec, &mut parsed.problems);

    let mut faults = Faults::default();
    check_sections(source, &layout, &mut faults);
    layout.check_lookalikes(source, &mut faults);
    // A requirement in the wrong section is read as meant, so that what names it is not broken as well.
    let mut stated = Stated::default();
    for requirement in layout.requirements {
        if stated.get(&requirement.name).is_some() {
            let says = format!("states the requirement \"{}\" twice", excerpt(&requirement.name));
            let hint = "join the two, or rename one";
            faults.add(Kind::Conflict, source, &requirement.heading, &says, hint);
            continue;
        }
        if requirement.under == Role::Requirements {
            requirement.check(source, &mut faults);
        }
        parsed.requirements.push(Arc::new(entity_of(types, source, id, &requirement)));
        stated.push(requirement);
    }
    spec.format_data = Some(FormatData::new(faults));
    parsed.entities.push(Arc::new(spec));
    parsed.format_data = Some(FormatData::new(stated));
    parsed
}

/// The id that a spec goes by while a change has its name.
pub(super) fn qualified(id: &str) -> String {
    format!("spec:{id}")
}

pub(super) fn requirement_id(spec: &str, name: &str) -> String {
    format!("{spec}#{name}")
}

pub(super) fn entity_of(
    types: &Types,
    source: &Arc<Source>,
    spec: &str,
    requirement: &Requirement,
) -> Entity {
    let Requirement { name, heading, span, .. } = requirement;
    let id = requirement_id(spec, name);
    let entity =
        Entity::requirement(source, &types.requirement, id, spec, heading.clone(), span.clone());
    Entity { title: Some(name.clone()), ..entity }
}

/// A spec in quite another shape gets one error, and not one for each of its parts.
fn check_sections(source: &Arc<Source>, layout: &Layout, faults: &mut Faults) {
    let purpose = purpose(&source.text);
    let section = layout.sections.iter().find(|section| section.role == Role::Requirements);
    let operation = layout.sections.iter().find(|section| section.role.is_operation());
    let outside: Vec<_> =
        layout.requirements.iter().filter(|one| one.under != Role::Requirements).collect();
    if let Some(operation) = operation {
        let heading = excerpt(&source.text[operation.heading.clone()]);
        let says = format!("has \"{heading}\", which belongs in the delta of a change");
        let hint = "a spec has `## Purpose`, and all its requirements under `## Requirements`";
        return faults.add(Kind::Misplaced, source, &operation.heading, &says, hint);
    }
    let lacking = match (&purpose, section) {
        (None, None) => Some("`## Purpose` and no `## Requirements`"),
        (None, Some(_)) => Some("`## Purpose` with text under it"),
        (Some(_), None) => Some("`## Requirements`"),
        (Some(_), Some(_)) => None,
    };
    if let Some(lacking) = lacking {
        let hint = "OpenSpec needs both headings, in just those words and with nothing after them";
        faults.add(Kind::Incomplete, source, &(0..0), &format!("has no {lacking}"), hint);
    }
    if let Some((heading, text)) = purpose
        && (text.chars().count() < SHORTEST_PURPOSE || text.starts_with("TBD"))
    {
        let says = "has a Purpose that is a placeholder, or very short";
        faults.add(Kind::ThinPurpose, source, &heading, says, "say what the capability is for");
    }
    let Some(section) = section else { return };
    if let Some(first) = outside.first() {
        let says = format!(
            "has the requirement \"{}\" outside `## Requirements`{}",
            excerpt(&first.name),
            and_more(outside.len() - 1)
        );
        faults.add(Kind::Misplaced, source, &first.heading, &says, "move it into that section");
    } else if layout.requirements.is_empty() && layout.lookalikes.is_empty() {
        let hint = "write each as `### Requirement: Name`";
        faults.add(Kind::Incomplete, source, &section.heading, "has no requirement", hint);
    }
}

/// The heading and the text of the Purpose, unless that is missing or empty.
fn purpose(text: &str) -> Option<(Span, &str)> {
    let mut headings = Lines::of(text).filter_map(|line| Some((line.heading()?, line.span)));
    let ((level, _), heading) = headings.find(|((_, t), _)| t.eq_ignore_ascii_case("Purpose"))?;
    let next = headings.find(|((other, _), _)| *other <= level);
    let words = text[heading.end..next.map_or(text.len(), |(_, next)| next.start)].trim();
    (!words.is_empty()).then_some((heading, words))
}

fn folded(name: &str) -> String {
    squeeze(name).to_lowercase()
}
