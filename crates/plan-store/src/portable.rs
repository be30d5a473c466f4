//! What it takes for paths and files to behave alike on Windows, macOS and Linux.

use std::path::{Path, PathBuf};
use std::time::Duration;
use std::{fs, io, thread};

use plan_core::internal::{is_portable_name, without_case};
use plan_core::{Error, ErrorCode, Result};

/// `CREATE_NO_WINDOW` gives a process a console of its own, which nobody sees. So it can ask
/// nothing on ours, and gets no Ctrl-C from there.
#[cfg(windows)]
pub const HIDDEN_CONSOLE: u32 = 0x0800_0000;

/// The absolute path with its links followed, and never with Windows' prefix `\\?\`.
///
/// Git and cmd.exe cannot start in a folder with that prefix, and the standard library adds it
/// again where a long path needs it. The `dunce` crate keeps it on shares and on long paths, so
/// that a file deep in a project would not start with the project's root.
#[expect(clippy::disallowed_methods)]
pub fn real_path(path: impl AsRef<Path>) -> io::Result<PathBuf> {
    let real = fs::canonicalize(path)?;
    Ok(real.to_str().and_then(without_prefix).map_or(real, PathBuf::from))
}

fn without_prefix(path: &str) -> Option<String> {
    let rest = path.strip_prefix(r"\\?\")?;
    if let Some(share) = rest.strip_prefix(r"UNC\") {
        return Some(format!(r"\\{share}"));
    }
    // A volume that has no drive letter has no other spelling.
    (rest.get(1..2) == Some(":")).then(|| rest.to_owned())
}

/// A path as we print and store it, with `/` between its parts. Windows reads that too.
pub fn shown_path(path: impl AsRef<Path>) -> String {
    path.as_ref().to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
}

/// Runs a step that replaces, removes or reads a file, and on Windows tries it again for two seconds.
///
/// There it fails while an editor, a virus scanner or the search index has the file open.
pub fn retrying<T>(step: impl FnMut() -> io::Result<T>) -> io::Result<T> {
    const ACCESS_DENIED: i32 = 5;
    const SHARING_VIOLATION: i32 = 32;
    const LOCK_VIOLATION: i32 = 33;
    let passing = [ACCESS_DENIED, SHARING_VIOLATION, LOCK_VIOLATION];
    retry_on(if cfg!(windows) { &passing } else { &[] }, step)
}

fn retry_on<T>(codes: &[i32], mut step: impl FnMut() -> io::Result<T>) -> io::Result<T> {
    for milliseconds in [1, 4, 15, 30, 50, 100, 200, 400, 600, 600] {
        match step() {
            Err(error) if error.raw_os_error().is_some_and(|code| codes.contains(&code)) => {
                thread::sleep(Duration::from_millis(milliseconds));
            }
            result => return result,
        }
    }
    step()
}

/// Refuses to make `place` if Windows forbids one of the new names on its way, or if something
/// beside it has its name but for case. The core does the same for the files of the plan.
pub fn check_new_place(place: &Path) -> Result<()> {
    let new = place.ancestors().take_while(|it| !it.is_dir() && !it.is_file());
    let mut names = new.filter_map(|it| it.file_name()?.to_str());
    if let Some(name) = names.find(|name| !is_portable_name(name)) {
        let message = format!("Windows does not allow the name `{name}`");
        return Err(Error::new(ErrorCode::InvalidInput, message).with_hint("choose another name"));
    }
    let name = without_case(&place.file_name().unwrap_or_default().to_string_lossy());
    let mut others = names_beside(place).filter(|_| !place.exists());
    if let Some(other) = others.find(|other| without_case(other) == name) {
        let message = format!("{} would differ from {other} only in case", shown_path(place));
        return Err(Error::new(ErrorCode::FileExists, message));
    }
    Ok(())
}

/// The names in the folder that holds `place`, as the disk spells them.
pub(crate) fn names_beside(place: &Path) -> impl Iterator<Item = String> {
    let entries = place.parent().into_iter().flat_map(fs::read_dir).flatten().flatten();
    entries.filter_map(|entry| entry.file_name().into_string().ok())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn drives_and_shares_lose_their_prefix() {
        assert_eq!(without_prefix(r"\\?\C:\a").unwrap(), r"C:\a");
        assert_eq!(without_prefix(r"\\?\UNC\host\share\a").unwrap(), r"\\host\share\a");
        assert_eq!([r"\\?\Volume{1}\a", "/a"].map(without_prefix), [None, None]);
    }

    #[test]
    fn only_the_named_errors_are_tried_again_and_not_for_ever() {
        let tries = |code: i32, failures: usize| {
            let mut count = 0;
            let result = retry_on(&[32], || {
                count += 1;
                if count > failures { Ok(()) } else { Err(io::Error::from_raw_os_error(code)) }
            });
            (result.is_ok(), count)
        };
        assert_eq!(
            [tries(32, 3), tries(2, 3), tries(32, 99)],
            [(true, 4), (false, 1), (false, 11)]
        );
    }
}
