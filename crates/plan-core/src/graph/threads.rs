//! The host's threads. The core starts none of its own.

use std::sync::OnceLock;

/// Calls a job once for each index below a count, on any threads, and returns when all are done.
pub(crate) type RunJobs = fn(count: usize, job: &(dyn Fn(usize) + Sync));

/// `work` for each of the items, in their order. Without `run_jobs` it is all done on this thread.
pub(super) fn map<T: Sync, R: Send + Sync>(
    run_jobs: Option<RunJobs>,
    items: &[T],
    work: impl Fn(&T) -> R + Sync,
) -> Vec<R> {
    let Some(run_jobs) = run_jobs else { return items.iter().map(work).collect() };
    let results: Vec<_> = items.iter().map(|_| OnceLock::new()).collect();
    run_jobs(items.len(), &|index| {
        results[index].get_or_init(|| work(&items[index]));
    });
    results.into_iter().map(|result| result.into_inner().expect("every job has run")).collect()
}
