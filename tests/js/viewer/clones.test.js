// The viewer in a project whose clones share their claims.

import { execFileSync } from "node:child_process";
import { after, test } from "node:test";
import { launchChromium } from "../browser.js";
import { planBinary, tempDir } from "../support.js";
import { assertAccessible } from "./checks.js";
import { files } from "./fixture.js";
import { serve } from "./server.js";
import { newPage } from "./ways.js";

const browser = await launchChromium();
after(() => browser.close());

test("the overview says how old the claims of other clones are, and follows a sync", async (t) => {
  const remote = tempDir();
  execFileSync("git", ["init", "--quiet", "--bare", remote]);
  const [ours, theirs] = [0, 1].map(() => {
    const cwd = tempDir({ ...files, "plan.toml": `${files["plan.toml"] ?? ""}\n[shared]\nremote = "origin"\n` });
    execFileSync("git", ["init", "--quiet"], { cwd });
    execFileSync("git", ["remote", "add", "origin", remote], { cwd });
    return cwd;
  });
  execFileSync(planBinary, ["claim", "WORK-001", "--as", "grace", "--takeover"], { cwd: theirs });
  const page = await newPage(t, browser, (await serve(t, ours)).url);
  await page.getByText("Claims last fetched from origin: never.").waitFor();

  execFileSync(planBinary, ["sync"], { cwd: ours });
  await page.getByText("grace").waitFor();
  await page.getByText(/Claims last fetched from origin: \d/).waitFor();
  await assertAccessible(page, "the overview");
});
