//! What every test may need: the development tools, the command, and Rust's targets.
//!
//! Each function does nothing when there is nothing to do. None needs root, or changes the system.

use std::fs;
use std::path::Path;

use anyhow::Result;

use crate::shell::{command, output, root, sh};

/// The development tools in package.json, at their locked versions.
pub(crate) fn npm() -> Result<()> {
    let wanted = fs::read(root().join("package-lock.json"))?;
    let installed = root().join("node_modules/.installed-from");
    if !fs::read(&installed).is_ok_and(|lock| lock == wanted) {
        sh("npm ci --loglevel=error")?;
        fs::write(installed, wanted)?;
    }
    Ok(())
}

/// The debug build of the `plan` command.
pub(crate) fn plan() -> Result<()> {
    sh("cargo build --locked --package plan-cli")
}

/// Rust's standard library for a target.
pub(crate) fn rust_target(target: &str) -> Result<()> {
    let dir = output(command("rustc --print target-libdir --target").arg(target))?;
    if Path::new(dir.trim()).is_dir() {
        return Ok(());
    }
    sh(&format!("rustup target add {target}"))
}
