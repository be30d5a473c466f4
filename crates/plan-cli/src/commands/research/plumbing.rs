//! The two commands that only agent programs start.

use std::io;
use std::path::PathBuf;

use plan_core::{Error, ErrorCode, Result};

use crate::output;

/// Serve one researcher's mailbox over MCP
#[derive(clap::Args)]
#[command(hide = true)]
pub(crate) struct Mailbox {
    folder: PathBuf,
    role: String,
}

impl Mailbox {
    pub(crate) fn run(self) -> Result<u8> {
        plan_research::serve_mailbox(&self.folder, &self.role, io::stdin().lock(), io::stdout())
            .map_err(|error| Error::new(ErrorCode::Io, format!("the mailbox stopped: {error}")))?;
        Ok(0)
    }
}

/// Judge a tool call for the Claude Code plugin's hook
#[derive(clap::Args)]
#[command(hide = true)]
pub(crate) struct Guard {}

impl Guard {
    pub(crate) fn run(self) -> Result<u8> {
        /// The only exit code that blocks the call.
        const BLOCK: u8 = 2;
        let call = io::read_to_string(io::stdin()).unwrap_or_default();
        let Err(refusal) = plan_research::internal::guard(&call) else { return Ok(0) };
        output::note(&refusal.to_string());
        Ok(BLOCK)
    }
}
