//! Installing what a fresh machine lacks. Each function does nothing when there is nothing to do.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use crate::shell::{command, output, root, run, sh, target, works};

pub(crate) const OPENSPEC_VERSION: &str = "1.13.2";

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

/// The browser that tests/js/viewer/firefox.js starts.
pub(crate) fn firefox() -> Result<()> {
    let is_named = std::env::var_os("FIREFOX").is_some();
    if is_named { Ok(()) } else { program("firefox-esr", "firefox-esr") }
}

/// What unpacks the viewer's downloads in its tests. It has no `--version`.
pub(crate) fn unzip() -> Result<()> {
    if works("unzip -v") { Ok(()) } else { program("unzip", "unzip") }
}

/// The agent programs that tests/agents drives. At 700 MB they are kept out of package.json.
pub(crate) fn agents() -> Result<()> {
    const PACKAGES: &str = "@anthropic-ai/claude-code@2.1.358 @openai/codex@0.177.3";
    let folder = target().join("agents");
    let installed = folder.join("installed");
    if !fs::read_to_string(&installed).is_ok_and(|packages| packages == PACKAGES) {
        let install = format!("npm install --loglevel=error --no-save --ignore-scripts {PACKAGES}");
        fs::create_dir_all(&folder)?;
        run(command(&install).arg("--prefix").arg(&folder))?;
        // It puts the native program in place, and like that program it gets none of our environment.
        let script = folder.join("node_modules/@anthropic-ai/claude-code/install.cjs");
        let path = std::env::var_os("PATH").unwrap_or_default();
        run(command("node").arg(script).env_clear().env("PATH", path).env("HOME", &folder))?;
        fs::write(installed, PACKAGES)?;
    }
    Ok(())
}

/// Backlog.md's npm release, which the suite holds that format to. Gives the path of its program.
pub(crate) fn backlog_md() -> Result<PathBuf> {
    peer("backlog-md", "backlog.md@1.52.0", "backlog")
}

/// OpenSpec's npm release, likewise.
pub(crate) fn openspec() -> Result<PathBuf> {
    peer("openspec", &format!("@fission-ai/openspec@{OPENSPEC_VERSION}"), "openspec")
}

/// The program that packs an extension for VS Code. Later versions need Node 22.
pub(crate) fn vsce() -> Result<PathBuf> {
    peer("vsce", "@vscode/vsce@3.9.2", "vsce")
}

/// The Neovim that drives the language server: the one that `NEOVIM` names, or else conda-forge's.
/// Debian's is too old for inlay hints.
pub(crate) fn neovim() -> Result<PathBuf> {
    if let Some(named) = std::env::var_os("NEOVIM") {
        return Ok(named.into());
    }
    let prefix = target().join("neovim");
    let program = prefix.join("bin/nvim");
    if !program.exists() {
        let mut install =
            command("micromamba create --yes --quiet --channel conda-forge nvim=0.12");
        run(install.arg("--prefix").arg(&prefix))
            .context("Neovim could not be installed; set NEOVIM to a `nvim` of 0.11 or later")?;
    }
    Ok(program)
}

/// Installs an npm package into a folder of its own, once, and gives the path of its program.
fn peer(folder: &str, package: &str, program: &str) -> Result<PathBuf> {
    let folder = target().join(folder);
    let installed = folder.join("installed");
    if !fs::read_to_string(&installed).is_ok_and(|there| there == package) {
        let install = format!("npm install --loglevel=error --no-save --ignore-scripts {package}");
        fs::create_dir_all(&folder)?;
        run(command(&install).arg("--prefix").arg(&folder))?;
        fs::write(installed, package)?;
    }
    Ok(folder.join("node_modules/.bin").join(program))
}

/// The terminal in which tests/agents runs Claude Code. It has no `--version`.
pub(crate) fn tmux() -> Result<()> {
    if works("tmux -V") { Ok(()) } else { program("tmux", "tmux") }
}

/// The debug build of the `plan` command.
pub(crate) fn plan() -> Result<()> {
    sh("cargo build --locked --package plan-cli")
}

/// Rust's standard library for wasm.
pub(crate) fn wasm_target() -> Result<()> {
    let dir = output(&mut command("rustc --print target-libdir --target wasm32-unknown-unknown"))?;
    if Path::new(dir.trim()).is_dir() {
        return Ok(());
    }
    sh("rustup target add wasm32-unknown-unknown")
}

/// What compiles and checks the C programs.
pub(crate) fn c_tools() -> Result<()> {
    [("cc", "gcc"), ("c++", "g++"), ("pkg-config", "pkg-config"), ("valgrind", "valgrind")]
        .into_iter()
        .try_for_each(|(name, package)| program(name, package))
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
