//! `plan://index` and `plan://<type>/<id>`, which also answer under `refrakt://plan/`.

use std::sync::Arc;

use percent_encoding::percent_decode_str;
use plan_core::ops::{ListInput, ShowInput};
use plan_core::{Error, ErrorCode, Result};
use plan_store::Project;
use rmcp::model::{Resource, ResourceContents, ResourceTemplate};
use serde_json::{Map, json};

use crate::projects::Projects;
use crate::reply::{self, More};
use crate::tools;

const JSON: &str = "application/json";
const MARKDOWN: &str = "text/markdown";

pub(crate) fn listed() -> Vec<Resource> {
    let about = "Every entity's id, type, status, stage, title and file, a page at a time.";
    vec![Resource::new("plan://index", "index").with_description(about).with_mime_type(JSON)]
}

pub(crate) fn templates() -> Vec<ResourceTemplate> {
    let about = "The file of one entity, or its part of one, such as plan://work/WORK-012. The type may be a project's own.";
    vec![
        ResourceTemplate::new("plan://{type}/{id}", "entity")
            .with_description(about)
            .with_mime_type(MARKDOWN),
    ]
}

pub(crate) fn read(projects: &Projects, uri: &str) -> Result<Vec<ResourceContents>> {
    let unknown = || {
        Error::new(ErrorCode::NotFound, format!("there is no resource {uri}"))
            .with_hint("use plan://index or plan://<type>/<id>")
    };
    let (base, offset) = uri.split_once("?offset=").unwrap_or((uri, "0"));
    let offset = offset.parse().map_err(|_| unknown())?;
    let name = ["plan://", "refrakt://plan/"]
        .iter()
        .find_map(|scheme| base.strip_prefix(scheme))
        .ok_or_else(unknown)?;
    let project = projects.get(None, false)?;
    let mut notice = None;
    let (text, mime_type) = match name.split_once('/') {
        None if name == "index" => (index(&project, offset)?, JSON),
        None if name == "status" => {
            (tools::call(projects, "plan_status", Map::new(), Arc::new(|| false))?.text, JSON)
        }
        None => return Err(unknown()),
        Some((kind, id)) => {
            let plan = project.load()?;
            let entity = plan.show(&ShowInput::new(percent_decode_str(id).decode_utf8_lossy()))?;
            let has_type = entity.kind.as_str() == kind || entity.classification.type_name == kind;
            let file = plan.document(&entity.path).filter(|_| has_type).ok_or_else(unknown)?;
            notice = plan_core::internal::unreadable_notice(&entity.unreadable);
            // A task or a requirement is only a part of its file.
            let text = if entity.start_line.is_some() { &entity.body } else { file.text() };
            (page(text, offset, base), MARKDOWN)
        }
    };
    let mut contents = vec![ResourceContents::text(text, uri).with_mime_type(mime_type)];
    // The text of a file stays as it is, so the notice is a part of its own.
    contents.extend(notice.map(|notice| ResourceContents::text(notice, uri)));
    Ok(contents)
}

fn index(project: &Project, offset: usize) -> Result<String> {
    let mut input = ListInput::default();
    input.page.offset = offset;
    let list = project.list(&input)?;
    let entities = list.items.iter().map(|item| {
        json!({
            "id": item.id,
            "type": item.kind,
            "typeName": item.classification.type_name,
            "status": item.status,
            "stage": item.classification.stage,
            "title": item.title,
            "file": item.file,
        })
    });
    let mut output = Map::from_iter([
        ("entities".into(), entities.collect()),
        ("total".into(), json!(list.total)),
    ]);
    if !list.unreadable.is_empty() {
        output.insert("unreadable".into(), json!(list.unreadable));
    }
    let hint = "read plan://index?offset=<nextOffset> for more, or filter with plan_list";
    Ok(reply::fit(output, reply::DEFAULT_BYTES, More { paged: Some(("entities", offset)), hint }))
}

fn page(text: &str, offset: usize, uri: &str) -> String {
    let start = text.floor_char_boundary(offset);
    let end = text.floor_char_boundary(start + reply::CONTEXT_BYTES);
    match text.len() - end {
        0 => text[start..].to_owned(),
        rest => format!("{}\n\n[{rest} more bytes: read {uri}?offset={end}]", &text[start..end]),
    }
}
