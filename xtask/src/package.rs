//! `cargo xtask package`: the npm tarballs, the C libraries and the VS Code extension, under `target/dist`.

use std::env::consts::{DLL_PREFIX, DLL_SUFFIX};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::OnceLock;

use anyhow::{Context, Result, bail};
use serde_json::{Value, json};

use crate::shell::{command, fresh_dir, output, root, run, sh, target};
use crate::{setup, wasm};

pub(crate) const VERSION: &str = env!("CARGO_PKG_VERSION");

/// One thing that can be packaged.
#[derive(Clone, Copy, clap::ValueEnum)]
pub(crate) enum Part {
    /// The C libraries, their header and their pkg-config file
    C,
    /// The npm package @plangraph/node, for this platform
    Node,
    /// The npm package @plangraph/web
    Web,
    /// The extension for VS Code
    Vscode,
}

/// Packages the named parts, or all of them.
pub(crate) fn run_all(parts: &[Part]) -> Result<()> {
    let parts =
        if parts.is_empty() { &[Part::C, Part::Node, Part::Web, Part::Vscode] } else { parts };
    parts.iter().try_for_each(|part| match part {
        Part::C => c(),
        Part::Node => node(),
        Part::Web => web(),
        Part::Vscode => vscode(),
    })
}

/// Where the packages go.
pub(crate) fn dist() -> PathBuf {
    target().join("dist")
}

/// Lays out `dist/c` like an installation prefix.
pub(crate) fn c() -> Result<()> {
    static DONE: OnceLock<()> = OnceLock::new();
    once(&DONE, || {
        let built = native()?;
        let ffi = root().join("crates/plan-ffi");
        let out = fresh_dir(dist().join("c"))?;
        copy_into(&out, &root().join("LICENSE"))?;
        copy_into(&out.join("include"), &ffi.join("include/plan.h"))?;
        copy_into(&out.join("lib"), &built.join(format!("{DLL_PREFIX}plangraph{DLL_SUFFIX}")))?;
        copy_into(&out.join("lib"), &built.join("libplangraph.a"))?;
        let config = fs::read_to_string(ffi.join("plangraph.pc.in"))?.replace("@VERSION@", VERSION);
        Ok(fs::write(fresh_dir(out.join("lib/pkgconfig"))?.join("plangraph.pc"), config)?)
    })
}

/// Builds @plangraph/node in `dist/node`, and its tarball beside it.
pub(crate) fn node() -> Result<()> {
    static DONE: OnceLock<()> = OnceLock::new();
    once(&DONE, || {
        let addon = native()?.join(format!("{DLL_PREFIX}plan_node{DLL_SUFFIX}"));
        let out = fresh_dir(dist().join("node"))?;
        copy(&addon, &out.join("plan.node"))?;
        // With these npm refuses to install the addon where it cannot load.
        let platform = output(&mut command(
            "node --print JSON.stringify({os:[process.platform],cpu:[process.arch]})",
        ))?;
        npm_package("node", &out, serde_json::from_str(&platform)?)
    })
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
        npm_package("web", &out, json!({}))
    })
}

/// Builds the extension in `dist/vscode`, and its `.vsix` beside that.
pub(crate) fn vscode() -> Result<()> {
    setup::npm()?;
    let own = root().join("bindings/vscode");
    let out = fresh_dir(dist().join("vscode"))?;
    write_manifest(&own, &out, json!({}))?;
    run(command("node_modules/.bin/vite build").arg(&own).arg("--outDir").arg(&out))?;
    copy_into(&out, &root().join("LICENSE"))?;
    copy_into(&out, &own.join("README.md"))?;
    let mut pack = Command::new(setup::vsce()?);
    pack.args(["package", "--no-dependencies", "--allow-missing-repository", "--out"]);
    run(pack.arg(dist()).current_dir(out))
}

/// Writes `out/package.json`: the manifest in `own`, with the version and the `extra` fields.
fn write_manifest(own: &Path, out: &Path, extra: Value) -> Result<()> {
    let mut manifest: Value = serde_json::from_slice(&fs::read(own.join("manifest.json"))?)?;
    let (Some(fields), Value::Object(extra)) = (manifest.as_object_mut(), extra) else {
        bail!("the manifest in {} is not an object", own.display());
    };
    fields.insert("version".into(), VERSION.into());
    fields.extend(extra);
    Ok(fs::write(out.join("package.json"), format!("{manifest:#}\n"))?)
}

/// Builds the C libraries and the addon together, so that they share every dependency.
fn native() -> Result<PathBuf> {
    sh("cargo build --locked --release --package plan-ffi --package plan-node")?;
    Ok(target().join("release"))
}

/// Adds the JavaScript, its types and the rest of an npm package to `out`, and packs it.
fn npm_package(name: &str, out: &Path, extra: Value) -> Result<()> {
    setup::npm()?;
    let own = root().join("bindings").join(name);
    write_manifest(&own, out, extra)?;

    // The manifest beside the sources tells tsc whether to write ESM or CommonJS. The `tsc` step of
    // the tests checks the types.
    let sources = fresh_dir(target().join("npm-sources").join(name))?;
    copy_into(&sources, &out.join("package.json"))?;
    let mut tsc = command("node_modules/.bin/tsc --ignoreConfig --noCheck --declaration");
    tsc.args(["--target", "ES2022", "--module", "NodeNext", "--outDir"]).arg(out);
    for file in [files(&own, "ts")?, files(&root().join("bindings/shared"), "ts")?].concat() {
        tsc.arg(copy_into(&sources, &file)?);
    }
    run(&mut tsc)?;

    for schema in files(&root().join("schemas"), "json")? {
        copy_into(&out.join("schemas"), &schema)?;
    }
    copy_into(out, &root().join("LICENSE"))?;
    copy(&root().join(format!("docs/{name}.md")), &out.join("README.md"))?;
    run(command("npm pack --loglevel=warn --pack-destination").arg(dist()).current_dir(out))
}

/// Several test steps need the same package.
fn once(done: &OnceLock<()>, build: impl FnOnce() -> Result<()>) -> Result<()> {
    if done.get().is_none() {
        build()?;
        done.get_or_init(|| ());
    }
    Ok(())
}

fn files(dir: &Path, extension: &str) -> Result<Vec<PathBuf>> {
    let paths = fs::read_dir(dir)?.map(|entry| Ok(entry?.path())).collect::<Result<Vec<_>>>()?;
    Ok(paths.into_iter().filter(|path| path.extension().is_some_and(|e| e == extension)).collect())
}

fn copy_into(dir: &Path, file: &Path) -> Result<PathBuf> {
    fs::create_dir_all(dir)?;
    let to = dir.join(file.file_name().context("a file has a name")?);
    copy(file, &to).map(|()| to)
}

fn copy(from: &Path, to: &Path) -> Result<()> {
    fs::copy(from, to).map(drop).with_context(|| format!("could not copy {}", from.display()))
}
