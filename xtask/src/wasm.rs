//! Building a crate as a wasm module with its JavaScript glue.

use std::path::{Path, PathBuf};
use std::{env, fs};

use anyhow::{Context, Result};

use crate::setup;
use crate::shell::{command, output, root, run, target};

pub(crate) const TARGET: &str = "wasm32-unknown-unknown";
const BINDGEN: &str = "cargo run --locked --quiet --package xtask-bindgen --";

/// What is sent is the gzipped module, and gzip gains most from small functions that stand next to
/// their likes. So a function is not inlined just because it has one caller, and a last step puts
/// like functions together. The two skipped passes remove repeats that
/// gzip stores more cheaply. `--rereloop` builds each function's blocks anew, and needs two rounds after it.
///
/// `--low-memory-unused` lets a load trap whose address wraps round into the first kilobyte. That is the
/// far end of the stack, which comes first in memory, so only a stack that overflows gets there.
const OPTIMISE: &str = "node_modules/.bin/wasm-opt --one-caller-inline-max-function-size=0 \
    --skip-pass=merge-similar-functions --skip-pass=local-cse --low-memory-unused \
    --flatten --rereloop -Oz -Oz --strip-debug";

/// LLVM has no setting for its bonus for a function with one caller. These make all else a hundred
/// times as dear as it is for `opt-level = "z"`, so that the bonus counts for little.
const INLINING: [&str; 3] = [
    "-Cllvm-args=-inline-threshold=500",
    "-Cllvm-args=-inline-instr-cost=500",
    "-Cllvm-args=-inline-call-penalty=2500",
];

/// These keep LLVM from trading an expression that repeats for locals that differ at each place.
const PLAIN_CODE: [&str; 6] = [
    "-Cllvm-args=-disable-lsr",
    "-Cllvm-args=-disable-machine-cse",
    "-Cllvm-args=-disable-licm-promotion",
    "-Cllvm-args=-enable-pre=false",
    "-Cllvm-args=-enable-load-pre=false",
    // A value that takes more than one store is moved by `memory.copy`.
    "-Cllvm-args=-max-store-memcpy=1",
];

/// Writes `engine.js` and `engine_bg.wasm` to `out`.
pub(crate) fn build(package: &str, out: &Path) -> Result<()> {
    setup::rust_target(TARGET)?;
    setup::npm()?;
    // The registry's folders must exist before they can be named in the flags.
    run(command("cargo fetch --locked --quiet --target").arg(TARGET))?;
    let mut cargo = command("cargo rustc --locked --profile wasm --crate-type cdylib");
    cargo.args(["--package", package, "--target", TARGET]);
    run(cargo.env("CARGO_ENCODED_RUSTFLAGS", flags()?.join("\x1f")))?;
    let module = target().join(TARGET).join(format!("wasm/{}.wasm", package.replace('-', "_")));
    run(command(BINDGEN).arg("glue").arg(module).arg(out))?;
    let module = out.join("engine_bg.wasm");
    run(command(OPTIMISE).arg(&module).arg("--output").arg(&module))?;
    run(command(BINDGEN).arg("reorder").arg(&module))
}

fn flags() -> Result<Vec<String>> {
    // With SIMD, memchr looks at 16 bytes at a time.
    let mut flags = vec!["-Ctarget-feature=+simd128".to_owned()];
    flags.extend(INLINING.map(str::to_owned));
    flags.extend(PLAIN_CODE.map(str::to_owned));
    // A panic's message names a source file. It should not say where this machine keeps it.
    for folder in source_folders()? {
        flags.push(format!("--remap-path-prefix={}=", folder.display()));
    }
    Ok(flags)
}

fn source_folders() -> Result<Vec<PathBuf>> {
    let sysroot = output(&mut command("rustc --print sysroot"))?;
    let home = env::var_os("CARGO_HOME").map(PathBuf::from);
    let home = home.or_else(|| Some(env::home_dir()?.join(".cargo"))).context("no CARGO_HOME")?;
    let mut folders = vec![root().to_owned(), sysroot.trim().into()];
    for registry in fs::read_dir(home.join("registry/src")).into_iter().flatten() {
        folders.push(registry?.path());
    }
    folders.sort();
    Ok(folders)
}
