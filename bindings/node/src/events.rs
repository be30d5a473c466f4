//! A watcher, as JavaScript pulls its events.

use std::sync::mpsc;

use napi::Status;
use napi::threadsafe_function::{ThreadsafeFunction, ThreadsafeFunctionCallMode};
use napi_derive::napi;
use plan_store::{Stopper, Watcher};

/// Takes an event's JSON, or `null` at the end. It keeps Node running for as long as it is held.
type Callback = ThreadsafeFunction<Option<String>, (), Option<String>, Status, false>;

/// A watcher on a thread of its own, since waiting on libuv's pool would hold up other work.
#[napi]
pub struct Events {
    requests: Option<mpsc::Sender<Callback>>,
    stopper: Stopper,
}

impl From<Watcher> for Events {
    fn from(mut watcher: Watcher) -> Self {
        let stopper = watcher.stopper();
        let (requests, requested) = mpsc::channel::<Callback>();
        std::thread::spawn(move || {
            for callback in requested {
                let json = watcher.next().map(|event| serde_json::json!(event).to_string());
                callback.call(json, ThreadsafeFunctionCallMode::NonBlocking);
            }
        });
        Self { requests: Some(requests), stopper }
    }
}

#[napi]
impl Events {
    /// Calls `callback` once, with the next event.
    #[napi]
    pub fn next(&self, callback: Callback) {
        match &self.requests {
            Some(requests) => drop(requests.send(callback)),
            None => drop(callback.call(None, ThreadsafeFunctionCallMode::NonBlocking)),
        }
    }

    /// Ends the thread, which frees the plan that it holds.
    #[napi]
    pub fn stop(&mut self) {
        self.stopper.stop();
        self.requests = None;
    }
}

impl Drop for Events {
    fn drop(&mut self) {
        self.stopper.stop();
    }
}
