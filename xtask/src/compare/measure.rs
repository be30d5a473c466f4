//! Timing whole processes.

use std::process::{Command, Stdio};
use std::time::Instant;

use anyhow::{Result, ensure};

/// The median time of `work` in milliseconds, after one run that warms every cache.
pub(super) fn median(
    runs: usize,
    prepare: impl Fn() -> Result<()>,
    work: impl Fn() -> Result<()>,
) -> Result<f64> {
    let mut times = Vec::new();
    for _ in 0..=runs {
        prepare()?;
        times.push(time(&work)?);
    }
    Ok(median_after_first(times))
}

/// The median times of two kinds of work. They take turns, so that a busy machine slows both alike.
pub(super) fn medians_in_turn(runs: usize, work: impl Fn(usize) -> Result<()>) -> Result<[f64; 2]> {
    let mut times = [Vec::new(), Vec::new()];
    for _ in 0..=runs {
        for (side, times) in times.iter_mut().enumerate() {
            times.push(time(|| work(side))?);
        }
    }
    Ok(times.map(median_after_first))
}

fn time(work: impl Fn() -> Result<()>) -> Result<f64> {
    let start = Instant::now();
    work()?;
    Ok(start.elapsed().as_secs_f64() * 1000.0)
}

fn median_after_first(mut times: Vec<f64>) -> f64 {
    times.remove(0);
    times.sort_by(f64::total_cmp);
    times[times.len() / 2]
}

/// Runs a command that must succeed.
pub(super) fn quietly(command: &mut Command) -> Result<()> {
    let output = command.stdin(Stdio::null()).output()?;
    ensure!(
        output.status.success(),
        "{command:?} failed: {}",
        String::from_utf8_lossy(&output.stderr)
    );
    Ok(())
}

/// Runs a command that must print a result. A quick refusal would make a fine time.
pub(super) fn with_output(command: &mut Command) -> Result<()> {
    let output = command.stdin(Stdio::null()).output()?;
    let has_result = output.stderr.is_empty() && !output.stdout.is_empty();
    ensure!(has_result, "{command:?} failed: {}", String::from_utf8_lossy(&output.stderr));
    Ok(())
}
