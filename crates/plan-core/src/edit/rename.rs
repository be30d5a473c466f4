//! Putting a new id or file name in the place of an old one, which may touch all entities of a file.

use std::cmp::Reverse;

use crate::format::{Config, Document};
use crate::model::{Entity, Meaning};
use crate::text::Splice;
use crate::{Error, ErrorCode, Result};

/// The file with `splices` applied, as it is read at `path`. They may exchange any of `names` for
/// each other, and are refused if an entity then differs in anything else.
pub(crate) fn rename(
    config: &Config,
    document: &Document,
    path: &str,
    splices: Vec<Splice>,
    names: &[&str],
) -> Result<Document> {
    document.doubt().map_or(Ok(()), Err)?;
    let result = document.spliced(path, splices, config);
    // An id is a part of its file's name, so the longer goes first.
    let mut names = names.to_vec();
    names.sort_by_cached_key(|name| Reverse(name.len()));
    let meanings = |file: &Document| {
        Vec::from_iter(file.entities().iter().map(|entity| without(entity, &names)))
    };
    if meanings(document) != meanings(&result) {
        let message =
            format!("nothing was changed: {} would not read back as meant", document.path());
        return Err(
            Error::new(ErrorCode::UnsafeEdit, message).with_hint("make the change there by hand")
        );
    }
    Ok(result)
}

/// What `entity` says, with `names` taken out of every text.
fn without(entity: &Entity, names: &[&str]) -> Meaning {
    let strip = |text: &mut String| names.iter().for_each(|name| *text = text.replace(name, ""));
    let mut meaning = Meaning::of(entity);
    strip(&mut meaning.id);
    meaning.title.iter_mut().for_each(strip);
    meaning.attributes.values_mut().for_each(strip);
    meaning.sections.iter_mut().for_each(strip);
    meaning.criteria.iter_mut().chain(&mut meaning.steps).for_each(|(text, _)| strip(text));
    let dependencies = meaning.dependencies.into_iter().map(|(relation, mut id)| {
        strip(&mut id);
        (relation, id)
    });
    Meaning { dependencies: dependencies.collect(), ..meaning }
}
