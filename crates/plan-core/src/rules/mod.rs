//! The checks that `validate` runs. Each file holds one check, with its message, fix and tests.

mod bad_format;
mod bad_value;
mod broken_link;
mod broken_reference;
mod circular_dependency;
mod complete_milestone_open_item;
mod completed_plan_open_item;
mod done_with_open_criteria;
mod duplicate_id;
mod filename;
mod finished_early;
mod html_plan;
mod invalid_date;
mod missing_section;
mod needless_wait;
mod nested_fence;
mod no_milestone;
mod nothing_recognised;
mod outdated;
mod overdue_milestone;
mod planned_file;
mod reading;
mod resolution;
mod retired_blocker;
mod shipped_without_release;
mod step_without_verify;
mod superseded_without_target;
mod unportable_name;
mod unread;
mod upset;
mod value_spelling;

pub(crate) use filename::misnamed;
pub use html_plan::HtmlPage;
pub(crate) use html_plan::{named_twin, plan_folders};
pub(crate) use invalid_date::invalid_date;
pub(crate) use upset::upset_by_change;

use std::sync::LazyLock;

use crate::edit::Editor;
use crate::format::{Check, Checked, Config, FORMATS, Row};
use crate::graph::{CustomRule, HostFile, Need, Workspace};
use crate::model::{Entity, Finding, Severity};
use crate::schema::Conventions;
use crate::text::path;
use crate::text::words::{argument, suggest};
use crate::{Error, ErrorCode, Result};

/// One check that `validate` runs.
#[derive(Debug, Clone, Copy)]
pub struct Rule {
    name: &'static str,
    severity: Severity,
    summary: &'static str,
    /// Set where the code is not the name in capitals.
    code: Option<&'static str>,
    finder: Finder,
    /// Repairs an entity that the check found fault with. Only a repair that guesses nothing is here.
    pub(crate) fix: Option<fn(&mut Editor) -> Result<()>>,
}

#[derive(Debug, Clone, Copy)]
enum Finder {
    /// It looks at the whole plan.
    Plan(fn(&Workspace) -> Vec<Finding>),
    /// It is a format's own, and looks at that format's entities.
    Format(&'static Row, &'static Check),
}

/// The rules that hold for every format. The checks of each format follow them.
const SHARED: &[Rule] = &[
    reading::UNDECODABLE_FILE,
    reading::LIMIT_EXCEEDED,
    reading::CONFLICT_MARKERS,
    reading::MALFORMED_ENTITY_TAG,
    reading::MISSING_ID,
    reading::REPEATED_ATTRIBUTE,
    duplicate_id::RULE,
    broken_reference::REF,
    broken_reference::SOURCE,
    broken_reference::RESEARCH,
    circular_dependency::RULE,
    bad_value::STATUS,
    bad_value::PRIORITY,
    bad_value::SEVERITY,
    bad_value::COMPLEXITY,
    bad_value::DECLARED_FIELD,
    bad_format::PR,
    bad_format::RELEASED_IN,
    shipped_without_release::RULE,
    reading::SKIPPED_FILE,
    reading::CONFLICT_MARKERS_IN_CODE,
    reading::EXTRA_ENTITY,
    reading::OUTSIDE_ENTITY,
    reading::NO_ENTITY,
    reading::UNKNOWN_TYPE,
    nothing_recognised::RULE,
    html_plan::RULE,
    reading::MISSING_CLOSING_TAG,
    reading::MALFORMED_TAG,
    reading::UNCLOSED_FENCE,
    nested_fence::RULE,
    reading::ODD_CHECKBOX,
    reading::BARE_DEPENDENCY,
    reading::REPEATED_REQUIREMENT,
    unread::DEPENDENCY,
    unread::CRITERION,
    unread::STATUS,
    unread::ATTRIBUTE,
    invalid_date::RULE,
    broken_reference::PARENT,
    circular_dependency::PARENTS,
    broken_reference::SUPERSEDES,
    broken_reference::MILESTONE,
    superseded_without_target::RULE,
    retired_blocker::RULE,
    outdated::SOURCE,
    outdated::STILL_IN_FORCE,
    needless_wait::STALE,
    needless_wait::OWN_MILESTONE,
    finished_early::BLOCKER,
    finished_early::SUBTASK,
    finished_early::SPEC,
    overdue_milestone::RULE,
    missing_section::RULE,
    no_milestone::RULE,
    complete_milestone_open_item::RULE,
    reading::MALFORMED_PLAN_HEADING,
    reading::MALFORMED_FRONT_MATTER,
    bad_value::IN_PLAN,
    step_without_verify::RULE,
    planned_file::MISSING,
    planned_file::EXISTS,
    completed_plan_open_item::RULE,
    broken_link::RULE,
    broken_reference::CITATION,
    reading::BAD_MANIFEST_LINE,
    resolution::NOT_DONE,
    resolution::MULTIPLE,
    filename::ID_MISMATCH,
    filename::MISSING_ID,
    unportable_name::RULE,
    resolution::MISSING,
    done_with_open_criteria::RULE,
    value_spelling::RULE,
];

/// The rules whose findings `status` repeats.
pub(crate) const IN_STATUS: &[Rule] = &[
    // The counts may lack these files.
    reading::UNDECODABLE_FILE,
    reading::LIMIT_EXCEEDED,
    reading::CONFLICT_MARKERS,
    reading::MALFORMED_ENTITY_TAG,
    reading::MISSING_ID,
    reading::SKIPPED_FILE,
    nothing_recognised::RULE,
    broken_reference::REF,
    broken_reference::SOURCE,
    no_milestone::RULE,
];

/// Every rule.
pub fn rules() -> &'static [Rule] {
    static ALL: LazyLock<Vec<Rule>> = LazyLock::new(|| {
        let mut all = SHARED.to_vec();
        for row in FORMATS {
            all.extend(row.checks.iter().map(|check| Rule::of_format(row, check)));
        }
        all
    });
    &ALL
}

/// What the rules want to know of the host.
pub(crate) fn needs(plan: &Workspace) -> Vec<Need> {
    let mut needs = planned_file::needs(plan);
    needs.extend(html_plan::needs(plan));
    needs
}

/// Refuses a line under `[rules]` that names no rule. A program's own rule may be set for programs that lack it.
pub(crate) fn check_settings(config: &Config) -> Result<()> {
    for (name, setting) in &config.rules {
        if !CustomRule::can_be_called(name) && rules().iter().all(|rule| rule.name != name) {
            let names: Vec<_> = rules().iter().map(Rule::name).collect();
            let message = format!("{}: there is no rule `{name}`", setting.place);
            return Err(
                Error::new(ErrorCode::InvalidConfig, message).with_hint(suggest(name, &names))
            );
        }
    }
    Ok(())
}

/// The severity that the project gives a rule, or `None` if it has turned the rule off.
pub(crate) fn severity_of(plan: &Workspace, name: &str, usual: Severity) -> Option<Severity> {
    plan.config().rules.get(name).map_or(Some(usual), |setting| setting.severity)
}

/// The code of a rule that has no other.
pub(crate) fn code_of(name: &str) -> String {
    name.to_uppercase().replace(['-', '/'], "_")
}

impl Rule {
    const fn new(
        name: &'static str,
        severity: Severity,
        summary: &'static str,
        check: fn(&Workspace) -> Vec<Finding>,
    ) -> Self {
        Self { name, severity, summary, code: None, finder: Finder::Plan(check), fix: None }
    }

    fn of_format(row: &'static Row, check: &'static Check) -> Self {
        let Check { name, code, severity, summary, .. } = *check;
        Self { name, severity, summary, code, finder: Finder::Format(row, check), fix: None }
    }

    /// Its name in `plan.toml`, and the `type` of its issues.
    pub fn name(&self) -> &'static str {
        self.name
    }

    /// The `code` of its issues.
    pub fn code(&self) -> String {
        self.code.map_or_else(|| code_of(self.name), str::to_owned)
    }

    /// Its severity unless `plan.toml` sets another.
    pub fn default_severity(&self) -> Severity {
        self.severity
    }

    /// What it finds, in one sentence.
    pub fn summary(&self) -> &'static str {
        self.summary
    }

    /// Whether `validate --fix` repairs what it finds.
    pub fn is_fixable(&self) -> bool {
        self.fix.is_some()
    }

    /// Its severity in this project, or `None` if the project has turned it off.
    pub(crate) fn severity(&self, plan: &Workspace) -> Option<Severity> {
        severity_of(plan, self.name, self.severity)
    }

    /// What it finds, even if the project has turned it off.
    pub(crate) fn check(&self, plan: &Workspace) -> Vec<Finding> {
        let (row, check) = match self.finder {
            Finder::Plan(find) => return find(plan),
            Finder::Format(row, check) => (row, check),
        };
        if !plan.entity_graph().has_entity_in_format(row.name) {
            return Vec::new();
        }
        // Only Markdown is read. Any other file is taken to be there unless the host says that it is not.
        let is_missing = |path: &str| {
            if path::is_markdown(path) {
                plan.document(path).is_none()
            } else {
                plan.env().files.get(path) == Some(&HostFile::Missing)
            }
        };
        let is_its_own = |entity: &&Entity| entity.schema.format == row.name;
        let wanted: Vec<_> =
            plan.entities_to_check().map(|(_, it)| it).filter(is_its_own).collect();
        if wanted.is_empty() {
            return Vec::new();
        }
        let entities = match plan.focus {
            None => wanted.clone(),
            Some(_) => {
                plan.entity_graph().entities().map(|(_, it)| it).filter(is_its_own).collect()
            }
        };
        (check.find)(&Checked { entities, wanted, is_missing: &is_missing })
    }

    pub(crate) fn findings(&self, plan: &Workspace) -> Vec<Finding> {
        self.severity(plan).map_or_else(Vec::new, |_| self.check(plan))
    }
}

/// The command that gives `entity` one flag with its value, for a hint.
fn update_command(entity: &Entity, flag: &str, value: &str) -> String {
    format!("`plan update {} {flag} {}`", argument(&entity.id), argument(value))
}

/// Runs a check that looks at one entity at a time.
fn each<'a, I>(plan: &'a Workspace, check: impl Fn(&'a Entity) -> I) -> Vec<Finding>
where
    I: IntoIterator<Item = Finding>,
{
    let mut findings = Vec::new();
    for (_, entity) in plan.entities_to_check() {
        findings.extend(check(entity));
    }
    findings
}

/// Runs a check of how an entity is written. Files that keep another tool's conventions are spared.
fn each_of_ours<'a, I>(plan: &'a Workspace, check: impl Fn(&'a Entity) -> I) -> Vec<Finding>
where
    I: IntoIterator<Item = Finding>,
{
    let mut findings = Vec::new();
    for (_, entity) in plan.entities_to_check() {
        if entity.schema.conventions != Conventions::Foreign {
            findings.extend(check(entity));
        }
    }
    findings
}

#[cfg(test)]
pub(crate) fn named(name: &str) -> Rule {
    *rules().iter().find(|rule| rule.name == name).unwrap()
}

/// What a rule finds in these files, as `line:column message (hint)`.
#[cfg(test)]
pub(crate) fn found(rule: Rule, files: &[(String, String)]) -> Vec<String> {
    let describe = |finding: Finding| {
        let at = finding.source.position(finding.span.start);
        format!("{}:{} {} ({})", at.line, at.column, finding.message, finding.hint)
    };
    rule.findings(&crate::testing::workspace(files)).into_iter().map(describe).collect()
}
