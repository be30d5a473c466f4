//! Taking whole lines or entries of a list out of a text, so that what is left stays well formed.

use super::{Span, Splice, lines};

/// Removes the lines that `spans` touch. No blank line is doubled, and the text ends as it did.
pub(crate) fn whole_lines(text: &str, spans: Vec<Span>) -> Vec<Splice> {
    let mut splices = Vec::new();
    for span in joined(text, spans, &[]) {
        let mut start = lines::start(text, span.start);
        let mut end = lines::next(text, span.end);
        let above = lines::end(text, text[..start].trim_end().len()).min(start);
        if text[end..].trim().is_empty() && above > 0 {
            start = above;
            end = lines::end(text, span.end);
        } else if start == 0 || lines::next(text, above) < start {
            end = lines::start(text, text.len() - text[end..].trim_start().len()).max(end);
        }
        splices.push(Splice::delete(start..end));
    }
    splices
}

/// Removes entries of lists that are separated by commas, each with one comma.
pub(crate) fn entries(text: &str, spans: Vec<Span>) -> Vec<Splice> {
    let mut splices = Vec::new();
    for mut span in joined(text, spans, &[',']) {
        if let Some(rest) = text[span.end..].trim_start().strip_prefix(',') {
            span.end = text.len() - rest.trim_start().len();
        } else if let Some(before) = text[..span.start].trim_end().strip_suffix(',') {
            span.start = before.len();
        }
        splices.push(Splice::delete(span));
    }
    splices
}

/// The spans in order. Those with only space and `signs` between them become one.
fn joined(text: &str, mut spans: Vec<Span>, signs: &[char]) -> Vec<Span> {
    spans.sort_by_cached_key(|span| span.start);
    let is_gap = |gap: &str| gap.chars().all(|c| c.is_whitespace() || signs.contains(&c));
    let mut joined: Vec<Span> = Vec::new();
    for span in spans {
        match joined.last_mut() {
            Some(last) if text.get(last.end..span.start).is_none_or(is_gap) => {
                last.end = last.end.max(span.end);
            }
            _ => joined.push(span),
        }
    }
    joined
}

#[cfg(test)]
mod tests {
    use super::*;

    /// `text` without each `x`.
    fn without(cut: fn(&str, Vec<Span>) -> Vec<Splice>, text: &str) -> String {
        let spans = text.match_indices('x').map(|(at, _)| at..at + 1);
        Splice::apply(text, cut(text, spans.collect()))
    }

    #[test]
    fn lines_go_without_a_trace() {
        for (text, expected) in [
            ("a\n  x\nb\n", "a\nb\n"),
            ("a\n\nx\n\nx\n\n  b\n", "a\n\n  b\n"),
            ("a\nx\n\nb\n", "a\n\nb\n"),
            ("a\r\n\r\nx\r\n", "a\r\n"),
            ("a\nx", "a"),
            ("x\nx\n", ""),
        ] {
            assert_eq!(without(whole_lines, text), expected, "{text:?}");
        }
    }

    #[test]
    fn entries_take_one_comma_each() {
        assert_eq!(without(entries, "[x, x, a] [a, x,x] [a, x, b] [x]"), "[a] [a] [a, b] []");
    }
}
