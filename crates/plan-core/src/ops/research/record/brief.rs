//! Writes the brief. It states what the reports state, and where they are silent it says so.

use super::sources::{Kind, Source};
use super::synthesis::{Point, Synthesis};
use super::{ResearchRecordInput, RoleReport, escape};
use crate::format::research::{NOTHING, UNVERIFIED};
use crate::research::{Handoff, Role};
use crate::text::words::count;

pub(super) struct Brief<'a> {
    pub input: &'a ResearchRecordInput,
    pub found: &'a Synthesis<'a>,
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
        let sections = [
            ("Executive Summary", self.summary()),
            ("Research Questions", format!("- {}", escape::text(&self.input.objective))),
            ("Findings", parts.collect::<Vec<_>>().join("\n\n")),
            ("Key Constraints", points(&found.constraints)),
            ("Recommended Approach", points(&found.recommendations)),
            ("Sources", self.sources()),
            ("Open Questions", points(&found.questions)),
            ("Handoff", self.handoff().to_owned()),
        ];
        let section = |(title, text): (&str, String)| {
            format!("{marks} {title}\n\n{}", if text.is_empty() { NOTHING } else { &text })
        };
        sections.map(section).join("\n\n")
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
        let numbered = || self.found.claims.iter().zip(1..);
        let own = numbered().filter(|(claim, _)| claim.roles[0] == role);
        let own: Vec<_> =
            own.map(|(claim, number)| format!("{number}. {}", self.claim(claim))).collect();
        let shared = numbered().filter(|(claim, _)| claim.roles[1..].contains(&role));
        let shared: Vec<_> = shared.map(|(_, number)| number).collect();
        let cause = given.error.as_deref().map(escape::text).filter(|cause| !cause.is_empty());
        let mut spent = Vec::new();
        spent.extend(given.seconds.map(|seconds| format!("Time: {seconds:.0} s.")));
        spent.extend(given.cost_usd.map(|dollars| format!("Cost: ${dollars:.2}.")));
        let mut blocks = vec![match &given.report {
            None => format!("{role}: no findings received"),
            Some(_) if own.is_empty() && shared.is_empty() => NOTHING.to_owned(),
            Some(_) => own.join("\n"),
        }];
        if !shared.is_empty() {
            blocks.push(format!("Shares {} above.", findings(&shared)));
        }
        blocks.extend(cause.map(|cause| format!("Cause: {cause}")));
        blocks.push(spent.join(" "));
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
            format!("\n| {} | {kind}{fault} | Cited for {} |", citation(source), findings(&numbers))
        };
        let rows: String = self.found.sources.iter().zip(supported).map(row).collect();
        if rows.is_empty() {
            rows
        } else {
            format!("| Source | Type | Relevance |\n|---|---|---|{rows}")
        }
    }

    fn handoff(&self) -> &'static str {
        let likely = match self.found {
            found if found.is_partial() => Handoff::Consensus,
            found if found.questions.is_empty() => Handoff::Implementation,
            _ => Handoff::Specification,
        };
        match self.input.handoff.unwrap_or(likely) {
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

fn points(points: &[Point]) -> String {
    let line = |point: &Point| format!("- {} ({})", escape::text(&point.text), names(&point.roles));
    points.iter().map(line).collect::<Vec<_>>().join("\n")
}

fn names(roles: &[Role]) -> String {
    roles.iter().map(|role| role.as_str()).collect::<Vec<_>>().join(", ")
}

fn findings(numbers: &[usize]) -> String {
    let list: Vec<_> = numbers.iter().map(usize::to_string).collect();
    format!("{} {}", if list.len() == 1 { "finding" } else { "findings" }, list.join(", "))
}
