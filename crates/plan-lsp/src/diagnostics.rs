//! The issues of `validate`, as diagnostics.

use std::collections::HashMap;

use plan_core::internal::Config;
use plan_core::ops::{ColumnUnit, Issue, TextPosition, TextRange, ValidateInput};
use plan_core::{Error, ErrorCode, Result, Severity};
use serde_json::{Value, json};

use crate::projects::Served;
use crate::{client, protocol};

const SOURCE: &str = "plan";

impl Served {
    /// The issues in one file, with their quick fixes.
    pub(crate) fn issues_in(&self, path: &str, unit: ColumnUnit) -> Result<Vec<Issue>> {
        let mut input = ValidateInput::default();
        input.path = Some(path.to_owned());
        input.column_unit = unit;
        Ok(self.project.validate(&input)?.issues)
    }

    /// What the key that was just pressed did to its own file. The watcher sees to the others soon after.
    pub(crate) fn publish_file(&mut self, path: &str, unit: ColumnUnit) {
        let issues = match self.is_in_plan(path) {
            Ok(true) => self.issues_in(path, unit),
            // A file outside the plan costs no look at the plan.
            Ok(false) if self.published.contains_key(path) => Ok(Vec::new()),
            Ok(false) => return,
            Err(error) => Err(error),
        };
        match issues {
            Ok(issues) => self.publish(path, issues.iter().map(diagnostic).collect()),
            Err(_) => self.publish_all(unit),
        }
    }

    /// Sends the diagnostics of each file whose own have changed.
    pub(crate) fn publish_all(&mut self, unit: ColumnUnit) {
        let mut input = ValidateInput::default();
        input.column_unit = unit;
        let mut by_path: HashMap<String, Vec<Value>> = HashMap::new();
        match self.project.validate(&input) {
            Ok(report) => {
                // Remarks on files that nobody looks at would bury the rest.
                let is_shown = |issue: &&Issue| {
                    issue.severity != Severity::Info || self.version(&issue.path).is_some()
                };
                for issue in report.issues.iter().filter(is_shown) {
                    by_path.entry(issue.path.clone()).or_default().push(diagnostic(issue));
                }
            }
            Err(error) => {
                let (path, at) = self.place_of(&error);
                let range = TextRange::new(at, at);
                let message = with_hint(&error.message, error.hint.as_deref().unwrap_or_default());
                let range = protocol::range(range);
                let shown =
                    json!({ "range": range, "severity": 1, "source": SOURCE, "message": message });
                by_path.insert(path, vec![shown]);
            }
        }
        for path in self.published.keys() {
            by_path.entry(path.clone()).or_default();
        }
        for (path, diagnostics) in by_path {
            if self.published.get(&path) != Some(&diagnostics) {
                self.publish(&path, diagnostics);
            }
        }
    }

    fn publish(&mut self, path: &str, diagnostics: Vec<Value>) {
        let mut parameters = json!({ "uri": self.uri(path), "diagnostics": diagnostics });
        if let Some(version) = self.version(path) {
            parameters["version"] = version.into();
        }
        client::notify("textDocument/publishDiagnostics", parameters);
        if diagnostics.is_empty() {
            self.published.remove(path);
        } else {
            self.published.insert(path.to_owned(), diagnostics);
        }
    }

    /// Where to show that the plan cannot be read: at the place that the message starts with, as that
    /// of wrong settings does, or else on the settings.
    fn place_of(&self, error: &Error) -> (String, TextPosition) {
        let mut parts = error.message.splitn(4, ':');
        let path = parts.next().filter(|path| {
            error.code == ErrorCode::InvalidConfig && self.project.root().join(path).is_file()
        });
        let mut number = || parts.next().and_then(|part| part.parse().ok()).unwrap_or(1).max(1);
        let at = TextPosition::new(number(), number());
        (path.unwrap_or(Config::FILE).to_owned(), at)
    }
}

pub(crate) fn diagnostic(issue: &Issue) -> Value {
    let start = TextPosition::new(issue.line, issue.column);
    let end = TextPosition::new(issue.line, issue.end_column);
    let severity = match issue.severity {
        Severity::Error => 1,
        Severity::Warning => 2,
        _ => 3,
    };
    json!({
        "range": protocol::range(TextRange::new(start, end)),
        "severity": severity,
        "source": SOURCE,
        "code": issue.rule,
        "message": with_hint(&issue.message, &issue.hint),
    })
}

fn with_hint(message: &str, hint: &str) -> String {
    if hint.is_empty() { message.to_owned() } else { format!("{message}\n{hint}") }
}
