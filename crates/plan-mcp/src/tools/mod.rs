//! Lists the tools, and runs one.

mod calls;
mod reports;
mod steps;
mod table;

use std::panic::RefUnwindSafe;
use std::sync::{Arc, LazyLock};

use plan_core::internal::{Edit, Request, parse_input};
use plan_core::ops::DriftInput;
use plan_core::{Error, ErrorCode, Result};
use plan_store::Project;
use plan_store::internal::shown_path;
use rmcp::model::ToolAnnotations;
use serde_json::{Map, Value, json};

use self::table::TOOLS;
use crate::arguments::{Arguments, tidy};
use crate::projects::Projects;
use crate::reply::{self, More, Reply};
use crate::schema::{Fields, remove_description};

/// The fields that many tools have, and whose names say enough.
const SELF_EXPLANATORY: [&str; 2] = ["dryRun", "offset"];

struct Tool {
    name: &'static str,
    /// Empty for one that is accepted but not listed.
    description: &'static str,
    effect: Effect,
    /// Whether it may start a plan where there is none.
    starts_plan: bool,
    /// The operations whose inputs it takes. With several, no field is required.
    operations: &'static [&'static str],
    /// Fields that work but are not advertised, to keep the schema short.
    unlisted: &'static [&'static str],
    /// Fields of its own: name, type and description.
    extra: &'static [(&'static str, &'static str, &'static str)],
    /// Mends the fields for which the operation's own schema has no plain form.
    reshape: fn(&mut Map<String, Value>),
    run: fn(Call) -> Result<Reply>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Effect {
    Reads,
    /// Only adds, and leaves all that is there as it is.
    Adds,
    /// May replace or remove what is there, such as a status, a claim or an earlier brief.
    Changes,
}

/// Says whether the client has cancelled a call.
pub(crate) type IsCancelled = Arc<dyn Fn() -> bool + Send + Sync + RefUnwindSafe>;

/// A call under way. A tool takes its own fields out of `arguments`, and the rest go to the operation.
struct Call {
    tool: &'static Tool,
    project: Arc<Project>,
    is_cancelled: IsCancelled,
    arguments: Arguments,
    max_bytes: Option<usize>,
}

/// The fields of each tool, in the order of the table.
static FIELDS: LazyLock<Vec<Fields>> = LazyLock::new(|| TOOLS.iter().map(Tool::fields).collect());

pub(crate) fn listed() -> Vec<rmcp::model::Tool> {
    let listed = TOOLS.iter().zip(&*FIELDS).filter(|(tool, _)| !tool.description.is_empty());
    listed.map(|(tool, fields)| tool.advertise(fields)).collect()
}

pub(crate) fn call(
    projects: &Projects,
    name: &str,
    arguments: Arguments,
    is_cancelled: IsCancelled,
) -> Result<Reply> {
    // refrakt's names are these with a dot, and sometimes a hyphen.
    let ours = name.replace(['.', '-'], "_");
    let (tool, fields) =
        TOOLS.iter().zip(&*FIELDS).find(|(tool, _)| tool.name == ours).ok_or_else(|| {
            let names: Vec<_> = listed().into_iter().map(|tool| tool.name).collect();
            Error::new(ErrorCode::UnknownOperation, format!("there is no tool `{name}`"))
                .with_hint(format!("the tools are {}", names.join(", ")))
        })?;
    let mut arguments = tidy(arguments, &fields.properties);
    let dir = take(&mut arguments, "dir", |dir| dir.as_str().map(str::to_owned))?;
    let max_bytes =
        take(&mut arguments, "maxBytes", as_count)?.map(|bytes| bytes.min(reply::MAX_BYTES));
    let project = projects.get(dir.as_deref(), tool.starts_plan)?;
    (tool.run)(Call { tool, project, is_cancelled, arguments, max_bytes })
}

fn take<T>(
    arguments: &mut Arguments,
    name: &str,
    read: impl Fn(&Value) -> Option<T>,
) -> Result<Option<T>> {
    let wrong = || Error::new(ErrorCode::InvalidInput, format!("`{name}` has the wrong type"));
    arguments.remove(name).map(|value| read(&value).ok_or_else(wrong)).transpose()
}

/// Whether a call would change files. One with a wrong input is refused by its operation.
fn writes(operation: &str, input: &str) -> bool {
    if operation == "drift" {
        let repairs = |drift: DriftInput| !drift.dry_run && (drift.fix || !drift.accept.is_empty());
        return parse_input(input).is_ok_and(repairs);
    }
    Request::parse(operation, input).is_ok_and(|request| !request.is_dry_run())
}

fn as_count(value: &Value) -> Option<usize> {
    value.as_u64()?.try_into().ok()
}

impl Tool {
    fn fields(&self) -> Fields {
        let mut all = Fields { properties: Map::new(), required: Vec::new() };
        for fields in self.operations.iter().rev().map(|operation| Fields::of(operation)) {
            all.properties.extend(fields.properties);
            all.required = if self.operations.len() == 1 { fields.required } else { Vec::new() };
        }
        (self.reshape)(&mut all.properties);
        let common = [
            ("dir", "string", "Another worktree's root."),
            ("maxBytes", "integer", "Reply size, up to 48000."),
        ];
        for (name, kind, description) in common.iter().chain(self.extra) {
            all.properties
                .insert((*name).to_owned(), json!({ "type": kind, "description": description }));
        }
        all
    }

    fn advertise(&self, fields: &Fields) -> rmcp::model::Tool {
        let mut properties = fields.properties.clone();
        properties.retain(|name, _| !self.unlisted.contains(&name.as_str()));
        for name in SELF_EXPLANATORY {
            if let Some(field) = properties.get_mut(name) {
                remove_description(field);
            }
        }
        // Each of `create`'s items has the fields of the tool itself. Saying so is far shorter.
        if let Some(items) = properties.get_mut("items") {
            items["items"] =
                json!({ "type": "object", "description": "Takes the same fields as this tool." });
        }
        let mut schema = Map::from_iter([
            ("type".into(), json!("object")),
            ("properties".into(), json!(properties)),
        ]);
        if !fields.required.is_empty() {
            schema.insert("required".into(), json!(fields.required));
        }
        // Clients decide by these whether to ask the user. To MCP, whatever does more than add is destructive.
        let hints = ToolAnnotations::new()
            .read_only(self.effect == Effect::Reads)
            .destructive(self.effect == Effect::Changes)
            .open_world(false);
        rmcp::model::Tool::new(self.name, self.description, schema).with_annotations(hints)
    }
}

impl Call {
    /// The project to write to. It writes nothing once the client has cancelled this call.
    fn cancellable_project(&self) -> Project {
        let is_cancelled = self.is_cancelled.clone();
        self.project.cancellable(move || is_cancelled())
    }

    /// Runs an operation on the arguments that are left, and names the root in its output.
    fn run(&self, operation: &str) -> Result<Map<String, Value>> {
        let input = json!(self.arguments).to_string();
        if self.tool.effect == Effect::Reads && writes(operation, &input) {
            return Err(Error::new(
                ErrorCode::InvalidInput,
                format!("{} never writes", self.tool.name),
            )
            .with_hint("use a writing tool, or the `plan` command"));
        }
        let output =
            serde_json::from_str::<Map<_, _>>(&self.cancellable_project().call(operation, &input)?);
        let mut output =
            output.map_err(|error| Error::new(ErrorCode::Internal, error.to_string()))?;
        output.insert("root".into(), json!(shown_path(self.project.root())));
        Ok(output)
    }

    fn reply(&self, output: Map<String, Value>, more: More) -> Reply {
        Reply {
            text: reply::fit(output, self.max_bytes.unwrap_or(reply::DEFAULT_BYTES), more),
            is_complete: true,
        }
    }

    /// Runs the tool's one operation.
    fn plain(self, hint: &str) -> Result<Reply> {
        Ok(self.reply(self.run(self.tool.operations[0])?, More { paged: None, hint }))
    }

    /// Runs an operation that pages through `list` itself.
    fn page_of(self, operation: &str, list: &str) -> Result<Reply> {
        let offset = self.arguments.get("offset").and_then(as_count).unwrap_or(0);
        Ok(self.page(self.run(operation)?, list, offset))
    }

    /// Runs an operation, and pages through a `list` that it gives whole.
    fn paged(mut self, operation: &str, list: &str) -> Result<Reply> {
        let offset = take(&mut self.arguments, "offset", as_count)?.unwrap_or(0);
        let mut output = self.run(operation)?;
        if let Some(Value::Array(items)) = output.get_mut(list) {
            items.drain(..offset.min(items.len()));
        }
        Ok(self.page(output, list, offset))
    }

    fn page(&self, output: Map<String, Value>, list: &str, offset: usize) -> Reply {
        self.reply(
            output,
            More { paged: Some((list, offset)), hint: "pass `nextOffset` as `offset` for more" },
        )
    }
}
