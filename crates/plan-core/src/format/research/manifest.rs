//! `MANIFEST.jsonl`: one JSON object a line. Other tools write to it too.

use std::sync::Arc;

use serde_json::{Map, Value};

use crate::format::shared::bounds;
use crate::format::{Config, Document, ParsedFile};
use crate::model::{FormatData, Problem, ProblemKind};
use crate::text::{Source, Span, Splice, lines, path};
use crate::{Error, ErrorCode, Result, limits};

pub(crate) const NAME: &str = "MANIFEST.jsonl";
/// The `agent_type` of the entries that are ours.
pub(crate) const RESEARCH: &str = "research";

/// One line, of any agent type.
#[derive(Debug)]
pub(crate) struct Entry {
    pub source: Arc<Source>,
    pub span: Span,
    pub fields: Map<String, Value>,
    /// What `file` may mean, from the project root: it is relative to the manifest or to the root.
    pub paths: Vec<String>,
    /// Where `linked_tasks` stands. It is kept, since every one of many tasks may need it.
    pub tasks_span: Span,
}

impl Entry {
    pub(crate) fn is_research(&self) -> bool {
        self.text("agent_type") == Some(RESEARCH)
    }

    pub(crate) fn line(&self) -> usize {
        self.source.position(self.span.start).line
    }

    /// A string field. An empty one counts as absent.
    pub(crate) fn text(&self, key: &str) -> Option<&str> {
        self.fields.get(key).and_then(filled)
    }

    /// The strings of a list, or a lone string.
    pub(crate) fn list(&self, key: &str) -> impl Iterator<Item = &str> {
        let values = self.fields.get(key).map(|value| match value {
            Value::Array(values) => values.as_slice(),
            one => std::slice::from_ref(one),
        });
        values.into_iter().flatten().filter_map(filled)
    }

    /// Whether it links `task`, or has an id that starts with it.
    pub(crate) fn is_for(&self, task: &str) -> bool {
        let rest = self.text("id").and_then(|id| id.strip_prefix(task));
        rest.is_some_and(|rest| rest.is_empty() || rest.starts_with('-'))
            || self.list("linked_tasks").any(|linked| linked == task)
    }

    /// Where `task` stands in `linked_tasks`, inside its quotes.
    pub(crate) fn links_to(&self, task: &str) -> Vec<Span> {
        let start = self.tasks_span.end;
        let rest = &self.source.text[start..self.span.end];
        let list = rest.split_once(']').map_or(rest, |(list, _)| list);
        let quoted = format!("\"{task}\"");
        let linked = self.list("linked_tasks").filter(|id| *id == task);
        let found = list.match_indices(&quoted).take(linked.count());
        found.map(|(at, _)| start + at + 1..start + at + 1 + task.len()).collect()
    }

    /// Where a field's name stands, or else the whole line.
    pub(crate) fn span_of(&self, key: &str) -> Span {
        key_span(&self.source.text, &self.span, key)
    }
}

fn key_span(text: &str, line: &Span, key: &str) -> Span {
    let quoted = format!("\"{key}\"");
    let at = text[line.clone()].find(&quoted).map(|at| line.start + at);
    at.map_or(line.clone(), |at| at..at + quoted.len())
}

fn filled(value: &Value) -> Option<&str> {
    value.as_str().map(str::trim).filter(|text| !text.is_empty())
}

/// The lines of a manifest. Any other file has none.
pub(crate) fn entries(document: &Document) -> &[Arc<Entry>] {
    let data = document.parsed.format_data.as_ref();
    data.and_then(|data| data.get::<Vec<Arc<Entry>>>()).map_or(&[], Vec::as_slice)
}

/// Whether a file at `path` would be read as a brief, and not by another source with the same folder.
pub(crate) fn holds_brief(config: &Config, path: &str) -> bool {
    config
        .source_index(path)
        .is_some_and(|index| config.sources()[index].row.name == super::ROW.name)
}

/// The path of the manifest that new research is recorded in.
pub(crate) fn path_in(config: &Config) -> String {
    path::join(&config.research_dir, NAME)
}

pub(super) fn read(source: &Arc<Source>, folder: &str) -> ParsedFile {
    let mut entries = Vec::new();
    let text = &source.text;
    let mut parsed = ParsedFile::default();
    let spans = lines::spans(text, 0..text.len()).map(|line| lines::trim(text, line));
    for (span, number) in spans.zip(1..).filter(|(span, _)| !span.is_empty()) {
        if number > limits::PARTS {
            parsed.refuse(bounds::over(
                span.start,
                "the file has more lines",
                limits::PARTS,
                "archive old ones",
            ));
            return parsed;
        }
        match object(source, span.clone()) {
            Ok(fields) => {
                let file = fields.get("file").and_then(filled);
                let paths = file.map(|file| paths(file, folder)).unwrap_or_default();
                let source = source.clone();
                let tasks_span = key_span(text, &span, "linked_tasks");
                entries.push(Arc::new(Entry { source, span, fields, paths, tasks_span }));
            }
            Err(why) => parsed.problems.push(bad_line(span, number, &why)),
        }
    }
    ParsedFile { format_data: Some(FormatData::new(entries)), ..parsed }
}

fn object(source: &Source, line: Span) -> Result<Map<String, Value>, String> {
    let line = &source.text[line];
    if source.undecodable_at.is_some() && line.contains(char::REPLACEMENT_CHARACTER) {
        return Err("it is not UTF-8".to_owned());
    }
    // Joining two files can leave a byte order mark at the start of any line.
    match serde_json::from_str(line.trim_start_matches('\u{FEFF}')) {
        Ok(Value::Object(fields)) => Ok(fields),
        Ok(_) => Err("it is some other JSON value".to_owned()),
        Err(_) if ["<<<<<<<", "=======", ">>>>>>>"].iter().any(|sign| line.starts_with(sign)) => {
            Err("it is a merge conflict marker".to_owned())
        }
        Err(error) if error.is_eof() => Err("it is cut short".to_owned()),
        Err(error) => Err(error.to_string().replace(" at line 1 column ", " at byte ")),
    }
}

fn bad_line(span: Span, number: usize, why: &str) -> Problem {
    ProblemKind::BadManifestLine.at(
        span,
        format!("line {number} of {NAME} is not a JSON object: {why}"),
        "mend the line or delete it; the others are read",
    )
}

fn paths(file: &str, folder: &str) -> Vec<String> {
    let mut paths = Vec::new();
    if !file.starts_with(['/', '\\']) {
        paths.extend(path::normalize(&path::join(folder, file)).ok());
    }
    paths.extend(path::normalize(file).ok());
    // A path that spells the folder out was written from the root.
    if paths.last().is_some_and(|from_root| path::relative(from_root, folder).is_some()) {
        paths.reverse();
    }
    paths
}

/// The manifest with one more line. Every byte that was there stays, bad lines included.
pub(crate) fn append(old: Option<&Document>, line: &str, config: &Config) -> Result<Document> {
    let Some(old) = old else {
        return Ok(Document::parse(path_in(config), format!("{line}\n"), config));
    };
    old.doubt().map_or(Ok(()), Err)?;
    let Source { text, encoding, undecodable_at, .. } = &*old.source;
    if let Some(at) = undecodable_at {
        let message = format!("{}: the file is not UTF-8", old.source.place(*at));
        return Err(Error::new(ErrorCode::UnreadableFile, message)
            .with_hint("mend that line or delete it, then record again"));
    }
    let gap = if text.is_empty() || text.ends_with(lines::BREAK) { "" } else { "\n" };
    let text = Splice::apply(text, vec![Splice::insert(text.len(), format!("{gap}{line}\n"))]);
    let new = Document::parse(old.path(), encoding.encode(&text), config);
    new.doubt().map_or(Ok(new), Err)
}
