//! The brief within a plan's Context.

use crate::edit::Editor;
use crate::format::Intent;
use crate::model::Entity;
use crate::schema::SectionRole;
use crate::syntax::Outline;
use crate::text::{Span, Splice, lines};
use crate::{Error, ErrorCode, Result};

const SUMMARY: &str = "<summary>Research Brief</summary>";

/// Puts `brief` in place of the earlier one, or else at the end of Context.
pub(super) fn put(editor: &mut Editor, brief: &str) -> Result<()> {
    let block = format!("<details open>\n{SUMMARY}\n\n{brief}\n\n</details>");
    match earlier(editor.entity())? {
        Some(span) => editor.apply(&Intent::Reword(Splice::replace(span, block))),
        None => editor.apply(&Intent::Append { role: SectionRole::Context, text: &block }),
    }
}

fn earlier(plan: &Entity) -> Result<Option<Span>> {
    let text = &plan.source.text;
    let outline = Outline::of(&plan.source.text);
    let tags = |tag| text.match_indices(tag).map(|(at, _)| at).filter(|&at| !outline.is_inert(at));
    let opening = |summary: usize| {
        let before = text[..summary].trim_end();
        before.strip_suffix("<details open>").or(before.strip_suffix("<details>")).map(str::len)
    };
    let Some(start) = tags(SUMMARY).filter(|at| plan.body.contains(at)).find_map(opening) else {
        return Ok(None);
    };
    let end = plan.section_at(start).map_or(plan.body.end, |section| section.span.end);
    let mut depth = 0;
    for at in tags("details").filter(|at| (start..end).contains(at)) {
        if text[..at].ends_with('<') {
            depth += 1;
        } else if text[..at].ends_with("</") && text[at..].starts_with("details>") {
            depth -= 1;
            if depth == 0 {
                return Ok(Some(lines::trim(text, start..at + "details>".len())));
            }
        }
    }
    let message = format!("{}: the earlier Research Brief never closes", plan.source.place(start));
    Err(Error::new(ErrorCode::UnsafeEdit, message)
        .with_hint("end it with </details> within its section"))
}
