//! Writes the brief. It states what the reports state, and where they are silent it says so.

use super::joined::{Joined, Point};
use super::sources::{Kind, Source};
use super::{ResearchRecordInput, RoleReport};
use crate::format::research::{NOTHING, UNVERIFIED};
use crate::research::{Handoff, Role};
use crate::team::escape;
use crate::team::lead::{numbered, spending};
use crate::text::words::count;

pub(super) struct Brief<'a> {
    pub input: &'a ResearchRecordInput,
    pub found: &'a Joined<'a>,
    pub date: Option<&'a str>,
}

impl Brief<'_> {
    /// The text of its own file.
    pub(super) fn file(&self, title: &str) -> String {
        let header = [
            ("Task", Some(self.input.task.as_deref().unwrap_or("none"))),
            ("Date", self.date),
            ("Status", Some(self.found.status())),
            ("Agent Type", Some("research")),
        ];
        let line = |(name, value): (&str, Option<&str>)| {
            Some(format!("**{name}**: {}", escape::text(value?)))
        };
        let header: Vec<_> = header.into_iter().filter_map(line).collect();
        format!(
            "# Research: {}\n\n{}\n\n{}\n",
            escape::text(title),
            header.join("\n\n"),
            self.sections(2)
        )
    }

    /// All below the header, with headings that start at `level`.
    pub(super) fn sections(&self, level: usize) -> String {
        let found = self.found;
        let marks = "#".repeat(level);
        let parts = found
            .reports
            .iter()
            .map(|given| format!("{marks}# {}\n\n{}", given.role, self.part(given)));
        let mut sections = vec![
            ("Executive Summary", self.summary()),
            ("Research Questions", format!("- {}", escape::text(&self.input.objective))),
            ("Findings", parts.collect::<Vec<_>>().join("\n\n")),
            ("Key Constraints", self.points(&found.constraints, found.claims.len())),
            ("Recommended Approach", self.approach()),
            ("Sources", self.sources()),
            ("Open Questions", self.points(&found.questions, found.points_before_questions())),
            ("Handoff", self.handoff().to_owned()),
        ];
        if found.lead.has_spoken() {
            let comparison = found.lead.comparison(&|numbers| names(&found.authors(numbers)));
            sections.insert(3, ("Agreements and Conflicts", comparison));
        }
        let section = |(title, text): (&str, String)| {
            format!("{marks} {title}\n\n{}", if text.is_empty() { NOTHING } else { &text })
        };
        sections.into_iter().map(section).collect::<Vec<_>>().join("\n\n")
    }

    /// The lead's advice, or that the lead failed, and then the researchers' own.
    fn approach(&self) -> String {
        let found = self.found;
        let own = self.points(&found.recommendations, found.claims.len() + found.constraints.len());
        if self.input.lead.is_none() {
            return own;
        }
        let mut blocks = vec![found.lead.advice()];
        if !own.is_empty() {
            blocks.push(format!("What each researcher advised:\n\n{own}"));
        }
        blocks.retain(|block| !block.is_empty());
        blocks.join("\n\n")
    }

    /// A lead names points by their numbers, which go on from the `earlier` ones.
    fn points(&self, points: &[Point], earlier: usize) -> String {
        if !self.found.lead.has_spoken() {
            return bullets(points);
        }
        let item = |(point, number): (&Point, usize)| self.item(number, &with_roles(point));
        points.iter().zip(earlier + 1..).map(item).collect::<Vec<_>>().join("\n")
    }

    /// A numbered item, with the lead's remarks under it.
    fn item(&self, number: usize, text: &str) -> String {
        let marker = format!("{number}. ");
        let mut item = format!("{marker}{text}");
        for remark in self.found.lead.remarks_on(number) {
            item += &format!("\n{}{remark}", " ".repeat(marker.len()));
        }
        item
    }

    fn summary(&self) -> String {
        let found = self.found;
        let asked = found.reports.len();
        let unverified = found.unverified().count();
        let mut text = format!(
            "{} of {} reported, with {} from {}{}.",
            asked - found.missing_roles().len(),
            count(asked, "researcher", "researchers"),
            count(found.claims.len(), "finding", "findings"),
            count(found.sources.len(), "source", "sources"),
            if unverified > 0 { format!(" ({unverified} {UNVERIFIED})") } else { String::new() },
        );
        let lines = found.reports.iter().filter_map(|given| {
            let summary = escape::text(&given.report.as_ref()?.summary);
            (!summary.is_empty()).then(|| format!("\n- **{}**: {summary}", given.role))
        });
        let lines: String = lines.collect();
        if !lines.is_empty() {
            text += &format!("\n{lines}");
        }
        text
    }

    /// One role's findings. They are numbered through the whole brief, and a shared one is told once.
    fn part(&self, given: &RoleReport) -> String {
        let role = given.role;
        let claims = || self.found.claims.iter().zip(1..);
        let own = claims().filter(|(claim, _)| claim.roles[0] == role);
        let own: Vec<_> =
            own.map(|(claim, number)| self.item(number, &self.claim(claim))).collect();
        let shared = claims().filter(|(claim, _)| claim.roles[1..].contains(&role));
        let shared: Vec<_> = shared.map(|(_, number)| number).collect();
        let cause = given.error.as_deref().map(escape::text).filter(|cause| !cause.is_empty());
        let mut blocks = vec![match &given.report {
            None => format!("{role}: no findings received"),
            Some(_) if own.is_empty() && shared.is_empty() => NOTHING.to_owned(),
            Some(_) => own.join("\n"),
        }];
        if !shared.is_empty() {
            blocks.push(format!("Shares {} above.", numbered(&shared)));
        }
        blocks.extend(cause.map(|cause| format!("Cause: {cause}")));
        blocks.push(spending(given.seconds, given.cost_usd));
        blocks.retain(|block| !block.is_empty());
        blocks.join("\n\n")
    }

    fn claim(&self, claim: &Point) -> String {
        let cited = claim.sources.iter().map(|&index| &self.found.sources[index]).map(|source| {
            citation(source) + &source.fault.map_or(String::new(), |_| format!(" ({UNVERIFIED})"))
        });
        let cited = Some(cited.collect::<Vec<_>>().join(", ")).filter(|cited| !cited.is_empty());
        let notes = [
            claim.confidence.map(|confidence| format!("Confidence: {confidence}.")),
            (claim.roles.len() > 1).then(|| format!("Also found by {}.", names(&claim.roles[1..]))),
            Some(cited.map_or("No source given.".to_owned(), |cited| format!("Sources: {cited}"))),
        ];
        let notes: Vec<_> = notes.into_iter().flatten().collect();
        format!("{} — {}", escape::text(&claim.text), notes.join(" "))
    }

    fn sources(&self) -> String {
        let mut supported = vec![Vec::new(); self.found.sources.len()];
        for (claim, number) in self.found.claims.iter().zip(1..) {
            claim.sources.iter().for_each(|&index| supported[index].push(number));
        }
        let row = |(source, numbers): (&Source, Vec<usize>)| {
            let kind = match source.kind {
                Kind::Url => "URL, not fetched",
                Kind::Entity => "entity",
                Kind::File => "file",
            };
            let fault =
                source.fault.map_or(String::new(), |fault| format!(", {UNVERIFIED}: {fault}"));
            format!("\n| {} | {kind}{fault} | Cited for {} |", citation(source), numbered(&numbers))
        };
        let rows: String = self.found.sources.iter().zip(supported).map(row).collect();
        if rows.is_empty() {
            rows
        } else {
            format!("| Source | Type | Relevance |\n|---|---|---|{rows}")
        }
    }

    fn handoff(&self) -> &'static str {
        match self.input.handoff(self.found) {
            Handoff::Implementation => "**implementation**: the work can start.",
            Handoff::Specification => {
                "**specification**: settle the design before the work starts."
            }
            Handoff::Consensus => {
                "**consensus**: have the findings checked before relying on them."
            }
        }
    }
}

fn citation(source: &Source) -> String {
    if source.kind == Kind::Url { escape::url(&source.text) } else { escape::code(&source.text) }
}

fn bullets(points: &[Point]) -> String {
    points.iter().map(|point| format!("- {}", with_roles(point))).collect::<Vec<_>>().join("\n")
}

fn with_roles(point: &Point) -> String {
    format!("{} ({})", escape::text(&point.text), names(&point.roles))
}

fn names(roles: &[Role]) -> String {
    roles.iter().map(|role| role.as_str()).collect::<Vec<_>>().join(", ")
}
