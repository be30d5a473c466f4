//! Finds the entity in a Markdoc file.

use std::collections::HashSet;
use std::sync::Arc;

use super::{Markdoc, entity_type};
use crate::format::{Reading, body};
use crate::limits;
use crate::model::{
    Attribute, Entity, EntityType, Known, Problem, ProblemKind, Reference, Relation, id,
};
use crate::syntax::Outline;
use crate::syntax::tag::{Fault, Form, Tag};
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
        match reference(&entity, tag) {
            Ok(reference) => entity.references.extend(reference),
            Err(fault) => reading.problems.push(ProblemKind::MalformedTag.at(
                tag.span.start..tag.span.start + 2,
                format!("this tag is read as text: {}", fault.cause),
                "mend it, or put it in backticks if it is an example",
            )),
        }
    }
    reading.problems.extend(bare_dependencies(&entity, outline));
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
    for argument in arguments {
        if found.len() > limits::ATTRIBUTES {
            break;
        }
        let name = match argument.name {
            Some(name) => name,
            // Markdoc's shorthand for a class or an anchor.
            None if text[argument.span.clone()].starts_with(['.', '#']) => continue,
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
        found.push(body::attribute(kind, name, argument.value, argument.span, argument.value_span));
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

pub(in crate::format) fn reference(entity: &Entity, tag: &Tag) -> Result<Option<Reference>, Fault> {
    tag.fault.map_or(Ok(()), Err)?;
    if !matches!(tag.name, "ref" | "xref") || tag.form == Form::Close {
        return Ok(None);
    }
    let text = &entity.source.text;
    let primary = tag.arguments(text)?.into_iter().find(|argument| argument.name.is_none());
    let quoted = primary.filter(|argument| argument.span != argument.value_span);
    let target = quoted.map(|argument| argument.value.trim().to_owned());
    let cause = "it names no id in quotes";
    let target = target.filter(|id| !id.is_empty()).ok_or(Fault { at: tag.span.start, cause })?;
    let relation = match entity.section_at(tag.span.start).and_then(|section| section.known) {
        Some(Known::BlockedBy) => Relation::BlockedBy,
        Some(Known::Blocks) => Relation::Blocks,
        _ => Relation::Mention,
    };
    Ok(Some(Reference { relation, target, span: tag.span.clone() }))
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
