use super::*;
use crate::testing::column;
use crate::text::Encoding;

fn with_tasks(text: &str) -> Value {
    show(&mut project(&[(TASKS_PATH, text)]), "share")
}

#[test]
fn a_sound_project_has_no_finding_and_no_stray_file() {
    let mut plan = project(&[
        ("config.yaml", "schema: spec-driven\n"),
        ("AGENTS.md", "# For agents"),
        ("explorations/idea.md", "- [ ] not a task"),
        ("changes/share/proposal.md", "## Why\n- [ ] not a task"),
        ("specs/lists/design.md", "# How"),
    ]);
    let report = call(&mut plan, "validate", json!({}));
    assert_eq!((&report["issues"], &report["unrecognised"]), (&json!([]), &json!([])));
    let list = call(&mut plan, "list", json!({}));
    assert_eq!(column(&list["items"], "id"), "share lists");
    assert_eq!(column(&list["items"], "status"), "ready accepted");
    assert_eq!(list["items"][0]["progress"]["total"], 3);
}

#[test]
fn the_status_follows_from_the_tasks_and_open_ones_make_it_ready() {
    for (tasks, status, offered) in [
        ("## 1. Later", "draft", ""),
        ("- [ ] a\n- [ ] b", "ready", "share"),
        ("- [x] a\n- [ ] b", "in-progress", "share"),
        ("- [x] a\n- [X] b", "review", ""),
    ] {
        let mut plan = project(&[(TASKS_PATH, tasks)]);
        assert_eq!(show(&mut plan, "share")["status"], status);
        assert_eq!(column(&call(&mut plan, "next", json!({}))["items"], "id"), offered);
        let alone =
            plan.document("openspec/changes/share/tasks.md").unwrap().tasks().next().unwrap();
        assert_eq!((alone.id, alone.status, alone.started_status), ("share", status, status));
    }
}

#[test]
fn boxes_are_counted_as_openspec_counts_them() {
    let counted = "- [x] a\n  - [ ] b\n+ [ ] c\n1. [ ] d\n2) [ x ] e\n*[~] f\n- [] g\n- [✓]\n";
    let not_counted = "- [ab] h\n- [x](i.md)\n> - [ ] j\n[ ] k\n- l [ ]\n";
    let change = with_tasks(&format!("{counted}{not_counted}"));
    assert_eq!(column(&change["criteria"], "text"), "a b c d e f g ");
    assert_eq!(change["progress"], json!({ "done": 2, "total": 8, "unit": "criteria" }));
}

#[test]
fn a_box_in_code_or_a_comment_counts_with_a_warning() {
    let tasks = "- [x] a\n```\n- [ ] b\n## Notes\n```\n<!--\n- [ ] c\n-->\n- [x] d\n";
    let change = with_tasks(tasks);
    assert_eq!(change["progress"], json!({ "done": 2, "total": 4, "unit": "criteria" }));
    assert_eq!(column(&change["criteria"], "section"), "null null null null");
    assert_eq!(findings(&[(TASKS_PATH, tasks)]), ["warning task 3"]);
    assert_eq!(findings(&[(TASKS_PATH, "- [ ] a\n~~~\nb")]), ["warning unclosed-fence 2"]);
}

#[test]
fn a_task_has_its_wrapped_lines_and_its_group_but_not_its_details() {
    let change = with_tasks("## 1. A\n- [ ] 1.1 One\n  more\n  - detail\n## 1. A\n- [ ] 1.2 Two");
    assert_eq!(column(&change["criteria"], "text"), "1.1 One more 1.2 Two");
    assert_eq!(column(&change["criteria"], "section"), "1. A 1. A");
}

#[test]
fn wrong_numbers_and_a_list_without_boxes_get_one_warning() {
    let twice = "## 1. A\n- [ ] 1.1 a\n- [ ] 1.1 b\n- [ ] 2.1 c\n## Later\n- [ ] 1.1 d";
    assert_eq!(findings(&[(TASKS_PATH, twice)]), ["warning task 3"]);
    assert_eq!(findings(&[(TASKS_PATH, "## 1. A\n- [ ] 2.1 a")]), ["warning task 2"]);
    assert_eq!(findings(&[(TASKS_PATH, "## 1. A\n- 1.1 a\n- 1.2 b")]), ["warning unseen 2"]);
}

#[test]
fn every_way_of_saving_gives_the_same_entities() {
    let delta = format!("## modified requirements\n{}", requirement("Export", &["As text"]));
    let summary = |plan: &mut Workspace| {
        let change = show(plan, "share");
        let export = show(plan, "lists#Export");
        json!([change["criteria"], change["references"], export["title"], issues(plan)])
    };
    let clean = summary(&mut project(&[(DELTA_PATH, &delta)]));
    for encoding in [Encoding::Utf8, Encoding::Utf8WithBom, Encoding::Utf16Le] {
        for ending in ["\n", "\r\n", "\r"] {
            let mut plan = project(&[]);
            for (path, text) in [(SPEC_PATH, &*spec()), (TASKS_PATH, TASKS), (DELTA_PATH, &delta)] {
                let bytes = encoding.encode(&text.trim_end().replace('\n', ending));
                plan.set_file(&format!("openspec/{path}"), bytes).unwrap();
            }
            assert_eq!(summary(&mut plan), clean, "{encoding:?} {ending:?}");
        }
    }
    let mut plan = project(&[("changes/lend/Tasks.MD", "---\na: b\n---\n<!-- c -->\n- [x] a")]);
    assert_eq!(show(&mut plan, "lend")["status"], "review");
}

#[test]
fn a_file_in_doubt_is_named_once_and_gives_no_guess() {
    let conflict = "<<<<<<< a\n- [ ] b\n=======\n- [x] b\n>>>>>>> c\n";
    assert_eq!(findings(&[(TASKS_PATH, conflict)]), ["error conflict-markers 1"]);
    assert_eq!(findings(&[("changes/share/design.md", conflict)]), ["error conflict-markers 1"]);
    assert_eq!(findings(&[(TASKS_PATH, "Tasks\n=======\n- [ ] a")]), [""; 0]);

    let delta = format!("## MODIFIED Requirements\n{}", requirement("Export", &["As text"]));
    for (path, id) in [(SPEC_PATH, "lists"), (TASKS_PATH, "share")] {
        let mut plan = project(&[(DELTA_PATH, &delta)]);
        plan.set_file(&format!("openspec/{path}"), *b"- [ ] caf\xE9").unwrap();
        assert_eq!(column(&json!(issues(&mut plan)), "type"), "undecodable-file");
        assert!(refusal(&mut plan, "show", json!({ "id": id })).contains("not UTF-8"));
    }
}

#[test]
fn the_title_is_the_proposals_heading_without_its_label() {
    for (proposal, title) in [
        ("# Change: Share a `list`\n## Why", "Share a list"),
        ("# Proposal — Share", "Share"),
        ("# Changes to sharing", "Changes to sharing"),
        ("# Proposal\n## Why", "share"),
        ("## Why\n# Later", "share"),
    ] {
        let mut plan = project(&[("changes/share/proposal.md", proposal)]);
        assert_eq!(show(&mut plan, "share")["title"], title);
    }
}

#[test]
fn a_requirement_is_shown_by_its_exact_name_and_one_in_a_fence_is_none() {
    let fenced = format!("```md\n{}```\n", requirement("Example", &[]));
    let text = spec() + &fenced + &requirement("Built for C# ##", &["Works"]);
    let mut plan = project(&[(SPEC_PATH, &text)]);
    let sorting = show(&mut plan, "lists#Sorting");
    assert_eq!(sorting["body"], requirement("Sorting", &["By title", "By year"]).trim());
    assert_eq!(sorting["parent"], "lists");
    assert_eq!(show(&mut plan, "lists#Built for C#")["title"], "Built for C#");
    assert!(refusal(&mut plan, "show", json!({ "id": "lists#Example" })).starts_with("no entity"));
    assert!(
        refusal(&mut plan, "show", json!({ "id": "lists#sorting" })).contains("lists#Sorting?")
    );
}

#[test]
fn a_spec_that_lacks_a_part_gets_one_error() {
    let export = requirement("Export", &["As text"]);
    let stated = |text: &str| format!("{PURPOSE}## Requirements\n{text}");
    for (text, wanted) in [
        ("# Lists\nProse.".to_owned(), "error incomplete 1"),
        (format!("## Purpose\n## Requirements\n{export}"), "error incomplete 1"),
        (format!("{PURPOSE}## Requirements:\n{export}"), "error incomplete 1"),
        (stated("1. Export"), "error incomplete 3"),
        (stated(&requirement("Export", &[])), "error incomplete 4"),
        (stated(&(requirement("Export", &[]) + "#### Scenario: Empty\n")), "error incomplete 4"),
        (stated(&export.replace("The app SHALL do it.", "")), "error incomplete 4"),
        (stated(&export.repeat(2)), "error conflict 9"),
        (stated(&format!("{export}## More\n{}", requirement("B", &[]))), "error misplaced 10"),
        (adding("Export"), "error misplaced 1"),
        (stated(&export.replace("Requirement: ", "**Requirement:** ")), "warning unseen 4"),
    ] {
        assert_eq!(findings(&[(SPEC_PATH, &text)]), [wanted], "{text}");
    }
}

#[test]
fn weak_wording_gets_one_warning_of_each_kind_in_a_whole_project() {
    let weak = spec().replace("SHALL", "shall").replace("Readers keep", "TBD - readers keep");
    let mut plan = project(&[(SPEC_PATH, &weak), ("specs/notes/spec.md", &weak)]);
    let found = issues(&mut plan);
    assert_eq!(column(&json!(found), "type"), "openspec-wording openspec-wording");
    assert!(found[1]["message"].as_str().unwrap().ends_with("the same goes for 3 others"));
}

#[test]
fn an_archived_change_is_done_under_its_undated_name_and_is_not_checked() {
    let gone = format!("## MODIFIED Requirements\n{}", requirement("Gone", &[]));
    let mut plan = project(&[
        ("changes/archive/2026-01-05-sort/tasks.md", "- [ ] left open"),
        ("changes/archive/2026-01-05-sort/specs/lists/spec.md", &gone),
        ("changes/archive/2026-01-05-sort/specs/gone/spec.md", &gone),
    ]);
    let change = show(&mut plan, "2026-01-05-sort");
    assert_eq!((&change["id"], &change["status"]), (&json!("sort"), &json!("done")));
    assert_eq!(column(&change["references"], "id"), "lists");
    assert_eq!(issues(&mut plan), [] as [Value; 0]);

    plan.remove_file(&format!("openspec/{DELTA_PATH}")).unwrap();
    let status = call(&mut plan, "status", json!({}));
    assert_eq!(status["specRollups"][0]["suggestImplemented"], false);
}

#[test]
fn an_open_change_keeps_a_name_that_others_have_too() {
    let delta = format!("## MODIFIED Requirements\n{}", requirement("Export", &["As text"]));
    let mut plan = project(&[
        ("changes/lists/specs/lists/spec.md", &delta),
        ("changes/archive/2026-01-05-share/tasks.md", ""),
        ("changes/archive/2026-01-06-sort/tasks.md", ""),
        ("changes/archive/2026-01-07-sort/tasks.md", ""),
        ("changes/archive/share/tasks.md", ""),
    ]);
    assert_eq!(
        column(&call(&mut plan, "list", json!({}))["items"], "id"),
        "2026-01-05-share 2026-01-06-sort 2026-01-07-sort archive/share lists share spec:lists"
    );
    assert_eq!(column(&show(&mut plan, "lists")["links"], "id"), "spec:lists spec:lists#Export");
    assert_eq!(show(&mut plan, "lists#Export")["parent"], "spec:lists");
    assert!(refusal(&mut plan, "show", json!({ "id": "sort" })).contains("2026-01-07-sort"));
    assert_eq!(issues(&mut plan), [] as [Value; 0]);
}

#[test]
fn context_brings_the_files_of_a_change_and_only_the_requirements_that_it_touches() {
    let delta = format!("## MODIFIED Requirements\n{}", requirement("Export", &["As text"]));
    let mut plan = project(&[
        ("config.yaml", "schema: spec-driven\ncontext: |\n  Written in Rust.\nrules: {}\n"),
        ("changes/share/design.md", "By link."),
        ("changes/share/proposal.md", "Friends ask."),
        ("changes/share/notes/log.md", "Long."),
        (DELTA_PATH, &delta),
    ]);
    let context = call(&mut plan, "context", json!({ "id": "share" }));
    assert_eq!(context["entity"]["body"], TASKS.trim());
    assert_eq!(column(&context["related"], "id"), "lists#Export");
    assert_eq!(
        column(&context["excerpts"], "title"),
        "Proposal Design Delta for lists Further file Project context"
    );
    let bodies = format!("Friends ask. By link. {}  Written in Rust.", delta.trim());
    assert_eq!(column(&context["excerpts"], "body"), bodies);
}

#[test]
fn a_link_in_any_file_of_a_change_is_a_reference() {
    let proposal =
        "[Lending](../lend/proposal.md), [own](design.md), `[no](../../specs/lists/spec.md)`";
    let mut plan = project(&[
        ("changes/share/proposal.md", proposal),
        ("changes/share/design.md", ""),
        ("changes/lend/proposal.md", ""),
    ]);
    assert_eq!(show(&mut plan, "share")["refs"], json!(["lend"]));
    let backlink = &show(&mut plan, "lend")["backlinks"][0];
    assert_eq!(backlink["location"]["path"], "openspec/changes/share/proposal.md");
}

#[test]
fn plans_in_an_outside_store_are_said_to_be_unread() {
    let mut plan = Workspace::from_files([("openspec/config.yaml", "store: team\n")]).unwrap();
    let list = call(&mut plan, "list", json!({}));
    assert!(list["unreadable"][0]["reason"].as_str().unwrap().contains("the store `team`"));
}
