//! `--accept`, and its file.

use plan_tests::work;

use super::*;

const RECORD: &str = ".plan-drift/accepted.jsonl";

fn finished() -> Sandbox {
    project(&[
        spec("A file has at most 100 rows.\n\n## Dates\n\nThey are in UTC."),
        item("status=\"done\" source=\"SPEC-001\"", ""),
        ("plan/work/WORK-002.md", work("WORK-002", "status=\"done\" source=\"SPEC-001\"", "")),
    ])
}

#[test]
fn it_outlasts_a_rebase_and_a_squash_but_not_a_later_change() {
    for landing in LANDINGS {
        let project = finished();
        git(&project, &["switch --create topic"]);
        commit(&project, SPEC, "100", "500");
        assert_eq!(found(&project, &["--accept", "SPEC-001", "--dry-run"]), NOTHING);
        assert!(!project.root().join(".plan-drift").exists());
        assert_eq!(found(&project, &["--accept", "SPEC-001"]), NOTHING);
        project.commit("Accept");
        git(&project, &["switch main"]);
        commit(&project, CODE, "= 1;", "= 2;");
        git(&project, &["rebase main topic"]);
        git(&project, landing);
        assert_eq!(found(&project, &[]), NOTHING);

        commit(&project, SPEC, "UTC", "CET");
        let changes = findings(&project, &[])[0]["changes"].to_string();
        assert!(changes.contains("CET") && !changes.contains("500"), "{changes}");
    }
}

#[test]
fn two_branches_that_each_accept_something_merge_cleanly() {
    let project = finished();
    commit(&project, SPEC, "100", "500");
    git(&project, &["branch topic"]);
    assert_eq!(findings(&project, &["--accept", "WORK-001"])[0]["items"][0], "WORK-002");
    project.commit("Accept");
    git(&project, &["switch topic"]);
    project.json(&["drift", "--all", "--accept", "WORK-002"]);
    project.commit("Accept");
    git(&project, LANDINGS[0]);
    assert_eq!(found(&project, &[]), NOTHING);
    assert_eq!(project.json(&["validate"])["unrecognised"], serde_json::json!([]));
}

#[test]
fn the_record_of_the_first_version_is_read_and_lines_of_a_later_one_are_kept() {
    let project =
        project(&[item("status=\"ready\"", "Change `src/export.rs` and `src/dates.rs`.")]);
    project.write("src/dates.rs", code("dates"));
    project.commit("Add");
    git(&project, &["rm -r src"]);
    let later = r#"{"id":"WORK-001","kind":"path-gone","version":2}"#;
    let first = r#"{"id":"WORK-001","kind":"path-gone","target":"src/export.rs","seen":"18e3bf8c03e93f2a","version":1}"#;
    project.write(
        RECORD,
        format!("\u{FEFF}<<<<<<< ours\r\n{first}\r\n=======\r\n{later}\r\n>>>>>>> theirs"),
    );
    assert_eq!(found(&project, &[]), ["path-gone WORK-001 src/dates.rs"]);
    assert_eq!(found(&project, &["--accept", "src/dates.rs"]), NOTHING);
    let record = project.read(RECORD);
    assert!(
        record.ends_with(&format!("{first}\r\n{later}\r\n")) && !record.contains('<'),
        "{record}"
    );
    assert_eq!(
        project.run(&["drift", "--accept", "WORK-001", "--format", "json"]).exits(2).json()["code"],
        "NOT_FOUND"
    );
}

#[test]
fn a_record_over_the_limit_is_refused_and_kept_whole() {
    let project = finished();
    commit(&project, SPEC, "100", "500");
    let record = "\n".repeat(plan_core::limits::FILE_BYTES + 10);
    project.write(RECORD, &record);
    let refused = project.run(&["drift", "--all", "--accept", "WORK-001"]).exits(1);
    assert!(refused.stderr.contains("over the limit of 8 MiB"), "{}", refused.stderr);
    assert_eq!(project.read(RECORD).len(), record.len());
}
