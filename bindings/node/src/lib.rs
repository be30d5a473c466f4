//! The native addon inside `@plangraph/node`.
//!
//! Calls cross as JSON text and run on libuv's thread pool. An error is thrown with its JSON as the
//! message. The typed API around this is in `index.ts`.

// The code that `#[napi]` generates registers the addon through unsafe, undocumented items.
#![allow(unsafe_code, missing_docs)]

use std::sync::Arc;

use napi::bindgen_prelude::{AsyncTask, ToNapiValue, TypeName};
use napi::{Env, Task};
use napi_derive::napi;
use plan_core::{Error, ErrorCode};
use plan_store::Handle;

/// An open workspace.
#[napi]
pub struct Engine(Option<Arc<Handle>>);

/// Opens the plan folder `dir`.
#[napi]
pub fn open_dir(dir: String) -> AsyncTask<Job<Engine>> {
    job(move || Handle::open_dir(dir).map(Engine::from))
}

/// Opens files in memory: `texts[i]` is the text of `paths[i]`.
#[napi]
pub fn open_files(
    paths: Vec<String>,
    texts: Vec<String>,
    today: Option<String>,
) -> AsyncTask<Job<Engine>> {
    job(move || Handle::open_files(paths.into_iter().zip(texts), today).map(Engine::from))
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
    pub fn set_file(&self, path: String, text: String) -> AsyncTask<Job<()>> {
        self.with_host(move |handle| handle.set_file(&path, text))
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
