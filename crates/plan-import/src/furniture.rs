//! Takes from a page what is there to work it or to repeat it, and notes every word of that.

use crate::Notes;
use crate::dom::{Element, Node};

/// The classes of links that only lead around the page.
const NAVIGATION: [&str; 3] = ["skip-link", "plan-back-nav", "subnav"];

/// The classes and ids of such parts in the pages of plan-agent. Elsewhere they may hold anything.
const OF_PLAN_AGENT: &[(&str, &[&str])] = &[
    ("badges", &["plan-header-actions", "plan-meta", "completion-header"]),
    ("progress bars", &["progress-wrap", "progress-header"]),
    ("derived boxes", &["completion-list"]),
    ("stock phrases", &["section-intro", "report-empty"]),
    (
        "prompts that name the page",
        &["plan-implement", "plan-workflow", "plan-goal", "plan-source", "plan-more-ways"],
    ),
];

pub(crate) fn remove(page: &mut Element, notes: &mut Notes) {
    let is_status_tag = |element: &Element| element.attribute("name") == Some("plan-status");
    let is_plan_agents = page.find(&is_status_tag).is_some();
    remove_within(page, is_plan_agents, notes);
    let status = page.attribute("data-status").unwrap_or_default().to_owned();
    let repeats_status =
        |badge: &Element| badge.has_class("status-badge") && badge.words() == status;
    if page.take(&repeats_status).is_some() {
        notes.leave_out("badges", &status);
    }
}

fn remove_within(element: &mut Element, is_plan_agents: bool, notes: &mut Notes) {
    element.children.retain_mut(|node| {
        let Node::Element(child) = node else { return true };
        if let Some(what) = kind(child, is_plan_agents) {
            notes.leave_out(what, &child.words());
            return false;
        }
        match child.name.as_str() {
            "script" if child.id() == "plan-digest" => {
                notes.leave_out("embedded summaries", &child.words());
                return false;
            }
            "script" | "style" | "template" => return false,
            "iframe" | "object" | "embed" | "video" | "audio" | "canvas" => {
                let address = child.attribute("src").or(child.attribute("data"));
                let text = format!("<{}> {}", child.name, address.unwrap_or_default());
                notes.leave_out("embedded media", &format!("{text} {}", child.words()));
                return false;
            }
            "input" if child.attribute("type") != Some("checkbox") => {
                notes.leave_out("form fields", child.attribute("value").unwrap_or_default());
            }
            _ => {}
        }
        remove_within(child, is_plan_agents, notes);
        // An icon has no words. Those of a drawing stay, without its lines.
        if child.name == "svg" {
            let words = child.words();
            if !words.is_empty() {
                notes.leave_out("the shapes of drawings", &words);
            }
            *node = Node::Text(format!(" {words} "));
        }
        true
    });
}

fn kind(element: &Element, is_plan_agents: bool) -> Option<&'static str> {
    if element.name == "nav" || NAVIGATION.iter().any(|class| element.has_class(class)) {
        return Some("navigation");
    }
    // A button that folds a part away has that part's heading in it.
    if element.name == "button" && element.attribute("aria-expanded").is_none() {
        return Some("buttons");
    }
    // Early pages list their criteria inside the progress bar's frame.
    if element.has_class("progress-wrap") && element.find(&|child| child.name == "li").is_some() {
        return None;
    }
    let is_called = |name: &&str| element.id() == *name || element.has_class(name);
    let known = OF_PLAN_AGENT.iter().find(|(_, names)| names.iter().any(is_called));
    known.filter(|_| is_plan_agents).map(|(what, _)| *what)
}
