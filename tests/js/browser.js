import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { chromium } from "playwright-core";

/** The program that an environment variable names, or else the one on PATH. */
export function findProgram(name, variable) {
  const onPath = (process.env.PATH ?? "").split(delimiter).map((dir) => join(dir, name));
  const program = process.env[variable] ?? onPath.find((path) => existsSync(path));
  if (!program) throw new Error(`${name} is not on PATH; install it or set ${variable}`);
  return program;
}

/** Starts headless Chromium: the one that `CHROMIUM` names, or else the one on PATH. Close it after. */
export function launchChromium() {
  return chromium.launch({
    executablePath: findProgram("chromium", "CHROMIUM"),
    args: [
      "--disable-gpu",
      "--disable-quic",
      "--disable-background-networking",
      "--disable-component-update",
      "--disable-sync",
    ],
  });
}
