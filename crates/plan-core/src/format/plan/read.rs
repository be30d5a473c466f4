//! Reads a plan in any dialect.
//!
//! A file is *declared* a plan by the heading `# Plan: …`, in any folder. In a folder of plans every
//! other file is one too. The first release passed those over, so nothing in them is an error.

use std::sync::Arc;

use super::checks::Doubts;
use super::landmarks::{self, Landmark};
use super::spelling::Topic;
use super::todos::{self, Todos};
use super::{files, named_files, outer_items, own_prose, part, search, status, steps, title};
use crate::format::shared::front_matter::{self, FrontMatter};
use crate::format::shared::{body, bounds};
use crate::format::{ParsedFile, markdoc};
use crate::model::{Criterion, Entity, FileLink, FormatData, Problem, ProblemKind, StepForm};
use crate::schema::{Conventions, EntityType, Schema, SectionRole, TypeSchema};
use crate::syntax::Outline;
use crate::text::{Source, Span, path};

/// Gives `None` unless the file's first heading declares it a plan.
pub(in crate::format) fn declared(
    source: &Arc<Source>,
    whole: &Outline,
    schema: &Schema,
) -> Option<ParsedFile> {
    let text = &source.text;
    let front = FrontMatter::find(text);
    // Most files are no plan, and this spares them a second outline.
    if front.is_none() {
        title::declared(text, whole, schema)?;
    }
    let start = front.as_ref().map_or(0, |front| front.span.end);
    let (outline, _) = own_prose(text, start, whole);
    let (head, title) = title::declared(text, &outline, schema)?;

    let mut reader = Reader::new(source, schema, front, head, &outline);
    reader.entity.title = Some(title).filter(|title| !title.is_empty());
    reader.read_parts(true);
    // Until fences could nest, these references were read as code.
    let uncovered = reader.entity.references.iter().filter(|r| whole.is_inert(r.span.start));
    let uncovered: Vec<_> = uncovered.map(|reference| reference.span.clone()).collect();
    reader.entity.lenient.extend(uncovered.into_iter().filter(|span| span.start >= start));
    let mut parsed = reader.finish();
    if let Some(problem) = bounds::of_outline(&outline) {
        parsed.refuse(problem);
    }
    Some(parsed)
}

/// Reads a file that is a plan only by the folder that it lies in.
pub(in crate::format) fn undeclared(
    source: &Arc<Source>,
    whole: &Outline,
    schema: &Schema,
) -> ParsedFile {
    let text = &source.text;
    // A rule above the title and another further down are no front matter.
    let holds_title = |front: &FrontMatter| {
        let inside = &text[front.inside.clone()];
        inside.starts_with(char::is_whitespace) && inside.trim_start().starts_with("# ")
    };
    let front = FrontMatter::find(text).filter(|front| !holds_title(front));
    let start = front.as_ref().map_or(0, |front| front.span.end);
    let (outline, _) = own_prose(text, start, whole);
    let heading = outline.headings.iter().find(|heading| heading.level == 1 && !heading.nested);
    let head = heading.map_or(start..start, |heading| heading.span.clone());

    let mut reader = Reader::new(source, schema, front, head, &outline);
    reader.problems.retain(|problem| {
        problem.kind != ProblemKind::MalformedFrontMatter || problem.span.start >= start
    });
    let entity = &mut reader.entity;
    entity.lenient = Vec::from_iter(Some(0..text.len() + 1));
    entity.aliases.extend(entity.id.strip_suffix(".plan").map(str::to_owned));
    if let Some(status) = entity.attributes.iter_mut().find(|field| field.name == "status") {
        status.value = status::shortened(&status.value);
    }
    title::settle(entity);
    reader.read_parts(false);
    reader.keep_only_ids_as_references();

    let excess = bounds::of_outline(&outline).or_else(|| bounds::of_entity(&reader.entity));
    match excess {
        Some(excess) => {
            let message = format!("skipped: {}", excess.message);
            let problem = ProblemKind::SkippedFile.at(excess.span, message, excess.hint);
            ParsedFile { problems: vec![problem], ..ParsedFile::default() }
        }
        None => reader.finish(),
    }
}

/// Whether `plan` was read by [`undeclared`].
pub(in crate::format) fn is_undeclared(plan: &Entity) -> bool {
    plan.is_lenient(plan.source.text.len())
}

struct Reader<'a> {
    entity: Entity,
    outline: &'a Outline,
    todos: Option<Todos>,
    problems: Vec<Problem>,
}

impl<'a> Reader<'a> {
    /// Reads the front matter, the id, the sections and the boxes.
    fn new(
        source: &Arc<Source>,
        schema: &Schema,
        front: Option<FrontMatter>,
        head: Span,
        outline: &'a Outline,
    ) -> Self {
        let text = &source.text;
        let body = front.as_ref().map_or(0, |front| front.span.end)..text.len();
        let mut entity =
            Entity::new(source, schema.of(EntityType::Plan), String::new(), head, body);
        let mut problems = Vec::new();
        match &front {
            Some(front) => front.read(&mut entity, &mut problems),
            None => problems.extend(unclosed_front_matter(text, entity.head.start)),
        }
        let todos = front.and_then(|front| todos::read(source, front.inside));
        if let Some(Todos { span, .. }) = &todos {
            entity.attributes.retain(|attribute| !span.contains(&attribute.span.start));
            problems.retain(|problem| !span.contains(&problem.span.start));
        }
        entity.id = id(&entity, &mut problems);
        body::read(&mut entity, outline, &mut problems);
        Self { entity, outline, todos, problems }
    }

    fn read_parts(&mut self, is_declared: bool) {
        let landmarks = landmarks::find(&self.entity, self.outline);
        let entity = &mut self.entity;
        let mut is_ours = is_declared;
        let uncounted;
        if let Some(todos) = self.todos.take() {
            entity.steps = todos.steps;
            uncounted = todos.unread;
            is_ours = false;
        } else if is_declared && let Some(list) = steps::of_list(entity, self.outline, &landmarks) {
            entity.steps = list;
            uncounted = search::uncounted(entity, &landmarks, true);
        } else {
            entity.steps = steps::of_any_dialect(entity, self.outline, &landmarks);
            uncounted = search::uncounted(entity, &landmarks, false);
            is_ours &= entity.steps.is_empty();
        }
        if is_declared {
            entity.files = files::read(entity, self.outline);
        }
        if entity.files.is_empty() {
            entity.files = named_files::read(entity, &landmarks);
        }
        if !is_ours {
            let ours = TypeSchema::clone(&entity.schema);
            entity.schema = Arc::new(TypeSchema { conventions: Conventions::Foreign, ..ours });
            settle_sections(entity, &landmarks);
            let is_in_step = |at| entity.steps.binary_search_by_key(&at, |s| s.mark.start).is_ok();
            self.problems.retain(|problem| {
                problem.kind != ProblemKind::OddCheckbox || !is_in_step(problem.span.start + 1)
            });
        }
        settle_criteria(entity, self.outline);
        let status = read_status(entity, &landmarks, uncounted.as_ref());
        entity.format_data = Some(FormatData::new(Doubts { status, uncounted }));
        read_references(entity, self.outline);
    }

    /// Other tools put paths and sentences under keys such as `parent`. A path is a link.
    fn keep_only_ids_as_references(&mut self) {
        let entity = &mut self.entity;
        for reference in std::mem::take(&mut entity.references) {
            let target = &reference.target;
            let is_prose = target.contains(char::is_whitespace) || target.contains("://");
            if reference.span.start >= entity.body.start || !is_prose && !path::is_markdown(target)
            {
                entity.references.push(reference);
            } else if !is_prose {
                let from = if target.contains('/') && !target.starts_with('.') {
                    ""
                } else {
                    entity.path()
                };
                let link =
                    path::of_link(from, target).map(|path| FileLink { path, span: reference.span });
                entity.links.extend(link);
            }
        }
    }

    fn finish(self) -> ParsedFile {
        let entities = vec![Arc::new(self.entity)];
        ParsedFile { entities, problems: self.problems, ..ParsedFile::default() }
    }
}

fn unclosed_front_matter(text: &str, title_at: usize) -> Option<Problem> {
    // A plan without a top heading has nothing above its title.
    (title_at > 0).then(|| front_matter::unclosed(text, title_at)).flatten()
}

/// The `id` of the front matter, or else the file's stem.
fn id(entity: &Entity, problems: &mut Vec<Problem>) -> String {
    let stem = path::stem(entity.path());
    let id = entity.get("id").unwrap_or(stem);
    // Such a plan has always gone by its stem, and other files may refer to it so.
    if id != stem && entity.is_lenient(entity.span_of("id").start) {
        problems.push(ProblemKind::MalformedFrontMatter.at(
            entity.span_of("id"),
            format!("an `id` between braces does not name the plan, which goes by {stem}"),
            "write the front matter as `key: value` lines, or name the file for the id",
        ));
        return stem.to_owned();
    }
    id.to_owned()
}

/// Gives the sections of another dialect their roles, and titles that no tick changes.
fn settle_sections(entity: &mut Entity, landmarks: &[Landmark]) {
    let text = &entity.source.text;
    let headings = || landmarks.iter().filter(|landmark| landmark.level() == Some(2));
    let has_criteria = headings().any(|heading| heading.topic == Some(Topic::Criteria));
    // Every second-level heading starts a section.
    for (section, heading) in entity.sections.iter_mut().zip(headings()) {
        if heading.numbered.is_some() {
            section.title = part::name(text, heading);
        }
        section.role = section.role.or(match heading.topic {
            Some(Topic::Criteria) => Some(SectionRole::AcceptanceCriteria),
            Some(Topic::Requirements) if !has_criteria => Some(SectionRole::AcceptanceCriteria),
            Some(Topic::Checks) => Some(SectionRole::Verification),
            _ => None,
        });
    }
}

/// Steps are not criteria, and a plain bullet under Acceptance Criteria is one.
fn settle_criteria(entity: &mut Entity, outline: &Outline) {
    let text = &entity.source.text;
    let is_step = |at| {
        let found = entity.steps.binary_search_by_key(&at, |step| step.mark.start);
        found.is_ok_and(|index| entity.steps[index].form == StepForm::Item)
    };
    let plain = outer_items(entity, outline, SectionRole::AcceptanceCriteria)
        .into_iter()
        .filter(|item| !item.quoted && item.mark(text).is_none())
        .filter(|item| !matches!(&text[item.lead.clone()], "" | "[ ]" | "[x]" | "[X]" | "[]"))
        .map(|item| Criterion {
            source: entity.source.clone(),
            text: item.unwrapped(text, item.lead.clone()),
            checked: false,
            mark: item.lead.start..item.lead.start,
            boxed: false,
        });
    entity.criteria.extend(plain);
    entity.criteria.retain(|criterion| !is_step(criterion.mark.start));
    entity.criteria.sort_by_cached_key(|criterion| criterion.mark.start);
}

/// Gives the line of a status that means nothing known.
fn read_status(
    entity: &mut Entity,
    landmarks: &[Landmark],
    uncounted: Option<&Span>,
) -> Option<Span> {
    let mut unclear = None;
    if entity.attribute("status").is_none()
        && let Some(line) = status::line(entity, landmarks)
    {
        match status::attribute(entity, line.clone()) {
            Some(attribute) => entity.attributes.push(attribute),
            None => unclear = Some(line),
        }
    }
    status::settle(entity, uncounted);
    let is_unknown =
        |word| entity.schema.meaning_of(word).is_none() && entity.fixed_stage.is_none();
    if entity.schema.conventions == Conventions::Foreign
        && entity.get("status").is_some_and(is_unknown)
    {
        unclear = entity.attribute("status").map(|status| status.value_span.clone());
    }
    unclear
}

fn read_references(entity: &mut Entity, outline: &Outline) {
    let source = entity.source.clone();
    entity.references = body::attribute_references(entity);
    // Text in a plan that only looks like a tag is some template's, and no mistake.
    for tag in outline.tags(&source.text) {
        let _ = markdoc::add_reference(entity, &tag);
    }
    markdoc::ending::read_successors(entity);
    for link in &outline.links {
        let destination = &link.destination;
        let mut paths = Vec::from_iter(path::of_link(&source.path, destination));
        // Agents often start a link from the project root, so it may mean either file.
        let is_from_here = ["./", "../", "/"].iter().any(|start| destination.starts_with(start));
        let has_folder = destination.split('#').next().is_some_and(|path| path.contains('/'));
        if entity.schema.conventions == Conventions::Foreign && !is_from_here && has_folder {
            paths.extend(path::of_link("", destination).filter(|path| !paths.contains(path)));
        }
        entity
            .links
            .extend(paths.into_iter().map(|path| FileLink { path, span: link.span.clone() }));
    }
}
