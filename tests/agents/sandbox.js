// A throwaway user with a throwaway repository. Programs started here inherit nothing: they get an
// empty home, a made-up key, and the scripted model as their only server.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync, readFileSync, readlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { text } from "node:stream/consumers";

import { planBinary, target, tempDir } from "../js/support.js";
import { startModel } from "./model.js";

/** Where `cargo xtask test` installs Claude Code and Codex. */
const programs = join(target, "agents/node_modules/.bin");

const project = {
  "README.md": "# Shop\n",
  "server/orders.js": "export function placeOrder() {}\n",
  "web/app.js": "import { placeOrder } from '../server/orders.js';\n",
  "plan/work/WORK-001-notify.md": '{% work id="WORK-001" status="ready" %}\n\n# Notify buyers\n\n{% /work %}\n',
};

/** `files` adds to the repository; paths that start with `../home/` go to the home folder. */
export async function sandbox(t, script, files = {}) {
  const { url, turns } = await startModel(t, script);
  const inRepo = Object.entries({ ...project, ...files }).map(([path, content]) => [join("repo", path), content]);
  const codexConfig = `model_provider = "scripted"
analytics.enabled = false
features.plugins = false
[model_providers.scripted]
name = "scripted"
base_url = "${url}/v1"
env_key = "SCRIPTED_KEY"
wire_api = "responses"
stream_max_retries = 0
`;
  const dir = tempDir({ "home/.codex/config.toml": codexConfig, "tmp/.keep": "", ...Object.fromEntries(inRepo) });
  const [home, repo, tmp] = ["home", "repo", "tmp"].map((name) => join(dir, name));
  const env = {
    PATH: [programs, dirname(planBinary), dirname(process.execPath), "/usr/local/bin", "/usr/bin", "/bin"].join(":"),
    HOME: home,
    TMPDIR: tmp,
    CLAUDE_CODE_TMPDIR: tmp,
    XDG_RUNTIME_DIR: tmp,
    ANTHROPIC_BASE_URL: url,
    ANTHROPIC_API_KEY: "made-up",
    SCRIPTED_KEY: "made-up",
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
    DISABLE_AUTOUPDATER: "1",
    // Any other request ends at the scripted model, which refuses it.
    HTTPS_PROXY: url,
    NO_PROXY: "127.0.0.1",
  };
  const git = (...args) => execFileSync("git", args, { cwd: repo, env, encoding: "utf8" });
  git("init", "--quiet");
  git("add", ".");
  git("-c", "user.name=test", "-c", "user.email=test@example.com", "commit", "--quiet", "-m", "Start");

  return {
    home,
    repo,
    env,
    turns,
    read: (path) => readFileSync(join(repo, path), "utf8"),
    /** The paths that differ from the first commit. */
    changed: () => git("status", "--porcelain", "--untracked-files=all").split("\n").filter(Boolean).map((line) => line.slice(3)),
    /** The processes still at work in the repository. */
    processes: () => readdirSync("/proc").filter((pid) => /^\d+$/.test(pid) && workingFolder(pid) === repo),
    async run([program, ...args], input = "") {
      const child = spawn(program, args, { cwd: repo, env, signal: t.signal, timeout: 120_000 });
      child.stdin.on("error", () => {}).end(input);
      const [stdout, stderr, [code]] = await Promise.all([text(child.stdout), text(child.stderr), once(child, "close")]);
      return { code, stdout, stderr };
    },
  };
}

function workingFolder(pid) {
  try {
    return readlinkSync(`/proc/${pid}/cwd`);
  } catch {
    return undefined;
  }
}
