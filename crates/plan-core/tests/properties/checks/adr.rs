//! A decision record passes the checks of reading and rendering. A new status reads back and changes
//! nothing else, and a record that is created after its model reads back too.
//!
//! The input is a file, then a title and a body with `|` between them.

use plan_core::Workspace;
use serde_json::{Value, json};

use super::{call, content, entity_at, read, render, split};

const PATH: &str = "doc/adr/0002-b.md";

pub(super) fn check(input: &[u8]) {
    let (file, new) = split(input);
    let neighbour = ("doc/adr/0001-a.md", &b"# 1. A\n"[..]);
    let mut plan = Workspace::from_files([(PATH, file), neighbour]).unwrap();
    plan.set_today("2026-03-02").unwrap();
    read::places_are_real(&mut plan);
    let Some(before) = entity_at(&mut plan, PATH) else { return };
    read::every_operation(&plan, &before["id"]);
    render::is_sound(&mut plan, &before, file);
    content::check(&plan, &before["id"], new);
    set_status(&mut plan.clone(), &before);
    create(&mut plan, &String::from_utf8_lossy(new));
}

fn has_status(entity: &Value, status: &str) -> bool {
    entity["status"].as_str().unwrap().eq_ignore_ascii_case(status)
}

fn set_status(plan: &mut Workspace, before: &Value) {
    let is_done =
        call(plan, "update", &json!({ "id": before["id"], "status": "rejected" })).is_ok();
    let after = entity_at(plan, PATH).expect("it is still there");
    if !is_done {
        return assert_eq!(&after, before, "a refusal changes nothing");
    }
    assert!(has_status(&after, "rejected"), "{after}");
    assert_eq!((&after["title"], &after["stage"]), (&before["title"], &json!("retired")));
}

fn create(plan: &mut Workspace, text: &str) {
    let (title, body) = text.split_once('|').unwrap_or((text, ""));
    let input = json!({ "type": "decision", "title": title, "body": body, "status": "rejected" });
    let Ok(created) = call(plan, "create", &input) else { return };
    let entity = entity_at(plan, created["path"].as_str().unwrap()).expect("it was created");
    assert_eq!(entity["title"], title.split_whitespace().collect::<Vec<_>>().join(" "));
    assert!(has_status(&entity, "rejected"), "{entity}");
}
