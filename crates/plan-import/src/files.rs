//! The tree of files in a page of plan-agent, as a flat list with whole paths.

use crate::Notes;
use crate::blocks::{self, Block, Item};
use crate::dom::{Element, Node, squeeze};
use crate::inline::{Line, code};

/// The list of files, then whatever else the tree says.
pub(crate) fn read(tree: &Element, notes: &mut Notes) -> Vec<Block> {
    let mut rest = tree.clone();
    if let Some(root) = rest.take(&|element| element.has_class("file-tree-root")) {
        notes.leave_out("the roots of file trees", &root.words());
    }
    let mut items = Vec::new();
    while let Some(list) = rest.take(&is_list) {
        add_entries(list, "", &mut items, notes);
    }
    let mut blocks = vec![Block::List { is_numbered: false, items }];
    blocks.extend(blocks::read(&rest, notes));
    blocks
}

fn is_list(element: &Element) -> bool {
    element.name == "ul" || element.name == "ol"
}

/// The list of a folder's files is within its item, or in older pages right after it.
fn add_entries(list: Element, folder: &str, items: &mut Vec<Item>, notes: &mut Notes) {
    let mut nodes = list.children.into_iter().filter(|node| !is_blank(node)).peekable();
    while let Some(node) = nodes.next() {
        let mut entry = Element::around(&node);
        let is_folder = matches!(&node, Node::Element(item) if item.has_class("file-dir"));
        let mut inner: Vec<_> = std::iter::from_fn(|| entry.take(&is_list)).collect();
        let is_its_list = |next: &Node| is_folder && matches!(next, Node::Element(e) if is_list(e));
        if let Some(Node::Element(list)) = nodes.next_if(is_its_list) {
            inner.push(list);
        }
        let badge = entry.take(&|element| element.classes().any(|c| c.starts_with("file-badge")));
        let note = entry.take(&|element| element.has_class("file-note"));
        let name = entry.take(&|element| element.name == "code");
        let mut line = Line::default();
        if name.is_some() {
            line.push_children(&entry, notes);
        }
        line.push(&Node::Text(" ".to_owned()), notes);
        note.iter().for_each(|note| line.push_children(note, notes));
        let note = line.finish();

        let name = squeeze(&name.unwrap_or(entry).text());
        let path = if name.starts_with(folder) { name.clone() } else { format!("{folder}{name}") };
        let says_more = badge.is_some() || !note.is_empty();
        let is_last = inner.iter().all(|list| list.words().is_empty());
        if says_more || is_last && !name.is_empty() {
            items.push(item(&path, badge.as_ref(), &note, notes));
        }
        let is_whole = path.is_empty() || path.ends_with('/');
        let folder = if is_whole { path } else { path + "/" };
        for list in inner {
            add_entries(list, &folder, items, notes);
        }
    }
}

fn is_blank(node: &Node) -> bool {
    matches!(node, Node::Text(text) if text.trim().is_empty())
}

fn item(path: &str, badge: Option<&Element>, note: &str, notes: &mut Notes) -> Item {
    let mut text = code(path);
    if let Some(badge) = badge {
        let mut line = Line::default();
        line.push_children(badge, notes);
        text += &format!(" ({})", line.finish());
    }
    if !note.is_empty() {
        text += &format!(" — {note}");
    }
    Item { tick: None, blocks: vec![Block::Paragraph(text.trim().to_owned())] }
}
