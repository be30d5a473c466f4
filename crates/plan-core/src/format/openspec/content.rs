//! Edits what a change or a spec says. A change has its title and its sections in its proposal.

use std::sync::Arc;

use super::change::{self, PROPOSAL};
use super::place::Place;
use super::{OpenSpec, scan, tasks};
use crate::format::shared::content::{self, items, sections, title};
use crate::format::shared::prose;
use crate::format::{Content, ContentFiles, Document, ParsedFile};
use crate::model::Entity;
use crate::schema::Schema;
use crate::text::words::leading_number;
use crate::text::{Source, Splice, lines, path};
use crate::{Error, ErrorCode, Result};

pub(super) fn files(openspec: &OpenSpec, entity: &Entity) -> Result<ContentFiles> {
    let own = entity.path();
    let Some(Place::Change { file, .. }) = openspec.place(own) else {
        return Ok(ContentFiles::only(own));
    };
    let folder = &own[..own.len() - file.len()];
    let mut paths = vec![own];
    paths.extend(entity.attachments.iter().map(|attachment| attachment.source.path.as_str()));
    let is_proposal = |other: &str| other[folder.len()..].eq_ignore_ascii_case(PROPOSAL);
    let proposal = paths.iter().copied().find(|other| is_proposal(other));

    let holds_tasks = |other: &str| entity.criteria.iter().any(|task| task.source.path == other);
    if proposal.is_some_and(holds_tasks) {
        let message = format!("{} has tasks in its proposal, by a schema of its own", entity.id);
        return Err(Error::invalid(message).with_hint(format!("change it by hand, in {folder}")));
    }
    let is_task_file = openspec.settings.is_task_file(file);
    // A change goes by another file than its proposal only if that is for its tasks.
    let has_no_task_file =
        entity.criteria.is_empty() && proposal.is_none_or(|proposal| proposal == own);
    let criteria = if is_task_file && entity.criteria.iter().all(|task| task.source.path == own) {
        Some(own.to_owned())
    } else {
        has_no_task_file.then(|| format!("{folder}{}", openspec.settings.task_file))
    };
    paths.retain(|&other| path::is_markdown(other) && !is_proposal(other) && !holds_tasks(other));
    Ok(ContentFiles {
        prose: proposal.map_or_else(|| format!("{folder}{PROPOSAL}"), str::to_owned),
        has_title: true,
        criteria,
        others: paths.into_iter().map(str::to_owned).collect(),
    })
}

/// A file of a change that gives no entity by itself, read as if it were the whole change.
pub(super) fn as_entity(openspec: &OpenSpec, document: Document) -> Document {
    let source = &document.source;
    let Some(Place::Change { folder, .. }) = openspec.place(&source.path) else { return document };
    if !document.entities().is_empty() || document.doubt().is_some() {
        return document;
    }
    let parsed = scan::checked(source, || {
        let mut parsed = ParsedFile::default();
        let mut entity = change::entity_in(openspec, source, folder, &mut parsed.problems);
        entity.title = change::title_in(source);
        if let Some((_, span)) = scan::title(&source.text).filter(|(heading, _)| heading != "Why") {
            entity.title_span = span;
        }
        parsed.entities.push(Arc::new(entity));
        parsed
    });
    Document { source: source.clone(), parsed: Arc::new(parsed) }
}

pub(super) fn splices(
    document: &Document,
    entity: &Entity,
    change: &Content,
) -> Result<Vec<Splice>> {
    if !entity.kind.is_task() {
        return content::splices_without_criteria(document, entity, change);
    }
    let line = |text: &str| prose::line(text, Schema::built_in());
    match *change {
        Content::Title(new) => title::set(entity, new, "Proposal:"),
        Content::AddCriterion(text) => Ok(vec![add_task(document, entity, &line(text))?]),
        Content::RewordCriterion { index, text } => {
            let old = &entity.criteria[index].text;
            check_number_stays(entity, old, text)?;
            let number = task_number(old).filter(|_| task_number(text).is_none());
            let number = number.and_then(|_| old.split_inclusive(' ').next()).unwrap_or_default();
            // Bold that starts before the number may end only after the words.
            let number = if number.matches("**").count() == 1 {
                number.replace("**", "")
            } else {
                number.to_owned()
            };
            let wording = entity.criterion_wording(index);
            Ok(vec![Splice::replace(
                wording,
                format!("{} {}", number.trim_end(), line(text)).trim_start(),
            )])
        }
        _ => {
            let splices = content::splices(document, entity, change, Schema::built_in())?;
            check_no_new_box(entity, &splices)?;
            Ok(splices)
        }
    }
}

/// Outside the task file a box is not read, but the schema of a change may count it as a task.
fn check_no_new_box(change: &Entity, splices: &[Splice]) -> Result<()> {
    let is_task_file = change.derived_status.is_some();
    if is_task_file {
        return Ok(());
    }
    let text = Splice::apply(&change.source.text, splices.to_vec());
    let result = Arc::new(Source::decode(String::new(), text.into_bytes()));
    if tasks::read(&result).len() <= tasks::read(&change.source).len() {
        return Ok(());
    }
    let message =
        format!("{} was not changed: a new box there would look like a task", change.path());
    Err(Error::new(ErrorCode::UnsafeEdit, message).with_hint("add it as a criterion instead"))
}

/// The `1.2` that a task starts with. The `3` of "3 retries" is no such number.
fn task_number(text: &str) -> Option<&str> {
    let number = leading_number(text)?;
    let rest = &text[text.find(number)? + number.len()..];
    (number.contains('.') || rest.starts_with('.')).then_some(number)
}

/// Another number may be meant as the task's, or as its first word, as in "1.5x faster".
fn check_number_stays(change: &Entity, old: &str, new: &str) -> Result<()> {
    match (task_number(old), task_number(new)) {
        (None, _) => check_number_is_free(change, new),
        (Some(own), Some(other)) if own != other => {
            let message = format!("the task {own} of {} cannot become {other}", change.id);
            let hint = format!("if {other} is one of its words, put {own} before it");
            Err(Error::invalid(message).with_hint(hint))
        }
        _ => Ok(()),
    }
}

/// Refuses the words of a task if they start with a number that the change has.
fn check_number_is_free(change: &Entity, text: &str) -> Result<()> {
    let Some(number) = task_number(text) else { return Ok(()) };
    if change.criteria.iter().any(|task| task_number(&task.text) == Some(number)) {
        let message = format!("{} has a task {number} already", change.id);
        return Err(Error::invalid(message).with_hint("give a free number, or none"));
    }
    Ok(())
}

/// A task gets the next number of the last group. One that brings a number joins the group of that.
fn add_task(document: &Document, change: &Entity, text: &str) -> Result<Splice> {
    let numbers: Vec<_> = change.criteria.iter().map(|task| task_number(&task.text)).collect();
    let own = task_number(text);
    check_number_is_free(change, text)?;
    let group = own.map(group_of);
    let in_group =
        numbers.iter().rposition(|number| group.is_none() || number.map(group_of) == group);
    let Some(near) = in_group else {
        let group = group.unwrap_or("1");
        let task =
            if own.is_some() { format!("- [ ] {text}") } else { format!("- [ ] 1.1 {text}") };
        let heading =
            change.sections.iter().find(|section| leading_number(&section.title) == Some(group));
        return match heading {
            Some(section) => {
                let old = change.text(sections::content(document, change, section)?);
                let old = lines::normalise(old);
                sections::fill(document, change, section, format!("{old}\n\n{task}").trim_start())
            }
            None => sections::start(document, change, &format!("{group}. Tasks"), &task),
        };
    };
    let at = change.criteria[near].mark.start;
    let start = change.section_at(at).map_or(0, |section| section.span.start);
    let last = items::last_criterion(change, &(start..at + 1)).unwrap_or(near);
    let number =
        numbers[last].filter(|_| own.is_none()).and_then(|last| next_number(last, &numbers));
    let words = format!("[ ] {}{text}", number.unwrap_or_default());
    Ok(items::add_after(change, change.criterion_block(last), &words))
}

fn group_of(number: &str) -> &str {
    number.split('.').next().unwrap_or(number)
}

/// The first number after all those that start as `last` does, with the space that follows it.
fn next_number(last: &str, taken: &[Option<&str>]) -> Option<String> {
    let stem = &last[..last.rfind('.').map_or(0, |dot| dot + 1)];
    let value = |number: &str| {
        let rest = number.strip_prefix(stem)?;
        rest.split(|c: char| !c.is_ascii_digit()).next()?.parse::<u32>().ok()
    };
    let next = taken.iter().filter_map(|number| value((*number)?)).max()?.checked_add(1)?;
    Some(format!("{stem}{next}{} ", if stem.is_empty() { "." } else { "" }))
}
