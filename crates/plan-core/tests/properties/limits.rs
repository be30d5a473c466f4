//! Each limit lets through what is just within it, and refuses by name what is just past it.

use plan_core::ops::{ShowInput, ValidateInput};
use plan_core::{ErrorCode, Workspace, limits, merge_file};
use serde_json::{Value, json};

fn work(attributes: &str, body: &str) -> String {
    format!("{{% work id=\"W\" {attributes} %}}\n{body}\n{{% /work %}}")
}

fn letters(count: usize) -> String {
    "a".repeat(count)
}

#[track_caller]
fn file_limit(limit: usize, says: &str, file: fn(usize) -> String) {
    for size in [limit, limit + 1] {
        let other = "{% spec id=\"S\" %}".to_owned();
        let plan =
            Workspace::from_files([("plan/a.md", file(size)), ("plan/b.md", other)]).unwrap();
        let report = plan.validate(&ValidateInput::default()).unwrap();
        let refusals = report.issues.iter().filter(|issue| issue.code == "LIMIT_EXCEEDED");
        let refusals: Vec<_> = refusals.map(|issue| issue.message.as_str()).collect();
        let expected = if size == limit { (2, vec![]) } else { (1, vec![says]) };
        assert_eq!((report.scanned, refusals), expected);
        plan.show(&ShowInput::new("S")).unwrap();
    }
}

#[test]
fn the_size_of_a_file() {
    file_limit(limits::FILE_BYTES, "the file is over the limit of 8 MiB", |size| {
        work("", &letters(size - work("", "").len()))
    });
    let config = Workspace::from_files([("plan.toml", " ".repeat(limits::FILE_BYTES + 1))]);
    assert_eq!(config.unwrap_err().message, "plan.toml: the file is over the limit of 8 MiB");
}

#[test]
fn nesting() {
    let says = "lists and quotes nest deeper than the limit of 100";
    file_limit(limits::NESTING, says, |depth| work("", &("- ".repeat(depth) + "a")));
    // The open fence of the brief hides the quotes from a reading of the whole file.
    file_limit(limits::NESTING, says, |depth| {
        let brief = "<details>\n<summary>Research Brief</summary>\n\n```\n</details>";
        format!("# Plan: A\n{brief}\n\n{} a", ">".repeat(depth))
    });
}

#[test]
fn a_rule_or_a_drawing_in_code_is_not_nesting() {
    let body = format!("{}\n```\n{}\n```\n- [ ] a", "- ".repeat(500), ">".repeat(500));
    let plan = Workspace::from_files([("plan/a.md", work("", &body))]).unwrap();
    assert_eq!(plan.show(&ShowInput::new("W")).unwrap().criteria.len(), 1);
}

#[test]
fn tags() {
    file_limit(limits::PARTS, "the file has more tags than the limit of 200000", |count| {
        work("", &format!("`{}`", "{%".repeat(count - 2)))
    });
}

#[test]
fn blocks() {
    let says = "the file has more list items, headings, fences and links than the limit of 200000";
    file_limit(limits::PARTS, says, |count| work("", &"###\n".repeat(count)));
}

#[test]
fn names_and_values() {
    let says = "the entity has more attributes than the limit of 200";
    file_limit(limits::ATTRIBUTES, says, |count| {
        work(&(1..count).map(|n| format!(" a{n}=1")).collect::<String>(), "")
    });
    file_limit(limits::VALUE_BYTES, "this value has more bytes than the limit of 8192", |size| {
        format!("---\nnote: {}\n---\n# Plan: A", letters(size))
    });
    file_limit(limits::TITLE_BYTES, "the title has more bytes than the limit of 2048", |size| {
        work("", &format!("# {}", letters(size)))
    });
    file_limit(limits::NAME_BYTES, "the id has more bytes than the limit of 256", |size| {
        work("", "").replace('W', &letters(size))
    });
    file_limit(limits::NAME_BYTES, "the status has more bytes than the limit of 256", |size| {
        work(&format!("status={}", letters(size)), "")
    });
    file_limit(limits::NAME_BYTES, "this name has more bytes than the limit of 256", |size| {
        work(&format!("{}=1", letters(size)), "")
    });
}

#[test]
fn criteria_repeat_only_the_start_of_a_long_heading() {
    let file = work("", &format!("## {}\n- [ ] a", letters(1000)));
    let entity = Workspace::from_files([("plan/a.md", file)]).unwrap().show(&ShowInput::new("W"));
    assert_eq!(entity.unwrap().criteria[0].section, Some(letters(limits::NAME_BYTES) + "…"));
}

#[test]
fn the_number_of_files() {
    let mut plan = Workspace::from_files((0..limits::FILES).map(|n| (n.to_string(), ""))).unwrap();
    let create = r#"{"type": "work", "title": "A", "dryRun": true}"#;
    for error in [plan.set_file("a", "").unwrap_err(), plan.call("create", create).unwrap_err()] {
        assert_eq!(error.message, "200001 files are over the limit of 200000");
    }
}

#[test]
fn changes_that_span_too_many_lines_count_as_one() {
    let file = |changed: &[usize]| -> String {
        let line = |n| format!("{n}{}\n", if changed.contains(&n) { "!" } else { "" });
        (0..2 * limits::MERGED_LINES).map(line).collect()
    };
    let merge = |last| {
        let [base, ours, theirs] = [file(&[]), file(&[10, last]), file(&[20])];
        merge_file("", base.as_bytes(), ours.as_bytes(), theirs.as_bytes())
    };
    let last = 9 + limits::MERGED_LINES;
    assert_eq!(merge(last).bytes, file(&[10, 20, last]).as_bytes());
    assert_eq!(merge(last + 1).conflicts, 1);
}

#[track_caller]
fn request_limit(limit: usize, says: &str, operation: &str, input: fn(usize) -> Value) {
    let plan = Workspace::from_files([("plan/a.md", work("", "- [ ] a"))]).unwrap();
    let call = |size| plan.clone().call(operation, &input(size).to_string());
    call(limit).unwrap();
    let error = call(limit + 1).unwrap_err();
    assert_eq!(error.code, ErrorCode::LimitExceeded);
    assert!(error.message.ends_with(says), "{error}");
}

#[test]
fn requests() {
    request_limit(
        limits::REQUEST_BYTES,
        "the input is over the limit of 16 MiB",
        "list",
        |size| json!({ "tag": letters(size - r#"{"tag":""}"#.len()) }),
    );
    let says = "1001 criteria are over the limit of 1000";
    request_limit(
        limits::REQUEST_CRITERIA,
        says,
        "update",
        |n| json!({ "id": "W", "check": vec!["a"; n] }),
    );
    let says = |what| format!("101 {what} are over the limit of 100");
    let limit = limits::REQUEST_NAMES;
    request_limit(
        limit,
        &says("dependencies"),
        "update",
        |n| json!({ "id": "W", "unblock": vec!["A"; n] }),
    );
    request_limit(
        limit,
        &says("attributes"),
        "update",
        |n| json!({ "id": "W", "unset": vec!["pr"; n] }),
    );
    request_limit(limit, &says("filter values"), "list", |n| json!({ "status": vec!["done"; n] }));
}

#[test]
fn no_edit_takes_a_file_past_a_limit() {
    request_limit(
        limits::VALUE_BYTES,
        "than the limit of 8192",
        "update",
        |size| json!({ "id": "W", "tags": letters(size) }),
    );
    request_limit(
        limits::TITLE_BYTES,
        "than the limit of 2048",
        "create",
        |size| json!({ "type": "work", "title": letters(size) }),
    );
}
