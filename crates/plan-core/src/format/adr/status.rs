//! The word that states a status, among whatever else a record says about it.

use super::fields::{Place, Shape, is_table_head};
use crate::model::Entity;
use crate::schema::{Stage, Status};
use crate::text::date::starts_with_date;
use crate::text::words::squeeze;
use crate::text::{Span, lines};

/// What a record without a status is taken to be, unless another supersedes it.
pub(super) const ACCEPTED: &str = "accepted";
pub(super) const SUPERSEDED: &str = "superseded";
pub(super) const PROPOSED: &str = "proposed";

const SETTABLE: [&str; 5] = [PROPOSED, ACCEPTED, "rejected", "deprecated", SUPERSEDED];

const UPCOMING: &str = "pending, draft, proposal, open, new, deferred, postponed, on hold, \
    in review, under review, in discussion, under discussion, in consideration, in progress";
const ACHIEVED: &str = "approved, adopted, agreed, decided, active, final, done, merged, complete, \
    completed, implemented, implementable, partially implemented, partially accepted, amended, \
    partly superseded, partially superseded, partly superceded, partially superceded, \
    superseded in part, superceded in part";
const RETIRED: &str = "superceded, replaced, obsolete, obsoleted, withdrawn, abandoned, declined, \
    reverted, retired, cancelled, canceled, not accepted";

/// The signs for a box that is ticked.
pub(super) const TICKED: [char; 2] = ['☑', '☒'];

/// The most words in a status.
const MOST_WORDS: usize = 3;

/// A status, and where a record states it.
#[derive(Debug, Clone)]
pub(super) struct Stated {
    pub place: Place,
    /// Such as `Accepted` or `Partly superseded`.
    pub words: Span,
}

fn status(name: &str, stage: Stage) -> Status {
    Status { name: name.to_owned(), stage }
}

/// The statuses that an edit can write. The first is that of a new record.
pub(super) fn settable() -> Vec<Status> {
    SETTABLE.iter().map(|name| status(name, Stage::of(name))).collect()
}

pub(super) fn is_settable(written: &str) -> bool {
    SETTABLE.iter().any(|name| name.eq_ignore_ascii_case(written))
}

/// The other statuses that are understood.
pub(super) fn others() -> Vec<Status> {
    let mut all = Vec::new();
    let lists =
        [(UPCOMING, Stage::Upcoming), (ACHIEVED, Stage::Achieved), (RETIRED, Stage::Retired)];
    for (names, stage) in lists {
        all.extend(names.split(", ").map(|name| status(name, stage)));
    }
    all
}

/// Whether `text` starts with a status that is understood in every project.
pub(super) fn starts_with_known(text: &str) -> bool {
    let text = text.trim_start_matches(|c: char| !c.is_alphabetic());
    let mut known = [UPCOMING, ACHIEVED, RETIRED].iter().flat_map(|names| names.split(", "));
    let starts_it =
        |name: &str| text.get(..name.len()).is_some_and(|start| start.eq_ignore_ascii_case(name));
    SETTABLE.into_iter().any(starts_it) || known.any(starts_it)
}

/// Whether a status says that another record has taken the place of this one, in whole or in part.
pub(super) fn implies_successor(status: &str) -> bool {
    let status = status.to_ascii_lowercase();
    [SUPERSEDED, "superceded", "replaced"].iter().any(|word| status.contains(word))
}

impl Stated {
    /// The status at a place. It is the first that is stated there, unless a later line says
    /// `Superseded by`: adr-tools adds that under any status but a plain `Accepted`. Of a history,
    /// whose lines have dates, it is the latest.
    pub(super) fn at(entity: &Entity, place: &Place) -> Option<Self> {
        let text = &entity.source.text;
        let mut current: Option<Span> = None;
        let mut since = None;
        for line in lines::spans(text, place.value.clone()) {
            let is_head = place.shape == Shape::Section && is_table_head(text, &line);
            if is_head && !starts_with_known(&text[line.clone()]) {
                continue;
            }
            let Some(words) = leading_words(entity, line.clone()) else { continue };
            let words = after_arrows(entity, words, line.end);
            let stated = Self { place: place.clone(), words: words.clone() };
            let written = &text[words.clone()];
            let is_retired = entity.schema.stage_of(written) == Stage::Retired;
            let is_entry = text[line.start..words.start].contains(['|', '-']);
            let is_wrapped =
                current.is_some() && written.starts_with(char::is_lowercase) && !is_entry;
            if is_retired && implies_successor(written) && stated.says_by(text) && !is_wrapped {
                if !names_nothing(&text[words.end..line.end]) {
                    return Some(stated);
                }
                continue;
            }
            let day = first_day(&text[line.clone()]);
            // Within one day, a proposal comes before whatever became of it.
            let was_proposed =
                current.clone().is_some_and(|it| text[it].eq_ignore_ascii_case(PROPOSED));
            let is_newer = since.is_some() && (day > since || day == since && was_proposed);
            let is_later = is_newer && is_settable(written) && !is_wrapped;
            let is_first =
                current.is_none() && !is_remark(&text[words.start..line.end], place.shape);
            if is_first || is_later {
                current = Some(words);
                since = day;
            }
        }
        Some(Self { place: place.clone(), words: current? })
    }

    pub(super) fn name(&self, text: &str) -> String {
        squeeze(&text[self.words.clone()])
    }

    /// Whether it goes on to say by what or by whom.
    pub(super) fn says_by(&self, text: &str) -> bool {
        let rest = &text[self.words.end..lines::end(text, self.words.end)];
        let next =
            rest.split(|c: char| !c.is_alphabetic()).find(|word| !matches!(*word, "" | "on"));
        next.is_some_and(|word| word.eq_ignore_ascii_case("by"))
    }
}

pub(super) fn has_arrow(text: &str) -> bool {
    ["→", "⇒", "->", "=>"].iter().any(|arrow| text.contains(arrow))
}

pub(super) fn first_day(line: &str) -> Option<&str> {
    let (at, _) = line.match_indices('2').find(|&(at, _)| starts_with_date(&line[at..]))?;
    line.get(at..at + "2026-01-31".len())
}

/// The last status of `Proposed → Accepted`. With more words, such as "on merge", that is yet to come.
fn after_arrows(entity: &Entity, first: Span, line_end: usize) -> Span {
    let mut last = first.clone();
    loop {
        let rest = entity.text(last.end..line_end);
        let Some(next) = rest.find(char::is_alphabetic) else { return last };
        if !has_arrow(&rest[..next]) || !starts_with_known(rest) {
            return if implies_successor(entity.text(last.clone())) { last } else { first };
        }
        let Some(words) = leading_words(entity, last.end + next..line_end) else { return first };
        last = words;
    }
}

/// Whether the rest of a `Superseded by` line is left as its template had it, as in `by: none`.
fn names_nothing(rest: &str) -> bool {
    let rest = rest.trim_start_matches(|c: char| !c.is_alphabetic()).get("by".len()..);
    let rest = rest.unwrap_or_default().trim_start_matches([':', '*', '_', ' ']).trim_end();
    let words = rest.trim_matches(|c: char| !c.is_alphanumeric()).to_ascii_lowercase();
    let is_a_dash = words.is_empty() && !rest.is_empty();
    is_a_dash || ["none", "n/a", "na", "nothing"].contains(&words.as_str())
}

/// Whether a line under the heading says something other than the status, as `Amends …` does.
fn is_remark(line: &str, shape: Shape) -> bool {
    const STARTS: [&str; 7] =
        ["supersedes", "supercedes", "amends", "replaces", "relates", "related", "date"];
    let first = line.split(|c: char| !c.is_alphabetic()).next().unwrap_or_default();
    let is_amended_by = shape == Shape::Section && line.starts_with("Amended by");
    is_amended_by || STARTS.iter().any(|start| start.eq_ignore_ascii_case(first))
}

/// The words that a line starts with: the longest known status, or else all up to the first sign.
pub(super) fn leading_words(entity: &Entity, line: Span) -> Option<Span> {
    let text = &entity.source.text;
    let start = first_letter(entity, line.clone())?;
    let mut ends = Vec::new();
    let mut at = start;
    while ends.len() < MOST_WORDS {
        let rest = &text[at..line.end];
        let after = rest.trim_start_matches(|c: char| c.is_alphabetic() || c == '-');
        let word = rest[..rest.len() - after.len()].trim_end_matches('-');
        if word.is_empty() || word.eq_ignore_ascii_case("by") && at > start {
            break;
        }
        ends.push(at + word.len());
        at = line.end - text[at + word.len()..line.end].trim_start_matches(' ').len();
    }
    let is_known = |end: &&usize| entity.schema.meaning_of(&squeeze(&text[start..**end])).is_some();
    let end = *ends.iter().rfind(is_known).or(ends.last())?;
    // A language without spaces may have a whole sentence here.
    Some(start..end.min(text.floor_char_boundary(start + 100)))
}

/// Where the words of a line start, after any sign, date, comment, struck text or label.
fn first_letter(entity: &Entity, line: Span) -> Option<usize> {
    let mut rest = entity.text(line.clone()).trim_start();
    // Of a list of boxes only the ticked one counts, and `[//]: #` starts a comment.
    let unmarked = rest.trim_start_matches(['-', '*', '+', ' ']);
    if unmarked.starts_with("[//]") {
        return None;
    }
    if ["[ ]", "[x]", "[X]"].iter().any(|mark| unmarked.starts_with(mark)) {
        rest = unmarked.split_once("[x]").or_else(|| unmarked.split_once("[X]"))?.1;
    }
    if unmarked.starts_with('☐') {
        rest = unmarked.split_once(TICKED)?.1;
    }
    loop {
        rest = rest.trim_start_matches(|c: char| !c.is_alphabetic() && !"~<:".contains(c));
        let skipped = if let Some(struck) = rest.strip_prefix("~~") {
            struck.split_once("~~")?.1
        } else if rest.starts_with("<!--") {
            rest.split_once("-->")?.1
        } else if rest.starts_with('<') {
            rest.split_once('>')?.1
        } else if let Some(after) = rest.strip_prefix([':', '~']) {
            // A sign such as `:white_check_mark:` has no space in it.
            let name = after.trim_start_matches(|c: char| c.is_ascii_alphanumeric() || c == '_');
            name.strip_prefix(':').unwrap_or(after)
        } else if let Some(after) =
            rest.strip_prefix("Status").filter(|r| r.starts_with([':', '*']))
        {
            after.trim_start_matches([':', '*'])
        } else {
            let at = line.end - rest.len();
            return (!rest.is_empty() && !entity.is_hidden(at)).then_some(at);
        };
        rest = skipped;
    }
}
