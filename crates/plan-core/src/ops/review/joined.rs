//! The reviewers' findings as one numbered list, with what the lead made of them.

use std::collections::HashMap;

use serde_json::json;

use super::record::ReviewerReport;
use super::subject::Subject;
use crate::review::hints::category_name;
use crate::review::{Finding, Fix, Reviewer};
use crate::team::Conclusion;
use crate::team::escape::{self, one_line};
use crate::team::lead::{Lead, Material};

/// The prompt asks for seven. This many keep one runaway answer from filling the file.
const MOST_FINDINGS: usize = 50;

/// The lead's prompt quotes as much of the text as the findings leave of this, so that it fits one reply over MCP.
const MATERIAL_BYTES: usize = 34_000;

/// Fewer bytes than this, as in "Step 2.", say nothing without the next sentence.
const SHORTEST_SENTENCE: usize = 40;

pub(super) struct Numbered<'a> {
    /// From 1, through the whole review.
    pub number: usize,
    pub role: Reviewer,
    pub category: String,
    pub finding: &'a Finding,
}

pub(super) struct Joined<'a> {
    /// In the order of the roles.
    pub reports: Vec<&'a ReviewerReport>,
    pub findings: Vec<Numbered<'a>>,
    pub lead: Lead,
    /// What was left out of the reports.
    pub warnings: Vec<String>,
}

impl Numbered<'_> {
    /// An agent that must fill every field gives an empty fix for none.
    pub(super) fn fix(&self) -> Option<&Fix> {
        self.finding.fix.as_ref().filter(|fix| !fix.old.trim().is_empty() && fix.old != fix.new)
    }

    /// The first sentence of its problem, which the prompt asks to stand alone.
    pub(super) fn gist(&self) -> String {
        let mut problem = one_line(&self.finding.problem);
        let mut ends = problem.match_indices(". ").map(|(at, _)| at + 1);
        let is_abbreviation = |end: usize| {
            ["e.g.", "i.e.", " vs.", "cf."].iter().any(|it| problem[..end].ends_with(it))
        };
        let end = ends.find(|&end| end >= SHORTEST_SENTENCE && !is_abbreviation(end));
        problem.truncate(end.unwrap_or(problem.len()));
        problem
    }

    /// Its place and its problem, as Markdown that is only text.
    pub(super) fn words(&self) -> String {
        let problem = escape::text(&self.finding.problem);
        match escape::text(&self.finding.target) {
            target if target.is_empty() => problem,
            target => format!("{target} — {problem}"),
        }
    }
}

impl<'a> Joined<'a> {
    /// It has no lead yet.
    pub(super) fn of(given: &'a [ReviewerReport]) -> Self {
        let mut reports: Vec<_> = given.iter().collect();
        reports.sort_by_cached_key(|given| given.role as usize);
        let mut findings = Vec::new();
        let mut warnings = Vec::new();
        for &ReviewerReport { role, ref report, .. } in reports.iter().copied() {
            let own = report.as_ref().map_or(&[][..], |report| &report.findings);
            if own.len() > MOST_FINDINGS {
                warnings.push(format!(
                    "only the first {MOST_FINDINGS} of the {role}'s {} findings are kept",
                    own.len()
                ));
            }
            for finding in own.iter().take(MOST_FINDINGS) {
                if one_line(&finding.problem).is_empty() {
                    warnings
                        .push(format!("a finding of the {role} names no problem, and is left out"));
                    continue;
                }
                let category = category_name(&finding.category);
                findings.push(Numbered { number: findings.len() + 1, role, category, finding });
            }
        }
        Self { reports, findings, lead: Lead::default(), warnings }
    }

    pub(super) fn material(&self, subject: &Subject) -> Material {
        let mut findings = Vec::new();
        for one in &self.findings {
            let mut finding = json!(one.finding);
            finding["number"] = one.number.into();
            finding["role"] = one.role.as_str().into();
            findings.push(finding);
        }
        let taken: usize = findings.iter().map(|finding| finding.to_string().len()).sum();
        let quotation = subject.quotation(MATERIAL_BYTES.saturating_sub(taken));
        Material {
            subject: format!("## What was reviewed\n\n{}\n{quotation}", subject.introduction()),
            findings,
            background: subject.text(),
        }
    }

    /// Without a lead, only findings in the very same words are known to agree.
    pub(super) fn same_words(&self) -> Vec<Conclusion> {
        let mut groups: Vec<Conclusion> = Vec::new();
        let mut by_words = HashMap::new();
        for one in &self.findings {
            let text = one_line(&one.finding.problem);
            let index = *by_words.entry(escape::wording(&one.words())).or_insert(groups.len());
            if index == groups.len() {
                groups.push(Conclusion { text, findings: Vec::new() });
            }
            groups[index].findings.push(one.number);
        }
        groups.retain(|group| group.findings.len() > 1);
        groups
    }

    /// The roles that made these findings, each once.
    pub(super) fn authors(&self, numbers: &[usize]) -> Vec<&'static str> {
        let has_part = |role: &&Reviewer| {
            numbers.iter().any(|&number| self.findings[number - 1].role == **role)
        };
        Reviewer::ALL.iter().filter(has_part).map(|role| role.as_str()).collect()
    }

    /// The serious faults that stand, each as its findings with the worst of them first. The worst
    /// fault comes first, and of equals the one that more reviewers saw.
    pub(super) fn risks(&self) -> Vec<Vec<&Numbered<'a>>> {
        let mut risks = Vec::new();
        for one in &self.findings {
            if self.lead.is_refuted(one.number) || self.lead.speaker_for(one.number) != one.number {
                continue;
            }
            let merged =
                self.lead.agreement_of(one.number).map(|agreement| agreement.findings.clone());
            let mut numbers = merged.unwrap_or_else(|| vec![one.number]);
            numbers.sort_by_cached_key(|&number| {
                usize::MAX - self.findings[number - 1].finding.severity as usize
            });
            if self.findings[numbers[0] - 1].finding.severity.is_serious() {
                risks.push(numbers);
            }
        }
        risks.sort_by_cached_key(|numbers| {
            let severity = self.findings[numbers[0] - 1].finding.severity as usize;
            usize::MAX - severity * Reviewer::ALL.len() - self.authors(numbers).len()
        });
        let findings =
            |numbers: Vec<usize>| numbers.iter().map(|number| &self.findings[number - 1]).collect();
        risks.into_iter().map(findings).collect()
    }

    /// Why the edit of a finding should not be made unasked, if it should not.
    pub(super) fn doubt_about_edit(&self, number: usize) -> Option<String> {
        if self.lead.is_refuted(number) {
            return Some("the lead refuted its finding".to_owned());
        }
        if let Some(other) = self.lead.preferred_to(number) {
            return Some(format!("the lead would follow finding {other}"));
        }
        let mut merged = self.lead.agreement_of(number)?.findings.iter().copied();
        let has_edit = |&other: &usize| {
            self.findings[other - 1].fix().is_some() && self.lead.preferred_to(other).is_none()
        };
        let first = merged.find(has_edit).filter(|&first| first != number)?;
        Some(format!("edit {first} is for the same fault"))
    }
}
