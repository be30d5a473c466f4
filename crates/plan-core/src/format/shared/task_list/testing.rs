//! What the tests of Spec Kit and of Kiro share.

use serde_json::{Value, json};

use crate::Workspace;
use crate::testing::{call, column, try_call};
use crate::text::Encoding;

pub(in crate::format) fn show(plan: &mut Workspace, id: &str) -> Value {
    call(plan, "show", json!({ "id": id }))
}

/// The ids in a list without their features, joined by spaces.
pub(in crate::format) fn names(list: &Value) -> String {
    let ids = column(list, "id");
    Vec::from_iter(ids.split(' ').filter_map(|id| id.rsplit('/').next())).join(" ")
}

/// Each task as `name:status`.
pub(in crate::format) fn tasks(plan: &mut Workspace) -> String {
    let list = &call(plan, "list", json!({ "type": "work" }))["items"];
    let (names, statuses) = (names(list), column(list, "status"));
    let pairs = names.split_whitespace().zip(statuses.split(' '));
    Vec::from_iter(pairs.map(|(name, status)| format!("{name}:{status}"))).join(" ")
}

pub(in crate::format) fn ready(plan: &mut Workspace) -> String {
    names(&call(plan, "next", json!({ "count": 99 }))["items"])
}

/// What an entity refers to with edges of this kind.
pub(in crate::format) fn targets(plan: &mut Workspace, id: &str, kind: &str) -> String {
    let entity = show(plan, id);
    let all = entity["references"].as_array().unwrap().iter();
    names(&all.filter(|reference| reference["kind"] == kind).cloned().collect())
}

/// Each finding as `rule:line`.
pub(in crate::format) fn findings(plan: &mut Workspace) -> String {
    let report = call(plan, "validate", json!({}));
    let issues = report["issues"].as_array().unwrap().iter();
    Vec::from_iter(issues.map(|one| format!("{}:{}", one["type"].as_str().unwrap(), one["line"])))
        .join(" ")
}

pub(in crate::format) fn set_status(plan: &mut Workspace, id: &str, status: &str) -> Value {
    call(plan, "update", json!({ "id": id, "status": status }))
}

/// The message and the hint of a call that must fail, and must change nothing.
pub(in crate::format) fn refusal(plan: &mut Workspace, operation: &str, input: Value) -> String {
    let before: Vec<_> = plan.documents().cloned().collect();
    let error = try_call(plan, operation, input).unwrap_err();
    assert!(plan.documents().eq(&before));
    format!("{} ({})", error.message, error.hint.unwrap_or_default())
}

pub(in crate::format) fn bytes_at(plan: &Workspace, path: &str) -> Vec<u8> {
    plan.document(path).unwrap().source.bytes()
}

/// The ways in which editors save a text.
pub(in crate::format) const SAVERS: [fn(&str) -> Vec<u8>; 6] = [
    |text| text.replace('\n', "\r\n").into(),
    |text| text.replace('\n', "\r").into(),
    |text| text.replacen('\n', "\r\n", 2).into(),
    |text| text.trim_end().into(),
    |text| Encoding::Utf8WithBom.encode(text),
    |text| Encoding::Utf16Le.encode(&text.replace('\n', "\r\n")),
];
