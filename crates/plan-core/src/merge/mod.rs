//! Three-way merge of one file.
//!
//! What merges by lines merges as in git. Otherwise each version is cut into pieces: attributes, list
//! entries and lines. A field keeps its identity when its value changes, so values merge one by one,
//! and only what was added, removed or reworded is left to the diff. Either result is read back, to
//! confirm that it says what the two sides said. Where neither does, the merge by lines stands.

mod align;
mod join;
mod markers;
mod piece;
mod sequence;
#[cfg(test)]
mod tests;

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use crate::format;
use crate::model::{Attribute, Entity, vocabulary};
use crate::text::{Source, lines};
use piece::Piece;

/// The places of the versions in every array of three.
const BASE: usize = 0;
const OURS: usize = 1;
const THEIRS: usize = 2;

/// The attributes that hold a comma-separated set.
const LISTS: [&str; 5] = ["tags", "source", "pr", "supersedes", "research"];

/// The result of [`merge_file`].
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct MergedFile {
    /// The file, with both sides of each conflict between git's markers.
    pub bytes: Vec<u8>,
    /// How many conflicts it holds.
    pub conflicts: usize,
}

/// Merges what two branches made of one file, in whichever encoding it has. This never fails.
///
/// It is the [`merge`](crate::Workspace::merge) operation for bytes, and needs no workspace. Only the
/// extension of `path` matters, and it may be empty.
pub fn merge_file(path: &str, base: &[u8], ours: &[u8], theirs: &[u8]) -> MergedFile {
    let files = [base, ours, theirs];
    if let Some(bytes) = pick(files) {
        return MergedFile { bytes: bytes.to_vec(), conflicts: 0 };
    }
    let sources = files.map(|bytes| Source::decode(path.to_owned(), bytes.to_vec()));
    if sources.iter().any(|source| source.undecodable_at.is_some()) {
        // One character for each byte keeps them all, whatever they mean.
        let texts =
            files.map(|bytes| padded(&bytes.iter().map(|&b| char::from(b)).collect::<String>()));
        let (text, conflicts) = by_lines(&texts);
        return MergedFile { bytes: text.chars().map(|c| c as u8).collect(), conflicts };
    }
    let texts = sources.each_ref().map(|source| padded(&source.text));
    let by_fields = match is_manifest(path, &texts[OURS]) {
        true => merge(texts.each_ref().map(|text| piece::of_manifest(text)), true),
        false => by_entity(path, &texts),
    };
    let (text, conflicts) = by_fields.unwrap_or_else(|| by_lines(&texts));
    let encodings = sources.map(|source| source.encoding);
    MergedFile { bytes: pick(encodings).unwrap_or(encodings[OURS]).encode(&text), conflicts }
}

/// The value that a merge gives, unless the sides changed it in different ways.
fn pick<T: PartialEq>([base, ours, theirs]: [T; 3]) -> Option<T> {
    if ours == base { Some(theirs) } else { (theirs == base || theirs == ours).then_some(ours) }
}

/// A piece starts with the line break before it, so the first line is lent one.
fn padded(text: &str) -> String {
    [lines::ending_near(text, 0), text].concat()
}

fn unpadded(text: &str) -> &str {
    &text[if text.starts_with(lines::BREAK) { lines::next(text, 0) } else { 0 }..]
}

fn is_manifest(path: &str, text: &str) -> bool {
    match path.rsplit_once('.') {
        Some((_, extension)) => extension.eq_ignore_ascii_case("jsonl"),
        None => text
            .trim_start()
            .strip_prefix('{')
            .is_some_and(|rest| rest.trim_start().starts_with('"')),
    }
}

/// The text, and the number of conflicts in it.
type Merged = (String, usize);

fn merge(pieces: [Vec<Piece>; 3], joins: bool) -> Option<Merged> {
    let ending = pieces[OURS].first().map_or("\n", |first| lines::ending_near(first.gap, 0));
    let chunks = sequence::merge(&align::Aligned::new(pieces), joins)?;
    let (text, conflicts) = markers::write(chunks, ending);
    Some((unpadded(&text).to_owned(), conflicts))
}

fn by_lines(texts: &[String; 3]) -> Merged {
    // Only a field can make the merge give up, and lines have none.
    merge(texts.each_ref().map(|text| piece::of_lines(text)), false).unwrap_or_else(|| {
        let whole = markers::Chunk::Conflict(texts[OURS].clone(), texts[THEIRS].clone());
        markers::write(vec![whole], "\n")
    })
}

fn by_entity(path: &str, texts: &[String; 3]) -> Option<Merged> {
    let [base, ours, theirs] = texts.each_ref().map(|text| entity(path, unpadded(text)));
    let entities = [base?, ours?, theirs?];
    let is_sound =
        |text: &str| entity(path, text).is_some_and(|merged| says_both(&entities, &merged));
    // By lines, the order of two new sections would depend on where a blank line happens to match.
    let adds_section = |side: usize| entities[side].sections.len() > entities[BASE].sections.len();
    if !(adds_section(OURS) && adds_section(THEIRS))
        && let (text, 0) = by_lines(texts)
        && is_sound(&text)
    {
        return Some((text, 0));
    }
    let pieces = [BASE, OURS, THEIRS].map(|side| piece::of_entity(&texts[side], &entities[side]));
    merge(pieces, true).filter(|(text, conflicts)| *conflicts > 0 || is_sound(text))
}

/// The entity of a file that can be read with confidence.
fn entity(path: &str, text: &str) -> Option<Arc<Entity>> {
    if text.len() > crate::limits::FILE_BYTES {
        return None;
    }
    let path = if path.is_empty() { "merged.md" } else { path };
    let reading = format::read(&Arc::new(Source::decode(path.to_owned(), text.into())));
    let in_doubt = reading.problems.iter().any(|problem| problem.kind.blocks_writes());
    reading.entities.into_iter().next().filter(|_| !in_doubt)
}

/// Whether each fact holds in `merged` just if it should, given where it held before.
fn says_both(versions: &[Arc<Entity>; 3], merged: &Entity) -> bool {
    let (before, after) = (versions.each_ref().map(|entity| facts(entity)), facts(merged));
    let mut all = before.iter().chain([&after]).flatten();
    all.all(|fact| {
        pick(before.each_ref().map(|facts| facts.contains(fact))) == Some(after.contains(fact))
    })
}

/// Those that merge as one value. One that takes several lines merges by lines.
fn attributes(entity: &Entity) -> impl Iterator<Item = &Attribute> {
    entity
        .attributes
        .iter()
        .filter(|attribute| !entity.text(attribute.span.clone()).contains(lines::BREAK))
}

fn facts(entity: &Entity) -> HashSet<String> {
    let mut facts = HashSet::new();
    for attribute in attributes(entity) {
        let fact = |value| format!("attribute {} {value}", attribute.name);
        match LISTS.contains(&attribute.name.as_str()) {
            true => facts.extend(vocabulary::entries(&attribute.value).map(fact)),
            false => drop(facts.insert(fact(&attribute.value))),
        }
    }
    let mut seen = HashMap::new();
    let criteria = entity.criteria.iter().map(|c| (format!("criterion {}", c.text), c.checked));
    let steps = entity
        .steps
        .iter()
        .map(|s| (format!("step {}", entity.item_part(s.action.clone())), s.done));
    let sections =
        entity.sections.iter().map(|section| (format!("section {}", section.title), false));
    for (item, checked) in criteria.chain(steps).chain(sections) {
        let nth = seen.entry(item.clone()).and_modify(|nth| *nth += 1).or_insert(0);
        facts.insert(format!("{nth} {checked} {item}"));
    }
    facts.extend(entity.dependencies().map(|r| format!("{:?} {}", r.relation, r.target)));
    facts
}
