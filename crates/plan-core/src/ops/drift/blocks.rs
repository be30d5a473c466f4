//! A text as paragraphs, list items, headings, table rows and lines of code, however it is wrapped.

use crate::text::{Span, lines};

pub(super) struct Block {
    /// It leaves out any marker and any box.
    pub span: Span,
    pub form: Form,
    /// Whether its box is ticked, if it has one.
    pub is_ticked: Option<bool>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Form {
    /// A paragraph or a list item.
    Prose,
    Heading(usize),
    Row,
    Code,
}

/// The blocks of `within`, in order. Comments are left out.
pub(super) fn blocks(text: &str, within: Span) -> Vec<Block> {
    let mut blocks: Vec<Block> = Vec::new();
    let mut fence: Option<&str> = None;
    let mut is_in_comment = false;
    let mut may_go_on = false;
    for line in lines::spans(text, within) {
        let written = text[line.clone()].trim_start_matches([' ', '\t', '>']);
        let rest_of = |rest: &str| lines::trim(text, line.end - rest.len()..line.end);
        let mut add =
            |rest, form, is_ticked| blocks.push(Block { span: rest_of(rest), form, is_ticked });
        let was_open = std::mem::take(&mut may_go_on);
        if let Some(opening) = fence {
            if written.starts_with(opening) && written.trim_matches(['`', '~', ' ']).is_empty() {
                fence = None;
            } else {
                add(written, Form::Code, None);
            }
        } else if is_in_comment || written.starts_with("<!--") {
            is_in_comment = !written.contains("-->");
        } else if let Some(opening) = fence_opening(written) {
            fence = Some(opening);
        } else if let Some((level, title)) = heading(written) {
            add(title, Form::Heading(level), None);
        } else if written.starts_with('|') {
            add(written, Form::Row, None);
        } else if let Some(item) = after_marker(written) {
            let (is_ticked, rest) = after_box(item);
            add(rest, Form::Prose, is_ticked);
            may_go_on = true;
        } else if !written.trim().is_empty() {
            may_go_on = true;
            match blocks.last_mut().filter(|_| was_open && label(written).is_none()) {
                Some(last) => last.span.end = rest_of(written).end,
                None => blocks.push(Block {
                    span: rest_of(written),
                    form: Form::Prose,
                    is_ticked: None,
                }),
            }
        }
    }
    blocks
}

/// The block that holds `at`.
pub(super) fn block_at(blocks: &[Block], at: usize) -> Option<&Block> {
    let index = blocks.partition_point(|block| block.span.end <= at);
    blocks.get(index).filter(|block| block.span.start <= at)
}

/// The few words before the colon of a line such as `**Last updated:** today`.
pub(super) fn label(line: &str) -> Option<&str> {
    let (label, _) = line.split_once([':', '：'])?;
    let label = label.trim_matches(['*', '_', ' ']);
    let is_words = label.chars().all(|c| c.is_alphabetic() || c == ' ');
    let is_set_off = line.starts_with(['*', '_']) || label.starts_with(char::is_uppercase);
    (is_words && is_set_off && label.split(' ').count() <= 3).then_some(label)
}

fn fence_opening(line: &str) -> Option<&str> {
    let sign = line.chars().next().filter(|sign| matches!(sign, '`' | '~'))?;
    let rest = line.trim_start_matches(sign);
    let opening = &line[..line.len() - rest.len()];
    (opening.len() >= 3 && !rest.contains('`')).then_some(opening)
}

fn heading(line: &str) -> Option<(usize, &str)> {
    let rest = line.trim_start_matches('#');
    let level = line.len() - rest.len();
    (level > 0 && rest.starts_with(lines::BLANK)).then_some((level, rest))
}

fn after_marker(line: &str) -> Option<&str> {
    let after_digits = line.trim_start_matches(|c: char| c.is_ascii_digit());
    let signs: &[char] =
        if after_digits.len() < line.len() { &['.', ')'] } else { &['-', '*', '+'] };
    let rest = after_digits.strip_prefix(signs)?;
    rest.starts_with(lines::BLANK).then(|| rest.trim_start())
}

fn after_box(item: &str) -> (Option<bool>, &str) {
    let boxed = item.strip_prefix('[').and_then(|inside| inside.split_once(']'));
    match boxed {
        Some((mark, rest)) if mark.chars().count() <= 1 && !rest.starts_with(['(', '[']) => {
            (Some(mark.eq_ignore_ascii_case("x")), rest)
        }
        _ => (None, item),
    }
}
