use plan_store::ops::{
    ClaimInput, RenumberInput, ShowInput, TextEditsInput, UpdateInput, ValidateInput,
};
use plan_store::{ErrorCode, Project};
use serde_json::json;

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
fn nothing_is_written_by_settings_that_are_not_saved() {
    let sandbox = chain();
    let project = Project::discover(sandbox.root()).unwrap();
    project.set_overlay("plan.toml", "[rules]\nno-milestone = 'error'").unwrap();
    assert_eq!(project.validate(&ValidateInput::default()).unwrap().counts.errors, 2);
    assert_eq!(project.update(&note("WORK-001")).unwrap_err().code, ErrorCode::UnsavedText);
    sandbox.write("plan.toml", "[rules]\nno-milestone = 'error'");
    project.update(&note("WORK-001")).unwrap();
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
