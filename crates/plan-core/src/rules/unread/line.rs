//! The lines of a file as a person sees them, whatever Markdown makes of them.

use memchr::memmem::Finder;

use crate::model::{Entity, RecordedRun};
use crate::text::{Span, lines};

/// A line that is not blank.
pub(super) struct Line<'a> {
    /// Without the white space around it.
    pub span: Span,
    pub text: &'a str,
    pub indent: usize,
    pub follows_blank: bool,
}

/// The lines of `within` that start outside code blocks and comments, without the opening tag
/// and any recorded runs.
pub(super) fn prose(entity: &Entity, within: Span) -> impl Iterator<Item = Line<'_>> {
    let text = &entity.source.text;
    let is_tag = text[entity.head.clone()].starts_with("{%");
    let mut after_blank = true;
    lines::spans(text, within).filter_map(move |whole| {
        let mut span = lines::trim(text, whole.clone());
        let follows_blank = std::mem::replace(&mut after_blank, span.is_empty());
        if is_tag && entity.head.contains(&span.start) {
            span = lines::trim(text, entity.head.end.min(span.end)..span.end);
        }
        let is_command = RecordedRun::read(&text[span.clone()]).is_some();
        if span.is_empty() || is_command || entity.is_hidden(span.start) {
            return None;
        }
        let indent = span.start - whole.start;
        Some(Line { text: &text[span.clone()], span, indent, follows_blank })
    })
}

/// The same, with the lines of a wrapped sentence as one.
pub(super) fn paragraphs(entity: &Entity, within: Span) -> impl Iterator<Item = Line<'_>> {
    let mut lines = prose(entity, within).peekable();
    std::iter::from_fn(move || {
        let mut line = lines.next()?;
        while let Some(next) = lines.next_if(|next| line.runs_on_into(next, entity)) {
            line.span.end = next.span.end;
            line.text = entity.text(line.span.clone());
        }
        Some(line)
    })
}

impl<'a> Line<'a> {
    fn runs_on_into(&self, next: &Line, entity: &Entity) -> bool {
        // A capitalised word may start a field of its own, as in "Related: …", but an id may not.
        let starts_inside = matches!(
            next.text.as_bytes(),
            [b'a'..=b'z' | b'{' | b'(', ..] | [b'A'..=b'Z', b'A'..=b'Z', ..]
        );
        starts_inside
            && !next.follows_blank
            && !self.text.starts_with(['#', '|'])
            && !self.text.ends_with([':', '*'])
            && entity.text(self.span.end..next.span.start).trim().is_empty()
    }

    /// How many `#` it starts with, whether or not a space follows them. `#12` is no heading.
    pub(super) fn heading_level(&self) -> Option<usize> {
        let rest = self.text.trim_start_matches('#');
        let level = self.text.len() - rest.len();
        ((1..=6).contains(&level) && !rest.starts_with(|c: char| c.is_ascii_digit()))
            .then_some(level)
    }

    /// Whether it has the shape of a heading, or of a label such as `**Blocked by:**`.
    pub(super) fn may_be_label(&self) -> bool {
        const LONGEST_MARKED: usize = 60;
        const LONGEST_PLAIN: usize = 24;
        match self.text.as_bytes() {
            [b'#', ..] => true,
            [.., b':' | b'*' | b'_' | b'>' | b')' | b'|'] => self.text.len() <= LONGEST_MARKED,
            _ => self.text.len() <= LONGEST_PLAIN,
        }
    }

    /// What follows its list marker, if it has one.
    pub(super) fn item(&self) -> Option<&'a str> {
        let after_number = self.text.trim_start_matches(|c: char| c.is_ascii_digit());
        let rest = if after_number.len() < self.text.len() {
            after_number.strip_prefix(['.', ')'])?
        } else {
            self.text.strip_prefix(['-', '*', '+', '•', '–', '—'])?
        };
        rest.starts_with(char::is_whitespace).then(|| rest.trim_start())
    }

    /// It from its first word or tag on: without markers, numbers, a box, emphasis, emoji or HTML.
    pub(super) fn content(&self) -> &'a str {
        let mut rest = self.text;
        loop {
            rest = rest.trim_start_matches(|c: char| !c.is_alphabetic() && !"<[{".contains(c));
            let skipped = match rest.as_bytes() {
                [b'[', b'x' | b'X', b']', ..] => 3,
                [b'<', ..] => rest.bytes().take(20).position(|byte| byte == b'>').unwrap_or(0) + 1,
                [b'{', b'%', ..] => return rest,
                [b'[' | b'{', ..] => 1,
                _ => return rest,
            };
            rest = &rest[skipped..];
        }
    }

    /// Where `tail`, which is the end of its text, starts in the file.
    pub(super) fn place_of(&self, tail: &str) -> usize {
        self.span.end - tail.len()
    }

    /// Whether it is only a rule, an underline or the like.
    pub(super) fn is_decoration(&self) -> bool {
        !self.text.contains(char::is_alphanumeric)
    }
}

/// The part of a file that a heading, or a label on a line of its own, stands over.
pub(super) struct Scope {
    /// The level of the heading. A label has none.
    level: Option<usize>,
    is_empty: bool,
}

impl Scope {
    pub(super) fn under(line: &Line) -> Self {
        Self { level: line.heading_level(), is_empty: true }
    }

    pub(super) fn is_heading(&self) -> bool {
        self.level.is_some()
    }

    /// Takes the next line, and says whether it is still inside.
    pub(super) fn holds(&mut self, line: &Line) -> bool {
        if line.is_decoration() {
            return true;
        }
        let is_first = std::mem::replace(&mut self.is_empty, false);
        match (self.level, line.heading_level()) {
            (Some(own), Some(level)) => level > own.max(2),
            (Some(_), None) => true,
            (None, Some(_)) => false,
            // A label stands over one list or paragraph.
            (None, None) => {
                is_first || !line.follows_blank || line.indent > 0 || line.item().is_some()
            }
        }
    }
}

/// Searches for a few spellings of a word. It is built once, since that costs more than most searches.
pub(super) struct Search(Vec<Finder<'static>>);

impl Search {
    pub(super) fn new(spellings: &[&'static str]) -> Self {
        Self(spellings.iter().map(|&spelling| Finder::new(spelling)).collect())
    }

    /// Where any of them stands in `text`, in order.
    pub(super) fn places(&self, text: &str) -> Vec<usize> {
        let mut places = Vec::new();
        for finder in self.0.iter() {
            places.extend(finder.find_iter(text.as_bytes()));
        }
        places.sort();
        places
    }

    pub(super) fn is_in(&self, text: &str) -> bool {
        self.0.iter().any(|finder| finder.find(text.as_bytes()).is_some())
    }
}

/// The words of `text`, whatever parts them.
pub(super) fn words(text: &str) -> impl DoubleEndedIterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty())
}

/// Whether `word` is among `choices`, in any case.
pub(super) fn is_among(word: &str, choices: &[&str]) -> bool {
    choices.iter().any(|choice| choice.eq_ignore_ascii_case(word))
}
