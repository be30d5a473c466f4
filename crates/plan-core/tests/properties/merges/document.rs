//! A plan as a tree whose items have identities, which its text does not show.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;

/// Texts that many items share, under one parent or under several.
pub(super) const TWINS: &[&str] = &["Verify: the tests pass", "Commit"];

/// The sections that hold items, with the marker of their outer ones.
const LISTS: [(&str, &str); 2] = [("## Steps", "1. "), ("## Acceptance Criteria", "- ")];

#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) struct Item {
    pub id: usize,
    pub text: String,
    pub is_ticked: bool,
    /// Whether a code block stands under it. They are all alike.
    pub has_fence: bool,
    pub children: Vec<Item>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) struct Document {
    /// One item for each section, which holds that section's items.
    pub lists: Vec<Item>,
    pub notes: Vec<String>,
}

impl Item {
    fn named(text: &str, children: Vec<Item>) -> Self {
        Self { id: 0, text: text.to_owned(), is_ticked: false, has_fence: false, children }
    }

    /// Gives it and all that it holds an id, and words of their own to those that have none.
    pub(super) fn number(&mut self, next_id: &mut usize) {
        self.id = *next_id;
        *next_id += 1;
        if self.text.is_empty() {
            self.text = format!("Build{0} part{0}", self.id);
        }
        self.children.iter_mut().for_each(|child| child.number(next_id));
    }

    fn write(&self, indent: &str, marker: &str, text: &mut String) {
        let mark = if self.is_ticked { 'x' } else { ' ' };
        *text += &format!("{indent}{marker}[{mark}] {}\n", self.text);
        let indent = " ".repeat(indent.len() + marker.len());
        if self.has_fence {
            *text += &format!("{indent}```sh\n{indent}make test\n{indent}```\n");
        }
        self.children.iter().for_each(|child| child.write(&indent, "- ", text));
    }

    /// It and all that it holds as one text, in which the order of siblings plays no part.
    pub(super) fn shape(&self) -> String {
        let mut children: Vec<_> = self.children.iter().map(Item::shape).collect();
        children.sort();
        format!("({} {} {} {})", self.text, self.is_ticked, self.has_fence, children.concat())
    }
}

impl Document {
    pub(super) fn text(&self) -> String {
        let mut text = "---\nstatus: todo\n---\n\n# Plan: Bake\n".to_owned();
        for (list, (heading, marker)) in self.lists.iter().zip(LISTS) {
            text += &format!("\n{heading}\n{}", if list.children.is_empty() { "" } else { "\n" });
            list.children.iter().for_each(|item| item.write("", marker, &mut text));
        }
        if !self.notes.is_empty() {
            text += &format!("\n## Notes\n\n{}\n", self.notes.join("\n\n"));
        }
        text
    }

    /// Reads a text back by its indentation, with all its notes as one. A stray line panics.
    pub(super) fn read(text: &str) -> Self {
        let (items, notes) = text.split_once("\n## Notes\n").unwrap_or((text, ""));
        let items = items.strip_prefix("---\nstatus: todo\n---\n\n# Plan: Bake\n").unwrap();
        let mut lines = items.lines().filter(|line| !line.is_empty()).peekable();
        let mut lists = Vec::new();
        for (heading, marker) in LISTS {
            assert_eq!(lines.next(), Some(heading), "{text}");
            lists.push(Item::named(heading, read_items(&mut lines, "", marker)));
        }
        assert_eq!(lines.next(), None, "{text}");
        Self { lists, notes: vec![notes.trim().to_owned()] }
    }
}

fn read_items<'a>(
    lines: &mut std::iter::Peekable<impl Iterator<Item = &'a str>>,
    indent: &str,
    marker: &str,
) -> Vec<Item> {
    let start = format!("{indent}{marker}[");
    let inner = " ".repeat(indent.len() + marker.len());
    let mut items = Vec::new();
    while let Some(line) = lines.next_if(|line| line.starts_with(&start)) {
        let (mark, text) = line[start.len()..].split_once("] ").unwrap();
        let has_fence = lines.next_if_eq(&&*format!("{inner}```sh")).is_some();
        if has_fence {
            assert_eq!(lines.next().unwrap(), format!("{inner}make test"));
            assert_eq!(lines.next().unwrap(), format!("{inner}```"));
        }
        let children = read_items(lines, &inner, "- ");
        items.push(Item { is_ticked: mark == "x", has_fence, ..Item::named(text, children) });
    }
    items
}

/// An item with up to two levels under it. An empty text stands for words of its own.
pub(super) fn item() -> impl Strategy<Value = Item> {
    let bare = || {
        let text = prop_oneof![3 => Just(""), 2 => select(TWINS)];
        (text, prop::bool::weighted(0.2), prop::bool::weighted(0.2)).prop_map(
            |(text, is_ticked, has_fence)| Item {
                is_ticked,
                has_fence,
                ..Item::named(text, vec![])
            },
        )
    };
    let parent = |(item, children)| Item { children, ..item };
    (bare(), vec((bare(), vec(bare(), 0..2)).prop_map(parent), 0..3)).prop_map(parent)
}

/// A note whose start and end are those of many others. Only `{}` is to become its own.
pub(super) fn note() -> impl Strategy<Value = String> {
    let start = select(&["", "Ran the tests:\n\n", "### Result\n\n"][..]);
    let middle = select(
        &[
            "```\nrunning {} tests\n\ntest result: ok\n```",
            "Tried {}.\n\n```\ntest result: ok\n```",
            "- took {} s\n- all green",
        ][..],
    );
    let end = select(&["", "\n\nAll green.", "\n\n- all green"][..]);
    (start, middle, end).prop_map(|(start, middle, end)| [start, middle, end].concat())
}

pub(super) fn document() -> impl Strategy<Value = Document> {
    (vec(item(), 0..5), vec(item(), 0..4), vec(note(), 0..3)).prop_map(
        |(steps, criteria, notes)| {
            let mut lists = vec![Item::named(LISTS[0].0, steps), Item::named(LISTS[1].0, criteria)];
            let mut next_id = 0;
            lists.iter_mut().for_each(|list| list.number(&mut next_id));
            let numbered =
                notes.iter().zip(1..).map(|(note, n)| note.replace("{}", &n.to_string()));
            Document { lists, notes: numbered.collect() }
        },
    )
}
