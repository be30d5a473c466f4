// The skills in an interactive Claude Code, where agents work in the background and a skill's approvals run out.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { subject, synthesis } from "./reports.js";
import { sandbox } from "./sandbox.js";
import { implementationPlan, member, play, plugin, reviewPlan } from "./skills.js";
import { inTerminal } from "./terminal.js";

/** The rules that the plugin's README has the user allow. */
const rules = /```text\n(mcp__[^`]*)\n```/.exec(readFileSync(join(plugin, "README.md"), "utf8"))[1].split("\n");
const options = ["--teammate-mode", "in-process", "--permission-mode", "default", "--allowedTools", rules.join(",")];

/** A request without tools asks for the session's title. */
const withTitles = (script) => (turn) => (turn.tools.length === 0 ? { text: "A title" } : script(turn));

test("--research-bg with teammates: the plan comes first, and gains the brief in a later turn", async (t) => {
  const request = { objective: "Fix a typo", flags: ["--research-bg"], background: true };
  const seen = { onPlan() {} };
  let isDone = false;
  function* session(turn) {
    yield* implementationPlan(turn, request, seen);
    isDone = true;
  }
  const box = await sandbox(t, withTitles(play({ session, others: member })));

  await inTerminal(box, "/plangraph:implementation-plan Fix a typo --research-bg", options, ({ until }) => until(() => isDone));

  assert.doesNotMatch(seen.early, /<details/);
  assert.ok(box.read(seen.path).includes(synthesis.recommendation.text));
});

test("review-plan records the review, and Claude Code asks before an edit is made", async (t) => {
  const seen = {};
  const script = play({ session: (turn) => reviewPlan(turn, subject.id, seen, [4]), others: member });
  const box = await sandbox(t, withTitles(script), { [subject.path]: subject.text });
  const isUnedited = () => box.read(subject.path).startsWith(subject.text);

  await inTerminal(box, `/plangraph:review-plan ${subject.id}`, options, async ({ until, press }) => {
    const isAsking = (screen) => screen.includes("Do you want to proceed?");
    await until((screen) => isAsking(screen) && screen.includes(`plan review apply ${subject.id} 4`));
    assert.ok(isUnedited());
    // A dialog ignores a key that comes at once.
    await until(async (screen) => {
      if (isAsking(screen)) await press("Enter");
      return !isUnedited();
    });
  });

  assert.deepEqual(seen.recorded.missingRoles, []);
  assert.match(box.read(subject.path), /^2\. Drop the mail table once `sent < 1 && idle > 9`\.$/m);
});
