//! The ids in code that have one of the project's prefixes, and that nothing has.
//!
//! Most such ids are sample data. One is taken for a reference only where a comment cites it.

use std::collections::HashSet;

use super::judge::LONGEST_LINE;
use super::names::{is_in_comment, leading_label, leading_word};
use super::{CodeLine, files, numbers};
use crate::graph::{Graph, Target, Workspace};
use crate::schema::{Conventions, id};
use crate::text::Span;

/// What brings in an example, in lower case.
const EXAMPLE_SIGNS: &[&str] = &["e.g", "eg.", "eg:", "example", "such as", "like ", "usage"];

const QUOTES: [char; 3] = ['"', '\'', '`'];

/// One place at which code cites an id that nothing has.
pub(crate) struct UnknownId<'a> {
    /// With its prefix as the project writes it.
    pub id: String,
    pub line: &'a CodeLine,
    /// Where it stands in the line.
    pub span: Span,
}

pub(crate) struct UnknownIds<'a> {
    plan: &'a Workspace,
    /// Every id in use, read or not, in the loose spelling.
    known: HashSet<String>,
    /// The prefixes of the types in the formats that the project uses.
    prefixes: Vec<&'a str>,
}

impl<'a> UnknownIds<'a> {
    pub(crate) fn of(plan: &'a Workspace) -> Self {
        let graph = plan.entity_graph();
        let is_used = |format| graph.entities().any(|(_, entity)| entity.schema.format == format);
        let used = plan.config().types().filter(|schema| is_used(schema.format));
        let prefixes = used.filter_map(|schema| schema.prefix.as_deref()).collect();
        Self { plan, known: graph.ids().into_iter().map(id::loosely).collect(), prefixes }
    }

    /// An extended regular expression for the lines to look at, whatever their case.
    pub(crate) fn pattern(&self) -> Option<String> {
        let is_plain = |prefix: &&&str| prefix.bytes().all(|byte| byte.is_ascii_alphanumeric());
        let choices =
            self.prefixes.iter().filter(is_plain).map(|prefix| format!("{prefix}[- ][0-9]"));
        Some(Vec::from_iter(choices).join("|")).filter(|pattern| !pattern.is_empty())
    }

    pub(crate) fn find<'l>(&self, lines: &'l [CodeLine]) -> Vec<UnknownId<'l>> {
        let counts = |line: &&CodeLine| {
            line.text.len() <= LONGEST_LINE
                && !is_someone_elses(&line.path)
                && files::is_code(&line.path)
                && !files::is_plan(self.plan.config(), &line.path)
        };
        let mut cited = Vec::new();
        // The files that have such ids as values. Their comments are about those values.
        let mut with_samples = HashSet::new();
        for line in lines.iter().filter(counts) {
            for found in self.in_line(line) {
                let (before, after) =
                    (&line.text[..found.span.start], &line.text[found.span.end..]);
                if is_in_comment(before) {
                    if !is_example(before, after) && !is_known_to_be_elsewhere(before) {
                        cited.push(found);
                    }
                } else if before.ends_with(QUOTES) && after.starts_with(QUOTES) {
                    with_samples.insert(&line.path);
                }
            }
        }
        cited.retain(|found| !with_samples.contains(&found.line.path));
        cited
    }

    fn in_line<'l>(&self, line: &'l CodeLine) -> Vec<UnknownId<'l>> {
        let text = &line.text;
        let mut found = Vec::new();
        for (start, _) in text.match_indices(|c: char| c.is_ascii_alphabetic()) {
            // After a hyphen it is the end of some other name.
            let is_inside = |c: char| c.is_ascii_alphanumeric() || c == '-' || c == '_';
            if !text[..start].ends_with(is_inside)
                && let Some((id, length)) = self.leading_unknown(&text[start..])
            {
                found.push(UnknownId { id, line, span: start..start + length });
            }
        }
        found
    }

    /// The unknown id that `text` starts with, and its length there.
    fn leading_unknown(&self, text: &str) -> Option<(String, usize)> {
        let graph = self.plan.entity_graph();
        let word = leading_word(text);
        let prefix = *self.prefixes.iter().find(|prefix| prefix.eq_ignore_ascii_case(word))?;
        let after = &text[word.len()..];
        // Only a padded number in capitals, as in "ADR 0012", is an id without its hyphen.
        let spaced =
            after.strip_prefix(' ').filter(|digits| digits.starts_with('0') && word == prefix);
        let number = numbers::leading(after.strip_prefix('-').or(spaced)?)?;
        let length = word.len() + 1 + number.len();
        let id = format!("{prefix}-{number}");
        // What follows a full stop may count the sections of something that is there.
        let whole = id.split('.').next().unwrap_or(&id);
        if self.known.contains(&id::loosely(&id)) || self.known.contains(&id::loosely(whole)) {
            let label = leading_label(text[length..].strip_prefix('#')?)?;
            return missing_requirement(graph, &id, label).map(|id| (id, length + 1 + label.len()));
        }
        let is_in_any_case = self.plan.config().types().any(|schema| {
            schema.prefix.as_deref() == Some(prefix) && schema.conventions == Conventions::Foreign
        });
        // One small letter before a hyphen is mostly arithmetic, as in `m-1`.
        let is_variable = word.len() == 1 && word.starts_with(char::is_lowercase);
        let is_ours = (word == prefix || is_in_any_case) && !is_variable;
        is_ours.then_some((id, length))
    }
}

fn missing_requirement(graph: &Graph, spec: &str, label: &str) -> Option<String> {
    let Target::Resolved(node) = graph.lookup(spec) else { return None };
    let is_missing = graph.spec_of(node).is_some() && graph.part_of(spec, label).is_none();
    is_missing.then(|| format!("{spec}#{label}"))
}

/// Whether a file lies outside the project, or in a hidden folder, where tools keep their own files.
fn is_someone_elses(file: &str) -> bool {
    file.starts_with('.') && file.contains('/') && !file.starts_with(".github/")
}

/// Whether the words before an id say that it is not in the plan, as "the library's" and "former" do.
fn is_known_to_be_elsewhere(before: &str) -> bool {
    let before = before.trim_end();
    ["'s", "’s", "'s own", "upstream", "former", "formerly"]
        .iter()
        .any(|words| before.ends_with(words))
}

/// Whether a comment gives the id between these two texts as an example.
fn is_example(before: &str, after: &str) -> bool {
    // The quotes that open a docstring quote nothing.
    let before = before.trim_start().trim_start_matches("\"\"\"").to_lowercase();
    // A flag of a command only looks like a comment of SQL.
    let is_flag =
        before.strip_prefix("--").is_some_and(|rest| rest.starts_with(char::is_alphabetic));
    is_flag
        || EXAMPLE_SIGNS.iter().any(|sign| before.contains(sign))
        || before.matches('"').count() % 2 == 1 && after.contains('"')
        || before.ends_with(QUOTES) && after.starts_with(QUOTES)
}
