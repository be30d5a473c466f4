//! What went wrong while reading a file. Parsing never fails; it leaves these.

use crate::text::{Span, Splice};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum ProblemKind {
    MalformedEntityTag,
    MissingId,
    RepeatedAttribute,
    ConflictMarkers,
    UndecodableFile,
    LimitExceeded,
    SkippedFile,
    ConflictMarkersInCode,
    MalformedTag,
    MalformedFrontMatter,
    MalformedPlanHeading,
    MissingClosingTag,
    ExtraEntity,
    OutsideEntity,
    NoEntity,
    UnknownType,
    UnclosedFence,
    OddCheckbox,
    BareDependency,
    RepeatedRequirement,
    BadManifestLine,
}

impl ProblemKind {
    /// Whether it leaves the file in so much doubt that it must not be rewritten.
    pub(crate) fn blocks_writes(self) -> bool {
        matches!(
            self,
            Self::MalformedEntityTag
                | Self::MissingId
                | Self::RepeatedAttribute
                | Self::ConflictMarkers
                | Self::UndecodableFile
                | Self::LimitExceeded
                | Self::SkippedFile
        )
    }

    pub(crate) fn at(
        self,
        span: Span,
        message: impl Into<String>,
        hint: impl Into<String>,
    ) -> Problem {
        Problem { kind: self, span, message: message.into(), hint: hint.into(), repair: None }
    }
}

#[derive(Debug, Clone)]
pub(crate) struct Problem {
    pub kind: ProblemKind,
    pub span: Span,
    pub message: String,
    pub hint: String,
    /// The change that mends it, if that takes no guess and leaves the meaning as it is.
    pub repair: Option<Splice>,
}
