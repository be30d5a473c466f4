//! What an entity must say once an intent is carried out.

use super::expected_content;
use crate::format::{Boxes, Intent};
use crate::model::{Entity, Meaning};
use crate::schema::{Relation, SectionRole, value};

/// The meaning of `before` with `intent` applied. Where the format is free to choose, as for the
/// place of a new section or the spacing of a list, its choice is taken from `after`.
pub(super) fn meaning(before: &Entity, intent: &Intent, after: &Entity) -> Meaning {
    let mut meaning = Meaning::of(before);
    match *intent {
        // A status that follows by itself need not be written.
        Intent::SetField { name: "status", value: Some(status) }
            if after.attribute("status").is_none() && after.derived_status == Some(status) =>
        {
            meaning.attributes.remove("status");
        }
        Intent::SetField { name, value } => {
            let written = after.attribute(name).map(|attribute| attribute.value.as_str());
            let [wanted_entries, written_entries] =
                [value, written].map(|list| value::entries(list.unwrap_or_default()));
            let is_same_list = before.schema.is_list(name) && wanted_entries.eq(written_entries);
            // A format may write a status with the capitals that its file has.
            let is_same_status = name == "status"
                && value.zip(written).is_some_and(|(a, b)| a.eq_ignore_ascii_case(b));
            match if is_same_list || is_same_status { written } else { value } {
                Some(value) => meaning.attributes.insert(name.to_owned(), value.to_owned()),
                None => meaning.attributes.remove(name),
            };
        }
        Intent::Tick { boxes, marks } => {
            let items =
                if boxes == Boxes::Criteria { &mut meaning.criteria } else { &mut meaning.steps };
            for (&index, &is_done) in marks {
                items[index].1 = is_done;
            }
        }
        Intent::Append { role, .. } => start_section(&mut meaning, role, before, after),
        Intent::AddBlocker { id } => {
            if before.is_part_of_file() {
                meaning.title.clone_from(&after.title);
            } else {
                start_section(&mut meaning, SectionRole::BlockedBy, before, after);
            }
            meaning.dependencies.insert((Relation::BlockedBy, id.to_owned()));
        }
        Intent::ReplaceBlocker { old, new } => {
            meaning.dependencies.remove(&(Relation::BlockedBy, old.to_owned()));
            meaning.dependencies.insert((Relation::BlockedBy, new.to_owned()));
        }
        Intent::RemoveDependency { relation, id } => {
            // A task in a list may have its dependencies in its title.
            if before.is_part_of_file() {
                meaning.title.clone_from(&after.title);
            }
            meaning.dependencies.remove(&(relation, id.to_owned()));
        }
        Intent::RetitleSection { index, role } => meaning.sections[index] = role.name().to_owned(),
        Intent::RemoveSection { index } => {
            meaning.sections.remove(index);
        }
        Intent::Reword(_) => {}
        Intent::Content(ref content) => return expected_content::meaning(before, content, after),
    }
    meaning
}

/// Expects a section with this role, if there was none.
fn start_section(meaning: &mut Meaning, role: SectionRole, before: &Entity, after: &Entity) {
    if before.has_section(role) {
        return;
    }
    match after.sections.iter().position(|section| section.role == Some(role)) {
        Some(index) => meaning
            .sections
            .insert(index.min(meaning.sections.len()), after.sections[index].title.clone()),
        None => meaning.sections.push(role.name().to_owned()),
    }
}
