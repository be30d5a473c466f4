// An interactive Claude Code with the plugin and Agent Teams. tmux is the terminal.
import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";

import { plugin } from "./skills.js";

/** Starts a session with `prompt`, and ends it when `user` is done. `until` waits for a check, which is given the screen. */
export async function inTerminal(box, prompt, options, user) {
  const answered = {
    hasCompletedOnboarding: true,
    customApiKeyResponses: { approved: [box.env.ANTHROPIC_API_KEY] },
    projects: { [box.repo]: { hasTrustDialogAccepted: true } },
  };
  writeFileSync(join(box.home, ".claude.json"), JSON.stringify(answered));
  box.env.CLAUDE_CODE_EXPERIMENTAL_AGENT_TEAMS = "1";

  const tmux = (...args) => box.run(["tmux", "-S", join(box.home, "tmux"), ...args]);
  async function until(check) {
    const deadline = Date.now() + 120_000;
    for (;;) {
      const screen = (await tmux("capture-pane", "-p")).stdout;
      if (await check(screen)) return;
      assert.ok(Date.now() < deadline, screen);
      await sleep(100);
    }
  }
  await tmux("new-session", "-d", "-x", "120", "-y", "50", "claude", ...options, "--plugin-dir", plugin, "--", prompt);
  try {
    await user({ until, press: (key) => tmux("send-keys", key) });
  } finally {
    await tmux("kill-server");
    while (box.processes().length > 0) await sleep(100);
  }
}
