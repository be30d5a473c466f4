//! A surface in another language: a program that answers one line for each line it is given.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdout, Command, Stdio};

use anyhow::{Context, Result, anyhow, bail};
use serde_json::{Value, json};

use super::{Call, EPOCH, Reply, TODAY, folder_to_open, in_memory, on_disk};

/// Runs the cases in memory, and with `has_disk` on folders too, each through a new `command`.
pub fn through_driver(surface: &str, has_disk: bool, command: impl Fn() -> Command) -> Result<()> {
    in_memory(surface, |files| open(&mut command(), json!({"files": files, "today": TODAY})))?;
    if has_disk {
        on_disk(surface, |root| {
            open(command().current_dir(root), json!({"dir": folder_to_open(root)}))
        })?;
    }
    Ok(())
}

fn open(
    command: &mut Command,
    options: Value,
) -> Result<impl FnMut(&Call) -> Result<Reply> + use<>> {
    command.env("SOURCE_DATE_EPOCH", EPOCH).stdin(Stdio::piped()).stdout(Stdio::piped());
    let mut child = command.spawn().context("could not start the driver")?;
    let replies = BufReader::new(child.stdout.take().context("stdout is piped")?);
    let mut driver = Driver { child, replies };
    driver.ask("open", &options)?.map_err(|error| anyhow!("could not open: {error}"))?;
    Ok(move |call: &Call| driver.ask(&call.op, &json!(call.input)))
}

struct Driver {
    child: Child,
    replies: BufReader<ChildStdout>,
}

impl Driver {
    fn ask(&mut self, op: &str, input: &Value) -> Result<Reply> {
        let requests = self.child.stdin.as_mut().context("stdin is piped")?;
        requests.write_all(format!("{op} {input}\n").as_bytes())?;
        let mut line = String::new();
        self.replies.read_line(&mut line)?;
        match line.split_once(' ') {
            Some(("ok", json)) => Ok(Ok(serde_json::from_str(json)?)),
            Some(("error", json)) => Ok(Err(serde_json::from_str(json)?)),
            _ => bail!("the driver stopped, or answered {line:?}"),
        }
    }
}

impl Drop for Driver {
    fn drop(&mut self) {
        // Waiting closes its input, which ends it.
        let _ = self.child.wait();
    }
}
