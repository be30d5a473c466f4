//! `cargo xtask package`: the npm tarballs, the archives and the VS Code extension, under `target/dist`.

mod archives;
mod native;
mod notices;
mod npm;
mod platform;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::OnceLock;

use anyhow::{Context, Result};
use serde_json::json;

pub(crate) use self::platform::Platform;
use crate::shell::{command, fresh_dir, root, run, target};
use crate::{extras, setup, wasm};

pub(crate) const VERSION: &str = env!("CARGO_PKG_VERSION");

#[derive(clap::Args)]
pub(crate) struct Args {
    /// What to build [default: everything, or with --target the parts that are native]
    #[arg(value_name = "PART")]
    parts: Vec<Part>,
    /// The platforms to build for, with zig or MinGW as the linker [default: this machine]
    #[arg(long, value_name = "TARGET", value_delimiter = ',', value_parser = platform::parser())]
    target: Vec<&'static Platform>,
    /// Cargo's profile for the native parts
    #[arg(long, default_value = "ship")]
    profile: String,
}

/// One thing that can be packaged.
#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub(crate) enum Part {
    /// The command: an archive, and the npm package @plangraph/cli
    Cli,
    /// The C libraries, their header and their pkg-config file: a folder and an archive
    C,
    /// The npm package @plangraph/node
    Node,
    /// The npm package @plangraph/web
    Web,
    /// The extension for VS Code
    Vscode,
}

const NATIVE_PARTS: &[Part] = &[Part::Cli, Part::C, Part::Node];
const ALL_PARTS: &[Part] = &[Part::Cli, Part::C, Part::Node, Part::Web, Part::Vscode];

/// Packages the named parts for the named platforms. Each part brings the list of checksums up to date.
pub(crate) fn run_all(args: &Args) -> Result<()> {
    let parts = match (args.parts.as_slice(), args.target.as_slice()) {
        ([], []) => ALL_PARTS,
        ([], _) => NATIVE_PARTS,
        (named, _) => named,
    };
    let native_parts: Vec<Part> =
        parts.iter().copied().filter(|part| NATIVE_PARTS.contains(part)).collect();
    if !native_parts.is_empty() {
        if args.target.is_empty() {
            package_native(&native::build_for_host(&native_parts, &args.profile)?, &native_parts)?;
        }
        for platform in &args.target {
            package_native(
                &native::build_for(platform, &native_parts, &args.profile)?,
                &native_parts,
            )?;
        }
    }
    if parts.contains(&Part::Web) {
        web()?;
    }
    if parts.contains(&Part::Vscode) {
        vscode()?;
    }
    Ok(())
}

/// Where the packages go.
pub(crate) fn dist() -> PathBuf {
    target().join("dist")
}

/// Packages the command, the C libraries and the addon for the tests on this machine.
pub(crate) fn native() -> Result<()> {
    static DONE: OnceLock<()> = OnceLock::new();
    once(&DONE, || {
        // The tests of limits need optimised libraries. Optimising the command too would add minutes.
        for (parts, profile) in [(&[Part::Cli][..], "dev"), (&[Part::C, Part::Node], "tested")] {
            package_native(&native::build_for_host(parts, profile)?, parts)?;
        }
        Ok(())
    })
}

fn package_native(built: &native::Built, parts: &[Part]) -> Result<()> {
    if parts.contains(&Part::Cli) {
        archives::command(built)?;
        npm::pack_native("cli", built, &built.command(), built.platform.command_file())?;
    }
    if parts.contains(&Part::C) {
        archives::c_library(built)?;
    }
    if parts.contains(&Part::Node) {
        npm::pack_native("node", built, &built.addon(), "plan.node")?;
    }
    archives::write_checksums()
}

/// Builds @plangraph/web in `dist/web`, and its tarball beside it.
pub(crate) fn web() -> Result<()> {
    static DONE: OnceLock<()> = OnceLock::new();
    once(&DONE, || {
        let out = fresh_dir(dist().join("web"))?;
        wasm::build("plan-layout", &out)?;
        fs::rename(out.join("engine.js"), out.join("layout-engine.js"))?;
        fs::rename(out.join("engine_bg.wasm"), out.join("layout.wasm"))?;
        wasm::build("plan-wasm", &out)?;
        fs::rename(out.join("engine_bg.wasm"), out.join("plan.wasm"))?;
        notices::write(&["plan-layout", "plan-wasm"], wasm::TARGET, &out)?;
        npm::pack_sources("web", &out, json!({}))?;
        archives::write_checksums()
    })
}

/// Builds the extension in `dist/vscode`, and its `.vsix` beside that.
pub(crate) fn vscode() -> Result<()> {
    setup::npm()?;
    let own = root().join("bindings/vscode");
    let out = fresh_dir(dist().join("vscode"))?;
    npm::write_manifest(&own, &out, json!({}))?;
    run(command("node_modules/.bin/vite build").arg(&own).arg("--outDir").arg(&out))?;
    copy_into(&out, &root().join("LICENSE"))?;
    copy_into(&out, &own.join("README.md"))?;
    let mut pack = Command::new(extras::VSCE.program()?);
    pack.args(["package", "--no-dependencies", "--allow-missing-repository", "--out"]);
    run(pack.arg(dist()).current_dir(out))?;
    archives::write_checksums()
}

/// Several test steps need the same package.
fn once(done: &OnceLock<()>, build: impl FnOnce() -> Result<()>) -> Result<()> {
    if done.get().is_none() {
        build()?;
        done.get_or_init(|| ());
    }
    Ok(())
}

/// The files in `dir` whose names end in one of `endings`, in the order of their names.
fn files(dir: &Path, endings: &[&str]) -> Result<Vec<PathBuf>> {
    let mut paths = Vec::new();
    for entry in fs::read_dir(dir)? {
        let path = entry?.path();
        if endings.iter().any(|ending| path.to_string_lossy().ends_with(ending)) {
            paths.push(path);
        }
    }
    paths.sort();
    Ok(paths)
}

fn copy_into(dir: &Path, file: &Path) -> Result<PathBuf> {
    fs::create_dir_all(dir)?;
    let to = dir.join(file.file_name().context("a file has a name")?);
    copy(file, &to).map(|()| to)
}

fn copy(from: &Path, to: &Path) -> Result<()> {
    fs::copy(from, to).map(drop).with_context(|| format!("could not copy {}", from.display()))
}
