//! The input and output of each operation. Run one with the [`Workspace`](crate::Workspace) method
//! of the same name.
//!
//! An input is made with `new` or `default`, and then has its fields set. In JSON, every field has
//! its name in camelCase.

mod attributes;
mod batch;
mod bulk_update;
pub(crate) mod changes;
mod claims;
mod classification;
mod consequences;
mod context;
mod covers;
mod create;
mod delete;
mod dependencies;
pub(crate) mod drift;
pub(crate) mod edit;
mod editing;
pub(crate) mod event;
mod facets;
mod filter;
mod finishing;
mod form;
mod graph;
pub(crate) mod import;
mod list;
mod merge;
pub(crate) mod migrate;
mod next;
mod next_id;
mod order;
mod page;
mod readiness;
mod render;
mod renumber;
pub(crate) mod report;
pub(crate) mod research;
mod review;
mod search;
mod show;
mod status;
mod supersede;
pub(crate) mod table;
#[cfg(test)]
mod tests;
mod trace;
pub(crate) mod types;
mod update;
mod validate;
pub(crate) mod verify;
pub(crate) mod workspace;

pub use attributes::{Attributes, FieldChange};
pub use batch::{BatchInput, BatchOutput, BatchResult, BatchStep};
pub use bulk_update::{BulkResult, BulkUpdateInput, BulkUpdateOutput, Selection};
pub use claims::{ClaimedItem, FinishedItem};
pub use classification::Classification;
pub use context::{
    AvailableEntity, ContextInput, ContextOutput, Include, MissingReference, Omitted, Related,
    ReplacedEntity,
};
pub use create::{CreateInput, CreateOutput, CreatedItem, NewItem};
pub use delete::{DeleteInput, DeleteOutput};
pub use drift::{
    ChangedPassage, DriftFinding, DriftGap, DriftInput, DriftKind, DriftOutput, DriftPlace,
};
pub use edit::{EditInput, EditOutput, Replacement, SectionText, StepMove, StepText};
pub use editing::complete::{CompleteInput, CompleteOutput, Completion, CompletionKind};
pub use editing::fixes::QuickFix;
pub use editing::locate::{LocateInput, LocateOutput};
pub use editing::located::{LocatedCheckbox, LocatedEntity, LocatedReference};
pub use editing::outline::{OutlineInput, OutlineOutput};
pub use editing::references::{ReferencesInput, ReferencesOutput};
pub use editing::text_edits::{FileAction, FileEdit, TextEdit, TextEditsInput, TextEditsOutput};
pub use event::PlanEvent;
pub use facets::{Facets, StatusFacet, TypeFacet};
pub use filter::Filter;
pub use graph::{GraphEdge, GraphInput, GraphNode, GraphOutput};
pub use list::{ListInput, ListItem, ListOutput};
pub use merge::{MergeInput, MergeOutput};
pub use migrate::{
    FileRename, FilenamesSkipped, FoundPr, MigrateInput, MigrateOutput, Migrated,
    MigratedDependencies, MigratedFilenames, MigratedPrAttrs, Migration, PassedOver, Retitled,
    ReverseFlag,
};
pub use next::{NextInput, NextItem, NextOutput, NextType, Waiting};
pub use next_id::{NextIdInput, NextIdOutput};
pub use order::Sort;
pub use page::Page;
pub use readiness::Readiness;
pub use render::{RenderInput, RenderOutput};
pub use renumber::{Place, RenumberInput, RenumberOutput, Undecided, UndecidedReason};
pub use report::{ReportItem, ReportOutput, ReportPullRequest};
pub use research::decide::{ResearchDecideInput, ResearchDecideOutput};
pub use research::list::{
    ManifestSummary, ResearchListInput, ResearchListOutput, ResearchShowInput, ResearchShowOutput,
    ResearchSummary,
};
pub use research::record::{ResearchRecordInput, ResearchRecordOutput, RoleReport};
pub use research::validate::{ResearchValidateInput, ResearchValidateOutput, Violation};
pub use review::apply::{FailedEdit, ReviewApplyInput, ReviewApplyOutput};
pub use review::decide::{ReviewDecideInput, ReviewDecideOutput};
pub use review::record::{ReviewRecordInput, ReviewRecordOutput, ReviewerReport, SeverityCounts};
pub use review::show::{
    RecordedEdit, RecordedEditState, RecordedFinding, ReviewShowInput, ReviewShowOutput,
};
pub use review::stats::{ReviewStatsInput, ReviewStatsOutput, ReviewTally, ReviewerTally};
pub use search::{SearchHit, SearchInput, SearchOutput};
pub use show::{
    Criterion, Dependency, Direction, Entity, Excerpt, Link, PlannedFile, Progress, ProgressUnit,
    Reference, ShowInput, Step, Summary,
};
pub use status::{
    BlockedItem, Counts, DoneItem, InProgressItem, MilestoneProgress, ParentProgress, PlanProgress,
    ReadyItem, SpecRollup, StatusInput, StatusOutput, StatusWarning, TypeCount,
};
pub use supersede::{SupersedeInput, SupersedeOutput};
pub use trace::{
    RequirementState, TraceGap, TraceInput, TraceOutput, TracedItem, TracedRequirement,
};
pub use update::{Unmatched, UnmatchedReason, UpdateInput, UpdateOutput};
pub(crate) use validate::ValidateCall;
pub use validate::{FixInput, Issue, IssueCounts, Repair, ValidateInput, ValidateOutput};
pub use verify::{VerifyInput, VerifyOutput};

pub use self::changes::{AttributeChange, ChangeKind, EntityChange, ItemAction, ItemChange};
pub use crate::format::SourceFolder;
pub use crate::graph::evidence::{CodeLine, Evidence, TracedCommit};
pub use crate::graph::ready::{Blocker, BlockerState};
pub use crate::graph::unreadable::UnreadableFile;
pub use crate::graph::{EdgeKind, Location};
pub use crate::model::{
    Badge, Claim, Finish, NewFile, NewStep, PlanSections, RecordedRun, SharedStatus,
};
pub use crate::schema::Stage;
pub use crate::text::{ColumnUnit, TextPosition, TextRange};
