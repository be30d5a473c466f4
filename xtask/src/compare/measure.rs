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
        let start = Instant::now();
        work()?;
        times.push(start.elapsed().as_secs_f64() * 1000.0);
    }
    times[1..].sort_by(f64::total_cmp);
    Ok(times[1 + runs / 2])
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
