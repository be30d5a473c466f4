//! Briefs a team's lead, and keeps of its answer what rests on the members' findings.

use serde_json::Value;

use super::escape::{self, one_line};
use super::{Challenge, Conclusion, LeadOutcome, Synthesis, Team, Verdict, fenced};
use crate::schema::Schema;
use crate::text::words::{count, excerpt};

/// How a record says that the lead gave nothing to go by.
const NO_LEAD: &str = "No lead has joined these reports, so they stand side by side, and \
    neither paraphrases nor conflicts among them are named.";

/// How a record starts the paragraph with the lead's advice.
pub(crate) const RECOMMENDATION: &str = "**Recommendation:**";

/// How a record starts the line that says that the lead refuted a finding.
pub(crate) const REFUTED: &str = "Refuted by the lead:";

/// Each word of a conclusion is looked for in all that the members said, so both numbers are bounded.
const MOST_CONCLUSIONS: usize = 100;
const CONCLUSION_BYTES: usize = 4000;

/// All that a lead has to go by.
pub(crate) struct Material {
    /// What the team was asked about, as a part of a prompt.
    pub subject: String,
    /// Each an object with its `number`, which counts from 1.
    pub findings: Vec<Value>,
    /// What the lead is told to read, beyond its prompt. It may repeat a source from there.
    pub background: String,
}

/// What stands of a lead's answer. Without a lead it is empty.
#[derive(Debug, Default)]
pub(crate) struct Lead {
    pub recommendation: Option<Conclusion>,
    pub agreements: Vec<Conclusion>,
    pub conflicts: Vec<Conclusion>,
    challenges: Vec<Challenge>,
    /// Whether anything that a lead said stands.
    has_spoken: bool,
    saw_no_conflict: bool,
    /// Why the lead was asked in vain, if it was.
    failure: Option<String>,
    /// Its time and its cost, as far as they are known.
    spending: String,
    /// For each conclusion that was left out, why.
    rejected: Vec<String>,
}

impl Material {
    pub(crate) fn lead_prompt<Answer>(&self, team: &Team<Answer>) -> String {
        format!("{}\n{}\n{}", team.lead_prompt, self.text(), include_str!("lead.md"))
    }

    fn text(&self) -> String {
        let lines: Vec<_> = self.findings.iter().map(Value::to_string).collect();
        let findings = fenced("json", &lines.join("\n"));
        format!("{}\n## The findings\n\n{findings}", self.subject)
    }
}

impl Lead {
    pub(crate) fn check(given: Option<&LeadOutcome>, material: &Material, schema: &Schema) -> Self {
        let mut lead = Self::default();
        let Some(given) = given else { return lead };
        lead.spending = spending(given.seconds, given.cost_usd);
        let Some(synthesis) = &given.report else {
            let cause = given.error.as_deref().map(one_line).filter(|cause| !cause.is_empty());
            lead.failure = Some(cause.unwrap_or_else(|| "gave no report".to_owned()));
            return lead;
        };
        let Synthesis { agreements, conflicts, challenges, .. } = synthesis;
        if agreements.len().max(conflicts.len()).max(challenges.len()) > MOST_CONCLUSIONS {
            lead.failure = Some(format!("gave a list of more than {MOST_CONCLUSIONS} entries"));
            return lead;
        }
        let judge = Judge {
            known: material.text() + &material.background,
            findings: material.findings.len(),
            schema,
        };
        lead.admit(synthesis, &judge);
        lead.has_spoken = lead.recommendation.is_some()
            || lead.agreements.len() + lead.conflicts.len() + lead.challenges.len() > 0;
        if !lead.has_spoken {
            lead.failure = Some("said nothing that rests on the findings".to_owned());
        }
        lead
    }

    fn admit(&mut self, given: &Synthesis, judge: &Judge) {
        for challenge in &given.challenges {
            let claim =
                Conclusion { text: challenge.text.clone(), findings: vec![challenge.finding] };
            let mut checked = judge.check(&claim, 1);
            if self.challenge_of(challenge.finding).is_some() {
                checked = Err(format!("finding {} has a verdict already", challenge.finding));
            }
            if let Some(Conclusion { text, .. }) = self.keep("challenge", checked) {
                self.challenges.push(Challenge { text, ..*challenge });
            }
        }
        let mut advice = judge.check(&given.recommendation, 1);
        // If all that was found is refuted, going ahead rests on just that.
        let stands = |number: &usize| !self.is_refuted(*number);
        if advice.as_ref().is_ok_and(|advice| !advice.findings.iter().any(stands))
            && (1..=judge.findings).any(|number| stands(&number))
        {
            advice = Err("it rests only on findings that the lead refuted".to_owned());
        }
        self.recommendation = self.keep("recommendation", advice);
        self.saw_no_conflict = given.conflicts.is_empty();
        for conflict in &given.conflicts {
            let kept = self.keep("conflict", judge.check(conflict, 2));
            self.conflicts.extend(kept);
        }
        for agreement in &given.agreements {
            // Its words may be those of the finding that does not stand.
            if agreement.findings.iter().any(|&number| self.is_refuted(number)) {
                continue;
            }
            let checked = judge.check(agreement, 2).and_then(|checked| self.fit(checked));
            let kept = self.keep("agreement", checked);
            self.agreements.extend(kept);
        }
    }

    /// A finding is merged once at most. It may be in a conflict too, over how to mend what all have seen.
    fn fit(&self, agreement: Conclusion) -> Result<Conclusion, String> {
        let numbers = &agreement.findings;
        if let Some(number) = numbers.iter().find(|&&number| self.agreement_of(number).is_some()) {
            return Err(format!("finding {number} is in another one"));
        }
        Ok(agreement)
    }

    fn keep(&mut self, kind: &str, checked: Result<Conclusion, String>) -> Option<Conclusion> {
        let reject = |why: &String| {
            self.rejected.push(format!("the lead's {kind} is left out: {why}"));
        };
        checked.inspect_err(reject).ok()
    }

    pub(crate) fn has_spoken(&self) -> bool {
        self.has_spoken
    }

    /// Takes the agreements that need no lead to be seen.
    pub(crate) fn stand_in(&mut self, agreements: Vec<Conclusion>) {
        self.agreements = agreements;
    }

    pub(crate) fn agreement_of(&self, finding: usize) -> Option<&Conclusion> {
        self.agreements.iter().find(|agreement| agreement.findings.contains(&finding))
    }

    pub(crate) fn challenge_of(&self, finding: usize) -> Option<&Challenge> {
        self.challenges.iter().find(|challenge| challenge.finding == finding)
    }

    pub(crate) fn is_refuted(&self, finding: usize) -> bool {
        self.challenge_of(finding).is_some_and(|challenge| challenge.verdict == Verdict::Refuted)
    }

    /// The finding that the lead would follow instead of this one, if they are in a conflict.
    pub(crate) fn preferred_to(&self, finding: usize) -> Option<usize> {
        let lost =
            self.conflicts.iter().find(|conflict| conflict.findings[1..].contains(&finding))?;
        Some(lost.findings[0])
    }

    /// The finding that speaks for this one: the first of its agreement, or else itself.
    pub(crate) fn speaker_for(&self, finding: usize) -> usize {
        self.agreement_of(finding).map_or(finding, |agreement| agreement.findings[0])
    }

    pub(crate) fn warnings(&self) -> Vec<String> {
        let mut warnings = self.rejected.clone();
        if let Some(cause) = &self.failure {
            warnings.push(format!(
                "the reports are only put side by side, since the lead failed: {cause}"
            ));
        }
        warnings
    }

    /// The paragraphs that say what the lead advises, or that there is no such advice.
    pub(crate) fn advice(&self) -> String {
        let mut paragraphs = Vec::new();
        if !self.has_spoken {
            let cause = self.failure.as_deref().map(escape::text);
            paragraphs.push(
                NO_LEAD.to_owned() + &cause.map_or(String::new(), |it| format!(" Cause: {it}")),
            );
        }
        if let Some(Conclusion { text, findings }) = &self.recommendation {
            let text = escape::text(text);
            paragraphs.push(format!("{RECOMMENDATION} {text} ({})", numbered(findings)));
        }
        if self.has_spoken && !self.rejected.is_empty() {
            paragraphs.push(format!(
                "Left out: {} of the lead that did not rest on the findings.",
                count(self.rejected.len(), "claim", "claims")
            ));
        }
        if !self.spending.is_empty() {
            paragraphs.push(format!("For the lead — {}", self.spending));
        }
        paragraphs.join("\n\n")
    }

    /// The list of conflicts and agreements. `authors` names the roles behind some findings.
    pub(crate) fn comparison(&self, authors: &dyn Fn(&[usize]) -> String) -> String {
        let mut lines = Vec::new();
        for (label, all) in [("Conflict", &self.conflicts), ("Agreed", &self.agreements)] {
            for Conclusion { text, findings } in all {
                let text = escape::text(text);
                let basis = format!("{}; {}", numbered(findings), authors(findings));
                lines.push(format!("- **{label}:** {text} ({basis})"));
            }
        }
        if self.conflicts.is_empty() {
            lines.push(if self.has_spoken && self.saw_no_conflict {
                "- The lead saw no conflict.".to_owned()
            } else {
                "- No conflict is named, but there may be some.".to_owned()
            });
        }
        lines.join("\n")
    }

    /// The items to put under a finding: the lead's verdict first, and then how it stands to the others.
    pub(crate) fn remarks_on(&self, finding: usize) -> Vec<String> {
        let mut remarks = Vec::new();
        if let Some(Challenge { verdict, text, .. }) = self.challenge_of(finding) {
            let label = match verdict {
                Verdict::Upheld => "Upheld by the lead:",
                Verdict::Unsure => "The lead is unsure:",
                Verdict::Refuted => REFUTED,
            };
            remarks.push(format!("- {label} {}", escape::text(text)));
        }
        for conflict in
            self.conflicts.iter().filter(|conflict| conflict.findings.contains(&finding))
        {
            let mut others = conflict.findings.clone();
            others.retain(|&other| other != finding);
            remarks.push(format!("- In a conflict with {}.", numbered(&others)));
        }
        let speaker = self.speaker_for(finding);
        if speaker != finding {
            remarks.push(format!("- Says the same as finding {speaker}."));
        }
        remarks
    }
}

/// "finding 2", "findings 2, 5".
pub(crate) fn numbered(findings: &[usize]) -> String {
    let list: Vec<_> = findings.iter().map(usize::to_string).collect();
    format!("{} {}", if list.len() == 1 { "finding" } else { "findings" }, list.join(", "))
}

/// What a role's part of a record says of its time and its cost. It is empty if neither is known.
pub(crate) fn spending(seconds: Option<f64>, cost_usd: Option<f64>) -> String {
    let mut spent = Vec::new();
    spent.extend(seconds.map(|seconds| format!("Time: {seconds:.0} s.")));
    spent.extend(cost_usd.map(|dollars| format!("Cost: ${dollars:.2}.")));
    spent.join(" ")
}

struct Judge<'a> {
    /// All that the lead was shown.
    known: String,
    /// How many findings there are.
    findings: usize,
    schema: &'a Schema,
}

impl Judge<'_> {
    /// The conclusion on one line and with each number once, or why it cannot stand.
    fn check(&self, given: &Conclusion, least_findings: usize) -> Result<Conclusion, String> {
        let text = one_line(&given.text);
        if text.is_empty() || text.len() > CONCLUSION_BYTES {
            return Err(format!("its text is empty, or over {CONCLUSION_BYTES} bytes"));
        }
        let mut findings = Vec::new();
        let mut is_named = vec![false; self.findings + 1];
        for &number in &given.findings {
            if !(1..=self.findings).contains(&number) {
                return Err(format!("there is no finding {number}"));
            }
            if !std::mem::replace(&mut is_named[number], true) {
                findings.push(number);
            }
        }
        if findings.len() < least_findings {
            return Err(format!("it rests on {}", count(findings.len(), "finding", "findings")));
        }
        let words = text.split(|c: char| c.is_whitespace() || "`<>()[]|\"'*,;".contains(c));
        let mut words = words.map(|word| word.trim_end_matches(['.', ':', '?', '!']));
        if let Some(source) = words.find(|word| self.is_source(word) && !self.is_known(word)) {
            return Err(format!("no member gave the source {}", excerpt(source)));
        }
        Ok(Conclusion { text, findings })
    }

    /// Whether a word is a URL, an id, a folder, or a file with its folder or its lines. A bare name
    /// such as `response.json` may as well be code, or a file that is yet to be made.
    fn is_source(&self, word: &str) -> bool {
        let path = word.split([':', '#']).next().unwrap_or(word);
        let id = path.to_uppercase();
        if word.contains("://")
            || word.starts_with("www.")
            || self.schema.leading_id(&id) == Some(&id)
        {
            return true;
        }
        if path.len() > 1 && (path.starts_with('/') || path.ends_with('/')) {
            return true;
        }
        let Some((stem, ending)) = path.rsplit_once('.') else { return false };
        let is_ending =
            ending.starts_with(char::is_alphabetic) && ending.chars().all(char::is_alphanumeric);
        is_ending && (stem.contains('/') || word[path.len()..].contains(char::is_numeric))
    }

    fn is_known(&self, source: &str) -> bool {
        let mut places = self.known.match_indices(source);
        places.any(|(at, _)| !self.known[at + source.len()..].starts_with(char::is_alphanumeric))
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn check(synthesis: Value) -> Lead {
        let findings = vec![
            json!({ "number": 1, "text": "See src/auth.rs:40-52 and ADR-003." }),
            json!({ "number": 2, "sources": ["https://example.com/a"] }),
            json!({ "number": 3 }),
        ];
        let material =
            Material { subject: String::new(), findings, background: "README.md".to_owned() };
        let report = LeadOutcome::new(serde_json::from_value(synthesis).unwrap());
        Lead::check(Some(&report), &material, Schema::built_in())
    }

    fn advise(text: &str, findings: &[usize]) -> Vec<String> {
        check(json!({ "recommendation": { "text": text, "findings": findings } })).warnings()
    }

    #[test]
    fn a_claim_must_rest_on_findings_that_exist() {
        assert_eq!(advise("Go.", &[3, 1, 3]), Vec::<String>::new());
        for (findings, why) in [
            (&[][..], "it rests on 0 findings"),
            (&[1, 4], "there is no finding 4"),
            (&[0], "there is no finding 0"),
        ] {
            let warnings = advise("Go.", findings);
            assert_eq!(warnings[0], format!("the lead's recommendation is left out: {why}"));
            assert!(warnings[1].starts_with("the reports are only put side by side"));
        }
    }

    #[test]
    fn a_claim_may_repeat_a_source_and_add_none() {
        let repeats = "As `src/auth.rs:40-52`, auth.rs, (https://example.com/a), ADR-003 and README.md \
            show, e.g. on Node.js 1.2 and/or UTF-8, `response.json()` is src/auth.rs:40.";
        assert_eq!(advise(repeats, &[1]), Vec::<String>::new());
        for source in [
            "src/auth.rs:4",
            "src/new.zig",
            "main.rs:7",
            "src/search/",
            "/etc/passwd",
            "adr-003#R9",
            "ADR-004",
            "https://example.com/b",
            "www.a.org",
        ] {
            let expected = format!(
                "the lead's recommendation is left out: no member gave the source {source}"
            );
            assert_eq!(advise(&format!("See [this]({source})."), &[1])[0], expected);
        }
    }

    #[test]
    fn advice_may_not_lean_on_what_is_refuted_and_a_dropped_conflict_is_not_denied() {
        let lead = check(json!({
            "recommendation": { "text": "Go.", "findings": [3] },
            "conflicts": [{ "text": "See src/new.rs.", "findings": [1, 2] }],
            "challenges": [{ "finding": 3, "verdict": "refuted", "text": "Not so." }],
        }));
        assert!(lead.warnings()[0].ends_with("it rests only on findings that the lead refuted"));
        assert_eq!(
            lead.comparison(&|_| String::new()),
            "- No conflict is named, but there may be some."
        );
    }

    #[test]
    fn one_bad_claim_costs_only_itself() {
        let said = |findings: &[usize]| json!({ "text": "So.", "findings": findings });
        let verdict = |verdict| json!({ "finding": 3, "verdict": verdict, "text": "Seen." });
        let lead = check(json!({
            "recommendation": said(&[1]),
            "conflicts": [said(&[1, 2]), said(&[2, 2])],
            "agreements": [said(&[3, 1]), said(&[2, 1]), said(&[1, 2]), said(&[2, 4])],
            "challenges": [verdict("refuted"), verdict("upheld")],
        }));
        assert_eq!((lead.conflicts.len(), lead.agreements.len(), lead.rejected.len()), (1, 1, 4));
        assert_eq!([1, 2, 3].map(|number| lead.speaker_for(number)), [2, 2, 3]);
        assert!(
            lead.advice()
                .ends_with("Left out: 4 claims of the lead that did not rest on the findings.")
        );
    }
}
