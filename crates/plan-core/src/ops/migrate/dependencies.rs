//! Retitles `## Dependencies`, which does not say who waits for whom.

use schemars::JsonSchema;
use serde::Serialize;

use super::{Migrated, PassedOver};
use crate::Result;
use crate::edit::{Batch, Edited, Editor};
use crate::format::Intent;
use crate::graph::Workspace;
use crate::model::Entity;
use crate::schema::{Relation, SectionRole};
use crate::text::lines;

const OLD_TITLE: &str = "dependencies";

/// Words that say that the other item is the one that waits, if they come before the reference to it.
const BEFORE: [&str; 6] =
    ["unblocks", "blocks", "enables", "required by", "needed by", "prerequisite for"];
/// Words that say so wherever they stand in the line.
const ANYWHERE: [&str; 5] =
    ["depends on this", "builds on this", "blocked by this", "waits for this", "downstream"];

/// The headings that are retitled.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct MigratedDependencies {
    /// Where they are.
    pub renamed: Vec<Retitled>,
    /// The dependencies that may belong under Blocks. They are not moved.
    pub reverse_flags: Vec<ReverseFlag>,
}

/// The place of a heading.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Retitled {
    /// Its file, from the folder that it was found in.
    pub file: String,
    /// Its line, from 1.
    pub line: usize,
}

/// A dependency that sounds as if it were meant the other way round.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct ReverseFlag {
    /// Its file, from the folder that it was found in.
    pub file: String,
    /// Its line, from 1.
    pub line: usize,
    /// That line.
    pub text: String,
    /// What makes it sound so.
    pub reason: String,
}

pub(super) fn migrate(plan: &Workspace, errors: &mut Vec<PassedOver>) -> Result<Edited<Migrated>> {
    let mut batch = Batch::new(plan);
    let mut report = MigratedDependencies::default();
    for (_, entity) in plan.entity_graph().entities() {
        report.reverse_flags.extend(reversed(plan, entity));
        let is_old = |&index: &usize| {
            let section = &entity.sections[index];
            section.role == Some(SectionRole::BlockedBy)
                && section.title.trim_end_matches([':', ' ']).eq_ignore_ascii_case(OLD_TITLE)
        };
        let old: Vec<_> = (0..entity.sections.len()).filter(is_old).collect();
        if old.is_empty() {
            continue;
        }
        match batch.edit(entity, |editor| retitle(editor, &old)) {
            Ok(()) => report.renamed.extend(old.iter().map(|&index| Retitled {
                file: plan.file(entity.path()),
                line: entity.source.position(entity.sections[index].heading.start).line,
            })),
            Err(error) => errors.push(PassedOver::new(plan, entity, error.message)),
        }
    }
    Ok(Edited::new(Migrated::Dependencies(report), batch.finish()?.changes))
}

fn retitle(editor: &mut Editor, sections: &[usize]) -> Result<()> {
    let role = SectionRole::BlockedBy;
    sections.iter().try_for_each(|&index| editor.apply(&Intent::RetitleSection { index, role }))
}

fn reversed(plan: &Workspace, entity: &Entity) -> Vec<ReverseFlag> {
    let text = &entity.source.text;
    let mut done = 0;
    let blockers =
        entity.prose_references().filter(|reference| reference.relation == Relation::BlockedBy);
    let flag = |at: usize| {
        if at < done {
            return None;
        }
        done = lines::end(text, at);
        let line = text[lines::start(text, at)..done].trim();
        let [before, whole] = [&text[lines::start(text, at)..at], line].map(str::to_lowercase);
        let sign = BEFORE.into_iter().find(|sign| before.contains(sign));
        let sign = sign.or_else(|| ANYWHERE.into_iter().find(|sign| whole.contains(sign)))?;
        Some(ReverseFlag {
            file: plan.file(entity.path()),
            line: entity.source.position(at).line,
            text: line.to_owned(),
            reason: format!("it says \"{sign}\""),
        })
    };
    blockers.map(|reference| reference.span.start).filter_map(flag).collect()
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use crate::testing::*;

    #[test]
    fn only_real_headings_are_retitled_and_doubtful_lines_are_listed() {
        let body = "## dependencies:\n- {% ref \"A\" /%} blocks this\n- Unblocks {% ref \"B\" /%}\n```\n## Dependencies\n```";
        let files = [item("WORK-001", "", body), item("SPEC-001", "", body)];
        let mut plan = workspace(&files);
        let report =
            call(&mut plan, "migrate", json!({ "subcommand": "dependencies", "apply": true }));
        assert_eq!(
            (column(&report["renamed"], "line"), column(&report["reverseFlags"], "line")),
            ("5".into(), "7".into())
        );
        assert_eq!(text_of(&plan, "WORK-001"), files[0].1.replace("dependencies:", "Blocked by"));
        assert_eq!(text_of(&plan, "SPEC-001"), files[1].1);
    }
}
