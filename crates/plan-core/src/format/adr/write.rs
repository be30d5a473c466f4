//! Sets the status of a record, which is all the state that it has.

use std::sync::Arc;

use super::fields::Shape;
use super::status::Stated;
use super::{Adr, Record, read, surroundings};
use crate::format::Intent;
use crate::format::shared::front_matter;
use crate::model::Entity;
use crate::schema::Relation;
use crate::text::{Source, Splice, lines};
use crate::{Error, ErrorCode, Result};

pub(super) fn splices(entity: &Entity, intent: &Intent) -> Result<Vec<Splice>> {
    let by_hand = format!("edit {}", entity.path());
    let (what, hint) = match *intent {
        Intent::SetField { name: "status", value: Some(status) } => {
            return set_status(entity, status);
        }
        Intent::Reword(ref splice) => return Ok(vec![splice.clone()]),
        Intent::SetField { name: "status", value: None } => {
            ("cannot lose its status".to_owned(), "give it another, such as deprecated".to_owned())
        }
        Intent::SetField { name: "supersedes", .. } => (
            "is not changed to supersede another".to_owned(),
            format!("run `plan supersede OLD --by {}`", entity.id),
        ),
        Intent::SetField { name, .. } => (format!("takes no edit of `{name}`"), by_hand),
        _ => (
            "takes no update but that of its status".to_owned(),
            "change its text with `edit`, or create a decision that supersedes it".to_owned(),
        ),
    };
    Err(Error::invalid(format!("{} is an ADR, which {what}", entity.id)).with_hint(hint))
}

fn set_status(entity: &Entity, status: &str) -> Result<Vec<Splice>> {
    let Some(record) = Record::of(entity) else { return Ok(Vec::new()) };
    if record.statuses.is_empty() {
        return add_status(entity, record, status);
    }
    let text = &entity.source.text;
    let mut splices = Vec::new();
    for stated in &record.statuses {
        if !stated.name(text).eq_ignore_ascii_case(status) {
            check_stands_alone(entity, stated)?;
            let new = cased_like(status, &text[stated.words.clone()]);
            splices.push(Splice::replace(stated.words.clone(), new));
        }
    }
    Ok(splices)
}

/// Refuses a status whose line would say something false with another word, as "Approved by …" would.
fn check_stands_alone(entity: &Entity, stated: &Stated) -> Result<()> {
    let text = &entity.source.text;
    let Some(obstacle) = surroundings::obstacle(entity, stated) else { return Ok(()) };
    let message = format!(
        "the status \"{}\" of {} {obstacle}, so another word cannot take its place",
        stated.name(text),
        entity.id
    );
    let place = entity.source.place(stated.words.start);
    let hint = format!("reword it by hand, at {place}; `supersede` can then add the links");
    Err(Error::invalid(message).with_hint(hint))
}

/// Fills a place that is empty, or else adds a line beside the date, or else a key of the front matter.
fn add_status(entity: &Entity, record: &Record, status: &str) -> Result<Vec<Splice>> {
    let text = &entity.source.text;
    if let Some(place) = &record.empty_status {
        if place.has_open_box(text) {
            let message = format!("the status of {} is a list of boxes", entity.id);
            return Err(Error::invalid(message).with_hint(format!("tick one in {}", entity.path())));
        }
        let splice = match place.shape {
            Shape::FrontMatter => Splice::replace(place.line.clone(), format!("status: {status}")),
            Shape::Section => Splice::insert(place.line.end, format!("\n\n{}", capital(status))),
            Shape::Label => Splice::insert(place.line.end, format!(" {status}")),
            Shape::Inline | Shape::Table => Splice::replace(place.value.clone(), status),
        };
        return Ok(vec![splice]);
    }
    let date = record.date.as_ref().filter(|place| place.shape == Shape::Label);
    let Some(date) = date.filter(|date| text[date.line.clone()].contains("Date")) else {
        if text.starts_with("+++") {
            let message = format!("{} has its front matter in TOML, and no status", entity.id);
            return Err(Error::invalid(message).with_hint(format!("edit {}", entity.path())));
        }
        return front_matter::set_field(entity, "status", Some(status));
    };
    let start = lines::start(text, date.line.start);
    let label = text[start..date.value.start].replace("Date", "Status");
    let gap = if is_bullet(&label) { "\n" } else { "\n\n" };
    Ok(vec![Splice::insert(start, format!("{} {status}{gap}", label.trim_end()))])
}

pub(super) fn is_bullet(line: &str) -> bool {
    ["* ", "- ", "+ "].iter().any(|bullet| line.trim_start().starts_with(bullet))
}

/// `status`, which is in lower case, with the capitals that `old` has.
pub(super) fn cased_like(status: &str, old: &str) -> String {
    if !old.starts_with(char::is_uppercase) {
        return status.to_owned();
    }
    if old.contains(char::is_lowercase) { capital(status) } else { status.to_ascii_uppercase() }
}

pub(super) fn capital(status: &str) -> String {
    let mut letters = status.chars();
    letters.next().map(|first| first.to_ascii_uppercase()).into_iter().chain(letters).collect()
}

/// Refuses a new text that would alter the status of another record, or what this one amends.
pub(super) fn check_ties_stay(adr: &Adr, entity: &Entity, splices: &[Splice]) -> Result<()> {
    let text = Splice::apply(&entity.source.text, splices.to_vec());
    let source = Arc::new(Source::decode(entity.path().to_owned(), text.into_bytes()));
    let ties = |entity: &Entity| {
        let all = Record::of(entity).into_iter().flat_map(|record| &record.ties);
        let binding = all.filter(|tie| tie.relation != Relation::Mention);
        binding.map(|tie| (tie.relation, tie.target.clone())).collect::<Vec<_>>()
    };
    if read::read(adr, &source).entities.iter().all(|after| ties(after) == ties(entity)) {
        return Ok(());
    }
    let message = format!(
        "{} was not changed: that would alter which records it supersedes or amends",
        entity.path()
    );
    Err(Error::new(ErrorCode::UnsafeEdit, message)
        .with_hint("keep those words as they are, and use `supersede` to retire a record"))
}
