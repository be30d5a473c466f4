//! Paths from the project root: `/`-separated text that never climbs out.

use percent_encoding::percent_decode_str;

use super::words::{is_combining_mark, is_word_character};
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
    let folder = parent(from);
    // As on a git host, a leading slash starts from the root.
    normalize(&path.strip_prefix('/').map_or_else(|| join(folder, &path), str::to_owned)).ok()
}

/// The path of the file `to`, from the folder of the file `from`.
pub(crate) fn way_to(from: &str, to: &str) -> String {
    let mut folder = parent(from);
    let mut up = String::new();
    while relative(to, folder).is_none() {
        folder = parent(folder);
        up += "../";
    }
    up + relative(to, folder).unwrap_or(to)
}

/// The destination of a link in the file `from` that leads to the file `to`.
pub(crate) fn link_to(from: &str, to: &str) -> String {
    let mut destination = String::new();
    for c in way_to(from, to).chars() {
        if " #%()<>?:&\\".contains(c) {
            destination += &format!("%{:02X}", u32::from(c));
        } else {
            destination.push(c);
        }
    }
    destination
}

pub(crate) fn percent_decoded(text: &str) -> Option<String> {
    Some(percent_decode_str(text).decode_utf8().ok()?.into_owned())
}

pub(crate) fn join(folder: &str, rest: &str) -> String {
    if folder.is_empty() { rest.to_owned() } else { format!("{folder}/{rest}") }
}

/// `path` from `folder`, if it lies there.
pub(crate) fn relative<'a>(path: &'a str, folder: &str) -> Option<&'a str> {
    if folder.is_empty() { Some(path) } else { path.strip_prefix(folder)?.strip_prefix('/') }
}

/// The folder that holds `path`. It is empty at the root.
pub(crate) fn parent(path: &str) -> &str {
    path.rsplit_once('/').map_or("", |(folder, _)| folder)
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

/// What a path has in common with all that Windows and macOS take for the same file.
pub fn without_case(path: &str) -> String {
    // Lower case would keep the two forms of the Greek sigma apart.
    path.to_uppercase()
}

/// Whether Windows allows a file or a folder to have this name.
pub fn is_portable_name(name: &str) -> bool {
    // The name of a device means that device, whatever extension follows it.
    let stem = name.split('.').next().unwrap_or(name).trim_end_matches(' ');
    let is_among = |text: &str, all: &[&str]| all.iter().any(|it| it.eq_ignore_ascii_case(text));
    let is_port = stem.split_at_checked(3).is_some_and(|(kind, number)| {
        number.chars().count() == 1
            && is_among(kind, &["com", "lpt"])
            && "0123456789¹²³".contains(number)
    });
    let is_device = is_port || is_among(stem, &["aux", "con", "conin$", "conout$", "nul", "prn"]);
    let is_forbidden =
        |byte| matches!(byte, ..b' ' | b'<' | b'>' | b':' | b'"' | b'\\' | b'|' | b'?' | b'*');
    !is_device && !name.ends_with(['.', ' ']) && !name.bytes().any(is_forbidden)
}

/// A title as part of a file name: its words in any script, in lower case and joined by hyphens.
/// It is never empty, and short enough in bytes for any file system.
pub(crate) fn slug(title: &str) -> String {
    const MAX_BYTES: usize = 100;
    // These only choose how the character before them is drawn, and would be invisible in a name.
    let is_variation_selector =
        |c| matches!(c, '\u{FE00}'..='\u{FE0F}' | '\u{E0100}'..='\u{E01EF}');
    let title = title.to_lowercase().replace(is_variation_selector, "");
    let words: Vec<_> = title
        .split(|c| !is_word_character(c))
        .map(|word| word.trim_start_matches(is_combining_mark))
        .filter(|word| !word.is_empty())
        .collect();
    let slug = words.join("-");
    let mut end = slug.floor_char_boundary(MAX_BYTES);
    // A letter is not parted from its marks.
    while end > 0 && slug[end..].starts_with(is_combining_mark) {
        end = slug.floor_char_boundary(end - 1);
    }
    let slug = slug[..end].trim_end_matches('-');
    if slug.is_empty() { "untitled".to_owned() } else { slug.to_owned() }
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
    fn windows_refuses_devices_some_signs_and_a_last_dot_or_space() {
        let devices = ["aux.md", "CON", "Nul.tar.gz", "prn .md", "com1", "LPT².md", "conin$"];
        for name in devices.into_iter().chain(["a.", "a ", "a:b", "why?.md", "a\tb", "a\\b"]) {
            assert!(!is_portable_name(name), "{name}");
        }
        for name in ["auxiliary.md", "a.con", "com.md", "com12", "WORK-001-aux.md", ".a", "検索"]
        {
            assert!(is_portable_name(name), "{name}");
        }
    }

    #[test]
    fn every_title_gives_a_usable_slug() {
        assert_eq!(slug("Fix: the C API (v2)!"), "fix-the-c-api-v2");
        assert_eq!(slug("検索を 速く"), "検索を-速く");
        assert_eq!(slug("?!"), "untitled");
        assert_eq!(slug(&"検".repeat(500)).len(), 99);
    }

    #[test]
    fn a_slug_keeps_the_letters_of_every_script_with_their_marks() {
        for (title, expected) in [
            ("Überprüfe die Größe", "überprüfe-die-größe"),
            ("修复 OAuth · 登录", "修复-oauth-登录"),
            ("Cafe\u{301} menu", "cafe\u{301}-menu"),
            ("हिन्दी खोज v2", "हिन्दी-खोज-v2"),
            ("แก้ไข API", "แก้ไข-api"),
            ("⚠\u{FE0F} snake_case \u{301}", "snake-case"),
        ] {
            assert_eq!(slug(title), expected);
        }
        let long = "a".repeat(99);
        assert_eq!(slug(&format!("{long}e\u{301}")), long);
    }
}
