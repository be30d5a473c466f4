//! The sections that mean something, and the headings that start them.

/// A section that means something to a rule or an operation.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum SectionRole {
    AcceptanceCriteria,
    BlockedBy,
    Blocks,
    StepsToReproduce,
    Expected,
    Actual,
    Context,
    Decision,
    Notes,
    Resolution,
    Objective,
    Files,
    Steps,
    Tests,
    Verification,
    NextSteps,
    Questions,
}

impl SectionRole {
    /// Its name, then its aliases.
    fn names(self) -> &'static [&'static str] {
        match self {
            Self::AcceptanceCriteria => &["Acceptance Criteria", "criteria", "ac", "done when"],
            Self::BlockedBy => {
                &["Blocked by", "depends on", "requires", "deps", "needs", "dependencies"]
            }
            Self::Blocks => &["Blocks", "unblocks", "enables", "required by"],
            Self::StepsToReproduce => &["Steps to Reproduce", "reproduction", "steps", "repro"],
            Self::Expected => &["Expected", "expected behaviour", "expected behavior"],
            Self::Actual => &["Actual", "actual behaviour", "actual behavior"],
            Self::Context => &["Context", "background"],
            Self::Decision => &["Decision"],
            Self::Notes => &["Notes"],
            Self::Resolution => &["Resolution"],
            Self::Objective => &["Objective", "goal"],
            Self::Files => &["Files", "files to modify", "files to change", "files changed"],
            Self::Steps => &["Steps", "implementation steps"],
            Self::Tests => &["Tests", "testing", "test plan"],
            Self::Verification => &["Verification"],
            Self::NextSteps => &["Next Steps", "follow-ups"],
            Self::Questions => &["Unresolved Questions", "open questions", "questions"],
        }
    }

    pub(crate) fn name(self) -> &'static str {
        self.names()[0]
    }

    /// Whether criteria, steps or dependencies are what such a section is for.
    pub(crate) fn is_for_parts(self) -> bool {
        matches!(self, Self::AcceptanceCriteria | Self::Steps | Self::BlockedBy | Self::Blocks)
    }

    /// Whether `title` is one of its names, ignoring case and a closing colon.
    pub(crate) fn is_called(self, title: &str) -> bool {
        let title = title.trim_end_matches([':', ' ']);
        self.names().iter().any(|name| name.eq_ignore_ascii_case(title))
    }
}
