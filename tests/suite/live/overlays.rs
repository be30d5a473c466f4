use plan_store::ops::{ClaimInput, RenumberInput, ShowInput, TextEditsInput, UpdateInput};
use plan_store::{ErrorCode, Project};
use plan_tests::work;
use serde_json::{Value, json};

use super::{FIRST, SECOND, chain, first};

fn note(id: &str) -> UpdateInput {
    let mut update = UpdateInput::new(id);
    update.note = Some("Noted.".into());
    update
}

#[test]
fn no_write_saves_a_buffer_or_changes_the_file_under_it() {
    let sandbox = chain();
    let project = Project::discover(sandbox.root().join(FIRST)).unwrap();
    project.set_overlay(FIRST, first("ready").replace("About", "Unsaved")).unwrap();
    let before = sandbox.files();
    let mut claim = ClaimInput::new("ada");
    claim.id = Some("WORK-001".into());
    let refusals = [
        project.update(&note("WORK-001")).unwrap_err(),
        project.renumber(&RenumberInput::new("WORK-001")).unwrap_err(),
        project.claim(&claim).unwrap_err(),
    ];
    assert_eq!(refusals.map(|error| error.code), [ErrorCode::UnsavedText; 3]);
    assert_eq!(sandbox.files(), before);
    assert_eq!(project.show(&ShowInput::new("WORK-001")).unwrap().holder, None);

    project.update(&note("WORK-002")).unwrap();
    assert!(sandbox.read(SECOND).contains("Noted.") && sandbox.read(FIRST) == first("ready"));
}

#[test]
fn nothing_that_is_saved_rests_on_a_buffer() {
    let sandbox = chain();
    let project = Project::discover(sandbox.root()).unwrap();
    let call = |op, input: Value| -> Result<Value, ErrorCode> {
        let output = project.call(op, &input.to_string()).map_err(|error| error.code)?;
        Ok(serde_json::from_str(&output).unwrap())
    };
    let create =
        || call("create", json!({ "type": "work", "title": "New" })).unwrap()["id"].clone();

    // A buffer neither hides a saved id nor a saved reference.
    project.set_overlay(SECOND, "").unwrap();
    assert_eq!(create(), "WORK-003");
    assert_eq!(call("renumber", json!({ "old": "WORK-001" })), Err(ErrorCode::UnsavedText));
    project.remove_overlay(SECOND).unwrap();

    // Its ids are not given out while it is there, and are not kept.
    project.set_overlay("plan/new.md", work("WORK-004", "", "")).unwrap();
    assert_eq!(create(), "WORK-005");
    project.set_overlay("plan/new.md", work("WORK-900", "", "")).unwrap();
    let wait = json!({ "id": "WORK-002", "blockedBy": "WORK-900" });
    assert_eq!(call("update", wait), Err(ErrorCode::BrokenReference));
    project.update(&note("WORK-002")).unwrap();
    project.remove_overlay("plan/new.md").unwrap();
    assert_eq!(create(), "WORK-006");

    project.set_overlay(FIRST, first("done")).unwrap();
    assert_eq!(call("claim", json!({ "as": "ada", "id": "WORK-002" })), Err(ErrorCode::NotReady));
    project.set_overlay("plan.toml", "[rules").unwrap();
    assert_eq!(call("validate", json!({})), Err(ErrorCode::InvalidConfig));
    project.update(&note("WORK-002")).unwrap();
}

#[test]
fn the_dry_run_of_an_operation_on_the_disk_comes_as_text_edits_too() {
    let sandbox = chain();
    sandbox.write("AGENTS.md", "# Agents\n");
    let project = Project::discover(sandbox.root()).unwrap();
    let before = sandbox.files();
    let edits =
        |op: &str, input| json!(project.text_edits(&TextEditsInput::new(op, input)).unwrap().files);
    assert_eq!(edits("claim", json!({ "as": "ada" }))[0]["edits"][0]["text"], "in-progress");
    let files = edits("init", json!({}));
    let agents = files.as_array().unwrap().iter().find(|file| file["path"] == "AGENTS.md").unwrap();
    assert_eq!(
        (&agents["action"], &agents["edits"][0]["range"]["start"]["line"]),
        (&json!("change"), &json!(2))
    );
    assert_eq!(sandbox.files(), before);
}

#[test]
#[cfg(unix)]
fn a_file_is_known_by_any_path_that_leads_to_it_and_none_outside() {
    let sandbox = chain();
    let link = sandbox.root().with_file_name("link");
    std::os::unix::fs::symlink(sandbox.root(), &link).unwrap();
    let project = Project::discover(link.join("plan/work")).unwrap();
    for place in [link.join(FIRST), sandbox.root().join(FIRST), format!("./src/../{FIRST}").into()]
    {
        assert_eq!(project.path_of(place).unwrap(), FIRST);
    }
    for place in [link.with_file_name("a.md"), "../a.md".into(), sandbox.root().join("../a.md")] {
        assert_eq!(project.set_overlay(place, "").unwrap_err().code, ErrorCode::InvalidInput);
    }
}

#[test]
#[cfg(unix)]
fn a_linked_folder_is_found_from_within_and_its_files_by_their_real_places() {
    for (link, target) in [("plan/work", "shared"), ("plan", "x/plan"), ("plan", "../outside")] {
        let sandbox = chain();
        let (root, real) = (sandbox.root(), sandbox.root().join(target));
        std::fs::create_dir_all(real.parent().unwrap()).unwrap();
        std::fs::rename(root.join(link), &real).unwrap();
        std::os::unix::fs::symlink(&real, root.join(link)).unwrap();
        let project = Project::discover(root.join(FIRST)).unwrap();
        assert_eq!(project.root(), root);
        let place = plan_tests::real_path(root.join(FIRST)).unwrap();
        assert_eq!(project.path_of(&place).unwrap(), FIRST);
        assert_eq!(project.path_of(place.with_file_name("new.md")).unwrap(), "plan/work/new.md");
    }
}
