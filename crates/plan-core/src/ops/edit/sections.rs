//! The changes to whole sections.

use super::EditInput;
use super::stage::{PROSE, Work};
use crate::format::Content;
use crate::model::{Entity, Section};
use crate::ops::FieldChange;
use crate::schema::SectionRole;
use crate::syntax::Outline;
use crate::syntax::inline::heading_text;
use crate::text::lines;
use crate::text::words::{excerpt, leading_number, several, squeeze};
use crate::{Error, ErrorCode, Result};

/// One section to set, or to remove.
pub(super) struct Target<'a> {
    editor: usize,
    /// As it was given, with any `#` before it.
    name: &'a str,
    text: Option<&'a str>,
    is_new: bool,
}

pub(super) fn find<'a>(work: &mut Work, input: &'a EditInput) -> Result<Vec<Target<'a>>> {
    let to_remove = input.remove_section.iter().map(|name| (name.as_str(), None));
    let to_set = input.set_section.iter().map(|one| (one.name.as_str(), Some(one.text.as_str())));
    let mut targets: Vec<Target> = Vec::new();
    for (name, text) in to_remove.chain(to_set) {
        let title = plain(name);
        if title.is_empty() {
            return Err(Error::invalid("the name of a section is empty"));
        }
        let mut found = None;
        for editor in [work.criteria, PROSE] {
            found = section(work.entity(editor), name)?.map(|section| (editor, section)).or(found);
        }
        let role = work.entity(PROSE).schema.section_role(&title);
        let Some((editor, section)) = found else {
            if text.is_none() {
                return Err(not_found(work, &title));
            }
            if targets.iter().any(|other| plain(other.name).eq_ignore_ascii_case(&title)) {
                return Err(Error::invalid(format!("the section \"{title}\" is given twice")));
            }
            check_steps(input, &title, role == Some(SectionRole::Steps))?;
            // Where criteria have a file of their own, so have their numbered groups and the notes on them.
            let is_with_criteria = role.is_some() || leading_number(&title).is_some();
            let editor = if is_with_criteria { work.criteria } else { PROSE };
            targets.push(Target { editor, name, text, is_new: true });
            continue;
        };
        let has_steps =
            work.entity(editor).steps.iter().any(|step| section.span.contains(&step.span.start));
        check_steps(input, &title, has_steps || section.role == Some(SectionRole::Steps))?;
        work.reserve(editor, section.span, format!("the section \"{}\"", section.title))?;
        targets.push(Target { editor, name, text, is_new: false });
    }
    Ok(targets)
}

fn check_steps(input: &EditInput, title: &str, holds_steps: bool) -> Result<()> {
    if !holds_steps || input.changes_to_steps() == 0 {
        return Ok(());
    }
    let message = format!("the section \"{title}\" holds steps, and single steps are changed too");
    Err(Error::invalid(message).with_hint("do either the one or the other in one call"))
}

fn not_found(work: &Work, title: &str) -> Error {
    let mut titles = Vec::new();
    for editor in work.editors.iter().take(work.criteria + 1) {
        titles.extend(editor.entity().sections.iter().map(|section| section.title.as_str()));
    }
    let error = Error::invalid(format!("{} has no section \"{}\"", work.staged.id, excerpt(title)));
    if titles.is_empty() { error } else { error.with_hint(format!("it has {}", several(&titles))) }
}

pub(super) fn apply(work: &mut Work, targets: Vec<Target>) -> Result<()> {
    for Target { editor, name, text, is_new } in targets {
        let entity = work.entity(editor);
        let title = plain(name);
        let old = if is_new {
            None
        } else {
            Some(section(entity, name)?.ok_or_else(|| not_found(work, &title))?)
        };
        let old_title = old.as_ref().map_or("", |old| &old.title);
        let Some(text) = text else {
            let said = FieldChange::new("section", old_title, FieldChange::REMOVED);
            if let Some(old) = &old {
                work.apply(editor, Content::RemoveSection(old), Some(said))?;
            }
            continue;
        };
        let text = without_heading(text, &title);
        let is_for_parts = match &old {
            Some(old) => entity.holds_parts(old),
            None => entity.schema.section_role(&title).is_some_and(SectionRole::is_for_parts),
        };
        let said = FieldChange::new("section", old_title, if is_new { &title } else { old_title });
        let content = |keeps_boxes| Content::SetSection {
            old: old.as_ref(),
            name: &title,
            text,
            keeps_boxes,
        };
        match work.apply(editor, content(true), Some(said.clone())) {
            // In a section of prose, a box stays as it is only where it is no criterion.
            Err(error) if error.code == ErrorCode::UnsafeEdit && !is_for_parts => {
                work.apply(editor, content(false), Some(said))?;
            }
            result => result?,
        }
        if !text.trim().is_empty() && lacks_criteria(work.entity(editor), &title) {
            work.staged.warnings.push(format!(
                "\"{title}\" of {} holds no criterion; start each with `- [ ]`",
                work.staged.id
            ));
        }
    }
    Ok(())
}

/// Whether the section with this title is for criteria, and has none.
fn lacks_criteria(entity: &Entity, title: &str) -> bool {
    let role = Some(SectionRole::AcceptanceCriteria);
    let mut sections = entity.criteria.iter().filter_map(|one| entity.section_at(one.mark.start));
    entity.schema.section_role(title) == role && !sections.any(|section| section.role == role)
}

fn plain(name: &str) -> String {
    let name = name.trim();
    let after_signs = name.trim_start_matches('#');
    squeeze(if after_signs.starts_with(' ') { after_signs } else { name })
}

/// A caller may start the text with the heading of its section.
fn without_heading<'a>(text: &'a str, title: &str) -> &'a str {
    let start = text.trim_start();
    let (first, rest) = start.split_at(lines::end(start, 0));
    if first.starts_with('#') && plain(first).eq_ignore_ascii_case(title) { rest } else { text }
}

/// The one section that `name` means. A subsection is meant if no section has the name, unless that
/// is a usual one for a section. `##` or `###` before the name decides.
fn section(entity: &Entity, name: &str) -> Result<Option<Section>> {
    let title = plain(name);
    let is_deep = name.trim_start().starts_with("###");
    let may_be_deep = is_deep
        || !name.trim_start().starts_with("## ") && entity.schema.section_role(&title).is_none();
    let mut found = if is_deep { Vec::new() } else { called(&entity.sections, &title) };
    if found.is_empty() && may_be_deep {
        found = called(&subsections(entity), &title);
    }
    if found.len() < 2 {
        return Ok(found.pop());
    }
    let lines: Vec<_> =
        found.iter().map(|one| entity.source.position(one.span.start).line.to_string()).collect();
    let lines: Vec<_> = lines.iter().map(String::as_str).collect();
    let message =
        format!("{} has the section \"{title}\" on lines {}", entity.path(), several(&lines));
    Err(Error::invalid(message).with_hint("give one of them another heading first, with `replace`"))
}

/// The sections with this very title, or else those that differ by a remark in brackets, are an alias of
/// it, or have it as a label such as "Task 2".
fn called(sections: &[Section], title: &str) -> Vec<Section> {
    let bare = |title: &str| title.trim_end_matches([':', ' ']).to_lowercase();
    let marked_up = bare(&heading_text(&format!("# {title}")));
    let is_same = |other: &str| bare(other) == bare(title) || bare(other) == marked_up;
    let is_near = |section: &&Section| {
        let before_remark = section.title.split_once(" (").filter(|_| section.title.ends_with(')'));
        let label = section.title.split_once(':').filter(|_| title.ends_with(char::is_numeric));
        before_remark.into_iter().chain(label).any(|(start, _)| is_same(start))
            || section.role.is_some_and(|role| role.is_called(title))
    };
    let same: Vec<_> = sections.iter().filter(|section| is_same(&section.title)).cloned().collect();
    if same.is_empty() { sections.iter().filter(is_near).cloned().collect() } else { same }
}

fn subsections(entity: &Entity) -> Vec<Section> {
    let text = &entity.source.text;
    if entity.is_part_of_file() {
        return Vec::new();
    }
    let mut headings = Outline::of(text).headings;
    headings.retain(|heading| {
        let at = heading.span.start;
        !heading.nested && entity.body.contains(&at) && !entity.is_hidden(at)
    });
    let mut found = Vec::new();
    // Where the next heading of each level, or of a higher one, starts.
    let mut next = [entity.body.end; 7];
    for heading in headings.iter().rev() {
        let start = heading.span.start;
        let enclosure = entity.enclosures.iter().find(|enclosure| enclosure.contains(&start));
        let limit = enclosure.map_or(usize::MAX, |enclosure| lines::start(text, enclosure.end));
        let end = next[heading.level].min(limit);
        next[heading.level..].fill(start);
        if heading.level > 2 && heading.span.end <= end {
            let title = heading_text(&text[heading.span.clone()]);
            found.push(Section {
                title,
                role: None,
                heading: heading.span.clone(),
                span: start..end,
            });
        }
    }
    found.reverse();
    found
}
