// The plugin's hook in an interactive Claude Code, where a named researcher is a teammate.
import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { tempDir } from "../js/support.js";
import { core, reviewers, roleOf, uiReviewers } from "./reports.js";
import { sandbox } from "./sandbox.js";
import { plugin } from "./skills.js";
import { inTerminal } from "./terminal.js";

const researcher = "plangraph:plan-researcher-codebase";
const reviewer = "plangraph:plan-reviewer-risk";

/** Has the lead start one teammate, which tries to write and then to read. Gives what came of each. */
async function teammate(t, mode, name, type) {
  const calls = ["touch written", "cat README.md"].map((command) => ({ tool: "Bash", input: { command } }));
  const start = { tool: "Agent", input: { name, subagent_type: type, description: "Look", prompt: "Look around" } };
  let results;
  const box = await sandbox(t, (turn) => {
    if (turn.tools.length === 0) return { text: "A title" };
    if (turn.prompt.includes("Lead the team")) return [start][turn.results.length] ?? { text: "Waiting." };
    if (turn.results.length === calls.length) results = turn.results;
    return calls[turn.results.length] ?? { text: "Done." };
  });
  const options = ["--teammate-mode", mode, "--permission-mode", "acceptEdits"];
  await inTerminal(box, "Lead the team", options, ({ until }) => until(() => results));
  return { results, role: box.turns.map(roleOf).find(Boolean), wrote: existsSync(join(box.repo, "written")) };
}

for (const [mode, name] of [["in-process", "codebase-analyst"], ["in-process", "Ada_2"], ["tmux", "ada"]]) {
  test(`a researcher named ${name}, as a teammate ${mode}, can read but not write`, async (t) => {
    const { results, role, wrote } = await teammate(t, mode, name, researcher);
    assert.deepEqual({ role, wrote }, { role: "codebase-analyst", wrote: false });
    assert.match(results[0], /Researchers and reviewers only read/);
    assert.match(results[1], /# Shop/);
  });
}

test("a reviewer that is started as a teammate can read but not write", async (t) => {
  const { results, role, wrote } = await teammate(t, "in-process", "ada", reviewer);
  assert.deepEqual({ role, wrote }, { role: "risk-reviewer", wrote: false });
  assert.match(results[0], /Researchers and reviewers only read/);
  assert.match(results[1], /# Shop/);
});

test("a teammate of another type is left alone, even with the name of a role", async (t) => {
  const { role, wrote } = await teammate(t, "in-process", "test-strategist", "general-purpose");
  assert.deepEqual({ role, wrote }, { role: undefined, wrote: true });
});

test("the hook goes by a teammate's record, and without one by the names of the roles", async (t) => {
  const box = await sandbox(t, () => {});
  const sessions = tempDir({
    "a é/subagents/agent-recorded.meta.json": JSON.stringify({ customAgentType: researcher }),
    "a é/subagents/agent-reviewing.meta.json": JSON.stringify({ customAgentType: reviewer }),
    "a é/subagents/agent-own.meta.json": JSON.stringify({ agentType: "architecture-reviewer" }),
  });
  const guard = async (agent_id, agent_type, tool_name = "Bash") => {
    const call = { transcript_path: join(sessions, "a é.jsonl"), agent_id, agent_type, tool_name, tool_input: { command: "touch a" } };
    return (await box.run(["sh", join(plugin, "scripts/guard.sh")], JSON.stringify(call))).code;
  };
  const names = [...core, "ux-researcher", "devils-advocate", "devils-advocate-2", ...reviewers, ...uiReviewers];
  for (const role of names) assert.equal(await guard("unknown", role), 2, role);
  assert.equal(await guard("unknown", "ada"), 0);
  assert.equal(await guard("unknown", "code-reviewer"), 0);
  assert.equal(await guard("own", "architecture-reviewer"), 0, "the user's own agent, with the name of a role");
  assert.equal(await guard("reviewing", "ada"), 2);
  assert.equal(await guard(undefined, "ux-researcher"), 0, "the user's own session, started with --agent");
  assert.equal(await guard("recorded", "ada"), 2);
  assert.equal(await guard("recorded", "ada", "mcp__plan__plan_update"), 2);
  box.env.PATH = "/usr/bin:/bin";
  assert.equal(await guard("recorded", "ada"), 2, "without the plan command");
});
