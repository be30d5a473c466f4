//! Text from a caller, made safe to put inside an entity.

use crate::format::markdoc;
use crate::schema::Schema;
use crate::syntax::Outline;
use crate::text::{Splice, lines};

/// A note or a resolution: it may add no section and no criterion, and may end nothing.
pub(in crate::format) fn note(text: &str, schema: &Schema) -> String {
    escape(text, schema, false)
}

/// A whole body: it may have sections and criteria, but may not end the entity.
pub(in crate::format) fn body(text: &str, schema: &Schema) -> String {
    escape(text, schema, true)
}

fn escape(text: &str, schema: &Schema, keep_structure: bool) -> String {
    let text = &lines::split(text.trim()).collect::<Vec<_>>().join("\n");
    let outline = Outline::of(text);
    let entity_tags =
        outline.tags(text).into_iter().filter(|tag| markdoc::entity_type(tag, schema).is_some());
    let open_comments =
        text.match_indices("<!--").map(|(at, _)| at).filter(|&at| !outline.is_inert(at));
    let mut escaped: Vec<_> = entity_tags.map(|tag| tag.span.start).chain(open_comments).collect();
    if !keep_structure {
        let headings =
            outline.headings.iter().filter(|heading| heading.level <= 2 && !heading.nested);
        escaped.extend(headings.map(|heading| heading.span.start));
        escaped.extend(outline.items.iter().filter_map(|item| Some(item.mark(text)?.start - 1)));
    }
    let mut splices: Vec<_> = escaped.into_iter().map(|at| Splice::insert(at, "\\")).collect();
    if let Some(fence) = outline.fences.last().filter(|f| !f.closed && f.span.end == text.len()) {
        let margin = &text[lines::start(text, fence.marker.start)..fence.marker.start];
        let margin = margin.replace(|c| c != '>' && c != '\t', " ");
        splices
            .push(Splice::insert(text.len(), format!("\n{margin}{}", &text[fence.marker.clone()])));
    }
    Splice::apply(text, splices)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn harmless_markdown_is_stored_as_given() {
        let text = "### Done\n\n- one\n- two\n\n```md\n## Resolution\n- [ ] box\n{% /work %}\n```";
        assert_eq!(note(text, Schema::built_in()), text);
    }

    #[test]
    fn structure_is_escaped() {
        assert_eq!(
            note("## Blocks\r\n- [x] a\n{% /work %}\n<!-- b\n\n~~~\nopen", Schema::built_in()),
            "\\## Blocks\n- \\[x] a\n\\{% /work %}\n\\<!-- b\n\n~~~\nopen\n~~~"
        );
        assert_eq!(body("## Blocks\n- [x] a", Schema::built_in()), "## Blocks\n- [x] a");
    }
}
