//! What git leaves behind in a merge that it could not finish.

use crate::sort;
use crate::text::{Span, lines};

/// The lines that open or close a conflict. `=======` is also Markdown, so it never counts.
pub(crate) fn markers(text: &str) -> Vec<Span> {
    let bytes = text.as_bytes();
    let mut found: Vec<Span> = ["<<<<<<<", ">>>>>>>"]
        .into_iter()
        .flat_map(|marker| memchr::memmem::find_iter(bytes, marker))
        .filter(|&at| at == 0 || matches!(bytes[at - 1], b'\n' | b'\r'))
        .filter(|&at| matches!(bytes.get(at + 7), None | Some(b' ' | b'\n' | b'\r')))
        .map(|at| at..lines::end(text, at))
        .collect();
    sort::by_key(&mut found, |span| span.start);
    // With no other marker about, seven `>` are a deep quote.
    let opened = found.iter().any(|span| bytes[span.start] == b'<');
    found.retain(|span| opened || text.contains("\n=======") && span.len() > 8);
    found
}
