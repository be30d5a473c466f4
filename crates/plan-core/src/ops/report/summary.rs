//! The first paragraph of a resolution, as one line of plain text.

use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};

use crate::model::Entity;
use crate::schema::SectionRole;
use crate::syntax::Outline;
use crate::text::words::squeeze;
use crate::text::{Splice, lines};

/// A longer paragraph is cut after a sentence, or failing that after a word.
const MOST_BYTES: usize = 300;

/// How much of a resolution is looked at.
const READ_BYTES: usize = 16 << 10;

/// What starts a line that records a fact, and says nothing of the work.
const LABELS: [&str; 8] =
    ["completed", "date", "branch", "branches", "pr", "prs", "commit", "commits"];

/// A paragraph, or the items at the top of a list.
enum Block {
    Paragraph(String),
    List(Vec<String>),
}

pub(super) fn of(entity: &Entity) -> Option<String> {
    let section = entity.sections_of(SectionRole::Resolution).next_back()?;
    let text = latest(entity.section_text(section));
    let text = with_ids_for_tags(&text[..text.floor_char_boundary(READ_BYTES)]);
    let prose: Vec<_> =
        lines::split(&text).filter(|line| !is_labelled(line) && !is_bold_heading(line)).collect();
    let mut blocks = blocks(&prose.join("\n")).into_iter();
    let summary = match blocks.next()? {
        Block::List(items) => of_list(&items)?,
        Block::Paragraph(lead) if lead.ends_with(':') => introduced(&lead, blocks.next())?,
        Block::Paragraph(text) => text,
    };
    Some(shortened(&summary))
}

/// An item that was resolved again has each resolution after a rule, with its own date.
fn latest(text: &str) -> &str {
    let mut start = 0;
    for line in lines::spans(text, 0..text.len()) {
        let rest = &text[line.end..];
        if &text[line] == "---" && rest.trim_start().starts_with("Completed:") {
            start = text.len() - rest.len();
        }
    }
    &text[start..]
}

fn is_labelled(line: &str) -> bool {
    let label = line.split_once(':').map(|(label, _)| label.trim_matches(['-', '*', '+', ' ']));
    let is_known = |word: &str| LABELS.iter().any(|known| known.eq_ignore_ascii_case(word));
    // One more word may follow, as in `Branch name:`.
    let words = label.map(|label| Vec::from_iter(label.split(' '))).unwrap_or_default();
    matches!(words[..], [first] | [first, "name" | "series" | "on" | "hash"] if is_known(first))
}

/// A line in bold that is no sentence stands for a heading.
fn is_bold_heading(line: &str) -> bool {
    let inside = line.trim_end().strip_prefix("**").and_then(|rest| rest.strip_suffix("**"));
    inside.is_some_and(|words| !words.contains("**") && !words.ends_with(['.', '!']))
}

/// A reference becomes its id, and any other tag nothing.
fn with_ids_for_tags(text: &str) -> String {
    let mut splices = Vec::new();
    for tag in Outline::of(text).tags(text).into_iter().filter(|tag| tag.fault.is_none()) {
        let id = text[tag.span.clone()].split(['"', '\'']).nth(1).filter(|_| tag.name == "ref");
        splices.push(Splice::replace(tag.span, id.unwrap_or_default()));
    }
    Splice::apply(text, splices)
}

/// The blocks of prose. Headings, code blocks, tables and nested lists are left out.
fn blocks(markdown: &str) -> Vec<Block> {
    let mut blocks = Vec::new();
    let mut items = Vec::new();
    let mut words = String::new();
    let mut lists = 0;
    for event in Parser::new_ext(markdown, Options::ENABLE_TABLES) {
        match event {
            Event::Start(Tag::List(_)) => lists += 1,
            Event::End(TagEnd::List(_)) => {
                lists -= 1;
                if lists == 0 && !items.is_empty() {
                    blocks.push(Block::List(std::mem::take(&mut items)));
                }
            }
            _ if lists > 1 => {}
            Event::End(TagEnd::Item) => items.extend(take_line(&mut words)),
            Event::End(TagEnd::Paragraph) if lists == 0 => {
                blocks.extend(take_line(&mut words).map(Block::Paragraph));
            }
            Event::End(TagEnd::Heading(_) | TagEnd::CodeBlock | TagEnd::Table) => words.clear(),
            Event::Text(text) => words += &text,
            // The `<T>` of `Vec<T>` is text.
            Event::InlineHtml(html) if !html.starts_with("<!--") => words += &html,
            Event::Code(code) => words.extend(["`", &code, "`"]),
            Event::SoftBreak | Event::HardBreak | Event::End(TagEnd::Paragraph) => words.push(' '),
            _ => {}
        }
    }
    blocks
}

fn take_line(words: &mut String) -> Option<String> {
    Some(squeeze(&std::mem::take(words))).filter(|line| !line.is_empty())
}

/// A short list is given whole. Of a long one the first item stands for the rest, unless that names a
/// file, as a log of changes does.
fn of_list(items: &[String]) -> Option<String> {
    let clauses: Vec<_> = items.iter().map(|item| item.trim_end_matches(['.', ';', ':'])).collect();
    let whole = clauses.join("; ");
    if whole.len() <= MOST_BYTES || items.len() == 1 {
        return Some(whole + ".");
    }
    let first = clauses.first()?;
    (!first.split([' ', '`', '(', ')']).any(is_file_name)).then(|| format!("{first}."))
}

fn is_file_name(word: &str) -> bool {
    let (name, extension) =
        word.trim_end_matches([':', ',', '.']).rsplit_once('.').unwrap_or_default();
    name.len() > 1
        && (1..=4).contains(&extension.len())
        && extension.bytes().all(|byte| byte.is_ascii_lowercase())
}

/// A paragraph that ends in a colon is only whole with what follows it.
fn introduced(lead: &str, next: Option<Block>) -> Option<String> {
    if let Some(end) = lead.rfind(". ") {
        return Some(lead[..=end].to_owned());
    }
    let rest = match next {
        Some(Block::List(items)) => of_list(&items),
        Some(Block::Paragraph(text)) => Some(text),
        None => None,
    };
    let is_sentence = lead.split(' ').count() > 3;
    match rest {
        Some(rest) if !is_sentence => Some(rest),
        Some(rest) if lead.len() + rest.len() < MOST_BYTES => Some(format!("{lead} {rest}")),
        _ => is_sentence.then(|| format!("{}.", lead.trim_end_matches(':'))),
    }
}

/// It is never cut inside code or brackets, where it can be helped.
fn shortened(text: &str) -> String {
    if text.len() <= MOST_BYTES {
        return text.to_owned();
    }
    let mut sentence_end = None;
    let mut word_end = None;
    let mut is_in_code = false;
    let mut brackets = 0_usize;
    for (at, c) in text.char_indices().take_while(|&(at, _)| at <= MOST_BYTES) {
        match c {
            '`' => is_in_code = !is_in_code,
            _ if is_in_code => {}
            '(' => brackets += 1,
            ')' => brackets = brackets.saturating_sub(1),
            '。' => sentence_end = Some(at + c.len_utf8()),
            ' ' if brackets == 0 && ends_sentence(&text[..at]) => sentence_end = Some(at),
            ' ' if brackets == 0 => word_end = Some(at),
            _ => {}
        }
    }
    if let Some(end) = sentence_end {
        return text[..end].to_owned();
    }
    let end = word_end.unwrap_or_else(|| text.floor_char_boundary(MOST_BYTES));
    format!("{}…", text[..end].trim_end_matches([',', ';', ':', '—', ' ']))
}

fn ends_sentence(text: &str) -> bool {
    let is_short_form = ["e.g.", "i.e.", " vs.", " incl."].iter().any(|form| text.ends_with(form));
    text.ends_with(['.', '!', '?']) && !is_short_form
}
