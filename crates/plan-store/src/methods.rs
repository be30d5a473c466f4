//! A typed method for each operation.

use plan_core::Result;
use plan_core::ops::*;

use crate::Project;
use crate::layout::Layout;

impl Project {
    /// The items that are ready to start, most urgent first.
    pub fn next(&self, input: &NextInput) -> Result<NextOutput> {
        self.query(input)
    }

    /// An entity with all that is needed to start on it.
    pub fn context(&self, input: &ContextInput) -> Result<ContextOutput> {
        self.query(input)
    }

    /// Progress, and what is ready, in progress and blocked.
    pub fn status(&self, input: &StatusInput) -> Result<StatusOutput> {
        self.query(input)
    }

    /// Checks every file and reference.
    pub fn validate(&self, input: &ValidateInput) -> Result<ValidateOutput> {
        self.query(input)
    }

    /// Entities, filtered and paged.
    pub fn list(&self, input: &ListInput) -> Result<ListOutput> {
        self.query(input)
    }

    /// One entity in full.
    pub fn show(&self, input: &ShowInput) -> Result<Entity> {
        self.query(input)
    }

    /// An entity as one self-contained HTML page, or as a fragment of one.
    pub fn render(&self, input: &RenderInput) -> Result<RenderOutput> {
        self.query(input)
    }

    /// The entities that hold some words, best match first.
    pub fn search(&self, input: &SearchInput) -> Result<SearchOutput> {
        self.query(input)
    }

    /// The graph, with the order in which open work can be done.
    pub fn graph(&self, input: &GraphInput) -> Result<GraphOutput> {
        self.query(input)
    }

    /// Which work covers each requirement, and the commits and code behind that work.
    pub fn trace(&self, input: &TraceInput) -> Result<TraceOutput> {
        self.query(input)
    }

    /// What stands at a position: an entity, a criterion or a step, and a reference with its target.
    pub fn locate(&self, input: &LocateInput) -> Result<LocateOutput> {
        self.query(input)
    }

    /// The entities, criteria, steps and references of one file, each with its range.
    pub fn outline(&self, input: &OutlineInput) -> Result<OutlineOutput> {
        self.query(input)
    }

    /// Where an id is declared, and every reference to it.
    pub fn references(&self, input: &ReferencesInput) -> Result<ReferencesOutput> {
        self.query(input)
    }

    /// The ids, values and fields that could be typed at a position.
    pub fn complete(&self, input: &CompleteInput) -> Result<CompleteOutput> {
        self.query(input)
    }

    /// Merges two versions of a file: attribute by attribute, item by item, and prose by lines.
    pub fn merge(&self, input: &MergeInput) -> Result<MergeOutput> {
        let config = match self.layout() {
            Ok(layout) => layout.config,
            Err(_) => Layout::settings_for_merging(self.root()),
        };
        plan_core::Workspace::new(config, []).merge(input)
    }

    /// Brings an older plan up to today's conventions. Look at `errors` in the output.
    pub fn migrate(&self, input: &MigrateInput) -> Result<MigrateOutput> {
        Ok(self.run_edit(input)?.output)
    }

    /// The id that the next entity of a type would get.
    pub fn next_id(&self, input: &NextIdInput) -> Result<NextIdOutput> {
        self.query(input)
    }

    /// Decides whether an objective calls for a research team, and gives each member's prompt.
    pub fn research_decide(&self, input: &ResearchDecideInput) -> Result<ResearchDecideOutput> {
        self.query(input)
    }

    /// The research, newest first.
    pub fn research_list(&self, input: &ResearchListInput) -> Result<ResearchListOutput> {
        self.query(input)
    }

    /// One piece of research, with its manifest entry.
    pub fn research_show(&self, input: &ResearchShowInput) -> Result<ResearchShowOutput> {
        self.query(input)
    }

    /// Checks research against the protocol.
    pub fn research_validate(
        &self,
        input: &ResearchValidateInput,
    ) -> Result<ResearchValidateOutput> {
        self.query(input)
    }

    /// Makes reports into a brief and its manifest entry, with their sources checked.
    pub fn research_record(&self, input: &ResearchRecordInput) -> Result<ResearchRecordOutput> {
        Ok(self.run_edit(input)?.output)
    }

    /// Chooses the reviewers of a plan or a spec, and gives each one's prompt.
    pub fn review_decide(&self, input: &ReviewDecideInput) -> Result<ReviewDecideOutput> {
        self.query(input)
    }

    /// Makes reports into the Team Review of a plan or a spec, and keeps the serious findings as hints.
    pub fn review_record(&self, input: &ReviewRecordInput) -> Result<ReviewRecordOutput> {
        Ok(self.run_edit(input)?.output)
    }

    /// The review of a plan or a spec, with its findings and its edits.
    pub fn review_show(&self, input: &ReviewShowInput) -> Result<ReviewShowOutput> {
        self.query(input)
    }

    /// Makes edits that a review proposes. Look at `failed` in the output: an edit that no longer fits is no error.
    pub fn review_apply(&self, input: &ReviewApplyInput) -> Result<ReviewApplyOutput> {
        Ok(self.run_edit(input)?.output)
    }

    /// Compares what reviews found in plans with a research brief and in plans without one.
    pub fn review_stats(&self, input: &ReviewStatsInput) -> Result<ReviewStatsOutput> {
        self.query(input)
    }

    /// Changes one entity. Look at `unmatched` in the output: criteria that were not found are no error.
    pub fn update(&self, input: &UpdateInput) -> Result<UpdateOutput> {
        Ok(self.run_edit(input)?.output)
    }

    /// Changes what one entity says: its title, its prose, its criteria, and a plan's steps and files.
    pub fn edit(&self, input: &EditInput) -> Result<EditOutput> {
        Ok(self.run_edit(input)?.output)
    }

    /// Creates one entity, or several that refer to each other; all or none.
    pub fn create(&self, input: &CreateInput) -> Result<CreateOutput> {
        Ok(self.run_edit(input)?.output)
    }

    /// Retires an entity in favour of others, and moves what waited for it to them.
    pub fn supersede(&self, input: &SupersedeInput) -> Result<SupersedeOutput> {
        Ok(self.run_edit(input)?.output)
    }

    /// Deletes an entity that nothing refers to, or with `unlink` removes those references too.
    pub fn delete(&self, input: &DeleteInput) -> Result<DeleteOutput> {
        Ok(self.run_edit(input)?.output)
    }

    /// Creates, updates, edits, supersedes and deletes in one write, all or nothing.
    pub fn batch(&self, input: &BatchInput) -> Result<BatchOutput> {
        Ok(self.run_edit(input)?.output)
    }

    /// Sets attributes on many entities, all or none.
    pub fn bulk_update(&self, input: &BulkUpdateInput) -> Result<BulkUpdateOutput> {
        Ok(self.run_edit(input)?.output)
    }

    /// Changes an id, its file's name and every reference. Look at `undecided` in the output.
    pub fn renumber(&self, input: &RenumberInput) -> Result<RenumberOutput> {
        Ok(self.run_edit(input)?.output)
    }

    /// Makes the repairs that guess nothing, and reports what is left.
    pub fn fix(&self, input: &FixInput) -> Result<ValidateOutput> {
        Ok(self.run_edit(input)?.output)
    }
}
