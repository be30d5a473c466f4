//! An edit changes only its own bytes and reads back, or is refused and changes nothing. A plain
//! edit is refused only for a fault that `validate` shows in the file.
//!
//! The input is a file, then edits. Each is a verb such as `note`, a space, and its text.

use plan_core::Workspace;
use serde_json::{Value, json};

use super::{SEPARATOR, call, content, entity_at, path_for, plan_with, split};

pub(super) fn check(input: &[u8]) {
    let (file, edits) = split(input);
    let path = path_for(file);
    let mut plan = plan_with(path, file);
    content::check_file(&plan, path, edits);
    for edit in String::from_utf8_lossy(edits).split(SEPARATOR).take(4) {
        match edit.split_once(' ').unwrap_or((edit, "")) {
            ("create", text) => create(&mut plan.clone(), "work", text),
            ("plan", text) => create(&mut plan.clone(), "plan", text),
            ("fix", _) => fix(&mut plan, path),
            (verb, text) => update(&mut plan, path, verb, text),
        }
    }
}

fn text(plan: &Workspace, path: &str) -> String {
    plan.document(path).unwrap().text().to_owned()
}

/// What an entity says, without where it says it.
fn meaning(entity: &Value) -> Value {
    let parts = |key: &str| -> Vec<Value> {
        let parts = entity[key].as_array().into_iter().flatten();
        parts.map(|part| json!([part["text"], part["checked"], part["done"]])).collect()
    };
    json!({
        "id": entity["id"],
        "title": entity["title"],
        "attributes": entity["attributes"],
        "criteria": parts("criteria"),
        "steps": parts("steps"),
        "dependencies": entity["dependencies"],
    })
}

/// What was taken out and what was put in, if all else is to have stayed.
pub(super) fn difference(old: &str, new: &str) -> (String, String) {
    let (old, new): (Vec<_>, Vec<_>) = (old.chars().collect(), new.chars().collect());
    let start = old.iter().zip(&new).take_while(|(a, b)| a == b).count();
    let (old, new) = (&old[start..], &new[start..]);
    let end = old.iter().rev().zip(new.iter().rev()).take_while(|(a, b)| a == b).count();
    (old[..old.len() - end].iter().collect(), new[..new.len() - end].iter().collect())
}

/// Whether `removed` is one character, or stood in a padded box of `old`, such as `[ x ]`.
fn is_one_mark(removed: &str, old: &str) -> bool {
    let is_padded =
        |inside: &str| inside.trim_matches([' ', '\t', '\u{FE0F}']).chars().count() <= 1;
    let mut boxes = old.split('[').skip(1).filter_map(|rest| Some(rest.split_once(']')?.0));
    removed.chars().count() <= 1
        || boxes.any(|inside| is_padded(inside) && inside.contains(removed))
}

/// Whether `part` is `whole` with some characters left out.
pub(super) fn is_within(part: &str, whole: &str) -> bool {
    let mut rest = whole.chars();
    part.chars().all(|c| rest.any(|other| other == c))
}

/// Whether it is a few words with nothing that could be markup.
fn is_plain_text(text: &str) -> bool {
    let is_word = |word: &str| !word.is_empty() && word.chars().all(|c| c.is_ascii_lowercase());
    text.len() < 100 && text.split(' ').all(is_word)
}

fn has_an_error(plan: &mut Workspace, path: &str) -> bool {
    let report = call(plan, "validate", &json!({})).unwrap();
    let issues = report["issues"].as_array().unwrap();
    issues.iter().any(|issue| issue["path"] == path && issue["severity"] == "error")
}

fn update(plan: &mut Workspace, path: &str, verb: &str, given: &str) {
    let Some(before) = entity_at(plan, path) else { return };
    let (name, value) = given.split_once('=').unwrap_or((given, ""));
    let index = given.parse::<usize>().unwrap_or(0);
    let mut input = match verb {
        "set" => json!({ "attrs": { name: value } }),
        "check" | "uncheck" => json!({ verb: before["criteria"][index]["text"] }),
        "step" => json!({ "step": index.saturating_add(1) }),
        "note" | "resolve" | "blockedBy" | "unblock" => json!({ verb: given }),
        _ => return,
    };
    input["id"] = before["id"].clone();
    let old = text(plan, path);
    let output = match call(plan, "update", &input) {
        Ok(output) => output,
        Err(refusal) => {
            assert_eq!(text(plan, path), old, "a refusal changes nothing");
            let is_plain = match verb {
                "check" | "uncheck" => before["criteria"][index].is_object(),
                "step" => before["steps"][index].is_object(),
                "set" => before["type"] == "work" && name == "assignee" && is_plain_text(value),
                _ => false,
            };
            return assert!(!is_plain || has_an_error(plan, path), "{input}: {refusal}");
        }
    };
    let (new, after) = (text(plan, path), entity_at(plan, path).expect("it is still there"));
    assert_eq!(output["revision"], after["revision"]);
    let (removed, added) = difference(&old, &new);
    let mut expected = meaning(&before);
    let is_blocker = |link: &Value| link["id"] == given && link["direction"] == "blocked-by";
    let others = |entity: &Value| -> Vec<Value> {
        let all = entity["dependencies"].as_array().unwrap().iter();
        all.filter(|link| !is_blocker(link)).cloned().collect()
    };
    match verb {
        "set" => {
            let attributes = expected["attributes"].as_object_mut().unwrap();
            match after["attributes"][name].as_str() {
                // A value from a fixed list is stored in its usual spelling.
                Some(read) if read.eq_ignore_ascii_case(value.trim()) && !value.is_empty() => {
                    attributes.insert(name.to_owned(), read.into())
                }
                _ if value.is_empty() => attributes.remove(name),
                _ => attributes.insert(name.to_owned(), value.into()),
            };
            assert_eq!(after["body"], before["body"]);
            assert!(before["attributes"].get(name).is_some() || is_within(&old, &new));
        }
        "check" | "uncheck" if output["unmatched"] != json!([]) => assert_eq!(new, old),
        "check" | "uncheck" => {
            // Criteria with one text are told apart by their state, so any of them may be the one.
            let words =
                |text: &Value| text.as_str().unwrap().split_whitespace().collect::<String>();
            let wanted = words(&before["criteria"][index]["text"]);
            for criterion in expected["criteria"].as_array_mut().unwrap() {
                let changes = output["matched"].as_array().unwrap().contains(&criterion[0]);
                if changes && words(&criterion[0]) == wanted {
                    criterion[1] = (verb == "check").into();
                }
            }
            assert_eq!(after["criteria"][index]["checked"], verb == "check");
            assert!(is_one_mark(&removed, &old), "{removed:?}");
            assert!(added.len() <= "[x] ".len(), "{added:?}");
        }
        "step" => {
            expected["steps"][index][2] = true.into();
            assert!(is_one_mark(&removed, &old) && added.len() <= "[x] ".len());
        }
        "note" | "resolve" => {
            assert_eq!(removed, "");
            let ink = |text: &str| text.split_whitespace().collect::<String>();
            assert!(is_within(&ink(given), &ink(after["body"].as_str().unwrap())));
        }
        _ => {
            let is_listed = after["dependencies"].as_array().unwrap().iter().any(is_blocker);
            assert_eq!(is_listed, verb == "blockedBy");
            assert_eq!(others(&after), others(&before));
            assert!(if is_listed { removed.is_empty() } else { is_within(&new, &old) }, "{new:?}");
            expected["dependencies"] = after["dependencies"].clone();
        }
    }
    assert_eq!(meaning(&after), expected);
}

/// A repair changes no meaning, and leaves nothing for a second one.
fn fix(plan: &mut Workspace, path: &str) {
    let before = entity_at(plan, path).as_ref().map(meaning);
    call(plan, "validate", &json!({ "fix": true })).unwrap();
    assert_eq!(entity_at(plan, path).as_ref().map(meaning), before);
    let again = call(plan, "validate", &json!({ "fix": true })).unwrap();
    assert_eq!(again["changedFiles"], json!({}));
}

/// The text is a title, a criterion and a body, with `|` between them.
fn create(plan: &mut Workspace, kind: &str, text: &str) {
    let mut parts = text.splitn(3, '|');
    let (title, criterion, body) = (parts.next().unwrap(), parts.next(), parts.next());
    let input = json!({ "type": kind, "title": title, "criteria": criterion, "body": body });
    let created = match call(plan, "create", &input) {
        Ok(created) => created,
        Err(refusal) => {
            let is_plain = kind == "work" && text.splitn(3, '|').all(is_plain_text);
            return assert!(!is_plain, "{input}: {refusal}");
        }
    };
    let entity = entity_at(plan, created["path"].as_str().unwrap()).expect("it was created");
    let squeeze = |text: &str| text.split_whitespace().collect::<Vec<_>>().join(" ");
    let bare = title.trim().strip_prefix("Plan:").filter(|_| kind == "plan");
    assert_eq!(entity["title"], squeeze(bare.unwrap_or(title)));
    if let Some(criterion) = criterion {
        let last = entity["criteria"].as_array().unwrap().last().unwrap();
        assert!(is_within(&squeeze(criterion), last["text"].as_str().unwrap()), "{last}");
        assert_eq!(last["checked"], false);
    }
}
