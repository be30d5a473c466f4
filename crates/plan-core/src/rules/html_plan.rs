//! Implementation plans that are only there as HTML, and so are in no list.
//!
//! The core has no HTML parser. A few marks tell such a plan, and `plan import` takes all that have one.

use std::sync::Arc;

use super::{Finding, Rule, Severity};
use crate::graph::{HostFile, Need, Workspace};
use crate::schema::EntityType;
use crate::text::{Source, path};

pub(super) const RULE: Rule = Rule::new(
    "html-plan",
    Severity::Warning,
    "A folder of plans has one in HTML with no Markdown twin, which is not read.",
    check,
);

/// What a page is, by its marks.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum HtmlPage {
    /// It says that it is an implementation plan.
    Plan,
    /// `render` made it from an entity.
    Rendered,
    /// It may be anything.
    Other,
}

impl HtmlPage {
    /// Tells what the page with this text is.
    pub fn of(html: &str) -> Self {
        if html.contains("<article class=\"plangraph\">") {
            return Self::Rendered;
        }
        let html = html.to_ascii_lowercase();
        let after_tag = html.split_once("<title>").map_or("", |(_, rest)| rest);
        let title = after_tag.split('<').next().unwrap_or_default().trim();
        let is_titled_so = ["plan:", "implementation plan"].iter().any(|s| title.starts_with(s))
            || [" - plan", " – plan", " — plan", "implementation plan"]
                .iter()
                .any(|s| title.ends_with(s));
        if is_titled_so || meta_tag(&html, "plan-status").is_some() {
            Self::Plan
        } else {
            Self::Other
        }
    }
}

/// The attributes of the `meta` tag with this name.
fn meta_tag<'t>(html: &'t str, name: &str) -> Option<&'t str> {
    let mut tags = html.split("<meta").skip(1).filter_map(|rest| rest.split('>').next());
    tags.find(|tag| tag.split(['"', '\'', '=', ' ']).any(|word| word == name))
}

/// The folders that hold implementation plans. New ones go to the first.
pub(crate) fn plan_folders(plan: &Workspace) -> impl Iterator<Item = &str> {
    let sources = plan.config().sources().iter();
    let of_plans =
        sources.filter(|source| source.format.types().iter().any(|t| t.like == EntityType::Plan));
    of_plans.map(|source| source.dir.as_str())
}

pub(super) fn needs(plan: &Workspace) -> impl Iterator<Item = Need> {
    plan_folders(plan).map(|folder| Need::Pages(folder.to_owned()))
}

/// The path of the Markdown file that the page at `page` names as its source, if that is there.
pub(crate) fn named_twin(plan: &Workspace, page: &str, html: &str) -> Option<String> {
    let mut values = meta_tag(html, "plan-md")?.split(['"', '\'']);
    let named = values.find(|value| path::is_markdown(value))?;
    let places = [path::normalize(named).ok(), path::of_link(page, named)];
    places.into_iter().flatten().find(|place| plan.document(place).is_some())
}

fn check(plan: &Workspace) -> Vec<Finding> {
    let folders: Vec<_> = plan_folders(plan).collect();
    let lacks_twin = |page: &str| {
        let Some((stem, extension)) = page.rsplit_once('.') else { return false };
        ["html", "htm"].iter().any(|html| html.eq_ignore_ascii_case(extension))
            && folders.iter().any(|folder| path::relative(page, folder).is_some())
            && ["md", "MD"].iter().all(|md| plan.document(&format!("{stem}.{md}")).is_none())
    };
    // A workspace in memory has its pages among its files, and a host on disk reads them when asked.
    let files = plan.documents_to_check().filter(|file| lacks_twin(file.path()));
    let mut pages: Vec<_> = files.map(|file| file.source.clone()).collect();
    for (page, file) in &plan.env().files {
        if let HostFile::Content(bytes) = file
            && lacks_twin(page)
            && plan.document(page).is_none()
        {
            pages.push(Arc::new(Source::decode(page.clone(), bytes.clone())));
        }
    }
    pages.retain(|page| {
        HtmlPage::of(&page.text) == HtmlPage::Plan
            && named_twin(plan, &page.path, &page.text).is_none()
    });
    let finding = |page: Arc<Source>| Finding {
        message: format!(
            "{} is a plan in HTML with no Markdown twin, so it is not read",
            page.path
        ),
        hint: "run `plan import` on it".to_owned(),
        ..Finding::about_file(page)
    };
    pages.into_iter().map(finding).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{plan_file, workspace};

    #[test]
    fn only_a_plan_without_a_twin_is_named() {
        let page =
            |name: &str, head: &str| (format!("docs/{name}"), format!("<head>{head}</head>"));
        let status = "<META content=todo name='plan-status'>";
        let plan = workspace(&[
            plan_file("twin", "", ""),
            page("plans/twin.html", status),
            page(
                "plans/old/view.html",
                &format!("{status}<meta name=\"plan-md\" content=\"docs/plans/twin.md\">"),
            ),
            page("plans/rendered.html", "<title>Plan: A</title><article class=\"plangraph\">"),
            page("plans/index.html", "<title>Plans</title><style>.plan-status {}</style>"),
            page("elsewhere.html", status),
            page("plans/a.html", status),
            page("plans/old/b.HTM", "<title>\n  Timer - Plan\n</title>"),
        ]);
        let found: Vec<_> = RULE.findings(&plan).iter().map(|f| f.source.path.clone()).collect();
        assert_eq!(found, ["docs/plans/a.html", "docs/plans/old/b.HTM"]);
    }
}
