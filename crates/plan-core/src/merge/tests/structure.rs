//! Nothing is dropped, and nothing lands under another parent or in another item.

use super::{Edits, OURS, THEIRS, both, edited, keep, merged};

const PLAN: &str = "\
# Plan: Bake

## Steps

1. [ ] Heat the oven.
   - Verify: the light is off
2. [ ] Knead the dough.
   Why: it must rise.
   - [ ] with salt

## Files

- src/
  - a.ts (new)

## Notes

Ran it:

```
one

ok
```
";

/// Both orders of the sides give what applying both sets of edits gives.
#[track_caller]
fn assert_clean(base: &str, ours: Edits, theirs: Edits) {
    let expected = (edited(&edited(base, ours), theirs), 0);
    assert_eq!(both(base, ours, theirs), expected);
    assert_eq!(both(base, theirs, ours), expected);
}

/// Both orders of the sides conflict, and keeping a side gives all of that side back.
#[track_caller]
fn assert_conflict(base: &str, ours: Edits, theirs: Edits) {
    for (ours, theirs) in [(ours, theirs), (theirs, ours)] {
        let (text, conflicts) = both(base, ours, theirs);
        assert!(conflicts > 0, "{text}");
        for (side, edits) in [(OURS, ours), (THEIRS, theirs)] {
            let kept = keep(&text, side);
            let wanted = edited(base, edits);
            let mut added = wanted.lines().filter(|line| !base.contains(line));
            assert!(added.all(|line| kept.contains(line)), "{text}");
        }
    }
}

#[test]
fn two_additions_keep_what_they_share() {
    let cases = [
        (
            "salt\n",
            "3. [ ] Cut.\n   - Verify: it is good\n",
            "3. [ ] Eat.\n   - Verify: it is good\n",
        ),
        ("salt\n", "3. [ ] Cut.\n- Verify: it is good\n", "3. [ ] Eat.\n- Verify: it is good\n"),
        ("salt\n", "3. Cut.\n   ```\n   make\n   ```\n", "3. Eat.\n   ```\n   make\n   ```\n"),
        ("(new)\n", "- lib/\n  - index.ts (new)\n", "- bin/\n  - index.ts (new)\n"),
        ("ok\n```\n", "\nRan it:\n\n```\ntwo\n\nok\n```\n", "\nRan it:\n\n```\nsix\n\nok\n```\n"),
        ("ok\n```\n", "\nLinux:\n\n- fine\n\nDone.\n", "\nmacOS:\n\n- fine\n\nDone.\n"),
    ];
    for (after, ours, theirs) in cases {
        let with = |added: &str| edited(PLAN, &[(after, &format!("{after}{added}"))]);
        let expected = (with(&[ours, &theirs.replace("3.", "4.")].concat()), 0);
        assert_eq!(merged("a.md", PLAN, &with(ours), &with(theirs)), expected);
    }
}

#[test]
fn a_child_stays_with_its_parent() {
    assert_clean(PLAN, &[("salt\n", "salt\n3. Bake.\n")], &[("salt\n", "salt\n   - and oil\n")]);
    assert_clean(PLAN, &[("(new)\n", "(new)\n- tests/\n")], &[("(new)\n", "(new)\n  - b.ts\n")]);
    let later: Edits = &[("salt\n", "salt\n\n### Later\n\n3. Eat.\n")];
    let last: Edits = &[("salt\n", "salt\n3. Bake.\n")];
    let expected = (edited(PLAN, &[("salt\n", "salt\n3. Bake.\n\n### Later\n\n4. Eat.\n")]), 0);
    assert_eq!(both(PLAN, later, last), expected);
    assert_eq!(both(PLAN, last, later), expected);
    assert_clean(
        PLAN,
        &[("[ ] Knead", "[x] Knead")],
        &[("[ ] with", "[x] with"), ("rise", "grow")],
    );
    assert_clean(PLAN, &[("the dough", "the rye dough")], &[("[ ] with", "[x] with")]);

    let first = "1. [ ] Heat the oven.\n   - Verify: the light is off\n";
    let moved: Edits = &[(first, ""), ("salt\n", &format!("salt\n{first}"))];
    assert_clean(PLAN, moved, &[("is off\n", "is off\n   - Careful\n")]);
}

#[test]
fn an_edit_within_what_the_other_side_took_away_conflicts() {
    let new_child: Edits = &[("is off\n", "is off\n   - Careful\n")];
    assert_conflict(
        PLAN,
        &[("1. [ ] Heat the oven.\n   - Verify: the light is off\n", "")],
        new_child,
    );
    assert_conflict(PLAN, &[("Heat the oven.", "Wash up.")], new_child);
    assert_conflict(PLAN, &[("Heat the oven.", "Clean the oven.")], new_child);
    assert_conflict(PLAN, &[("Knead the dough.", "Wash up.")], &[("[ ] with", "[x] with")]);

    let salt = "   - [ ] with salt\n";
    let reparented: Edits = &[(salt, ""), ("is off\n", "is off\n   - [ ] with salt\n")];
    assert_conflict(PLAN, reparented, &[("[ ] with", "[x] with")]);
    assert_conflict(PLAN, reparented, &[(salt, "")]);
}

#[test]
fn an_item_is_not_taken_for_its_twin() {
    let base = "# Plan: A\n\n## Steps\n\n- [ ] a\n  - [ ] test\n- [ ] b\n  - [ ] test\n";
    let swapped = "# Plan: A\n\n## Steps\n\n- [ ] b\n  - [ ] test\n- [ ] a\n  - [ ] test\n";
    let ticked = |text| edited(text, &[("a\n  - [ ]", "a\n  - [x]")]);
    assert_eq!(merged("a.md", base, swapped, &ticked(base)), (ticked(swapped), 0));

    let twins = "# Plan: A\n\n## Steps\n\n- [ ] test\n  - a\n- [ ] test\n  - b\n";
    let swap: Edits = &[("- a", "- c"), ("- b", "- a"), ("- c", "- b")];
    assert_conflict(twins, swap, &[("[ ] test", "[x] test")]);
}

#[test]
fn nothing_follows_a_heading_whose_content_went_elsewhere() {
    let base = "# Plan: A\n\n## Steps\n\n### Phase 1\n\n- [ ] Copy\n\n## Tests\n";
    let shifted: Edits = &[("1\n\n", "1\n\n- [ ] Ask\n\n### Phase 2\n\n")];
    assert_conflict(base, shifted, &[("Copy\n", "Copy\n- [ ] Count the copies\n")]);

    let labelled = "# Plan: A\n\n## Steps\n\n- [ ] Ask\n\n**Later**\n\n- [ ] Copy\n";
    assert_conflict(
        labelled,
        &[("\n**Later**\n\n- [ ] Copy\n", "")],
        &[("Copy\n", "Copy\n- [ ] Count\n")],
    );
}

#[test]
fn a_fence_is_one_block() {
    let (text, conflicts) = both(PLAN, &[("one\n", "two\n")], &[("ok\n", "failed\n")]);
    let conflict =
        "<<<<<<< ours\n```\ntwo\n\nok\n```\n=======\n```\none\n\nfailed\n```\n>>>>>>> theirs\n";
    assert_eq!((text, conflicts), (edited(PLAN, &[("```\none\n\nok\n```\n", conflict)]), 1));
}

#[test]
fn a_result_that_would_read_otherwise_conflicts() {
    // Under the wider number, their child would no longer be indented far enough.
    let base = "# Plan: A\n\n## Steps\n\n9. [ ] Ask\n";
    assert_conflict(base, &[("9.", "10.")], &[("Ask\n", "Ask\n   - [ ] twice\n")]);
    // Their criterion would be hidden in our comment.
    let base = "# Plan: A\n\n## Tests\n\n- [ ] a\n\n## Other\n\nText.\n\n## More\n\nEnd.\n";
    assert_conflict(
        base,
        &[("## Other", "<!--\n## Other"), ("End.", "End.\n-->")],
        &[("Text.", "- [ ] b")],
    );
}

#[test]
fn a_new_number_that_does_not_only_count_is_never_dropped() {
    let renumbered: Edits = &[("2. [ ] Knead", "2. Wait.\n5. [ ] Knead")];
    assert_clean(PLAN, renumbered, &[("the dough", "the rye dough")]);
    let step = "2. [ ] Knead the dough.\n   Why: it must rise.\n   - [ ] with salt\n";
    assert_conflict(PLAN, renumbered, &[(step, "")]);
}

#[test]
fn steps_are_numbered_afresh() {
    for form in ["#. [ ] @\n", "- [ ] **Step #: @**\n", "### Task #: @\n\n"] {
        let plan = |words: &str| {
            let steps = (1..).zip(words.split(' '));
            let steps = steps.map(|(n, word)| {
                form.replace("#.", &format!("{n}."))
                    .replace("#:", &format!("{n}:"))
                    .replace('@', word)
            });
            format!("# Plan: A\n\n## Steps\n\n{}", String::from_iter(steps))
        };
        for [ours, theirs, result] in [
            ["Mix Bake Cool", "Heat Mix Cool", "Mix Cool"],
            ["Mix Bake Cool", "Heat Mix Roast Cool", "Mix Roast Cool"],
            ["Heat Mix Bake Cool Cut", "Heat Mix Bake Cool Eat", "Heat Mix Bake Cool Cut Eat"],
        ] {
            let found = merged("a.md", &plan("Heat Mix Bake Cool"), &plan(ours), &plan(theirs));
            assert_eq!(found, (plan(result), 0));
        }
    }
}

#[test]
fn a_wider_number_takes_nothing_out_of_its_step() {
    let steps = String::from_iter((1..=8).map(|n| format!("{n}. [ ] Part {n}\n")));
    let base = format!("# Plan: A\n\n## Steps\n\n{steps}");
    let theirs = "9. [ ] Eat\n   - [ ] slowly\n";
    let ours = format!("{base}9. [ ] Cut\n");
    let found = merged("a.md", &base, &ours, &format!("{base}{theirs}"));
    assert_eq!(found, (format!("{ours}{theirs}"), 0));
}

#[test]
fn a_unit_that_both_sides_took_is_a_conflict() {
    let base = "# Plan: A\n\n## Implementation Units\n\n### U1. Mix\n";
    let [ours, theirs] = ["Cut", "Eat"].map(|word| format!("{base}\n### U2. {word}\n"));
    assert_ne!(merged("a.md", base, &ours, &theirs).1, 0);
}

#[test]
fn a_file_with_another_id_and_another_title_is_another_item() {
    let base =
        "{% work id=\"WORK-001\" status=\"ready\" %}\n\n# Export\n\nA\n\n- [ ] b\n\n{% /work %}\n";
    let ticked: Edits = &[("[ ] b", "[x] b")];
    assert_clean(base, &[("001", "002")], ticked);
    assert_clean(base, &[("Export", "Import")], ticked);

    let other = edited(base, &[("001", "002"), ("Export", "Import")]);
    let (text, conflicts) = merged("a.md", base, &other, &edited(base, ticked));
    let expected =
        format!("<<<<<<< ours\n{other}=======\n{}>>>>>>> theirs\n", edited(base, ticked));
    assert_eq!((text, conflicts), (expected, 1));

    // A plan's id is the name of its file.
    let [retitled, ticked] =
        [("Bake", "Fry eggs"), ("[ ] Heat", "[x] Heat")].map(|edit| edited(PLAN, &[edit]));
    assert_eq!(merged("bake.md", PLAN, &retitled, &ticked).1, 0);
    for name in ["2026-03-02-fry-eggs.md", "2026-03-02-breakfast.md", "002.md"] {
        assert_eq!(merged(name, PLAN, &retitled, &ticked).1, 1);
    }
    let extended = edited(PLAN, &[("Bake", "Bake bread")]);
    assert_eq!(merged("breakfast.md", PLAN, &extended, &ticked).1, 0);
}

#[test]
fn a_new_line_ending_is_no_change_to_every_line() {
    let theirs = edited(PLAN, &[("salt\n", "salt\n3. Bake.\n"), ("one\n", "two\n")]);
    let expected = (theirs.replace('\n', "\r\n"), 0);
    assert_eq!(merged("a.md", PLAN, &PLAN.replace('\n', "\r\n"), &theirs), expected);
}

#[test]
fn a_label_tells_items_apart_as_a_parent_does() {
    for [first, second] in
        [["**Linux**", "**macOS**"], ["<summary>A</summary>", "<summary>B</summary>"]]
    {
        let base = format!(
            "# Plan: A\n\n## Tests\n\n{first}\n\n- [ ] a\n- [ ] same\n\n{second}\n\n- [ ] same\n- [ ] b\n"
        );
        assert_clean(&base, &[("] a\n", "] a\n- [ ] c\n")], &[("] b\n", "] b\n- [ ] c\n")]);
        let ticked: Edits = &[("[ ] same", "[x] same")];
        assert_conflict(&base, &[(first, "@"), (second, first), ("@", second)], ticked);
        assert_conflict(&base, &[(first, "**Windows**")], ticked);
        assert_clean(&base, &[(first, "**Windows**")], &[("[ ] a", "[x] a")]);
    }
}

#[test]
fn one_step_added_after_different_steps_is_two() {
    assert_clean(
        PLAN,
        &[("is off\n", "is off\n1. [ ] Wait.\n")],
        &[("salt\n", "salt\n1. [ ] Wait.\n")],
    );
}

#[test]
fn an_item_stays_with_its_list_when_text_is_added_after_it() {
    let (item, text) = ("3. [ ] Bake.\n", "\nThen, if there is time:\n\n- [ ] Wash up.\n");
    assert_joined(PLAN, "salt\n", item, text);
}

/// Both orders of the sides put `first` and then `second` after `place`.
#[track_caller]
fn assert_joined(base: &str, place: &str, first: &str, second: &str) {
    let with = |added: &str| edited(base, &[(place, &format!("{place}{added}"))]);
    let expected = (with(&[first, second].concat()), 0);
    assert_eq!(merged("a.md", base, &with(first), &with(second)), expected);
    assert_eq!(merged("a.md", base, &with(second), &with(first)), expected);
}

#[test]
fn nothing_lands_in_a_note_of_the_other_side() {
    let base = "# Plan: A\n\n## Notes\n\nTried:\n\n- one\n";
    assert_joined(base, "- one\n", "- two\n", "\nFailed:\n\n- six\n");
    assert_joined(base, "- one\n", "\nIt works.\n", "\n### Review\n\nIt is slow.\n");
    assert_conflict(
        base,
        &[("one\n", "one\n\nA\n\n### Review\n\nB\n")],
        &[("one\n", "one\n\nC\n\n### Test\n\nD\n")],
    );
}

#[test]
fn a_note_that_may_be_one_or_two_conflicts() {
    let picked: Edits = &[("ok\n```\n", "ok\n```\n\nPicked.\n")];
    assert_conflict(PLAN, picked, &[("ok\n```\n", "ok\n```\n\nEarlier.\n\nPicked.\n")]);
}

#[test]
fn a_list_merges_by_entry_however_it_is_written() {
    let forms = [
        ("---\ntags:\n  - a", "\n  - b", "\n  - c", "\n---\n# Plan: A\n"),
        ("---\r\ntags:\r\n- z\r\n- a", "\r\n- b", "\r\n- c", "\r\n---\r\n# Plan: A\r\n"),
        ("---\ntags: ['a'", ", 'b'", ", \"c\"", "]\n---\n# Plan: A\n"),
        ("{% work id=\"W-1\" tags=[\"a\"", ", \"b\"", ", \"c\"", "] %}\n# A\n{% /work %}\n"),
    ];
    for (start, ours, theirs, end) in forms {
        let with = |added: &str| [start, added, end].concat();
        let expected = (with(&[ours, &theirs.replace("3.", "4.")].concat()), 0);
        assert_eq!(merged("a.md", &with(""), &with(ours), &with(theirs)), expected);
    }
}
