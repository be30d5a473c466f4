// Starts the scripts of this folder under caps that the operating system enforces.

import { spawnSync } from "node:child_process";
import { fileURLToPath } from "node:url";

/** The caps are megabytes of memory, and seconds of processor time so that a busy machine changes nothing. */
export function capped({ seconds, megabytes }, script, ...args) {
  const caps = `ulimit -c 0 && ulimit -t ${seconds} && ulimit -d ${megabytes * 1024} && exec "$@"`;
  const command = [process.execPath, fileURLToPath(new URL(script, import.meta.url)), ...args];
  const { status, signal, stdout, stderr } = spawnSync("sh", ["-c", caps, "sh", ...command], { encoding: "utf8" });
  if (status !== 0) throw new Error(`${args.join(" ")} ended with ${signal ?? status}:\n${stderr.slice(-1500)}`);
  return stdout;
}
