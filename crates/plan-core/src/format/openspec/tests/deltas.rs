use super::*;
use crate::testing::column;

fn modifying(name: &str, scenarios: &[&str]) -> String {
    format!("## MODIFIED Requirements\n{}", requirement(name, scenarios))
}

fn removing(name: &str) -> String {
    format!("## REMOVED Requirements\n### Requirement: {name}\n")
}

fn renaming(from: &str, to: &str) -> String {
    let quoted = |name| format!("`### Requirement: {name}`");
    format!("## RENAMED Requirements\n- FROM: {}\n- TO: {}\n", quoted(from), quoted(to))
}

fn in_delta(text: &str) -> Vec<String> {
    findings(&[(DELTA_PATH, text)])
}

/// The requirements that a sound delta covers.
#[track_caller]
fn covered(text: &str) -> String {
    let mut plan = project(&[(DELTA_PATH, text)]);
    assert_eq!(issues(&mut plan), [] as [Value; 0]);
    column(&call(&mut plan, "context", json!({ "id": "share" }))["related"], "id")
}

#[test]
fn each_operation_on_a_requirement_refers_to_it() {
    assert_eq!(covered(&adding("Sharing")), "");
    assert_eq!(covered(&modifying("Export", &["As text", "As a page"])), "lists#Export");
    assert_eq!(covered(&(removing("Export") + &removing("Sorting"))), "lists#Export lists#Sorting");
    assert_eq!(covered("## Removed requirements\n* `### Requirement: Export`"), "lists#Export");
    assert_eq!(covered(&renaming("Export", "Saving")), "lists#Export");
}

#[test]
fn a_missing_target_is_a_broken_reference_in_the_delta_with_a_suggestion() {
    let mut plan = project(&[(DELTA_PATH, &modifying("Exports", &["As text"]))]);
    let [issue] = &issues(&mut plan)[..] else { panic!("one issue is expected") };
    assert_eq!(
        json!([issue["code"], issue["target"], issue["file"], issue["line"], issue["hint"]]),
        json!(["BROKEN_REFERENCE", "lists#Exports", DELTA_PATH, 2, "did you mean lists#Export?"])
    );
    assert_eq!(in_delta(&modifying("export", &["As text"])), ["error broken-ref 2"]);
    assert_eq!(in_delta(&renaming("Printing", "Saving")), ["error broken-ref 2"]);

    let mut plan = project(&[("changes/share/specs/new/spec.md", &modifying("Export", &["A"]))]);
    assert!(issues(&mut plan)[0]["hint"].as_str().unwrap().contains("ADDED"));
}

#[test]
fn renames_are_applied_first() {
    let renamed = renaming("Export", "Saving");
    assert_eq!(covered(&(modifying("Saving", &["As text"]) + &renamed)), "lists#Export");
    let twice = renamed.clone() + &renaming("Saving", "Keeping");
    assert_eq!(covered(&(twice + &modifying("Keeping", &["As text"]))), "lists#Export");
    assert_eq!(covered(&(renamed.clone() + &adding("Export"))), "lists#Export");
    let with = |more: String| in_delta(&(renamed.clone() + &more));
    assert_eq!(with(modifying("Saving", &["Other"])), ["error dropped-scenario 5"]);
    assert_eq!(with(modifying("Export", &["Other"])), ["error conflict 5"]);
    assert_eq!(in_delta(&renaming("Export", "Sorting")), ["error conflict 3"]);
}

#[test]
fn what_was_applied_already_passes() {
    assert_eq!(covered(&renaming("Saving", "Export")), "lists#Export");
    let same = format!("## ADDED Requirements\n{}\n\n", requirement("Export", &["As text"]));
    assert_eq!(covered(&same), "lists#Export");
    assert_eq!(in_delta(&removing("Printing")), ["warning nothing-to-remove 2"]);

    assert_eq!(in_delta(&adding("Export")), ["error conflict 2"]);
    assert_eq!(in_delta(&adding("EXPORT")), ["error conflict 2"]);
    assert_eq!(in_delta(&removing("export")), ["error broken-ref 2"]);
}

#[test]
fn a_target_that_another_open_change_brings_is_only_remarked() {
    let later = modifying("Sharing", &["Works"]);
    let mut plan = project(&[("changes/expire/specs/lists/spec.md", &later)]);
    let found = issues(&mut plan);
    assert_eq!(column(&json!(found), "severity"), "info");
    assert_eq!(found[0]["hint"], "archive share first");
    assert_eq!(column(&show(&mut plan, "expire")["links"], "id"), "lists share");

    let archived = ("changes/archive/2026-01-05-lend/specs/lists/spec.md", &*adding("Lending"));
    let delta = modifying("Lending", &["Works"]);
    assert_eq!(findings(&[archived, (DELTA_PATH, &delta)]), ["error broken-ref 2"]);
}

#[test]
fn a_dropped_scenario_is_named() {
    let mut plan = project(&[(DELTA_PATH, &modifying("Sorting", &["By year", "By author"]))]);
    let messages = column(&json!(issues(&mut plan)), "message");
    assert_eq!(messages, "share drops 1 scenario of lists#Sorting: \"By title\"");
}

#[test]
fn operations_that_contradict_each_other_get_one_error() {
    let export = modifying("Export", &["As text"]);
    for (text, line) in [
        (adding("New").repeat(2), 8),
        (export.repeat(2), 8),
        (removing("Export").repeat(2), 4),
        (removing("Export") + &export, 4),
        (removing("Export") + &adding("Export"), 4),
        (modifying("New", &["Works"]) + &adding("New"), 8),
        (renaming("Export", "New") + &adding("New"), 5),
        (renaming("Export", "New") + &removing("Export"), 5),
        (renaming("Export", "New") + &renaming("Sorting", "New"), 6),
        (renaming("Export", "New") + "- FROM: `### Requirement: Sorting`", 4),
        (renaming("Export", "New") + "- TO: `### Requirement: Other`", 4),
    ] {
        assert_eq!(in_delta(&text), [format!("error conflict {line}")], "{text}");
    }
}

#[test]
fn what_openspec_would_pass_over_is_named() {
    let sound = adding("New");
    for (text, wanted) in [
        (sound.replace("Requirements", "Requirements:"), "error no-delta 1"),
        ("## ADDED Requirements\n- New".to_owned(), "error no-delta 1"),
        (format!("## ADDED Requirements\n{}", requirement("New", &[])), "error incomplete 2"),
        (format!("{sound}## Extras\n{}", requirement("B", &[])), "warning unseen 8"),
        (format!("{sound}### Requirement B\n#### Scenario: C\n- D"), "warning unseen 7"),
        (format!("{sound}## RENAMED Requirements\n- FROM: Export"), "warning unseen 8"),
        (format!("{sound}```\n{}", modifying("Gone", &[])), "warning unseen 7"),
    ] {
        assert_eq!(in_delta(&text), [wanted], "{text}");
    }
}

#[test]
fn a_change_needs_a_delta_in_the_right_place_or_says_that_it_has_none() {
    let delta = adding("Lending");
    let skips = ("changes/lend/.openspec.yaml", "schema: spec-driven\nskip_specs: true\n");
    assert_eq!(findings(&[("changes/lend/proposal.md", "")]), ["error no-delta 1"]);
    assert_eq!(findings(&[skips]), [""; 0]);
    assert_eq!(findings(&[skips, ("changes/lend/specs/a/spec.md", &delta)]), ["error conflict 1"]);
    for path in ["specs/spec.md", "specs/lists.md", "specs/lists/delta.md", "inner/tasks.md"] {
        let found = findings(&[(&format!("changes/lend/{path}"), &delta)]);
        assert_eq!(found, ["error misplaced 1"], "{path}");
    }
    assert_eq!(findings(&[("changes/share/specs/lists/notes.md", "# Notes")]), [""; 0]);
}

#[test]
fn capabilities_nest() {
    let mut plan = project(&[
        ("specs/lists/shared/spec.md", &spec()),
        ("changes/share/specs/lists/shared/spec.md", &modifying("Exprot", &["As text"])),
    ]);
    assert_eq!(show(&mut plan, "lists/shared#Export")["parent"], "lists/shared");
    assert_eq!(column(&json!(issues(&mut plan)), "hint"), "did you mean lists/shared#Export?");
}
