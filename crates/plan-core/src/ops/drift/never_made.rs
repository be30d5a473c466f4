//! `never-made`: a ticked step or task says that it creates a file, and git never had one.

use std::collections::HashSet;
use std::sync::Arc;

use super::blocks::{Block, Form, blocks};
use super::history::{History, current_at};
use super::inquiry::Inquiry;
use super::named_files::{NamedFile, named_files};
use super::sign::Sign;
use super::{DriftKind, DriftPlace};
use crate::model::{Badge, Entity};
use crate::text::{Source, Span, lines, path};

const HINT: &str = "make the file, name the one that was made, or clear the box";

/// The words with which a step starts that makes a file.
const MAKING: &[&str] = &["create", "created", "add", "added", "write", "implement"];

/// The words that lead to the file which a step makes, and not to one that it uses.
const PLACING: &[&str] = &["in", "at", "file", "new"];

/// Just after the path, these words say that the file need not be made.
const HEDGING: &[&str] = &["if", "or", "optional"];

/// Anywhere in the step, these words say that it was not.
const EXCUSING: &[&str] =
    &["instead", "rather", "covered", "skipped", "deferred", "integrated", "merged"];

/// In the name of a file, these stand for a number or a date that is not known yet.
const PLACEHOLDERS: &[&str] = &["NNN", "XXX", "YYYY"];

/// A project may be meant to have these folders and kinds of file before it has any of them.
const USUAL_FOLDERS: &[&str] = &["src", "lib", "test", "tests", "docs", "scripts"];
const USUAL_EXTENSIONS: &[&str] = &[
    "c", "cpp", "cs", "dart", "go", "java", "js", "jsx", "kt", "php", "py", "rb", "rs", "sh",
    "sql", "swift", "ts", "tsx",
];

/// Two files in one folder whose names start with this many of the same letters are likely to be one.
const SAME_START: usize = 6;

struct Claim<'a> {
    entity: &'a Entity,
    source: &'a Arc<Source>,
    named: NamedFile,
}

pub(super) fn find(inquiry: &Inquiry) -> Vec<Sign> {
    let history = &inquiry.history;
    if history.facts.is_cut {
        return Vec::new();
    }
    let entities = inquiry.plan.entity_graph().entities().map(|(_, entity)| entity);
    let mut claims: Vec<_> = entities
        .filter(|entity| !entity.is_retired() && !entity.is_shelved)
        .flat_map(claims)
        .collect();
    claims.retain(|claim| history.ending_with(&claim.named.path).next().is_none());
    if claims.is_empty() {
        return Vec::new();
    }
    let known = Known::of(history);
    let mut seen = HashSet::new();
    claims.retain(|claim| {
        known.would_show(history, &claim.named.path)
            && seen.insert((&claim.source.path, claim.named.span.start))
            && is_news(inquiry, claim)
    });
    let paths: Vec<_> = claims.iter().map(|claim| claim.named.path.as_str()).collect();
    let missing = inquiry.repository.missing(&paths);
    claims.retain(|claim| missing.contains(&claim.named.path));
    claims.iter().map(sign).collect()
}

fn sign(Claim { entity, source, named }: &Claim) -> Sign {
    let message =
        format!("{} is ticked for creating {}, which git never had", entity.id, named.path);
    let place = DriftPlace::new(&entity.id, source, &named.span, &named.path);
    Sign { cause: source.path.clone(), ..Sign::new(DriftKind::NeverMade, place, message, HINT) }
}

/// The files that the ticked parts of `entity` say that they make.
fn claims(entity: &Entity) -> Vec<Claim<'_>> {
    let mut ticked: Vec<(&Arc<Source>, Span)> = Vec::new();
    if entity.is_part_of_file() && entity.is_achieved() {
        ticked.push((&entity.source, entity.body.clone()));
    }
    for step in entity.steps.iter().filter(|step| step.done) {
        ticked.push((&step.source, step.span.clone()));
    }
    for criterion in entity.criteria.iter().filter(|criterion| criterion.checked) {
        let text = &criterion.source.text;
        let start = lines::start(text, criterion.mark.start);
        let reach = text.floor_char_boundary(criterion.mark.end + 2 * criterion.text.len() + 8);
        let own = blocks(text, start..reach).into_iter().next();
        ticked.extend(own.map(|block| (&criterion.source, block.span)));
    }
    let mut claims = Vec::new();
    for (source, span) in ticked {
        let blocks = blocks(&source.text, span);
        // A box that is still open starts a part of its own.
        for block in blocks.iter().take_while(|block| block.is_ticked != Some(false)) {
            let made = made_by(source, block).into_iter();
            claims.extend(made.map(|named| Claim { entity, source, named }));
        }
    }
    if !entity.steps.is_empty() && entity.steps.iter().all(|step| step.done) {
        let new = entity.files.iter().filter(|file| file.badge == Some(Badge::New));
        for file in new
            .filter(|file| !is_hedged(entity.text(file.name.end..file.span.end.max(file.name.end))))
        {
            let named = named_files(&entity.source, file.name.clone()).pop();
            let named = named.map(|named| NamedFile { path: file.path.clone(), ..named });
            claims.extend(named.map(|named| Claim { entity, source: &entity.source, named }));
        }
    }
    claims
}

/// The files in "Create `a.rs` and `b.rs`" or "Create the timer in a/b.rs".
fn made_by(source: &Source, block: &Block) -> Vec<NamedFile> {
    let text = &source.text;
    let mut made: Vec<NamedFile> = Vec::new();
    if block.form == Form::Code {
        return made;
    }
    let files = named_files(source, block.span.clone()).into_iter();
    // Without a folder, it may be the name of a product or a method.
    let is_file = |file: &NamedFile| {
        file.path.contains('/') || text[..file.span.start].ends_with('`') && is_usual(&file.path)
    };
    for named in files.filter(|file| !file.is_link && is_file(file)) {
        let is_made = match made.last() {
            Some(last) => {
                let between = &text[last.span.end..named.span.start];
                ["", "and"].contains(&between.trim_matches(['`', ',', ' ', '\r', '\n']))
            }
            None => says_to_make(&text[block.span.start..named.span.start]),
        };
        if !is_made {
            break;
        }
        made.push(named);
    }
    let rest = |last: &NamedFile| &text[last.span.end.min(block.span.end)..block.span.end];
    if made.last().is_some_and(|last| is_hedged(rest(last))) {
        made.clear();
    }
    made
}

/// Goes by what comes before the path.
fn says_to_make(lead: &str) -> bool {
    let lead = lead.to_lowercase();
    // Labels such as `T001`, `[P]` and `Step 2:` come before the verb.
    let is_label =
        |word: &&str| word.starts_with('[') || word.contains(|c: char| c.is_ascii_digit());
    let words = lead.split_whitespace().filter(|word| !is_label(word));
    let words = words.map(|word| word.trim_matches(|c: char| !c.is_alphabetic()));
    let words: Vec<_> = words.filter(|word| !["", "step", "task"].contains(word)).collect();
    match words[..] {
        ["new", "file"] => true,
        _ if words.iter().any(|word| EXCUSING.contains(word)) => false,
        [verb] | [verb, .., "new", "file"] => MAKING.contains(&verb),
        // Most things that are added go into a file that is there already.
        [verb, .., last] => {
            MAKING.contains(&verb) && !verb.starts_with("add") && PLACING.contains(&last)
        }
        [] => false,
    }
}

fn is_usual(path: &str) -> bool {
    USUAL_EXTENSIONS.contains(&extension(path))
}

/// Goes by what follows the path.
fn is_hedged(rest: &str) -> bool {
    let mut words = rest.split(|c: char| !c.is_alphabetic()).filter(|word| !word.is_empty());
    let is_among = |list: &[&str], word| list.iter().any(|one| one.eq_ignore_ascii_case(word));
    words.clone().take(3).any(|word| is_among(HEDGING, word))
        || words.any(|word| is_among(EXCUSING, word))
}

/// What the repository has had, as far as that shows whether a path could be one of its own.
#[derive(Default)]
struct Known<'a> {
    /// The name of each folder.
    folders: HashSet<&'a str>,
    extensions: HashSet<&'a str>,
    /// The [`likeness`] of each file.
    names: HashSet<String>,
    /// The [`start`] of each file.
    starts: HashSet<(&'a str, &'a str)>,
}

impl<'a> Known<'a> {
    fn of(history: &History<'a>) -> Self {
        let mut known = Self::default();
        for path in history.paths() {
            known.folders.extend(path::parent(path).split('/'));
            known.extensions.insert(extension(path));
            known.names.insert(likeness(path));
            known.starts.extend(start(path));
        }
        known
    }

    /// Whether git would have had a file like the one at `path`, had the step been done here. A file
    /// that was made in another folder, or with another spelling, was made.
    fn would_show(&self, history: &History, path: &str) -> bool {
        let top = path.split_once('/').map(|(top, _)| top);
        // A folder that git has as one entry is a submodule or a link.
        let mut folders = path.match_indices('/').map(|(at, _)| &path[..at]);
        top.is_none_or(|top| self.folders.contains(top) || USUAL_FOLDERS.contains(&top))
            && (self.extensions.contains(extension(path)) || is_usual(path))
            // A number is mostly the start of a longer name.
            && path::stem(path).contains(char::is_alphabetic)
            && !PLACEHOLDERS.iter().any(|placeholder| path.contains(placeholder))
            && !self.names.contains(&likeness(path))
            && !start(path).is_some_and(|start| self.starts.contains(&start))
            && !folders.any(|folder| history.ever_had(folder))
    }
}

/// The name of a file's folder, and the first letters of its own.
fn start(path: &str) -> Option<(&str, &str)> {
    Some((path::file_name(path::parent(path)), path::stem(path).get(..SAME_START)?))
}

fn extension(path: &str) -> &str {
    path::file_name(path).rsplit('.').next().unwrap_or_default()
}

/// The letters of a file's name. Where many files have that name, those of its folder come first.
fn likeness(path: &str) -> String {
    const COMMON: &[&str] =
        &["index", "mod", "main", "__init__", "page", "route", "layout", "readme"];
    let stem = path::stem(path).to_lowercase();
    let folder =
        if COMMON.contains(&stem.as_str()) { path::file_name(path::parent(path)) } else { "" };
    // A plan is often named after the code that it asks for.
    let kind = if path::is_markdown(path) { "md" } else { "" };
    format!("{folder}{stem}{kind}").to_lowercase().replace(|c: char| !c.is_alphabetic(), "")
}

/// Whether the claim was not yet made at the base.
fn is_news(inquiry: &Inquiry, claim: &Claim) -> bool {
    let Some(base) = inquiry.history.facts.base else { return true };
    let path = &claim.source.path;
    let versions = inquiry.history.versions(path);
    let Some(then) = current_at(&versions, base).and_then(|at| inquiry.parsed(path, &versions[at]))
    else {
        return true;
    };
    !then
        .entities
        .iter()
        .flat_map(|entity| claims(entity))
        .any(|old| old.named.path == claim.named.path)
}
