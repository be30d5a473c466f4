//! An MCP server for Markdown plans, over stdio.
//!
//! Its tools are the operations of [`plan_store`], shaped for a model: plain schemas, forgiving
//! arguments and small replies. `plan mcp` runs it.

mod arguments;
mod projects;
mod queue;
mod reply;
mod resources;
mod schema;
mod server;
mod subscriptions;
mod tools;

use std::path::PathBuf;

use plan_core::{Error, ErrorCode, Result, limits};
use rmcp::ServiceExt;
use rmcp::service::ServerInitializeError;
use rmcp::transport::async_rw::AsyncRwTransport;

use crate::queue::{CallQueue, Draining};

/// Serves on stdin and stdout until stdin closes.
///
/// `dir` is the plan folder for calls that name none. Without it, the plan is looked for from the
/// working directory. It need not exist yet.
pub fn serve(dir: Option<PathBuf>) -> Result<()> {
    let failed = |error: &dyn std::error::Error| {
        Error::new(ErrorCode::Io, format!("the MCP server stopped: {error}"))
    };
    let runtime = tokio::runtime::Builder::new_current_thread()
        .enable_time()
        .build()
        .map_err(|e| failed(&e))?;
    let result = runtime.block_on(async {
        // Above the limit on an input, so that one just over it is refused by name and not cut off here.
        let transport = AsyncRwTransport::new_server(tokio::io::stdin(), tokio::io::stdout())
            .with_max_line_length(2 * limits::REQUEST_BYTES);
        let calls = CallQueue::default();
        let transport = Draining::new(transport, calls.clone());
        match server::Server::new(dir, calls).serve(transport).await {
            Ok(running) => running.waiting().await.map(drop).map_err(|error| failed(&error)),
            Err(ServerInitializeError::ConnectionClosed(_)) => Ok(()),
            Err(error) => Err(failed(&error)),
        }
    });
    // A read of stdin cannot be cancelled, so waiting for it could take for ever.
    runtime.shutdown_background();
    result
}
