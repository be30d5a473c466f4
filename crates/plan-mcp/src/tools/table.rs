//! The tools.

use std::path::PathBuf;

use plan_core::Result;
use plan_core::ops::MigrateInput;
use plan_store::Project;
use serde_json::{Value, json};

use super::Effect::{Adds, Changes, Reads};
use super::{Call, Tool, steps, take};
use crate::reply::{self, More, Reply};
use crate::schema::{Fields, without_descriptions_from, without_inner_descriptions};

const OFFSET: (&str, &str, &str) = ("offset", "integer", "Skip this many first.");
const FORMAT: (&str, &str, &str) =
    ("format", "string", "`json` gives the parts as JSON in place of Markdown.");
const WAS_DONE: &str = "all of it was done; only this report is shortened";

/// What every tool has unless it says otherwise.
const TOOL: Tool = Tool {
    name: "",
    description: "",
    effect: Reads,
    starts_plan: false,
    operations: &[],
    unlisted: &[],
    extra: &[],
    reshape: |_| {},
    run: |call| call.plain("raise `maxBytes` for more"),
};

pub(super) static TOOLS: &[Tool] = &[
    Tool {
        name: "plan_next",
        description: "Says which item to work on: the ready ones, most urgent first, with their criteria and text. \
                      With none ready, it says what each candidate waits for. Follow with plan_context.",
        operations: &["next"],
        unlisted: &["maxBytes"],
        run: |call| call.plain("plan_context gives an item in full, and plan_list lists many"),
        ..TOOL
    },
    Tool {
        name: "plan_context",
        description: "Gives one entity or requirement in full, with its spec, parent and dependencies, as one Markdown text. \
                      Call it before starting an item, instead of reading the files. `include` can add children, plans, \
                      decisions, research and the milestone. Whatever does not fit is named at the end.",
        operations: &["context"],
        unlisted: &["markdown"],
        reshape: without_inner_descriptions,
        extra: &[FORMAT],
        run: |call| with_context(call, "context"),
        ..TOOL
    },
    Tool {
        name: "plan_list",
        description: "Lists entities by type, status, stage, tag, milestone, assignee, parent or source. With `text` it \
                      searches them, best match first. Gives one page and the true `total`; pass `nextOffset` as `offset` for more.",
        operations: &["list", "search"],
        unlisted: &["sort", "descending"],
        run: list,
        ..TOOL
    },
    Tool {
        name: "plan_status",
        description: "Sums up the plan: progress per milestone and parent, and what is ready, in progress and blocked.",
        operations: &["status"],
        run: |call| call.plain("plan_list and plan_validate give the full lists"),
        ..TOOL
    },
    Tool {
        name: "plan_graph",
        description: "Gives open work in `waves`, each of which can be done in parallel once the earlier ones are, \
                      with the `criticalPath`, nodes and edges. Only written dependencies count.",
        operations: &["graph"],
        unlisted: &["criteria", "requirements"],
        run: |call| call.plain("narrow it with `open`, `milestone` or `id`, or raise `maxBytes`"),
        ..TOOL
    },
    Tool {
        name: "plan_validate",
        description: "Checks every file and reference. Gives the counts and the issues, errors first, each with its \
                      path, line and a hint. Call it after editing plan files by hand.",
        operations: &["validate"],
        unlisted: &["fix", "dryRun"],
        extra: &[OFFSET],
        run: |call| call.paged("issues"),
        ..TOOL
    },
    Tool {
        name: "plan_history",
        description: "Says what happened to one entity, or to the whole plan, newest first, from git: who created \
                      it, and which attributes and criteria changed.",
        operations: &["history"],
        run: |call| call.page_of("history", "events"),
        ..TOOL
    },
    Tool {
        name: "plan_trace",
        description: "Shows which work covers each requirement, and the commits and code that name each item.",
        operations: &["trace"],
        run: |call| call.plain("narrow it with `id` or `path`, or raise `maxBytes`"),
        ..TOOL
    },
    Tool {
        name: "plan_drift",
        description: "Finds from git what is no longer true: a requirement that changed after its work was done, \
                      a named file that has moved or gone. Mend it with plan_edit.",
        operations: &["drift"],
        unlisted: &["fix", "accept", "dryRun", "strict"],
        extra: &[OFFSET],
        run: |call| call.paged("findings"),
        ..TOOL
    },
    Tool {
        name: "plan_research_decide",
        description: "Decides whether an objective deserves a research team, and gives the roles with a prompt for \
                      each. It starts nothing.",
        operations: &["research_decide"],
        run: |call| {
            Call { max_bytes: call.max_bytes.or(Some(reply::CONTEXT_BYTES)), ..call }
                .plain("raise `maxBytes`")
        },
        ..TOOL
    },
    Tool {
        name: "plan_research_validate",
        description: "Checks research against the protocol: sources, a manifest entry, 3 to 7 key findings. With \
                      `task` it also demands an entry for that task, and that no code has changed.",
        operations: &["research_validate"],
        extra: &[OFFSET],
        run: |call| call.paged("violations"),
        ..TOOL
    },
    Tool {
        name: "plan_create",
        description: "Creates an entity from `type` and `title`, or several at once from `items`, all or none. In \
                      `items`, give one a `key`, and the others write \"@key\" for its id. The type may be one of the \
                      project's own. Built-in work starts as a draft: set `status` to \"ready\" when it can be picked up.",
        effect: Adds,
        starts_plan: true,
        operations: &["create"],
        unlisted: &[
            "maxBytes",
            "from",
            "version",
            "releasedIn",
            "date",
            "target",
            "noMilestoneOk",
            "supersedes",
            "pr",
            "assignee",
        ],
        reshape: without_inner_descriptions,
        run: |call| call.plain(WAS_DONE),
        ..TOOL
    },
    Tool {
        name: "plan_update",
        description: "Changes one entity in one write. To finish an item, pass all the criteria met in `check`, with \
                      `status` and `resolve`. If a text matches no single criterion, the rest are ticked, `status` \
                      and `resolve` are withheld, and `unmatched` names the candidates. Remove attributes with `unset`.",
        effect: Changes,
        operations: &["update"],
        unlisted: &[
            "maxBytes",
            "version",
            "date",
            "target",
            "noMilestoneOk",
            "checkAt",
            "uncheckAt",
        ],
        run: update,
        ..TOOL
    },
    Tool {
        name: "plan_edit",
        description: "Changes the title, prose, criteria, steps or files of one entity, in one write. Texts and numbers \
                      mean it as it was before the call. For status, ticks and dependencies use plan_update.",
        effect: Changes,
        operations: &["edit"],
        unlisted: &["maxBytes"],
        reshape: without_inner_descriptions,
        run: |call| call.plain(WAS_DONE),
        ..TOOL
    },
    Tool {
        name: "plan_batch",
        description: "Replans in one call, all or nothing. A step has an `op`: create, update or edit with the fields of \
                      that tool; supersede, which retires `id` and moves what waited for it to the ids in `by` (several \
                      split it); or delete, which is refused while anything refers to `id`, unless `unlink` is true. Give a \
                      create step a `key`, and other steps write \"@key\" for its id.",
        effect: Changes,
        starts_plan: true,
        operations: &["batch"],
        unlisted: &["maxBytes"],
        reshape: steps::reshape,
        run: |mut call| {
            steps::tidy_each(&mut call.arguments);
            call.plain(WAS_DONE)
        },
        ..TOOL
    },
    Tool {
        name: "plan_bulk_update",
        description: "Sets the same attributes on many entities, all or none, as plan_update does on one. \
                      Give `ids`, or `where`.",
        effect: Changes,
        operations: &["bulk_update"],
        unlisted: &["maxBytes", "version", "releasedIn", "date", "target", "supersedes", "pr"],
        reshape: |properties| without_descriptions_from("update", properties),
        run: |call| call.plain(WAS_DONE),
        ..TOOL
    },
    Tool {
        name: "plan_claim",
        description: "Takes the next ready item, or the one in `id`, under your name in `as`, so that no agent in any \
                      worktree gets it too. Sets it in progress and gives its context as Markdown. Each plan_update \
                      renews the claim and finishing ends it. With `release` and `id` it gives the item back.",
        effect: Changes,
        operations: &["claim", "release"],
        unlisted: &["markdown"],
        reshape: without_inner_descriptions,
        extra: &[FORMAT, ("release", "boolean", "Give the item in `id` back, unfinished.")],
        run: claim,
        ..TOOL
    },
    Tool {
        name: "plan_research_record",
        description: "Turns researchers' reports into a brief and its manifest entry, checking each source. Give one \
                      entry per role, also for a role that failed. With `plan` the brief also goes into that plan.",
        effect: Changes,
        starts_plan: true,
        operations: &["research_record"],
        unlisted: &["maxBytes"],
        run: |call| call.plain(WAS_DONE),
        ..TOOL
    },
    // Clients share a small allowance of tools, so these are listed only as steps of plan_batch.
    Tool { name: "plan_supersede", effect: Changes, operations: &["supersede"], ..TOOL },
    Tool { name: "plan_delete", effect: Changes, operations: &["delete"], ..TOOL },
    // These answer only because refrakt has them.
    Tool { name: "plan_next_id", operations: &["next_id"], ..TOOL },
    Tool {
        name: "plan_init",
        effect: Changes,
        starts_plan: true,
        operations: &["init"],
        run: init,
        ..TOOL
    },
    Tool { name: "plan_migrate", effect: Changes, operations: &["migrate"], run: migrate, ..TOOL },
];

fn list(mut call: Call) -> Result<Reply> {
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
fn init(mut call: Call) -> Result<Reply> {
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

fn migrate(mut call: Call) -> Result<Reply> {
    let use_git = take(&mut call.arguments, "useGit", Value::as_bool)? == Some(true);
    let input: MigrateInput = plan_core::internal::parse_input(&json!(call.arguments).to_string())?;
    let migrated = call.cancellable_project().run_edit(&input)?;
    if use_git && input.apply {
        call.project.stage(migrated.changes.iter().map(|change| change.path()))?;
    }
    let output = json!(migrated.output).as_object().cloned().unwrap_or_default();
    Ok(call.reply(output, More { paged: None, hint: "`plan migrate` lists it all" }))
}

fn update(call: Call) -> Result<Reply> {
    let output = call.run("update")?;
    let is_complete = output.get("unmatched").and_then(Value::as_array).is_none_or(Vec::is_empty);
    Ok(Reply {
        is_complete,
        ..call.reply(output, More { paged: None, hint: "only this report is shortened" })
    })
}

fn claim(mut call: Call) -> Result<Reply> {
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
fn with_context(mut call: Call, operation: &str) -> Result<Reply> {
    let budget = call.max_bytes.unwrap_or(reply::CONTEXT_BYTES);
    let footer = format!("\n(root: {})", call.project.root().display());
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
