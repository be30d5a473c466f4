mod folders;
mod own;
mod parts;
mod steps;
mod writing;

use serde_json::{Value, json};

use crate::Workspace;
use crate::testing::*;

const SUPERPOWERS: &str = "# Oven Timer Implementation Plan

**Goal:** Ring when the bread is done.

## File Structure

## Chunk 1: Counting

### Task 1: Count down

**Files:**
- Create: `src/timer.py`
- Modify: `src/oven.py:10-24` (start it)
- Test: `tests/timer.py`

- [ ] **Step 1: Write the test**

- It covers zero

- [ ] **Step 2:** Run it

Run: `pytest`
Expected: FAIL

### Task 2: Ring

**Step 1: Wire the bell**

**Step 2: Commit**
";

const COMPOUND: &str = "---
title: feat: Door lock
type: feat
---

# Door lock - Plan

## Implementation Units

### U1. Latch

- **Goal:** Hold the door.
- **Files:** `src/latch.rs` (new), `src/door.rs`
- **Approach:**
  1. Cut it
  2. Fit it
- **Verification:** It holds.

### U2. Key

## Verification Contract

- `cargo test` passes

## Definition of Done

- The door stays shut
";

const CODEX: &str = "# Add a lamp

## Progress

- [x] (2026-01-05 10:00Z) Buy it
- [ ] Wire it
- [ ] Light it

## Plan of Work

### Milestone 1: Buying

## Validation and Acceptance

Open the door and see the light.
";

const CURSOR: &str = "---
name: Fan
overview: Cool: fast
todos:
  - id: spin
    content: Spin it: slowly, as in #12
    status: completed
  - id: stop
    content: \"Stop \\\"it\\\"\"
    status: pending # later
    dependencies:
      - spin
  - id: dust
    content: >-
      Dust the
      blades
isProject: false
---

## Step 1: Told again
";

const CLAUDE: &str = "# Implementation Plan: Bell

**Status:** In progress, since Monday

## Implementation Steps

### 1. Cast it

- It is bronze

### 2. Hang it

1. Lift
2. Bolt

### 3. Ring it ✅

## Critical Files

| File | Action | Why |
|---|---|---|
| `src/bell.rs` | Create | The bell |
";

const DIALECTS: [&str; 5] = [SUPERPOWERS, COMPOUND, CODEX, CURSOR, CLAUDE];

const PATH: &str = "docs/plans/a.md";

fn open(text: &str) -> Workspace {
    workspace(&[(PATH.to_owned(), text.to_owned())])
}

fn show(text: &str) -> Value {
    call(&mut open(text), "show", json!({ "id": "a" }))
}

/// Each step as `group > text`, after `x ` if it is done.
fn steps(text: &str) -> Vec<String> {
    let describe = |step: &Value| {
        let groups = step["groups"].as_array().into_iter().flatten();
        let names: Vec<_> = groups.chain([&step["text"]]).filter_map(Value::as_str).collect();
        format!("{}{}", if step["done"] == true { "x " } else { "" }, names.join(" > "))
    };
    show(text)["steps"].as_array().unwrap().iter().map(describe).collect()
}

fn updated(text: &str, mut input: Value) -> String {
    let mut plan = open(text);
    input["id"] = json!("a");
    call(&mut plan, "update", input);
    text_of(&plan, "a")
}

/// Every finding as its severity and its rule.
fn findings(plan: &mut Workspace) -> Vec<String> {
    let report = call(plan, "validate", json!({}));
    let describe = |issue: &Value| {
        format!("{} {}", issue["severity"].as_str().unwrap(), issue["type"].as_str().unwrap())
    };
    report["issues"].as_array().unwrap().iter().map(describe).collect()
}
