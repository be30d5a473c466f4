//! `unknown-id`: a comment in the code cites an id with one of the project's prefixes, and there is none.

use std::collections::HashMap;

use super::history::current_at;
use super::inquiry::Inquiry;
use super::sign::Sign;
use super::{DriftGap, DriftKind, DriftPlace};
use crate::graph::evidence::{UnknownId, UnknownIds};
use crate::schema::{Conventions, EntityType, Relation, id};
use crate::text::path;
use crate::text::words::either;

const HINT: &str = "correct the id, or `--accept` it if it is not one of this plan's";

pub(super) fn find(inquiry: &Inquiry) -> Result<Vec<Sign>, DriftGap> {
    let unknown = UnknownIds::of(inquiry.plan);
    let Some(pattern) = unknown.pattern() else { return Ok(Vec::new()) };
    let lines = inquiry.repository.lines(&pattern).map_err(|error| {
        DriftGap::new(&[DriftKind::UnknownId], error.message, "see that `git grep` works here")
    })?;
    let found = unknown.find(&lines);
    if found.is_empty() {
        return Ok(Vec::new());
    }
    let files = files_by_id(inquiry);
    let history = &inquiry.history;
    let mut signs = Vec::new();
    for one in &found {
        let files = files.get(&id::loosely(&one.id)).map_or(&[][..], Vec::as_slice);
        // A reader can find an item that is only kept elsewhere, as in an archive or another plan.
        if files.iter().any(|file| history.has(file)) {
            continue;
        }
        let left = files.iter().filter_map(|file| Some(history.departure(file)?.last_time)).max();
        if left.is_none() && may_be_another_projects(inquiry, &one.id) {
            continue;
        }
        if is_new(inquiry, one, left) {
            signs.push(sign(inquiry, one, left));
        }
    }
    Ok(signs)
}

/// Whether it has the prefix of another tool's decision records. Every repository numbers those
/// alike, so one that was never here is mostly that of a neighbour or a dependency.
fn may_be_another_projects(inquiry: &Inquiry, id: &str) -> bool {
    inquiry.plan.config().types().any(|schema| {
        schema.like == EntityType::Decision
            && schema.conventions == Conventions::Foreign
            && schema.prefix.as_ref().is_some_and(|prefix| id::number(id, prefix).is_some())
    })
}

/// Every Markdown file that git ever had, by the id in its name.
fn files_by_id<'a>(inquiry: &Inquiry<'a>) -> HashMap<String, Vec<&'a str>> {
    let mut files: HashMap<_, Vec<_>> = HashMap::new();
    for file in inquiry.history.paths().filter(|file| path::is_markdown(file)) {
        if let Some(id) = inquiry.plan.config().id_in_name(file) {
            files.entry(id::loosely(&id)).or_default().push(file);
        }
    }
    files
}

/// Whether it is among what was asked about: since the base, the file came to cite it, or it went.
fn is_new(inquiry: &Inquiry, found: &UnknownId, left: Option<usize>) -> bool {
    let Some(base) = inquiry.history.facts.base else { return true };
    let written = &found.line.text[found.span.clone()];
    let was_cited = inquiry.text_at(&found.line.path, base).is_some_and(|old| {
        let mut ends = old.text.match_indices(written).map(|(at, _)| at + written.len());
        ends.any(|end| !old.text[end..].starts_with(|c: char| c.is_ascii_digit()))
    });
    !was_cited || left.is_some_and(|time| time > base) || was_requirement(inquiry, &found.id, base)
}

fn was_requirement(inquiry: &Inquiry, id: &str, time: usize) -> bool {
    let spec = id.split_once('#').and_then(|(spec, _)| inquiry.plan.find(spec).ok());
    let Some(file) = spec.map(|spec| inquiry.plan.entity_graph()[spec].path()) else {
        return false;
    };
    let versions = inquiry.history.versions(file);
    let then = current_at(&versions, time).and_then(|index| inquiry.parsed(file, &versions[index]));
    then.is_some_and(|then| then.requirements.iter().any(|requirement| requirement.id == id))
}

/// `left` is when its file was deleted or got another id, if there was one.
fn sign(inquiry: &Inquiry, found: &UnknownId, left: Option<usize>) -> Sign {
    let UnknownId { id, line, span } = found;
    let column = |at: usize| line.text[..at].chars().count() + 1;
    let place = DriftPlace {
        id: id.clone(),
        path: line.path.clone(),
        line: line.line,
        column: column(span.start),
        end_column: column(span.end),
        target: id.clone(),
        moved_to: None,
        fixable: false,
    };
    let message = match left {
        Some(time) => {
            format!("code names {id}, which left the plan {}", inquiry.history.when(time))
        }
        None => format!("code names {id}, which does not exist"),
    };
    // Among numbered ids one is always near, so only a requirement gets a suggestion.
    let near = inquiry.plan.entity_graph().nearest_target(Relation::Covers, id);
    let hint =
        if near.is_empty() { HINT.to_owned() } else { format!("did you mean {}?", either(&near)) };
    Sign {
        cause: id::loosely(id),
        state: line.path.clone(),
        commit: left.and_then(|time| inquiry.history.commit(time)),
        ..Sign::new(DriftKind::UnknownId, place, message, &hint)
    }
}
