//! What the Markdown renderer wrote, made fit for the article: markers are filled in, links are checked,
//! images become links, and headings, tables and code become usable by keyboard and screen reader.

use super::Article;
use super::html::{attribute, escape, percent_encoded, without_tags};
use super::slots::{CLOSE, OPEN, Slot};
use crate::graph::Target;
use crate::model::Entity;
use crate::syntax::inline::heading_text;
use crate::syntax::tag::{self, Tag};
use crate::text::{Splice, path};

impl Article<'_> {
    pub(super) fn finish(&mut self, html: &str) {
        // What ends the open link, and the open heading.
        let mut link_end = None;
        let mut heading_end = String::new();
        let mut rest = html;
        while let Some((before, tag, after)) = next_tag(rest) {
            self.fill(before, link_end.is_some());
            let name = tag[1..].split([' ', '>']).next().unwrap_or_default();
            rest = after;
            let new = match name {
                "a" => {
                    let (start, end) = self.link(attribute(tag, "href"), attribute(tag, "title"));
                    link_end = Some(end);
                    start
                }
                "/a" => link_end.take().unwrap_or_default().to_owned(),
                "img" => self.image(tag, link_end.is_some()),
                "h1" | "h2" | "h3" | "h4" | "h5" | "h6" => {
                    let mut id = None;
                    match self.slots.leading(after) {
                        Some((Slot::CommentBlock, following)) => {
                            rest = following;
                            continue;
                        }
                        Some((Slot::HeadingId(own), following)) => {
                            id = Some(own);
                            rest = following.trim_start();
                        }
                        _ => {}
                    }
                    let inner = rest.split("</h").next().unwrap_or_default();
                    let text = self.plain(&without_tags(inner));
                    let start = self.heading_start(name[1..].parse().unwrap_or(6), id, &text);
                    heading_end = format!("</h{}>", self.level);
                    start
                }
                "/h1" | "/h2" | "/h3" | "/h4" | "/h5" | "/h6" => std::mem::take(&mut heading_end),
                "table" => "<div class=\"pg-scroll\" tabindex=\"0\"><table>".to_owned(),
                "/table" => "</table></div>".to_owned(),
                "th" if after.starts_with("</th>") => {
                    rest = &after["</th>".len()..];
                    "<td></td>".to_owned()
                }
                "th" => tag.replacen("<th", "<th scope=\"col\"", 1),
                "pre" => "<pre tabindex=\"0\">".to_owned(),
                // Lines such as `**Date**: …` are a list to their writer, whatever Markdown thinks.
                "strong" if before.ends_with('\n') && is_label(after) => "<br><strong>".to_owned(),
                _ => self.plain(tag),
            };
            self.out.push_str(&new);
        }
        self.fill(rest, false);
    }

    /// The opening tag of a heading, at most one level below the last. Without an `id` it gets a number.
    pub(super) fn heading_start(&mut self, level: usize, id: Option<String>, text: &str) -> String {
        self.level = level.max(self.top_level).min(self.level + 1).min(6);
        let id = id.unwrap_or_else(|| {
            self.own_headings += 1;
            format!("pg:{}", self.own_headings)
        });
        let start = format!("<h{} id=\"{id}\">", self.level);
        if self.level == 2 && !text.trim().is_empty() {
            self.contents.push((id, text.to_owned()));
        }
        start
    }

    /// An entity by its id and title: a link if there is an address for it, and otherwise a label.
    pub(super) fn reference(&self, id: &str, label: Option<&str>, in_link: bool) -> String {
        let graph = self.plan.entity_graph();
        let name = format!("<span class=\"pg-id\">{}</span>", escape(id));
        let target = match graph.lookup(id) {
            Target::Resolved(node) => &graph[node],
            unresolved => {
                let why = if unresolved == Target::Missing { "not found" } else { "ambiguous" };
                return format!("<span class=\"pg-ref pg-broken\">{name} ({why})</span>");
            }
        };
        let (start, end) = self.entity_link(target, in_link);
        // Every mention repeats the title, so one that fills a page must not fill a thousand.
        let title = label.or_else(|| Some(without_id(target.title.as_deref()?, id)));
        let title = title.filter(|title| !title.is_empty()).map(shortened);
        format!("{start}{name}{}{end}", title.map(|title| format!(" {title}")).unwrap_or_default())
    }

    fn entity_link(&self, target: &Entity, in_link: bool) -> (String, &'static str) {
        let title = format!("{} ({})", shortened(target.label()), shortened(target.status()));
        match self.href.filter(|_| !in_link) {
            Some(template) => {
                let href = escape(&template.replace("{id}", &percent_encoded(&target.id)));
                (format!("<a class=\"pg-ref\" href=\"{href}\" title=\"{title}\">"), "</a>")
            }
            None => (format!("<span class=\"pg-ref\" title=\"{title}\">"), "</span>"),
        }
    }

    /// The tags around a link. One that would lead nowhere from here becomes plain text.
    fn link(&self, href: &str, title: &str) -> (String, &'static str) {
        let title = match self.plain(title) {
            none if none.is_empty() => none,
            title => format!(" title=\"{title}\""),
        };
        let scheme = href.split_once(':').map(|(scheme, _)| scheme.to_ascii_lowercase());
        if matches!(scheme.as_deref(), Some("http" | "https" | "mailto")) {
            if !self.links_to_web {
                return (String::new(), "");
            }
            return (format!("<a href=\"{href}\"{title} rel=\"noreferrer\">"), "</a>");
        }
        let path = path::of_link(self.entity.path(), &href.replace("&amp;", "&"));
        let is_same_page = href.starts_with('#') || path.as_deref() == Some(self.entity.path());
        if is_same_page
            && let Some((_, fragment)) = href.split_once('#')
            && let Some(id) = self.slots.anchors.find(fragment)
        {
            return (format!("<a href=\"#{id}\"{title}>"), "</a>");
        }
        match path.and_then(|path| self.plan.entity_graph().entity_in(&path)) {
            Some(target) => self.entity_link(target, false),
            None if href.is_empty() => ("<span>".to_owned(), "</span>"),
            None => (format!("<span class=\"pg-path\" title=\"{href}\">"), "</span>"),
        }
    }

    /// Showing an image would be a request, so it is only named.
    fn image(&self, tag: &str, in_link: bool) -> String {
        let (start, end) = if in_link {
            Default::default()
        } else {
            self.link(attribute(tag, "src"), attribute(tag, "title"))
        };
        match self.plain(attribute(tag, "alt")).trim() {
            "" => format!("{start}Image{end}"),
            alt => format!("{start}Image: {alt}{end}"),
        }
    }

    pub(super) fn checkbox(&self, index: usize) -> String {
        let criterion = &self.entity.criteria[index];
        let label = escape(&heading_text(&format!("# {}", without_ref_tags(&criterion.text))));
        let checked = if criterion.checked { " checked" } else { "" };
        // `disabled` would take it out of the tab order.
        format!(
            "<input type=\"checkbox\" class=\"pg-box\" data-criterion=\"{index}\" \
             aria-disabled=\"true\" aria-label=\"{label}\"{checked}>"
        )
    }

    fn fill(&mut self, text: &str, in_link: bool) {
        let filled = self.replace_markers(text, |slot| match slot {
            Slot::Criterion(index) => self.checkbox(index),
            Slot::Reference { target, label } => self.reference(target, label.as_deref(), in_link),
            Slot::Tag(tag) => format!("<code class=\"pg-tag\">{}</code>", escape(tag)),
            Slot::Html(html) => html,
            Slot::HeadingId(_) | Slot::CommentBlock | Slot::Nothing => String::new(),
        });
        self.out.push_str(&filled);
    }

    /// The same where no markup can stand, as in an attribute.
    fn plain(&self, text: &str) -> String {
        self.replace_markers(text, |slot| match slot {
            Slot::Reference { target, .. } => escape(target),
            _ => String::new(),
        })
    }

    fn replace_markers(&self, text: &str, draw: impl Fn(Slot) -> String) -> String {
        let part = |part: &str| match part.split_once(CLOSE) {
            Some((number, rest)) => {
                self.slots.get(number).map(&draw).unwrap_or_default() + &rest.replace(CLOSE, "")
            }
            None => part.to_owned(),
        };
        text.split(OPEN).map(part).collect()
    }
}

/// The text before the first tag, the tag, and all after it.
fn next_tag(html: &str) -> Option<(&str, &str, &str)> {
    let (before, rest) = html.split_at(html.find('<')?);
    let (tag, after) = rest.split_at(rest.find('>')? + 1);
    Some((before, tag, after))
}

/// Whether the bold text that `html` starts with ends in a colon, or has one right after it.
fn is_label(html: &str) -> bool {
    next_tag(html).is_some_and(|(text, tag, after)| {
        tag == "</strong>" && (text.ends_with(':') || after.starts_with(':'))
    })
}

/// A title such as "v1.0 — First release" without the id, which is shown before it anyway.
fn without_id<'a>(title: &'a str, id: &str) -> &'a str {
    let rest =
        title.strip_prefix(id).filter(|rest| rest.is_empty() || rest.starts_with([' ', ':']));
    rest.map_or(title, |rest| rest.trim_start_matches([' ', ':', '-', '–', '—']))
}

/// Escaped, and cut to the length of a long title.
fn shortened(text: &str) -> String {
    const MAX_BYTES: usize = 200;
    let kept = &text[..text.floor_char_boundary(MAX_BYTES)];
    escape(kept) + if kept.len() < text.len() { "…" } else { "" }
}

/// `text` with each `ref` tag reduced to its id, to be read aloud or copied.
pub(super) fn without_ref_tags(text: &str) -> String {
    let to_id = |tag: Tag| {
        let id = tag
            .arguments(text)
            .ok()
            .filter(|_| matches!(tag.name, "ref" | "xref"))?
            .into_iter()
            .find(|argument| matches!(argument.name, None | Some("primary")))?;
        Some(Splice::replace(tag.span, id.value))
    };
    Splice::apply(text, tag::scan(text, |_| false).into_iter().filter_map(to_id).collect())
}
