//! Files as people really save them.

use plan_tests::{Sandbox, column, work};
use serde_json::{Value, json};

const PATH: &str = "plan/WORK-001-a.md";
const CLEAN: &str = "{% work id=\"WORK-001\" status=\"ready\" %}\n\n# Café\n\n## Acceptance Criteria\n\n\
                     - [ ] First,\n  wrapped\n- [x] Second\n\n{% /work %}\n";
const FINISH: &[&str] =
    &["update", "WORK-001", "--check", "First", "--status", "done", "--resolve", "A\nB"];

fn meaning(project: &Sandbox) -> Value {
    let shown = project.json(&["show", "WORK-001"]);
    let criteria = ["text", "checked", "section"].map(|key| column(&shown["criteria"], key));
    json!([shown["title"], shown["status"], shown["attributes"], criteria])
}

fn issue_types(project: &Sandbox) -> Vec<String> {
    let mut types =
        column(&project.run(&["validate", "--format", "json"]).json()["issues"], "type");
    types.retain(|rule| rule != "no-milestone");
    types
}

fn utf16(text: &str, bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
    [0xFEFF].into_iter().chain(text.encode_utf16()).flat_map(bytes).collect()
}

#[test]
fn every_way_of_saving_gives_the_same_entity_and_an_edit_keeps_it() {
    let ways: [fn(&str) -> Vec<u8>; 13] = [
        |text| text.replace('\n', "\r\n").into(),
        |text| text.replace('\n', "\r").into(),
        |text| text.replacen('\n', "\r\n", 4).into(),
        |text| text.replace('\n', "\r\n").replacen("\r\n", "\n", 4).into(),
        |text| format!("\u{FEFF}{text}").into(),
        |text| utf16(text, u16::to_le_bytes),
        |text| utf16(&text.replace('\n', "\r\n"), u16::to_be_bytes),
        |text| text.trim_end().into(),
        |text| format!("---\ntitle: x\nlist:\n- [ ] no\n---\n{text}").into(),
        |text| format!("\n\n<!-- {{% work id=\"WORK-999\" %}} -->\n{text}").into(),
        |text| {
            text.replacen(" id", "\n  id", 1)
                .replacen(" status", "\n  status", 1)
                .replacen(" %}", "\n%}", 1)
                .into()
        },
        |text| text.replace('"', "'").into(),
        |text| {
            text.replace("Acceptance Criteria", "acceptance criteria:")
                .replace("ready", "Ready")
                .into()
        },
    ];
    let clean = Sandbox::new(&[(PATH, CLEAN)]);
    let before = meaning(&clean);
    clean.run(FINISH).exits(0);
    for (index, save) in ways.into_iter().enumerate() {
        let project = Sandbox::new(&[(PATH, save(CLEAN))]);
        assert_eq!(meaning(&project), before, "way {index}");
        project.run(FINISH).exits(0);
        assert!(project.files()[PATH] == save(&clean.read(PATH)), "way {index}");
    }
}

#[test]
fn an_upper_case_extension_is_read() {
    assert_eq!(Sandbox::new(&[("plan/WORK-001-a.MD", CLEAN)]).json(&["next"])["total"], 1);
}

#[test]
fn an_unreadable_file_is_named_never_rewritten_and_keeps_its_id() {
    let cases: [(&[u8], _, _); 5] = [
        ("{% work id=“WORK-007” %}".as_bytes(), "malformed-entity-tag", [1, 12]),
        (b"\n{% work id=\"WORK-007\" status=\"ready %}\n", "malformed-entity-tag", [2, 30]),
        (b"{% work id=\"WORK-007\"\n\n# Title", "malformed-entity-tag", [1, 22]),
        (b"{% work id=\"WORK-007\" %}\n# Caf\xE9\n{% /work %}", "undecodable-file", [2, 6]),
        (
            b"{% work id=\"WORK-007\" %}\n<<<<<<< a\n=======\n>>>>>>> b\n{% /work %}",
            "conflict-markers",
            [2, 1],
        ),
    ];
    for (bytes, rule, place) in cases {
        let project = Sandbox::new(&[(PATH, CLEAN.as_bytes()), ("plan/other.md", bytes)]);
        let issue =
            project.run(&["validate", "--fix", "--format", "json"]).exits(1).json()["issues"][0]
                .clone();
        assert_eq!(
            json!([issue["type"], issue["line"], issue["column"]]),
            json!([rule, place[0], place[1]])
        );
        assert!(
            project
                .run(&["validate"])
                .stdout
                .contains(&format!("plan/other.md:{}:{}", place[0], place[1]))
        );
        let refused =
            project.run(&["update", "WORK-007", "--status", "done", "--format", "json"]).exits(1);
        assert_eq!(refused.json()["code"], "UNREADABLE_FILE");
        assert_eq!(project.json(&["create", "work", "--title", "New"])["id"], "WORK-008");
        project.run(FINISH).exits(0);
        assert_eq!(project.files()["plan/other.md"], bytes);
    }
}

fn criteria(body: &str) -> (Vec<String>, Vec<String>) {
    let project = Sandbox::new(&[(PATH, work("WORK-001", "", body))]);
    let shown = project.json(&["show", "WORK-001"]);
    let (texts, boxes) =
        (column(&shown["criteria"], "text"), column(&shown["criteria"], "checked"));
    (
        texts.iter().zip(boxes).map(|(text, checked)| format!("{text}={checked}")).collect(),
        issue_types(&project),
    )
}

#[test]
fn every_kind_of_list_holds_criteria() {
    let (found, _) = criteria(
        "- [x] a\n  - [ ] b\n+ [ ] c\n1. [ ] d\n\n## More\n\n    * [X] e\n\n<details>\n2) [ ] f",
    );
    assert_eq!(found[..5], ["a=true", "b=false", "c=false", "d=false", "e=true"]);
    assert_eq!(
        criteria("<details>\n1) [ ] a\n{% hint %}\n> - [ ] b\n>   c").0,
        ["a=false", "b c=false"]
    );
}

#[test]
fn code_and_comments_are_inert() {
    let example = "- [ ] box\n{% ref \"NONE\" /%}\n## Resolution\n{% /work %}";
    for (open, close) in
        [("```", "```"), ("~~~~md", "~~~~"), ("<!--", "-->"), ("{% comment %}", "{% /comment %}")]
    {
        assert_eq!(
            criteria(&format!("{open}\n{example}\n{close}\n\n- [ ] real")),
            (vec!["real=false".into()], vec![])
        );
    }
    assert_eq!(criteria(&format!("```\n{example}")), (vec![], vec!["unclosed-fence".into()]));
}

#[test]
fn a_stray_tag_in_prose_loses_nothing() {
    let body = "A {% work %} tag, a {% /work %} tag and a {% hint %}.\n\n=======\n\n- [ ] kept";
    assert_eq!(criteria(body), (vec!["kept=false".into()], vec![]));
}

#[test]
fn the_same_section_twice_counts_twice() {
    let needs = |id| {
        format!("## Acceptance Criteria\n- [ ] {id}\n## Blocked by\n- {{% ref \"{id}\" /%}}\n")
    };
    let project = Sandbox::new(&[(PATH, work("WORK-001", "", &(needs("A") + &needs("B"))))]);
    let shown = project.json(&["show", "WORK-001"]);
    assert_eq!(
        [column(&shown["criteria"], "text"), column(&shown["dependencies"], "id")],
        [["A", "B"]; 2]
    );
}

#[cfg(unix)]
#[test]
fn loops_outside_links_and_pipes_are_skipped_with_a_warning() {
    let project =
        Sandbox::new(&[(PATH, CLEAN), ("../outside/WORK-002-a.md", &work("WORK-002", "", ""))]);
    project.write("notes/WORK-003-a.md", work("WORK-003", "", ""));
    for (link, target) in [
        ("loop", "."),
        ("self.md", "self.md"),
        ("out", "../../outside"),
        ("out.md", "../../outside/WORK-002-a.md"),
        ("WORK-003-a.md", "../notes/WORK-003-a.md"),
    ] {
        std::os::unix::fs::symlink(target, project.root().join("plan").join(link)).unwrap();
    }
    assert!(project.program("mkfifo").arg("plan/x.md").status().unwrap().success());
    assert_eq!(column(&project.json(&["list"])["items"], "id"), ["WORK-001", "WORK-003"]);
    assert_eq!(issue_types(&project), ["skipped-file"; 5]);
    assert!(project.run(&["validate"]).exits(0).stdout.contains("plan/x.md"));

    project.run(&["update", "WORK-003", "--status", "done"]).exits(0);
    assert!(project.root().join("plan/WORK-003-a.md").is_symlink());
    assert!(project.read("notes/WORK-003-a.md").contains("done"));
}

#[test]
fn a_file_named_for_an_id_with_another_extension_is_skipped_with_a_warning() {
    let project = Sandbox::new(&[(PATH, CLEAN)]);
    for name in ["WORK-002-a.markdown", "WORK-003-a", "WORK-001-sketch.png", "notes.markdown"] {
        project.write(&format!("plan/{name}"), work("WORK-002", "", ""));
    }
    assert_eq!(issue_types(&project), ["skipped-file"; 2]);
}

#[test]
fn reading_and_dry_runs_write_nothing() {
    let project = Sandbox::new(&[(PATH, CLEAN)]);
    for command in [
        "status",
        "next",
        "validate",
        "list",
        "graph",
        "context WORK-001",
        "search a",
        "next-id work",
    ] {
        project.run(&command.split(' ').collect::<Vec<_>>()).exits(0);
    }
    for command in [
        "update WORK-001 --status done",
        "create bug --title A",
        "bulk-update WORK-001 --tags a",
        "validate --fix",
    ] {
        project.run(&command.split(' ').chain(["--dry-run"]).collect::<Vec<_>>()).exits(0);
    }
    assert_eq!(std::fs::read_dir(project.root().join("plan")).unwrap().count(), 1);
    assert_eq!(project.read(PATH), CLEAN);
}

#[test]
fn the_plan_folder_is_the_first_that_is_named() {
    let project = Sandbox::empty();
    for folder in ["flag", "ours", "theirs", "toml", "json", "plan"] {
        project.write(&format!("{folder}/a.md"), work(folder, "", ""));
    }
    project.write("src/deep/main.rs", "");
    let found = |args: &[&str], variables: &[(&str, &str)]| {
        let mut command = project.command(&[&["list", "--format", "json"], args].concat());
        command.current_dir(project.root().join("src/deep")).envs(variables.iter().copied());
        column(&plan_tests::Run::from(command.output().unwrap()).exits(0).json()["items"], "path")
            .join(" ")
    };
    assert_eq!(found(&[], &[]), "plan/a.md");
    project.write("refrakt.config.json", r#"{"plan": {"dir": "json"}}"#);
    assert_eq!(found(&[], &[]), "json/a.md");
    project.write("plan.toml", "dir = 'toml'");
    assert_eq!(found(&[], &[]), "toml/a.md");
    let both = [("REFRAKT_PLAN_DIR", "theirs"), ("PLAN_DIR", "ours")];
    assert_eq!(found(&[], &both[..1]), "theirs/a.md");
    assert_eq!(found(&[], &both), "ours/a.md");
    assert_eq!(found(&["--dir", "../../flag"], &both), "flag/a.md");
}

#[test]
fn a_mistyped_plan_folder_is_no_clean_plan() {
    let project = Sandbox::new(&[("plan.toml", "dir = 'itmes'"), ("items/a.md", "")]);
    let issue = &project.json(&["validate"])["issues"][0];
    assert_eq!(issue["path"], "itmes");
    assert_eq!(issue["message"], "skipped: the plan folder that was named does not exist");
    project.json(&["create", "spec", "--title", "A"]);
    assert_eq!(project.json(&["validate"])["counts"]["warnings"], 0);
}
