//! The table `[shared]`, which says where all clones keep their claims and ids.

use serde::Deserialize;
use toml::Spanned;

use crate::Result;
use crate::schema::wrong_at;
use crate::text::Source;

/// One ref on a git remote.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct SharedRef {
    /// The name of the remote.
    pub remote: String,
    /// The full name of the ref, if it is not the usual one.
    pub name: Option<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a table with `remote`")]
pub(super) struct SharedTable {
    remote: Spanned<String>,
    #[serde(rename = "ref")]
    name: Option<Spanned<String>>,
}

impl SharedTable {
    pub(super) fn check(&self, file: &Source) -> Result<SharedRef> {
        let remote = self.remote.get_ref().trim();
        if !is_plain_name(remote) {
            return Err(wrong_at(file, &self.remote, "this is not the name of a remote")
                .with_hint("give a name that `git remote` lists, such as origin, and no address"));
        }
        let mut shared = SharedRef { remote: remote.to_owned(), name: None };
        if let Some(given) = &self.name {
            let name = given.get_ref().trim();
            if !is_plain_name(name) || name.starts_with("refs/tags/") {
                return Err(wrong_at(file, given, "this ref cannot hold the claims")
                    .with_hint("name a branch that nothing else uses, such as plan-claims"));
            }
            let folder = if name.starts_with("refs/") { "" } else { "refs/heads/" };
            shared.name = Some(format!("{folder}{name}"));
        }
        Ok(shared)
    }
}

/// Whether git can take `name` for nothing but a name: not for an option, an address or a pattern.
fn is_plain_name(name: &str) -> bool {
    let is_plain_part = |part: &str| {
        part.starts_with(|c: char| c.is_alphanumeric() || c == '_')
            && part.chars().all(|c| c.is_alphanumeric() || "-_.".contains(c))
            && !part.contains("..")
            && !part.ends_with('.')
            && !part.ends_with(".lock")
    };
    name.split('/').all(is_plain_part)
}
