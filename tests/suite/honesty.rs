//! What `list`, `next`, `context`, `history` and `validate` say once a plan has changed.

use plan_tests::{Sandbox, column, repository, work};
use serde_json::json;

fn example() -> Sandbox {
    let project = Sandbox::copy_of(&repository().join("examples"));
    project.git(&["init"]);
    project.commit("Plan the work");
    project
}

#[track_caller]
fn assert_prints(project: &Sandbox, args: &[&str], wanted: &[&str]) {
    let printed = project.run(args).stdout;
    let squeezed = printed.split_whitespace().collect::<Vec<_>>().join(" ");
    for text in wanted {
        assert!(squeezed.contains(text), "no `{text}` in:\n{printed}");
    }
}

#[test]
fn list_shows_what_is_claimed_and_what_waits() {
    let project = example();
    project.json(&["claim", "WORK-003", "--as", "ada"]);
    // Another worktree's copy of the file still says that it is ready.
    project.git(&["checkout", "--", "."]);
    let wanted = [
        "WORK-003 ready (claimed) 0/2 criteria Queue progress made offline (held by ada)",
        "WORK-004 ready (waiting) 0/2 criteria Send the queue on reconnect (waits for WORK-003)",
    ];
    assert_prints(&project, &["list"], &wanted);
    assert_eq!(
        column(&project.json(&["list", "--ready"])["items"], "id"),
        column(&project.json(&["next", "--count", "99"])["items"], "id")
    );
}

#[test]
fn a_list_says_so_when_the_claims_cannot_be_read() {
    let project = example();
    project.json(&["claim", "WORK-003", "--as", "ada"]);
    for home in std::fs::read_dir(project.root().join(".git/plangraph")).unwrap() {
        let ledger = home.unwrap().path().join("claims.json");
        if ledger.exists() {
            std::fs::write(ledger, r#"{"version": 99}"#).unwrap();
        }
    }
    assert_eq!(project.json(&["show", "WORK-004"])["readiness"], "unknown");
    assert_prints(&project, &["list"], &["WORK-004 ready (claims unreadable)"]);
    project.run(&["list", "--ready"]).exits(1);
}

#[test]
fn next_and_claim_name_the_successor_of_a_spec() {
    let project = example();
    let new = ["--title", "Sync", "--status", "accepted", "--supersedes", "SPEC-001"];
    project.json(&[&["create", "spec"], &new[..]].concat());
    let line = "WORK-003 refers to SPEC-001, which is superseded by SPEC-003";
    assert_prints(&project, &["next"], &[line]);
    assert_prints(&project, &["show", "SPEC-001"], &["superseded by SPEC-003"]);

    let claim = ["claim", "WORK-003", "--as", "ada", "--dry-run"];
    assert_prints(&project, &claim, &["SPEC-001 is superseded by SPEC-003", "**Not included:**"]);
    project.write("plan.toml", "[context]\ninclude = [\"all\"]\n");
    assert_prints(&project, &claim, &["**Successor: SPEC-003**", "**Decision: ADR-001**"]);
    assert_eq!(project.json(&claim)["context"]["available"], json!([]));
}

#[test]
fn an_item_that_was_split_and_split_again_leads_to_what_is_left() {
    let project = example();
    for title in ["Queue", "Flush", "Flush in batches"] {
        project.json(&["create", "work", "--title", title, "--milestone", "v1.0"]);
    }
    project.json(&["supersede", "WORK-003", "--by", "WORK-007,WORK-008"]);
    project.json(&["supersede", "WORK-008", "--by", "WORK-009"]);
    let successors = |id| project.json(&["show", id])["supersededBy"].clone();
    assert_eq!(successors("WORK-003"), json!(["WORK-007", "WORK-009"]));
    assert_eq!(successors("WORK-008"), json!(["WORK-009"]));
    assert_eq!(successors("WORK-007"), json!(null));
}

#[test]
fn history_shows_a_new_title_without_being_asked_for_all() {
    let project = example();
    let path = "plan/work/WORK-003-queue-progress-made-offline.md";
    project.write(path, project.read(path).replace("# Queue progress", "# Keep progress"));
    project.commit("Reword");
    let line = "WORK-003 title: Queue progress made offline → Keep progress made offline";
    assert_prints(&project, &["history", "--limit", "1"], &[line]);
}

#[test]
fn a_branch_is_not_blamed_for_the_day_on_which_a_milestone_became_late() {
    let milestone =
        "{% milestone name=\"v1\" target=\"2026-01-01\" %}\n\n# First\n\n{% /milestone %}\n";
    let project = Sandbox::new(&[("plan/v1.md", milestone)]);
    project.git(&["init"]);
    project.commit("Plan the release");
    project.write("plan/WORK-001-a.md", work("WORK-001", r#"milestone="v1""#, ""));
    assert_eq!(column(&project.json(&["validate"])["issues"], "type"), ["overdue-milestone"]);
    assert_eq!(project.json(&["validate", "--strict", "--since", "HEAD"])["known"], 1);
}

#[test]
fn the_first_command_of_each_hint_mends_its_finding() {
    let waits_for = |id: &str| format!("## Blocked by\n\n- {{% ref \"{id}\" /%}}");
    let tag = |kind: &str, rest: &str| format!("{{% {kind} {rest} %}}\n\n# A\n\n{{% /{kind} %}}\n");
    let project = Sandbox::new(&[
        ("plan/beta.md", tag("milestone", r#"name="it's beta" status="active""#)),
        ("plan/v0.md", tag("milestone", r#"name="v0" status="active" target="2020-01-01""#)),
        ("plan/SPEC-001-a.md", tag("spec", r#"id="SPEC-001" status="superseded""#)),
        ("plan/SPEC-002-a.md", tag("spec", r#"id="SPEC-002" status="accepted" supersedes="SPEC-001, SPEC-003""#)),
        ("plan/SPEC-003-a.md", tag("spec", r#"id="SPEC-003" status="accepted""#)),
        ("plan/SPEC-004-a.md", tag("spec", r#"id="SPEC-004" status="implemented""#)),
        ("plan/WORK-001-a.md", work("WORK-001", r#"source="SPEC-001, SPEC-004" parent="WORK-003""#, "")),
        ("plan/WORK-002-a.md", work("WORK-002", r#"status="done""#, &waits_for("WORK-001"))),
        ("plan/WORK-003-a.md", work("WORK-003", r#"status="done""#, "")),
        ("plan/WORK-004-a.md", work("WORK-004", r#"status="blocked""#, &waits_for("SPEC-002"))),
        ("plan/WORK-005-a.md", work("WORK-005", r#"milestone="it's beta""#, &waits_for("it's beta"))),
        ("plan.toml", "[rules]\nno-milestone = 'off'\nmissing-section = 'off'\ndone-without-resolution = 'off'".into()),
    ]);
    let hints = column(&project.json(&["validate"])["issues"], "hint");
    assert_eq!(hints.len(), 8, "{hints:#?}");
    for hint in hints {
        let command = hint.split('`').nth(1).unwrap();
        let output = project.program("sh").args(["-c", command]).output().unwrap();
        assert!(output.status.success(), "{command}");
    }
    assert_eq!(project.json(&["validate"])["issues"], json!([]));
}
