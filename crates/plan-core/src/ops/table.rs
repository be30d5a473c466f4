//! The one table of operations. Every surface but Rust's dispatches through it, by name, with JSON text.

use schemars::JsonSchema;
use schemars::generate::SchemaSettings;
use serde::Serialize;
use serde_json::Value;

use crate::edit::{Change, Edited};
use crate::graph::{Need, Workspace};
use crate::ops::*;
use crate::text::input;
use crate::text::words::suggest;
use crate::{Error, ErrorCode, Result};

/// Makes the signatures and the dispatch from one list of rows. They are kept apart so that a program
/// which only runs operations, as the wasm does, links none of the JSON Schemas.
macro_rules! operations {
    ($($name:literal: $kind:ident($input:ty), $summary:literal;)*) => {
        const NAMES: &[&str] = &[$($name),*];

        static SIGNATURES: &[Signature] = &[$(Signature::$kind::<$input>($name, $summary)),*];

        const KINDS: &[&str] = &[$(stringify!($kind)),*];

        fn request(operation: &str, json: &str) -> Option<Result<Request>> {
            match operation {
                $($name => Some(input::parse::<$input>(json).map(Request::$kind)),)*
                _ => None,
            }
        }
    };
}

operations! {
    "next": query(NextInput),
        "Picks the items that are ready to start, most urgent first.";
    "context": query(ContextInput),
        "Gives an item with all that is needed to start on it.";
    "update": edit(UpdateInput),
        "Changes one entity: attributes, criteria, notes, dependencies.";
    "edit": edit(EditInput),
        "Changes what one entity says: its title, prose, criteria, steps and files.";
    "create": edit(CreateInput),
        "Creates one entity, or several that refer to each other.";
    "supersede": edit(SupersedeInput),
        "Retires an entity in favour of others, and moves what waited for it to them.";
    "delete": edit(DeleteInput),
        "Deletes an entity that nothing refers to, or removes those references too.";
    "batch": edit(BatchInput),
        "Creates, updates, edits, supersedes and deletes in one write, all or nothing.";
    "status": query(StatusInput),
        "Sums up progress: milestones, and what is ready or blocked.";
    "validate": edit(ValidateCall),
        "Checks every file and reference, and can make the safe repairs.";
    "list": query(ListInput),
        "Lists entities, filtered and paged.";
    "show": query(ShowInput),
        "Gives one entity in full.";
    "render": query(RenderInput),
        "Gives one entity as HTML: a self-contained page, or a fragment.";
    "search": query(SearchInput),
        "Finds entities by their words, best match first.";
    "graph": query(GraphInput),
        "Gives the graph, with the order in which open work can be done.";
    "trace": query(TraceInput),
        "Shows which work covers each requirement, and the commits and code behind that work.";
    "locate": query(LocateInput),
        "Says what stands at a position: an entity, a criterion, or a reference with its target.";
    "outline": query(OutlineInput),
        "Gives the entities, criteria, steps and references of one file, with their ranges.";
    "references": query(ReferencesInput),
        "Gives where an id is declared, and every reference to it.";
    "complete": query(CompleteInput),
        "Gives the ids, values and fields that could be typed at a position.";
    "text_edits": query(TextEditsInput),
        "Gives what another operation would change, as text edits.";
    "merge": query(MergeInput),
        "Merges two versions of a file, field by field.";
    "bulk_update": edit(BulkUpdateInput),
        "Sets attributes on many entities, all or none.";
    "renumber": edit(RenumberInput),
        "Changes an id, its file's name and every reference to it.";
    "migrate": edit(MigrateInput),
        "Brings an older plan up to today's conventions.";
    "next_id": query(NextIdInput),
        "Says which id the next entity of a type would get.";
    "research_decide": query(ResearchDecideInput),
        "Says whether an objective calls for a research team, and gives each role's prompt.";
    "research_record": edit(ResearchRecordInput),
        "Makes researchers' reports into a brief and its manifest entry.";
    "research_validate": query(ResearchValidateInput),
        "Checks research against the protocol.";
    "research_list": query(ResearchListInput),
        "Lists the research, newest first.";
    "research_show": query(ResearchShowInput),
        "Gives one piece of research with its manifest entry.";
    "review_decide": query(ReviewDecideInput),
        "Chooses the reviewers of a plan or a spec, and gives each one's prompt.";
    "review_record": edit(ReviewRecordInput),
        "Makes reviewers' reports into a Team Review, and keeps the serious findings as hints.";
    "review_show": query(ReviewShowInput),
        "Gives the review of a plan or a spec, with its findings and its edits.";
    "review_apply": edit(ReviewApplyInput),
        "Makes edits that a review proposes.";
    "review_stats": query(ReviewStatsInput),
        "Compares what reviews found in plans with a research brief and in plans without one.";
}

/// Every operation that needs nothing but a [`Workspace`].
pub fn signatures() -> impl Iterator<Item = &'static Signature> {
    SIGNATURES.iter()
}

/// The input of an operation that only reads.
pub trait Query {
    /// What it answers.
    type Output;

    /// What the host should look up first.
    fn needs(&self, _plan: &Workspace) -> Vec<Need> {
        Vec::new()
    }

    /// Answers.
    fn run(&self, plan: &Workspace) -> Result<Self::Output>;
}

/// The input of an operation that changes files.
pub trait Edit {
    /// What it reports.
    type Output;

    /// Whether its changes are only to be shown.
    fn is_dry_run(&self) -> bool;

    /// What the host should look up first.
    fn needs(&self, _plan: &Workspace) -> Vec<Need> {
        Vec::new()
    }

    /// Computes the changes, and applies none of them.
    fn run(&self, plan: &Workspace) -> Result<Edited<Self::Output>>;
}

/// What a binding or a code generator needs to know about an operation.
#[derive(Debug, Clone, Copy)]
pub struct Signature {
    name: &'static str,
    summary: &'static str,
    writes: bool,
    input: fn() -> Value,
    output: fn() -> Value,
}

impl Signature {
    /// Describes an operation that takes `I` and gives `O`.
    #[doc(hidden)]
    pub const fn new<I: JsonSchema, O: JsonSchema>(
        name: &'static str,
        summary: &'static str,
        writes: bool,
    ) -> Self {
        Self {
            name,
            summary,
            writes,
            input: || schema::<I>(SchemaSettings::default().for_deserialize()),
            output: || schema::<O>(SchemaSettings::default().for_serialize()),
        }
    }

    const fn query<Q: Query<Output: JsonSchema> + JsonSchema>(
        name: &'static str,
        summary: &'static str,
    ) -> Self {
        Self::new::<Q, Q::Output>(name, summary, false)
    }

    const fn edit<E: Edit<Output: JsonSchema> + JsonSchema>(
        name: &'static str,
        summary: &'static str,
    ) -> Self {
        Self::new::<E, E::Output>(name, summary, true)
    }

    /// Its name, such as `bulk_update`.
    pub fn name(&self) -> &'static str {
        self.name
    }

    /// What it does, in one sentence.
    pub fn summary(&self) -> &'static str {
        self.summary
    }

    /// Whether some input makes it write.
    pub fn writes(&self) -> bool {
        self.writes
    }

    /// The JSON Schema of its input.
    pub fn input_schema(&self) -> Value {
        (self.input)()
    }

    /// The JSON Schema of its output.
    pub fn output_schema(&self) -> Value {
        (self.output)()
    }
}

fn schema<T: JsonSchema>(settings: SchemaSettings) -> Value {
    settings.into_generator().into_root_schema_for::<T>().to_value()
}

/// Any operation with its input checked, as an [`Edit`] whose output is JSON text.
///
/// This lets a host learn whether a call writes, and take its lock, before it runs the call.
pub struct Request {
    is_edit: bool,
    inner: Box<dyn Edit<Output = String>>,
}

impl Request {
    /// Finds the operation and reads its input. An unknown field is refused.
    pub fn parse(operation: &str, input: &str) -> Result<Self> {
        if operation == "update" {
            return input::parse::<UpdateInput>(input).map(Self::edit).map_err(edit::point_here);
        }
        // The viewer's pages need this from every host. It has no signature, and any release may change it.
        if operation == "form" {
            return input::parse::<super::form::FormInput>(input).map(Self::query);
        }
        request(operation, input).unwrap_or_else(|| {
            let message = format!("there is no operation `{operation}`");
            Err(Error::new(ErrorCode::UnknownOperation, message)
                .with_hint(suggest(operation, NAMES)))
        })
    }

    fn query(query: impl Query<Output: Serialize> + 'static) -> Self {
        Self { is_edit: false, inner: Box::new(AsJson(ReadOnly(query))) }
    }

    fn edit(edit: impl Edit<Output: Serialize> + 'static) -> Self {
        Self { is_edit: true, inner: Box::new(AsJson(edit)) }
    }

    /// Whether there is an operation of this name that only reads.
    pub(crate) fn is_query(operation: &str) -> bool {
        NAMES.iter().zip(KINDS).any(|(name, kind)| *name == operation && *kind == "query")
    }

    pub(crate) fn is_edit(&self) -> bool {
        self.is_edit
    }
}

impl Edit for Request {
    type Output = String;

    fn is_dry_run(&self) -> bool {
        self.inner.is_dry_run()
    }

    fn needs(&self, plan: &Workspace) -> Vec<Need> {
        self.inner.needs(plan)
    }

    fn run(&self, plan: &Workspace) -> Result<Edited<String>> {
        self.inner.run(plan)
    }
}

/// A query is an edit that changes nothing.
struct ReadOnly<Q>(Q);

impl<Q: Query> Edit for ReadOnly<Q> {
    type Output = Q::Output;

    fn is_dry_run(&self) -> bool {
        true
    }

    fn needs(&self, plan: &Workspace) -> Vec<Need> {
        self.0.needs(plan)
    }

    fn run(&self, plan: &Workspace) -> Result<Edited<Q::Output>> {
        Ok(Edited::new(self.0.run(plan)?, Vec::new()))
    }
}

struct AsJson<E>(E);

impl<E: Edit<Output: Serialize>> Edit for AsJson<E> {
    type Output = String;

    fn is_dry_run(&self) -> bool {
        self.0.is_dry_run()
    }

    fn needs(&self, plan: &Workspace) -> Vec<Need> {
        self.0.needs(plan)
    }

    fn run(&self, plan: &Workspace) -> Result<Edited<String>> {
        let Edited { output, changes } = self.0.run(plan)?;
        with_json(serde_json::to_string(&output), changes)
    }
}

fn with_json(json: serde_json::Result<String>, changes: Vec<Change>) -> Result<Edited<String>> {
    let json = json.map_err(|error| Error::new(ErrorCode::Internal, error.to_string()))?;
    Ok(Edited::new(json, changes))
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::testing::*;

    #[test]
    fn every_operation_refuses_an_unknown_field() {
        for signature in signatures() {
            let mut input = match signature.name() {
                "create" => json!({ "dryrun": true, "type": "work", "title": "A" }),
                "batch" => json!({ "dryrun": true, "steps": [] }),
                "locate" | "complete" => json!({ "dryrun": true, "line": 1, "column": 1 }),
                _ => json!({ "dryrun": true }),
            };
            for required in signature.input_schema()["required"].as_array().into_iter().flatten() {
                let fields = input.as_object_mut().unwrap();
                fields.entry(required.as_str().unwrap()).or_insert(json!("work"));
            }
            let error = try_call(&mut workspace(&[]), signature.name(), input).unwrap_err();
            assert!(
                error.message.contains("unknown field `dryrun`"),
                "{}: {error}",
                signature.name()
            );
        }
    }

    #[test]
    fn an_unknown_operation_gets_a_suggestion() {
        let error = workspace(&[]).call("bulk-update", "{}").unwrap_err();
        assert_eq!(error.hint.unwrap(), "did you mean `bulk_update`?");
    }
}
