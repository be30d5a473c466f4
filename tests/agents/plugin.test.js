// The plugin in the real Claude Code, against a scripted model that makes the calls the skill asks for.
import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { root, tempDir } from "../js/support.js";
import { complex, core, report, roleOf, step, visual } from "./reports.js";
import { sandbox } from "./sandbox.js";

const plugin = join(root, "bindings/claude-code");
const skill = readFileSync(join(plugin, "skills/implementation-plan/SKILL.md"), "utf8");
const agents = Object.fromEntries([...skill.matchAll(/^\| `([a-z-]+)` \| `(plangraph:.*)` \|$/gm)].map((row) => row.slice(1)));
const ours = (name) => `mcp__plugin_plangraph_plan__plan_${name}`;

/** Runs a headless session, and gives its first and last events. */
async function session(box, prompt, args = ["--plugin-dir", plugin]) {
  const { code, stdout, stderr } = await box.run(["claude", "-p", "--output-format", "stream-json", "--verbose", ...args], prompt);
  assert.equal(code, 0, stdout + stderr);
  const events = stdout.trim().split("\n").map((line) => JSON.parse(line));
  return { init: events.find(({ subtype }) => subtype === "init"), results: events.filter(({ type }) => type === "result") };
}

/** A script from a generator for each role, and `lead` for the session itself. Each gets its turns from `yield`. */
function play(parts) {
  const running = new Map();
  return (turn) => {
    const role = roleOf(turn) ?? "lead";
    if (!running.has(role)) running.set(role, (parts[role] ?? parts.others)(turn, role));
    return running.get(role).next(turn).value ?? { text: "Done." };
  };
}

function* call(tool, input) {
  return (yield { tool, input }).results.at(-1);
}

function* researcher(_, role) {
  const message = `Report of the ${role}:\n${JSON.stringify(report(role))}`;
  if (!/"success":\s*true/.test(yield* call("SendMessage", { to: "main", message }))) yield { text: message };
}

const heard = ({ prompt, results }) => [prompt, ...results].join("\n");

/** Follows the skill's steps, taking its commands from the text that the program gave it. */
function* lead({ prompt }, { objective, flags, background = false }, seen) {
  seen.decision = JSON.parse(yield* call(ours("research_decide"), { objective, flags, prompts: false }));
  if (seen.decision.run) seen.teams = yield* call("Bash", { command: /^sh .*agent-teams\.sh"$/m.exec(prompt)[0] });
  const reports = [];
  for (const role of seen.teams === "available" ? seen.decision.roles : []) {
    const input = { name: role, subagent_type: agents[role], description: role, prompt: objective, run_in_background: background };
    const sent = new RegExp(`Report of the ${role}:\\s+(\\{.*\\})`);
    let turn = yield { tool: "Agent", input };
    while (!sent.test(heard(turn))) turn = yield { text: "Waiting." };
    reports.push({ role, report: JSON.parse(sent.exec(heard(turn))[1]) });
  }
  const { id, path } = JSON.parse(yield* call(ours("create"), { type: "plan", title: "Notify buyers", objective, steps: [step] }));
  if (reports.length > 0) yield* call(ours("research_record"), { objective, plan: id, reports });
  yield* call("Bash", { command: `plan render ${id} --out docs/plans/${id}.html` });
  seen.path = path;
}

async function runSkill(t, request, env, args = []) {
  const seen = {};
  const box = await sandbox(t, play({ lead: (turn) => lead(turn, request, seen), others: researcher }));
  Object.assign(box.env, env);
  const prompt = `/plangraph:implementation-plan ${request.objective} ${request.flags.join(" ")}`;
  const { results } = await session(box, prompt, ["--plugin-dir", plugin, ...args]);
  assert.deepEqual(results.flatMap((result) => result.permission_denials), []);
  assert.match(box.read(seen.path.replace(/md$/, "html")), /Send an event from placeOrder/);
  return { ...seen, plan: box.read(seen.path), roles: [...new Set(box.turns.map(roleOf))].filter(Boolean) };
}

const teams = { CLAUDE_CODE_EXPERIMENTAL_AGENT_TEAMS: "1" };

test("the plugin validates, installs from the marketplace and loads every part", async (t) => {
  const box = await sandbox(t, () => ({ text: "Hello." }));
  for (const args of [["validate", "--strict", plugin], ["validate", "--strict", root], ["marketplace", "add", root], ["install", "plangraph@plangraph"]]) {
    const { code, stdout, stderr } = await box.run(["claude", "plugin", ...args]);
    assert.equal(code, 0, stdout + stderr);
  }
  const { init } = await session(box, "Hello", ["--allowedTools", "Glob,Grep"]);
  assert.ok(init.skills.includes("plangraph:implementation-plan"));
  assert.deepEqual(init.agents.filter((name) => name.startsWith("plangraph:")).sort(), Object.values(agents).sort());
  assert.deepEqual(init.mcp_servers.map(({ status }) => status), ["connected"]);

  // Validation accepts a tool that does not exist. A headless session has no AskUserQuestion, and lists Agent as Task.
  const known = [...init.tools, ...box.turns[0].tools, "AskUserQuestion"];
  const allowed = /^allowed-tools: (.*)$/m.exec(skill)[1].split(", ").map((tool) => tool.split("(")[0]);
  assert.deepEqual(allowed.filter((tool) => !known.includes(tool)), []);
});

test("the full path: the team's reports become a brief in the plan", async (t) => {
  const flags = ["--research", "--no-clarify", "--no-align", "--no-interview"];
  const { plan, roles } = await runSkill(t, { objective: complex, flags }, teams);
  assert.deepEqual(roles, [...core, "devils-advocate"]);
  assert.match(plan, /## Context[^]*<details open>[^]*A finding of the devils-advocate[^]*<\/details>/);
});

test("conditional roles: a UI objective adds both, and researchers in the background report by message", async (t) => {
  const request = { objective: visual, flags: ["--research"], background: true };
  const { plan, roles } = await runSkill(t, request, teams, ["--allowedTools", "mcp__plugin_plangraph_plan,Bash(plan render *)"]);
  assert.deepEqual(roles, [...core, "ux-researcher", "devils-advocate"]);
  assert.match(plan, /A finding of the ux-researcher/);
});

test("the degraded path: without Agent Teams there is a plan and no brief", async (t) => {
  const { plan, roles, decision, teams } = await runSkill(t, { objective: complex, flags: ["--research"] }, {});
  assert.match(teams, /^unavailable: CLAUDE_CODE_EXPERIMENTAL_AGENT_TEAMS/);
  assert.deepEqual([decision.requested, roles], [true, []]);
  assert.doesNotMatch(plan, /<details/);
});

test("the skipped path: no team is even looked for", async (t) => {
  const seen = await runSkill(t, { objective: "Fix typo in README", flags: ["--no-research", "--quick"] }, teams);
  assert.deepEqual([seen.teams, seen.roles], [undefined, []]);
});

test("Agent Teams need version 2.1.32", async (t) => {
  const box = await sandbox(t, () => {});
  for (const [version, available] of [["2.1.31", false], ["1.9.99", false], ["2.1.32", true], ["2.10.0", true], ["", false]]) {
    const program = join(tempDir({ claude: `#!/bin/sh\necho "${version} (Claude Code)"` }), "claude");
    await box.run(["chmod", "+x", program]);
    Object.assign(box.env, teams, { CLAUDE_CODE_EXECPATH: program });
    const { code, stdout } = await box.run(["sh", join(plugin, "scripts/agent-teams.sh")]);
    assert.deepEqual([code, stdout === "available\n"], [0, available], version);
  }
});

test("the agent files: each of the six gets its own tools, SendMessage and Sonnet", async (t) => {
  // Beside Bash, the program offers these two only to a session that names them.
  const search = ["Glob", "Grep"];
  const web = ["WebFetch", "WebSearch"];
  const expected = {
    "codebase-analyst": ["Bash", ...search],
    "dependency-researcher": ["Bash", ...search, ...web],
    "prior-art-researcher": web,
    "test-strategist": ["Bash", ...search],
    "ux-researcher": [...search, ...web],
    "devils-advocate": ["Bash", ...search],
  };
  assert.equal(readdirSync(join(plugin, "agents")).length, 6);
  const box = await sandbox(t, () => ({ text: "Done." }));
  for (const [role, tools] of Object.entries(expected)) {
    const { init } = await session(box, visual, ["--plugin-dir", plugin, "--allowedTools", "Glob,Grep", "--agent", agents[role]]);
    const turn = box.turns.at(-1);
    assert.deepEqual([roleOf(turn), init.tools.sort()], [role, [...tools, "Read", "SendMessage"].sort()]);
    assert.match(turn.model, /sonnet/);
  }
});

test("the hook refuses a researcher's writes and leaves the session alone", async (t) => {
  const refused = ["ls > written", "sed -i s/Shop/Shut/ README.md", "find . -name README.md -delete", "ls && touch written", "ls $(touch written)"];
  const results = [];
  const box = await sandbox(t, play({
    *lead() {
      yield* call("Agent", { subagent_type: agents["codebase-analyst"], description: "Look", prompt: "Look", run_in_background: false });
      yield* call("Bash", { command: "ls > by-the-session" });
    },
    *others() {
      for (const command of [...refused, "cat README.md"]) results.push(yield* call("Bash", { command }));
    },
  }));
  await session(box, "Look around", ["--plugin-dir", plugin, "--allowedTools", "Bash", "--permission-mode", "acceptEdits"]);
  refused.forEach((command, at) => assert.match(results[at], /Researchers only read/, command));
  assert.match(results.at(-1), /# Shop/);
  assert.deepEqual(box.changed(), ["by-the-session"]);
});

test("without the plan command the hook blocks researchers and nobody else", async (t) => {
  const box = await sandbox(t, () => {});
  box.env.PATH = "/usr/bin:/bin";
  const guard = async (agent_type) => {
    const input = JSON.stringify({ agent_type, tool_name: "Bash", tool_input: { command: `echo '"agent_type":"plan-researcher-ux"'` } });
    return (await box.run(["sh", join(plugin, "scripts/guard.sh")], input)).code;
  };
  assert.deepEqual([await guard(agents["ux-researcher"]), await guard("Explore"), await guard(undefined)], [2, 0, 0]);
});
