//! The operations of the review team. A review is kept in the file that it is about, and nowhere else.

pub(super) mod apply;
pub(super) mod decide;
mod joined;
mod learning;
pub(super) mod record;
mod rewrite;
mod section;
pub(super) mod show;
pub(super) mod stats;
mod stored;
mod subject;
#[cfg(test)]
mod tests;
