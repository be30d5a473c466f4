//! Reads the elements of a page into blocks. All text in a block is Markdown already.

use crate::dom::{Element, Node};
use crate::inline::{Line, escape_heading, is_inline};
use crate::{Notes, files, sections};

#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) enum Block {
    /// The page says by an id that this section of a plan starts here, whatever its heading.
    Section(&'static str),
    Heading(usize, String),
    Paragraph(String),
    Code(String),
    List {
        is_numbered: bool,
        items: Vec<Item>,
    },
    Table(Vec<Vec<String>>),
    Quote(Vec<Block>),
    Step(Step),
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Item {
    /// Whether its box is ticked, if it has one.
    pub tick: Option<bool>,
    pub blocks: Vec<Block>,
}

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub(crate) struct Step {
    pub is_done: bool,
    pub action: Vec<Block>,
    pub why: Vec<Block>,
    pub verify: Vec<Block>,
}

/// These cards each become an item of a list.
const CARDS: [&str; 3] = ["test-card", "objective-test-card", "next-step-item"];

pub(crate) fn read(body: &Element, notes: &mut Notes) -> Vec<Block> {
    Reader { notes, is_nested: false, is_in_step: false }.blocks_of(body)
}

struct Reader<'a> {
    notes: &'a mut Notes,
    /// Within a list, a quote or a step, nothing starts a section or a step.
    is_nested: bool,
    is_in_step: bool,
}

impl Reader<'_> {
    fn blocks_of(&mut self, element: &Element) -> Vec<Block> {
        let mut blocks = Vec::new();
        self.add_children(element, &mut blocks);
        blocks
    }

    fn nested_blocks_of(&mut self, element: &Element) -> Vec<Block> {
        Reader { notes: self.notes, is_nested: true, is_in_step: self.is_in_step }
            .blocks_of(element)
    }

    fn line_of(&mut self, element: &Element) -> String {
        let mut line = Line::new(self.is_in_step);
        line.push_children(element, self.notes);
        line.finish()
    }

    fn add_children(&mut self, element: &Element, blocks: &mut Vec<Block>) {
        let mut line = Line::new(self.is_in_step);
        for node in &element.children {
            match node {
                Node::Element(child) if holds_blocks(child) => {
                    add_paragraph(line.finish(), blocks);
                    self.add(child, blocks);
                }
                _ => line.push(node, self.notes),
            }
        }
        add_paragraph(line.finish(), blocks);
    }

    fn add(&mut self, element: &Element, blocks: &mut Vec<Block>) {
        if !self.is_nested && self.add_part_of_a_plan(element, blocks) {
            return;
        }
        if let Some(level) = element.heading_level() {
            let text = self.line_of(element);
            if self.is_nested || level == 1 {
                add_paragraph(bold(&text), blocks);
            } else if !text.is_empty() {
                blocks.push(Block::Heading(level, text));
            }
            return;
        }
        match element.name.as_str() {
            _ if CARDS.iter().any(|class| element.has_class(class)) => {
                let item = Item { tick: None, blocks: self.nested_blocks_of(element) };
                add_item(item, blocks);
            }
            "ul" | "ol" | "menu" => self.add_list(element, blocks),
            "dl" => self.add_definitions(element, blocks),
            "table" => self.add_table(element, blocks),
            "blockquote" => blocks.push(Block::Quote(self.nested_blocks_of(element))),
            "summary" => add_paragraph(bold(&self.line_of(element)), blocks),
            "pre" | "textarea" => {
                let text = element.text().trim_matches('\n').trim_end().to_owned();
                blocks.extend((!text.is_empty()).then_some(Block::Code(text)));
            }
            _ => self.add_children(element, blocks),
        }
    }

    /// Adds a section, a step or a tree of files that the page marks as one, and says whether it did.
    fn add_part_of_a_plan(&mut self, element: &Element, blocks: &mut Vec<Block>) -> bool {
        if element.has_class("step-card") {
            blocks.push(Block::Step(self.step(element.clone())));
            return true;
        }
        if element.has_class("file-tree") && element.find(&|child| child.name == "li").is_some() {
            blocks.push(Block::Section(sections::FILES));
            blocks.extend(files::read(element, self.notes));
            return true;
        }
        let id = id_of_section(element);
        if let Some(name) = sections::with_id(id) {
            blocks.push(Block::Section(name));
        }
        if let Some(phase) = element.attribute("data-phase")
            && element.find(&|child| child.heading_level().is_some()).is_none()
        {
            blocks.push(Block::Heading(3, escape_heading(phase)));
        }
        if !element.has_class("optional-section") && id != "objective" {
            return false;
        }
        // These two have a label where other sections have a heading.
        let mut rest = element.clone();
        let label = rest.take(&|child| child.name == "summary" || child.has_class("section-label"));
        let Some(label) = label else { return false };
        blocks.push(Block::Heading(2, self.line_of(&label)));
        self.add_children(&rest, blocks);
        true
    }

    fn step(&mut self, mut card: Element) -> Step {
        let mut take = |class: &str| card.take(&|element| element.has_class(class));
        let why = take("step-why");
        let verify = take("verify-body");
        let chip = take("step-chip").map(|chip| chip.words().to_lowercase());
        let number = take("step-number").map(|number| number.words()).unwrap_or_default();
        if number.parse::<usize>().is_err() {
            self.notes.leave_out("badges", &number);
        }
        let is_label = |element: &Element| {
            let words = element.words();
            element.elements().all(|child| is_inline(child) || child.name == "summary")
                && (words == "Why" || words == "Verify")
                && (element.name == "summary" || element.classes().next().is_some())
        };
        for _ in why.iter().chain(&verify) {
            card.take(&is_label);
        }
        let is_done = card.has_class("completed") || chip.as_deref() == Some("done");
        if let Some(chip) = chip.filter(|chip| chip != "todo" && chip != "done") {
            self.notes.leave_out("badges", &chip);
        }
        let mut reader = Reader { notes: self.notes, is_nested: true, is_in_step: true };
        Step {
            is_done,
            action: reader.blocks_of(&card),
            why: why.map(|why| reader.blocks_of(&why)).unwrap_or_default(),
            verify: verify.map(|verify| reader.blocks_of(&verify)).unwrap_or_default(),
        }
    }

    fn add_list(&mut self, list: &Element, blocks: &mut Vec<Block>) {
        if !self.is_nested && list.find(&|element| element.has_class("step-card")).is_some() {
            return self.add_children(list, blocks);
        }
        let mut items: Vec<Item> = Vec::new();
        for node in &list.children {
            // Whatever stands between the items belongs to the one before it.
            let is_item = matches!(node, Node::Element(item) if item.name == "li");
            let mut element = Element::around(node);
            let tick = if is_item { take_box(&mut element) } else { None };
            let content = self.nested_blocks_of(&element);
            match items.last_mut() {
                Some(last) if !is_item => last.blocks.extend(content),
                _ if content.is_empty() => {}
                _ => items.push(Item { tick, blocks: content }),
            }
        }
        if !items.is_empty() {
            blocks.push(Block::List { is_numbered: list.name == "ol", items });
        }
    }

    /// Each term starts an item, in bold and with a colon.
    fn add_definitions(&mut self, list: &Element, blocks: &mut Vec<Block>) {
        let mut term: Option<String> = None;
        for node in &list.children {
            match node {
                Node::Element(element) if element.name == "dt" => {
                    add_paragraph(term.take().unwrap_or_default(), blocks);
                    term = Some(bold(&format!("{}:", self.line_of(element).trim_end_matches(':'))));
                }
                Node::Element(element) if element.name == "div" => {
                    self.add_definitions(element, blocks)
                }
                other => {
                    let content = self.nested_blocks_of(&Element::around(other));
                    if !content.is_empty() {
                        let content = led_by(&term.take().unwrap_or_default(), content);
                        add_item(Item { tick: None, blocks: content }, blocks);
                    }
                }
            }
        }
        add_paragraph(term.unwrap_or_default(), blocks);
    }

    fn add_table(&mut self, table: &Element, blocks: &mut Vec<Block>) {
        let mut rows = Vec::new();
        for part in table.elements() {
            if part.name == "caption" {
                add_paragraph(self.line_of(part), blocks);
                continue;
            }
            for row in part.elements().filter(|row| row.name == "tr") {
                let mut cells = Vec::new();
                for cell in row.elements() {
                    cells.push(self.line_of(cell));
                    let span = cell.attribute("colspan").and_then(|span| span.parse().ok());
                    cells.extend((1..span.unwrap_or(1).min(20)).map(|_| String::new()));
                }
                rows.push(cells);
            }
        }
        rows.retain(|row| !row.is_empty());
        blocks.extend((!rows.is_empty()).then_some(Block::Table(rows)));
    }
}

/// Early pages of plan-agent mark two sections only by a class.
fn id_of_section(element: &Element) -> &str {
    if element.has_class("objective-card") {
        return "objective";
    }
    if element.has_class("criteria-list") && element.id().is_empty() {
        return "criteria";
    }
    element.id()
}

/// Whether an element is a block, or only wraps some as a `label` or a `span` may.
fn holds_blocks(element: &Element) -> bool {
    let is_wrapper = matches!(element.name.as_str(), "span" | "label" | "font");
    !is_inline(element) || is_wrapper && element.elements().any(holds_blocks)
}

/// Removes the box that an item starts with, and says whether it was ticked.
fn take_box(item: &mut Element) -> Option<bool> {
    let first = item.find(&|element| matches!(element.name.as_str(), "input" | "ul" | "ol"))?;
    if first.attribute("type") != Some("checkbox") {
        return None;
    }
    Some(item.take(&|element| element.name == "input")?.attribute("checked").is_some())
}

fn add_paragraph(text: String, blocks: &mut Vec<Block>) {
    if !text.is_empty() {
        blocks.push(Block::Paragraph(text));
    }
}

fn add_item(item: Item, blocks: &mut Vec<Block>) {
    match blocks.last_mut() {
        _ if item.blocks.is_empty() => {}
        Some(Block::List { is_numbered: false, items }) => items.push(item),
        _ => blocks.push(Block::List { is_numbered: false, items: vec![item] }),
    }
}

pub(crate) fn bold(text: &str) -> String {
    if text.is_empty() || text.contains("**") { text.to_owned() } else { format!("**{text}**") }
}

/// `blocks` with `lead` before their first words.
pub(crate) fn led_by(lead: &str, mut blocks: Vec<Block>) -> Vec<Block> {
    match blocks.first_mut() {
        _ if lead.is_empty() => {}
        Some(Block::Paragraph(first)) => *first = format!("{} {first}", lead.trim_end()),
        _ => blocks.insert(0, Block::Paragraph(lead.trim_end().to_owned())),
    }
    blocks
}
