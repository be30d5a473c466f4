//! One entity being edited.

use std::collections::{BTreeMap, HashSet};
use std::sync::Arc;

use super::Splice;
use crate::model::{Entity, Known, ProblemKind, Relation, Step};
use crate::syntax::Outline;
use crate::text::{Span, lines};
use crate::{Config, Document, Error, ErrorCode, Result};

/// An entity with the edits made so far. After each one the file is parsed again, so no span goes stale.
pub(crate) struct Draft<'a> {
    config: &'a Config,
    document: Document,
    entity: Arc<Entity>,
}

/// What an entity says. An edit states how it means to change this, and must change nothing else.
#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Meaning {
    pub id: String,
    pub title: Option<String>,
    pub attributes: BTreeMap<String, String>,
    pub sections: Vec<String>,
    pub criteria: Vec<(String, bool)>,
    pub steps: Vec<(String, bool)>,
    pub dependencies: HashSet<(Relation, String)>,
}

impl Meaning {
    fn of(entity: &Entity) -> Self {
        Self {
            id: entity.id.clone(),
            title: entity.title.clone(),
            attributes: entity.attribute_map(),
            sections: entity.sections.iter().map(|section| section.title.clone()).collect(),
            criteria: entity.criteria.iter().map(|c| (c.text.clone(), c.checked)).collect(),
            steps: entity.steps.iter().map(|s| (step_text(entity, s), s.done)).collect(),
            dependencies: entity.dependencies().map(|r| (r.relation, r.target.clone())).collect(),
        }
    }
}

/// What a step says, without the marks of the boxes nested in it. Those are criteria, with a state
/// of their own.
fn step_text(entity: &Entity, step: &Step) -> String {
    let first = entity.criteria.partition_point(|c| c.mark.start < step.action.start);
    let nested = entity.criteria[first..].iter().take_while(|c| c.mark.end <= step.action.end);
    let (mut text, mut start) = (String::new(), step.action.start);
    for criterion in nested {
        text += &entity.item_part(start..criterion.mark.start);
        start = criterion.mark.end;
    }
    text + &entity.item_part(start..step.action.end)
}

impl<'a> Draft<'a> {
    pub(super) fn open(config: &'a Config, document: &Document, id: &str) -> Result<Self> {
        let entity = sound_entity(document, id)?;
        Ok(Self { config, document: document.clone(), entity })
    }

    pub(super) fn into_document(self) -> Document {
        self.document
    }

    pub(crate) fn entity(&self) -> &Entity {
        &self.entity
    }

    /// Applies `splices`, provided that the result differs in meaning by just what `intend` does.
    pub(crate) fn splice(
        &mut self,
        splices: Vec<Splice>,
        intend: impl FnOnce(&mut Meaning),
    ) -> Result<()> {
        let mut intended = Meaning::of(&self.entity);
        intend(&mut intended);
        let source = &self.document.source;
        let bytes = source.encoding.encode(&Splice::apply(&source.text, splices));
        let document = Document::parse(&source.path, bytes, self.config);
        let entity = sound_entity(&document, &intended.id).map_err(|error| Error {
            code: document.refusal_code(),
            ..self.refusal(&error.message)
        })?;
        if Meaning::of(&entity) != intended {
            return Err(
                self.refusal("its sections, criteria or dependencies would not read back as meant")
            );
        }
        (self.document, self.entity) = (document, entity);
        Ok(())
    }

    /// Sets an attribute, or removes it for `None`.
    pub(crate) fn set(&mut self, name: &str, value: Option<&str>) -> Result<()> {
        let splices = self.entity.format.set_attribute(&self.entity, name, value)?;
        self.splice(splices, |meaning| match value {
            Some(value) => drop(meaning.attributes.insert(name.to_owned(), value.to_owned())),
            None => drop(meaning.attributes.remove(name)),
        })
    }

    /// Ticks or clears criteria, given by index.
    pub(crate) fn mark(&mut self, marks: &BTreeMap<usize, bool>) -> Result<()> {
        let splice = |(&index, &checked): (&usize, &bool)| {
            let criterion = &self.entity.criteria[index];
            tick(criterion.mark.clone(), criterion.boxed, checked)
        };
        self.splice(marks.iter().map(splice).collect(), |meaning| {
            marks.iter().for_each(|(&index, &checked)| meaning.criteria[index].1 = checked);
        })
    }

    /// Ticks or clears a plan's steps, given by index.
    pub(crate) fn mark_steps(&mut self, marks: &BTreeMap<usize, bool>) -> Result<()> {
        let splice = |(&index, &done): (&usize, &bool)| {
            let step = &self.entity.steps[index];
            tick(step.mark.clone(), step.boxed, done)
        };
        self.splice(marks.iter().map(splice).collect(), |meaning| {
            marks.iter().for_each(|(&index, &done)| meaning.steps[index].1 = done);
        })
    }

    /// Adds a block to the last section of this kind, or starts that section.
    pub(crate) fn append(
        &mut self,
        known: Known,
        block: &str,
        intend: impl FnOnce(&mut Meaning),
    ) -> Result<()> {
        let entity = self.entity.clone();
        if let Some(section) = entity.sections_of(known).next_back() {
            return self.splice(vec![self.after(section.span.clone(), block)?], intend);
        }
        // A resolution stays last.
        let index =
            entity.sections.iter().position(|section| section.known == Some(Known::Resolution));
        let end = index.map_or(entity.body.end, |index| entity.sections[index].span.start);
        let splice =
            self.after(entity.body.start..end, &format!("## {}\n\n{block}", known.name()))?;
        self.splice(vec![splice], |meaning| {
            meaning
                .sections
                .insert(index.unwrap_or(meaning.sections.len()), known.name().to_owned());
            intend(meaning);
        })
    }

    /// Puts `block` after the last line of `span` that is not blank.
    fn after(&self, span: Span, block: &str) -> Result<Splice> {
        let text = &self.entity.source.text;
        let open_fence =
            |kind| kind == ProblemKind::UnclosedFence && span.end == self.entity.body.end;
        let last = span.start + text[span.clone()].trim_end().len();
        if let Some(fence) = self.document.problems().iter().find(|p| open_fence(p.kind))
            && Outline::of(text).is_inert(last.saturating_sub(1))
        {
            let place = self.entity.source.place(fence.span.start);
            let why =
                format!("the code fence at {place} never closes, and would swallow the new text");
            return Err(self.refusal(&why).with_hint(&fence.hint));
        }
        let at = lines::end(text, last).min(span.end);
        let followed_on_its_line = at == span.end && at < text.len();
        Ok(Splice::insert(
            at,
            format!("\n\n{block}{}", if followed_on_its_line { "\n\n" } else { "" }),
        ))
    }

    fn refusal(&self, why: &str) -> Error {
        Error::new(ErrorCode::UnsafeEdit, format!("{} was not changed: {why}", self.entity.path()))
            .with_hint("reword the text, or edit the file by hand")
    }
}

/// Sets the mark of an item, and gives it a box if it has none.
fn tick(mark: Span, boxed: bool, checked: bool) -> Splice {
    let sign = if checked { "x" } else { " " };
    Splice::replace(mark, if boxed { sign.to_owned() } else { format!("[{sign}] ") })
}

/// The entity with this id, from a file that is not in doubt.
pub(super) fn sound_entity(document: &Document, id: &str) -> Result<Arc<Entity>> {
    document.doubt().map_or(Ok(()), Err)?;
    let entity = document.entities().iter().find(|entity| entity.id == id).cloned();
    entity
        .ok_or_else(|| Error::new(ErrorCode::UnsafeEdit, format!("{id} would not be found in it")))
}
