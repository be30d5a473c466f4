//! Reads one file into its entity.

use std::sync::Arc;

use super::{Backlog, Folder, body, ending, ids, types};
use crate::format::ParsedFile;
use crate::format::shared::body::attribute_references;
use crate::format::shared::front_matter::FrontMatter;
use crate::model::{Entity, FormatData, Problem, ProblemKind};
use crate::schema::{EntityType, Stage, value};
use crate::syntax::Outline;
use crate::text::words::squeeze;
use crate::text::{Source, lines, path};

pub(super) fn read(backlog: &Backlog, source: &Arc<Source>, folder: Folder) -> ParsedFile {
    let outline = Outline::skim(&source.text);
    let named = ids::in_name(path::file_name(&source.path), &backlog.settings.prefix);
    let mut parsed = ParsedFile::of_markdown(source, &outline, || {
        let mut parsed = ParsedFile::default();
        match (entity(backlog, source, folder, &outline, &mut parsed.problems), &named) {
            (Some(entity), _) => parsed.entities.push(Arc::new(entity)),
            (None, Some(id)) => parsed.problems.push(missing_id(&source.text, id)),
            // A file with no id in its name or its text, such as a readme, is no task.
            (None, None) => parsed.problems.clear(),
        }
        parsed
    });
    if parsed.entities.is_empty() {
        parsed.unread_ids.extend(named);
    }
    parsed
}

fn missing_id(text: &str, id: &str) -> Problem {
    let first_line = 0..lines::end(text, 0);
    if FrontMatter::find(text).is_some() {
        let hint = format!("add the line `id: {id}`");
        return ProblemKind::MissingId.at(first_line, "the front matter has no `id`", hint);
    }
    ProblemKind::MissingId.at(
        first_line,
        format!("the file is named for {id}, but does not start with front matter"),
        format!("start it with `id: {id}` and its other fields, between two lines `---`"),
    )
}

fn entity(
    backlog: &Backlog,
    source: &Arc<Source>,
    folder: Folder,
    outline: &Outline,
    problems: &mut Vec<Problem>,
) -> Option<Entity> {
    let front = FrontMatter::find(&source.text)?;
    let schema = match folder {
        Folder::Decisions => &backlog.types.decision,
        Folder::Milestones | Folder::ArchivedMilestones => &backlog.types.milestone,
        _ => &backlog.types.task,
    };
    let prose = front.span.end..source.text.len();
    let head = lines::trim(&source.text, front.span.clone());
    let mut entity = Entity::new(source, schema, String::new(), head, prose);
    front.read(&mut entity, problems);
    read_bare_handles(&mut entity, problems);
    entity.id = entity.get("id")?.to_owned();
    entity.title = entity.get("title").map(squeeze);
    entity.title_span = entity.span_of("title");
    let is_bug = entity.get("type").is_some_and(|kind| kind.eq_ignore_ascii_case(types::BUG));
    if is_bug && entity.kind.is_task() {
        entity.schema = backlog.types.bug.clone();
        entity.kind = EntityType::Bug;
    }

    body::read(&mut entity, outline, problems);
    entity.references = attribute_references(&entity);
    entity.aliases = aliases(&entity);
    entity.order = entity.get("ordinal").and_then(|n| n.parse::<f64>().ok()).map(|n| n as i64);
    entity.format_data = Some(FormatData::new(folder));
    entity.is_shelved = folder.stage().is_some();
    entity.fixed_stage = folder.stage();
    if folder == Folder::ArchivedMilestones {
        entity.derived_status = Some(types::ARCHIVED_MILESTONE);
    }
    // Only the last listed status means done, even where another word sounds like it.
    if folder == Folder::Tasks && entity.schema.meaning_of(entity.status()).is_none() {
        entity.fixed_stage = Some(Stage::Upcoming);
    }
    ending::read_successors(&mut entity);
    Some(entity)
}

/// `assignee: @ada` and `assignee: [@ada, @bo]` are not YAML, but Backlog.md takes them.
fn read_bare_handles(entity: &mut Entity, problems: &mut Vec<Problem>) {
    let people =
        entity.attributes.iter_mut().filter(|a| matches!(&*a.name, "assignee" | "reporter"));
    for attribute in people.filter(|attribute| !attribute.value.contains(lines::BREAK)) {
        let is_about_it = |problem: &Problem| {
            problem.kind == ProblemKind::MalformedFrontMatter && problem.span == attribute.span
        };
        let Some(index) = problems.iter().position(is_about_it) else { continue };
        if let Some(list) = attribute.value.strip_prefix('[').and_then(|v| v.strip_suffix(']')) {
            let names = value::entries(list).map(|name| name.trim_matches(['"', '\'']));
            attribute.value = Vec::from_iter(names).join(", ");
        } else if !attribute.value.starts_with('@') {
            continue;
        }
        problems.remove(index);
    }
}

fn aliases(entity: &Entity) -> Vec<String> {
    let mut aliases = vec![entity.id.clone()];
    let number = entity.schema.prefix.as_ref().and_then(|prefix| ids::number(&entity.id, prefix));
    if entity.kind == EntityType::Milestone {
        aliases.extend(number.map(str::to_owned));
        aliases.extend(entity.title.clone());
    } else if let Some(number) = number.filter(|_| entity.kind.is_task()) {
        aliases.push(number.to_owned());
        aliases.push(format!("{}-{number}", ids::USUAL_PREFIX));
    }
    aliases
}
