mod reading;
mod writing;

use serde_json::json;

use crate::Workspace;
use crate::format::shared::task_list::testing::*;
use crate::testing::{call, column};

const SPEC_PATH: &str = "specs/007-shelves/spec.md";
const TASKS_PATH: &str = "specs/007-shelves/tasks.md";

const SPEC: &str = "\
# Feature Specification: Shelves

**Status**: Draft

### User Story 1 - Shelve a book (Priority: P1)

A reader puts a book on a shelf.

### User Story 2 — Rename a shelf (Priority: P2)

A reader gives a shelf a new name.

## Requirements

- **FR-001**: A shelf MUST have a name.
- **FR-002**: A book MAY be on
  several shelves.
- **FR-003 (Order)**: Shelves keep their order.
- **FR-004a**: A name has at most 80 letters.
- **SC-001**: Shelving takes one tap.

- [ ] The spec is reviewed
";

const TASKS: &str = "\
# Tasks: Shelves

## Phase 1: Setup

- [x] T001 Make the table

## Phase 2: Shelving

**Goal**: A book can be shelved.

- [ ] T002 [P] [US1] Add the model (FR-002)
- [ ] T003 [P] [US1] Add the route
- [ ] T004 [US1] Add the button (depends on T002)
  - Put it on the cover

**Checkpoint**: It works.

## Notes

- [P] tasks touch different files
";

fn project(files: &[(&str, &str)]) -> Workspace {
    let rules = (".specify/memory/constitution.md", "# Rules\n");
    Workspace::from_files(files.iter().copied().chain([rules])).unwrap()
}

fn with_tasks(tasks: &str) -> Workspace {
    project(&[(SPEC_PATH, SPEC), (TASKS_PATH, tasks)])
}

fn text(plan: &Workspace) -> &str {
    plan.document(TASKS_PATH).unwrap().text()
}
