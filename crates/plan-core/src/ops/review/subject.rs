//! The plan or the spec that a review is about.

use crate::edit::{Batch, Editor};
use crate::graph::{EdgeKind, NodeId, Workspace};
use crate::model::Entity;
use crate::schema::EntityType;
use crate::syntax::review;
use crate::team::{escape, fenced};
use crate::text::words::argument;
use crate::text::{Span, lines, path};
use crate::{Error, ErrorCode, Result};

/// How many further files, and how many related entities, a prompt names.
const NAMED: usize = 20;

pub(super) struct Subject<'a> {
    plan: &'a Workspace,
    node: NodeId,
    /// As the graph has it.
    pub entity: &'a Entity,
    /// Holds the file with its prose, which is where its review stands.
    pub editor: Editor<'a>,
    /// The files in which an edit can replace words.
    editable: Vec<String>,
}

/// Without its last line, a review cannot be told from what follows it.
fn check_review_ends(prose: &Entity) -> Result<()> {
    for section in prose.sections.iter().filter(|section| section.title == review::TITLE) {
        let is_ours = prose.section_text(section).starts_with(review::OPENING);
        if is_ours && review::under(&prose.source.text, &section.heading).is_none() {
            let message = format!(
                "{}: the review has lost its last line",
                prose.source.place(section.span.start)
            );
            return Err(Error::new(ErrorCode::UnsafeEdit, message).with_hint(format!(
                "end it with the line `{}`, or delete the section",
                review::CLOSING
            )));
        }
    }
    Ok(())
}

impl<'a> Subject<'a> {
    pub(super) fn find(plan: &'a Workspace, id: &str) -> Result<Self> {
        let node = plan.find(id)?;
        let entity = &plan.entity_graph()[node];
        // A change with a list of tasks is a plan in all but its type.
        if !matches!(entity.kind, EntityType::Plan | EntityType::Spec)
            && !entity.schema.is_checklist
        {
            let message = format!(
                "{} has the type {}, and only a plan or a spec is reviewed",
                entity.id, entity.schema.name
            );
            return Err(Error::invalid(message).with_hint("give the id of its plan or its spec"));
        }
        let batch = Batch::new(plan);
        let files = batch.content_files(entity)?;
        let editor = batch.content_editor(entity, &files.prose)?;
        check_review_ends(editor.entity())?;
        let editable = [vec![files.prose], Vec::from_iter(files.criteria), files.others].concat();
        Ok(Self { plan, node, entity, editor, editable })
    }

    /// The entity as the file with its prose has it.
    pub(super) fn prose(&self) -> &Entity {
        self.editor.entity()
    }

    pub(super) fn review(&self) -> Result<Span> {
        let id = &self.entity.id;
        self.prose().review().ok_or_else(|| {
            Error::new(ErrorCode::NotFound, format!("{id} has no review"))
                .with_hint(format!("`plan review run {}` makes one", argument(id)))
        })
    }

    /// Whether research stands behind it: quoted in it, named by it, or recorded for it or its source.
    pub(super) fn has_brief(&self) -> bool {
        let graph = self.plan.entity_graph();
        let is_researched = |node| {
            let mut neighbours = graph.incoming(node);
            neighbours.extend(graph.outgoing(node));
            neighbours.iter().any(|other| graph[other.node].kind == EntityType::Research)
        };
        self.prose().body_text().contains("<summary>Research Brief</summary>")
            || is_researched(self.node)
            || graph.targets(self.node, EdgeKind::Source).any(is_researched)
    }

    /// Its files, the one with its prose first.
    pub(super) fn paths(&self) -> Vec<&str> {
        let mut paths = vec![self.prose().path()];
        let attached = self.entity.attachments.iter().map(|file| file.source.path.as_str());
        for path in attached.chain([self.entity.path()]) {
            if !paths.contains(&path) {
                paths.push(path);
            }
        }
        paths
    }

    /// The file with its prose, without an earlier review. That would only steer the next one.
    pub(super) fn text(&self) -> String {
        let prose = self.prose();
        let text = &prose.source.text;
        let Some(span) = prose.review() else { return lines::normalise(text) };
        let start =
            text[..span.start].rfind(review::TITLE).map_or(span.start, |at| lines::start(text, at));
        lines::normalise(&format!("{}{}", &text[..start], text[span.end..].trim_start()))
    }

    /// Says what it is and where, for a prompt.
    pub(super) fn introduction(&self) -> String {
        let Entity { id, schema, .. } = self.entity;
        let paths: Vec<_> = self.paths().into_iter().take(NAMED).map(escape::code).collect();
        let mut text = format!("The {} {}, in {}.", schema.name, escape::code(id), paths[0]);
        if paths.len() > 1 {
            text +=
                &format!(" It goes on in {}, which you should read too.", paths[1..].join(", "));
        }
        let mut fixed = self.paths();
        fixed.retain(|path| !self.editable.iter().any(|editable| editable == path));
        if !fixed.is_empty() {
            let names: Vec<_> =
                fixed.into_iter().take(NAMED).map(|it| escape::code(path::file_name(it))).collect();
            text += &format!(" No `fix` can change {}.", names.join(", "));
        }
        text +=
            " Pass over any Team Review in it, and take a Research Brief in it as background.\n";

        let graph = self.plan.entity_graph();
        let mut related = Vec::new();
        for neighbour in graph.outgoing(self.node) {
            let other = &graph[neighbour.node];
            let line = format!("\n- {} in {}", escape::code(&other.id), escape::code(other.path()));
            if related.len() < NAMED && !related.contains(&line) {
                related.push(line);
            }
        }
        if !related.is_empty() {
            text += &format!("\nIt refers to:\n{}\n", related.concat());
        }
        text
    }

    /// Its text, or its start if it has more than `most_bytes`, for a prompt.
    pub(super) fn quotation(&self, most_bytes: usize) -> String {
        let text = self.text();
        let quoted = &text[..text.floor_char_boundary(most_bytes)];
        if quoted.is_empty() {
            return "Read it in its file.\n".to_owned();
        }
        let lead_in = if quoted.len() < text.len() {
            "This is how it starts. Read the rest in its file:"
        } else {
            "This is its text:"
        };
        format!("{lead_in}\n\n{}", fenced("markdown", quoted))
    }
}
