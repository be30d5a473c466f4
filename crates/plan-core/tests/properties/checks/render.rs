//! Any entity renders, as HTML whose tags are balanced and from a fixed list, and which runs nothing.

use plan_core::Workspace;
use serde_json::{Value, json};

use super::{call, entity_at, path_for, plan_with};

const EMPTY: &str = "br hr input";
const PAIRED: &str = "a article blockquote button code dd del details div dl dt em h1 h2 h3 h4 h5 h6 \
    header li ol p pre progress section span strong summary table tbody td th thead tr ul";

pub(super) fn check(file: &[u8]) {
    let path = path_for(file);
    let mut plan = plan_with(path, file);
    if let Some(entity) = entity_at(&mut plan, path) {
        is_sound(&mut plan, &entity, file);
    }
}

pub(super) fn is_sound(plan: &mut Workspace, entity: &Value, file: &[u8]) {
    let input = json!({ "id": entity["id"], "fragment": true, "href": "#/e/{id}" });
    let output = call(plan, "render", &input).unwrap();
    let html = output["html"].as_str().unwrap();
    assert!(!html.contains(|c: char| c.is_control() && !c.is_ascii_whitespace()), "{html:?}");
    // A marker is a number between U+0001 and U+0002, which an address would hold as escapes.
    let source: String = file.iter().filter(|&&byte| byte != 0).map(|&b| char::from(b)).collect();
    let may_spell_an_escape =
        ["%0", "%\\", "&#", "%&", "&percnt;"].iter().any(|s| source.contains(s));
    let has_control_in_id = entity["id"].as_str().unwrap().contains(char::is_control);
    if !may_spell_an_escape && !has_control_in_id {
        assert!(!html.contains("%01") && !html.contains("%02"), "a marker has leaked: {html}");
    }
    if !source.contains(['<', '&', '\\']) {
        assert!(!html.contains("&lt;"), "the brackets of a marker have leaked: {html}");
    }

    let is_among = |names: &str, name: &str| names.split(' ').any(|other| other == name);
    let mut open = Vec::new();
    for part in html.split('<').skip(1) {
        let (tag, _) = part.split_once('>').unwrap_or_else(|| panic!("a stray `<`: {html}"));
        let (name, attributes) = tag.split_once(' ').unwrap_or((tag, ""));
        match name.strip_prefix('/') {
            Some(name) => assert_eq!(open.pop(), Some(name), "{html}"),
            None if is_among(PAIRED, name) => open.push(name),
            None => assert!(is_among(EMPTY, name), "<{name}>: {html}"),
        }
        // Between the quotes are values, and around them names.
        let pieces: Vec<_> = attributes.split('"').collect();
        assert!(pieces.len() % 2 == 1, "an open quote: {html}");
        for pair in pieces.chunks(2) {
            let is_active = |name: &str| ["on", "style", "src"].iter().any(|a| name.starts_with(a));
            assert!(!pair[0].split_whitespace().any(is_active), "{html}");
            if pair[0].ends_with("href=") {
                let href = pair[1].to_ascii_lowercase();
                let is_safe =
                    ["#", "http:", "https:", "mailto:"].iter().any(|s| href.starts_with(s));
                assert!(is_safe, "{html}");
            }
        }
    }
    assert!(open.is_empty(), "{html}");
}
