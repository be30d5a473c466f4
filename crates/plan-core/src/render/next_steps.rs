//! A Copy button for each entry under a heading such as Next Steps.
//!
//! An entry is a list item or a fence. Where a heading has neither, its prose is one entry.

use super::finish::without_ref_tags;
use super::html::{copy_button, escape};
use super::slots::Slots;
use crate::syntax::inline::heading_text;
use crate::syntax::{Fence, Outline};
use crate::text::{Span, lines};

/// A fence in any other language is code, which says little without the words around it.
const PROMPT_LANGUAGES: [&str; 6] = ["", "text", "txt", "prompt", "markdown", "md"];

/// How many words of an entry are in the name of its button.
const WORDS_IN_NAME: usize = 8;

impl Slots<'_> {
    pub(super) fn add_next_steps(&mut self, body: &Span, outline: &Outline) {
        let comments: Vec<_> =
            outline.comments(self.text).map(|span| lines::trim(self.text, span)).collect();
        let headings = outline.headings.iter();
        let mut headings =
            headings.filter(|it| !it.nested && body.contains(&it.span.start)).peekable();
        // The level of the heading that started the next steps, until they end.
        let mut top = None;
        while let Some(heading) = headings.next() {
            top = top.filter(|&level| level < heading.level);
            let is_subheading = top.is_some();
            if !is_subheading {
                if heading.level == 1 || !is_next_steps(&self.text[heading.span.clone()]) {
                    continue;
                }
                top = Some(heading.level);
            }
            let end = headings.peek().map_or(body.end, |next| next.span.start);
            let content = lines::trim(self.text, heading.span.end.min(end)..end);
            let has_entries = self.add_entries(&content, outline, &comments);
            let is_introduction = headings.peek().is_some_and(|next| next.level > heading.level);
            let mut words = visible(self.text, content.clone(), &comments);
            if has_entries || is_introduction || words.is_empty() {
                continue;
            }
            if is_subheading {
                words = format!("{}\n{words}", heading_text(&self.text[heading.span.clone()]));
            }
            let button = self.button(&words, None);
            self.swaps.push((content.start..content.start, format!("{button}\n\n")));
        }
    }

    /// Gives a button to each outermost item and fence of `span`, and says whether there was any.
    fn add_entries(&mut self, span: &Span, outline: &Outline, comments: &[Span]) -> bool {
        let text = self.text;
        let before = self.swaps.len();
        let mut done = span.start;
        for item in starting_in(&outline.items, span, |item| &item.span) {
            if item.quoted || item.span.start < done {
                continue;
            }
            self.add_fences(&(done..item.span.start), outline);
            done = item.span.end.min(span.end);
            let at = item.lead.start.min(done);
            let start = item.mark(text).map_or(at, |mark| done.min(mark.end + 1));
            let prompt = match starting_in(&outline.fences, &item.span, |fence| &fence.span) {
                [fence] if is_prompt(text, fence) => Some(code(text, fence)),
                _ => None,
            };
            let mut button = self.button(&visible(text, start..done, comments), prompt);
            // What is no paragraph must still start its line.
            if item.lead.is_empty() && !button.is_empty() {
                button += &format!("\n{}", " ".repeat(lines::width(margin(text, at))));
            }
            self.swaps.push((at..at, button));
        }
        self.add_fences(&(done..span.end), outline);
        self.swaps.len() > before
    }

    fn add_fences(&mut self, span: &Span, outline: &Outline) {
        for fence in starting_in(&outline.fences, span, |fence| &fence.span) {
            let margin = margin(self.text, fence.marker.start);
            if margin.trim().is_empty() {
                let at = fence.marker.start - margin.len();
                let button = self.button(&code(self.text, fence), None);
                self.swaps.push((at..at, format!("\n{button}\n")));
            }
        }
    }

    /// The marker of a button that copies the `prompt` of an entry, or else all its `words`.
    fn button(&mut self, words: &str, prompt: Option<String>) -> String {
        if !words.contains(char::is_alphanumeric) {
            return String::new();
        }
        self.anchors.next_steps += 1;
        let number = self.anchors.next_steps;
        let id = format!("pg:next-{number}");
        let first = words.lines().find(|line| !line.starts_with("```")).unwrap_or_default();
        let title = heading_text(&format!("# {first}"));
        let title: Vec<_> = title.split_whitespace().take(WORDS_IN_NAME).collect();
        let what = if prompt.is_some() { "the prompt of next step" } else { "next step" };
        self.html(format!(
            "<span class=\"pg-copy\">{}</span><code class=\"pg-copied\" id=\"{id}\" hidden>{}</code>",
            copy_button(&id, &format!("{what} {number}: {}", title.join(" "))),
            escape(prompt.as_deref().unwrap_or(words)),
        ))
    }
}

fn is_next_steps(heading: &str) -> bool {
    const MOST_WORDS: usize = 4;
    let title = heading_text(heading).to_lowercase();
    let title = title.trim_matches(|c: char| !c.is_alphabetic());
    let starts = ["next steps", "follow-ups", "follow-up work"];
    // "Suggested next steps" has such entries, and "Scenario: Reporting next steps" does not.
    let has_short_lead_in = title.split(' ').count() <= MOST_WORDS && !title.contains(':');
    starts.iter().any(|start| title.starts_with(start))
        || title.ends_with("next steps") && has_short_lead_in
}

fn is_prompt(text: &str, fence: &Fence) -> bool {
    let language = text[fence.marker.end..lines::end(text, fence.marker.end)].trim();
    let is_quoted = margin(text, fence.marker.start).contains('>');
    !is_quoted && PROMPT_LANGUAGES.iter().any(|known| known.eq_ignore_ascii_case(language))
}

/// What stands between the lines of a fence, at the margin.
fn code(text: &str, fence: &Fence) -> String {
    let end = lines::trim(text, fence.span.clone()).end;
    let end = if fence.closed { lines::start(text, end) } else { end };
    let start = lines::end(text, fence.marker.end).min(end);
    lines::dedent(text, start..end).trim_start_matches('\n').trim_end().to_owned()
}

/// The Markdown of `span` at the margin. The page does not show comments, so they are not copied.
fn visible(text: &str, span: Span, comments: &[Span]) -> String {
    let mut kept = String::new();
    let mut done = span.start;
    for comment in starting_in(comments, &span, |comment| comment) {
        kept += &text[done..comment.start.max(done)];
        done = comment.end.clamp(done, span.end);
    }
    kept += &text[done..span.end];
    without_ref_tags(lines::dedent(&kept, 0..kept.len()).trim())
}

/// All that stands before `at` on its line.
fn margin(text: &str, at: usize) -> &str {
    &text[lines::start(text, at)..at]
}

/// Those of `all`, which are in the order of the text, that start in `span`.
fn starting_in<'a, T>(all: &'a [T], span: &Span, place: fn(&T) -> &Span) -> &'a [T] {
    let rest = &all[all.partition_point(|one| place(one).start < span.start)..];
    &rest[..rest.partition_point(|one| place(one).start < span.end)]
}
