//! Hover, definition and references. They work on an id in any file of a project.

use plan_core::Result;
use plan_core::ops::{
    Entity, LocateInput, LocateOutput, LocatedEntity, Progress, ReferencesInput, ShowInput,
    TextPosition, TextRange,
};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::projects::File;
use crate::protocol::{self, AtPosition, Position};
use crate::server::Server;

const TITLE_CHARACTERS: usize = 300;
const SHOWN_BLOCKERS: usize = 10;

#[derive(Deserialize)]
pub(crate) struct ReferencesRequest {
    #[serde(flatten)]
    at: AtPosition,
    #[serde(default)]
    context: Value,
}

/// The id under the cursor.
pub(crate) struct Named<'a> {
    pub file: File<'a>,
    pub id: String,
    /// Where it is written.
    pub range: TextRange,
    /// What has that id, unless nothing does.
    pub entity: Option<LocatedEntity>,
    /// Whether this is where that entity is declared.
    pub is_declaration: bool,
}

impl Server {
    pub(crate) fn locate(&self, file: File, position: Position) -> Result<LocateOutput> {
        let TextPosition { line, column } = position.into();
        let mut input = LocateInput::new(file.path, line, column);
        input.column_unit = self.client.column_unit();
        file.home.project.locate(&input)
    }

    pub(crate) fn named_at(&self, request: &AtPosition) -> Result<Option<Named<'_>>> {
        let Some(file) = self.projects.file(&request.text_document.uri) else { return Ok(None) };
        let found = self.locate(file, request.position)?;
        if let Some(reference) = found.reference {
            let (id, range, entity) = (reference.id, reference.name_range, reference.target);
            return Ok(Some(Named { file, id, range, entity, is_declaration: false }));
        }
        let at = TextPosition::from(request.position);
        let declared = found.entity.filter(|entity| {
            entity.path == file.path
                && (entity.name_range.start..=entity.name_range.end).contains(&at)
        });
        Ok(declared.map(|entity| Named {
            file,
            id: entity.id.clone(),
            range: entity.name_range,
            entity: Some(entity),
            is_declaration: true,
        }))
    }

    pub(crate) fn hover(&self, request: AtPosition) -> Result<Value> {
        let named = self.named_at(&request)?.filter(|named| named.entity.is_some());
        let Some(Named { file, id, range, .. }) = named else { return Ok(Value::Null) };
        let entity = file.home.project.show(&ShowInput::new(id))?;
        let contents = if self.client.lists("textDocument/hover/contentFormat", "markdown") {
            json!({ "kind": "markdown", "value": describe(&entity, plan_core::internal::escape, "**") })
        } else {
            json!({ "kind": "plaintext", "value": describe(&entity, str::to_owned, "") })
        };
        Ok(json!({ "contents": contents, "range": protocol::range(range) }))
    }

    pub(crate) fn definition(&self, request: AtPosition) -> Result<Value> {
        let Some(Named { file, entity: Some(entity), .. }) = self.named_at(&request)? else {
            return Ok(Value::Null);
        };
        Ok(file.home.location(&entity.path, entity.name_range))
    }

    pub(crate) fn references(&self, request: ReferencesRequest) -> Result<Value> {
        let Some(Named { file, id, .. }) = self.named_at(&request.at)? else {
            return Ok(Value::Null);
        };
        let mut input = ReferencesInput::new(id);
        input.column_unit = self.client.column_unit();
        let found = file.home.project.references(&input)?;
        let mut locations = Vec::new();
        if request.context["includeDeclaration"] == true {
            let declarations = found.declarations.iter();
            locations.extend(declarations.map(|it| file.home.location(&it.path, it.name_range)));
        }
        locations
            .extend(found.references.iter().map(|it| file.home.location(&it.path, it.name_range)));
        Ok(locations.into())
    }
}

/// The text of a hover. `escape` keeps someone's words from being read as markup.
fn describe(entity: &Entity, escape: fn(&str) -> String, bold: &str) -> String {
    let words = |text: &str| escape(&protocol::label(text, TITLE_CHARACTERS));
    let mut heading = format!("{bold}{}{bold}", words(&entity.id));
    if entity.title != entity.id {
        heading += &format!(" {}", words(&entity.title));
    }
    let mut facts = vec![words(&entity.profile.type_name), words(&entity.status)];
    let counts = [Some(entity.progress), entity.step_progress, entity.child_progress];
    for Progress { done, total, unit, .. } in counts.into_iter().flatten().filter(|it| it.total > 0)
    {
        facts.push(format!("{done} of {total} {}", unit.as_str()));
    }
    facts.extend(entity.holder.as_deref().map(|holder| format!("claimed by {}", words(holder))));
    let mut paragraphs = vec![heading, facts.join(" · ")];
    if !entity.superseded_by.is_empty() {
        paragraphs.push(format!("Superseded by {}", words(&entity.superseded_by.join(", "))));
    }
    if !entity.blockers.is_empty() {
        let mut list = "Waits for:".to_owned();
        for blocker in entity.blockers.iter().take(SHOWN_BLOCKERS) {
            let link = entity.links.iter().find(|link| link.id == blocker.id);
            let title = link.map_or("", |link| &link.title);
            let status = blocker.status.as_deref().unwrap_or("missing");
            list += &format!("\n- {}", words(&format!("{} {title} ({status})", blocker.id)));
        }
        if entity.blockers.len() > SHOWN_BLOCKERS {
            list += &format!("\n- and {} more", entity.blockers.len() - SHOWN_BLOCKERS);
        }
        paragraphs.push(list);
    }
    paragraphs.join("\n\n")
}
