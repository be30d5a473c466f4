use super::*;

#[test]
fn each_dialect_gives_its_smallest_unit() {
    assert_eq!(
        steps(SUPERPOWERS),
        [
            "Chunk 1: Counting > Task 1: Count down > Write the test",
            "Chunk 1: Counting > Task 1: Count down > Run it",
            "Chunk 1: Counting > Task 2: Ring > Wire the bell",
            "Chunk 1: Counting > Task 2: Ring > Commit",
        ]
    );
    assert_eq!(steps(COMPOUND), ["U1. Latch", "U2. Key"]);
    assert_eq!(steps(CODEX), ["x Buy it", "Wire it", "Light it"]);
    assert_eq!(steps(CURSOR), ["x Spin it: slowly, as in #12", "Stop \"it\"", "Dust the blades"]);
    assert_eq!(steps(CLAUDE), ["Cast it", "Hang it", "x Ring it"]);
}

#[test]
fn a_file_as_people_save_it_reads_the_same() {
    for text in DIALECTS {
        let forms = [
            text.replace('\n', "\r\n"),
            text.replace('\n', "\r"),
            format!("\u{FEFF}{}", text.trim_end()),
            text.replace("\n- ", "\n* "),
            text.replace("[x]", "[X]"),
            text.replace("## Progress", "## PROGRESS:").replace("### Task", "### task"),
        ];
        let clean = show(text);
        for form in forms {
            let shown = show(&form);
            for key in ["title", "status", "files", "criteria", "verification"] {
                assert_eq!(shown[key], clean[key], "{form:?}");
            }
            for key in ["text", "done", "verify", "line"] {
                assert_eq!(column(&shown["steps"], key), column(&clean["steps"], key), "{form:?}");
            }
        }
    }
}

#[test]
fn the_usual_variations_are_steps() {
    for (body, expected) in [
        (
            "## Implementation Units\n- [x] **Unit 1: A**\n\n- Step 1: detail\n- **Step 2:** more\n",
            &["x Unit 1: A"][..],
        ),
        ("## Implementation Units\n- U1. **A**\n- U2. **B**", &["U1. A", "U2. B"]),
        ("## Implementation Units\n* [ ] **Unit 1: Edit** **`a.rs`**", &["Unit 1: Edit `a.rs`"]),
        (
            "## Tasks\n### Phase A — X\n### U1. A\n### Phase B\n### U2. B",
            &["Phase A — X > U1. A", "Phase B > U2. B"],
        ),
        ("## Context\n### Task 1: A\n- [ ] a\n### Task 2: B", &["Task 1: A > a", "Task 2: B"]),
        (
            "## Back\n### Task 1: A\n## Front\n### Task 2: B",
            &["Back > Task 1: A", "Front > Task 2: B"],
        ),
        ("## Design\n### Task 1: A\n### Task 2: B", &["Task 1: A", "Task 2: B"]),
        ("## Phase 1: A\n1. a\n## Phase 2: B\n1. b", &["Phase 1: A > a", "Phase 2: B > b"]),
        (
            "## Phase 1: A\n1. a\n## Phase 2: B\n- b\n## Phase 2 Notes",
            &["Phase 1: A", "Phase 2: B"],
        ),
        ("## Phase 1: A\n- [ ] a\n\n**Success criteria:**\n- [ ] c", &["Phase 1: A > a"]),
        ("## Phases\n### Phase 1: A\n## Tasks\n### Task 1: a", &["Task 1: a"]),
        ("## 1. Add a\n## 2. Wire b\n## 3. Out of scope", &["Add a", "Wire b"]),
        ("## Proposed Solution\n### 1) A\n### 2) B (done)", &["A", "x B"]),
        ("## Step 1: A\n**Status:** Done\n## Step 2: B — NOT DONE", &["x A", "B — NOT DONE"]),
        ("## Task 1: A ✅\n**Step 1: a**", &["x Task 1: A > a"]),
        ("## Step 1 ##\n## Step 2: C# ✅ ##", &["Step 1", "x C#"]),
        ("## 4. Implementation order\n1. a\n2. b", &["a", "b"]),
        ("## Steps\n- a\n  - detail\n- b", &["a", "b"]),
        ("## Step 1: A\n## Testing\n### To-dos\n- [x] a", &["x a"]),
        ("## 任务 1：甲\n**步骤 1：乙**", &["任务 1： 甲 > 乙"]),
    ] {
        assert_eq!(steps(&format!("# Title\n{body}")), expected, "{body}");
    }
}

#[test]
fn stray_bullets_and_chapters_are_no_steps_and_a_finding_says_so() {
    for body in [
        "- one\n- two\n## Approach\n1. Why this\n2. Why not that",
        "## 1. Goal\n## 2. Domain model\n## 3. Screens",
        "## Implementation\n### src/a.rs\n- change this\n1. and that",
        "## Verification\n### Step 1: Open it\n- [ ] It opens",
        "## Matching\n### Phase A: Direct search\n### Phase B: Stitching",
        "## Implementation\n```\n### Task 1: An example\n- [ ] **Step 1: Quoted**\n```",
    ] {
        let text = format!("# Title\n{body}");
        assert_eq!(steps(&text), [""; 0], "{body}");
        assert_eq!(findings(&mut open(&text)), ["info plan-without-steps"], "{body}");
    }
}

#[test]
fn steps_in_a_second_form_are_named_and_keep_the_plan_open_if_they_come_last() {
    for (text, status) in [
        ("# T\n## Back steps\n### Step 1: A ✅\n## Front steps\n1. b", "in-progress"),
        ("# T\n## Steps\n### 1. A ✅\n## Tasks\n- [ ] b", "in-progress"),
        ("# T\n## Back\n### Task 1: A ✅\n## Front\n### Step 1: B", "in-progress"),
        ("# Plan: T\n## Steps\n1. [x] a Verify: b\n## Later\n### Task 2: C", "in-progress"),
        ("---\ntodos:\n- content: a\n  status: completed\n- {content: b}\n---", "in-progress"),
        ("# T\n## Phases\n### Phase 1: A\n## Tasks\n### Task 1: a ✅", "completed"),
    ] {
        assert_eq!(findings(&mut open(text)), ["info uncounted-plan-steps"], "{text}");
        assert_eq!(show(text)["status"], status, "{text}");
    }
    for text in ["# T\n## Progress\n- [x] a\n## Steps\n1. a", "# T\n## Steps\n  1. [x] a"] {
        assert_eq!(findings(&mut open(text)), [""; 0], "{text}");
    }
}

#[test]
fn a_list_under_steps_keeps_its_reading_unless_it_is_only_detail() {
    for (body, expected) in [
        ("### Lane: ui\n- a\n- b", &["Lane: ui > a", "Lane: ui > b"][..]),
        ("### 1. A\n1. a\n### 2. B\n1. b", &["1. A > a", "2. B > b"]),
        ("### Phase 1\n- [x] a\n- b", &["x Phase 1 > a", "Phase 1 > b"]),
        ("### Step 1: A\n- a. Verify: it runs.\n### Step 2: B", &["Step 1: A > a."]),
        ("1. a\n## Later\n### Task 1: b", &["a"]),
        ("### 1. A\n### 2. B\n- remark", &["A", "B"]),
        ("### Step 1: A\n1. a\n### Step 2: B\n1. b", &["A", "B"]),
        ("- [ ] **Step 1: A**\n\n**Files:**\n- Modify: `a.rs`", &["A"]),
    ] {
        assert_eq!(steps(&format!("# Plan: T\n## Steps\n{body}")), expected, "{body}");
    }
}

#[test]
fn fences_of_equal_length_that_nest_hide_no_step() {
    for quoted in [
        "```markdown\n## Quoted\n```sh\nmake\n```\n- [ ] quoted\n```",
        "```markdown\nRun:\n\n```\nmake\n```\n\n### Task 9: Quoted\n```",
        "```markdown\n### Task 9: Quoted\n```sh\nmake\n```\n- [ ] **Step 2: Quoted**\n```",
        "```sh\ncat <<END\n```json\n{}\n```\nEND\n```",
        // The outer fence is never closed.
        "```markdown\nRun:\n```\nmake\n```",
    ] {
        let text = format!(
            "# T\n## Task 1\n- [ ] **Step 1: A**\n\n{quoted}\n\n- [ ] **Step 2: B**\n\n```\ngit\n```\n"
        );
        assert_eq!(steps(&text), ["Task 1 > A", "Task 1 > B"], "{quoted}");
        assert_eq!(show(&text)["criteria"], json!([]), "{quoted}");
    }
}

#[test]
fn a_fence_that_never_closes_is_named() {
    let text = "# T\n## Step 1: A\n```\n## Step 2: B";
    assert_eq!(findings(&mut open(text)), ["warning unclosed-fence"]);
}

#[test]
fn todos_that_have_lost_their_indentation_are_read() {
    let text = "---\nname: A\ntodos:\n\n- id: a\ncontent: One\nstatus: completed\n\
                - id: b\ncontent: Two\nstatus: in_progress\nisProject: false\n---\n";
    assert_eq!(steps(text), ["x One", "Two"]);
    assert_eq!(show(text)["attributes"], json!({ "name": "A", "isProject": "false" }));
    assert_eq!(updated(text, json!({ "step": 2 })), text.replace("in_progress", "completed"));
}

#[test]
fn one_named_item_does_not_make_the_rest_of_its_list_detail() {
    let lists = [
        "1. One\n2. **Step 2: Wire**\n3. Three\n",
        "1. [ ] **U1. Wire**\n\n2. [ ] Two\n\n3. [ ] Three\n",
        "- [ ] One\n- [ ] Two\n- [ ] **Step 3: Wire**\n",
    ];
    for list in lists {
        for title in ["Plan: Lamp", "Lamp"] {
            assert_eq!(
                steps(&format!("# {title}\n\n## Steps\n\n{list}")).len(),
                3,
                "{title}: {list}"
            );
        }
    }
    let twice = "# Plan: Lamp\n\n## Steps\n\n1. [ ] One\n\n## Steps\n\n2. [ ] **U2. Wire**\n";
    assert_eq!(steps(twice).len(), 2);
    let headed = "# Plan: Lamp\n\n## Steps\n\n### U1. Wire\n\n1. [ ] One\n2. [ ] Two\n";
    assert_eq!(steps(headed).len(), 2);
    assert_eq!(steps(&format!("# Lamp\n\n### Task 1: Light\n\n{}", lists[2])).len(), 3);
}
