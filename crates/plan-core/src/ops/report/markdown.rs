//! A report as Markdown, in which all that comes from the plan is only text.

use std::collections::{HashMap, HashSet};

use super::pairs::list_of;
use super::parts::{Part, Phase};
use super::{Entry, ReportItem, ReportOutput};
use crate::graph::{BlockerState, Graph, Target, Workspace};
use crate::model::Entity;
use crate::ops::Blocker;
use crate::schema::{EntityType, Stage};
use crate::text::words::{count, several};

/// How many tasks of one list a part names, and how many specs or decisions. More are only counted.
const MOST_ALIKE: usize = 10;

pub(super) fn of(plan: &Workspace, report: &ReportOutput, entries: &[Entry]) -> String {
    let graph = plan.entity_graph();
    let mut blocks = vec![format!("# {}", title(plan, report))];
    blocks.extend(report.milestone.as_deref().and_then(|id| progress(graph, id)));
    for part in Part::ALL {
        let own: Vec<_> = entries.iter().filter(|entry| entry.part == part).collect();
        if !own.is_empty() {
            blocks.push(format!("## {}", part.heading(report.since.is_some())));
            blocks.push(list(graph, &own));
        }
    }
    if entries.is_empty() {
        blocks.push("There is nothing to report.".to_owned());
    }
    blocks.extend(report.warnings.iter().map(|warning| format!("> Note: {}.", text(warning))));
    blocks.join("\n\n") + "\n"
}

fn entity<'a>(graph: &'a Graph, id: &str) -> Option<&'a Entity> {
    match graph.lookup(id) {
        Target::Resolved(node) => Some(&graph[node]),
        _ => None,
    }
}

fn title(plan: &Workspace, report: &ReportOutput) -> String {
    let name = |id: &String| {
        let name = entity(plan.entity_graph(), id).map_or(id.as_str(), Entity::label);
        // A heading would lose a `#` at its end.
        text(name).replace(" #", " \\#")
    };
    let subject = report.milestone.as_ref().map_or_else(|| "Progress".to_owned(), name);
    match (&report.since, &plan.env().today) {
        (Some(since), Some(today)) => format!("{subject}, {since} to {today}"),
        (Some(since), None) => format!("{subject} since {since}"),
        (None, _) => subject,
    }
}

fn progress(graph: &Graph, milestone: &str) -> Option<String> {
    let entities = graph.entities().map(|(_, entity)| entity);
    let items = entities.filter(|item| item.kind.is_task() && item.milestone() == Some(milestone));
    let phases: Vec<_> = items.map(Phase::of).filter(|&phase| phase != Phase::Retired).collect();
    let done = phases.iter().filter(|phase| !phase.is_open()).count();
    let mut line = format!("Finished: {done} of {}.", count(phases.len(), "item", "items"));
    let target = entity(graph, milestone).and_then(|milestone| milestone.get("target"));
    if let Some(target) = target.filter(|_| done < phases.len()) {
        line += &format!(" Target: {}.", text(target));
    }
    (!phases.is_empty()).then_some(line)
}

fn list(graph: &Graph, entries: &[&Entry]) -> String {
    let mut tasks: HashMap<&str, usize> = HashMap::new();
    for feature in entries.iter().filter_map(|entry| list_of(entry.entity)) {
        *tasks.entry(feature).or_default() += 1;
    }
    tasks.retain(|_, number| *number > MOST_ALIKE);

    let mut entries = entries.to_vec();
    let sums = [EntityType::Spec, EntityType::Decision].map(|kind| sum_up(&mut entries, kind));

    let mut lines = Vec::new();
    let mut counted = HashSet::new();
    for entry in entries {
        let id = list_of(entry.entity).unwrap_or(&entry.item.id);
        let Some(number) = tasks.get(id) else {
            lines.push(line(graph, entry));
            continue;
        };
        if !counted.insert(id) {
            continue;
        }
        // A feature comes before its tasks, so it is met first if it is in this part itself.
        if id == entry.item.id {
            lines.push(format!("{}, with {number} tasks", name(&entry.item)));
        } else {
            let title = entity(graph, id).map_or(id, Entity::label);
            lines.push(format!("{number} tasks of **{}** ({})", text(title), text(id)));
        }
    }
    lines.extend(sums.into_iter().flatten());
    Vec::from_iter(lines.iter().map(|line| format!("- {line}"))).join("\n")
}

/// Takes out the specs or decisions if there are many, and gives one line for them. So many at once
/// are old records being brought up to date, and would bury the work.
fn sum_up(entries: &mut Vec<&Entry>, kind: EntityType) -> Option<String> {
    let is_alike = |entry: &&Entry| entry.item.kind == kind;
    let ids = entries.iter().copied().filter(is_alike).map(|entry| text(&entry.item.id));
    let ids: Vec<_> = ids.collect();
    if ids.len() <= MOST_ALIKE {
        return None;
    }
    entries.retain(|entry| !is_alike(entry));
    Some(format!("{} {kind}s: {}", ids.len(), joined(&ids)))
}

/// Its title, and in brackets its id, its type and its pull requests.
fn name(item: &ReportItem) -> String {
    let mut facts = Vec::new();
    if item.title != item.id {
        facts.push(text(&item.id));
    }
    let type_name = &item.classification.type_name;
    let is_plain_work = item.kind == EntityType::Work;
    if !is_plain_work && !item.id.to_lowercase().starts_with(type_name.as_str()) {
        facts.push(text(type_name));
    }
    for request in &item.pull_requests {
        facts.push(match &request.url {
            Some(url) => format!("[{}]({url})", text(&request.name)),
            None => text(&request.name),
        });
    }
    let title = format!("**{}**", text(&item.title));
    if facts.is_empty() { title } else { format!("{title} ({})", facts.join(", ")) }
}

fn line(graph: &Graph, Entry { entity, item, .. }: &Entry) -> String {
    let mut says = Vec::new();
    if !item.superseded_by.is_empty() {
        let successors: Vec<_> = item.superseded_by.iter().map(|id| titled(graph, id)).collect();
        says.push(format!("replaced by {}", joined(&successors)));
    } else if item.reason.as_deref() == Some("moved") {
        let place = entity.milestone().map(|id| format!("to {}", text(id)));
        says.push(format!("moved {}", place.as_deref().unwrap_or("out of the milestone")));
    } else if let Some(reason) = &item.reason {
        says.push(text(reason));
    } else if !item.blockers.is_empty() {
        let blockers: Vec<_> = item.blockers.iter().map(|one| blocker(graph, one)).collect();
        says.push(format!("waits for {}", joined(&blockers)));
    } else if item.classification.stage == Stage::Blocked {
        says.push(format!("marked {}", text(&item.status)));
    }
    says.extend(item.summary.as_deref().map(text));
    if says.is_empty() { name(item) } else { format!("{}: {}", name(item), says.join(". ")) }
}

fn joined(names: &[String]) -> String {
    several(&Vec::from_iter(names.iter().map(String::as_str)))
}

/// Whoever reads a report may not know the ids. The title of a task in a list is often a paragraph.
fn titled(graph: &Graph, id: &str) -> String {
    let entity = entity(graph, id).filter(|entity| !entity.is_part_of_file());
    match entity.and_then(|entity| entity.title.as_ref()) {
        Some(title) => format!("{} ({})", text(id), text(title)),
        None => text(id),
    }
}

fn blocker(graph: &Graph, blocker: &Blocker) -> String {
    match blocker.state {
        BlockerState::Retired => format!("{} (which was dropped)", text(&blocker.id)),
        BlockerState::Missing => format!("{} (which is not in the plan)", text(&blocker.id)),
        _ => titled(graph, &blocker.id),
    }
}

/// `given` for the middle of a line, with no link, HTML, emphasis or tag. Simple code spans stay.
fn text(given: &str) -> String {
    let words = given.split(|c: char| c.is_whitespace() || c.is_control());
    let line = Vec::from_iter(words.filter(|word| !word.is_empty())).join(" ");
    let mut escaped = String::new();
    let mut rest = line.as_str();
    while let Some(c) = rest.chars().next() {
        let before = escaped.chars().next_back();
        let after = &rest[c.len_utf8()..];
        if c == '`'
            && before != Some('`')
            && let Some((code, beyond)) = after.split_once('`')
            && !code.is_empty()
            && !beyond.starts_with('`')
        {
            escaped.extend(["`", code, "`"]);
            rest = beyond;
            continue;
        }
        let is_in_word =
            before.is_some_and(char::is_alphanumeric) && after.starts_with(char::is_alphanumeric);
        let is_markup = match c {
            '\\' | '`' | '*' | '[' | ']' | '<' | '~' => true,
            '_' => !is_in_word,
            '&' => !after.starts_with(' '),
            '{' => after.starts_with('%'),
            _ => false,
        };
        if is_markup {
            escaped.push('\\');
        }
        escaped.push(c);
        rest = after;
    }
    escaped
}
