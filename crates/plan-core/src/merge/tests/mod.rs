mod lists;
mod structure;

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use serde_json::{Value, json};

use super::*;
use crate::testing::{call, text_of, workspace};

const BASE_TEXT: &str = r#"{% work id="WORK-001" status="ready" priority="low" tags="a" %}

# Title

First line.
Second line.
Third line.

Another paragraph.

## Acceptance Criteria
- [ ] one
- [ ] two
  wrapped
- [ ] three

{% /work %}
"#;

type Edits<'a> = &'a [(&'a str, &'a str)];

fn edited(text: &str, edits: Edits) -> String {
    edits.iter().fold(text.to_owned(), |text, (old, new)| {
        assert!(text.contains(old), "{old}");
        text.replacen(old, new, 1)
    })
}

fn merged(path: &str, base: &str, ours: &str, theirs: &str) -> (String, usize) {
    let merged = merge_file(path, base.as_bytes(), ours.as_bytes(), theirs.as_bytes());
    (String::from_utf8(merged.bytes).unwrap(), merged.conflicts)
}

fn both(base: &str, ours: Edits, theirs: Edits) -> (String, usize) {
    merged("a.md", base, &edited(base, ours), &edited(base, theirs))
}

/// The text with every conflict settled for one side.
fn keep(text: &str, side: usize) -> String {
    let mut within = BASE;
    let kept = text.split_inclusive('\n').filter(|line| {
        let marker = [">>>>>>> theirs", "<<<<<<< ours", "======="]
            .iter()
            .position(|m| line.trim_end() == *m);
        within = marker.unwrap_or(within);
        marker.is_none() && (within == BASE || within == side)
    });
    kept.collect()
}

#[test]
fn changes_to_different_things_are_all_kept() {
    let cases: &[(Edits, Edits)] = &[
        (&[("ready", "done"), ("[ ] one", "[x] one")], &[("low", "high"), ("[ ] two", "[x] two")]),
        (&[(" priority=\"low\"", "")], &[("ready", "done")]),
        (&[(" tags=\"a\"", "")], &[(" %}", " pr=\"a/b#1\" %}")]),
        (&[(" status", "\n  status"), (" priority", "\n  priority")], &[("low", "high")]),
        (&[("one", "uno")], &[("[ ] two", "[x] two")]),
        (&[("one", "uno")], &[("two", "dos")]),
        (&[("- [ ] one\n", "")], &[("- [ ] two\n  wrapped\n", "")]),
        (&[("- [ ] one\n", ""), ("three\n", "three\n- [ ] one\n")], &[("[ ] one", "[x] one")]),
        (&[("First", "1st")], &[("Third", "3rd")]),
        (&[("Third", "3rd")], &[("Another", "One more")]),
        (&[("First", "Before.\nFirst")], &[("Second", "2nd")]),
        (&[("Third line.", "Third line.\nAfter.")], &[("Another", "Before.\nAnother")]),
        (&[("Acceptance Criteria", "Done when")], &[("[ ] one", "[x] one")]),
        (&[("{% work", "<!-- above -->\n{% work")], &[("ready", "done")]),
    ];
    for (ours, theirs) in cases {
        let expected = (edited(&edited(BASE_TEXT, ours), theirs), 0);
        assert_eq!(both(BASE_TEXT, ours, theirs), expected);
        assert_eq!(both(BASE_TEXT, theirs, ours), expected);
    }
}

#[test]
fn additions_at_one_place_are_kept_once_each_with_ours_first() {
    let cases = [
        (
            "three\n",
            "three\n- [ ] a\n- [ ] b\n",
            "three\n- [ ] b\n- [ ] c\n",
            "three\n- [ ] a\n- [ ] b\n- [ ] c\n",
        ),
        ("three\n", "3\n\n## Notes\n\nA\n", "three\n- [ ] c\n", "3\n- [ ] c\n\n## Notes\n\nA\n"),
        (
            "three\n",
            "three\n\n## Notes\n\nA\n",
            "three\n\n## Notes\n\nB\n",
            "three\n\n## Notes\n\nA\n\nB\n",
        ),
        ("tags=\"a\"", "tags=\"a,b\"", "tags=\"c\"", "tags=\"b,c\""),
        ("tags=\"a\"", "x=\"1\" tags=\"a\"", "tags=\"a\" x=\"1\"", "x=\"1\" tags=\"a\""),
    ];
    for (old, ours, theirs, expected) in cases {
        let expected = edited(BASE_TEXT, &[(old, expected)]);
        assert_eq!(both(BASE_TEXT, &[(old, ours)], &[(old, theirs)]), (expected, 0));
    }
}

#[test]
fn a_true_conflict_keeps_both_sides_whole_and_merges_the_rest() {
    let cases = [
        ("ready", "done", "blocked"),
        ("priority=\"low\" ", "", "priority=\"high\" "),
        (" %}", " assignee=\"a\" %}", " assignee=\"b\" %}"),
        ("tags=\"a\"", "tags=\"b\"", "tags=\"c\""),
        ("- [ ] one\n", "", "- [x] one\n"),
        ("[ ] one", "[ ] uno", "[x] one"),
        ("one", "uno", "eins"),
        ("First line.\nSecond", "1st line.\nSecond", "First line.\n2nd"),
        ("paragraph.\n", "paragraph.\n\nYes.\n", "paragraph.\n\nNo.\n"),
        ("three\n", "three\n\n## Resolution\n\nA\n", "three\n\n## Resolution\n\nB\n"),
    ];
    let elsewhere = ("Title", "Name");
    for (old, ours, theirs) in cases {
        let (text, conflicts) = both(BASE_TEXT, &[(old, ours)], &[(old, theirs), elsewhere]);
        assert_eq!(conflicts, 1, "{text}");
        assert_eq!(keep(&text, OURS), edited(BASE_TEXT, &[(old, ours), elsewhere]));
        assert_eq!(keep(&text, THEIRS), edited(BASE_TEXT, &[(old, theirs), elsewhere]));
    }
    let (text, _) = both(BASE_TEXT, &[("ready", "done")], &[("ready", "draft"), ("low", "high")]);
    assert!(keep(&text, OURS).contains(r#"status="done" priority="high""#), "{text}");
}

#[test]
fn nothing_lands_in_another_section_or_on_another_criterion() {
    let section = "## Blocked by\n\n- {% ref \"A\" /%}\n";
    let base = edited(BASE_TEXT, &[("{% /work", &format!("{section}\n{{% /work"))]);
    let more = format!("{section}- {{% ref \"B\" /%}}\n");
    assert_eq!(both(&base, &[(&format!("{section}\n"), "")], &[(section, &more)]).1, 1);

    let twins = edited(BASE_TEXT, &[("- [ ] three", "- [ ] one")]);
    assert_eq!(both(&twins, &[("- [ ] one\n", "")], &[("[ ] one", "[x] one")]).1, 1);
    let ticked = both(&twins, &[("[ ] one", "[x] one")], &[("[ ] one\n\n", "[x] one\n\n")]);
    assert_eq!(ticked, (twins.replace("[ ] one", "[x] one"), 0));

    assert_eq!(both(BASE_TEXT, &[("wrapped", "and more")], &[("[ ] two", "[x] two")]).1, 1);
}

#[test]
fn a_plan_merges_by_key_and_by_step() {
    let front = "---\nstatus: todo # so far\ntype: fix\ntags: [a, b]\nowners:\n  x: 1\n  y: 1\n  z: 1\n---\n";
    let body = "# Plan: P\n## Steps\n1. One\n2. Two\n## Acceptance Criteria\n- a\n- b";
    let base = [front, body].concat();
    let cases: &[(Edits, Edits)] = &[
        (&[("todo", "completed"), ("- a", "- [x] a")], &[("fix", "docs"), ("- b", "- [x] b")]),
        (&[("todo", "completed")], &[("so far", "for now")]),
        (&[("type: fix\n", "")], &[("[a, b]", "[b]")]),
        (&[("b]", "b, c]")], &[("[a, ", "[")]),
        (&[("x: 1", "x: 2")], &[("z: 1", "z: 2")]),
        (&[("Two", "[x] Two")], &[("2.", "3."), ("1. One", "1. Zero\n2. One")]),
        (&[("- b", "- [x] b")], &[(" b\0", " b\n- c\0")]),
    ];
    // The NUL stands for the end of the file.
    let end = |edits: &[Edits]| edited(&format!("{base}\0"), &edits.concat()).replace('\0', "");
    for &(ours, theirs) in cases {
        let expected = (end(&[ours, theirs]), 0);
        assert_eq!(merged("p.md", &base, &end(&[ours]), &end(&[theirs])), expected);
        assert_eq!(merged("p.md", &base, &end(&[theirs]), &end(&[ours])), expected);
    }
    let [ours, theirs, both] = ["status: todo", "type: fix", "status: todo\ntype: fix"]
        .map(|keys| format!("---\n{keys}\n---\n{body}"));
    assert_eq!(merged("p.md", body, &ours, &theirs), (both, 0));
}

#[test]
fn the_manifest_merges_by_entry() {
    let line = |id: &str, n: u8| format!("{{\"id\":\"{id}\",\"n\":{n}}}\n");
    let file =
        |entries: &[(&str, u8)]| entries.iter().map(|&(id, n)| line(id, n)).collect::<String>();
    let base = file(&[("a", 0), ("b", 0)]);
    let ours = file(&[("a", 1), ("b", 0), ("c", 0), ("e", 0)]);
    let theirs = file(&[("a", 0), ("b", 2), ("d", 0), ("e", 0)]);
    let expected = file(&[("a", 1), ("b", 2), ("c", 0), ("d", 0), ("e", 0)]);
    for path in ["MANIFEST.jsonl", ""] {
        assert_eq!(merged(path, &base, &ours, &theirs), (expected.clone(), 0));
    }
    assert_eq!(merged("m.jsonl", "", &line("a", 0), &line("b", 0)), (base.clone(), 0));
    assert_eq!(merged("m.jsonl", &base, &ours, &file(&[("a", 2), ("b", 0)])).1, 1);
    assert_eq!(merged("m.jsonl", "", &line("a", 1), &line("a", 2)).1, 1);
}

#[test]
fn every_encoding_is_kept() {
    use crate::text::Encoding::*;
    let texts =
        [&[][..], &[("ready", "done")], &[("low", "high")], &[("ready", "done"), ("low", "high")]]
            .map(|edits| edited(BASE_TEXT, edits).replace('\n', "\r\n"));
    for encoding in [Utf8, Utf8WithBom, Utf16Le, Utf16Be] {
        let [base, ours, theirs, bytes] = texts.each_ref().map(|text| encoding.encode(text));
        assert_eq!(merge_file("a.md", &base, &ours, &theirs), MergedFile { bytes, conflicts: 0 });
    }
    let latin = merge_file("a.md", b"a\n\xE9\nb\n", b"A\n\xE9\nb\n", b"a\n\xE9\nB\xFF\n");
    assert_eq!(latin.bytes, b"A\n\xE9\nB\xFF\n");
}

fn seeded() -> Config {
    Config {
        cases: 200,
        rng_seed: RngSeed::Fixed(6),
        failure_persistence: None,
        ..Config::default()
    }
}

/// One `update` for each field of the item.
fn updates() -> Vec<Value> {
    vec![
        json!({ "status": "done" }),
        json!({ "unset": "priority" }),
        json!({ "tags": "b, c" }),
        json!({ "assignee": "A \"quoted\" %} name" }),
        json!({ "complexity": "simple" }),
        json!({ "check": "one" }),
        json!({ "check": "two" }),
        json!({ "check": "three" }),
        json!({ "blockedBy": "WORK-002" }),
        json!({ "blockedBy": "WORK-003" }),
        json!({ "note": "Seen.\n\n- first\n- second" }),
        json!({ "note": "Later." }),
        json!({ "resolve": "Shipped." }),
    ]
}

fn apply(text: &str, updates: &[Value]) -> String {
    let others = ["WORK-002", "WORK-003", "WORK-004"].map(|id| crate::testing::item(id, "", ""));
    let mut plan = workspace(&[&others[..], &[("plan/a.md".into(), text.into())]].concat());
    for update in updates {
        let mut input = update.clone();
        input["id"] = json!("WORK-001");
        call(&mut plan, "update", input);
    }
    text_of(&plan, "WORK-001")
}

fn any_base() -> impl Strategy<Value = String> {
    let shapes: Edits = &[
        (" priority", "\n  priority"),
        (" tags=\"a\"", "\n  tags='a'"),
        ("\n{% /work", "\n## Blocked by\n* {% ref \"WORK-004\" /%}\n\n{% /work"),
        ("\n{% /work", "\n## Notes\n\nEarlier.\n\n{% /work"),
        ("\n{% /work", "{% /work"),
        ("/work %}\n", "/work %}"),
    ];
    (prop::sample::subsequence(shapes, 0..=shapes.len()), any::<bool>()).prop_map(
        |(edits, crlf)| edited(BASE_TEXT, &edits).replace('\n', if crlf { "\r\n" } else { "\n" }),
    )
}

/// Any lines of a plan file, in any order.
fn any_text() -> impl Strategy<Value = String> {
    let lines = BASE_TEXT.lines().skip(1).chain(["- [x] one", "## Notes", "```", " ", "\r", "é"]);
    let lines = prop::collection::vec(prop::sample::select(lines.collect::<Vec<_>>()), 0..10);
    lines.prop_map(|lines| format!("{{% work id=\"A\" %}}\n{}", lines.join("\n")))
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn edits_to_different_fields_merge_to_the_result_of_applying_both(
        base in any_base(),
        updates in Just(updates()).prop_shuffle(),
        (some, others) in (0..7usize, 0..7usize),
    ) {
        let (a, b) = (&updates[..some], &updates[some..some + others]);
        let (after_a, after_b) = (apply(&base, a), apply(&base, b));
        prop_assert_eq!(merged("a.md", &base, &after_a, &after_b), (apply(&after_a, b), 0));
        prop_assert_eq!(merged("a.md", &base, &after_b, &after_a), (apply(&after_b, a), 0));
    }

    #[test]
    fn no_line_that_a_side_added_is_dropped(
        base in any_text(),
        changes in prop::collection::vec((any::<bool>(), 0..12usize, 0..3usize, 0..5usize), 0..8),
    ) {
        let mut sides = [(); 2].map(|()| base.split('\n').map(str::to_owned).collect::<Vec<_>>());
        for (n, (is_ours, at, removed, shape)) in changes.into_iter().enumerate() {
            let lines = &mut sides[usize::from(is_ours)];
            let at = lines.len().min(at + 1);
            let new = ["", "- [ ] ", "- [x] ", "## ", "  "][shape].to_owned() + &format!("new{n}.");
            lines.splice(at..lines.len().min(at + removed), (n % 4 > 0).then_some(new));
        }
        let (text, conflicts) = merged("a.md", &base, &sides[0].join("\n"), &sides[1].join("\n"));
        for line in sides.iter().flatten().filter(|line| line.contains("new")) {
            prop_assert!(text.contains(line), "{line} is not in {text}");
        }
        prop_assert_eq!(conflicts, text.matches("<<<<<<<").count());
    }

    #[test]
    fn a_side_that_is_merged_with_the_base_comes_back(base in any_text(), side in any_text()) {
        let texts = [&base, &side, &base].map(|text| padded(text));
        let texts = texts.each_ref().map(String::as_str);
        prop_assert_eq!(&markers::clean_text(&by_lines::merge(texts)).unwrap(), texts[OURS]);
        let versions = texts.map(|text| Version::read(&super::Config::default(), "a.md", text).unwrap());
        let trees = versions.each_ref().map(|version| cut::entity(&version.entity));
        prop_assert_eq!(&markers::clean_text(&nodes::merge(&trees).chunks).unwrap(), texts[OURS]);
    }
}
