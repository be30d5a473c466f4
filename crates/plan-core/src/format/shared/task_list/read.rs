//! Reads a spec into its feature and requirements, and a task list into its tasks.

use std::collections::HashMap;
use std::sync::Arc;

use super::line::Line;
use super::list::is_tick;
use super::remarks::{Remark, RemarkKind};
use super::superseded::{self, Superseded};
use super::{Features, Item, TASKS_FILE, TaskList, folder, marks, types};
use crate::format::ParsedFile;
use crate::format::shared::{body, bounds};
use crate::limits;
use crate::model::{Attribute, Criterion, Entity, FileLink, FormatData, ProblemKind, Reference};
use crate::schema::{Relation, Stage, id};
use crate::syntax::Outline;
use crate::text::words::{clip, squeeze};
use crate::text::{Source, Span, lines, path};

/// A task or a requirement has no title but its first paragraph, which may be very long.
const TITLE_BYTES: usize = 200;

/// How many repeated requirements of one spec are named.
const MOST_REMARKS: usize = 20;

/// A story or a requirement, as a spec has it.
#[derive(Debug)]
pub(in crate::format) struct Definition {
    /// Its id within the feature.
    pub name: String,
    /// The name of the story that holds it.
    pub story: Option<String>,
    pub title: Span,
    pub body: Span,
    /// Whether it has the tool's own form. One that has not may be only a mention, and gives way.
    pub is_certain: bool,
}

/// What is kept with a task.
pub(in crate::format) struct TaskData {
    /// The heading of its phase, and the text below that.
    pub phase: Span,
    pub(super) mark: Span,
    /// The index in its file of the task that it is a part of.
    pub(super) parent: Option<usize>,
    pub(super) has_star: bool,
    pub(super) are_subtasks_done: Option<bool>,
    pub(super) superseded: Option<Superseded>,
}

impl TaskData {
    pub(in crate::format) fn of(task: &Entity) -> Option<&Self> {
        task.format_data.as_ref()?.get()
    }
}

/// One file that is being read.
struct File<'a> {
    features: &'a Features,
    source: &'a Arc<Source>,
    feature: &'a str,
    outline: &'a Outline,
}

pub(super) fn file(features: &Features, source: &Arc<Source>) -> ParsedFile {
    let Some(feature) = features.feature_of(&source.path) else { return ParsedFile::default() };
    if folder::is_called(&source.path, &[features.layout().design_file]) {
        return ParsedFile::of_markdown(source, &Outline::default(), ParsedFile::default);
    }
    let text = &source.text;
    // Only the full parser finds links, and only those that leave the folder matter.
    let has_links = text.contains("](../") || text.contains("](/") || text.contains("]: ../");
    let outline = if has_links { Outline::of(text) } else { Outline::skim(text) };
    let file = File { features, source, feature, outline: &outline };
    ParsedFile::of_markdown(source, &outline, || {
        if memchr::memchr2_iter(b'\n', b'\r', text.as_bytes()).count() > limits::PARTS {
            let problem = bounds::over(0, "the file has more lines", limits::PARTS, "split it");
            return ParsedFile { problems: vec![problem], ..ParsedFile::default() };
        }
        let is_list = folder::is_called(&source.path, &[TASKS_FILE]);
        let mut parsed = if is_list { file.tasks() } else { file.spec() };
        parsed.problems.extend(body::unclosed_fences(text, &outline, |_| true));
        parsed
    })
}

/// A feature with no text, which `source` stands for.
pub(super) fn bare_feature(features: &Features, source: &Arc<Source>, id: &str) -> Entity {
    let mut feature = Entity::new(source, &features.types.feature, id.to_owned(), 0..0, 0..0);
    feature.aliases.push(id.to_owned());
    feature.aliases.extend(features.tool.short_name(id).map(str::to_owned));
    feature.is_shelved = folder::is_archived(id);
    feature
}

/// What a task list that starts with `# Tasks: Title` calls its feature.
pub(super) fn title_of_list(text: &str) -> Option<String> {
    let heading = lines::split(text.trim_start()).next()?.strip_prefix("# ")?;
    Some(short_title(heading.split_once([':', '：'])?.1)).filter(|title| !title.is_empty())
}

impl File<'_> {
    fn spec(&self) -> ParsedFile {
        let text = &self.source.text;
        let tool = &self.features.tool;
        let mut feature = bare_feature(self.features, self.source, self.feature);
        feature.body = 0..text.len();
        body::read(&mut feature, self.outline, &mut Vec::new());
        // A box in a spec is a note on its review, and no part of the work.
        feature.criteria.clear();
        feature.title = feature.title.as_deref().and_then(|h| tool.title(h)).map(short_title);
        feature.links = self.links(&feature.body);

        let mut kept: Vec<Definition> = Vec::new();
        let mut by_name: HashMap<String, usize> = HashMap::new();
        let mut remarks = Vec::new();
        let mut last_repeated = None;
        for definition in tool.definitions(text, self.outline) {
            let index = *by_name.entry(id::loosely(&definition.name)).or_insert(kept.len());
            if index == kept.len() {
                kept.push(definition);
            } else if !kept[index].is_certain && definition.is_certain {
                kept[index] = definition;
            } else if definition.is_certain && remarks.len() < MOST_REMARKS {
                // The remark on a story stands for its criteria too.
                if definition.story.is_none() || definition.story != last_repeated {
                    remarks.push(self.repeated(&kept[index], &definition));
                    last_repeated = Some(definition.name);
                }
            }
        }
        ParsedFile {
            entities: vec![Arc::new(feature)],
            requirements: kept.iter().map(|one| Arc::new(self.requirement(one))).collect(),
            format_data: Some(FormatData::new(remarks)),
            ..ParsedFile::default()
        }
    }

    fn repeated(&self, first: &Definition, again: &Definition) -> Remark {
        let line = self.source.position(first.body.start).line;
        let says = format!("defines {} again, but the id leads to line {line}", again.name);
        let hint = "give one of them a free number".to_owned();
        RemarkKind::RepeatedRequirement.at(again.body.clone(), says, hint)
    }

    fn requirement(&self, definition: &Definition) -> Entity {
        let Definition { name, story, title, body, .. } = definition;
        let owner = story.as_ref().map_or_else(|| self.feature.to_owned(), |name| self.id(name));
        let schema = &self.features.types.requirement;
        let head = body.start..title.start;
        let mut entity =
            Entity::requirement(self.source, schema, self.id(name), &owner, head, body.clone());
        entity.title = Some(short_title(entity.text(title.clone()))).filter(|t| !t.is_empty());
        self.add_aliases(&mut entity, name);
        entity
    }

    fn tasks(&self) -> ParsedFile {
        let list = TaskList::read(&*self.features.tool, &self.source.text, self.outline);
        let hidden = self.outline.hidden(list.text);
        let mut parsed = ParsedFile::default();
        for item in &list.items {
            let mut task = self.task(&list, item);
            let first = hidden.partition_point(|span| span.end <= item.body.start);
            let within = hidden[first..].iter().take_while(|span| span.start < item.body.end);
            task.hidden.extend(within.cloned());
            let sign = &list.text[item.mark.clone()];
            if marks::status_of(self.features.layout(), sign).is_none() {
                parsed.problems.push(ProblemKind::OddCheckbox.at(
                    item.mark.start - 1..item.mark.end + 1,
                    format!("`[{sign}]` is not a checkbox, so {} is {}", task.id, task.status()),
                    "write `[ ]` or `[x]`",
                ));
            }
            parsed.entities.push(Arc::new(task));
        }
        parsed.format_data = Some(FormatData::new(list.remarks));
        parsed
    }

    fn task(&self, list: &TaskList, item: &Item) -> Entity {
        let types = &self.features.types;
        let lines = &list.lines[item.lines.clone()];
        let head = item.body.start..lines[0].content + item.label.length;
        let schema = if item.parent.is_some() { &types.subtask } else { &types.task };
        let id_of = |index: usize| self.id(&list.items[index].label.name);
        let id = self.id(&item.label.name);
        let mut task = Entity::new(self.source, schema, id, head.clone(), item.body.clone());
        for name in item.label.other_names.iter().chain([&item.label.name]) {
            self.add_aliases(&mut task, name);
        }
        let goes_on = |line: &&Line| line.is_wrapped(list.text);
        let last = lines[1..].iter().take_while(goes_on).last().filter(|_| lines[0].level == 0);
        task.title_span = head.end..last.unwrap_or(&lines[0]).span.end;
        task.title = task_title(task.text(head.clone()), task.text(task.title_span.clone()));
        self.read_state(&mut task, item);
        task.comes_after = item.comes_after.map(id_of);
        task.criteria = lines[1..].iter().filter_map(|line| self.criterion(line)).collect();
        task.links = self.links(&item.body);

        let parent = item.parent.map_or_else(|| self.feature.to_owned(), id_of);
        task.references.push(Reference::new(Relation::Parent, &parent, self.source, head));
        for mention in &item.mentions {
            let mut target = self.id(&mention.name);
            if mention.name.contains('/') {
                target.clone_from(&mention.name);
            } else if mention.relation == Relation::BlockedBy {
                let found = list.index_of(&mention.name).map(id_of);
                if mention.span.is_empty() && found.as_ref().is_none_or(|id| *id == task.id) {
                    continue;
                }
                target = found.unwrap_or(target);
            }
            let span = mention.span.clone();
            task.references.push(Reference::new(mention.relation, &target, self.source, span));
        }
        for name in item.superseded.iter().flat_map(|line| line.names.clone()) {
            if let Some(id) = list.index_of(&list.text[name.clone()]).map(id_of) {
                task.references.push(Reference::new(
                    Relation::SupersededBy,
                    &id,
                    self.source,
                    name,
                ));
            }
        }
        task
    }

    fn read_state(&self, task: &mut Entity, item: &Item) {
        let sign = &self.source.text[item.mark.clone()];
        let is_ticked = is_tick(sign);
        let usual = if is_ticked { types::DONE } else { types::READY };
        let marked = marks::status_of(self.features.layout(), sign).unwrap_or(usual);
        let mut attribute = |name: &str, value: &str| {
            task.attributes.push(Attribute {
                name: name.to_owned(),
                value: value.to_owned(),
                span: item.mark.start - 1..item.mark.end + 1,
                value_span: item.mark.clone(),
            });
        };
        if item.superseded.is_some() {
            attribute("status", superseded::STATUS);
        } else if item.is_struck && !is_ticked {
            attribute("status", types::CANCELLED);
        } else if is_ticked || item.are_subtasks_done.is_none() {
            // The open box of a parent is not its status, since its subtasks may be done.
            attribute("status", marked);
        }
        if item.is_optional {
            attribute("optional", "true");
        }
        if item.label.is_parallel {
            attribute("parallel", "true");
        }
        task.derived_status = Some(if item.is_done { types::DONE } else { marked });
        task.is_optional = item.is_optional;
        if task.is_shelved && !item.is_done {
            task.fixed_stage = Some(Stage::Retired);
        }
        if self.features.tool.current_feature() == Some(self.feature) {
            task.order = Some(0);
        }
        task.format_data = Some(FormatData::new(TaskData {
            phase: item.phase.clone(),
            mark: item.mark.clone(),
            parent: item.parent,
            has_star: item.has_star,
            are_subtasks_done: item.are_subtasks_done,
            superseded: item.superseded.clone(),
        }));
    }

    fn criterion(&self, line: &Line) -> Option<Criterion> {
        let mark = line.mark.clone()?;
        Some(Criterion {
            source: self.source.clone(),
            text: squeeze(line.text(&self.source.text)),
            checked: is_tick(&self.source.text[mark.clone()]),
            mark,
            boxed: true,
        })
    }

    fn id(&self, name: &str) -> String {
        [self.feature, "/", name].concat()
    }

    fn add_aliases(&self, entity: &mut Entity, name: &str) {
        entity.aliases.extend([self.id(name), name.to_owned()]);
        let short = self.features.tool.short_name(self.feature);
        entity.aliases.extend(short.map(|short| [short, "/", name].concat()));
        entity.is_shelved = folder::is_archived(self.feature);
    }

    /// The links in `span` that lead out of the feature's folder.
    fn links(&self, span: &Span) -> Vec<FileLink> {
        let all = &self.outline.links;
        let later = &all[all.partition_point(|link| link.span.start < span.start)..];
        let own_folder = path::parent(&self.source.path);
        let mut links = Vec::new();
        for link in later.iter().take_while(|link| link.span.start < span.end) {
            if let Some(path) = path::of_link(&self.source.path, &link.destination)
                && path::relative(&path, own_folder).is_none()
            {
                links.push(FileLink { path, span: link.span.clone() });
            }
        }
        links
    }
}

/// A strike that `head` opens before the task's number goes on in its title, unless it ends there at once.
fn task_title(head: &str, words: &str) -> Option<String> {
    let is_struck = head.matches("~~").count() % 2 == 1;
    let title = match words.strip_prefix("~~") {
        Some(after_strike) if is_struck => short_title(after_strike),
        None if is_struck => format!("~~{}", short_title(words)),
        _ => short_title(words),
    };
    Some(title).filter(|title| !title.is_empty())
}

/// The words after a number, on one line and without the signs that set the number off.
pub(in crate::format) fn short_title(text: &str) -> String {
    let text = text.trim_start_matches(|c: char| c.is_whitespace() || ":：–—|".contains(c));
    let text = text.strip_prefix("- ").unwrap_or(text);
    let mut title = squeeze(&text[..text.ceil_char_boundary(4 * TITLE_BYTES)]);
    // Bold is dropped, but not the stars of a pattern such as `src/**/a.rs`.
    if title.contains("**") && !title.contains("/**") && !title.contains("**/") {
        title = title.replace("**", "");
    }
    clip(title.trim_matches([' ', ':', '|']).to_owned(), TITLE_BYTES)
}
