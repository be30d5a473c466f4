//! Ids such as `TASK-12`, `TASK-12.1`, `DRAFT-3`, `decision-1` and `m-0`.

use crate::schema::value::is_number;
use crate::text::path;

/// The prefix of tasks where none is configured. Links keep it when a project changes to another.
pub(super) const USUAL_PREFIX: &str = "TASK";
pub(super) const DRAFT_PREFIX: &str = "DRAFT";
pub(super) const DECISION_PREFIX: &str = "decision";
pub(super) const MILESTONE_PREFIX: &str = "m";

/// What follows `prefix` and a hyphen, in any case.
pub(super) fn after_prefix<'t>(text: &'t str, prefix: &str) -> Option<&'t str> {
    let (start, rest) = text.split_at_checked(prefix.len())?;
    rest.strip_prefix('-').filter(|_| start.eq_ignore_ascii_case(prefix))
}

/// The `12` or `12.1` of an id that has this prefix.
pub(super) fn number<'t>(id: &'t str, prefix: &str) -> Option<&'t str> {
    after_prefix(id, prefix).filter(|rest| rest.split('.').all(is_number))
}

/// The id that a file's name starts with, spelt as front matter would have it.
pub(super) fn in_name(name: &str, task_prefix: &str) -> Option<String> {
    [task_prefix, DRAFT_PREFIX, DECISION_PREFIX, MILESTONE_PREFIX].iter().find_map(|prefix| {
        let rest = after_prefix(path::stem(name), prefix)?;
        let digits = rest.split([' ', '-', '_']).next()?;
        digits.split('.').all(is_number).then(|| format!("{prefix}-{digits}"))
    })
}
