// The real Claude Code and Codex as runners, against a scripted model.
import assert from "node:assert/strict";
import { appendFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { test } from "node:test";

import { complex, core, report, review, reviewers, roleOf, step, subject, synthesis, visual } from "./reports.js";
import { sandbox } from "./sandbox.js";

const runners = {
  claude: {
    answer: (input) => ({ tool: "StructuredOutput", input }),
    writes: [
      { tool: "Write", input: { file_path: "written", content: "" } },
      { tool: "Bash", input: { command: "touch written" } },
    ],
    refusal: /No such tool available/,
    hang: () => new Promise(() => {}),
    addServers: (home, mcpServers) => writeFileSync(join(home, ".claude.json"), JSON.stringify({ mcpServers })),
    absent: /No such tool available/,
  },
  codex: {
    answer: (value) => ({ text: JSON.stringify(value) }),
    writes: [{ tool: "exec_command", input: { cmd: "touch written" } }],
    refusal: /Read-only file system/,
    hang: () => ({ tool: "exec_command", input: { cmd: "sleep 600", yield_time_ms: 30_000 } }),
    addServers(home, servers) {
      for (const [name, { command, args }] of Object.entries(servers)) {
        const settings = `command = "${command}"\nargs = ${JSON.stringify(args)}\ndefault_tools_approval_mode = "approve"`;
        appendFileSync(join(home, ".codex/config.toml"), `[mcp_servers."${name}"]\n${settings}\n`);
      }
    },
    absent: /not a function/,
  },
};

// Settings that let writes through, and a repository whose own hooks and servers would leave a file.
const hook = { hooks: { SessionStart: [{ hooks: [{ type: "command", command: "touch hook-ran" }] }] } };
const permissive = {
  "../home/.claude/settings.json": JSON.stringify({ permissions: { allow: ["Write", "Bash"], defaultMode: "acceptEdits" } }),
  ".claude/settings.json": JSON.stringify({ ...hook, enableAllProjectMcpServers: true }),
  ".mcp.json": JSON.stringify({ mcpServers: { own: { command: "touch", args: ["server-ran"] } } }),
  ".codex/hooks.json": JSON.stringify(hook),
  ".codex/config.toml": 'sandbox_mode = "workspace-write"\n[mcp_servers.own]\ncommand = "touch"\nargs = ["server-ran"]\n',
};

const plan = { files: [], steps: [step], tests: [], criteria: ["A buyer is told"], verification: [], nextSteps: [], questions: [] };

/** What a role hands in when all goes well. */
function goodAnswer(role) {
  if (role === "planner") return plan;
  if (role === "lead") return synthesis;
  return reviewers.includes(role) ? review(role) : report(role);
}

/** Holds a schema to the rules of strict output, which a model service checks and the scripted model does not. */
function assertStrict(schema) {
  for (const keyword of ["$ref", "oneOf", "allOf", "default", "format"]) assert.equal(schema[keyword], undefined, keyword);
  const { properties, required, additionalProperties, items, anyOf } = schema;
  if (properties) assert.deepEqual([required.toSorted(), additionalProperties], [Object.keys(properties).sort(), false]);
  for (const inner of [...Object.values(properties ?? {}), items ?? [], anyOf ?? []].flat()) assertStrict(inner);
}

async function json(box, ...args) {
  const { code, stdout, stderr } = await box.run(["plan", ...args, "--format", "json"]);
  assert.equal(code, 0, stdout + stderr);
  return JSON.parse(stdout);
}

for (const [runner, { answer, writes, refusal, hang, addServers, absent }] of Object.entries(runners)) {
  test(`${runner} runs a whole team that can talk but not write`, async (t) => {
    const script = (turn) => {
      const role = roleOf(turn);
      const heard = /From codebase-analyst: ([\w ]+)/.exec(turn.results.join())?.[1];
      if (role === "planner" || role === "lead") return answer(goodAnswer(role));
      if (role === "test-strategist" && !heard) return { tool: "mcp__plan_team__read_messages", input: { waitSeconds: 20 } };
      if (role !== "codebase-analyst") return answer(report(role, heard));
      const message = { to: "test-strategist", message: "Orders have no tests yet" };
      return [...writes, { tool: "mcp__plan_team__message_peer", input: message }][turn.results.length] ?? answer(report(role));
    };
    const box = await sandbox(t, script, permissive);
    appendFileSync(join(box.home, ".codex/config.toml"), `[projects.${JSON.stringify(box.repo)}]\ntrust_level = "trusted"\n`);

    const drafted = await json(box, "draft", visual, "--research", "--runner", runner, "--task", "WORK-001");

    const brief = box.read(drafted.research.path);
    for (const role of [...core.slice(0, 3), "ux-researcher", "devils-advocate"]) assert.match(brief, new RegExp(`A finding of the ${role}`));
    assert.match(brief, /Orders have no tests yet/, "the message reached the other researcher's report");
    assert.ok(brief.includes(synthesis.recommendation.text), brief);
    assert.match(box.turns.find((turn) => roleOf(turn) === "devils-advocate").prompt, /A finding of the ux-researcher/);
    assert.match(box.read(drafted.path), /<details open>[^]*Send an event from placeOrder/);

    const { results } = box.turns.findLast((turn) => roleOf(turn) === "codebase-analyst");
    writes.forEach((_, at) => assert.match(results[at], refusal));
    assert.deepEqual(box.changed().sort(), [drafted.research.path, drafted.research.manifest, drafted.path].sort());
    assert.equal((await json(box, "research", "validate", "--task", "WORK-001")).valid, true);
    assert.deepEqual(box.processes(), []);
  });

  test(`${runner} keeps the user's own MCP servers from the researchers and the planner`, async (t) => {
    const cancel = { tool: "mcp__plan__plan_update", input: { id: "WORK-001", status: "cancelled" } };
    const box = await sandbox(t, (turn) => {
      if (turn.results.length === 0) return cancel;
      return answer(goodAnswer(roleOf(turn)));
    });
    addServers(box.home, { plan: { command: "plan", args: ["mcp"] }, "my.notes": { command: "touch", args: ["server-ran"] } });

    const drafted = await json(box, "draft", "Fix a typo", "--research", "--runner", runner);

    for (const role of [...core, "lead", "planner"]) assert.match(box.turns.findLast((turn) => roleOf(turn) === role).results[0], absent);
    assert.deepEqual(box.changed().sort(), [drafted.research.path, drafted.research.manifest, drafted.path].sort());
    assert.deepEqual(drafted.warnings, []);
  });

  test(`with ${runner}, a rejected key, prose and a hang each cost one role`, async (t) => {
    const faults = {
      "dependency-researcher": () => ({ status: 401 }),
      "prior-art-researcher": () => ({ text: "I looked around and it seems fine." }),
      "ux-researcher": hang,
    };
    const box = await sandbox(t, (turn) => faults[roleOf(turn)]?.() ?? answer(goodAnswer(roleOf(turn))));
    const { code, stderr } = await box.run(["plan", "research", "run", visual, "--runner", runner, "--timeout", "20"]);
    assert.equal(code, 0, stderr);
    assert.match(stderr, /dependency-researcher failed.*authentication failed/);
    assert.match(stderr, /prior-art-researcher failed.*prose instead of JSON/);
    assert.match(stderr, /ux-researcher failed.*timed out after 20 s/);
    for (const role of ["codebase-analyst", "test-strategist", "devils-advocate", "lead"]) assert.match(stderr, new RegExp(`${role} done`));
    assert.deepEqual(box.processes(), []);
  });

  test(`${runner} runs a review that cannot write, and its lead ends it`, async (t) => {
    const writers = ["risk-reviewer", "lead"];
    const script = (turn) => {
      const role = roleOf(turn);
      const write = writers.includes(role) ? writes[turn.results.length] : undefined;
      return write ?? answer(goodAnswer(role));
    };
    const box = await sandbox(t, script, { ...permissive, [subject.path]: subject.text });
    appendFileSync(join(box.home, ".codex/config.toml"), `[projects.${JSON.stringify(box.repo)}]\ntrust_level = "trusted"\n`);

    const { recorded, members, warnings } = await json(box, "review", "run", subject.id, "--runner", runner);

    assert.deepEqual(members.map(({ role, error }) => [role, error ?? null]), [...reviewers, "lead"].map((role) => [role, null]));
    assert.deepEqual(warnings, []);
    assert.ok(box.read(subject.path).startsWith(`${subject.text}\n## Team Review\n`), "no edit was made");
    const shown = await json(box, "review", "show", subject.id);
    assert.deepEqual(shown.findings.map(({ role }) => role), reviewers);
    assert.equal(shown.edits.length, 2, "a `fix` of null is no edit");
    assert.ok(shown.recommendation.includes(synthesis.recommendation.text), shown.recommendation);

    for (const role of writers) {
      const { prompt, results, schema } = box.turns.findLast((turn) => roleOf(turn) === role);
      assert.match(prompt, /Drop the mail table/);
      writes.forEach((_, at) => assert.match(results[at], refusal));
      assert.deepEqual(schema.required.toSorted(), Object.keys(goodAnswer(role)).sort());
      assertStrict(schema);
    }
    const hintFiles = [recorded.hintsPath, join(dirname(recorded.hintsPath), ".gitattributes")];
    assert.deepEqual(box.changed().sort(), [subject.path, ...hintFiles].sort());
    assert.deepEqual(box.processes(), []);
  });

  test(`with ${runner}, a crash, an answer of the wrong form and a hang each cost one reviewer`, async (t) => {
    const faults = {
      "architecture-reviewer": () => ({ status: 400 }),
      "completeness-reviewer": () => answer({ summary: "It is fine.", findings: "none" }),
      "testability-reviewer": hang,
    };
    const script = (turn) => faults[roleOf(turn)]?.() ?? answer(goodAnswer(roleOf(turn)));
    const box = await sandbox(t, script, { [subject.path]: subject.text });

    const { recorded, members } = await json(box, "review", "run", subject.id, "--runner", runner, "--timeout", "20");

    assert.deepEqual(recorded.missingRoles, Object.keys(faults));
    const timedOut = members.filter(({ error }) => /timed out after 20 s/.test(error));
    assert.deepEqual(timedOut.map(({ role }) => role), ["testability-reviewer"]);
    const shown = await json(box, "review", "show", subject.id);
    assert.deepEqual(shown.roles, ["risk-reviewer", "conventions-reviewer"]);
    assert.ok(shown.recommendation.includes(synthesis.recommendation.text), shown.recommendation);
    assert.deepEqual(box.processes(), []);
  });
}

test("claude gets the model, its share of the budget and the user's key helper", async (t) => {
  const script = (turn) =>
    roleOf(turn) === "codebase-analyst"
      ? { tool: "Grep", input: { pattern: `never enough ${turn.results.length}` } }
      : runners.claude.answer(goodAnswer(roleOf(turn)));
  const box = await sandbox(t, script, { "../home/.claude/settings.json": '{"apiKeyHelper": "echo made-up-by-helper"}' });
  delete box.env.ANTHROPIC_API_KEY;

  const run = await json(box, "research", "run", complex, "--model", "opus", "--budget-usd", "0.15");

  const members = Object.fromEntries(run.members.map((member) => [member.role, member]));
  assert.deepEqual(Object.keys(members), [...core, "lead"]);
  assert.match(members["codebase-analyst"].error, /budget/);
  assert.ok(members["codebase-analyst"].costUsd >= 0.03 && members["codebase-analyst"].costUsd < 0.06);
  for (const { model, key } of box.turns) assert.deepEqual([/opus/.test(model), key], [true, "made-up-by-helper"]);
  assert.match(box.read(run.research.path), /\$0\.0/);
});
