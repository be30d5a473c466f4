//! Types and statuses that `plan.toml` declares.

use plan_store::Project;
use plan_store::ops::MergeInput;
use plan_tests::{Sandbox, Tree, column, work};

use super::{create, diverge, finished, inside, offered};

const SETTINGS: &str = r#"[types.risk]
like = "work"
prefix = "RISK"
statuses = { mitigated = "achieved" }
"#;
const PATH: &str = "plan/RISK-001-outage.md";

fn risk(id: &str, attributes: &str) -> String {
    format!("{{% risk id=\"{id}\" {attributes} %}}\n\n# Outage\n\n{{% /risk %}}\n")
}

fn project_in(folder: &str) -> Sandbox {
    Sandbox::new(&[
        (&format!("{folder}plan.toml"), SETTINGS.to_owned()),
        (&format!("{folder}{PATH}"), risk("RISK-001", "status=\"ready\"")),
        (&format!("{folder}plan/WORK-001-a.md"), work("WORK-001", "status=\"ready\"", "")),
    ])
}

#[test]
fn an_item_of_a_declared_type_is_claimed_and_finished() {
    let project = project_in("");
    let main = Tree::init(&project);
    let ada = main.worktree("ada");
    let claimed = ada.json(&["next", "--claim", "--as", "ada", "--type", "risk"]);
    assert_eq!(claimed["items"][0]["id"], "RISK-001");
    ada.json(&["update", "RISK-001", "--status", "mitigated"]);
    ada.commit();
    main.git(&["worktree", "remove", "--force", "../ada"]);
    assert_eq!(finished(&main), ["RISK-001 mitigated ada"]);
    assert_eq!(offered(&main), ["WORK-001"]);
}

#[test]
fn its_ids_are_reserved_even_from_before_it_was_declared() {
    let project = Sandbox::new(&[
        ("plan/WORK-001-a.md", work("WORK-001", "", "")),
        ("plan/RISK-007-gone.md", risk("RISK-007", "")),
    ]);
    let main = Tree::init(&project);
    main.git(&["rm", "plan/RISK-007-gone.md"]);
    main.commit();
    assert_eq!(create(&main, "work"), "WORK-002");
    main.write("plan.toml", SETTINGS);
    assert_eq!(create(&main, "risk"), "RISK-008");
    main.worktree("ada").write("plan/by-hand.md", &risk("RISK-020", ""));
    assert_eq!(create(&main, "risk"), "RISK-021");
}

#[test]
fn it_merges_field_by_field_and_has_a_history_by_its_name() {
    let project = project_in("apps/shop/");
    let shop = inside(&Tree::init(&project), "apps/shop");
    shop.json(&["init"]);
    diverge(&shop, "RISK-001", &["--status", "mitigated"], &["--priority", "high"]);
    shop.git(&["merge", "--no-edit", "side"]);
    assert!(shop.read(PATH).contains(r#"status="mitigated" priority="high""#));

    let ids = |kind| column(&shop.json(&["history", "--type", kind])["events"], "id");
    assert_eq!(ids("risk"), ["RISK-001"; 3]);
    assert_eq!(ids("work").len(), 4);
    assert_eq!(shop.run(&["history", "--type", "rsik"]).json()["code"], "INVALID_INPUT");
    let open = Project::open(&shop.root).unwrap();
    assert!(open.call("history", r#"{"type": "risk, bug"}"#).unwrap().contains(r#""total":3"#));

    let [base, ours, theirs, both] = ["", "a=\"1\"", "b=\"2\"", "a=\"1\" b=\"2\""]
        .map(|more| risk("RISK-001", format!("status=\"ready\" {more}").trim()));
    assert_eq!(open.merge(&MergeInput::new(base, ours, theirs)).unwrap().text, both);
}

#[test]
fn validate_reads_old_and_staged_files_with_the_declared_types() {
    let project = project_in("");
    project.write("plan/RISK-002-outage.md", risk("RISK-002", "source=\"RISK-404\""));
    let main = Tree::init(&project);
    main.json(&["validate", "--since", "HEAD"]);
    let staged = main.run(&["validate", "--staged"]).exits(1).json();
    assert_eq!(staged["issues"][0]["target"], "RISK-404");
}
