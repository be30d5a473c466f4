//! The WebAssembly module inside `@plangraph/web`.
//!
//! Calls cross as JSON text, and an error is thrown with its JSON as the message. The typed API
//! around this is in `bindings/web`.

use plan_core::{Error, ErrorCode, Workspace};
use wasm_bindgen::prelude::*;

/// The files to open, gathered one by one, so that each is copied into the module's memory only once.
#[wasm_bindgen]
#[derive(Default)]
pub struct Files(Vec<(String, Vec<u8>)>);

#[wasm_bindgen]
impl Files {
    /// Starts with no files.
    #[wasm_bindgen(constructor)]
    pub fn new() -> Files {
        Files::default()
    }

    /// Adds one file.
    pub fn add(&mut self, path: String, bytes: Vec<u8>) {
        self.0.push((path, bytes));
    }
}

/// A workspace of files in memory.
#[wasm_bindgen]
pub struct Engine(Workspace);

#[wasm_bindgen]
impl Engine {
    /// Parses the files.
    #[wasm_bindgen(constructor)]
    pub fn new(files: Files) -> Result<Engine, JsError> {
        Workspace::from_files(files.0).map(Engine).map_err(to_js)
    }

    /// Runs an operation on the date `today`.
    pub fn call(&mut self, op: &str, json: &str, today: String) -> Result<String, JsError> {
        self.0.env_mut().today = Some(today);
        self.0.call(op, json).map_err(to_js)
    }

    /// The folders whose files are parsed.
    pub fn folders(&self) -> Vec<String> {
        self.0.config().folders().map(str::to_owned).collect()
    }

    /// The files that the settings were looked for in, there or not.
    #[wasm_bindgen(js_name = filesLookedFor)]
    pub fn files_looked_for(&self) -> Vec<String> {
        self.0.config().files().map(str::to_owned).collect()
    }

    /// The folders whose being there or not decided the settings.
    #[wasm_bindgen(js_name = foldersLookedFor)]
    pub fn folders_looked_for(&self) -> Vec<String> {
        self.0.config().folders_looked_for().map(str::to_owned).collect()
    }

    /// Adds or replaces one file.
    #[wasm_bindgen(js_name = setFile)]
    pub fn set_file(&mut self, path: &str, bytes: Vec<u8>) -> Result<(), JsError> {
        self.0.set_file(path, bytes).map_err(to_js)
    }

    /// Removes one file, and says whether it was there.
    #[wasm_bindgen(js_name = removeFile)]
    pub fn remove_file(&mut self, path: &str) -> Result<bool, JsError> {
        self.0.remove_file(path).map_err(to_js)
    }
}

/// Wasm cannot unwind, so a panic would reach JavaScript as a bare `unreachable` trap.
#[wasm_bindgen(start)]
fn throw_on_panic() {
    std::panic::set_hook(Box::new(|panic| {
        let error = Error::new(ErrorCode::Internal, format!("plangraph {panic}"));
        wasm_bindgen::throw_val(to_js(error).into());
    }));
}

fn to_js(error: Error) -> JsError {
    JsError::new(&serde_json::to_string(&error).unwrap_or_else(|_| error.to_string()))
}
