//! Definition and references. They work on an id in any file of a project.

use plan_core::Result;
use plan_core::ops::{
    LocateInput, LocateOutput, LocatedEntity, ReferencesInput, TextPosition, TextRange,
};
use serde::Deserialize;
use serde_json::Value;

use crate::projects::File;
use crate::protocol::{AtPosition, Position};
use crate::server::Server;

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
        let TextPosition { line, column, .. } = position.into();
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
