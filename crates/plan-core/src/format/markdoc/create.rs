//! Writes a new file.

use crate::format::NewEntity;
use crate::format::shared::prose;
use crate::schema::{Schema, SectionRole};
use crate::syntax::inline::escape_heading;
use crate::syntax::tag::{escape, reference};
use crate::text::path;
use crate::text::words::squeeze;

/// The path of the file from the plan folder, and its text.
pub(in crate::format) fn new_file(new: &NewEntity, schema: &Schema) -> (String, String) {
    let type_name = new.schema.name.as_str();
    let folder = match type_name {
        "spec" | "bug" | "decision" | "milestone" => format!("{type_name}s"),
        _ => type_name.to_owned(),
    };
    let slug = path::slug(new.title);
    let name = if new.schema.prefix.is_some() { format!("{}-{slug}", new.id) } else { slug };

    let attribute = |name: &str, value: &str| format!(" {name}=\"{}\"", escape(value, '"'));
    let mut attributes = attribute(new.schema.like.id_attribute(), new.id);
    attributes.extend(new.fields.iter().map(|(name, value)| attribute(name, value)));
    let text = format!(
        "{{% {type_name}{attributes} %}}\n\n{}\n\n{{% /{type_name} %}}\n",
        body(new, schema)
    );
    (format!("{folder}/{name}.md"), text)
}

fn body(new: &NewEntity, schema: &Schema) -> String {
    let mut blocks = vec![format!("# {}", escape_heading(new.title))];
    if let Some(body) = &new.body {
        blocks.push(prose::body(body, schema));
    } else {
        // Empty headings show what to fill in, and unlike placeholder text they claim nothing.
        let to_fill = |role: &&SectionRole| {
            **role != SectionRole::AcceptanceCriteria || new.criteria.is_empty()
        };
        let roles = new.schema.required_sections.iter().filter(to_fill);
        blocks.extend(roles.map(|role| format!("## {}", role.name())));
    }
    let criteria =
        new.criteria.iter().map(|text| prose::body(&format!("- [ ] {}", squeeze(text)), schema));
    blocks.extend(section(SectionRole::AcceptanceCriteria, criteria.collect()));
    let blockers = new.blocked_by.iter().map(|id| format!("- {}", reference(id)));
    blocks.extend(section(SectionRole::BlockedBy, blockers.collect()));
    blocks.join("\n\n")
}

fn section(role: SectionRole, items: Vec<String>) -> Option<String> {
    (!items.is_empty()).then(|| format!("## {}\n\n{}", role.name(), items.join("\n")))
}
