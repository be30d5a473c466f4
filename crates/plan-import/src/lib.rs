//! Turns an implementation plan in HTML into one in Markdown. It serves `plan import`, and any release
//! may change it.
//!
//! The page becomes a tree (`dom`), loses its controls (`furniture`), and is read into blocks (`blocks`,
//! `inline`, `files`). Those are sorted into a plan's sections (`sections`) and written (`markdown`).

mod blocks;
mod bounds;
mod dom;
mod files;
mod furniture;
mod head;
mod inline;
mod markdown;
mod sections;
#[cfg(test)]
mod tests;

use plan_core::internal::HtmlPage;
use plan_core::{Error, ErrorCode, Result};
use serde::Serialize;

/// A plan as Markdown.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Converted {
    /// The whole file.
    pub markdown: String,
    /// How many steps the page has.
    pub steps: usize,
    /// How many criteria the page has.
    pub criteria: usize,
    /// The text of the page that is not in the Markdown.
    pub left_out: Vec<LeftOut>,
    /// What may not be as its author meant.
    pub warnings: Vec<String>,
    /// Whether a link or an image has an address that starts from the page's folder.
    pub has_relative_links: bool,
}

/// A part of the page that is no part of the plan, or that Markdown cannot hold.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct LeftOut {
    /// What kind of part it is, in the plural, such as "buttons".
    pub what: &'static str,
    /// What it says.
    pub text: String,
}

/// What is gathered beside the text while a page is read.
#[derive(Debug, Default)]
struct Notes {
    left_out: Vec<LeftOut>,
    warnings: Vec<String>,
    has_relative_links: bool,
}

impl Notes {
    fn leave_out(&mut self, what: &'static str, text: &str) {
        let text = dom::squeeze(text);
        if !text.is_empty() {
            self.left_out.push(LeftOut { what, text });
        }
    }
}

/// Converts a page, or refuses one that is no plan.
pub fn convert(html: &str) -> Result<Converted> {
    let kind = HtmlPage::of(html);
    if kind == HtmlPage::Rendered {
        return Err(Error::new(ErrorCode::InvalidInput, "`plan render` made this page")
            .with_hint("use the Markdown file that it was made from, which its header names"));
    }
    let mut page = dom::parse(html)?;
    let mut notes = Notes::default();
    let front_matter = head::front_matter(&page, &mut notes);
    let title = head::take_title(&mut page, &mut notes);
    furniture::remove(&mut page, &mut notes);
    let body = page.take(&|element| element.name == "body");
    notes.leave_out("texts outside the body", &page.words());
    let blocks = body.map(|body| blocks::read(&body, &mut notes)).unwrap_or_default();
    let plan = sections::arrange(blocks, &mut notes);
    if kind != HtmlPage::Plan && plan.steps == 0 {
        let message = "this is no HTML plan: it has no steps, no `plan-status` tag, and no title such as \"Plan: …\"";
        return Err(Error::new(ErrorCode::InvalidInput, message).with_hint(
            "put its steps in a list under a heading Steps, or write it with `plan create plan`",
        ));
    }
    let Some(title) = title else {
        return Err(Error::new(ErrorCode::InvalidInput, "the page has no title")
            .with_hint("give it a <title> or an <h1>"));
    };
    if plan.steps == 0 {
        notes.warnings.push("no steps were found in the page".to_owned());
    }
    let heading = format!("# Plan: {}", inline::escape_heading(&title));
    let parts = [front_matter, heading, markdown::write(&plan.blocks)];
    let parts: Vec<_> = parts.into_iter().filter(|part| !part.is_empty()).collect();
    Ok(Converted {
        markdown: parts.join("\n\n") + "\n",
        steps: plan.steps,
        criteria: plan.criteria,
        left_out: notes.left_out,
        warnings: notes.warnings,
        has_relative_links: notes.has_relative_links,
    })
}
