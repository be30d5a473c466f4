//! What `edit` is asked for.

use schemars::JsonSchema;
use serde::Deserialize;

use crate::text::input::{OneOrMany, one_or_many};
use crate::{Error, Result, limits};

/// Asks for changes to what one entity says. They are written together, or not at all.
///
/// Every text and number refers to the entity as it was before the call.
#[derive(Debug, Clone, Default, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
#[non_exhaustive]
pub struct EditInput {
    /// Its id.
    pub id: String,
    /// Its new title, as plain text. Its file keeps its name.
    pub title: Option<String>,
    /// The sections to replace or to start. Criteria and steps that keep their wording keep their ticks.
    #[serde(default, deserialize_with = "one_or_many")]
    #[schemars(with = "OneOrMany<SectionText>")]
    pub set_section: Vec<SectionText>,
    /// The sections to remove, by their headings.
    #[serde(default, deserialize_with = "one_or_many")]
    #[schemars(with = "OneOrMany<String>")]
    pub remove_section: Vec<String>,
    /// Words to replace. Each `old` must occur exactly once, however the file wraps it.
    #[serde(default, deserialize_with = "one_or_many")]
    #[schemars(with = "OneOrMany<Replacement>")]
    pub replace: Vec<Replacement>,
    /// The criteria to add.
    #[serde(default, deserialize_with = "one_or_many")]
    #[schemars(with = "OneOrMany<String>")]
    pub add_criterion: Vec<String>,
    /// `old` is the whole text of a criterion, or a part that only it has. Its tick stays.
    #[serde(default, deserialize_with = "one_or_many")]
    #[schemars(with = "OneOrMany<Replacement>")]
    pub reword_criterion: Vec<Replacement>,
    /// The criteria to remove, each by its whole text or a part that only it has.
    #[serde(default, deserialize_with = "one_or_many")]
    #[schemars(with = "OneOrMany<String>")]
    pub remove_criterion: Vec<String>,
    /// Plans: the steps to add at the end, each as `Do this. Why: … Verify: …`.
    #[serde(default, deserialize_with = "one_or_many")]
    #[schemars(with = "OneOrMany<String>")]
    pub add_step: Vec<String>,
    /// Plans: the steps to reword. A Why or a Verify stays, unless the new text has one.
    #[serde(default, deserialize_with = "one_or_many")]
    #[schemars(with = "OneOrMany<StepText>")]
    pub reword_step: Vec<StepText>,
    /// Plans: the steps to remove, counted from 1 through the whole plan.
    #[serde(default, deserialize_with = "one_or_many")]
    #[schemars(with = "OneOrMany<usize>")]
    pub remove_step: Vec<usize>,
    /// Plans: the steps to move, each to the place of another.
    #[serde(default, deserialize_with = "one_or_many")]
    #[schemars(with = "OneOrMany<StepMove>")]
    pub move_step: Vec<StepMove>,
    /// Plans: the files to list, each as a path or a whole line: `src/a.rs (new) — why`.
    #[serde(default, deserialize_with = "one_or_many")]
    #[schemars(with = "OneOrMany<String>")]
    pub add_file: Vec<String>,
    /// Plans: the files to reword. `old` is a path, and `new` a path or a whole line.
    #[serde(default, deserialize_with = "one_or_many")]
    #[schemars(with = "OneOrMany<Replacement>")]
    pub reword_file: Vec<Replacement>,
    /// Plans: the paths to list no longer.
    #[serde(default, deserialize_with = "one_or_many")]
    #[schemars(with = "OneOrMany<String>")]
    pub remove_file: Vec<String>,
    /// Refuse unless its file still has this revision.
    pub if_revision: Option<String>,
    /// Give the changes as a diff, and change nothing.
    #[serde(default)]
    pub dry_run: bool,
}

/// A section with all its text.
#[derive(Debug, Clone, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct SectionText {
    /// Its heading.
    pub name: String,
    /// The Markdown that stands under the heading.
    pub text: String,
}

impl SectionText {
    /// The section `name` with this text.
    pub fn new(name: impl Into<String>, text: impl Into<String>) -> Self {
        Self { name: name.into(), text: text.into() }
    }
}

/// A text, and what is to stand in its place.
#[derive(Debug, Clone, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Replacement {
    /// What is there.
    pub old: String,
    /// What is to be there, as Markdown.
    pub new: String,
}

impl Replacement {
    /// Puts `new` in the place of `old`.
    pub fn new(old: impl Into<String>, new: impl Into<String>) -> Self {
        Self { old: old.into(), new: new.into() }
    }
}

/// A step with its new text.
#[derive(Debug, Clone, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct StepText {
    /// Its number, counted from 1 through the whole plan.
    pub step: usize,
    /// What to do. It may go on with `Why:` and `Verify:`.
    pub text: String,
}

impl StepText {
    /// The step with this number and this text.
    pub fn new(step: usize, text: impl Into<String>) -> Self {
        Self { step, text: text.into() }
    }
}

/// A step that takes the place of another.
#[derive(Debug, Clone, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct StepMove {
    /// Its number. Steps that the same call adds count on from the last.
    pub from: usize,
    /// The number of the other step. It goes before one above it, and after one below it.
    pub to: usize,
}

impl StepMove {
    /// Moves the step `from` to the place of the step `to`.
    pub fn new(from: usize, to: usize) -> Self {
        Self { from, to }
    }
}

impl EditInput {
    /// An edit of this id that changes nothing yet.
    pub fn new(id: impl Into<String>) -> Self {
        Self { id: id.into(), ..Self::default() }
    }

    /// Every text that is to be written.
    pub(in crate::ops) fn new_texts_mut(&mut self) -> Vec<&mut String> {
        let mut texts = Vec::from_iter(&mut self.title);
        texts.extend(self.set_section.iter_mut().map(|section| &mut section.text));
        texts.extend(self.reword_step.iter_mut().map(|step| &mut step.text));
        for list in [&mut self.replace, &mut self.reword_criterion, &mut self.reword_file] {
            texts.extend(list.iter_mut().map(|replacement| &mut replacement.new));
        }
        for list in [&mut self.add_criterion, &mut self.add_step, &mut self.add_file] {
            texts.extend(list);
        }
        texts
    }

    pub(super) fn changes_to_criteria(&self) -> usize {
        self.add_criterion.len() + self.reword_criterion.len() + self.remove_criterion.len()
    }

    pub(super) fn changes_to_steps(&self) -> usize {
        self.add_step.len() + self.reword_step.len() + self.remove_step.len() + self.move_step.len()
    }

    pub(super) fn changes_to_files(&self) -> usize {
        self.add_file.len() + self.reword_file.len() + self.remove_file.len()
    }

    pub(super) fn check(&self) -> Result<()> {
        let to_prose = self.set_section.len() + self.remove_section.len() + self.replace.len();
        let to_parts =
            self.changes_to_criteria() + self.changes_to_steps() + self.changes_to_files();
        let count = usize::from(self.title.is_some()) + to_prose + to_parts;
        if count == 0 {
            return Err(Error::invalid("nothing to change was given"));
        }
        // Each of them costs one more pass over the file.
        limits::check(count, "changes", limits::REQUEST_NAMES)?;

        let mut texts: Vec<_> = self.title.iter().map(|text| ("title", text)).collect();
        texts.extend(self.add_criterion.iter().map(|text| ("criterion", text)));
        texts.extend(self.reword_criterion.iter().map(|reword| ("criterion", &reword.new)));
        texts.extend(self.add_step.iter().map(|text| ("step", text)));
        texts.extend(self.reword_step.iter().map(|reword| ("step", &reword.text)));
        texts.extend(self.add_file.iter().map(|text| ("file", text)));
        texts.extend(self.reword_file.iter().map(|reword| ("file", &reword.new)));
        match texts.into_iter().find(|(_, text)| text.trim().is_empty()) {
            Some((what, _)) => Err(Error::invalid(format!("the new text of a {what} is empty"))),
            None => Ok(()),
        }
    }
}

/// The fields that a caller may try on `update`, each with the one that `edit` has for it.
const MISPLACED: &[(&str, &str)] = &[
    ("body", "setSection"),
    ("description", "setSection"),
    ("criteria", "addCriterion"),
    ("criterion", "addCriterion"),
    ("steps", "addStep"),
    ("files", "addFile"),
];

const FIELDS: &str = "title setSection removeSection replace addCriterion rewordCriterion removeCriterion \
    addStep rewordStep removeStep moveStep addFile rewordFile removeFile";

/// Adds to the refusal of an `update` that was given content. It is no hint, since a batch would lose that.
pub(in crate::ops) fn point_here(error: Error) -> Error {
    let unknown =
        error.message.strip_prefix("unknown field `").and_then(|rest| rest.split('`').next());
    match unknown.and_then(edit_field_for) {
        Some(field) => {
            let message =
                format!("{}: `update` changes state, and `edit` has `{field}`", error.message);
            Error::invalid(message)
        }
        None => error,
    }
}

/// The field of `edit` that does what a caller means by `name`, in the spelling of JSON or of a flag.
pub fn edit_field_for(name: &str) -> Option<&'static str> {
    let name = name.replace(['-', '_'], "");
    let own = FIELDS.split(' ').map(|field| (field, field));
    let mut all = own.chain(MISPLACED.iter().copied());
    all.find(|(known, _)| known.eq_ignore_ascii_case(&name)).map(|(_, field)| field)
}
