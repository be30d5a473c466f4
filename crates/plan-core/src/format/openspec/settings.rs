//! Finds OpenSpec's folder, and reads the few YAML keys that give its files their meaning.
//!
//! The tool goes on with its defaults where it cannot read a key, and so does this.

use std::sync::Arc;

use super::place::CONFIG_FILES;
use super::scan;
use crate::format::shared::front_matter::FrontMatter;
use crate::format::shared::front_matter::yaml::{Entry, Value};
use crate::format::{Found, ParsedFile, Root};
use crate::model::{Excerpt, FormatData, ProblemKind};
use crate::text::words::excerpt;
use crate::text::{Source, Span, lines, path};

const USUAL_DIR: &str = "openspec";
pub(super) const USUAL_SCHEMA: &str = "spec-driven";
pub(super) const USUAL_TASK_FILE: &str = "tasks.md";

#[derive(Debug)]
pub(super) struct Settings {
    /// The schema of every change that names none of its own.
    pub schema: String,
    /// The one file in which that schema keeps the tasks of a change, from the change's folder.
    pub task_file: String,
    /// What the project tells everyone who works on a change.
    pub context: Option<Excerpt>,
    /// Whether there is a folder for specs or for changes.
    has_plans: bool,
}

/// What the `.openspec.yaml` of a change says.
#[derive(Debug)]
pub(super) struct Metadata {
    pub schema: Option<String>,
    /// Whether the change is meant to have no delta.
    pub skips_specs: bool,
}

/// Where a custom schema keeps the tasks of a change. It may have `*` and `**`.
#[derive(Debug)]
pub(super) struct TaskPattern(pub String);

pub(super) fn find(root: &dyn Root) -> Option<Found> {
    if !root.has_folder(USUAL_DIR) {
        return None;
    }
    let is_certain = config(USUAL_DIR, root).is_some() || root.has_folder("openspec/changes");
    (is_certain || has_plans(USUAL_DIR, root))
        .then(|| Found { dir: USUAL_DIR.to_owned(), is_certain })
}

fn has_plans(dir: &str, root: &dyn Root) -> bool {
    ["changes", "specs"].iter().any(|folder| root.has_folder(&path::join(dir, folder)))
}

/// A file that cannot be read is passed over here. It is a document too, and is reported as one.
fn text_of(path: &str, root: &dyn Root) -> Option<Arc<Source>> {
    root.read_text(path).ok()?.map(Arc::new)
}

fn config(dir: &str, root: &dyn Root) -> Option<Arc<Source>> {
    CONFIG_FILES.iter().find_map(|name| text_of(&path::join(dir, name), root))
}

impl Settings {
    pub(super) fn read(dir: &str, root: &dyn Root) -> Self {
        let config = config(dir, root);
        let keys = Keys::of(config.as_ref().map_or("", |source| &source.text));
        let schema = keys.text("schema").unwrap_or(USUAL_SCHEMA).to_owned();
        let is_a_name = schema.chars().all(|c| c.is_alphanumeric() || c == '-' || c == '_');
        let definition = path::join(dir, &format!("schemas/{schema}/schema.yaml"));
        let definition = if is_a_name { text_of(&definition, root) } else { None };
        let task_file = definition
            .and_then(|source| task_pattern(&source.text))
            .filter(|pattern| !pattern.contains('*') && path::is_markdown(pattern));
        let context = config.and_then(|source| context_in(&source, &keys)).or_else(|| {
            // Older projects have this file in its place. It is long, so only its path is given.
            let source = text_of(&path::join(dir, "project.md"), root)?;
            Some(Excerpt { title: CONTEXT.to_owned(), source, span: 0..0 })
        });
        Self {
            schema,
            task_file: task_file.unwrap_or_else(|| USUAL_TASK_FILE.to_owned()),
            context,
            has_plans: has_plans(dir, root),
        }
    }

    /// Whether a file, given from the folder of its change, is one that tasks are usually in.
    pub(super) fn is_task_file(&self, file: &str) -> bool {
        [&self.task_file, USUAL_TASK_FILE].iter().any(|name| name.eq_ignore_ascii_case(file))
    }

    /// A configuration gives no entity. It may say that the plans are somewhere else.
    pub(super) fn read_config(&self, source: &Source) -> ParsedFile {
        let mut parsed = scan::checked(source, ParsedFile::default);
        if !self.has_plans
            && let Some(store) = Keys::of(&source.text).text("store")
        {
            parsed.problems.push(ProblemKind::SkippedFile.at(
                0..0,
                format!("skipped: the plans are in the store `{}`", excerpt(store)),
                "run plan in the folder of that store, which `openspec store list` gives",
            ));
        }
        parsed
    }
}

const CONTEXT: &str = "Project context";

fn context_in(config: &Arc<Source>, keys: &Keys) -> Option<Excerpt> {
    keys.text("context")?;
    let mut span = keys.entry("context")?.written.clone();
    if config.text[span.clone()].starts_with(['|', '>']) {
        span.start = lines::next(&config.text, span.start).min(span.end);
    }
    Some(Excerpt { title: CONTEXT.to_owned(), source: config.clone(), span })
}

pub(super) fn read_metadata(source: &Source) -> ParsedFile {
    scan::checked(source, || {
        let keys = Keys::of(&source.text);
        let metadata = Metadata {
            schema: keys.text("schema").map(str::to_owned),
            skips_specs: keys.text("skip_specs").is_some_and(|v| v.eq_ignore_ascii_case("true")),
        };
        ParsedFile { format_data: Some(FormatData::new(metadata)), ..ParsedFile::default() }
    })
}

pub(super) fn read_schema(source: &Source) -> ParsedFile {
    scan::checked(source, || {
        let pattern = task_pattern(&source.text).unwrap_or_else(|| USUAL_TASK_FILE.to_owned());
        let format_data = Some(FormatData::new(TaskPattern(pattern)));
        ParsedFile { format_data, ..ParsedFile::default() }
    })
}

/// A schema's `apply.tracks`, or else what its artifact `tasks` generates.
fn task_pattern(text: &str) -> Option<String> {
    let keys = Keys::of(text);
    let tracked = keys.entry("apply").and_then(|apply| {
        let inside = Keys::within(text, apply.colon..apply.span.end);
        inside.text("tracks").map(str::to_owned)
    });
    let generated = || {
        let artifacts = lines::split(&text[keys.entry("artifacts")?.span.clone()]).map(str::trim);
        let mut of_tasks = artifacts.skip_while(|line| *line != "- id: tasks");
        let line = of_tasks.find(|line| line.starts_with("generates:"))?;
        Keys::of(line).text("generates").map(str::to_owned)
    };
    path::normalize(&tracked.or_else(generated)?).ok()
}

/// Whether a file, given from the folder of its change, is among those that `pattern` names.
pub(super) fn fits(pattern: &str, file: &str) -> bool {
    let fits_name = |(pattern, name): (&str, &str)| match pattern.split_once('*') {
        Some((start, end)) => name.strip_prefix(start).is_some_and(|rest| rest.ends_with(end)),
        None => pattern.eq_ignore_ascii_case(name),
    };
    let depth = |path: &str| path.matches('/').count();
    let fits_end =
        |pattern: &str, file: &str| pattern.rsplit('/').zip(file.rsplit('/')).all(fits_name);
    match pattern.split_once("**/") {
        Some((folder, end)) => file
            .strip_prefix(folder)
            .is_some_and(|rest| depth(rest) >= depth(end) && fits_end(end, rest)),
        None => depth(file) == depth(pattern) && fits_end(pattern, file),
    }
}

/// The entries of one YAML mapping, as far as they can be made out.
struct Keys(Vec<Entry>);

impl Keys {
    fn of(text: &str) -> Self {
        Self::within(text, 0..text.len())
    }

    fn within(text: &str, inside: Span) -> Self {
        let whole = FrontMatter { span: inside.clone(), inside };
        Self(whole.mapping(text, &mut Vec::new()).entries)
    }

    fn entry(&self, key: &str) -> Option<&Entry> {
        self.0.iter().rfind(|entry| entry.key == key)
    }

    fn text(&self, key: &str) -> Option<&str> {
        let Value::Scalar(text, _) = &self.entry(key)?.value else { return None };
        Some(text.trim()).filter(|text| !text.is_empty())
    }
}
