//! One sign of drift at one place, and how those with one cause become a finding.

use std::collections::{HashMap, HashSet};

use super::{ChangedPassage, DriftFinding, DriftKind, DriftPlace};
use crate::text::words::several;
use crate::text::{Source, Span, lines};

pub(super) struct Sign {
    pub kind: DriftKind,
    pub place: DriftPlace,
    /// Signs of one kind with the same cause make one finding, which the first of them words.
    pub cause: String,
    /// What someone who accepts it has seen. It names no commit, so that it outlasts a rebase.
    pub state: String,
    pub message: String,
    pub hint: String,
    pub commit: Option<String>,
    /// The finished item that it puts in doubt.
    pub item: Option<String>,
    pub changes: Vec<ChangedPassage>,
    /// The sure repair: what to write instead of this part of the file of `place`.
    pub repair: Option<(Span, String)>,
}

impl Sign {
    /// A sign whose cause and state are both its target.
    pub(super) fn new(kind: DriftKind, place: DriftPlace, message: String, hint: &str) -> Self {
        Self {
            kind,
            cause: place.target.clone(),
            state: place.target.clone(),
            place,
            message,
            hint: hint.to_owned(),
            commit: None,
            item: None,
            changes: Vec::new(),
            repair: None,
        }
    }

    /// The id under which it is accepted.
    pub(super) fn holder(&self) -> &str {
        self.item.as_ref().unwrap_or(&self.place.id)
    }

    /// Whether `accept` means it by this id or path.
    pub(super) fn answers_to(&self, name: &str) -> bool {
        [self.holder(), &self.place.id, &self.place.target].contains(&name)
    }
}

impl DriftPlace {
    pub(super) fn new(id: &str, source: &Source, span: &Span, target: &str) -> Self {
        let start = source.position(span.start);
        let end = source.position(lines::end(&source.text[..span.end], span.start));
        Self {
            id: id.to_owned(),
            path: source.path.clone(),
            line: start.line,
            column: start.column,
            end_column: end.column,
            target: target.to_owned(),
            moved_to: None,
            fixable: false,
        }
    }
}

/// One finding for each cause, by kind and then by place.
pub(super) fn findings(mut signs: Vec<Sign>) -> Vec<DriftFinding> {
    signs.sort_by(|a, b| order(a).cmp(&order(b)));
    let mut by_cause = HashMap::new();
    let mut groups: Vec<Vec<&Sign>> = Vec::new();
    for sign in &signs {
        let index = *by_cause.entry((sign.kind, &sign.cause)).or_insert(groups.len());
        if index == groups.len() {
            groups.push(Vec::new());
        }
        groups[index].push(sign);
    }
    groups.iter().map(|group| finding(group)).collect()
}

fn order(sign: &Sign) -> (DriftKind, &str, usize, usize, &str) {
    (sign.kind, &sign.place.path, sign.place.line, sign.place.column, sign.holder())
}

fn finding(signs: &[&Sign]) -> DriftFinding {
    let first = signs[0];
    let mut items: Vec<_> = signs.iter().filter_map(|sign| sign.item.as_deref()).collect();
    items.sort_unstable();
    items.dedup();
    let mut message = first.message.clone();
    if !items.is_empty() {
        let verb = if items.len() == 1 { "was" } else { "were" };
        message += &format!(", after {} {verb} finished", several(&items));
    }
    let mut seen_places = HashSet::from([&first.place]);
    let places = signs.iter().map(|sign| &sign.place);
    DriftFinding {
        kind: first.kind,
        place: first.place.clone(),
        message,
        hint: first.hint.clone(),
        commit: first.commit.clone(),
        items: items.into_iter().map(str::to_owned).collect(),
        changes: changes(signs),
        also: places.filter(|place| seen_places.insert(place)).cloned().collect(),
    }
}

/// The changes of all the signs, each once. A spec has those of its requirements too, with their labels.
fn changes(signs: &[&Sign]) -> Vec<ChangedPassage> {
    let mut seen = HashSet::new();
    let all = signs.iter().flat_map(|sign| &sign.changes).filter(|change| seen.insert(*change));
    let (mut whole, parts): (Vec<_>, Vec<_>) =
        all.partition(|change| change.target == signs[0].place.id);
    whole.retain(|change| {
        let is_same = |part: &&ChangedPassage| {
            let [before, after] =
                [&part.before, &part.after].map(|text| text.trim_start_matches(['*', ':', ' ']));
            change.before.ends_with(before) && change.after.ends_with(after)
        };
        !parts.iter().any(is_same)
    });
    parts.into_iter().chain(whole).cloned().collect()
}
