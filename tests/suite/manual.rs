//! Runs the examples in the README and the docs, on a copy of `examples/`. The guide starts from nothing.
//!
//! In a `console` block, each `$ plan …` line is run by `sh`, and must print the lines below it. A line
//! that is just `…` stands for any number of lines. The blocks of one page share one copy.

use std::fs;

use plan_tests::{Run, Sandbox, repository};

/// The commands of a page, each with what it should print.
fn examples(page: &str) -> Vec<(String, Vec<&str>)> {
    let mut found: Vec<(String, Vec<&str>)> = Vec::new();
    for block in page.split("```console\n").skip(1) {
        for line in block.lines().take_while(|line| *line != "```") {
            match (line.strip_prefix("$ "), found.last_mut()) {
                (Some(command), _) => found.push((command.to_owned(), Vec::new())),
                (None, Some((command, _))) if command.ends_with('\\') => {
                    *command += &format!("\n{line}")
                }
                (None, Some((_, output))) => output.push(line),
                (None, None) => panic!("output before any command: {line}"),
            }
        }
    }
    found
}

fn matches(wanted: &[&str], printed: &[&str]) -> bool {
    match wanted.split_first() {
        None => printed.is_empty(),
        Some((&"…", rest)) => {
            (0..=printed.len()).any(|skipped| matches(rest, &printed[skipped..]))
        }
        Some((line, rest)) => printed.first() == Some(line) && matches(rest, &printed[1..]),
    }
}

#[test]
fn every_console_example_prints_what_it_shows() {
    let docs = fs::read_dir(repository().join("docs")).unwrap().map(|entry| entry.unwrap().path());
    let mut count = 0;
    for path in docs
        .chain([repository().join("README.md")])
        .filter(|path| path.extension() == Some("md".as_ref()))
    {
        let page = fs::read_to_string(&path).unwrap();
        let project = if path.ends_with("guide.md") {
            Sandbox::empty()
        } else {
            Sandbox::copy_of(&repository().join("examples"))
        };
        for (command, wanted) in examples(&page) {
            let run = Run::from(
                project
                    .program("sh")
                    .args(["-c", &format!("exec 2>&1\n{command}")])
                    .output()
                    .unwrap(),
            );
            let printed: Vec<_> = run.stdout.lines().collect();
            assert!(matches(&wanted, &printed), "{}: $ {command}\n{}", path.display(), run.stdout);
            count += 1;
        }
    }
    assert!(count > 0);
}

#[test]
fn the_example_has_no_issue() {
    let report = Sandbox::copy_of(&repository().join("examples")).json(&["validate", "--strict"]);
    assert_eq!(report["issues"], serde_json::json!([]));
}

#[test]
fn the_rules_page_lists_every_rule_as_it_is() {
    let page = fs::read_to_string(repository().join("docs/rules.md")).unwrap();
    let row = |rule: &plan_core::Rule| {
        let fix = if rule.is_fixable() { " `--fix` repairs it." } else { "" };
        format!(
            "| `{}` | {} | {}{fix} |\n",
            rule.name(),
            rule.default_severity().as_str(),
            rule.summary()
        )
    };
    let table: String = plan_core::rules().iter().map(row).collect();
    assert!(
        page.contains(&format!("|---|---|---|\n{table}\n")),
        "docs/rules.md should have these rows:\n{table}"
    );
}
