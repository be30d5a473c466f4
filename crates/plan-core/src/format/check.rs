//! The checks that a format has of its own. `validate` runs them like any other rule.

use crate::model::{Entity, Finding, Severity};

#[derive(Debug)]
pub(crate) struct Check {
    /// Its name as a rule.
    pub name: &'static str,
    /// The code of its findings, if that is not the name in capitals.
    pub code: Option<&'static str>,
    pub severity: Severity,
    /// What it finds, in one sentence.
    pub summary: &'static str,
    pub find: fn(&Checked) -> Vec<Finding>,
}

/// What a check is given.
pub(crate) struct Checked<'a> {
    /// The entities of its format, with their references linked.
    pub entities: Vec<&'a Entity>,
    /// Those of them whose findings are wanted. That is all, unless one file is being checked.
    pub wanted: Vec<&'a Entity>,
    /// Whether a file is known not to exist, given its path from the project root.
    pub is_missing: &'a dyn Fn(&str) -> bool,
}

impl<'a> Checked<'a> {
    /// All that `check` finds in any of the wanted entities.
    pub(super) fn each<I>(&self, check: impl Fn(&'a Entity) -> I) -> Vec<Finding>
    where
        I: IntoIterator<Item = Finding>,
    {
        let mut findings = Vec::new();
        for entity in &self.wanted {
            findings.extend(check(entity));
        }
        findings
    }
}

impl Check {
    pub(super) const fn new(
        name: &'static str,
        severity: Severity,
        summary: &'static str,
        find: fn(&Checked) -> Vec<Finding>,
    ) -> Self {
        Self { name, code: None, severity, summary, find }
    }
}
