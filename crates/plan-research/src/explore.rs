//! A quick scan of the repository: its shape, and the source files that an objective names.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use crate::failure::one_line;
use crate::tree;

const MANIFESTS: &[&str] = &[
    "CMakeLists.txt",
    "Cargo.toml",
    "Dockerfile",
    "Gemfile",
    "Makefile",
    "Package.swift",
    "build.gradle",
    "build.gradle.kts",
    "composer.json",
    "go.mod",
    "mix.exs",
    "package.json",
    "pom.xml",
    "pubspec.yaml",
    "pyproject.toml",
    "requirements.txt",
];
const GUIDES: &[&str] =
    &["AGENTS.md", "ARCHITECTURE.md", "CLAUDE.md", "CONTRIBUTING.md", "README.md"];
const DOC_FOLDERS: &[&str] = &["claudedocs", "doc", "docs", "documentation"];
const DOC_EXTENSIONS: &[&str] = &["adoc", "markdown", "md", "mdx", "rst", "txt"];
/// Words that come just before a name where it is defined.
const DEFINERS: &[&str] = &[
    "class",
    "const",
    "def",
    "enum",
    "fn",
    "fun",
    "func",
    "function",
    "interface",
    "mod",
    "module",
    "struct",
    "trait",
    "type",
];
/// Larger files are data or build output.
const MAX_FILE: u64 = 512 << 10;
/// How many entries of each kind the summary lists.
pub(crate) const LISTED: usize = 20;

/// What [`explore`] found.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Exploration {
    /// The source files tied to the objective, each with the path or identifier that ties it.
    pub tied: BTreeMap<String, String>,
    /// A few lines of Markdown on the repository's layout, languages, build files and tests.
    pub layout: String,
}

impl Exploration {
    /// The layout and the tied files, as Markdown for a prompt.
    pub fn summary(&self) -> String {
        let tied = self.tied.iter().map(|(path, name)| format!("{} ({})", code(path), code(name)));
        self.layout.clone() + &bullet("Named by the objective", tied.collect())
    }
}

/// Scans the files below `root` that git does not ignore.
///
/// A file is tied to the objective only through a path or an identifier that the objective names,
/// never through an ordinary word, and documentation is never tied.
pub fn explore(root: &Path, objective: &str) -> Exploration {
    let files: Vec<_> = tree::files(root).iter().map(|path| tree::slashed(path)).collect();
    let sources: Vec<_> = files.iter().map(String::as_str).filter(|path| !is_doc(path)).collect();
    let mut tied = tied_by_identifier(root, objective, &sources);
    tied.extend(tied_by_path(objective, &sources));
    Exploration { tied, layout: layout(&files) }
}

fn tied_by_path(objective: &str, sources: &[&str]) -> BTreeMap<String, String> {
    let words = objective.split(|c: char| c.is_whitespace() || "`'\",;:()!?".contains(c));
    let words = words.map(|word| word.trim_start_matches("./").trim_end_matches('.'));
    let mut tied = BTreeMap::new();
    for word in words.filter(|word| word.contains(['/', '.'])).collect::<BTreeSet<_>>() {
        let folder = format!("{}/", word.trim_end_matches('/'));
        let suffix = format!("/{word}");
        let mut named: Vec<_> =
            sources.iter().filter(|path| **path == word || path.starts_with(&folder)).collect();
        if named.is_empty() {
            // The end of a path will do, unless it fits several files, as `mod.rs` does.
            named.extend(sources.iter().filter(|path| path.ends_with(&suffix)));
            if named.len() > 1 {
                continue;
            }
        }
        tied.extend(named.into_iter().map(|path| (path.to_string(), word.to_owned())));
    }
    tied
}

fn tied_by_identifier(root: &Path, objective: &str, sources: &[&str]) -> BTreeMap<String, String> {
    let is_code = |word: &&str| {
        let camel = word
            .as_bytes()
            .windows(2)
            .any(|w| w[0].is_ascii_lowercase() && w[1].is_ascii_uppercase());
        camel
            || word.trim_matches('_').contains('_')
            || objective.contains(&format!("`{word}`"))
            || objective.contains(&format!("{word}()"))
    };
    let names: BTreeSet<_> = words(objective).filter(is_code).collect();
    if names.is_empty() {
        return BTreeMap::new();
    }
    // "WebSocket" and "GitHub" look like identifiers, so a name counts only if it is defined here.
    let mut defined: BTreeSet<_> =
        names.iter().copied().filter(|name| name.contains('_')).collect();
    let mut mentions = BTreeSet::new();
    for &path in sources {
        let stem = file_name(path).split('.').next().unwrap_or_default();
        let text = read_source(&root.join(path)).unwrap_or_default();
        let mut after_definer = true;
        for word in std::iter::once(stem).chain(words(&text)) {
            if let Some(&name) = names.get(word) {
                mentions.insert((path, name));
                if after_definer {
                    defined.insert(name);
                }
            }
            after_definer = DEFINERS.contains(&word);
        }
    }
    let tied = mentions.into_iter().filter(|(_, name)| defined.contains(name));
    tied.map(|(path, name)| (path.to_owned(), name.to_owned())).collect()
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| !word.is_empty())
}

fn read_source(path: &Path) -> Option<String> {
    let entry = fs::symlink_metadata(path).ok()?;
    if !entry.is_file() || entry.len() > MAX_FILE {
        return None;
    }
    fs::read_to_string(path).ok()
}

fn file_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

fn extension(path: &str) -> Option<&str> {
    Path::new(path).extension()?.to_str()
}

fn is_doc(path: &str) -> bool {
    let lower = path.to_lowercase();
    !MANIFESTS.contains(&file_name(path))
        && (lower.split('/').any(|part| DOC_FOLDERS.contains(&part))
            || matches!(file_name(&lower), "readme" | "license" | "changelog")
            || extension(&lower).is_some_and(|extension| DOC_EXTENSIONS.contains(&extension)))
}

/// The folder that holds a test file, cut at the first part that says so.
fn test_folder(path: &str) -> Option<&str> {
    let mut end = 0;
    for part in path.split_inclusive('/') {
        end += part.len();
        if matches!(part, "test/" | "tests/" | "__tests__/" | "e2e/") {
            return Some(&path[..end]);
        }
    }
    let name = file_name(path);
    let is_test = name.starts_with("test_")
        || [".test.", ".spec.", "_test.", "_spec."].iter().any(|mark| name.contains(mark));
    if !is_test {
        return None;
    }
    let folder = &path[..path.len() - name.len()];
    Some(if folder.is_empty() { "./" } else { folder })
}

fn layout(files: &[String]) -> String {
    let named = |names: &[&str]| {
        let mut found: Vec<_> =
            files.iter().filter(|path| names.contains(&file_name(path))).collect();
        found.sort_by_key(|path| path.matches('/').count());
        found.into_iter().map(|path| code(path)).collect()
    };
    let folders = files.iter().filter_map(|path| Some(&path[..=path.find('/')?]));
    let extensions = files.iter().filter_map(|path| extension(path));
    [
        format!("- Files: {}\n", files.len()),
        bullet("Top-level folders", counted(folders)),
        bullet("File types", counted(extensions)),
        bullet("Build files", named(MANIFESTS)),
        bullet("Tests", counted(files.iter().filter_map(|path| test_folder(path)))),
        bullet("Guides", named(GUIDES)),
    ]
    .concat()
}

/// Each distinct name with its count, the commonest first.
fn counted<'a>(names: impl Iterator<Item = &'a str>) -> Vec<String> {
    let mut counts = BTreeMap::new();
    for name in names {
        *counts.entry(name).or_insert(0) += 1;
    }
    let mut counts: Vec<_> = counts.into_iter().collect();
    counts.sort_by_key(|&(_, count)| -count);
    counts.into_iter().map(|(name, count)| format!("{} ({count})", code(name))).collect()
}

fn bullet(label: &str, items: Vec<String>) -> String {
    match items.len() {
        0 => String::new(),
        1..=LISTED => format!("- {label}: {}\n", items.join(", ")),
        len => format!("- {label}: {} and {} more\n", items[..LISTED].join(", "), len - LISTED),
    }
}

fn code(name: &str) -> String {
    format!("`{}`", one_line(name, 200).replace('`', "'"))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn explore_sample(objective: &str) -> Exploration {
        let folder = tempfile::tempdir().unwrap();
        let files = [
            ("Cargo.toml", ""),
            ("README.md", "parse_token and TokenStore"),
            ("docs/example.rs", "parse_token()"),
            ("api/mod.rs", "use auth::parse_token; // a WebSocket typo"),
            ("auth/mod.rs", "fn parse_token() {} fn login() {} // WebSocket"),
            ("auth/store.rs", "struct TokenStore; fn parse_tokens() {}"),
            ("web/Banner.tsx", "new WebSocket()"),
            ("web/tests/login.rs", "login(); parse_token()"),
        ];
        tree::tests::write(folder.path(), &files);
        explore(folder.path(), objective)
    }

    #[test]
    fn only_a_path_or_an_identifier_ties_a_file() {
        let cases: &[(&str, &[&str])] = &[
            ("Fix typo in README.md and docs/example.rs", &[]),
            ("Add WebSocket support to auth and login", &[]),
            ("Tidy mod.rs", &[]),
            ("Rename parse_token", &["api/mod.rs", "auth/mod.rs", "web/tests/login.rs"]),
            ("Shrink TokenStore.", &["auth/store.rs"]),
            ("Speed up `login`", &["auth/mod.rs", "web/tests/login.rs"]),
            ("Restyle `Banner`", &["web/Banner.tsx"]),
            ("Split store.rs, then ./api/mod.rs:12.", &["api/mod.rs", "auth/store.rs"]),
            ("Move auth/ and web/tests", &["auth/mod.rs", "auth/store.rs", "web/tests/login.rs"]),
        ];
        for (objective, tied) in cases {
            assert_eq!(
                explore_sample(objective).tied.keys().collect::<Vec<_>>(),
                *tied,
                "{objective}"
            );
        }
    }

    #[test]
    fn the_summary_shows_the_layout_and_the_tied_files() {
        assert_eq!(
            explore_sample("Shrink TokenStore").summary(),
            "- Files: 8\n\
             - Top-level folders: `auth/` (2), `web/` (2), `api/` (1), `docs/` (1)\n\
             - File types: `rs` (5), `md` (1), `toml` (1), `tsx` (1)\n\
             - Build files: `Cargo.toml`\n\
             - Tests: `web/tests/` (1)\n\
             - Guides: `README.md`\n\
             - Named by the objective: `auth/store.rs` (`TokenStore`)\n"
        );
    }
}
