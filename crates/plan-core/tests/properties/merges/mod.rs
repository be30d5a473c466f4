//! Two random sets of edits, merged from their texts, give what applying both gives.

mod document;
mod edit;

use std::cell::Cell;
use std::collections::HashSet;

use plan_core::merge_file;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::TestRunner;

use document::{Document, Item, TWINS, document};
use edit::{Action, Edit, action, aim};

#[derive(Debug, Clone)]
struct Case {
    base: Document,
    sides: [Vec<Edit>; 2],
}

fn case() -> impl Strategy<Value = Case> {
    (document(), vec(action(), 1..5), vec(action(), 1..5)).prop_map(|(base, ours, theirs)| {
        let mut sides = [aim(&base, ours, 1000), aim(&base, theirs, 2000)];
        // No text shows whether a twin stayed, or went while another came. So only one edit may
        // bring, take or move a twin under each parent.
        let mut parents = HashSet::new();
        for edits in &mut sides {
            edits.retain(|edit| edit.shuffles_twins_of(&base).is_none_or(|id| parents.insert(id)));
        }
        Case { base, sides }
    })
}

impl Case {
    fn edited(&self, sides: &[usize]) -> Document {
        let mut document = self.base.clone();
        for &side in sides {
            for edit in &self.sides[side] {
                edit.apply(&mut document);
            }
        }
        document
    }

    /// The merged text, unless it has a conflict.
    fn merged(&self) -> Result<String, String> {
        let [base, ours, theirs] = [&[][..], &[0], &[1]].map(|sides| self.edited(sides).text());
        let merged = merge_file("bake.md", base.as_bytes(), ours.as_bytes(), theirs.as_bytes());
        let text = String::from_utf8(merged.bytes).unwrap();
        let story = format!("\nBASE\n{base}\nOURS\n{ours}\nTHEIRS\n{theirs}\nMERGED\n{text}");
        if merged.conflicts == 0 { Ok(text) } else { Err(story) }
    }

    /// Whether the other side's first note would fall under a heading of `first`, if it came after.
    fn has_note_under_heading(&self, first: usize) -> bool {
        let [before, after] = [first, 1 - first]
            .map(|side| self.edited(&[side]).notes.split_off(self.base.notes.len()));
        let has_heading = |note: &String| note.starts_with('#');
        before.iter().any(has_heading) && after.first().is_some_and(|note| !has_heading(note))
    }

    #[track_caller]
    fn assert_holds_both(&self, text: &str) {
        let (merged, expected) = (Document::read(text), self.edited(&[0, 1]));
        let story = || {
            let [base, ours, theirs] = [&[][..], &[0], &[1]].map(|sides| self.edited(sides).text());
            format!("\nBASE\n{base}\nOURS\n{ours}\nTHEIRS\n{theirs}\nMERGED\n{text}")
        };
        let shapes = |document: &Document| Vec::from_iter(document.lists.iter().map(Item::shape));
        assert!(shapes(&merged) == shapes(&expected), "{}", story());
        let order = if self.has_note_under_heading(0) { [1, 0] } else { [0, 1] };
        assert!(merged.notes[0] == self.edited(&order).notes.join("\n\n"), "{}", story());
        assert!(!self.has_note_under_heading(order[0]), "{}", story());

        let mut words = Vec::new();
        own_words(&merged.lists, &mut words);
        for side in [0, 1] {
            let mut written = Vec::new();
            own_words(&self.edited(&[side]).lists, &mut written);
            // What a side added or reworded is there, even within what the other side removed.
            let mut old = Vec::new();
            own_words(&self.base.lists, &mut old);
            assert!(
                written.iter().all(|text| words.contains(text) || old.contains(text)),
                "{}",
                story()
            );
            let other_moves =
                self.sides[1 - side].iter().any(|edit| matches!(edit.action, Action::Move(_)));
            written.retain(|text| words.contains(text));
            let in_order = words.iter().filter(|text| written.contains(text));
            assert!(other_moves || in_order.eq(&written), "{}", story());
        }
    }

    /// Drops each of their edits that is not plainly about another item than all of ours.
    fn keep_apart(mut self) -> Self {
        if self.has_note_under_heading(0) && self.has_note_under_heading(1) {
            self.sides[1].retain(|edit| !matches!(edit.action, Action::Note(_)));
        }
        let base = &self.base;
        for edits in &mut self.sides {
            edits.retain(|edit| {
                !edit.is_within_a_twin(base) && edit.shuffles_twins_of(base).is_none()
            });
        }
        let [ours, theirs] = &mut self.sides;
        theirs
            .retain(|their| ours.iter().all(|our| !disturbs(our, their) && !disturbs(their, our)));
        self
    }
}

/// The texts of all items but the twins, in the order of the file.
fn own_words(items: &[Item], found: &mut Vec<String>) {
    for item in items {
        if !TWINS.iter().any(|twin| item.text.starts_with(twin)) {
            found.push(item.text.clone());
        }
        own_words(&item.children, found);
    }
}

/// Whether `first` takes away the item of `second`, one that holds it, or the place that it names.
fn disturbs(first: &Edit, second: &Edit) -> bool {
    let parent = &first.path[..first.path.len().saturating_sub(1)];
    let names_a_place = match second.action {
        Action::Add(..) => second.path == parent,
        Action::Move(_) => second.path[..second.path.len() - 1] == *parent,
        _ => false,
    };
    match first.action {
        Action::Tick | Action::Add(..) | Action::Note(_) => false,
        Action::Extend => second.path.starts_with(&first.path),
        Action::Remove | Action::Rewrite | Action::Move(_) => {
            second.path.starts_with(&first.path)
                || names_a_place && !matches!(first.action, Action::Remove)
        }
    }
}

#[test]
fn a_clean_merge_holds_every_change_of_both_sides_and_nothing_else() {
    let (clean, all) = (Cell::new(0), Cell::new(0));
    let outcome = TestRunner::new(crate::config()).run(&case(), |case| {
        all.set(all.get() + 1);
        if let Ok(text) = case.merged() {
            clean.set(clean.get() + 1);
            case.assert_holds_both(&text);
        }
        Ok(())
    });
    outcome.unwrap();
    // Neither a merge that always conflicts nor edits that never clash may pass.
    assert!(clean.get() * 2 > all.get() && clean < all, "{clean:?} of {all:?} were clean");
}

proptest! {
    #![proptest_config(crate::config())]

    #[test]
    fn edits_to_different_items_merge_cleanly(case in case().prop_map(Case::keep_apart)) {
        match case.merged() {
            Ok(text) => case.assert_holds_both(&text),
            Err(story) => panic!("{story}"),
        }
    }
}
