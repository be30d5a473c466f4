//! What holds for `edit` in every format. It changes only its own bytes, reads back and leaves the other
//! entities alone, or else it is refused and changes nothing. Any new text stays text.

use plan_core::Workspace;
use serde_json::{Value, json};

use super::edit::{difference, is_within};
use super::{call, entity_at};

/// The fields of the input that ask for a change.
pub(crate) const KINDS: [&str; 14] = [
    "title",
    "addCriterion",
    "addStep",
    "setSection",
    "rewordCriterion",
    "moveStep",
    "replace",
    "removeCriterion",
    "rewordStep",
    "removeSection",
    "addFile",
    "removeStep",
    "rewordFile",
    "removeFile",
];

/// How many kinds one input tries.
const TRIED: usize = 3;

pub(super) fn check_file(plan: &Workspace, path: &str, text: &[u8]) {
    if let Some(entity) = entity_at(&mut plan.clone(), path) {
        check(plan, &entity["id"], text);
    }
}

/// Tries a few edits with `text` as their new text. The size of the input picks them.
pub(super) fn check(plan: &Workspace, id: &Value, text: &[u8]) {
    let seed = text.len() + plan.documents().map(|file| file.text().len()).sum::<usize>();
    let text = String::from_utf8_lossy(text);
    for kind in KINDS.iter().cycle().skip(seed % KINDS.len()).take(TRIED) {
        edit(plan, id, kind, seed / KINDS.len(), &text);
    }
}

/// Makes and checks one edit, to the part that `pick` counts round to. It gives `None` if there is no
/// such part, and otherwise the input with the plan after it, unless that was refused.
pub(crate) fn edit(
    plan: &Workspace,
    id: &Value,
    kind: &str,
    pick: usize,
    text: &str,
) -> Option<(Value, Option<Workspace>)> {
    let mut branch = plan.clone();
    let before = call(&mut branch, "show", &json!({ "id": id })).ok()?;
    let siblings_before = siblings(&mut branch, id);
    let input = json!({ "id": id, kind: value(&before, kind, pick, text)? });
    let Ok(output) = call(&mut branch, "edit", &input) else {
        assert!(branch.documents().eq(plan.documents()), "a refusal changes nothing");
        return Some((input, None));
    };
    let after = call(&mut branch, "show", &json!({ "id": id })).expect("it is still there");
    assert_eq!((&output["path"], &output["revision"]), (&after["path"], &after["revision"]));
    assert_eq!(siblings(&mut branch, id), siblings_before, "{input}");
    assert_eq!(attributes(&after), attributes(&before), "{input}");
    check_parts(kind, &input[kind], &before, &after, &output);

    let paths = output["changedPaths"].as_array().unwrap();
    assert!(paths.len() <= 1, "{input}");
    for path in paths.iter().map(|path| path.as_str().unwrap()) {
        let [old, new] = [plan, &branch].map(|plan| text_without_date(plan, path));
        check_bytes(kind, &input[kind], &old, &new);
    }
    Some((input, Some(branch)))
}

fn list<'a>(entity: &'a Value, key: &str) -> &'a [Value] {
    entity[key].as_array().map_or(&[], Vec::as_slice)
}

fn value(entity: &Value, kind: &str, pick: usize, text: &str) -> Option<Value> {
    let part = |key| list(entity, key).get(pick.checked_rem(list(entity, key).len())?);
    let step = |pick: usize| Some(pick.checked_rem(list(entity, "steps").len())? + 1);
    let body = entity["body"].as_str()?;
    let headings: Vec<_> = body.lines().filter_map(|line| line.strip_prefix("## ")).collect();
    Some(match kind {
        "setSection" => {
            json!({ "name": headings.get(pick % (headings.len() + 1)).unwrap_or(&"More"), "text": text })
        }
        "removeSection" => json!(headings.get(pick.checked_rem(headings.len())?)?),
        "replace" => {
            let words: Vec<_> = body.split(|c: char| !c.is_alphabetic()).collect();
            let mut words = words.iter().cycle().skip(pick % words.len()).take(words.len().min(50));
            let once = words.find(|word| !word.is_empty() && body.matches(**word).count() == 1);
            json!({ "old": once?, "new": text })
        }
        "rewordCriterion" => json!({ "old": part("criteria")?["text"], "new": text }),
        "removeCriterion" => part("criteria")?["text"].clone(),
        "rewordStep" => json!({ "step": step(pick)?, "text": text }),
        "removeStep" => json!(step(pick)?),
        "moveStep" => json!({ "from": step(pick)?, "to": step(pick / 2 + 1)? }),
        "rewordFile" => json!({ "old": part("files")?["path"], "new": text }),
        "removeFile" => part("files")?["path"].clone(),
        _ => json!(text),
    })
}

/// What the other entities say.
fn siblings(plan: &mut Workspace, id: &Value) -> Vec<Value> {
    let all = call(plan, "list", &json!({ "full": true })).unwrap();
    let others = list(&all, "items").iter().filter(|other| other["id"] != *id);
    others
        .map(|other| json!([other["id"], other["status"], other["parent"], other["body"]]))
        .collect()
}

/// Its attributes, without those that hold its title or the time of its last change.
fn attributes(entity: &Value) -> Value {
    let mut attributes = entity["attributes"].as_object().unwrap().clone();
    attributes.retain(|name, _| !["title", "name", "updated_date"].contains(&name.as_str()));
    attributes.into()
}

fn text_without_date(plan: &Workspace, path: &str) -> String {
    let text = plan.document(path).map_or("", |file| file.text()).replace("\r\n", "\n");
    let lines = text.split_inclusive(['\n', '\r']);
    lines.filter(|line| !line.trim_start().starts_with("updated_date:")).collect()
}

fn letters(text: &str) -> String {
    text.chars().filter(|c| c.is_alphabetic()).collect()
}

/// The letters of each criterion or step, and whether it is ticked.
fn parts(entity: &Value, key: &str) -> Vec<(String, bool)> {
    let part = |one: &Value| {
        (letters(one["text"].as_str().unwrap()), one["checked"] == true || one["done"] == true)
    };
    list(entity, key).iter().map(part).collect()
}

fn ticks(parts: &[(String, bool)]) -> Vec<bool> {
    parts.iter().map(|(_, is_ticked)| *is_ticked).collect()
}

/// Whether `fewer` is `more` without one of its parts.
fn lacks_one(more: &[(String, bool)], fewer: &[(String, bool)]) -> bool {
    let same = more.iter().zip(fewer).take_while(|(a, b)| a == b).count();
    more.len() == fewer.len() + 1 && more[same + 1..] == fewer[same..]
}

fn check_parts(kind: &str, given: &Value, before: &Value, after: &Value, output: &Value) {
    let [old_criteria, criteria] = [before, after].map(|entity| parts(entity, "criteria"));
    let [mut old_steps, steps] = [before, after].map(|entity| parts(entity, "steps"));
    let index = |number: &Value| usize::try_from(number.as_u64().unwrap()).unwrap() - 1;
    if !matches!(kind, "title" | "replace") {
        assert_eq!(after["title"], before["title"], "{kind} {given}");
    }
    let is_sound = match kind {
        "title" => {
            let title = letters(after["title"].as_str().unwrap());
            let given = letters(given.as_str().unwrap());
            // A plan's title loses its label, and that of a listed task goes on or is cut short.
            let reads_back = given.ends_with(&title)
                || is_within(&given, &letters(after["body"].as_str().unwrap()));
            reads_back && criteria == old_criteria && steps == old_steps
        }
        "addCriterion" => {
            let is_known = output["changes"] == json!([]) && output["warnings"] != json!([]);
            steps == old_steps && (lacks_one(&criteria, &old_criteria) || is_known)
        }
        "removeCriterion" => {
            lacks_one(&old_criteria, &criteria) && ticks(&steps) == ticks(&old_steps)
        }
        "addStep" => {
            steps.split_last().is_some_and(|(new, rest)| !new.1 && rest == old_steps)
                && criteria == old_criteria
        }
        "removeStep" => {
            old_steps.remove(index(given));
            steps == old_steps
        }
        "moveStep" => {
            let moved = old_steps.remove(index(&given["from"]));
            old_steps.insert(index(&given["to"]), moved);
            steps == old_steps && criteria.len() == old_criteria.len()
        }
        "setSection" | "removeSection" => true,
        _ => ticks(&criteria) == ticks(&old_criteria) && ticks(&steps) == ticks(&old_steps),
    };
    assert!(is_sound, "{kind} {given}\n{before}\n{after}");

    let ticked = |entity| {
        [parts(entity, "criteria"), parts(entity, "steps")]
            .concat()
            .iter()
            .filter(|part| part.1)
            .count()
    };
    let waits = |entity| list(entity, "dependencies").len();
    if ticked(after) < ticked(before) || waits(after) < waits(before) {
        assert_ne!(output["warnings"], json!([]), "{kind} {given} lost something unsaid");
    }
}

fn check_bytes(kind: &str, given: &Value, old: &str, new: &str) {
    let (removed, added) = difference(old, new);
    let text = |key: &str| letters(given[key].as_str().unwrap());
    let is_sound = match kind {
        "addCriterion" | "addStep" | "addFile" => {
            let words = letters(given.as_str().unwrap());
            removed.is_empty() && is_within(&words, &letters(new))
        }
        // Later items may be numbered anew.
        "removeCriterion" | "removeStep" | "removeFile" => {
            is_within(&letters(&added), &letters(&removed))
        }
        "removeSection" => added.is_empty(),
        "moveStep" => letters(&added).len() == letters(&removed).len(),
        "replace" | "rewordCriterion" => {
            is_within(&letters(&removed), &text("old")) && is_within(&text("new"), &letters(new))
        }
        "setSection" => {
            is_within(&text("text").to_lowercase(), &letters(new).to_lowercase())
                || !removed.is_empty()
        }
        _ => true,
    };
    assert!(is_sound, "{kind} {given}\n{old:?}\n{new:?}");
}
