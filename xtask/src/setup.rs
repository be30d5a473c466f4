//! Installing what a fresh machine lacks. Each function does nothing when there is nothing to do.

use std::fs;

use anyhow::{Context, Result};

use crate::shell::{command, root, run, sh, works};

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

/// The browser that tests/js/browser.js starts.
pub(crate) fn chromium() -> Result<()> {
    if std::env::var_os("CHROMIUM").is_some() { Ok(()) } else { program("chromium", "chromium") }
}

/// The debug build of the `plan` command.
pub(crate) fn plan() -> Result<()> {
    sh("cargo build --locked --bin plan")
}

/// Installs the Debian `package` unless `name --version` already works.
pub(crate) fn program(name: &str, package: &str) -> Result<()> {
    if works(&format!("{name} --version")) {
        return Ok(());
    }
    let mut install = command("apt-get install --yes --quiet --no-install-recommends");
    sh("apt-get update --quiet")
        .and_then(|()| run(install.arg(package).env("DEBIAN_FRONTEND", "noninteractive")))
        .with_context(|| format!("`{name}` is missing and could not be installed; install it"))
}
