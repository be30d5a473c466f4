//! The native addon inside `@plangraph/node`.
//!
//! Calls cross as JSON text and run on libuv's thread pool. An error is thrown with its JSON as the
//! message. The typed API around this is in `index.ts`.

// The code that `#[napi]` generates registers the addon through unsafe, undocumented items.
#![allow(unsafe_code, missing_docs)]

mod events;

use std::sync::Arc;

use napi::bindgen_prelude::{AsyncTask, Either, ToNapiValue, TypeName, Uint8Array};
use napi::{Env, Task};
use napi_derive::napi;
use plan_core::{Error, ErrorCode};
use plan_store::Handle;

use crate::events::Events;

/// A file's text or its bytes.
type Content = Either<String, Uint8Array>;

fn bytes(content: Content) -> Vec<u8> {
    match content {
        Either::A(text) => text.into_bytes(),
        Either::B(bytes) => bytes.to_vec(),
    }
}

/// An open workspace.
#[napi]
pub struct Engine(Option<Arc<Handle>>);

/// Opens the plan folder `dir`.
#[napi]
pub fn open_dir(dir: String) -> AsyncTask<Job<Engine>> {
    job(move || Handle::open_dir(dir).map(Engine::from))
}

/// Opens the project that `start` lies in.
#[napi]
pub fn discover(start: String) -> AsyncTask<Job<Engine>> {
    job(move || Handle::discover(start).map(Engine::from))
}

/// Opens files in memory: `contents[i]` is the content of `paths[i]`.
#[napi]
pub fn open_files(
    paths: Vec<String>,
    contents: Vec<Content>,
    today: Option<String>,
) -> AsyncTask<Job<Engine>> {
    let files: Vec<_> = paths.into_iter().zip(contents.into_iter().map(bytes)).collect();
    job(move || Handle::open_bytes(files, today).map(Engine::from))
}

#[napi]
impl Engine {
    /// Runs an operation.
    #[napi]
    pub fn call(&self, op: String, json: String) -> AsyncTask<Job<String>> {
        self.with_host(move |handle| handle.call(&op, &json))
    }

    /// Adds or replaces one file.
    #[napi]
    pub fn set_file(&self, path: String, content: Content) -> AsyncTask<Job<()>> {
        let bytes = bytes(content);
        self.with_host(move |handle| handle.set_bytes(&path, bytes))
    }

    /// The project's root, unless this is files in memory.
    #[napi]
    pub fn root(&self) -> Option<String> {
        Some(self.0.as_ref()?.root()?.to_string_lossy().into_owned())
    }

    /// The folders whose files are read.
    #[napi]
    pub fn folders(&self) -> AsyncTask<Job<Vec<String>>> {
        self.with_host(Handle::folders)
    }

    /// Starts to watch the folder.
    #[napi]
    pub fn watch(&self) -> AsyncTask<Job<Events>> {
        self.with_host(|handle| handle.watch().map(Events::from))
    }

    /// Removes one file, and says whether it was there.
    #[napi]
    pub fn remove_file(&self, path: String) -> AsyncTask<Job<bool>> {
        self.with_host(move |handle| handle.remove_file(&path))
    }

    /// Releases the workspace now. The garbage collector cannot see how much memory it holds.
    #[napi]
    pub fn free(&mut self) {
        self.0 = None;
    }

    fn with_host<T: ToNapiValue + TypeName + Send + 'static>(
        &self,
        work: impl FnOnce(&Handle) -> Result<T, Error> + Send + 'static,
    ) -> AsyncTask<Job<T>> {
        let handle = self.0.clone();
        let closed = || Error::new(ErrorCode::InvalidInput, "the workspace is closed");
        job(move || work(handle.as_deref().ok_or_else(closed)?))
    }
}

impl From<Handle> for Engine {
    fn from(handle: Handle) -> Self {
        Engine(Some(Arc::new(handle)))
    }
}

type Work<T> = Box<dyn FnOnce() -> Result<T, Error> + Send>;

/// Work for the thread pool, which JavaScript sees as a promise.
pub struct Job<T>(Option<Work<T>>);

fn job<T: ToNapiValue + TypeName + Send + 'static>(
    work: impl FnOnce() -> Result<T, Error> + Send + 'static,
) -> AsyncTask<Job<T>> {
    AsyncTask::new(Job(Some(Box::new(work))))
}

impl<T: ToNapiValue + TypeName + Send + 'static> Task for Job<T> {
    type Output = T;
    type JsValue = T;

    fn compute(&mut self) -> napi::Result<T> {
        let work = self.0.take().ok_or_else(|| napi::Error::from_reason("a job ran twice"))?;
        work().map_err(|error| napi::Error::from_reason(serde_json::json!(error).to_string()))
    }

    fn resolve(&mut self, _: Env, output: T) -> napi::Result<T> {
        Ok(output)
    }
}
