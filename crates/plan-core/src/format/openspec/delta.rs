//! Reads a delta: what a change adds to one spec, modifies in it, removes from it and renames.

use std::collections::HashSet;
use std::sync::Arc;

use super::checks::{Faults, Kind, and_more};
use super::layout::{Layout, Requirement, Role, requirement_name};
use super::scan::{self, Lines};
use crate::format::ParsedFile;
use crate::model::FormatData;
use crate::text::words::excerpt;
use crate::text::{Source, Span};

const BULLETS: [char; 3] = ['-', '*', '+'];

const SECTION_HINT: &str = "use the heading `## ADDED Requirements`, or MODIFIED, REMOVED or RENAMED, with nothing after it";
const RENAME_HINT: &str =
    "write \"- FROM: `### Requirement: Old`\", and under it \"- TO: `### Requirement: New`\"";

const RENAMES: &str = "renames";
const RENAMES_TO: &str = "renames a requirement to";
const REMOVES: &str = "removes";
const MODIFIES: &str = "modifies";
const ADDS: &str = "adds";

/// The operations that cannot both name one requirement, each pair in the order in which they are applied.
const CONTRADICTIONS: [(&str, &str); 6] = [
    (RENAMES, REMOVES),
    (RENAMES, MODIFIES),
    (RENAMES_TO, ADDS),
    (REMOVES, MODIFIES),
    (REMOVES, ADDS),
    (MODIFIES, ADDS),
];

#[derive(Debug, Default)]
pub(super) struct Delta {
    pub added: Vec<Requirement>,
    pub modified: Vec<Requirement>,
    pub removed: Vec<Named>,
    /// Each old name with its new one.
    pub renamed: Vec<(Named, Named)>,
    /// Whether it has a section for any of the four operations.
    pub has_sections: bool,
    /// What is wrong with it, whatever its spec says.
    pub faults: Faults,
}

/// A line that names a requirement.
#[derive(Debug)]
pub(super) struct Named {
    pub name: String,
    pub span: Span,
}

pub(super) fn read(source: &Arc<Source>) -> ParsedFile {
    scan::checked(source, || {
        let mut parsed = ParsedFile::default();
        let mut layout = Layout::of(&source.text);
        if let Some(problem) = layout.overlong_name() {
            parsed.refuse(problem);
            return parsed;
        }
        let unclosed_fence = layout.unclosed_fence.take();
        let mut delta = Delta::of(source, layout);
        if let Some(fence) = unclosed_fence {
            let says = "has a code fence that never closes, so all after it is read as code";
            delta.faults.add(Kind::Unseen, source, &fence.span, says, &fence.hint);
        }
        parsed.format_data = Some(FormatData::new(delta));
        parsed
    })
}

impl Delta {
    fn of(source: &Arc<Source>, layout: Layout) -> Self {
        let mut delta = Self::default();
        for section in &layout.sections {
            delta.has_sections |= section.role.is_operation();
            match section.role {
                Role::Removed => delta.read_removals(source, section.span.clone()),
                Role::Renamed => delta.read_renames(source, section.span.clone()),
                _ => {}
            }
        }
        layout.check_lookalikes(source, &mut delta.faults);
        let mut ignored = Vec::new();
        for requirement in layout.requirements {
            match requirement.under {
                Role::Added => delta.added.push(requirement),
                Role::Modified => delta.modified.push(requirement),
                Role::Removed | Role::Renamed => {}
                Role::Requirements | Role::Other => ignored.push(requirement),
            }
        }
        for requirement in delta.added.iter().chain(&delta.modified) {
            requirement.check(source, &mut delta.faults);
        }
        delta.check_operations(source);
        if delta.is_empty() {
            delta.report_emptiness(source);
        } else if let Some(first) = ignored.first() {
            let says = format!(
                "has the requirement \"{}\" under no operation, so archiving drops it{}",
                excerpt(&first.name),
                and_more(ignored.len() - 1)
            );
            delta.faults.add(Kind::Unseen, source, &first.heading, &says, SECTION_HINT);
        }
        delta
    }

    fn is_empty(&self) -> bool {
        self.added.len() + self.modified.len() + self.removed.len() + self.renamed.len() == 0
    }

    fn report_emptiness(&mut self, source: &Arc<Source>) {
        if self.has_sections {
            let says = "has a delta that names no requirement";
            let hint = "write each as `### Requirement: Name`";
            self.faults.add(Kind::NoDelta, source, &(0..0), says, hint);
        } else {
            let says = "has a delta with no section for an operation";
            self.faults.add(Kind::NoDelta, source, &(0..0), says, SECTION_HINT);
        }
    }

    fn read_removals(&mut self, source: &Source, section: Span) {
        for line in Lines::within(&source.text, section).filter(|line| !line.is_code) {
            let bullet = line.text.trim_start().strip_prefix(BULLETS);
            let name = bullet.map_or_else(|| requirement_name(line.text), quoted_name);
            self.removed.extend(name.map(|name| Named { name: name.to_owned(), span: line.span }));
        }
    }

    fn read_renames(&mut self, source: &Arc<Source>, section: Span) {
        let mut unpaired = Vec::new();
        let mut from = None;
        for line in Lines::within(&source.text, section).filter(|line| !line.is_code) {
            let words = line.text.trim_start().trim_start_matches(BULLETS).trim_start();
            let Some((side @ ("FROM" | "TO"), rest)) = words.split_once(':') else { continue };
            let Some(name) = quoted_name(rest) else {
                let says = format!("has a {side} line that does not quote a requirement's heading");
                self.faults.add(Kind::Unseen, source, &line.span, &says, RENAME_HINT);
                continue;
            };
            let named = Named { name: name.to_owned(), span: line.span };
            if side == "FROM" {
                unpaired.extend(from.replace(named));
            } else if let Some(from) = from.take() {
                self.renamed.push((from, named));
            } else {
                unpaired.push(named);
            }
        }
        for half in unpaired.iter().chain(&from) {
            let says = format!("has only half of a rename for \"{}\"", excerpt(&half.name));
            self.faults.add(Kind::Conflict, source, &half.span, &says, RENAME_HINT);
        }
    }

    /// Notes each requirement that is in two operations which do not go together.
    fn check_operations(&mut self, source: &Arc<Source>) {
        let mut uses = Vec::new();
        uses.extend(self.renamed.iter().map(|(from, _)| (RENAMES, &from.name, &from.span)));
        uses.extend(self.renamed.iter().map(|(_, to)| (RENAMES_TO, &to.name, &to.span)));
        uses.extend(self.removed.iter().map(|one| (REMOVES, &one.name, &one.span)));
        uses.extend(self.modified.iter().map(|one| (MODIFIES, &one.name, &one.heading)));
        uses.extend(self.added.iter().map(|one| (ADDS, &one.name, &one.heading)));

        let mut seen = HashSet::new();
        for (verb, name, span) in uses {
            let quoted = excerpt(name);
            let mut rivals = CONTRADICTIONS.iter().filter(|(_, later)| *later == verb);
            if !seen.insert(format!("{verb}:{name}")) {
                let says = format!("{verb} \"{quoted}\" twice");
                self.faults.add(Kind::Conflict, source, span, &says, "keep one of the two");
            } else if let Some((earlier, _)) =
                rivals.find(|(earlier, _)| seen.contains(&format!("{earlier}:{name}")))
            {
                let says = format!("both {earlier} and {verb} \"{quoted}\"");
                let hint = match (*earlier, verb) {
                    (RENAMES, MODIFIES) => "modify it under its new name",
                    _ => "keep one of the two",
                };
                self.faults.add(Kind::Conflict, source, span, &says, hint);
            }
        }
    }
}

/// The name in a heading that is quoted on a line, with or without backticks.
fn quoted_name(quote: &str) -> Option<&str> {
    let quote = quote.trim();
    let heading = quote.strip_prefix('`').unwrap_or(quote);
    requirement_name(heading.strip_suffix('`').unwrap_or(heading))
}
