//! Replacing ranges of a text.

use crate::text::{Span, lines};

#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Splice {
    span: Span,
    /// Each `\n` becomes the line ending of its neighbours.
    text: String,
}

impl Splice {
    pub(crate) fn replace(span: Span, text: impl Into<String>) -> Self {
        Self { span, text: text.into() }
    }

    pub(crate) fn insert(at: usize, text: impl Into<String>) -> Self {
        Self::replace(at..at, text)
    }

    pub(crate) fn delete(span: Span) -> Self {
        Self::replace(span, "")
    }

    /// Applies all at once. Where two overlap, the later one takes only what is left.
    pub(crate) fn apply(text: &str, mut splices: Vec<Self>) -> String {
        splices.sort_by_cached_key(|splice| splice.span.start);
        let mut result = String::with_capacity(text.len());
        let mut done = 0;
        for Self { span, text: new } in splices {
            result.push_str(&text[done..span.start.max(done)]);
            if new.contains('\n') {
                result.push_str(&new.replace('\n', lines::ending_near(text, span.start)));
            } else {
                result.push_str(&new);
            }
            done = span.end.max(done);
        }
        result + &text[done..]
    }
}
