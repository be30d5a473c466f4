//! Which part of a report an entity belongs to.

use super::{ReportItem, ReportOutput};
use crate::model::Entity;
use crate::schema::{EntityType, Stage};

/// How far an entity is, in the steps that a report tells apart.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Phase {
    /// It has not begun, or is stopped.
    Waiting,
    UnderWay,
    InReview,
    /// A spec or a decision is agreed on, which does not say that it is built.
    Accepted,
    Finished,
    Retired,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Part {
    Finished,
    Accepted,
    InReview,
    Started,
    Reopened,
    Blocked,
    Added,
    ToDo,
    Dropped,
}

impl Phase {
    pub(super) fn of(entity: &Entity) -> Self {
        let status = entity.status();
        // An archive retires all that it holds, but does not undo what was finished.
        let is_finished_and_put_away =
            entity.is_shelved && entity.schema.stage_of(status) == Stage::Achieved;
        match entity.stage() {
            Stage::Achieved if status.eq_ignore_ascii_case("accepted") => Self::Accepted,
            Stage::Achieved => Self::Finished,
            Stage::Retired if is_finished_and_put_away => Self::Finished,
            Stage::Retired => Self::Retired,
            Stage::Active if entity.is_handed_in() => Self::InReview,
            Stage::Active => Self::UnderWay,
            _ => Self::Waiting,
        }
    }

    pub(super) fn is_open(self) -> bool {
        matches!(self, Self::Waiting | Self::UnderWay | Self::InReview)
    }
}

impl Part {
    /// In the order in which they are shown.
    pub(super) const ALL: [Self; 9] = [
        Self::Finished,
        Self::Accepted,
        Self::InReview,
        Self::Started,
        Self::Reopened,
        Self::Blocked,
        Self::Added,
        Self::ToDo,
        Self::Dropped,
    ];

    /// The part for an entity in a report that has no period.
    pub(super) fn of_standing(phase: Phase, is_blocked: bool) -> Self {
        match phase {
            Phase::Finished => Self::Finished,
            Phase::Accepted => Self::Accepted,
            Phase::Retired => Self::Dropped,
            Phase::InReview => Self::InReview,
            _ if is_blocked => Self::Blocked,
            Phase::UnderWay => Self::Started,
            Phase::Waiting => Self::ToDo,
        }
    }

    /// The part for an entity that was in the phase `then` when the period began, or was not there.
    pub(super) fn of_change(
        entity: &Entity,
        then: Option<Phase>,
        is_blocked: bool,
    ) -> Option<Self> {
        let now = Phase::of(entity);
        let is_milestone = entity.kind == EntityType::Milestone;
        match (then, now) {
            (Some(Phase::Finished), Phase::Finished | Phase::Accepted)
            | (Some(Phase::Accepted), Phase::Accepted)
            | (None | Some(Phase::Retired), Phase::Retired) => None,
            (_, Phase::Finished) => Some(Self::Finished),
            (_, Phase::Accepted) => Some(Self::Accepted),
            // A milestone is archived whether or not it was reached.
            (_, Phase::Retired) if is_milestone && entity.is_shelved => None,
            (_, Phase::Retired) => Some(Self::Dropped),
            (Some(then), _) if !then.is_open() => Some(Self::Reopened),
            _ if entity.stage() == Stage::Blocked => Some(Self::Blocked),
            // New items that wait for each other are a plan, and no obstacle.
            (None, _) if now == Phase::Waiting || is_milestone => Some(Self::Added),
            (_, Phase::InReview) if then != Some(now) => Some(Self::InReview),
            _ if is_blocked => Some(Self::Blocked),
            (None | Some(Phase::Waiting), Phase::UnderWay) => Some(Self::Started),
            _ => None,
        }
    }

    pub(super) fn heading(self, has_period: bool) -> &'static str {
        match self {
            Self::Finished => "Finished",
            Self::Accepted => "Accepted",
            Self::InReview => "In review",
            Self::Started if has_period => "Started",
            Self::Started => "In progress",
            Self::Reopened => "Reopened",
            Self::Blocked => "Blocked",
            Self::Added => "Added",
            Self::ToDo => "To do",
            Self::Dropped => "Dropped or replaced",
        }
    }

    pub(super) fn list_in(self, report: &mut ReportOutput) -> &mut Vec<ReportItem> {
        match self {
            Self::Finished => &mut report.finished,
            Self::Accepted => &mut report.accepted,
            Self::InReview => &mut report.in_review,
            Self::Started => &mut report.started,
            Self::Reopened => &mut report.reopened,
            Self::Blocked => &mut report.blocked,
            Self::Added => &mut report.added,
            Self::ToDo => &mut report.to_do,
            Self::Dropped => &mut report.dropped,
        }
    }
}
