use serde_json::{Value, json};

use crate::internal::{Config, Document, PastCommit};
use crate::testing::*;
use crate::{ErrorCode, Workspace};

type File = (String, String);

const REF: &str = "{% ref \"WORK-005\" /%}";

#[test]
fn changes_the_id_the_name_and_every_reference_and_nothing_else() {
    let body =
        format!("- [ ] After {REF}, see [it](WORK-005-a.md#top)\n\nWORK-005, WORK-0050\n\n`{REF}`");
    let files = [
        item("WORK-005", "source='SPEC-404'", REF),
        item("WORK-006", "supersedes='WORK-007, WORK-005'", &body),
        item("WORK-007", "", &needs(&["WORK-005"]).replace('\n', "\r\n")),
    ];
    let mut plan = workspace(&files);
    let output = call(&mut plan, "renumber", json!({ "old": "WORK-005" }));
    assert_eq!(
        (&output["new"], &output["path"]),
        (&json!("WORK-008"), &json!("plan/WORK-008-a.md"))
    );
    assert_eq!(column(&output["changed"], "line"), "5 1 5 7");
    assert_eq!(column(&output["mentions"], "line"), "3 7 9");
    assert_eq!(output["changedFiles"]["plan/WORK-005-a.md"], Value::Null);
    assert_eq!(text_of(&plan, "WORK-008"), files[0].1.replace("\"WORK-005", "\"WORK-008"));
    assert_eq!(text_of(&plan, "WORK-006"), files[1].1.replacen("WORK-005", "WORK-008", 3));
    assert_eq!(text_of(&plan, "WORK-007"), files[2].1.replace("WORK-005", "WORK-008"));
}

#[test]
fn a_milestone_takes_its_items_along() {
    let milestone = ("plan/v1.md".to_owned(), item("v1", "", "").1);
    let mut plan = workspace(&[milestone, item("WORK-001", "milestone='v1'", "")]);
    let output = call(&mut plan, "renumber", json!({ "old": "v1", "new": "v2" }));
    assert_eq!(output["path"], "plan/v2.md");
    assert!(text_of(&plan, "WORK-001").contains("milestone='v2'"));
}

#[test]
fn what_cannot_be_done_whole_is_refused() {
    let conflict = format!("{REF}\n\n<<<<<<< a\nA\n=======\nB\n>>>>>>> b");
    let mut plan = workspace(&[item("WORK-005", "", ""), item("WORK-006", "", &conflict)]);
    plan.env_mut().reserved_ids.insert("WORK-002".into());
    let mut code = |input| try_call(&mut plan, "renumber", input).unwrap_err().code;
    assert_eq!(code(json!({ "old": "WORK-005", "new": "WORK-006" })), ErrorCode::IdTaken);
    assert_eq!(code(json!({ "old": "WORK-005", "new": "WORK-002" })), ErrorCode::IdTaken);
    assert_eq!(code(json!({ "old": "WORK-005", "new": "BUG-001" })), ErrorCode::InvalidInput);
    assert_eq!(code(json!({ "old": "WORK-005", "file": "plan/b.md" })), ErrorCode::NotFound);
    assert_eq!(code(json!({ "old": "WORK-005" })), ErrorCode::UnreadableFile);
}

fn twin(name: &str) -> File {
    (format!("plan/WORK-005-{name}.md"), item("WORK-005", "", "").1.replace("About WORK-005", name))
}

fn spec(lines: &[&str]) -> File {
    item("SPEC-001", "", &lines.join("\n").replace('@', REF))
}

/// Renumbers the twin `b`, given the files before and after each commit, and gives the verdicts by line.
fn verdicts(now: File, commits: &[[&[File]; 2]]) -> [String; 3] {
    let mut plan: Workspace = workspace(&[twin("a"), twin("b"), now]);
    let parse = |files: &[File]| {
        files
            .iter()
            .map(|(path, text)| Document::parse(path, text.clone(), &Config::default()))
            .collect()
    };
    let commit =
        |[before, after]: &[&[File]; 2]| PastCommit { before: parse(before), after: parse(after) };
    plan.env_mut().past = commits.iter().map(commit).collect();
    let ambiguous = try_call(&mut plan, "renumber", json!({ "old": "WORK-005" })).unwrap_err();
    assert_eq!(ambiguous.code, ErrorCode::AmbiguousId);
    let output = call(&mut plan, "renumber", json!({ "old": "WORK-005", "file": twin("b").0 }));
    [
        column(&output["changed"], "line"),
        column(&output["kept"], "line"),
        column(&output["undecided"], "reason"),
    ]
}

#[test]
fn each_line_keeps_the_entity_that_its_side_had() {
    let ours = [twin("a"), spec(&["- [ ] Ours @", "- Same @", "- Once @"])];
    let theirs = [twin("b"), spec(&["- Theirs @", "- Same @", "- Once @"])];
    let now =
        spec(&["- [x] Ours @", "- Theirs @", "- Same @", "- Same @", "- Once @", "- Later @"]);
    assert_eq!(
        verdicts(now, &[[&[], &ours], [&[], &theirs]]),
        ["6 8", "5 7", "both-sides no-history"]
    );
}

#[test]
fn what_came_in_one_commit_with_the_second_entity_meant_that_one() {
    let before = [twin("a"), spec(&["Ours @"])];
    let now = spec(&["Ours @", "Theirs @"]);
    let after = [twin("a"), twin("b"), now.clone()];
    assert_eq!(verdicts(now, &[[&before, &after]]), ["6", "5", ""]);
}

#[test]
fn without_history_nothing_is_guessed() {
    assert_eq!(verdicts(spec(&["@"]), &[]), ["", "", "no-history"]);
}
