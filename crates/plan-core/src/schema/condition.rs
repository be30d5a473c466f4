//! What a project can require of an item before it is finished.

/// An entry of `require` under `[finish]`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Condition {
    /// All its criteria and steps are ticked.
    Criteria,
    /// Nothing that it waits for is open, and none of its children.
    Blockers,
    /// It has a resolution, if its format can store one.
    Resolution,
    /// A recorded run, a pull request, a commit or a line of code shows that it was worked on.
    Evidence,
}

impl Condition {
    pub(crate) const ALL: [Self; 4] =
        [Self::Criteria, Self::Blockers, Self::Resolution, Self::Evidence];

    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Criteria => "criteria",
            Self::Blockers => "blockers",
            Self::Resolution => "resolution",
            Self::Evidence => "evidence",
        }
    }
}
