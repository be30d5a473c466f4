//! Text from a caller, made safe to put inside an entity.

use crate::format::{markdoc, plan};
use crate::schema::Schema;
use crate::syntax::Outline;
use crate::text::words::squeeze;
use crate::text::{Splice, lines};

/// What a text may keep as markup. Anything else that would be structure is escaped.
#[derive(Clone, Copy)]
struct Keeps {
    headings: bool,
    boxes: bool,
    underlines: bool,
    /// Whether a fence may stand inside another of the same length, as it may in a plan.
    nested_fences: bool,
}

/// A note or a resolution: it may add no section and no criterion, and may end nothing.
pub(in crate::format) fn note(text: &str, schema: &Schema) -> String {
    escape(
        text,
        schema,
        Keeps { headings: false, boxes: false, underlines: true, nested_fences: false },
    )
}

/// A whole body: it may have sections and criteria, but may not end the entity.
pub(in crate::format) fn body(text: &str, schema: &Schema) -> String {
    escape(
        text,
        schema,
        Keeps { headings: true, boxes: true, underlines: true, nested_fences: false },
    )
}

/// What stands under a heading: it may add no section, for us or for any other reader of Markdown.
pub(in crate::format) fn section(text: &str, schema: &Schema, keeps_boxes: bool) -> String {
    escape(
        text,
        schema,
        Keeps { headings: false, boxes: keeps_boxes, underlines: false, nested_fences: false },
    )
}

/// The same in an implementation plan.
pub(in crate::format) fn plan_section(text: &str, schema: &Schema, keeps_boxes: bool) -> String {
    escape(
        text,
        schema,
        Keeps { headings: false, boxes: keeps_boxes, underlines: false, nested_fences: true },
    )
}

/// Words on one line, which follow a box or other words.
pub(in crate::format) fn line(text: &str, schema: &Schema) -> String {
    const BEFORE: &str = "a ";
    let escaped = body(&format!("{BEFORE}{}", squeeze(text)), schema);
    escaped.get(BEFORE.len()..).unwrap_or_default().to_owned()
}

/// How many places in `text` are an entity's tag, an open comment or the underline of a heading.
pub(in crate::format) fn hazards(text: &str, schema: &Schema) -> usize {
    let outline = Outline::of(text);
    tags_and_open_comments(text, &outline, schema).len() + underlines(text, &outline).len()
}

fn tags_and_open_comments(text: &str, outline: &Outline, schema: &Schema) -> Vec<usize> {
    let entity_tags =
        outline.tags(text).into_iter().filter(|tag| markdoc::entity_type(tag, schema).is_some());
    let open_comments =
        text.match_indices("<!--").map(|(at, _)| at).filter(|&at| !outline.is_inert(at));
    let mut starts = Vec::new();
    starts.extend(entity_tags.map(|tag| tag.span.start));
    starts.extend(open_comments);
    starts
}

/// Where a line such as `---` stands right under a line of prose.
fn underlines(text: &str, outline: &Outline) -> Vec<usize> {
    let mut found = Vec::new();
    let mut is_under_prose = false;
    for line in lines::spans(text, 0..text.len()).map(|line| lines::trim(text, line)) {
        let words = &text[line.clone()];
        let is_prose = !words.is_empty() && !outline.is_inert(line.start);
        let is_underline = ['-', '='].iter().any(|&sign| words.chars().all(|c| c == sign));
        if is_under_prose && is_prose && is_underline && words != "-" {
            found.push(line.start);
        }
        is_under_prose =
            !words.is_empty() && !words.starts_with(['#', '~']) && !words.starts_with("```");
    }
    found
}

fn escape(text: &str, schema: &Schema, keeps: Keeps) -> String {
    let text = &lines::split(text.trim()).collect::<Vec<_>>().join("\n");
    let outline = Outline::of(text);
    let mut escaped = tags_and_open_comments(text, &outline, schema);
    if !keeps.headings {
        let headings =
            outline.headings.iter().filter(|heading| heading.level <= 2 && !heading.nested);
        // Between nested fences, an indented heading is code both to us and to CommonMark.
        let unnested = keeps.nested_fences.then(|| Outline::of(&plan::unnest(text, &[])));
        let is_code = |at: usize| {
            text[..at].ends_with("    ") && unnested.as_ref().is_some_and(|it| it.is_inert(at))
        };
        escaped.extend(headings.map(|heading| heading.span.start).filter(|&at| !is_code(at)));
    }
    if !keeps.boxes {
        escaped.extend(outline.items.iter().filter_map(|item| Some(item.mark(text)?.start - 1)));
    }
    if !keeps.underlines {
        escaped.extend(underlines(text, &outline));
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
