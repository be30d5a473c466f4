//! The formats, the exit code, and what is said where git cannot tell.

use plan_tests::Tree;

use super::*;

fn drifted() -> Sandbox {
    let project = project(&[
        spec("- **R1:** At most 100 rows."),
        item("status=\"done\" covers=\"SPEC-001#R1\"", ""),
    ]);
    commit(&project, SPEC, "100", "500\u{1B}[31m");
    project
}

#[test]
fn each_format_shows_the_place_and_the_change() {
    let project = drifted();
    let text = project.run(&["drift", "--all"]).exits(0).stdout;
    assert!(text.starts_with("warning[source-changed]: SPEC-001 changed in "), "{text}");
    assert!(text.contains("- At most 100 rows.") && !text.contains('\u{1B}'), "{text}");

    let github = project.run(&["drift", "--all", "--strict", "--format", "github"]).exits(1).stdout;
    assert!(github.starts_with(&format!("::error file={SPEC},line=5,")), "{github}");
    assert!(github.contains("%0A- At most 100 rows.%0A"), "{github}");
    let run = &project.run(&["drift", "--all", "--format", "sarif"]).exits(0).json()["runs"][0];
    assert_eq!(run["tool"]["driver"]["rules"][0]["id"], "source-changed");
    assert_eq!(run["results"][0]["locations"][0]["physicalLocation"]["region"]["startLine"], 5);
    assert!(project.run(&["drift", "--since", "nowhere"]).exits(2).stderr.contains("nowhere"));
}

#[test]
fn without_git_there_is_no_all_clear_in_any_format() {
    let project = Sandbox::new(&[item("status=\"ready\"", "")]);
    for reason in ["not in a git repository", "no commit yet"] {
        for format in ["text", "json", "github", "sarif"] {
            let shown = project.run(&["drift", "--strict", "--format", format]).exits(1).stdout;
            assert!(shown.contains(reason) && !shown.contains("No drift"), "{shown}");
        }
        git(&project, &["init"]);
    }
    project.commit("Start");
    assert_eq!(project.run(&["drift", "--all", "--strict"]).exits(0).stdout, "No drift\n");
}

#[test]
fn a_shallow_or_a_partial_clone_says_what_it_lacks_and_fetches_nothing() {
    let project = drifted();
    git(&project, &["config uploadpack.allowFilter true"]);
    let address = plan_tests::file_url(project.root());
    for (name, option, reason) in [
        ("shallow", "--depth=1", "is shallow"),
        ("blobless", "--filter=blob:none", "lacks earlier versions of plan/specs/"),
        ("treeless", "--filter=tree:0", "git failed"),
    ] {
        project.git(&["clone", option, &address, &format!("../{name}")]);
        let clone = Tree::of(&project).beside(name);
        let objects = clone.git(&["count-objects", "-v"]);
        let report = clone.run(&["drift", "--all", "--strict"]).exits(1).json();
        assert!(report["notChecked"].to_string().contains(reason), "{report}");
        assert_eq!(clone.git(&["count-objects", "-v"]), objects);
    }
}

#[test]
fn a_plan_that_git_ignores_is_said_to_have_no_past() {
    let project = project(&[item("status=\"done\"", ""), (".gitignore", "plan/\n".into())]);
    assert!(project.json(&["drift"])["notChecked"][0]["reason"].as_str().unwrap().contains(ITEM));
}
