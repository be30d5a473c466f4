//! The research protocol, as far as the files alone show it. `research validate` runs these rules
//! too, and there a MUST is an error.

use super::broken_reference::{CODE, nth_hint};
use super::{Finding, Rule, Severity};
use crate::format::research::{Entry, Evidence};
use crate::model::{Entity, ProblemKind, Relation};
use crate::text::path;
use crate::text::words::count;
use crate::{HostFile, Workspace};

/// How many key findings an entry must have.
pub(crate) const KEY_FINDINGS: std::ops::RangeInclusive<usize> = 3..=7;

pub(crate) const MUST: &[Rule] = &[NO_SOURCES, MISSING_FILE, BAD_LINE, KEY_FINDING_COUNT];
pub(crate) const SHOULD: &[Rule] =
    &[ONE_SOURCE, NOT_CROSS_REFERENCED, NO_CONFIDENCE, NO_GAPS, NO_TASK];

const fn requirement(
    code: &'static str,
    name: &'static str,
    summary: &'static str,
    check: fn(&Workspace) -> Vec<Finding>,
) -> Rule {
    Rule { code: Some(code), ..Rule::new(name, Severity::Warning, summary, check) }
}

pub(super) const NO_SOURCES: Rule =
    requirement("RSCH-002", "research-no-sources", "A brief cites no source.", |plan| {
        lacking(
            plan,
            "cites no source",
            "list its sources under a Sources heading",
            |entry, evidence| evidence.cites || has(entry, "sources"),
        )
    });

pub(super) const MISSING_FILE: Rule = requirement(
    "RSCH-003",
    "research-missing-file",
    "A research entry names no file in the research folder.",
    |plan| each_entry(plan, |entity, entry| missing_file(plan, entity, entry)),
);

pub(super) const BAD_LINE: Rule = requirement(
    "RSCH-004",
    "research-bad-line",
    "A line of the manifest is not a JSON object.",
    |plan| super::reading::met(plan, ProblemKind::BadManifestLine),
);

pub(super) const KEY_FINDING_COUNT: Rule = requirement(
    "RSCH-006",
    "research-key-findings",
    "A research entry has fewer than 3 key findings, or more than 7.",
    |plan| {
        each_entry(plan, |entity, entry| {
            let found = entry.list("key_findings").count();
            let says =
                format!("has {}, and needs 3 to 7", count(found, "key finding", "key findings"));
            let hint = match found > *KEY_FINDINGS.end() {
                true => "keep the 7 that matter most; the brief can hold the rest",
                false => "research further; do not pad the list",
            };
            (!KEY_FINDINGS.contains(&found)).then(|| at(entity, entry, "key_findings", &says, hint))
        })
    },
);

pub(super) const ONE_SOURCE: Rule = requirement(
    "RSCH-010",
    "research-one-source",
    "A brief has fewer than two independent sources.",
    |plan| {
        let says = "has fewer than two independent sources";
        lacking(plan, says, "cite a second file, page or entity", |entry, evidence| {
            evidence.sources.len() > 1
                || entry.fields.get("sources").is_some_and(|s| s.get(1).is_some())
        })
    },
);

pub(super) const NOT_CROSS_REFERENCED: Rule = requirement(
    "RSCH-011",
    "research-not-cross-referenced",
    "No claim of a brief rests on two sources or two researchers.",
    |plan| {
        let says = "has no claim that rests on two sources or two researchers";
        lacking(plan, says, "check the main claims against a second source", |_, evidence| {
            evidence.cross_referenced
        })
    },
);

pub(super) const NO_CONFIDENCE: Rule =
    requirement("RSCH-012", "research-no-confidence", "A brief states no confidence.", |plan| {
        let hint = "give each claim a confidence: high, medium or low";
        lacking(plan, "states no confidence", hint, |entry, evidence| {
            evidence.states_confidence || has(entry, "confidence")
        })
    });

pub(super) const NO_GAPS: Rule = requirement(
    "RSCH-013",
    "research-no-gaps",
    "A brief names nothing that is still open.",
    |plan| {
        let hint = "list it under Open Questions, or in `needs_followup`";
        lacking(plan, "names nothing that is still open", hint, |entry, evidence| {
            evidence.names_gaps || has(entry, "needs_followup")
        })
    },
);

pub(super) const NO_TASK: Rule =
    requirement("RSCH-014", "research-no-task", "A research entry links no task.", |plan| {
        each_entry(plan, |entity, entry| {
            let hint = "name the task that it serves in `linked_tasks`";
            (!has(entry, "linked_tasks"))
                .then(|| at(entity, entry, "linked_tasks", "links no task", hint))
        })
    });

pub(super) const REPEATED_ID: Rule = Rule::new(
    "research-repeated-id",
    Severity::Warning,
    "A research entry has an id that is in use, so it goes by another.",
    |plan| {
        each_entry(plan, |entity, entry| {
            let (wanted, _) = entity.id.rsplit_once('~')?;
            let says = format!("goes by this id because {wanted} is in use");
            (entry.text("id") == Some(wanted)).then(|| {
                at(entity, entry, "id", &says, "give the entry an id of its own").target(wanted)
            })
        })
    },
);

pub(super) const BROKEN_CITATION: Rule = Rule {
    code: CODE,
    ..Rule::new(
        "broken-citation",
        Severity::Warning,
        "Research links a task, or cites an entity, that does not exist.",
        broken_citations,
    )
};

fn broken_citations(plan: &Workspace) -> Vec<Finding> {
    let graph = plan.linked();
    let cited = graph.missing().filter(|(_, reference)| reference.relation == Relation::Cites);
    cited
        .enumerate()
        .map(|(index, (entity, reference))| {
            let target = &reference.target;
            let hint = nth_hint(graph, reference.relation, target, index);
            let says = |verb| format!("{verb} {target}, which does not exist");
            match graph.entry(entity).filter(|_| reference.span.is_empty()) {
                Some(entry) => Finding {
                    source: entry.source.clone(),
                    ..Finding::new(entity, entry.tasks_span.clone(), &says("links"), hint)
                },
                None => Finding::new(entity, reference.span.clone(), &says("cites"), hint),
            }
            .target(target)
        })
        .collect()
}

fn missing_file(plan: &Workspace, entity: &Entity, entry: &Entry) -> Option<Finding> {
    let folder = &plan.config().research_dir;
    // Only Markdown is read. Any other file is taken to be there unless the host says that it is not.
    let is_there = |path: &String| match path::is_markdown(path) {
        true => plan.document(path).is_some(),
        false => plan.env().files.get(path) != Some(&HostFile::Missing),
    };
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
    plan: &Workspace,
    check: impl Fn(&Entity, &Entry) -> Option<Finding>,
) -> Vec<Finding> {
    super::each(plan, |entity| check(entity, plan.linked().entry(entity)?))
}

/// The entries whose brief does not pass. Of a brief that is missing, nothing more can be said.
fn lacking(
    plan: &Workspace,
    says: &str,
    hint: &str,
    passes: fn(&Entry, &Evidence) -> bool,
) -> Vec<Finding> {
    each_entry(plan, |entity, entry| {
        let evidence =
            entry.paths.iter().find_map(|path| plan.document(path)?.reading.evidence.as_ref())?;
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
