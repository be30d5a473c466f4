use super::*;

fn project(files: &[(&str, &str)]) -> Workspace {
    Workspace::from_files(files.iter().copied()).unwrap()
}

fn ids(plan: &mut Workspace) -> String {
    let list = call(plan, "list", json!({}));
    let mut ids: Vec<_> = column(&list["items"], "id").split(' ').map(str::to_owned).collect();
    ids.sort();
    ids.join(" ")
}

#[test]
fn each_usual_folder_is_read_unless_there_is_a_plan_folder() {
    let mut plan = project(&[
        (".claude/plans/a.md", CLAUDE),
        ("docs/superpowers/plans/b.md", SUPERPOWERS),
        (".agent/execplans/c.md", CODEX),
        (".cursor/plans/d_1f.plan.md", CURSOR),
    ]);
    assert_eq!(ids(&mut plan), "a b c d_1f.plan");
    assert_eq!(call(&mut plan, "show", json!({ "id": "d_1f" }))["title"], "Fan");
    let created = call(&mut plan, "create", json!({ "type": "plan", "title": "New" }));
    assert_eq!(created["path"], "docs/plans/new.md");

    let (path, text) = item("SPEC-001", "", "");
    plan.set_file(&path, text).unwrap();
    assert_eq!(ids(&mut plan), "SPEC-001 new");
    assert_eq!(
        column(&call(&mut plan, "status", json!({}))["otherSources"], "dir"),
        ".claude/plans docs/superpowers/plans .agent .cursor/plans"
    );
}

#[test]
fn indexes_templates_and_rules_are_no_plans() {
    let paths = [
        "docs/plans/README.md",
        "docs/plans/00-index.md",
        "docs/plans/plan-template.md",
        "docs/plans/FEATURE_TEMPLATE.md",
        "docs/plans/templates/fix.md",
        ".agent/PLANS.md",
        ".agent/AGENTS.md",
        ".agent/rules/style.md",
        "docs/plans/add-email-template.md",
    ];
    let mut plan = project(&paths.map(|path| (path, CODEX)));
    assert_eq!(ids(&mut plan), "add-email-template");
    assert_eq!(findings(&mut plan), [""; 0]);
    assert_eq!(ids(&mut project(&[(".agent/rules/a.md", CODEX), (".agent/b.md", CODEX)])), "");
}

#[test]
fn equal_names_get_their_folders_and_take_no_id_from_anything_else() {
    let (path, work) = item("WORK-001", "", "");
    let mut plan = project(&[
        ("docs/plans/a.md", CODEX),
        ("docs/plans/old/a.md", CODEX),
        (".claude/plans/a.md", CODEX),
        ("docs/plans/b.md", CODEX),
        ("docs/plans/old/b.md", "# Plan: B"),
    ]);
    assert_eq!(ids(&mut plan), ".claude/plans:a a b docs/plans/old:a docs/plans:b");
    assert_eq!(findings(&mut plan), [""; 0]);
    call(&mut plan, "update", json!({ "id": "docs/plans/old:a", "step": 2 }));
    assert!(text_of(&plan, "docs/plans/old:a").contains("[x] Wire"));
    assert_eq!(text_of(&plan, "a"), CODEX);

    let mut plan = project(&[(&path, &work), ("docs/plans/WORK-001.md", CODEX)]);
    assert_eq!(ids(&mut plan), "WORK-001 docs/plans:WORK-001");
}

#[test]
fn nothing_in_a_file_that_was_passed_over_is_an_error() {
    let long = format!("---\noverview: {}\n---\n# A", "a".repeat(9000));
    for (text, expected) in [
        ("---\nsource: SPEC-404\n---\n## Step 1", &["warning broken-source"][..]),
        ("---\nsource: a talk with Ann\nparent: docs/ideas/a.md\n---\n## Step 1", &[]),
        ("---\nparent: docs/plans/gone.md\n---\n## Step 1", &["warning broken-link"]),
        ("---\na: 1\na: 2\npr: none\n---\n## Step 1", &["warning repeated-attribute"]),
        ("## Step 1\n{% ref \"WORK-404\" /%}", &["warning broken-ref"]),
        ("## Step 1\n<<<<<<< a\n=======\n>>>>>>> b", &["warning conflict-markers"]),
        (&long, &["warning skipped-file"]),
    ] {
        assert_eq!(findings(&mut open(text)), expected, "{text:.80}");
    }
}

#[test]
fn a_reference_that_a_nested_fence_hid_is_no_error() {
    let text =
        "# Plan: A\n```md\nRun:\n```sh\na\n```\n```\n\n{% ref \"WORK-404\" /%}\n\n```sh\nb\n```";
    assert_eq!(findings(&mut open(text)), ["warning nested-fence", "warning broken-ref"]);
}

#[test]
fn a_link_may_start_from_the_project_root() {
    let text = "## Step 1\n[b](docs/plans/b.md) [c](docs/ideas/c.md) [d](docs/plans/d.md)";
    let mut plan = project(&[(PATH, text), ("docs/plans/b.md", CODEX)]);
    assert_eq!(call(&mut plan, "show", json!({ "id": "a" }))["refs"], json!(["b"]));
    let issues = &call(&mut plan, "validate", json!({}))["issues"];
    assert_eq!(column(issues, "target"), "docs/plans/d.md");
}
