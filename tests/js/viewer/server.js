import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { planBinary } from "../support.js";

/** Runs `plan serve` in a folder until the test ends. `restart` gives another run on the same port. */
export async function serve(t, dir, { port = "0", program = planBinary } = {}) {
  const child = spawn(program, ["serve", "--port", port], { cwd: dir, env: { PATH: process.env.PATH }, stdio: ["ignore", "pipe", "inherit"] });
  // This signal also ends a process that is paused.
  t.after(() => child.kill("SIGKILL"));
  const ended = once(child, "exit");
  const url = /http\S+/.exec(await Promise.race([once(child.stdout, "data"), ended]))?.[0];
  assert.ok(url, "plan serve did not start");
  const stop = () => child.kill() && ended;
  async function restart() {
    await stop();
    return serve(t, dir, { port: new URL(url).port, program });
  }
  return { child, url, stop, restart };
}
