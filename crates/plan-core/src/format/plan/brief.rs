//! The research brief that a plan quotes. It is other people's text, so nothing in it is the plan's own.

use crate::syntax::Outline;
use crate::text::{Span, lines};

const SUMMARY: &str = "<summary>Research Brief</summary>";
const CLOSE: &str = "</details>";

#[derive(Debug, Clone)]
pub(crate) struct Brief {
    /// From `<details` to the end of `</details>`.
    pub span: Span,
    /// Between the summary and the closing tag.
    pub content: Span,
}

/// Every brief outside code, in order.
pub(crate) fn briefs(text: &str, outline: &Outline) -> Vec<Brief> {
    let mut found: Vec<Brief> = Vec::new();
    for (start, _) in text.match_indices("<details") {
        let inside = found.last().is_some_and(|last| start < last.span.end);
        if inside || !lines::is_first(text, start) || outline.is_inert(start) {
            continue;
        }
        let mut openings = ["<details open>", "<details>"].into_iter();
        let rest = openings.find_map(|opening| text[start..].strip_prefix(opening));
        let Some(rest) = rest.and_then(|rest| rest.trim_start().strip_prefix(SUMMARY)) else {
            continue;
        };
        let from = text.len() - rest.len();
        let mut closings = rest.match_indices(CLOSE).map(|(at, _)| from + at);
        let Some(to) = closings.find(|&at| lines::is_first(text, at)) else { break };
        found.push(Brief { span: start..to + CLOSE.len(), content: from..to });
    }
    found
}
