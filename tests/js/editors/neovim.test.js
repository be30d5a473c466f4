// Headless Neovim drives `plan lsp`. The steps are in neovim.lua.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { planBinary, root, tempDir } from "../support.js";

const item = (id, attributes, body) =>
  `{% work id="${id}" ${attributes} %}\n\n# About ${id}\n\n${body}\n\n{% /work %}\n`.replaceAll("\n", "\r\n");

function project() {
  const folder = tempDir({
    "plan.toml": '[[sources]]\nformat = "kiro"\ndir = ".kiro/specs"\n',
    "plan/work/WORK-010-emoji.md": item(
      "WORK-010",
      'tags="😀" status="ready" milestone="v1.0"',
      '## Acceptance Criteria\n\n- [ ] 😀 It smiles\n\n## Blocked by\n\n- 😀é {% ref "WORK-002" /%}',
    ),
    ".kiro/specs/login/requirements.md":
      "# Login\n\n### Requirement 1: Passwords\n\n#### Acceptance Criteria\n\n1. The form SHALL hide the password\n",
    ".kiro/specs/login/tasks.md": "# Tasks\r\n\r\n- [ ] 1. Draw 😀\r\n  - 😀 _Requirements: 1.1_\r\n",
    "src/main.rs": "// 😀 Part of WORK-002.\r\nfn main() {}\r\n",
    "README.md": '# Read me\n\n- [ ] A box, and {% ref "WORK-404" /%}\n',
  });
  cpSync(join(root, "tests/conformance/project"), folder, { recursive: true });
  return folder;
}

for (const encoding of ["utf-16", "utf-8", "utf-32"]) {
  test(`Neovim uses each feature, with columns in ${encoding}`, () => {
    const cwd = project();
    const home = tempDir();
    const manual = readFileSync(join(root, "docs/editors.md"), "utf8");
    writeFileSync(join(home, "init.lua"), /```lua\n(.*?)```/s.exec(manual)[1]);
    const env = { PATH: `${dirname(planBinary)}:${process.env.PATH}`, HOME: home, ENCODING: encoding };
    const args = ["--headless", "-i", "NONE", "-n", "-u", join(home, "init.lua"), "-l", join(import.meta.dirname, "neovim.lua")];
    const { status, stdout, stderr } = spawnSync(process.env.NEOVIM ?? "nvim", args, { cwd, env, encoding: "utf8", timeout: 120_000 });
    assert.equal(status, 0, stdout + stderr);
    assert.match(stdout, /every step passed/);
  });
}
