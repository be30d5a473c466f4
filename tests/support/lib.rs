//! What the tests share: the built `plan` program, throwaway projects, and the corpora.

mod binary;
pub mod conformance;
mod sandbox;
#[cfg(unix)]
mod server;
mod tree;

use std::path::{Path, PathBuf};

pub use binary::{plan_binary, target_program};
pub use plan_store::internal::{real_path, shown_path};
pub use sandbox::{Run, Sandbox};
use serde_json::Value;
#[cfg(unix)]
pub use server::{GitServer, Service};
pub use tree::Tree;

/// The top of the repository.
pub fn repository() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap()
}

/// A folder of the corpora. A test that calls this is to be ignored unless `cfg(corpora)` is set.
pub fn corpus(name: &str) -> PathBuf {
    let corpora = std::env::var_os("PLAN_CORPORA").expect("this test needs PLAN_CORPORA");
    let folder = repository().join(corpora).join(name);
    assert!(folder.is_dir(), "PLAN_CORPORA is set, but there is no {}", folder.display());
    folder
}

/// The `file:` address of an absolute path that needs no escapes.
pub fn file_url(place: &Path) -> String {
    format!("file:///{}", shown_path(place).trim_start_matches('/'))
}

/// The text of a work item.
pub fn work(id: &str, attributes: &str, body: &str) -> String {
    let tag = format!("work id=\"{id}\" {attributes}");
    format!("{{% {} %}}\n\n# About {id}\n\n{body}\n\n{{% /work %}}\n", tag.trim())
}

/// One key of each object in a list, as text.
pub fn column(list: &Value, key: &str) -> Vec<String> {
    let cell = |row: &Value| row[key].as_str().map_or_else(|| row[key].to_string(), str::to_owned);
    list.as_array().unwrap_or_else(|| panic!("not a list: {list}")).iter().map(cell).collect()
}
