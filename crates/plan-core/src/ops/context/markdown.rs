//! A context as one document to hand to an agent.

use std::collections::HashMap;

use super::walk::OFFERED;
use super::{ContextOutput, Include};
use crate::text::sorted_set;
use crate::text::words::{count, excerpt, several};

/// How many shortened entities the document names. The JSON lists every cut.
const NAMED_CUTS: usize = 12;

/// How many entities the document names as replaced, and how many as not included.
const NAMED_OTHERS: usize = 8;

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
            Self::All => "Related",
        }
    }
}

fn place(path: &str, line: Option<usize>) -> String {
    line.map_or_else(|| path.to_owned(), |line| format!("{path}:{line}"))
}

fn noun(include: Include) -> String {
    if include == Include::Research {
        "brief".to_owned()
    } else {
        include.label().to_ascii_lowercase()
    }
}

fn listed(ids: &[String]) -> String {
    several(&ids.iter().map(String::as_str).collect::<Vec<_>>())
}

/// What follows the status or the title of something that has these successors.
fn replaced_by(successors: &[String]) -> String {
    if successors.is_empty() {
        String::new()
    } else {
        format!("; replaced by {}", listed(successors))
    }
}

impl ContextOutput {
    /// The whole context as one Markdown document, which says what was missing, cut or not asked for.
    pub fn to_markdown(&self) -> String {
        let entity = &self.entity;
        let shown = entity.attributes.iter().filter(|(name, value)| {
            // Once it is replaced, `supersedes` may hold its successor, which is named already.
            let would_mislead = *name == "supersedes" && !entity.superseded_by.is_empty();
            let is_in_heading = ["status", entity.kind.id_attribute()].contains(&name.as_str());
            !value.is_empty() && !is_in_heading && !would_mislead
        });
        let facts: String = shown.map(|(name, value)| format!(" · {name}: {value}")).collect();
        let mut parts = vec![format!(
            "**{}** ({}, {}{}){facts}\n`{}` at revision {}\n\n{}",
            entity.id,
            entity.classification.type_name,
            entity.status,
            replaced_by(&entity.superseded_by),
            place(&entity.path, entity.start_line),
            entity.revision,
            entity.body
        )];
        parts.extend(self.replaced_lines());
        if !self.warnings.is_empty() {
            parts.push(format!("**Out of date**\n\n- {}", self.warnings.join("\n- ")));
        }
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
                "**{label}: {id}** ({}, {}{})\n`{path}`\n\n{}",
                related.classification.type_name,
                related.status,
                replaced_by(&related.superseded_by),
                related.body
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
        parts.extend(self.available_line());
        parts.join("\n\n---\n\n") + "\n"
    }

    fn replaced_lines(&self) -> Option<String> {
        self.replaced.first()?;
        let mut lines = "**Replaced**\n".to_owned();
        for old in self.replaced.iter().take(NAMED_OTHERS) {
            lines += &format!("\n- {} is superseded by {}", old.id, listed(&old.superseded_by));
        }
        if self.replaced.len() > NAMED_OTHERS {
            lines += &format!("\n- and {} more", self.replaced.len() - NAMED_OTHERS);
        }
        Some(lines)
    }

    /// Where room is short, or there are many, it counts them instead of naming them.
    fn available_line(&self) -> Option<String> {
        self.available.first()?;
        let mut names = Vec::new();
        let named = if self.omitted.is_empty() { NAMED_OTHERS } else { 0 };
        let (first, rest) = self.available.split_at(named.min(self.available.len()));
        for one in first {
            let title = excerpt(&one.title) + &replaced_by(&one.superseded_by);
            names.push(format!("{} {} ({title})", noun(one.include), one.id));
        }
        for include in OFFERED {
            let number = rest.iter().filter(|one| one.include == include).count();
            if number > 0 {
                let more =
                    if first.iter().any(|one| one.include == include) { "more " } else { "" };
                let noun = format!("{more}{}", noun(include));
                names.push(count(number, &noun, &format!("{noun}s")));
            }
        }
        let them = if self.available.len() == 1 { "it" } else { "them" };
        Some(format!("**Not included:** {}. `--include all` brings {them}.", names.join(", ")))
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
