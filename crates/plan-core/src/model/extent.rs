//! How far an entity, a criterion or a step reaches in its file, so that an edit can reword, move or remove it.

use super::{Entity, Section, Step, StepForm};
use crate::schema::SectionRole;
use crate::text::{Source, Span, lines};

/// What may stand before the marker of a list item.
const MARGIN: [char; 3] = [' ', '\t', '>'];

impl Entity {
    /// All of it in the file that declares it, without the white space around.
    pub(crate) fn extent(&self) -> Span {
        let whole = self.head.start.min(self.body.start)..self.head.end.max(self.body.end);
        lines::trim(&self.source.text, whole)
    }

    /// Whether any part of it stands in the file at `path`.
    pub(crate) fn is_written_in(&self, path: &str) -> bool {
        let is_it = |source: &Source| source.path == path;
        is_it(&self.source)
            || self.attachments.iter().any(|attachment| is_it(&attachment.source))
            || self.references.iter().any(|reference| is_it(&reference.source))
            || self.criteria.iter().any(|criterion| is_it(&criterion.source))
            || self.steps.iter().any(|step| is_it(&step.source))
    }

    /// Where the text of a criterion stands, without its box or a number that only counts it.
    pub(crate) fn criterion_wording(&self, index: usize) -> Span {
        let text = &self.source.text;
        let criterion = &self.criteria[index];
        let after_box = criterion.mark.end + usize::from(criterion.boxed);
        let line = lines::trim(text, after_box..lines::end(text, after_box));
        let from = |start: usize| {
            let end = end_of_words(text, start, &criterion.text)?;
            Some(lines::trim(text, start..end))
        };
        let second_word = text[line.clone()].find(' ').map(|at| line.start + at);
        from(after_box).or_else(|| from(second_word?)).unwrap_or(line)
    }

    /// The whole lines of the list item whose own words are `words`, with all that is indented under it.
    pub(crate) fn item_block(&self, words: Span) -> Span {
        let text = &self.source.text;
        let start = lines::start(text, words.start);
        let own_margin = lines::width(margin(&text[start..]));
        let mut end = lines::end(text, words.end).min(self.body.end).max(words.end);
        for line in lines::spans(text, end..self.body.end.max(end)).skip(1) {
            let line_margin = margin(&text[line.clone()]);
            if line_margin.len() == line.len() {
                continue;
            }
            if lines::width(line_margin) <= own_margin {
                break;
            }
            end = line.end;
        }
        start..end
    }

    pub(crate) fn criterion_block(&self, index: usize) -> Span {
        self.item_block(self.criteria[index].mark.start..self.criterion_wording(index).end)
    }

    /// The whole lines of a step, with the details under it.
    pub(crate) fn step_block(&self, index: usize) -> Span {
        let text = &self.source.text;
        let step = &self.steps[index];
        if step.form == StepForm::Todo {
            let dash = text[..step.span.start].rfind('-').unwrap_or(step.span.start);
            return lines::start(text, dash)..lines::end(text, step.span.end);
        }
        let start = lines::start(text, step.span.start);
        let mut end = lines::end(text, step.span.end);
        let next = self.steps.get(index + 1).map(|next| lines::start(text, next.span.start));
        let owns_prose =
            step.form == StepForm::Title || step.text.is_some() && self.has_loose_details();
        let own_level = heading_level(&text[step.span.clone()]).unwrap_or(usize::MAX);
        for line in lines::spans(text, end..next.unwrap_or(self.body.end).max(end)) {
            let words = lines::trim(text, line.clone());
            if words.is_empty() {
                continue;
            }
            let written = &text[words.clone()];
            if self.is_hidden(words.start) {
                if !owns_prose && written.starts_with('<') {
                    break;
                }
            } else if !owns_prose || heading_level(written).is_some_and(|level| level <= own_level)
            {
                break;
            } else if written == "---" {
                // A rule is a part of a heading's step only if more of that follows.
                if own_level == usize::MAX {
                    break;
                }
                continue;
            }
            end = line.end;
        }
        start..end
    }

    /// Whether items such as "Step 2" have their details below them with no indentation.
    fn has_loose_details(&self) -> bool {
        let is_loose = |pair: &[Step]| {
            let between = self.source.text.get(pair[0].span.end..pair[1].span.start);
            pair[0].groups == pair[1].groups && between.is_some_and(|text| !text.trim().is_empty())
        };
        self.steps.windows(2).any(is_loose)
    }

    /// Whether a section has criteria, steps or dependencies, or is the place for them.
    pub(crate) fn holds_parts(&self, section: &Section) -> bool {
        let is_inside = |at: usize| section.span.contains(&at);
        section.role.is_some_and(SectionRole::is_for_parts)
            || self.criteria.iter().any(|criterion| is_inside(criterion.mark.start))
            || self.steps.iter().any(|step| is_inside(step.span.start))
            || self.dependencies().any(|reference| is_inside(reference.span.start))
    }
}

/// Where `words` end, if the text from `start` on has them, however it wraps them.
fn end_of_words(text: &str, start: usize, words: &str) -> Option<usize> {
    let mut rest = &text[start..];
    for wanted in words.chars().filter(|c| !c.is_whitespace()) {
        let is_between = |c: char| c != wanted && (c.is_whitespace() || c == '>');
        rest = rest.trim_start_matches(is_between).strip_prefix(wanted)?;
    }
    Some(text.len() - rest.len())
}

fn margin(line: &str) -> &str {
    &line[..line.len() - line.trim_start_matches(MARGIN).len()]
}

fn heading_level(line: &str) -> Option<usize> {
    let words = line.trim_start_matches('#');
    (words.len() < line.len() && words.starts_with(char::is_whitespace))
        .then_some(line.len() - words.len())
}
