//! Finds the entity in a Markdoc file.

use std::collections::HashSet;
use std::sync::Arc;

use super::{ending, entity_type, outside, requirements, tag_types};
use crate::format::ParsedFile;
use crate::format::shared::body;
use crate::limits;
use crate::model::{Attribute, Entity, Problem, ProblemKind, Reference};
use crate::schema::{EntityType, Relation, Schema, SectionRole, TypeSchema};
use crate::syntax::tag::{Argument, Fault, Form, Tag, usual_reference};
use crate::syntax::{Outline, grammar};
use crate::text::words::similar;
use crate::text::{Source, Span, Splice, lines, path};

pub(in crate::format) fn read(
    source: &Arc<Source>,
    outline: &Outline,
    schema: &Schema,
) -> ParsedFile {
    let text = &source.text;
    let tags = outline.tags(text);
    let mut parsed = ParsedFile::default();
    let opening =
        tags.iter().enumerate().find_map(|(index, tag)| Some((index, opens(text, tag, schema)?)));
    let Some((index, kind)) = opening else {
        parsed.problems.extend(unknown_type(text, &tags, schema));
        return parsed;
    };
    let open = &tags[index];
    let later = &tags[index + 1..];

    let head = attributes(text, open, kind, &mut parsed.problems).and_then(|attributes| {
        Ok((
            entity_id(&attributes, open, kind, schema.leading_id(path::file_name(&source.path)))?,
            attributes,
        ))
    });
    let (id, attributes) = match head {
        Ok(head) => head,
        Err(problem) => {
            parsed.problems.push(problem);
            parsed.unread_ids.extend(guess_id(text, open, schema));
            return parsed;
        }
    };
    let end = body_end(text, outline, open, later, schema, &mut parsed);
    let mut entity = Entity {
        attributes,
        ..Entity::new(source, kind, id, open.span.clone(), open.span.end..end)
    };
    body::read(&mut entity, outline, &mut parsed.problems);
    entity.references = body::attribute_references(&entity);
    entity.references.reserve(later.len());
    for tag in later.iter().take_while(|tag| tag.span.start < end) {
        if let Err(fault) = add_reference(&mut entity, tag) {
            parsed.problems.push(ProblemKind::MalformedTag.at(
                tag.span.start..tag.span.start + 2,
                format!("this tag is read as text: {}", fault.cause),
                "mend it, or put it in backticks if it is an example",
            ));
        }
    }
    ending::read_successors(&mut entity);
    parsed.problems.extend(bare_dependencies(&entity, outline, schema));
    let has_text_outside = !text[..open.span.start].trim().is_empty()
        || !text[lines::next(text, end)..].trim().is_empty();
    if has_text_outside {
        let extra = parsed.problems.iter().find(|problem| problem.kind == ProblemKind::ExtraEntity);
        let limit = extra.map_or(text.len(), |extra| extra.span.start);
        parsed.problems.extend(outside::problems(&entity, outline, &tags, limit));
    }
    if entity.kind == EntityType::Spec {
        requirements::read(&entity, outline, schema, &mut parsed);
    }
    parsed.entities.push(Arc::new(entity));
    parsed
}

/// An entity tag only opens one at the start of a line; anywhere else it is prose about a tag.
fn opens<'s>(text: &str, tag: &Tag, schema: &'s Schema) -> Option<&'s Arc<TypeSchema>> {
    let kind = entity_type(tag, schema).filter(|_| tag.form != Form::Close)?;
    let after_comment = text[..tag.span.start].trim_end_matches(lines::BLANK).ends_with("-->");
    (lines::is_first(text, tag.span.start) || after_comment).then_some(kind)
}

/// A file's first tag that stands where an entity's would, and has an id or a status.
fn unknown_type(text: &str, tags: &[Tag], schema: &Schema) -> Option<Problem> {
    let tag = tags
        .first()
        .filter(|tag| tag.form != Form::Close && lines::is_first(text, tag.span.start))?;
    let arguments = tag.arguments(text).ok()?;
    let name = tag.name;
    let near = similar(name, tag_types(schema).map(|known| known.name.as_str()));
    let has = |attribute| arguments.iter().any(|argument| argument.name == Some(attribute));
    // Many other tags have a `name`, as a milestone does.
    let has_short_id =
        arguments.iter().any(|argument| text[argument.span.clone()].starts_with('#'));
    if !(has("id") || has_short_id || has("status") || has("name") && !near.is_empty()) {
        return None;
    }
    let declare = format!("declare it in plan.toml, with `[types.{name}]` and `like = \"work\"`");
    let hint = match near.first() {
        Some(near) => format!("did you mean `{near}`? If not, {declare}"),
        None => declare,
    };
    let message = format!("`{name}` is not a type of this project, so the file is not read");
    Some(ProblemKind::UnknownType.at(tag.span.clone(), message, hint))
}

fn attributes(
    text: &str,
    open: &Tag,
    kind: &TypeSchema,
    problems: &mut Vec<Problem>,
) -> Result<Vec<Attribute>, Problem> {
    let type_name = &kind.name;
    let malformed = |Fault { at, cause }| {
        ProblemKind::MalformedEntityTag.at(
            at..text.ceil_char_boundary(at + 1),
            format!("the opening `{type_name}` tag cannot be read: {cause}"),
            format!(
                "write it as {{% {type_name} {}=\"…\" status=\"…\" %}}",
                kind.like.id_attribute()
            ),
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
        let span = argument.span.clone();
        let value_span = argument.value_span.clone();
        let is_id = name == "id" || name == kind.like.id_attribute();
        let value = if is_id { argument.value } else { argument.into_text() };
        found.push(body::attribute(kind, name, value, span, value_span));
    }
    Ok(found)
}

fn entity_id(
    attributes: &[Attribute],
    open: &Tag,
    kind: &TypeSchema,
    id_in_name: Option<&str>,
) -> Result<String, Problem> {
    let value = |name: &str| {
        let found = attributes.iter().find(|attribute| attribute.name == name)?;
        Some(found.value.trim().to_owned()).filter(|value| !value.is_empty())
    };
    let name = kind.like.id_attribute();
    value(name).or_else(|| value("id")).ok_or_else(|| {
        let likely = id_in_name.unwrap_or("…");
        ProblemKind::MissingId.at(
            open.span.clone(),
            format!("the `{}` tag has no `{name}`", kind.name),
            format!("add {name}=\"{likely}\""),
        )
    })
}

/// The id that an unreadable opening tag was probably meant to have.
fn guess_id(text: &str, open: &Tag, schema: &Schema) -> Option<String> {
    const REACH: usize = 500;
    let tag = &text[open.span.start..text.floor_char_boundary(open.span.end + REACH)];
    let tag = tag.split("%}").next()?;
    schema.first_id(&tag[tag.find("id")?..]).map(str::to_owned)
}

/// Where the body ends. The last closing tag counts, so that a stray one in the prose cuts nothing off.
fn body_end(
    text: &str,
    outline: &Outline,
    open: &Tag,
    later: &[Tag],
    schema: &Schema,
    parsed: &mut ParsedFile,
) -> usize {
    if open.form == Form::SelfClosing {
        return open.span.end;
    }
    let closes = |tag: &Tag| {
        tag.form == Form::Close && tag.fault.is_none() && tag.name.eq_ignore_ascii_case(open.name)
    };
    let mut end = None;
    let mut after_entity = false;
    for tag in later {
        let alone = lines::is_first(text, tag.span.start) && lines::is_last(text, tag.span.end);
        if closes(tag) && !after_entity && (alone || text[tag.span.end..].trim_start().is_empty()) {
            end = Some(tag.span.start);
        } else if let Some(id) =
            end.and(opens(text, tag, schema)).and_then(|_| guess_id(text, tag, schema))
        {
            after_entity = true;
            parsed.problems.push(ProblemKind::ExtraEntity.at(
                tag.span.clone(),
                format!("a file holds one entity, so {id} is not read"),
                "move it to a file of its own",
            ));
            parsed.unread_ids.push(id);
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
        let closing_tag = format!("{{% /{} %}}", open.name.to_lowercase());
        let problem = ProblemKind::MissingClosingTag.at(
            open.span.clone(),
            format!("the `{}` tag is never closed", open.name),
            format!("end the file with {closing_tag}"),
        );
        let repair =
            Splice::insert(text.trim_end_matches(lines::BREAK).len(), format!("\n\n{closing_tag}"));
        parsed.problems.push(Problem { repair: Some(repair), ..problem });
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
    let relation = match entity.section_at(tag.span.start).and_then(|section| section.role) {
        Some(SectionRole::BlockedBy) => Relation::BlockedBy,
        Some(SectionRole::Blocks) => Relation::Blocks,
        _ => Relation::Mention,
    };
    let to = |target| Reference::new(relation, target, &entity.source, tag.span.clone());
    if let Some(target) = usual_reference(&text[tag.span.clone()]) {
        return Ok(Some((to(target), false)));
    }
    let arguments = tag.arguments(text)?;
    let unnamed = arguments.iter().find(|argument| argument.name.is_none());
    let named = || arguments.iter().rfind(|argument| argument.name == Some("primary"));
    let primary = unnamed
        .filter(|argument| argument.is_quoted())
        .or_else(named)
        .filter(|argument| argument.is_quoted() && !argument.value.trim().is_empty())
        .ok_or(Fault { at: tag.span.start, cause: "it names no id in quotes" })?;
    let is_lenient = primary.name.is_some()
        || arguments.iter().any(|next| next.span.start == primary.span.end)
        || lines::split(&text[tag.span.clone()]).any(|line| line.trim().is_empty());
    Ok(Some((to(primary.value.trim()), is_lenient)))
}

/// Items under Blocked by or Blocks that start with an id but are no tag.
fn bare_dependencies(entity: &Entity, outline: &Outline, schema: &Schema) -> Vec<Problem> {
    if !entity.has_section(SectionRole::BlockedBy) && !entity.has_section(SectionRole::Blocks) {
        return Vec::new();
    }
    let declared: HashSet<_> = entity.dependencies().map(|r| r.target.as_str()).collect();
    let bare = |lead: Span| {
        let section = entity.section_at(lead.start)?;
        if !matches!(section.role?, SectionRole::BlockedBy | SectionRole::Blocks) {
            return None;
        }
        let rest = entity.text(lead.clone()).trim_start_matches(['*', '_', '`', '[']);
        let id = schema.leading_id(rest).filter(|id| !declared.contains(id))?;
        let start = lead.end - rest.len();
        Some(ProblemKind::BareDependency.at(
            start..start + id.len(),
            format!("{id} under \"{}\" is plain text, so it blocks nothing", section.title),
            format!("write {{% ref \"{id}\" /%}} if it is a dependency"),
        ))
    };
    outline.items.iter().filter_map(|item| bare(item.lead.clone())).collect()
}
