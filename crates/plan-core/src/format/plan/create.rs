//! Writes a new implementation plan.

use super::PREFIX;
use super::list_steps::escape_labels;
use crate::format::NewEntity;
use crate::format::shared::front_matter::scalar;
use crate::format::shared::prose;
use crate::model::{NewFile, NewStep};
use crate::schema::{Schema, SectionRole};
use crate::syntax::Outline;
use crate::syntax::inline::escape_heading;
use crate::text::lines;
use crate::text::words::squeeze;
use crate::{Error, Result};

/// The name of the file, which is also the plan's id, and its text.
pub(in crate::format) fn new_file(new: &NewEntity, schema: &Schema) -> Result<(String, String)> {
    let entry = |(name, value): &(String, String)| format!("{name}: {}\n", scalar(value));
    let entries: String = new.fields.iter().map(entry).collect();
    Ok((format!("{}.md", new.id), format!("---\n{entries}---\n\n{}\n", body(new, schema)?)))
}

fn body(new: &NewEntity, schema: &Schema) -> Result<String> {
    let plan = &new.plan;
    let safe = |text: &str| prose::note(text, schema);
    let prose = |text: &Option<String>| text.as_deref().map(safe).unwrap_or_default();
    let all_safe = |entries: &[String]| entries.iter().map(|entry| safe(entry)).collect();
    let bullet = |_| "- ".to_owned();
    let bullets = |what, entries| list(what, all_safe(entries), &bullet);
    let numbers = |number| format!("{number}. ");
    let files = plan.files.iter().map(|file| file.line(&safe)).collect();
    let steps = plan.steps.iter().map(|step| step.lines(&safe)).collect();
    let criteria = new.criteria.iter().map(|text| safe(&squeeze(text))).collect();
    let sections = [
        (SectionRole::Objective, prose(&plan.objective)),
        (SectionRole::Context, prose(&plan.context)),
        (SectionRole::Files, list("file", files, &bullet)?),
        (SectionRole::Steps, list("step", steps, &|n| numbers(n) + BOX)?),
        (SectionRole::Tests, bullets("test", &plan.tests)?),
        (SectionRole::AcceptanceCriteria, list("criterion", criteria, &|_| format!("- {BOX}"))?),
        (SectionRole::Verification, list("check", all_safe(&plan.verification), &numbers)?),
        (SectionRole::NextSteps, bullets("next step", &plan.next_steps)?),
        (SectionRole::Questions, bullets("question", &plan.questions)?),
    ];

    let mut blocks = vec![format!("# {PREFIX} {}", escape_heading(new.title))];
    let given = new.body.as_deref().filter(|body| !body.trim().is_empty());
    blocks.extend(given.map(|body| prose::body(body, schema)));
    for (role, content) in sections {
        // Empty headings show what to fill in, and unlike placeholder text they claim nothing.
        let to_fill = given.is_none() && new.schema.required_sections.contains(&role);
        if to_fill || !content.is_empty() {
            blocks.push(format!("## {}\n\n{content}", role.name()).trim_end().to_owned());
        }
    }
    Ok(blocks.join("\n\n"))
}

const BOX: &str = "[ ] ";

/// One item per entry, with its later lines indented under its marker.
fn list(what: &str, entries: Vec<String>, marker: &dyn Fn(usize) -> String) -> Result<String> {
    let mut written = Vec::new();
    for (entry, number) in entries.into_iter().zip(1..) {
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

pub(super) fn starts_with_box(entry: &str) -> bool {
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
