//! OpenSpec's format, on disk and in git, and held to that tool's own plan and to the tool itself.

mod corpus;
mod disk;
mod peer;

use serde_json::Value;

const TASKS_PATH: &str = "openspec/changes/share/tasks.md";

const SPEC: &str = "\
# Lists

## Purpose
Readers keep the books that they mean to read in named lists.

## Requirements

### Requirement: Export
The app SHALL export a list.

#### Scenario: As text
- **WHEN** a reader exports a list
- **THEN** a text file is saved
";

const DELTA: &str = "\
## RENAMED Requirements

- FROM: `### Requirement: Export`
- TO: `### Requirement: Sharing`

## MODIFIED Requirements

### Requirement: Sharing
The app SHALL share a list.

#### Scenario: As text
- **WHEN** a reader shares a list
- **THEN** its text is sent
";

/// A spec with a nested name, and the change `share` with these tasks.
fn project(tasks: &str) -> plan_tests::Sandbox {
    plan_tests::Sandbox::new(&[
        ("openspec/config.yaml", "schema: spec-driven\n"),
        ("openspec/specs/books/lists/spec.md", SPEC),
        ("openspec/changes/share/proposal.md", "## Why\nFriends ask.\n"),
        ("openspec/changes/share/specs/books/lists/spec.md", DELTA),
        (TASKS_PATH, tasks),
    ])
}

fn rows(list: &Value) -> &[Value] {
    list.as_array().unwrap()
}
