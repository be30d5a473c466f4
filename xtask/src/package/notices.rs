//! The licences of the crates that are compiled into a package, which ask to be passed on with it.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use anyhow::{Context, Result};
use serde_json::Value;
use walkdir::WalkDir;

use crate::shell::{command, output};

/// How the names of the files with a licence or a notice start.
const FILE_NAMES: &[&str] = &["COPYING", "COPYRIGHT", "LICENCE", "LICENSE", "NOTICE", "UNLICENSE"];

const INTRODUCTION: &str = "\
# Third-party licences

This package holds Rust's standard library, under MIT OR Apache-2.0, and the crates below.

";

/// Writes `out/THIRD-PARTY.md` for these crates of ours, as they are built for `target`.
pub(super) fn write(own_crates: &[&str], target: &str, out: &Path) -> Result<()> {
    let used = dependencies(own_crates, target)?;
    let line = format!("cargo metadata --locked --format-version 1 --filter-platform {target}");
    let metadata: Value = serde_json::from_str(&output(&mut command(&line))?)?;

    let mut notices = INTRODUCTION.to_owned();
    // Many crates have the same text, which then stands once.
    let mut crates_by_text: BTreeMap<String, Vec<String>> = BTreeMap::new();
    for package in metadata["packages"].as_array().context("cargo lists no packages")? {
        let field = |key: &str| package[key].as_str().unwrap_or_default();
        let name = format!("{} v{}", field("name"), field("version"));
        let is_ours = package["source"].is_null();
        if is_ours || !used.contains(&name) {
            continue;
        }
        notices += &format!("- {name}, under {}: {}\n", field("license"), field("repository"));
        let folder = Path::new(field("manifest_path")).with_file_name("");
        for text in licence_texts(&folder)? {
            crates_by_text.entry(text).or_default().push(name.clone());
        }
    }
    for (text, names) in crates_by_text {
        notices += &format!("\n## {}\n\n````text\n{text}\n````\n", names.join(", "));
    }
    Ok(fs::write(out.join("THIRD-PARTY.md"), notices)?)
}

/// Each crate whose code ends up in `own_crates`, as `name v1.2.3`.
fn dependencies(own_crates: &[&str], target: &str) -> Result<BTreeSet<String>> {
    let mut tree = command("cargo tree --locked --edges normal,no-proc-macro --prefix none");
    tree.args(["--target", target]).args(own_crates.iter().map(|name| format!("--package={name}")));
    let listed = output(&mut tree)?;
    Ok(listed.lines().map(|line| line.trim_end_matches(" (*)").to_owned()).collect())
}

/// Subfolders count too, since a crate may bring a C library with a licence of its own.
fn licence_texts(folder: &Path) -> Result<BTreeSet<String>> {
    let mut texts = BTreeSet::new();
    for entry in WalkDir::new(folder) {
        let entry = entry?;
        let name = entry.file_name().to_string_lossy().to_uppercase();
        let is_licence = FILE_NAMES.iter().any(|start| name.starts_with(start));
        if is_licence && entry.file_type().is_file() && !name.ends_with(".RS") {
            texts.insert(String::from_utf8_lossy(&fs::read(entry.path())?).trim().to_owned());
        }
    }
    Ok(texts)
}
