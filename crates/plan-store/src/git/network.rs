//! Runs a git command that may use the network, so that it never asks a question and never hangs.

use std::fs::File;
use std::io::{self, Read, Seek};
use std::process::{Command, Output};
use std::time::{Duration, Instant};
use std::{env, thread};

use plan_core::Result;
use process_wrap::std::{ChildWrapper, CommandWrap};

use super::{Git, environment, input_file};
use crate::error::Describe;

const USUAL_TIMEOUT: Duration = Duration::from_secs(15);
const TIMEOUT_VARIABLE: &str = "PLAN_REMOTE_TIMEOUT";

const VARIABLES: [(&str, &str); 5] = [
    // An empty value also keeps git from the programs that `core.askPass` and `SSH_ASKPASS` name.
    ("GIT_ASKPASS", ""),
    ("GIT_TERMINAL_PROMPT", "0"),
    ("GCM_INTERACTIVE", "never"),
    ("SSH_ASKPASS_REQUIRE", "never"),
    // Only its message tells a missing ref from a missing server.
    ("LC_ALL", "C"),
];

const SETTINGS: [&str; 4] = [
    if cfg!(windows) { "core.hooksPath=NUL" } else { "core.hooksPath=/dev/null" },
    "credential.interactive=false",
    "gc.auto=0",
    "maintenance.auto=false",
];

/// How long one command may take.
pub(crate) fn timeout() -> Duration {
    let seconds = env::var(TIMEOUT_VARIABLE).ok().and_then(|text| text.trim().parse().ok());
    let given = seconds.and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    given.filter(|timeout| !timeout.is_zero()).unwrap_or(USUAL_TIMEOUT)
}

impl Git {
    /// What the command did, or `None` if it ran out of time.
    pub(crate) fn run_online(&self, args: &[&str], input: &str) -> Result<Option<Output>> {
        let mut command = Command::new("git");
        command.current_dir(&self.checkout.top).envs(VARIABLES);
        environment::isolate_but_for_settings(&mut command, &self.checkout);
        command.args(SETTINGS.iter().flat_map(|setting| ["-c", setting])).args(args);
        run_within(command, input, timeout()).or_cannot("run git in", &self.checkout.top)
    }
}

fn run_within(mut command: Command, input: &str, timeout: Duration) -> io::Result<Option<Output>> {
    // A pipe would stay open in whatever git leaves running, such as a shared ssh connection.
    let stdout = tempfile::tempfile()?;
    let stderr = tempfile::tempfile()?;
    command.stdin(input_file(input)?).stdout(stdout.try_clone()?).stderr(stderr.try_clone()?);

    let mut command = CommandWrap::from(command);
    // A session of its own has no terminal, on which ssh could ask for a passphrase.
    #[cfg(unix)]
    command.wrap(process_wrap::std::ProcessSession);
    #[cfg(windows)]
    command.wrap(process_wrap::std::CreationFlags(crate::portable::HIDDEN_CONSOLE));
    #[cfg(windows)]
    command.wrap(process_wrap::std::JobObject);
    let mut child = command.spawn()?;

    let start = Instant::now();
    while start.elapsed() < timeout {
        if let Some(status) = child.inner_mut().try_wait()? {
            return Ok(Some(Output { status, stdout: content(stdout)?, stderr: content(stderr)? }));
        }
        thread::sleep((start.elapsed() / 50).max(Duration::from_micros(200)));
    }
    end(&mut *child);
    Ok(None)
}

/// Ends git and all that it has started.
fn end(child: &mut dyn ChildWrapper) {
    #[cfg(unix)]
    {
        // On this signal git removes its lock files.
        const SIGTERM: i32 = 15;
        let _ = child.signal(SIGTERM);
        thread::sleep(Duration::from_millis(50));
    }
    let _ = child.start_kill();
    let _ = child.inner_mut().wait();
}

fn content(mut file: File) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    file.rewind()?;
    file.read_to_end(&mut bytes)?;
    Ok(bytes)
}
