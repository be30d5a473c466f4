//! Adds, rewords, moves and removes a plan's steps, each in the form that its neighbours have.

use super::list_steps;
use super::numbered::outside_code;
use super::sequence::{self, Sequence};
use crate::Result;
use crate::format::Document;
use crate::format::shared::content::items::{self, Marker};
use crate::format::shared::content::sections;
use crate::format::shared::front_matter::{quoted, scalar};
use crate::format::shared::prose;
use crate::model::{Entity, Step, StepForm};
use crate::schema::{Schema, SectionRole};
use crate::text::words::squeeze;
use crate::text::{Span, Splice, lines, path};

const BOLD: &str = "**";

pub(super) fn add(
    document: &Document,
    plan: &Entity,
    given: &str,
    schema: &Schema,
) -> Result<Splice> {
    let new = prose::section(given, schema, false);
    let Some(last) = plan.steps.last() else {
        let item = format!("1. [ ] {}", indented(&new, "1. ".len()));
        return sections::append(document, plan, SectionRole::Steps, &item);
    };
    let index = plan.steps.len() - 1;
    let block = plan.step_block(index);
    let written = match last.form {
        StepForm::Todo => todo(plan, block.clone(), given),
        _ => like(last, &sequence::opening_after(plan, index)?, &new),
    };
    Ok(Splice::insert(block.end, format!("{}{written}", gap(plan, index))))
}

/// A step with this `opening`, which has all that stands before its words.
fn like(neighbour: &Step, opening: &str, new: &str) -> String {
    let margin = margin_after(opening, neighbour.form);
    if sequence::title_of(neighbour).is_none() {
        let needs_escape = !neighbour.boxed && super::create::starts_with_box(new);
        return format!(
            "{opening}{}{}",
            if needs_escape { "\\" } else { "" },
            indented(new, margin)
        );
    }
    let (title, details) = split_title(new);
    let title = bold_like(neighbour, opening, title);
    let closing = if opening.matches(BOLD).count() % 2 == 1 { BOLD } else { "" };
    format!("{opening}{}", indented(format!("{title}{closing}\n\n{details}").trim_end(), margin))
}

/// `words` in bold, if all the words of a numbered title are, as in "U2. **Wire the bell**". If bold is
/// open `before` them, their own stars are escaped, since they would end it.
fn bold_like(step: &Step, before: &str, words: &str) -> String {
    if before.matches(BOLD).count() % 2 == 1 {
        return outside_code(words, BOLD, "\\*\\*");
    }
    let old = &step.source.text[step.action.clone()];
    let is_bold = step.text.is_some() && old.starts_with(BOLD) && old.matches(BOLD).count() > 1;
    if is_bold && !words.starts_with(BOLD) {
        format!("{BOLD}{words}{BOLD}")
    } else {
        words.to_owned()
    }
}

/// What fits on the line of a numbered title, and the rest.
fn split_title(text: &str) -> (&str, &str) {
    let end = list_steps::parts(text).action.end.min(lines::end(text, 0));
    (text[..end].trim_end(), text[end..].trim_start())
}

fn todo(plan: &Entity, block: Span, content: &str) -> String {
    let text = &plan.source.text;
    let margin = Marker::at(text, block.start).map_or("  ", |marker| &text[marker.margin]);
    let mut entries =
        vec![format!("content: {}", scalar(&squeeze(content))), "status: pending".into()];
    if text[block].contains(" id:") {
        let words: Vec<_> = content.split_whitespace().take(4).collect();
        let slug = path::slug(&words.join(" "));
        let mut id = slug.clone();
        let mut tries = 1;
        while text.contains(&format!("id: {}", scalar(&id))) {
            tries += 1;
            id = format!("{slug}-{tries}");
        }
        entries.insert(0, format!("id: {}", scalar(&id)));
    }
    format!("{margin}- {}", entries.join(&format!("\n{margin}  ")))
}

/// The words, the Why and the Verify each stay, unless the new text has that part.
pub(super) fn reword(plan: &Entity, index: usize, given: &str, schema: &Schema) -> Vec<Splice> {
    let text = &plan.source.text;
    let step = &plan.steps[index];
    if step.form == StepForm::Todo {
        let write = if text[step.action.clone()].starts_with('"') { quoted } else { scalar };
        let space = if text[..step.action.start].ends_with(':') { " " } else { "" };
        return vec![Splice::replace(
            step.action.clone(),
            format!("{space}{}", write(&squeeze(given))),
        )];
    }
    let escaped = prose::section(given, schema, false);
    let title = sequence::title_of(step).filter(|title| title.words.start == step.action.start);
    // A caller may copy the text from `show`, which has a label such as "Task 3:".
    let label = title.as_ref().map(|title| text[title.label.clone()].replace(BOLD, ""));
    let after_label = label.and_then(|label| escaped.strip_prefix(&label));
    let new = after_label.filter(|rest| rest.starts_with(' ')).map_or(&*escaped, str::trim_start);
    let parts = list_steps::parts(new);
    let margin = margin_after(&text[lines::start(text, step.span.start)..step.span.end], step.form);

    let action = own_words(plan, step);
    let mut words = &new[parts.action.clone()];
    let mut added = Vec::new();
    let has_no_words = is_only_labels(&parts.action, &parts.why, &parts.verify);
    if has_no_words && is_only_labels(&action, &step.why, &step.verify) {
        return vec![Splice::replace(action, indented(words, margin))];
    }
    if title.is_some() && !has_no_words {
        let details;
        (words, details) = split_title(words);
        added.extend(Some(details.to_owned()).filter(|details| !details.is_empty()));
    }
    let mut splices = Vec::new();
    if !has_no_words {
        let written = in_place_of(text, step, &indented(words, margin));
        splices.push(Splice::replace(action.clone(), written));
    }
    for (label, old, given) in
        [("Why:", &step.why, parts.why), ("Verify:", &step.verify, parts.verify)]
    {
        let Some(given) = given.map(|span| &new[span]) else { continue };
        match old.clone().filter(|old| old.start >= action.end) {
            Some(old) if lacks_label(text, action.end, old.start) => {
                splices.push(Splice::replace(old, indented(&format!("{label} {given}"), margin)));
            }
            Some(old) => splices.push(Splice::replace(old, indented(given, margin))),
            None => added.push(format!("{label} {given}")),
        }
    }
    let end = if title.is_some() { lines::end(text, action.end) } else { action.end };
    let is_apart = title.is_some() || words.contains('\n');
    for part in added {
        let part = format!("{}{part}", if is_apart { "\n\n" } else { " " });
        splices.push(Splice::insert(end, indented(&part, margin)));
    }
    splices
}

/// Whether a text has a Why or a Verify, and no words before that.
fn is_only_labels(action: &Span, why: &Option<Span>, verify: &Option<Span>) -> bool {
    why.iter().chain(verify).any(|part| action.contains(&part.start))
}

/// Whether the part at `start` has no label before it, as the check "Run: … Expected: …" has none.
fn lacks_label(text: &str, end_of_words: usize, start: usize) -> bool {
    let between = text[end_of_words..start].trim_start_matches('*').trim_end();
    !between.ends_with([':', '*', '_'])
        || lines::is_first(text, start) && text[start..].starts_with("Run:")
}

/// What a step says to do, up to the first criterion that is nested in it.
fn own_words(plan: &Entity, step: &Step) -> Span {
    let text = &plan.source.text;
    let mut marks = plan.criteria.iter().map(|criterion| criterion.mark.start);
    let Some(nested) = marks.find(|at| step.action.contains(at)) else {
        return step.action.clone();
    };
    lines::trim(text, step.action.start..lines::start(text, nested).max(step.action.start))
}

/// `words` with the signs that keep the line of the step whole.
fn in_place_of(text: &str, step: &Step, words: &str) -> String {
    let before = &text[lines::start(text, step.action.start)..step.action.start];
    let words = &bold_like(step, before, words);
    if step.action.is_empty() && !before.ends_with(' ') {
        return format!("{} {words}", if before.ends_with([':', '.', '*']) { "" } else { ":" });
    }
    // The old words may have closed the bold that the label opened.
    let closes_bold =
        step.text.is_some() && text[step.action.clone()].matches(BOLD).count() % 2 == 1;
    let needs_escape = !step.boxed && super::create::starts_with_box(words);
    format!(
        "{}{words}{}",
        if needs_escape { "\\" } else { "" },
        if closes_bold { BOLD } else { "" }
    )
}

pub(super) fn remove(plan: &Entity, index: usize) -> Vec<Splice> {
    let mut splices = vec![items::delete_lines(&plan.source.text, plan.step_block(index))];
    for mut sequence in Sequence::all(plan) {
        sequence.take_out(index);
        splices.extend(sequence.splices_but_of(index));
    }
    splices
}

pub(super) fn shift(plan: &Entity, from: usize, to: usize) -> Vec<Splice> {
    let text = &plan.source.text;
    let block = plan.step_block(from);
    let mut renumbered = Vec::new();
    let mut in_block = Vec::new();
    for mut sequence in Sequence::all(plan) {
        sequence.take_out(from);
        sequence.put_beside(from, to);
        renumbered.extend(sequence.splices_but_of(from));
        in_block.extend(sequence.splices_of(from));
    }
    let moved = lines::normalise(&Splice::apply(&text[..block.end], in_block)[block.start..]);
    let neighbour = plan.step_block(to);
    let gap = gap(plan, to);
    let mut splices = vec![if to < from {
        Splice::insert(neighbour.start, format!("{moved}{gap}"))
    } else {
        Splice::insert(neighbour.end, format!("{gap}{moved}"))
    }];
    splices.push(items::delete_lines(text, block));
    splices.extend(renumbered);
    splices
}

/// What is to stand between the step at `index` and a new one beside it.
fn gap(plan: &Entity, index: usize) -> &'static str {
    let text = &plan.source.text;
    let steps = &plan.steps;
    let mut pairs = index.saturating_sub(1)..(index + 1).min(steps.len() - 1);
    let Some(first) = pairs.find(|&first| steps[first].groups == steps[first + 1].groups) else {
        let has_details = plan.step_block(index).end > lines::end(text, steps[index].span.end);
        return if has_details || steps[index].form == StepForm::Title { "\n\n" } else { "\n" };
    };
    let between = plan.step_block(first).end..plan.step_block(first + 1).start;
    let between = text.get(between).unwrap_or_default();
    match between.trim() {
        "---" => "\n\n---\n\n",
        "" if items::line_breaks(between) < 2 => "\n",
        _ => "\n\n",
    }
}

/// How far the later lines of a step are indented, given its first.
fn margin_after(line: &str, form: StepForm) -> usize {
    Marker::at(line, 0).filter(|_| form == StepForm::Item).map_or(0, |marker| marker.end)
}

fn indented(text: &str, margin: usize) -> String {
    let mut result = String::new();
    for (index, line) in text.split('\n').enumerate() {
        if index > 0 {
            result.push('\n');
            result += &" ".repeat(if line.is_empty() { 0 } else { margin });
        }
        result += line;
    }
    result
}
