//! The operations for editors: what stands where, what could be typed, and changes as text edits.

mod choices;
pub(super) mod complete;
mod cursor;
mod expected;
pub(super) mod fixes;
pub(super) mod locate;
pub(super) mod located;
mod naming;
pub(super) mod outline;
pub(super) mod references;
#[cfg(test)]
mod tests;
pub(super) mod text_edits;
