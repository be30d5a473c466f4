//! The plan as linked static pages.

mod addresses;
mod pages;
mod parts;

use std::collections::BTreeSet;
use std::path::Path;
use std::{fs, io};

use plan_core::ops::{ListInput, RenderOutput, Sort};
use plan_core::{EntityType, Error, ErrorCode, Result};
use plan_store::Project;
use serde::Serialize;

use self::addresses::Addresses;
use self::pages::Pages;
use crate::{Theme, assets};

/// In every page, so that a later build knows which ones are its own.
const MARK: &str = r#"<meta name="generator" content="plangraph">"#;

/// What [`build`] wrote.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Site {
    /// Each file, by its path from the output folder.
    pub files: BTreeSet<String>,
}

/// Writes the plan to the folder `out` as pages that work under any URL, and from disk.
///
/// Pages that an earlier build wrote there for entities that are gone are removed. Other files stay.
pub fn build(project: &Project, out: &Path, theme: &Theme) -> Result<Site> {
    let plan = project.load()?;
    let mut everything = ListInput::default();
    (everything.sort, everything.facets) = (Some(Sort::Id), true);
    let listed = plan.list(&everything)?;
    let all: Vec<_> = listed.items.iter().map(|item| &**item).collect();
    let types = listed.facets.as_ref().map_or(&[][..], |facets| &facets.types);
    let addresses = Addresses::of(&all);
    let pages = Pages { plan: &plan, name: &crate::name(project), all: &all, types, addresses };

    let mut files = BTreeSet::new();
    let mut write = |path: &str, text: &str| {
        let place = out.join(path);
        files.insert(path.to_owned());
        fs::create_dir_all(place.parent().unwrap_or(out))
            .and_then(|()| fs::write(&place, text))
            .map_err(|cause| cannot("write", &place, &cause))
    };
    let [base, views, icon] = ["styles/base.css", "styles/views.css", "icon.svg"]
        .map(|path| assets::get(path).unwrap_or_default());
    write("theme.css", &[RenderOutput::STYLESHEET, base, views, &theme.stylesheet()].join("\n"))?;
    write("icon.svg", icon)?;
    write("search.js", include_str!("search.js"))?;
    write("index.html", &pages.overview()?)?;
    write("problems.html", &pages.problems()?)?;
    write("search.html", &pages.list(None))?;
    for facet in types {
        write(&format!("{}/index.html", facet.kind), &pages.list(Some(facet.kind)))?;
    }
    for (id, path) in pages.addresses.all() {
        write(path, &pages.item(id))?;
    }
    for kind in EntityType::ALL {
        let folder = out.join(kind.as_str());
        let is_current = |name: &str| files.contains(&format!("{kind}/{name}"));
        remove_old(&folder, is_current).map_err(|cause| cannot("tidy", &folder, &cause))?;
    }
    Ok(Site { files })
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
            fs::remove_file(entry.path())?;
        }
    }
    Ok(())
}

fn cannot(action: &str, path: &Path, cause: &io::Error) -> Error {
    Error::new(ErrorCode::Io, format!("cannot {action} {}: {cause}", path.display()))
}
