//! Edits the prose of a feature's spec, and the words of a task.

use super::Layout;
use crate::format::shared::content::{self, items, title};
use crate::format::shared::prose;
use crate::format::{Content, Document};
use crate::model::{Entity, Reference};
use crate::schema::{Relation, Schema};
use crate::text::words::squeeze;
use crate::text::{Span, Splice, lines, path};
use crate::{Error, Result};

pub(super) fn splices(
    layout: &Layout,
    document: &Document,
    entity: &Entity,
    change: &Content,
) -> Result<Vec<Splice>> {
    if !entity.kind.is_task() {
        return match *change {
            Content::Title(new) => title::set(entity, new, &label(layout, entity)),
            _ => content::splices_without_criteria(document, entity, change),
        };
    }
    let refusal = |what: &str| {
        let message = format!("a task of {} has no {what}", layout.tool);
        Err(Error::invalid(message)
            .with_hint("change its words with `title` or `replace`, or create a task"))
    };
    match *change {
        Content::Title(new) => Ok(vec![retitle(layout, entity, new)]),
        Content::SetSection { .. } => refusal("sections"),
        Content::AddCriterion(text) => {
            let Some(last) = items::last_criterion(entity, &entity.body) else {
                return refusal("criteria");
            };
            let words = format!("[ ] {}", prose::line(text, Schema::built_in()));
            Ok(vec![items::add_after(entity, entity.criterion_block(last), &words)])
        }
        _ => content::splices(document, entity, change, Schema::built_in()),
    }
}

/// What is to stand before the first title of a feature. A heading such as "Bugfix Requirements" stays.
fn label(layout: &Layout, feature: &Entity) -> String {
    let heading = feature.text(feature.title_span.clone()).trim_start_matches(['#', ' ']);
    let usual = layout.title_label.split(' ').next().unwrap_or_default();
    if heading.contains(usual) && !heading.contains([':', '：']) {
        return format!("{heading}:");
    }
    layout.title_label.to_owned()
}

/// Keeps the number, the tags, and what the old words cite or wait for.
fn retitle(layout: &Layout, task: &Entity, title: &str) -> Splice {
    let text = &task.source.text;
    let all = task.text(task.title_span.clone());
    let old = all.trim_start_matches(|c: char| c.is_whitespace() || ":：–—|".contains(c));
    let old = old.strip_prefix("- ").unwrap_or(old);
    let words = task.title_span.end - old.len()..task.title_span.end;
    let before = &text[task.head.start..words.start];

    let mut new =
        if before.ends_with(char::is_whitespace) { String::new() } else { " ".to_owned() };
    new += &prose::line(title, Schema::built_in());
    // The old words may have closed the bold or the strike that the number opened.
    for sign in ["**", "~~"] {
        if before.matches(sign).count() % 2 == 1 {
            new += sign;
        }
    }
    new += &citations(layout, task, &words, title);
    if old.ends_with("(P)") && !new.ends_with("(P)") {
        new += " (P)";
    }
    Splice::replace(words, new)
}

/// The references in `words` that `title` does not make, each with a space before it.
fn citations(layout: &Layout, task: &Entity, words: &Span, title: &str) -> String {
    let text = &task.source.text;
    let feature = path::parent(&task.id);
    let says_depends =
        ["depend", "blocked by"].iter().any(|word| title.to_lowercase().contains(word));
    let is_lost = |reference: &&Reference| {
        let is_in_title = title.contains(&text[reference.span.clone()])
            && (reference.relation != Relation::BlockedBy || says_depends);
        words.contains(&reference.span.start) && !is_in_title
    };
    let mut kept = String::new();
    let mut done = words.start;
    let mut requirements = Vec::new();
    let mut blockers = Vec::new();
    for reference in task.references.iter().filter(is_lost) {
        if reference.span.start < done {
            continue;
        }
        let name = path::relative(&reference.target, feature).unwrap_or(&reference.target);
        let is_blocker = reference.relation == Relation::BlockedBy;
        match group_around(text, done..words.end, reference.span.start, layout) {
            Some(group) if !is_blocker || text[group.clone()].to_lowercase().contains("depend") => {
                kept += &format!(" {}", squeeze(&text[group.clone()]));
                done = group.end;
            }
            _ if is_blocker => blockers.push(name),
            _ => requirements.push(name),
        }
    }
    if !requirements.is_empty() {
        kept += &format!(" ({})", requirements.join(", "));
    }
    if !blockers.is_empty() {
        let [before, after] = layout.dependency;
        kept += &format!("{before}{}{after}", blockers.join(", "));
    }
    kept
}

/// The brackets or the emphasis around `at`, if they hold little else than citations.
fn group_around(text: &str, within: Span, at: usize, layout: &Layout) -> Option<Span> {
    const MOST_OTHER_WORDS: usize = 3;
    let before = &text[within.start..at];
    if layout.has_subtasks {
        let line = lines::start(text, at).max(within.start);
        return Some(line + text[line..at].rfind(" _")?..lines::end(text, at).min(within.end));
    }
    let open = before.rfind(['(', '[']).filter(|&open| !before[open..].contains([')', ']']))?;
    let group = within.start + open..at + text[at..within.end].find([')', ']'])? + 1;
    let others =
        text[group.clone()].split_whitespace().filter(|word| word.contains(char::is_lowercase));
    (others.count() <= MOST_OTHER_WORDS && !text[group.start + 1..group.end].contains(['(', '[']))
        .then_some(group)
}
