//! Markdown line by line, which is how OpenSpec reads it. A full parser would disagree with it about
//! what is a heading or a task.

use crate::format::ParsedFile;
use crate::format::shared::bounds;
use crate::limits;
use crate::model::{Entity, FileLink, Problem, ProblemKind, Section};
use crate::syntax::inline::heading_text;
use crate::syntax::{Outline, conflict};
use crate::text::words::clip;
use crate::text::{Source, Span, lines, path};

pub(super) struct Line<'a> {
    pub span: Span,
    pub text: &'a str,
    /// Whether it opens or closes a code fence, or is inside one.
    pub is_code: bool,
}

pub(super) struct Lines<'a> {
    text: &'a str,
    at: usize,
    /// The backticks or tildes of the fence that is open.
    fence: Option<Span>,
}

impl<'a> Line<'a> {
    /// The level and the words of a heading that starts at the margin.
    pub(super) fn heading(&self) -> Option<(usize, &'a str)> {
        let words = self.text.trim_start_matches('#');
        let level = self.text.len() - words.len();
        let is_heading = (1..=6).contains(&level) && words.starts_with(char::is_whitespace);
        (is_heading && !self.is_code).then(|| (level, words.trim()))
    }

    pub(super) fn is_blank(&self) -> bool {
        self.text.trim_start().is_empty()
    }
}

impl<'a> Lines<'a> {
    pub(super) fn of(text: &'a str) -> Self {
        Self::within(text, 0..text.len())
    }

    /// The lines of a part that starts outside any fence.
    pub(super) fn within(text: &'a str, part: Span) -> Self {
        Self { text: &text[..part.end], at: part.start, fence: None }
    }

    /// After the last line, the problem of a fence that is still open.
    pub(super) fn unclosed_fence(&self) -> Option<Problem> {
        let marker = self.fence.clone()?;
        Some(ProblemKind::UnclosedFence.at(
            marker.start..lines::end(self.text, marker.start),
            "this code fence never closes, so all after it is read as code",
            format!("close it with {}", &self.text[marker]),
        ))
    }

    fn open_or_close_fence(&mut self, line: Span) {
        let words = self.text[line.clone()].trim_start();
        if !words.starts_with("```") && !words.starts_with("~~~") {
            return;
        }
        let rest = words.trim_start_matches(char::from(words.as_bytes()[0]));
        let marker = line.end - words.len()..line.end - rest.len();
        let Some(open) = self.fence.clone() else {
            self.fence = Some(marker);
            return;
        };
        if words.starts_with(&self.text[open]) && rest.trim().is_empty() {
            self.fence = None;
        }
    }
}

impl<'a> Iterator for Lines<'a> {
    type Item = Line<'a>;

    fn next(&mut self) -> Option<Line<'a>> {
        if self.at >= self.text.len() {
            return None;
        }
        let span = self.at..lines::end(self.text, self.at);
        let ending = if self.text[span.end..].starts_with("\r\n") { 2 } else { 1 };
        self.at = span.end + ending;
        let was_in_fence = self.fence.is_some();
        self.open_or_close_fence(span.clone());
        let is_code = was_in_fence || self.fence.is_some();
        Some(Line { text: &self.text[span.clone()], span, is_code })
    }
}

/// Runs `read`, and refuses what no Markdown file may have. Only an unusual file is outlined for that.
pub(super) fn checked(source: &Source, read: impl FnOnce() -> ParsedFile) -> ParsedFile {
    let text = &source.text;
    if let Some(problem) = too_many_parts(text) {
        return ParsedFile { problems: vec![problem], ..ParsedFile::default() };
    }
    if conflict::markers(text).is_empty() {
        return ParsedFile::of_markdown(source, &Outline::default(), read);
    }
    let outline = Outline::skim(text);
    let mut parsed = ParsedFile::of_markdown(source, &outline, read);
    if parsed.entities.is_empty() && parsed.problems.is_empty() {
        parsed.report_conflict(text, &outline);
    }
    parsed
}

/// Boxes count even in a fence, so this looks at every line that could give a part.
fn too_many_parts(text: &str) -> Option<Problem> {
    if text.len() <= limits::PARTS {
        return None;
    }
    let mut parts = Lines::of(text).filter(|line| line.text.contains(['#', '[', '`', '~']));
    let at = parts.nth(limits::PARTS)?.span.start;
    Some(bounds::over(at, "the file has more tasks and headings", limits::PARTS, "split it"))
}

/// Gives an entity the sections and the fences of its own file.
pub(super) fn read_sections(entity: &mut Entity, problems: &mut Vec<Problem>) {
    let source = entity.source.clone();
    let end = source.text.len();
    let mut all = Lines::of(&source.text);
    let mut was_code = false;
    for line in all.by_ref() {
        match entity.hidden.last_mut() {
            Some(fence) if line.is_code && was_code => fence.end = line.span.end,
            _ if line.is_code => entity.hidden.push(line.span.clone()),
            _ => {}
        }
        was_code = line.is_code;
        let Some((level @ (1 | 2), _)) = line.heading() else { continue };
        if let Some(last) = entity.sections.last_mut() {
            last.span.end = last.span.end.min(line.span.start);
        }
        if level == 2 {
            let title = clip(heading_text(line.text.trim_end()), limits::NAME_BYTES);
            let role = entity.schema.section_role(&title);
            let span = line.span.start..end;
            entity.sections.push(Section { title, role, heading: line.span, span });
        }
    }
    problems.extend(all.unclosed_fence());
}

/// The first heading as plain text, with its place, if it is of the first level.
pub(super) fn title(text: &str) -> Option<(String, Span)> {
    let line = Lines::of(text).find(|line| line.heading().is_some())?;
    let (1, _) = line.heading()? else { return None };
    let title = heading_text(line.text.trim_end());
    (!title.is_empty() && title.len() <= limits::TITLE_BYTES).then_some((title, line.span))
}

/// The relative links of a file. Few files have one to Markdown, and only those are parsed.
pub(super) fn links(source: &Source) -> Vec<FileLink> {
    let text = &source.text;
    if !text.contains(".md)") && !text.contains(".md#") {
        return Vec::new();
    }
    let mut links = Vec::new();
    for link in Outline::of(text).links {
        let path = path::of_link(&source.path, &link.destination);
        links.extend(path.map(|path| FileLink { path, span: link.span }));
    }
    links
}

/// `text` after `prefix`, which may be in any case.
pub(super) fn after_caseless<'a>(text: &'a str, prefix: &str) -> Option<&'a str> {
    let (start, rest) = text.split_at_checked(prefix.len())?;
    start.eq_ignore_ascii_case(prefix).then_some(rest)
}
