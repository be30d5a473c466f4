//! Writes a new record in the style of the latest one in its folder.

use super::fields::{self, Place, Shape};
use super::write::{capital, cased_like, is_bullet};
use super::{Adr, Record, names};
use crate::format::shared::front_matter::scalar;
use crate::format::shared::prose;
use crate::format::{NewEntity, NewText};
use crate::model::Entity;
use crate::schema::{id, value};
use crate::syntax::Outline;
use crate::syntax::inline::escape_heading;
use crate::text::path;
use crate::{Error, Result};

const NYGARD_SECTIONS: [&str; 3] = ["Context", "Decision", "Consequences"];
const MADR_SECTIONS: [&str; 3] =
    ["Context and Problem Statement", "Considered Options", "Decision Outcome"];

/// How the records of a folder are written.
struct Style<'a> {
    /// The record to follow, if there is one.
    model: Option<(&'a Entity, &'a Record)>,
    is_madr: bool,
}

pub(super) fn new_file(adr: &Adr, new: &NewEntity) -> Result<NewText> {
    if !new.criteria.is_empty() {
        return Err(Error::invalid("an ADR has no criteria").with_hint("put them in its `body`"));
    }
    let files = new.files.values().filter(|file| path::relative(file.path(), &adr.dir).is_some());
    let mut records: Vec<_> = files.flat_map(|file| file.entities()).map(|one| &**one).collect();
    records.retain(|entity| Record::of(entity).is_some());
    let style = Style::of(adr, &records);
    let number = id::number(new.id, names::PREFIX);
    let name = style.file_name(new, number)?;

    let field = |name: &str| new.fields.iter().find(|(n, _)| n == name).map(|(_, v)| v.as_str());
    let status = field("status").unwrap_or_default();
    let mut links = Vec::new();
    for id in value::entries(field("supersedes").unwrap_or_default()) {
        links.push(format!("Supersedes {}", link_to(adr, &records, id)?));
    }
    let mut blocks = Vec::from_iter(style.front_matter(status, field("date"), number));
    blocks.push(format!("# {}{}", style.title_lead(number), escape_heading(new.title)));
    blocks.extend(style.top(status, field("date"), links));
    blocks.extend(style.sections(adr, new.body.as_deref())?);
    Ok(NewText { path: path::join(&adr.dir, &name), text: blocks.join("\n\n") + "\n" })
}

/// A link to the record with this id, from the top folder.
fn link_to(adr: &Adr, records: &[&Entity], id: &str) -> Result<String> {
    let folder = path::join(&adr.dir, path::parent(id));
    let named = records.iter().filter(|record| record.id == path::file_name(id));
    let target = named.min_by_key(|r| path::parent(r.path()) != folder.trim_end_matches('/'));
    let Some(target) = target else {
        return Err(Error::invalid(format!("{id} is no record in {}/", adr.dir))
            .with_hint("an ADR can supersede only another that is already in its folder"));
    };
    let destination = path::link_to(&path::join(&adr.dir, "new.md"), target.path());
    Ok(format!("[{}]({destination})", escape_heading(&target.id)))
}

impl<'a> Style<'a> {
    fn of(adr: &Adr, records: &[&'a Entity]) -> Self {
        let rank = |entity: &&'a Entity| {
            let is_at_top = path::parent(entity.path()) == adr.dir;
            let is_dated = names::is_dated(&entity.id);
            (id::number(&entity.id, names::PREFIX).filter(|_| is_at_top), is_dated)
        };
        let latest = records.iter().copied().max_by_key(rank);
        let is_madr = match latest {
            Some(latest) => latest.sections.iter().any(|s| s.title == "Decision Outcome"),
            None => adr.dir == "docs/decisions",
        };
        Self { model: latest.and_then(|latest| Some((latest, Record::of(latest)?))), is_madr }
    }

    fn file_name(&self, new: &NewEntity, number: Option<u64>) -> Result<String> {
        let model = self.model.map_or("", |(model, _)| path::stem(model.path()));
        let slug = path::slug(new.title);
        if names::is_dated(new.id) {
            return Ok(format!("{}.md", new.id));
        }
        if names::is_dated(model) {
            let mut day = new.now.and_then(|now| now.get(..10)).unwrap_or("2026-01-31").to_owned();
            if model.get(4..5) != Some("-") {
                day = day.replace('-', "");
            }
            return Err(Error::invalid(
                "the records here are named by their day, and have no number",
            )
            .with_hint(format!("give the id {day}-{slug}")));
        }
        let Some(number) = number.filter(|&n| new.schema.numbered_id(n).as_deref() == Some(new.id))
        else {
            return Err(Error::invalid(format!("an ADR cannot have the id `{}`", new.id))
                .with_hint("leave the id out, or give one such as ADR-0012"));
        };
        let Some(old) = names::number_in(model) else {
            return Ok(format!("{number:04}-{slug}.md"));
        };
        let separator = if model[old.end..].starts_with('_') { "_" } else { "-" };
        let width = model[old.clone()].bytes().take_while(u8::is_ascii_digit).count();
        let name = format!("{}{number:0width$}{separator}{slug}", &model[..old.start]);
        // With a title such as "Template", the file would be passed over.
        let ending = if names::is_guide(&format!("{name}.md")) { "-decided.md" } else { ".md" };
        Ok(name + ending)
    }

    fn title_lead(&self, number: Option<u64>) -> String {
        let Some(number) = number else { return String::new() };
        let lead = match self.model {
            Some((_, record)) => record.title_lead.as_str(),
            None if self.is_madr => "",
            None => "1. ",
        };
        let inside = lead.trim_start_matches('[');
        let Some(old) = names::number_in(inside) else { return String::new() };
        let width = if inside[old.clone()].starts_with('0') { old.len() } else { 0 };
        let before = &lead[..lead.len() - inside.len() + old.start];
        format!("{before}{number:0width$}{}", &inside[old.end..])
    }

    /// The status as the model has it in a place of this shape, and that place.
    fn stated(&self, shape: Shape, status: &str) -> Option<(String, &'a Place)> {
        let (model, record) = self.model?;
        // Under front matter or a section, a label is a remark of that one record.
        let counted = if shape == Shape::Label { 1 } else { record.statuses.len() };
        let stated = record.statuses.iter().take(counted).find(|one| one.place.shape == shape)?;
        Some((cased_like(status, model.text(stated.words.clone())), &stated.place))
    }

    /// Where the status goes if the model has none, or has it in a table.
    fn usual_shape(&self) -> Option<Shape> {
        let shapes = [Shape::FrontMatter, Shape::Section, Shape::Label];
        if shapes.iter().any(|&shape| self.stated(shape, "").is_some()) {
            return None;
        }
        Some(if self.is_madr { Shape::FrontMatter } else { Shape::Section })
    }

    fn has_date_in_front_matter(&self) -> bool {
        let has_date_line = self.model.is_some_and(|(_, record)| record.date.is_some());
        let has_front_matter = self.stated(Shape::FrontMatter, "").is_some()
            || self.usual_shape() == Some(Shape::FrontMatter);
        has_front_matter && !has_date_line
    }

    fn front_matter(
        &self,
        status: &str,
        date: Option<&str>,
        number: Option<u64>,
    ) -> Option<String> {
        let mut keys = Vec::new();
        // These two give a record its place in the menu of a site that is built from the folder.
        let model = |name: &str| self.model?.0.get(name);
        keys.extend(model("nav_order").and(number).map(|number| format!("nav_order: {number}")));
        keys.extend(model("parent").map(|parent| format!("parent: {}", scalar(parent))));
        if let Some((status, _)) = self.stated(Shape::FrontMatter, status) {
            keys.push(format!("status: {status}"));
        } else if self.usual_shape() == Some(Shape::FrontMatter) {
            keys.push(format!("status: {status}"));
        }
        let date = date.filter(|_| self.has_date_in_front_matter());
        keys.extend(date.map(|date| format!("date: {}", scalar(date))));
        (!keys.is_empty()).then(|| format!("---\n{}\n---", keys.join("\n")))
    }

    /// What stands before the value on a line of the model, such as `* Status: `.
    fn label(&self, place: &Place) -> String {
        let text = self.model.map_or("", |(model, _)| &model.source.text);
        let label = &text[place.line.start..place.value.start.min(place.line.end)];
        let colon = if label.contains([':', '：']) { "" } else { ":" };
        // Where the value is bold too, the label alone would leave that open.
        let is_left_open = label.matches("**").count() % 2 == 1;
        let label = if is_left_open { label.replace("**", "") } else { label.to_owned() };
        format!("{}{colon} ", label.trim_end())
    }

    /// The blocks between the title and the first section of prose.
    fn top(&self, status: &str, date: Option<&str>, links: Vec<String>) -> Vec<String> {
        let mut labelled = Vec::new();
        if let Some((status, place)) = self.stated(Shape::Label, status) {
            labelled.push(self.label(place) + &status);
        }
        if let Some(date) = date.filter(|_| !self.has_date_in_front_matter()) {
            let place = self.model.and_then(|(_, record)| record.date.as_ref());
            let place = place.filter(|place| place.shape == Shape::Label);
            labelled.push(place.map_or("Date: ".to_owned(), |place| self.label(place)) + date);
        }
        let is_list = !labelled.is_empty() && labelled.iter().all(|line| is_bullet(line));
        let mut blocks = if is_list { vec![labelled.join("\n")] } else { labelled };
        if let Some((status, _)) = self.stated(Shape::Section, status) {
            blocks.extend(["## Status".to_owned(), status]);
        } else if self.usual_shape() == Some(Shape::Section) {
            blocks.extend(["## Status".to_owned(), capital(status)]);
        }
        blocks.extend(links);
        blocks
    }

    /// The usual sections with the body in the first, or only the body if that starts with its own.
    fn sections(&self, adr: &Adr, body: Option<&str>) -> Result<Vec<String>> {
        let body = prose::body(body.unwrap_or_default(), &adr.project);
        let outline = Outline::of(&body);
        let mut headings = outline.headings.iter().filter(|heading| heading.level <= 2);
        let has_sections = headings.clone().next().is_some();
        if headings.any(|heading| fields::names_status(&body[heading.span.clone()])) {
            return Err(Error::invalid("the body has a section Status")
                .with_hint("leave that out, and give the `status` on its own"));
        }
        if body.starts_with("## ") {
            return Ok(vec![body]);
        }
        let [first, others @ ..] = if self.is_madr { MADR_SECTIONS } else { NYGARD_SECTIONS };
        let mut blocks = vec![format!("## {first}")];
        blocks.extend(Some(body).filter(|body| !body.is_empty()));
        if !has_sections {
            blocks.extend(others.map(|title| format!("## {title}")));
        }
        Ok(blocks)
    }
}
