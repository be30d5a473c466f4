//! The title of a page, and what its `meta` tags say about the plan.

use crate::Notes;
use crate::dom::{Element, squeeze};

/// These `plan-…` tags become keys of the same name. Any other keeps its `plan-`, so that it cannot
/// come to name an id or a reference.
const KEYS: [&str; 6] = ["type", "created", "modified", "repo", "effort", "issue"];

/// These say where the page is and how to hand it to an agent, which the import makes untrue.
const ABOUT_THE_PAGE: [&str; 6] = ["file", "path", "md", "implement", "workflow", "goal"];

/// The front matter with its two fences, or nothing if the page has no facts.
pub(crate) fn front_matter(page: &Element, notes: &mut Notes) -> String {
    let mut tags = Vec::new();
    gather_tags(page, &mut tags);
    let in_tag = tags.iter().find(|(name, _)| name == "status").map(|(_, value)| value.clone());
    let in_attribute = page.attribute("data-status").map(squeeze).filter(|value| !value.is_empty());
    if let (Some(first), Some(second)) = (&in_attribute, &in_tag)
        && first != second
    {
        let warning = format!("the page has the status {first}, which is kept, but also {second}");
        notes.warnings.push(warning);
    }
    let mut entries = Vec::from_iter(in_attribute.or(in_tag).map(|value| ("status".into(), value)));
    for (name, value) in tags.into_iter().filter(|(name, _)| name != "status") {
        let key = if KEYS.contains(&name.as_str()) { name.clone() } else { format!("plan-{name}") };
        let is_plain = key.chars().all(|c| c.is_ascii_alphanumeric() || c == '-');
        let has_room = entries.len() < 50 && entries.iter().all(|(other, _)| *other != key);
        if is_plain && has_room && !ABOUT_THE_PAGE.contains(&name.as_str()) {
            entries.push((key, value));
        } else {
            notes.leave_out("meta tags", &format!("plan-{name}: {value}"));
        }
    }
    if entries.is_empty() {
        return String::new();
    }
    let line = |(key, value): &(String, String)| {
        format!("{key}: {}\n", plan_core::internal::yaml_scalar(value))
    };
    format!("---\n{}---", entries.iter().map(line).collect::<String>())
}

/// The name after `plan-` and the content of each such tag.
fn gather_tags(element: &Element, tags: &mut Vec<(String, String)>) {
    for child in element.elements() {
        let name = child.attribute("name").unwrap_or_default().to_ascii_lowercase();
        let content = squeeze(child.attribute("content").unwrap_or_default());
        match name.strip_prefix("plan-") {
            Some(name) if child.name == "meta" && !content.is_empty() => {
                tags.push((name.to_owned(), content));
            }
            _ => gather_tags(child, tags),
        }
    }
}

/// The plan's title. It is removed from the page, and so is the first heading if that says the same.
pub(crate) fn take_title(page: &mut Element, notes: &mut Notes) -> Option<String> {
    let text_of = |within: Option<&Element>, name: &str| {
        let element = within?.find(&|element| element.name == name)?;
        Some(squeeze(&element.text())).filter(|text| !text.is_empty())
    };
    let in_head = text_of(page.find(&|element| element.name == "head"), "title");
    let heading = text_of(Some(page), "h1");
    let labelled = in_head.as_ref().filter(|title| title.starts_with("Plan:"));
    let title = bare(labelled.or(heading.as_ref()).or(in_head.as_ref())?).to_owned();
    if heading.is_some_and(|heading| bare(&heading) == title) {
        page.take(&|element| element.name == "h1");
    }
    if in_head.is_some() {
        page.take(&|element| element.name == "title");
    }
    if let Some(other) = in_head.filter(|other| bare(other) != title) {
        notes.leave_out("window titles", &other);
    }
    Some(title)
}

/// A title without the words that say that it is a plan's.
fn bare(title: &str) -> &str {
    let starts = ["Plan:", "Implementation Plan:"].iter().map(|start| title.strip_prefix(start));
    let ends = [" - Plan", " – Plan", " — Plan"].iter().map(|end| title.strip_suffix(end));
    let shortened = starts.chain(ends).flatten().map(str::trim).find(|rest| !rest.is_empty());
    shortened.unwrap_or(title)
}
