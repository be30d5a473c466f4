//! The ids of headings. Each is GitHub's anchor after a prefix, so a link that works there works here.

use std::collections::HashMap;

use crate::syntax::inline::heading_text;
use crate::text::path::percent_decoded;
use crate::text::words::is_combining_mark;

/// Keeps a heading from taking an id of the page around the article. The ids of the article's own
/// parts start with `pg:` instead.
const PREFIX: &str = "pg-";

/// The anchors of one file.
#[derive(Default)]
pub(super) struct Anchors {
    /// Each anchor, and how many later headings have asked for it too.
    repeats: HashMap<String, usize>,
    /// How many next steps have been numbered, for the ids of their texts.
    pub next_steps: usize,
}

impl Anchors {
    /// Gives the id of the next heading in the file, from its Markdown. A repeat gets `-1`, `-2` and so on.
    pub(super) fn add(&mut self, heading: &str) -> String {
        let wanted = anchor(&heading_text(heading));
        let mut free = wanted.clone();
        while self.repeats.contains_key(&free) {
            let repeats = self.repeats.entry(wanted.clone()).or_default();
            *repeats += 1;
            free = format!("{wanted}-{repeats}");
        }
        let id = format!("{PREFIX}{free}");
        self.repeats.insert(free, 0);
        id
    }

    /// The id of the heading that a link names after its `#`.
    pub(super) fn find(&self, fragment: &str) -> Option<String> {
        let anchor = percent_decoded(fragment)?.to_lowercase();
        self.repeats.contains_key(&anchor).then(|| format!("{PREFIX}{anchor}"))
    }
}

/// GitHub drops punctuation and symbols, and makes a hyphen of each space.
fn anchor(text: &str) -> String {
    let is_kept = |c: char| {
        // Of the numbers, it drops those that are no digits, such as `²`, `½` and `①`.
        let is_digit = c.is_numeric() && unicode_id::UnicodeID::is_id_continue(c);
        c.is_alphabetic() || is_digit || is_combining_mark(c) || "-_ ".contains(c)
    };
    text.to_lowercase().replace(|c| !is_kept(c), "").replace(' ', "-")
}
