//! `trace`, and drift's `unknown-id`, on real git.

use plan_tests::{Run, Sandbox};
use serde_json::{Value, json};

const SPEC: &str = "{% spec id=\"SPEC-001\" %}\n# Queue\n- R1: Keeps\n- R2: Sends\n{% /spec %}\n";

/// Long enough for git to know it again after a rename.
const CODE: &str = "fn one() {}\nfn two() {}\nfn three() {}\nfn four() {}\nfn five() {}\n";

/// A spec and four finished items, in one commit on `main`.
fn project() -> Sandbox {
    let project = Sandbox::new(&[("plan/SPEC-001-queue.md", SPEC)]);
    for number in 1..=4 {
        let tag = format!("work id=\"WORK-00{number}\" status=\"done\" covers=\"SPEC-001#R1\"");
        let text = format!("{{% {tag} %}}\n# Part {number}\n{{% /work %}}\n");
        project.write(&format!("plan/WORK-00{number}-part.md"), text);
    }
    project.git(&["init", "--initial-branch", "main"]);
    project.git(&["remote", "add", "origin", "https://example.com/shelf/app.git"]);
    project.commit("Plan WORK-001 through WORK-004");
    project
}

fn change(project: &Sandbox, path: &str, text: &str, message: &str) {
    project.write(path, text);
    project.commit(message);
}

fn merge(project: &Sandbox, branch: &str, message: &str) {
    project.git(&["switch", "main"]);
    project.git(&["merge", "--no-ff", "--message", message, branch]);
}

fn column(list: &Value, key: &str) -> Vec<String> {
    list.as_array().unwrap().iter().map(|row| row[key].as_str().unwrap().to_owned()).collect()
}

fn origins(project: &Sandbox, path: &str) -> Vec<String> {
    column(&project.json(&["trace", "--path", path])["items"], "id")
}

#[test]
fn a_merge_a_squash_and_a_comment_are_evidence_and_planning_is_not() {
    let project = project();
    project.git(&["switch", "--create", "me/work-001-keep"]);
    change(&project, "src/keep.rs", CODE, "Keep things");
    merge(&project, "me/work-001-keep", "Merge pull request #7 from me/work-001-keep");
    project.git(&["switch", "--create", "send"]);
    change(&project, "src/send.rs", "// WORK-003 retries, for SPEC-001#R2.\n", "Draft");
    project.git(&["switch", "main"]);
    project.git(&["merge", "--squash", "send"]);
    project.commit("Send things (#8)\n\nCloses WORK-002.");
    project.git(&["switch", "--create", "work-004"]);
    change(&project, "plan/notes.md", "Later.\n", "Think about WORK-004");
    merge(&project, "work-004", "Merge pull request #9 from me/work-004");

    let trace = project.json(&["trace", "SPEC-001"]);
    let items = &trace["items"];
    assert_eq!(items[1]["pullRequests"], json!(["shelf/app#7"]));
    assert_eq!(column(&items[2]["commits"], "subject"), ["Send things (#8)"]);
    assert_eq!(items[2]["commits"][0]["pullRequest"], 8);
    assert_eq!(column(&items[3]["code"], "path"), ["src/send.rs"]);
    assert_eq!(trace["requirements"][1]["code"][0]["line"], 1);
    assert_eq!(
        [&trace["withoutEvidence"], &trace["notChecked"]],
        [&json!(["WORK-004"]), &json!([])]
    );
    let text = project.run(&["trace"]).exits(0).stdout;
    assert!(
        text.ends_with("2 requirements, 1 without work; 4 items, 1 finished without evidence\n"),
        "{text}"
    );
}

#[test]
fn a_path_is_followed_through_renames_and_a_reused_name_is_another_file() {
    let project = project();
    change(&project, "src/old.rs", CODE, "WORK-001: start");
    project.git(&["switch", "--create", "work-002"]);
    change(&project, "src/old.rs", &format!("{CODE}fn six() {{}}\n"), "More");
    project.git(&["switch", "main"]);
    project.git(&["mv", "src", "lib"]);
    project.git(&["mv", "lib/old.rs", "lib/new é.rs"]);
    project.commit("Move");
    merge(&project, "work-002", "Merge branch 'work-002'");
    change(&project, "src/old.rs", "other\n", "WORK-003: something else");
    project.write("docs/plans/tidy.md", "# Plan: Tidy\n\n## Files\n\n- `src/old.rs`\n");

    assert_eq!(origins(&project, "lib/new é.rs"), ["tidy", "WORK-001", "WORK-002"]);
    assert_eq!(origins(&project, "lib"), ["tidy", "WORK-001", "WORK-002"]);
    assert_eq!(origins(&project, "src/old.rs"), ["tidy", "WORK-003"]);

    let mut command = project.command(&["trace", "--path", "../lib/new é.rs", "--format", "json"]);
    let found = Run::from(command.current_dir(project.root().join("src")).output().unwrap()).json();
    assert_eq!(found["items"][1]["specs"], json!(["SPEC-001"]));
    assert_eq!(column(&found["requirements"], "id"), ["SPEC-001#R1"]);
    let missing = project.run(&["trace", "--path", "src/none.rs", "--format", "json"]);
    assert_eq!(missing.json()["code"], "NOT_FOUND");
}

#[test]
fn a_shallow_clone_says_so_and_denies_nothing() {
    let project = project();
    change(&project, "src/a.rs", CODE, "WORK-001");
    change(&project, "src/b.rs", CODE, "Other");
    let address = plan_tests::file_url(project.root());
    project.git(&["clone", "--depth", "1", &address, "../shallow"]);
    let trace = project.json(&["trace", "--dir", "../shallow/plan"]);
    assert_eq!(trace["withoutEvidence"], json!([]));
    assert!(trace["notChecked"][0]["reason"].as_str().unwrap().contains("shallow"), "{trace}");
}

#[test]
fn a_partial_and_a_sparse_clone_say_what_they_lack() {
    let project = project();
    change(&project, "src/a.rs", CODE, "WORK-001");
    project.git(&["mv", "src/a.rs", "src/b.rs"]);
    change(&project, "src/b.rs", &format!("{CODE}fn six() {{}}\n"), "WORK-002");
    project.git(&["config", "uploadpack.allowFilter", "true"]);
    let address = plan_tests::file_url(project.root());
    project.git(&["clone", "--filter", "blob:none", &address, "../partial"]);
    let trace =
        project.json(&["trace", "--dir", "../partial/plan", "--path", "../partial/src/b.rs"]);
    assert_eq!(column(&trace["items"], "id"), ["WORK-002"]);
    assert!(trace["notChecked"][0]["reason"].as_str().unwrap().contains("rename"), "{trace}");

    project.git(&["sparse-checkout", "set", "plan"]);
    let trace = project.json(&["trace"]);
    assert_eq!(trace["withoutEvidence"], json!([]));
    assert!(trace["notChecked"][0]["reason"].as_str().unwrap().contains("sparse"), "{trace}");
}

#[test]
fn binary_generated_and_untracked_files_and_the_users_settings_change_nothing() {
    let project = project();
    project.write(".gitattributes", "made.js linguist-generated\n");
    project.write("made.js", "// WORK-001\n");
    project.write("image.bin", "\0// WORK-002\n");
    change(&project, "src/a.rs", "fn a() {}\r\n// WORK-003\r\n", "Add things");
    project.write("src/loose.rs", "// WORK-004\n");
    for [name, value] in
        [["grep.column", "true"], ["color.ui", "always"], ["grep.patternType", "fixed"]]
    {
        project.git(&["config", name, value]);
    }
    let trace = project.json(&["trace"]);
    assert_eq!(trace["withoutEvidence"], json!(["WORK-001", "WORK-002", "WORK-004"]));
    assert_eq!(
        trace["items"][2]["code"],
        json!([{ "path": "src/a.rs", "line": 2, "text": "// WORK-003" }])
    );
}

#[test]
fn other_formats_are_named_in_their_own_ways() {
    let task = "---\nid: BACK-12\ntitle: Sort\nstatus: Done\n---\n";
    let project = Sandbox::new(&[
        ("backlog/config.yml", "project_name: A\ntask_prefix: back\n"),
        ("backlog/tasks/back-12 - Sort.md", task),
        ("openspec/changes/archive/2026-01-05-add-dark-mode/proposal.md", "## Why\n\nNight.\n"),
        ("openspec/config.yaml", "schema: spec-driven\n"),
        (
            "docs/adr/0003-use-queues.md",
            "# 3. Use queues\n\n## Status\n\nAccepted\n\n## Context\n\nSo.\n",
        ),
    ]);
    project.git(&["init"]);
    project.commit("Plan");
    assert_eq!(project.json(&["trace"])["withoutEvidence"].as_array().unwrap().len(), 2);
    let code = "# See docs/adr/0003-use-queues.md\n";
    change(&project, "a.py", code, "task-12: sort\n\nAlso finishes add-dark-mode.");
    assert_eq!(project.json(&["trace"])["withoutEvidence"], json!([]));
    assert_eq!(origins(&project, "a.py"), ["BACK-12", "ADR-0003", "add-dark-mode"]);
}

fn unknown_ids(project: &Sandbox, args: &[&str]) -> Vec<String> {
    let findings = &project.json(&[&["drift", "--all"], args].concat())["findings"];
    assert!(column(findings, "kind").iter().all(|kind| kind == "unknown-id"), "{findings}");
    column(findings, "id")
}

#[test]
fn an_unknown_id_is_reported_once_with_all_its_places_and_a_sample_is_not() {
    let project = project();
    project
        .write("src/a.rs", "// é WORK-099 and BUG-007, for SPEC-001#R9.\n// WORK-001, JIRA-12\n");
    project.write("src/b.py", "retry()  # WORK-099\n# Takes an id, e.g. WORK-123\n");
    project.write("src/c.test.js", "// WORK-404 is missing\nload('WORK-404');\n");
    project.write("old/WORK-050-kept-elsewhere.md", "Old.\n");
    project.write("src/d.rs", "// WORK-050, the former WORK-051, and the library's WORK-052\n");
    change(&project, "README.md", "# WORK-500\n", "Add code");
    assert_eq!(unknown_ids(&project, &[]), ["WORK-099", "BUG-007", "SPEC-001#R9"]);
    let first = &project.json(&["drift", "--all"])["findings"][0];
    assert_eq!([&first["line"], &first["column"]], [1, 6]);
    assert_eq!(column(&first["also"], "path"), ["src/b.py"]);
    assert_eq!(unknown_ids(&project, &["--accept", "WORK-099"]), ["BUG-007", "SPEC-001#R9"]);
}

#[test]
fn a_flag_of_a_command_or_a_formula_cites_no_id() {
    let project = Sandbox::new(&[
        ("backlog/tasks/task-1 - A.md", "---\nid: task-1\ntitle: A\nstatus: To Do\n---\n"),
        ("backlog/milestones/m-0 - First.md", "---\nid: m-0\ntitle: First\n---\n"),
        ("a.sh", "load \\\n  --path tasks/TASK-42.md\n"),
        ("b.sql", "-- For TASK-43 and M-2, sum up to (m-1).\n"),
    ]);
    project.git(&["init"]);
    project.commit("Start");
    let ids = unknown_ids(&project, &[]).join(" ");
    assert_eq!(ids.to_uppercase(), "TASK-43 M-2");
}

#[test]
fn a_branch_is_blamed_only_for_the_unknown_ids_that_it_caused() {
    let project = project();
    change(&project, "src/a.rs", &format!("// WORK-099, WORK-004\n{CODE}"), "Add code");
    project.git(&["switch", "--create", "topic"]);
    project.git(&["mv", "src/a.rs", "src/moved.rs"]);
    project.git(&["rm", "plan/WORK-004-part.md"]);
    change(&project, "src/z.rs", "// WORK-098\n", "Tidy");
    assert_eq!(unknown_ids(&project, &["--since", "main"]), ["WORK-004", "WORK-098"]);
    merge(&project, "topic", "Merge branch 'topic'");
    assert_eq!(unknown_ids(&project, &[]), ["WORK-099", "WORK-004", "WORK-098"]);
}

#[test]
fn a_decision_record_is_unknown_only_if_the_project_once_had_it() {
    let record = |number| format!("# {number}. A\n\n## Status\n\nAccepted\n\n## Context\n\nSo.\n");
    let project =
        Sandbox::new(&[("docs/adr/0001-a.md", record(1)), ("docs/adr/0002-b.md", record(2))]);
    project.git(&["init"]);
    change(&project, "a.go", "// As ADR 0002 says, and ADR-0040 of the library.\n", "Start");
    assert_eq!(unknown_ids(&project, &[]), [""; 0]);
    project.git(&["rm", "docs/adr/0002-b.md"]);
    assert_eq!(unknown_ids(&project, &[]), ["ADR-0002"]);
}

#[test]
fn an_unknown_id_is_found_in_a_docstring_and_in_a_file_that_is_not_tracked_yet() {
    let project = project();
    project.write("src/a.py", "def a():\n    \"\"\"Implements WORK-099.\"\"\"\n");
    project.write("build/b.py", "# WORK-098\n");
    project.write(".gitignore", "build/\n");
    assert_eq!(unknown_ids(&project, &[]), ["WORK-099"]);
    assert_eq!(unknown_ids(&project, &["--since", "HEAD"]), ["WORK-099"]);
}
