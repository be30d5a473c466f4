//! Tells the issues that are new from those that an earlier version of the plan had too.

use std::collections::HashMap;

use super::{Issue, IssueCounts, ValidateOutput};

impl ValidateOutput {
    /// Keeps the issues that `earlier` does not account for.
    ///
    /// An issue is the same if its rule, entity and target are, so it may move within its file, or
    /// with it. Where there are now more of one kind, those with a new message are the new ones.
    pub(in crate::ops) fn without(self, earlier: &[Issue]) -> Self {
        let kind = |issue: &Issue| (issue.rule.clone(), issue.source.clone(), issue.target.clone());
        let mut left: HashMap<_, usize> = HashMap::new();
        let mut worded: HashMap<_, usize> = HashMap::new();
        for issue in earlier {
            *left.entry(kind(issue)).or_default() += 1;
            *worded.entry((kind(issue), issue.message.clone())).or_default() += 1;
        }
        let take = |count: Option<&mut usize>| {
            count.filter(|count| **count > 0).map(|count| *count -= 1).is_some()
        };
        let all = self.issues.len();
        let mut issues = self.issues;
        issues.retain(|issue| {
            !(take(worded.get_mut(&(kind(issue), issue.message.clone())))
                && take(left.get_mut(&kind(issue))))
        });
        issues.retain(|issue| !take(left.get_mut(&kind(issue))));
        let known = Some(all - issues.len());
        let counts = IssueCounts::of(&issues);
        Self { known, issues, counts, exit_code: counts.exit_code(), ..self }
    }
}
