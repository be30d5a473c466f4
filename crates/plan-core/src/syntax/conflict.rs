//! What git leaves behind in a merge that it could not finish.

use std::collections::HashMap;

use crate::text::{Span, lines};

/// The length of a marker, unless `conflict-marker-size` sets another.
pub(crate) const USUAL_MARKER_SIZE: usize = 7;

/// The lines that open or close a conflict. `=======` is also Markdown, so it never counts.
pub(crate) fn markers(text: &str) -> Vec<Span> {
    let bytes = text.as_bytes();
    let signs = memchr::memchr2_iter(b'<', b'>', bytes);
    let starts: Vec<_> = signs.filter(|&at| starts_line(bytes, at)).collect();
    let mut found = usual_markers(text, &starts);
    found.extend(markers_of_other_sizes(text, &starts));
    found.sort_by_cached_key(|span| span.start);
    found
}

/// A marker of the usual size counts even when the rest of its conflict has been deleted.
///
/// `starts` are the lines that start with `<` or `>`.
fn usual_markers(text: &str, starts: &[usize]) -> Vec<Span> {
    let bytes = text.as_bytes();
    let mut found: Vec<Span> = Vec::new();
    for &at in starts {
        let is_marker = text[at..].starts_with("<<<<<<<") || text[at..].starts_with(">>>>>>>");
        let after = bytes.get(at + USUAL_MARKER_SIZE);
        if is_marker && matches!(after, None | Some(b' ' | b'\n' | b'\r')) {
            found.push(at..lines::end(text, at));
        }
    }
    // With no other marker about, seven `>` are a deep quote.
    let opened = found.iter().any(|span| bytes[span.start] == b'<');
    let is_divided = !found.is_empty() && text.contains("\n=======");
    found.retain(|span| opened || is_divided && span.len() > USUAL_MARKER_SIZE + 1);
    found
}

/// A run of another length may be a decoration, so it takes all three lines of a conflict.
fn markers_of_other_sizes(text: &str, starts: &[usize]) -> Vec<Span> {
    let opens = |&at: &usize| text[at..].starts_with("<<") || text[at..].starts_with("< ");
    let Some(first) = starts.iter().copied().find(opens) else { return Vec::new() };

    let mut found = Vec::new();
    // For each size, this has the line that opened a conflict, and whether its middle has come.
    let mut open: HashMap<usize, (Span, bool)> = HashMap::new();
    for line in lines::spans(text, first..text.len()) {
        let words = &text[line.clone()];
        let Some(sign) = words.chars().next().filter(|sign| "<=>".contains(*sign)) else {
            continue;
        };
        let label = words.trim_start_matches(sign);
        let size = words.len() - label.len();
        match (sign, open.get_mut(&size)) {
            _ if size == USUAL_MARKER_SIZE => {}
            ('<', _) if label.starts_with(' ') => {
                open.insert(size, (line, false));
            }
            ('=', Some((_, is_divided))) if label.is_empty() => *is_divided = true,
            ('>', Some((opening, true))) if label.starts_with(' ') => {
                found.extend([opening.clone(), line]);
                open.remove(&size);
            }
            _ => {}
        }
    }
    found
}

fn starts_line(bytes: &[u8], at: usize) -> bool {
    at == 0 || matches!(bytes[at - 1], b'\n' | b'\r')
}

#[cfg(test)]
mod tests {
    use super::*;

    fn marked(text: &str) -> Vec<&str> {
        markers(text).into_iter().map(|span| &text[span]).collect()
    }

    #[test]
    fn a_conflict_is_found_at_any_marker_size() {
        for size in [1, 4, 7, 8, 32] {
            let [open, middle, close] = ["<", "=", ">"].map(|sign| sign.repeat(size));
            let text = format!("a\r\n{open} HEAD\r\nb\r\n{middle}\r\nc\r\n{close} side\r\n");
            assert_eq!(marked(&text), [format!("{open} HEAD"), format!("{close} side")]);
        }
    }

    #[test]
    fn decorations_are_no_conflict() {
        let banner = "<<<<<<<<<< IMPORTANT\n\nTitle\n=====\n\n>>>>>>>>>> deep\n< 5 ms\n> quoted\n";
        assert_eq!(marked(banner), [""; 0]);
    }
}
