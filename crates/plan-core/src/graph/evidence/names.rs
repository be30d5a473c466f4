//! Finds the plan's ids in a commit's message or a line of code, as people write them.
//!
//! There are numbered ids (`WORK-012`), names (`add-dark-mode`), and labels (`T012`, `R3`) that mean
//! something only within one spec or feature. What fits several entities names none.

use std::collections::HashMap;

use super::numbers;
use crate::graph::{Graph, NodeId};
use crate::model::Entity;
use crate::schema::{EntityType, id, value};
use crate::text::path;

/// What may stand before the bare number of a feature.
const FEATURE_WORDS: &[&str] = &["spec", "specs", "feature"];

/// Fewer digits than this are too common to be taken for a feature, or for a label on their own.
const TELLING_DIGITS: usize = 3;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Place {
    Message,
    /// Here more care is needed, since ids also turn up as sample data, and names as paths.
    Code,
}

/// What one text names.
#[derive(Debug, Default)]
pub(super) struct Named {
    pub nodes: Vec<NodeId>,
    /// The labels whose spec or feature is still to be told.
    pub labels: Vec<String>,
}

pub(super) struct Names<'a> {
    graph: &'a Graph,
    /// The prefixes of the numbered ids, in lower case.
    prefixes: Vec<String>,
    /// The entities by their numbered ids, in the loose spelling.
    numbered: HashMap<String, Vec<NodeId>>,
    /// The others by their names, in lower case.
    named: HashMap<String, Vec<NodeId>>,
}

impl<'a> Names<'a> {
    pub(super) fn of(graph: &'a Graph) -> Self {
        let mut names =
            Self { graph, prefixes: Vec::new(), numbered: HashMap::new(), named: HashMap::new() };
        for (node, entity) in graph.entities() {
            // The name of a milestone is mostly a version, which is written for other reasons.
            if entity.kind != EntityType::Milestone && !entity.is_part_of_file() {
                names.add(node, entity);
            }
        }
        names
    }

    fn add(&mut self, node: NodeId, entity: &Entity) {
        let add_to = |map: &mut HashMap<String, Vec<NodeId>>, key: String| {
            let nodes = map.entry(key).or_default();
            if nodes.last() != Some(&node) {
                nodes.push(node);
            }
        };
        for name in entity.aliases.iter().map(String::as_str).chain([entity.own_id()]) {
            let numbered = name.split_once('-').filter(|(prefix, number)| {
                prefix.bytes().all(|byte| byte.is_ascii_alphanumeric())
                    && numbers::leading(number) == Some(number)
            });
            match (numbered, &entity.schema.prefix) {
                (Some((prefix, _)), Some(_)) => {
                    let prefix = prefix.to_ascii_lowercase();
                    if !self.prefixes.contains(&prefix) {
                        self.prefixes.push(prefix);
                    }
                    add_to(&mut self.numbered, id::loosely(name));
                }
                (_, None) => add_to(&mut self.named, name.to_lowercase()),
                (None, Some(_)) => {}
            }
        }
        // A file such as `0012-use-queues.md` is cited by that name.
        let stem = path::stem(path::file_name(entity.path()));
        if entity.schema.prefix.is_some() && stem.starts_with(|c: char| c.is_ascii_digit()) {
            add_to(&mut self.named, stem.to_lowercase());
        }
    }

    /// An extended regular expression that, ignoring case, finds at least every line which names something.
    pub(super) fn pattern(&self) -> Option<String> {
        let mut choices: Vec<_> = self.prefixes.iter().map(|p| format!("{p}[- ][0-9]")).collect();
        if !self.named.is_empty() {
            let shapes =
                "[0-9][0-9][0-9]|[0-9]-[a-z]|-[a-z0-9]+-[a-z0-9]|[a-z][/#][a-z]*-?[0-9]|task [0-9]";
            choices.push(shapes.to_owned());
        }
        for (name, nodes) in &self.named {
            let file = self.graph[nodes[0]].path().to_lowercase();
            let Some((before, _)) = file.split_once(&format!("/{name}")) else { continue };
            let folder = path::file_name(before).replace(|c: char| !c.is_ascii_alphanumeric(), ".");
            let choice = format!("{folder}/");
            if !choices.contains(&choice) {
                choices.push(choice);
            }
        }
        (!choices.is_empty()).then(|| choices.join("|"))
    }

    pub(super) fn find(&self, text: &str, place: Place) -> Named {
        let mut named = Named::default();
        let bytes = text.as_bytes();
        // The end of the last thing that was found, within which nothing else is looked for.
        let mut done = 0;
        for at in 0..bytes.len() {
            let starts_word = at == 0 || !bytes[at - 1].is_ascii_alphanumeric();
            if at < done || !starts_word || !bytes[at].is_ascii_alphanumeric() {
                continue;
            }
            let (before, rest) = text.split_at(at);
            let length = self
                .find_name(before, rest, place, &mut named)
                .or_else(|| self.find_numbered(before, rest, place, &mut named))
                .or_else(|| self.find_feature_number(before, rest, &mut named))
                .or_else(|| self.find_label(before, rest, &mut named));
            done = at + length.unwrap_or_default();
        }
        named
    }

    // Each of the following looks at the start of `text`, and says how many bytes it has used.

    fn find_numbered(
        &self,
        before: &str,
        text: &str,
        place: Place,
        named: &mut Named,
    ) -> Option<usize> {
        let word = leading_word(text);
        if !self.prefixes.iter().any(|prefix| prefix.eq_ignore_ascii_case(word)) {
            return None;
        }
        let is_in_capitals = !word.contains(|c: char| c.is_ascii_lowercase());
        let after = &text[word.len()..];
        let digits =
            after.strip_prefix('-').or(after.strip_prefix(' ').filter(|_| is_in_capitals))?;
        let number = numbers::leading(digits)?;
        let rest = &digits[number.len()..];
        let length = text.len() - rest.len();
        let is_data = place == Place::Code
            && !is_in_comment(before)
            && (!is_in_capitals || before.ends_with(['"', '\'']) && rest.starts_with(['"', '\'']));
        if is_data {
            return Some(length);
        }
        let node = self.with_number(word, number)?;
        let prefix = &text[..=word.len()];
        let further = numbers::following(prefix, number, rest);
        named.nodes.extend(further.iter().filter_map(|number| self.with_number(word, number)));
        Some(length + self.add_with_part(node, rest, named))
    }

    /// The one entity that a prefix and a number mean.
    fn with_number(&self, prefix: &str, number: &str) -> Option<NodeId> {
        let written = format!("{prefix}-{number}");
        let nodes = self.numbered.get(&id::loosely(&written))?;
        let &[node] = &nodes[..] else {
            return only(nodes.iter().copied().filter(|&n| self.graph[n].own_id() == written));
        };
        // Where a format has no aliases, either the case or the zeros may differ, but not both.
        let entity = &self.graph[node];
        let (own_prefix, own_number) = entity.own_id().split_once('-')?;
        let fits = !entity.aliases.is_empty() || own_prefix == prefix || own_number == number;
        fits.then_some(node)
    }

    fn find_name(
        &self,
        before: &str,
        text: &str,
        place: Place,
        named: &mut Named,
    ) -> Option<usize> {
        if self.named.is_empty() || before.ends_with(['-', '_', '.']) {
            return None;
        }
        let written = leading_name(text);
        let name = written.strip_suffix(".md").unwrap_or(written);
        if value::is_number(name) {
            return None;
        }
        let node = only(self.named.get(&name.to_lowercase())?.iter().copied())?;
        let rest = &text[written.len()..];
        let folder = before.strip_suffix('/').map(trailing_word).filter(|word| !word.is_empty());
        let is_its_path = folder
            .is_some_and(|folder| self.graph[node].path().contains(&format!("{folder}/{name}")));
        let words = name.split(['-', '_']).count();
        let is_telling = match place {
            Place::Message => words > 1,
            Place::Code if name.starts_with(|c: char| c.is_ascii_digit()) => words > 1,
            Place::Code => words > 2 && is_in_comment(before) && !before.ends_with('/'),
        };
        if !is_its_path && !is_telling && self.part_after(node, rest).is_none() {
            return None;
        }
        Some(written.len() + self.add_with_part(node, rest, named))
    }

    /// `046` is a feature in "spec 046", "feat(046):", "046/T012" and "046 T012".
    fn find_feature_number(&self, before: &str, text: &str, named: &mut Named) -> Option<usize> {
        let number = numbers::leading(text).filter(|number| number.len() >= TELLING_DIGITS)?;
        let node = only(self.named.get(number)?.iter().copied())?;
        let rest = &text[number.len()..];
        let word = before.strip_suffix([' ', '-', '/']).map(trailing_word).unwrap_or_default();
        let label = rest.strip_prefix([' ', '/']).and_then(leading_label);
        let is_told = FEATURE_WORDS.iter().any(|known| known.eq_ignore_ascii_case(word))
            || before.ends_with('(') && rest.starts_with("):")
            || label.is_some_and(|label| self.graph.part_of(&self.graph[node].id, label).is_some());
        is_told.then(|| number.len() + self.add_with_part(node, rest, named))
    }

    /// `T012`, `FR-003`, or the number in "task 2.1".
    fn find_label(&self, before: &str, text: &str, named: &mut Named) -> Option<usize> {
        let word = before.strip_suffix(' ').map(trailing_word).unwrap_or_default();
        let follows_task = word.eq_ignore_ascii_case("task");
        let label =
            leading_label(text).or_else(|| numbers::leading(text).filter(|_| follows_task))?;
        let prefix = label.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.');
        let further = numbers::following(prefix, &label[prefix.len()..], &text[label.len()..]);
        named.labels.push(label.to_owned());
        named.labels.extend(further.iter().map(|number| format!("{prefix}{number}")));
        Some(label.len())
    }

    /// Adds `node`, or its part if `rest` goes on as in `#R3` or `/T012`.
    fn add_with_part(&self, node: NodeId, rest: &str, named: &mut Named) -> usize {
        let Some((part, length)) = self.part_after(node, rest) else {
            named.nodes.push(node);
            return 0;
        };
        named.nodes.push(part);
        // A label may start a range, so it is left to be read again.
        if leading_label(&rest[1..]).is_some() { 0 } else { length }
    }

    fn part_after(&self, node: NodeId, rest: &str) -> Option<(NodeId, usize)> {
        let text = rest.strip_prefix(['#', '/'])?;
        let label = leading_label(text).unwrap_or_else(|| leading_name(text));
        Some((self.graph.part_of(&self.graph[node].id, label)?, 1 + label.len()))
    }
}

/// Whether a label is unlike anything else, so that the circumstances may tell its feature.
pub(super) fn is_telling(label: &str) -> bool {
    label.starts_with(|c: char| c.is_ascii_digit())
        || label.bytes().filter(u8::is_ascii_digit).count() >= TELLING_DIGITS
}

/// The one node, if there is just one.
pub(super) fn only(mut nodes: impl Iterator<Item = NodeId>) -> Option<NodeId> {
    let first = nodes.next()?;
    nodes.all(|other| other == first).then_some(first)
}

/// Whether a line that starts with `before` has come to a comment, in any usual language.
pub(super) fn is_in_comment(before: &str) -> bool {
    let start = before.trim_start();
    ["*", "#", "--", ";", "%", "\"\"\""].iter().any(|sign| start.starts_with(sign))
        || start.starts_with("//")
        || [" //", "/* ", "/**", " # ", " -- ", "<!--"].iter().any(|sign| start.contains(sign))
}

pub(super) fn leading_word(text: &str) -> &str {
    &text[..text.find(|c: char| !c.is_ascii_alphanumeric()).unwrap_or(text.len())]
}

fn trailing_word(text: &str) -> &str {
    &text[text.trim_end_matches(|c: char| c.is_ascii_alphanumeric()).len()..]
}

fn leading_name(text: &str) -> &str {
    let is_joiner = |c: char| "-_.".contains(c);
    let end = text.find(|c: char| !c.is_ascii_alphanumeric() && !is_joiner(c));
    text[..end.unwrap_or(text.len())].trim_end_matches(is_joiner)
}

/// Capitals and a number, with or without a hyphen between them.
pub(super) fn leading_label(text: &str) -> Option<&str> {
    let after = text.trim_start_matches(|c: char| c.is_ascii_uppercase());
    let digits = after.strip_prefix('-').unwrap_or(after);
    let number = numbers::leading(digits).filter(|_| after.len() < text.len())?;
    Some(&text[..text.len() - digits.len() + number.len()])
}
