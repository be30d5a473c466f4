//! Writes the JavaScript glue for a wasm module, and the module that goes with that glue.
//!
//! This is a crate of its own because it is slow to build, and only the wasm modules need it.

use anyhow::{Result, bail};
use wasm_bindgen_cli_support::Bindgen;

fn main() -> Result<()> {
    let args: Vec<_> = std::env::args_os().skip(1).collect();
    let [module, folder] = &args[..] else {
        bail!("usage: xtask-bindgen MODULE FOLDER");
    };
    Bindgen::new()
        .input_path(module)
        .out_name("engine")
        .web(true)?
        .omit_default_module_path(true)
        .remove_producers_section(true)
        .generate(folder)
}
