//! Lets a host withdraw a call that has not yet written.

use std::fmt;
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::sync::Arc;

use plan_core::{Error, ErrorCode, Result};

/// Asks the host whether it still wants a call. By default it always does.
#[derive(Clone, Default)]
pub(crate) struct Cancel(Option<Arc<dyn Fn() -> bool + Send + Sync + UnwindSafe + RefUnwindSafe>>);

impl Cancel {
    pub(crate) fn when(
        is_cancelled: impl Fn() -> bool + Send + Sync + UnwindSafe + RefUnwindSafe + 'static,
    ) -> Self {
        Self(Some(Arc::new(is_cancelled)))
    }

    /// Fails once the call is cancelled.
    pub(crate) fn check(&self) -> Result<()> {
        if self.0.as_ref().is_some_and(|is_cancelled| is_cancelled()) {
            return Err(Error::new(ErrorCode::Io, "the call was cancelled before it wrote"));
        }
        Ok(())
    }
}

impl fmt::Debug for Cancel {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Cancel").finish_non_exhaustive()
    }
}
