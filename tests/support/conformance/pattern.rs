//! Comparing what happened with what a case expects.

use std::collections::BTreeSet;

use anyhow::{Context, Result, bail, ensure};
use serde_json::{Map, Value};

use super::Files;

/// Fails unless `actual`, which is at `place`, matches `pattern`.
pub fn check(pattern: &Value, actual: &Value, place: &str) -> Result<()> {
    if let Some(parts) = pattern.get("$contains") {
        for part in parts.as_array().context("`$contains` takes an array")? {
            let found = match (actual, part) {
                (Value::String(text), Value::String(part)) => text.contains(part),
                (Value::Array(items), _) => items.iter().any(|item| check(part, item, "").is_ok()),
                _ => false,
            };
            ensure!(found, "{place} should contain {part}, but is {actual}");
        }
        return Ok(());
    }
    match (pattern, actual) {
        (Value::Object(fields), Value::Object(_)) => (fields.iter())
            .try_for_each(|(key, field)| check(field, &actual[key], &format!("{place}.{key}"))),
        (Value::Array(patterns), Value::Array(items)) if patterns.len() == items.len() => (0
            ..items.len())
            .try_for_each(|n| check(&patterns[n], &items[n], &format!("{place}[{n}]"))),
        _ if pattern == actual => Ok(()),
        _ => bail!("{place} should be {pattern}, but is {actual}"),
    }
}

/// Fails unless `changes` describes every difference between `before` and `after`.
pub(super) fn check_files(
    changes: &Map<String, Value>,
    before: &Files,
    after: &Files,
) -> Result<()> {
    let paths: BTreeSet<_> = before.keys().chain(after.keys()).chain(changes.keys()).collect();
    for path in paths {
        let old = before.get(path).map(String::as_str);
        let expected = match changes.get(path) {
            None => old.into(),
            Some(pattern) if pattern.get("$contains").is_some() => pattern.clone(),
            Some(change) => changed_text(change, old).with_context(|| path.clone())?.into(),
        };
        check(&expected, &after.get(path).cloned().into(), path)?;
    }
    Ok(())
}

/// The text of a file after `change`, or `None` if it is removed.
pub(super) fn changed_text(change: &Value, old: Option<&str>) -> Result<Option<String>> {
    if let Some(pairs) = change.get("$replace") {
        let mut text = old.context("there is no such file to change")?.to_owned();
        for (from, to) in serde_json::from_value::<Vec<(String, String)>>(pairs.clone())? {
            ensure!(text.matches(&from).count() == 1, "{from:?} should occur exactly once");
            text = text.replace(&from, &to);
        }
        return Ok(Some(text));
    }
    if change.is_array() {
        return Ok(Some(serde_json::from_value::<Vec<String>>(change.clone())?.join("\n") + "\n"));
    }
    Ok(serde_json::from_value(change.clone())?)
}
