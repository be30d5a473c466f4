use super::*;
use crate::testing::*;

const LINE: &str = "Verified on 2026-03-02 at commit 0123abc: `make test`";

fn run(command: &str) -> RecordedRun {
    RecordedRun {
        command: command.to_owned(),
        date: "2026-03-02".to_owned(),
        commit: Some("0123abc".to_owned()),
        uncommitted: false,
    }
}

fn checking(id: &str, texts: &[&str]) -> VerifyInput {
    VerifyInput {
        check: texts.iter().map(|&text| text.to_owned()).collect(),
        ..VerifyInput::new(id)
    }
}

/// Prepares in one plan, and makes the edit in another.
fn verify(
    before: &Workspace,
    after: &mut Workspace,
    input: &VerifyInput,
    run: RecordedRun,
) -> Result<VerifyOutput> {
    let edit = Verification { is_dry_run: false, ..Verification::new(before, input, run)? };
    Ok(after.run_edit(&edit)?.output)
}

fn verify_in(plan: &mut Workspace, input: &VerifyInput, run: RecordedRun) -> VerifyOutput {
    verify(&plan.clone(), plan, input, run).unwrap()
}

fn with_tasks(path: &str, text: &str) -> Workspace {
    let files = [(".specify/memory/constitution.md", ""), (path, text)];
    workspace(&files.map(|(path, text)| (path.to_owned(), text.to_owned())))
}

#[test]
fn a_box_is_found_again_by_its_text_or_not_at_all() {
    let work = |body| workspace(&[item("WORK-001", "", body)]);
    let before = work("- [ ] It rings");
    let input = checking("WORK-001", &["rings"]);
    let mut moved = work("- [ ] It rings twice\n- [ ] It rings");
    verify(&before, &mut moved, &input, run("make test")).unwrap();
    let expected = format!("- [ ] It rings twice\n- [x] It rings\n\n## Notes\n\n{LINE}\n");
    assert!(text_of(&moved, "WORK-001").contains(&expected));

    for body in ["- [ ] It rings twice", "- [ ] It rings\n- [ ] It rings"] {
        let error = verify(&before, &mut work(body), &input, run("make test")).unwrap_err();
        assert_eq!(error.code, ErrorCode::StaleRevision);
    }
}

#[test]
fn a_step_is_followed_to_its_new_number() {
    let plan = |steps| workspace(&[plan_file("a", "status: todo", &format!("## Steps\n{steps}"))]);
    let mut after = plan("1. [ ] New\n2. [ ] Old");
    let input = VerifyInput { step: vec![1], ..VerifyInput::new("a") };
    verify(&plan("1. [ ] Old"), &mut after, &input, run("make test")).unwrap();
    assert!(text_of(&after, "a").contains("1. [ ] New\n2. [x] Old"));
}

#[test]
fn what_names_no_single_box_is_refused() {
    let plan = workspace(&[item("WORK-001", "", "- [x] Tests pass\n- [ ] Tests are fast")]);
    for texts in [&[][..], &["Tests"], &["fast", "nothing"]] {
        let refused = Verification::new(&plan, &checking("WORK-001", texts), run("a"));
        assert_eq!(refused.unwrap_err().code, ErrorCode::InvalidInput, "{texts:?}");
    }
}

#[test]
fn a_run_is_noted_once_for_each_state_of_the_code() {
    let mut plan = workspace(&[item("WORK-001", "", "- [ ] One\n- [ ] Two\n- [ ] Three")]);
    let mut notes_after = |text, run| {
        verify_in(&mut plan, &checking("WORK-001", &[text]), run);
        text_of(&plan, "WORK-001").matches("Verified").count()
    };
    let dirty = RecordedRun { uncommitted: true, ..run("a") };
    assert_eq!(notes_after("One", run("a")), 1);
    assert_eq!(notes_after("Two", RecordedRun { date: "2026-03-03".into(), ..run("a") }), 1);
    assert_eq!(notes_after("One", dirty.clone()), 1);
    assert_eq!(notes_after("Three", dirty), 2);
    assert_eq!(notes_after("One", RecordedRun { commit: Some("fff".into()), ..run("a") }), 3);
    assert_eq!(notes_after("One", run("b")), 4);
}

#[test]
fn a_listed_task_gets_a_detail_like_its_neighbours() {
    for (before, after) in [
        ("- [ ] T001 A\n- [ ] T002 B\n", "- [x] T001 A\n  - LINE\n- [ ] T002 B\n"),
        ("* [ ] T001 A\r\n\t+ Detail\r\n", "* [x] T001 A\r\n\t+ Detail\r\n\t+ LINE\r\n"),
        ("10. [ ] T001 A\nwrapped", "10. [x] T001 A\nwrapped\n    - LINE"),
        ("### [ ] T001 A\n\nText\n\n## B\n", "### [x] T001 A\n\nText\n\n- LINE\n\n## B\n"),
    ] {
        let mut plan = with_tasks("specs/001-a/tasks.md", before);
        verify_in(&mut plan, &VerifyInput::new("T001"), run("make test"));
        assert_eq!(text_of(&plan, "T001"), after.replace("LINE", LINE));
    }
}

#[test]
fn a_command_under_a_task_cites_nothing() {
    let mut plan = with_tasks("specs/001-a/tasks.md", "- [ ] T001 A\n");
    verify_in(&mut plan, &VerifyInput::new("T001"), run("grep FR-001 'depends on T404'"));
    let task = &plan.entity_graph()[plan.find("T001").unwrap()];
    assert_eq!((task.references.len(), task.runs().len()), (1, 1));
}

#[test]
fn a_number_that_has_passed_to_another_task_is_not_ticked() {
    let [before, mut after] = ["- [ ] T001 A\n", "- [ ] T001 New\n- [ ] T002 A\n"]
        .map(|text| with_tasks("specs/001-a/tasks.md", text));
    let error = verify(&before, &mut after, &VerifyInput::new("T001"), run("a")).unwrap_err();
    assert_eq!(error.message, "001-a/T001 is no longer \"A\"");
}
