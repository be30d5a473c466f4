//! The waves of a task list: groups of tasks that may run together, one group after another.
//!
//! They stand in a fence as `{"waves": [{"id": 0, "tasks": ["1.1", "2.1"]}]}`, or as bare lists.

use serde_json::Value;

use crate::format::shared::task_list::TaskList;
use crate::format::shared::task_list::remarks::RemarkKind;
use crate::syntax::Outline;
use crate::text::words::excerpt;
use crate::text::{Span, lines};

/// How many tasks that the list does not have are named.
const MOST_REMARKS: usize = 20;

/// Gives the turn to the first wave that has a task due, and says whether the list has waves.
pub(super) fn take_in_waves(list: &mut TaskList) -> bool {
    let Some(mut wave_of) = read(list) else { return false };
    // A parent in a wave stands for those of its subtasks that have none of their own.
    for (index, item) in list.items.iter().enumerate() {
        wave_of[index] = wave_of[index].or_else(|| wave_of[item.parent?]);
    }
    let due = || (0..list.items.len()).filter(|&index| list.items[index].is_due());
    let first_due = due().next();
    let current = due().filter_map(|index| Some((wave_of[index]?, index))).min();
    for (index, item) in list.items.iter_mut().enumerate().filter(|(_, item)| item.is_due()) {
        item.comes_after = match (wave_of[index], current) {
            (Some(wave), Some((current, first))) => (wave > current).then_some(first),
            // A task in no wave, such as a checkpoint, waits for all that stand above it.
            _ => first_due.filter(|&first| first < index),
        };
    }
    true
}

/// The wave of each task.
fn read(list: &mut TaskList) -> Option<Vec<Option<usize>>> {
    let text = list.text;
    let is_in_task = |at: usize| {
        let item = list.items.get(list.items.partition_point(|item| item.body.end <= at));
        item.is_some_and(|item| item.body.start <= at)
    };
    let fence = list.outline.fences.iter().find(|fence| {
        text[fence.span.clone()].contains("\"waves\"") && !is_in_task(fence.marker.start)
    })?;
    let start = lines::next(text, fence.marker.start).min(fence.span.end);
    let json = text[start..fence.span.end].trim_end().trim_end_matches(['`', '~']);
    let graph = serde_json::from_str::<Value>(json).unwrap_or_default();
    let waves = graph["waves"].as_array().and_then(|waves| {
        let tasks = waves.iter().map(|wave| wave.as_array().or_else(|| wave["tasks"].as_array()));
        tasks.collect::<Option<Vec<_>>>()
    });
    let Some(waves) = waves else {
        let says = "has waves that cannot be read, so its tasks are taken in the order of the file";
        let hint = r#"write them as JSON: {"waves": [{"id": 0, "tasks": ["1.1"]}]}"#;
        remark(list, fence.marker.clone(), says.to_owned(), hint);
        return None;
    };

    let mut wave_of = vec![None; list.items.len()];
    for (wave, tasks) in waves.into_iter().enumerate() {
        for task in tasks {
            let name = name_in_wave(task);
            if let Some(index) = list.index_of(&name) {
                wave_of[index].get_or_insert(wave);
            } else if list.remarks.len() < MOST_REMARKS && !list.items.is_empty() {
                let found = json.find(&format!("\"{name}\"")).map(|at| start + at + 1);
                let span = found.map_or(fence.marker.clone(), |at| at..at + name.len());
                let says =
                    format!("has the task {} in a wave, but not in its list", excerpt(&name));
                remark(list, span, says, "correct the number, or take it out of the wave");
            }
        }
    }
    Some(wave_of)
}

/// Each entry of a wave that is the task `name`: a string, a number, or an object with that `id`.
pub(super) fn entries_for(text: &str, name: &str) -> Vec<Span> {
    let mut entries = Vec::new();
    if !text.contains("\"waves\"") {
        return entries;
    }
    let fences = Outline::skim(text).fences;
    let fence = fences.iter().find(|fence| text[fence.span.clone()].contains("\"waves\""));
    let Some(fence) = fence.map(|fence| fence.span.clone()) else { return entries };
    // An entry follows a bracket or a comma, in a list that is inside the list of waves.
    let mut open = Vec::new();
    for (offset, sign) in text[fence.clone()].match_indices(['[', ']', '{', '}', ',']) {
        match sign {
            "[" | "{" => open.push(sign),
            "]" | "}" => drop(open.pop()),
            _ => {}
        }
        let is_in_wave = matches!(open[..], ["{", "[", "["] | ["{", "[", "{", "["]);
        if !is_in_wave || !matches!(sign, "[" | ",") {
            continue;
        }
        let start = lines::trim(text, fence.start + offset + 1..fence.end).start;
        let mut values = serde_json::Deserializer::from_str(&text[start..fence.end]).into_iter();
        if values.next().is_some_and(|task| task.is_ok_and(|task| name_in_wave(&task) == name)) {
            entries.push(start..start + values.byte_offset());
        }
    }
    entries
}

fn name_in_wave(task: &Value) -> String {
    let task = task.get("id").unwrap_or(task);
    let name = task.as_str().map_or_else(|| task.to_string(), str::to_owned);
    super::tasks::label(&name).map_or(name, |label| label.name)
}

fn remark(list: &mut TaskList, span: Span, says: String, hint: &str) {
    list.remarks.push(RemarkKind::BadWaves.at(span, says, hint.to_owned()));
}
