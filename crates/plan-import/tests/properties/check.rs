//! Any page is refused, or becomes Markdown that reads back as a plan with its steps and criteria.
//! Every word of the page is in that Markdown or is listed as left out.
//!
//! The input is a page. The fuzz target `import` runs this too.

use plan_core::Workspace;
use plan_import::Converted;
use scraper::{ElementRef, Html};
use serde_json::Value;

/// The labels of a page that the Markdown says in its own way.
const LABELS: &str = "implementation plan todo done why verify goal verification";

/// Panics if `input` fails the check.
pub(crate) fn check(input: &[u8]) {
    let html = String::from_utf8_lossy(input);
    let Ok(converted) = plan_import::convert(&html) else { return };
    loses_no_word(&html, &converted);
    reads_back(&converted);
}

fn loses_no_word(html: &str, converted: &Converted) {
    let mut kept = format!("{LABELS} {}", converted.markdown);
    for part in &converted.left_out {
        kept.extend([" ", &part.text]);
    }
    let kept = without_case(&kept);
    let mut text = String::new();
    gather_text(Html::parse_document(html).root_element(), &mut text);
    for word in text.split(|c: char| !c.is_alphanumeric()) {
        // Steps are numbered anew.
        let is_number = word.bytes().all(|byte| byte.is_ascii_digit());
        assert!(is_number || kept.contains(&without_case(word)), "{word} is lost from {html}");
    }
}

fn without_case(text: &str) -> String {
    text.to_lowercase().to_uppercase()
}

fn gather_text(element: ElementRef, text: &mut String) {
    if matches!(element.value().name(), "script" | "style" | "template") {
        return;
    }
    for child in element.children() {
        if let Some(inner) = ElementRef::wrap(child) {
            gather_text(inner, text);
        } else if let Some(words) = child.value().as_text() {
            text.push(' ');
            text.push_str(words);
        }
    }
}

fn reads_back(converted: &Converted) {
    let markdown = &converted.markdown;
    let mut project = Workspace::from_files([("docs/plans/a.md", markdown.clone())]).unwrap();
    // The command refuses to write a file that is over a limit.
    if project.call("validate", "{}").unwrap().contains("limit-exceeded") {
        return;
    }
    let shown = project.call("show", r#"{"id":"a"}"#).expect(markdown);
    let plan: Value = serde_json::from_str(&shown).unwrap();
    let count = |key: &str| plan[key].as_array().map_or(0, Vec::len);
    assert_eq!(plan["type"], "plan", "{markdown}");
    assert!(count("steps") >= converted.steps, "a step is lost from {markdown}");
    // In a page without steps, a checklist may be read as them.
    let as_steps = if converted.steps == 0 { count("steps") } else { 0 };
    assert!(
        count("criteria") + as_steps >= converted.criteria,
        "a criterion is lost from {markdown}"
    );
}
