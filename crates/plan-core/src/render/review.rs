//! The Team Review. It is drawn as Markdown, but for a badge on each finding and edit, and an edit's diff.

use super::Article;
use super::html::escape;
use super::slots::Slots;
use crate::syntax::{Item, Outline, review};
use crate::team::escape::from_verbatim;
use crate::team::lead::REFUTED;
use crate::text::Span;
use crate::text::words::squeeze;

impl Article<'_> {
    /// Sets the review off from the file's own text.
    pub(super) fn review(&mut self, span: Span) {
        self.out.push_str("<div class=\"pg-review\">\n");
        self.links_to_web = false;
        self.prose(span);
        self.links_to_web = true;
        self.out.push_str("</div>\n");
    }
}

impl Slots<'_> {
    /// Goes by the headings, since a review may be in a further file, of which no sections are known.
    pub(super) fn add_review(&mut self, body: &Span, whole: &Outline) {
        let text = self.text;
        self.review = review::find(text, whole).filter(|review| body.contains(&review.start));
        let Some(review) = self.review.clone() else { return };
        let words = |item: &Item| item.unwrapped(text, item.lead.clone());
        for (index, item) in whole.items.iter().enumerate() {
            if !review.contains(&item.span.start) {
                continue;
            }
            if let Some(html) = side_of_edit(&words(item)) {
                let marker = self.html(html);
                self.swaps.push((item.lead.clone(), marker));
            } else if let Some(note) = note(text, &item.lead) {
                let next = whole.items.get(index + 1);
                let is_refuted = next.is_some_and(|next| words(next).starts_with(REFUTED));
                let marker = self.html(badges(&squeeze(&text[note.clone()]), is_refuted));
                self.swaps.push((note.start - 1..note.end + 1, marker));
            }
        }
    }
}

/// The old or the new text of an edit, just as `review apply` reads it.
fn side_of_edit(words: &str) -> Option<String> {
    let (label, written) = words.split_once(':')?;
    let tag = match label {
        "Old" => "del",
        "New" => "ins",
        _ => return None,
    };
    let source = escape(&from_verbatim(written.trim()));
    Some(format!("<span class=\"pg-diff\"><span>{label}</span> <{tag}>{source}</{tag}></span>"))
}

/// What stands between the brackets of an item such as `**Finding 3** (high, tests) The rest`.
fn note(text: &str, lead: &Span) -> Option<Span> {
    let (label, rest) = text[lead.clone()].split_once('(')?;
    let name = label.trim_matches(|c: char| !c.is_alphabetic());
    let start = lead.start + label.len() + 1;
    let end = start + rest.find(')')?;
    matches!(name, "Finding" | "Risk" | "Edit").then_some(start..end)
}

/// A note starts with a severity or the state of an edit, and may go on with a category or a reason.
fn badges(note: &str, is_refuted: bool) -> String {
    let (word, detail) = note.split_once([',', ':']).unwrap_or((note, ""));
    let tone = match word.trim().to_ascii_lowercase().as_str() {
        "critical" => " pg-critical",
        "high" => " pg-bad",
        "medium" => " pg-busy",
        "proposed" => " pg-info",
        "applied" => " pg-good",
        _ => "",
    };
    let (word, detail) = (escape(word.trim()), escape(detail.trim()));
    let badge = if is_refuted {
        format!("<span class=\"pg-badge pg-refuted\">refuted</span> <del>{word}</del>")
    } else {
        format!("<span class=\"pg-badge{tone}\">{word}</span>")
    };
    format!("<span class=\"pg-verdict\">{badge} {detail}</span>")
}
