//! Checking what C passes in.

use std::collections::BTreeMap;
use std::ffi::{CStr, c_char};
use std::path::Path;

use plan_core::{Error, ErrorCode};
use plan_store::Handle;
use serde::Deserialize;
use serde_json::json;

use crate::PlanWorkspace;

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "an object with `dir`, `discover` or `files`")]
struct Options {
    dir: Option<String>,
    discover: Option<String>,
    files: Option<BTreeMap<String, String>>,
    today: Option<String>,
}

/// Opens the workspace that `plan_open`'s options describe, and gives the output of that call.
pub(crate) fn open(json: &str) -> Result<(Handle, String), Error> {
    let Options { dir, discover, files, today } =
        serde_json::from_str(json).map_err(|error| invalid(format!("bad options: {error}")))?;
    let handle = match (dir, discover, files) {
        (None, None, Some(files)) => Handle::open_files(files, today)?,
        (Some(_), None, None) | (None, Some(_), None) if today.is_some() => {
            return Err(invalid("`today` needs `files`".into()));
        }
        (Some(dir), None, None) => Handle::open_dir(dir)?,
        (None, Some(start), None) => {
            let handle = Handle::discover(start)?;
            let output = json!({ "root": handle.root().map(Path::to_string_lossy) });
            return Ok((handle, output.to_string()));
        }
        _ => return Err(invalid("give one of `dir`, `discover` and `files`".into())),
    };
    Ok((handle, "{}".into()))
}

/// # Safety
///
/// `ws` is NULL or stays open for `'a`.
pub(crate) unsafe fn handle<'a>(ws: *const PlanWorkspace) -> Result<&'a Handle, Error> {
    // SAFETY: the caller vouches for the pointer.
    unsafe { ws.as_ref() }.map(|ws| &ws.0).ok_or_else(|| null("ws"))
}

/// Reads text that is given as a pointer and a length.
///
/// # Safety
///
/// `start` is NULL or has `len` bytes that stay readable for `'a`.
pub(crate) unsafe fn text<'a>(
    argument: &str,
    start: *const c_char,
    len: usize,
) -> Result<&'a str, Error> {
    // An empty `std::string_view` has a NULL pointer.
    if len == 0 {
        return Ok("");
    }
    if start.is_null() {
        return Err(null(argument));
    }
    // Some libraries take a length of -1 to mean "up to the NUL".
    if isize::try_from(len).is_err() {
        return Err(invalid(format!("the length of `{argument}` is negative or too large")));
    }
    // SAFETY: the caller vouches for the pointer and the length.
    utf8(argument, unsafe { std::slice::from_raw_parts(start.cast(), len) })
}

/// Reads text that ends in a NUL.
///
/// # Safety
///
/// `start` is NULL, or is NUL-terminated and stays readable for `'a`.
pub(crate) unsafe fn name<'a>(argument: &str, start: *const c_char) -> Result<&'a str, Error> {
    if start.is_null() {
        return Err(null(argument));
    }
    // SAFETY: the caller vouches for the pointer.
    utf8(argument, unsafe { CStr::from_ptr(start) }.to_bytes())
}

pub(crate) fn null(argument: &str) -> Error {
    invalid(format!("`{argument}` is NULL"))
}

fn utf8<'a>(argument: &str, bytes: &'a [u8]) -> Result<&'a str, Error> {
    str::from_utf8(bytes).map_err(|error| {
        invalid(format!("`{argument}` is not UTF-8 at byte {}", error.valid_up_to()))
    })
}

fn invalid(message: String) -> Error {
    Error::new(ErrorCode::InvalidInput, message)
}
