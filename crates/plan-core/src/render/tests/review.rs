//! A review as `review record` writes it, so that these tests fail if its lines and the page part ways.

use super::*;

const BAD: &str = "</ins><script>a()</script> [a](javascript:a()) https://example.com {% ref 'SPEC-001' /%} **b**";

/// The article of a plan, a spec or a change that says "Drop it.", after a review and the first of its edits.
fn reviewed(files: &[(String, String)], id: &str) -> String {
    let mut plan = workspace(files);
    let finding = |severity: &str, old: &str, new: &str| {
        let fix = json!({ "old": old, "new": new });
        json!({ "category": "design", "severity": severity, "target": "Context", "problem": format!("{new} {BAD}"), "fix": fix })
    };
    let findings = [
        finding("critical", "Drop it.", "Keep it."),
        finding("high", "Stay", &format!("a\n↵ {BAD}")),
    ];
    let reports =
        json!([{ "role": "risk-reviewer", "report": { "summary": BAD, "findings": findings } }]);
    let lead = json!({ "report": {
        "recommendation": { "text": "Keep it.", "findings": [1] },
        "challenges": [{ "finding": 2, "verdict": "refuted", "text": "It stays." }],
    } });
    call(&mut plan, "review_record", json!({ "id": id, "reports": reports, "lead": lead }));
    call(&mut plan, "review_apply", json!({ "id": id, "edits": [1] }));
    let output = call(&mut plan, "render", json!({ "id": id, "fragment": true }));
    output["html"].as_str().unwrap().to_owned()
}

#[test]
fn a_review_has_badges_and_diffs_and_its_text_stays_text() {
    let body = "## Context\n\nDrop it. Stay here.\n";
    // A change has its review in a further file.
    let change = [("proposal", body), ("tasks", "- [ ] 1.1 Do\n")]
        .map(|(name, text)| (format!("openspec/changes/drop/{name}.md"), text.to_owned()));
    for html in [
        reviewed(&[plan_file("a", "", body)], "a"),
        reviewed(&[item("SPEC-001", "", body)], "SPEC-001"),
        reviewed(&change, "drop"),
    ] {
        assert_inert(&html);
        let (_, review) = html.split_once("<div class=\"pg-review\">").unwrap();
        for part in [
            " id=\"pg-findings-by-role\">",
            "<span class=\"pg-badge pg-critical\">critical</span> design",
            "pg-refuted\">refuted</span> <del>high</del>",
            "pg-good\">applied</span>",
            "set aside</span> the lead refuted its finding",
            "<del>Drop it.</del>",
            &format!("<ins>a\n↵ {}</ins>", crate::render::escape(BAD)),
        ] {
            assert!(review.contains(part), "no {part} in {review}");
        }
        assert!(!review.contains("<a ") && !review.contains("pg-ref\""), "{review}");
        assert!(review.contains("End of the review.</p>\n</div>") && !review.contains("Checklist"));
    }
}

#[test]
fn a_section_that_only_has_the_title_is_plain_markdown() {
    let html = plan("## Team Review\n\n- **Finding 1** (high, tests) A.\n  - Old: b");
    assert!(!html.contains("pg-review") && html.contains("(high, tests)"), "{html}");
}
