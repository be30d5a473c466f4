//! Criteria agree with the task items that an independent parser finds.

use markdown::mdast::Node;
use markdown::{Constructs, ParseOptions};
use plan_core::Workspace;
use plan_core::ops::ShowInput;
use proptest::prelude::*;

use crate::generate::{line_ending, markdown};

/// The line, the state and the text of each task item, as the `markdown` crate has them.
pub(crate) fn task_items(text: &str) -> Vec<(usize, bool, String)> {
    let constructs = Constructs { gfm_task_list_item: true, ..Constructs::default() };
    let tree = markdown::to_mdast(text, &ParseOptions { constructs, ..ParseOptions::default() });
    let (tree, mut found) = (tree.unwrap(), Vec::new());
    let mut todo = vec![&tree];
    while let Some(node) = todo.pop() {
        if let Node::ListItem(item) = node
            && let Some(checked) = item.checked
        {
            let (start, lead) = (&node.position().unwrap().start, item.children[0].position());
            let (_, words) = text[start.offset..lead.unwrap().end.offset].split_once(']').unwrap();
            let lines: Vec<_> = words.lines().map(|line| line.trim_matches([' ', '>'])).collect();
            found.push((start.line, checked, lines.join(" ")));
        }
        todo.extend(node.children().into_iter().flatten().rev());
    }
    found
}

proptest! {
    #![proptest_config(crate::config())]

    #[test]
    fn criteria_are_the_task_items(body in markdown(), ending in line_ending(), gap in "\n\n?") {
        let file = format!("{{% work id=\"W\" %}}{gap}{body}{gap}{{% /work %}}").replace('\n', ending);
        let plan = Workspace::from_files([("plan/a.md", file)]).unwrap();
        let criteria = plan.show(&ShowInput::new("W")).unwrap().criteria.into_iter();
        let ours: Vec<_> = criteria.map(|c| (c.line - gap.len(), c.checked, c.text)).collect();
        prop_assert_eq!(ours, task_items(&body));
    }
}
