//! Joins reports. Only what is said in the same words becomes one point, since a near match may be the
//! opposite. Telling the two apart is the lead's work.

use std::collections::HashMap;

use serde_json::json;

use super::RoleReport;
use super::sources::{self, Source};
use crate::format::research::KEY_FINDINGS;
use crate::graph::Workspace;
use crate::research::{Confidence, Report, Role};
use crate::team::escape::{one_line, wording};
use crate::team::fenced;
use crate::team::lead::{Lead, Material};

/// Something that one role or several said.
#[derive(Debug, Default)]
pub(super) struct Point {
    pub text: String,
    /// In order; never empty.
    pub roles: Vec<Role>,
    /// The lowest that any of them stated.
    pub confidence: Option<Confidence>,
    /// Indexes into the sources.
    pub sources: Vec<usize>,
    /// Its place in the first role's report, which puts what matters most first.
    rank: usize,
}

#[derive(Debug, Default)]
pub(super) struct Joined<'a> {
    /// In the order of the roles.
    pub reports: Vec<&'a RoleReport>,
    /// In the order of the first role that made each.
    pub claims: Vec<Point>,
    pub constraints: Vec<Point>,
    pub recommendations: Vec<Point>,
    pub questions: Vec<Point>,
    pub sources: Vec<Source>,
    pub lead: Lead,
}

impl<'a> Joined<'a> {
    /// It has no lead yet.
    pub(super) fn of(plan: &Workspace, reports: &'a [RoleReport]) -> Self {
        let mut reports: Vec<_> = reports.iter().collect();
        reports.sort_by_cached_key(|given| given.role as usize);
        let received =
            || reports.iter().filter_map(|given| Some((given.role, given.report.as_ref()?)));
        let mut claims = Points::default();
        let mut sources = Vec::new();
        let mut known = HashMap::new();
        for (role, report) in received() {
            for (rank, finding) in report.findings.iter().enumerate() {
                let Some(claim) = claims.add(role, rank, &finding.claim) else { continue };
                claim.confidence = claim.confidence.into_iter().chain(finding.confidence).min();
                for cited in
                    finding.sources.iter().map(|s| sources::tidy(s)).filter(|s| !s.is_empty())
                {
                    claim.sources.push(*known.entry(cited).or_insert_with_key(|cited| {
                        sources.push(Source::check(plan, cited.clone()));
                        sources.len() - 1
                    }));
                }
            }
        }
        for claim in &mut claims.list {
            claim.sources.sort();
            claim.sources.dedup();
        }
        let merged = |part: fn(&Report) -> &Vec<String>| {
            let mut points = Points::default();
            for (role, report) in received() {
                part(report).iter().for_each(|text| _ = points.add(role, 0, text));
            }
            points.list
        };
        Self {
            claims: claims.list,
            constraints: merged(|report| &report.constraints),
            recommendations: merged(|report| &report.recommendations),
            questions: merged(|report| &report.open_questions),
            sources,
            reports,
            lead: Lead::default(),
        }
    }

    /// The points that a lead can name, in the order of their numbers.
    fn numbered(&self) -> impl Iterator<Item = (&'static str, &Point)> {
        let lists = [
            ("fact", &self.claims),
            ("constraint", &self.constraints),
            ("recommendation", &self.recommendations),
            ("question", &self.questions),
        ];
        lists.into_iter().flat_map(|(kind, points)| points.iter().map(move |point| (kind, point)))
    }

    pub(super) fn material(&self, objective: &str) -> Material {
        let mut findings = Vec::new();
        for (kind, point) in self.numbered() {
            let mut finding = json!({ "number": findings.len() + 1, "kind": kind, "roles": point.roles, "text": point.text });
            if kind == "fact" {
                let cited = |&index: &usize| match &self.sources[index] {
                    Source { text, fault: Some(fault), .. } => {
                        format!("{text} (unverified: {fault})")
                    }
                    Source { text, .. } => text.clone(),
                };
                finding["confidence"] = json!(point.confidence);
                finding["sources"] = point.sources.iter().map(cited).collect();
            }
            findings.push(finding);
        }
        let mut summaries = String::new();
        for given in &self.reports {
            let summary =
                given.report.as_ref().map_or("no report was received", |report| &report.summary);
            summaries += &format!("{}: {}\n", given.role, one_line(summary));
        }
        let summaries = fenced("text", &summaries);
        let subject = format!(
            "## Objective\n\n{}\n\n## The reports in short\n\n{summaries}",
            objective.trim()
        );
        Material { subject, findings, background: String::new() }
    }

    /// The roles behind the points with these numbers, each once.
    pub(super) fn authors(&self, numbers: &[usize]) -> Vec<Role> {
        let mut authors = Vec::new();
        for (index, (_, point)) in self.numbered().enumerate() {
            if numbers.contains(&(index + 1)) {
                authors.extend(&point.roles);
            }
        }
        Role::ALL.iter().copied().filter(|role| authors.contains(role)).collect()
    }

    /// How many points come before the first question.
    pub(super) fn points_before_questions(&self) -> usize {
        self.claims.len() + self.constraints.len() + self.recommendations.len()
    }

    /// The questions, with only the best wording of those that the lead has merged, and none that it refuted.
    pub(super) fn open_questions(&self) -> Vec<&str> {
        let earlier = self.points_before_questions();
        let is_best = |number: usize| {
            let mut merged = self.lead.agreement_of(number).into_iter().flat_map(|it| &it.findings);
            let first = merged.find(|&&other| other > earlier);
            first.is_none_or(|&first| first == number) && !self.lead.is_refuted(number)
        };
        let best = self.questions.iter().zip(earlier + 1..).filter(|(_, number)| is_best(*number));
        best.map(|(question, _)| question.text.as_str()).collect()
    }

    pub(super) fn missing_roles(&self) -> Vec<Role> {
        self.reports.iter().filter(|given| given.report.is_none()).map(|given| given.role).collect()
    }

    pub(super) fn is_partial(&self) -> bool {
        !self.missing_roles().is_empty() || self.claims.len() < *KEY_FINDINGS.start()
    }

    pub(super) fn status(&self) -> &'static str {
        if self.is_partial() { "partial" } else { "complete" }
    }

    pub(super) fn unverified(&self) -> impl Iterator<Item = &str> {
        self.sources.iter().filter(|source| source.fault.is_some()).map(|source| &*source.text)
    }

    /// Shared claims first, then each role's first, each role's second, and so on. A claim with no
    /// source that holds up comes last, and one that the lead refuted not at all.
    pub(super) fn key_findings(&self) -> Vec<&str> {
        let mut claims = Vec::new();
        for (claim, number) in
            self.claims.iter().zip(1..).filter(|(_, n)| !self.lead.is_refuted(*n))
        {
            let agreement = self.lead.agreement_of(number);
            let roles = agreement.map_or(claim.roles.len(), |it| self.authors(&it.findings).len());
            claims.push((claim, agreement, roles));
        }
        claims.sort_by_cached_key(|&(claim, _, roles)| {
            let unfounded = claim.sources.iter().all(|&index| self.sources[index].fault.is_some());
            (unfounded, std::cmp::Reverse(roles), claim.rank)
        });
        let mut key = Vec::new();
        let mut paraphrases = Vec::new();
        for (claim, agreement, _) in claims {
            let text = agreement.map_or(&claim.text, |agreement| &agreement.text).as_str();
            if key.contains(&text) {
                paraphrases.push(claim.text.as_str());
            } else if key.len() < *KEY_FINDINGS.end() {
                key.push(text);
            }
        }
        // Merging must not be what breaks the protocol.
        paraphrases.truncate(KEY_FINDINGS.start().saturating_sub(key.len()));
        [key, paraphrases].concat()
    }
}

#[derive(Default)]
struct Points {
    list: Vec<Point>,
    by_words: HashMap<String, usize>,
}

impl Points {
    /// The point that `text` makes, new or not, unless it is empty.
    fn add(&mut self, role: Role, rank: usize, text: &str) -> Option<&mut Point> {
        let text = Some(one_line(text)).filter(|text| !text.is_empty())?;
        let index = *self.by_words.entry(wording(&text)).or_insert_with(|| {
            self.list.push(Point { text, rank, ..Point::default() });
            self.list.len() - 1
        });
        let point = &mut self.list[index];
        if point.roles.last() != Some(&role) {
            point.roles.push(role);
        }
        Some(point)
    }
}
