//! Turning a reference in a sentence into plain text, which keeps the sense and refers to nothing.

use crate::model::Reference;
use crate::schema::Relation;
use crate::syntax::tag::{Form, Tag};
use crate::text::{Splice, lines};

/// The change that does so, if there is one.
pub(in crate::format) fn in_prose(reference: &Reference) -> Option<Splice> {
    let text = &reference.source.text;
    let span = reference.span.clone();
    let written = &text[span.clone()];
    if let Some(label) = link_label(written) {
        let is_definition = written[label.len() + "[]".len()..].starts_with(':');
        if is_definition {
            return Some(Splice::delete(span.start..lines::next(text, span.end)));
        }
        return Some(Splice::replace(span, label));
    }
    if written.starts_with("{%") {
        let tag = Some(Tag::read(text, span.start)).filter(|tag| tag.form == Form::SelfClosing)?;
        let label = tag.arguments(text).ok()?.into_iter().find(|one| one.name == Some("label"));
        let plain = label.map_or(reference.as_written().to_owned(), |label| label.value);
        return Some(Splice::replace(span, plain));
    }
    // Where a bare name counts, a code span does not.
    let is_name = !written.is_empty() && reference.relation == Relation::SupersededBy;
    is_name.then(|| Splice::replace(span, as_code(written)))
}

pub(in crate::format) fn as_code(text: &str) -> String {
    format!("`{}`", text.replace('`', ""))
}

/// What stands between the first brackets of a link, or of the definition of one.
pub(in crate::format) fn link_label(link: &str) -> Option<&str> {
    let inside = link.strip_prefix('[')?;
    let mut depth = 0_usize;
    let mut is_in_code = false;
    let mut signs = inside.char_indices();
    while let Some((at, sign)) = signs.next() {
        match sign {
            '`' => is_in_code = !is_in_code,
            _ if is_in_code => {}
            '\\' => drop(signs.next()),
            '[' => depth += 1,
            ']' if depth == 0 => return Some(&inside[..at]),
            ']' => depth -= 1,
            _ => {}
        }
    }
    None
}
