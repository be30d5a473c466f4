//! The C interface to plangraph. `include/plan.h` is generated from this file, and says who owns
//! what and which calls may overlap.

#![allow(unsafe_code)]

mod input;

use std::ffi::c_char;
use std::time::Duration;

use plan_core::Error;
use plan_store::{Handle, Watcher};

/// The version of this interface. A new operation never changes it.
pub const PLAN_ABI_VERSION: u32 = 1;

/// The status of a call that succeeded: its JSON is the output.
pub const PLAN_OK: i32 = 0;

/// The status of a call that failed: its JSON is `{error, code, hint?, details?}`.
pub const PLAN_ERROR: i32 = 1;

/// An open workspace. Any number of threads may call it at once.
pub struct PlanWorkspace(Handle);

/// The changes to a folder. One thread at a time may use it, and it may outlive its workspace.
pub struct PlanWatcher(Watcher);

/// The outcome of one call. It never changes, and it may outlive its workspace.
pub struct PlanResult {
    status: i32,
    /// Ends in a NUL, and holds no other: JSON escapes it.
    json: String,
}

/// The `PLAN_ABI_VERSION` that the library was built with.
#[unsafe(no_mangle)]
pub extern "C" fn plan_abi_version() -> u32 {
    PLAN_ABI_VERSION
}

/// Opens a workspace and stores it in `*out`, or stores NULL if that fails.
///
/// The options are `{"dir": "plan"}` for a plan folder, or `{"files": {"plan/work/a.md": "text"}}`
/// for files in memory, by their paths from the project root. With `files`, an optional
/// `"today": "2026-01-31"` is the date that edits record in place of the clock's.
///
/// `{"discover": "src/main.c"}` opens the project that any file or folder lies in. The output is then
/// `{"root": "..."}`, the folder that every path is relative to.
///
/// # Safety
///
/// `options_json` is NULL or has `len` readable bytes. `out` is NULL or writable.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn plan_open(
    options_json: *const c_char,
    len: usize,
    out: *mut *mut PlanWorkspace,
) -> *mut PlanResult {
    respond(|| {
        if out.is_null() {
            return Err(input::null("out"));
        }
        // SAFETY: `out` is not NULL, and the caller vouches for both pointers.
        unsafe {
            out.write(std::ptr::null_mut());
            let (handle, output) = input::open(input::text("options_json", options_json, len)?)?;
            out.write(Box::into_raw(Box::new(PlanWorkspace(handle))));
            Ok(output)
        }
    })
}

/// Runs the operation named `op`, such as "context", on the input `json`. A `len` of 0 stands for
/// the input `{}`.
///
/// An edit to a folder is written before this returns. An edit to files in memory applies there, and
/// its output has `changedFiles`: each path with its new text, or null if it was removed.
///
/// # Safety
///
/// `ws` is NULL or open. `op` is NULL or NUL-terminated. `json` is NULL or has `len` readable bytes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn plan_call(
    ws: *mut PlanWorkspace,
    op: *const c_char,
    json: *const c_char,
    len: usize,
) -> *mut PlanResult {
    // SAFETY: the caller vouches for the pointers.
    respond(|| unsafe {
        let json = if len == 0 { "{}" } else { input::text("json", json, len)? };
        input::handle(ws)?.call(input::name("op", op)?, json)
    })
}

/// Adds or replaces one file in memory. No other file is parsed again.
///
/// On a folder the text lies over the file and is never saved. `path` may then be absolute, and an
/// edit that would change the file fails with `UNSAVED_TEXT`.
///
/// # Safety
///
/// `ws` is NULL or open. `path` is NULL or NUL-terminated. `text` is NULL or has `len` readable bytes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn plan_set_file(
    ws: *mut PlanWorkspace,
    path: *const c_char,
    text: *const c_char,
    len: usize,
) -> *mut PlanResult {
    // SAFETY: the caller vouches for the pointers.
    respond(|| unsafe {
        let text = input::text("text", text, len)?;
        input::handle(ws)?.set_file(input::name("path", path)?, text.to_owned())?;
        Ok("{}".into())
    })
}

/// Removes one file from memory. On a folder, the saved file shows again. The output is
/// `{"removed": bool}`.
///
/// # Safety
///
/// `ws` is NULL or open. `path` is NULL or NUL-terminated.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn plan_remove_file(
    ws: *mut PlanWorkspace,
    path: *const c_char,
) -> *mut PlanResult {
    // SAFETY: the caller vouches for the pointers.
    respond(|| unsafe {
        let removed = input::handle(ws)?.remove_file(input::name("path", path)?)?;
        Ok(format!(r#"{{"removed":{removed}}}"#))
    })
}

/// Starts to watch a folder and stores the watcher in `*out`, or stores NULL if that fails.
///
/// # Safety
///
/// `ws` is NULL or open. `out` is NULL or writable.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn plan_watch(
    ws: *mut PlanWorkspace,
    out: *mut *mut PlanWatcher,
) -> *mut PlanResult {
    // SAFETY: the caller vouches for the pointers.
    respond(|| unsafe {
        if out.is_null() {
            return Err(input::null("out"));
        }
        out.write(std::ptr::null_mut());
        out.write(Box::into_raw(Box::new(PlanWatcher(input::handle(ws)?.watch()?))));
        Ok("{}".into())
    })
}

/// Waits up to `timeout_ms` for a change. The output is `{"event": {...}}` with all that has changed
/// since the event before, or `{"event": null}` if nothing has.
///
/// # Safety
///
/// `watcher` is NULL, or is open and used by no other thread.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn plan_watch_next(
    watcher: *mut PlanWatcher,
    timeout_ms: u32,
) -> *mut PlanResult {
    respond(|| {
        // SAFETY: the caller vouches for the pointer.
        let watcher = unsafe { watcher.as_mut() }.ok_or_else(|| input::null("watcher"))?;
        let event = watcher.0.next_within(Duration::from_millis(timeout_ms.into()));
        Ok(serde_json::json!({ "event": event }).to_string())
    })
}

/// Frees a watcher. NULL is ignored.
///
/// # Safety
///
/// `watcher` is NULL or an open watcher that nothing uses from now on.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn plan_watch_close(watcher: *mut PlanWatcher) {
    if !watcher.is_null() {
        // SAFETY: `plan_watch` made it with `Box::into_raw`.
        drop(unsafe { Box::from_raw(watcher) });
    }
}

/// `PLAN_OK` or `PLAN_ERROR`. NULL gives `PLAN_ERROR`.
///
/// # Safety
///
/// `r` is NULL or a result that has not been freed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn plan_result_status(r: *const PlanResult) -> i32 {
    // SAFETY: the caller vouches for the pointer.
    unsafe { r.as_ref() }.map_or(PLAN_ERROR, |result| result.status)
}

/// The result's JSON, on one line and NUL-terminated. It lives until the result is freed. Its length
/// without the NUL is stored in `*len`, unless `len` is NULL. A NULL result gives an error's JSON.
///
/// # Safety
///
/// `r` is NULL or a result that has not been freed. `len` is NULL or writable.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn plan_result_json(r: *const PlanResult, len: *mut usize) -> *const c_char {
    const NULL_RESULT: &str = "{\"error\":\"`r` is NULL\",\"code\":\"INVALID_INPUT\"}\0";
    // SAFETY: the caller vouches for the pointers.
    unsafe {
        let json = r.as_ref().map_or(NULL_RESULT, |result| &result.json);
        if !len.is_null() {
            len.write(json.len() - 1);
        }
        json.as_ptr().cast()
    }
}

/// Frees a result and its JSON. NULL is ignored.
///
/// # Safety
///
/// `r` is NULL or a result that nothing uses from now on.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn plan_result_free(r: *mut PlanResult) {
    if !r.is_null() {
        // SAFETY: `respond` made it with `Box::into_raw`.
        drop(unsafe { Box::from_raw(r) });
    }
}

/// Frees a workspace. Its results stay valid. NULL is ignored.
///
/// # Safety
///
/// `ws` is NULL or an open workspace that no thread is calling, and that nothing uses from now on.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn plan_close(ws: *mut PlanWorkspace) {
    if !ws.is_null() {
        // SAFETY: `plan_open` made it with `Box::into_raw`.
        drop(unsafe { Box::from_raw(ws) });
    }
}

/// Hands an outcome to C. Nothing unwinds through here, since `Handle` catches every panic.
fn respond(work: impl FnOnce() -> Result<String, Error>) -> *mut PlanResult {
    let (status, mut json) = match work() {
        Ok(json) => (PLAN_OK, json),
        Err(error) => (PLAN_ERROR, serde_json::json!(error).to_string()),
    };
    json.push('\0');
    Box::into_raw(Box::new(PlanResult { status, json }))
}
