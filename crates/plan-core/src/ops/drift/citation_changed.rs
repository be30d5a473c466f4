//! `citation-changed`: the lines that a brief cites say something else than when it was recorded.

use std::cell::LazyCell;
use std::collections::HashSet;
use std::ops::Range;

use super::blocks::{Form, block_at, blocks};
use super::departed::meant;
use super::history::{History, Version, current_at};
use super::inquiry::Inquiry;
use super::named_files::{NamedFile, named_files};
use super::overtaken::{Work, is_dated, serves_open_work};
use super::sign::Sign;
use super::{ChangedPassage, DriftKind, DriftPlace};
use crate::model::Entity;
use crate::schema::EntityType;
use crate::text::date::is_date;
use crate::text::{Source, diff, lines, path};

const HINT: &str = "see whether the claim still holds; then cite the new lines, or `--accept` this";

/// A longer stretch points at a whole part of the code, and stands until half of it has changed.
const LINES_OF_A_QUOTE: usize = 15;

pub(super) fn find(inquiry: &Inquiry) -> Vec<Sign> {
    let entities = inquiry.plan.entity_graph().entities().map(|(_, entity)| entity);
    let mut signs = Vec::new();
    for brief in entities.filter(|entity| entity.kind == EntityType::Research) {
        let blocks = blocks(&brief.source.text, brief.body.clone());
        let work = LazyCell::new(|| Work::on(inquiry, brief, &brief.source, brief.body.clone()));
        let is_current = |time| serves_open_work(inquiry, brief) || !work.has_overtaken(time);
        for named in named_files(&brief.source, brief.body.clone()) {
            let Some(block) = block_at(&blocks, named.span.start) else { continue };
            if !named.lines.is_empty() && block.form != Form::Code {
                let claim = &brief.source.text[block.span.clone()];
                signs.extend(sign(inquiry, brief, &named, claim, &is_current));
            }
        }
    }
    signs
}

/// `claim` is the passage that cites. `is_current` tells whether people still go by the brief, apart
/// from what was done at a time.
fn sign(
    inquiry: &Inquiry,
    brief: &Entity,
    named: &NamedFile,
    claim: &str,
    is_current: &dyn Fn(usize) -> bool,
) -> Option<Sign> {
    let history = &inquiry.history;
    let cited = meant(history, brief.path(), named)?;
    let present = match history.departure(cited) {
        Some(departure) => departure.to?.path,
        None => cited,
    };
    let versions = history.versions(present);
    let recorded = recorded_at(inquiry, brief, named, &versions)?;
    if is_dated(inquiry, brief, recorded) {
        return None;
    }
    let first = current_at(&versions, recorded)?;
    let later = &versions[first + 1..];
    let last = later.last()?;
    let original = inquiry.text(&versions[first])?;
    let stretches = named.stretches(&brief.source.text);
    let compare = |version| Some(changes(&original, &*inquiry.text(version)?, &stretches));

    let changes = compare(last).filter(|changes| !changes.is_empty())?;
    // A brief may cite the file as it was before a change that came with it, or after its own date.
    let written = date_of(history, brief, recorded);
    let is_later = |version: &&Version| {
        let day = history.facts.landings[version.time].date.as_str();
        version.time == recorded || written.is_some_and(|written| day > written)
    };
    let unseen = versions[1..=first].iter().rev().take_while(is_later).count();
    if unseen > 0 {
        let earlier = inquiry.text(&versions[first - unseen])?;
        if cited_lines(&earlier.text, &stretches) != cited_lines(&original.text, &stretches) {
            return None;
        }
    }
    // Halving finds a version that changed them, and reads few of a file that changes daily.
    let is_intact = |version| compare(version).is_some_and(|changes| changes.is_empty());
    let (mut intact, mut changed) = (first, versions.len() - 1);
    while changed - intact > 1 {
        let middle = intact.midpoint(changed);
        if is_intact(&versions[middle]) {
            intact = middle;
        } else {
            changed = middle;
        }
    }
    let at_base = history.facts.base.and_then(|base| current_at(&versions, base));
    if at_base
        .is_some_and(|base| base > first && compare(&versions[base]).as_ref() == Some(&changes))
    {
        return None;
    }
    let time = versions[changed].time;
    // Lines that are worked on for long nearly all change, and most claims outlast that.
    if !is_current(time) && !changes_a_value(&changes) && !loses_a_quoted_name(claim, &changes) {
        return None;
    }
    let time = if history.is_after_base(time) { time } else { last.time };

    let target = format!("{cited}{}", brief.text(named.lines.clone()));
    let message = format!("{} cites {target}, which changed {}", brief.id, history.when(time));
    let place =
        DriftPlace::new(&brief.id, &brief.source, &(named.span.start..named.lines.end), &target);
    let state = changes.iter().flat_map(|(_, after)| after.split_whitespace()).collect::<String>();
    let passage = |(before, after)| ChangedPassage { target: target.clone(), before, after };
    Some(Sign {
        cause: brief.id.clone(),
        state: format!("{} {state}", brief.text(named.lines.clone())),
        commit: history.commit(time),
        changes: changes.into_iter().map(passage).collect(),
        ..Sign::new(DriftKind::CitationChanged, place, message, HINT)
    })
}

/// Whether some of the lines differ in their numbers and in nothing else.
fn changes_a_value(changes: &[(String, String)]) -> bool {
    let frame = |text: &str| {
        let lines = Vec::from_iter(lines::split(text));
        substance(&lines, false).concat().replace(|c: char| c.is_ascii_digit(), "")
    };
    let is_value = |before: &str, after: &str| {
        let rest = frame(before);
        !rest.is_empty() && rest == frame(after)
    };
    changes.iter().any(|(before, after)| is_value(before, after))
}

/// Whether the changed lines have lost a name or a number that `claim` has in backticks.
fn loses_a_quoted_name(claim: &str, changes: &[(String, String)]) -> bool {
    fn names(text: &str) -> impl Iterator<Item = &str> {
        text.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|name| !name.is_empty())
    }
    let before: HashSet<_> = changes.iter().flat_map(|(before, _)| names(before)).collect();
    let after: HashSet<_> = changes.iter().flat_map(|(_, after)| names(after)).collect();
    // A path or a citation is no quotation from the lines.
    let is_place = |quote: &str| {
        let is_line = |rest: &str| rest.starts_with(|c: char| c.is_ascii_digit());
        quote.contains('/') || quote.split(':').skip(1).any(is_line)
    };
    let quotes = claim.split('`').skip(1).step_by(2).filter(|quote| !is_place(quote));
    quotes.flat_map(names).any(|name| before.contains(name) && !after.contains(name))
}

/// The day that the brief gives for itself, if what it cited at the time `recorded` is that old.
fn date_of<'a>(history: &History, brief: &'a Entity, recorded: usize) -> Option<&'a str> {
    if history.versions(brief.path()).first()?.time != recorded {
        return None;
    }
    let places = [brief.get("date").unwrap_or_default(), path::file_name(brief.path())];
    places.into_iter().filter_map(|text| text.get(.."YYYY-MM-DD".len())).find(|day| is_date(day))
}

/// The time since which the brief has cited these lines, under any name that their file has had.
fn recorded_at(
    inquiry: &Inquiry,
    brief: &Entity,
    named: &NamedFile,
    cited: &[Version],
) -> Option<usize> {
    let lines = brief.text(named.lines.clone());
    let mut spellings: Vec<_> = cited.iter().map(|version| path::file_name(version.path)).collect();
    spellings.dedup();
    let spellings: Vec<_> = spellings.iter().map(|name| format!("{name}{lines}")).collect();
    let versions = inquiry.history.versions(brief.path());
    let (last, earlier) = versions.split_last()?;
    let mut time = last.time;
    for version in earlier.iter().rev() {
        let text = &inquiry.text(version)?.text;
        let goes_on = |rest: &str| rest.starts_with(|c: char| c.is_ascii_digit());
        let cites = |spelling: &String| text.split(spelling).skip(1).any(|rest| !goes_on(rest));
        if !spellings.iter().any(cites) {
            break;
        }
        time = version.time;
    }
    Some(time)
}

fn cited_lines<'t>(text: &'t str, stretches: &[(usize, usize)]) -> Vec<&'t str> {
    let stretch = |&(first, last): &(usize, usize)| lines::split(text).take(last).skip(first - 1);
    stretches.iter().flat_map(stretch).collect()
}

/// What has changed in each of the stretches of `old` that `new` no longer has anywhere.
fn changes(old: &Source, new: &Source, stretches: &[(usize, usize)]) -> Vec<(String, String)> {
    let [old_lines, new_lines] = [old, new].map(|file| Vec::from_iter(lines::split(&file.text)));
    let is_prose = path::is_markdown(&old.path);
    let mut whole = String::new();
    let mut line_ends = HashSet::from([0]);
    for line in substance(&new_lines, is_prose) {
        whole += &line;
        line_ends.insert(whole.len());
    }
    // The lines may be wrapped otherwise, but `a = 6` is not found in `a = 60`.
    let is_whole_lines = |(at, found): (usize, &str)| {
        line_ends.contains(&at) && line_ends.contains(&(at + found.len()))
    };
    let mut found = Vec::new();
    let mut hunks = None;
    for &(first, last) in stretches.iter().filter(|(first, _)| *first <= old_lines.len()) {
        let cited = first - 1..last.min(old_lines.len());
        let before = &old_lines[cited.clone()];
        let said = substance(before, is_prose);
        if whole.match_indices(&said.concat()).any(is_whole_lines) {
            continue;
        }
        let hunks = hunks.get_or_insert_with(|| diff::changes(&old_lines, &new_lines));
        let after = &new_lines[counterpart(&cited, hunks)];
        let says = substance(after, is_prose);
        // Lines that were only added to still say what they did.
        if only_adds(&said, &says) {
            continue;
        }
        if before.len() > LINES_OF_A_QUOTE {
            let kept: HashSet<_> = says.into_iter().collect();
            if said.iter().filter(|line| !kept.contains(*line)).count() * 2 < said.len() {
                continue;
            }
        }
        for hunk in diff::changes(before, after) {
            let sides = [&before[hunk.old], &after[hunk.new]];
            if substance(sides[0], is_prose).concat() != substance(sides[1], is_prose).concat() {
                found.push((sides[0].join("\n"), sides[1].join("\n")));
            }
        }
    }
    found
}

/// Whether `new` has all of `old`, with more lines or with more entries in a list such as that of
/// a function's arguments.
fn only_adds(old: &[String], new: &[String]) -> bool {
    fn entries(lines: &[String]) -> impl Iterator<Item = &str> {
        let pieces = lines.iter().flat_map(|line| line.split([',', '(', ')', '[', ']', '{', '}']));
        pieces.filter(|piece| !piece.is_empty())
    }
    let mut rest = entries(new);
    entries(old).all(|entry| rest.any(|other| other == entry))
}

/// The lines without their white space or their kind of quotation marks, and without comments in code.
fn substance(lines: &[&str], is_prose: bool) -> Vec<String> {
    let is_comment = |line: &str| {
        ["//", "/*", "*/", "* ", "# ", "-- "].iter().any(|sign| line.starts_with(sign))
    };
    let lines = lines.iter().map(|line| line.trim()).filter(|line| !line.is_empty());
    let said = lines.filter(|line| is_prose || !is_comment(line));
    let bare =
        said.map(|line| if is_prose { line } else { line.split(" // ").next().unwrap_or(line) });
    let alike = bare.map(|line| line.trim_end_matches([',', ';', ' ']).replace('\'', "\""));
    alike.map(|line| line.split_whitespace().collect()).collect()
}

/// The lines of the newer text that stand where `cited` did in the older.
fn counterpart(cited: &Range<usize>, hunks: &[diff::Change]) -> Range<usize> {
    let mut range = cited.clone();
    for hunk in hunks.iter().take_while(|hunk| hunk.old.start < cited.end) {
        if hunk.old.end <= cited.start {
            range.start = hunk.new.end + (cited.start - hunk.old.end);
        } else if hunk.old.start <= cited.start {
            range.start = hunk.new.start;
        }
        range.end = hunk.new.end + cited.end.saturating_sub(hunk.old.end);
    }
    range
}
