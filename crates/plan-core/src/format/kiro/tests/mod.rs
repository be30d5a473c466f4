mod reading;
mod writing;

use serde_json::json;

use crate::Workspace;
use crate::format::shared::task_list::testing::*;
use crate::testing::{call, column};

const SPEC_PATH: &str = ".kiro/specs/login/requirements.md";
const TASKS_PATH: &str = ".kiro/specs/login/tasks.md";

const SPEC: &str = "\
# Requirements Document

## Requirements

### Requirement 1: Signing in

**User Story:** As a reader, I want to sign in.

#### Acceptance Criteria

1. WHEN the password fits THEN a session starts
2. WHEN it does not THEN the form
   says so
   1. in red
3. WHEN five tries fail THEN the account rests

### Requirement 2

**User Story:** As a reader, I want to sign out.

#### Acceptance Criteria

1. WHEN asked THEN the session ends
";

const TASKS: &str = "\
# Implementation Plan: Login

- [x] 1. Make the table
  - _Requirements: 1.1_

- [ ] 2. Build the form
  - [ ] 2.1 Check the password
    - _Requirements: 1.1, 1.2_
  - [ ]* 2.2 Test it with properties
    - **Validates: Requirements 1.2**
  - [ ] 2.3 Count the tries

- [ ] 3. Checkpoint
";

fn project(files: &[(&str, &str)]) -> Workspace {
    Workspace::from_files(files.to_vec()).unwrap()
}

fn with_tasks(tasks: &str) -> Workspace {
    project(&[(SPEC_PATH, SPEC), (TASKS_PATH, tasks)])
}

fn text(plan: &Workspace) -> &str {
    plan.document(TASKS_PATH).unwrap().text()
}
