//! Implementation plans and `render`, on real files.

use plan_core::ops::{ListInput, RenderInput, ShowInput};
use plan_store::Project;
use plan_tests::{Sandbox, column, corpus, repository, work};

#[test]
fn planned_files_are_checked_against_the_disk() {
    let plan =
        "# Plan: A\n## Files\n- src/here.rs (new)\n- src/gone.rs (modified)\n- src/ (modified)\n";
    let project = Sandbox::new(&[("docs/plans/a.md", plan), ("src/here.rs", "")]);
    let issues = project.json(&["validate"])["issues"].clone();
    assert_eq!(column(&issues, "type"), ["planned-file-exists", "planned-file-missing"]);
    assert_eq!(column(&issues, "target"), ["src/here.rs", "src/gone.rs"]);
    assert!(project.run(&["status"]).exits(0).stdout.contains("Plans"));
}

#[test]
fn a_link_follows_its_target_to_a_new_number() {
    let project = Sandbox::new(&[
        ("docs/plans/a.md", "# Plan: A\nSee [it](../../plan/WORK-001-a.md).\n"),
        ("plan/WORK-001-a.md", &work("WORK-001", "", "")),
    ]);
    project.run(&["renumber", "WORK-001", "WORK-002"]).exits(0);
    assert_eq!(project.json(&["show", "a"])["refs"], serde_json::json!(["WORK-002"]));
}

#[test]
fn a_page_is_written_or_printed_and_never_replaces_markdown() {
    let project = Sandbox::copy_of(&repository().join("examples"));
    let render =
        |more: &[&str]| project.run(&[&["render", "queue-offline-progress"], more].concat());
    let before = project.files();
    render(&["--out", "docs/plans/queue-offline-progress.md"]).exits(2);
    render(&["--out", "out/a.html", "--dry-run"]).exits(0);
    assert_eq!(project.files(), before);
    render(&["--out", "out/a.html"]).exits(0);
    assert_eq!(project.read("out/a.html"), render(&[]).exits(0).stdout);
}

#[test]
#[cfg_attr(not(corpora), ignore = "PLAN_CORPORA is not set")]
fn every_entity_of_the_corpus_renders_with_its_references_and_criteria() {
    let folder = corpus("refrakt");
    let plan = Project::open(folder).unwrap().load().unwrap();
    let mut all = ListInput::default();
    all.page.limit = Some(1000);
    let items = plan.list(&all).unwrap().items;
    assert_eq!(items.len(), 681);
    let mut tags_left = Vec::new();
    for item in serde_json::to_value(items).unwrap().as_array().unwrap() {
        let entity = plan.show(&ShowInput::new(item["id"].as_str().unwrap())).unwrap();
        let mut input = RenderInput::new(&entity.id);
        (input.fragment, input.href) = (true, Some("/{id}".to_owned()));
        let html = plan.render(&input).unwrap().html;
        assert_eq!(html.matches("<input ").count(), entity.criteria.len(), "{}", entity.id);
        for id in &entity.refs {
            assert!(html.contains(&format!("href=\"/{id}\" title=\"")), "{id} in {}", entity.id);
        }
        let outside_code = html.split("<code").map(|part| part.rsplit("</code>").next().unwrap());
        let prose: String = outside_code
            .flat_map(|part| part.split('<'))
            .filter_map(|part| Some(part.split_once('>')?.1))
            .collect();
        tags_left.extend(prose.contains("{% ref &quot;").then(|| entity.id.clone()));
    }
    // It has a tag with escaped quotes, which is text to every reader.
    assert_eq!(tags_left, ["WORK-222"]);
}
