//! The names by which a task refers to requirements and to other tasks, such as `FR-003` and `2.1`.

use super::Defined;
use crate::schema::{Relation, id};
use crate::text::{Span, covers};

/// The most names that one range stands for.
const LONGEST_RANGE: usize = 100;

/// What stands between the two ends of a range.
const RANGE_SIGNS: [&str; 9] = ["...", "..", "…", "–", "—", "-", "~", "〜", "through"];

#[derive(Debug)]
pub(in crate::format) struct Mention {
    pub relation: Relation,
    /// Within the feature, unless it starts with another feature and a slash.
    pub name: String,
    /// It is empty where the name is only implied, as inside a range. Then it need not exist.
    pub span: Span,
}

/// Gathers what the tasks of one file mention.
pub(in crate::format) struct Mentions {
    pub(super) found: Vec<Mention>,
    /// How many more names may be implied, so that a short file cannot stand for a huge graph.
    room: usize,
}

impl Mentions {
    pub(super) fn new(text: &str) -> Self {
        Self { found: Vec::new(), room: LONGEST_RANGE + text.len() / 8 }
    }

    /// Forgets those from the index `first` on that stand in one of the `spans`.
    pub(super) fn drop_within(&mut self, spans: &[Span], first: usize) {
        for mention in self.found.split_off(first) {
            if !covers(spans, mention.span.start) {
                self.found.push(mention);
            }
        }
    }

    pub(in crate::format) fn add(&mut self, relation: Relation, name: String, span: Span) {
        self.found.push(Mention { relation, name, span });
    }

    /// Adds the end of a range that starts with the last name added, and all that lies between.
    pub(in crate::format) fn add_through(&mut self, last: &str, span: Span) {
        let Some(first) = self.found.last() else { return };
        let relation = first.relation;
        let last = completed(last, &first.name);
        for name in between(&first.name, &last).take(self.room).collect::<Vec<_>>() {
            self.room -= 1;
            self.add(relation, name, span.start..span.start);
        }
        self.add(relation, last, span);
    }

    /// Adds a bare number, which is in the series of the last name added.
    pub(in crate::format) fn add_alike(&mut self, number: &str, span: Span) {
        if let Some(before) = self.found.last() {
            self.add(before.relation, completed(number, &before.name), span);
        }
    }
}

impl Defined {
    pub(super) fn add(&mut self, name: &str) {
        let name = id::loosely(name);
        for (at, _) in name.match_indices(['-', '.']) {
            self.starts.insert(name[..=at].to_owned());
        }
        self.starts.insert(name.chars().take_while(char::is_ascii_alphabetic).collect());
        self.names.insert(name);
    }

    pub(in crate::format) fn has(&self, name: &str) -> bool {
        self.names.contains(&id::loosely(name))
    }

    /// Whether some name starts so. `start` is a word, or ends with a hyphen or a dot.
    pub(in crate::format) fn has_any_starting(&self, start: &str) -> bool {
        self.starts.contains(&id::loosely(start))
    }

    pub(in crate::format) fn is_empty(&self) -> bool {
        self.names.is_empty()
    }
}

/// What stands before the last number of a name, and that number.
pub(in crate::format) fn split_number(name: &str) -> (&str, &str) {
    name.split_at(name.trim_end_matches(|c: char| c.is_ascii_digit()).len())
}

/// The digits that `text` starts with.
pub(in crate::format) fn digits(text: &str) -> &str {
    &text[..text.bytes().take_while(u8::is_ascii_digit).count()]
}

/// The number that `text` starts with, such as `2`, `2.10` or `2.1a`, if no word goes on from it.
pub(in crate::format) fn number(text: &str) -> Option<&str> {
    const LONGEST: usize = 24;
    let mut end = digits(text).len();
    while end > 0 && text[end..].starts_with('.') && !digits(&text[end + 1..]).is_empty() {
        end += 1 + digits(&text[end + 1..]).len();
    }
    if !(1..=LONGEST).contains(&end) {
        return None;
    }
    if text[end..].starts_with(|c: char| c.is_ascii_lowercase()) {
        end += 1;
    }
    (!text[end..].starts_with(|c: char| c.is_ascii_alphanumeric())).then(|| &text[..end])
}

/// What follows the sign of a range, if `text` starts with one.
pub(in crate::format) fn after_range_sign(text: &str) -> Option<&str> {
    let text = text.trim_start_matches(' ');
    Some(RANGE_SIGNS.iter().find_map(|sign| text.strip_prefix(sign))?.trim_start_matches(' '))
}

/// What follows `word`, if `text` starts with it in any case. `word` is in lower case.
pub(in crate::format) fn after_word<'t>(text: &'t str, word: &str) -> Option<&'t str> {
    let mut rest = text.chars();
    let fits = |own: char, c: char| own.to_lowercase().eq([c]) || c == ' ' && own.is_whitespace();
    let is_same = word.chars().all(|c| rest.next().is_some_and(|own| fits(own, c)));
    is_same.then_some(rest.as_str())
}

/// The names after `first` and before `last`, if the two differ only in their last number.
pub(in crate::format) fn between(first: &str, last: &str) -> impl Iterator<Item = String> {
    let (series, from) = split_number(first);
    let (last_series, to) = split_number(last);
    let numbers = match (from.parse::<usize>(), to.parse::<usize>()) {
        (Ok(from), Ok(to)) if series == last_series && to.abs_diff(from) <= LONGEST_RANGE => {
            from..to
        }
        _ => 0..0,
    };
    numbers.skip(1).map(move |number| format!("{series}{number:0width$}", width = from.len()))
}

/// `name`, with the start of `model` if it is a bare number, and with any feature that `model` names.
fn completed(name: &str, model: &str) -> String {
    if name.starts_with(|c: char| c.is_ascii_digit()) && !name.contains('.') {
        let model = model.trim_end_matches(|c: char| c.is_ascii_lowercase());
        return format!("{}{name}", split_number(model).0);
    }
    let feature_end = model.rfind('/').map_or(0, |slash| slash + 1);
    [&model[..feature_end], name].concat()
}
