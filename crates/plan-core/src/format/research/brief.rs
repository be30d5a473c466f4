//! Reads a brief. Any Markdown will do: most reports follow no template.

use std::sync::Arc;

use super::{Evidence, Research};
use crate::format::ParsedFile;
use crate::format::shared::body;
use crate::model::{Attribute, Entity, FormatData, Reference};
use crate::schema::Relation;
use crate::syntax::Outline;
use crate::text::{Source, lines, path};

impl Research {
    pub(super) fn read_brief(&self, source: &Arc<Source>) -> ParsedFile {
        let outline = Outline::of(&source.text);
        ParsedFile::of_markdown(source, &outline, || {
            let entities = vec![Arc::new(self.brief(source, &outline))];
            ParsedFile { entities, ..ParsedFile::default() }
        })
    }

    /// Its path within the research folder, without `.md`, is its id until an entry names it.
    fn brief(&self, source: &Arc<Source>, outline: &Outline) -> Entity {
        let text = &source.text;
        let file = path::relative(&source.path, &self.dir).unwrap_or(&source.path);
        let id = file.rsplit_once('.').map_or(file, |(stem, _)| stem).to_owned();
        let mut entity = self.entity(source, id, 0..lines::end(text, 0), 0..text.len());
        // A report asks for nothing, so its boxes are no criteria, and odd ones no problem.
        body::read(&mut entity, outline, &mut Vec::new());
        entity.criteria.clear();
        entity.attributes = header(&entity, outline);
        if let Some(task) = entity.attribute("task") {
            let task =
                Reference::new(Relation::Cites, &task.value, source, task.value_span.clone());
            entity.references.push(task);
        }
        let evidence = Evidence::read(&mut entity, outline, &self.schema);
        entity.format_data = Some(FormatData::new(evidence));
        entity
    }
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
            found.push(body::attribute(&entity.schema, &name, value.trim().to_owned(), line, span));
        }
    }
    found.retain(|attribute| attribute.name != "task" || attribute.value != "none");
    found
}
