//! All that one file gave, and the checks that hold for Markdown in every format.

use std::sync::Arc;

use super::shared::{body, bounds};
use crate::model::{Entity, FormatData, Problem, ProblemKind};
use crate::schema::{EntityType, SectionRole, TypeSchema};
use crate::syntax::{Outline, conflict};
use crate::text::{Source, lines};

#[derive(Debug, Default)]
pub(crate) struct ParsedFile {
    pub entities: Vec<Arc<Entity>>,
    pub requirements: Vec<Arc<Entity>>,
    pub problems: Vec<Problem>,
    /// Ids that the file seems to hold without giving an entity. They are not handed out again.
    pub unread_ids: Vec<String>,
    /// What its format needs when it links its files.
    pub format_data: Option<FormatData>,
}

impl ParsedFile {
    /// Runs `read`, and refuses a file that is not decoded, is past a limit, or has a merge conflict.
    pub(super) fn of_markdown(
        source: &Source,
        outline: &Outline,
        read: impl FnOnce() -> Self,
    ) -> Self {
        let excess = bounds::of_tags(&source.text);
        let mut parsed = if excess.is_none() { read() } else { Self::default() };
        parsed.refuse_if_unfit(source, outline, excess);
        parsed
    }

    /// `excess` is a limit that the file is already known to be past.
    fn refuse_if_unfit(&mut self, source: &Source, outline: &Outline, excess: Option<Problem>) {
        let text = &source.text;
        let excess = excess
            .or_else(|| bounds::of_outline(outline))
            .or_else(|| self.entities.iter().find_map(|entity| bounds::of_entity(entity)));
        if let Some(at) = source.undecodable_at {
            self.refuse(ProblemKind::UndecodableFile.at(
                at..text.ceil_char_boundary(at + 1),
                "the file is not UTF-8, or UTF-16 with a byte order mark",
                "save it as UTF-8",
            ));
        } else if let Some(problem) = excess {
            self.refuse(problem);
        }
        // A file that is no plan and never tried to be one is none of our business.
        if !self.entities.is_empty() || !self.problems.is_empty() {
            self.report_conflict(text, outline);
        }
    }

    /// Adds the problem of any conflict markers in `text`.
    pub(super) fn report_conflict(&mut self, text: &str, outline: &Outline) {
        self.problems.extend(conflict_problem(text, outline));
    }

    /// Any Markdown file as one entity without an id or fields, for a merge to work on.
    pub(crate) fn of_plain_markdown(source: &Arc<Source>) -> Self {
        let outline = Outline::skim(&source.text);
        Self::of_markdown(source, &outline, || {
            // Notes that two branches add to one list of tasks merge as they do anywhere else.
            let schema = Arc::new(TypeSchema {
                sections: &[SectionRole::Notes],
                ..TypeSchema::new("file", EntityType::Spec, "")
            });
            let mut whole = Entity::new(source, &schema, String::new(), 0..0, 0..source.text.len());
            let mut problems = Vec::new();
            body::read(&mut whole, &outline, &mut problems);
            // Each format has marks of its own for a box.
            problems.retain(|problem| problem.kind != ProblemKind::OddCheckbox);
            Self { entities: vec![Arc::new(whole)], problems, ..Self::default() }
        })
    }

    /// Gives up on the whole file, keeping only its ids.
    pub(super) fn refuse(&mut self, problem: Problem) {
        self.unread_ids.extend(self.entities.drain(..).map(|entity| entity.id.clone()));
        self.requirements.clear();
        self.problems = vec![problem];
        self.format_data = None;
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
