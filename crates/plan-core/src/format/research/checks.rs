//! The research protocol, as far as the files alone show it. `research validate` runs these rules
//! too, and there a MUST is an error.

use super::join::Recorded;
use super::{Entry, Evidence};
use crate::format::{Check, Checked};
use crate::model::{Entity, Finding, Severity};
use crate::text::path;
use crate::text::words::count;

/// How many key findings an entry must have.
pub(crate) const KEY_FINDINGS: std::ops::RangeInclusive<usize> = 3..=7;

pub(super) const ALL: &[Check] = &[
    REPEATED_ID,
    NO_SOURCES,
    MISSING_FILE,
    KEY_FINDING_COUNT,
    ONE_SOURCE,
    NOT_CROSS_REFERENCED,
    NO_CONFIDENCE,
    NO_GAPS,
    NO_TASK,
];

const fn requirement(
    code: &'static str,
    name: &'static str,
    summary: &'static str,
    check: fn(&Checked) -> Vec<Finding>,
) -> Check {
    Check { code: Some(code), ..Check::new(name, Severity::Warning, summary, check) }
}

const NO_SOURCES: Check =
    requirement("RSCH-002", "research-no-sources", "A brief cites no source.", |checked| {
        lacking(
            checked,
            "cites no source",
            "list its sources under a Sources heading",
            |entry, evidence| evidence.cites || has(entry, "sources"),
        )
    });

const MISSING_FILE: Check = requirement(
    "RSCH-003",
    "research-missing-file",
    "A research entry names no file in the research folder.",
    |checked| each_entry(checked, |entity, entry| missing_file(checked, entity, entry)),
);

const KEY_FINDING_COUNT: Check = requirement(
    "RSCH-006",
    "research-key-findings",
    "A research entry has fewer than 3 key findings, or more than 7.",
    |checked| {
        each_entry(checked, |entity, entry| {
            let found = entry.list("key_findings").count();
            let says =
                format!("has {}, and needs 3 to 7", count(found, "key finding", "key findings"));
            let hint = if found > *KEY_FINDINGS.end() {
                "keep the 7 that matter most; the brief can hold the rest"
            } else {
                "research further; do not pad the list"
            };
            (!KEY_FINDINGS.contains(&found)).then(|| at(entity, entry, "key_findings", &says, hint))
        })
    },
);

const ONE_SOURCE: Check = requirement(
    "RSCH-010",
    "research-one-source",
    "A brief has fewer than two independent sources.",
    |checked| {
        let says = "has fewer than two independent sources";
        lacking(checked, says, "cite a second file, page or entity", |entry, evidence| {
            evidence.sources.len() > 1
                || entry.fields.get("sources").is_some_and(|s| s.get(1).is_some())
        })
    },
);

const NOT_CROSS_REFERENCED: Check = requirement(
    "RSCH-011",
    "research-not-cross-referenced",
    "No claim of a brief rests on two sources or two researchers.",
    |checked| {
        let says = "has no claim that rests on two sources or two researchers";
        lacking(checked, says, "check the main claims against a second source", |_, evidence| {
            evidence.cross_referenced
        })
    },
);

const NO_CONFIDENCE: Check =
    requirement("RSCH-012", "research-no-confidence", "A brief states no confidence.", |checked| {
        let hint = "give each claim a confidence: high, medium or low";
        lacking(checked, "states no confidence", hint, |entry, evidence| {
            evidence.states_confidence || has(entry, "confidence")
        })
    });

const NO_GAPS: Check = requirement(
    "RSCH-013",
    "research-no-gaps",
    "A brief names nothing that is still open.",
    |checked| {
        let hint = "list it under Open Questions, or in `needs_followup`";
        lacking(checked, "names nothing that is still open", hint, |entry, evidence| {
            evidence.names_gaps || has(entry, "needs_followup")
        })
    },
);

const NO_TASK: Check =
    requirement("RSCH-014", "research-no-task", "A research entry links no task.", |checked| {
        each_entry(checked, |entity, entry| {
            let hint = "name the task that it serves in `linked_tasks`";
            (!has(entry, "linked_tasks"))
                .then(|| at(entity, entry, "linked_tasks", "links no task", hint))
        })
    });

const REPEATED_ID: Check = Check::new(
    "research-repeated-id",
    Severity::Warning,
    "A research entry has an id that is in use, so it goes by another.",
    |checked| {
        each_entry(checked, |entity, entry| {
            let (wanted, _) = entity.id.rsplit_once('~')?;
            let says = format!("goes by this id because {wanted} is in use");
            (entry.text("id") == Some(wanted)).then(|| {
                at(entity, entry, "id", &says, "give the entry an id of its own").target(wanted)
            })
        })
    },
);

fn missing_file(checked: &Checked, entity: &Entity, entry: &Entry) -> Option<Finding> {
    let folder = &Recorded::of(entity)?.folder;
    let is_there = |path: &String| !(checked.is_missing)(path);
    let mut inside = entry.paths.iter().filter(|path| path::relative(path, folder).is_some());
    let says = match entry.text("file") {
        _ if inside.any(is_there) => return None,
        None => "names no file".to_owned(),
        Some(file) if entry.paths.is_empty() => {
            format!("names {file}, which is outside the project")
        }
        Some(file) if path::relative(file, folder).is_some() => {
            format!("names {file}, which does not exist")
        }
        Some(file) => format!("names {file}, which is not in {folder}/"),
    };
    let hint = format!("write the findings to a file in {folder}/, and name it in `file`");
    Some(at(entity, entry, "file", &says, &hint))
}

fn each_entry(
    checked: &Checked,
    check: impl Fn(&Entity, &Entry) -> Option<Finding>,
) -> Vec<Finding> {
    checked
        .entities
        .iter()
        .filter_map(|entity| check(entity, &Recorded::of(entity)?.entry))
        .collect()
}

/// The entries whose brief does not pass. Of a brief that is missing, nothing more can be said.
fn lacking(
    checked: &Checked,
    says: &str,
    hint: &str,
    passes: fn(&Entry, &Evidence) -> bool,
) -> Vec<Finding> {
    each_entry(checked, |entity, entry| {
        let evidence = Recorded::of(entity)?.evidence()?;
        (!passes(entry, evidence)).then(|| at(entity, entry, "file", says, hint))
    })
}

/// Whether the entry has this field, with something in it.
fn has(entry: &Entry, key: &str) -> bool {
    entry.fields.get(key).is_some_and(|value| {
        !value.is_null() && value != "" && value.as_array().is_none_or(|list| !list.is_empty())
    })
}

fn at(entity: &Entity, entry: &Entry, key: &str, says: &str, hint: &str) -> Finding {
    Finding { source: entry.source.clone(), ..Finding::new(entity, entry.span_of(key), says, hint) }
}
