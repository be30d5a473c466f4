//! The conformance suite through the `plan` command.

use anyhow::Result;
use plan_tests::conformance::{Call, EPOCH, left_out, on_disk};
use plan_tests::{Run, Sandbox};
use serde_json::Value;

#[test]
fn through_the_command() -> Result<()> {
    let sandbox = Sandbox::empty();
    on_disk("cli", |root| {
        let (sandbox, root) = (&sandbox, root.to_owned());
        Ok(move |call: &Call| {
            let mut plan = sandbox.command(&["--format", "json"]);
            plan.args(call.cli.clone().unwrap_or_else(|| arguments(call)));
            let run = Run::from(plan.current_dir(&root).env("SOURCE_DATE_EPOCH", EPOCH).output()?);
            // Findings exit with 1 too, but they are a result, on stdout.
            let failed = run.code != 0 && run.stdout.is_empty();
            Ok(if failed { Err(run.json()) } else { Ok(run.json()) })
        })
    })
}

#[test]
fn what_is_left_out_has_no_command() -> Result<()> {
    for op in left_out()?.remove("cli").unwrap_or_default().keys() {
        let help = Sandbox::empty().command(&["help"]).args(command(op)).output()?;
        assert!(!help.status.success(), "`{op}` has a command; take it out of left-out.json");
    }
    Ok(())
}

fn command(op: &str) -> Vec<String> {
    match op.split_once('_') {
        Some((team @ ("research" | "review"), rest)) => vec![team.into(), rest.into()],
        _ => vec![op.replace('_', "-")],
    }
}

/// The fields that an operation's command takes without a flag, in order.
fn positionals(op: &str) -> &'static [&'static str] {
    match op {
        "create" | "next_id" => &["type"],
        "search" => &["text"],
        "renumber" => &["old", "new"],
        "bulk_update" => &["ids"],
        "research_decide" => &["objective"],
        _ => &["id"],
    }
}

/// Every other field is the flag of the same name.
fn arguments(call: &Call) -> Vec<String> {
    let mut input = call.input.clone();
    if let Some(Value::Object(attrs)) = input.remove("attrs") {
        input.extend(attrs);
    }
    let mut arguments = command(&call.op);
    arguments.extend(
        positionals(&call.op).iter().filter_map(|&name| input.remove(name)).flat_map(words),
    );
    for (name, value) in input {
        let kebab =
            |c: char| if c.is_uppercase() { format!("-{}", c.to_lowercase()) } else { c.into() };
        let flag = format!("--{}", name.chars().map(kebab).collect::<String>());
        match value {
            Value::Bool(set) => arguments.extend(set.then_some(flag)),
            value => arguments.extend(words(value).iter().map(|word| format!("{flag}={word}"))),
        }
    }
    arguments
}

fn words(value: Value) -> Vec<String> {
    match value {
        Value::Array(items) => items.into_iter().flat_map(words).collect(),
        Value::String(text) => vec![text],
        other => vec![other.to_string()],
    }
}
