//! Finds all that refers to what a call deletes, in one pass over the plan.

use std::collections::HashSet;

use serde_json::{Value, json};

use super::doomed::Doomed;
use crate::format::Document;
use crate::graph::{Location, Target};
use crate::model::{Entity, Reference};
use crate::schema::Relation;
use crate::syntax::Outline;
use crate::text::words::{count, is_word_character};
use crate::text::{Span, lines, path};
use crate::{Error, ErrorCode};

/// How many references a message names. Its details have them all.
const NAMED: usize = 20;

pub(super) struct Referrer<'a> {
    /// The step that deletes its target.
    pub step: usize,
    /// The entity that refers, unless its file holds none.
    pub owner: Option<&'a Entity>,
    pub reference: Reference,
    /// Whether it is a dependency that only the deleted entity declares.
    pub goes_with_target: bool,
}

impl Referrer<'_> {
    /// The id of its entity, or else the path of its file.
    pub(super) fn name(&self) -> &str {
        self.owner.map_or(&self.reference.source.path, |owner| &owner.id)
    }

    /// What kind of reference it is, in the words of a field.
    pub(super) fn kind(&self) -> &'static str {
        let Reference { relation, source, span, .. } = &self.reference;
        match relation {
            Relation::Blocks => "blocks",
            Relation::SupersededBy => "superseded-by",
            Relation::AmendedBy => "amended-by",
            Relation::Cites => "citation",
            Relation::Mention if source.text[span.clone()].starts_with('[') => "link",
            other => crate::graph::EdgeKind::of(*other).as_str(),
        }
    }
}

pub(super) fn find<'a>(doomed: &Doomed<'a>) -> Vec<Referrer<'a>> {
    let mut found = in_the_graph(doomed);
    let key = |path: &str, at: usize| format!("{at} {path}");
    let places = found.iter().map(|one| key(&one.reference.source.path, one.reference.span.start));
    let known: HashSet<_> = places.collect();
    let plan = doomed.plan;
    let unreadable = plan.unreadable_files();
    let unreadable: HashSet<_> = unreadable.iter().map(|file| file.path.as_str()).collect();
    for document in plan.documents().filter(|file| plan.config().reads(file.path())) {
        let path = document.path();
        let mut places = links(doomed, document);
        let is_unread = document.entities().is_empty() && document.parsed.format_data.is_none();
        if is_unread && unreadable.contains(path) {
            places.extend(words(doomed, document));
        }
        for (step, span) in places {
            if !doomed.covers(path, span.start) && !known.contains(&key(path, span.start)) {
                let id = doomed.id_of(step);
                let reference = Reference::new(Relation::Mention, id, &document.source, span);
                let owner = plan.entity_graph().entity_in(path);
                found.push(Referrer { step, owner, reference, goes_with_target: false });
            }
        }
    }
    found
}

fn in_the_graph<'a>(doomed: &Doomed<'a>) -> Vec<Referrer<'a>> {
    let graph = doomed.plan.entity_graph();
    let mut found = Vec::new();
    let mut seen = HashSet::new();
    for (node, entity) in graph.entities() {
        for reference in &entity.references {
            let target = match graph.resolve(reference) {
                Target::Resolved(target) => target,
                Target::Ambiguous(targets) => targets[0],
                Target::Missing => continue,
            };
            let Reference { source, span, .. } = reference;
            match (doomed.nodes.get(&node), doomed.nodes.get(&target)) {
                (None, Some(&step)) => {
                    // One link may make several references, and belong to a task and to its feature.
                    let key = format!("{} {} {}", span.start, reference.target, source.path);
                    if !doomed.covers(&source.path, span.start) && seen.insert(key) {
                        let owner = Some(entity);
                        let reference = reference.clone();
                        found.push(Referrer { step, owner, reference, goes_with_target: false });
                    }
                }
                (Some(&step), None) if reference.relation == Relation::Blocks => {
                    let owner = Some(&graph[target]);
                    let reference =
                        Reference::new(Relation::BlockedBy, &entity.id, source, span.clone());
                    found.push(Referrer { step, owner, reference, goes_with_target: true });
                }
                _ => {}
            }
        }
    }
    found
}

/// The links and link definitions that lead to a doomed file or folder, each with the step that
/// removes that. The graph has only some links, and none from a file such as an index.
fn links(doomed: &Doomed, document: &Document) -> Vec<(usize, Span)> {
    let text = document.text();
    let may_be_local = |rest: &str| !rest.starts_with("http") && !rest.starts_with('#');
    let may_link = text.contains("]:") || text.split("](").skip(1).any(may_be_local);
    if doomed.paths.is_empty() || !path::is_markdown(document.path()) || !may_link {
        return Vec::new();
    }
    let step_of = |destination: &str| {
        doomed.paths.get(&path::of_link(document.path(), destination)?).copied()
    };
    let outline = Outline::of(text);
    let mut found = Vec::new();
    for link in &outline.links {
        found.extend(step_of(&link.destination).map(|step| (step, link.span.clone())));
    }
    for line in lines::spans(text, 0..text.len()) {
        let definition = text[line.clone()].strip_prefix('[').and_then(|it| it.split_once("]:"));
        let Some((label, destination)) = definition else { continue };
        // A footnote looks the same, and is text.
        if !label.starts_with('^') && !label.contains(']') && !outline.is_inert(line.start) {
            let destination = destination.split(" \"").next().unwrap_or_default();
            found.extend(step_of(destination.trim_matches([' ', '<', '>'])).map(|it| (it, line)));
        }
    }
    found
}

/// Where a file that could not be read first has each doomed id, which may be a reference.
fn words(doomed: &Doomed, document: &Document) -> Vec<(usize, Span)> {
    let text = document.text();
    let goes_on = |c: char| is_word_character(c) || c == '-';
    let mut found = Vec::new();
    for deletion in &doomed.deletions {
        let id = deletion.entity.own_id();
        let mut places = text.match_indices(id).map(|(at, _)| at..at + id.len());
        let whole = places.find(|at| {
            !text[..at.start].ends_with(goes_on) && !text[at.end..].starts_with(goes_on)
        });
        found.extend(whole.map(|span| (deletion.step, span)));
    }
    found
}

/// The refusal of a step that was not told to unlink.
pub(super) fn refusal(doomed: &Doomed, all: &[Referrer], step: usize) -> Error {
    let id = doomed.id_of(step);
    let hint = format!(
        "give `--unlink` to remove those too; if something takes its place, run \
         `plan supersede {id} --by ID` instead"
    );
    naming(doomed, all, step, "").with_hint(hint)
}

/// An error that names each reference to what `step` deletes. `which` says more about them.
pub(super) fn naming(doomed: &Doomed, all: &[Referrer], step: usize, which: &str) -> Error {
    let id = doomed.id_of(step);
    let mut named = Vec::new();
    let mut details = Vec::new();
    for referrer in all.iter().filter(|referrer| referrer.step == step) {
        let target = &referrer.reference.target;
        let place = Location::of(&referrer.reference);
        let kind = referrer.kind();
        if named.len() < NAMED {
            let who = referrer.owner.map(|owner| format!("{}, ", owner.id)).unwrap_or_default();
            let what = if target == id { kind.to_owned() } else { format!("{kind} {target}") };
            named.push(format!("{who}{what} at {place}"));
        }
        details.push(json!({
            "id": referrer.owner.map(|owner| owner.id.as_str()),
            "kind": kind,
            "target": target,
            "path": place.path,
            "line": place.line,
            "column": place.column,
        }));
    }
    if details.len() > NAMED {
        named.push(format!("and {} more", details.len() - NAMED));
    }
    let references = count(details.len(), "reference", "references");
    let message = format!("{id} has {references}{which}:\n  {}", named.join("\n  "));
    Error::new(ErrorCode::BrokenReference, message)
        .with_details(json!({ "id": id, "referrers": Value::Array(details) }))
}
