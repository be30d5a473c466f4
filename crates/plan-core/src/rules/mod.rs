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
mod finding;
mod invalid_date;
mod markdoc_syntax;
mod missing_section;
mod nested_fence;
mod no_milestone;
mod planned_file;
mod reading;
pub(crate) mod research;
mod resolution;
mod retired_blocker;
mod shipped_without_release;
mod step_without_verify;
mod superseded_without_target;
mod unread;
mod value_spelling;

use schemars::JsonSchema;
use serde::Serialize;

pub(crate) use broken_reference::{missing_hint, refuses_missing};
pub(crate) use filename::misnamed;
pub(crate) use finding::Finding;
pub(crate) use invalid_date::invalid_date;
pub(crate) use planned_file::needs;

use crate::edit::Draft;
use crate::model::Entity;
use crate::{Result, Workspace};

/// How much a problem matters. Only an error fails `validate`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Severity {
    /// The plan cannot be trusted here.
    Error,
    /// Probably a mistake.
    Warning,
    /// Worth knowing.
    Info,
}

impl Severity {
    /// The name used in `plan.toml` and JSON.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Error => "error",
            Self::Warning => "warning",
            Self::Info => "info",
        }
    }
}

/// One check that `validate` runs.
#[derive(Debug, Clone, Copy)]
pub struct Rule {
    name: &'static str,
    severity: Severity,
    summary: &'static str,
    /// Set where the code is not the name in capitals.
    code: Option<&'static str>,
    check: fn(&Workspace) -> Vec<Finding>,
    /// Repairs an entity that the check found fault with. Only a repair that guesses nothing is here.
    pub(crate) fix: Option<fn(&mut Draft) -> Result<()>>,
}

static RULES: &[Rule] = &[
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
    bad_format::PR,
    bad_format::RELEASED_IN,
    shipped_without_release::RULE,
    reading::SKIPPED_FILE,
    reading::CONFLICT_MARKERS_IN_CODE,
    reading::EXTRA_ENTITY,
    reading::OUTSIDE_ENTITY,
    reading::NO_ENTITY,
    reading::MISSING_CLOSING_TAG,
    reading::MALFORMED_TAG,
    reading::UNCLOSED_FENCE,
    nested_fence::RULE,
    reading::ODD_CHECKBOX,
    reading::BARE_DEPENDENCY,
    unread::DEPENDENCY,
    unread::CRITERION,
    unread::STATUS,
    unread::ATTRIBUTE,
    invalid_date::RULE,
    broken_reference::SUPERSEDES,
    broken_reference::MILESTONE,
    superseded_without_target::RULE,
    retired_blocker::RULE,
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
    research::BROKEN_CITATION,
    research::REPEATED_ID,
    research::NO_SOURCES,
    research::MISSING_FILE,
    research::BAD_LINE,
    research::KEY_FINDING_COUNT,
    research::ONE_SOURCE,
    research::NOT_CROSS_REFERENCED,
    research::NO_CONFIDENCE,
    research::NO_GAPS,
    research::NO_TASK,
    resolution::NOT_DONE,
    resolution::MULTIPLE,
    filename::ID_MISMATCH,
    filename::MISSING_ID,
    resolution::MISSING,
    done_with_open_criteria::RULE,
    value_spelling::RULE,
    markdoc_syntax::RULE,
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
    broken_reference::REF,
    broken_reference::SOURCE,
    no_milestone::RULE,
];

/// Every rule.
pub fn rules() -> &'static [Rule] {
    RULES
}

impl Rule {
    const fn new(
        name: &'static str,
        severity: Severity,
        summary: &'static str,
        check: fn(&Workspace) -> Vec<Finding>,
    ) -> Self {
        Self { name, severity, summary, code: None, check, fix: None }
    }

    /// Its name in `plan.toml`, and the `type` of its issues.
    pub fn name(&self) -> &'static str {
        self.name
    }

    /// The `code` of its issues.
    pub fn code(&self) -> String {
        self.code.map_or_else(|| self.name.to_uppercase().replace('-', "_"), str::to_owned)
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

    /// `None` when the project has turned it off.
    pub(crate) fn severity(&self, plan: &Workspace) -> Option<Severity> {
        plan.config().rules.get(self.name).copied().unwrap_or(Some(self.severity))
    }

    /// What it finds, even if the project has turned it off.
    pub(crate) fn check(&self, plan: &Workspace) -> Vec<Finding> {
        (self.check)(plan)
    }

    pub(crate) fn findings(&self, plan: &Workspace) -> Vec<Finding> {
        self.severity(plan).map_or_else(Vec::new, |_| (self.check)(plan))
    }
}

/// Runs a check that looks at one entity at a time.
fn each<'a, I>(plan: &'a Workspace, check: impl Fn(&'a Entity) -> I) -> Vec<Finding>
where
    I: IntoIterator<Item = Finding>,
{
    plan.linked().entities().flat_map(|(_, entity)| check(entity)).collect()
}

/// What a rule finds in these files, as `line:column message (hint)`.
#[cfg(test)]
fn found(rule: Rule, files: &[(String, String)]) -> Vec<String> {
    let describe = |finding: Finding| {
        let at = finding.source.position(finding.span.start);
        format!("{}:{} {} ({})", at.line, at.column, finding.message, finding.hint)
    };
    rule.findings(&crate::testing::workspace(files)).into_iter().map(describe).collect()
}
