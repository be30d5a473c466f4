//! File formats. Each reads its own syntax into the one entity, and says how to splice it.

mod body;
mod bounds;
pub(crate) mod markdoc;
pub(crate) mod plan;
pub(crate) mod research;

use std::fmt::Debug;
use std::sync::Arc;

use crate::edit::Splice;
use crate::model::{Entity, Problem, ProblemKind, id};
use crate::syntax::{Outline, conflict};
use crate::text::{Source, lines, path};
use crate::{Config, Result};

/// The edits whose syntax differs between formats. Sections and boxes are Markdown in all of them.
pub(crate) trait Format: Debug + Send + Sync {
    /// Sets an attribute, or removes it for `None`.
    fn set_attribute(
        &self,
        entity: &Entity,
        name: &str,
        value: Option<&str>,
    ) -> Result<Vec<Splice>>;

    /// How prose refers to another entity.
    fn reference(&self, id: &str) -> String;
}

/// All that one file gave.
#[derive(Debug, Default)]
pub(crate) struct Reading {
    pub entities: Vec<Arc<Entity>>,
    pub problems: Vec<Problem>,
    /// Ids that the file seems to hold without giving an entity. They are not handed out again.
    pub unread_ids: Vec<String>,
    /// The lines of the research manifest.
    pub entries: Vec<Arc<research::Entry>>,
    /// What a research brief offers for its claims.
    pub evidence: Option<research::Evidence>,
}

/// Reads a file of a project, where its folder says whether it is research.
pub(crate) fn read_in(config: &Config, source: &Arc<Source>) -> Reading {
    match path::is_markdown(&source.path) {
        true => read_markdown(source, config.brief_file(&source.path)),
        false => research::manifest::read(source, config),
    }
}

/// Reads a file whose text alone says what it is.
pub(crate) fn read(source: &Arc<Source>) -> Reading {
    read_markdown(source, None)
}

fn read_markdown(source: &Arc<Source>, brief_file: Option<&str>) -> Reading {
    let text = &source.text;
    let mut reading = Reading::default();
    let outline = if brief_file.is_some() { Outline::of(text) } else { Outline::skim(text) };
    let mut excess = bounds::of_tags(text);
    if excess.is_none() {
        reading = match brief_file {
            Some(file) => research::brief::read(source, &outline, file),
            None => plan::read(source, &outline).unwrap_or_else(|| markdoc::read(source, &outline)),
        };
        if reading.entities.is_empty() {
            reading.problems.extend(plan::near_miss(text));
        }
        excess = bounds::of_outline(&outline)
            .or_else(|| reading.entities.iter().find_map(|entity| bounds::of_entity(entity)));
    }
    if let Some(at) = source.undecodable_at {
        reading.refuse(ProblemKind::UndecodableFile.at(
            at..text.ceil_char_boundary(at + 1),
            "the file is not UTF-8, or UTF-16 with a byte order mark",
            "save it as UTF-8",
        ));
    } else if let Some(problem) = excess {
        reading.refuse(problem);
    }
    // A file that is no plan and never tried to be one is none of our business.
    if !reading.entities.is_empty() || !reading.problems.is_empty() {
        reading.problems.extend(conflict_problem(text, &outline));
    }
    if reading.entities.is_empty()
        && let Some(id) = id::leading(path::file_name(&source.path))
    {
        if reading.problems.is_empty() {
            reading.problems.push(ProblemKind::NoEntity.at(
                0..0,
                format!("the file is named for {id}, but has no opening tag outside code"),
                "start it with a tag such as {% work id=\"…\" %}, or rename it",
            ));
        }
        reading.unread_ids.push(id.to_owned());
    }
    reading
}

impl Reading {
    /// Gives up on the whole file, keeping only its ids.
    fn refuse(&mut self, problem: Problem) {
        self.unread_ids.extend(self.entities.drain(..).map(|entity| entity.id.clone()));
        (self.problems, self.evidence) = (vec![problem], None);
    }
}

fn conflict_problem(text: &str, outline: &Outline) -> Option<Problem> {
    let markers = conflict::markers(text);
    let first = markers.first()?;
    let in_closed_fence = |at: usize| {
        let fence =
            outline.fences.get(outline.fences.partition_point(|fence| fence.span.end <= at));
        fence.is_some_and(|fence| fence.closed && fence.span.start <= at)
    };
    Some(match markers.iter().find(|marker| !in_closed_fence(marker.start)) {
        Some(marker) => ProblemKind::ConflictMarkers.at(
            marker.clone(),
            "the file has an unresolved merge conflict",
            "keep what should stay and delete the markers",
        ),
        None => ProblemKind::ConflictMarkersInCode.at(
            lines::trim(text, first.clone()),
            "a code block holds conflict markers",
            "resolve the conflict, or indent the markers by one space if they are an example",
        ),
    })
}
