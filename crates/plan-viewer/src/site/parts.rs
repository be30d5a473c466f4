//! The pieces that pages share. Their classes are the app's, whose stylesheets they use.

use maud::{DOCTYPE, Markup, PreEscaped, html};
use plan_core::EntityType;
use plan_core::ops::{MilestoneProgress, Progress, ProgressUnit, Stage, TypeFacet};

use super::addresses::index_of;
use super::{MARK, Pages};

const POLICY: &str = "script-src 'self'; object-src 'none'; base-uri 'none'";
const ROWS_SHOWN: usize = 8;

impl Pages<'_> {
    /// A whole page. `top` leads from it to the top of the site.
    pub(super) fn page(&self, top: &str, title: &str, content: &Markup) -> String {
        let mut tabs = vec![("index.html".to_owned(), "Overview".to_owned())];
        for facet in self.types {
            // Two formats can each have a type of one name.
            let tab = (index_of(facet), type_label(facet));
            if !tabs.contains(&tab) {
                tabs.push(tab);
            }
        }
        tabs.push(("problems.html".to_owned(), "Problems".to_owned()));
        let page = html! {
            (DOCTYPE)
            html lang="en" {
                head {
                    meta charset="utf-8";
                    meta name="viewport" content="width=device-width, initial-scale=1";
                    meta http-equiv="Content-Security-Policy" content=(POLICY);
                    (PreEscaped(MARK))
                    title { (title) " · " (self.name) }
                    link rel="icon" href={ (top) "icon.svg" };
                    link rel="stylesheet" href={ (top) "theme.css" };
                }
                body {
                    header.top { .bar {
                        a.skip.button href="#main" { "Skip to the content" }
                        a.brand href={ (top) "index.html" } {
                            img src={ (top) "icon.svg" } alt="plangraph";
                            span { (self.name) }
                        }
                        nav.tabs aria-label="Views" {
                            @for (path, name) in &tabs {
                                @let current = (name == title).then_some("page");
                                a href={ (top) (path) } aria-current=[current] { (name) }
                            }
                        }
                        form.search role="search" action={ (top) "search.html" } {
                            input type="search" name="q" placeholder="Search" aria-label="Search" autocomplete="off";
                        }
                    } }
                    main #main {
                        @if let Some(notice) = &self.notice { .banner.warning { p { (prose(notice)) } } }
                        (content)
                    }
                }
            }
        };
        page.into_string()
    }

    /// A status in the colour of its stage. It names the stage too where the word alone would mislead.
    pub(super) fn badge(&self, status: &str, stage: Stage) -> Markup {
        let mut known = self.types.iter().flat_map(|facet| &facet.statuses);
        let is_overridden = known.any(|facet| {
            facet.overridden && facet.stage == stage && facet.status.eq_ignore_ascii_case(status)
        });
        html! {
            span.badge data-stage=(stage.as_str()) {
                (status) @if is_overridden { " (" (stage.as_str()) ")" }
            }
        }
    }

    /// An entity in a panel.
    pub(super) fn row(&self, top: &str, id: &str, title: &str, facts: &Markup) -> Markup {
        html! {
            li.row {
                a.title href=[self.addresses.href(top, id)] { (title) }
                .facts { span.id { (id) } (facts) }
            }
        }
    }
}

/// A titled list, with the rows past the first few folded away.
pub(super) fn panel(title: &str, rows: &[Markup], if_empty: &str) -> Markup {
    let (shown, rest) = rows.split_at(rows.len().min(ROWS_SHOWN));
    html! {
        section.panel {
            h2 { (title) " " span.count { (rows.len()) } }
            @if rows.is_empty() { p.none { (if_empty) } } @else { ul { @for row in shown { (row) } } }
            @if !rest.is_empty() {
                details.more { summary { (rest.len()) " more" } ul { @for row in rest { (row) } } }
            }
        }
    }
}

/// An id where room may lack. One such as `007-sign-in/T012` loses its middle, and keeps its number.
pub(super) fn narrow_id(id: &str) -> Markup {
    let Some((start, last)) = id.rsplit_once('/') else { return html! { span.id { (id) } } };
    html! { span.id.split title=(id) { span { (start) } "/" (last) } }
}

pub(super) fn priority(level: &str) -> Markup {
    html! { span.priority data-level=(level.to_lowercase()) { (level) } }
}

pub(super) fn meter(Progress { done, total, unit, .. }: Progress, label: &str) -> Markup {
    html! {
        @if total > 0 {
            span.meter {
                progress value=(done) max=(total) aria-label=(label) {} (done) "/" (total)
                @if unit != ProgressUnit::Items { " " (unit.as_str()) }
            }
        }
    }
}

pub(super) fn milestone_meter(
    &MilestoneProgress { done, total, .. }: &MilestoneProgress,
) -> Markup {
    html! {
        @if total > 0 {
            span.meter { progress value=(done) max=(total) aria-label="Items done" {} (done) "/" (total) }
        }
    }
}

/// The button stays hidden until `pg-copy.js` wakes it.
pub(super) fn copy_context(context: &str) -> Markup {
    html! {
        .panel.tools.copy-context {
            button.button.primary type="button" data-copy="agent-context" aria-live="polite" hidden {
                "Copy" span { " context for an agent" }
            }
            pre #agent-context tabindex="0" hidden { (context) }
        }
    }
}

/// Shows what the engine puts in backticks as code.
pub(super) fn prose(text: &str) -> Markup {
    html! {
        @for (index, part) in text.split('`').enumerate() {
            @if index % 2 == 1 { code { (part) } } @else { (part) }
        }
    }
}

/// A built-in type in the plural, and any other by its own name.
pub(super) fn type_label(facet: &TypeFacet) -> String {
    let plural = match facet.type_name.parse() {
        Ok(EntityType::Spec) => "Specs",
        Ok(EntityType::Bug) => "Bugs",
        Ok(EntityType::Decision) => "Decisions",
        Ok(EntityType::Milestone) => "Milestones",
        Ok(EntityType::Plan) => "Plans",
        _ => &facet.type_name,
    };
    let mut letters = plural.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}
