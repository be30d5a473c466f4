//! Reads a brief. Any Markdown will do: most reports follow no template.

use std::sync::Arc;

use super::Evidence;
use crate::format::{Reading, body};
use crate::model::{Attribute, Entity};
use crate::syntax::Outline;
use crate::text::{Source, lines};

/// `file` is its path within the research folder. Without `.md`, that is its id until an entry names it.
// Out of line, so that a JavaScript engine need not optimise it along with its busy caller.
#[inline(never)]
pub(in crate::format) fn read(source: &Arc<Source>, outline: &Outline, file: &str) -> Reading {
    let text = &source.text;
    let id = file.rsplit_once('.').map_or(file, |(stem, _)| stem).to_owned();
    let mut entity = super::entity(source, id, 0..lines::end(text, 0), 0..text.len());
    // A report asks for nothing, so its boxes are no criteria, and odd ones no problem.
    body::read(&mut entity, outline, &mut Vec::new());
    entity.criteria.clear();
    entity.attributes = header(&entity, outline);
    let task = entity.attribute("task").map(|task| super::cites(&task.value, &task.value_span));
    entity.references.extend(task);
    let evidence = Evidence::read(&mut entity, outline);
    Reading { entities: vec![Arc::new(entity)], evidence: Some(evidence), ..Reading::default() }
}

/// The lines such as `**Status**: complete` above the first section.
fn header(entity: &Entity, outline: &Outline) -> Vec<Attribute> {
    let text = &entity.source.text;
    let end = entity.sections.first().map_or(text.len(), |section| section.span.start);
    let mut found: Vec<Attribute> = Vec::new();
    for line in lines::spans(text, 0..end).filter(|line| !outline.is_inert(line.start)) {
        let bold = text[line.clone()].trim_start_matches(['-', '>', ' ']).strip_prefix("**");
        let Some((label, rest)) = bold.and_then(|bold| bold.split_once("**")) else { continue };
        let name = label.trim_end_matches(':').to_lowercase();
        let value = rest.trim_start_matches(':');
        if ["task", "date", "status"].contains(&name.as_str())
            && found.iter().all(|earlier| earlier.name != name)
        {
            let span = lines::trim(text, line.end - value.len()..line.end);
            found.push(body::attribute(entity.kind, &name, value.trim().to_owned(), line, span));
        }
    }
    found.retain(|attribute| attribute.name != "task" || attribute.value != "none");
    found
}
