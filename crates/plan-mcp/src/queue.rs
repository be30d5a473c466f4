//! Runs calls one at a time, in the order sent, while the server goes on reading.
//!
//! A call can wait a minute for a lock. The server must hear meanwhile that it was cancelled.

use std::sync::Arc;

use plan_core::{Error, ErrorCode, Result};
use rmcp::RoleServer;
use rmcp::service::{RxJsonRpcMessage, TxJsonRpcMessage};
use rmcp::transport::Transport;
use tokio::sync::Mutex;

/// tokio's mutex is given out in the order asked, which makes it a queue.
#[derive(Clone, Default)]
pub(crate) struct CallQueue(Arc<Mutex<()>>);

impl CallQueue {
    /// Runs `call` on another thread, after all earlier calls. Even a panic costs only that call.
    pub(crate) async fn run<T: Send + 'static>(
        &self,
        call: impl FnOnce() -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let _turn = self.0.lock().await;
        let outcome = tokio::task::spawn_blocking(call).await;
        outcome.unwrap_or_else(|_| Err(Error::new(ErrorCode::Internal, "the call panicked")))
    }

    async fn wait_until_empty(&self) {
        // This lets the calls that were read last join the queue.
        tokio::task::yield_now().await;
        drop(self.0.lock().await);
    }
}

/// A transport that reports the end of its input only once every call has run.
///
/// The library gives calls five seconds from that report, and a script may have piped in many more.
pub(crate) struct Draining<T> {
    transport: T,
    calls: CallQueue,
    has_ended: bool,
}

impl<T> Draining<T> {
    pub(crate) fn new(transport: T, calls: CallQueue) -> Self {
        Self { transport, calls, has_ended: false }
    }
}

impl<T: Transport<RoleServer>> Transport<RoleServer> for Draining<T> {
    type Error = T::Error;

    fn send(
        &mut self,
        message: TxJsonRpcMessage<RoleServer>,
    ) -> impl Future<Output = Result<(), Self::Error>> + Send + 'static {
        self.transport.send(message)
    }

    async fn receive(&mut self) -> Option<RxJsonRpcMessage<RoleServer>> {
        if !self.has_ended {
            if let Some(message) = self.transport.receive().await {
                return Some(message);
            }
            self.has_ended = true;
        }
        self.calls.wait_until_empty().await;
        None
    }

    async fn close(&mut self) -> Result<(), Self::Error> {
        self.transport.close().await
    }
}
