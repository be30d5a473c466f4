//! `file:` URIs and paths.

use std::path::{Path, PathBuf};

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};
use plan_store::internal::shown_path;

const ESCAPED: &AsciiSet =
    &NON_ALPHANUMERIC.remove(b'/').remove(b'-').remove(b'_').remove(b'.').remove(b'~');

/// The place of a file on this machine. A buffer that is no file has none.
pub(crate) fn to_path(uri: &str) -> Option<PathBuf> {
    let rest = uri.strip_prefix("file:")?;
    let rest = percent_decode_str(rest).decode_utf8().ok()?;
    let (host, path) = match rest.strip_prefix("//") {
        Some(rest) => rest.split_at(rest.find('/')?),
        None => ("", &*rest),
    };
    let place = match host {
        // On Windows, a slash stands before the drive.
        "" | "localhost" if cfg!(windows) => PathBuf::from(path.strip_prefix('/').unwrap_or(path)),
        "" | "localhost" => PathBuf::from(path),
        // Only Windows has paths for the shares of another machine.
        _ if cfg!(windows) => PathBuf::from(&*rest),
        _ => return None,
    };
    place.is_absolute().then_some(place)
}

pub(crate) fn from_path(place: &Path) -> String {
    let path = utf8_percent_encode(&shown_path(place), ESCAPED).to_string();
    match path.strip_prefix("//") {
        Some(share) if cfg!(windows) => format!("file://{share}"),
        _ => format!("file:///{}", path.trim_start_matches('/')),
    }
}

#[test]
#[cfg(unix)]
fn a_path_goes_there_and_back() {
    let place = Path::new("/a b/task-1 - 100% café #2.md");
    assert_eq!(from_path(place), "file:///a%20b/task-1%20-%20100%25%20caf%C3%A9%20%232.md");
    assert_eq!(to_path(&from_path(place)).unwrap(), place);
    assert_eq!([to_path("untitled:Untitled-1"), to_path("file://host/a.md")], [None, None]);
}

#[test]
#[cfg(windows)]
fn a_drive_and_a_share_go_there_and_back() {
    for (place, uri) in [
        (r"c:\a b\c.md", "file:///c%3A/a%20b/c.md"),
        (r"\\host\share\a.md", "file://host/share/a.md"),
    ] {
        assert_eq!(from_path(Path::new(place)), uri);
        assert_eq!(to_path(uri).unwrap(), Path::new(place));
    }
    assert_eq!(to_path("file:///C:/a.md").unwrap(), Path::new(r"c:\a.md"));
    assert_eq!([to_path("untitled:Untitled-1"), to_path("file:///a.md")], [None, None]);
}
