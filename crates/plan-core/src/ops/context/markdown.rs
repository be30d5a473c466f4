//! A context as one document to hand to an agent.

use std::collections::HashMap;

use super::{ContextOutput, Include};
use crate::text::sorted_set;

/// How many shortened entities the document names. The JSON lists every cut.
const NAMED_CUTS: usize = 12;

impl Include {
    fn label(self) -> &'static str {
        match self {
            Self::Source => "Source",
            Self::Plans => "Plan",
            Self::Deps => "Dependency",
            Self::Decisions => "Decision",
            Self::Research => "Research",
            Self::Milestone => "Milestone",
            Self::Parent => "Parent",
            Self::Children => "Child",
            Self::Requirements => "Requirement",
            Self::Successors => "Successor",
            Self::Amendments => "Amendment",
        }
    }
}

fn place(path: &str, line: Option<usize>) -> String {
    line.map_or_else(|| path.to_owned(), |line| format!("{path}:{line}"))
}

impl ContextOutput {
    /// The whole context as one Markdown document, which says what was missing or cut.
    pub fn to_markdown(&self) -> String {
        let entity = &self.entity;
        let shown = entity.attributes.iter().filter(|(name, value)| {
            !value.is_empty() && !["status", entity.kind.id_attribute()].contains(&name.as_str())
        });
        let facts: String = shown.map(|(name, value)| format!(" · {name}: {value}")).collect();
        let mut parts = vec![format!(
            "**{}** ({}, {}){facts}\n`{}` at revision {}\n\n{}",
            entity.id,
            entity.profile.type_name,
            entity.status,
            place(&entity.path, entity.start_line),
            entity.revision,
            entity.body
        )];
        parts.extend(self.protocol.as_ref().map(|rules| {
            format!(
                "**This is a research task.** Keep to the protocol:\n\n- {}",
                rules.join("\n- ")
            )
        }));
        parts.extend(self.related.iter().map(|related| {
            let label = related.relation.label();
            let id = &related.id;
            let path = place(&related.path, related.start_line);
            format!(
                "**{label}: {id}** ({}, {})\n`{path}`\n\n{}",
                related.profile.type_name, related.status, related.body
            )
        }));
        parts.extend(self.excerpts.iter().map(|excerpt| {
            let text = format!("**{}**\n`{}`\n\n{}", excerpt.title, excerpt.path, excerpt.body);
            text.trim_end().to_owned()
        }));
        if !self.missing.is_empty() {
            let lines = self
                .missing
                .iter()
                .map(|m| format!("\n- {} ({} of {})", m.id, m.relation.label(), m.from));
            parts.push(format!("**Missing or ambiguous**\n{}", lines.collect::<String>()));
        }
        if !self.omitted.is_empty() {
            parts.push(format!(
                "**Left out to fit**; ask for one by its id to get the rest\n{}",
                self.cut_lines()
            ));
        }
        parts.extend(
            crate::graph::unreadable_notice(&self.unreadable)
                .map(|text| format!("**Warning:** {text}")),
        );
        parts.join("\n\n---\n\n") + "\n"
    }

    fn cut_lines(&self) -> String {
        // An entity is cut from its end, so its last cut says where the loss begins.
        let mut losses = HashMap::new();
        for cut in &self.omitted {
            let (bytes, from) = losses.entry(cut.id.as_str()).or_insert((0, None));
            (*bytes, *from) = (*bytes + cut.bytes, cut.section.as_deref());
        }
        let line = |id: &str| match losses[id] {
            (bytes, Some(section)) => format!("\n- {id}: from \"{section}\" on ({bytes} bytes)"),
            (bytes, None) => format!("\n- {id}: all ({bytes} bytes)"),
        };
        let ids = sorted_set(losses.keys().copied());
        let mut lines: String = ids.into_iter().take(NAMED_CUTS).map(line).collect();
        if losses.len() > NAMED_CUTS {
            lines += &format!("\n- and parts or all of {} more", losses.len() - NAMED_CUTS);
        }
        lines
    }
}
