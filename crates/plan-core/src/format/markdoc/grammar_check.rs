//! Tags that we read as they were meant, but Markdoc does not.

use crate::format::Check;
use crate::model::{Entity, Finding, Reference, Severity};
use crate::syntax::grammar;
use crate::syntax::tag::{self, Form, Tag};
use crate::text::words::excerpt;

pub(super) const CHECK: Check = Check::new(
    "markdoc-syntax",
    Severity::Info,
    "A tag such as one with single quotes is read as meant here, but not by Markdoc.",
    |checked| checked.each(check),
);

fn check(entity: &Entity) -> Vec<Finding> {
    let text = &entity.source.text;
    let is_unusual = |r: &&Reference| tag::usual_reference(entity.text(r.span.clone())).is_none();
    let references = entity.prose_references().filter(is_unusual);
    let closing = text[entity.body.end..].strip_prefix("{% /");
    let after_name = closing.and_then(|rest| rest.strip_prefix(entity.schema.name.as_str()));
    let closes_as_usual = after_name.is_some_and(|rest| rest.starts_with(" %}"));
    let mut starts = vec![entity.head.start];
    if !closes_as_usual {
        starts.push(entity.body.end);
    }
    starts.extend(references.map(|reference| reference.span.start));
    let mut findings = Vec::new();
    for at in starts {
        if text[at..].starts_with("{%") {
            findings.extend(objection(entity, at));
        }
    }
    findings.extend(second_id(entity));
    findings
}

fn objection(entity: &Entity, start: usize) -> Option<Finding> {
    let text = &entity.source.text;
    let hint = match grammar::tag_end(text, start) {
        Ok(_) if start != entity.head.start && is_unclosed_reference(text, start) => {
            "end it with /%}"
        }
        Err(at) => remedy(&text[start..at], &text[at..]),
        Ok(_) => {
            let name = text[start + 2..].trim_start().trim_start_matches('/');
            let mut letters = name.bytes().take_while(u8::is_ascii_alphabetic);
            if !letters.any(|letter| letter.is_ascii_uppercase()) {
                return None;
            }
            "write the name of the tag in lower case"
        }
    };
    let span = Tag::read(text, start).span;
    let says =
        format!("has a tag that Markdoc does not read: {}", excerpt(entity.text(span.clone())));
    Some(Finding::new(entity, span, &says, hint))
}

/// Whether it is a `ref` without its slash, and the next tag does not close it.
fn is_unclosed_reference(text: &str, start: usize) -> bool {
    let tag = Tag::read(text, start);
    if tag.form != Form::Open {
        return false;
    }
    let next =
        tag::starts(&text[tag.span.end..]).next().map(|at| Tag::read(text, tag.span.end + at));
    next.is_none_or(|next| next.form != Form::Close || next.name != tag.name)
}

/// How to mend a tag that Markdoc reads up to the end of `read`.
fn remedy(read: &str, rest: &str) -> &'static str {
    if read[2..].trim_start().starts_with('/') {
        "write a closing tag with only its name, as in {% /work %}"
    } else if rest.starts_with('\'') {
        "use double quotes"
    } else if rest.starts_with('\\') {
        "write a backslash as \\\\"
    } else if rest.trim_start().starts_with('=') || read.ends_with('=') && rest.starts_with(' ') {
        "leave no space around `=`"
    } else {
        "write each attribute as name=\"value\", with one plain space between them"
    }
}

/// To Markdoc `#name` is short for `id="name"`, and the last of the two counts.
fn second_id(entity: &Entity) -> Option<Finding> {
    let text = &entity.source.text;
    let id = entity.attribute("id")?;
    memchr::memchr(b'#', text.get(id.span.end..entity.head.end)?.as_bytes())?;
    let arguments = Tag::read(text, entity.head.start).arguments(text).ok()?;
    let shorthand = arguments.into_iter().rfind(|argument| {
        argument.span.start > id.span.start && text[argument.span.clone()].starts_with('#')
    })?;
    let says = format!("has {}, which Markdoc takes for its id", excerpt(&shorthand.value));
    Some(Finding::new(entity, shorthand.span, &says, "remove it"))
}

#[cfg(test)]
mod tests {
    use crate::rules::{found, named};

    fn in_text(text: &str) -> String {
        found(named("markdoc-syntax"), &[("plan/a.md".into(), text.into())]).join("\n")
    }

    #[test]
    fn each_liberty_has_its_remedy() {
        assert_eq!(
            in_text("{% work id='A' %}"),
            "1:1 A has a tag that Markdoc does not read: {% work id='A' %} (use double quotes)"
        );
        for (text, hint) in [
            ("{% work id=A %}", "name=\"value\""),
            ("{% work id = \"A\" %}", "no space around"),
            ("{% work id=\"A\" tags=\"a\\b\" %}", "a backslash"),
            ("{% work id=\"A\" %}\n{% ref \"A\" %}\n{% /work %}", "end it with /%}"),
            ("{% Work id=\"A\" %}", "lower case"),
            ("{% work id=\"A\" #top %}", "has #top, which Markdoc takes for its id"),
            ("{% work id=\"A\" %}\n{% ref 'A' /%}", "double quotes"),
            ("{% work id=\"A\" %}\n{% /work status=\"done\" %}", "only its name"),
        ] {
            assert!(in_text(text).contains(hint), "{text}: {}", in_text(text));
        }
    }

    #[test]
    fn what_markdoc_reads_is_left_alone() {
        assert_eq!(in_text("{%work #A .b c=[1,] d=\"'#\"%}\n{% ref \"A\" /%}\n{%/work%}"), "");
        assert_eq!(in_text("{% work #A %}\n{% ref \"A\" %}it{% /ref %}\n{% /work %}"), "");
    }
}
