//! What a format keeps with an entity or a file for its own later use.

use std::any::Any;
use std::fmt;
use std::panic::RefUnwindSafe;
use std::sync::Arc;

/// A value whose type only the format that made it knows.
#[derive(Clone)]
pub(crate) struct FormatData(Arc<dyn Any + Send + Sync + RefUnwindSafe>);

impl FormatData {
    pub(crate) fn new(value: impl Any + Send + Sync + RefUnwindSafe) -> Self {
        Self(Arc::new(value))
    }

    /// The value, if it has the type `T`.
    pub(crate) fn get<T: Any>(&self) -> Option<&T> {
        let value: &dyn Any = &*self.0;
        value.downcast_ref()
    }
}

impl fmt::Debug for FormatData {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("FormatData")
    }
}
