//! The parts of a plan's article: step cards, the quoted brief and the completion checklist.

use super::Article;
use super::html::escape;
use crate::model::Step;
use crate::schema::Conventions;
use crate::syntax::inline::heading_text;
use crate::text::words::squeeze;
use crate::text::{Span, lines};

/// A part of a plan that is drawn from the model and not from its Markdown, by its index there.
#[derive(Clone, Copy)]
enum Part {
    Step(usize),
    File(usize),
    Brief(usize),
    Review,
}

impl Article<'_> {
    /// The prose of `span`, with the steps, files, briefs and review in it each in their place.
    pub(super) fn blocks(&mut self, span: Span) {
        let entity = self.entity;
        let mut parts = within(&entity.steps, &span, |step| &step.span, Part::Step);
        parts.extend(within(&entity.files, &span, |file| &file.span, Part::File));
        parts.retain(|(_, part)| match *part {
            Part::Step(_) => self.has_cards_in_place,
            Part::File(index) => entity.files[index].is_listed,
            Part::Brief(_) | Part::Review => true,
        });
        parts.extend(within(&self.briefs, &span, |brief| &brief.span, Part::Brief));
        let review = self.slots.review.clone().filter(|review| span.contains(&review.start));
        parts.extend(review.map(|review| (review, Part::Review)));
        parts.sort_by_cached_key(|(span, _)| span.start);

        let is_run = |(a, first): &(Span, Part), (b, second): &(Span, Part)| {
            matches!(
                (first, second),
                (Part::Step(_), Part::Step(_)) | (Part::File(_), Part::File(_))
            ) && entity.text(a.end.min(b.start)..b.start).trim().is_empty()
        };
        let mut done = span.start;
        for run in parts.chunk_by(is_run) {
            let ((first, part), (last, _)) = (&run[0], &run[run.len() - 1]);
            if first.start < done {
                continue;
            }
            self.prose(done..first.start);
            match *part {
                Part::Step(index) => self.steps(index, &entity.steps[index..index + run.len()]),
                Part::File(index) => self.file_tree(&entity.files[index..index + run.len()]),
                Part::Brief(index) => self.brief(self.briefs[index].content.clone()),
                Part::Review => self.review(first.start..first.end.min(span.end)),
            }
            done = last.end.min(span.end);
        }
        self.prose(done..span.end);
    }

    /// Steps that are headings or todos cannot be drawn where they stand, so they get a list of their own.
    pub(super) fn step_overview(&mut self) {
        if self.has_cards_in_place {
            return;
        }
        let mut content = String::new();
        let mut number = 0;
        for run in self.entity.steps.chunk_by(|a, b| a.groups == b.groups) {
            if !run[0].groups.is_empty() {
                let groups = escape(&run[0].groups.join(" › "));
                content += &format!("<p><strong>{groups}</strong></p>\n");
            }
            content += "<ul class=\"pg-rows\">\n";
            for step in run {
                number += 1;
                let (tone, state) = if step.done { (" pg-good", "done") } else { ("", "todo") };
                content += &format!(
                    "<li data-step=\"{number}\"><span>{number}. {}</span> \
                     <span class=\"pg-badge{tone}\">{}</span></li>\n",
                    escape(&heading_text(&format!("# {}", squeeze(&step.text())))),
                    escape(step.status().filter(|_| !step.done).unwrap_or(state)),
                );
            }
            content += "</ul>\n";
        }
        self.own_section("Steps at a Glance", &content);
    }

    fn steps(&mut self, before: usize, steps: &[Step]) {
        self.out.push_str(&format!("<ol class=\"pg-steps\" start=\"{}\">\n", before + 1));
        for (step, number) in steps.iter().zip(before + 1..) {
            let (class, tone, state) = if step.done {
                (" class=\"pg-done\"", " pg-good", "done")
            } else {
                ("", "", "todo")
            };
            self.out.push_str(&format!(
                "<li{class} data-step=\"{number}\"><span class=\"pg-number\">\
                 <span class=\"pg-unseen\">Step </span>{number}</span>\n<div class=\"pg-action\">"
            ));
            // Another dialect's step may say more than its action, and none of that may be lost.
            let is_whole = self.entity.schema.conventions == Conventions::Foreign;
            let start = if step.boxed { step.mark.end + 1 } else { step.mark.start };
            let whole = lines::trim(&step.source.text, start.min(step.span.end)..step.span.end);
            self.item_part(if is_whole { whole } else { step.action.clone() });
            self.out.push_str(&format!("</div>\n<span class=\"pg-badge{tone}\">{state}</span>\n"));
            // A step that is nothing but its check has said it already.
            let is_new = |part: &Span| !is_whole && !step.action.contains(&part.start);
            let parts = [("Why", &step.why), ("Verify", &step.verify)];
            let parts: Vec<_> = parts
                .into_iter()
                .filter_map(|(label, part)| Some((label, part.clone().filter(is_new)?)))
                .collect();
            if !parts.is_empty() {
                self.out.push_str("<dl>\n");
                for (label, part) in parts {
                    let class = label.to_lowercase();
                    self.out.push_str(&format!("<div class=\"pg-{class}\"><dt>{label}</dt><dd>"));
                    self.item_part(part);
                    self.out.push_str("</dd></div>\n");
                }
                self.out.push_str("</dl>");
            }
            self.out.push_str("</li>\n");
        }
        self.out.push_str("</ol>\n");
    }

    /// Open from the start, so that no reader misses it.
    fn brief(&mut self, content: Span) {
        self.out.push_str("<details open class=\"pg-brief\">\n<summary>Research Brief</summary>\n");
        let level = self.level;
        self.top_level = level + 1;
        self.prose(content);
        (self.level, self.top_level) = (level, 2);
        self.out.push_str("</details>\n");
    }

    /// What stands between the plan and `completed`. It follows from the file, and is not ticked by hand.
    pub(super) fn checklist(&mut self) {
        let entity = self.entity;
        let steps = &self.entity.steps;
        let count = |holds: fn(&Step) -> bool| {
            (steps.iter().filter(|step| holds(step)).count(), steps.len())
        };
        let criteria = (entity.criteria.len() - entity.open_criteria(), entity.criteria.len());
        let tally = |(done, total): (usize, usize)| {
            (total > 0).then(|| (done == total, format!("{done} of {total}")))
        };
        let rows = [
            ("Every step says how to verify it", tally(count(|step| step.verify.is_some()))),
            ("Every step is done", tally(count(|step| step.done))),
            ("Every criterion is met", tally(criteria)),
            ("The status is completed", Some((entity.is_achieved(), escape(entity.status())))),
        ];
        let row = |(text, state): (&str, Option<(bool, String)>)| {
            let (met, detail) = state?;
            let (tone, word) = if met { (" pg-good", "yes") } else { ("", "not yet") };
            Some(format!(
                "<li><span>{text}</span> <span class=\"pg-muted\">{detail}</span> \
                 <span class=\"pg-badge{tone}\">{word}</span></li>\n"
            ))
        };
        let rows: String = rows.into_iter().filter_map(row).collect();
        self.own_section(
            "Completion Checklist",
            &format!("<ul class=\"pg-rows pg-checklist\">\n{rows}</ul>\n"),
        );
    }
}

/// Those of `all`, which are in the order of the text, that start in `span`.
fn within<T>(
    all: &[T],
    span: &Span,
    place: fn(&T) -> &Span,
    part: fn(usize) -> Part,
) -> Vec<(Span, Part)> {
    let [first, end] =
        [span.start, span.end].map(|at| all.partition_point(|one| place(one).start < at));
    (first..end).map(|index| (place(&all[index]).clone(), part(index))).collect()
}
