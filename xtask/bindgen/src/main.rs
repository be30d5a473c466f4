//! The steps that make a wasm module fit to ship.
//!
//! It is a crate of its own because it is slow to build, and only the web package needs it.

mod order;
mod reorder;

use std::ffi::OsStr;
use std::fs;

use anyhow::{Result, bail};
use wasm_bindgen_cli_support::Bindgen;

fn main() -> Result<()> {
    let args: Vec<_> = std::env::args_os().skip(1).collect();
    match &args[..] {
        [step, module, folder] if step == "glue" => glue(module, folder),
        [step, module] if step == "reorder" => {
            Ok(fs::write(module, reorder::for_compression(&fs::read(module)?)?)?)
        }
        _ => bail!("usage: xtask-bindgen glue MODULE FOLDER | reorder MODULE"),
    }
}

/// Writes the JavaScript glue, and the module that goes with it.
fn glue(module: &OsStr, folder: &OsStr) -> Result<()> {
    Bindgen::new()
        .input_path(module)
        .out_name("engine")
        .web(true)?
        .omit_default_module_path(true)
        .remove_name_section(true)
        .remove_producers_section(true)
        .generate(folder)
}
