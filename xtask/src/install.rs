//! The ways that Rust users get plangraph: `cargo install`, a git dependency and a packaged crate.
//!
//! All build without optimization in the usual target folder, where the dependencies already are.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Result, ensure};

use crate::package::VERSION;
use crate::shell::{command, fresh_dir, output, root, run, sh, target};
use crate::surfaces::{doc_blocks, sample_project};

/// The git URL that the manual stands in for the repository's.
const PLACEHOLDER: &str = "https://example.com/plangraph.git";

/// `cargo install` from the path and from a git URL, then the examples in an outside crate.
pub(crate) fn install() -> Result<()> {
    let url = format!("file://{}", snapshot()?.display());
    install_from(&["--path", "crates/plan-cli"])?;
    forget_builds()?;
    install_from(&["--git", &url, "plan-cli"])?;
    outside_crate(&url)
}

fn install_from(source: &[&str]) -> Result<()> {
    let prefix = fresh_dir(target().join("tmp/install/prefix"))?;
    run(only_rust("cargo install --locked --debug --root")?.arg(&prefix).args(source))?;
    let project = sample_project()?;
    let next = output(Command::new(prefix.join("bin/plan")).arg("next").current_dir(&project))?;
    ensure!(next.contains("WORK-002"), "the installed `plan next` printed {next}");
    Ok(())
}

/// Every published crate packages, and builds from its package alone.
pub(crate) fn crates() -> Result<()> {
    forget_builds()?;
    // A package loses the workspace's profile. Without it every dependency would be built again.
    let profile = "--config profile.dev.debug=false";
    sh(&format!("cargo package --locked --allow-dirty {profile} -p {}", published()?.join(" -p ")))
}

/// The names of the crates that are published.
fn published() -> Result<Vec<String>> {
    let entries = fs::read_dir(root().join("crates"))?;
    entries.map(|entry| Ok(entry?.file_name().display().to_string())).collect()
}

/// Cargo takes a git checkout or a packaged version to be unchanged, and would reuse an earlier build
/// of it, or the sources that an earlier `cargo package` unpacked.
fn forget_builds() -> Result<()> {
    let home = std::env::var_os("CARGO_HOME").map(PathBuf::from);
    let home = home.or_else(|| Some(std::env::home_dir()?.join(".cargo"))).unwrap_or_default();
    for registry in fs::read_dir(home.join("registry/src")).into_iter().flatten() {
        // The folder of a real registry starts with its host's name.
        let registry = registry?;
        if registry.file_name().to_string_lossy().starts_with('-') {
            for name in published()? {
                let _ = fs::remove_dir_all(registry.path().join(format!("{name}-{VERSION}")));
            }
        }
    }
    sh(&format!("cargo clean -p {}", published()?.join(" -p ")))
}

/// Builds and runs each example in docs/rust.md as a crate of its own, with the page's dependencies.
fn outside_crate(url: &str) -> Result<()> {
    let dependencies = doc_blocks("rust.md", "toml")?.concat();
    let code = doc_blocks("rust.md", "rust")?;
    let shown = doc_blocks("rust.md", "text")?;
    ensure!(!code.is_empty() && code.len() == shown.len(), "each example needs its output");

    let project = sample_project()?;
    let package =
        "[package]\nname = \"outside\"\nedition = \"2024\"\n[profile.dev]\ndebug = false\n";
    let manifest = format!("{package}{}", dependencies.replace(PLACEHOLDER, url));
    fs::write(project.path().join("Cargo.toml"), manifest)?;
    // The crate gets the same versions as ours, so that their builds are reused.
    fs::copy(root().join("Cargo.lock"), project.path().join("Cargo.lock"))?;
    let main = fresh_dir(project.path().join("src"))?.join("main.rs");
    for (code, shown) in code.iter().zip(&shown) {
        fs::write(&main, code)?;
        let printed = output(only_rust("cargo run --quiet")?.current_dir(&project))?;
        ensure!(printed == *shown, "docs/rust.md shows\n{shown}but its example prints\n{printed}");
    }

    let tree = output(command("cargo tree --prefix none").current_dir(&project))?;
    let has = |name: &str| tree.lines().any(|line| line.split(' ').next() == Some(name));
    ensure!(
        has("plan-core") && !has("tokio") && !has("clap"),
        "the outside crate pulls in:\n{tree}"
    );
    Ok(())
}

/// A repository whose one commit holds the working tree, since a checkout may be dirty or shallow.
fn snapshot() -> Result<PathBuf> {
    let repository = fresh_dir(target().join("tmp/install/plangraph.git"))?;
    let git = |args: &str| {
        run(command("git --work-tree . --git-dir").arg(&repository).args(args.split(' ')))
    };
    run(command("git init --quiet --bare").arg(&repository))?;
    git("add --all")?;
    git(
        "-c user.name=test -c user.email=test@example.com -c commit.gpgsign=false commit --quiet -m Snapshot",
    )?;
    Ok(repository)
}

/// A cargo command for which Node and the wasm target do not work, as on a machine without them.
fn only_rust(line: &str) -> Result<Command> {
    let bin = fresh_dir(target().join("tmp/install/bin"))?;
    for name in ["node", "npm", "npx"] {
        script(&bin.join(name), &format!("echo 'the build must not need {name}' >&2; exit 1"))?;
    }
    let refuse = "echo 'the build must not need the wasm target' >&2; exit 1";
    let wrapper = format!("case \"$*\" in *--target?wasm32*) {refuse};; esac\nexec \"$@\"");
    script(&bin.join("no-wasm"), &wrapper)?;

    let path = std::env::var_os("PATH").unwrap_or_default();
    let path = std::env::join_paths([bin.clone()].into_iter().chain(std::env::split_paths(&path)))?;
    let mut cargo = command(line);
    cargo
        .env("PATH", path)
        .env("RUSTC_WRAPPER", bin.join("no-wasm"))
        .env("CARGO_TARGET_DIR", target());
    Ok(cargo)
}

fn script(path: &Path, body: &str) -> Result<()> {
    fs::write(path, format!("#!/bin/sh\n{body}\n"))?;
    #[cfg(unix)]
    fs::set_permissions(path, std::os::unix::fs::PermissionsExt::from_mode(0o755))?;
    Ok(())
}
