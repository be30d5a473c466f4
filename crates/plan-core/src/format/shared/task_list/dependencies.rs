//! Adds a name to the dependencies that a task has in its own words, or takes one out.

use super::{Layout, detail};
use crate::model::Entity;
use crate::schema::Relation;
use crate::text::{Span, Splice, lines, path};
use crate::{Error, Result};

/// The words that lead to a list of dependencies.
const PHRASES: [&str; 4] = ["depends on", "depends", "dependencies", "blocked by"];

const EMPHASIS: [char; 3] = ['*', '_', '`'];

/// What sets a clause off from the words before it.
const SEPARATORS: [char; 6] = [' ', ',', ';', '-', '–', '—'];

/// Names that stand together, as in `T001, T003–T005`.
struct Run<'a> {
    span: Span,
    /// The id of each task that it names, those inside a range included.
    ids: Vec<&'a str>,
}

fn runs(task: &Entity) -> Vec<Run<'_>> {
    let is_joint = |gap: &str| {
        let signs = gap.replace("and", "").replace("through", "");
        signs.chars().all(|c| c.is_whitespace() || ",+&/*_`.…–—-~〜".contains(c))
    };
    let mut runs: Vec<Run> = Vec::new();
    for reference in task.references.iter().filter(|r| r.relation == Relation::BlockedBy) {
        let span = &reference.span;
        match runs.last_mut() {
            Some(run) if task.source.text.get(run.span.end..span.start).is_some_and(is_joint) => {
                run.span.end = span.end;
                run.ids.push(&reference.target);
            }
            _ => runs.push(Run { span: span.clone(), ids: vec![&reference.target] }),
        }
    }
    runs
}

/// What a task calls the one with this id.
fn name_of<'a>(task: &Entity, id: &'a str) -> &'a str {
    path::relative(id, path::parent(&task.id)).unwrap_or(id)
}

pub(super) fn add(layout: &Layout, task: &Entity, id: &str) -> Result<Splice> {
    let name = name_of(task, id);
    // Only a tool whose tasks have no subtasks has a way to name the task of another feature.
    if name == id && (layout.has_subtasks || !id.contains('/')) {
        let feature = path::parent(&task.id);
        let message = format!("{} can only wait for a task of {feature}, not {id}", task.id);
        return Err(Error::invalid(message).with_hint(format!("give it as {feature}/NAME")));
    }
    if let Some(run) = runs(task).iter().rfind(|run| !run.span.is_empty()) {
        return Ok(Splice::insert(run.span.end, format!(", {name}")));
    }
    let [before, after] = layout.dependency;
    let Some(label) = before.strip_prefix("\n- ") else {
        return Ok(Splice::insert(task.title_span.end, format!("{before}{name}{after}")));
    };
    Ok(detail::addition(task, &format!("{label}{name}{after}")))
}

/// A range that had the name is written out.
pub(super) fn remove(task: &Entity, id: &str) -> Result<Vec<Splice>> {
    let mut splices = Vec::new();
    for run in runs(task).into_iter().filter(|run| run.ids.contains(&id)) {
        let others = run.ids.iter().filter(|other| **other != id);
        let mut names: Vec<_> = others.map(|other| name_of(task, other)).collect();
        names.dedup();
        if !names.is_empty() {
            splices.push(Splice::replace(run.span, names.join(", ")));
            continue;
        }
        let Some(clause) = clause_around(task, &run.span) else {
            let message = format!("{} waits for {id} in the middle of a sentence", task.id);
            let place = task.source.place(run.span.start);
            return Err(Error::invalid(message).with_hint(format!("reword it by hand, at {place}")));
        };
        splices.push(Splice::delete(clause));
    }
    Ok(splices)
}

/// All the words that say no more than that the task waits for the names in `run`.
fn clause_around(task: &Entity, run: &Span) -> Option<Span> {
    let text = &task.source.text;
    let line_start = lines::start(text, run.start);
    let line_end = lines::end(text, run.end);
    let after = text[run.end..line_end].trim_start_matches(EMPHASIS);
    let ends_line = after.trim_matches(['.', ' ', '_', '*']).is_empty();
    let ends_clause = ends_line || after.starts_with(')');

    let lead = &text[line_start..run.start];
    if let Some(list) = lead.trim_end().strip_suffix(',') {
        return ends_clause.then_some(line_start + list.len()..run.end);
    }
    let lead = lead.trim_end_matches([' ', ':', '：', '*', '_', '`']);
    let small = lead.to_ascii_lowercase();
    let phrase = PHRASES.iter().find(|phrase| small.ends_with(**phrase))?;
    let before = lead[..lead.len() - phrase.len()].trim_end_matches(EMPHASIS);
    let start = line_start + before.len();
    let end = line_end - after.len();

    if let Some(outside) = before.strip_suffix('(') {
        if after.starts_with(')') {
            return Some(line_start + outside.trim_end().len()..end + 1);
        }
        let rest = after.strip_prefix([',', ';'])?;
        return Some(start..line_end - rest.trim_start().len());
    }
    let is_alone = before.trim_matches(['-', '*', '+', ' ', '\t']).is_empty();
    if is_alone {
        let above = text[..line_start].trim_end().len();
        return ends_line.then_some(lines::end(text, above)..line_end);
    }
    if ends_line && before.trim_end().ends_with('.') {
        return Some(line_start + before.trim_end().len()..line_end);
    }
    let kept = before.trim_end_matches(SEPARATORS);
    let is_set_off = kept.len() < before.trim_end().len();
    (is_set_off && ends_clause).then_some(line_start + kept.len()..end)
}
