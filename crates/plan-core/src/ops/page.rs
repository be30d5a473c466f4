//! The paging that every long answer shares.

use schemars::JsonSchema;
use serde::Deserialize;

/// Which part of a long answer to give.
#[derive(Debug, Clone, Default, PartialEq, Eq, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Page {
    /// At most this many. The default is all, but 20 for a search and for the whole plan's history.
    pub limit: Option<usize>,
    /// Skip this many first.
    #[serde(default)]
    pub offset: usize,
}

impl Page {
    /// Cuts this page out of `all`, and gives the offset of the next if there is one.
    #[doc(hidden)]
    pub fn cut<'a, T>(&self, all: &'a [T], default_limit: usize) -> (&'a [T], Option<usize>) {
        let end = self.offset.saturating_add(self.limit.unwrap_or(default_limit)).min(all.len());
        (&all[self.offset.min(end)..end], (end < all.len()).then_some(end))
    }
}
