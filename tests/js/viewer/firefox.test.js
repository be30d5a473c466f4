// The main path in Firefox, which gives no page access to a folder. All other tests run in Chromium alone.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { statSync } from "node:fs";
import { basename, join } from "node:path";
import { after, test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { target, tempDir } from "../support.js";
import { firefoxHands, launchFirefox, newFirefoxPage } from "./firefox.js";
import { assertAsByCommand, emptyProject, planFeature } from "./planning.js";
import { serve } from "./server.js";
import { host, readTree } from "./ways.js";

const downloads = tempDir();
const browser = await launchFirefox(downloads);
after(() => browser.close());

async function assertDrawsGraph(page) {
  await page.evaluate(() => (location.hash = "#/graph?id=WORK-002"));
  const boxOf = async (id) => (await page.waitForSelector(`.drawing .node[href$="${id}"]`)).boundingBox();
  const [blocker, waiter] = [await boxOf("WORK-001"), await boxOf("WORK-002")];
  assert.ok(blocker.x + blocker.width < waiter.x);
}

/** Firefox keeps an empty file in the place of a download until that is complete. */
async function downloaded(name) {
  const path = join(downloads, name);
  for (let waited = 0; !statSync(path, { throwIfNoEntry: false })?.size; waited += 100) {
    assert.ok(waited < 60_000, `${name} did not arrive`);
    await sleep(100);
  }
  return path;
}

/** WebDriver cannot choose a folder in Firefox, so the input is given the files that the dialog would give it. */
async function chooseFolder(page, selector, dir) {
  const texts = Object.entries({ ...emptyProject, ...readTree(dir) }).map(([path, text]) => [`${basename(dir)}/${path}`, text]);
  const input = await page.waitForSelector(selector);
  await input.evaluate((it, texts) => {
    const fileOf = ([path, text]) => Object.defineProperty(new File([text], path.split("/").pop()), "webkitRelativePath", { value: path });
    Object.defineProperty(it, "files", { value: texts.map(fileOf) });
    it.dispatchEvent(new Event("change"));
  }, texts);
}

test("Firefox, served: a small feature is planned from an empty project", async (t) => {
  const dir = tempDir(emptyProject);
  const page = await newFirefoxPage(t, browser, (await serve(t, dir)).url);
  await planFeature(firefoxHands(page));
  assertAsByCommand(readTree(dir));
  await assertDrawsGraph(page);
});

test("Firefox, on wasm: the same feature comes as one download", async (t) => {
  const dir = tempDir(emptyProject);
  const page = await newFirefoxPage(t, browser, await host(t, join(target, "dist/viewer")));
  const hands = firefoxHands(page);
  await chooseFolder(page, "input[type=file]", dir);
  await planFeature(hands);
  await assertDrawsGraph(page);

  await hands.press("#unsaved-download");
  execFileSync("unzip", ["-oq", await downloaded(`${basename(dir)}-changes.zip`), "-d", dir]);
  assertAsByCommand(readTree(dir));
  await chooseFolder(page, "#unsaved-folder", dir);
  await hands.see(".unsaved[hidden]");
});
