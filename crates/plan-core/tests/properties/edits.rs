//! An edit changes only its own bytes, and reads back.

use plan_core::Workspace;
use plan_core::ops::{ShowInput, UpdateInput};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;

use crate::checks::{self, SEPARATOR};
use crate::criteria::task_items;
use crate::generate::{line_ending, markdown, opening, soup};

/// A way to save text: a line ending, and an encoding.
pub(crate) fn saving() -> impl Strategy<Value = (&'static str, u8)> {
    (line_ending(), 0..4u8)
}

pub(crate) fn save(text: &str, (ending, encoding): (&str, u8)) -> Vec<u8> {
    let marked = format!("\u{FEFF}{}", text.replace('\n', ending));
    match encoding {
        0 => marked[3..].into(),
        1 => marked.into(),
        2 => marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        _ => marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
    }
}

fn open(file: Vec<u8>) -> Workspace {
    Workspace::from_files([("plan/a.md", file)]).unwrap()
}

/// The file after an update that must succeed.
fn updated(plan: &mut Workspace, fill: impl FnOnce(&mut UpdateInput)) -> Vec<u8> {
    let mut input = UpdateInput::new("W");
    fill(&mut input);
    plan.update(&input).unwrap().changes[0].bytes().unwrap()
}

fn edit() -> impl Strategy<Value = String> {
    let with_text = select(&["note ", "resolve ", "set assignee=", "set source=", "create a|"][..]);
    let whole = [
        "check 0",
        "check 1",
        "uncheck 0",
        "step 0",
        "set status=Done",
        "set tags=",
        "set assignee=ada",
        "create a|b|c",
        "blockedBy WORK-002",
        "unblock WORK-002",
        "fix",
    ];
    prop_oneof![
        (with_text, soup(8)).prop_map(|(verb, text)| format!("{verb}{text}")),
        select(whole.to_vec()).prop_map(str::to_owned),
    ]
}

proptest! {
    #![proptest_config(crate::config())]

    #[test]
    fn any_value_reads_back_and_leaves_no_trace(
        body in markdown(), quote in "['\"]", value in soup(8), saving in saving(),
    ) {
        let file = format!("{{% work id=\"W\"\n  assignee={quote}ada{quote} b=1 %}}\n{body}\n{{% /work %}}");
        let (mut plan, value) = (open(save(&file, saving)), format!("-{value}"));
        updated(&mut plan, |input| input.set.assignee = Some(value.clone()));
        prop_assert_eq!(&plan.show(&ShowInput::new("W")).unwrap().attributes["assignee"], &value);
        let after = updated(&mut plan, |input| input.set.assignee = Some("bo".into()));
        prop_assert_eq!(after, save(&file.replace("ada", "bo"), saving));
    }

    #[test]
    fn a_tick_changes_one_character(before in markdown(), after in markdown(), saving in saving()) {
        let file = |mark| format!("{{% work id=\"W\" %}}\n{before}\n\n- [{mark}] Mine\n\n{after}");
        let ticked = updated(&mut open(save(&file(' '), saving)), |input| input.check.push("Mine".into()));
        prop_assert_eq!(ticked, save(&file('x'), saving));
    }

    #[test]
    fn a_harmless_note_is_added_as_given(body in markdown(), note in markdown(), saving in saving()) {
        let note = if task_items(&note).is_empty() { note } else { "Plain.".to_owned() };
        let file = |notes: &str| format!("{{% work id=\"W\" %}}\n{body}{notes}\n\n{{% /work %}}\n");
        let noted = updated(&mut open(save(&file(""), saving)), |input| input.note = Some(note.clone()));
        prop_assert_eq!(noted, save(&file(&format!("\n\n## Notes\n\n{note}")), saving));
    }

    #[test]
    fn any_edit_of_any_text_reads_back_or_is_refused(
        opening in opening(), rest in soup(24), edits in vec(edit(), 1..4),
    ) {
        checks::run("edit", format!("{opening}{rest}{SEPARATOR}{}", edits.join(SEPARATOR)).as_bytes());
    }
}
