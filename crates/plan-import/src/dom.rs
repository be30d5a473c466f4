//! A page as a plain tree, from which parts can be taken.

use plan_core::{Error, ErrorCode, Result, limits};
use scraper::{ElementRef, Html};

use crate::bounds;

#[derive(Debug, Clone)]
pub(crate) enum Node {
    Text(String),
    Element(Element),
}

#[derive(Debug, Clone)]
pub(crate) struct Element {
    pub name: String,
    attributes: Vec<(String, String)>,
    pub children: Vec<Node>,
}

/// Reads a page as a browser would, and gives its `html` element.
pub(crate) fn parse(html: &str) -> Result<Element> {
    bounds::check(html)?;
    copy(Html::parse_document(html).root_element(), 0)
}

fn too_deep() -> Error {
    let message = format!("its elements nest deeper than the limit of {}", limits::NESTING);
    Error::new(ErrorCode::LimitExceeded, message).with_hint("close the tags that are left open")
}

fn copy(original: ElementRef, depth: usize) -> Result<Element> {
    if depth > limits::NESTING {
        return Err(too_deep());
    }
    let mut children = Vec::new();
    for child in original.children() {
        if let Some(element) = ElementRef::wrap(child) {
            children.push(Node::Element(copy(element, depth + 1)?));
        } else if let Some(text) = child.value().as_text() {
            children.push(Node::Text(text.chars().map(printable).collect()));
        }
    }
    let element = original.value();
    let attribute =
        |(name, value): (&str, &str)| (name.into(), value.chars().map(printable).collect());
    let attributes = element.attrs().map(attribute).collect();
    Ok(Element { name: element.name().to_owned(), attributes, children })
}

/// A control character means nothing on a page, but would in a terminal.
fn printable(c: char) -> char {
    if c.is_control() && c != '\n' && c != '\t' { ' ' } else { c }
}

/// `text` on one line, with single spaces.
pub(crate) fn squeeze(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

impl Element {
    /// A `div` that holds only this node.
    pub(crate) fn around(node: &Node) -> Self {
        Self { name: "div".to_owned(), attributes: Vec::new(), children: vec![node.clone()] }
    }

    pub(crate) fn attribute(&self, name: &str) -> Option<&str> {
        self.attributes.iter().find(|(other, _)| other == name).map(|(_, value)| value.as_str())
    }

    pub(crate) fn id(&self) -> &str {
        self.attribute("id").unwrap_or_default()
    }

    pub(crate) fn classes(&self) -> impl Iterator<Item = &str> {
        self.attribute("class").unwrap_or_default().split_whitespace()
    }

    pub(crate) fn has_class(&self, name: &str) -> bool {
        self.classes().any(|class| class == name)
    }

    /// From 1 to 6, if it is a heading.
    pub(crate) fn heading_level(&self) -> Option<usize> {
        self.name.strip_prefix('h')?.parse().ok().filter(|level| (1..=6).contains(level))
    }

    pub(crate) fn elements(&self) -> impl Iterator<Item = &Self> {
        self.children.iter().filter_map(|child| match child {
            Node::Element(element) => Some(element),
            Node::Text(_) => None,
        })
    }

    /// The first element within it that passes a test.
    pub(crate) fn find(&self, test: &dyn Fn(&Self) -> bool) -> Option<&Self> {
        self.elements().find_map(|child| if test(child) { Some(child) } else { child.find(test) })
    }

    /// Removes the first element within it that passes a test, and gives it back.
    pub(crate) fn take(&mut self, test: &dyn Fn(&Self) -> bool) -> Option<Self> {
        for node in &mut self.children {
            let Node::Element(child) = node else { continue };
            if test(child) {
                let taken = child.clone();
                *node = Node::Text(" ".to_owned());
                return Some(taken);
            }
            if let Some(taken) = child.take(test) {
                return Some(taken);
            }
        }
        None
    }

    /// All its text as written, with a line break for each `br`.
    pub(crate) fn text(&self) -> String {
        self.text_with("")
    }

    /// All its text on one line, with a space wherever an element starts or ends.
    pub(crate) fn words(&self) -> String {
        squeeze(&self.text_with(" "))
    }

    fn text_with(&self, gap: &str) -> String {
        let mut text = String::new();
        for child in &self.children {
            match child {
                Node::Text(part) => text += part,
                Node::Element(element) if element.name == "br" => text.push('\n'),
                Node::Element(element) => text.extend([gap, &element.text_with(gap), gap]),
            }
        }
        text
    }
}
