//! Fixtures cut to the minimum.

use serde_json::Value;

use crate::{EntityType, Error, Workspace};

/// A file with one entity, whose type follows from its id. The body starts on line 5.
pub(crate) fn item(id: &str, attributes: &str, body: &str) -> (String, String) {
    let prefix = |kind| crate::schema::Schema::built_in().of(kind).prefix.as_deref();
    let has_prefix =
        |kind: &&EntityType| prefix(**kind).is_some_and(|prefix| id.starts_with(prefix));
    let kind = EntityType::ALL.iter().find(has_prefix).unwrap_or(&EntityType::Milestone);
    let tag = format!("{kind} {}=\"{id}\" {attributes}", kind.id_attribute());
    let text = format!("{{% {} %}}\n\n# About {id}\n\n{body}\n\n{{% /{kind} %}}\n", tag.trim());
    (format!("plan/{id}-a.md"), text)
}

/// An implementation plan with one line of front matter. The body starts on line 5.
pub(crate) fn plan_file(id: &str, front: &str, body: &str) -> (String, String) {
    (format!("docs/plans/{id}.md"), format!("---\n{front}\n---\n# Plan: About {id}\n{body}\n"))
}

/// A Blocked by section.
pub(crate) fn needs(ids: &[&str]) -> String {
    let items: String = ids.iter().map(|id| format!("\n- {{% ref \"{id}\" /%}}")).collect();
    format!("## Blocked by\n{items}")
}

/// A Kiro spec called `login`, whose first task cites a criterion and whose second comes after it.
pub(crate) fn login_spec() -> Vec<(String, String)> {
    let requirements = "# Login\n\n### Requirement 1: Passwords\n\nAs a reader I want to sign in.\n\n\
        #### Acceptance Criteria\n\n1. The form SHALL hide the password\n2. It SHALL allow pasting\n";
    let tasks = "# Tasks\n\n- [ ] 1. Draw the form\n  - _Requirements: 1.1_\n- [ ] 2. Check it\n";
    let design = "# Design\n\n## Storage\n\nHashes are salted with argon.\n";
    let files = [("requirements", requirements), ("tasks", tasks), ("design", design)];
    files.map(|(name, text)| (format!(".kiro/specs/login/{name}.md"), text.to_owned())).into()
}

pub(crate) fn workspace(files: &[(String, String)]) -> Workspace {
    let mut plan = Workspace::from_files(files.iter().cloned()).unwrap();
    plan.env_mut().today = Some("2026-03-02".to_owned());
    plan
}

pub(crate) fn try_call(
    plan: &mut Workspace,
    operation: &str,
    input: Value,
) -> Result<Value, Error> {
    plan.call(operation, &input.to_string()).map(|output| serde_json::from_str(&output).unwrap())
}

#[track_caller]
pub(crate) fn call(plan: &mut Workspace, operation: &str, input: Value) -> Value {
    try_call(plan, operation, input).unwrap()
}

/// One key of each object in a list, joined by spaces.
pub(crate) fn column(list: &Value, key: &str) -> String {
    let cell = |row: &Value| row[key].as_str().map_or_else(|| row[key].to_string(), str::to_owned);
    list.as_array().unwrap().iter().map(cell).collect::<Vec<_>>().join(" ")
}

/// The text of the file that holds `id`.
pub(crate) fn text_of(plan: &Workspace, id: &str) -> String {
    plan.entity_graph()[plan.find(id).unwrap()].source.text.clone()
}
