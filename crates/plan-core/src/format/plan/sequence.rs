//! The numbers of a plan's steps, which stay in sequence when a step comes, goes or moves.
//!
//! Numbers may run through the whole plan or start again in each group, so only an unbroken run of
//! them is counted on. A unit such as `U3` keeps its number, which is its name.

use super::numbered::Numbered;
use super::spelling::Unit;
use crate::format::shared::content::items::Marker;
use crate::model::{Entity, Step, StepForm};
use crate::text::{Span, Splice, lines};
use crate::{Error, Result};

/// The last part of a number such as `3` or `2.1`.
#[derive(Clone)]
struct Number<'a> {
    /// With its stem.
    span: Span,
    /// What stands before the last part, such as `2.`.
    stem: &'a str,
    value: u32,
}

/// The numbers of the list markers, or those of labels such as "Step 2".
pub(super) struct Sequence<'a> {
    plan: &'a Entity,
    old: Vec<Option<Number<'a>>>,
    new: Vec<Option<Number<'a>>>,
}

/// The numbered title that a step starts with, if it has one.
pub(super) fn title_of(step: &Step) -> Option<Numbered> {
    let text = &step.source.text;
    let end = lines::end(text, step.span.start);
    match step.form {
        StepForm::Todo => None,
        StepForm::Title => Numbered::read(
            text,
            end - text[step.span.start..end].trim_start_matches('#').len()..end,
        ),
        StepForm::Item => {
            let start = if step.boxed { step.mark.end + 1 } else { step.mark.start };
            let line = start.min(end)..end;
            let is_bold = text[line.clone()].contains("**");
            Numbered::read(text, line)
                .filter(|title| is_bold && !matches!(title.unit, Unit::Bare | Unit::Phase))
        }
    }
}

fn marker_number(step: &Step) -> Option<Number<'_>> {
    let text = &step.source.text;
    let marker = Marker::at(text, step.span.start).filter(|_| step.form == StepForm::Item)?;
    Some(Number { value: marker.number(text)?, stem: "", span: marker.digits })
}

fn label_number(step: &Step) -> Option<Number<'_>> {
    let label = title_of(step)?.label;
    let through_digits =
        step.source.text[label.clone()].trim_end_matches(|c: char| !c.is_alphanumeric());
    let through_stem = through_digits.trim_end_matches(|c: char| c.is_ascii_digit());
    let word = through_stem.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.');
    Some(Number {
        value: through_digits[through_stem.len()..].parse().ok()?,
        stem: &through_stem[word.len()..],
        span: label.start + word.len()..label.start + through_digits.len(),
    })
}

fn is_unit(step: &Step) -> bool {
    title_of(step).is_some_and(|title| title.unit == Unit::Whole)
}

/// The number of a unit such as `U3`.
pub(crate) fn unit_name(step: &Step) -> Option<&str> {
    let number = label_number(step).filter(|_| is_unit(step))?;
    Some(&step.source.text[number.span])
}

/// The digits that only count steps, each with its place in its group and in the whole plan.
pub(crate) fn counters(plan: &Entity) -> Vec<(Span, [usize; 2])> {
    let mut counters = Vec::new();
    for sequence in Sequence::all(plan) {
        let [mut in_group, mut in_plan] = [0, 0];
        let mut group = None;
        for (step, number) in plan.steps.iter().zip(sequence.old) {
            let Some(Number { span, stem, .. }) = number else { continue };
            in_group = if group == Some(&step.groups) { in_group + 1 } else { 1 };
            in_plan += 1;
            group = Some(&step.groups);
            counters.push((span.start + stem.len()..span.end, [in_group, in_plan]));
        }
    }
    counters
}

/// The stretch from the first number that is out of sequence to the last, with its text when they are
/// in sequence. Numbers are counted as they were `before`, and stay if they had no such order then.
pub(in crate::format) fn renumbering(before: &Entity, now: &Entity) -> Option<(Span, String)> {
    const THROUGH_THE_PLAN: usize = 1;
    const IN_EACH_GROUP: usize = 0;
    let misnumbered = |plan: &Entity, way: usize| {
        let mut counters = counters(plan);
        counters.retain(|(span, places)| plan.text(span.clone()).parse() != Ok(places[way]));
        counters
    };
    let way = [THROUGH_THE_PLAN, IN_EACH_GROUP]
        .into_iter()
        .find(|&way| misnumbered(before, way).is_empty())?;
    let wrong = misnumbered(now, way);
    let start = wrong.iter().map(|(span, _)| span.start).min()?;
    let end = wrong.iter().map(|(span, _)| span.end).max()?;
    let splice = |(span, places): &(Span, [usize; 2])| {
        Splice::replace(span.start - start..span.end - start, places[way].to_string())
    };
    Some((start..end, Splice::apply(now.text(start..end), wrong.iter().map(splice).collect())))
}

/// All that stands before the words of an open step that follows the one at `index`.
pub(super) fn opening_after(plan: &Entity, index: usize) -> Result<String> {
    let text = &plan.source.text;
    let step = &plan.steps[index];
    let start = lines::start(text, step.span.start);
    let title = title_of(step);
    let end = match &title {
        Some(title) => title.words.start,
        None if step.boxed => step.mark.end + 1,
        None => step.mark.start,
    };
    let mut splices = Vec::new();
    if step.mark.end <= end {
        splices.push(Splice::replace(step.mark.clone(), if step.boxed { " " } else { "" }));
    }
    if let Some(number) = marker_number(step) {
        let above = index.checked_sub(1).and_then(|above| marker_number(&plan.steps[above]));
        let is_constant = above.is_some_and(|above| above.value == number.value)
            && step.groups == plan.steps[index - 1].groups;
        splices.push(Splice::replace(
            number.span,
            number.value.saturating_add(u32::from(!is_constant)).to_string(),
        ));
    }
    if let Some(title) = title.as_ref().filter(|title| !title.lacks_number) {
        let Some(mut number) = label_number(step) else {
            let message =
                format!("the step after \"{}\" cannot be numbered", &text[title.label.clone()]);
            return Err(Error::invalid(message).with_hint("set the whole section instead"));
        };
        if is_unit(step) {
            let all = plan.steps.iter().filter_map(label_number);
            number.value = all.map(|other| other.value).max().unwrap_or(number.value);
        }
        let next = format!("{}{}", number.stem, number.value.saturating_add(1));
        splices.push(Splice::replace(number.span, next));
    }
    let opening = &Splice::apply(&text[..end], splices)[start..];
    let separator = match opening.chars().next_back() {
        Some(last) if last.is_alphanumeric() => ": ",
        Some(last) if last.is_whitespace() => "",
        _ => " ",
    };
    Ok(format!("{opening}{separator}"))
}

impl<'a> Sequence<'a> {
    pub(super) fn all(plan: &'a Entity) -> [Self; 2] {
        let markers = plan.steps.iter().map(marker_number).collect();
        let labels =
            plan.steps.iter().map(|step| label_number(step).filter(|_| !is_unit(step))).collect();
        [markers, labels].map(|old: Vec<_>| Self { plan, new: old.clone(), old })
    }

    /// The steps after the one at `index` whose numbers go on from its own.
    fn run_after(&self, index: usize) -> Span {
        let goes_on = |&later: &usize| match (&self.old[later - 1], &self.old[later]) {
            (Some(above), Some(own)) => {
                above.stem == own.stem && above.value.checked_add(1) == Some(own.value)
            }
            _ => false,
        };
        index + 1..index + 1 + (index + 1..self.old.len()).take_while(goes_on).count()
    }

    pub(super) fn take_out(&mut self, index: usize) {
        let run = self.run_after(index);
        self.new[run].iter_mut().flatten().for_each(|number| number.value -= 1);
    }

    /// Numbers the step `from`, which was taken out, for its place before or after the step `to`.
    pub(super) fn put_beside(&mut self, from: usize, to: usize) {
        let (Some(own), Some(mut number)) = (self.old[from].clone(), self.new[to].clone()) else {
            return;
        };
        // Some lists give every item the same number.
        let is_constant = self
            .old
            .iter()
            .flatten()
            .all(|other| other.value == own.value && other.stem == own.stem);
        if is_constant && self.plan.steps[from].groups == self.plan.steps[to].groups {
            return;
        }
        let mut later = self.run_after(to);
        if to < from {
            later.start = to;
        } else {
            number.value = number.value.saturating_add(1);
        }
        for other in self.new[later].iter_mut().flatten() {
            other.value = other.value.saturating_add(1);
        }
        self.new[from] = Some(Number { span: own.span, ..number });
    }

    /// What writes the new numbers of all steps but one.
    pub(super) fn splices_but_of(&self, except: usize) -> Vec<Splice> {
        let others = (0..self.old.len()).filter(|&index| index != except);
        let mut splices = Vec::new();
        for index in others {
            splices.extend(self.splices_of(index));
        }
        splices
    }

    pub(super) fn splices_of(&self, index: usize) -> Vec<Splice> {
        let (Some(old), Some(new)) = (&self.old[index], &self.new[index]) else {
            return Vec::new();
        };
        if old.value == new.value && old.stem == new.stem {
            return Vec::new();
        }
        let text = &self.plan.source.text;
        let step = &self.plan.steps[index];
        let written = format!("{}{}", new.stem, new.value);
        let mut splices = Vec::new();
        // Under a wider marker, what the item holds must be indented further.
        if old.span.start == step.span.start && written.len() > old.span.len() {
            let later = lines::spans(text, step.span.clone()).skip(1);
            let indented = later.filter(|line| text[line.clone()].starts_with(' '));
            let more = " ".repeat(written.len() - old.span.len());
            splices.extend(indented.map(|line| Splice::insert(line.start, more.clone())));
        }
        splices.push(Splice::replace(old.span.clone(), written));
        splices
    }
}
