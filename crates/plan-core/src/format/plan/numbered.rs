//! A numbered title such as "Task 3: Wire the bell", with the box or the sign that says it is done.

use super::spelling::{DONE_SUFFIXES, TICKS, UNITS, Unit};
use crate::text::{Span, lines};

const BOLD: &str = "**";

/// What may stand between a number and the words.
const SEPARATORS: [char; 8] = [':', '.', ')', '-', '—', '–', '：', '、'];

#[derive(Debug, Clone)]
pub(super) struct Numbered {
    pub unit: Unit,
    /// Such as "Task 3:" or "2.".
    pub label: Span,
    /// What follows the label, without a box or a sign. It may be empty.
    pub words: Span,
    /// What stands between the brackets of its box.
    pub mark: Option<Span>,
    /// A sign such as ✅ or "(done)".
    pub sign: Option<Span>,
    /// Whether a phase has a name and no number, as in "Phase: Setup".
    pub lacks_number: bool,
}

impl Numbered {
    /// Reads `line`, which is what follows the signs of a heading or the bullet of an item.
    pub(super) fn read(text: &str, line: Span) -> Option<Self> {
        let mut cursor = Cursor { text, rest: lines::trim(text, line) };
        let mut mark = cursor.take_box();
        let mut is_bold = cursor.take(BOLD);
        let pictures = cursor.take_while(|c| !c.is_ascii() && !c.is_alphanumeric() || c == ' ');
        let mut sign = text[pictures.clone()].contains(TICKS).then_some(pictures);

        let start = cursor.rest.start;
        let (unit, length) = label(cursor.ahead())?;
        let lacks_number = unit == Unit::Phase && is_phase_word(&cursor.ahead()[..length]);
        cursor.rest.start += length;
        let mut label = start..cursor.rest.start;
        is_bold = is_bold && !cursor.take(BOLD);
        cursor.skip_spaces();
        let separator = cursor.take_while(|c| SEPARATORS.contains(&c));
        if !separator.is_empty() {
            label.end = separator.end;
        }
        is_bold = is_bold && !cursor.take(BOLD);
        cursor.skip_spaces();
        mark = mark.or_else(|| cursor.take_box());

        let mut words = cursor.rest;
        if let Some(length) = sign_at_end(&text[words.clone()]) {
            let kept = text[words.start..words.end - length].trim_end_matches([' ', '-', '—', '–']);
            sign = Some(words.start + kept.len()..words.end);
            words.end = words.start + kept.len();
        }
        if let Some(end) = text[words.clone()].find(BOLD).filter(|_| is_bold) {
            // Some editors end the bold before a path, and start it again.
            let rest = &text[words.start + end + BOLD.len()..words.end];
            if !rest.starts_with(" **") && !rest.starts_with(" `") {
                words.end = words.start + end;
            }
        }
        Some(Self { unit, label, words, mark, sign, lacks_number })
    }

    /// Its label and its words, as Markdown. Ticking it changes neither.
    pub(super) fn name(&self, text: &str) -> String {
        let label = text[self.label.clone()].replace(BOLD, "");
        format!("{label} {}", without_bold(&text[self.words.clone()])).trim_end().to_owned()
    }

    /// What it says as a step. Steps are numbered anew, so a number stays only where it is a name.
    pub(super) fn step_text(&self, text: &str) -> String {
        if matches!(self.unit, Unit::Step | Unit::Bare) && !self.words.is_empty() {
            return without_bold(&text[self.words.clone()]);
        }
        self.name(text)
    }

    /// Whether it says that it is done, or `None` if it says nothing of that.
    pub(super) fn is_done(&self, text: &str) -> Option<bool> {
        match &self.mark {
            Some(mark) => Some(is_tick(&text[mark.clone()])),
            None => self.sign.as_ref().map(|_| true),
        }
    }
}

/// Whether what stands in a box ticks it.
pub(super) fn is_tick(mark: &str) -> bool {
    mark.trim().eq_ignore_ascii_case("x") || mark.contains(TICKS)
}

/// `words` without the marks of bold text, which the label may have opened. Code keeps its stars.
fn without_bold(words: &str) -> String {
    outside_code(words, BOLD, "")
}

/// `words` with `new` for each `old` that is not in backticks.
pub(super) fn outside_code(words: &str, old: &str, new: &str) -> String {
    let mut parts: Vec<_> = words.split('`').map(str::to_owned).collect();
    for prose in parts.iter_mut().step_by(2) {
        *prose = prose.replace(old, new);
    }
    parts.join("`")
}

struct Cursor<'a> {
    text: &'a str,
    rest: Span,
}

impl<'a> Cursor<'a> {
    fn ahead(&self) -> &'a str {
        &self.text[self.rest.clone()]
    }

    fn take(&mut self, expected: &str) -> bool {
        let is_there = self.ahead().starts_with(expected);
        if is_there {
            self.rest.start += expected.len();
        }
        is_there
    }

    fn take_while(&mut self, fits: fn(char) -> bool) -> Span {
        let start = self.rest.start;
        self.rest.start = self.rest.end - self.ahead().trim_start_matches(fits).len();
        start..self.rest.start
    }

    fn skip_spaces(&mut self) {
        self.take_while(char::is_whitespace);
    }

    fn take_box(&mut self) -> Option<Span> {
        let start = self.rest.start;
        let is_link = self.ahead().get(3..).is_some_and(|after| after.starts_with('('));
        if is_link || !["[ ]", "[x]", "[X]"].iter().any(|written| self.take(written)) {
            return None;
        }
        self.skip_spaces();
        Some(start + 1..start + 2)
    }
}

/// The unit and the length of the label that `line` starts with, up to the end of its number.
fn label(line: &str) -> Option<(Unit, usize)> {
    if line.starts_with(|c: char| c.is_ascii_digit()) {
        let length = number(line)?;
        let after = &line[length..];
        // "2 options" and "3-way merge" are no labels.
        let is_set_off = after.starts_with(['.', ')', ':', '、'])
            || after.starts_with(" — ")
            || line[..length].contains('.') && after.starts_with(' ');
        return is_set_off.then_some((Unit::Bare, length));
    }
    for (unit, spellings) in UNITS {
        for word in spellings.split('|') {
            if !line.get(..word.len()).is_some_and(|start| start.eq_ignore_ascii_case(word)) {
                continue;
            }
            if let Some(length) = number_after(word, &line[word.len()..]) {
                return Some((*unit, word.len() + length));
            }
        }
    }
    // Such as "B2 — Add the route".
    let length = number(line).filter(|_| line[1..].starts_with(|c: char| c.is_ascii_digit()))?;
    line[length..].trim_start().starts_with(['.', ':', '—', '–']).then_some((Unit::Bare, length))
}

fn is_phase_word(word: &str) -> bool {
    word.eq_ignore_ascii_case("phase") || word.eq_ignore_ascii_case("lane")
}

/// The length of the number that follows `word` in a label, with the space before it.
fn number_after(word: &str, rest: &str) -> Option<usize> {
    if is_phase_word(word) && rest.starts_with(':') {
        return Some(0);
    }
    let digits = if word.len() > 1 { rest.trim_start_matches([' ', '-', '\u{A0}']) } else { rest };
    let gap = rest.len() - digits.len();
    if gap == 0 && !digits.starts_with(|c: char| c.is_ascii_digit()) {
        return None;
    }
    let length = number(digits)?;
    // "Phase 1 Verification" is about a phase, and is none itself.
    let runs_on = digits[length..].trim_start().starts_with(char::is_alphanumeric);
    let is_dotted = digits[..length].contains('.');
    (!runs_on || is_dotted).then_some(gap + length)
}

/// The length of a number such as `3`, `2.1`, `1a`, `B`, `A2` or `IV`.
fn number(text: &str) -> Option<usize> {
    const MOST_DIGITS: usize = 3;
    let is_part = |part: &str| {
        let digits = part.bytes().filter(u8::is_ascii_digit).count();
        let is_letter = part.len() == 1 && part.bytes().all(|byte| byte.is_ascii_uppercase());
        let is_roman = !part.is_empty() && part.bytes().all(|byte| b"IVX".contains(&byte));
        (1..=MOST_DIGITS).contains(&digits) && part.len() <= digits + 1 || is_letter || is_roman
    };
    let after = text.trim_start_matches(|c: char| c.is_ascii_alphanumeric() || c == '.');
    let written = text[..text.len() - after.len()].trim_end_matches('.');
    written.split('.').all(is_part).then_some(written.len())
}

/// The length of the sign at the end of `words` that says that the step is done.
fn sign_at_end(words: &str) -> Option<usize> {
    let suffix = DONE_SUFFIXES.split('|').find(|suffix| words.ends_with(suffix));
    let mut kept = &words[..words.len() - suffix.map_or(0, str::len)];
    if kept.ends_with("NOT") {
        return None;
    }
    let before_tick = kept.trim_end_matches([' ', '\u{FE0F}']).strip_suffix(TICKS);
    kept = before_tick.unwrap_or(kept);
    (kept.len() < words.len()).then_some(words.len() - kept.len())
}
