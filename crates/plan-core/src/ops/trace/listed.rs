//! The plans, tasks and briefs whose own text lists a path.

use super::TraceGap;
use super::scope::is_work;
use crate::graph::Workspace;
use crate::model::Entity;
use crate::schema::EntityType;
use crate::text::path;

/// How many of a path's former names are looked for.
const MOST_NAMES: usize = 200;

/// `path`, and the names that it had before.
pub(super) fn names_of<'a>(
    plan: &'a Workspace,
    path: &'a str,
    not_checked: &mut Vec<TraceGap>,
) -> Vec<&'a str> {
    let former = plan.env().mentions.as_ref().map_or(&[][..], |found| &found.former_paths);
    if former.len() > MOST_NAMES {
        let reason = format!("the plan was searched for only {MOST_NAMES} of its former names");
        not_checked.push(TraceGap { reason });
    }
    let mut names = vec![path];
    names.extend(former.iter().take(MOST_NAMES).map(String::as_str));
    names
}

pub(super) fn lists_any(entity: &Entity, names: &[&str]) -> bool {
    if !is_work(entity) && entity.kind != EntityType::Research {
        return false;
    }
    names.iter().filter(|name| !name.is_empty()).any(|&name| {
        let is_within = |file: &str| file == name || path::relative(file, name).is_some();
        entity.files.iter().any(|file| is_within(&file.path))
            || holds_path(entity.body_text(), name)
            || entity.attributes.iter().any(|attribute| holds_path(&attribute.value, name))
            || entity.attachments.iter().any(|excerpt| holds_path(excerpt.text(), name))
    })
}

/// Whether `text` has `name` as a whole path, or as the folder of one.
fn holds_path(text: &str, name: &str) -> bool {
    let is_in_name = |c: char| c.is_alphanumeric() || c == '_' || c == '-';
    text.match_indices(name).any(|(at, _)| {
        let before = text[..at].trim_end_matches("../").trim_end_matches("./");
        let after = &text[at + name.len()..];
        let is_whole = !before.ends_with(|c| is_in_name(c) || c == '/' || c == '.')
            && !after.strip_prefix('.').unwrap_or(after).starts_with(is_in_name);
        // A name such as `src` is also a word.
        let is_path = name.contains(['/', '.']) || after.starts_with(['/', '`']);
        is_whole && is_path
    })
}
