//! The top of an article: title, status, attributes and progress.

use std::collections::HashMap;

use super::Article;
use super::html::escape;
use crate::model::{Attribute, Entity};
use crate::schema::{EntityType, Field, Relation, Stage, value};

/// An entity's status. `lead` is said before it by a screen reader, and not shown.
pub(super) fn badge(entity: &Entity, lead: &str) -> String {
    let tone = match entity.stage() {
        Stage::Achieved => " pg-good",
        Stage::Active => " pg-busy",
        Stage::Ready => " pg-info",
        Stage::Blocked => " pg-bad",
        Stage::Upcoming | Stage::Retired => "",
    };
    let lead = if lead.is_empty() {
        String::new()
    } else {
        format!("<span class=\"pg-unseen\">{lead}</span>")
    };
    let mut text = escape(entity.status());
    // An archived task may still say "To Do".
    if entity.stage() != entity.schema.stage_of(entity.status()) {
        text += &format!(" ({})", entity.stage().as_str());
    }
    format!("<span class=\"pg-badge{tone}\">{lead}{text}</span>")
}

/// An attribute's name. On superseded work, `supersedes` may hold the successor, as refrakt asks.
fn label<'a>(entity: &Entity, attribute: &'a Attribute) -> &'a str {
    let names_successor = attribute.name == "supersedes"
        && entity.targets(Relation::SupersededBy).any(|id| id == attribute.value);
    if names_successor { "superseded-by" } else { &attribute.name }
}

impl Article<'_> {
    pub(super) fn header(&mut self) {
        let entity = self.entity;
        let kind = match entity.kind {
            EntityType::Plan => "Implementation plan",
            EntityType::Research => "Research brief",
            _ => &entity.schema.name,
        };
        let id = escape(&entity.id);
        let title = escape(entity.label());
        let status = badge(entity, &format!("Status of {title}: "));
        let is_fact = |attribute: &&Attribute| {
            let repeats_title = attribute.name == "title" && attribute.value == entity.label();
            !["id", "status", entity.kind.id_attribute()].contains(&&*attribute.name)
                && !repeats_title
                && !attribute.value.trim().is_empty()
        };
        let fact = |name: &str, value: String| {
            format!("<div><dt>{}</dt><dd>{value}</dd></div>\n", escape(name))
        };
        let facts =
            entity.attributes.iter().filter(is_fact).map(|a| fact(label(entity, a), self.value(a)));
        let facts = match facts.collect::<String>() {
            none if none.is_empty() => none,
            facts => format!("<dl class=\"pg-facts\">\n{facts}</dl>\n"),
        };
        let anchor =
            self.slots.title_id.as_ref().map(|id| format!(" id=\"{id}\"")).unwrap_or_default();
        let line = entity.line_in_file().map(|line| format!(":{line}")).unwrap_or_default();
        let path = escape(entity.path()) + &line;
        self.out.push_str(&format!(
            "<header{anchor}>\n<p class=\"pg-kind\">{kind} <span class=\"pg-id\">{id}</span></p>\n\
             <h1>{title}</h1>\n<div class=\"pg-status\">{status} <p class=\"pg-id\">{path}</p></div>\n\
             {facts}</header>\n"
        ));
    }

    /// The entities that an attribute names, or else its text.
    fn value(&self, attribute: &Attribute) -> String {
        let Attribute { name, value, .. } = attribute;
        let holds_ids = self.entity.schema.field(name).and_then(Field::relation).is_some();
        if !holds_ids && name != "task" {
            return escape(value);
        }
        let references = self.entity.references.iter();
        let targets: HashMap<_, _> = references.map(|r| (r.as_written(), &*r.target)).collect();
        let draw = |written: &str| match targets.get(written) {
            Some(id) => self.reference(id, None, false),
            None => escape(written),
        };
        if targets.contains_key(value.trim()) {
            return draw(value.trim());
        }
        value::entries(value).map(draw).collect::<Vec<_>>().join("<br>")
    }

    /// How far along it is, and for a plan the prompts that carry it on.
    pub(super) fn overview(&mut self) {
        let entity = self.entity;
        let steps_done = entity.steps.iter().filter(|step| step.done).count();
        let counts = [
            ("Steps", steps_done, entity.steps.len()),
            (
                if entity.schema.is_checklist { "Tasks" } else { "Acceptance criteria" },
                entity.criteria.len() - entity.open_criteria(),
                entity.criteria.len(),
            ),
        ];
        let meter = |(name, done, total): (&str, usize, usize)| {
            format!(
                "<div><span>{name}</span> <span class=\"pg-muted\">{done} / {total} done</span>\
                 <progress aria-label=\"{name}\" value=\"{done}\" max=\"{total}\"></progress></div>\n"
            )
        };
        let meters: String =
            counts.into_iter().filter(|(.., total)| *total > 0).map(meter).collect();
        if !meters.is_empty() {
            self.out.push_str(&format!("<div class=\"pg-meters\">\n{meters}</div>\n"));
        }
        if entity.kind == EntityType::Plan {
            self.prompts();
        }
    }
}
