//! Criteria, references and sections that stand before the opening tag or after the closing one.

use crate::format::plan;
use crate::model::{Entity, Problem, ProblemKind};
use crate::syntax::Outline;
use crate::syntax::tag::Tag;
use crate::text::words::excerpt;
use crate::text::{Span, lines};

/// Names each of them that starts before `limit`, where a second entity may begin.
pub(super) fn problems(
    entity: &Entity,
    outline: &Outline,
    tags: &[Tag],
    limit: usize,
) -> Vec<Problem> {
    let text = &entity.source.text;
    let before = plan::front_matter_end(&text[..entity.head.start])..entity.head.start;
    let after = entity.body.end..limit.max(entity.body.end);
    let is_outside = |span: &Span| before.contains(&span.start) || after.contains(&span.start);
    let problem = |span: Span, what: String| {
        let side =
            if span.start < entity.head.start { "before the opening" } else { "after the closing" };
        ProblemKind::OutsideEntity.at(
            span,
            format!("{what} stands {side} tag, so it does not count"),
            format!("move it between {{% {0} … %}} and {{% /{0} %}}", entity.schema.name),
        )
    };

    let mut problems = Vec::new();
    for heading in outline.headings.iter().filter(|h| h.level == 2 && is_outside(&h.span)) {
        let title = excerpt(text[heading.span.clone()].trim_start_matches('#'));
        problems.push(problem(heading.span.clone(), format!("the section \"{title}\"")));
    }
    for item in outline.items.iter().filter(|item| is_outside(&item.span)) {
        if let Some(mark) = item.mark(text) {
            let words = excerpt(&text[mark.end + 1..lines::end(text, mark.end)]);
            problems
                .push(problem(mark.start - 1..mark.end + 1, format!("the criterion \"{words}\"")));
        }
    }
    for tag in tags.iter().filter(|tag| is_outside(&tag.span)) {
        if let Ok(Some((reference, _))) = super::read::reference(entity, tag) {
            let what = format!("the reference to {}", excerpt(&reference.target));
            problems.push(problem(reference.span, what));
        }
    }
    problems
}
