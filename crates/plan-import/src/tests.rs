use plan_core::Workspace;
use serde_json::{Value, json};

use super::*;

fn page(body: &str) -> String {
    format!("<!doctype html><title>Plan: Add a timer</title><body>{body}")
}

/// The Markdown under the title.
fn body_of(html: &str) -> String {
    let markdown = convert(&page(html)).unwrap().markdown;
    markdown.strip_prefix("# Plan: Add a timer\n").unwrap().trim().to_owned()
}

/// The converted plan as `show` gives it.
fn shown(converted: &Converted) -> Value {
    let mut plan =
        Workspace::from_files([("docs/plans/a.md", converted.markdown.clone())]).unwrap();
    serde_json::from_str(&plan.call("show", r#"{"id":"a"}"#).unwrap()).unwrap()
}

fn column(list: &Value, key: &str) -> Value {
    list.as_array().unwrap().iter().map(|row| row[key].clone()).collect()
}

const CARDS: &str = r##"<!DOCTYPE html><html data-status="in-progress"><head>
<meta name="plan-status" content="in-progress"><meta name="plan-type" content="feature">
<meta name="plan-id" content="WORK-001"><meta name="plan-path" content="docs/plans/timer.html">
<title>Plan: Add a timer</title><style>p { color: red }</style></head><body>
<nav><a href="#steps">Jump</a></nav><h1>Add a timer</h1><span class="status-badge">in-progress</span>
<div id="objective"><div class="section-label">Objective</div><p>It <em>rings</em>.</p></div>
<section id="files"><h2><svg><use href="#icon"/></svg> What changes</h2><div class="file-tree">
  <div class="file-tree-root">oven/</div><ul>
  <li class="file-dir">src/<ul><li>bell.rs <span class="file-badge file-badge-new">new</span>
    <span class="file-note">the sound</span></li></ul></li>
  <li class="file-dir">tests/</li><ul><li><code>bell.rs</code> <span class="file-badge">modified</span></li></ul>
  <li><code>old.rs</code> <span class="file-badge">deleted</span></li></ul></div></section>
<section id="steps"><h2>Steps</h2><div class="phase-group" data-phase="Build">
  <div class="step-card completed"><div class="step-number">1</div><div><span class="step-chip">done</span>
    <span class="step-chip-text">Add <code>ring()</code></span></div><div class="step-why">Cakes burn.</div>
    <details><summary>Verify</summary><div class="verify-body">It is heard.</div></details></div>
  <div class="step-card"><span class="step-chip-text">Stop it</span>
    <div><span class="step-note-label">Why</span><div class="step-why">Ears hurt.</div></div></div></div></section>
<section id="criteria"><h2>Finish line</h2><ul id="criteria-list">
  <li><input type="checkbox" checked><label>It rings</label></li><li><input type="checkbox"><label>It stops</label></li></ul></section>
<section><h2>Last</h2><ul id="completion-list"><li><input type="checkbox">All is done</li></ul>
  <ul><li><input type="checkbox" checked> Tell the cook</li></ul><button>Copy</button></section>
<script>let a = "<h2>Steps</h2>"</script></body></html>"##;

#[test]
fn a_page_of_cards_becomes_a_plan_of_ours() {
    let converted = convert(CARDS).unwrap();
    let expected = "\
---\nstatus: in-progress\ntype: feature\nplan-id: WORK-001\n---\n\n# Plan: Add a timer\n
## Objective\n\nIt *rings*.\n
## Files\n\n- `src/bell.rs` (new) — the sound\n- `tests/bell.rs` (modified)\n- `old.rs` (deleted)\n
## Steps\n\n### Build\n
1. [x] Add `ring()`\n   Why: Cakes burn.\n   Verify: It is heard.\n
2. [ ] Stop it\n   Why: Ears hurt.\n
## Acceptance Criteria\n\n- [x] It rings\n- [ ] It stops\n
## Last\n\n- ☑ Tell the cook\n";
    assert_eq!(converted.markdown, expected);
    assert_eq!((converted.steps, converted.criteria), (2, 2));
    let plan = shown(&converted);
    assert_eq!(column(&plan["steps"], "why"), json!(["Cakes burn.", "Ears hurt."]));
    assert_eq!(column(&plan["files"], "badge"), json!(["new", "modified", "deleted"]));
}

#[test]
fn all_that_is_left_out_is_named() {
    let left_out = convert(CARDS).unwrap().left_out;
    assert_eq!(
        Vec::from_iter(left_out.iter().map(|part| part.text.as_str())),
        [
            "plan-path: docs/plans/timer.html",
            "Jump",
            "All is done",
            "Copy",
            "in-progress",
            "oven/",
            "What changes",
            "Finish line"
        ]
    );
    let media = "<iframe src=demo.html></iframe><svg><text>Oven</text><text>Bell</text></svg>";
    let converted = convert(&page(media)).unwrap();
    assert!(converted.markdown.ends_with("\nOven Bell\n"));
    assert_eq!(converted.left_out[0].text, "<iframe> demo.html");
}

#[test]
fn an_early_page_keeps_its_objective_and_the_criteria_in_its_progress_bar() {
    let html = "<meta name=plan-status content=todo>
        <div class=objective-card><div class=section-label>Objective</div>It rings.</div>
        <div class=progress-wrap><div class=progress-header>0 / 1</div>
        <ul class=criteria-list><li><input type=checkbox checked>It is loud</ul></div>";
    let markdown = convert(&page(html)).unwrap().markdown;
    let expected = "## Objective\n\nIt rings.\n\n## Acceptance Criteria\n\n- [x] It is loud\n";
    assert!(markdown.ends_with(expected), "{markdown}");
}

#[test]
fn units_under_headings_are_steps_with_their_goal_and_check() {
    let html = "<title>Timer - Plan</title><h1>Timer - Plan</h1><h2>Implementation Units</h2>
        <article><h3><span class=n>U1.</span> Ring</h3><dl><dt>Goal<dd>Save cakes.<dt>Needs<dd>None</dl>
        <p><b>Verification:</b> It is heard.</p><ol><li>Softly<li>Loudly</ol></article>
        <article><h3>U2. Stop</h3></article><h2>Definition of Done</h2><ol><li>No cake burns</ol>";
    let plan = shown(&convert(html).unwrap());
    assert_eq!(plan["title"], "Timer");
    assert_eq!(column(&plan["steps"], "text"), json!(["U1. Ring", "U2. Stop"]));
    assert_eq!(plan["steps"][0]["verify"], "It is heard.");
    assert!(plan["steps"][0]["why"].as_str().unwrap().contains("2. Loudly"));
    assert_eq!(column(&plan["criteria"], "text"), json!(["No cake burns"]));
}

#[test]
fn plain_html_becomes_plain_markdown() {
    for (html, markdown) in [
        (
            "<p>a<br>b &amp; <b> c </b>d<p><span class=x>Note</span>this",
            "a b & **c** d\n\nNote this",
        ),
        ("<h3><button aria-expanded=true>a</button></h3><p class=plan-goal>b", "### a\n\nb"),
        ("<ul><li>a<ul><li>b</ul></ul>", "- a\n\n  - b"),
        ("<pre>a\n```\n  b</pre><code>`a`</code>", "````\na\n```\n  b\n````\n\n`` `a` ``"),
        (
            "<table><caption>c</caption><tr><th>a<tr><td><code>x|y</code><td>|</table>",
            "c\n\n| a |  |\n|---|---|\n| `x\\|y` | \\| |",
        ),
        (
            "<a href='b c.md'>a</a> <a href=#top>up</a> <img src=a.png alt=A>",
            "[a](b%20c.md) up ![A](a.png)",
        ),
        ("<a href=' JavaScript:go()'>a</a>\u{1b}[31m", "a \\[31m"),
        ("<h2>Steps</h2><ul><li>aside</ul><ol><li>Go</ol>", "## Steps\n\n> - aside\n\n1. [ ] Go"),
    ] {
        assert_eq!(body_of(html), markdown);
    }
}

#[test]
fn text_adds_no_step_criterion_section_or_reference() {
    #[rustfmt::skip]
    const PIECES: &[&str] = &[
        "## Steps", "1. [ ] a", "- [x] a", "[ ] a", "\n", "<br>", "```", "~~~", "&lt;!--", "---", "===", "\\",
        "{% ref 'A' /%}", "Why: a", "<b>Verify</b>: a", "<pre>\n```\n- [ ] a\n## A</pre>", "<code>`</code>",
        "<s><s>a</s></s>", "<b></b>", "&lt;&lt;&lt;&lt;&lt;&lt;&lt; a", "[a](b.md)", "<code>``</code>", "1)",
    ];
    for first in PIECES {
        for second in PIECES {
            let text = format!("{first}{second} end");
            let html = page(&format!(
                "<p>{text}</p><div id=steps><div class=step-card><p>{text}</p>\
                 <div class=step-why>{text}</div></div><p>{text}</p></div>\
                 <ul id=criteria-list><li>{text}</ul><h2>Last</h2><ul><li>{text}</ul>"
            ));
            let converted = convert(&html).unwrap();
            let plan = shown(&converted);
            let markdown = &converted.markdown;
            assert_eq!(column(&plan["steps"], "verify"), json!([null]), "{markdown}");
            assert!(plan["steps"][0]["text"].as_str().unwrap().ends_with("end"), "{markdown}");
            assert_eq!(column(&plan["criteria"], "checked"), json!([false]), "{markdown}");
            assert_eq!(markdown.matches("\n\n## ").count(), 3, "{markdown}");
            assert_eq!(plan["criteria"][0]["section"], "Acceptance Criteria", "{markdown}");
            assert_eq!(plan["refs"], json!([]), "{markdown}");
        }
    }
}

#[test]
fn a_title_stays_as_it_reads() {
    let converted = convert("<title>Plan: Use &lt;b&gt; *and* C#</title>").unwrap();
    assert_eq!(shown(&converted)["title"], "Use <b> *and* C#");
    assert_eq!(converted.warnings, ["no steps were found in the page"]);
}

#[test]
fn what_is_no_plan_is_refused() {
    let refusal = |html: &str| convert(html).unwrap_err().message;
    for html in
        ["", "# Plan: Markdown", "<title>Our plans</title><h1>Prices</h1><ul><li>Basic</ul>"]
    {
        assert!(refusal(html).starts_with("this is no HTML plan"), "{html}");
    }
    assert_eq!(refusal(&page("<article class=\"plangraph\">")), "`plan render` made this page");
    assert!(refusal(&page(&"<div>".repeat(200))).contains("nest deeper"));
}

#[test]
fn a_page_that_would_be_slow_to_parse_is_refused() {
    let refusal = |body: &str| convert(&page(body)).unwrap_err().message;
    for tags in ["<div>", "<div></other>", "<div><object></div></object>", "<div title='</div>'>"] {
        assert!(refusal(&tags.repeat(20_000)).contains("more tags open"), "{tags}");
    }
    let tag = |count| {
        let attributes: String = (0..count).map(|number| format!(" a{number}='b > c'")).collect();
        format!("<p{attributes}>Words</p>")
    };
    assert_eq!(body_of(&tag(1000)), body_of(&tag(0)));
    assert!(refusal(&tag(1001)).contains("more attributes"));
}
