//! Flags that are given twice, or stand in the place of a text. `command_line.rs` tests every flag.

use plan_tests::{Sandbox, work};

fn project() -> Sandbox {
    Sandbox::new(&[("plan/a.md", work("WORK-001", r#"status="ready""#, ""))])
}

#[test]
fn a_repeated_text_becomes_one_more_paragraph() {
    let project = project();
    project.json(&["update", "WORK-001", "--note", "One.", "--note=Two."]);
    project.json(&["update", "WORK-001", "--resolve", "Three.", "--resolve", "- Four."]);
    let text = project.read("plan/a.md");
    assert!(text.contains("One.\n\nTwo.") && text.contains("Three.\n\n- Four."), "{text}");

    project.json(&["create", "spec", "--title", "S", "--body", "One.", "--body", "Two."]);
    assert!(project.read("plan/specs/SPEC-001-s.md").contains("One.\n\nTwo."));
    let texts = ["--objective=One.", "--objective=Two.", "--context=Three.", "--context=Four."];
    project.json(&[&["create", "plan", "--title", "P"], &texts[..]].concat());
    let text = project.read("docs/plans/p.md");
    assert!(text.contains("One.\n\nTwo.") && text.contains("Three.\n\nFour."), "{text}");
}

#[test]
fn a_second_title_or_filter_is_refused() {
    let project = project();
    let before = project.files();
    let run = project.run(&["create", "work", "--title", "A", "--title", "B"]).exits(2);
    assert!(run.stderr.contains("--title takes one value, but is given `A` and `B`"));
    let run = project.run(&["list", "--tag", "a", "--tag", "b", "--format", "json"]).exits(2);
    assert_eq!(run.json()["hint"], "give it once");
    assert_eq!(project.files(), before);
}

#[test]
fn the_last_value_of_an_attribute_counts_with_a_warning() {
    let project = project();
    for flags in [["--assignee=al", "--assignee=bo"], ["--attr=assignee=al", "--attr=assignee=bo"]]
    {
        let run = project.run(&[&["update", "WORK-001"], &flags[..]].concat()).exits(0);
        assert!(run.stderr.contains("`al` and `bo`; the last counts"), "{}", run.stderr);
        assert!(project.read("plan/a.md").contains(r#"assignee="bo""#));
    }
    let run = project.run(&["--format", "text", "list", "--format", "json"]).exits(0);
    assert_eq!((run.json()["total"].as_u64(), &*run.stderr), (Some(1), ""));
}

#[test]
fn a_flag_is_a_text_only_after_an_equals_sign() {
    let project = project();
    let before = project.files();
    for flag in ["--dry-run", "--status=done", "--format=json", "-h"] {
        let run = project.run(&["update", "WORK-001", "--resolve", flag]).exits(1);
        assert!(run.stderr.contains(&format!("write --resolve={flag}")), "{}", run.stderr);
    }
    project.run(&["create", "work", "--title", "--dry-run"]).exits(2);
    assert_eq!(project.files(), before);

    project.json(&["update", "WORK-001", "--note=--dry-run", "--note", "--force is gone"]);
    assert!(project.read("plan/a.md").contains("--dry-run\n\n--force is gone"));
}

#[test]
fn a_text_may_start_with_a_flag_and_its_value() {
    let project = project();
    for text in ["--status=done is refused by the hook", "--note=a\nand more", "--dry-run too"] {
        project.json(&["update", "WORK-001", "--note", text]);
        let file = project.read("plan/a.md");
        assert!(file.contains(text) && file.contains(r#"status="ready""#), "{file}");
    }
}

#[test]
fn a_resolution_from_a_file_wins_and_the_warning_says_how_to_add_the_text() {
    let project = project();
    project.write("why.txt", "From the file.");
    let output =
        project.json(&["update", "WORK-001", "--resolve", "Typed.", "--resolve-file", "why.txt"]);
    assert!(output["warnings"].to_string().contains("again with --resolve alone"), "{output}");
    let file = project.read("plan/a.md");
    assert!(file.contains("From the file.") && !file.contains("Typed."), "{file}");
}

#[test]
fn a_name_ends_where_a_script_without_spaces_begins() {
    for [first, second] in [["AC1加热", "AC10锁门"], ["検証AC1を", "検証AC10を"]] {
        let body = format!("## Acceptance Criteria\n\n- [ ] {first}\n- [ ] {second}");
        let project = Sandbox::new(&[("plan/a.md", work("WORK-001", "", &body))]);
        for _ in 0..2 {
            project.json(&["update", "WORK-001", "--check", "AC1"]);
            assert!(project.read("plan/a.md").contains(&format!("[x] {first}\n- [ ] {second}")));
        }
    }
}
