//! Runs one program under a deadline and an output cap, and leaves none of its processes behind.

use std::io::{ErrorKind, Read, Write};
use std::process::{Command, ExitStatus, Stdio};
use std::sync::mpsc::{self, RecvTimeoutError, SyncSender};
use std::thread;
use std::time::{Duration, Instant};

use crate::failure::Failure;
use crate::process_group::ProcessGroup;

/// The cap counts both pipes together. It is generous, because an agent's event stream repeats
/// every file that the agent reads.
const MAX_OUTPUT: usize = 32 << 20;
const STDERR_KEPT: usize = 4096;
const TICK: Duration = Duration::from_millis(10);
/// How long the pipes have to close once the program has exited.
const TIME_TO_CLOSE: Duration = Duration::from_secs(2);

pub(crate) struct Exit {
    pub(crate) status: ExitStatus,
    /// The last few lines of stderr.
    pub(crate) stderr: String,
}

enum Chunk {
    Out(Vec<u8>),
    Err(Vec<u8>),
}

/// Sends `input` to the program and gives each line of its stdout to `on_line`, which may end the run.
pub(crate) fn supervise(
    mut command: Command,
    input: String,
    timeout: Duration,
    cancelled: &dyn Fn() -> bool,
    on_line: &mut dyn FnMut(&str) -> Result<(), Failure>,
) -> Result<Exit, Failure> {
    let started = Instant::now();
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut group = ProcessGroup::spawn(command)?;

    // These threads are never joined: a process that left the group could hold a pipe open for good.
    let (sender, chunks) = mpsc::sync_channel(16);
    drain(group.leader().stdout().take(), Chunk::Out, sender.clone());
    drain(group.leader().stderr().take(), Chunk::Err, sender);
    if let Some(mut stdin) = group.leader().stdin().take() {
        // A program may exit without reading; its status tells the rest.
        thread::spawn(move || stdin.write_all(input.as_bytes()));
    }

    let mut line = Vec::new();
    let mut stderr = Vec::new();
    let mut total = 0;
    let mut exited: Option<(ExitStatus, Instant)> = None;
    let status = loop {
        let mut closed = false;
        match chunks.recv_timeout(TICK) {
            Ok(Chunk::Out(bytes)) => {
                total += bytes.len();
                for part in bytes.split_inclusive(|&byte| byte == b'\n') {
                    line.extend(part);
                    if part.ends_with(b"\n") {
                        on_line(&String::from_utf8_lossy(&line))?;
                        line.clear();
                    }
                }
            }
            Ok(Chunk::Err(bytes)) => {
                total += bytes.len();
                stderr.extend(bytes);
                stderr.drain(..stderr.len().saturating_sub(STDERR_KEPT));
            }
            Err(RecvTimeoutError::Timeout) => {}
            Err(RecvTimeoutError::Disconnected) => closed = true,
        }
        if total > MAX_OUTPUT {
            return Err(Failure::TooMuchOutput(MAX_OUTPUT));
        }
        if exited.is_none()
            && let Some(status) = group.leader().try_wait()?
        {
            group.kill();
            exited = Some((status, Instant::now()));
        }
        match exited {
            Some((status, at)) if closed || at.elapsed() > TIME_TO_CLOSE => break status,
            Some(_) => {}
            None if cancelled() => return Err(Failure::Interrupted),
            None if started.elapsed() > timeout => return Err(Failure::TimedOut(timeout)),
            None if closed => thread::sleep(TICK),
            None => {}
        }
    };
    if !line.is_empty() {
        on_line(&String::from_utf8_lossy(&line))?;
    }
    let stderr = String::from_utf8_lossy(&stderr);
    let lines: Vec<_> = stderr.trim_end().lines().collect();
    Ok(Exit { status, stderr: lines[lines.len().saturating_sub(3)..].join("\n") })
}

/// Sends what comes through `pipe` to `sender`, from a thread of its own.
fn drain(
    pipe: Option<impl Read + Send + 'static>,
    wrap: fn(Vec<u8>) -> Chunk,
    sender: SyncSender<Chunk>,
) {
    let Some(mut pipe) = pipe else { return };
    thread::spawn(move || {
        let mut buffer = vec![0; 64 << 10];
        loop {
            match pipe.read(&mut buffer) {
                Ok(len @ 1..) if sender.send(wrap(buffer[..len].to_vec())).is_ok() => {}
                Err(error) if error.kind() == ErrorKind::Interrupted => {}
                _ => return,
            }
        }
    });
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    fn sh(script: &str, input: String) -> (Result<Exit, Failure>, Vec<String>) {
        let mut command = Command::new("sh");
        command.args(["-c", script]);
        let mut lines = Vec::new();
        let exit = supervise(command, input, Duration::from_secs(60), &|| false, &mut |line| {
            lines.push(line.to_owned());
            Ok(())
        });
        (exit, lines)
    }

    #[test]
    fn full_pipes_block_nothing() {
        let script =
            "head -c 300000 /dev/zero >&2; head -c 300000 /dev/zero; echo; wc -c; printf end";
        let (exit, lines) = sh(script, "x".repeat(300_000));
        assert!(exit.unwrap().status.success());
        assert_eq!([lines[1].trim(), &lines[2]], ["300000", "end"]);
    }

    #[test]
    fn a_program_that_reads_no_input_is_judged_by_its_exit() {
        let exit = sh("printf '1\\n2\\n3\\n4\\n' >&2; exit 3", "x".repeat(300_000)).0.unwrap();
        assert_eq!((exit.status.code(), &*exit.stderr), (Some(3), "2\n3\n4"));
    }

    #[test]
    fn a_cancelled_program_gets_time_to_clean_up() {
        let folder = tempfile::tempdir().unwrap();
        let script =
            "trap 'sleep 0.2; : > cleaned; exit' TERM; : > ready; while :; do sleep 0.1; done";
        let mut command = Command::new("sh");
        command.args(["-c", script]).current_dir(folder.path());
        let cancelled = || folder.path().join("ready").exists();
        let timeout = Duration::from_secs(60);
        let exit = supervise(command, String::new(), timeout, &cancelled, &mut |_| Ok(()));
        assert!(matches!(exit, Err(Failure::Interrupted)));
        assert!(folder.path().join("cleaned").exists());
    }

    #[test]
    fn endless_output_on_either_pipe_is_cut_off() {
        for script in ["cat /dev/zero", "cat /dev/zero >&2"] {
            assert!(matches!(sh(script, String::new()).0, Err(Failure::TooMuchOutput(_))));
        }
    }
}
