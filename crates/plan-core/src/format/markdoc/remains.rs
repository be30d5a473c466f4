//! What is left of an entity's tags in a file that gave no entity.

use super::tag_types;
use crate::format::ParsedFile;
use crate::model::ProblemKind;
use crate::schema::Schema;
use crate::syntax::Outline;
use crate::text::words::excerpt;
use crate::text::{Source, lines, path};

/// Names the first line such as `{ % work` or a lone `{% /work %}`, so that the file does not vanish unnoticed.
pub(in crate::format) fn note_remains(
    source: &Source,
    outline: &Outline,
    schema: &Schema,
    parsed: &mut ParsedFile,
) {
    let text = &source.text;
    let name = path::file_name(&source.path).to_uppercase();
    for line in lines::spans(text, 0..text.len()).map(|line| lines::trim(text, line)) {
        let written = &text[line.clone()];
        if !starts_like_entity_tag(written, schema) {
            continue;
        }
        // A tag in code is an example, unless the file is named for its id.
        let id = written.split_once("id").and_then(|(_, rest)| schema.first_id(rest));
        if outline.is_inert(line.start) && (id.is_none() || id != schema.leading_id(&name)) {
            continue;
        }
        parsed.problems.push(ProblemKind::NoEntity.at(
            line,
            format!("the file has {}, but no opening tag outside code", excerpt(written)),
            "start it with a tag such as {% work id=\"…\" %}, or put an example in a code block",
        ));
        parsed.unread_ids.extend(id.map(str::to_owned));
        return;
    }
}

fn starts_like_entity_tag(line: &str, schema: &Schema) -> bool {
    let rest = line.trim_start_matches(['{', '%', '/', ' ']);
    let word = rest.split([' ', '%', '}']).next().unwrap_or_default();
    line.starts_with(['{', '%'])
        && line.contains('%')
        && line.contains(['{', '}'])
        && tag_types(schema).any(|kind| kind.name.eq_ignore_ascii_case(word))
}

#[cfg(test)]
mod tests {
    use crate::testing::workspace;

    fn is_named(name: &str, text: &str) -> bool {
        !workspace(&[(format!("plan/{name}"), text.into())]).unreadable_files().is_empty()
    }

    #[test]
    fn a_file_with_what_is_left_of_a_tag_is_named() {
        for text in [
            "{ % work id=\"WORK-002\" %}\n# A",
            "{ work id=\"WORK-002\" %}\n# A",
            "# A\n{% /work %}",
            "{% milstone name=\"v1\" %}\n# A\n{% /milstone %}",
        ] {
            assert!(is_named("login.md", text), "{text}");
        }
    }

    #[test]
    fn a_tag_in_code_is_an_example_unless_the_file_is_named_for_it() {
        let fenced = "```md\n{% work id=\"WORK-002\" %}\n{% /work %}\n```";
        assert!(is_named("work-002-a.md", fenced));
        assert!(!is_named("README.md", fenced));
        assert!(!is_named("spec-2026-notes.md", "# Notes\n{ work: 1 }\n{% tab name=\"a\" %}"));
    }
}
