//! Writes blocks as Markdown.

use crate::blocks::{Block, Item, Step, led_by};
use crate::inline::{closed_heading, longest_run_of_backticks};

/// What an item says whose page gives it no words before its code, list or table. A box needs some.
const NO_WORDS: &str = "…";

pub(crate) fn write(blocks: &[Block]) -> String {
    let mut written = Vec::new();
    let mut steps = 0;
    for block in blocks {
        written.push(match block {
            Block::Section(name) => format!("## {name}"),
            Block::Heading(level, text) => {
                format!("{} {}", "#".repeat(*level), closed_heading(text))
            }
            Block::Paragraph(text) => text.clone(),
            Block::Code(text) => {
                let fence = "`".repeat(longest_run_of_backticks(text).max(2) + 1);
                format!("{fence}\n{text}\n{fence}")
            }
            Block::List { is_numbered, items } => list(*is_numbered, items),
            Block::Table(rows) => table(rows),
            Block::Quote(blocks) => indented("> ", "> ", &write(blocks)),
            Block::Step(own) => {
                steps += 1;
                step(steps, own)
            }
        });
    }
    written.retain(|text| !text.is_empty());
    written.join("\n\n")
}

fn list(is_numbered: bool, items: &[Item]) -> String {
    let mut written = Vec::new();
    for (Item { tick, blocks }, number) in items.iter().zip(1..) {
        let marker = if is_numbered { format!("{number}. ") } else { "- ".to_owned() };
        written.push(item(&marker, *tick, &write(blocks), blocks));
    }
    let is_loose = items.iter().any(|item| item.blocks.len() > 1);
    written.join(if is_loose { "\n\n" } else { "\n" })
}

fn step(number: usize, step: &Step) -> String {
    let mut text = write(&step.action);
    let mut last = &step.action;
    for (label, part) in [("Why:", &step.why), ("Verify:", &step.verify)] {
        if !part.is_empty() {
            // Only after a paragraph does the next line start no block of its own.
            text += if matches!(last[..], [Block::Paragraph(_)]) { "\n" } else { "\n\n" };
            text += &write(&led_by(label, part.clone()));
            last = part;
        }
    }
    item(&format!("{number}. "), Some(step.is_done), text.trim_start(), &step.action)
}

/// `text` is the Markdown of an item that starts with `blocks`.
fn item(marker: &str, tick: Option<bool>, text: &str, blocks: &[Block]) -> String {
    let margin = " ".repeat(marker.len());
    let Some(is_ticked) = tick else { return indented(marker, &margin, text) };
    let mark = if is_ticked { "[x]" } else { "[ ]" };
    let has_words = matches!(blocks.first(), Some(Block::Paragraph(_)));
    let text =
        if has_words { format!("{mark} {text}") } else { format!("{mark} {NO_WORDS}\n\n{text}") };
    indented(marker, &margin, text.trim_end())
}

fn indented(first: &str, later: &str, text: &str) -> String {
    let mut lines = Vec::new();
    for line in text.lines() {
        let margin = if lines.is_empty() { first } else { later };
        lines.push(if line.is_empty() {
            margin.trim_end().to_owned()
        } else {
            format!("{margin}{line}")
        });
    }
    lines.join("\n")
}

/// The first row is the head, and is as wide as the widest, since cells beyond it would not be shown.
fn table(rows: &[Vec<String>]) -> String {
    let width = rows.iter().map(Vec::len).max().unwrap_or(0);
    let mut lines = Vec::new();
    for row in rows {
        // A bar ends a cell even within code, where text has not been escaped.
        let mut cells: Vec<_> =
            row.iter().map(|c| c.replace("\\|", "|").replace('|', "\\|")).collect();
        if lines.is_empty() {
            cells.resize(width, String::new());
        }
        lines.push(format!("| {} |", cells.join(" | ")));
        if lines.len() == 1 {
            lines.push(format!("|{}", "---|".repeat(width)));
        }
    }
    lines.join("\n")
}
