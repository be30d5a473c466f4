//! The sections and requirements of a spec or a delta, which are written alike.

use std::sync::Arc;

use super::checks::{Faults, Kind, and_more};
use super::scan::{Line, Lines, after_caseless};
use crate::format::shared::bounds;
use crate::limits;
use crate::model::Problem;
use crate::text::words::excerpt;
use crate::text::{Source, Span};

#[derive(Debug, Default)]
pub(super) struct Layout {
    pub sections: Vec<Section>,
    pub requirements: Vec<Requirement>,
    /// The other headings of the third level that seem to be meant as requirements.
    pub lookalikes: Vec<Span>,
    pub unclosed_fence: Option<Problem>,
}

/// What a second-level heading starts.
#[derive(Debug)]
pub(super) struct Section {
    pub role: Role,
    pub heading: Span,
    pub span: Span,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Role {
    Requirements,
    Added,
    Modified,
    Removed,
    Renamed,
    Other,
}

#[derive(Debug, Clone)]
pub(super) struct Requirement {
    pub name: String,
    pub heading: Span,
    /// From its heading to the next requirement or section.
    pub span: Span,
    /// The role of the section that it is in.
    pub under: Role,
    /// The name of each heading of the fourth level.
    pub scenarios: Vec<String>,
    has_text: bool,
    /// Whether its text says SHALL or MUST.
    is_binding: bool,
    has_scenario_with_steps: bool,
}

/// What the lines that are being read belong to.
#[derive(Clone, Copy, PartialEq)]
enum Within {
    RequirementText,
    Scenario,
    Neither,
}

impl Role {
    fn of(title: &str) -> Self {
        let roles = [
            ("Requirements", Self::Requirements),
            ("ADDED Requirements", Self::Added),
            ("MODIFIED Requirements", Self::Modified),
            ("REMOVED Requirements", Self::Removed),
            ("RENAMED Requirements", Self::Renamed),
        ];
        let found = roles.iter().find(|(name, _)| name.eq_ignore_ascii_case(title));
        found.map_or(Self::Other, |&(_, role)| role)
    }

    pub(super) fn is_operation(self) -> bool {
        !matches!(self, Self::Requirements | Self::Other)
    }
}

impl Layout {
    pub(super) fn of(text: &str) -> Self {
        let mut layout = Self::default();
        let mut within = Within::Neither;
        // The last heading of the third level, as long as it is not known to be meant as a requirement.
        let mut other_heading = None;
        let mut lines = Lines::of(text);
        for line in lines.by_ref().filter(|line| !line.is_blank()) {
            let rest = line.span.start..text.len();
            if let Some(name) = requirement_name(line.text).filter(|_| !line.is_code) {
                layout.end_requirement(rest.start);
                layout.requirements.push(Requirement::new(name, &line, rest, layout.role()));
                within = Within::RequirementText;
                other_heading = None;
                continue;
            }
            match line.heading() {
                Some((2, title)) => {
                    layout.start_section(Role::of(title), line.span, rest);
                    within = Within::Neither;
                    other_heading = None;
                }
                Some((4, title)) => {
                    layout.lookalikes.extend(other_heading.take());
                    if let Some(requirement) = layout.open_requirement(rest.start) {
                        let name = after_caseless(title, "Scenario:").unwrap_or(title);
                        requirement.scenarios.push(without_closing_signs(name).to_owned());
                    }
                    within = Within::Scenario;
                }
                Some((level @ (1 | 3), _)) => {
                    let is_among_requirements = level == 3 && layout.role() != Role::Other;
                    other_heading = is_among_requirements.then_some(line.span);
                    within = Within::Neither;
                }
                Some(_) if within == Within::RequirementText => within = Within::Neither,
                _ => {
                    if let Some(requirement) = layout.open_requirement(rest.start) {
                        requirement.add(&line, within);
                    }
                }
            }
        }
        layout.unclosed_fence = lines.unclosed_fence();
        layout
    }

    fn role(&self) -> Role {
        self.sections.last().map_or(Role::Other, |section| section.role)
    }

    fn start_section(&mut self, role: Role, heading: Span, span: Span) {
        self.end_requirement(span.start);
        if let Some(last) = self.sections.last_mut() {
            last.span.end = span.start;
        }
        self.sections.push(Section { role, heading, span });
    }

    fn open_requirement(&mut self, at: usize) -> Option<&mut Requirement> {
        self.requirements.last_mut().filter(|requirement| requirement.span.contains(&at))
    }

    fn end_requirement(&mut self, at: usize) {
        if let Some(requirement) = self.open_requirement(at) {
            requirement.span.end = at;
        }
    }

    /// A name is repeated in every answer that has its id.
    pub(super) fn overlong_name(&self) -> Option<Problem> {
        let long = self.requirements.iter().find(|one| one.name.len() > limits::TITLE_BYTES)?;
        let what = "this name has more bytes";
        Some(bounds::over(long.heading.start, what, limits::TITLE_BYTES, "shorten it"))
    }

    pub(super) fn check_lookalikes(&self, source: &Arc<Source>, faults: &mut Faults) {
        let Some(first) = self.lookalikes.first() else { return };
        let says = format!(
            "has scenarios under \"{}\", which is not the heading of a requirement{}",
            excerpt(&source.text[first.clone()]),
            and_more(self.lookalikes.len() - 1)
        );
        faults.add(Kind::Unseen, source, first, &says, "write it as `### Requirement: Name`");
    }
}

impl Requirement {
    fn new(name: &str, heading: &Line, span: Span, under: Role) -> Self {
        Self {
            name: name.to_owned(),
            heading: heading.span.clone(),
            span,
            under,
            scenarios: Vec::new(),
            has_text: false,
            is_binding: false,
            has_scenario_with_steps: false,
        }
    }

    fn add(&mut self, line: &Line, within: Within) {
        if within == Within::Scenario {
            self.has_scenario_with_steps = true;
        } else if within == Within::RequirementText && !line.is_code {
            self.has_text = true;
            let mut words = line.text.split(|c: char| !c.is_ascii_alphanumeric());
            self.is_binding = self.is_binding || words.any(|word| matches!(word, "SHALL" | "MUST"));
        }
    }

    /// Notes what it lacks to be a whole requirement.
    pub(super) fn check(&self, source: &Arc<Source>, faults: &mut Faults) {
        let mut lacks = |kind, what: &str, hint: &str| {
            let says = format!("has no {what} in the requirement \"{}\"", excerpt(&self.name));
            faults.add(kind, source, &self.heading, &says, hint);
        };
        if !self.has_text {
            lacks(Kind::Incomplete, "text", "say under its heading what the system SHALL do");
        } else if !self.is_binding {
            lacks(Kind::NotBinding, "SHALL or MUST", "use one of those words, in capitals");
        }
        if !self.has_scenario_with_steps {
            lacks(Kind::Incomplete, "scenario", "add `#### Scenario: Name`, with steps under it");
        }
    }
}

/// The name in `### Requirement: Name`.
pub(super) fn requirement_name(heading: &str) -> Option<&str> {
    let name = after_caseless(heading.strip_prefix("###")?.trim_start(), "Requirement:")?;
    Some(without_closing_signs(name)).filter(|name| !name.is_empty())
}

/// A heading may end with `###`, but the sign in `C#` is part of its words.
fn without_closing_signs(words: &str) -> &str {
    let words = words.trim();
    let shorter = words.trim_end_matches('#');
    if shorter.ends_with([' ', '\t']) { shorter.trim_end() } else { words }
}
