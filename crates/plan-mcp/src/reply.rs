//! Replies that fit a model's context, and say what they left out.

use plan_core::Error;
use serde_json::{Map, Value, json};

pub(crate) const DEFAULT_BYTES: usize = 8_000;
pub(crate) const CONTEXT_BYTES: usize = 44_000;
/// Above this, clients cut a reply or move it to a file.
pub(crate) const MAX_BYTES: usize = 48_000;

/// Kept free for `leftOut`.
const NOTE_BYTES: usize = 400;

pub(crate) struct Reply {
    pub text: String,
    /// False when only a part of what was asked for was done.
    pub is_complete: bool,
}

/// How to get what a reply had no room for.
#[derive(Clone, Copy)]
pub(crate) struct More<'a> {
    /// The list that `offset` pages through, and the offset of this page.
    pub paged: Option<(&'a str, usize)>,
    pub hint: &'a str,
}

/// `output` as compact JSON of about `budget` bytes. Its longest lists lose their ends first.
pub(crate) fn fit(mut output: Map<String, Value>, budget: usize, more: More) -> String {
    if size(&output) <= budget {
        return Value::Object(output).to_string();
    }
    let room = budget.saturating_sub(NOTE_BYTES);
    let mut left_out = drop_items(&mut output, room);
    let mut longest = room;
    while size(&output) > room && longest > 64 {
        longest /= 2;
        output.values_mut().for_each(|value| shorten(value, longest));
        left_out.insert("text".into(), json!("long values end in … where they were cut"));
    }
    if let Some((list, offset)) = more.paged.filter(|(list, _)| left_out.contains_key(*list)) {
        let shown = output[list].as_array().map_or(0, Vec::len);
        output.insert("nextOffset".into(), json!(offset + shown));
    }
    left_out.insert("hint".into(), json!(more.hint));
    output.insert("leftOut".into(), Value::Object(left_out));
    Value::Object(output).to_string()
}

pub(crate) fn error(error: &Error) -> String {
    let Value::Object(fields) = json!(error) else { return error.to_string() };
    fit(fields, DEFAULT_BYTES, More { paged: None, hint: "the error was too long" })
}

/// Leaves each list at least one item, and gives the number that each one lost.
fn drop_items(output: &mut Map<String, Value>, room: usize) -> Map<String, Value> {
    let mut total = size(output);
    let mut lists: Vec<_> = output
        .iter_mut()
        .filter_map(|(name, value)| Some((value.to_string().len(), name, value.as_array_mut()?, 0)))
        .collect();
    while total > room {
        let longest = lists
            .iter_mut()
            .filter(|(_, _, items, _)| items.len() > 1)
            .max_by_key(|(bytes, ..)| *bytes);
        let Some((bytes, _, items, lost)) = longest else { break };
        let freed = items.pop().map_or(0, |item| item.to_string().len() + 1);
        (*bytes, *lost, total) = (*bytes - freed, *lost + 1, total - freed);
    }
    lists
        .into_iter()
        .filter(|(.., lost)| *lost > 0)
        .map(|(_, name, _, lost)| (name.clone(), json!(lost)))
        .collect()
}

/// Cuts every text to `longest` bytes, and every list or object to about as much.
fn shorten(value: &mut Value, longest: usize) {
    let most_items = longest.div_ceil(32);
    match value {
        Value::String(text) if text.len() > longest => {
            text.truncate(text.floor_char_boundary(longest));
            text.push('…');
        }
        Value::Array(items) => {
            if items.len() > most_items {
                items.truncate(most_items);
                items.push(json!("…"));
            }
            items.iter_mut().for_each(|item| shorten(item, longest));
        }
        Value::Object(fields) => {
            // No type of ours has this many fields, so only a file's own attributes are lost.
            let mut seen = 0..most_items.max(24);
            fields.retain(|name, _| name.len() <= longest && seen.next().is_some());
            fields.values_mut().for_each(|field| shorten(field, longest));
        }
        _ => {}
    }
}

fn size(fields: &Map<String, Value>) -> usize {
    serde_json::to_string(fields).map_or(0, |text| text.len())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn fitted(output: Value) -> Value {
        let text = fit(
            output.as_object().unwrap().clone(),
            1000,
            More { paged: Some(("long", 10)), hint: "ask" },
        );
        assert!(text.len() <= 1000);
        serde_json::from_str(&text).unwrap()
    }

    #[test]
    fn the_longest_list_is_cut_and_can_be_continued() {
        let reply = fitted(json!({ "long": vec!["12345678"; 200], "short": [1, 2] }));
        let shown = reply["long"].as_array().unwrap().len();
        assert_eq!(reply["leftOut"], json!({ "long": 200 - shown, "hint": "ask" }));
        assert_eq!((&reply["nextOffset"], &reply["short"]), (&json!(10 + shown), &json!([1, 2])));
    }

    #[test]
    fn the_next_offset_is_right_however_tightly_a_page_fits() {
        for width in 1..40 {
            let reply = fitted(json!({ "long": vec!["x".repeat(width); 500] }));
            assert_eq!(reply["nextOffset"], 10 + reply["long"].as_array().unwrap().len());
            assert_eq!(reply["leftOut"]["text"], Value::Null);
        }
    }

    #[test]
    fn one_huge_item_is_shortened() {
        let reply = fitted(
            json!({ "long": [{ "id": "A", "body": "é".repeat(9000), "criteria": vec!["a"; 900] }] }),
        );
        assert!(
            reply["long"][0]["body"].as_str().unwrap().ends_with('…')
                && reply["leftOut"]["text"].is_string()
        );
        assert_eq!(reply["long"][0]["id"], "A");
    }
}
