//! Merges reports. Only what is said in the same words is merged: a near match may be the opposite.

use std::collections::HashMap;

use super::RoleReport;
use super::escape::one_line;
use super::sources::{self, Source};
use crate::format::research::KEY_FINDINGS;
use crate::graph::Workspace;
use crate::research::{Confidence, Report, Role};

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
pub(super) struct Synthesis<'a> {
    /// In the order of the roles.
    pub reports: Vec<&'a RoleReport>,
    /// In the order of the first role that made each.
    pub claims: Vec<Point>,
    pub constraints: Vec<Point>,
    pub recommendations: Vec<Point>,
    pub questions: Vec<Point>,
    pub sources: Vec<Source>,
}

impl<'a> Synthesis<'a> {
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
        }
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
    /// source that holds up comes last.
    pub(super) fn key_findings(&self) -> Vec<&str> {
        let mut claims: Vec<_> = self.claims.iter().collect();
        claims.sort_by_cached_key(|claim| {
            let unfounded = claim.sources.iter().all(|&index| self.sources[index].fault.is_some());
            (unfounded, std::cmp::Reverse(claim.roles.len()), claim.rank)
        });
        claims.into_iter().take(*KEY_FINDINGS.end()).map(|claim| &*claim.text).collect()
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
        let words = text.trim_end_matches('.').replace('`', "").to_lowercase();
        let index = *self.by_words.entry(words).or_insert_with(|| {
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
