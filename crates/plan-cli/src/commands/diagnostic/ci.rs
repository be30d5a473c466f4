//! Diagnostics in the formats that CI systems put beside the changed lines.

use std::collections::BTreeSet;
use std::path::Path;

use plan_core::Severity;
use serde_json::{Value, json};

use super::Diagnostic;

/// What stands before a path from the project root, to make it one from the top of the repository.
pub(crate) fn prefix(root: &Path) -> String {
    let top = root.ancestors().find(|folder| folder.join(".git").exists());
    let within = top.and_then(|top| root.strip_prefix(top).ok()).into_iter().flatten();
    within.map(|part| format!("{}/", part.to_string_lossy())).collect()
}

/// A workflow command of GitHub Actions.
pub(crate) fn github(issue: &Diagnostic, prefix: &str) -> String {
    let Diagnostic { rule, line, column, end_column, .. } = issue;
    let level = level(issue.severity, "notice");
    // The runner decodes only these, so any other escape would be shown as it is.
    let file = escape(&format!("{prefix}{}", issue.path), |c| "%\r\n:,".contains(c));
    let message = escape(&with_hint(issue, "\n"), |c| "%\r\n".contains(c));
    format!(
        "::{level} file={file},line={line},endLine={line},col={column},endColumn={end_column},title={rule}::{message}\n"
    )
}

/// The same for what has no place in a file.
pub(crate) fn github_remark(severity: Severity, title: &str, message: &str) -> String {
    let message = escape(message, |c| "%\r\n".contains(c));
    format!("::{} title={title}::{message}\n", level(severity, "notice"))
}

/// What SARIF says about a kind of diagnostic.
pub(crate) struct Rule {
    pub name: &'static str,
    pub summary: &'static str,
    pub severity: Severity,
}

/// SARIF 2.1.0.
pub(crate) fn sarif(issues: &[Diagnostic], rules: &[Rule], prefix: &str) -> Value {
    let used: BTreeSet<_> = issues.iter().map(|issue| issue.rule).collect();
    let rules = rules.iter().filter(|rule| used.contains(rule.name)).map(|rule| {
        json!({
            "id": rule.name,
            "shortDescription": sarif_message(rule.summary),
            "defaultConfiguration": { "level": level(rule.severity, "note") },
        })
    });
    let results = issues.iter().map(|issue| {
        let uri = escape(&format!("{prefix}{}", issue.path), |c| !c.is_ascii_alphanumeric() && !"/-._~".contains(c));
        json!({
            "ruleId": issue.rule,
            "level": level(issue.severity, "note"),
            "message": sarif_message(&with_hint(issue, "; ")),
            "locations": [{ "physicalLocation": {
                "artifactLocation": { "uri": uri, "uriBaseId": "%SRCROOT%" },
                "region": { "startLine": issue.line, "startColumn": issue.column, "endColumn": issue.end_column },
            } }],
        })
    });
    let driver = json!({ "name": "plangraph", "version": env!("CARGO_PKG_VERSION"), "rules": Vec::from_iter(rules) });
    json!({
        "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
        "version": "2.1.0",
        "runs": [{ "tool": { "driver": driver }, "columnKind": "unicodeCodePoints", "results": Vec::from_iter(results) }],
    })
}

/// The message, followed by the hint if there is one.
fn with_hint(issue: &Diagnostic, separator: &str) -> String {
    if issue.hint.is_empty() {
        return issue.message.to_owned();
    }
    format!("{}{separator}{}", issue.message, issue.hint)
}

/// In a SARIF message, `{0}` is a placeholder and `[text](target)` is a link.
pub(crate) fn sarif_message(text: &str) -> Value {
    let mut text = text.replace('{', "{{").replace('}', "}}");
    if text.contains("](") {
        text = text.replace('\\', "\\\\").replace('[', "\\[").replace(']', "\\]");
    }
    json!({ "text": text })
}

fn level(severity: Severity, info: &str) -> &str {
    if severity == Severity::Info { info } else { severity.as_str() }
}

/// Both formats write a character that they cannot hold as `%` and its bytes.
fn escape(text: &str, is_special: impl Fn(char) -> bool) -> String {
    let character = |c: char| {
        if is_special(c) {
            c.to_string().bytes().map(|byte| format!("%{byte:02X}")).collect()
        } else {
            c.to_string()
        }
    };
    text.chars().map(character).collect()
}
