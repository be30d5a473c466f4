//! Tells a client when a resource that it has subscribed to reads differently.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use plan_core::{Error, ErrorCode, Result};
use plan_store::{Project, Watcher};
use rmcp::model::ResourceContents;
use tokio::sync::watch;

use crate::projects::Projects;
use crate::resources;

/// How many resources a client can subscribe to. Each is read again after every change.
const MOST: usize = 200;

/// What a resource gave when it was read.
type Reading = Result<Vec<ResourceContents>>;

pub(crate) struct Subscriptions {
    projects: Arc<Projects>,
    /// Marked at each change to the plan. Nothing is watched until the first subscription.
    changes: OnceLock<watch::Receiver<()>>,
    /// The subscriptions that were accepted and are not followed yet, with what each resource gave then.
    accepted: Mutex<HashMap<String, Reading>>,
}

/// One subscription.
pub(crate) struct Followed {
    projects: Arc<Projects>,
    changes: watch::Receiver<()>,
    readings: Vec<(String, Option<Reading>)>,
}

impl Subscriptions {
    pub(crate) fn new(projects: Arc<Projects>) -> Self {
        Self { projects, changes: OnceLock::new(), accepted: Mutex::default() }
    }

    /// Reads the resource before the client hears that it is subscribed, so that no change is missed.
    /// `count` is how many others it has.
    pub(crate) fn accept(&self, uri: &str, count: usize) -> Result<()> {
        if count >= MOST {
            let message = format!("there are more subscriptions than the limit of {MOST}");
            return Err(Error::new(ErrorCode::LimitExceeded, message));
        }
        let project = self.projects.get(None, false)?;
        self.changes.get_or_init(|| {
            let (sender, receiver) = watch::channel(());
            let (projects, watcher) = (self.projects.clone(), project.watch());
            std::thread::spawn(move || follow_plan(&projects, project, watcher, &sender));
            receiver
        });
        let contents = resources::read(&self.projects, uri)?;
        let mut accepted = self.accepted.lock().unwrap_or_else(PoisonError::into_inner);
        accepted.insert(uri.to_owned(), Ok(contents));
        Ok(())
    }

    /// Starts to follow resources that were accepted.
    pub(crate) fn follow(&self, uris: &[String]) -> Option<Followed> {
        let mut changes = self.changes.get()?.clone();
        changes.mark_changed();
        let mut accepted = self.accepted.lock().unwrap_or_else(PoisonError::into_inner);
        let readings = uris.iter().map(|uri| (uri.clone(), accepted.remove(uri))).collect();
        Some(Followed { projects: self.projects.clone(), changes, readings })
    }
}

/// Marks each change for as long as anyone listens.
fn follow_plan(
    projects: &Projects,
    mut project: Arc<Project>,
    mut watcher: Watcher,
    changes: &watch::Sender<()>,
) {
    while let Some(event) = watcher.next() {
        // The working directory moves with its folder, and then leads to the plan at its new place.
        if event.error.is_some()
            && let Ok(found) = projects.get(None, false)
            && found != project
        {
            watcher = found.watch();
            project = found;
        }
        if changes.send(()).is_err() {
            return;
        }
    }
}

impl Followed {
    /// Waits for a change to the plan, and gives the resources that it has changed, which may be none.
    pub(crate) async fn next(&mut self) -> Option<Vec<String>> {
        self.changes.changed().await.ok()?;
        let mut changed = Vec::new();
        for (uri, last) in &mut self.readings {
            let (projects, own_uri) = (self.projects.clone(), uri.clone());
            let read = tokio::task::spawn_blocking(move || resources::read(&projects, &own_uri));
            let now = read.await.ok();
            if now != *last {
                *last = now;
                changed.push(uri.clone());
            }
        }
        Some(changed)
    }
}
