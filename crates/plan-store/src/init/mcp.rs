//! Adds the server to an MCP client's configuration, and keeps every byte that was there.

use plan_core::Result;
use serde_json::{Value, json};

use super::{like, refusal};

const SERVER: &str = r#"{ "command": "plan", "args": ["mcp"] }"#;
/// Without `--no`, npx would fetch another package that is called `plan` wherever ours is not installed yet.
const SERVER_FROM_NPM: &str = r#"{ "command": "npx", "args": ["--no", "--", "plan", "mcp"] }"#;
const KEY: &str = "\"mcpServers\"";

pub(super) fn add_server(old: &str, is_from_npm: bool) -> Result<Option<String>> {
    let server = if is_from_npm { SERVER_FROM_NPM } else { SERVER };
    let entry = format!("\"plan\": {server}");
    let old = if old.trim().is_empty() { "{}\n" } else { old };
    let mut wanted: Value =
        serde_json::from_str(old).map_err(|error| refusal(format!("it is not JSON: {error}")))?;
    let odd = || refusal(format!("it has no object for servers; add {entry} yourself"));
    let has_servers = wanted.get("mcpServers").is_some();
    let servers = wanted.as_object_mut().ok_or_else(odd)?.entry("mcpServers").or_insert(json!({}));
    let server = serde_json::from_str(server).map_err(|_| odd())?;
    if servers.as_object_mut().ok_or_else(odd)?.insert("plan".to_owned(), server).is_some() {
        return Ok(None);
    }

    let indents = old.lines().map(|line| &line[..line.len() - line.trim_start().len()]);
    let step = indents.into_iter().find(|indent| !indent.is_empty()).unwrap_or("  ");
    let new = if has_servers {
        // The key may stand in other places too. The right one gives the value that is wanted.
        old.match_indices(KEY)
            .take(100)
            .filter_map(|(at, _)| insert(old, at, &format!("{step}{step}{entry}"), step))
            .find(|new| serde_json::from_str::<Value>(new).is_ok_and(|read| read == wanted))
    } else {
        insert(old, 0, &format!("{step}{KEY}: {{\n{step}{step}{entry}\n{step}}}"), "")
    };
    new.map(Some).ok_or_else(odd)
}

/// Makes `member` the first of the object that opens next after `from`, and is indented by `margin`.
fn insert(text: &str, from: usize, member: &str, margin: &str) -> Option<String> {
    let (before, after) = text.split_at(from + text[from..].find('{')? + 1);
    let end = if after.starts_with('}') {
        format!("\n{margin}")
    } else if after.trim_start().starts_with('}') {
        String::new()
    } else {
        ",".to_owned()
    };
    Some([before, &like(text, &format!("\n{member}{end}")), after].concat())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_entry_is_spliced_in_once() {
        let entry = format!("\"plan\": {SERVER}");
        let added = |old: &str| add_server(old, false).unwrap().unwrap().replace(&entry, "…");
        assert_eq!(added(""), "{\n  \"mcpServers\": {\n    …\n  }\n}\n");
        assert_eq!(
            added(
                "{\r\n\t\"z\": {\"mcpServers\": {}},\r\n\t\"mcpServers\": {\r\n\t\t\"a\": 1.0\r\n\t}\r\n}"
            ),
            "{\r\n\t\"z\": {\"mcpServers\": {}},\r\n\t\"mcpServers\": {\r\n\t\t…,\r\n\t\t\"a\": 1.0\r\n\t}\r\n}"
        );
        assert_eq!(add_server(r#"{"mcpServers": {"plan": "mine"}}"#, false).unwrap(), None);
        for odd in ["[]", "{\"mcpServers\": 1}", "{ // comment\n}"] {
            assert!(add_server(odd, false).is_err(), "{odd}");
        }
    }
}
