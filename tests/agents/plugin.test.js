// The plugin in the real Claude Code, against a scripted model that makes the calls the skills ask for.
import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { root, tempDir } from "../js/support.js";
import { complex, core, review, reviewers, roleOf, subject, synthesis, uiReviewers, visual } from "./reports.js";
import { sandbox } from "./sandbox.js";
import { agents, call, implementationPlan, member, play, plugin, reviewPlan, session, skills } from "./skills.js";

/** Something to wait for until `open` is called. */
function gate() {
  let open;
  const opened = new Promise((resolve) => (open = resolve));
  return { open, opened };
}

/** Runs implementation-plan to its end. Gives what the session saw, the plan, its page, and the roles that worked. */
async function runSkill(t, request, env, args = [], files = {}) {
  const planned = gate();
  const seen = { onPlan: planned.open };
  const script = play({ session: (turn) => implementationPlan(turn, request, seen), others: member });
  // Under --research-bg nobody reports until there is a plan, so a session that waited for them would never end.
  const mustWait = (turn) => roleOf(turn) && request.flags.includes("--research-bg");
  const box = await sandbox(t, (turn) => (mustWait(turn) ? planned.opened.then(() => script(turn)) : script(turn)), files);
  Object.assign(box.env, env);
  const prompt = `/plangraph:implementation-plan ${request.objective} ${request.flags.join(" ")}`;
  const { denials } = await session(box, prompt, ["--plugin-dir", plugin, ...args]);
  assert.deepEqual(denials, []);
  const page = box.read(seen.path.replace(/md$/, "html"));
  assert.match(page, /Send an event from placeOrder/);
  return { ...seen, box, page, plan: box.read(seen.path), roles: rolesThatWorked(box) };
}

/** Runs review-plan to its end. `accepted` holds the numbers of the edits that it then tries to make. */
async function runReview(t, { accepted = [], parts = {}, args = [] }) {
  const seen = {};
  const script = play({ session: (turn) => reviewPlan(turn, subject.id, seen, accepted), others: member, ...parts });
  const box = await sandbox(t, script, { [subject.path]: subject.text });
  const { denials } = await session(box, `/plangraph:review-plan ${subject.id}`, ["--plugin-dir", plugin, ...args]);
  return { ...seen, box, denials, plan: box.read(subject.path) };
}

const rolesThatWorked = (box) => [...new Set(box.turns.map(roleOf))].filter(Boolean);
const firstPrompt = (box, role) => box.turns.find((turn) => roleOf(turn) === role).prompt;

const teams = { CLAUDE_CODE_EXPERIMENTAL_AGENT_TEAMS: "1" };

test("the plugin validates, installs from the marketplace and loads every part", async (t) => {
  const box = await sandbox(t, () => ({ text: "Hello." }));
  for (const args of [["validate", "--strict", plugin], ["validate", "--strict", root], ["marketplace", "add", root], ["install", "plangraph@plangraph"]]) {
    const { code, stdout, stderr } = await box.run(["claude", "plugin", ...args]);
    assert.equal(code, 0, stdout + stderr);
  }
  const { init } = await session(box, "Hello", ["--allowedTools", "Glob,Grep"]);
  for (const name of Object.keys(skills)) assert.ok(init.skills.includes(`plangraph:${name}`), name);
  assert.deepEqual(init.agents.filter((name) => name.startsWith("plangraph:")).sort(), Object.values(agents).sort());
  assert.deepEqual(init.mcp_servers.map(({ status }) => status), ["connected"]);

  // Validation accepts a tool that does not exist. A headless session has no AskUserQuestion, and lists Agent as Task.
  const known = [...init.tools, ...box.turns[0].tools, "AskUserQuestion"];
  for (const skill of Object.values(skills)) {
    const allowed = /^allowed-tools: (.*)$/m.exec(skill)[1].split(", ").map((tool) => tool.split("(")[0]);
    assert.deepEqual(allowed.filter((tool) => !known.includes(tool)), []);
  }
});

test("the full path: the team's reports become a brief in the plan", async (t) => {
  const flags = ["--research", "--no-clarify", "--no-align", "--no-interview"];
  const hints = { "claudedocs/agent-outputs/review-hints.md": "## rollback (for codebase-analyst)\n\n- A table went for good.\n" };
  const { box, plan, roles } = await runSkill(t, { objective: complex, task: "WORK-001", flags }, teams, [], hints);
  assert.deepEqual(roles, [...core, "devils-advocate"]);
  assert.match(plan, /## Context[^]*<details open>[^]*A finding of the devils-advocate[^]*<\/details>/);
  assert.ok(plan.includes(synthesis.recommendation.text), plan);
  assert.match(plan, /^source: .*WORK-001/m);
  assert.match(firstPrompt(box, "codebase-analyst"), /A table went for good/);
  assert.doesNotMatch(firstPrompt(box, "test-strategist"), /A table went for good/);
});

test("--research-bg: the plan is there before any report, and gains the brief when they come", async (t) => {
  const request = { objective: "Fix a typo", flags: ["--no-research", "--research-bg"], background: true };
  const { early, plan, page, roles } = await runSkill(t, request, teams, ["--allowedTools", "mcp__plugin_plangraph_plan,Bash(plan render *)"]);
  assert.deepEqual(roles.sort(), core);
  assert.match(early, /Send an event from placeOrder/);
  assert.doesNotMatch(early, /<details/);
  for (const text of [plan, page]) assert.ok(text.includes(synthesis.recommendation.text), text);
});

test("--research-bg --review, headless: the plan, its brief and its review need only the skills' own approvals", async (t) => {
  const { early, plan, page, roles } = await runSkill(t, { objective: "Fix a typo", flags: ["--research-bg", "--review"] }, teams);
  assert.deepEqual(roles.sort(), [...core, ...reviewers].sort());
  assert.doesNotMatch(early, /<details/);
  assert.match(plan, /<summary>Research Brief[^]*## Team Review/);
  assert.match(page, /A finding of the risk-reviewer/);
});

test("review-plan: the reviewers work at once without Agent Teams, and an edit needs more than the skill's approvals", async (t) => {
  // Nobody answers until everybody has been asked, which reviewers that took turns would never get to.
  const everybody = gate();
  let asked = 0;
  function* others(_, role) {
    if (++asked === reviewers.length) everybody.open();
    yield everybody.opened.then(() => ({ text: JSON.stringify(review(role)) }));
  }
  const { box, plan, denials, assignment, shown } = await runReview(t, { accepted: [4], parts: { others } });
  for (const role of reviewers) {
    assert.ok(firstPrompt(box, role).includes(assignment.trim()), role);
    assert.ok(plan.includes(`A finding of the ${role}`), role);
  }
  assert.ok(plan.includes(synthesis.recommendation.text), plan);
  assert.match(shown, /Edit 3, proposed[^]*Edit 4, proposed/);
  assert.deepEqual(denials.map(({ tool_input }) => tool_input.command), [`plan review apply ${subject.id} 4`]);
  assert.ok(plan.startsWith(subject.text), plan);
});

test("review-plan: a reviewer that fails is missing, one that finds nothing is not, and only the accepted edit is made", async (t) => {
  const parts = {
    *"architecture-reviewer"() {
      for (;;) yield { status: 400 };
    },
    *"completeness-reviewer"() {
      yield { text: "It seems fine." };
    },
    *"conventions-reviewer"(_, role) {
      yield { text: JSON.stringify({ ...review(role), findings: [] }) };
    },
  };
  const { plan, denials, recorded } = await runReview(t, { accepted: [2], parts, args: ["--allowedTools", "Bash(plan review apply *)"] });
  assert.deepEqual([denials, recorded.missingRoles], [[], ["architecture-reviewer", "completeness-reviewer"]]);
  assert.match(plan, /^1\. Send an event from placeOrder\.\n2\. Drop the mail table once `sent < 1 && idle > 9`\.$/m);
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
  const seen = await runSkill(t, { objective: "Fix typo in README", flags: ["--research-bg", "--no-research", "--quick"] }, teams);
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

test("the agent files: each gets its own tools and Sonnet, and only a researcher gets SendMessage", async (t) => {
  // Beside Bash, the program offers these two only to a session that names them.
  const search = ["Glob", "Grep"];
  const web = ["WebFetch", "WebSearch"];
  const expected = {
    "codebase-analyst": ["Bash", ...search],
    "dependency-researcher": ["Bash", ...search, ...web],
    "prior-art-researcher": [...web],
    "test-strategist": ["Bash", ...search],
    "ux-researcher": [...search, ...web],
    "devils-advocate": ["Bash", ...search],
  };
  for (const tools of Object.values(expected)) tools.push("SendMessage");
  for (const role of [...reviewers, ...uiReviewers]) expected[role] = ["Bash", ...search];
  assert.equal(readdirSync(join(plugin, "agents")).length, Object.keys(expected).length);
  const box = await sandbox(t, () => ({ text: "Done." }));
  for (const [role, tools] of Object.entries(expected)) {
    const { init } = await session(box, visual, ["--plugin-dir", plugin, "--allowedTools", "Glob,Grep", "--agent", agents[role]]);
    const turn = box.turns.at(-1);
    assert.deepEqual([roleOf(turn), init.tools.sort()], [role, [...tools, "Read"].sort()]);
    assert.match(turn.model, /sonnet/);
  }
});

for (const role of ["codebase-analyst", "risk-reviewer"]) {
  test(`the hook refuses the ${role}'s writes and leaves the session alone`, async (t) => {
    const refused = [
      "ls > written",
      "sed -i s/Shop/Shut/ README.md",
      "find . -name README.md -delete",
      "ls && touch written",
      "ls $(touch written)",
      "plan update WORK-001 --status cancelled",
    ];
    const results = [];
    const box = await sandbox(t, play({
      *session() {
        yield* call("Agent", { subagent_type: agents[role], description: "Look", prompt: "Look", run_in_background: false });
        yield* call("Bash", { command: "ls > by-the-session" });
      },
      *[role]() {
        for (const command of [...refused, "cat README.md"]) results.push(yield* call("Bash", { command }));
      },
    }));
    await session(box, "Look around", ["--plugin-dir", plugin, "--allowedTools", "Bash", "--permission-mode", "acceptEdits"]);
    refused.forEach((command, at) => assert.match(results[at], /Researchers and reviewers only read/, command));
    assert.match(results.at(-1), /# Shop/);
    assert.deepEqual(box.changed(), ["by-the-session"]);
  });
}

test("without the plan command the hook blocks researchers and reviewers, and nobody else", async (t) => {
  const box = await sandbox(t, () => {});
  box.env.PATH = "/usr/bin:/bin";
  const guard = async (agent_type) => {
    const input = JSON.stringify({ agent_type, tool_name: "Bash", tool_input: { command: `echo '"agent_type":"plan-researcher-ux"'` } });
    return (await box.run(["sh", join(plugin, "scripts/guard.sh")], input)).code;
  };
  assert.deepEqual([await guard(agents["ux-researcher"]), await guard(agents["ux-reviewer"])], [2, 2]);
  assert.deepEqual([await guard("Explore"), await guard(undefined)], [0, 0]);
});

test("the hook holds a reviewer even if the plan command knows only researchers", async (t) => {
  const box = await sandbox(t, () => {});
  const folder = tempDir({ plan: `#!/bin/sh\n! grep -q '"agent_type":"plangraph:plan-researcher-'` });
  await box.run(["chmod", "+x", join(folder, "plan")]);
  box.env.PATH = `${folder}:/usr/bin:/bin`;
  const input = JSON.stringify({ agent_type: agents["risk-reviewer"], tool_name: "Bash", tool_input: { command: "touch a" } });
  const { code, stderr } = await box.run(["sh", join(plugin, "scripts/guard.sh")], input);
  assert.deepEqual([code, stderr], [2, ""]);
});
