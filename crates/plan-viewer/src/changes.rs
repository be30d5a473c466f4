//! Lets a page wait for the next change to the plan.

use std::time::Duration;

use plan_core::Result;
use plan_core::internal::parse_input;
use plan_store::Project;
use serde::Deserialize;
use serde_json::json;
use tokio::sync::watch;

/// The name of the call.
pub(crate) const CALL: &str = "changes";

/// After this long a page is answered anyway and looks for itself, in case a change was not reported.
const LONGEST_WAIT: Duration = Duration::from_secs(20);

/// How many changes there have been since the server started.
pub(crate) struct Changes(watch::Receiver<u64>);

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Input {
    /// The `count` of the answer before. Without it, the answer comes at once.
    after: Option<u64>,
}

impl Changes {
    pub(crate) fn of(project: &Project) -> Self {
        let (count, counted) = watch::channel(0);
        let watcher = project.watch();
        std::thread::spawn(move || watcher.for_each(|_| count.send_modify(|count| *count += 1)));
        Self(counted)
    }

    /// Answers once the count is not the one that the page has seen.
    pub(crate) async fn wait(&self, input: &str) -> Result<String> {
        let Input { after } = parse_input(input)?;
        let mut counted = self.0.clone();
        let is_news = |count: &u64| Some(*count) != after;
        drop(tokio::time::timeout(LONGEST_WAIT, counted.wait_for(is_news)).await);
        Ok(json!({ "count": *self.0.borrow() }).to_string())
    }
}
