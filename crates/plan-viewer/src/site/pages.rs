//! Each kind of page, from the answers of the same operations that the app asks.

use std::collections::BTreeMap;

use maud::{Markup, PreEscaped, html};
use plan_core::ops::{
    ContextInput, EdgeKind, Link, MilestoneProgress, NextInput, RenderInput, ShowInput,
    StatusInput, Summary, TypeFacet, ValidateInput, ValidateOutput,
};
use plan_core::{EntityType, Result, Workspace};

use super::addresses::{Addresses, PLACEHOLDER};
use super::parts::{
    copy_context, meter, milestone_meter, narrow_id, panel, priority, prose, type_label,
};

/// The way to the top from a page in a type's folder.
const UP: &str = "../";

/// For each kind of edge, the titles of an entity's links and of its backlinks.
const RELATIONS: &[(EdgeKind, &str, &str)] = &[
    (EdgeKind::Parent, "Parent", "Children"),
    (EdgeKind::BlockedBy, "Waits for", "Blocks"),
    (EdgeKind::Source, "Source", "Source of"),
    (EdgeKind::Covers, "Cites", "Cited by"),
    (EdgeKind::Requirement, "Requirements", "Part of"),
    (EdgeKind::Milestone, "Milestone", "Items"),
    (EdgeKind::Supersedes, "Supersedes", "Superseded by"),
    (EdgeKind::Amends, "Amends", "Amended by"),
    (EdgeKind::Research, "Research", "Research for"),
    (EdgeKind::Ref, "Mentions", "Mentioned in"),
];

pub(super) struct Pages<'a> {
    pub plan: &'a Workspace,
    pub name: &'a str,
    pub all: &'a [&'a Summary],
    pub types: &'a [TypeFacet],
    pub addresses: Addresses<'a>,
    /// How far along each milestone is, by its id.
    pub milestones: BTreeMap<String, MilestoneProgress>,
    /// What every page says about files that could not be read.
    pub notice: Option<String>,
}

impl Pages<'_> {
    pub(super) fn overview(&self) -> Result<String> {
        let status = self.plan.status(&StatusInput::default())?;
        let mut every = NextInput::default();
        every.count = Some(self.all.len().max(1));
        let next = self.plan.next(&every)?;
        let ready =
            next.items.iter().map(|i| self.row("", &i.id, &i.title, &priority(&i.priority)));
        let started = status.in_progress.iter().map(|item| {
            let person = html! { @if let Some(name) = item.holder.as_ref().or(item.assignee.as_ref()) { span.person { (name.trim_start_matches('@')) } } };
            self.row("", &item.id, &item.title, &html! { (person) (meter(item.progress, "Criteria")) })
        });
        let blocked = status.blocked.iter().map(|item| {
            let facts = html! {
                @if item.blocked_by.is_empty() { "marked as blocked" } @else { "waits for" }
                @for id in &item.blocked_by { a.id.chip href=[self.addresses.href("", id)] { (id) } }
            };
            self.row("", &item.id, &item.title, &facts)
        });
        let parents = status.parents.iter().map(|parent| {
            self.row("", &parent.id, &parent.title, &meter(parent.child_progress, "Items under it"))
        });
        let parents: Vec<_> = parents.collect();
        let titles: BTreeMap<_, _> = self.all.iter().map(|item| (&item.id, &item.title)).collect();
        let content = html! {
            .page {
                .heading { h1 { "Overview" } p { (self.all.len()) " in all" } }
                .milestones {
                    @for milestone in &status.milestones {
                        @let (name, done, total) = (&milestone.name, milestone.done, milestone.total);
                        .milestone {
                            h2 { a.title href=[self.addresses.href("", name)] { (titles.get(name).unwrap_or(&name)) } }
                            progress value=(done) max=(total.max(1)) aria-label={ "Progress of " (name) } {}
                            .facts { span.grow { (done) " of " (total) " done" } span.id { (name) } }
                        }
                    }
                }
                .panels {
                    (panel("Ready", &ready.collect::<Vec<_>>(), "Nothing can be started now."))
                    (panel("In progress", &started.collect::<Vec<_>>(), "Nobody is working on anything."))
                    (panel("Blocked", &blocked.collect::<Vec<_>>(), "Nothing is held up."))
                    @if !parents.is_empty() { (panel("Parents", &parents, "")) }
                }
            }
        };
        Ok(self.page("", "Overview", &content))
    }

    /// The entities of one type, or with none, all of them to search in.
    pub(super) fn list(&self, only: Option<&TypeFacet>) -> String {
        let top = if only.is_some() { UP } else { "" };
        let title = &only.map_or_else(|| "Search".to_owned(), type_label);
        let is_listed = |item: &Summary| {
            only.is_none_or(|facet| facet.type_name == item.classification.type_name)
        };
        let items = self.all.iter().filter(|item| is_listed(item));
        let content = html! {
            .page {
                .heading { h1 { (title) } p role="status" {} }
                table.table {
                    thead { tr {
                        @for label in ["Id", "Title", "Status", "Priority", "Milestone", "Progress"] {
                            th scope="col" class={ "col-" (label.to_lowercase()) } { (label) }
                        }
                    } }
                    tbody { @for item in items {
                        @let get = |name: &str| item.attributes.get(name);
                        tr data-tags=[get("tags")] {
                            td.col-id { (narrow_id(&item.id)) }
                            td.col-title {
                                a.title href=[self.addresses.href(top, &item.id)] { (item.title) }
                                (hindrance(item))
                            }
                            td { (self.badge(&item.status, item.classification.stage)) }
                            td.col-priority { @if let Some(level) = get("severity").or(get("priority")) { (priority(level)) } }
                            td.col-milestone { @if let Some(name) = get("milestone") { (name) } }
                            td {
                                @if let Some(milestone) = self.milestones.get(&item.id) { (milestone_meter(milestone)) }
                                @else if let Some(progress) = item.child_progress { (meter(progress, "Items under it")) }
                                @else if let Some(steps) = item.step_progress { (meter(steps, "Steps")) }
                                @else { (meter(item.progress, "Criteria")) }
                            }
                        }
                    } }
                }
            }
            script src={ (top) "search.js" } {}
        };
        self.page(top, title, &content)
    }

    /// An id that several files have gets a page that says so.
    pub(super) fn item(&self, id: &str) -> String {
        let (title, content) = self.article(id).unwrap_or_else(|error| {
            (id.to_owned(), html! { .state.error { h1 { (id) } p { (error.message) } } })
        });
        self.page(UP, &title, &content)
    }

    fn article(&self, id: &str) -> Result<(String, Markup)> {
        let entity = self.plan.show(&ShowInput::new(id))?;
        let mut render = RenderInput::new(id);
        render.fragment = true;
        render.href = Some(PLACEHOLDER.to_owned());
        let article = self.addresses.resolve(UP, &self.plan.render(&render)?.html);
        let mut context = ContextInput::new(id);
        context.markdown = true;
        let context = self.plan.context(&context)?.markdown.unwrap_or_default();
        let related = |title, links: &[Link], kind| {
            let links = links.iter().filter(|link| link.kind == kind);
            let rows: Vec<_> = links
                .map(|l| self.row(UP, &l.id, &l.title, &self.badge(&l.status, l.stage)))
                .collect();
            html! { @if !rows.is_empty() { (panel(title, &rows, "")) } }
        };
        let content = html! {
            .page.item {
                // The boxes must stay as the file has them, also without a script.
                .panel.article { (PreEscaped(article.replace(" aria-disabled=\"true\"", " disabled"))) }
                .side {
                    (copy_context(&context))
                    @if let Some(milestone) = self.milestones.get(id).filter(|milestone| milestone.total > 0) {
                        section.panel.rollup { h2 { "Finished in it" } (milestone_meter(milestone)) }
                    }
                    @if let Some(progress) = entity.child_progress.filter(|progress| progress.total > 0) {
                        section.panel.rollup { h2 { "Finished under it" } (meter(progress, "Items under it")) }
                    }
                    @for &(kind, outgoing, incoming) in RELATIONS {
                        (related(outgoing, &entity.links, kind))
                        (related(incoming, &entity.backlinks, kind))
                    }
                }
            }
            script src={ (UP) "pg-copy.js" } {}
        };
        Ok((format!("{id} {}", entity.title), content))
    }

    pub(super) fn problems(&self) -> Result<String> {
        let report = self.plan.validate(&ValidateInput::default())?;
        let mut by_rule = BTreeMap::<_, Vec<_>>::new();
        for issue in &report.issues {
            by_rule.entry((issue.severity, &issue.rule)).or_default().push(issue);
        }
        let content = html! {
            .page.narrow {
                .heading { h1 { "Problems" } }
                @if by_rule.is_empty() { .state.good { .mark aria-hidden="true" { "✓" } h2 { "No problems" } } }
                @for ((severity, rule), issues) in &by_rule {
                    details.panel.rule {
                        summary {
                            span.badge.(severity.as_str()) { (severity.as_str()) }
                            h2 { (rule) }
                            span.count { (issues.len()) }
                        }
                        ul { @for issue in issues { li.row {
                            p { (prose(&issue.message)) }
                            @if !issue.hint.is_empty() { p.hint { (prose(&issue.hint)) } }
                            a.id.place href=[self.addresses.href("", &issue.source)] { (issue.path) ":" (issue.line) }
                        } } }
                    }
                }
                (unread(&report))
            }
        };
        Ok(self.page("", "Problems", &content))
    }
}

/// `status` lists only the active milestones, so it is asked for each.
pub(super) fn milestones(
    plan: &Workspace,
    all: &[&Summary],
) -> Result<BTreeMap<String, MilestoneProgress>> {
    let mut found = BTreeMap::new();
    for item in all.iter().filter(|item| item.kind == EntityType::Milestone) {
        let mut input = StatusInput::default();
        input.milestone = Some(item.id.clone());
        found.extend(plan.status(&input)?.milestone.map(|progress| (item.id.clone(), progress)));
    }
    Ok(found)
}

/// Why an item cannot be started, whatever its status says.
fn hindrance(item: &Summary) -> Markup {
    let blockers: Vec<_> = item.blockers.iter().map(|blocker| blocker.id.as_str()).collect();
    html! {
        @if let Some(holder) = &item.holder { p.snippet { "claimed by " (holder) } }
        @if !blockers.is_empty() { p.snippet { "waits for " (blockers.join(", ")) } }
    }
}

/// The files and folders that were not checked.
fn unread(report: &ValidateOutput) -> Markup {
    let files: Vec<_> =
        report.unrecognised.iter().map(|path| html! { li.row { span.id { (path) } } }).collect();
    let folders = report.other_sources.iter().map(|source| {
        let advice = format!(
            "`{}/` is in the {} format. `plan init` adds it to plan.toml.",
            source.dir, source.format
        );
        html! { li.row { p { (prose(&advice)) } } }
    });
    let folders: Vec<_> = folders.collect();
    html! {
        @if !files.is_empty() { (panel("Markdown files that gave no item", &files, "")) }
        @if !folders.is_empty() { (panel("Folders that are not read", &folders, "")) }
    }
}
