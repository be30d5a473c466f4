use super::*;

/// The merged text and the number of conflicts.
fn merge(base: &str, ours: &str, theirs: &str) -> (String, u64) {
    let input = json!({ "base": base, "ours": ours, "theirs": theirs, "path": PATH });
    let merged = call(&mut with_task(TASK), "merge", input);
    (merged["text"].as_str().unwrap().to_owned(), merged["conflicts"].as_u64().unwrap())
}

/// Each of the four versions is `TASK` with `part` replaced. They merge cleanly with either line ending.
#[track_caller]
fn assert_merges(part: &str, versions: [&str; 4]) {
    assert!(TASK.contains(part));
    for ending in ["\n", "\r\n"] {
        let [base, ours, theirs, wanted] =
            versions.map(|version| TASK.replace(part, version).replace('\n', ending));
        assert_eq!(merge(&base, &ours, &theirs), (wanted, 0));
    }
}

#[test]
fn fields_and_neighbouring_ticks_of_both_sides_are_kept() {
    let (ours, theirs) = (
        json!({ "status": "In Progress", "check": "Tests pass" }),
        json!({ "priority": "high", "check": "Tests" }),
    );
    let both = updated(&updated(TASK, ours.clone()), theirs.clone());
    assert_eq!(merge(TASK, &updated(TASK, ours), &updated(TASK, theirs)), (both, 0));
}

#[test]
fn the_later_time_of_change_wins() {
    let [old, early, late] =
        ["01-09", "02-01", "03-01"].map(|day| format!("updated_date: '2026-{day} 10:00'\nlabels"));
    for base in ["labels", &old] {
        assert_merges("labels", [base, &early, &late, &late]);
        assert_merges("labels", [base, &late, &early, &late]);
    }
}

#[test]
fn lists_merge_by_entry_in_any_form() {
    for lists in [
        [" []", "\n  - a", "\n  - b", "\n  - a\n  - b"],
        ["\n  - a", " []", "\n  - a\n  - b", "\n  - b"],
        ["\n  - a\n  - b", "\n  - a", "\n  - b", " []"],
        [" [\"a\"]", " [\"a\", b]", "\n  - a\n  - c", "\n  - \"a\"\n  - b\n  - c"],
    ] {
        let versions = lists.map(|list| format!("labels:{list}"));
        assert_merges("labels: []", versions.each_ref().map(String::as_str));
    }
    let added = ["references:\n  - a\n", "references:\n  - b\n", "references:\n  - a\n  - b\n"];
    let [ours, theirs, both] = added.map(|list| format!("{list}ordinal"));
    assert_merges("ordinal", ["ordinal", &ours, &theirs, &both]);
}

#[test]
fn criteria_stay_between_the_markers_and_are_numbered_afresh() {
    let old = "- [ ] #1 Tests pass\n- [ ] #2 Tests\n";
    let with = |more: &str| format!("{old}{more}");
    let [ours, theirs] = ["- [ ] #3 Fast\n", "- [ ] #3 Small\n"].map(with);
    assert_merges(old, [old, &ours, &theirs, &with("- [ ] #3 Fast\n- [ ] #4 Small\n")]);
    // One side removes a criterion, which renumbers the one that the other side ticks.
    let ticked = old.replace("[ ] #2", "[x] #2");
    assert_merges(old, [old, "- [ ] #1 Tests\n", &ticked, "- [x] #1 Tests\n"]);
    let first = ["- [ ] #1 Fast\n", "- [ ] #1 Small\n"];
    assert_merges(old, ["", first[0], first[1], "- [ ] #1 Fast\n- [ ] #2 Small\n"]);
}

#[test]
fn the_notes_of_both_sides_stay_between_the_markers() {
    let noted = |text: &str, note: &str| updated(text, json!({ "note": note }));
    for base in [TASK.to_owned(), noted(TASK, "Old.")] {
        let (ours, theirs) = (noted(&base, "Ours.\n\n- a"), noted(&base, "Theirs."));
        assert_eq!(merge(&base, &ours, &theirs), (noted(&ours, "Theirs."), 0));
    }
    let (ours, theirs) = (updated(TASK, json!({ "resolve": "Done." })), noted(TASK, "Theirs."));
    assert_eq!(merge(TASK, &ours, &theirs), (noted(&ours, "Theirs."), 0));
}

#[test]
fn a_disagreement_is_a_conflict_with_the_numbers_as_written() {
    let ours = TASK.replace("To Do", "Done").replace("#2 Tests", "#2 Tests are quick");
    let theirs = TASK.replace("To Do", "In Progress").replace("[ ] #2", "[x] #2");
    let (text, conflicts) = merge(TASK, &ours, &theirs);
    assert_eq!(conflicts, 2, "{text}");
    assert!(text.contains("- [ ] #2 Tests are quick\n=======\n- [x] #2 Tests\n"), "{text}");
}
