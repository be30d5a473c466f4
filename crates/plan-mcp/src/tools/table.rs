//! The tools.

use super::Effect::{Adds, Changes, Reads};
use super::calls::{
    WAS_DONE, apply, claim, history, init, list, migrate, record, review_decide, trace, update,
    validate, with_context,
};
use super::{Call, Tool, reports, steps};
use crate::reply;
use crate::schema::{without_descriptions_from, without_inner_descriptions};

const OFFSET: (&str, &str, &str) = ("offset", "integer", "Skip this many first.");
const FORMAT: (&str, &str, &str) =
    ("format", "string", "`json` gives the parts as JSON in place of Markdown.");
const DRIFT: (&str, &str, &str) = (
    "drift",
    "boolean",
    "Instead, find what is no longer true, such as a named file that has moved.",
);
const TRACE: (&str, &str, &str) = (
    "trace",
    "boolean",
    "Instead, show the work for each requirement, and each item's commits and code.",
);
const SYNC: (&str, &str, &str) = ("sync", "boolean", "Only fetch other clones' claims.");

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
        unlisted: &["fix", "dryRun", "path", "columnUnit"],
        extra: &[OFFSET, DRIFT],
        run: validate,
        ..TOOL
    },
    Tool {
        name: "plan_history",
        description: "Says what happened to one entity, or to the whole plan, newest first, from git: who created \
                      it, and which attributes and criteria changed.",
        operations: &["history"],
        extra: &[TRACE, ("path", "string", "With `trace`: the file to explain.")],
        run: history,
        ..TOOL
    },
    Tool {
        name: "plan_review_decide",
        description: "Chooses the reviewers of a plan or a spec, and gives a prompt for each. It starts nothing.",
        operations: &["review_decide"],
        unlisted: &["maxBytes"],
        reshape: without_inner_descriptions,
        run: review_decide,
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
        run: |call| call.paged("research_validate", "violations"),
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
        description: "Takes the next ready item, or the one in `id`, under your name in `as`, so that no other agent \
                      gets it. Sets it in progress and gives its context as Markdown. Each plan_update \
                      renews the claim and finishing ends it. With `release` and `id` it gives the item back.",
        effect: Changes,
        operations: &["claim", "release"],
        unlisted: &["markdown"],
        reshape: without_inner_descriptions,
        extra: &[FORMAT, ("release", "boolean", "Give the item in `id` back, unfinished."), SYNC],
        run: claim,
        ..TOOL
    },
    Tool {
        name: "plan_research_record",
        description: "Turns researchers' reports into a brief and its manifest entry, checking each source.",
        effect: Changes,
        starts_plan: true,
        operations: &["research_record"],
        unlisted: &["maxBytes"],
        reshape: reports::reshape,
        run: record,
        ..TOOL
    },
    Tool {
        name: "plan_review_record",
        description: "Turns reviewers' reports into the Team Review of a plan or a spec, in place of an earlier one.",
        effect: Changes,
        operations: &["review_record"],
        unlisted: &["maxBytes"],
        reshape: reports::reshape,
        run: record,
        ..TOOL
    },
    // Clients share a small allowance of tools, so these are listed only as steps of plan_batch.
    Tool { name: "plan_supersede", effect: Changes, operations: &["supersede"], ..TOOL },
    Tool { name: "plan_delete", effect: Changes, operations: &["delete"], ..TOOL },
    // These are listed only as options of plan_validate and plan_history.
    Tool {
        name: "plan_drift",
        operations: &["drift"],
        extra: &[OFFSET],
        run: |call| call.paged("drift", "findings"),
        ..TOOL
    },
    Tool { name: "plan_trace", operations: &["trace"], run: trace, ..TOOL },
    // These are for a program that knows their names.
    Tool { name: "plan_review_show", operations: &["review_show"], ..TOOL },
    Tool { name: "plan_review_stats", operations: &["review_stats"], ..TOOL },
    Tool {
        name: "plan_review_apply",
        effect: Changes,
        operations: &["review_apply"],
        run: apply,
        ..TOOL
    },
    Tool { name: "plan_sync", effect: Changes, operations: &["sync"], ..TOOL },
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
