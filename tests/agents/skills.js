// Scripts that make the calls which the plugin's skills ask for, and the session that they run in.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";

import { root } from "../js/support.js";
import { report, review, roleOf, step, synthesis } from "./reports.js";

export const plugin = join(root, "bindings/claude-code");

/** The text of each skill, by its name. */
export const skills = Object.fromEntries(
  ["implementation-plan", "review-plan"].map((name) => [name, readFileSync(join(plugin, "skills", name, "SKILL.md"), "utf8")]),
);

/** The agent of each role, as the skills' tables give it. */
export const agents = Object.fromEntries(
  [...Object.values(skills).join("\n").matchAll(/^\| `([a-z-]+)` \| `(plangraph:.*)` \|$/gm)].map((row) => row.slice(1)),
);

/** Runs a headless session. Gives its first event, and the calls for which it had no permission. */
export async function session(box, prompt, args = ["--plugin-dir", plugin]) {
  const { code, stdout, stderr } = await box.run(["claude", "-p", "--output-format", "stream-json", "--verbose", ...args], prompt);
  assert.equal(code, 0, stdout + stderr);
  const events = stdout.trim().split("\n").map((line) => JSON.parse(line));
  const denials = events.filter(({ type }) => type === "result").flatMap((result) => result.permission_denials);
  return { init: events.find(({ subtype }) => subtype === "init"), denials };
}

/** A script from a generator for each role, for the `others`, and for the `session`. Each gets its turns from `yield`. */
export function play(parts) {
  const running = new Map();
  return (turn) => {
    const role = roleOf(turn) ?? "session";
    if (!running.has(role)) running.set(role, (parts[role] ?? parts.others)(turn, role));
    return running.get(role).next(turn).value ?? { text: "Done." };
  };
}

export function* call(tool, input) {
  return (yield { tool, input }).results.at(-1);
}

/** Calls a tool of the plugin's own server, which must not refuse. */
function* callPlan(name, input) {
  const output = JSON.parse(yield* call(`mcp__plugin_plangraph_plan__plan_${name}`, input));
  assert.equal(output.error, undefined);
  return output;
}

/** A researcher or a reviewer who reports as its agent file says. */
export function* member(_, role) {
  if (role.endsWith("-reviewer")) return yield { text: JSON.stringify(review(role)) };
  const message = `Report of the ${role}:\n${JSON.stringify(report(role))}`;
  if (!/"success":\s*true/.test(yield* call("SendMessage", { to: "main", message }))) yield { text: message };
}

/** Gets the lead's prompt from a dry run, and gives the input that records the reports with the lead's answer. */
function* lead(tool, input) {
  const { leadPrompt } = yield* callPlan(tool, { ...input, dryRun: true });
  assert.match(leadPrompt, /You are the lead[^]*A finding of the/);
  return { ...input, lead: { report: synthesis } };
}

/** Waits for a researcher's report, from `turn` on. Gives its entry, and the turn that had it. */
function* reportOf(role, turn) {
  const sent = new RegExp(`Report of the ${role}:\\s+(\\{.*\\})`);
  const heard = () => sent.exec([turn.prompt, ...turn.results].join("\n"));
  while (!heard()) turn = yield { text: "Waiting." };
  const entry = { role, report: JSON.parse(heard()[1]) };
  assert.deepEqual(entry.report, report(role), "a report arrives as it was written");
  return { entry, turn };
}

/** Follows implementation-plan, and notes in `seen` what came back. `background` is for a session that is not headless. */
export function* implementationPlan({ prompt }, { objective, task, flags, background = false }, seen) {
  const known = flags.filter((flag) => flag !== "--review").map((flag) => flag.replace("--research-bg", "--research"));
  seen.decision = yield* callPlan("research_decide", { objective, task, flags: known, prompts: false });
  if (seen.decision.run) seen.teams = yield* call("Bash", { command: /^sh .*agent-teams\.sh"$/m.exec(prompt)[0] });
  const roles = seen.teams === "available" ? seen.decision.roles : [];
  const writesFirst = roles.length > 0 && flags.findLast((flag) => /research|quick/.test(flag)) === "--research-bg";

  let id;
  function* create() {
    ({ id, path: seen.path } = yield* callPlan("create", { type: "plan", title: "Notify buyers", objective, source: task, steps: [step] }));
  }
  const render = () => call("Bash", { command: `plan render ${id} --out docs/plans/${id}.html` });
  const start = (role) => {
    const prompt = `${objective}\n\n${seen.decision.hints?.[role] ?? ""}`;
    return { tool: "Agent", input: { name: role, subagent_type: agents[role], description: role, prompt, run_in_background: background } };
  };

  const startsAtOnce = writesFirst && background;
  if (startsAtOnce) yield roles.map(start);
  let turn;
  if (writesFirst) {
    yield* create();
    yield* render();
    turn = yield { tool: "Read", input: { file_path: seen.path } };
    seen.early = turn.results.at(-1);
    seen.onPlan();
  }
  const reports = [];
  for (const role of roles) {
    const heard = yield* reportOf(role, startsAtOnce ? turn : yield start(role));
    reports.push(heard.entry);
    turn = heard.turn;
  }
  const research = roles.length > 0 ? yield* lead("research_record", { objective, task, reports }) : undefined;
  if (!writesFirst) yield* create();
  if (research) {
    yield* callPlan("research_record", { ...research, plan: id });
    yield* callPlan("research_validate", {});
  }
  yield* render();
  if (flags.includes("--review")) {
    yield* reviewPlan(yield { tool: "Skill", input: { skill: "plangraph:review-plan", args: id } }, id, seen, []);
    yield* render();
  }
}

/** Follows review-plan, with the commands in the text that the program gave it. */
export function* reviewPlan({ prompt }, id, seen, accepted) {
  const { roles, assignment } = yield* callPlan("review_decide", { id, prompts: false });
  seen.assignment = assignment;
  const start = (role) => ({ tool: "Agent", input: { subagent_type: agents[role], description: role, prompt: assignment, run_in_background: false } });
  let turn = yield roles.map(start);
  let answers = turn.results.slice(-roles.length);
  // An interactive session runs them in the background all the same, and tells of each one's end.
  if (answers[0].includes("working in the background")) {
    const ended = () => turn.prompt.match(/<task-notification>\s*<task-id>[^]*?<\/task-notification>/g) ?? [];
    while (ended().length < roles.length) turn = yield { text: "Waiting." };
    answers = ended().map((notice) => notice.replaceAll("&lt;", "<").replaceAll("&gt;", ">").replaceAll("&amp;", "&"));
  }
  const reports = roles.map((role) => {
    const answer = answers.map((text) => /\{"summary".*\}/.exec(text)?.[0]).find((json) => json?.includes(role));
    return answer ? { role, report: JSON.parse(answer) } : { role, error: "gave no report" };
  });
  seen.recorded = yield* callPlan("review_record", yield* lead("review_record", { id, reports }));

  const command = (verb) => new RegExp(`^plan review ${verb} ID.*$`, "m").exec(prompt)[0].replace("ID", id);
  seen.shown = yield* call("Bash", { command: command("show") });
  if (accepted.length > 0) yield* call("Bash", { command: command("apply").replace("NUMBER…", accepted.join(" ")) });
}
