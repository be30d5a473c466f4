//! Ids while the remote is there.

use std::collections::BTreeSet;

use serde_json::json;

use super::*;

#[test]
fn clones_that_create_at_once_get_different_ids() {
    let project = project(1);
    let (server, ada, bo) = team(&project);
    let clones = [server.cloned("cy"), ada, bo];
    let twice = clones.iter().chain(&clones);
    let runs = at_once(twice.map(|clone| clone.command(&["create", "work", "--title", "New"])));
    let created: Vec<_> = runs.into_iter().map(|run| run.exits(0).json()).collect();
    assert!(created.iter().all(|item| warnings(item).is_empty()), "{created:?}");
    assert_eq!(BTreeSet::from_iter(column(&json!(created), "id")).len(), 6);
}

#[test]
fn every_way_to_give_an_id_reserves_it() {
    let project = project(1);
    let (_server, ada, bo) = team(&project);
    ada.write("steps.json", r#"{"steps": [{"op": "create", "type": "work", "title": "A"}]}"#);
    ada.json(&["batch", "--from", "steps.json"]);
    assert_eq!(create(&bo, "B")["id"], "WORK-003");
    ada.json(&["renumber", "WORK-002"]);
    assert_eq!(create(&bo, "C")["id"], "WORK-005");
    let taken = bo.run(&["create", "work", "--title", "D", "--id", "WORK-002"]).exits(3);
    assert_eq!(taken.json()["code"], "ID_TAKEN");

    ada.write("plan/work/by-hand.md", &work("WORK-020", "status=\"draft\"", ""));
    assert_eq!(ada.json(&["sync"])["pushed"], json!(["WORK-020"]));
    assert_eq!(create(&bo, "E")["id"], "WORK-021");
}

#[test]
fn the_ref_keeps_live_claims_the_highest_ids_and_a_thousand_of_the_rest() {
    let project = project(2);
    let (server, ada, bo) = team(&project);
    take(&ada, "ada");
    let mut state = stored(&server);
    let later = state["items"][FIRST]["claim"]["renewed"].as_i64().unwrap() + 1;
    for number in 100..1300 {
        state["items"][format!("WORK-{number}")] = json!({ "released": later });
        state["ids"][format!("WORK-{number}")] = json!({ "token": "t", "at": later - number });
    }
    store(&project, &server, &state.to_string());

    assert_eq!(take(&bo, "bo"), "WORK-002");
    let state = stored(&server);
    let count = |key: &str| state[key].as_object().unwrap().len();
    assert_eq!([count("items"), count("ids")], [1002, 1001]);
    assert_eq!(state["items"][FIRST]["claim"]["holder"], "ada");
    assert_eq!(create(&ada, "New")["id"], "WORK-1300");
    assert_eq!(server.git(&["rev-list", "--count", REF]), "1\n");
}

#[test]
fn a_deleted_ref_gives_no_known_id_again_and_an_unknown_one_is_reported() {
    let project = project(1);
    let (server, ada, bo) = team(&project);
    create(&ada, "Known");
    bo.json(&["sync"]);
    create(&ada, "Unknown");
    server.git(&["update-ref", "-d", REF]);
    assert_eq!(create(&bo, "Again")["id"], "WORK-003");
    assert_has(&ada.run(&["sync"]).exits(1).stdout, "WORK-003 was given twice");
}

#[test]
fn an_item_is_renumbered_although_another_clone_holds_its_namesake() {
    let project = project(0);
    let (server, ada, bo) = team(&project);
    server.set(plan_tests::Service::Down);
    ada.json(&["create", "work", "--title", "First", "--status", "ready"]);
    bo.json(&["create", "work", "--title", "Second", "--status", "ready"]);
    server.set(plan_tests::Service::Up);
    take(&ada, "ada");
    bo.json(&["renumber", FIRST]);
    assert_eq!(take(&bo, "bo"), "WORK-002");
    assert_eq!(stored(&server)["items"][FIRST]["claim"]["holder"], "ada");
    assert_eq!(bo.json(&["sync"])["clashes"], json!([]));
}
