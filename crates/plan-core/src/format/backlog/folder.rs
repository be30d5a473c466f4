//! The folder that a file lies in says what it is, and whether it is put away.

use crate::model::Entity;
use crate::schema::Stage;
use crate::text::path;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Folder {
    Tasks,
    Completed,
    Drafts,
    Decisions,
    Milestones,
    ArchivedTasks,
    ArchivedDrafts,
    ArchivedMilestones,
}

impl Folder {
    /// The archives come first, because their paths end as those of the others do.
    const ALL: [Self; 8] = [
        Self::ArchivedTasks,
        Self::ArchivedDrafts,
        Self::ArchivedMilestones,
        Self::Tasks,
        Self::Completed,
        Self::Drafts,
        Self::Decisions,
        Self::Milestones,
    ];

    /// Its path from the backlog's own folder.
    pub(super) fn path(self) -> &'static str {
        match self {
            Self::Tasks => "tasks",
            Self::Completed => "completed",
            Self::Drafts => "drafts",
            Self::Decisions => "decisions",
            Self::Milestones => "milestones",
            Self::ArchivedTasks => "archive/tasks",
            Self::ArchivedDrafts => "archive/drafts",
            Self::ArchivedMilestones => "archive/milestones",
        }
    }

    /// The folder of `file`, in a backlog that lies in `dir`. Both are from the project root.
    ///
    /// In an old commit the backlog may lie elsewhere. The last folders of the path then decide, and a
    /// bare name is a task's.
    pub(super) fn at(file: &str, dir: &str) -> Option<Self> {
        let Some((parent, _)) = file.rsplit_once('/') else { return Some(Self::Tasks) };
        let is_inside = path::relative(file, dir).is_some();
        Self::ALL.into_iter().find(|folder| {
            let Some(above) = parent.strip_suffix(folder.path()) else { return false };
            if is_inside {
                above == path::join(dir, "")
            } else {
                above.is_empty() || above.ends_with('/')
            }
        })
    }

    /// The folder that an entity was read from, if it is of this format.
    pub(super) fn of(entity: &Entity) -> Option<Self> {
        entity.format_data.as_ref()?.get().copied()
    }

    pub(super) fn is_archive(self) -> bool {
        matches!(self, Self::ArchivedTasks | Self::ArchivedDrafts | Self::ArchivedMilestones)
    }

    pub(super) fn has_drafts(self) -> bool {
        matches!(self, Self::Drafts | Self::ArchivedDrafts)
    }

    /// The stage of everything in it, unless each file's status decides.
    pub(super) fn stage(self) -> Option<Stage> {
        match self {
            Self::Tasks | Self::Decisions | Self::Milestones => None,
            Self::Completed => Some(Stage::Achieved),
            Self::Drafts => Some(Stage::Upcoming),
            Self::ArchivedTasks | Self::ArchivedDrafts | Self::ArchivedMilestones => {
                Some(Stage::Retired)
            }
        }
    }
}
