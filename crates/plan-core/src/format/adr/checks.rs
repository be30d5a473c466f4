//! The checks that only decision records need.

use std::collections::{HashMap, HashSet};

use super::{Record, link, names, status, surroundings};
use crate::format::{Check, Checked};
use crate::model::{Entity, Finding, Reference, Severity};
use crate::schema::{Relation, Stage};
use crate::text::path;

pub(super) const ALL: &[Check] = &[
    Check {
        code: Some("BROKEN_REFERENCE"),
        ..Check::new(
            "adr-broken-link",
            Severity::Error,
            "A link between records leads to no file, though a record has its number or its words.",
            |checked| checked.each(misnamed_links),
        )
    },
    Check::new(
        "adr-heading-number",
        Severity::Warning,
        "A record's heading has another number than its file's name.",
        |checked| checked.each(heading_number),
    ),
    Check::new(
        "adr-conflicting-status",
        Severity::Warning,
        "A record states two statuses that disagree, or is in force though it has a successor.",
        conflicting_statuses,
    ),
    Check::new(
        "adr-no-successor",
        Severity::Warning,
        "A record is superseded, and no status, label or field says by what.",
        no_successors,
    ),
    Check::new(
        "adr-unknown-status",
        Severity::Info,
        "A status has no known meaning, so its records count as not yet decided.",
        unknown_statuses,
    ),
];

fn misnamed_links(entity: &Entity) -> impl Iterator<Item = Finding> {
    let links = Record::of(entity).into_iter().flat_map(|record| &record.misnamed_links);
    links.map(|link| {
        let says = format!("links to {}, which does not exist", link.path);
        let hint = format!("did you mean {}?", link.likely);
        Finding::new(entity, link.span.clone(), &says, hint).target(&link.path)
    })
}

fn heading_number(entity: &Entity) -> Option<Finding> {
    let lead = Record::of(entity)?.title_lead.trim_start_matches('[');
    let number = &lead[names::number_in(lead)?];
    if names::id_of(number) == names::numbered_id(entity.path())? {
        return None;
    }
    let says = format!("has the number {number} in its heading");
    let hint =
        format!("write the number of {}, which gives the id", path::file_name(entity.path()));
    Some(Finding::new(entity, entity.title_span.clone(), &says, hint))
}

/// By the id of each record, the first record that has one of these relations to it.
fn referrers<'a>(
    entities: impl Iterator<Item = &'a Entity>,
    counts: impl Fn(&Entity, &Reference) -> bool,
) -> HashMap<&'a str, &'a str> {
    let mut found = HashMap::new();
    for entity in entities {
        for reference in entity.references.iter().filter(|reference| counts(entity, reference)) {
            found.entry(reference.target.as_str()).or_insert(entity.id.as_str());
        }
    }
    found
}

fn conflicting_statuses(checked: &Checked) -> Vec<Finding> {
    let effective = checked.entities.iter().copied().filter(|entity| link::has_had_effect(entity));
    let successors = referrers(effective, |_, link| link.relation == Relation::Supersedes);
    let mut findings = Vec::new();
    for &entity in &checked.entities {
        let own = entity.targets(Relation::SupersededBy).next();
        let successor = own.or(successors.get(entity.id.as_str()).copied());
        // Whoever wrote "partly superseded" has thought about the successor already.
        let is_in_force = entity.is_achieved() && !status::implies_successor(entity.status());
        if let Some(finding) = second_status(entity).or_else(|| rival_status(entity)) {
            findings.push(finding);
        } else if let Some(successor) = successor.filter(|_| is_in_force) {
            let says = format!("is {}, though {successor} supersedes it", entity.status());
            let hint = format!(
                "run `plan supersede {} --by {successor}`, or write that it is superseded in part",
                entity.id
            );
            findings.push(Finding::at(entity, "status", &says, hint).target(successor));
        }
    }
    findings
}

/// A later status with another stage than the one that counts.
fn second_status(entity: &Entity) -> Option<Finding> {
    let text = &entity.source.text;
    let other = Record::of(entity)?.statuses.iter().skip(1).find(|stated| {
        let meaning = entity.schema.meaning_of(&stated.name(text));
        meaning.is_some_and(|status| status.stage != entity.stage())
    })?;
    let says = format!("is {} above, but {} here", entity.status(), other.name(text));
    let hint = "the first one counts; make the two agree";
    Some(Finding::new(entity, other.words.clone(), &says, hint))
}

/// Several statuses in one place, with nothing to say which of them is meant.
fn rival_status(entity: &Entity) -> Option<Finding> {
    let rival = surroundings::rival(entity, Record::of(entity)?.statuses.first()?)?;
    let says = format!("is {}, but also {}", entity.status(), entity.text(rival.clone()));
    Some(Finding::new(entity, rival, &says, "the first one counts; keep only the one that holds"))
}

fn no_successors(checked: &Checked) -> Vec<Finding> {
    let is_forward =
        |link: &Reference| matches!(link.relation, Relation::Supersedes | Relation::Amends);
    let is_declared = |entity: &Entity, link: &Reference| {
        let ties = Record::of(entity).map_or(&[][..], |record| &record.ties);
        let first = ties.partition_point(|tie| tie.span.start < link.span.start);
        let is_in_front_matter = link.span.start < entity.body.start;
        is_forward(link) && (is_in_front_matter || ties.get(first).is_some_and(|tie| !tie.is_prose))
    };
    let declared = referrers(checked.entities.iter().copied(), is_declared);
    let claimed = referrers(checked.entities.iter().copied(), |_, link| is_forward(link));
    let mut findings = Vec::new();
    for &entity in &checked.entities {
        let Some(record) = Record::of(entity) else { continue };
        let names_one = record.statuses.iter().any(|stated| stated.says_by(&entity.source.text))
            || record.ties.iter().any(|tie| tie.relation.is_reversed());
        let needs_one = entity.get("status").is_some_and(status::implies_successor);
        if !needs_one || names_one || declared.contains_key(entity.id.as_str()) {
            continue;
        }
        let says = format!("is {}, but its status does not say by what", entity.status());
        let hint = match claimed.get(entity.id.as_str()) {
            Some(other) => format!("{other} says so in its prose; add `by` and a link to it"),
            None => "add `by` and a link to its successor".to_owned(),
        };
        findings.push(Finding::at(entity, "status", &says, hint));
    }
    findings
}

/// One note stands for all the records that have the same word.
fn unknown_statuses(checked: &Checked) -> Vec<Finding> {
    let mut seen = HashSet::new();
    let mut findings = Vec::new();
    for &entity in &checked.entities {
        let status = entity.status();
        let is_unknown =
            entity.schema.meaning_of(status).is_none() && entity.stage() == Stage::Upcoming;
        if is_unknown && seen.insert(status.to_lowercase()) {
            let says = format!("has the status \"{status}\", which counts as not yet decided");
            let hint = "if it means more, give it a stage under `[types.decision]` in plan.toml";
            findings.push(Finding::at(entity, "status", &says, hint));
        }
    }
    findings
}
