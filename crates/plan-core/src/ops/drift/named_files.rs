//! The words of a text that may be paths of files. Only git can tell which of them are.

use crate::model::RecordedRun;
use crate::text::{Source, Span, lines, path};

/// Longer than any path in a real project.
const LONGEST: usize = 512;

pub(super) struct NamedFile {
    /// Where the path is written, without any lines.
    pub span: Span,
    /// What it means: a path from the project root, or else the end of one.
    pub path: String,
    /// Whether it is where a link leads, and so was written from the folder of its own file.
    pub is_link: bool,
    /// Where the lines of `a.rs:4-9` or `a.rs#L4` are written, from the sign on. It may be empty.
    pub lines: Span,
}

/// A recorded run says what was run at its commit, so its paths never go out of date.
pub(super) fn named_files(source: &Source, within: Span) -> Vec<NamedFile> {
    let is_prose = |line: &Span| RecordedRun::read(&source.text[line.clone()]).is_none();
    let prose = lines::spans(&source.text, within).filter(is_prose);
    prose.flat_map(|line| in_line(source, line)).collect()
}

fn in_line(source: &Source, within: Span) -> Vec<NamedFile> {
    let text = &source.text;
    let is_gap = |c: char| !c.is_alphanumeric() && !"/\\._-@+~[](){}$%:#=?".contains(c);
    let mut found = Vec::new();
    let mut start = within.start;
    for piece in text[within.clone()].split_inclusive(is_gap) {
        let word = piece.strip_suffix(is_gap).unwrap_or(piece);
        if word.contains('.') && word.len() <= 2 * LONGEST {
            match word.split_once("](") {
                Some((label, destination)) => {
                    found.extend(named_file(source, start, label, false));
                    let destination = destination.rsplit_once(')').map_or(destination, |end| end.0);
                    found.extend(named_file(source, start + label.len() + 2, destination, true));
                }
                None => found.extend(named_file(source, start, word, false)),
            }
        }
        start += piece.len();
    }
    found
}

/// `word` stands at `start`.
fn named_file(source: &Source, start: usize, word: &str, is_link: bool) -> Option<NamedFile> {
    let bare = without_opening(word);
    let start = start + word.len() - bare.len();
    let written = bare.split([':', '#']).next()?;
    let written = written.trim_end_matches(['.', ')', ']', '_', '?', '~']);
    let (_, extension) = path::file_name(written).rsplit_once('.')?;
    let is_extension = extension.starts_with(|c: char| c.is_ascii_alphabetic())
        && extension.bytes().all(|byte| byte.is_ascii_alphanumeric());
    let is_pattern = written.contains(['{', '}', '=', '~']) || written.contains("...");
    let end = start + written.len();
    // What follows a star or a placeholder is only the end of a name.
    let before = &source.text[..start];
    let is_cut = before.ends_with(['>', '…']) || before.ends_with('*') && !before.ends_with("**");
    let is_address = bare[written.len()..].starts_with(":/");
    if !is_extension || is_pattern || is_cut || is_address || written.len() > LONGEST {
        return None;
    }
    let path = if is_link || written.starts_with("../") {
        path::of_link(&source.path, written)?
    } else {
        path::normalize(written).ok()?
    };
    let lines = end..end + lines_length(&source.text[end..]);
    Some(NamedFile {
        span: start..end,
        path,
        is_link: is_link || written.starts_with("../"),
        lines,
    })
}

/// `word` without the brackets that open before a path. Those of `(shop)/[id].tsx` are part of it.
fn without_opening(mut word: &str) -> &str {
    loop {
        let is_own =
            |closing: &str| word.find(closing).is_some_and(|at| !word[1..at].contains('/'));
        let opens = word.starts_with('(') && !is_own(")/")
            || word.starts_with('[') && !is_own("]/") && !is_own("].");
        if !opens {
            return word;
        }
        word = &word[1..];
    }
}

/// How many bytes at the start of `rest` give lines, as `:4-9,12` and `#L4-L9` do.
fn lines_length(rest: &str) -> usize {
    let Some(numbers) = rest.strip_prefix(':').or_else(|| rest.strip_prefix("#L")) else {
        return 0;
    };
    let after = numbers.trim_start_matches(|c: char| c.is_ascii_digit() || "-–,L".contains(c));
    let given =
        numbers[..numbers.len() - after.len()].trim_end_matches(|c: char| !c.is_ascii_digit());
    if given.is_empty() { 0 } else { rest.len() - numbers.len() + given.len() }
}

impl NamedFile {
    /// The first and the last line of each stretch that it cites.
    pub(super) fn stretches(&self, text: &str) -> Vec<(usize, usize)> {
        let number = |text: &str| text.trim_matches([':', '#', 'L']).parse::<usize>().ok();
        let stretch = |part: &str| {
            let (first, last) = part.split_once(['-', '–']).unwrap_or((part, part));
            Some((number(first)?, number(last)?))
                .filter(|(first, last)| 0 < *first && first <= last)
        };
        text[self.lines.clone()].split(',').filter_map(stretch).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn named(text: &str) -> Vec<String> {
        let source = Source::decode("docs/plans/a.md".into(), text.into());
        let files = named_files(&source, 0..text.len());
        files.iter().map(|file| format!("{}{}", file.path, &text[file.lines.clone()])).collect()
    }

    #[test]
    fn a_path_is_found_in_any_markup() {
        assert_eq!(
            named(
                "See `src/a.rs:4-9,12`, (./src/b.rs), **src\\c.rs**. 见src/d.rs。 [x](../e%20f.md#top)."
            ),
            ["src/a.rs:4-9,12", "src/b.rs", "src/c.rs", "见src/d.rs", "docs/e f.md"]
        );
        assert_eq!(named("(`app/(shop)/[id].tsx`) [id].tsx"), ["app/(shop)/[id].tsx", "[id].tsx"]);
    }

    #[test]
    fn a_recorded_run_names_none() {
        assert_eq!(named("- Verified on 2026-03-02: `pytest a/b.py`\n- See a/c.py"), ["a/c.py"]);
    }

    #[test]
    fn patterns_addresses_and_numbers_are_no_paths() {
        let text =
            "src/*.rs src/<name>.rs src/{a,b}.rs https://example.com/a.rs /etc/a.conf 1.2 ~/a.rs";
        assert_eq!(named(text), [""; 0]);
    }
}
