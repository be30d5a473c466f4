//! A fence that seems to open inside another. Fences do not nest, so its closing line ends the outer
//! one, and from there on prose is read as code and code as prose.

use super::{Finding, Rule, Severity, each_of_ours};
use crate::model::Entity;
use crate::text::words::excerpt;
use crate::text::{Span, lines};

pub(super) const RULE: Rule = Rule::new(
    "nested-fence",
    Severity::Warning,
    "A code fence or a comment seems to open inside another, so prose may be hidden.",
    |plan| each_of_ours(plan, check),
);

/// Only the first is named, since the later ones are mostly its consequences.
fn check(entity: &Entity) -> Option<Finding> {
    entity.hidden.iter().find_map(|block| {
        inner_opening(entity, block.clone()).or_else(|| inner_comment(entity, block.clone()))
    })
}

/// A comment whose end was forgotten runs on to the end of the next one.
fn inner_comment(entity: &Entity, block: Span) -> Option<Finding> {
    const OPENING: &str = "<!--";
    let inside = entity.text(block.clone()).trim_start().strip_prefix(OPENING)?;
    // Comments that follow each other on one line are one block.
    let length = inside.find("-->")?;
    let at = block.end - inside.len() + inside[..length].find(OPENING)?;
    let line = entity.source.position(block.start).line;
    let says =
        format!("has {OPENING} inside the comment of line {line}, which hides all up to here");
    Some(Finding::new(entity, at..at + OPENING.len(), &says, "end the first comment with -->"))
}

fn inner_opening(entity: &Entity, block: Span) -> Option<Finding> {
    let text = &entity.source.text;
    let fence = entity.text(block.clone()).trim_start_matches([' ', '\t', '>']);
    let sign = fence.chars().next().filter(|sign| ['`', '~'].contains(sign))?;
    let marker = &fence[..fence.len() - fence.trim_start_matches(sign).len()];
    let start = block.end - fence.len();
    // Most fences have their sign only in their first and last lines, which one search can tell.
    let content = fence.trim_start_matches(sign).trim_end().trim_end_matches(sign);
    memchr::memchr(sign as u8, content.as_bytes())?;
    let column = start - lines::start(text, start);
    let mut inside = lines::spans(text, lines::next(text, start).min(block.end)..block.end);
    let line = inside.find(|line| {
        let whole = &text[line.clone()];
        let rest = whole.trim_start_matches([' ', '\t', '>']);
        let language = rest.trim_start_matches(sign).trim();
        // A closing line that is indented by four more would end nothing.
        rest.starts_with(marker)
            && whole.len() - rest.len() < column + 4
            && !language.is_empty()
            && !language.contains(sign)
    })?;
    let says = format!(
        "has {} inside the fence of line {}, so the next {marker} ends that one",
        excerpt(&text[line.clone()]),
        entity.source.position(start).line
    );
    let hint = format!("close the outer fence first, or open and close it with {marker}{sign}");
    Some(Finding::new(entity, lines::trim(text, line), &says, hint))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::found;
    use crate::testing::item;

    fn in_body(body: &str) -> Vec<String> {
        found(RULE, &[item("WORK-001", "", body)])
    }

    #[test]
    fn the_inner_opening_is_named() {
        assert_eq!(
            in_body("```md\n```sh\nbake\n```\n```\n- [ ] a\n```"),
            ["6:1 WORK-001 has ```sh inside the fence of line 5, so the next ``` ends that one \
              (close the outer fence first, or open and close it with ````)"]
        );
        for body in ["```sh\nnever closed\n- [ ] a\n```js\nb\n```", "- a\n  ~~~\n  ~~~~ js\n  ~~~"]
        {
            assert_eq!(in_body(body).len(), 1, "{body}");
        }
    }

    #[test]
    fn a_comment_that_runs_into_the_next_is_named() {
        let found = in_body("<!-- later\n- [ ] a\n<!-- sooner -->");
        assert!(found[0].starts_with("7:1 WORK-001 has <!-- inside the comment of line 5"));
        assert_eq!(in_body("<!-- a --> <!-- b -->"), [""; 0]);
    }

    #[test]
    fn fences_that_do_nest_are_left_alone() {
        for body in
            ["````md\n```sh\n```\n````", "~~~\n```sh\n```\n~~~", "```\n    ```sh\n    ```\n```"]
        {
            assert_eq!(in_body(body), [""; 0], "{body}");
        }
    }
}
