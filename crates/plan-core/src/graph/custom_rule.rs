//! A rule that a program adds to ours.

use std::fmt;
use std::sync::Arc;

use super::{GraphView, Workspace};
use crate::model::{Finding, Severity};
use crate::{Error, Result};

type Check = dyn Fn(GraphView<'_>) -> Vec<Finding> + Send + Sync;

/// A check of your own, whose findings `validate` reports like those of any other rule.
#[derive(Clone)]
pub struct CustomRule {
    pub(crate) name: String,
    pub(crate) severity: Severity,
    pub(crate) check: Arc<Check>,
}

impl CustomRule {
    /// A rule whose findings have this severity, unless `plan.toml` sets another.
    ///
    /// The name has the form `acme/needs-owner`, in lower case. The slash keeps it apart from every
    /// rule of ours, today's and later ones, and lets `plan.toml` name it for programs that lack it.
    pub fn new(
        name: &str,
        severity: Severity,
        check: impl Fn(GraphView<'_>) -> Vec<Finding> + Send + Sync + 'static,
    ) -> Result<Self> {
        if !Self::can_be_called(name) {
            return Err(Error::invalid(format!("`{name}` cannot be the name of a rule"))
                .with_hint(
                    "write it as acme/needs-owner, with lower-case letters, digits and hyphens",
                ));
        }
        Ok(Self { name: name.to_owned(), severity, check: Arc::new(check) })
    }

    /// Its name in `plan.toml`, and the `type` of its issues.
    pub fn name(&self) -> &str {
        &self.name
    }

    pub(crate) fn can_be_called(name: &str) -> bool {
        let is_word = |word: &str| {
            !word.is_empty() && word.chars().all(|c| matches!(c, 'a'..='z' | '0'..='9' | '-'))
        };
        name.split_once('/').is_some_and(|(owner, rule)| is_word(owner) && is_word(rule))
    }
}

impl fmt::Debug for CustomRule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("CustomRule")
            .field("name", &self.name)
            .field("severity", &self.severity)
            .finish_non_exhaustive()
    }
}

impl Workspace {
    /// Adds a rule to those that `validate` runs. It takes the place of one with the same name.
    pub fn add_rule(&mut self, rule: CustomRule) {
        self.custom_rules.retain(|earlier| earlier.name != rule.name);
        self.custom_rules.push(rule);
    }
}
