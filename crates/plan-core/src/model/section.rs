//! The parts of an entity that its second-level headings start.

use super::EntityType;
use crate::text::Span;

#[derive(Debug, Clone)]
pub(crate) struct Section {
    /// The heading as plain text; a known name gets its usual spelling.
    pub title: String,
    pub known: Option<Known>,
    pub heading: Span,
    /// From the heading to the next one of the same or a higher level.
    pub span: Span,
}

impl Section {
    pub(crate) fn content(&self) -> Span {
        self.heading.end..self.span.end
    }
}

/// A section that means something to a rule or an operation.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Known {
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

impl Known {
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

    /// What `title` means in an entity of this type, ignoring case and a closing colon.
    pub(crate) fn find(kind: EntityType, title: &str) -> Option<Self> {
        use Known::*;
        let meaningful: &[Self] = match kind {
            EntityType::Work => &[AcceptanceCriteria, BlockedBy, Blocks, Notes, Resolution],
            EntityType::Bug => &[
                AcceptanceCriteria,
                BlockedBy,
                Blocks,
                StepsToReproduce,
                Expected,
                Actual,
                Notes,
                Resolution,
            ],
            EntityType::Decision => &[AcceptanceCriteria, Context, Decision, Notes],
            EntityType::Plan => &[
                Objective,
                Context,
                Files,
                Steps,
                Tests,
                AcceptanceCriteria,
                Verification,
                NextSteps,
                Questions,
                Notes,
            ],
            _ => &[AcceptanceCriteria, Notes],
        };
        let title = title.trim_end_matches([':', ' ']);
        let has_name =
            |known: &Self| known.names().iter().any(|name| name.eq_ignore_ascii_case(title));
        meaningful.iter().copied().find(has_name)
    }

    /// The sections that an entity of this type needs once it is under way.
    pub(crate) fn required(kind: EntityType) -> &'static [Self] {
        match kind {
            EntityType::Work => &[Self::AcceptanceCriteria],
            EntityType::Bug => &[Self::StepsToReproduce, Self::Expected, Self::Actual],
            EntityType::Decision => &[Self::Context, Self::Decision],
            EntityType::Plan => &[Self::Objective, Self::Steps, Self::AcceptanceCriteria],
            _ => &[],
        }
    }
}
