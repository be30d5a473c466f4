//! The core's modules are layers, and each imports only from those below it.

use std::fs;
use std::path::Path;

use plan_tests::repository;

/// From the bottom up.
const LAYERS: &[&str] = &[
    "error", "limits", "text", "syntax", "schema", "model", "format", "graph", "edit", "rules",
    "merge", "team", "research", "review", "render", "ops", "internal",
];

/// All that a layer may take from the crate's root. Anything else there would hide where it is from.
const FROM_THE_ROOT: &[&str] = &["Error", "ErrorCode", "Result"];

/// The layers that must work for every format.
const GENERIC: &[&str] = &["graph", "edit", "rules", "ops"];

/// The path of each file from `src`, with its code: no comments, and no tests.
fn sources(folder: &Path, within: &str) -> Vec<(String, String)> {
    let mut found = Vec::new();
    for entry in fs::read_dir(folder).unwrap().map(Result::unwrap) {
        let name = entry.file_name().into_string().unwrap();
        if ["tests", "tests.rs", "testing.rs", "lib.rs"].contains(&name.as_str()) {
            continue;
        }
        if entry.path().is_dir() {
            found.extend(sources(&entry.path(), &format!("{within}{name}/")));
        } else if name.ends_with(".rs") {
            let text = fs::read_to_string(entry.path()).unwrap();
            let code = text.split("#[cfg(test)]\nmod tests {").next().unwrap().lines();
            let code = code.filter(|line| !line.trim_start().starts_with("//"));
            found.push((format!("{within}{name}"), code.collect::<Vec<_>>().join("\n")));
        }
    }
    found
}

fn core() -> Vec<(String, String)> {
    let files = sources(&repository().join("crates/plan-core/src"), "");
    assert!(files.len() > 100);
    files
}

fn layer_of(path: &str) -> &str {
    path.split(['/', '.']).next().unwrap()
}

/// The first name of each path that follows `prefix` in `code`, also between braces.
fn names_after<'a>(code: &'a str, prefix: &str) -> Vec<&'a str> {
    let word = |text: &'a str| {
        text.trim_start().split(|c: char| !c.is_alphanumeric() && c != '_').next().unwrap()
    };
    let mut names = Vec::new();
    for rest in code.split(prefix).skip(1) {
        if !rest.starts_with('{') {
            names.push(word(rest));
            continue;
        }
        let mut depth = 0;
        for (at, c) in rest.char_indices() {
            depth += i32::from(c == '{') - i32::from(c == '}');
            match (depth, c) {
                (0, _) => break,
                (1, '{' | ',') => names.push(word(&rest[at + 1..])),
                _ => {}
            }
        }
    }
    names.retain(|name| !name.is_empty());
    names
}

/// What the file at `path` takes from above its own layer, or from the root.
fn upward_imports(path: &str, code: &str) -> Vec<String> {
    let height = LAYERS.iter().position(|layer| *layer == layer_of(path));
    let allowed = &LAYERS[..=height.unwrap_or_else(|| panic!("{path} is in no layer"))];
    // Enough `super::` lead to the root too. A test helper is no part of the layer.
    let depth = path.trim_end_matches("/mod.rs").matches('/').count() + 1;
    let names =
        [names_after(code, "crate::"), names_after(code, &"super::".repeat(depth))].concat();
    let is_allowed =
        |name: &&str| allowed.contains(name) || FROM_THE_ROOT.contains(name) || *name == "testing";
    names
        .into_iter()
        .filter(|name| !is_allowed(name))
        .map(|name| format!("{path}: {name}"))
        .collect()
}

#[test]
fn no_layer_imports_from_one_above_it() {
    let upward: Vec<_> =
        core().iter().flat_map(|(path, code)| upward_imports(path, code)).collect();
    assert_eq!(upward, Vec::<String>::new());
}

#[test]
fn an_upward_import_is_found_however_it_is_written() {
    for code in
        ["use crate::ops::A;", "use crate::{text::{a, b}, Workspace};", "super::super::graph::a()"]
    {
        assert_eq!(upward_imports("model/entity.rs", code).len(), 1, "{code}");
    }
}

#[test]
fn the_layers_above_the_formats_name_none_of_them() {
    let folders = fs::read_dir(repository().join("crates/plan-core/src/format")).unwrap();
    let folders = folders.map(Result::unwrap).filter(|entry| entry.path().is_dir());
    let mut formats: Vec<_> =
        folders.map(|entry| entry.file_name().into_string().unwrap()).collect();
    formats.retain(|name| name != "config" && name != "shared");
    assert!(formats.contains(&"markdoc".to_owned()));

    for (path, code) in core().iter().filter(|(path, _)| GENERIC.contains(&layer_of(path))) {
        for format in &formats {
            // These operations record and audit research, and exist for that format alone.
            if format == "research" && path.starts_with("ops/research/") {
                continue;
            }
            assert!(
                !names_after(code, "format::").contains(&format.as_str()),
                "{path} uses {format}"
            );
            // "plan" and "research" are types too.
            let is_only_a_format = format != "plan" && format != "research";
            assert!(
                !(is_only_a_format && code.to_lowercase().contains(format)),
                "{path} names {format}"
            );
        }
    }
}
