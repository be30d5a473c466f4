//! Gives an entity another title. What stands around the old one stays, such as `Plan:` or a number.

use crate::Result;
use crate::format::shared::front_matter;
use crate::model::Entity;
use crate::syntax::inline::{escape_heading, heading_text};
use crate::syntax::tag::without_annotation;
use crate::text::words::squeeze;
use crate::text::{Span, Splice, lines};

/// `label` goes before the title where the entity had none.
pub(in crate::format) fn set(entity: &Entity, new: &str, label: &str) -> Result<Vec<Splice>> {
    let text = &entity.source.text;
    let Some(old) = entity.title.as_deref() else { return Ok(vec![first(entity, new, label)]) };
    // Front matter and the top heading may both have it, and then both change.
    let mut splices = Vec::new();
    let mut heading = Some(entity.title_span.clone());
    for field in &entity.attributes {
        let value = squeeze(&field.value);
        if field.span == entity.title_span {
            heading = Some(entity.head.clone()).filter(|head| {
                text[head.clone()].starts_with("# ")
                    && heading_text(&text[head.clone()]).contains(old)
            });
        } else if field.name != "title" || !value.ends_with(old) {
            continue;
        }
        let value = exchange(&value, old, new).unwrap_or_else(|| new.to_owned());
        splices.extend(front_matter::set_field(entity, &field.name, Some(&value))?);
    }
    splices.extend(heading.map(|heading| in_heading(text, heading, old, new)));
    Ok(splices)
}

/// `line` may also be an underlined heading, which has no `#`.
fn in_heading(text: &str, line: Span, old: &str, new: &str) -> Splice {
    let written = without_annotation(&text[line.clone()]);
    let end = line.start + written.len();
    let words = lines::trim(text, end - written.trim_start_matches('#').len()..end);
    let plain = |markdown: &str| heading_text(&format!("# {markdown}"));
    let written = &text[words.clone()];
    let meant = exchange(&plain(written), old, new).unwrap_or_else(|| new.to_owned());
    let as_written =
        exchange(written, old, &escape_heading(new)).filter(|line| plain(line) == meant);
    Splice::replace(words, as_written.unwrap_or_else(|| escape_heading(&meant)))
}

/// `whole` with `new` for `old`. A label before a title is more usual than one after it.
fn exchange(whole: &str, old: &str, new: &str) -> Option<String> {
    let at = whole.strip_suffix(old).map(str::len).or_else(|| whole.find(old))?;
    Some([&whole[..at], new, &whole[at + old.len()..]].concat())
}

fn first(entity: &Entity, new: &str, label: &str) -> Splice {
    let text = &entity.source.text;
    let heading = format!("# {}", format!("{label} {}", escape_heading(new)).trim_start());
    if entity.text(entity.title_span.clone()).starts_with('#') {
        return Splice::replace(entity.title_span.clone(), heading);
    }
    let start = entity.body.start;
    let rest = &text[start..];
    let breaks = super::items::line_breaks(&rest[..rest.len() - rest.trim_start().len()]);
    let gap = if rest.is_empty() { "\n" } else { &"\n\n"[breaks.min(2)..] };
    Splice::insert(start, format!("{}{heading}{gap}", if start == 0 { "" } else { "\n\n" }))
}
