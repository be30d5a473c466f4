//! The sections of a new implementation plan.

use schemars::JsonSchema;
use serde::de::Error as _;
use serde::{Deserialize, Deserializer};
use serde_json::Value;

use super::NewItem;
use super::ids::Keys;
use crate::edit::prose;
use crate::format::plan::{PREFIX, escape_labels};
use crate::input::{OneOrMany, one_or_many};
use crate::model::{Badge, Known};
use crate::syntax::Outline;
use crate::syntax::inline::escape_heading;
use crate::text::lines;
use crate::text::words::squeeze;
use crate::{Error, Result};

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

pub(super) fn body(item: &NewItem, title: &str, keys: &Keys) -> Result<String> {
    let plan = &item.plan;
    let safe = |text: &str| prose::note(&keys.in_prose(text));
    let prose = |text: &Option<String>| text.as_deref().map(safe).unwrap_or_default();
    let bullets =
        |what, entries: &[String]| list(what, entries.iter().map(|e| safe(e)), |_| "- ".into());
    let numbers = |number| format!("{number}. ");
    let criteria = item.criteria.iter().map(|text| safe(&squeeze(text)));
    let sections = [
        (Known::Objective, prose(&plan.objective)),
        (Known::Context, prose(&plan.context)),
        (Known::Files, list("file", plan.files.iter().map(|f| f.line(&safe)), |_| "- ".into())?),
        (
            Known::Steps,
            list("step", plan.steps.iter().map(|s| s.lines(&safe)), |n| numbers(n) + BOX)?,
        ),
        (Known::Tests, bullets("test", &plan.tests)?),
        (Known::AcceptanceCriteria, list("criterion", criteria, |_| format!("- {BOX}"))?),
        (Known::Verification, list("check", plan.verification.iter().map(|e| safe(e)), numbers)?),
        (Known::NextSteps, bullets("next step", &plan.next_steps)?),
        (Known::Questions, bullets("question", &plan.questions)?),
    ];

    let mut blocks = vec![format!("# {PREFIX} {}", escape_heading(title))];
    let given = item.body.as_deref().filter(|body| !body.trim().is_empty());
    blocks.extend(given.map(|body| prose::body(&keys.in_prose(body))));
    for (known, content) in sections {
        // Empty headings show what to fill in, and unlike placeholder text they claim nothing.
        let to_fill = given.is_none() && Known::required(item.kind).contains(&known);
        if to_fill || !content.is_empty() {
            blocks.push(format!("## {}\n\n{content}", known.name()).trim_end().to_owned());
        }
    }
    Ok(blocks.join("\n\n"))
}

const BOX: &str = "[ ] ";

/// One item per entry, with its later lines indented under its marker.
fn list(
    what: &str,
    entries: impl Iterator<Item = String>,
    marker: impl Fn(usize) -> String,
) -> Result<String> {
    let mut written = Vec::new();
    for (entry, number) in entries.zip(1..) {
        if entry.is_empty() {
            return Err(Error::invalid(format!("the text of {what} {number} is empty")));
        }
        let mut marker = marker(number);
        let margin = " ".repeat(marker.trim_end_matches(BOX).len());
        // After a bullet, text that starts with a box would be a criterion.
        if !marker.ends_with(BOX) && starts_with_box(&entry) {
            marker.push('\\');
        }
        written.extend(lines::split(&entry).enumerate().map(|(index, line)| match index {
            0 => format!("{marker}{line}"),
            _ if line.is_empty() => String::new(),
            _ => format!("{margin}{line}"),
        }));
    }
    Ok(written.join("\n"))
}

fn starts_with_box(entry: &str) -> bool {
    let item = format!("- {entry}");
    Outline::of(&item).items.first().is_some_and(|first| first.mark(&item).is_some())
}

impl NewStep {
    fn lines(&self, safe: &dyn Fn(&str) -> String) -> String {
        if self.why.is_none() && self.verify.is_none() || self.text.trim().is_empty() {
            return safe(&self.text);
        }
        let mut lines = escape_labels(&safe(&self.text));
        for (label, part) in [("Why:", &self.why), ("Verify:", &self.verify)] {
            let part = escape_labels(&safe(part.as_deref().unwrap_or_default()));
            if !part.is_empty() {
                let is_block =
                    part.starts_with("```") || part.starts_with("~~~") || part.starts_with("- ");
                let before = if lines::split(&lines).last().is_some_and(|l| l.starts_with("- ")) {
                    "\n\n"
                } else {
                    "\n"
                };
                lines += &format!("{before}{label}{}{part}", if is_block { "\n" } else { " " });
            }
        }
        lines
    }
}

impl NewFile {
    fn line(&self, safe: &dyn Fn(&str) -> String) -> String {
        let path = squeeze(&self.path);
        let is_line = self.badge.is_none() && self.note.is_none() && path.contains([' ', '`']);
        if is_line || path.is_empty() {
            return safe(&path);
        }
        let badge = self.badge.map(|badge| format!(" ({})", badge.as_str()));
        let note = self.note.as_deref().map(|note| safe(&squeeze(note))).filter(|n| !n.is_empty());
        let note = note.map(|note| format!(" — {note}"));
        format!(
            "`{}`{}{}",
            path.trim_matches('`'),
            badge.unwrap_or_default(),
            note.unwrap_or_default()
        )
    }
}
