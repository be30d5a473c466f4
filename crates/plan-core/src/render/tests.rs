mod copying;
mod review;

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use serde_json::json;

use super::html::{attribute, without_tags};
use crate::testing::*;

fn article(file: (String, String), id: &str, href: Option<&str>) -> String {
    let mut plan = workspace(&[file, item("SPEC-001", "status='accepted'", "")]);
    let output = call(&mut plan, "render", json!({ "id": id, "fragment": true, "href": href }));
    output["html"].as_str().unwrap().to_owned()
}

fn work(body: &str) -> String {
    article(item("WORK-001", "", body), "WORK-001", Some("#/e/{id}"))
}

fn plan(body: &str) -> String {
    article(plan_file("a", "source: SPEC-001", body), "a", Some("{id}.html"))
}

fn tags(html: &str) -> impl Iterator<Item = &str> {
    html.split('<').skip(1).map(|part| part.split('>').next().unwrap())
}

/// Every tag is one of ours and is closed, and no attribute loads or runs anything.
fn assert_inert(html: &str) {
    let known = "a article blockquote button code dd del details div dl dt em h1 h2 h3 h4 h5 h6 header ins \
                 li ol p pre progress section span strong summary table tbody td th thead tr ul";
    let allowed =
        "class id href rel title tabindex scope align start type checked open hidden value max";
    let mut open = Vec::new();
    for tag in tags(html) {
        let outside_quotes: String = tag.split('"').step_by(2).collect();
        let mut words = outside_quotes.split([' ', '=']).filter(|word| !matches!(*word, "" | "/"));
        match words.next().unwrap() {
            "br" | "hr" | "input" => {}
            name if known.split(' ').any(|k| k == name) => open.push(name.to_owned()),
            name => assert_eq!(name.strip_prefix('/'), open.pop().as_deref(), "{html}"),
        }
        for word in words {
            let is_ours = word.starts_with("aria-") || word.starts_with("data-");
            assert!(is_ours || allowed.split(' ').any(|a| a == word), "{tag}");
        }
        assert!(!attribute(tag, "href").to_lowercase().starts_with("javascript"), "{tag}");
    }
    assert!(!html.contains("%01") && !html.contains("%02"), "a marker is in an address: {html}");
    assert!(
        open.is_empty() && !html.contains(|c: char| c.is_control() && !c.is_whitespace()),
        "{html:?}"
    );
}

#[test]
fn a_reference_is_a_titled_link_or_label() {
    let body = "{% ref 'SPEC-001' /%} {% xref 'SPEC-404' /%} `{% ref 'SPEC-001' /%}` {% hint %}";
    let linked = work(body);
    assert!(linked.contains(
        "<a class=\"pg-ref\" href=\"#/e/SPEC-001\" title=\"About SPEC-001 (accepted)\">\
         <span class=\"pg-id\">SPEC-001</span> About SPEC-001</a>"
    ));
    let labelled = article(item("WORK-001", "", body), "WORK-001", None);
    assert!(!labelled.contains("href"));
    let text = "SPEC-001 About SPEC-001 SPEC-404 (not found) {% ref 'SPEC-001' /%} {% hint %}";
    assert!(without_tags(&labelled).contains(text), "{labelled}");
}

#[test]
fn an_id_is_not_said_twice() {
    let mut plan = workspace(&[item("WORK-001", "milestone='v1'", "")]);
    plan.set_file("plan/v1.md", "{% milestone name='v1' %}\n# v1 — First\n{% /milestone %}")
        .unwrap();
    let page = call(&mut plan, "render", json!({ "id": "WORK-001" }));
    assert!(page["html"].as_str().unwrap().contains(">v1</span> First</span>"));
}

#[test]
fn a_brief_has_its_task_and_sources_as_references() {
    let brief = "# Found\n**Task**: SPEC-001\n## Sources\n| Source | Type |\n|---|---|\n| `SPEC-001` | entity |";
    let entry = json!({ "id": "r", "file": "r.md", "agent_type": "research", "date": "2026-03-02", "linked_tasks": ["SPEC-001"] });
    let mut plan = workspace(&[
        ("claudedocs/agent-outputs/r.md".into(), brief.into()),
        ("claudedocs/agent-outputs/MANIFEST.jsonl".into(), entry.to_string()),
        item("SPEC-001", "", ""),
    ]);
    let output = call(&mut plan, "render", json!({ "id": "r", "fragment": true }));
    let html = output["html"].as_str().unwrap();
    assert!(html.contains("<dd>2026-03-02</dd>") && !html.contains("<strong>"), "{html}");
    assert_eq!(html.matches("class=\"pg-ref\"").count(), 2, "{html}");
}

#[test]
fn a_link_leads_to_an_entity_or_the_web_or_nowhere() {
    let html = plan(
        "[a](../../plan/SPEC-001-a.md) [b][far] [c](../../README.md) [d](#top) ![e](https://example.com/e.png)\n\
         ## Later\n[far]: https://example.com/b",
    );
    let hrefs: Vec<_> =
        tags(&html).map(|tag| attribute(tag, "href")).filter(|h| !h.is_empty()).collect();
    assert_eq!(
        hrefs,
        ["SPEC-001.html", "SPEC-001.html", "https://example.com/b", "https://example.com/e.png"]
    );
    assert!(without_tags(&html).contains("a b c d Image: e"), "{html}");
}

#[test]
fn each_checkbox_has_its_index_in_show() {
    let html = plan(
        "## Files\n- [ ] a.rs (new)\n## Steps\n1. [x] One\n   - [x] inner\n## AC\n- plain\n- [~] *odd*\n\n```\n- [ ] no\n```",
    );
    let boxes = tags(&html).filter(|tag| tag.starts_with("input"));
    let describe = |tag| {
        (attribute(tag, "data-criterion"), attribute(tag, "aria-label"), tag.ends_with(" checked"))
    };
    assert_eq!(
        boxes.map(describe).collect::<Vec<_>>(),
        [
            ("0", "a.rs (new)", false),
            ("1", "inner", true),
            ("2", "plain", false),
            ("3", "odd", false)
        ]
    );
}

#[test]
fn a_plan_has_its_tree_cards_brief_and_checklist() {
    let html = plan(
        "## Context\n<details open>\n<summary>Research Brief</summary>\n\n## Found\n- [ ] &lt;b&gt;\n\n</details>\n\n\
         ## Objective\nAim.\n## Files\n- src/a/x.rs (new) — one\n- y.rs (deleted)\n- src/a/z.rs (modified)\n\
         ## Steps\n### Phase: A\n1. [x] Do. Why: w. Verify: v.\n### Phase: B\n1. More.\n## Next Steps\n- Later <!-- no -->",
    );
    assert_inert(&html);
    assert!(
        html.contains("<details open class=\"pg-brief\">\n<summary>Research Brief</summary>\n<h3")
    );
    let text = crate::text::words::squeeze(&without_tags(&html));
    let mut rest = text.as_str();
    for part in [
        "Status of About a: in-progress",
        "Objective Aim.",
        "Steps 1 / 2 done",
        "Implement the plan at docs/plans/a.md",
        "Found [ ] &lt;b&gt;",
        "src/a/ x.rs new one z.rs modified y.rs deleted",
        "Phase: A Step 1 Do. done Whyw. Verifyv. Phase: B Step 2 More. todo",
        "Every step is done 1 of 2 not yet",
        "Next Steps Copy next step 1: Later",
        "Later",
        "Later",
    ] {
        rest = rest.split_once(part).unwrap_or_else(|| panic!("no `{part}` in `{rest}`")).1;
    }
    assert_eq!(rest, "");
}

#[test]
fn headings_skip_no_level_and_share_no_id() {
    let html = work("#### A\n## A\n##### B\n# C");
    let headings: Vec<_> =
        tags(&html).filter(|tag| tag.contains("id=") && !tag.starts_with("header")).collect();
    assert_eq!(
        headings,
        ["h2 id=\"pg-a\"", "h2 id=\"pg-a-1\"", "h3 id=\"pg-b\"", "h2 id=\"pg-c\""]
    );
}

fn values<'a>(html: &'a str, name: &str) -> Vec<&'a str> {
    tags(html).map(|tag| attribute(tag, name)).filter(|value| !value.is_empty()).collect()
}

/// What the body of a work item becomes, without line breaks between tags.
fn body(markdown: &str) -> String {
    let html = work(markdown);
    let body = html.split_once("</header>").unwrap().1.strip_suffix("</article>\n").unwrap();
    body.split('\n')
        .filter(|line| !line.is_empty())
        .collect::<Vec<_>>()
        .join("\n")
        .replace(">\n", ">")
}

#[test]
fn a_link_to_a_heading_uses_the_anchor_that_github_gives_it() {
    let headings = [
        ("## Q&A: what's `next_id`?", "qa-whats-next_id"),
        ("## In & out", "in--out"),
        ("### 🚀 Prompt", "-prompt"),
        ("## Größe *v1.2*", "größe-v12"),
        ("## Twice", "twice"),
        ("## Twice 1", "twice-1"),
        ("> ## Twice", "twice-2"),
        ("## About WORK-001", "about-work-001-1"),
    ];
    for (index, (_, anchor)) in headings.iter().enumerate() {
        let all = headings.map(|(heading, _)| heading).join("\n\n");
        let html = work(&format!("[go](#{anchor})\n\n{all}"));
        assert_eq!(values(&html, "href"), [format!("#pg-{anchor}")]);
        assert_eq!(values(&html, "id")[index + 1], format!("pg-{anchor}"));
    }
    let html = work("[a](#about-work-001) [b](WORK-001-a.md#%C3%84) [c](#nowhere)\n\n## Ä");
    assert_eq!(values(&html, "href"), ["#pg-about-work-001", "#pg-ä"]);
    assert_eq!(values(&html, "id"), ["pg-about-work-001", "pg-ä"]);
}

#[test]
fn anchors_are_counted_in_the_order_of_the_file() {
    let html =
        plan("## Context\n### Aim\n## Objective\n### Aim\n## Next Steps\n## Completion Checklist");
    let expected = "pg-plan-about-a pg-objective pg-aim-1 pg:prompt pg:parallel pg-context pg-aim \
                    pg:1 pg-next-steps pg-completion-checklist";
    assert_eq!(values(&html, "id").join(" "), expected);
}

#[test]
fn every_form_of_reference_link_finds_its_definition_in_any_section() {
    let html = work(
        "[Far  Away][] [far away] [text][FAR AWAY] ![picture][far away] [none][] `[far away]`\n\n\
         <script> is text.\n\n## Later\n\n[far away]: <https://example.com/a b?c&d> 'A \"title\"'\n[far away]: https://example.com/late",
    );
    assert_eq!(values(&html, "href"), ["https://example.com/a%20b?c&amp;d"; 4]);
    assert_eq!(values(&html, "title"), ["A &quot;title&quot;"; 4]);
    let text = "Far  Away far away text Image: picture [none][] [far away]";
    assert!(without_tags(&html).contains(text), "{html}");
}

#[test]
fn a_comment_is_not_shown_but_keeps_its_neighbours_apart() {
    for (markdown, html) in [
        ("1. a\n\n<!-- -->\n\n1. b", "<ol><li>a</li></ol><ol><li>b</li></ol>"),
        ("- a\n<!-- x\ny -->\n- b", "<ul><li>a</li></ul><ul><li>b</li></ul>"),
        ("- a\n  <!-- x -->\n- b", "<ul><li>a\n</li><li>b</li></ul>"),
        ("> a\n> <!-- x -->\n> b", "<blockquote><p>a</p><p>b</p></blockquote>"),
        ("*a*<!-- x -->*b*", "<p><em>a</em><em>b</em></p>"),
    ] {
        assert_eq!(body(markdown), html);
    }
}

#[test]
fn an_indented_fence_line_inside_a_fence_is_content() {
    let code = |text: &str| format!("<pre tabindex=\"0\"><code>{text}\n</code></pre>");
    assert_eq!(body("~~~\na\n    ~~~\nb\n~~~"), code("a\n    ~~~\nb"));
    assert_eq!(
        body("> ```\n>     ````\n> ```"),
        format!("<blockquote>{}</blockquote>", code("    ````"))
    );
}

#[test]
fn a_tag_ends_the_address_before_it() {
    for markdown in [
        "{% embed %}https://example.com/v{% /embed %}",
        "https://example.com/v{% ref 'SPEC-404' /%}",
        "https://example.com/v<!-- x -->",
        "[a](<https://example.com/v{% b /%}>)",
        "[a]({% b /%}>) https://example.com/v",
    ] {
        assert_eq!(values(&work(markdown), "href"), ["https://example.com/v"], "{markdown}");
    }
}

#[test]
fn hostile_text_is_inert_in_every_field() {
    let bad = "<script>alert(1)</script><img src=x onerror=a()> [a](javascript:a()) <javascript:a()> \u{1b}[31m\u{1}0\u{2}&#1;0&#2;";
    let text = format!(
        "---\nstatus: '\"><b>'\n<i>: '{bad}'\n---\n# Plan: {bad}\n## Files\n- `\"><b>` (new) {bad}\n\
         ## Steps\n1. {bad} Why: {bad}\n## AC\n- \" onclick=\"a() {bad}\n## {bad}\n![{{% ref '\"><b>' /%}}](x \"{{% a %}}\")"
    );
    let html = article(("docs/plans/a.md".into(), text), "a", Some("{id}"));
    assert_inert(&html);
    assert_eq!(html.matches("<input").count(), 1);
}

#[test]
fn odd_and_long_blocks_are_formatted() {
    for body in ["Title\n---\n---\nNext\n---\n", "1. ~~~\n* a", &"> ".repeat(90)] {
        assert_inert(&work(body));
    }
    let rows = "| a | {% ref 'SPEC-001' /%} |\n".repeat(2000);
    let html = work(&format!("*before*\n\n| a | b |\n|---|---|\n{rows}\n*after*"));
    assert!(html.matches("<td>").count() == 4000 && html.matches("<em>").count() == 2);
    let long_list = work(&"- [ ] a criterion\n".repeat(2000));
    assert!(!long_list.contains("<pre") && long_list.matches("<li>").count() == 2000);
}

#[test]
fn only_a_fragment_has_its_stylesheet_apart() {
    let mut plan = workspace(&[item("WORK-001", "", "")]);
    let page = call(&mut plan, "render", json!({ "id": "WORK-001" }));
    assert!(
        page.get("css").is_none() && page["html"].as_str().unwrap().contains(super::STYLESHEET)
    );
    let fragment = call(&mut plan, "render", json!({ "id": "WORK-001", "fragment": true }));
    assert_eq!(fragment["css"], super::STYLESHEET);
    let at_margin: Vec<_> =
        super::STYLESHEET.lines().filter(|l| !l.is_empty() && !l.starts_with([' ', '/'])).collect();
    assert_eq!(at_margin, [".plangraph {", "}"]);
    assert!(try_call(&mut plan, "render", json!({ "id": "WORK-001", "href": "#/e/" })).is_err());
}

const PIECES: &[&str] = &[
    "\n",
    "\n",
    "\n\n",
    "\r",
    "  ",
    "\t",
    "- ",
    "1. ",
    "> ",
    "[ ] ",
    "[x]",
    "# ",
    "## ",
    "---",
    "```",
    "~~~",
    "`",
    "*",
    "**",
    "~~",
    "|",
    "|-|",
    "[",
    "]",
    "](",
    ")",
    "![",
    "[a]: b",
    "[a]",
    "\"",
    "<",
    ">",
    "\\",
    "é",
    "a",
    "a/",
    "www.a.com",
    "a@b.c",
    "&#1;",
    "<a ",
    "=",
    "~",
    "_",
    "https://a.com/",
    "(new)",
    " Why: ",
    " Verify: ",
    "{% ref 'SPEC-001' /%}",
    "{% a %}",
    "<!--",
    "-->",
    "{% comment %}",
    "{% /comment %}",
    "\n## Steps\n1. ",
    "\n## Files\n- ",
    "\n## AC\n- ",
    "\n## Next Steps\n",
    "\n## Next Steps\n- ",
    "<details open><summary>Research Brief</summary>",
    "\n</details>",
];

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(4), failure_persistence: None, ..Config::default() })]

    #[test]
    fn any_text_renders_inert(pieces in prop::collection::vec(prop::sample::select(PIECES), 0..30)) {
        assert_inert(&plan(&pieces.concat()));
        assert_inert(&work(&pieces.concat()));
    }
}

#[test]
fn a_heading_is_shown_without_its_annotation() {
    let text = without_tags(&work("## Heat {% #heat .wide %}\nIt hums."));
    assert!(text.contains("Heat") && !text.contains("{%"), "{text}");
}
