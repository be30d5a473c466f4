//! Where each entity's page is: `work/work-012.html`.

use std::collections::{BTreeMap, HashMap};

use percent_encoding::percent_decode_str;
use plan_core::internal::is_portable_name;
use plan_core::ops::{Summary, TypeFacet};

const NAME_BYTES: usize = 100;

/// What `render` is given as `href`. [`Addresses::resolve`] then puts in the real addresses.
pub(super) const PLACEHOLDER: &str = "entity:{id}";

/// Where the list of a type is. It lies in the folder of the built-in type that it is like.
pub(super) fn index_of(facet: &TypeFacet) -> String {
    if facet.type_name == facet.kind.as_str() {
        format!("{}/index.html", facet.kind)
    } else {
        // In the name of an entity's page, only a number follows a `~`.
        format!("{}/index~{}.html", facet.kind, facet.type_name)
    }
}

pub(super) struct Addresses<'a>(BTreeMap<&'a str, String>);

impl<'a> Addresses<'a> {
    /// An id can be any text, so only what is safe in a file name and a URL is kept of it.
    pub(super) fn of(all: &[&'a Summary]) -> Self {
        let mut paths = BTreeMap::new();
        let mut uses = HashMap::new();
        for entity in all {
            paths.entry(entity.id.as_str()).or_insert_with(|| {
                let is_safe = |c: char| c.is_alphanumeric() || "._".contains(c);
                let mut name = entity.id.to_lowercase().replace(|c| !is_safe(c), "-");
                name.truncate(name.floor_char_boundary(NAME_BYTES));
                let name = name.trim_start_matches('.');
                let guard = if is_portable_name(&format!("{name}.html")) { "" } else { "_" };
                let stem = format!("{}/{guard}{name}", entity.kind);
                let is_reserved = stem.ends_with("/index") || stem.ends_with('/');
                match uses.entry(stem.clone()).and_modify(|n| *n += 1).or_insert(1) {
                    1 if !is_reserved => format!("{stem}.html"),
                    nth => format!("{stem}~{nth}.html"),
                }
            });
        }
        Self(paths)
    }

    pub(super) fn all(&self) -> impl Iterator<Item = (&str, &str)> {
        self.0.iter().map(|(id, path)| (*id, path.as_str()))
    }

    /// `top` leads from the page that links to the top of the site.
    pub(super) fn href(&self, top: &str, id: &str) -> Option<String> {
        self.0.get(id).map(|path| format!("{top}{path}"))
    }

    /// A quote in an entity's own text is escaped, so only `render` can have written this pattern.
    pub(super) fn resolve(&self, top: &str, html: &str) -> String {
        let mut parts = html.split("href=\"entity:");
        let mut resolved = parts.next().unwrap_or_default().to_owned();
        for (id, rest) in parts.filter_map(|part| part.split_once('"')) {
            let href = self.href(top, &percent_decode_str(id).decode_utf8_lossy());
            resolved += &format!("href=\"{}\"{rest}", href.unwrap_or_default());
        }
        resolved
    }
}
