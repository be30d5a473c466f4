//! The input and output of each operation. Run one with the [`Workspace`](crate::Workspace) method
//! of the same name.
//!
//! An input is made with `new` or `default`, and then has its fields set. In JSON, every field has
//! its name in camelCase.

mod attributes;
mod bulk_update;
mod claims;
mod context;
mod create;
mod facets;
mod graph;
mod list;
mod merge;
pub(crate) mod migrate;
mod next;
mod next_id;
mod order;
mod page;
mod render;
mod renumber;
mod research_decide;
mod research_list;
pub(crate) mod research_record;
mod research_validate;
mod search;
mod show;
mod status;
mod update;
mod validate;

pub use attributes::{Attributes, FieldChange};
pub use bulk_update::{BulkResult, BulkUpdateInput, BulkUpdateOutput, Selection};
pub use claims::{ClaimedItem, FinishedItem};
pub use context::{ContextInput, ContextOutput, Include, MissingReference, Omitted, Related};
pub use create::{CreateInput, CreateOutput, CreatedItem, NewFile, NewItem, NewStep, PlanSections};
pub use facets::{Facets, Stage, StatusFacet, TypeFacet};
pub use graph::{GraphEdge, GraphInput, GraphNode, GraphOutput};
pub use list::{Filter, ListInput, ListItem, ListOutput};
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
pub use render::{RenderInput, RenderOutput};
pub use renumber::{Place, RenumberInput, RenumberOutput, Undecided, UndecidedReason};
pub use research_decide::{ResearchDecideInput, ResearchDecideOutput};
pub use research_list::{
    ManifestSummary, ResearchListInput, ResearchListOutput, ResearchShowInput, ResearchShowOutput,
    ResearchSummary,
};
pub use research_record::{ResearchRecordInput, ResearchRecordOutput, RoleReport};
pub use research_validate::{ResearchValidateInput, ResearchValidateOutput, Violation};
pub use search::{SearchHit, SearchInput, SearchOutput};
pub use show::{
    Criterion, Dependency, Direction, Entity, Link, PlannedFile, Progress, ShowInput, Step, Summary,
};
pub use status::{
    BlockedItem, Counts, DoneItem, InProgressItem, MilestoneProgress, PlanProgress, ReadyItem,
    SpecRollup, StatusInput, StatusOutput, StatusWarning, TypeCount,
};
pub use update::{Unmatched, UnmatchedReason, UpdateInput, UpdateOutput};
pub(crate) use validate::ValidateCall;
pub use validate::{FixInput, Issue, IssueCounts, Repair, ValidateInput, ValidateOutput};

pub use crate::claim::{Claim, Finish};
pub use crate::graph::{Blocker, BlockerState, EdgeKind};
pub use crate::model::Badge;
pub use crate::snapshot::{AttributeChange, ChangeKind, EntityChange, ItemAction, ItemChange};
pub use crate::unreadable::UnreadableFile;
