//! The sections that a caller gives for a new implementation plan.

use schemars::JsonSchema;
use serde::de::Error as _;
use serde::{Deserialize, Deserializer};
use serde_json::Value;

use super::Badge;
use crate::text::input::{OneOrMany, one_or_many};

/// What only a plan has. All text is Markdown.
#[derive(Debug, Clone, Default, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct PlanSections {
    /// Plans: what will be true when it is done.
    pub objective: Option<String>,
    /// Plans: what a reader must know first.
    pub context: Option<String>,
    /// Plans: the files that it touches. A string is a whole line: `src/a.rs (new) — why`.
    #[serde(default, deserialize_with = "lines_or_fields")]
    #[schemars(with = "OneOrMany<LineOr<NewFile>>")]
    pub files: Vec<NewFile>,
    /// Plans: the steps. A string is a whole line: `Do this. Why: … Verify: …`.
    #[serde(default, deserialize_with = "lines_or_fields")]
    #[schemars(with = "OneOrMany<LineOr<NewStep>>")]
    pub steps: Vec<NewStep>,
    /// Plans: the tests to write.
    #[serde(default, deserialize_with = "one_or_many")]
    #[schemars(with = "OneOrMany<String>")]
    pub tests: Vec<String>,
    /// Plans: how to check the whole, from end to end.
    #[serde(default, deserialize_with = "one_or_many")]
    #[schemars(with = "OneOrMany<String>")]
    pub verification: Vec<String>,
    /// Plans: what is left for later.
    #[serde(default, deserialize_with = "one_or_many")]
    #[schemars(with = "OneOrMany<String>")]
    pub next_steps: Vec<String>,
    /// Plans: what is still undecided.
    #[serde(default, deserialize_with = "one_or_many")]
    #[schemars(with = "OneOrMany<String>")]
    pub questions: Vec<String>,
}

/// A step of a new plan.
#[derive(Debug, Clone, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct NewStep {
    /// What to do. Given alone, it may go on with `Why:` and `Verify:`.
    pub text: String,
    /// Why.
    pub why: Option<String>,
    /// How to tell that it worked.
    pub verify: Option<String>,
}

/// A file that a new plan touches.
#[derive(Debug, Clone, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct NewFile {
    /// From the project root. Given alone, it may go on with a badge and a note.
    pub path: String,
    /// What happens to it.
    pub badge: Option<Badge>,
    /// What for.
    pub note: Option<String>,
}

impl PlanSections {
    /// Every text in it that is Markdown.
    pub(crate) fn texts_mut(&mut self) -> Vec<&mut String> {
        let mut texts = Vec::from_iter(self.objective.iter_mut().chain(&mut self.context));
        for list in
            [&mut self.tests, &mut self.verification, &mut self.next_steps, &mut self.questions]
        {
            texts.extend(list);
        }
        for step in &mut self.steps {
            texts.extend([&mut step.text].into_iter().chain(&mut step.why).chain(&mut step.verify));
        }
        for file in &mut self.files {
            // A path with a space in it is a whole line, with a note.
            if file.path.contains(' ') {
                texts.push(&mut file.path);
            }
            texts.extend(&mut file.note);
        }
        texts
    }
}

impl NewStep {
    /// A step with just this text.
    pub fn new(text: impl Into<String>) -> Self {
        text.into().into()
    }
}

impl NewFile {
    /// A file with just this path.
    pub fn new(path: impl Into<String>) -> Self {
        path.into().into()
    }
}

impl From<String> for NewStep {
    fn from(text: String) -> Self {
        Self { text, why: None, verify: None }
    }
}

impl From<String> for NewFile {
    fn from(path: String) -> Self {
        Self { path, badge: None, note: None }
    }
}

#[derive(JsonSchema)]
#[serde(untagged)]
#[schemars(inline)]
#[expect(dead_code, reason = "only its schema is used")]
enum LineOr<T> {
    Fields(T),
    Line(String),
}

fn lines_or_fields<'de, D, T>(deserializer: D) -> Result<Vec<T>, D::Error>
where
    D: Deserializer<'de>,
    T: From<String> + Deserialize<'de>,
{
    let read = |entry| match entry {
        Value::String(line) => Ok(line.into()),
        fields => T::deserialize(fields).map_err(D::Error::custom),
    };
    one_or_many(deserializer)?.into_iter().map(read).collect()
}
