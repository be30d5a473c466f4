use serde_json::json;

use crate::testing::*;

fn files() -> Vec<(String, String)> {
    let long = |name: &str| format!("## {name}\n\n{}\n\n", "word ".repeat(200));
    vec![
        item(
            "WORK-001",
            "source='SPEC-001, SPEC-404' milestone='v1'",
            &needs(&["WORK-002", "SPEC-001"]),
        ),
        item("WORK-002", "milestone='v1'", &(needs(&["WORK-003"]) + "\n\n{% ref 'ADR-002' /%}")),
        item("WORK-003", "", &long("Far")),
        item("WORK-004", "milestone='v1'", ""),
        item("SPEC-001", "", &(long("First") + &long("Second"))),
        item("ADR-001", "source='SPEC-001'", ""),
        item("ADR-002", "", ""),
        item("v1", "", ""),
    ]
}

#[test]
fn brings_each_entity_once() {
    let mut plan = workspace(&files());
    let context = call(&mut plan, "context", json!({ "id": "WORK-001" }));
    assert_eq!(column(&context["related"], "id"), "SPEC-001 WORK-002");
    assert_eq!(
        context["missing"],
        json!([{ "id": "SPEC-404", "relation": "source", "from": "WORK-001", "path": "plan/WORK-001-a.md", "line": 1, "column": 41 }])
    );
    let wide = call(
        &mut plan,
        "context",
        json!({ "id": "WORK-001", "include": ["milestone", "decisions"] }),
    );
    assert_eq!(column(&wide["related"], "id"), "ADR-001 v1 WORK-002 WORK-004");
}

#[test]
fn plans_are_those_of_the_entity_itself() {
    let mut files = files();
    for (name, source) in [("own", "WORK-001"), ("near", "WORK-002"), ("wide", "SPEC-001")] {
        let text = format!("---\nsource: {source}\n---\n# Plan: {name}\n");
        files.push((format!("docs/plans/{name}.md"), text));
    }
    let mut plan = workspace(&files);
    let mut related = |input| column(&call(&mut plan, "context", input)["related"], "id");
    assert_eq!(
        related(json!({ "id": "WORK-001", "depth": 2, "include": ["source", "plans", "deps"] })),
        "SPEC-001 own WORK-002 WORK-003 ADR-002"
    );
    assert!(!related(json!({ "id": "WORK-001" })).contains("own"));
    assert_eq!(related(json!({ "id": "SPEC-001", "include": "plans" })), "wide");
}

#[test]
fn cuts_whole_sections_farthest_first_and_says_so() {
    let mut plan = workspace(&files());
    let mut fit = |max: usize| {
        let input = json!({ "id": "WORK-001", "depth": 2, "maxBytes": max, "markdown": true });
        let context = call(&mut plan, "context", input);
        assert!(context["markdown"].as_str().unwrap().len() <= max);
        context
    };
    assert_eq!(fit(9000)["omitted"], json!([]));
    assert_eq!(column(&fit(3500)["omitted"], "section"), "Far");
    let tight = fit(2400);
    assert!(column(&tight["omitted"], "section").ends_with("Second"));
    assert!(tight["related"][0]["body"].as_str().unwrap().ends_with("word"));
    assert!(tight["markdown"].as_str().unwrap().contains("SPEC-001: from \"Second\" on"));
}

fn replanned(settings: &str) -> crate::Workspace {
    workspace(&[
        ("plan.toml".to_owned(), settings.to_owned()),
        item("SPEC-001", "status='superseded'", &"word ".repeat(200)),
        item("SPEC-002", "status='accepted' supersedes='SPEC-001'", "{% ref 'SPEC-001' /%}"),
        item("ADR-001", "status='superseded'", ""),
        item("ADR-002", "status='superseded' supersedes='ADR-001'", ""),
        item("ADR-003", "status='accepted' supersedes='ADR-002'", ""),
        item("WORK-001", "source='SPEC-001' milestone='v1'", "{% ref 'ADR-001' /%}"),
        item("WORK-002", "milestone='v1'", ""),
        item("v1", "", ""),
        plan_file("bell", "source: WORK-001", ""),
    ])
}

#[test]
fn what_is_replaced_has_its_successor_named_be_it_brought_or_not() {
    let mut plan = replanned("");
    let mut context = |id| call(&mut plan, "context", json!({ "id": id, "markdown": true }));
    let work = context("WORK-001");
    assert_eq!(work["related"][0]["supersededBy"], json!(["SPEC-002"]));
    assert_eq!(column(&work["replaced"], "supersededBy"), r#"["SPEC-002"] ["ADR-003"]"#);
    let text = work["markdown"].as_str().unwrap();
    assert!(text.contains("**Source: SPEC-001** (spec, superseded; replaced by SPEC-002)"));
    assert!(text.contains("- ADR-001 is superseded by ADR-003"), "{text}");
    assert_eq!(context("ADR-001")["entity"]["supersededBy"], json!(["ADR-003"]));
    assert_eq!(context("SPEC-002").get("replaced"), None);
}

#[test]
fn what_was_not_asked_for_is_named_on_the_last_line_within_the_budget() {
    let mut plan = replanned("");
    let mut context = |max: usize| {
        call(&mut plan, "context", json!({ "id": "WORK-001", "markdown": true, "maxBytes": max }))
    };
    let whole = context(9000);
    assert_eq!(column(&whole["available"], "id"), "ADR-001 bell");
    assert_eq!(column(&whole["available"], "include"), "decisions plans");
    assert!(whole["markdown"].as_str().unwrap().ends_with(
        "\n**Not included:** decision ADR-001 (About ADR-001; replaced by ADR-003), \
         plan bell (About bell). `--include all` brings them.\n"
    ));
    for max in (520..1600).step_by(40) {
        let cut = context(max);
        let text = cut["markdown"].as_str().unwrap();
        assert!(text.len() <= max, "{max}: {text}");
        assert!(text.lines().last().unwrap().starts_with("**Not included:**"));
        assert_eq!(cut["available"], whole["available"]);
    }
}

#[test]
fn all_leaves_nothing_available_and_may_be_the_default() {
    let everything = "SPEC-001 bell ADR-001 v1 SPEC-002 ADR-003";
    let all = call(&mut replanned(""), "context", json!({ "id": "WORK-001", "include": "all" }));
    assert_eq!(
        (column(&all["related"], "id").as_str(), &all["available"]),
        (everything, &json!([]))
    );

    let mut plan = replanned("[context]\ninclude = ['All']");
    let mut related = |input| column(&call(&mut plan, "context", input)["related"], "id");
    assert_eq!(related(json!({ "id": "WORK-001" })), everything);
    assert_eq!(related(json!({ "id": "WORK-001", "include": "plans" })), "bell");
    assert_eq!(related(json!({ "id": "v1" })), "WORK-001 WORK-002");
}

#[test]
fn an_unknown_name_in_the_settings_is_refused_with_its_place() {
    let settings = "[context]\ninclude = ['decision']";
    let error = crate::Workspace::from_files([("plan.toml", settings)]).unwrap_err();
    assert_eq!(error.message, "plan.toml:2:12: `decision` cannot be included");
    assert_eq!(error.hint.unwrap(), "did you mean `decisions`?");
    for (include, name) in super::Include::NAMED {
        assert_eq!(json!(include), name);
    }
}
