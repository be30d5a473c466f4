// The `plan` command as people without Rust get it: from npm's tarballs, and from its archive.

import assert from "node:assert/strict";
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { copyFileSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { target } from "../support.js";
import { env, install, isWindows, platform, version } from "./installed.js";

const { dir, run } = install(["cli", `cli-${platform}`]);
const npx = (...args) => run("npx", "--no", "--", "plan", ...args);
const launcher = "node_modules/@plangraph/cli/plan.js";
const launch = (cwd, ...args) => spawnSync(process.execPath, [launcher, ...args], { cwd, env, encoding: "utf8" });

run("git", "init", "--quiet");
npx("init");
npx("create", "work", "--title", "Add the café's form", "--criterion", "It opens", "--status", "ready");

test("npx plan reads what it wrote, in a project that has no Rust", () => {
  assert.equal(spawnSync("cargo", ["--version"], { env }).error?.code, "ENOENT");
  const { items } = JSON.parse(npx("--format", "json", "next"));
  assert.deepEqual(items.map(({ id, title }) => [id, title]), [["WORK-001", "Add the café's form"]]);
});

test("the exit code and the error are the program's own", () => {
  const { status, stdout, stderr } = launch(dir, "show", "WORK-404");
  assert.deepEqual([status, stdout], [2, ""]);
  assert.match(stderr, /^error: .*WORK-404/);
});

test("the MCP server starts as init has registered it", async (t) => {
  const { plan } = JSON.parse(readFileSync(join(dir, ".mcp.json"), "utf8")).mcpServers;
  assert.deepEqual(plan, { command: "npx", args: ["--no", "--", "plan", "mcp"] });
  assert.match(readFileSync(join(dir, "AGENTS.md"), "utf8"), /run it as `npx --no -- plan`/);
  const client = new Client({ name: "test", version: "1" });
  await client.connect(new StdioClientTransport({ ...plan, cwd: dir, env }));
  t.after(() => client.close());
  const { content } = await client.callTool({ name: "plan_next", arguments: {} });
  assert.match(content[0].text, /WORK-001/);
});

const needsSignals = { skip: isWindows && "Windows has no signals to pass on", timeout: 30_000 };
test("a signal to the launcher ends the program", needsSignals, async () => {
  const server = spawn(process.execPath, [launcher, "serve", "--port", "0"], { cwd: dir, env });
  await Promise.race([once(server.stdout, "data"), once(server.stderr, "data")]);
  server.kill("SIGTERM");
  // The program holds the same pipes, so they close only when it has ended too.
  assert.deepEqual(await once(server, "close"), [null, "SIGTERM"]);
});

test("without the platform's package, the launcher says which is missing", () => {
  const { status, stderr } = launch(install(["cli"]).dir, "status");
  assert.equal(status, 1);
  assert.match(stderr, new RegExp(`^error: @plangraph/cli needs @plangraph/cli-${platform}, which is not installed.*\n$`));
});

test("a project that has the tarball of each platform that is offered installs with npm ci", () => {
  const manifest = JSON.parse(readFileSync(join(dir, "node_modules/@plangraph/cli/package.json"), "utf8"));
  const offered = Object.keys(manifest.optionalDependencies).map((name) => name.replace("@plangraph/", ""));
  const other = install(["cli", ...offered]);
  other.run("npm", "ci", "--offline", "--no-audit", "--no-fund");
  assert.equal(other.run("npx", "--no", "--", "plan", "--version"), `plan ${version}\n`);
});

test("the archive holds a command that runs", () => {
  const name = `plan-${version}-${platform}`;
  copyFileSync(join(target, `dist/${name}.tar.gz`), join(dir, "plan.tar.gz"));
  run("tar", "-xzf", "plan.tar.gz");
  assert.match(run(join(dir, name, "plan"), "next"), /^WORK-001 /);
});
