//! Walks an entity from its title to its last section.

use super::anchors::Anchors;
use super::html::escape;
use super::markdown::{self, Definitions};
use super::slots::{Slots, with_bare_markers};
use crate::format::plan::{self, Brief};
use crate::graph::{EdgeKind, NodeId, Workspace};
use crate::model::{Entity, Excerpt, Section, StepForm};
use crate::schema::{EntityType, SectionRole};
use crate::syntax::Outline;
use crate::text::{Span, lines};

/// An `<article>` being written.
pub(super) struct Article<'a> {
    pub plan: &'a Workspace,
    pub entity: &'a Entity,
    pub href: Option<&'a str>,
    pub slots: Slots<'a>,
    pub briefs: Vec<Brief>,
    /// Whether each step is a list item, and so is drawn as a card where it stands.
    pub has_cards_in_place: bool,
    pub out: String,
    /// The level of the last heading.
    pub level: usize,
    /// The highest level that a heading may take here.
    pub top_level: usize,
    /// How many headings are not from the file, and so have a number for their id.
    pub own_headings: usize,
    /// The id and the escaped text of each section's heading.
    pub contents: Vec<(String, String)>,
    /// Whether a web address becomes a link. One that a reviewer wrote stays text.
    pub links_to_web: bool,
    definitions: Definitions,
}

impl<'a> Article<'a> {
    pub(super) fn write(
        plan: &'a Workspace,
        node: NodeId,
        href: Option<&'a str>,
        is_page: bool,
    ) -> Self {
        let mut article = Self::new(plan, &plan.entity_graph()[node], href, Anchors::default());
        article.out.push_str("<article class=\"plangraph\">\n");
        article.header();
        article.body();
        for attachment in &article.entity.attachments {
            article.attachment(attachment);
        }
        if is_page {
            article.backlinks(node);
        }
        article.out.push_str("</article>\n");
        article
    }

    fn new(
        plan: &'a Workspace,
        entity: &'a Entity,
        href: Option<&'a str>,
        anchors: Anchors,
    ) -> Self {
        let whole = Outline::of(&entity.source.text);
        let (slots, briefs) = if entity.kind == EntityType::Plan {
            let (own, briefs) = plan::own_prose(&entity.source.text, entity.body.start, &whole);
            (Slots::of(entity, &own, &whole, anchors), briefs)
        } else {
            (Slots::of(entity, &whole, &whole, anchors), Vec::new())
        };
        Self {
            plan,
            entity,
            href,
            definitions: Definitions::of(&slots.source(entity.body.clone())),
            slots,
            briefs,
            has_cards_in_place: entity.steps.iter().all(|step| step.form == StepForm::Item),
            out: String::new(),
            level: 1,
            top_level: 2,
            own_headings: 0,
            contents: Vec::new(),
            links_to_web: true,
        }
    }

    /// A further file of the entity, as a section. It is drawn as if it were the entity's own file.
    fn attachment(&mut self, Excerpt { title, source, span }: &Excerpt) {
        let Entity { schema, id, criteria, .. } = self.entity;
        let mut file = Entity::new(source, schema, id.clone(), 0..0, span.clone());
        file.criteria.clone_from(criteria);
        let title = escape(title);
        let start = self.heading_start(2, None, &title);
        let path = escape(&source.path);

        let anchors = std::mem::take(&mut self.slots.anchors);
        let mut inner = Article::new(self.plan, &file, self.href, anchors);
        inner.level = 2;
        inner.top_level = 3;
        inner.own_headings = self.own_headings;
        inner.blocks(span.clone());
        self.own_headings = inner.own_headings;
        self.slots.anchors = inner.slots.anchors;
        self.out.push_str(&format!(
            "<section>\n{start}{title}</h2>\n<p class=\"pg-id\">{path}</p>\n{}</section>\n",
            inner.out
        ));
    }

    fn body(&mut self) {
        let entity = self.entity;
        let is_plan = entity.kind == EntityType::Plan;
        // A plan opens with its objective, and closes its work with the checklist.
        let objective = entity.sections_of(SectionRole::Objective).next();
        let review_start = self.slots.review.as_ref().map(|review| review.start);
        let is_after_work = |s: &&Section| {
            matches!(s.role, Some(SectionRole::NextSteps | SectionRole::Questions))
                || is_plan && review_start.is_some_and(|start| s.span.contains(&start))
        };
        let after_work = entity.sections.iter().find(is_after_work).map(|s| s.span.start);
        if let Some(objective) = objective {
            self.section(objective);
        }
        self.overview();
        self.step_overview();

        let mut done = entity.body.start;
        for section in &entity.sections {
            self.blocks(done..section.span.start);
            if after_work == Some(section.span.start) {
                self.checklist();
            }
            if objective.is_none_or(|objective| objective.span != section.span) {
                self.section(section);
            }
            done = section.span.end;
        }
        self.blocks(done..entity.body.end);
        if is_plan && after_work.is_none() {
            self.checklist();
        }
    }

    fn section(&mut self, section: &Section) {
        let class = match section.role {
            Some(SectionRole::Objective) => " class=\"pg-objective\"",
            Some(SectionRole::Tests | SectionRole::NextSteps) => " class=\"pg-cards\"",
            Some(SectionRole::Questions) => " class=\"pg-cards pg-questions\"",
            Some(SectionRole::Resolution) => " class=\"pg-resolution\"",
            _ => "",
        };
        self.out.push_str(&format!("<section{class}>\n"));
        self.prose(section.heading.clone());
        if self.entity.section_text(section).is_empty() {
            self.out.push_str("<p class=\"pg-muted\">Nothing here yet.</p>\n");
        }
        self.blocks(section.content());
        self.out.push_str("</section>\n");
    }

    /// Markdown that stands at the margin.
    pub(super) fn prose(&mut self, span: Span) {
        self.markdown(&self.slots.source(span));
    }

    /// Markdown that starts somewhere in a list item.
    pub(super) fn item_part(&mut self, span: Span) {
        let source = self.slots.source(span);
        self.markdown(&lines::dedent(&source, 0..source.len()));
    }

    fn markdown(&mut self, source: &str) {
        if !source.trim().is_empty() {
            let html = markdown::to_html(source, &mut self.definitions);
            self.finish(&with_bare_markers(&html));
        }
    }

    /// A section of the page's own making.
    pub(super) fn own_section(&mut self, title: &str, content: &str) {
        let start = self.heading_start(2, None, title);
        self.out.push_str(&format!("<section>\n{start}{title}</h2>\n{content}</section>\n"));
    }

    /// A fragment has none: its host has `show`, and a place of its own for them.
    fn backlinks(&mut self, node: NodeId) {
        let graph = self.plan.entity_graph();
        let row = |(kind, other): (EdgeKind, NodeId)| {
            let how = match kind {
                EdgeKind::BlockedBy => "Blocks",
                EdgeKind::Source => "Source of",
                EdgeKind::Supersedes => "Superseded by",
                EdgeKind::Amends => "Amended by",
                EdgeKind::Milestone => "Includes",
                EdgeKind::Research => "Research for",
                EdgeKind::Parent => "Parent of",
                EdgeKind::Requirement => "Part of",
                EdgeKind::Covers => "Cited by",
                _ => "Mentioned in",
            };
            let link = self.reference(&graph[other].id, None, false);
            let status = super::header::badge(&graph[other], "");
            format!("<li><span class=\"pg-muted\">{how}</span> <span>{link}</span> {status}</li>\n")
        };
        let mut edges: Vec<_> =
            graph.incoming(node).iter().map(|from| (from.kind, from.node)).collect();
        edges.sort_by_cached_key(|&(kind, node)| (kind as usize, node.index()));
        let rows: String = edges.into_iter().map(row).collect();
        if !rows.is_empty() {
            self.own_section(
                "Linked From",
                &format!("<ul class=\"pg-rows pg-backlinks\">\n{rows}</ul>\n"),
            );
        }
    }
}
