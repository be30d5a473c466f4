//! The `edit` command, and the diff of a dry run.

use plan_tests::{Sandbox, work};

/// Asserts that git makes of the dry run's diff just what the command itself writes.
#[track_caller]
fn assert_git_applies(files: &[(&str, String)], args: &[&str]) {
    let [by_git, by_us] = [Sandbox::new(files), Sandbox::new(files)];
    let before = by_git.files();
    let shown = by_git.json(&[args, &["--dry-run"]].concat());
    assert_eq!(by_git.files(), before);
    by_git.write("change.diff", shown["diff"].as_str().unwrap());
    by_git.git(&["apply", "change.diff"]);
    by_us.json(args);

    let [applied, written] = [by_git, by_us].map(|project| {
        let mut files = project.files();
        files.retain(|path, _| path.ends_with(".md"));
        files
    });
    assert_eq!(applied, written);
    assert!(written.iter().any(|(path, bytes)| before.get(path) != Some(bytes)));
}

#[test]
fn git_applies_the_diff_however_the_file_is_saved() {
    let text = work("WORK-001", "", &format!("First.\n{}Last.", "\nMore.\n".repeat(9)));
    let args = ["edit", "WORK-001", "--replace", "First", "1st", "--add-criterion", "Ünique"];
    for saved in [text.replace('\n', "\r\n"), format!("\u{FEFF}{text}"), text.trim_end().into()] {
        assert_git_applies(&[("plan/an é item.md", saved)], &args);
    }
}

#[test]
fn git_applies_the_diff_of_new_and_removed_files() {
    let proposal = [("openspec/changes/a/proposal.md", "## Why\n".to_owned())];
    assert_git_applies(&proposal, &["edit", "a", "--title", "A", "--add-criterion", "B"]);

    let steps = r#"{"steps": [{"op": "create", "type": "work", "title": "B"}, {"op": "delete", "id": "WORK-001"}]}"#;
    let files = [("plan/a.md", work("WORK-001", "", "")), ("steps.json", steps.to_owned())];
    assert_git_applies(&files, &["batch", "--from", "steps.json"]);
}

#[test]
fn update_points_to_edit() {
    let project = Sandbox::new(&[("plan/a.md", work("WORK-001", "", ""))]);
    for (flag, meant) in
        [("--title", "--title"), ("--body", "--set-section"), ("--criterion", "--add-criterion")]
    {
        let run = project.run(&["update", "WORK-001", flag, "A"]).exits(1);
        assert!(run.stderr.contains(&format!("plan edit ID {meant}")), "{}", run.stderr);
    }
}

#[test]
fn a_flag_is_no_second_value() {
    let project = Sandbox::new(&[("plan/a.md", work("WORK-001", "", "Old."))]);
    let before = project.files();
    let run = project.run(&["edit", "WORK-001", "--replace", "Old", "--dry-run"]).exits(2);
    assert!(run.stderr.contains("--replace needs two values"), "{}", run.stderr);
    assert_eq!(project.files(), before);
    project.json(&["edit", "WORK-001", "--replace", "Old.", "- A list"]);
    assert!(project.read("plan/a.md").contains("\n- A list\n"));
}
