//! The tasks of one `tasks.md`, before they become entities.

use std::collections::HashMap;

use super::line::{self, Line};
use super::names::{Mention, Mentions, after_word};
use super::remarks::{Remark, RemarkKind};
use super::superseded::Superseded;
use super::{Layout, Tool};
use crate::model::RecordedRun;
use crate::syntax::Outline;
use crate::text::Span;
use crate::text::words::count;

/// What stands between a task's box and its title.
#[derive(Debug, Default)]
pub(in crate::format) struct Label {
    /// Its id within the feature.
    pub name: String,
    /// How many bytes it takes, with any tags.
    pub length: usize,
    /// Whether the task may run together with its neighbours.
    pub is_parallel: bool,
    /// The further names that it stands for, as a range does.
    pub other_names: Vec<String>,
}

#[derive(Debug)]
pub(in crate::format) struct Item {
    pub label: Label,
    pub mark: Span,
    /// Which of the file's lines are its own. Those of its subtasks are not.
    pub lines: Span,
    /// The same as bytes.
    pub body: Span,
    /// The heading above it that starts its phase, with the text before the phase's first task.
    pub phase: Span,
    /// The index of the task that it is a part of, which is an earlier one.
    pub parent: Option<usize>,
    /// Whether it is marked as optional itself.
    pub has_star: bool,
    /// Whether it, or a task that it is a part of, is marked so.
    pub is_optional: bool,
    /// Whether the subtasks without a star are all done, if it has any.
    pub are_subtasks_done: Option<bool>,
    /// Whether it is ticked, superseded or struck out, or its subtasks are done.
    pub is_done: bool,
    /// Whether its number, all of its title or a task that it is a part of is struck out.
    pub is_struck: bool,
    pub superseded: Option<Superseded>,
    pub mentions: Vec<Mention>,
    /// The index of the open task whose turn comes before its own.
    pub comes_after: Option<usize>,
}

pub(in crate::format) struct TaskList<'a> {
    pub text: &'a str,
    pub outline: &'a Outline,
    pub lines: Vec<Line>,
    pub items: Vec<Item>,
    pub remarks: Vec<Remark>,
    /// The index of the latest task with each name.
    by_name: HashMap<String, usize>,
}

impl<'a> TaskList<'a> {
    pub(super) fn read(tool: &dyn Tool, text: &'a str, outline: &'a Outline) -> Self {
        let mut list = Self {
            text,
            outline,
            lines: line::all(text, outline),
            items: Vec::new(),
            remarks: Vec::new(),
            by_name: HashMap::new(),
        };
        list.find_items(tool);
        list.find_ends();
        list.finish_parents();
        list.remark_on_ticked_parents();
        list.remark_on_other_boxes(tool.layout());
        tool.arrange(&mut list);
        list
    }

    pub(in crate::format) fn index_of(&self, name: &str) -> Option<usize> {
        self.by_name.get(name).copied()
    }

    /// Lets `find` say what each task mentions, given the task and each of its lines in turn.
    pub(in crate::format) fn find_mentions(&mut self, find: &dyn Fn(&Item, &Line, &mut Mentions)) {
        let mut mentions = Mentions::new(self.text);
        for item in self.items.iter_mut().filter(|item| !item.is_struck) {
            for line in &self.lines[item.lines.clone()] {
                // A recorded command may hold any words.
                if !line.is_hidden && RecordedRun::read(line.text(self.text)).is_none() {
                    let earlier = mentions.found.len();
                    find(item, line, &mut mentions);
                    mentions.drop_within(&line.strikes(self.text), earlier);
                }
            }
            item.mentions = std::mem::take(&mut mentions.found);
        }
    }

    fn find_items(&mut self, tool: &dyn Tool) {
        let has_subtasks = tool.layout().has_subtasks;
        let mut phase = 0..0;
        let mut is_in_introduction = false;
        // The tasks that the next one may be indented under, with the innermost last.
        let mut open: Vec<usize> = Vec::new();
        for (index, line) in self.lines.iter().enumerate() {
            let label = line.mark.as_ref().and_then(|_| tool.label(line.text(self.text)));
            let (Some(mark), Some(label)) = (line.mark.clone(), label) else {
                if starts_phase(self.text, line) {
                    phase = line.span.clone();
                    is_in_introduction = true;
                    open.clear();
                } else if line.level > 0 {
                    is_in_introduction = false;
                } else if is_in_introduction && !line.is_blank() {
                    phase.end = line.span.end;
                }
                continue;
            };
            is_in_introduction = false;
            let indent_of = |&above: &usize| self.lines[self.items[above].lines.start].indent;
            while open.last().is_some_and(|above| indent_of(above) >= line.indent) {
                open.pop();
            }
            // The number says best what a task is a part of, since subtasks are often not indented.
            let by_number = label.name.rsplit_once('.').and_then(|(name, _)| self.index_of(name));
            let parent = by_number.or(open.last().copied()).filter(|_| has_subtasks);
            let has_star = has_subtasks && line.has_star;
            open.push(self.items.len());
            for name in label.other_names.iter().chain([&label.name]) {
                self.by_name.insert(name.clone(), self.items.len());
            }
            let is_struck = is_struck(self.text, line, self.lines.get(index + 1), &label)
                || parent.is_some_and(|above| self.items[above].is_struck);
            self.items.push(Item {
                is_done: is_tick(&self.text[mark.clone()]) || is_struck,
                is_struck,
                is_optional: has_star || parent.is_some_and(|above| self.items[above].is_optional),
                label,
                mark,
                lines: index..index + 1,
                body: line.span.clone(),
                phase: phase.clone(),
                parent,
                has_star,
                are_subtasks_done: None,
                superseded: None,
                mentions: Vec::new(),
                comes_after: None,
            });
        }
    }

    fn find_ends(&mut self) {
        let mut next = self.lines.len();
        for item in self.items.iter_mut().rev() {
            let first = item.lines.start;
            item.lines.end = first + line::extent(self.text, &self.lines[first..next]);
            item.body.end = self.lines[item.lines.end - 1].span.end;
            let mut details = self.lines[item.lines.clone()].iter().skip(1);
            item.superseded = details.find_map(|line| Superseded::read(self.text, line));
            item.is_done |= item.superseded.is_some();
            next = first;
        }
    }

    /// A parent is done with its last required subtask. Its own box may still be open, as when two
    /// branches have each finished one.
    fn finish_parents(&mut self) {
        for index in (0..self.items.len()).rev() {
            let item = &mut self.items[index];
            item.is_done |= item.are_subtasks_done == Some(true);
            let is_done = item.is_done;
            if let Some(parent) = item.parent.filter(|_| !item.has_star) {
                *self.items[parent].are_subtasks_done.get_or_insert(true) &= is_done;
            }
        }
    }

    /// One branch may finish a parent while another adds a subtask to it, and the two merge cleanly.
    fn remark_on_ticked_parents(&mut self) {
        let is_early = |item: &&Item| item.is_done && item.are_subtasks_done == Some(false);
        let mut early = self.items.iter().filter(is_early);
        let Some(first) = early.next() else { return };
        let parents = count(1 + early.count(), "ticked task", "ticked tasks");
        let says =
            format!("has {parents} with a required subtask open, such as {}", first.label.name);
        let hint = "finish the subtask, or set its parent to ready".to_owned();
        self.remarks.push(RemarkKind::OpenSubtask.at(first.body.clone(), says, hint));
    }

    /// A box inside a task is one of its criteria. Any other without a number is not read.
    fn remark_on_other_boxes(&mut self, layout: &Layout) {
        let hint = format!("write each task as `{}`", layout.sample_task);
        let is_in_task = |index: usize| {
            let item = self.items.get(self.items.partition_point(|item| item.lines.end <= index));
            item.is_some_and(|item| item.lines.start <= index)
        };
        let mut open = Vec::new();
        for (index, line) in self.lines.iter().enumerate() {
            let is_open = line.mark.clone().is_some_and(|mark| !is_tick(&self.text[mark]));
            if is_open && !is_in_task(index) {
                open.push(line.span.clone());
            }
        }
        if self.items.is_empty() {
            if self.lines.iter().any(|line| line.level == 0 && !line.is_blank()) {
                let says = "has a task list in which no task can be told, so it counts none";
                let span = open.first().cloned().unwrap_or(0..0);
                self.remarks.push(RemarkKind::NoTasks.at(span, says.to_owned(), hint));
            }
        } else if let Some(first) = open.first() {
            let boxes = count(open.len(), "open box", "open boxes");
            let says = format!("has {boxes} without a number, which its progress leaves out");
            self.remarks.push(RemarkKind::UnnumberedBoxes.at(first.clone(), says, hint));
        }
    }
}

pub(super) fn is_tick(mark: &str) -> bool {
    mark.trim().eq_ignore_ascii_case("x")
}

/// With words after the strike, as in `T001 ~~Redis~~ Postgres as the cache`, the task still holds.
fn is_struck(text: &str, line: &Line, next: Option<&Line>, label: &Label) -> bool {
    let Some(strike) = line.strikes(text).into_iter().next() else { return false };
    let has_words = |span: Span| text[span].contains(char::is_alphanumeric);
    let title_start = (line.content + label.length).min(strike.start);
    let takes_number = !has_words(line.content..strike.start);
    let has_other_words = has_words(title_start..strike.start)
        || has_words(strike.end..line.span.end)
        || next.is_some_and(|next| next.is_wrapped(text));
    takes_number || !has_other_words
}

fn starts_phase(text: &str, line: &Line) -> bool {
    matches!(line.level, 1 | 2)
        || line.level > 2 && after_word(line::unmarked(line.text(text)), "phase").is_some()
}
