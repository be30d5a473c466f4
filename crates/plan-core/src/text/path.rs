//! Paths from the project root: `/`-separated text that never climbs out.

use crate::{Error, Result};

/// The one spelling of a path inside the project. The root itself is the empty path.
pub(crate) fn normalize(path: &str) -> Result<String> {
    let outside = || {
        Error::invalid(format!("`{path}` is not inside the project"))
            .with_hint("give a path relative to the project root")
    };
    if path.starts_with(['/', '\\']) || path.get(1..2) == Some(":") || path.contains('\0') {
        return Err(outside());
    }
    let mut parts = Vec::new();
    for part in path.split(['/', '\\']) {
        match part {
            "" | "." => {}
            ".." => drop(parts.pop().ok_or_else(outside)?),
            _ => parts.push(part),
        }
    }
    Ok(parts.join("/"))
}

/// Where a relative link in the file `from` leads, if that is in the project.
pub(crate) fn of_link(from: &str, destination: &str) -> Option<String> {
    let path = destination.split(['#', '?']).next()?;
    if path.is_empty() || path.split('/').next()?.contains(':') || path.starts_with("//") {
        return None;
    }
    let path = percent_decoded(path)?;
    let folder = from.rsplit_once('/').map_or("", |(folder, _)| folder);
    // As on a git host, a leading slash starts from the root.
    normalize(&path.strip_prefix('/').map_or_else(|| join(folder, &path), str::to_owned)).ok()
}

fn percent_decoded(text: &str) -> Option<String> {
    let mut parts = text.split('%');
    let mut bytes = parts.next()?.as_bytes().to_vec();
    for part in parts {
        let byte = part.get(..2).and_then(|digits| u8::from_str_radix(digits, 16).ok());
        bytes.push(byte.unwrap_or(b'%'));
        bytes.extend(&part.as_bytes()[if byte.is_some() { 2 } else { 0 }..]);
    }
    String::from_utf8(bytes).ok()
}

pub(crate) fn join(folder: &str, rest: &str) -> String {
    if folder.is_empty() { rest.to_owned() } else { format!("{folder}/{rest}") }
}

/// `path` from `folder`, if it lies there.
pub(crate) fn relative<'a>(path: &'a str, folder: &str) -> Option<&'a str> {
    if folder.is_empty() { Some(path) } else { path.strip_prefix(folder)?.strip_prefix('/') }
}

pub(crate) fn file_name(path: &str) -> &str {
    path.rsplit_once('/').map_or(path, |(_, name)| name)
}

pub(crate) fn stem(path: &str) -> &str {
    let name = file_name(path);
    name.rsplit_once('.').map_or(name, |(stem, _)| stem)
}

pub(crate) fn is_markdown(path: &str) -> bool {
    path.rsplit_once('.').is_some_and(|(_, extension)| extension.eq_ignore_ascii_case("md"))
}

/// A title as part of a file name: lower case, hyphenated, short and never empty.
pub(crate) fn slug(title: &str) -> String {
    const MAX_BYTES: usize = 100;
    let title = title.to_lowercase();
    let words = |keep: fn(char) -> bool| {
        let words: Vec<_> = title.split(|c| !keep(c)).filter(|word| !word.is_empty()).collect();
        Some(words.join("-")).filter(|slug| !slug.is_empty())
    };
    let slug = words(|c| c.is_ascii_alphanumeric())
        .or_else(|| words(char::is_alphanumeric))
        .unwrap_or_else(|| "untitled".to_owned());
    slug[..slug.floor_char_boundary(MAX_BYTES)].trim_end_matches('-').to_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_link_starts_from_its_own_file() {
        let lead = |to| of_link("docs/plans/a.md", to);
        assert_eq!(lead("../b%20c%.md#top").unwrap(), "docs/b c%.md");
        assert_eq!(lead("/plan/b.md").unwrap(), "plan/b.md");
        assert_eq!(
            ["#top", "https://example.com/b.md", "../../../b.md"].map(lead),
            [None, None, None]
        );
    }

    #[test]
    fn a_path_has_one_spelling_and_stays_inside() {
        assert_eq!(normalize("./plan\\work//x/../a.md").unwrap(), "plan/work/a.md");
        for path in ["../a.md", "plan/../../a.md", "/etc/a", "C:\\a.md"] {
            assert!(normalize(path).is_err(), "{path}");
        }
    }

    #[test]
    fn every_title_gives_a_usable_slug() {
        assert_eq!(slug("Fix: the C API (v2)!"), "fix-the-c-api-v2");
        assert_eq!(slug("検索を 速く"), "検索を-速く");
        assert_eq!(slug("?!"), "untitled");
        assert_eq!(slug(&"検".repeat(500)).len(), 99);
    }
}
