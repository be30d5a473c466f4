//! The quick fixes of a finding. Unlike the repairs of `validate --fix` they may guess, since a person picks one.

use schemars::JsonSchema;
use serde::Serialize;

use super::text_edits::TextEdit;
use super::{located, naming};
use crate::edit::Batch;
use crate::graph::{Target, Workspace};
use crate::model::{Entity, Finding, ProblemKind};
use crate::rules::Rule;
use crate::syntax::tag;
use crate::text::{ColumnUnit, Span, words};

/// One way to mend an issue.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct QuickFix {
    /// What it does, as a menu would say it.
    pub title: String,
    /// The edits to the file.
    pub edits: Vec<TextEdit>,
}

/// The fixes for what `rule` has found, likeliest first.
pub(in crate::ops) fn of(
    plan: &Workspace,
    rule: &Rule,
    finding: &Finding,
    unit: ColumnUnit,
) -> Vec<QuickFix> {
    let source = &finding.source;
    let mut owners = plan.entities_to_check().map(|(_, entity)| entity);
    let Some(entity) = owners.find(|entity| Some(&entity.id) == finding.entity.as_ref()) else {
        return Vec::new();
    };
    if let Some(repair) = rule.fix {
        let mut batch = Batch::new(plan);
        let repaired = batch.edit(entity, repair).ok().and_then(|()| batch.current(&source.path));
        return Vec::from_iter(repaired.map(|file| QuickFix {
            title: format!("Repair {}", rule.name()),
            edits: TextEdit::between(source, file.text(), unit),
        }));
    }
    let (span, choices) = other_target(plan, entity, finding)
        .or_else(|| other_value(entity, finding))
        .or_else(|| tag_for_plain_id(plan, finding))
        .unwrap_or_default();
    let fix = |text: &String| QuickFix {
        title: format!("Change to {text}"),
        edits: vec![TextEdit::new(source, &span, text, unit)],
    };
    choices.iter().map(fix).collect()
}

/// What to replace, and the texts that could stand there.
type Choices = Option<(Span, Vec<String>)>;

fn other_target(plan: &Workspace, entity: &Entity, finding: &Finding) -> Choices {
    let graph = plan.entity_graph();
    let reference = entity.references.iter().find(|reference| {
        reference.span == finding.span
            && Some(&reference.target) == finding.target.as_ref()
            && graph.resolve(reference) == Target::Missing
    })?;
    let (span, spelling) = located::id_span(reference)?;
    let mut names = Vec::new();
    for id in graph.nearest_target(reference.relation, &reference.target) {
        let Some(node) = graph.lookup(id).first().filter(|_| id != entity.id) else {
            continue;
        };
        let name = match spelling {
            0 => naming::name_in(plan, &finding.source.path, &graph[node]),
            _ => naming::spellings(id)[spelling],
        };
        // A short spelling says nothing of a slip in the spec's own name.
        if name != &finding.source.text[span.clone()] {
            names.push(name.to_owned());
        }
    }
    Some((span, names))
}

fn other_value(entity: &Entity, finding: &Finding) -> Choices {
    let attribute = entity.attributes.iter().find(|attribute| attribute.span == finding.span)?;
    let choices = entity.schema.choices(&attribute.name)?;
    let is_plain = finding.source.text.get(attribute.value_span.clone()) == Some(&attribute.value);
    if !is_plain || entity.schema.choice(&attribute.name, &attribute.value).is_some() {
        return None;
    }
    let near = words::similar(&attribute.value, choices.iter().copied());
    let offered = if near.is_empty() { choices } else { near };
    Some((attribute.value_span.clone(), offered.into_iter().map(str::to_owned).collect()))
}

fn tag_for_plain_id(plan: &Workspace, finding: &Finding) -> Choices {
    let mut problems = plan.document(&finding.source.path)?.problems().iter();
    let span = finding.span.clone();
    problems.find(|problem| problem.kind == ProblemKind::BareDependency && problem.span == span)?;
    let text = &finding.source.text;
    let tag = tag::reference(&text[span.clone()]);
    // In backticks or in the text of a link, a tag would still be no dependency.
    match (text[..span.start].chars().next_back(), text[span.end..].chars().next()) {
        (Some('`'), Some('`')) => Some((span.start - 1..span.end + 1, vec![tag])),
        (Some('`' | '['), _) => None,
        _ => Some((span, vec![tag])),
    }
}
