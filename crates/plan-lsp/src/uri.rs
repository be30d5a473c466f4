//! `file:` URIs and paths.

use std::path::{Path, PathBuf};

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};

const ESCAPED: &AsciiSet =
    &NON_ALPHANUMERIC.remove(b'/').remove(b'-').remove(b'_').remove(b'.').remove(b'~');

/// The place of a file on this machine. A buffer that is no file has none.
pub(crate) fn to_path(uri: &str) -> Option<PathBuf> {
    let rest = uri.strip_prefix("file:")?;
    let rest = rest.strip_prefix("//localhost").or(rest.strip_prefix("//")).unwrap_or(rest);
    let path = percent_decode_str(rest).decode_utf8().ok()?;
    // On Windows, a slash stands before the drive.
    let path = PathBuf::from(path.strip_prefix('/').filter(|_| cfg!(windows)).unwrap_or(&path));
    path.is_absolute().then_some(path)
}

pub(crate) fn from_path(place: &Path) -> String {
    let path = place.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/");
    format!("file:///{}", utf8_percent_encode(path.trim_start_matches('/'), ESCAPED))
}

#[test]
#[cfg(unix)]
fn a_path_goes_there_and_back() {
    let place = Path::new("/a b/task-1 - 100% café #2.md");
    assert_eq!(from_path(place), "file:///a%20b/task-1%20-%20100%25%20caf%C3%A9%20%232.md");
    assert_eq!(to_path(&from_path(place)).unwrap(), place);
    assert_eq!([to_path("untitled:Untitled-1"), to_path("file://host/a.md")], [None, None]);
}
