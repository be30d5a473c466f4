//! Finds the entity in a Markdoc file.

use std::collections::HashSet;
use std::sync::Arc;

use super::{Markdoc, entity_type, outside};
use crate::format::{Reading, body};
use crate::limits;
use crate::model::{
    Attribute, Entity, EntityType, Known, Problem, ProblemKind, Reference, Relation, id,
};
use crate::syntax::tag::{Argument, Fault, Form, Tag};
use crate::syntax::{Outline, grammar};
use crate::text::{Source, Span, lines, path};

pub(in crate::format) fn read(source: &Arc<Source>, outline: &Outline) -> Reading {
    let text = &source.text;
    let tags = outline.tags(text);
    let mut reading = Reading::default();
    let opening = tags.iter().enumerate().find_map(|(index, tag)| Some((index, opens(text, tag)?)));
    let Some((index, kind)) = opening else { return reading };
    let (open, later) = (&tags[index], &tags[index + 1..]);

    let head = attributes(text, open, kind, &mut reading.problems)
        .and_then(|attributes| Ok((entity_id(&attributes, open, kind, &source.path)?, attributes)));
    let (id, attributes) = match head {
        Ok(head) => head,
        Err(problem) => {
            reading.problems.push(problem);
            reading.unread_ids.extend(guess_id(text, open));
            return reading;
        }
    };
    let end = body_end(text, outline, open, later, &mut reading);
    let mut entity = Entity {
        attributes,
        ..Entity::new(source, &Markdoc, kind, id, open.span.clone(), open.span.end..end)
    };
    body::read(&mut entity, outline, &mut reading.problems);
    entity.references = body::attribute_references(&entity);
    for tag in later.iter().take_while(|tag| tag.span.start < end) {
        if let Err(fault) = add_reference(&mut entity, tag) {
            reading.problems.push(ProblemKind::MalformedTag.at(
                tag.span.start..tag.span.start + 2,
                format!("this tag is read as text: {}", fault.cause),
                "mend it, or put it in backticks if it is an example",
            ));
        }
    }
    reading.problems.extend(bare_dependencies(&entity, outline));
    let has_text_outside = !text[..open.span.start].trim().is_empty()
        || !text[lines::next(text, end)..].trim().is_empty();
    if has_text_outside {
        let extra =
            reading.problems.iter().find(|problem| problem.kind == ProblemKind::ExtraEntity);
        let limit = extra.map_or(text.len(), |extra| extra.span.start);
        reading.problems.extend(outside::problems(&entity, outline, &tags, limit));
    }
    reading.entities.push(Arc::new(entity));
    reading
}

/// An entity tag only opens one at the start of a line; anywhere else it is prose about a tag.
fn opens(text: &str, tag: &Tag) -> Option<EntityType> {
    let kind = entity_type(tag).filter(|_| tag.form != Form::Close)?;
    let after_comment = text[..tag.span.start].trim_end_matches(lines::BLANK).ends_with("-->");
    (lines::is_first(text, tag.span.start) || after_comment).then_some(kind)
}

fn attributes(
    text: &str,
    open: &Tag,
    kind: EntityType,
    problems: &mut Vec<Problem>,
) -> Result<Vec<Attribute>, Problem> {
    let malformed = |Fault { at, cause }| {
        ProblemKind::MalformedEntityTag.at(
            at..text.ceil_char_boundary(at + 1),
            format!("the opening `{kind}` tag cannot be read: {cause}"),
            format!("write it as {{% {kind} {}=\"…\" status=\"…\" %}}", kind.id_attribute()),
        )
    };
    let arguments = open.arguments(text).map_err(malformed)?;
    let mut found: Vec<Attribute> = Vec::with_capacity(arguments.len().min(limits::ATTRIBUTES));
    let has_id = arguments.iter().any(|argument| argument.name == Some("id"));
    // Markdoc's `#name` is short for `id="name"`. Beside an `id` it can only be meant as an anchor.
    let is_short_id = |argument: &Argument| text[argument.span.clone()].starts_with('#');
    let short_id = arguments.iter().rposition(is_short_id).filter(|_| !has_id);
    for (index, mut argument) in arguments.into_iter().enumerate() {
        if found.len() > limits::ATTRIBUTES {
            break;
        }
        let written = &text[argument.span.clone()];
        let name = match argument.name {
            Some(name) => name,
            None if short_id == Some(index) => {
                argument.value.remove(0);
                argument.value_span.start += 1;
                "id"
            }
            // A class or an anchor.
            None if written.starts_with(['.', '#']) => continue,
            None if index == 0 && grammar::value_end(written, 0) == Some(written.len()) => {
                "primary"
            }
            None => {
                let cause = "this is not `name=\"value\"`";
                return Err(malformed(Fault { at: argument.span.start, cause }));
            }
        };
        if found.iter().any(|earlier| earlier.name == name) {
            problems.push(ProblemKind::RepeatedAttribute.at(
                argument.span.clone(),
                format!("`{name}` is given more than once"),
                "keep only the right one",
            ));
        }
        let (span, value_span) = (argument.span.clone(), argument.value_span.clone());
        let is_id = name == "id" || name == kind.id_attribute();
        let value = if is_id { argument.value } else { argument.into_text() };
        found.push(body::attribute(kind, name, value, span, value_span));
    }
    Ok(found)
}

fn entity_id(
    attributes: &[Attribute],
    open: &Tag,
    kind: EntityType,
    path: &str,
) -> Result<String, Problem> {
    let value = |name: &str| {
        let found = attributes.iter().find(|attribute| attribute.name == name)?;
        Some(found.value.trim().to_owned()).filter(|value| !value.is_empty())
    };
    let name = kind.id_attribute();
    value(name).or_else(|| value("id")).ok_or_else(|| {
        let likely = id::leading(path::file_name(path)).unwrap_or("…");
        ProblemKind::MissingId.at(
            open.span.clone(),
            format!("the `{kind}` tag has no `{name}`"),
            format!("add {name}=\"{likely}\""),
        )
    })
}

/// The id that an unreadable opening tag was probably meant to have.
fn guess_id(text: &str, open: &Tag) -> Option<String> {
    const REACH: usize = 500;
    let tag = &text[open.span.start..text.floor_char_boundary(open.span.end + REACH)];
    let tag = tag.split("%}").next()?;
    id::first(&tag[tag.find("id")?..]).map(str::to_owned)
}

/// Where the body ends. The last closing tag counts, so that a stray one in the prose cuts nothing off.
fn body_end(
    text: &str,
    outline: &Outline,
    open: &Tag,
    later: &[Tag],
    reading: &mut Reading,
) -> usize {
    if open.form == Form::SelfClosing {
        return open.span.end;
    }
    let closes = |tag: &Tag| {
        tag.form == Form::Close && tag.fault.is_none() && tag.name.eq_ignore_ascii_case(open.name)
    };
    let (mut end, mut after_entity) = (None, false);
    for tag in later {
        let alone = lines::is_first(text, tag.span.start) && lines::is_last(text, tag.span.end);
        if closes(tag) && !after_entity && (alone || text[tag.span.end..].trim_start().is_empty()) {
            end = Some(tag.span.start);
        } else if let Some(id) = end.and(opens(text, tag)).and_then(|_| guess_id(text, tag)) {
            after_entity = true;
            reading.problems.push(ProblemKind::ExtraEntity.at(
                tag.span.clone(),
                format!("a file holds one entity, so {id} is not read"),
                "move it to a file of its own",
            ));
            reading.unread_ids.push(id);
        }
    }
    // A fence that never closes swallows the closing tag too. It is reported; the tag is still there.
    let swallowed = || {
        let last = text.rfind("{%").filter(|_| outline.fences.last().is_some_and(|f| !f.closed))?;
        let tag = Tag::read(text, last);
        (closes(&tag) && last >= open.span.end && text[tag.span.end..].trim().is_empty())
            .then_some(last)
    };
    end.or_else(swallowed).unwrap_or_else(|| {
        reading.problems.push(ProblemKind::MissingClosingTag.at(
            open.span.clone(),
            format!("the `{}` tag is never closed", open.name),
            format!("end the file with {{% /{} %}}", open.name),
        ));
        text.len()
    })
}

/// Gives the entity the reference that `tag` makes, if it makes one.
pub(in crate::format) fn add_reference(entity: &mut Entity, tag: &Tag) -> Result<(), Fault> {
    if let Some((reference, is_lenient)) = reference(entity, tag)? {
        if is_lenient {
            entity.lenient.push(tag.span.clone());
        }
        entity.references.push(reference);
    }
    Ok(())
}

/// The reference that `tag` makes, and whether it has a form that earlier releases took for text.
pub(super) fn reference(entity: &Entity, tag: &Tag) -> Result<Option<(Reference, bool)>, Fault> {
    tag.fault.map_or(Ok(()), Err)?;
    if !matches!(tag.name, "ref" | "xref") || tag.form == Form::Close {
        return Ok(None);
    }
    let text = &entity.source.text;
    let arguments = tag.arguments(text)?;
    let unnamed = arguments.iter().find(|argument| argument.name.is_none());
    let named = || arguments.iter().rfind(|argument| argument.name == Some("primary"));
    let primary = unnamed
        .filter(|argument| argument.is_quoted())
        .or_else(named)
        .filter(|argument| argument.is_quoted() && !argument.value.trim().is_empty())
        .ok_or(Fault { at: tag.span.start, cause: "it names no id in quotes" })?;
    let target = primary.value.trim().to_owned();
    let is_lenient = primary.name.is_some()
        || arguments.iter().any(|next| next.span.start == primary.span.end)
        || lines::split(&text[tag.span.clone()]).any(|line| line.trim().is_empty());
    let relation = match entity.section_at(tag.span.start).and_then(|section| section.known) {
        Some(Known::BlockedBy) => Relation::BlockedBy,
        Some(Known::Blocks) => Relation::Blocks,
        _ => Relation::Mention,
    };
    Ok(Some((Reference { relation, target, span: tag.span.clone() }, is_lenient)))
}

/// Items under Blocked by or Blocks that start with an id but are no tag.
fn bare_dependencies(entity: &Entity, outline: &Outline) -> Vec<Problem> {
    let declared: HashSet<_> = entity.dependencies().map(|r| r.target.as_str()).collect();
    let bare = |lead: Span| {
        let section = entity.section_at(lead.start)?;
        matches!(section.known?, Known::BlockedBy | Known::Blocks).then_some(())?;
        let rest = entity.text(lead.clone()).trim_start_matches(['*', '_', '`', '[']);
        let id = id::leading(rest).filter(|id| !declared.contains(id))?;
        let start = lead.end - rest.len();
        Some(ProblemKind::BareDependency.at(
            start..start + id.len(),
            format!("{id} under \"{}\" is plain text, so it blocks nothing", section.title),
            format!("write {{% ref \"{id}\" /%}} if it is a dependency"),
        ))
    };
    outline.items.iter().filter_map(|item| bare(item.lead.clone())).collect()
}
