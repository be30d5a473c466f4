//! Adds and removes the items of a list, so that it keeps its bullets, its spacing and its sequence.

use crate::model::Entity;
use crate::text::{Span, Splice, lines};

/// What a line of a list starts with.
pub(in crate::format) struct Marker {
    /// The indentation, with the signs of any quote.
    pub margin: Span,
    /// The digits of its number. A bullet has none.
    pub digits: Span,
    /// Where the item's text or its box starts.
    pub end: usize,
}

impl Marker {
    /// The marker of the line that holds `at`, if that starts an item.
    pub(in crate::format) fn at(text: &str, at: usize) -> Option<Self> {
        let line = lines::start(text, at)..lines::end(text, at);
        let place = |rest: &str| line.end - rest.len();
        let after_margin = text[line.clone()].trim_start_matches([' ', '\t', '>']);
        let after_digits = after_margin.trim_start_matches(|c: char| c.is_ascii_digit());
        let digits = place(after_margin)..place(after_digits);
        let signs: &[char] = if digits.is_empty() { &['-', '*', '+'] } else { &['.', ')'] };
        let rest = after_digits.strip_prefix(signs)?;
        let is_item = rest.starts_with(char::is_whitespace) || rest.starts_with('[');
        is_item.then(|| Self {
            margin: line.start..digits.start,
            digits,
            end: place(rest.trim_start()),
        })
    }

    pub(in crate::format) fn number(&self, text: &str) -> Option<u32> {
        text[self.digits.clone()].parse().ok()
    }
}

/// The index of the last criterion in `span` that is nested in no other.
pub(in crate::format) fn last_criterion(entity: &Entity, span: &Span) -> Option<usize> {
    let mut last = None;
    let mut end = 0;
    for (index, criterion) in entity.criteria.iter().enumerate() {
        if span.contains(&criterion.mark.start) && criterion.mark.start >= end {
            last = Some(index);
            end = entity.criterion_block(index).end;
        }
    }
    last
}

/// Adds an item like the one whose lines are `block`, after it.
pub(in crate::format) fn add_after(entity: &Entity, block: Span, words: &str) -> Splice {
    let text = &entity.source.text;
    let Some(marker) = Marker::at(text, block.start) else {
        return Splice::insert(block.end, format!("\n- {words}"));
    };
    let above = text[..block.start].trim_end().len();
    let previous =
        Marker::at(text, above).filter(|previous| previous.margin.len() == marker.margin.len());
    let is_spaced = previous.is_some() && line_breaks(&text[above..block.start]) > 1;
    // Some lists give every item the same number.
    let is_constant = previous.is_some_and(|previous| previous.number(text) == marker.number(text));
    let number = marker
        .number(text)
        .map(|number| number.saturating_add(u32::from(!is_constant)).to_string());
    Splice::insert(
        block.end,
        format!(
            "{}{}{}{}{words}",
            if is_spaced { "\n\n" } else { "\n" },
            &text[marker.margin],
            number.unwrap_or_default(),
            &text[marker.digits.end..marker.end]
        ),
    )
}

/// Removes the item whose lines are `block`, and counts the later ones down.
pub(in crate::format) fn remove(entity: &Entity, block: Span) -> Vec<Splice> {
    let text = &entity.source.text;
    let mut splices = vec![delete_lines(text, block.clone())];
    let Some(removed) = Marker::at(text, block.start) else { return splices };
    let Some(mut free) = removed.number(text) else { return splices };
    let mut is_after_blank = false;
    for line in lines::spans(text, block.end..entity.body.end.max(block.end)).skip(1) {
        let words = lines::trim(text, line.clone());
        let sibling =
            Marker::at(text, line.start).filter(|next| next.margin.len() <= removed.margin.len());
        if let Some(next) = sibling {
            if next.margin.len() < removed.margin.len() || next.number(text) != free.checked_add(1)
            {
                break;
            }
            splices.push(Splice::replace(next.digits, free.to_string()));
            free += 1;
        } else if is_after_blank && !words.is_empty() && words.start == line.start {
            break;
        }
        is_after_blank = words.is_empty();
    }
    splices
}

/// Deletes whole lines. Of the gaps above and below them, the wider stays.
pub(in crate::format) fn delete_lines(text: &str, mut block: Span) -> Splice {
    let above = lines::end(text, text[..block.start].trim_end().len()).min(block.start);
    let next_word = |at: usize| text.len() - text[at..].trim_start().len();
    let line_at = |at: usize| text[lines::start(text, at)..lines::end(text, at)].trim();
    // Of two rules that would meet, one goes too.
    let is_rule_above = line_at(above) == "---" && line_breaks(&text[above..block.start]) > 1;
    if is_rule_above && line_at(next_word(block.end)) == "---" {
        block.end = lines::end(text, next_word(block.end));
    }
    if text[..block.start].trim().is_empty() {
        return Splice::delete(
            block.start..lines::start(text, next_word(block.end)).max(block.end),
        );
    }
    let is_last = next_word(block.end) == text.len();
    let below = lines::start(text, next_word(block.end)).max(block.end);
    if is_last || line_breaks(&text[block.end..below]) > line_breaks(&text[above..block.start]) {
        return Splice::delete(above..block.end);
    }
    Splice::delete(block.start..below)
}

pub(in crate::format) fn line_breaks(gap: &str) -> usize {
    gap.matches('\n').count().max(gap.matches('\r').count())
}
