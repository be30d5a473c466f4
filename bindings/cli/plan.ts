#!/usr/bin/env node
// Starts the `plan` program for this platform, and ends as that does.

import { spawn } from "node:child_process";
import { nativeFile } from "./platform.js";

/** The exit code of `plan` when it could not do its work. */
const FAILURE = 1;

function main(): void {
  const isWindows = process.platform === "win32";
  const program = nativeFile(isWindows ? "plan.exe" : "plan");
  const child = spawn(program, process.argv.slice(2), { stdio: "inherit" });
  child.on("error", fail);

  // The program may have agents to stop, so this process stays until it has ended. Windows tells the
  // program of Ctrl-C itself, and `kill` there would end it at once.
  const signals: NodeJS.Signals[] = ["SIGINT", "SIGTERM", "SIGHUP"];
  for (const signal of signals) {
    process.on(signal, () => {
      if (!isWindows) child.kill(signal);
    });
  }
  child.on("exit", (code, signal) => {
    process.exitCode = code ?? FAILURE;
    if (signal !== null) {
      process.removeAllListeners(signal);
      process.kill(process.pid, signal);
    }
  });
}

function fail(error: unknown): void {
  console.error(`error: ${error instanceof Error ? error.message : error}`);
  process.exitCode = FAILURE;
}

try {
  main();
} catch (error) {
  fail(error);
}
