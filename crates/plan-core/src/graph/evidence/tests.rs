use std::sync::Arc;

use super::*;
use crate::testing::*;

fn file(path: &str, text: &str) -> (String, String) {
    (path.to_owned(), text.to_owned())
}

fn ours() -> Vec<(String, String)> {
    let mut files: Vec<_> = (11..=14).map(|n| item(&format!("WORK-0{n}"), "", "")).collect();
    files.push(item("SPEC-001", "", "- R2: a\n- R3: b"));
    files
}

fn features(names: &[&str]) -> Vec<(String, String)> {
    let mut files = vec![file("plan.toml", "[[sources]]\nformat = 'spec-kit'\ndir = 'specs'\n")];
    for name in names {
        let tasks = "- [x] T001 A\n- [x] T002 B\n- [x] T003 C\n";
        files.push(file(&format!("specs/{name}/spec.md"), "# A\n\n- **FR-001**: It MUST.\n"));
        files.push(file(&format!("specs/{name}/tasks.md"), tasks));
    }
    files
}

fn commit(subject: &str, files: &[&str]) -> LoggedCommit {
    let files = files.iter().map(|&file| file.to_owned()).collect();
    LoggedCommit { subject: subject.to_owned(), files, ..LoggedCommit::default() }
}

fn judged(files: &[(String, String)], repository: Repository) -> Workspace {
    let mut plan = workspace(files);
    plan.env_mut().mentions = Some(Arc::new(Mentions::of_project(&plan, repository)));
    plan
}

/// The ids that have any evidence.
fn named(files: &[(String, String)], repository: Repository) -> String {
    let plan = judged(files, repository);
    let all = plan.entity_graph().entities().chain(plan.entity_graph().requirements());
    let found = all.filter(|(node, _)| plan.evidence(*node) != Evidence::default());
    found.map(|(_, entity)| entity.id.as_str()).collect::<Vec<_>>().join(" ")
}

fn by_commits(files: &[(String, String)], commits: Vec<LoggedCommit>) -> String {
    named(files, Repository { commits, ..Repository::default() })
}

fn by_message(files: &[(String, String)], subject: &str) -> String {
    by_commits(files, vec![commit(subject, &["src/a.rs"])])
}

fn in_code(path: &str, text: &str) -> Repository {
    let lines = vec![CodeLine::new(path.to_owned(), 1, text.to_owned())];
    Repository { lines, ..Repository::default() }
}

#[test]
fn a_numbered_id_is_a_whole_word_in_any_usual_spelling() {
    for (subject, ids) in [
        ("fix(WORK-012): a", "WORK-012"),
        ("WORK-12, and 修复WORK-013.", "WORK-012 WORK-013"),
        ("Merge branch 'me/work-012-013-things'", "WORK-012"),
        ("WORK-011/013", "WORK-011 WORK-013"),
        ("WORK-011..013", "WORK-011 WORK-012 WORK-013"),
        ("SPEC-001#R3", "SPEC-001#R3"),
        ("SPEC-001 R2", "SPEC-001 SPEC-001#R2"),
        ("NETWORK-012 WORK-0123 WORK-012a WORK-012.1 work-12 work 012 R3", ""),
    ] {
        assert_eq!(by_message(&ours(), subject), ids, "{subject}");
    }
}

#[test]
fn an_id_that_two_files_have_names_neither_and_is_not_said_to_lack_evidence() {
    let first = item("WORK-001", "", "");
    let files = [file("plan/z.md", &first.1), first];
    assert_eq!(by_message(&files, "WORK-001"), "");
    assert_eq!(judged(&files, Repository::default()).has_evidence(NodeId::new(0)), None);
}

#[test]
fn a_label_counts_only_where_its_feature_can_be_told() {
    let two = features(&["001-login", "002-search"]);
    for (subject, ids) in [
        ("T002", ""),
        ("001-login and 002-search: T002", "001-login 002-search"),
        ("feat(002): T001-T002", "002-search 002-search/T001 002-search/T002"),
        ("001-login/T003", "001-login/T003"),
        ("Spec 001 FR-001", "001-login 001-login/FR-001"),
        ("Raise the limit to 002", ""),
    ] {
        assert_eq!(by_message(&two, subject), ids, "{subject}");
    }
    let ticks = commit("T002", &["src/a.rs", "specs/002-search/tasks.md"]);
    assert_eq!(by_commits(&two, vec![ticks]), "002-search/T002");
    let merged = LoggedCommit { merged_by: Some(0), ..commit("T001", &["src/a.rs"]) };
    let merge = commit("Merge branch '001-login'", &[]);
    assert_eq!(by_commits(&two, vec![merge, merged]), "001-login 001-login/T001");
    assert_eq!(by_message(&features(&["001-login"]), "T002"), "001-login/T002");
}

#[test]
fn a_name_of_one_word_needs_its_folder_or_a_task() {
    assert_eq!(by_message(&login_spec(), "Fix the login form"), "");
    assert_eq!(by_message(&login_spec(), "See .kiro/specs/login/design.md"), "login");
    assert_eq!(by_message(&login_spec(), "Finish login/2"), "login/2");
    assert_eq!(by_message(&login_spec(), "Finish task 1"), "login/1");
}

#[test]
fn a_commit_that_changes_only_the_plan_is_no_evidence_nor_is_its_merge() {
    let planning = ["plan/WORK-012-a.md", "plan.toml", "old/WORK-012-a.md"];
    let merged = LoggedCommit { merged_by: Some(0), ..commit("WORK-012", &planning) };
    assert_eq!(by_commits(&ours(), vec![commit("Merge branch 'work-012'", &[]), merged]), "");
    let merged = LoggedCommit { merged_by: Some(0), ..commit("Other", &["a.rs"]) };
    let merge = commit("Merge branch 'main' into work-012", &[]);
    assert_eq!(by_commits(&ours(), vec![merge, merged]), "");
}

#[test]
fn code_counts_but_not_sample_data_prose_or_noise() {
    for (path, text, ids) in [
        ("src/a.rs", "// See work-012.", "WORK-012"),
        ("src/a.test.js", "it('keeps the place (WORK-012)')", "WORK-012"),
        ("src/a.test.js", "load('WORK-012', work-013)", ""),
        ("CHANGELOG.md", "WORK-012", ""),
        ("yarn.lock", "# WORK-012", ""),
        ("test/fixtures/a.js", "// WORK-012", ""),
        ("plan/a.js", "// WORK-012", ""),
    ] {
        assert_eq!(named(&ours(), in_code(path, text)), ids, "{path}: {text}");
    }
}

#[test]
fn evidence_is_denied_only_where_all_was_seen() {
    let files = [item("WORK-001", "", ""), item("WORK-002", "parent='WORK-001'", "")];
    let has = |repository| judged(&files, repository).has_evidence(NodeId::new(0));
    assert_eq!(has(in_code("a.rs", "// WORK-002")), Some(true));
    assert_eq!(has(in_code("a.rs", "// TODO(WORK-001)")), Some(false));
    assert_eq!(has(Repository { gaps: vec!["shallow".into()], ..Repository::default() }), None);
    assert_eq!(workspace(&files).has_evidence(NodeId::new(0)), None);
}
