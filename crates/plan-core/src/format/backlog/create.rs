//! Writes a new file, as Backlog.md's own `create` would.

use std::collections::HashMap;

use super::markers::{CRITERIA, DEFINITION_OF_DONE, DESCRIPTION, Part};
use super::{Backlog, Folder, fields, ids, notes};
use crate::format::{NewEntity, NewText};
use crate::schema::{EntityType, value};
use crate::syntax::Outline;
use crate::syntax::inline::heading_text;
use crate::text::path;
use crate::text::words::{is_word_character, squeeze};
use crate::{Error, Result};

/// How far apart Backlog.md sets the ordinals of new tasks.
const ORDINAL_STEP: i64 = 1000;

/// With an id before it, a name of this many bytes fits every file system.
const TITLE_BYTES_IN_NAME: usize = 120;

pub(super) fn new_file(backlog: &Backlog, new: &NewEntity) -> Result<NewText> {
    check(new)?;
    let (folder, body) = match new.schema.like {
        EntityType::Decision => (Folder::Decisions, decision_body(new)),
        EntityType::Milestone => (Folder::Milestones, milestone_body(new)),
        _ => (Folder::Tasks, task_body(backlog, new)?),
    };
    let name = format!("{} - {}.md", new.id.to_lowercase(), title_in_name(new.title));
    Ok(NewText {
        path: path::join(&backlog.dir, &path::join(folder.path(), &name)),
        text: format!("---\n{}---\n\n{body}\n", front_matter(backlog, new)),
    })
}

fn check(new: &NewEntity) -> Result<()> {
    let schema = new.schema;
    let id = new.id;
    let prefix = schema.prefix.as_deref().unwrap_or_default();
    if ids::number(id, prefix).is_none() {
        return Err(Error::invalid(format!("Backlog.md cannot have a {} `{id}`", schema.name))
            .with_hint(format!("leave the id out, or give one such as {prefix}-12")));
    }
    if !schema.like.is_task() && !new.criteria.is_empty() {
        return Err(Error::invalid(format!("a {} of Backlog.md has no criteria", schema.name))
            .with_hint("put them in a task"));
    }
    for (name, value) in &new.fields {
        if name == "type" && schema.choice(name, value).is_none() {
            return Err(Error::invalid(format!("this backlog has no type `{value}`"))
                .with_hint("add it to `types` in the backlog's configuration, or create a task"));
        }
        let is_milestone = schema.like == EntityType::Milestone;
        if is_milestone && name == "status" && value != schema.default_status() {
            return Err(fields::milestone_status());
        }
        fields::check_value(schema, name, value)?;
    }
    Ok(())
}

fn front_matter(backlog: &Backlog, new: &NewEntity) -> String {
    let mut values = HashMap::from([("id", new.id.to_owned()), ("title", new.title.to_owned())]);
    if new.schema.like.is_task() {
        let ordinal = new.last_order.unwrap_or(0).saturating_add(ORDINAL_STEP);
        values.extend(fields::CONSTANT_LISTS.map(|name| (name, String::new())));
        values.insert("assignee", backlog.settings.default_assignees.join(", "));
        values.insert("ordinal", ordinal.to_string());
        values.extend(new.now.map(|now| ("created_date", now.to_owned())));
    }
    values.extend(new.fields.iter().map(|(name, value)| (name.as_str(), value.clone())));
    if let Some(list) = values.get_mut("dependencies") {
        for id in &new.blocked_by {
            if value::entries(list).all(|other| other != id) {
                *list = format!("{list}, {id}");
            }
        }
    }
    if new.schema.like == EntityType::Milestone {
        values.remove("status");
    }
    let line = |name: &str| {
        Some(format!("{name}:{}\n", fields::after_colon(new.schema, name, values.get(name)?, "")))
    };
    fields::keys_in_order(new.schema).filter_map(line).collect()
}

fn task_body(backlog: &Backlog, new: &NewEntity) -> Result<String> {
    let body = new.body.as_deref().unwrap_or_default();
    let mut sections = vec![DESCRIPTION.with(&description(body)?)];
    let lists =
        [(CRITERIA, &new.criteria), (DEFINITION_OF_DONE, &backlog.settings.definition_of_done)];
    for (part, items) in lists.iter().filter(|(_, items)| !items.is_empty()) {
        let line = |(index, text): (usize, &String)| {
            format!("- [ ] #{} {}", index + 1, notes::without_markers(&squeeze(text)))
        };
        sections.push(part.with(&Vec::from_iter(items.iter().enumerate().map(line)).join("\n")));
    }
    Ok(sections.join("\n\n"))
}

/// A body becomes the description. Another section in there would look like one and count for nothing.
fn description(body: &str) -> Result<String> {
    let body = body.strip_prefix("## Description\n").unwrap_or(body);
    let outline = Outline::of(body);
    let mut headings = outline.headings.iter().filter(|h| h.level == 2 && !h.nested);
    let own = headings.find_map(|heading| Part::called(&heading_text(&body[heading.span.clone()])));
    let Some(part) = own else { return Ok(notes::escape_description(body)) };
    let message = format!("the body becomes the description, and cannot hold {}", part.title);
    let hint = if part.is_checklist() {
        "give each criterion on its own, apart from the body"
    } else {
        "make that a `###` heading, or add the text as a note afterwards"
    };
    Err(Error::invalid(message).with_hint(hint))
}

/// Backlog.md keeps only these sections of a decision, so a body without them becomes its context.
fn decision_body(new: &NewEntity) -> String {
    let body = notes::without_markers(new.body.as_deref().unwrap_or_default());
    if body.starts_with("## ") {
        return body;
    }
    if body.contains("\n## ") {
        return format!("## Context\n\n{body}");
    }
    let blocks = ["## Context", &body, "## Decision", "## Consequences"];
    Vec::from_iter(blocks.into_iter().filter(|block| !block.is_empty())).join("\n\n")
}

fn milestone_body(new: &NewEntity) -> String {
    let usual = format!("Milestone: {}", new.title);
    format!("## Description\n\n{}", notes::escape_description(new.body.as_ref().unwrap_or(&usual)))
}

/// The words of the title, joined by hyphens.
fn title_in_name(title: &str) -> String {
    let title = title.replace(['\'', '’'], "");
    let words = title.split(|c| !is_word_character(c)).filter(|word| !word.is_empty());
    let name = Vec::from_iter(words).join("-");
    match name[..name.floor_char_boundary(TITLE_BYTES_IN_NAME)].trim_end_matches('-') {
        "" => "untitled".to_owned(),
        name => name.to_owned(),
    }
}
