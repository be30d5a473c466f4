//! `cargo xtask viewer`: the viewer that runs on wasm alone, as files for any static web server.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;

use crate::package;
use crate::shell::{fresh_dir, root};

/// Puts the app, @plangraph/web and the example in `dist/viewer`.
pub(crate) fn assemble() -> Result<()> {
    package::web()?;
    let out = fresh_dir(package::dist().join("viewer"))?;
    let is_static = |path: &str| !path.starts_with("served.") && !path.ends_with(".ts");
    copy(&root().join("crates/plan-viewer/app"), &out, is_static)?;
    let endings = [".js", ".wasm", "LICENSE", "THIRD-PARTY.md"];
    let is_needed = |path: &str| endings.iter().any(|ending| path.ends_with(ending));
    copy(&package::dist().join("web"), &out.join("engine"), is_needed)?;

    let mut example = BTreeMap::new();
    for (path, place) in files(&root().join("examples"))? {
        example.insert(path, fs::read_to_string(place)?);
    }
    fs::write(out.join("example.json"), serde_json::to_string(&example)?)?;
    eprintln!("The viewer is in {}", out.display());
    Ok(())
}

fn copy(from: &Path, to: &Path, keeps: impl Fn(&str) -> bool) -> Result<()> {
    for (path, place) in files(from)?.into_iter().filter(|(path, _)| keeps(path)) {
        let copy = to.join(path);
        fs::create_dir_all(copy.parent().unwrap_or(to))?;
        fs::copy(place, copy)?;
    }
    Ok(())
}

/// Each file in and below `top` that is not hidden: its path from there, and its place.
fn files(top: &Path) -> Result<Vec<(String, PathBuf)>> {
    let mut found = Vec::new();
    let mut todo = vec![(String::new(), top.to_owned())];
    while let Some((prefix, folder)) = todo.pop() {
        for entry in fs::read_dir(folder)? {
            let entry = entry?;
            let name = entry.file_name().to_string_lossy().into_owned();
            if name.starts_with('.') {
                continue;
            }
            if entry.path().is_dir() {
                todo.push((format!("{prefix}{name}/"), entry.path()));
            } else {
                found.push((format!("{prefix}{name}"), entry.path()));
            }
        }
    }
    Ok(found)
}
