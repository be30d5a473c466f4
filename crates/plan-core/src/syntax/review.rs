//! Where the review team's text stands in a plan or a spec.
//!
//! It is other people's text, so nothing in it is a step, a criterion or a claim of the file's own. It
//! has a first and a last line of ours, which tell it from a section that someone gave the same title.

use super::Outline;
use super::inline::heading_text;
use crate::text::{Span, lines};

pub(crate) const TITLE: &str = "Team Review";

/// How its first line starts.
pub(crate) const OPENING: &str = "Recorded by `plan review`";

/// Its last line.
pub(crate) const CLOSING: &str = "End of the review.";

/// The review in a text that has this outline.
pub(crate) fn find(text: &str, outline: &Outline) -> Option<Span> {
    let mut sections =
        outline.headings.iter().filter(|heading| heading.level == 2 && !heading.nested);
    sections.find_map(|heading| {
        under(text, &heading.span).filter(|_| heading_text(&text[heading.span.clone()]) == TITLE)
    })
}

/// The review within `span` of a file whose sections are not known, such as a further file of an entity.
pub(crate) fn within(text: &str, span: &Span) -> Option<Span> {
    if !text[span.clone()].contains(OPENING) {
        return None;
    }
    find(text, &Outline::of(text))
        .filter(|review| span.start <= review.start && review.end <= span.end)
}

/// The review that stands right under a heading of the second level, from its first line to its last.
pub(crate) fn under(text: &str, heading: &Span) -> Option<Span> {
    let start = text.len() - text[heading.end..].trim_start().len();
    if !text[start..].starts_with(OPENING) {
        return None;
    }
    for line in lines::spans(text, start..text.len()) {
        let words = text[line.clone()].trim_end();
        if words.trim_end_matches('.') == CLOSING.trim_end_matches('.') {
            return Some(start..line.start + words.len());
        }
        if words.starts_with("# ") || words.starts_with("## ") {
            break;
        }
    }
    None
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_review_needs_both_its_lines_within_one_section() {
        let find = |body: &str| {
            let text = format!("## A\r\n\r\n{body}");
            under(&text, &(0..4)).map(|span| text[span].to_owned())
        };
        let review = format!("{OPENING}.\r\n\r\n### B\r\n\r\n{CLOSING}");
        assert_eq!(find(&format!("{review} \r\n\r\nMine.")), Some(review));
        assert_eq!(find(&format!("{OPENING}.\n\n## Mine\n\n{CLOSING}")), None);
        assert_eq!(find(&format!("We looked.\n\n{CLOSING}")), None);
    }
}
