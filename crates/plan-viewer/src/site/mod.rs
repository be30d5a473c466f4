//! The plan as linked static pages.

mod addresses;
mod ownership;
mod pages;
mod parts;

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::{fs, io};

use plan_core::internal::unreadable_notice;
use plan_core::ops::{ListInput, RenderOutput, ShowInput, Sort, UnreadableFile};
use plan_core::{EntityType, Error, ErrorCode, Result};
use plan_store::Project;
use plan_store::internal::{check_new_place, retrying, shown_path};
use serde::Serialize;

use self::addresses::{Addresses, index_of};
use self::ownership::{MARK, check_replaceable, marked};
use self::pages::Pages;
use crate::{Theme, assets};

/// What [`build`] wrote.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Site {
    /// Each file, by its path from the output folder.
    pub files: BTreeSet<String>,
    /// The files of the plan that could not be read. Every page says so.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub unreadable: Vec<UnreadableFile>,
}

/// Writes the plan to the folder `out` as pages that work under any URL, and from disk.
///
/// Pages that an earlier build wrote there for entities that are gone are removed. Other files stay.
/// If one of them has the name of a file of the site, nothing is written.
pub fn build(project: &Project, out: &Path, theme: &Theme) -> Result<Site> {
    let (site, texts) = prepare(project, out, theme)?;
    for (path, text) in texts {
        let place = out.join(path);
        fs::create_dir_all(place.parent().unwrap_or(out))
            .and_then(|()| retrying(|| fs::write(&place, &text)))
            .map_err(|cause| cannot("write", &place, &cause))?;
    }
    for kind in EntityType::ALL {
        let folder = out.join(kind.as_str());
        let is_current = |name: &str| site.files.contains(&format!("{kind}/{name}"));
        remove_old(&folder, is_current).map_err(|cause| cannot("tidy", &folder, &cause))?;
    }
    Ok(site)
}

/// Gives or refuses what [`build`] would, and writes nothing.
#[doc(hidden)]
pub fn build_dry_run(project: &Project, out: &Path, theme: &Theme) -> Result<Site> {
    Ok(prepare(project, out, theme)?.0)
}

/// Makes the text of each file, by its path, and checks that it may be written.
fn prepare(
    project: &Project,
    out: &Path,
    theme: &Theme,
) -> Result<(Site, BTreeMap<String, String>)> {
    check_new_place(out)?;
    let plan = project.load()?;
    let mut everything = ListInput::default();
    everything.sort = Some(Sort::Id);
    everything.facets = true;
    let listed = plan.list(&everything)?;
    let all: Vec<_> = listed.items.iter().map(|item| &**item).collect();
    let types = listed.facets.as_ref().map_or(&[][..], |facets| &facets.types);
    let mut requirements = Vec::new();
    for requirement in plan.graph_view().requirements() {
        // One whose id is used twice has no page, and the problems say so.
        requirements.extend(plan.show(&ShowInput::new(requirement.id())).map(|it| it.summary));
    }
    let addresses = Addresses::of(&Vec::from_iter(all.iter().copied().chain(&requirements)));
    let name = &crate::name(project);
    let notice = unreadable_notice(&listed.unreadable);
    let milestones = pages::milestones(&plan, &all)?;
    let pages = Pages { plan: &plan, name, all: &all, types, addresses, milestones, notice };

    let [base, views, icon] = ["styles/base.css", "styles/views.css", "icon.svg"]
        .map(|path| assets::get(path).unwrap_or_default());
    let styles =
        [RenderOutput::STYLESHEET, base, views, include_str!("site.css"), &theme.stylesheet()]
            .join("\n");
    let mut texts = BTreeMap::new();
    for (path, text) in [
        ("theme.css", &*styles),
        ("icon.svg", icon),
        ("search.js", include_str!("search.js")),
        ("pg-copy.js", include_str!("pg-copy.js")),
    ] {
        texts.insert(path.to_owned(), marked(path, text));
    }
    texts.insert("index.html".to_owned(), pages.overview()?);
    texts.insert("problems.html".to_owned(), pages.problems()?);
    texts.insert("search.html".to_owned(), pages.list(None));
    for facet in types {
        texts.insert(index_of(facet), pages.list(Some(facet)));
    }
    for (id, path) in pages.addresses.all() {
        texts.insert(path.to_owned(), pages.item(id));
    }
    let files = texts.keys().cloned().collect();
    check_replaceable(out, &files)?;
    Ok((Site { files, unreadable: listed.unreadable.clone() }, texts))
}

fn remove_old(folder: &Path, is_current: impl Fn(&str) -> bool) -> io::Result<()> {
    if !folder.is_dir() {
        return Ok(());
    }
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        let name = entry.file_name().to_string_lossy().into_owned();
        if name.ends_with(".html")
            && !is_current(&name)
            && entry.file_type()?.is_file()
            && fs::read_to_string(entry.path()).is_ok_and(|page| page.contains(MARK))
        {
            retrying(|| fs::remove_file(entry.path()))?;
        }
    }
    Ok(())
}

fn cannot(action: &str, path: &Path, cause: &io::Error) -> Error {
    Error::new(ErrorCode::Io, format!("cannot {action} {}: {cause}", shown_path(path)))
}
