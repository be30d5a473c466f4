//! What the tools do that are more than one operation with its plain reply.

use std::path::PathBuf;

use plan_core::Result;
use plan_core::ops::MigrateInput;
use plan_store::Project;
use plan_store::internal::shown_path;
use serde_json::{Value, json};

use super::{Call, take};
use crate::reply::{self, More, Reply};
use crate::schema::Fields;

pub(super) const WAS_DONE: &str = "all of it was done; only this report is shortened";

pub(super) fn list(mut call: Call) -> Result<Reply> {
    const PAGE: usize = 50;
    let operation = if call.arguments.contains_key("text") { "search" } else { "list" };
    call.arguments.entry("limit").or_insert(json!(PAGE));
    // `search` has neither field, and clients send `false` for whatever they were offered.
    for name in ["full", "facets"] {
        if call.arguments.get(name) == Some(&json!(false)) {
            call.arguments.remove(name);
        }
    }
    call.page_of(operation, "items")
}

/// refrakt's fields name files that we do not write, and a model does not get to choose a program.
pub(super) fn init(mut call: Call) -> Result<Reply> {
    for name in ["noPackageJson", "noHooks", "noWrapper", "program"] {
        call.arguments.remove(name);
    }
    if let Some(root) =
        take(&mut call.arguments, "projectRoot", |root| root.as_str().map(PathBuf::from))?
    {
        call.project = Project::open_or_start(root.join("plan"))?.into();
    }
    call.plain(WAS_DONE)
}

pub(super) fn migrate(mut call: Call) -> Result<Reply> {
    let use_git = take(&mut call.arguments, "useGit", Value::as_bool)? == Some(true);
    let input: MigrateInput = plan_core::internal::parse_input(&json!(call.arguments).to_string())?;
    let migrated = call.cancellable_project().run_edit(&input)?;
    if use_git && input.apply {
        call.project.stage(migrated.changes.iter().map(|change| change.path()))?;
    }
    let output = json!(migrated.output).as_object().cloned().unwrap_or_default();
    Ok(call.reply(output, More { paged: None, hint: "`plan migrate` lists it all" }))
}

pub(super) fn update(call: Call) -> Result<Reply> {
    in_part(call, "update", "unmatched")
}

pub(super) fn claim(mut call: Call) -> Result<Reply> {
    if take(&mut call.arguments, "sync", Value::as_bool)? == Some(true) {
        // Clients send `false` for whatever they were offered.
        call.arguments.retain(|name, value| name != "as" && *value != json!(false));
        return Ok(call.reply(call.run("sync")?, More { paged: None, hint: WAS_DONE }));
    }
    if take(&mut call.arguments, "release", Value::as_bool)? != Some(true) {
        call.arguments.remove("force");
        return with_context(call, "claim");
    }
    let claims = Fields::of("claim").properties;
    let releases = Fields::of("release").properties;
    call.arguments.retain(|name, _| releases.contains_key(name) || !claims.contains_key(name));
    Ok(call.reply(call.run("release")?, More { paged: None, hint: WAS_DONE }))
}

/// Runs an operation that can give its output as Markdown, and sends that.
pub(super) fn with_context(mut call: Call, operation: &str) -> Result<Reply> {
    let budget = call.max_bytes.unwrap_or(reply::CONTEXT_BYTES);
    let footer = format!("\n(root: {})", shown_path(call.project.root()));
    let as_json = take(&mut call.arguments, "format", |format| match format.as_str()? {
        "json" => Some(true),
        "markdown" | "text" => Some(false),
        _ => None,
    })?;
    let more = More { paged: None, hint: "ask for each of them by its id" };
    if as_json == Some(true) {
        call.arguments.insert("maxBytes".into(), json!(budget));
        call.max_bytes = Some(reply::MAX_BYTES);
        return Ok(call.reply(call.run(operation)?, more));
    }
    call.arguments.insert("maxBytes".into(), json!(budget.saturating_sub(footer.len())));
    call.arguments.insert("markdown".into(), json!(true));
    let output = call.run(operation)?;
    match output.get("markdown").and_then(Value::as_str) {
        // Only a heading of absurd length, which no budget cuts, is still too long here.
        Some(text) => {
            let text = &text[..text.floor_char_boundary(reply::MAX_BYTES - footer.len())];
            Ok(Reply { text: format!("{text}{footer}"), is_complete: true })
        }
        None => Ok(call.reply(output, more)),
    }
}

pub(super) fn validate(mut call: Call) -> Result<Reply> {
    if take(&mut call.arguments, "drift", Value::as_bool)? != Some(true) {
        return call.paged("validate", "issues");
    }
    // Clients send `false` for whatever they were offered.
    call.arguments.retain(|_, value| *value != json!(false));
    call.paged("drift", "findings")
}

pub(super) fn history(mut call: Call) -> Result<Reply> {
    if take(&mut call.arguments, "trace", Value::as_bool)? != Some(true) {
        return call.page_of("history", "events");
    }
    call.arguments.retain(|_, value| *value != json!(false));
    trace(call)
}

pub(super) fn trace(call: Call) -> Result<Reply> {
    let hint = "narrow it with `id` or `path`, or raise `maxBytes`";
    Ok(call.reply(call.run("trace")?, More { paged: None, hint }))
}

pub(super) fn review_decide(call: Call) -> Result<Reply> {
    with_whole_prompts(call, "prompts", "ask for fewer `roles` at once")
}

/// A dry run gives the lead's prompt.
pub(super) fn record(call: Call) -> Result<Reply> {
    if call.arguments.get("dryRun") != Some(&json!(true)) {
        return call.plain(WAS_DONE);
    }
    with_whole_prompts(call, "leadPrompt", "the `plan` command gives it; or record without a lead")
}

/// A prompt is of no use in part. So the reply may be as large as any, and past that `field` is left out whole.
fn with_whole_prompts(call: Call, field: &str, hint: &str) -> Result<Reply> {
    let budget = call.max_bytes.unwrap_or(reply::MAX_BYTES);
    let mut output = call.run(call.tool.operations[0])?;
    if json!(output).to_string().len() > budget && output.remove(field).is_some() {
        output.insert("leftOut".into(), json!({ field: "all", "hint": hint }));
    }
    Ok(Call { max_bytes: Some(budget), ..call }.reply(output, More { paged: None, hint }))
}

pub(super) fn apply(call: Call) -> Result<Reply> {
    in_part(call, "review_apply", "failed")
}

/// Runs an operation that lists under `undone` what it could not do.
fn in_part(call: Call, operation: &str, undone: &str) -> Result<Reply> {
    let output = call.run(operation)?;
    let is_complete = output.get(undone).and_then(Value::as_array).is_none_or(Vec::is_empty);
    Ok(Reply {
        is_complete,
        ..call.reply(output, More { paged: None, hint: "only this report is shortened" })
    })
}
