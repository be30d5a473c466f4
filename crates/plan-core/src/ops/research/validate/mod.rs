//! `research_validate`: the research protocol, with its MUSTs as errors.

#[cfg(test)]
mod tests;

use std::collections::HashSet;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::Result;
use crate::format::Config;
use crate::format::research::{Entry, entry_of, manifest};
use crate::graph::{Need, Workspace};
use crate::model::{Finding, Severity};
use crate::ops::UnreadableFile;
use crate::ops::table::Query;
use crate::rules::{Rule, rules};
use crate::text::words::{count, squeeze};
use crate::text::{lines, path};

/// The exit code of a broken MUST.
const BROKEN: u8 = 60;

/// Asks whether research kept to the protocol.
#[derive(Debug, Clone, Default, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[non_exhaustive]
pub struct ResearchValidateInput {
    /// Check the research for this task: it must have an entry, and the codebase must be unchanged.
    /// The default is to audit every research entry.
    pub task: Option<String>,
    /// The git revision that the codebase must not have changed since. The default is `HEAD`.
    pub base: Option<String>,
    /// The files that changed, from the project root, for a host that knows them. Git is then not asked.
    pub changed_files: Option<Vec<String>>,
    /// A completion message, which must hold no findings.
    pub message: Option<String>,
}

/// How research kept to the protocol.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct ResearchValidateOutput {
    /// Whether no violation is an error.
    pub valid: bool,
    /// Errors first, then by line.
    pub violations: Vec<Violation>,
    /// How many research entries were checked.
    pub checked: usize,
    /// 60 if there is an error, and otherwise 0.
    pub exit_code: u8,
    /// The files that could not be read, which this may be missing something from.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub unreadable: Vec<UnreadableFile>,
}

/// A requirement of the protocol that was not met.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Violation {
    /// Which, such as `RSCH-006`.
    pub requirement: String,
    /// An error for a MUST, and a warning for a SHOULD or for what could not be checked.
    pub severity: Severity,
    /// What is wrong.
    pub message: String,
    /// What to do about it.
    pub fix: String,
    /// The id of the entry at fault, if one is.
    pub entry: Option<String>,
    /// The line of the manifest, if one is at fault.
    pub line: Option<usize>,
}

impl Violation {
    fn error(requirement: &str, message: String, fix: &str) -> Self {
        let requirement = requirement.to_owned();
        let fix = fix.to_owned();
        Self { requirement, severity: Severity::Error, message, fix, entry: None, line: None }
    }

    fn of(rule: &Rule, severity: Severity, found: Finding) -> Self {
        let line = Some(found.source.position(found.span.start).line);
        let Finding { entity: entry, message, hint: fix, .. } = found;
        Self { requirement: rule.code(), severity, message, fix, entry, line }
    }

    /// What the files show to be wrong with the entries that are `wanted`, by id, and with bad lines.
    pub(super) fn in_files(plan: &Workspace, wanted: impl Fn(Option<&str>) -> bool) -> Vec<Self> {
        let mut violations = Vec::new();
        for rule in rules() {
            let Some(severity) = weight(&rule.code()) else { continue };
            let found =
                rule.check(plan).into_iter().filter(|found| wanted(found.entity.as_deref()));
            violations.extend(found.map(|found| Self::of(rule, severity, found)));
        }
        violations
    }
}

impl ResearchValidateInput {
    /// Asks about the research for one task.
    pub fn for_task(task: impl Into<String>) -> Self {
        Self { task: Some(task.into()), ..Self::default() }
    }

    fn checks_codebase(&self) -> bool {
        self.task.is_some() || self.base.is_some() || self.changed_files.is_some()
    }

    fn changes(&self, plan: &Workspace) -> Option<Violation> {
        const NAMED: usize = 20;
        let Some(changed) = self.changed_files.as_ref().or(plan.env().changed_files.as_ref())
        else {
            let message = "changes to the codebase were not checked: there is no git working tree";
            let fix = "run it in a git repository, or give `changedFiles`";
            let unchecked = Violation::error("RSCH-001", message.to_owned(), fix);
            return Some(Violation { severity: Severity::Warning, ..unchecked });
        };
        let code: Vec<_> = changed
            .iter()
            .map(String::as_str)
            .filter(|path| is_code(path, plan.config()))
            .collect();
        let mut named = code[..code.len().min(NAMED)].join(", ");
        if code.len() > NAMED {
            named += &format!(" and {} more", code.len() - NAMED);
        }
        let message =
            format!("{} of the codebase changed: {named}", count(code.len(), "file", "files"));
        let fix = "research changes no code: undo the changes, or move them to a task of their own";
        (!code.is_empty()).then(|| Violation::error("RSCH-001", message, fix))
    }
}

impl Query for ResearchValidateInput {
    type Output = ResearchValidateOutput;

    fn needs(&self, plan: &Workspace) -> Vec<Need> {
        let mut needs = Vec::new();
        for entry in entries(plan).filter(|entry| entry.is_research()) {
            let unread = entry.paths.iter().filter(|path| !path::is_markdown(path));
            needs.extend(unread.map(|path| Need::Exists(path.clone())));
        }
        if self.checks_codebase() && self.changed_files.is_none() {
            needs.push(Need::ChangedFiles(self.base.clone()));
        }
        needs
    }

    fn run(&self, plan: &Workspace) -> Result<ResearchValidateOutput> {
        let graph = plan.entity_graph();
        let audited: Vec<_> = graph
            .entities()
            .filter_map(|(_, entity)| Some((entity.id.as_str(), entry_of(entity)?)))
            .filter(|(_, entry)| self.task.iter().all(|task| entry.is_for(task)))
            .collect();
        let ids: HashSet<_> = audited.iter().map(|(id, _)| *id).collect();
        let mut violations = Violation::in_files(plan, |id| id.is_none_or(|id| ids.contains(id)));
        if let Some(task) = &self.task {
            // Another agent's bad line is not this task's fault, but it may be the entry that is missed.
            let bad_lines = violations.iter_mut().filter(|violation| violation.entry.is_none());
            bad_lines.for_each(|violation| violation.severity = Severity::Warning);
            violations.extend(audited.is_empty().then(|| no_entry(plan, task)));
        }
        violations.extend(unreadable(plan));
        if self.checks_codebase() {
            violations.extend(self.changes(plan));
        }
        let findings = audited.iter().flat_map(|(_, entry)| entry.list("key_findings"));
        violations.extend(self.message.as_deref().and_then(|message| leak(message, findings)));
        violations.sort_by(|a, b| {
            (a.severity, a.line, &a.requirement).cmp(&(b.severity, b.line, &b.requirement))
        });

        let valid = violations.iter().all(|violation| violation.severity != Severity::Error);
        let exit_code = if valid { 0 } else { BROKEN };
        Ok(ResearchValidateOutput {
            valid,
            violations,
            checked: audited.len(),
            exit_code,
            unreadable: plan.unreadable_files(),
        })
    }
}

impl Workspace {
    /// Checks research against the protocol.
    pub fn research_validate(
        &self,
        input: &ResearchValidateInput,
    ) -> Result<ResearchValidateOutput> {
        input.run(self)
    }
}

/// The protocol's requirements are numbered: those below 10 are MUSTs, and the others SHOULDs.
fn weight(code: &str) -> Option<Severity> {
    let number: u8 = code.strip_prefix("RSCH-")?.parse().ok()?;
    Some(if number < 10 { Severity::Error } else { Severity::Warning })
}

fn entries(plan: &Workspace) -> impl DoubleEndedIterator<Item = &Entry> {
    let manifest = plan.document(&manifest::path_in(plan.config()));
    manifest.into_iter().flat_map(manifest::entries).map(|entry| &**entry)
}

/// A manifest that was not read has no bad entry, and must not pass for that.
fn unreadable(plan: &Workspace) -> Option<Violation> {
    let doubt = plan.document(&manifest::path_in(plan.config()))?.doubt()?;
    Some(Violation::error("RSCH-004", doubt.message, &doubt.hint.unwrap_or_default()))
}

fn no_entry(plan: &Workspace, task: &str) -> Violation {
    let Some(entry) = entries(plan).rfind(|entry| entry.is_for(task)) else {
        let message = format!("{} has no entry for {task}", manifest::NAME);
        return Violation::error("RSCH-004", message, "record the research with this task");
    };
    let has = entry.fields.get("agent_type");
    let has = has.map_or("no `agent_type`".to_owned(), |kind| format!("the `agent_type` {kind}"));
    Violation {
        entry: entry.text("id").map(str::to_owned),
        line: Some(entry.line()),
        ..Violation::error(
            "RSCH-007",
            format!("the entry for {task} has {has}"),
            "set it to \"research\"",
        )
    }
}

fn is_code(changed: &str, config: &Config) -> bool {
    let Ok(changed) = path::normalize(changed) else { return true };
    // A plan folder that is the root itself holds the code too.
    let mut folders = config.folders().filter(|folder| !folder.is_empty());
    !config.reads(&changed) && folders.all(|folder| path::relative(&changed, folder).is_none())
}

fn leak<'a>(message: &str, mut findings: impl Iterator<Item = &'a str>) -> Option<Violation> {
    const MAX_LINES: usize = 2;
    const MAX_CHARACTERS: usize = 300;
    // A shorter finding could be in a message by chance.
    const MIN_QUOTED: usize = 12;
    let plain = |text: &str| squeeze(text).trim_end_matches('.').to_lowercase();
    let said = plain(message);
    let lines: Vec<_> =
        lines::split(message).map(str::trim).filter(|line| !line.is_empty()).collect();
    let is_structure =
        |line: &&str| ["#", "- ", "* ", "1. ", "|", "```"].iter().any(|s| line.starts_with(s));
    let why = if said.chars().count() > MAX_CHARACTERS || lines.len() > MAX_LINES {
        format!("is longer than {MAX_LINES} lines or {MAX_CHARACTERS} characters")
    } else if lines.iter().any(is_structure) {
        "has a heading, a list, a table or code".to_owned()
    } else {
        let is_quoted =
            |finding: &&str| finding.len() >= MIN_QUOTED && said.contains(&plain(finding));
        format!("repeats the finding \"{}\"", findings.find(is_quoted)?)
    };
    let fix = "say only that the research is done, and point at the manifest";
    Some(Violation::error("RSCH-005", format!("the completion message {why}"), fix))
}
