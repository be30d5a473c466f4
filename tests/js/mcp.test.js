import assert from "node:assert/strict";
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";

import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { ResourceUpdatedNotificationSchema } from "@modelcontextprotocol/sdk/types.js";
import { Ajv } from "ajv";

import { corpora, needsCorpora, planBinary, root, tempDir } from "./support.js";

const examples = join(root, "examples");

function example() {
  const folder = tempDir();
  cpSync(examples, folder, { recursive: true });
  return folder;
}

async function connect(t, cwd) {
  const client = new Client({ name: "test", version: "1" });
  await client.connect(new StdioClientTransport({ command: planBinary, args: ["mcp"], cwd, stderr: "ignore" }));
  t.after(() => client.close());
  const text = async (name, args = {}, isError = false) => {
    const result = await client.callTool({ name, arguments: args });
    assert.equal(result.isError, isError, JSON.stringify(result));
    assert.equal(result.content.length, 1);
    assert.equal(result.structuredContent, undefined);
    assert.ok(result.content[0].text.length <= 48_000);
    return result.content[0].text;
  };
  const read = async (uri) => (await client.readResource({ uri })).contents[0].text;
  return { client, text, read, json: async (...args) => JSON.parse(await text(...args)) };
}

test("the official client drives the whole loop", async (t) => {
  const cwd = example();
  const { text, json } = await connect(t, cwd);
  const [item] = (await json("plan_next")).items;
  assert.match(await text("plan_context", { id: item.id }), /Source: SPEC-001[^]*never evicted[^]*Dependency: WORK-001/);

  const missed = await json("plan_update", { id: item.id, check: "no such thing", status: "done" }, true);
  assert.deepEqual(missed.withheld, ["status"]);
  const check = JSON.stringify(item.criteria.map((criterion) => criterion.text));
  const done = await json("plan_update", { id: item.id, check, status: "done", resolve: "Queued.", assignee: "" });
  assert.deepEqual(done.changes.map((change) => change.field), ["status", "criterion", "criterion", "resolution"]);
  assert.match(readFileSync(join(cwd, done.path), "utf8"), /status="done"[^]*Queued\./);

  const created = await json("plan.create", { type: "bug", title: "Lost position", attrs: { source: item.id } });
  await json("plan_bulk_update", { where: "no-milestone", milestone: "v1.0" });
  assert.deepEqual((await json("plan_list", { text: "lost position", type: "bug" })).items.map((it) => it.id), [created.id]);
  assert.deepEqual((await json("plan_validate")).issues, []);
  assert.equal((await json("plan.next", { count: "1" })).items[0].id, "WORK-004");
  assert.equal((await json("plan.next-id", { type: "bug" })).nextId, "BUG-003");
});

test("a feature is planned, replanned in one call and finished, with nothing but tools", async (t) => {
  const { text, json } = await connect(t, tempDir({ ".git/HEAD": "" }));
  const work = (key, title, more) => ({ key, type: "work", title, status: "ready", source: "SPEC-001", milestone: "v1", ...more });
  await json("plan_create", {
    items: [
      { type: "milestone", id: "v1", title: "First release", status: "active" },
      { type: "spec", title: "Export", status: "accepted", body: "## Formats\n\nLists are exported as CSV." },
      work("write", "Write the file", { criteria: ["A file is written"] }),
      work("mail", "Mail the file", { criteria: ["It is mailed"], blockedBy: ["@write"] }),
      work("button", "Add the button", { criteria: ["It downloads CSV"], blockedBy: ["@write", "@mail"] }),
    ],
  });
  assert.deepEqual((await json("plan_graph")).waves, [["WORK-001"], ["WORK-002"], ["WORK-003"]]);

  const replanned = await json("plan_batch", {
    steps: [
      { op: "edit", id: "SPEC-001", replace: [{ old: "as CSV", new: "as CSV or JSON" }], title: "" },
      { op: "create", ...work("csv", "Write CSV", { criteria: ["Commas are quoted"], tags: ["export"] }) },
      { op: "create", ...work("json", "Write JSON", { criteria: ["It parses"] }) },
      { op: "supersede", id: "WORK-001", by: ["@csv", "@json"] },
      { op: "delete", id: "WORK-002", unlink: "true" },
      { op: "edit", id: "WORK-003", rewordCriterion: [{ old: "downloads CSV", new: "It downloads either format" }] },
    ],
  });
  assert.deepEqual(replanned.steps.map((step) => step.id), ["SPEC-001", "WORK-004", "WORK-005", "WORK-001", "WORK-002", "WORK-003"]);
  assert.deepEqual((await json("plan_graph")).waves, [["WORK-004", "WORK-005"], ["WORK-003"]]);
  assert.match(await text("plan_context", { id: "WORK-003" }), /either format[^]*as CSV or JSON/);

  const freed = [];
  for (let [item] = (await json("plan_next")).items; item; [item] = (await json("plan_next")).items) {
    const check = item.criteria.map((criterion) => criterion.text);
    const done = await json("plan_update", { id: item.id, check, status: "done", resolve: "Built." });
    assert.deepEqual(done.warnings, []);
    freed.push([item.id, ...done.unblocked]);
  }
  assert.deepEqual(freed, [["WORK-004"], ["WORK-005", "WORK-003"], ["WORK-003"]]);
  const report = await json("plan_validate", { strict: true });
  assert.deepEqual([report.issues, report.exitCode], [[], 0]);
  assert.equal((await json("plan_create", { type: "work", title: "Later" })).id, "WORK-006");
});

test("a plan is reviewed with nothing but listed tools, which also trace and find drift", async (t) => {
  const cwd = example();
  const { json } = await connect(t, cwd);
  const { id, path } = await json("plan_create", { type: "plan", title: "Drop tokens", steps: ["Drop the column."] });
  const { roles, prompts } = await json("plan_review_decide", { id });
  assert.match(prompts["risk-reviewer"], /Drop the column\./);
  const tight = await json("plan_review_decide", { id, maxBytes: 5000 });
  assert.deepEqual([tight.roles, tight.prompts, tight.leftOut.prompts], [roles, undefined, "all"]);

  const findings = [{ category: "rollback", severity: "high", target: "Step 1", problem: "No way back." }];
  const reports = [{ role: "risk-reviewer", report: { summary: "Unsafe.", findings } }];
  assert.match((await json("plan_review_record", { id, reports, dryRun: true })).leadPrompt, /"number":1[^]*## Your answer/);
  const lead = { report: { recommendation: { text: "Keep a copy.", findings: [1] } } };
  assert.deepEqual((await json("plan_review_record", { id, reports, lead })).warnings, []);
  assert.match(readFileSync(join(cwd, path), "utf8"), /\*\*Recommendation:\*\* Keep a copy\./);

  assert.equal((await json("plan_history", { trace: true, id: "SPEC-001", all: false })).requirements.length, 5);
  assert.match((await json("plan_validate", { drift: true, staged: false })).notChecked[0].reason, /git/);
});

test("the tool list keeps to what every client tolerates", async (t) => {
  const { client } = await connect(t, examples);
  const { tools } = await client.listTools();
  const isPlain = (schema, where) => {
    const allowed = ["type", "description", "enum", "properties", "required", "items", "additionalProperties"];
    assert.deepEqual(Object.keys(schema).filter((key) => !allowed.includes(key)), [], where);
    assert.equal(typeof schema.type, "string", where);
    assert.equal(schema.type === "array", "items" in schema, where);
    const inner = { ...schema.properties, "[]": schema.items, "*": schema.additionalProperties };
    for (const [name, field] of Object.entries(inner)) if (field !== undefined) isPlain(field, `${where}.${name}`);
    for (const name of schema.required ?? []) assert.ok(name in schema.properties, where);
  };
  for (const { name, description, inputSchema, annotations } of tools) {
    assert.match(name, /^[a-z0-9_]+$/);
    assert.ok(Buffer.byteLength(description) < 1000 && Buffer.byteLength(JSON.stringify(inputSchema)) < 4000, name);
    assert.ok(Object.keys(inputSchema.properties).length > 2, name);
    assert.equal(annotations.openWorldHint, false);
    isPlain(inputSchema, name);
  }
  const page = readFileSync(join(root, "docs/mcp.md"), "utf8");
  const documented = [...page.matchAll(/^\| `(plan_\w+)` \| (yes|no) /gm)].map(([, name, writes]) => [name, writes === "no"]);
  assert.deepEqual(tools.map((tool) => [tool.name, tool.annotations.readOnlyHint]), documented);
  const destructive = tools.filter((tool) => tool.annotations.destructiveHint).map((tool) => tool.name);
  assert.deepEqual(destructive, ["plan_update", "plan_edit", "plan_batch", "plan_bulk_update", "plan_claim", "plan_research_record", "plan_review_record"]);
  assert.ok(tools.length <= 18 && Buffer.byteLength(JSON.stringify(tools)) <= 30_000);
  assert.ok(Buffer.byteLength(client.getInstructions()) < 2048);
  assert.equal(tools.find((tool) => tool.name === "plan_update").inputSchema.properties.check.type, "array");
});

test("a project's own words fit the schemas, the tools and the resources", async (t) => {
  const cwd = example();
  writeFileSync(join(cwd, "plan.toml"), '[types.risk]\nlike = "work"\nstatuses = { open = "ready" }\nfields = { due = "date" }\n');
  const { client, json, read } = await connect(t, cwd);
  const { tools } = await client.listTools();
  const strictly = (name, args) => {
    const { inputSchema } = tools.find((tool) => tool.name === name);
    assert.ok(new Ajv().validate({ ...inputSchema, additionalProperties: false }, args), `${name} ${JSON.stringify(args)}`);
    return json(name, args);
  };
  const { id } = await strictly("plan_create", { type: "risk", title: "Full disk", status: "open", parent: "SPEC-001", attrs: { due: "2026-05-01" } });
  assert.equal((await strictly("plan_next", { type: "risk", parent: "SPEC-001" })).items[0].id, id);
  const listed = await strictly("plan_list", { type: ["risk"], status: ["open"], stage: ["ready"], facets: true });
  assert.deepEqual([listed.total, listed.items[0].typeName], [1, "risk"]);
  assert.ok(listed.facets.types.some((facet) => facet.typeName === "risk"));
  assert.equal((await strictly("plan_list", { text: "disk", type: ["risk"], facets: false })).total, 1);
  assert.equal((await strictly("plan_claim", { as: "ada", type: "risk", format: "json" })).items[0].id, id);
  assert.equal(await read(`plan://risk/${id}`), await read(`plan://work/${id}`));
  const indexed = JSON.parse(await read("plan://index")).entities.find((entity) => entity.id === id);
  assert.deepEqual([indexed.typeName, indexed.stage], ["risk", "active"]);
});

test("a failing call is a reply, and a reading tool never writes", async (t) => {
  const cwd = example();
  const unclosed = '{% spec id="SPEC-009" %}\n';
  writeFileSync(join(cwd, "plan/SPEC-009-a.md"), unclosed);
  const { json, read } = await connect(t, cwd);
  for (const [name, args, code] of [
    ["plan_context", {}, "INVALID_INPUT"],
    ["plan_context", { id: "WORK-404" }, "NOT_FOUND"],
    ["plan_update", { id: "WORK-003", status: "done", dryrun: true }, "INVALID_INPUT"],
    ["plan_update", { id: "WORK-003", resolveFile: "../outside" }, "INVALID_INPUT"],
    ["plan_validate", { fix: true }, "INVALID_INPUT"],
    ["plan_validate", { drift: true, fix: true }, "INVALID_INPUT"],
    ["plan_drift", { fix: true }, "INVALID_INPUT"],
    ["plan_drift", { accept: "WORK-003" }, "INVALID_INPUT"],
    ["plan_next", { claim: true, as: "me" }, "INVALID_INPUT"],
    ["plan_status", { dir: "nowhere" }, "NO_PROJECT"],
    ["plan_history", { id: "WORK-404" }, "INVALID_INPUT"],
  ]) {
    assert.equal((await json(name, args, true)).code, code, `${name} ${JSON.stringify(args)}`);
  }
  await assert.rejects(read("plan://spec/WORK-003"), /no resource/);
  await assert.rejects(read("plan://work/WORK-00"), /no entity/);
  assert.equal(await read("refrakt://plan/spec/SPEC-009"), unclosed);
});

test("a dir on the call is obeyed, and outside changes are seen", async (t) => {
  const [first, second] = [example(), example()];
  const { json, text } = await connect(t, first);
  assert.equal((await json("plan_update", { id: "WORK-003", status: "review", dir: second })).root, second);
  const here = await json("plan_next");
  assert.deepEqual([here.root, here.items[0].id], [first, "WORK-003"]);
  assert.ok((await text("plan_context", { id: "WORK-003", dir: join(second, "plan") })).endsWith(`(root: ${second})`));
  rmSync(join(first, here.items[0].path));
  assert.equal((await json("plan_next")).items[0].id, "BUG-001");
});

test("a claim gives the context, and can be released", async (t) => {
  const { text, json } = await connect(t, example());
  assert.match(await text("plan_claim", { as: "a" }), /^WORK-003 is [^]*Source: SPEC-001/);
  assert.match((await json("plan_claim", { id: "WORK-003", as: "b" }, true)).error, /\ba\b/);
  await json("plan_claim", { id: "WORK-003", release: true, takeover: false });
  assert.equal((await json("plan_next")).items[0].id, "WORK-003");
});

test("a claim goes through the shared remote, which an agent can also fetch from", async (t) => {
  const cwd = example();
  writeFileSync(join(cwd, "plan.toml"), '[shared]\nremote = "origin"\n');
  const git = (...args) => assert.equal(spawnSync("git", args, { cwd }).status, 0);
  git("init");
  const { text, json } = await connect(t, cwd);
  assert.equal((await json("plan_claim", { as: "a" }, true)).code, "REMOTE_UNAVAILABLE");
  assert.match(await text("plan_claim", { as: "a", local: true, sync: false }), /WORK-003 is claimed in this clone alone/);
  git("remote", "add", "origin", ".");
  assert.ok((await json("plan_claim", { sync: true, as: "a", takeover: false })).pushed.includes("WORK-003"));
  assert.equal((await json("plan_status")).shared.ageMinutes, 0);
});

test("it starts without a plan, survives early and bad messages, and ends with stdin", () => {
  const cwd = tempDir({ ".git/HEAD": "" });
  const params = { protocolVersion: "2025-06-18", capabilities: {}, clientInfo: { name: "test", version: "1" } };
  const messages = [
    { id: 1, method: "server/discover" },
    { id: 2, method: "no/such" },
    { id: 3, method: "initialize", params },
    { method: "notifications/initialized" },
    { id: 4, method: "tools/call", params: { name: "plan_create", arguments: { type: "work", title: "First" } } },
    { id: 5, method: "resources/list" },
  ];
  const input = messages.map((message) => `${JSON.stringify({ jsonrpc: "2.0", ...message })}\nnot JSON\n`).join("");
  const { status, stdout } = spawnSync(planBinary, ["mcp"], { cwd, input, encoding: "utf8", env: {} });
  const replies = stdout.trim().split("\n").map((line) => JSON.parse(line));
  assert.deepEqual([status, replies.map((reply) => reply.id).sort()], [0, [1, 2, 3, 4, 5]]);
  assert.match(replies.find((reply) => reply.id === 4).result.content[0].text, /WORK-001/);
  assert.equal(replies.find((reply) => reply.id === 5).result.resources[0].uri, "plan://index");
});

/** Sends `requests` to a new server and closes its stdin. Gives the reply to each. */
function exchange(cwd, requests) {
  const params = { protocolVersion: "2025-11-25", capabilities: {}, clientInfo: { name: "test", version: "1" } };
  const opening = [{ id: "start", method: "initialize", params }, { method: "notifications/initialized" }];
  const messages = [...opening, ...requests.map(([method, params], id) => ({ id, method, params }))];
  const input = messages.map((message) => `${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`).join("");
  const { stdout } = spawnSync(planBinary, ["mcp"], { cwd, input, encoding: "utf8", env: {} });
  const replies = stdout.trim().split("\n").map((line) => JSON.parse(line));
  return requests.map((_, id) => replies.find((reply) => reply.id === id));
}

test("a request that breaks the protocol gets the protocol's error", () => {
  const cwd = example();
  cpSync(join(cwd, "plan/milestones"), join(cwd, "plan/copies"), { recursive: true });
  const lists = ["tools/list", "resources/list", "resources/templates/list"];
  const cases = [
    ["tools/call", { name: "nothing" }, -32602],
    ["tools/call", { name: "plan_verify", arguments: { id: "WORK-003", command: ["true"] } }, -32602],
    ["tools/call", {}, -32602],
    ["tools/call", undefined, -32602],
    ["tools/call", { name: "plan_status", arguments: "all" }, -32602],
    ...lists.map((method) => [method, { cursor: "made-up" }, -32602]),
    ...lists.map((method) => [method, { cursor: "" }, undefined]),
    ["resources/read", {}, -32602],
    ["resources/read", { uri: "plan://milestone/v1.0" }, -32602],
    ["resources/read", { uri: "plan://work/WORK-404" }, -32002],
    ["no/such", {}, -32601],
  ];
  const replies = exchange(cwd, cases);
  assert.deepEqual(cases.map(([method, params], at) => [method, params, replies[at].error?.code]), cases);
  assert.equal(replies[0].error.data.code, "UNKNOWN_OPERATION");
  assert.match(replies[0].error.data.hint, /plan_next/);
});

test("calls that are piped in all run, in the order sent", () => {
  const titles = Array.from({ length: 100 }, (_, at) => `Item ${at}`);
  const calls = titles.map((title) => ["tools/call", { name: "plan_create", arguments: { type: "work", title } }]);
  const ids = exchange(tempDir({ ".git/HEAD": "" }), calls).map((reply) => JSON.parse(reply.result.content[0].text).id);
  assert.deepEqual(ids, titles.map((_, at) => `WORK-${String(at + 1).padStart(3, "0")}`));
});

test("a cancelled call is dropped, whether it waits for the lock or for its turn", async (t) => {
  const cwd = example();
  const state = join(cwd, "plan/.plangraph");
  mkdirSync(state, { recursive: true });
  const holder = spawn("flock", [join(state, "lock"), "sh", "-c", "echo held; cat"]);
  t.after(() => holder.stdin.end());
  await once(holder.stdout, "data");
  const { client, json } = await connect(t, cwd);
  const before = await json("plan_list", { full: true, maxBytes: 48_000 });

  const cancel = new AbortController();
  const calls = [
    { name: "plan_update", arguments: { id: "WORK-003", status: "review" } },
    { name: "plan_create", arguments: { type: "bug", title: "Never made" } },
    { name: "plan_claim", arguments: { as: "nobody" } },
    { name: "plan_init", arguments: { projectRoot: cwd } },
  ].map((call) => assert.rejects(client.callTool(call, undefined, { signal: cancel.signal })));
  const queue = join(state, "queue");
  while (!existsSync(queue) || readdirSync(queue).length === 0) await sleep(5, undefined, { signal: t.signal });
  await client.ping();
  cancel.abort();
  await Promise.all(calls);

  // This is answered while the lock is still held, so nothing waits for it any more.
  await json("plan_status");
  holder.stdin.end();
  await json("plan_update", { id: "WORK-003", unset: ["pr"] });
  assert.deepEqual(await json("plan_list", { full: true, maxBytes: 48_000 }), before);
  assert.ok(!existsSync(join(cwd, ".mcp.json")));
});

test("on a large plan, replies are small and the rest can be had", needsCorpora, async (t) => {
  const { text, json, read } = await connect(t, join(corpora, "refrakt"));
  for (const [name, args] of [["plan_status"], ["plan_validate"], ["plan_list"], ["plan_next", { count: 99 }]]) {
    const reply = await text(name, args);
    assert.ok(Buffer.byteLength(reply) <= 8000 && JSON.parse(reply).leftOut.hint, name);
  }
  const context = await text("plan_context", { id: "WORK-169", include: ["source", "deps", "milestone"] });
  assert.ok(Buffer.byteLength(context) <= 44_000 && context.includes("Left out to fit"));

  for (const [page, list] of [
    [(offset) => json("plan_list", { offset }), "items"],
    [async (offset) => JSON.parse(await read(`plan://index?offset=${offset}`)), "entities"],
  ]) {
    const ids = [];
    for (let offset = 0; offset !== undefined; ) {
      const reply = await page(offset);
      ids.push(...reply[list].map((item) => item.id));
      offset = reply.nextOffset;
    }
    assert.deepEqual([ids.length, new Set(ids).size], [681, 681]);
  }
});

// A write in place empties the file first, and a server that looks just then rightly reports more changes.
const retitle = (cwd, file) => {
  const [path, draft] = [join(cwd, "plan/work", file), join(cwd, "draft")];
  writeFileSync(draft, readFileSync(path, "utf8").replace(/^# .*/m, "$& again"));
  renameSync(draft, path);
};

test("a subscriber hears of the resources that changed, until it unsubscribes", { timeout: 30_000 }, async (t) => {
  const cwd = example();
  const { client } = await connect(t, cwd);
  const heard = [];
  client.setNotificationHandler(ResourceUpdatedNotificationSchema, ({ params }) => heard.push(params.uri));
  const [first, second] = ["plan://work/WORK-001", "plan://work/WORK-005"];
  for (const uri of [first, second, "plan://work/WORK-002"]) await client.subscribeResource({ uri });
  await assert.rejects(client.subscribeResource({ uri: "plan://work/WORK-404" }), /WORK-404/);

  retitle(cwd, "WORK-001-store-articles-on-the-device.md");
  while (!heard.includes(first)) await sleep(20);
  await client.unsubscribeResource({ uri: first });
  retitle(cwd, "WORK-001-store-articles-on-the-device.md");
  retitle(cwd, "WORK-005-evict-finished-articles.md");
  while (!heard.includes(second)) await sleep(20);
  await client.ping();
  assert.deepEqual(heard, [first, second]);
});

test("a client of the protocol of July 2026 listens for the same", { timeout: 30_000 }, async (t) => {
  const cwd = example();
  const server = spawn(planBinary, ["mcp"], { cwd, stdio: ["pipe", "pipe", "inherit"] });
  t.after(() => server.kill());
  const lines = createInterface(server.stdout)[Symbol.asyncIterator]();
  const next = async () => JSON.parse((await lines.next()).value);
  const _meta = { "io.modelcontextprotocol/protocolVersion": "2026-07-28", "io.modelcontextprotocol/clientCapabilities": {} };
  const send = (id, method, params) => server.stdin.write(`${JSON.stringify({ jsonrpc: "2.0", id, method, params: { ...params, _meta } })}\n`);
  send(1, "server/discover", {});
  assert.equal((await next()).result.capabilities.resources.subscribe, true);
  send(2, "subscriptions/listen", { notifications: { resourceSubscriptions: ["plan://index", "plan://work/WORK-404"] } });
  assert.deepEqual((await next()).params.notifications.resourceSubscriptions, ["plan://index"]);
  retitle(cwd, "WORK-005-evict-finished-articles.md");
  const { method, params } = await next();
  assert.deepEqual([method, params.uri], ["notifications/resources/updated", "plan://index"]);
});
